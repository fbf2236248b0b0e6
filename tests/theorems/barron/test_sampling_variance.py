import numpy as np
import pytest
from scipy.stats import chisquare

from theorems.barron.sampling_variance import mean_squared_error, sample_neurons


@pytest.mark.parametrize("index", range(3))
def test_a_certain_atom_is_always_drawn(index):
    assert sample_neurons(np.eye(3)[index], 1000, 2**32 - 1).tolist() == [index] * 1000


def test_neighbouring_draws_and_neighbouring_seeds_are_independent():
    law = np.array([0.2, 0.5, 0.3])
    first, second = (sample_neurons(law, 60_000, seed) for seed in (0, 1))
    for left, right in [(first, second), (first[::2], first[1::2])]:
        assert chisquare(np.bincount(3 * left + right), len(left) * np.outer(law, law).ravel()).pvalue > 1e-6


def test_probabilities_rounded_to_single_precision_are_accepted():
    assert set(sample_neurons(np.full(7, 1 / 7, dtype=np.float32), 500, 0)) == set(range(7))


@pytest.mark.parametrize("probabilities", [[], [0.5, 0.6], [1.5, -0.5], [[1]], [np.nan], 1])
def test_what_is_no_law_is_refused(probabilities):
    with pytest.raises(ValueError, match="the probabilities must"):
        sample_neurons(probabilities, 1, 0)


@pytest.mark.parametrize("n", [0, -1, 1.5])
def test_a_senseless_count_is_refused(n):
    with pytest.raises(ValueError, match="n must be"):
        sample_neurons([1], n, 0)


def test_the_error_survives_atoms_that_nearly_coincide():
    assert mean_squared_error([0.5, 0.5], [[1e12 - 1], [1e12 + 1]], [1, 4]).tolist() == [1, 0.25]


@pytest.mark.parametrize("atoms", [[1, 2], [[1]], [[], []]])
def test_atoms_of_the_wrong_shape_are_refused(atoms):
    with pytest.raises(ValueError, match=r"shape \(2, N\)"):
        mean_squared_error([0.5, 0.5], atoms, 1)
