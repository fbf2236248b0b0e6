"""Intervals with exact ends, computed in Arb.

A ball is a midpoint and a rough radius, so it cannot stop exactly at 0 or span [1, e^1000]. Both are needed: for a
root at the end of its domain, and for a steep sigmoid far from its step.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import inf, nextafter
from operator import add, mul

from flint import arb

from checks.kernel.evaluation import applied
from checks.kernel.table import row_of
from checks.kernel.terms import Term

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


def _ball(function: str, *arguments: arb) -> arb:
    """The table's enclosure. The kernel's own evaluation would refuse an infinite one."""
    call = row_of(function).ball
    return call(*arguments) if call else arb(applied(function, list(arguments)))


@dataclass(frozen=True)
class Monotone:
    """A function that takes its extremes at the ends of an interval. `reach` is its domain, with the ends.

    An argument is clipped to that, which it can leave only by overestimate once the domain is checked.
    """

    function: str
    reach: Interval = LINE
    image: Interval = LINE

    def __call__(self, x: Interval) -> Interval:
        return hull(*(_ball(self.function, end) for end in x.clipped(self.reach).ends)).clipped(self.image)


def _power(base: Interval, exponent: Interval) -> Interval:
    is_whole = exponent.low == exponent.high and exponent.low.is_integer()
    is_odd = is_whole and not (exponent.low / 2).is_integer()
    if is_odd and exponent.low < 0 and base.low < 0 <= base.high:
        return LINE
    if not is_odd:
        base = abs(base) if is_whole else base.clipped(NONNEGATIVE)
    powers = hull(*(_power_of_end(end, exponent) for end in base.ends))
    return powers if is_odd else powers.clipped(NONNEGATIVE)


def _power_of_end(end: arb, exponent: Interval) -> arb:
    if exponent.holds(0) or (end.is_finite() and not end.is_zero()):
        return _ball("power", end, exponent.ball)
    return arb(0) if (exponent.low > 0) == end.is_zero() else INFINITY if end >= 0 else end


_MONOTONE = (
    Monotone("sign"),
    Monotone("exp", image=NONNEGATIVE),
    Monotone("log", NONNEGATIVE),
    Monotone("sinh"),
    Monotone("tanh", image=UNIT),
    Monotone("erf", image=UNIT),
    Monotone("atan"),
    Monotone("asinh"),
    Monotone("asin", UNIT),
    Monotone("acos", UNIT, NONNEGATIVE),
    Monotone("atanh", UNIT),
    Monotone("acosh", FROM_ONE, NONNEGATIVE),
)

ON_INTERVALS: dict[str, Callable[..., Interval]] = {
    **{rule.function: rule for rule in _MONOTONE},
    "pi": lambda: hull(_ball("pi")),
    "power": _power,
    "abs": abs,
    "max": lambda x, y: Interval(max(x.low, y.low), max(x.high, y.high)),
    "min": lambda x, y: Interval(min(x.low, y.low), min(x.high, y.high)),
    "sin": lambda x: hull(_ball("sin", x.ball)).clipped(UNIT),
    "cos": lambda x: hull(_ball("cos", x.ball)).clipped(UNIT),
    "cosh": lambda x: Monotone("cosh", image=FROM_ONE)(abs(x)),
}
"""A column for the rows of the kernel's table that a formula can hold."""


def enclosure(term: Term, span: Interval) -> Interval:
    """An interval that holds every value that a formula's term takes as each of its variables goes over the span."""
    if term.op == "variable":
        return span
    if term.op == "number":
        return hull(arb(term.data))
    arguments = (enclosure(argument, span) for argument in term.args)
    if term.op == "apply":
        return ON_INTERVALS[term.data](*arguments)
    return reduce({"add": add, "multiply": mul}[term.op], arguments)
