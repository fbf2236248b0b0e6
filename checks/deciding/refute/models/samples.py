"""Judging a formula in floats, by its defect: 0 if it seems to hold, and else how far it is from holding."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, combinations
from math import ceil, floor, inf
from random import Random
from typing import TypeAlias

FAULTS = (ArithmeticError, ValueError, RecursionError)
"""What a value that is undefined, or too large for a float, raises."""
FAR = 3.0
MOST_REMEMBERED = 12
LONGEST_RANGE = 64
INNER_HORIZON = 5
# The comparisons of rationals that floats cannot tell from ties.
ROUNDING, MARGIN, NOISE = 1e-11, 1e-8, 1e-11
POINTS = (0.0, 1.0, -1.0, 0.5, 2.0, -2.0, -0.5, 0.25, 0.75, 3.0, -3.0, 0.1, -0.1, 10.0, -10.0, 1e3, -1e3, 1e-3, -1e-3)

Body: TypeAlias = Callable[..., float]


def weak(smaller: float, larger: float, noise: float) -> float:
    excess, size = smaller - larger, abs(smaller) + abs(larger)
    return 0.0 if excess <= ROUNDING * size + noise else excess / size


def strict(smaller: float, larger: float, noise: float) -> float:
    """A tie counts as far off, since many bounds are met with equality at their first index."""
    excess, size = smaller - larger, abs(smaller) + abs(larger)
    tolerance = MARGIN * size + noise
    return 0.0 if excess < -tolerance else 1.0 if excess <= tolerance else excess / size


def same(first: float, second: float, noise: float) -> float:
    return weak(first, second, noise) + weak(second, first, noise)


def apart(first: float, second: float, noise: float) -> float:
    return 0.0 if abs(first - second) > MARGIN * (abs(first) + abs(second)) + noise else 1.0


@lru_cache(maxsize=256)
def _tuples(size: int, pool: int, count: int) -> list[tuple[int, ...]]:
    """Positions in a pool of points. Half of those that are drawn are among its first, simple ones."""
    if size == 1:
        return [(position,) for position in range(pool)]
    random = Random(size)
    drawn = (tuple(random.randrange(random.choice((7, pool))) for _ in range(size)) for _ in range(count))
    return list(dict.fromkeys([(0,) * size, *drawn]))


def _related(values: Sequence[float]) -> list[float]:
    """Where an example is likely to be, if it depends on these."""
    alone = [each for x in values for each in (x, x + 1, x - 1, -x, x / 2, 2 * x, abs(x), 1 / x if x else 0.0)]
    return [*alone, *(each for x, y in combinations(values, 2) for each in (x + y, x - y, y - x, (x + y) / 2))]


class Samples:
    """Where quantifiers are tried: `count` tuples of `points`, and integers up to a `horizon` from the least."""

    def __init__(self) -> None:
        self.points: Sequence[float] = POINTS
        self.count, self.horizon = 24, 4
        self.examples: dict[int, tuple[float, ...]] = {}
        """For each quantifier, the values at which it last found what it sought."""
        self._telling: dict[int, list[tuple[int, ...]]] = {}

    def reals(self, label: int, body: Body, outer: tuple[float, ...], size: int, is_universal: bool) -> float:
        points = self.points if is_universal else (*self.points, *_related(outer))
        tuples = chain(self._telling.get(label, ()), _tuples(size, len(points), self.count))
        return self._over(label, lambda *at: body(*outer, *[points[each] for each in at]), tuples, is_universal, points)

    def integers(
        self,
        label: int,
        body: Body,
        outer: tuple[float, ...],
        low: float,
        high: float,
        is_universal: bool,
        is_inner: bool,
    ) -> float:
        horizon = min(self.horizon, INNER_HORIZON) if is_inner else self.horizon
        if low == -inf:
            last = horizon if high > horizon else floor(high)
            indices: Iterable[int] = chain(range(last + 1), range(min(last, -1), min(last, -1) - INNER_HORIZON, -1))
        else:
            first = ceil(low)
            indices = range(first, (floor(high) if high - low <= max(horizon, LONGEST_RANGE) else first + horizon) + 1)
            indices = chain(indices, [floor(high)] if LONGEST_RANGE < high - low < 2000 else [])
        others = self._telling.get(label, []) if is_universal else [(floor(x) + 1,) for x in _related(outer)]
        tuples = chain(others, zip(indices)) if is_universal else chain(zip(indices), others)
        return self._over(label, lambda k: body(*outer, k), tuples, is_universal, None)

    def _over(
        self,
        label: int,
        body: Body,
        tuples: Iterable[tuple[int, ...]],
        is_universal: bool,
        pool: Sequence[float] | None,
    ) -> float:
        least = FAR
        for at in tuples:
            try:
                defect = body(*at)
            except OverflowError:
                if pool is None:
                    break
                continue
            except FAULTS:
                defect = FAR
            if defect > 0 if is_universal else defect <= 0:
                telling = self._telling.setdefault(label, [])
                if at not in telling:
                    telling[:] = [at, *telling[:MOST_REMEMBERED]]
                self.examples[label] = at if pool is None else tuple(pool[each] for each in at)
                return defect
            least = defect if defect < least else least
        return 0.0 if is_universal else least
