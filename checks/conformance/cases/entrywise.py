"""Cases for an activation and its derivative."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Case
from checks.conformance.cases.plan import Plan
from checks.conformance.contract import ORDINARY_SIZE
from checks.conformance.precision import Floats

# Every case is filled up to one of a few lengths, since some frameworks compile each anew.
_LENGTHS = 1, 8, 64, 256, 299, 1025
_RANDOM_LENGTH = 64
_SHORT = 8
_PROFILE_POINTS = 128


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    return _extreme_cases(plan) if extreme else _ordinary_cases(plan)


def _ordinary_cases(plan: Plan) -> Iterator[Case]:
    precision = plan.precision
    whole = np.arange(-ORDINARY_SIZE, ORDINARY_SIZE + 1.0)
    yield _case(plan, "one", "A single entry.", [1])
    yield _case(plan, "minus-one", "A single negative entry.", [-1])
    yield _case(plan, "zero", "Exactly zero: the kink, and 0/0 in z/|z|.", [0])
    yield _case(
        plan, "negative-first", "A result whose type follows its first entry.", [-2, 0.5, 0, 2.75, -0.0, -0.25, 3, 1]
    )
    yield _case(plan, "all-positive", "A branch taken for the whole array.", np.arange(1, _SHORT + 1) * 0.375)
    yield _case(plan, "all-negative", "A branch taken for the whole array.", np.arange(1, _SHORT + 1) * -0.375)
    yield _case(plan, "repeated", "Equal entries, out of order.", [2, -1, 2, 0, -1, 2, 0, 0.5])
    yield _case(plan, "whole-numbers", "Each whole number, where branches meet.", whole)
    beside = np.concatenate([precision.beside(np.arange(-16, 16), side) for side in (-np.inf, np.inf)])
    yield _case(plan, "beside-whole-numbers", "One rounding either side of each threshold.", beside)
    yield _case(plan, "tiny", "Every small magnitude, down to the subnormal numbers.", _magnitudes(plan, below=True))
    yield _case(
        plan, "strided", "Entries that are not adjacent in memory.", _uniform(plan, "strided", _SHORT), "strided"
    )
    yield _case(
        plan, "reversed", "Entries that run backwards in memory.", _uniform(plan, "reversed", _SHORT), "reversed"
    )
    for length in _LENGTHS[-3:]:
        name = f"length-{length}"
        yield _case(
            plan, name, "The last block of a loop, and constants that are too short.", _uniform(plan, name, length)
        )


def _extreme_cases(plan: Plan) -> Iterator[Case]:
    top = plan.precision.largest
    start = float(plan.precision.beside(ORDINARY_SIZE, np.inf))
    yield _case(
        plan, "above-twenty", "A switch to the asymptote that comes too soon.", _signed([start, *range(21, 52, 2)])
    )
    yield _case(plan, "hundreds", "The exponential overflows.", _signed(np.arange(52.0, 820, 24)))
    yield _case(plan, "huge", "Every large magnitude: squares and cubes overflow.", _magnitudes(plan, below=False))
    yield _case(
        plan,
        "largest",
        "The ends of the range: a sum or a double overflows.",
        _signed([top / 8, top / 4, top / 2, top]),
    )
    yield _case(
        plan, "mixed", "Small entries beside large ones: a shift by the maximum.", [1, 200, -1, -200, 0, 0.5, 21, -21]
    )


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """A fine sweep, which in float16 is every number there is, and then random draws."""
    yield profile_case(plan, extreme=extreme)
    if plan.dtype == "float16":
        sweep = np.arange(np.float16(np.inf).view(np.uint16), dtype=np.uint16).view(np.float16).astype(np.float64)
    else:
        sweep = np.concatenate([np.arange(0, 24, 2.0**-6), np.arange(24, 100, 0.25), np.arange(100, 800, 2)])
    sweep = sweep[(sweep > ORDINARY_SIZE) == extreme]
    for index, start in enumerate(range(0, len(sweep), 512)):
        yield _case(plan, f"sweep-{index}", "A fault in a narrow window.", _signed(sweep[start : start + 512]))
    top = plan.precision.top_exponent
    ranges = ((5, 10), (5, top)) if extreme else ((-3, 4), (-top, 4))
    for index in range(plan.random_cases):
        rng = plan.rng(f"random-{index}")
        low, high = ranges[index % 2]
        exponents = rng.integers(low, high, _RANDOM_LENGTH)
        z = np.ldexp(rng.uniform(1, 1.999, _RANDOM_LENGTH), exponents) * rng.choice([-1, 1], _RANDOM_LENGTH)
        yield _case(plan, f"random-{index}", "Random magnitudes.", z)


def profile_case(plan: Plan, *, extreme: bool) -> Case:
    """The points, in order of z or of its size, over which a report draws the error."""
    z = np.linspace(-ORDINARY_SIZE, ORDINARY_SIZE, 2 * _PROFILE_POINTS)
    if extreme:
        z = _signed(
            2 ** np.geomspace(np.log2(ORDINARY_SIZE + 0.02), plan.precision.top_exponent - 0.01, _PROFILE_POINTS)
        )
    return _case(plan, "profile", "The whole range, evenly.", z)


def plain_cases(plan: Plan) -> Iterator[Case]:
    """Endless unremarkable cases."""
    for index in count():
        yield _case(plan, f"plain-{index}", "", _uniform(plan, f"plain-{index}", _SHORT) / 8)


def _case(plan: Plan, name: str, trap: str, z: ArrayLike, layout: str = "contiguous") -> Case:
    """Entries whose result would not fit become the largest whose result does."""
    top = plan.precision.largest
    if plan.activation == "square":
        top = top / 2 if plan.function == "activation_derivative" else float(plan.precision.beside(np.sqrt(top), 0))
    entries = np.clip(np.asarray(z, dtype=np.float64), -top, top)
    filled = np.resize(entries, next(length for length in _LENGTHS if length >= len(entries)))
    return plan.case(name, trap, {"name": plan.activation, "z": filled}, layout)


def _signed(sizes: ArrayLike) -> Floats:
    return np.outer(np.asarray(sizes), [1.0, -1.0]).ravel()


def _uniform(plan: Plan, name: str, length: int) -> Floats:
    rng = plan.rng(name)
    return np.ldexp(rng.uniform(-ORDINARY_SIZE, ORDINARY_SIZE, length), -rng.integers(0, 4, length))


def _magnitudes(plan: Plan, *, below: bool) -> Floats:
    """Some thirty-two magnitudes, evenly spread in exponent from one end of the range."""
    precision = plan.precision
    first, last = (-1, 3 - precision.top_exponent - precision.bits) if below else (5, precision.top_exponent - 1)
    exponents = np.unique(first + (last - first) * np.arange(32) // 31)
    return _signed(np.ldexp(1.25, exponents[::-1] if below else exponents))
