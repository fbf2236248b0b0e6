import pytest
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Implies,
    Lambda,
    Limit,
    Max,
    Min,
    oo,
)

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Every, dirac, inner, integrable, integral, norm
from theorems.classical import analysis as cited
from theorems.classical.analysis import M, xi
from theorems.symbolic.continuity import (
    R,
    X,
    a,
    algebra_on,
    approximates,
    b,
    compact,
    delta,
    epsilon,
    f,
    g,
    p,
    q,
    r,
    s,
    t,
    x,
    y,
)
from theorems.symbolic.measures import P


def between(function, low, high):
    return Structure(1, {q: Lambda(s, function), a: low, b: high}, {delta: [epsilon / 20], M: [30]})


ON_INTERVALS = [between(s**2, -2, 3), between(Abs(s), 0, 0), between(s, 1, -1)]


def saturating(function, limit):
    return Structure(1, {q: Lambda(s, function), a: limit}, {s: [1 / epsilon, -1 / epsilon]})


RAMP, SOFT = Min(Max(s, -1), 1), s / (1 + Abs(s))
BUMP = 1 / (1 + s**2)

ALONG = inner(vector(1), x)
ONE_POINT, TWO_POINTS = Lambda(x, Eq(ALONG, 1)), Lambda(x, Eq(Abs(ALONG), 1))


def constants_on(points):
    """The constants are dense on one point, and not on two."""
    witnesses = {
        r: [1, t + a * p, p * t],
        R: [1],
        delta: [Abs(Abs(ALONG) - 1), Abs(ALONG - 1), epsilon],
        x: [vector(1), vector(-1)],
        y: [vector(1), vector(-1)],
        p: [1],
    }
    return Structure(1, {X: points, g: Lambda((p, x), p), f: Lambda(x, ALONG)}, witnesses)


CHORD_ERROR = q(s) - q(a) - (q(b) - q(a)) / (b - a) * (s - a)

CASES = [
    Case(
        cited.HEINE_CANTOR,
        Implies(
            cited.HEINE_CANTOR.statement.args[0],
            Every(epsilon, Every([s, t], Abs(q(t) - q(s)) <= epsilon, when=[a <= s, s <= b, a <= t, t <= b])),
        ),
        ON_INTERVALS,
        samples=12,
    ),
    Case(
        cited.BOUNDEDNESS,
        Implies(
            cited.BOUNDEDNESS.statement.args[0], Every(s, Abs(q(s)) <= Max(Abs(q(a)), Abs(q(b))), when=[a <= s, s <= b])
        ),
        [*ON_INTERVALS, between(1 - s**2, -1, 1)],
        samples=12,
    ),
    Case(
        cited.SUPREMUM,
        Implies(Eq(Limit(q(r), r, oo), a), Every(s, q(s) <= a)),
        [saturating(RAMP, 1), saturating(SOFT, 1), saturating(BUMP, 0)],
        samples=20,
    ),
    Case(
        cited.INFIMUM,
        Implies(Eq(Limit(q(r), r, -oo), a), Every(s, q(s) >= a)),
        [saturating(RAMP, -1), saturating(SOFT, -1), saturating(-BUMP, 0)],
        samples=20,
    ),
    Case(
        cited.STONE_WEIERSTRASS,
        Implies(And(compact(X), algebra_on(g, X)), approximates(g, f, X)),
        [constants_on(ONE_POINT), constants_on(TWO_POINTS)],
        samples=6,
    ),
    Case(
        cited.MEAN_OF_A_BOUNDED_FUNCTION,
        Implies(And(integrable(f(x), x, P), Every(x, f(x) <= a)), integral(f(x), x, P) <= a),
        [
            Structure(1, {f: Lambda(x, 1 - norm(x) ** 2), a: 1, P: (dirac(vector(0)) + dirac(vector(2))) / 2}),
            Structure(1, {f: Lambda(x, 1), a: 1, P: dirac(vector(3))}),
            Structure(1, {f: Lambda(x, 1), a: 1, P: 2 * dirac(vector(0))}),
        ],
    ),
    Case(
        cited.CAUCHYS_REMAINDER,
        Every([a, b, s], Eq(CHORD_ERROR, Derivative(q(s), s, 2) * (s - a) * (s - b) / 2), when=[a < b, a <= s, s <= b]),
        [Structure(1, {q: Lambda(s, function)}, {xi: [(a + b + s) / 3]}) for function in (s**2, s**3 - s)],
        samples=30,
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
