from itertools import combinations
from math import factorial

import numpy as np
import pytest

from theorems.regions import count_activation_regions, region_bound
from theorems.regions.pencils import PRIME


def differences(inputs, offsets):
    """The hyperplanes x_i − x_j = offset."""
    identity = np.eye(inputs)
    rows = [(identity[i] - identity[j], -offset) for i, j in combinations(range(inputs), 2) for offset in offsets]
    return tuple(zip(*rows, strict=True))


@pytest.mark.parametrize("inputs", range(2, 6))
def test_the_classical_arrangements(inputs):
    assert count_activation_regions(*differences(inputs, [0])) == factorial(inputs)
    assert count_activation_regions(*differences(inputs, [0, 1])) == (inputs + 1) ** (inputs - 1)
    assert count_activation_regions(*differences(inputs, [-1, 0, 1])) == factorial(2 * inputs) // factorial(inputs + 1)


@pytest.mark.parametrize(
    ("inputs", "units", "expected"), [(2, 2000, 2_001_001), (3, 100, 166_751), (10, 16, 58_651), (300, 64, 2**64)]
)
def test_random_units_attain_the_bound(inputs, units, expected):
    rows = np.random.default_rng(0).normal(size=(units, inputs + 1))
    assert count_activation_regions(rows[:, 1:], rows[:, 0]) == region_bound(inputs, units) == expected


@pytest.mark.parametrize(("inputs", "units"), [(2, 500), (3, 60), (6, 10)])
def test_units_without_biases_meet_the_count_of_cover(inputs, units):
    weights = np.random.default_rng(0).normal(size=(units, inputs))
    assert count_activation_regions(weights, np.zeros(units)) == 2 * region_bound(inputs - 1, units - 1)


def test_a_pencil_among_other_lines():
    rows = np.random.default_rng(0).normal(size=(600, 3))
    rows[::2, 0] = 0
    assert count_activation_regions(rows[:, 1:], rows[:, 0]) == region_bound(2, 600) - 299 * 298 // 2


def test_scaling_inputs_and_units_changes_nothing():
    weights, biases = differences(4, [0, 1])
    signs = (-2.0) ** (40 * np.arange(12) - 201)
    assert (
        count_activation_regions(weights * signs[:, None] * 2.0 ** np.array([-500, 0, 9, 500]), biases * signs) == 125
    )


def test_the_last_bit_opens_a_triangle():
    weights = [[1, 0], [0, 1], [1, 1]]
    assert count_activation_regions(weights, [0.25, 0.5, 0.75]) == 6
    assert count_activation_regions(weights, [0.1, 0.2, 0.1 + 0.2]) == 7


def test_lines_that_are_equal_modulo_the_prime_are_told_apart():
    offsets = PRIME * np.arange(20)
    assert count_activation_regions([[1, 0]] * 20 + [[0, 1]] * 20, [*offsets, *offsets]) == 21 * 21


@pytest.mark.parametrize("weights", [np.zeros((0, 3)), np.zeros((2, 3)), np.zeros((2, 0))])
def test_constant_units_cut_nothing(weights):
    assert count_activation_regions(weights, np.arange(len(weights))) == 1


def test_the_bound_takes_numpy_integers_without_overflow():
    assert region_bound(np.int64(100), np.int64(100)) == 2**100


def test_negative_sizes_are_refused():
    with pytest.raises(ValueError, match="negative"):
        region_bound(2, -1)
