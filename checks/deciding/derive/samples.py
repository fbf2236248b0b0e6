"""Values of the parameters that meet their conditions, and are otherwise in no way special."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from flint import ctx, fmpq

from checks.deciding.refute.sampling import Point, Sampler, approximately, exactly
from checks.kernel.evaluation import PRECISIONS
from checks.kernel.terms import INTEGER, Term

DRAWS = 40


class _Ordinary(Sampler):
    """It keeps away from the bounds, and from simple numbers, at which multiples may cancel by chance."""

    def _value(self, point: Point, x: Term, moderate: bool, *, constrained: bool) -> Any:
        marks = [mark for mark in self._bounds(x) if mark.free <= point.keys()]
        if x in self._forced(point) and marks:
            return exactly(self._random.choice(marks), point)
        with ctx.workprec(PRECISIONS[0]):
            values = (exactly(mark, point) for mark in marks)
            places = [place for value in values if value is not None and (place := approximately(value)) is not None]
        share = fmpq(self._random.randint(25, 75), 101)
        if not (constrained and places):
            return fmpq(self._random.randint(2, 5)) if x.sort == INTEGER else 3 * share
        here, there = self._random.choice(places), self._random.choice(places)
        value = here + (there - here if there != here else self._random.choice([-2, 2, 4])) * share
        return fmpq(value.round()) if x.sort == INTEGER else fmpq((value * 10**6).round(), 10**6)

    def ordinary_points(self) -> Iterator[Point]:
        return (point for _ in range(DRAWS) if (point := self._drawn(True)) is not None)


def samples(conditions: Sequence[Term], parameters: Sequence[Term], count: int) -> list[Point]:
    points = _Ordinary(conditions, parameters, deep=True).ordinary_points()
    found = list(islice(points, count if conditions or parameters else 1))
    return found or list(islice(Sampler(conditions, parameters, deep=True).points(DRAWS, moderate=True), count))
