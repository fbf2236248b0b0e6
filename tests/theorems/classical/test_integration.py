import pytest
from sympy import Abs, And, Eq, Implies, Lambda, Not, exp, pi, sqrt

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Every, dirac, euclidean, inner, integrable, integral, norm, volume
from theorems.classical import integration as cited
from theorems.classical.integration import X, Y, d, f, g, h, mu, profile, r, radial, value, w

MASSES = dirac(vector(1, 0)) + 2 * dirac(vector(-1, 2)) + dirac(vector(0, 3)) / 2
FIRST = inner(vector(1, 0), w)
SIZE = norm(w)
PEAK = exp(-(SIZE**2))


def mean(body):
    return integral(body, w, mu)


def exist(*bodies):
    return And(*(integrable(body, w, mu) for body in bodies))


def functions(dimension, measure, meanings):
    return Structure(dimension, {mu: measure, **{name: Lambda(w, body) for name, body in meanings.items()}})


def in_space(dimension, function, total=0):
    return Structure(dimension, {d: dimension, value: total, **radial(function)})


CASES = [
    Case(
        cited.NORM_OF_INTEGRAL,
        twin=Implies(exist(X(w)), Eq(norm(mean(X(w))), mean(norm(X(w))))),
        models=[functions(2, MASSES, {X: w}), functions(2, MASSES, {X: SIZE * vector(3, 4)})],
    ),
    Case(
        cited.DOMINATED_PRODUCT,
        twin=Implies(exist(X(w), Y(w)), exist(inner(X(w), Y(w)), g(w))),
        models=[
            functions(2, MASSES, {X: w, Y: FIRST * w, g: SIZE**3}),
            functions(1, volume, {X: PEAK * w, Y: PEAK * w, g: PEAK}),
            functions(1, volume, {X: PEAK * w, Y: PEAK * w, g: 1}),
        ],
    ),
    Case(
        cited.CAUCHY_SCHWARZ,
        twin=Implies(
            And(Every(w, And(f(w) >= 0, g(w) >= 0, h(w) >= 0, Eq(h(w) ** 2, f(w) * g(w)))), exist(f(w), g(w))),
            mean(h(w)) >= sqrt(mean(f(w))) * sqrt(mean(g(w))),
        ),
        models=[
            functions(2, MASSES, {f: FIRST**2, g: 1, h: Abs(FIRST)}),
            functions(2, MASSES, {f: FIRST**2, g: 4 * FIRST**2, h: 2 * FIRST**2}),
        ],
    ),
    Case(
        cited.POLAR_COORDINATES,
        twin=Implies(euclidean(d), Eq(integral(profile(SIZE), w, volume), value / 2)),
        models=[
            in_space(1, exp(-r), 2),
            in_space(2, exp(-(r**2)), pi),
            in_space(3, exp(-r), 8 * pi),
            in_space(2, 1 / (1 + r**2) ** 2, pi),
        ],
        samples=10,
    ),
    Case(
        cited.POLAR_DIVERGENCE,
        twin=Implies(euclidean(d), Not(integrable(profile(SIZE), w, volume))),
        models=[in_space(1, 1 / (1 + r**2)), in_space(3, 1 / (1 + r**2)), in_space(1, 1 + r)],
        samples=10,
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
