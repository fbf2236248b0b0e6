"""Means, independence and equal laws. The harness cites the last two wherever their properties occur."""

from sympy import And, Eq, Function, Implies

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Some
from theorems.symbolic.measures import P, Q, X, Y, expectation, independent, integrable, probability, s, same_law
from theorems.symbolic.vectors import inner, norm

_KALLENBERG = "Kallenberg, Foundations of Modern Probability"
_LEDOUX = "Ledoux and Talagrand, Probability in Banach Spaces"

f, g = Function("f"), Function("g")

FIRST_MOMENT_METHOD = Cited(
    "A random variable is at most its mean for some outcome",
    Implies(And(probability(P), integrable(f(s), s, P)), Some(s, f(s) <= expectation(f(s), s, P))),
    source="Alon and Spencer, The Probabilistic Method",
)

PRODUCT_OF_MEANS = Cited(
    "Independent integrable vectors have E⟨X, Y⟩ = ⟨E X, E Y⟩",
    Implies(
        independent(X, Y, P),
        Implies(
            And(integrable(X(s), s, P), integrable(Y(s), s, P)),
            Eq(expectation(inner(X(s), Y(s)), s, P), inner(expectation(X(s), s, P), expectation(Y(s), s, P))),
        ),
    ),
    source=_LEDOUX,
)

# Both must be integrable: in a space that is not separable, the half-spaces say nothing of a vector that is not.
_BOTH_INTEGRABLE = And(integrable(X(s), s, P), integrable(Y(s), s, Q))

EQUAL_MEANS = Cited(
    "Integrable vectors with the same law have the same mean",
    Implies(same_law(X, P, Y, Q), Implies(_BOTH_INTEGRABLE, Eq(expectation(X(s), s, P), expectation(Y(s), s, Q)))),
    source=_LEDOUX,
)

EQUAL_SECOND_MOMENTS = Cited(
    "Integrable vectors with the same law have the same second moment",
    Implies(
        same_law(X, P, Y, Q),
        Implies(
            And(_BOTH_INTEGRABLE, integrable(norm(X(s)) ** 2, s, P) | integrable(norm(Y(s)) ** 2, s, Q)),
            Eq(expectation(norm(X(s)) ** 2, s, P), expectation(norm(Y(s)) ** 2, s, Q)),
        ),
    ),
    source=_LEDOUX,
)

CONSEQUENCES = (PRODUCT_OF_MEANS, EQUAL_MEANS, EQUAL_SECOND_MOMENTS)
