import numpy as np
import pytest

from theorems.approximation import relu_interpolant, staircase_network
from theorems.approximation.construction import cosine_approximation, replace_cosines, universal_network
from theorems.approximation.cosine_algebra import cosine_product, separating_cosine
from theorems.approximation.saturation import SIGMOIDS
from theorems.network import ACTIVATIONS, ShallowNetwork

COSINE = ShallowNetwork([[1]], [0], [1], 0, np.cos)


def first(points):
    return points[:, 0]


def test_the_threshold_is_one_at_zero():
    assert SIGMOIDS["threshold"](np.array([-1e-300, 0])).tolist() == [0, 1]


def test_the_interpolant_passes_through_its_points():
    network = relu_interpolant([0, 1, 3], [1, 2, 0])
    assert network([[-5], [0], [1], [2], [3], [4]]).tolist() == [1, 1, 2, 1, 0, -1]


@pytest.mark.parametrize("build", [relu_interpolant, lambda *points: staircase_network(*points, 1)])
@pytest.mark.parametrize("value", [5, [5, 6]])
def test_one_knot_gives_a_constant(build, value):
    network = build([2], [value])
    assert network.neurons == 0
    assert network([[7]]).tolist() == [value]


@pytest.mark.parametrize("sigmoid", SIGMOIDS)
def test_a_root_is_reached_on_a_dense_grid(sigmoid):
    points = np.linspace(-1, 2, 1501)[:, None]
    network = universal_network(lambda p: np.sqrt(first(p) + 1), -1, 2, 0.2, SIGMOIDS[sigmoid])
    assert np.abs(network(points) - np.sqrt(first(points) + 1)).max() <= 0.2


def test_a_bump_between_the_first_samples_is_not_missed():
    network = universal_network(lambda p: np.maximum(1 - 8 * np.abs(first(p) - 0.25), 0), 0, 1, 0.2)
    assert network([[0.25]]) >= 0.8


def test_three_inputs_are_reached():
    points = np.random.default_rng(0).random((200, 3))
    network = universal_network(lambda p: p.prod(axis=1), [0, 0, 0], [1, 1, 1], 0.5)
    assert np.abs(network(points) - points.prod(axis=1)).max() <= 0.5


def test_a_constant_needs_no_neurons():
    network = universal_network(lambda p: np.full(len(p), 3.0), 0, 1, 1e-3)
    assert (network.neurons, network([[0.5]]).tolist()) == (0, [3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: relu_interpolant([], []), "each knot"),
        (lambda: relu_interpolant([0, 1], [0]), "each knot"),
        (lambda: relu_interpolant([0, 0], [0, 1]), "ascend"),
        (lambda: relu_interpolant([0, 1], [0, np.nan]), "finite"),
        (lambda: staircase_network([0, 1], [0, 1], 0), "steepness"),
        (lambda: separating_cosine([1, 2], [1, 2]), "itself"),
        (lambda: cosine_product(COSINE, relu_interpolant([0, 1], [0, 1])), "numpy.cos"),
        (lambda: cosine_approximation(first, 0, 1, 0), "degree"),
        (lambda: cosine_approximation(first, 1, 0, 1), "corners"),
        (lambda: cosine_approximation(first, [0] * 20, [1] * 20, 1), "samples"),
        (lambda: replace_cosines(COSINE, [0, 0], [1, 1], 1), "an input for each side"),
        (lambda: replace_cosines(COSINE, 0, 1, 1e-12), "neurons"),
        (lambda: replace_cosines(COSINE, 0, 1, 0.1, ACTIVATIONS["relu"]), "rise from 0 to 1"),
        (lambda: replace_cosines(COSINE, 0, 1, 0.1, ACTIVATIONS["tanh"]), "rise from 0 to 1"),
        (lambda: universal_network(first, 0, 1, 0), "positive"),
        (lambda: universal_network(lambda p: np.sign(first(p) - 0.3), 0, 1, 0.1), "continuous"),
    ],
)
def test_senseless_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
