"""Limits, from values ever nearer to the place. Only a clear trend counts."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from checks.crosschecking.arithmetic import (
    Doubt,
    Infinite,
    Number,
    Undefined,
    is_zero,
    known_sign,
    over,
    sign,
    size,
    widened,
)
from checks.crosschecking.bodies import WIDEST_SCALE, Body

RUNGS = (24, 36, 48, 60, 72)
# Neither whole nor dyadic, so that a periodic body is not met at one phase only.
_OFFSETS = (Fraction(1, 7), Fraction(5, 11), Fraction(9, 13), Fraction(4, 17), Fraction(18, 19))


def limit(body: Body, place: Number, direction: str, over_integers: bool) -> tuple[Number, float]:
    """The limit, and log₂ of the size of the body some way off."""
    body.reach()
    if type(place) is not Infinite:
        sides = [side for side, mark in ((1, "+"), (-1, "-")) if mark in direction]
        ladders = [[place + side / far for far in _ladder(_OFFSETS)] for side in sides]
    elif over_integers:
        ladders = [[place.sign * far for far in _ladder(range(odd, 10, 2))] for odd in (0, 1)]
    else:
        ladders = [[place.sign * far for far in _ladder(_OFFSETS)]]
    first, *others = (_along(body, ladder) for ladder in ladders)
    for other in others:
        if Infinite in (type(first), type(other)):
            if first != other:
                raise Undefined
        elif known_sign(first - other):
            raise Undefined
        else:
            first = widened(first, size(first - other))
    return first, _scale(body, place, ladders[0][0])


def _scale(body: Body, place: Number, first_rung: Number) -> float:
    if type(place) is Infinite:
        samples = [place.sign * Fraction(far) for far in (3, 40)]
    else:
        samples = [place + (first_rung - place) * 2**bits for bits in (22, 18)]
    sizes = [size(body(first_rung))]
    for x in samples:
        with suppress(Doubt, Undefined):
            sizes.append(size(body(x)))
    return max(sizes)


def _ladder(offsets: Sequence[Fraction | int]) -> list[Fraction]:
    return [Fraction(2**bits + offset) for bits, offset in zip(RUNGS, offsets, strict=True)]


def require_settled(body: Body, ladder: Sequence[Number] = ()) -> None:
    """Doubt a body that may yet change its ways beyond the samples, as Max(log(log(n)), 5) does."""
    ladder = ladder or _ladder(range(5))
    for switch in body.switches():
        _require_headed_away(switch, ladder)
    for argument in body.saturating_arguments():
        _require_headed_away(argument, ladder, beyond=4 * WIDEST_SCALE)


def _require_headed_away(part: Body, ladder: Sequence[Number], beyond: int = 0) -> None:
    """The part must have a limit and, if that is infinite, be well on its way."""
    try:
        values = [part(x) for x in ladder]
    except Undefined:
        return
    if type(end := _trend(values)) is Infinite and sign(end.sign * values[-1] - beyond) <= 0:
        raise Doubt


def _along(body: Body, ladder: Sequence[Number]) -> Number:
    require_settled(body, ladder)
    values = []
    for x in ladder:
        try:
            values.append(body(x))
        except Undefined:
            continue
    if len(values) == len(ladder):
        end = _trend(values)
        # A wave or a staircase can run against the trend between the samples.
        if type(end) is Infinite and (body.phases() or body.has_steps()):
            raise Doubt
        return end
    if values:
        raise Doubt
    # An argument may yet come into its domain.
    for argument in body.arguments():
        _require_headed_away(argument, ladder)
    raise Undefined


def _trend(values: Sequence[Number]) -> Number:
    steps = [later - earlier for earlier, later in pairwise(values)]
    if all(map(is_zero, steps)):
        return widened(values[-1], size(values[-1]) - 2 * RUNGS[-1])
    noise = size(values[-1]) - RUNGS[-1]
    if all(_shrinks(earlier, later, noise) for earlier, later in pairwise(steps)):
        return widened(values[-1], max(size(steps[-1]) + 2, noise))
    if side := steady_growth(steps):
        return Infinite(side)
    raise Doubt


def _shrinks(earlier: Number, later: Number, noise: float) -> bool:
    is_noise = not known_sign(later) and size(later) < max(noise, -RUNGS[-1])
    return is_noise or size(later) <= size(earlier) - 3


def steady_growth(values: Sequence[Number]) -> int:
    """The sign of samples, at distances in a fixed ratio, that are bound never to shrink; otherwise 0.

    Growth that slows may turn, as that of log(x)³/x^0.01 does, unless it is fast.
    """
    sides = {known_sign(value) for value in values}
    if sides not in ({1}, {-1}):
        return 0
    ratios = [over(later, earlier) for earlier, later in pairwise(values)]
    nearly_one = 1 - Fraction(1, 2**18)
    if any(known_sign(ratio - nearly_one) != 1 for ratio in ratios):
        return 0
    is_fast = all(known_sign(ratio - 256) == 1 for ratio in ratios)
    is_steady = known_sign(over(ratios[-1], ratios[-2]) - nearly_one) == 1
    return sign(values[-1]) if is_fast or is_steady else 0
