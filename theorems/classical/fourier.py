"""Fourier transforms, by their cosine and sine integrals."""

from sympy import And, Eq, Implies, Symbol, cos, exp, pi, sin

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Every
from theorems.symbolic.measures import euclidean, integral, volume
from theorems.symbolic.vectors import inner, norm, vectors

a = Symbol("a", positive=True)
d = Symbol("d", integer=True, positive=True)
x, xi = vectors("x xi")

_GAUSSIAN = exp(-a * norm(x) ** 2)

GAUSSIAN_TRANSFORM = Cited(
    "The Fourier transform of a Gaussian of any width is a Gaussian",
    Implies(
        euclidean(d),
        Every(
            xi,
            And(
                Eq(
                    integral(_GAUSSIAN * cos(inner(xi, x)), x, volume),
                    (pi / a) ** (d / 2) * exp(-(norm(xi) ** 2) / (4 * a)),
                ),
                Eq(integral(_GAUSSIAN * sin(inner(xi, x)), x, volume), 0),
            ),
        ),
    ),
    source="Folland, Real Analysis",
)
