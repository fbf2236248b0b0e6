"""The Fourier transform f̂(ξ) = (2π)^−d ∫ f(x) e^{−i⟨ξ,x⟩} dx in real integrals, all left unevaluated."""

from sympy import Expr, Integral, Lt, Symbol, cos, oo, pi, sin, sqrt
from sympy.logic.boolalg import Boolean

from theorems.symbolic.measures import integral as integral_against
from theorems.symbolic.measures import volume
from theorems.symbolic.vectors import Vector, inner, norm


def modulus(real: Expr, imaginary: Expr) -> Expr:
    return sqrt(real**2 + imaginary**2)


def size_of_transform(function: Expr, x: Vector, frequency: Expr, dimension: Expr) -> Expr:
    """|f̂| at a frequency, from the cosine and sine integrals that are its real and imaginary parts."""
    cosine, sine = (integral_against(function * wave(inner(frequency, x)), x, volume) for wave in (cos, sin))
    return modulus(cosine, sine) / (2 * pi) ** dimension


def seminorm(size: Expr, frequency: Vector) -> Expr:
    """The Barron seminorm ∫ ‖ξ‖ |f̂(ξ)| dξ of a function whose transform has this size."""
    return integral_against(norm(frequency) * size, frequency, volume)


def even_transform(function: Expr, x: Symbol, frequency: Expr) -> Expr:
    """The transform of an even function of one variable, against which the sine integrates to zero."""
    return Integral(function * cos(frequency * x), (x, 0, oo)) / pi


def radial_integral(profile: Expr, r: Symbol, dimension: Expr) -> Expr:
    """The integral of a function of r = ‖ξ‖ over the whole space, divided by the area of the unit sphere."""
    return Integral(profile * r ** (dimension - 1), (r, 0, oo))


def converges(integral: Expr) -> Boolean:
    """The statement that an integral of something positive is finite."""
    # Left to compare it with ∞, SymPy would start on a quadrature that need not end.
    return Lt(integral, oo, evaluate=False)
