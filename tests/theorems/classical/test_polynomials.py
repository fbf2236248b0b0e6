import pytest
from sympy import Abs, And, Eq, Implies, Lambda, Max, Ne

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import euclidean, indicator, inner, integral, volume
from theorems.classical import polynomials as cited
from theorems.classical.polynomials import a, b, c, d, f, g, h, j, k, m, n, t, top, u, v, weight
from theorems.symbolic.polynomials import degree_at_most, top_coefficient

ALONG = inner(vector(1), u)
DEGREES = {k: [4]}


def concluding(citation, conclusion):
    return Implies(citation.statement.args[0], conclusion)


def without(citation, *premises):
    given, conclusion = citation.statement.args
    assert set(premises) <= set(given.args)
    return Implies(And(*(each for each in given.args if each not in premises)), conclusion)


def combination(factors, total, coefficient):
    """Of t² + t and 2t² + t."""
    terms = {f: Lambda((j, t), j * t**2 + t), top: Lambda(j, j), weight: Lambda(j, factors)}
    return Structure(1, {**terms, h: Lambda(t, total), k: 2, n: 2, b: 5, c: coefficient})


CASES = [
    Case(
        cited.DEGREE_OF_A_LINE,
        twin=concluding(cited.DEGREE_OF_A_LINE, top_coefficient(h, k, b)),
        models=[Structure(1, {h: Lambda(t, 2 + slope * t), k: 1, b: 2, c: slope}) for slope in (3, 0)],
    ),
    Case(
        cited.DEGREE_OF_A_SUM,
        twin=concluding(cited.DEGREE_OF_A_SUM, ~degree_at_most(h, k - 1)),
        models=[combination(1, 3 * t**2 + 2 * t + 5, 3), combination(5 - 3 * j, t + 5, 0)],
    ),
    Case(
        cited.DEGREE_OF_A_COMPOSITION,
        twin=[
            concluding(cited.DEGREE_OF_A_COMPOSITION, degree_at_most(h, m + n)),
            concluding(cited.DEGREE_OF_A_COMPOSITION, top_coefficient(h, k, a * b)),
        ],
        models=[
            Structure(
                1,
                {f: Lambda(t, t - t**2), g: Lambda(t, 2 * t**3 + 1), h: Lambda(t, f(g(t)))}
                | {m: 2, n: 3, k: 6, a: -1, b: 2, c: -4},
            )
        ],
    ),
    Case(
        cited.DEGREE_OF_THE_TOP_TERM,
        twin=concluding(cited.DEGREE_OF_THE_TOP_TERM, degree_at_most(h, k - 1)),
        models=[Structure(1, {h: Lambda(t, 2 * t**3 - t), k: 3, c: 2}), Structure(1, {h: Lambda(t, 2), k: 0, c: 2})],
    ),
    Case(
        cited.CHANGES_OF_SIGN,
        twin=without(cited.CHANGES_OF_SIGN, k < n),
        models=[
            Structure(1, {h: Lambda(t, 2 * (t - 1) ** 2 - 1), k: 2, n: count, a: 1}, candidates={j: [0, 1, 2, 3]})
            for count in (2, 3)
        ],
    ),
    Case(
        cited.AFFINE_FUNCTIONS,
        twin=concluding(cited.AFFINE_FUNCTIONS, degree_at_most(Lambda(t, h(t * v)), 0)),
        models=[Structure(1, {h: Lambda(u, 2 + ALONG), b: 2, v: vector(1)}, candidates=DEGREES)],
    ),
    Case(
        cited.SUMS_OF_PRODUCTS,
        twin=concluding(cited.SUMS_OF_PRODUCTS, degree_at_most(Lambda(t, h(t * vector(1))), 2)),
        models=[
            Structure(
                1,
                {
                    f: Lambda((j, u), ALONG**j),
                    g: Lambda((j, u), j * ALONG),
                    h: Lambda(u, ALONG**2 + 2 * ALONG**3),
                    n: 2,
                },
                candidates=DEGREES,
            )
        ],
        samples=20,
    ),
    Case(
        cited.POWERS,
        twin=concluding(cited.POWERS, degree_at_most(Lambda(t, h(t * vector(1))), m)),
        models=[Structure(1, {f: Lambda(u, ALONG**2), h: Lambda(u, 3 * ALONG**4), m: 2, a: 3}, candidates=DEGREES)],
        samples=20,
    ),
    Case(
        cited.NULL_ZERO_SET,
        twin=Implies(And(euclidean(d), Ne(h(v), 0)), Eq(integral(indicator(Eq(h(u), 0)), u, volume), 0)),
        models=[
            Structure(1, {h: Lambda(u, function), d: 1, v: vector(2)}, candidates=DEGREES)
            for function in (ALONG**2 - 1, Max(Abs(ALONG) - 1, 0))
        ],
        samples=20,
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
