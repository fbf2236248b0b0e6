"""Drawing points at which some conditions hold, with a liking for simple numbers, landmarks and every magnitude."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import product
from random import Random
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr, Symbol

from checks.deciding.balls import midpoint
from checks.deciding.evaluation import PRECISIONS, Evaluation, Undefined, Unsure, as_sympy
from checks.deciding.landmarks import landmarks
from checks.deciding.logic import ZERO, Condition, Sign, expressions_in, symbols_in

SIMPLE = tuple(map(fmpq, ("0", "1", "-1", "2", "1/2", "3", "-2", "-1/2", "4", "3/2", "1/3", "5", "1/4", "10", "-3")))
MAGNITUDES = (*range(-15, 16), -300, -100, -30, -20, 20, 30, 100, 300)
TRIES_FOR_A_SYMBOL = 12
MOST_SIMPLE_POINTS = 40

Marks = list[tuple[Expr, set[Symbol]]]
"""Landmarks, each with the symbols that it depends on."""


def admits(symbol: Symbol, value: Any) -> bool:
    """Whether the value meets every assumption of the symbol."""
    if isinstance(value, fmpq) and not _is_about_primes(symbol):
        # No other assumption tells a rational from the small one of the same sign and parity, and SymPy is slow.
        size = fmpq(1, 2) if value.q != 1 else fmpq(4 + value.p % 2)
        value = size * (int(value > 0) - int(value < 0))
    return _admits(symbol, value)


@lru_cache(maxsize=1024)
def _is_about_primes(symbol: Symbol) -> bool:
    return bool(symbol.is_prime or symbol.is_composite) or not {"prime", "composite"}.isdisjoint(
        symbol._assumptions_orig
    )


@lru_cache(maxsize=20_000)
def _admits(symbol: Symbol, value: Any) -> bool:
    number, of_any_real = as_sympy(value), Symbol("x", real=True).assumptions0
    narrowing = {name: holds for name, holds in symbol.assumptions0.items() if name not in of_any_real}
    return bool(number.is_real) and all(getattr(number, f"is_{name}") is holds for name, holds in narrowing.items())


def approximately(value: Any) -> fmpq | None:
    """A rational at or very near the value, if it has one of a sane size."""
    try:
        number = Evaluation({}).value(value) if isinstance(value, Expr) else value
    except (Undefined, Unsure):
        return None
    if isinstance(number, fmpq):
        return number if number.height_bits() < 5000 else None
    return midpoint(number) if arb(2) ** -2000 < abs(number.mid()) < arb(2) ** 2000 else None


def _marks(expressions: Iterable[Expr], symbol: Symbol, *, deep: bool) -> Marks:
    marks = (mark for expression in expressions for mark in landmarks(expression, symbol, deep=deep))
    return [(mark, mark.free_symbols) for mark in dict.fromkeys(marks)]


def _ready(marks: Marks, point: dict[Symbol, Any]) -> list[Expr]:
    return [mark for mark, needed in marks if needed <= point.keys()]


def _placed(mark: Expr, point: dict[Symbol, Any]) -> Any:
    """The exact value of a landmark, if it has one of a sane size."""
    there = Evaluation(point)
    try:
        with ctx.workprec(PRECISIONS[0]):
            value = there.value(mark)
            if approximately(value) is None:
                return None
            return value if isinstance(value, fmpq) else there.exactly(mark)
    except (Undefined, Unsure):
        return None


class Sampler:
    """Points at which no hypothesis is known to fail. Landmarks come from the hypotheses and the conditions `near`."""

    def __init__(self, hypotheses: Sequence[Condition], near: Sequence[Condition] = (), *, deep: bool = False) -> None:
        self.symbols = symbols_in(*hypotheses, *near)
        self._random = Random(0)
        self._hypotheses = [(hypothesis, set(symbols_in(hypothesis))) for hypothesis in hypotheses]
        self._bounds = cache(partial(_marks, expressions_in(*hypotheses), deep=deep))
        self._landmarks = cache(partial(_marks, expressions_in(*near), deep=deep))
        numbers = [
            fmpq(number.p, number.q) for number in sp.ordered(expressions_in(*near).atoms(sp.Rational)) if number
        ]
        self._constants = [scale for number in numbers for scale in (number, 1 / number, number**2)] or [fmpq(1)]

    def points(self, draws: int, *, moderate: bool = False) -> Iterator[dict[Symbol, Any]]:
        """The simplest points, then those that so many random draws give. `moderate` ones avoid extreme values."""
        seen = set()
        for point in self._candidates(draws, moderate):
            if point is not None and (key := tuple(map(point.get, self.symbols))) not in seen:
                seen.add(key)
                yield point

    def _candidates(self, draws: int, moderate: bool) -> Iterator[dict[Symbol, Any] | None]:
        each = int(MOST_SIMPLE_POINTS ** (1 / max(len(self.symbols), 1)))
        choices = [[value for value in SIMPLE if admits(symbol, value)][:each] for symbol in self.symbols]
        for values in product(*choices):
            point = dict(zip(self.symbols, values, strict=True))
            yield point if self.allows(point) else None
        for draw in range(draws if self.symbols else 0):
            yield self._drawn(moderate or draw % 2 == 0)

    def allows(self, point: dict[Symbol, Any], changed: Symbol | None = None) -> bool:
        """Whether no hypothesis on the symbols that have values fails."""
        with ctx.workprec(PRECISIONS[0]):
            there = Evaluation(point)
            return all(
                there.truth(hypothesis) is not False
                for hypothesis, symbols in self._hypotheses
                if symbols <= point.keys() and (changed is None or changed in symbols)
            )

    def marks_at(self, point: dict[Symbol, Any], symbol: Symbol) -> list[Any]:
        """The exact landmarks of the symbol, given the values of the others."""
        marks = (_placed(mark, point) for mark in _ready(self._bounds(symbol) + self._landmarks(symbol), point))
        return [mark for mark in marks if mark is not None]

    def _drawn(self, moderate: bool) -> dict[Symbol, Any] | None:
        point: dict[Symbol, Any] = {}
        while waiting := [symbol for symbol in self.symbols if symbol not in point]:
            symbol = self._forced(point) or self._random.choice(waiting)
            for tries in range(TRIES_FOR_A_SYMBOL):
                value = self._value(point, symbol, moderate, constrained=tries > 1)
                if value is not None and admits(symbol, value) and self.allows({**point, symbol: value}, symbol):
                    point[symbol] = value
                    break
            else:
                return None
        return point

    def _forced(self, point: dict[Symbol, Any]) -> Symbol | None:
        """A symbol that an equation ties to those that have values."""
        for hypothesis, symbols in self._hypotheses:
            if isinstance(hypothesis, Sign) and hypothesis.allowed == ZERO and len(left := symbols - point.keys()) == 1:
                return left.pop()
        return None

    def _value(self, point: dict[Symbol, Any], symbol: Symbol, moderate: bool, *, constrained: bool) -> Any:
        marks = _ready(self._bounds(symbol), point)
        if not (constrained and marks):
            marks = marks + _ready(self._landmarks(symbol), point)
        if marks and self._random.random() < (0.85 if constrained else 0.5):
            mark, other = (_placed(self._random.choice(marks), point) for _ in range(2))
            value = self._near(mark, other, moderate)
        else:
            value = self._anywhere(moderate)
        if symbol.is_integer and value is not None and (number := approximately(value)) is not None:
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
