"""The harness for citations, on cases that are wrong on purpose."""

import pytest
from sympy import And, Function, Implies, Lambda, Symbol, besselj

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Cited, Every, convex, norm, vectors
from theorems.symbolic.measures import dirac, integral, measures, probability

s, P, f, t = vectors("s"), measures("P"), Function("f"), Symbol("t", real=True)
BELOW = f(integral(s, s, P)) <= integral(f(s), s, P)
JENSEN, TWIN = Implies(And(convex(f), probability(P)), BELOW), Implies(probability(P), BELOW)
COIN = (dirac(vector(1)) + dirac(vector(-2))) / 2
CONVEX, CONCAVE = (Structure(1, {f: Lambda(s, side * norm(s)), P: COIN}) for side in (1, -1))


def test_a_sound_case_passes():
    Case(Cited("Jensen", JENSEN), TWIN, [CONVEX, CONCAVE]).check()


@pytest.mark.parametrize(
    ("statement", "twin", "models", "complaint"),
    [
        (TWIN, TWIN, [CONVEX, CONCAVE], "is false"),
        (t * f(0) + t <= 2, TWIN, [CONVEX, CONCAVE], "is false at {'t': '3'}"),
        (JENSEN, TWIN, [CONCAVE], "says nothing"),
        (And(JENSEN, Every(s, f(s) > 0, when=[norm(s) < 0])), TWIN, [CONVEX, CONCAVE], "says nothing"),
        (JENSEN, TWIN, [CONVEX], "rejects the twin"),
        (JENSEN, [TWIN, JENSEN], [CONVEX, CONCAVE], "rejects the twin"),
        (JENSEN, [], [CONVEX], "has no twin"),
        (besselj(0, t) <= 1, TWIN, [CONCAVE], "cannot be evaluated"),
        (JENSEN, TWIN, [Structure(1, {**CONVEX.values, P: -COIN})], "negative mass"),
    ],
)
def test_a_faulty_case_fails(statement, twin, models, complaint):
    with pytest.raises(AssertionError, match=complaint):
        Case(Cited("A citation", statement), twin, models).check()
