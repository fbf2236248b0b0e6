"""The values of z at which an activation, its derivative and its backward pass are asked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Plan
from checks.conformance.declarations import ORDINARY_SIZE
from checks.conformance.precision import Floats

NEAR_ZERO = 0.5
SHORT = 8
# Every case is filled up to one of a few lengths, since some frameworks compile each anew.
_LENGTHS = 1, SHORT, 64, 256, 299, 1025
_RANDOM_LENGTH = 64
_PROFILE_POINTS = 128
_SWEEP_LENGTH = 512


class Points(NamedTuple):
    name: str
    trap: str
    z: ArrayLike
    layout: str = "contiguous"

    @property
    def filled(self) -> Floats:
        entries = np.asarray(self.z, dtype=np.float64)
        return np.resize(entries, next(length for length in _LENGTHS if length >= len(entries)))


def ordinary_points(plan: Plan) -> Iterator[Points]:
    rising = np.arange(1, SHORT + 1) * 0.375
    beside = np.concatenate([plan.precision.beside(np.arange(-16, 16), side) for side in (-np.inf, np.inf)])
    yield Points("one", "A single entry.", [1])
    yield Points("minus-one", "A single negative entry.", [-1])
    yield Points("zero", "Exactly zero: the kink, and 0/0 in z/|z|.", [0])
    yield Points(
        "negative-first", "A result whose type follows its first entry.", [-2, 0.5, 0, 2.75, -0.0, -0.25, 3, 1]
    )
    yield Points("all-positive", "A branch taken for the whole array.", rising)
    yield Points("all-negative", "A branch taken for the whole array.", -rising)
    yield Points("repeated", "Equal entries, out of order.", [2, -1, 2, 0, -1, 2, 0, 0.5])
    yield Points(
        "whole-numbers", "Each whole number, where branches meet.", np.arange(-ORDINARY_SIZE, ORDINARY_SIZE + 1)
    )
    yield Points("beside-whole-numbers", "One rounding either side of each threshold.", beside)
    yield Points("tiny", "Every small magnitude, down to the subnormal numbers.", _magnitudes(plan, below=True))
    yield Points("strided", "Entries that are not adjacent in memory.", uniform(plan, "strided", SHORT), "strided")
    yield Points("reversed", "Entries that run backwards in memory.", uniform(plan, "reversed", SHORT), "reversed")
    for length in _LENGTHS[-3:]:
        name = f"length-{length}"
        yield Points(name, "The last block of a loop, and constants that are too short.", uniform(plan, name, length))


def extreme_points(plan: Plan) -> Iterator[Points]:
    top = plan.precision.largest
    start = float(plan.precision.beside(ORDINARY_SIZE, np.inf))
    yield Points("above-twenty", "A switch to the asymptote that comes too soon.", _signed([start, *range(21, 52, 2)]))
    yield Points("hundreds", "The exponential overflows.", _signed(np.arange(52.0, 820, 24)))
    yield Points("huge", "Every large magnitude: squares and cubes overflow.", _magnitudes(plan, below=False))
    ends = _signed([top / 8, top / 4, top / 2, top])
    yield Points("largest", "The ends of the range: a sum or a double overflows.", ends)
    mixed = [1, 200, -1, -200, 0, 0.5, 21, -21]
    yield Points("mixed", "Small entries beside large ones: a shift by the maximum.", mixed)


def points_at_kinks(plan: Plan, kinks: Floats, *, extreme: bool) -> Iterator[Points]:
    precision = plan.precision
    at = precision.round(kinks[np.abs(kinks) < precision.largest / 2])
    near = np.concatenate([at, *(precision.beside(at, side) for side in (-np.inf, np.inf)), at * 0.99, at * 1.01])
    near = precision.round(near)
    if len(z := near[(np.abs(near) > ORDINARY_SIZE) == extreme]):
        yield Points("kinks", "At and beside each point where the formula's branches meet.", z)


def searching_points(plan: Plan, *, extreme: bool) -> Iterator[Points]:
    """A fine sweep, which in 16 bits is every number there is, and then random draws."""
    precision = plan.precision
    yield profile_points(plan, extreme=extreme)
    if precision.has_16_bits:
        sweep = precision.ranked(np.arange(precision.rank(np.inf)))
    else:
        sweep = np.concatenate([np.arange(0, 24, 2.0**-6), np.arange(24, 100, 0.25), np.arange(100, 800, 2)])
    sweep = sweep[(sweep > ORDINARY_SIZE) == extreme]
    for index, start in enumerate(range(0, len(sweep), _SWEEP_LENGTH)):
        yield Points(f"sweep-{index}", "A fault in a narrow window.", _signed(sweep[start : start + _SWEEP_LENGTH]))
    top = precision.top_exponent
    ranges = ((5, 10), (5, top)) if extreme else ((-3, 4), (-top, 4))
    for index in range(plan.random_cases):
        yield _random_points(plan, f"random-{index}", *ranges[index % 2])


def profile_points(plan: Plan, *, extreme: bool) -> Points:
    """The points, in order of z or of its size, over which a report draws the error."""
    z = np.linspace(-ORDINARY_SIZE, ORDINARY_SIZE, 2 * _PROFILE_POINTS)
    if extreme:
        exponents = np.geomspace(np.log2(ORDINARY_SIZE + 0.02), plan.precision.top_exponent - 0.01, _PROFILE_POINTS)
        z = _signed(2**exponents)
    return Points("profile", "The whole range, evenly.", z)


def points_near_zero(plan: Plan) -> Iterator[Points]:
    bits, top = plan.precision.bits, plan.precision.top_exponent
    yield Points("below-one-rounding", "1 + z is 1, so exp(z) − 1 is zero.", [-(2.0 ** -(bits + 2))])
    yield Points("each-exponent", "Digits that cancel beside zero.", _signed(np.ldexp(1.375, -2 - np.arange(64))))
    yield Points("tiny", "Every small magnitude.", _magnitudes(plan, below=True) / 2)
    for index in range(plan.random_cases):
        yield _random_points(plan, f"random-{index}", -top if index % 2 else -bits - 4, -1)


def points_with_nan(plan: Plan) -> Iterator[Points]:
    yield Points("alone", "A comparison with NaN is false, so the other branch is taken.", [np.nan])
    yield Points("among-others", "NaN must stay where it is.", [1, np.nan, -1, 0, 2, -2, np.nan, 0.5])
    for length in _LENGTHS[2:5]:
        z = uniform(plan, f"length-{length}", length)
        z[[0, length // 2, -1]] = np.nan
        yield Points(f"length-{length}", "A vector loop and its remainder treat NaN differently.", z)


def uniform(plan: Plan, name: str, length: int) -> Floats:
    rng = plan.rng(name)
    return np.ldexp(rng.uniform(-ORDINARY_SIZE, ORDINARY_SIZE, length), -rng.integers(0, 4, length))


def _random_points(plan: Plan, name: str, low: int, high: int) -> Points:
    rng = plan.rng(name)
    exponents = rng.integers(low, high, _RANDOM_LENGTH)
    z = np.ldexp(rng.uniform(1, 1.999, _RANDOM_LENGTH), exponents) * rng.choice([-1, 1], _RANDOM_LENGTH)
    return Points(name, "Random magnitudes.", z)


def _signed(sizes: ArrayLike) -> Floats:
    return np.outer(np.asarray(sizes), [1.0, -1.0]).ravel()


def _magnitudes(plan: Plan, *, below: bool) -> Floats:
    """Some thirty-two magnitudes, evenly spread in exponent from one end of the range."""
    precision = plan.precision
    first, last = (-1, 3 - precision.top_exponent - precision.bits) if below else (5, precision.top_exponent - 1)
    exponents = np.unique(first + (last - first) * np.arange(32) // 31)
    return _signed(np.ldexp(1.25, exponents[::-1] if below else exponents))
