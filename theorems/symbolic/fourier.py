"""The Fourier transform f̂(ξ) = (2π)^−d ∫ f(x) e^{−i⟨ξ,x⟩} dx in real integrals, all left unevaluated."""

from sympy import Expr, Integral, Lt, Symbol, cos, oo, pi
from sympy.logic.boolalg import Boolean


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
