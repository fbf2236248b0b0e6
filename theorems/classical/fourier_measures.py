"""Functions that are Fourier transforms of complex measures. Such a measure is its size, with a phase at each point."""

from sympy import And, Eq, Function, Implies, Symbol, cos, sin

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Every
from theorems.symbolic.measures import euclidean, integrable, integral, measures
from theorems.symbolic.vectors import inner, norm, vector_functions, vectors

d = Symbol("d", integer=True, positive=True)
F, nu = measures("F nu")
x, y, xi, w = vectors("x y xi w")
X = vector_functions("X")
Theta, theta, h = map(Function, ["Theta", "theta", "h"])

SAME_TRANSFORM = [
    Every(x, Eq(integral(wave(inner(xi, x) + Theta(xi)), xi, F), integral(wave(inner(X(w), x) + theta(w)), w, nu)))
    for wave in (cos, sin)
]
IS_A_WEIGHT = [Every(x, h(x) >= 0), Every([x, y], h(x) - h(y) <= norm(x - y))]
IMAGE_IS_LIGHTER = integral(h(xi), xi, F) <= integral(h(X(w)), w, nu)

# Integrable waves make both measures finite and both phases measurable. The weight is Lipschitz, and so measurable.
UNIQUENESS = Cited(
    "A complex measure is determined by its Fourier transform, and its image under a map has no more variation",
    Implies(
        And(euclidean(d), integrable(X(w), w, nu), *SAME_TRANSFORM, *IS_A_WEIGHT, integrable(h(X(w)), w, nu)),
        IMAGE_IS_LIGHTER,
    ),
    source="Bogachev, Measure Theory",
)
