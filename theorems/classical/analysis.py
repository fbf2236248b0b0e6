"""Textbook theorems about continuous functions, limits and approximation."""

from sympy import Abs, And, Derivative, Eq, Implies, Lambda, Limit, oo, symbols

from theorems.proof.derivation import Cited
from theorems.symbolic.activations import nondecreasing
from theorems.symbolic.continuity import (
    X,
    a,
    algebra_on,
    approximates,
    b,
    compact,
    continuous_between,
    continuous_on,
    delta,
    epsilon,
    f,
    g,
    p,
    q,
    s,
    separates_points,
    t,
    x,
)
from theorems.symbolic.logic import Every, Some
from theorems.symbolic.measures import P, integrable, integral, probability

_RUDIN = "Rudin, Principles of Mathematical Analysis"

M = symbols("M", positive=True)
r, xi = symbols("r xi", real=True)

HEINE_CANTOR = Cited(
    "The Heine–Cantor theorem: a continuous function on a closed interval is uniformly continuous",
    Implies(
        continuous_between(q, a, b),
        Every(
            epsilon,
            Some(
                delta,
                Every([s, t], Abs(q(t) - q(s)) <= epsilon, when=[a <= s, s <= b, a <= t, t <= b, Abs(t - s) <= delta]),
            ),
        ),
    ),
    source=_RUDIN,
)

BOUNDEDNESS = Cited(
    "A continuous function on a closed interval is bounded",
    Implies(continuous_between(q, a, b), Some(M, Every(s, Abs(q(s)) <= M, when=[a <= s, s <= b]))),
    source=_RUDIN,
)

SUPREMUM = Cited(
    "The limit at ∞ of a nondecreasing function is its supremum",
    Implies(
        And(nondecreasing(q), Eq(Limit(q(r), r, oo), a)),
        And(Every(s, q(s) <= a), Every(epsilon, Some(s, q(s) >= a - epsilon))),
    ),
    source=_RUDIN,
)

INFIMUM = Cited(
    "The limit at −∞ of a nondecreasing function is its infimum",
    Implies(
        And(nondecreasing(q), Eq(Limit(q(r), r, -oo), a)),
        And(Every(s, q(s) >= a), Every(epsilon, Some(s, q(s) <= a + epsilon))),
    ),
    source=_RUDIN,
)

STONE_WEIERSTRASS = Cited(
    "The Stone–Weierstrass theorem: an algebra of continuous functions on a compact set is dense "
    "if it holds the constants and separates points",
    Implies(
        And(
            compact(X),
            Every(p, continuous_on(Lambda(x, g(p, x)), X)),
            algebra_on(g, X),
            separates_points(g, X),
            continuous_on(f, X),
        ),
        approximates(g, f, X),
    ),
    source=_RUDIN,
)

MEAN_OF_A_BOUNDED_FUNCTION = Cited(
    "The integral is monotone: a mean is at most any upper bound of the function",
    Implies(And(probability(P), integrable(f(x), x, P), Every(x, f(x) <= a)), integral(f(x), x, P) <= a),
    source="Folland, Real Analysis",
)

CAUCHYS_REMAINDER = Cited(
    "Cauchy's remainder: the chord over [a, b] misses q(s) by q″(ξ)(s − a)(s − b)/2, for some ξ in [a, b]",
    Every(
        [a, b, s],
        Some(
            xi,
            Eq(q(s) - q(a) - (q(b) - q(a)) / (b - a) * (s - a), Derivative(q(xi), xi, 2) * (s - a) * (s - b) / 2),
            when=[a <= xi, xi <= b],
        ),
        when=[
            a < b,
            a <= s,
            s <= b,
            Every(t, Eq(Derivative(q(t), t, 2), Derivative(q(t), t, 2), evaluate=False), when=[a <= t, t <= b]),
        ],
    ),
    source="Davis, Interpolation and Approximation",
)
