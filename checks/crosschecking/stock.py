"""A stock of definite numbers, vectors, functions and predicates, for the constants of a theorem.

All are built about one centre, and act on each coordinate alone. So minimisers and fixed points agree, and what holds
of them along the axes holds in every direction.
"""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

import sympy as sp

from checks.crosschecking.arithmetic import HALF, ONE, ZERO, Doubt, Number, dot, over, sign, total
from checks.crosschecking.evaluation import Value
from checks.crosschecking.points import admits
from checks.crosschecking.trees import Facts

CENTRE = (HALF, -ONE, Fraction(1, 4))
HALF_WIDTH = 2
"""Of the box about the centre, which predicates hold in and maps project on."""


def _fractions(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


_NUMBERS = _fractions("1/8 1/4 1/2 1/2 3/4 1 1 2 2 3 4 16 0 -1 -2")
_CURVATURES = [_fractions(each) for each in ("1/2 2 1", "1 1/4 1/2", "1 2 2", "1/2 1 1", "0 1 1/2")]
_RATES = [_fractions(each) for each in ("1/2 -1/4 1/2", "1 1/2 1/4", "-1 1/2 1", "3/4 1/2 -1/2")]
_OFFSETS = _fractions("-2 -3/2 -1 1/2 1 3/2 2")
_POSITIVE = frozenset(sp.Dummy(positive=True).assumptions0.items())


class Stock:
    """The value of one constant. Each `seed` gives another."""

    def __init__(self, seed: str, dimension: int, facts: Facts) -> None:
        random = Random(seed)
        self.centre = CENTRE[:dimension]
        self.shape = random.randrange(4)
        self.curvatures, self.rates = (random.choice(options)[:dimension] for options in (_CURVATURES, _RATES))
        self.offset = tuple(random.choice(_OFFSETS) for _ in self.centre)
        self._numbers = [x for x in random.sample(_NUMBERS, len(_NUMBERS)) if admits(facts, x)]
        self._may_change_sign = not facts
        self._may_vary = not facts or (facts <= _POSITIVE and self._numbers[0] > 0)

    def number(self, arguments: Sequence[Value]) -> Number:
        """A convex quadratic of the vectors. Of numbers alone: a constant, a bump, a parabola or a line."""
        if not self._numbers:
            raise Doubt
        level = self._numbers[0]
        if not arguments or not self._may_vary:
            return level
        if (move := self._move(arguments)) is not None:
            return level + HALF * dot(self.curvatures, (x * x for x in move))
        if self.shape == 3 and self._may_change_sign:
            return level + _mixed(arguments)
        return (level, level * _bump(arguments), level + dot(arguments, arguments), level)[self.shape]

    def slope(self, point: Sequence[Number]) -> Value:
        """The gradient of `number`, as a function of one vector."""
        scales = self.curvatures if self._may_vary else (ZERO,) * len(point)
        return tuple(scale * (x - at) for scale, x, at in zip(scales, point, self.centre, strict=True))

    def vector(self, arguments: Sequence[Value]) -> Value:
        """Of vectors: a map that fixes the centre, one that vanishes there, or the projection on the box."""
        move = self._move(arguments)
        if move is None:
            reach = _bump(arguments) if arguments else ONE if self.shape % 2 else ZERO
            move = [reach * x for x in self.offset]
        elif self.shape == 0:
            return tuple(scale * x for scale, x in zip(self.curvatures, move, strict=True))
        elif self.shape == 1:
            move = [rate * x for rate, x in zip(self.rates, move, strict=True)]
        else:
            move = [x if _is_within(x) else Fraction(sign(x) * HALF_WIDTH) for x in move]
        return tuple(at + x for at, x in zip(self.centre, move, strict=True))

    def truth(self, arguments: Sequence[Value]) -> bool:
        """It always holds, or else in the box."""
        move = self._move(arguments)
        return self.shape == 0 or all(map(_is_within, arguments if move is None else move))

    def _move(self, arguments: Sequence[Value]) -> Sequence[Number] | None:
        """From the centre to the vector among the arguments, or a mixture of such moves."""
        points = [each for each in arguments if type(each) is tuple]
        return (
            [_mixed([point[axis] - at for point in points]) for axis, at in enumerate(self.centre)] if points else None
        )


def _mixed(numbers: Sequence[Any]) -> Number:
    return numbers[0] if len(numbers) == 1 else total(x * Fraction(1, 1 + at) for at, x in enumerate(numbers))


def _bump(numbers: Sequence[Number]) -> Number:
    mixture = _mixed(numbers)
    return over(ONE, 1 + mixture * mixture)


def _is_within(x: Number) -> bool:
    return sign(x - HALF_WIDTH) <= 0 <= sign(x + HALF_WIDTH)
