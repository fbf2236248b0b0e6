"""Enclosures of a formula in one variable with its first two derivatives, by the chain rule on intervals."""

from collections.abc import Callable
from functools import cache, reduce
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from checks.applying.functions.intervals import LINE, ONE, RULES, ZERO, Interval, enclosure, hull

_U = Symbol("u")


class Jet(NamedTuple):
    """Across a kink, `slope` holds the slopes on both sides and `curvature` is unbounded."""

    value: Interval
    slope: Interval = ZERO
    curvature: Interval = ZERO

    def __neg__(self) -> "Jet":
        return Jet(-self.value, -self.slope, -self.curvature)


def jet(written: Expr, span: Interval) -> Jet:
    """The jet of a formula, as written, over a span of its one variable."""
    if written.is_Symbol:
        return Jet(span, ONE)
    if written.is_Atom:
        return Jet(enclosure(written, {}))
    arguments = [jet(argument, span) for argument in written.args]
    if written.is_Add:
        return _tightened(reduce(_sum, arguments), written, span)
    if written.func in _RULES:
        return _RULES[written.func](*arguments)
    [inner] = arguments
    slope, curvature = (enclosure(derivative, {_U: inner.value}) for derivative in _derivatives(written.func))
    return _composed(Jet(RULES[written.func](inner.value), slope, curvature), inner)


def _tightened(rough: Jet, written: Expr, span: Interval) -> Jet:
    """Terms that cancel, as in x² − 2x + 1, leave a loose enclosure. A monotone sum has its extremes at the ends."""
    is_monotone = rough.slope.size.is_finite() and not rough.slope.holds(0)
    if not is_monotone or rough.value.width < rough.value.size / 4:
        return rough
    first, last = (enclosure(written, dict.fromkeys(written.free_symbols, hull(end))) for end in span.ends)
    return rough._replace(value=hull(*first.ends, *last.ends).clipped(rough.value))


@cache
def _derivatives(function: type[Expr]) -> tuple[Expr, Expr]:
    slope = function(_U).diff(_U)
    return slope, slope.diff(_U)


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
    power, p = RULES[sp.Pow], exponent.value
    once, twice = p + -ONE, p + -(ONE + ONE)
    return _composed(Jet(power(base.value, p), p * power(base.value, once), p * once * power(base.value, twice)), base)


def _larger(f: Jet, g: Jet) -> Jet:
    for winner, loser in ((f, g), (g, f)):
        if winner.value.low >= loser.value.high:
            return winner
    slopes = Interval(min(f.slope.low, g.slope.low), max(f.slope.high, g.slope.high))
    return Jet(RULES[sp.Max](f.value, g.value), slopes, LINE)


def _absolute(f: Jet) -> Jet:
    return _larger(f, -f)._replace(value=abs(f.value))


def _sign(f: Jet) -> Jet:
    value = RULES[sp.sign](f.value)
    return Jet(value) if value.width == 0 else Jet(value, LINE, LINE)


_RULES: dict[type, Callable[..., Jet]] = {
    sp.Mul: lambda *factors: reduce(_product, factors),
    sp.Pow: _power,
    sp.Max: lambda *jets: reduce(_larger, jets),
    sp.Min: lambda *jets: -reduce(_larger, (-f for f in jets)),
    sp.Abs: _absolute,
    sp.sign: _sign,
}
