"""A polyline that Arb shows to stay close to a function of one variable, and that stands in for it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb, ctx
from sympy import Expr, Symbol

from checks.applying.functions.arguments import Progress
from checks.applying.functions.in_arb import enclose, term_of
from checks.applying.functions.intervals import Interval, enclosure, hull
from checks.applying.functions.jets import Jet, jet
from checks.errors import BadInput
from theorems.network.activations import Floats

MOST_POINTS = 1_500_000
MOST_CELLS = 100_000

_FEWEST_POINTS = 1024
_PARTS_TAKEN_AS_THEY_ARE = 24
_PRECISIONS = (128, 512, 4096)
# Of the distance, this much is for the gaps between the points, and the rest for rounding the values at them.
_SHARE_OF_THE_GAPS = 0.75


class Polyline(NamedTuple):
    """The function is within `distance` of the straight lines through these points, which ascend."""

    points: Floats
    values: Floats
    distance: float


def too_fine(place: float) -> BadInput:
    return BadInput(f"float64 is too coarse to reach that error near x = {place:.10g}; ask for a larger one")


def trace(written: Expr, low: float, high: float, distance: float, progress: Progress) -> Polyline:
    """A polyline for a formula that is defined from `low` to `high`."""
    for place in (low, high):
        _value(written, place, distance)
    with ctx.workprec(_PRECISIONS[0]):
        grids = list(_grids(written, low, high, arb(distance) * _SHARE_OF_THE_GAPS))
    points = np.unique(np.concatenate(grids))
    values = np.empty_like(points)
    for done, point in enumerate(points.tolist()):
        values[done] = _value(written, point, distance)
        if not done % 1000:
            progress(done, len(points))
    return Polyline(points, values, distance)


def _grids(written: Expr, low: float, high: float, allowed: arb) -> Iterator[Floats]:
    """Even grids, side by side, between whose points the function is within `allowed` of its chord."""
    cells, room = [(low, high)], MOST_POINTS
    for _ in range(MOST_CELLS):
        if not cells:
            return
        start, end = cells.pop()
        over = jet(term_of(written), Interval(arb(start), arb(end)))
        parts = _parts_needed(over, arb(end) - start, allowed)
        is_tight = over.curvature.width < over.curvature.size / 3
        if parts <= _PARTS_TAKEN_AS_THEY_ARE or (is_tight and parts < np.inf):
            count = max(parts, _FEWEST_POINTS * (end - start) / (high - low))
            if (room := room - int(count) - 1) < 0:
                break
            grid = np.linspace(start, end, int(count) + 2)
            # The subtraction that gives a gap may round.
            if _bulge(over, arb(np.nextafter(np.diff(grid).max(), np.inf))) <= allowed:
                yield grid
                continue
        if not start < (middle := (start + end) / 2) < end:
            raise too_fine(start)
        cells += [(middle, end), (start, middle)]
    raise BadInput("reaching that error would take too many neurons; ask for a larger one, or a shorter interval")


def _bulge(over: Jet, gap: arb) -> arb:
    """How far the function can be from its chord over a gap, by its values, its slopes or its curvature."""
    bounds = over.value.width, over.slope.width * gap / 4, over.curvature.size * gap * gap / 8
    return min(hull(bound).high for bound in bounds)


def _parts_needed(over: Jet, width: arb, allowed: arb) -> float:
    if over.value.width <= allowed:
        return 0
    counts = over.slope.width * width / (4 * allowed), width * (over.curvature.size / (8 * allowed)).sqrt()
    return min(float(hull(count).high) for count in counts)


def _value(written: Expr, place: float, distance: float) -> float:
    """The function's value, to within what the distance has left for rounding."""
    allowed = distance * (1 - _SHARE_OF_THE_GAPS)
    for precision in _PRECISIONS:
        with ctx.workprec(precision):
            ball = enclose(written, dict.fromkeys(_variables(written), arb(place)))
            if not ball.is_finite():
                ball = enclosure(term_of(written), hull(arb(place))).ball
            if abs(ball - (value := float(ball))) <= allowed:
                return value
    raise too_fine(place)


@lru_cache(maxsize=1)
def _variables(written: Expr) -> frozenset[Symbol]:
    return frozenset(written.free_symbols)
