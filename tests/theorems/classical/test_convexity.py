import pytest
from sympy import Abs, And, Eq, Implies, Lambda, Max, Rational, cos, exp, log

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Every, convex, gradient, inner, minimises, norm, smooth, strongly_convex, subgradient
from theorems.classical import convexity as cited
from theorems.classical.convexity import CHANGE, EXCESS
from theorems.symbolic.convexity import L, differentiable_at, f, g, mu, x, y, z

FIRST, SECOND, ORIGIN = inner(vector(1, 0), z), inner(vector(0, 1), z), vector(0, 0)
ALONG = inner(vector(1), z)
SQUARE = norm(y - x) ** 2


def plane(function, least, most, point=ORIGIN, slope=ORIGIN):
    return Structure(2, {f: Lambda(z, function), mu: least, L: most, x: point, g: slope})


BOWL = FIRST**2 / 2 + 2 * SECOND**2
MODELS = [
    plane(BOWL, 1, 4),
    plane(BOWL, 1, 4, vector(1, 1), vector(1, 4)),
    # The edges: mu = L, mu > L, L = 0, L < 0, and mu < 0 with mu = -L and mu < -L.
    plane(norm(z) ** 2, 2, 2),
    plane(norm(z) ** 2, 3, 2),
    plane(FIRST, 0, 0, slope=vector(1, 0)),
    plane(FIRST, -1, -1),
    plane(FIRST**2 - SECOND**2, -2, 2),
    plane(-BOWL, -5, 4),
    # Kinks, at the minimiser and elsewhere.
    plane(norm(z) + norm(z) ** 2, 2, 2, slope=vector(Rational(3, 5), Rational(4, 5))),
    plane(Max(FIRST, SECOND) + Abs(FIRST - 1), 0, 1),
    Structure(1, {f: Lambda(z, log(1 + exp(ALONG))), mu: 0, L: Rational(1, 4), x: vector(0), g: vector(0.5)}),
    Structure(1, {f: Lambda(z, -cos(ALONG)), mu: -1, L: 1, x: vector(0), g: vector(0)}),
    Structure(3, {f: Lambda(z, norm(z - x) ** 2 / 2), mu: 1, L: 3, x: vector(1, 2, -1), g: vector(0, 0, 0)}),
]

TWINS = {
    "FERMATS_RULE": Implies(minimises(x, f), Eq(gradient(f, x), 0)),
    "TANGENT_BOUND": [
        Implies(convex(f), Every([x, y], EXCESS >= 0)),
        Every([x, y], EXCESS >= 0, when=[differentiable_at(f, x)]),
    ],
    "QUADRATIC_BOUND": Implies(smooth(f, L), Every([x, y], Abs(EXCESS) <= L / 3 * SQUARE)),
    "COCOERCIVITY": [
        Implies(And(convex(f), smooth(f, L)), Every([x, y], L * EXCESS >= norm(CHANGE) ** 2)),
        Implies(smooth(f, L), Every([x, y], 2 * L * EXCESS >= norm(CHANGE) ** 2)),
    ],
    "STRONG_TANGENT_BOUND": Implies(
        strongly_convex(f, mu), Every([x, y], EXCESS >= mu * SQUARE, when=[differentiable_at(f, x)])
    ),
    "STRONG_COCOERCIVITY": Implies(
        And(strongly_convex(f, mu), smooth(f, L)),
        Every([x, y], (L - mu) * (EXCESS - mu / 2 * SQUARE) >= norm(CHANGE - mu * (y - x)) ** 2),
    ),
    "QUADRATIC_GROWTH": Implies(And(strongly_convex(f, mu), minimises(x, f)), Every(y, f(y) >= f(x) + mu * SQUARE)),
    "STRONG_SUBGRADIENT_BOUND": Implies(
        And(strongly_convex(f, mu), subgradient(f, x, g)), Every(y, f(y) >= f(x) + inner(g, y - x) + mu * SQUARE)
    ),
}
CASES = [Case(getattr(cited, name), twin, MODELS, samples=40) for name, twin in TWINS.items()]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
