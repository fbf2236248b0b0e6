"""A formula's values in float64, at many points at once."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import erf

import numpy as np
import sympy as sp
from sympy import Expr, Symbol

from checks.errors import BadInput
from checks.formats.formulas import Function
from theorems.network.activations import Floats

_FOLDS = {sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power, sp.Max: np.maximum, sp.Min: np.minimum}
_FUNCTIONS: dict[type, Callable[[Floats], Floats]] = {sp.Abs: np.abs, sp.erf: np.vectorize(erf)}


def rough_values_at(function: Function, points: Floats) -> Floats:
    """The values at the rows of `points`, which is (N, d). They are not finite where float64 fails."""
    columns = dict(zip(function.variables, points.T, strict=True))
    with np.errstate(all="ignore"):
        return np.broadcast_to(_values(function.written, columns), len(points))


def values_at(function: Function, points: Floats) -> Floats:
    """The same, refused unless they are all finite."""
    values = rough_values_at(function, points)
    if not np.isfinite(values).all():
        point = np.array2string(points[np.argmin(np.isfinite(values))], threshold=8, precision=6, separator=", ")
        raise BadInput(f"the function is undefined, or overflows float64, at the point {point}")
    return values


def _values(written: Expr, columns: Mapping[Symbol, Floats]) -> Floats:
    if written.is_Atom:
        return columns[written] if written.is_Symbol else np.array(float(written))
    arguments = (_values(argument, columns) for argument in written.args)
    if written.func in _FOLDS:
        return reduce(_FOLDS[written.func], arguments)
    return (_FUNCTIONS.get(written.func) or getattr(np, written.func.__name__))(*arguments)
