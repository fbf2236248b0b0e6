"""Infinite sums: directly where the terms fall fast, by Levin's transformation where they fall like a power."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import comb, inf

from checks.crosschecking.arithmetic import (
    Doubt,
    Infinite,
    Number,
    Undefined,
    dot,
    is_zero,
    known_sign,
    over,
    size,
    total,
    widened,
)
from checks.crosschecking.bodies import Body
from checks.crosschecking.limits import require_settled, steady_growth

FAR = (2**40, 2**64, 2**88, 2**112)
LEVIN_TERMS = 22
MOST_DIRECT_TERMS = 600


def series(body: Body, first: int) -> tuple[Number, float]:
    """The sum from `first` on, and log₂ of the size of its largest term."""
    reach = body.reach()
    require_settled(body)
    head = max(-first, 0) + int(reach**2 if body.switches() or body.has_steps() else 2 * reach) + 2
    terms = [body(Fraction(first + k)) for k in range(head + 2 * LEVIN_TERMS + 8)]
    scale = max(map(size, terms))
    far = [[body(Fraction(start + k)) for k in range(3)] for start in FAR]
    is_regular = not body.phases() and not body.has_steps()
    if is_regular and (divergence := _divergence(far)):
        return divergence, scale
    negligible = scale - body.bits - 16
    if all(size(term) + 2 * start.bit_length() < negligible or is_zero(term) for start, term in _samples(far)):
        if (direct := _direct(body, first, terms, negligible)) is not None:
            return direct, max(map(size, terms))
    elif not _pairs_are_summable(far):
        raise Doubt
    if body.has_steps():
        raise Doubt
    pairs = [terms[k] + terms[k + 1] for k in range(head, head + 2 * LEVIN_TERMS + 8, 2)]
    return total(terms[:head]) + extrapolated(pairs, max(first + head, 2) // 2, scale - body.bits), scale


def _samples(far: Sequence[Sequence[Number]]) -> list[tuple[int, Number]]:
    return [(start, term) for start, run in zip(FAR, far, strict=True) for term in run]


def _divergence(far: Sequence[Sequence[Number]]) -> Infinite | None:
    sides = {steady_growth([start * run[k] for start, run in zip(FAR, far, strict=True)]) for k in (0, 1)}
    if sides == {1} or sides == {-1}:
        return Infinite(sides.pop())
    a, b, c = far[-1]
    if sides == {1, -1}:
        is_constant = is_zero(a + b) and is_zero(b + c)
        is_geometric = all(known_sign(over(y, x) + Fraction(101, 100)) == -1 for x, y in ((a, b), (b, c)))
        if is_constant or is_geometric:
            raise Undefined
    return None


def _direct(body: Body, first: int, terms: list[Number], negligible: float) -> Number | None:
    while len(terms) < MOST_DIRECT_TERMS:
        if max(map(size, terms[-12:])) <= negligible:
            later = [body(Fraction(first + len(terms) * 2**bits + k)) for bits in (1, 2, 4, 8) for k in (0, 1)]
            if max(map(size, later)) <= negligible:
                return widened(total(terms), negligible + 12)
        terms += [body(Fraction(first + k)) for k in range(len(terms), len(terms) + 12)]
    return None


def falls(sizes: Sequence[float], faster_than: float) -> bool:
    """Whether values at the `FAR` places fall clearly faster than that power of the distance."""
    return all(later <= earlier - 24 * faster_than - 3 or later == -inf for earlier, later in pairwise(sizes))


def _pairs_are_summable(far: Sequence[Sequence[Number]]) -> bool:
    return falls([max(map(size, run)) for run in far], 0) and falls([size(run[0] + run[1]) for run in far], 1)


def extrapolated(terms: Sequence[Number], first: int, tolerance: float) -> Number:
    """The sum of a convergent series whose terms are regular in their index, which starts at `first`.

    Estimates from different stretches must agree to 2**tolerance.
    """
    sums = list(accumulate(terms))
    if not all(map(known_sign, terms)):
        raise Doubt
    estimate = _levin(terms, sums, first)
    best = estimate(len(terms) - LEVIN_TERMS, LEVIN_TERMS)
    error = max(size(best - estimate(0, LEVIN_TERMS)), size(best - estimate(2, LEVIN_TERMS - 3))) + 8
    if error > tolerance:
        raise Doubt
    return widened(best, max(error, tolerance - 8))


def _levin(terms: Sequence[Number], sums: Sequence[Number], first: int) -> Callable[[int, int], Number]:
    def estimate(start: int, count: int) -> Number:
        weights = [
            over(Fraction((-1) ** j * comb(count - 1, j) * (first + start + j) ** (count - 3)), terms[start + j])
            for j in range(count)
        ]
        if not known_sign(total(weights)):
            raise Doubt
        return over(dot(weights, sums[start:]), total(weights))

    return estimate
