"""Drawing points at which some formulas hold, with a liking for simple numbers, critical values and every magnitude."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, product
from random import Random
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from checks.deciding.shapes import in_order, variables_in
from checks.deciding.solving import critical_values
from checks.kernel.evaluation import PRECISIONS, Evaluation, Unsure, Value, midpoint
from checks.kernel.terms import INTEGER, REAL, Term, as_term, parts, replaced

Point: TypeAlias = dict[Term, Any]
"""A rational or a constant term for each variable."""

SIMPLE = tuple(map(fmpq, ("0", "1", "-1", "2", "1/2", "3", "-2", "-1/2", "4", "3/2", "1/3", "5", "1/4", "10", "-3")))
MAGNITUDES = (*range(-15, 16), -300, -100, -30, -20, 20, 30, 100, 300)
TRIES_FOR_A_VARIABLE = 12
MOST_SIMPLE_POINTS = 40


class Estimate(Evaluation):
    """An evaluation that gives up on a long sum early, as a search has many points to try."""

    most_terms = 200


def at(point: Mapping[Term, Any]) -> Evaluation:
    """The values at a point, to the current precision."""
    values = {}
    for x, value in point.items():
        try:
            values[x] = Estimate({}).value(value) if isinstance(value, Term) else value
        except Unsure:
            continue
    return Estimate(values)


def truth_at(point: Mapping[Term, Any], formula: Term, bits: int = PRECISIONS[0]) -> bool | None:
    with ctx.workprec(bits):
        return at(point).truth(formula)


def admits(x: Term, value: Any) -> bool:
    return x.sort == REAL or (isinstance(value, fmpq) and value.q == 1)


def approximately(value: Any) -> fmpq | None:
    """A rational at or very near the value, if it has one of a sane size."""
    try:
        number: Value = Estimate({}).value(value) if isinstance(value, Term) else value
    except Unsure:
        return None
    if isinstance(number, fmpq):
        return number if number.height_bits() < 5000 else None
    return midpoint(number) if number is not None and arb(2) ** -2000 < abs(number.mid()) < arb(2) ** 2000 else None


def exactly(term: Term, point: Mapping[Term, Any]) -> Any:
    """The value as a rational or a constant term, if it has one of a sane size."""
    try:
        with ctx.workprec(PRECISIONS[0]):
            value = at({x: point[x] for x in term.free}).value(term)
            if approximately(value) is None:
                return None
    except Unsure:
        return None
    return value if isinstance(value, fmpq) else replaced(term, {x: as_term(point[x]) for x in term.free})


def _marks(formulas: Iterable[Term], x: Term, *, deep: bool) -> list[Term]:
    return list(dict.fromkeys(mark for formula in formulas for mark in critical_values(formula, x, deep=deep)))


def _ready(marks: list[Term], point: Point) -> list[Term]:
    return [mark for mark in marks if mark.free <= point.keys()]


class Sampler:
    """Points at which no hypothesis is known to fail. Landmarks come from the hypotheses and the formulas `near`."""

    def __init__(self, hypotheses: Sequence[Term], near: Sequence[Term] = (), *, deep: bool = False) -> None:
        self.variables = [x for x in variables_in(*hypotheses, *near) if x.sort <= REAL]
        self._random = Random(0)
        self._hypotheses = hypotheses
        self._bounds = cache(partial(_marks, hypotheses, deep=deep))
        self._critical_values = cache(partial(_marks, near, deep=deep))
        numbers = [part.data for part in in_order(parts(*near)) if part.op == "number" and part.data]
        self._constants = [scale for number in numbers for scale in (number, 1 / number, number**2)] or [fmpq(1)]

    def points(self, draws: int, *, moderate: bool = False) -> Iterator[Point]:
        """The simplest points, then those that so many random draws give. `moderate` ones avoid extreme values."""
        seen = set()
        for point in self._candidates(draws, moderate):
            if point is not None and (key := tuple(map(point.get, self.variables))) not in seen:
                seen.add(key)
                yield point

    def _candidates(self, draws: int, moderate: bool) -> Iterator[Point | None]:
        each = int(MOST_SIMPLE_POINTS ** (1 / max(len(self.variables), 1)))
        allowed = (
            (value for value in SIMPLE if admits(x, value) and self.allows({x: value}, x)) for x in self.variables
        )
        for values in product(*(list(islice(values, each)) for values in allowed)):
            point = dict(zip(self.variables, values, strict=True))
            yield point if self.allows(point) else None
        for draw in range(draws if self.variables else 0):
            yield self._drawn(moderate or draw % 2 == 0)

    def allows(self, point: Point, changed: Term | None = None) -> bool:
        """Whether no hypothesis on the variables that have values fails."""
        ready = (each for each in self._hypotheses if changed is None or changed in each.free)
        with ctx.workprec(PRECISIONS[0]):
            there = at(point)
            return all(there.truth(each) is not False for each in ready if each.free <= point.keys())

    def marks_at(self, point: Point, x: Term) -> list[Any]:
        """The exact critical values of the variable, given the values of the others."""
        marks = (exactly(mark, point) for mark in _ready(self._bounds(x) + self._critical_values(x), point))
        return [mark for mark in marks if mark is not None]

    def _drawn(self, moderate: bool) -> Point | None:
        point: Point = {}
        while waiting := [x for x in self.variables if x not in point]:
            x = (self._forced(point) or [self._random.choice(waiting)])[0]
            for tries in range(TRIES_FOR_A_VARIABLE):
                value = self._value(point, x, moderate, constrained=tries > 1)
                if value is not None and admits(x, value) and self.allows({**point, x: value}, x):
                    point[x] = value
                    break
            else:
                return None
        return point

    def _forced(self, point: Point) -> list[Term]:
        """A variable that an equation ties to those that have values."""
        open_ends = (each.free - point.keys() for each in self._hypotheses if each.op == "=")
        return [x for left in open_ends if len(left) == 1 for x in left if x.sort <= REAL]

    def _value(self, point: Point, x: Term, moderate: bool, *, constrained: bool) -> Any:
        marks = _ready(self._bounds(x), point)
        if not (constrained and marks):
            marks = marks + _ready(self._critical_values(x), point)
        if marks and self._random.random() < (0.85 if constrained else 0.5):
            mark, other = (exactly(self._random.choice(marks), point) for _ in range(2))
            value = self._near(mark, other, moderate)
        else:
            value = self._anywhere(moderate)
        if x.sort == INTEGER and value is not None and (number := approximately(value)) is not None:
            return fmpq(self._random.choice([number.floor(), number.ceil()]))
        return value

    def _near(self, mark: Any, other: Any, moderate: bool) -> Any:
        with ctx.workprec(PRECISIONS[0]):
            here, there = (None if value is None else approximately(value) for value in (mark, other))
        if here is None or (chance := self._random.random()) < 0.4:
            return mark
        here = here if isinstance(mark, fmpq) else fmpq((here * 10**40).round(), 10**40)
        if there is not None and there != here and chance < 0.6:
            return here + (there - here) * fmpq(self._random.randint(1, 7), 8)
        return here + self._anywhere(moderate)

    def _anywhere(self, moderate: bool) -> fmpq:
        chance, direction = self._random.random(), self._random.choice([1, 1, -1])
        if chance < 0.25:
            return self._random.choice(SIMPLE)
        if moderate or chance < 0.4:
            return direction * fmpq(self._random.randint(1, 40), self._random.choice([8, 10, 40]))
        size = self._random.choice(self._constants) if chance < 0.55 else fmpq(10) ** self._random.choice(MAGNITUDES)
        return direction * size * self._random.choice([1, 1, 2, 5])
