"""The claims' public functions, at extremes and on arguments that their steps do not reach."""

import numpy as np
import pytest

from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.perceptrons.gradient_descent import fit_output_layer, minibatch_gradient
from theorems.perceptrons.gradient_formulas import two_layer_gradients
from theorems.perceptrons.identity_is_affine import collapse_layers
from theorems.perceptrons.polynomial_degree import degree_along_line
from theorems.perceptrons.relu import on_unit_sphere

RELU = ACTIVATIONS["relu"]
SQUARE = [0, 0, 1]


@pytest.mark.parametrize(("outer", "degree"), [([1, -1], 1), ([1, -1 + 2**-53], 2), ([0, 0], 0), ([1e-300, 0], 2)])
def test_units_that_cancel_lower_the_degree_only_if_they_cancel_exactly(outer, degree):
    assert degree_along_line([[[0.1], [0.1]], [outer]], [[1, -1], [0]], SQUARE, [0.3], [1]) == degree


def test_the_highest_degree_is_measured_and_the_next_refused():
    assert degree_along_line([[[0.1]]] * 9, [[0.7]] * 9, [*SQUARE, 0], [0], [1]) == 256
    with pytest.raises(ValueError, match="could be 512"):
        degree_along_line([[[0.1]]] * 9, [[0.7]] * 9, SQUARE, [0], [1], activate_output=True)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_normalising_neither_overflows_nor_underflows(scale):
    unit = on_unit_sphere(ShallowNetwork([[3 * scale, -4 * scale], [0, 0]], [scale, 2], [1 / scale, 3], 1, RELU))
    assert unit.inner_weights == pytest.approx(np.array([[0.6, -0.8]]))
    assert unit([[1, 0]]) == pytest.approx([11])


def test_repeated_neurons_share_the_fit():
    x = np.array([[-1], [1], [2]])
    fitted = fit_output_layer(ShallowNetwork([[1], [1]], [0, 0], [0, 0], 0, RELU), x, [5, 9, 13])
    assert [fitted.offset, *fitted.outer_weights] == pytest.approx([5, 2, 2])


def test_collapsing_one_layer_makes_copies():
    weights = np.ones((2, 3))
    assert not np.shares_memory(collapse_layers([weights], [[0, 0]])[0], weights)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (degree_along_line, ([[[np.inf]]], [[0]], SQUARE, [0], [1]), "inf"),
        (degree_along_line, ([[[1]]], [[0]], [], [0], [1]), "coefficients"),
        (degree_along_line, ([[[1]]], [[0]], SQUARE, [0, 0], [1, 1]), "shape"),
        (on_unit_sphere, (ShallowNetwork([[1]], [0], [1], 0, np.tanh),), "relu"),
        (collapse_layers, ([], []), "each layer"),
        (collapse_layers, ([[[1]], [[1], [2]]], [[0], [0]]), "shape"),
        (minibatch_gradient, ([[[1]]], [[0]], "relu", [[1]], [[1]], []), "at least one row"),
        (minibatch_gradient, ([[[1]]], [[0]], "relu", [[1]], [[1]], [1]), "at least one row"),
        (fit_output_layer, (ShallowNetwork([[1]], [0], [1], 0, RELU), [[1]], [np.nan]), "NaN"),
        (two_layer_gradients, ([[1]], [[1]], [[1, 2]], [[1], [2]], "relu"), "shape"),
    ],
)
def test_senseless_arguments_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
