"""Enclosures of a formula in one variable with its first two derivatives, by the chain rule on intervals."""

from collections.abc import Callable
from functools import cache, reduce
from typing import NamedTuple

from checks.applying.functions.intervals import LINE, ON_INTERVALS, ONE, ZERO, Interval, enclosure, hull
from checks.kernel.derivatives import derived
from checks.kernel.terms import Term, apply, variable

_U = variable("u")


class Jet(NamedTuple):
    """Across a kink, `slope` holds the slopes on both sides and `curvature` is unbounded."""

    value: Interval
    slope: Interval = ZERO
    curvature: Interval = ZERO

    def __neg__(self) -> "Jet":
        return Jet(-self.value, -self.slope, -self.curvature)


def jet(term: Term, span: Interval) -> Jet:
    """The jet of a formula's term over a span of its one variable."""
    if term.op == "variable":
        return Jet(span, ONE)
    if not term.free:
        return Jet(enclosure(term, span))
    arguments = [jet(argument, span) for argument in term.args]
    if term.op == "add":
        return _tightened(reduce(_sum, arguments), term, span)
    if term.op == "multiply":
        return reduce(_product, arguments)
    if term.data in OWN_RULES:
        return OWN_RULES[term.data](*arguments)
    [inner] = arguments
    slope, curvature = (enclosure(derivative, inner.value) for derivative in _derivatives(term.data))
    return _composed(Jet(ON_INTERVALS[term.data](inner.value), slope, curvature), inner)


def _tightened(rough: Jet, term: Term, span: Interval) -> Jet:
    """Terms that cancel, as in x² − 2x + 1, leave a loose enclosure. A monotone sum has its extremes at the ends."""
    is_monotone = rough.slope.size.is_finite() and not rough.slope.holds(0)
    if not is_monotone or rough.value.width < rough.value.size / 4:
        return rough
    first, last = (enclosure(term, hull(end)) for end in span.ends)
    return rough._replace(value=hull(*first.ends, *last.ends).clipped(rough.value))


@cache
def _derivatives(function: str) -> tuple[Term, Term]:
    slope, _ = derived(apply(function, _U), _U)
    return slope, derived(slope, _U)[0]


def _composed(outer: Jet, inner: Jet) -> Jet:
    curvature = outer.curvature * inner.slope * inner.slope + outer.slope * inner.curvature
    return Jet(outer.value, outer.slope * inner.slope, curvature)


def _sum(f: Jet, g: Jet) -> Jet:
    return Jet(f.value + g.value, f.slope + g.slope, f.curvature + g.curvature)


def _product(f: Jet, g: Jet) -> Jet:
    cross = f.slope * g.slope
    curvature = f.curvature * g.value + cross + cross + f.value * g.curvature
    return Jet(f.value * g.value, f.slope * g.value + f.value * g.slope, curvature)


def _power(base: Jet, exponent: Jet) -> Jet:
    power, p = ON_INTERVALS["power"], exponent.value
    once, twice = p + -ONE, p + -(ONE + ONE)
    return _composed(Jet(power(base.value, p), p * power(base.value, once), p * once * power(base.value, twice)), base)


def _larger(f: Jet, g: Jet) -> Jet:
    for winner, loser in ((f, g), (g, f)):
        if winner.value.low >= loser.value.high:
            return winner
    slopes = Interval(min(f.slope.low, g.slope.low), max(f.slope.high, g.slope.high))
    return Jet(ON_INTERVALS["max"](f.value, g.value), slopes, LINE)


def _absolute(f: Jet) -> Jet:
    return _larger(f, -f)._replace(value=abs(f.value))


def _sign(f: Jet) -> Jet:
    value = ON_INTERVALS["sign"](f.value)
    return Jet(value) if value.width == 0 else Jet(value, LINE, LINE)


OWN_RULES: dict[str, Callable[..., Jet]] = {
    "power": _power,
    "max": _larger,
    "min": lambda f, g: -_larger(-f, -g),
    "abs": _absolute,
    "sign": _sign,
}
"""For the rows of the kernel's table that have a kink or two arguments. All others have their derivatives there."""
