"""Definite values for the symbols, vectors, arrays and functions of a statement, drawn when they are first read."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, TypeAlias

import sympy as sp
from mpmath import libmp

from checks.crosschecking.arithmetic import (
    ONE,
    Doubt,
    Dual,
    Infinite,
    Number,
    Rounded,
    dot,
    falling,
    height,
    is_exact,
    known_sign,
    product,
    total,
    whole_power,
)
from checks.crosschecking.functions import exp
from checks.crosschecking.trees import Facts, Node, Reader

Cell: TypeAlias = tuple[str, tuple[Any, ...]]
"""One unknown number: a name, with the indices, arguments or coordinate that it is taken at."""

SIMPLE = tuple(map(Fraction, (0, 0, 1, 1, -1, 2)))
ORDINARY = (
    *map(Fraction, (1, 2, 3, 4, 5, -1, -2, -3)),
    *(Fraction(halves, 2) for halves in (1, 3, 5, -1, -3)),
    *(Fraction(thirds, 3) for thirds in (1, 2, -1, -2)),
    *(Fraction(quarters, 4) for quarters in (1, 3)),
)


def _facts(**assumed: bool) -> Facts:
    return frozenset(sp.Dummy(**assumed).assumptions0.items())


_OF_SIGN = {1: _facts(positive=True), -1: _facts(negative=True), None: _facts(real=True)}


@lru_cache(maxsize=4096)
def _fraction_has(value: Fraction, facts: Facts) -> bool:
    number = sp.Rational(value.numerator, value.denominator)
    return all(getattr(number, f"is_{fact}") is holds for fact, holds in facts)


def admits(facts: Facts, value: Number) -> bool:
    """Whether the value certainly meets the assumptions."""
    if facts <= _OF_SIGN.get(known_sign(value), _OF_SIGN[None]):
        return True
    return is_exact(value) and _fraction_has(value, facts)


class Unknowns:
    """What is the same at every point: the assumptions, and which functions need a formula."""

    def __init__(self, reader: Reader, statements: Sequence[Node]) -> None:
        self.facts, self.slopes = reader.facts, reader.slopes
        self.unclear = reader.unclear | {
            name for name, facts in self.facts.items() if ("complex", True) in facts and ("real", True) not in facts
        }
        self.arity: dict[tuple[str, int], int] = {}
        nodes = [node for statement in statements for node in statement.walk()]
        endless = [node for node in nodes if node.kind in ("sum", "product", "integral") and _is_endless(node)]
        calculus = [node for node in nodes if node.kind in ("derivative", "integral", "limit")]
        self.decaying = _functions_in(endless)
        self.smooth = _functions_in(calculus) | self.decaying | set(self.slopes)
        self.smooth |= {name for name, _ in self.slopes.values()}
        numbers = (node.data for node in nodes if node.kind == "number" and is_exact(node.data))
        self.constants = sorted({side * number for number in numbers if height(number) < 64 for side in (1, -1)})


def _is_endless(operator: Node) -> bool:
    return any(type(part.data) is Infinite for part in operator.walk())


def _functions_in(nodes: Sequence[Node]) -> set[str]:
    return {part.data for node in nodes for part in node.walk() if part.kind == "apply"}


class Point:
    """The point of a given number. With no number, it has only the values that are put in."""

    def __init__(self, unknowns: Unknowns, number: int | None) -> None:
        self.unknowns, self.number = unknowns, number
        self.random = Random(number or 0)
        self.dimension = 2 + (number or 0) % 2
        self.values: dict[Cell, Number] = {}
        self.read: list[Cell] = []
        self.repeats = False
        """Whether a sequence's new terms start as copies of the term before."""
        self._arguments: dict[str, list[tuple[Number, ...]]] = {}

    def value(self, cell: Cell) -> Number:
        if cell[0] in self.unknowns.unclear:
            raise Doubt
        self.read.append(cell)
        if cell not in self.values:
            self.values[cell] = self._earlier(cell) if self.repeats else self.drawn(cell)
        return self.values[cell]

    def admits(self, cell: Cell, value: Number) -> bool:
        return admits(self.unknowns.facts.get(cell[0], frozenset()), value)

    def _earlier(self, cell: Cell) -> Number:
        name, place = cell
        for axis in range(len(place)):
            before = (name, (*place[:axis], place[axis] - 1, *place[axis + 1 :]))
            if before in self.values:
                return self.values[before]
        return self.drawn(cell)

    def drawn(self, cell: Cell) -> Fraction:
        """The first two points have sizes 2 and 3. The next are simple, and later ones mix all kinds of value."""
        if self.number is None:
            raise Doubt
        name, place = cell
        if self.number < 2 and not place and ("integer", True) in self.unknowns.facts.get(name, ()):
            pools: list[Sequence[Fraction]] = [(Fraction(self.number + 2),)]
        elif self.number < 2:
            pools = []
        elif self.number == 2:
            pools = [SIMPLE[:1], SIMPLE[2:3]]
        else:
            taken = [value for value in self.values.values() if is_exact(value)]
            pools = [self.random.choice([SIMPLE, SIMPLE, ORDINARY, ORDINARY, self.unknowns.constants, taken])]
        for pool in (*filter(None, pools), ORDINARY, ORDINARY, SIMPLE):
            for _ in range(min(len(pool), 12)):
                if self.admits(cell, value := self.random.choice(pool)):
                    return value
        raise Doubt

    def vector(self, name: str) -> tuple[Number, ...]:
        return tuple(self.value((name, (axis,))) for axis in range(self.dimension))

    def applied(self, name: str, arguments: Sequence[Number]) -> Number:
        if name in self.unknowns.smooth:
            return self._formula(name, arguments)
        if any(type(argument) is Dual for argument in arguments):
            raise Doubt
        return self._tabulated(name, tuple(arguments))

    def _tabulated(self, name: str, arguments: tuple[Number, ...]) -> Number:
        """Some smooth function passes through any finite table, so each value is an unknown of its own."""
        if not all(map(is_exact, arguments)) and name not in self._arguments:
            self._arguments[name] = [place for other, place in self.values if other == name]
        if name not in self._arguments:
            return self.value((name, arguments))
        # Arguments that may be equal get one value, which is right whether they are equal or not.
        known = self._arguments[name]
        alike = [other for other in known if not any(known_sign(x - y) for x, y in zip(arguments, other, strict=False))]
        if len(alike) > 1 or len(known) > 64:
            raise Doubt
        if not alike:
            known.append(arguments)
        return self.value((name, alike[0] if alike else arguments))

    def _formula(self, name: str, arguments: Sequence[Number]) -> Number:
        """A sum of powers of affine functions, or the partial derivative of one that an `fdiff` calls for."""
        unknowns, places = self.unknowns, list[int]()
        while name in unknowns.slopes:
            if name in unknowns.unclear or len(places) > 4 or not unknowns.facts[name] <= _OF_SIGN[None]:
                raise Doubt
            name, place = unknowns.slopes[name]
            places.append(place)
        sides = [side for side in (None, 1, -1) if unknowns.facts[name] <= _OF_SIGN[side]]
        if self.number is None or name in unknowns.unclear or not sides:
            raise Doubt
        side, random = sides[0], Random(f"{name} {self.number}")
        terms = []
        for degree in (2, 2) if side else (1, 2, 3):
            offset, *weights = (random.choice(ORDINARY[5:]) for _ in range(len(arguments) + 1))
            if degree >= len(places):
                rate = product([Fraction(falling(degree, len(places))), *(weights[place] for place in places)])
                terms.append(rate * whole_power(dot(weights, arguments) + offset, degree - len(places)))
        if not places:
            terms.append(ONE if side else self.value((f"the constant term of {name}", ())))
        value = total(terms) * (side or 1)
        is_linked = any(name == primitive for primitive, _ in unknowns.slopes.values())
        return value * exp(-dot(arguments, arguments)) if name in unknowns.decaying and not is_linked else value

    def shown(self) -> dict[str, str]:
        """The values by name, as in "x", "X[1, 2]" and "f(0)". A vector is a tuple."""
        shown = dict.fromkeys(sorted(self.unknowns.smooth), f"smooth function number {self.number}")
        for (name, place), value in self.values.items():
            if name.endswith(("[]", "()")) and place:
                shown[f"{name[:-1]}{', '.join(map(_text, place))}{name[-1]}"] = _text(value)
            elif place:
                shown[name] = f"({', '.join(_text(self.values[name, (axis,)]) for axis in range(self.dimension))})"
            else:
                shown[name] = _text(value)
        return shown


def _text(number: Number) -> str:
    return str(libmp.to_str(number.middle, 20) if type(number) is Rounded else number)
