import pytest
from sympy import Eq, Implies, Lambda

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Some, dirac, expectation, inner, norm, probability
from theorems.classical import probability as cited
from theorems.classical.probability import f, g
from theorems.symbolic.measures import P, Q, X, Y, s

FIRST, SECOND = inner(vector(1, 0), s), inner(vector(0, 1), s)
CORNERS = [vector(a, b) for a in (0, 1) for b in (0, 2)]
PRODUCT = sum(weight * dirac(corner) for weight, corner in zip((1, 2, 3, 6), CORNERS, strict=True)) / 12
DIAGONAL = (dirac(CORNERS[0]) + dirac(CORNERS[3])) / 2
ALONG = vector(1, 1)


def mean(quantity, law=P):
    return expectation(quantity, s, law)


def model(law, first, second, other=PRODUCT, names=(X, Y)):
    meanings = dict(zip(names, (Lambda(s, first), Lambda(s, second)), strict=True))
    return Structure(2, {P: law, Q: other, **meanings}, candidates={s: CORNERS})


LAWS = [
    model(DIAGONAL, FIRST * ALONG, (1 - SECOND / 2) * ALONG, DIAGONAL),
    model(PRODUCT, FIRST * ALONG, s, (dirac(vector(0, 0)) + 3 * dirac(ALONG)) / 4),
    model(PRODUCT, FIRST * ALONG, FIRST * ALONG, DIAGONAL),
]

CASES = [
    Case(
        cited.FIRST_MOMENT_METHOD,
        twin=[Some(s, f(s) <= mean(f(s))), Implies(probability(P), Some(s, f(s) < mean(f(s))))],
        models=[model(law, body, 0, names=(f, g)) for law in (PRODUCT, PRODUCT / 2) for body in (norm(s) ** 2, 1)],
    ),
    Case(
        cited.PRODUCT_OF_MEANS,
        twin=Eq(mean(inner(X(s), Y(s))), inner(mean(X(s)), mean(Y(s)))),
        models=[model(law, FIRST * ALONG, SECOND * vector(1, 3)) for law in (PRODUCT, DIAGONAL)],
    ),
    Case(cited.EQUAL_MEANS, twin=Eq(mean(X(s)), mean(Y(s), Q)), models=LAWS),
    Case(cited.EQUAL_SECOND_MOMENTS, twin=Eq(mean(norm(X(s)) ** 2), mean(norm(Y(s)) ** 2, Q)), models=LAWS),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
