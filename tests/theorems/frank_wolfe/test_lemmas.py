import numpy as np
import pytest

from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.dirac_oracle import dirac_oracle
from theorems.frank_wolfe.first_variation import first_variation, objective
from theorems.frank_wolfe.inexact_oracle import inexact_frank_wolfe
from theorems.frank_wolfe.quadratic_upper_bound import quadratic_upper_bound


def test_the_objective_and_its_variation_by_hand():
    atoms, target, weights = [[1, 0], [0, 2], [1, 1]], [1, 1], [0.5, 0.5, 0]
    assert objective(atoms, target, weights) == 1 / 16
    assert first_variation(atoms, target, weights).tolist() == [-0.25, 0, -0.25]


def test_measures_may_come_in_any_shape():
    weights = np.full((4, 5, 3), 1 / 3)
    assert objective(np.eye(3), np.ones(3), weights).shape == (4, 5)
    assert first_variation(np.eye(3), np.ones(3), weights).shape == (4, 5, 3)
    assert dirac_oracle(weights).shape == (4, 5, 3)


@pytest.mark.parametrize(("order", "expected"), [(1, 49), (2, 25), (np.inf, 16)])
def test_the_upper_bound_in_each_norm(order, expected):
    assert quadratic_upper_bound(1, [1, 1], [3, -4], 2, order) == expected


def test_the_parts_together_take_the_steps_of_the_fast_code():
    rng = np.random.default_rng(0)
    atoms, target = rng.normal(size=(30, 10)), rng.normal(size=10)
    weights = inexact_frank_wolfe(lambda w, _: dirac_oracle(first_variation(atoms, target, w)), np.eye(30)[0], 200)
    assert weights == pytest.approx(frank_wolfe(atoms, target, 200), rel=1e-13)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (objective, ([[1]], [1], [np.nan]), "weights must be finite"),
        (first_variation, ([[1, 2]], [1], [1]), "must be .K, N."),
        (dirac_oracle, ([1, np.nan],), "costs must be finite"),
        (dirac_oracle, ([],), "empty"),
        (quadratic_upper_bound, (0, [1], [1], -1), "must not be negative"),
        (inexact_frank_wolfe, (lambda *_: [np.inf], [0], 1), "answer must be finite"),
        (inexact_frank_wolfe, (lambda *_: [0], [0], -1), "whole number"),
    ],
)
def test_senseless_arguments_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
