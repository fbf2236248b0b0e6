"""Integrals over the whole of a space of dimension 1 to 3, in floats, shell by shell about the origin.

Two rules of different orders give the error. The innermost and the outermost shells double in radius, so a power of the
radius makes them a geometric series, whose ratio gives the rest or shows that it diverges.
"""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from math import log2, pi, prod
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from mpmath import libmp
from numpy.polynomial.legendre import leggauss
from numpy.typing import NDArray
from scipy import special

from checks.crosschecking.arithmetic import Doubt, Infinite, Rounded, Undefined, integer, rounded
from checks.crosschecking.trees import Node

Floats: TypeAlias = NDArray[np.float64]
"""The last axis has a vector's coordinates, or one number. Each integral adds an axis in front."""

ORDERS = (6, 9)
MOST_POINTS = 2**24
_NEAR = np.concatenate([2.0 ** np.arange(-14, -2), np.arange(1, 32) / 4, np.arange(8, 32)])
_EDGES = np.concatenate([_NEAR, 2.0 ** np.arange(5, 19)])
_STEP = 2.0**-17
"""Of a central difference, whose error is then about 2⁻³⁴."""
_LEAST_ERROR = 2.0**-28

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sp.Pow: np.power,
    sp.Abs: np.abs,
    sp.Max: lambda *xs: reduce(np.maximum, xs),
    sp.Min: lambda *xs: reduce(np.minimum, xs),
    sp.Heaviside: lambda x, at_zero=0.5: np.heaviside(x, at_zero),
    sp.log: lambda x, base=np.e: np.log(x) / np.log(base),
    sp.sinc: lambda x: np.sinc(x / pi),
    sp.sech: lambda x: 1 / np.cosh(x),
    **{getattr(sp, name): getattr(np, name) for name in ("exp", "sign", "sin", "cos", "atan", "sinh", "cosh", "tanh")},
    **{getattr(sp, name): getattr(special, name) for name in ("erf", "erfc", "gamma")},
}


