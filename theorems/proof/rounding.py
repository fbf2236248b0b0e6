"""The standard model of float64 rounding, from which claims derive the error that they allow their float code."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from sympy import Abs, Expr, Rational, Symbol

if TYPE_CHECKING:
    from numpy.typing import NDArray

UNIT_ROUNDOFF = Rational(1, 2**53)
SMALLEST_NORMAL = Rational(1, 2**1022)

computed, exact, allowance = Symbol("computed"), Symbol("exact"), Symbol("allowance")

WITHIN_ALLOWANCE = Abs(computed - exact) <= allowance


def rounding_error(operations: int | Expr) -> Expr:
    """Higham's γ_n: the relative error that n roundings in a row can make."""
    return operations * UNIT_ROUNDOFF / (1 - operations * UNIT_ROUNDOFF)


def rationals(values: Any) -> "NDArray[Any]":
    """An array of fractions, with each float read as the exact number that it is."""
    import numpy as np

    return np.array(np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object)))
