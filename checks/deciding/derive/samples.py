"""Values of the parameters that meet their conditions, and are otherwise in no way special."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from flint import ctx, fmpq

from checks.deciding.refute.sampling import Point, Sampler, approximately, exactly
from checks.kernel.evaluation import PRECISIONS
from checks.kernel.terms import INTEGER, Term

DRAWS = 40


class _Ordinary(Sampler):
    def _value(self, point: Point, x: Term, moderate: bool, *, constrained: bool) -> Any:
        marks = [mark for mark in self._bounds(x) if mark.free <= point.keys()]
        if x in self._forced(point) and marks:
            return exactly(self._random.choice(marks), point)
        with ctx.workprec(PRECISIONS[0]):
            places = [place for mark in marks if (place := approximately(exactly(mark, point) or fmpq(0))) is not None]
        share = fmpq(self._random.randint(25, 75), 101)
        if not (constrained and places):
            return fmpq(self._random.randint(2, 5)) if x.sort == INTEGER else 3 * share
        here, there = self._random.choice(places), self._random.choice(places)
        value = here + (there - here if there != here else self._random.choice([-2, 2, 4])) * share
        return fmpq(value.round()) if x.sort == INTEGER else fmpq((value * 10**6).round(), 10**6)

    def ordinary_points(self) -> Any:
        return (point for _ in range(DRAWS) if (point := self._drawn(True)) is not None)


def samples(conditions: Sequence[Term], parameters: Sequence[Term], count: int) -> list[Point]:
    near = list(parameters)
    found = list(islice(_Ordinary(conditions, near, deep=True).ordinary_points(), count if conditions or near else 1))
    return found or list(islice(Sampler(conditions, near, deep=True).points(DRAWS, moderate=True), count))
