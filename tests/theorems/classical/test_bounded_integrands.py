import pytest
from sympy import And, Implies, Lambda, Rational, atan, cos, sin

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import dirac, volume
from theorems.classical.bounded_integrands import (
    HAS_A_SLOPE,
    HAS_TWO_MOMENTS,
    IS_BOUNDED,
    LENGTH_TIMES_BOUND,
    MONOTONE_IS_MEASURABLE,
    SMALL_INTEGRAL,
    P,
    b,
    g,
    high,
    low,
    m,
    s,
    slope,
    v,
)
from theorems.symbolic.activations import nondecreasing


def on_an_interval(function, derivative, bound, start, stop):
    return Structure(1, {g: Lambda(s, function), slope: Lambda(s, derivative), m: bound, low: start, high: stop})


def ridge(measure):
    return Structure(1, {P: measure, g: Lambda(s, atan(s)), m: 2, v: vector(2), b: 1})


CASES = [
    Case(
        LENGTH_TIMES_BOUND,
        twin=[
            Implies(And(low <= high, HAS_A_SLOPE), SMALL_INTEGRAL),
            Implies(And(HAS_A_SLOPE, IS_BOUNDED), SMALL_INTEGRAL),
        ],
        models=[
            on_an_interval(sin(s), cos(s), 1, 1, 2),
            on_an_interval(sin(s), cos(s), Rational(1, 2), 1, 2),
            on_an_interval(sin(s), cos(s), 1, 2, 1),
            on_an_interval(-3, 0, 3, -1, 4),
        ],
        samples=20,
    ),
    Case(
        MONOTONE_IS_MEASURABLE,
        twin=Implies(And(nondecreasing(g), IS_BOUNDED), HAS_TWO_MOMENTS),
        models=[ridge(dirac(vector(1)) / 3 + 2 * dirac(vector(-2)) / 3), ridge(volume)],
        samples=20,
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
