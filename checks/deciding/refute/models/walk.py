"""A walk over simple values of a family's parameters, among those that meet the assumptions, towards a failure."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from random import Random
from typing import NamedTuple, TypeAlias

from checks.deciding.refute.models.coordinates import Coordinates
from checks.deciding.refute.models.families import Family
from checks.deciding.refute.models.floats import Floats, rational
from checks.deciding.refute.models.pins import pins
from checks.deciding.refute.models.samples import FAR, FAULTS, POINTS
from checks.deciding.solving import simplified
from checks.kernel.models import Model
from checks.kernel.terms import INTEGER, Term, Unknown, parts, replaced

Point: TypeAlias = dict[Term, float]

_SIZES = (1, 2, 1 / 2, 3, 1 / 3, 4, 1 / 4, 3 / 2, 2 / 3, 3 / 4, 10, 1 / 10, 5, 9 / 10, 100, 1 / 100)
SIMPLE = (0.0, *(sign * size for size in _SIZES for sign in (1.0, -1.0)))
_FINE = {*(p / q for q in (1, 2, 3, 4, 5, 10) for p in range(1, 3 * q)), 1 / 6, 1 / 8, 1 / 20, 0.95, 0.99, 1.01, 1.99}
LADDER = sorted({*SIMPLE, *(sign * size for size in (*_FINE, 6, 8, 20, 50, 1e3, 1e-3) for sign in (1.0, -1.0))})
INTEGERS = (1, 2, 0, 3, 4, 5, -1, 6, 8, 10, 20, 50, 200)

# Each pair is a number of tuples of points, and a horizon for the indices.
BRIEF, WIDE, LONG = (20, 3), (500, 3), (8, 120)
NEAR_HORIZON, FAR_HORIZON = 12, 1000
STEPS_BETWEEN_FAR_LOOKS = 60
PATIENCE = 70


class Suspect(NamedTuple):
    """A model in which floats find the conclusion false, and the values of its parameters."""

    model: Model
    critical_values: tuple[float, ...]


class _Assumption(NamedTuple):
    defect: Callable[[], float]
    parameters: list[Term]
    seen: dict[tuple[float, ...], float]


class Walk:
    """It can be taken up again where it stopped."""

    def __init__(self, family: Family, seed: int) -> None:
        self._family, self._random = family, Random(seed)
        self._pins = pins(family)
        self._floats = floats = Floats(list(family.parameters), family.recursions)
        self._pinned = {x: floats.value(value) for x, value in self._pins.items()}
        self._assumptions = [_Assumption(floats.value(each), self._needed(each), {}) for each in family.assumptions]
        self._places = [x for place in family.question.places for x in family.components(place)]
        self._failure = floats.example(self._places, family.failure)
        self._free = self._needed(family.failure, *family.assumptions)
        self._telling = self._needed(family.failure) or self._free
        self._numbers = [x for x in family.question.numbers if x not in POINTS][:8]
        self._tried: set[tuple[float, ...]] = set()
        self._starts = 0
        self._point: Point | None = None
        self._loaded: Point | None = None

    def _needed(self, *terms: Term) -> list[Term]:
        """The free parameters on which some terms depend."""
        recursions = {each.sequence: (*each.first_values, each.later) for each in self._family.recursions}
        seen, waiting = set(), list(terms)
        while waiting:
            for part in parts(waiting.pop()):
                if part not in seen:
                    seen.add(part)
                    waiting += recursions.pop(part.data, ()) if part.op == "call" else ()
                    waiting += [self._pins[part]] if part in self._pins else ()
        return [x for x in self._family.parameters if x in seen and x not in self._pins]

    def _measured(self, defect: Callable[[], float], point: Point, reach: tuple[int, int]) -> float:
        floats = self._floats
        try:
            if point is not self._loaded:
                self._loaded, values = None, list(point.values())
                floats.set(point)
                for x, pinned in self._pinned.items():
                    values.append(pinned())
                    floats.set({x: values[-1]})
                    if x.sort == INTEGER and values[-1] != round(values[-1]):
                        return FAR
                floats.samples.points, self._loaded = (*POINTS, *self._numbers, *values), point
            floats.samples.count, floats.samples.horizon = reach
            found = defect()
        except FAULTS:
            return FAR
        return found if found >= 0 else FAR

    def _violations(self, point: Point, most: float = inf) -> tuple[float, list[_Assumption]]:
        """How badly the assumptions fail, and which. It stops once that is more than `most`."""
        amount, failing = 0.0, []
        for each in self._assumptions:
            key = tuple([point[x] for x in each.parameters])
            if key not in each.seen:
                each.seen[key] = self._measured(each.defect, point, BRIEF)
            if each.seen[key] > 0:
                amount += 1 + each.seen[key] / FAR
                failing.append(each)
                if amount > most:
                    break
        return amount, failing

    def _stands_scrutiny(self, point: Point) -> bool:
        """The samples that tell against a point are remembered, so brief looks get better."""
        for reach in (WIDE, LONG):
            for each in self._assumptions:
                if (defect := self._measured(each.defect, point, reach)) > 0:
                    each.seen.clear()
                    each.seen[tuple(point[x] for x in each.parameters)] = defect
                    return False
        return True

    def _moved(self, point: Point, among: Sequence[Term]) -> Point:
        random = self._random
        x, kind = random.choice(among), random.random()
        values: Sequence[float] = INTEGERS if x.sort == INTEGER else SIMPLE
        value = values[min(random.randrange(len(values)), random.randrange(len(values)))]
        if kind < 0.3 and x.sort == INTEGER:
            value = point[x] + random.choice((-1, 1))
        elif kind < 0.35:
            position = bisect_left(LADDER, point[x]) + random.choice((-4, -2, -1, 1, 2, 4))
            value = LADDER[max(0, min(position, len(LADDER) - 1))]
        elif kind < 0.5:
            value = random.choice([*point.values(), *self._numbers]) * random.choice((1, 1, -1))
        elif kind < 0.55:
            value = 0
        return point | {x: round(value) if x.sort == INTEGER else value}

    def _repaired(self, point: Point, tries: int) -> Point | None:
        """A point nearby that meets the assumptions, by changing the parameters of those that fail."""
        amount, failing = self._violations(point)
        for _ in range(tries):
            if not failing or not all(each.parameters for each in failing):
                break
            among = self._random.choice(failing).parameters
            moved = self._moved(point, among)
            moved = self._moved(moved, among) if self._random.random() < 0.25 else moved
            if (found := self._violations(moved, amount))[0] <= amount:
                point, (amount, failing) = moved, found
        return None if failing else point

    def _start(self) -> Point | None:
        parameters = {x: each for x, each in self._family.parameters.items() if x not in self._pins}
        starts = [{x: float(each[kind]) for x, each in parameters.items()} for kind in range(3)]
        if self._family.question.seeks_any_model and not self._starts:
            point = min(starts, key=lambda start: self._violations(start)[0])
        else:
            point = starts[1] if self._starts % 5 == 2 else starts[2]
        for _ in range(self._random.randrange(4) if self._starts > 2 and self._free else 0):
            point = self._moved(point, self._free)
        self._starts += 1
        return self._repaired(point, 25 * min(len(self._free), 8))

    def _defect(self, point: Point, horizon: int = NEAR_HORIZON) -> float:
        return self._measured(self._failure, point, (BRIEF[0], horizon))

    def suspects(self, steps: int) -> Iterator[Suspect]:
        point, defect, idle = self._point, FAR, 0
        if point is not None:
            defect = self._defect(point)
        step = 0
        while (step := step + 1) <= steps:
            if point is None or idle > PATIENCE:
                if (point := self._start()) is None:
                    step += PATIENCE
                    continue
                defect, idle = self._defect(point), 0
            elif self._free:
                point, defect, idle = self._stepped(point, defect, idle)
            self._point = point
            horizon = FAR_HORIZON if defect > 0 and step % STEPS_BETWEEN_FAR_LOOKS == 0 else NEAR_HORIZON
            if defect <= 0 or (horizon == FAR_HORIZON and self._defect(point, horizon) <= 0):
                yield from self._scrutinised(point, horizon)
                step += 10
                point = self._point = self._repaired(self._moved(point, self._free), 40) if self._free else None
                defect = FAR if point is None else self._defect(point)
            if not self._free:
                yield from self._scrutinised(point, FAR_HORIZON) if point is not None else ()
                return

    def _stepped(self, point: Point, defect: float, idle: int) -> tuple[Point, float, int]:
        moved = self._moved(point, self._telling if self._random.random() < 0.8 else self._free)
        while self._random.random() < 0.3:
            moved = self._moved(moved, self._free)
        allowed = defect * (1 + 0.1 * self._random.random() ** 4) + 1e-9
        repaired = self._repaired(moved, 6) if self._defect(moved) <= allowed else None
        if repaired is not None and (found := self._defect(repaired)) <= allowed:
            return repaired, found, 0 if found < defect * 0.98 else idle + 1
        return point, defect, idle + 1

    def _scrutinised(self, point: Point, horizon: int) -> Iterator[Suspect]:
        if self._defect(point, horizon) > 0 or not self._stands_scrutiny(point):
            return
        simplest = point if self._family.question.seeks_any_model else self._simplest(point, horizon)
        if simplest is not point and not self._stands_scrutiny(simplest):
            simplest = point
        for each in (simplest, point):
            if (key := tuple(each[x] for x in self._free)) not in self._tried and self._defect(each, horizon) <= 0:
                self._tried.add(key)
                yield self._suspect(each)
                return

    def _simplest(self, point: Point, horizon: int) -> Point:
        """Each parameter in turn takes the simplest value that keeps the failure, and does not put it off."""
        for _ in range(2):
            for x in reversed(list(point)):
                if self._defect(point, horizon) <= 0:
                    indices = (value for k, value in self._floats.found(self._places).items() if k.sort == INTEGER)
                    horizon = min(horizon, max([NEAR_HORIZON // 4, *map(int, indices)]))
                for value in (0, 1, 2, 3) if x.sort == INTEGER else SIMPLE[:9]:
                    if value == point[x]:
                        break
                    simpler = point | {x: value}
                    if not self._violations(simpler, 0)[1] and self._defect(simpler, horizon) <= 0:
                        point = simpler
                        break
        return point

    def _suspect(self, point: Point) -> Suspect:
        """The point must be the last that was judged."""
        values = {x: rational(value) for x, value in (point | self._floats.found(self._places)).items()}
        plain = Coordinates(self._family.dimension)
        for x, formula in self._pins.items():
            values[x] = simplified(plain.one(replaced(formula, values)))
        constants: dict[Unknown, Term] = {}
        for sequence, start, first_values, _, _ in self._family.recursions:
            with suppress(*FAULTS):
                first, *later = (
                    self._floats.term_of(sequence, start + at) for at in range(len(first_values) + LONG[1])
                )
                if all(abs(each - first) <= 1e-12 * abs(first) for each in later):
                    constants[sequence] = replaced(first_values[0], values) if first_values else rational(first)
        return Suspect(self._family.model(values, constants), tuple(self._floats.samples.points))
