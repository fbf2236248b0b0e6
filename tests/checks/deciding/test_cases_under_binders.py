"""A condition on a bound vector stays under its binder, inside a claims file and outside one."""

from contextlib import nullcontext

import pytest
from sympy import Function, Integral, Lambda, Piecewise, Product, Sum, Symbol

from checks.deciding.steps import decide
from checks.verifying.as_typed import as_typed
from theorems import (
    Theorem,
    expectation,
    gradient,
    indicator,
    integrable,
    measures,
    norm,
    predicates,
    probability,
    vectors,
)

i, t = Symbol("i", integer=True), Symbol("t", real=True)
s, v = vectors("s v")
P, C, a = measures("P"), predicates("C"), Function("a")
WAYS = pytest.mark.parametrize("typing", [nullcontext, as_typed], ids=["plainly", "in a file"])


def chance(condition):
    return expectation(indicator(condition), s, P)


@WAYS
@pytest.mark.parametrize(
    "made",
    [
        lambda: Sum(chance(a(i, s) > 0), (i, 1, 2)),
        lambda: Sum(i * chance(C(s)), (i, 1, 2)),
        lambda: Product(1 - chance(a(i, s) > 0), (i, 1, 2)),
        lambda: Integral(t * chance(a(s) > t), (t, 0, 1)),
        lambda: Piecewise((1, chance(a(s) > 0) > t), (0, True)),
        lambda: Sum(norm(gradient(Lambda(s, indicator(a(i, s) > 0)), v)), (i, 1, 2)),
    ],
)
def test_the_vector_is_not_freed(typing, made):
    with typing():
        assert s not in made().free_symbols


@WAYS
def test_a_positive_chance_need_not_be_one(typing):
    with typing():
        total = Sum(chance(a(i, s) > 0), (i, 1, 1))
        theorem = Theorem([probability(P), total > 0], total >= 1)
    assert decide(theorem).status != "verified"


def test_a_condition_of_integrability_is_undecided():
    verdict = decide(Theorem([], indicator(integrable(a(s), s, P)) <= 1))
    assert (verdict.status, "integrable" in verdict.detail) == ("undecided", True)
