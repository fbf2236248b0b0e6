"""The rows of logits at which the row functions and the losses are asked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from checks.conformance.case import Plan
from checks.conformance.precision import Floats
from checks.conformance.subjects.rows.mathematics import ordinary_logit

MAIN = 3, 4
LONG = 299
_SMALL_SHAPES = {
    (1, 1): "Every size is one.",
    (1, 4): "One row, where a squeeze drops an axis.",
    (3, 1): "Rows of one entry.",
    (3, 3): "As many rows as columns, so a wrong axis raises no error.",
    MAIN: "The sizes differ.",
    (4, 2): "More rows than columns.",
}
QUICK_SHAPES = (*_SMALL_SHAPES, (1, 2), (2, 33), (1, LONG), (2, LONG), (LONG, 2), (LONG, 3))
_RARE_LENGTHS = 5, 8, 10, 16, 17, 32, 64, 65, 100, 128, 129, 257, 300
_RARE_COUNTS = 2, 8, 17, 32, 65, 129, 256


class Rows(NamedTuple):
    name: str
    trap: str
    z: Floats | list[list[float]]
    layout: str = "contiguous"


def uniform(plan: Plan, name: str, shape: tuple[int, int], share: float = 0.375) -> Floats:
    """Multiples of 1/32 in 16 bits, and of 1/4096 otherwise, within that share of the ordinary size."""
    grain = 32 if plan.precision.has_16_bits else 4096
    reach = min(
        share * ordinary_logit(plan.precision) * (1 + plan.precision.has_16_bits / 2),
        ordinary_logit(plan.precision, shape[1]),
    )
    return np.trunc(plan.rng(name).uniform(-reach, reach, shape) * grain) / grain


def ordinary_rows(plan: Plan) -> Iterator[Rows]:
    precision, main = plan.precision, uniform(plan, "main", MAIN)
    top = ordinary_logit(precision, MAIN[1])
    yield Rows("pair", "Two entries, which can be worked by hand.", [[1, 0]])
    yield Rows("zeros", "Equal entries: every one is the greatest, and the variance is zero.", [[0, 0]])
    for shape, trap in _SMALL_SHAPES.items():
        yield _random(plan, shape, trap)
    yield Rows("ties", "Several entries are the greatest.", [[2, 2, -1, 0], [1, 3, 3, 3], [-1, -1, -1, -1]])
    yield Rows(
        "whole-numbers", "The greatest entry first, last and between.", [[2, 0, -1, 1], [-2, 0, 1, 3], [0, 1, -3, 0]]
    )
    yield Rows("all-negative", "A maximum that starts from zero.", -np.abs(main) - 0.25)
    yield Rows("all-positive", "Logits mistaken for probabilities.", np.abs(main) + 0.25)
    laws: list[list[float]] = [[0.125, 0.25, 0.125, 0.5], [0, 1, 0, 0], [0.25] * 4]
    yield Rows("sum-to-one", "Rows that look like probabilities already.", laws)
    yield Rows("zero-row", "A row of zeros, mistaken for padding.", main * [[1], [0], [1]])
    yield Rows("equal-rows", "Equal samples.", main[[0, 1, 0]])
    wide = [[top, -top, 0, 1], [-top, top, top - 1, -top], [-top, 0.5 - top, 1 - top, -top]]
    yield Rows("wide", "Small probabilities, which an epsilon or a clip disturbs.", wide)
    yield Rows("confident", "Probabilities beside zero and one.", [[top, -top]])
    yield Rows("near-tie", "Entries one rounding apart.", [[1, float(precision.beside(1, 2)), 0, -1]])
    for exponent in (4, 8, 11):
        yield Rows(f"narrow-2^-{exponent}", "A variance beside epsilon: its size and its place.", main / 2**exponent)
    yield Rows("subnormal", "Subnormal numbers may be flushed, but not mangled.", main * precision.tiny / 4)
    for layout in ("fortran", "strided", "reversed"):
        yield Rows(layout, "Arrays that are not in row order in memory.", uniform(plan, layout, MAIN), layout)
    for length in (33, 256, LONG):
        yield _long_rows(plan, length)
    for count in (33, LONG):
        yield _random(plan, (count, 3), "The last block of a loop over the samples.")


def extreme_rows(plan: Plan) -> Iterator[Rows]:
    """The magnitudes at which a fault is plainest come first."""
    top, bits = plan.precision.top_exponent, plan.precision.bits
    sizes = [
        800,
        40,
        100,
        18,
        12,
        *(2.0**exponent for exponent in (14, 20, 30, 60, top // 2 + 2, top - 8) if exponent < top - 6),
    ]
    for size in dict.fromkeys(sizes):
        name = f"{size:g}" if size < 1000 else f"2^{np.log2(size):.0f}"
        yield Rows(f"high-{name}", "The exponential overflows without the shift.", [[size, size - 1]])
        yield Rows(f"low-{name}", "Every exponential underflows without the shift.", [[-size, -size - 1]])
        yield Rows(f"gap-{name}", "A probability rounds to zero or one, and its logarithm is taken.", [[size, 0]])
        apart = [[size - 2, size, 0, size], [0.5, -size, 2, 1], [-size, 1 - size, -2 * size, -size]]
        yield Rows(f"apart-{name}", "Rows of different sizes: one shift for all of them.", apart)
    yield Rows("lopsided", "A shift by the mean, or by another entry than the greatest.", [[-800, 800, -800, -800]])
    for place in (0, LONG // 2, LONG - 1):
        spike = uniform(plan, f"spike-{place}", (2, LONG))
        spike[0, place] = 800
        yield Rows(f"spike-{place}", "A maximum over a part of the row.", spike)
    main = uniform(plan, "main", MAIN)
    for exponent in sorted({4, 5, bits // 2 - 1, bits // 2 + 2, bits - 8} - set(range(4))):
        yield Rows(f"offset-2^{exponent}", "A variance in one pass cancels.", main + 1.25 * 2.0**exponent)
    for exponent in sorted({2, 3, top // 8, top // 4, top // 2 - 6}):
        yield Rows(f"scaled-2^{exponent}", "Every magnitude.", main * 2.0**exponent)


def searching_rows(plan: Plan, *, extreme: bool) -> Iterator[Rows]:
    if not extreme:
        yield from (_long_rows(plan, length) for length in _RARE_LENGTHS)
        yield from (_random(plan, (count, 3), "A rare number of samples.") for count in _RARE_COUNTS)
    for index in range(plan.random_cases):
        name = f"random-{index}-{extreme}"
        rng = plan.rng(f"choices-{name}")
        z = rng.uniform(-1, 1, MAIN if index % 3 else (2, 10))
        if extreme:
            scale, offset = 2 ** rng.uniform(1, 7), 2 ** rng.uniform(2, min(11, plan.precision.bits - 3))
            z = z * scale + offset * rng.choice([-1, 0, 1], (len(z), 1))
        else:
            z *= ordinary_logit(plan.precision, z.shape[1]) * rng.choice([1, 1, 0.5, 0.125])
        yield Rows(f"random-{index}", "Random logits.", np.round(z) if index % 4 == 3 else z)


def rows_for_wide_sums(plan: Plan) -> Iterator[Rows]:
    """One large term and many that are each below half its last place; and means whose sums overflow."""
    trap = "Small terms are lost beside a large one."
    lopsided = np.full((1, LONG), np.log(0.9 * 2.0**-plan.precision.bits))
    lopsided[0, 0] = 0
    yield Rows("large-first", trap, lopsided)
    yield Rows("large-last", trap, lopsided[:, ::-1])
    outlier = np.resize([1.0, -1.0], (1, LONG)) * np.sqrt(0.9 * 2.0**-plan.precision.bits) * 32
    outlier[0, :2] = 32, -32
    yield Rows("outliers-first", trap, outlier)
    yield Rows("outliers-last", trap, outlier[:, ::-1])
    signs = np.resize([1.0, -1.0, 0.5], (1, LONG))
    yield Rows("equal-terms", "A sum stalls, or drifts, once it is far larger than its terms.", signs / 2 + 0.546875)
    yield Rows("large-mean", "The sum of a mean overflows.", 224 + 16 * signs)
    yield Rows("large-variance", "The sum of a variance overflows.", 20 * signs)


def rows_with_nan(plan: Plan) -> Iterator[Rows]:
    yield Rows("alone", "A comparison with NaN is false, so a maximum passes over it.", [[np.nan, 0]])
    for shape in (MAIN, (3, 33)):
        for place in (0, 1, -1):
            z = uniform(plan, f"nan-{place}", shape)
            z[place, place] = np.nan
            yield Rows(f"{shape[1]}-wide-{place}", "NaN must fill its own row, and reach no other.", z)
    yield Rows("whole-row", "A row with nothing else.", [[np.nan, np.nan], [1, 0]])


def _random(plan: Plan, shape: tuple[int, int], trap: str) -> Rows:
    name = f"shape-{shape[0]}x{shape[1]}"
    return Rows(name, trap, uniform(plan, name, shape))


def _long_rows(plan: Plan, length: int) -> Rows:
    """In one row the last entry is the greatest, so that its loss shows even in 16 bits."""
    z, top = uniform(plan, f"long-{length}", (2, length)), ordinary_logit(plan.precision, length)
    z[1] = np.minimum(z[1], 0) / 4 - top / 2
    z[1, -1] = top
    return Rows(f"long-{length}", "The last block of a loop over the row.", z)
