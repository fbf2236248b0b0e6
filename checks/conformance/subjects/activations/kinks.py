"""Finding where the branches of a formula meet, so that cases can be put there."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
import sympy as sp
from flint import ctx

from checks.conformance.arithmetic.plain import in_arb
from checks.conformance.precision import Floats
from checks.conformance.subjects.activations.formula_walk import Walk

_MOST_PAIRS = 16
_MOST_KINKS = 12
_BITS = 96
_HALVINGS = 56
_SIZES = np.ldexp(1.0, np.arange(-24, 64))
_GRID = np.unique(np.concatenate([-_SIZES, _SIZES, np.arange(-24, 24, 0.25)]))


def kinks_of(written: sp.Expr, variable: sp.Symbol) -> Floats:
    """Those nearest to zero, by bisection from a grid. Two of one pair of branches within one cell are not seen."""
    found = [_crossings(first, second, variable) for first, second in islice(_rival_branches(written), _MOST_PAIRS)]
    return _nearest_to_zero(np.unique(np.concatenate([[], *found])))


def _rival_branches(written: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    for part in dict.fromkeys(sp.postorder_traversal(written)):
        if isinstance(part, sp.Abs):
            yield part.args[0], sp.S.Zero
        elif isinstance(part, sp.Max | sp.Min):
            yield from combinations(part.args, 2)


def _crossings(first: sp.Expr, second: sp.Expr, variable: sp.Symbol) -> Floats:
    def signs(z: Floats) -> Floats:
        with ctx.workprec(_BITS):
            walk = Walk({variable: in_arb(z)})
            difference = np.asarray(walk.value(first) - walk.value(second), object)
        return np.broadcast_to(np.sign(difference.astype(np.float64)), z.shape)

    on_grid = signs(_GRID)
    cells = _nearest_to_zero(_GRID[:-1][on_grid[:-1] * on_grid[1:] < 0])
    places = np.searchsorted(_GRID, cells)
    low, high = _GRID[places], _GRID[places + 1]
    for _ in range(_HALVINGS if len(places) else 0):
        middle = (low + high) / 2
        is_left = signs(middle) == on_grid[places]
        low, high = np.where(is_left, middle, low), np.where(is_left, high, middle)
    is_lone_zero = (on_grid == 0) & (np.roll(on_grid, 1) != 0) & (np.roll(on_grid, -1) != 0)
    return np.concatenate([high, _GRID[is_lone_zero]])


def _nearest_to_zero(points: Floats) -> Floats:
    return points[np.argsort(np.abs(points), kind="stable")[:_MOST_KINKS]]
