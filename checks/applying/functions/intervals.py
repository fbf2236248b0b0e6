"""Intervals with exact ends, computed in Arb.

A ball is a midpoint and a rough radius, so it cannot stop exactly at 0 or span [1, e^1000]. Both are needed: for a
root at the end of its domain, and for a steep sigmoid far from its step.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from math import inf, nextafter
from operator import add, mul

import sympy as sp
from flint import arb
from sympy import Expr, Symbol

from checks.deciding.balls import FUNCTIONS, enclose

INFINITY = arb("inf")


@dataclass(frozen=True, slots=True)
class Interval:
    """The real numbers from `low` to `high`. An infinite end means that no bound is known."""

    low: arb
    high: arb

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(_below(self.low + other.low), _above(self.high + other.high))

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __mul__(self, other: "Interval") -> "Interval":
        if self.is_zero or other.is_zero:
            return ZERO
        return hull(*(a * b if a != 0 and b != 0 else ZERO.low for a in self.ends for b in other.ends))

    def __abs__(self) -> "Interval":
        return Interval(max(self.low, -self.high, ZERO.low), self.size)

    @property
    def ends(self) -> tuple[arb, arb]:
        return self.low, self.high

    @property
    def is_zero(self) -> bool:
        return bool(self.low.is_zero() and self.high.is_zero())

    @property
    def size(self) -> arb:
        """The largest absolute value."""
        return max(-self.low, self.high)

    @property
    def width(self) -> arb:
        return _above(self.high - self.low)

    @property
    def ball(self) -> arb:
        return self.low.union(self.high)

    def holds(self, number: int) -> bool:
        return bool(self.low <= number <= self.high)

    def clipped(self, limits: "Interval") -> "Interval":
        """Where its points land when they are moved to the nearest point within the limits."""
        return Interval(*(min(max(end, limits.low), limits.high) for end in self.ends))


def _below(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else -INFINITY


def _above(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INFINITY


def rounded_up(ball: arb) -> float:
    """The least float that is at least every point of the ball."""
    nearest = float(_above(ball))
    return nearest if ball <= nearest else nextafter(nearest, inf)


def hull(*balls: arb) -> Interval:
    """The smallest interval that holds the balls, of which some may be ±∞."""
    lows = [ball if ball.is_exact() and not ball.is_nan() else _below(ball) for ball in balls]
    highs = [ball if ball.is_exact() and not ball.is_nan() else _above(ball) for ball in balls]
    return Interval(min(lows), max(highs))


ZERO = hull(arb(0))
ONE = hull(arb(1))
LINE = Interval(-INFINITY, INFINITY)
NONNEGATIVE = Interval(arb(0), INFINITY)
FROM_ONE = Interval(arb(1), INFINITY)
UNIT = Interval(arb(-1), arb(1))


def _monotone(function: type, domain: Interval = LINE, image: Interval = LINE) -> Callable[[Interval], Interval]:
    return lambda x: hull(*map(FUNCTIONS[function], x.clipped(domain).ends)).clipped(image)


def _wave(function: type) -> Callable[[Interval], Interval]:
    return lambda x: hull(FUNCTIONS[function](x.ball)).clipped(UNIT)


def _cosh(x: Interval) -> Interval:
    return _monotone(sp.cosh, image=FROM_ONE)(abs(x))


def _power(base: Interval, exponent: Interval) -> Interval:
    is_whole = exponent.low == exponent.high and exponent.low.is_integer()
    is_odd = is_whole and not (exponent.low / 2).is_integer()
    if is_odd and exponent.low < 0 and base.holds(0):
        return LINE
    if not is_odd:
        base = abs(base) if is_whole else base.clipped(NONNEGATIVE)
    powers = hull(*(_power_of_end(end, exponent) for end in base.ends))
    return powers if is_odd else powers.clipped(NONNEGATIVE)


def _power_of_end(end: arb, exponent: Interval) -> arb:
    if exponent.holds(0) or (end.is_finite() and not end.is_zero()):
        return end**exponent.ball
    return arb(0) if (exponent.low > 0) == end.is_zero() else INFINITY if end >= 0 else end


# An argument is clipped to its function's domain, which it can leave only by overestimate once the domain is checked.
_OF_ONE_ARGUMENT: dict[type, Callable[[Interval], Interval]] = {
    sp.Abs: abs,
    sp.sign: _monotone(sp.sign),
    sp.exp: _monotone(sp.exp, image=NONNEGATIVE),
    sp.log: _monotone(sp.log, NONNEGATIVE),
    sp.sin: _wave(sp.sin),
    sp.cos: _wave(sp.cos),
    sp.sinh: _monotone(sp.sinh),
    sp.cosh: _cosh,
    sp.tanh: _monotone(sp.tanh, image=UNIT),
    sp.erf: _monotone(sp.erf, image=UNIT),
    sp.atan: _monotone(sp.atan),
    sp.asinh: _monotone(sp.asinh),
    sp.asin: _monotone(sp.asin, UNIT),
    sp.acos: _monotone(sp.acos, UNIT, NONNEGATIVE),
    sp.atanh: _monotone(sp.atanh, UNIT),
    sp.acosh: _monotone(sp.acosh, FROM_ONE, NONNEGATIVE),
}

RULES: dict[type, Callable[..., Interval]] = {
    sp.Add: lambda *terms: reduce(add, terms),
    sp.Mul: lambda *factors: reduce(mul, factors),
    sp.Pow: _power,
    sp.Max: lambda *xs: Interval(max(x.low for x in xs), max(x.high for x in xs)),
    sp.Min: lambda *xs: Interval(min(x.low for x in xs), min(x.high for x in xs)),
}
RULES |= _OF_ONE_ARGUMENT


def enclosure(written: Expr, ranges: Mapping[Symbol, Interval]) -> Interval:
    """An interval that holds every value that a formula, as written, takes as its variables go over their ranges."""
    if written.is_Symbol:
        return ranges[written]
    if written.is_Atom:
        return hull(enclose(written, {}))
    return RULES[written.func](*(enclosure(argument, ranges) for argument in written.args))
