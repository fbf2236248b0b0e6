"""Integrals, by double-exponential quadrature between the places where the integrand may not be smooth."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise

import mpmath
from mpmath.calculus.quadrature import GaussLegendre

from checks.crosschecking.arithmetic import (
    HALF,
    PRECISION,
    ZERO,
    Doubt,
    Dual,
    Infinite,
    Number,
    Rounded,
    Undefined,
    is_exact,
    is_zero,
    known_sign,
    nearby_fraction,
    over,
    sign,
    size,
    standing,
    total,
    widened,
)
from checks.crosschecking.bodies import Body
from checks.crosschecking.functions import PI, absolute
from checks.crosschecking.limits import RUNGS, require_settled, steady_growth
from checks.crosschecking.series import FAR, LEVIN_TERMS, extrapolated, falls

MOST_PIECES = 24
FINEST_LEVEL = 7
GRID = 16
_MP = mpmath.MPContext()
_MP.prec = PRECISION


def integral(body: Body, low: Number, high: Number) -> tuple[Number, float]:
    """The value, and log₂ of the size of the largest contribution."""
    if body.has_steps() or (type(low) is Infinite and low == high):
        raise Doubt
    body.reach()
    values, scales = zip(*(_piece(body, *ends) for ends in pairwise(_cuts(body, low, high))), strict=True)
    infinite = {value for value in values if type(value) is Infinite}
    if len(infinite) > 1:
        raise Undefined
    return infinite.pop() if infinite else total(values), max(scales)


def _grid(low: Number, high: Number) -> list[Fraction]:
    """Increasing samples of the range."""
    if type(low) is not Infinite and type(high) is not Infinite:
        start, stop = sorted(map(nearby_fraction, (low, high)))
        shares = [Fraction(1, 2**30), *(Fraction(k, GRID) for k in range(1, GRID)), 1 - Fraction(1, 2**30)]
        return [start + (stop - start) * share for share in shares]
    start = next((nearby_fraction(end) for end in (low, high) if type(end) is not Infinite), ZERO)
    distances = [Fraction(2) ** bits for bits in (-30, -3, -1, 0, 1, 2, 3, 4, 6, 8, 14, 24)]
    return sorted(start + end.sign * far for end in (low, high) if type(end) is Infinite for far in distances)


def _cuts(body: Body, low: Number, high: Number) -> list[Number]:
    """The ends, and between them the zeros of the switches and of the arguments of functions."""
    if Infinite not in (type(low), type(high)) and not known_sign(standing(high - low)):
        return [low, high]
    grid = _grid(low, high)
    cuts = {ZERO} if type(low) is type(high) is Infinite else set()
    is_endless = Infinite in (type(low), type(high))
    # A wave has no last zero. It is followed period by period instead.
    arguments = [part for part in body.arguments() if not (is_endless and part.phases())]
    for part in (*body.switches(), *arguments):
        samples = sorted({*grid, *cuts})
        sides = [_side(part, x) for x in samples]
        if not any(sides):
            continue
        cuts |= {x for x, side in zip(samples, sides, strict=True) if side == 0}
        for (a, side_a), (b, side_b) in pairwise(zip(samples, sides, strict=True)):
            if side_a and side_b and side_a != side_b:
                cuts.add(_zero(part, a, b, side_a))
        if len(cuts) > MOST_PIECES:
            raise Doubt
    if is_endless:
        is_backwards = low.sign > 0 if type(low) is Infinite else high.sign < 0
    else:
        is_backwards = sign(standing(high - low)) < 0
    return [low, *sorted(cuts, reverse=is_backwards), high]


def _side(part: Body, x: Fraction) -> int | None:
    try:
        return known_sign(standing(part(x)))
    except Undefined:
        return None


def _zero(part: Body, a: Fraction, b: Fraction, side_a: int) -> Fraction:
    at_a, at_b = standing(part(a)), standing(part(b))
    if is_exact(secant := a - over(at_a * (b - a), at_b - at_a)) and _side(part, secant) == 0:
        return Fraction(secant)
    for _ in range(part.bits + 30):
        middle = (a + b) / 2
        if not (side := _side(part, middle)):
            return middle
        a, b = (middle, b) if side == side_a else (a, middle)
    return a


def _piece(body: Body, start: Number, stop: Number) -> tuple[Number, float]:
    if type(start) is Infinite:
        value, scale = _piece(body, stop, start)
        return Infinite(-value.sign) if type(value) is Infinite else -value, scale
    if type(stop) is not Infinite:
        return (ZERO, -math.inf) if is_zero(stop - start) else _double_exponential(body, start, stop)
    require_settled(body, [stop.sign * Fraction(2**bits) for bits in RUNGS])
    if all(_is_still(phase) for phase in body.phases()):
        return _double_exponential(body, start, stop)
    sizes = [max(size(_sample(body, start + stop.sign * (far + k))) for k in range(3)) for far in FAR]
    if falls(sizes, 12):
        with suppress(Doubt):
            return _double_exponential(body, start, stop)
    if not falls(sizes, 0):
        raise Doubt
    return _waves(body, start, stop.sign)


def _is_still(phase: Body) -> bool:
    return all(_side(phase, x) == 0 for x in (HALF, Fraction(7, 3), Fraction(1001)))


@cache
def _node(t: float, is_endless: bool) -> tuple[Number, Rounded]:
    """The distance from the nearer end, as a share of a finite range, and the weight."""
    if is_endless:
        distance = _MP.exp(_MP.pi / 2 * _MP.sinh(t))
        weight = _MP.pi / 2 * _MP.cosh(t) * distance
    else:
        distance = 1 / (1 + _MP.exp(_MP.pi * _MP.sinh(abs(t))))
        weight = _MP.pi * _MP.cosh(t) * distance * (1 - distance)
    near = Rounded(distance._mpf_)
    # An exact distance is not lost when it is added to the end and taken away again.
    return nearby_fraction(near, 128) if near.size < -100 else near, Rounded(weight._mpf_)


def _double_exponential(body: Body, start: Number, stop: Number) -> tuple[Number, float]:
    is_endless = type(stop) is Infinite
    width = Fraction(stop.sign) if is_endless else stop - start

    def term(t: float) -> Number:
        distance, weight = _node(t, is_endless)
        return weight * _sample(body, start + width * distance if is_endless or t <= 0 else stop - width * distance)

    terms = [term(k / 2) for k in range(-5, 6)]
    spans, divergent = [], set()
    for side in (-1, 1):
        for span in (3, 3.5, 4, 4.5, 5, 5.5, 6):
            terms.append(term(side * span))
            if size(terms[-1]) <= max(map(size, terms)) - body.bits - 12:
                spans.append(span)
                break
        else:
            divergent.add(_divergence(body, start, stop, side))
    if len(divergent) > 1:
        raise Undefined
    if divergent:
        return divergent.pop(), math.inf

    estimate = total(terms) * HALF
    for level in range(2, FINEST_LEVEL + 1):
        steps = 2**level
        terms += [term(k / steps) for k in range(1 - int(spans[0] * steps), int(spans[1] * steps), 2)]
        coarser, estimate = estimate, total(terms) * Fraction(1, steps)
        scale, error = max(map(size, terms)), size(estimate - coarser)
        if level > 2 and error <= scale - body.bits:
            return widened(estimate, max(error + 2, scale - body.bits - 6)) * width, scale + size(width)
    raise Doubt


def _sample(body: Body, x: Number) -> Number:
    try:
        return body(x)
    except Undefined:
        # A single point does not matter to an integral, and a rounded one stands for all those around it.
        if type(x) is not Rounded:
            raise Doubt from None
        raise


def _divergence(body: Body, start: Number, stop: Number, side: int) -> Infinite:
    """The infinite value that one end gives, where the terms have not died out."""
    if type(stop) is Infinite:
        distances = [stop.sign * Fraction(far) ** side for far in FAR]
        values = [distance * body(start + distance) for distance in distances]
    else:
        distances = [(stop - start) * Fraction(1, far) for far in FAR]
        values = [distance * body(start + distance if side < 0 else stop - distance) for distance in distances]
    if (
        any(type(value) is Dual for value in values)
        or not all(map(_is_still, body.phases()))
        or not (growth := steady_growth(values))
    ):
        raise Doubt
    return Infinite(growth)


@cache
def _gauss() -> Sequence[tuple[Rounded, Rounded]]:
    nodes = GaussLegendre(_MP).calc_nodes(4, PRECISION)
    return [(Rounded(((x + 1) / 2)._mpf_), Rounded((weight / 2)._mpf_)) for x, weight in nodes]


def _waves(body: Body, start: Number, direction: int) -> tuple[Number, float]:
    """The integral to infinity of a fading wave, as a series with one term for each period."""
    rates = []
    for phase in body.phases():
        at = [_sample(phase, nearby_fraction(start) + direction * x) for x in (1, 2, 1000)]
        rates.append(absolute(at[1] - at[0]))
        if known_sign(at[2] - at[0] - 999 * (at[1] - at[0])):
            raise Doubt
    rates = [rate for rate in rates if sign(rate)]
    if not rates:
        raise Doubt
    ratios = [nearby_fraction(over(rate, rates[0])).limit_denominator(12) for rate in rates]
    if any(known_sign(rate - ratio * rates[0]) for rate, ratio in zip(rates, ratios, strict=True)):
        raise Doubt
    cycles = math.lcm(*(ratio.denominator for ratio in ratios))
    panels = math.ceil(cycles * sum(ratios)) * 2
    width = over(2 * PI * cycles * direction, rates[0] * panels)
    step = abs(nearby_fraction(width))
    near = max(4 * panels, math.ceil((4 * body.reach() + abs(nearby_fraction(start))) / step))
    head = [_double_exponential(body, start + k * width, start + (k + 1) * width) for k in range(near)]
    scale = max(scale for _, scale in head)

    def panel(k: int) -> Number:
        return total(weight * _sample(body, start + (k + x) * width) for x, weight in _gauss()) * width

    periods = [total(panel(near + n * panels + k) for k in range(panels)) for n in range(LEVIN_TERMS + 4)]
    # Extrapolation gives a number for many a divergent series, so the terms must be seen to be summable.
    distant = [size(total(panel(far * panels + k) for k in range(panels))) for far in (2**12, 2**36)]
    if not falls(distant, 1):
        raise Doubt
    first = max(1, round((direction * nearby_fraction(start) / step + near) / panels))
    return total(value for value, _ in head) + extrapolated(periods, first, scale - body.bits), scale
