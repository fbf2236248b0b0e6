"""Each check of an argument, from both sides: one entry or axis too many, and one too few. `verify` gives good ones."""

import numpy as np
import pytest
from numpy import ones

from theorems.approximation import relu_interpolant, staircase_network
from theorems.approximation.construction import cosine_approximation, replace_cosines
from theorems.approximation.cosine_algebra import cosine_product
from theorems.barron.barron_theorem import barron_network
from theorems.barron.mean_field import Neurons, mean_field
from theorems.barron.measures import cosine_measure
from theorems.barron.ridge_bound import ridge_measure
from theorems.barron.sampling_variance import mean_squared_error
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.network import ShallowNetwork, forward
from theorems.perceptrons.gradient_descent import minibatch_gradient
from theorems.perceptrons.polynomial_degree import degree_along_line
from theorems.regions.arrangement import region_bound
from theorems.regions.crossings import joints
from theorems.regions.ten_parameter_network import network_from_parameters

WAVE = cosine_measure([1], [[1]], [0])
ONE_LAYER = [ones((1, 1))], [ones(1)]


def cosines(inputs, activation=np.cos):
    return ShallowNetwork(ones((1, inputs)), [0], [1], 0, activation)


# A call, a part of its complaint, and shapes of its arrays that do not fit.
SHAPES = {
    "frank_wolfe": (
        lambda atoms, target: frank_wolfe(atoms, target, 1),
        "atoms must be",
        [(2, ()), ((2, 3, 4), (3, 4)), ((2, 3), 2), ((2, 3), 4)],
    ),
    "ShallowNetwork": (
        lambda *arrays: ShallowNetwork(*arrays, 0, np.cos),
        "the shapes must be",
        [((2, 1, 1), 2, 2), ((2, 1), 2, (2, 1, 1)), ((1, 1), 2, 2), ((3, 1), 2, 2), ((2, 1), 2, 1), ((2, 1), 2, 3)],
    ),
    "a network's points": (cosines(2), "must be rows", [((4, 1),), ((4, 3),)]),
    "cosine_measure": (
        cosine_measure,
        "must have the shapes",
        [(2, (2, 1, 1), 2), (1, (2, 1), 2), (3, (2, 1), 2), (2, (1, 1), 2), (2, (3, 1), 2)],
    ),
    "ridge_measure": (lambda weights: ridge_measure(WAVE, weights, 0, 1), "must have the shape", [((),), ((2, 2),)]),
    "mean_squared_error": (
        lambda atoms: mean_squared_error([0.5, 0.5], atoms, 1),
        "the atoms must have",
        [(2,), ((2, 1, 1),), ((1, 4),), ((3, 4),)],
    ),
    "mean_field": (
        lambda outer: mean_field(Neurons(outer, ones((2, 1)), ones(2)), [0.5, 0.5], np.cos),
        "one probability",
        [(1,), (3,)],
    ),
    "degree_along_line": (
        lambda coefficients: degree_along_line(*ONE_LAYER, coefficients, [0], [1]),
        "a list of numbers",
        [((),), ((2, 2),), (0,)],
    ),
    "minibatch_gradient": (
        lambda x, y: minibatch_gradient(*ONE_LAYER, "relu", x, y, [0]),
        "both have",
        [((2, 1), (3, 1)), ((3, 1), (2, 1))],
    ),
    "network_from_parameters": (
        network_from_parameters,
        r"\(D \+ 1,\)",
        [(3, (1, 2)), (3, (3, 2)), (3, (2, 1)), (3, (2, 3))],
    ),
    "joints": (joints, "one input|a row for each", [((2, 0), 2, 2), ((2, 2), 2, 2), (2, 2, (2, 1, 1))]),
    "relu_interpolant": (relu_interpolant, "each knot", [(1, 2), (2, 1), ((2, 1), 2), ((), ())]),
    "a box": (
        lambda low, high: cosine_approximation(np.sin, low - 1, high, 1),
        "corners",
        [(1, 2), (2, 1), ((1, 1), (1, 1))],
    ),
    "replace_cosines": (
        lambda low, high: replace_cosines(cosines(2), low - 1, high, 1),
        "an input for each side",
        [(1, 1), (3, 3)],
    ),
}


@pytest.mark.parametrize(
    ("name", "shapes"), [(name, shapes) for name, (*_, misfits) in SHAPES.items() for shapes in misfits], ids=str
)
def test_shapes_that_do_not_fit(name, shapes):
    call, complaint, _ = SHAPES[name]
    with pytest.raises(ValueError, match=complaint):
        call(*map(ones, shapes))


def drawn_with(activation):
    return barron_network(WAVE, 1, 1, np.random.default_rng(0), activation=activation)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: forward([ones((1, 1))], [ones(1)] * 2, "relu", [[1]]), "there are 1 and 2"),
        (lambda: forward([ones((1, 1))] * 2, [ones(1)], "relu", [[1]]), "there are 2 and 1"),
        (lambda: region_bound(-1, 1), "cannot be negative"),
        (lambda: region_bound(1, -1), "cannot be negative"),
        (lambda: cosine_product(cosines(1), cosines(2)), "the same inputs"),
        (lambda: cosine_product(cosines(2), cosines(1)), "the same inputs"),
        (lambda: cosine_product(cosines(1, np.sin), cosines(1, np.sin)), "numpy.cos"),
        (lambda: cosine_approximation(np.sin, 1, 1, 1), "corners"),
        (lambda: staircase_network([0, 1], [0, 1], np.inf), "steepness"),
        (lambda: drawn_with(np.ones_like), "must be a sigmoid"),
        (lambda: drawn_with(lambda z: 2.0 * (z > 0)), "must be a sigmoid"),
        (lambda: drawn_with(np.sign), "must be a sigmoid"),
    ],
)
def test_values_just_out_of_range(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()
