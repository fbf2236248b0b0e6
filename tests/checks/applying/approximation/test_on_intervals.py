from functools import cache

import numpy as np
import pytest
from flint import arb, ctx
from scipy.integrate import quad
from scipy.special import expit

from checks.applying import approximate_on_interval, save_onnx
from checks.applying.approximation import relu, sigmoid
from checks.applying.approximation.polylines import Polyline
from checks.errors import BadInput
from theorems.network import ACTIVATIONS, ShallowNetwork

# Each function, its interval, the error and a place to look at closely.
CASES = {
    "x^2": (np.square, -1, 1, 1e-4, 0),
    "abs(x - 1/3)": (lambda x: abs(x - 1 / 3), -1, 1, 1e-3, 1 / 3),
    "sqrt(x)": (np.sqrt, 0, 1, 1e-3, 0),
    "x^0.1": (lambda x: x**0.1, 0, 1, 5e-2, 0),
    "sqrt(1 - x^2)": (lambda x: np.sqrt((1 - x) * (1 + x)), -1, 1, 1e-2, 1),
    "sqrt(x^2 - 2*x + 1)": (lambda x: abs(x - 1), 0, 3, 1e-2, 1),
    "1/(x^2 - 2*x + 1.0001)": (lambda x: 1 / ((x - 1) ** 2 + 1e-4), 0, 3, 10, 1),
    "sin(20*x)": (lambda x: np.sin(20 * x), 0, 3, 1e-2, 0),
    "sin(x)": (np.sin, 1e9, 1e9 + 10, 1e-4, 1e9),
    "1e9 + max(x, x^3)": (lambda x: 1e9 + np.maximum(x, x**3), -2, 2, 1e-2, 1),
    "sigmoid(1e5*x)": (lambda x: expit(1e5 * x), -1, 2, 1e-2, 0),
    "exp(-1e12*(x - 0.3)^2)": (lambda x: np.exp(-1e12 * (x - 0.3) ** 2), 0, 1, 1e-2, 0.3),
}
every_case = pytest.mark.parametrize(("formula", "activation"), [(f, a) for f in CASES for a in ("relu", "sigmoid")])


@cache
def fitted(formula, activation):
    _, low, high, error, _ = CASES[formula]
    return approximate_on_interval(formula, low, high, error, activation=activation)


def largest_error(formula, run):
    function, low, high, _, place = CASES[formula]
    near = np.geomspace(1e-18, 1, 5000)
    x = np.concatenate([np.linspace(low, high, 30_001), place + near, place - near]).clip(low, high)
    return np.abs(run(x[:, None]).ravel() - function(x)).max()


@every_case
def test_the_certificate_holds_on_a_dense_grid(formula, activation):
    network, result = fitted(formula, activation)
    assert max(largest_error(formula, network), result.measured_error) <= result.error_bound <= CASES[formula][3]
    assert result.neurons == network.neurons


@pytest.mark.frameworks
@every_case
def test_the_certificate_holds_in_onnx_runtime(formula, activation, tmp_path):
    import onnxruntime

    network, result = fitted(formula, activation)
    save_onnx(network, tmp_path / "net.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "net.onnx")
    assert largest_error(formula, lambda x: session.run(None, {"x": x})[0]) <= result.error_bound


@pytest.mark.parametrize(
    ("formula", "curvature", "low", "high", "error"),
    [
        ("x^2", lambda x: 2, 0, 1, 1e-2),
        ("exp(x)", np.exp, -5, 5, 1e-4),
        ("sin(x)", np.sin, 0, 2 * np.pi, 1e-3),
        ("1/(1 + x^2)", lambda x: (6 * x**2 - 2) / (1 + x**2) ** 3, -20, 20, 1e-4),
    ],
)
def test_pieces_are_near_the_fewest(formula, curvature, low, high, error):
    # The best line over a length h errs by h²|f″|/16.
    fewest = quad(lambda x: np.sqrt(abs(curvature(x)) / (16 * error)), low, high, limit=200)[0]
    assert approximate_on_interval(formula, low, high, error).result.neurons <= 1.25 * np.ceil(fewest)


def test_a_linear_function_takes_one_neuron():
    result = approximate_on_interval("2*x - 1", "-pi", "pi", 0.1).result
    assert result.neurons == 1
    assert result.measured_error < 1e-3
    assert result.interval.low < -np.pi


@pytest.mark.parametrize(("method", "activation"), [(relu, "relu"), (sigmoid, "sigmoid")])
def test_the_distance_is_that_of_the_weights_given(method, activation):
    points = np.linspace(-4, 4, 9)
    polyline = Polyline(points, np.cos(points), 1e-4)
    inner = np.array([1, -1, 1] if activation == "relu" else [1, 300, 3])
    network = ShallowNetwork(inner[:, None], -inner * [-1, 1, 2], [0.5, -4, -2], 0.25, ACTIVATIONS[activation])
    x = np.linspace(-4, 4, 400_001)
    expected = np.abs(network(x[:, None]) - np.interp(x, points, polyline.values)).max()
    with ctx.workprec(128):
        assert expected - 1e-12 <= arb(method.distance(network, polyline)) <= expected + 1e-4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x", 1, 1, 0.1), "below HIGH"),
        (("x", 0, "inf", 0.1), "HIGH must be a finite number"),
        (("x", "x", 1, 0.1), "LOW must be a number"),
        (("x", 0, 1, 0), "positive"),
        (("x1*x2", 0, 1, 0.1), "one variable"),
        (("log(x)", 0, 1, 0.1), "undefined at x = 0"),
        (("sin(x)", 0, 1, 1e-14), "too many neurons"),
        (("1e20/3 + x", 0, 1, 1e-3), "float64 is too coarse"),
        (("exp(x)", 0, 1000, 1), "float64"),
        (("1e12 + x^2", 0, 1, 2e-3), "float64"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(BadInput, match=message):
        approximate_on_interval(*arguments)
