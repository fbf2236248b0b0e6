"""Integrals against a measure. A function is arbitrary, so each premise also has to make it measurable."""

from typing import Any

from sympy import Abs, And, Eq, Expr, Function, Implies, Integral, Lambda, Not, Symbol, gamma, oo, pi, sqrt

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Every
from theorems.symbolic.measures import euclidean, integrable, integral, measures, volume
from theorems.symbolic.vectors import inner, norm, vector_functions, vectors

_FOLLAND = "Folland, Real Analysis"
_BOCHNER = "Hytönen, van Neerven, Veraar and Weis, Analysis in Banach Spaces, volume I"

mu = measures("mu")
w = vectors("w")
f, g, h, profile, shell = map(Function, ["f", "g", "h", "profile", "shell"])
value = Symbol("value", real=True)
X, Y = vector_functions("X Y")
d = Symbol("d", integer=True, positive=True)
r = Symbol("r", positive=True)

NORM_OF_INTEGRAL = Cited(
    "The norm of an integral is at most the integral of the norm",
    Implies(integrable(X(w), w, mu), norm(integral(X(w), w, mu)) <= integral(norm(X(w)), w, mu)),
    source=_BOCHNER,
)

DOMINATED_PRODUCT = Cited(
    "An inner product of integrable vectors is integrable if an integrable function dominates it",
    Implies(
        And(
            integrable(X(w), w, mu),
            integrable(Y(w), w, mu),
            integrable(g(w), w, mu),
            Every(w, Abs(inner(X(w), Y(w))) <= g(w)),
        ),
        integrable(inner(X(w), Y(w)), w, mu),
    ),
    source=_BOCHNER,
)

# As the root of f·g, h is measurable with them.
CAUCHY_SCHWARZ = Cited(
    "The Cauchy–Schwarz inequality for integrals",
    Implies(
        And(
            Every(w, And(f(w) >= 0, g(w) >= 0, h(w) >= 0, Eq(h(w) ** 2, f(w) * g(w)))),
            integrable(f(w), w, mu),
            integrable(g(w), w, mu),
        ),
        integral(h(w), w, mu) <= sqrt(integral(f(w), w, mu)) * sqrt(integral(g(w), w, mu)),
    ),
    source=_FOLLAND,
)

SPHERE_AREA = 2 * pi ** (d / 2) / gamma(d / 2)
_OVER_THE_RADIUS = Integral(shell(r), (r, 0, oo))
_IS_RADIAL = And(euclidean(d), Every(r, And(profile(r) >= 0, Eq(shell(r), profile(r) * r ** (d - 1)))))

# The improper integral of a nonnegative function is Lebesgue's, whether it is finite or not.
POLAR_COORDINATES = Cited(
    "Integration in polar coordinates",
    Implies(
        And(_IS_RADIAL, Eq(SPHERE_AREA * _OVER_THE_RADIUS, value, evaluate=False)),
        Eq(integral(profile(norm(w)), w, volume), value),
    ),
    source=_FOLLAND,
)

POLAR_DIVERGENCE = Cited(
    "A radial function is not integrable if its integral in polar coordinates diverges",
    Implies(And(_IS_RADIAL, Eq(_OVER_THE_RADIUS, oo, evaluate=False)), Not(integrable(profile(norm(w)), w, volume))),
    source=_FOLLAND,
)


def radial(function: Expr) -> dict[Any, Lambda]:
    """What to put into those two for a function of the length `r`."""
    return {profile: Lambda(r, function), shell: Lambda(r, function * r ** (d - 1))}