def lebesgue_integral(node: Node, dimension: int, constant: Callable[[Node], Any]) -> Any:
    """A number or a vector, with a bound on its error. `constant` evaluates the parts that do not hold the point."""
    if dimension not in (1, 2, 3):
        raise Doubt
    with np.errstate(all="ignore"):
        (coarse, _), (fine, error) = (_Quadrature(dimension, order, constant).volume(node, {}) for order in ORDERS)
    if np.isnan(fine).any():
        raise Undefined
    errors = error + 4 * np.abs(fine - coarse)
    if not np.isfinite(errors).all():
        raise Doubt
    numbers = [
        Rounded(libmp.from_float(float(x)), log2(bound + 2.0**-200)) for x, bound in zip(fine, errors, strict=True)
    ]
    is_vector = node.data[1]
    return tuple(numbers * (dimension // len(numbers))) if is_vector else numbers[0]


@cache
def _sphere(dimension: int, order: int) -> tuple[Floats, Floats]:
    """Directions and their weights, which add up to the area of the sphere."""
    if dimension == 1:
        return np.array([[1.0], [-1.0]]), np.ones(2)
    count = order * (12 if dimension == 2 else 4)
    angles = 2 * pi * (np.arange(count) + 0.5) / count
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    if dimension == 2:
        return circle, np.full(count, 2 * pi / count)
    heights, weights = leggauss(2 * order)
    rings = [np.column_stack([np.sqrt(1 - z**2) * circle, np.full(count, z)]) for z in heights]
    return np.concatenate(rings), np.repeat(weights, count) * 2 * pi / count


def _panels(edges: Any, order: int) -> tuple[Floats, Floats]:
    """Gauss's points and weights, a row for each interval."""
    points, weights = leggauss(order)
    halves = np.diff(edges)[:, None] / 2
    return edges[:-1, None] + halves * (1 + points), halves * weights


def _rest(shells: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The sum of the shells after the last, which is NaN if it diverges, and its error, which may be infinite."""
    ratio, earlier = sizes[-1] / sizes[-2], sizes[-2] / sizes[-3]
    factor, drift = ratio / (1 - ratio), np.abs(ratio - earlier) / (1 - ratio) ** 2
    error = 2 * np.abs(shells[-1] - ratio * shells[-2]) * np.abs(factor) + 4 * np.abs(shells[-1]) * drift
    # A ratio that creeps towards 1, as that of 1/(r log r) does, says nothing of convergence.
    is_unsettled = (drift > 0.05) & (sizes[-1] > 2.0**-12 * sizes.sum(axis=0))
    diverges = (np.minimum(ratio, earlier) > 0.999) | np.isinf(sizes).any(axis=0)
    is_over = (sizes[-1] <= _LEAST_ERROR**2 * sizes.sum(axis=0)) & ~diverges
    rest = np.where(diverges, np.nan, np.where(is_over | (ratio >= 1), 0, shells[-1] * factor))
    return rest, np.where(is_over, 0, np.where(is_unsettled | (ratio >= 1), np.inf, error))


class _Quadrature:
    def __init__(self, dimension: int, order: int, constant: Callable[[Node], Any]) -> None:
        self.dimension, self.order, self.constant = dimension, order, constant

    def volume(self, node: Node, arrays: Mapping[str, Floats]) -> tuple[Floats, Floats]:
        radii, widths = _panels(_EDGES, self.order)
        directions, areas = _sphere(self.dimension, self.order)
        points = (radii[..., None, None] * directions).reshape(-1, self.dimension)
        weights = (widths * radii ** (self.dimension - 1))[..., None] * areas
        terms = self._weighted(node, arrays, self._in_front(points, arrays), weights.ravel())
        terms = terms.reshape(len(radii), -1, *terms.shape[1:])
        # Far out, a product of a huge factor and a tiny one overflows.
        far = terms[len(_NEAR) :]
        far[np.isnan(far)] = 0
        shells, sizes = terms.sum(axis=1), np.abs(terms).sum(axis=1)
        (inner, inner_error), (outer, outer_error) = _rest(shells[::-1], sizes[::-1]), _rest(shells, sizes)
        return shells.sum(axis=0) + inner + outer, inner_error + outer_error + _LEAST_ERROR * sizes.sum(axis=0)

    def _in_front(self, points: Floats, arrays: Mapping[str, Floats]) -> Floats:
        shape = np.broadcast_shapes((1,), *((*x.shape[:-1], 1) for x in arrays.values()))
        if len(points) * prod(shape) > MOST_POINTS:
            raise Doubt
        return points.reshape(len(points), *(1,) * (len(shape) - 1), -1)

    def _weighted(self, node: Node, arrays: Mapping[str, Floats], points: Floats, weights: Floats) -> Any:
        values = self.value(node.args[0], {**arrays, node.data[0][0]: points})
        return values * weights.reshape(-1, *(1,) * (points.ndim - 1))

    def value(self, node: Node, arrays: Mapping[str, Floats]) -> Any:
        if node.kind in ("symbol", "vector") and node.data in arrays:
            return arrays[node.data]
        if node.kind in _STATEMENTS or not node.free.isdisjoint(arrays):
            return self._compound(node, arrays)
        try:
            value = self.constant(node)
        except Undefined:
            return np.full(1, np.nan)
        if type(value) is Infinite:
            raise Doubt
        return np.array([libmp.to_float(rounded(x).middle) for x in (value if type(value) is tuple else [value])])

    def _compound(self, node: Node, arrays: Mapping[str, Floats]) -> Any:
        if node.kind in _BINDERS:
            return _BINDERS[node.kind](self, node, arrays)
        operation = _FUNCTIONS.get(node.data) if node.kind == "call" else _OPERATIONS.get(node.kind)
        if operation is None and node.kind != "compare":
            raise Doubt
        values = [self.value(part, arrays) for part in node.args]
        return operation(*values) if operation else _compared(values[0] - values[1], node.data)

    def _nested(self, node: Node, arrays: Mapping[str, Floats]) -> Floats:
        return self.volume(node, arrays)[0]

    def _sum(self, node: Node, arrays: Mapping[str, Floats]) -> Any:
        if any(not end.free.isdisjoint(arrays) for end in node.args[1:]):
            raise Doubt
        first, last = (integer(self.constant(end)) for end in node.args[1:])
        indices = (np.full(1, float(k)) for k in range(first, last + 1))
        return sum((self.value(node.args[0], {**arrays, node.data[0][0]: k}) for k in indices), np.zeros(1))

    def _interval(self, node: Node, arrays: Mapping[str, Floats]) -> Any:
        low, high = (self.value(end, arrays) for end in node.args[1:])
        shares, weights = _panels(np.linspace(0, 1, 17), self.order)
        points = low + (high - low) * self._in_front(shares.reshape(-1, 1), arrays)
        return (high - low) * self._weighted(node, arrays, points, weights.ravel()).sum(axis=0)

    def _gradient(self, node: Node, arrays: Mapping[str, Floats]) -> Floats:
        point = self.value(node.args[1], arrays)

        def at(shift: Floats) -> Any:
            return self.value(node.args[0], {**arrays, node.data[0][0]: point + shift})

        return _stacked(*((at(step) - at(-step)) / (2 * _STEP) for step in _STEP * np.eye(self.dimension)))


def _compared(gaps: Floats, signs: tuple[int, ...]) -> Any:
    side = np.sign(gaps) if gaps.shape[-1] == 1 else np.abs(np.sign(gaps)).max(axis=-1, keepdims=True)
    return np.isin(side, signs)


def _stacked(*coordinates: Floats) -> Floats:
    return np.concatenate(np.broadcast_arrays(*coordinates), axis=-1)


def _piecewise(*parts: Any) -> Any:
    return np.where(parts[1], parts[0], _piecewise(*parts[2:])) if parts else np.nan


_STATEMENTS = ("compare", "and", "or", "not")
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *terms: sum(terms),
    "multiply": lambda *factors: prod(factors),
    "inner": lambda u, v: (u * v).sum(axis=-1, keepdims=True),
    "norm": lambda u: np.linalg.norm(u, axis=-1, keepdims=True),
    "coordinates": _stacked,
    "assumed": lambda value: value,
    "piecewise": _piecewise,
    "and": lambda *truths: reduce(np.logical_and, truths, np.True_),
    "or": lambda *truths: reduce(np.logical_or, truths, np.False_),
    "not": np.logical_not,
}
_BINDERS = {
    "volume": _Quadrature._nested,
    "sum": _Quadrature._sum,
    "integral": _Quadrature._interval,
    "gradient": _Quadrature._gradient,
}
