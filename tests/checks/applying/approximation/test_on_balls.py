import numpy as np
import pytest

from checks.applying import approximate_on_ball
from checks.errors import BadInput


def disc(radius):
    points = np.random.default_rng(7).uniform(-radius, radius, (40_000, 2))
    return points[np.hypot(*points.T) <= radius]


@pytest.mark.parametrize(("method", "neurons"), [("sampling", 1000), ("frank-wolfe", 100)])
def test_the_errors_are_those_measured_independently(method, neurons):
    network, result = approximate_on_ball("10 + sin(x1 + 1) + exp(-(x1 - 1)^2 - x2^2)", 2, neurons, method=method)
    x1, x2 = (points := disc(2)).T
    truth = 10 + np.sin(x1 + 1) + np.exp(-((x1 - 1) ** 2) - x2**2)
    assert result.measured_error == pytest.approx(np.sqrt(np.mean((network(points) - truth) ** 2)), rel=0.05)
    assert result.ball.constant_error == pytest.approx(truth.std(), rel=0.05)
    assert result.measured_error < min(result.error_bound, result.ball.constant_error / 3)
    assert network.neurons == result.neurons <= neurons
    assert np.abs(network.outer_weights).sum() <= 4 * (1 + np.sqrt(np.pi))


def test_the_bound_is_barrons():
    assert approximate_on_ball("cos(3*x1 + 4*x2)", 2, 25).result.error_bound == pytest.approx(2 * 2 * 5 / 5)


def test_the_seed_decides_the_network():
    first, again, other = (approximate_on_ball("cos(x)", 1, 10, seed=seed).network.biases for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).all()


@pytest.mark.parametrize("formula", ["x1^2 + x2^2", "log(2 + x1 + x2)"])
def test_without_a_measure_only_frank_wolfe_builds_and_it_gives_no_bound(formula):
    with pytest.raises(BadInput, match="frank-wolfe"):
        approximate_on_ball(formula, 1, 100)
    result = approximate_on_ball(formula, 1, 100, method="frank-wolfe").result
    assert result.error_bound is None
    assert result.measured_error < result.ball.constant_error / 3


def test_a_constant_is_met():
    assert approximate_on_ball("3", 1, 5).result.measured_error == 0


@pytest.mark.parametrize(
    ("formula", "radius", "neurons", "message"),
    [
        ("x", -1, 5, "radius"),
        ("x", 1, 0, "neurons"),
        ("x", 1, 10**9, "neurons"),
        ("1/(x1 - 1/2) + x2", 1, 5, "x1 = 0.5"),
    ],
)
def test_refusals(formula, radius, neurons, message):
    with pytest.raises(BadInput, match=message):
        approximate_on_ball(formula, radius, neurons)
