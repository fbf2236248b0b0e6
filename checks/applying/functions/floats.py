"""A formula's values in float64, at many points at once."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import erf

import numpy as np
from sympy import Expr, Symbol

from checks.errors import BadInput
from checks.formats.formulas import Function
from checks.sympy_functions import FUNCTIONS
from theorems.network.activations import Floats

IN_FLOATS: dict[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in ("power", "abs", "sign", "exp", "log", "sin", "cos", "sinh", "cosh")},
    **{name: getattr(np, name) for name in ("tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "max": np.maximum,
    "min": np.minimum,
    "erf": np.vectorize(erf),
}
"""A column for the rows of the kernel's table that a formula can hold."""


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
    if written.is_Add or written.is_Mul:
        return reduce(np.add if written.is_Add else np.multiply, arguments)
    function = IN_FLOATS[FUNCTIONS[written.func]]
    return function(*arguments) if len(written.args) == 1 else reduce(function, arguments)
