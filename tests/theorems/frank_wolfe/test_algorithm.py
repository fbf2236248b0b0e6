import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.exact_runs import LeastSquares
from theorems.proof.drawing import generators


def test_the_first_steps_by_hand():
    runs = [frank_wolfe([[1], [-1]], [0.5], steps).tolist() for steps in range(4)]
    assert runs == [[1, 0], [0, 1], [2 / 3, 1 / 3], [5 / 6, 1 / 6]]


def test_a_tie_goes_to_the_first_atom():
    assert frank_wolfe([[1], [0], [0]], [-1], 7).tolist() == [0, 1, 0]


@pytest.mark.parametrize("steps", [0, 1, 5])
def test_one_atom_keeps_all_the_weight(steps):
    assert frank_wolfe([[0, 0]], [0, 0], steps).tolist() == [1]


@given(generators(), st.integers(1, 8), st.integers(1, 4), st.sampled_from([1e-300, 1, 1e300]))
def test_it_follows_the_exact_run_on_floats_of_any_size(rng, count, points, scale):
    atoms, target = scale * rng.normal(size=(count, points)), scale * rng.normal(size=points)
    expected = LeastSquares(atoms, target).iterates(15)[-1]
    assert frank_wolfe(atoms, target, 15).tolist() == [float(weight) for weight in expected]


def test_arguments_may_be_strided_and_stay_unchanged():
    rng = np.random.default_rng(0)
    atoms, target = rng.normal(size=(10, 14)).T[::-2], rng.normal(size=20)[::2]
    atoms.flags.writeable = target.flags.writeable = False
    assert frank_wolfe(atoms, target, np.int64(30)).tolist() == frank_wolfe(atoms.copy(), target.copy(), 30).tolist()


def test_no_gram_matrix_builds_up_when_many_atoms_are_chosen():
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(2000, 40))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    tracemalloc.start()
    weights = frank_wolfe(atoms, np.zeros(40), 3000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.count_nonzero(weights) > 500
    assert peak < 4 * atoms.nbytes


@pytest.mark.parametrize(
    ("atoms", "target", "steps", "message"),
    [
        ([1, 2], [1, 2], 1, "must be .K, N."),
        ([[1, 2]], [1], 1, "must be .K, N."),
        ([[1, 2]], [[1, 2]], 1, "must be .K, N."),
        (np.zeros((0, 2)), [1, 2], 1, "K, N ≥ 1"),
        ([[]], [], 1, "K, N ≥ 1"),
        ([[np.nan]], [1], 1, "atoms must be finite"),
        ([[1]], [np.inf], 1, "target must be finite"),
        ([[1]], [1], -1, "whole number"),
        ([[1]], [1], 1.5, "whole number"),
    ],
)
def test_senseless_arguments_are_refused(atoms, target, steps, message):
    with pytest.raises(ValueError, match=message):
        frank_wolfe(atoms, target, steps)
