"""Cases for the joints of a ReLU network. A unit (w, b, v) is v·relu(w·x + b)."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Case
from checks.conformance.cases.plan import Plan
from checks.conformance.contract import ORDINARY_SIZE
from checks.conformance.oracle.answers import expect

_NEAR = 2.0**-36
_FAR = 2.0**100
_THREE = np.array([(1, -2, 1), (-3, -1, 2), (2, -1, -1.5)])
_DESIGNS: dict[str, tuple[str, ArrayLike]] = {
    "one-unit": ("The sign of −b/w.", [(2, -1, 1)]),
    "falling-unit": ("A unit that is active on the left.", [(-2, -1, 1)]),
    "at-zero": ("A joint at zero, mistaken for none.", [(1, 0, 1), (1, -1, 1)]),
    "out-of-order": ("Joints must be sorted.", _THREE),
    "flat-unit": ("A unit with w = 0 has no joint.", [(0, 1, 1), (0, 0, 1), (1, -1, 1)]),
    "unused-unit": ("A unit with v = 0 has no joint.", [(1, -2, 0), (1, -1, 1)]),
    "no-joints": ("The answer is an empty list.", [(0, 1, 1)]),
    "shared-joint": ("Two units with one joint.", [(1, -1, 1), (2, 1, 1), (3, -3, 2)]),
    "cancelling": ("Equal units with opposite signs cancel.", [(1, -1, 1), (2, 1, 1), (1, -1, -1)]),
    "cancelling-scaled": ("Cancellation depends on v·|w|, not on v.", [(1, -1, 2), (2, -2, -1)]),
    "not-cancelling-scaled": ("Opposite v with different w do not cancel.", [(1, -1, 1), (2, -2, -1)]),
    "absolute-value": ("relu(x) + relu(−x) bends.", [(1, -1, 1), (-1, 1, 1)]),
    "straight-line": ("relu(x) − relu(−x) does not bend.", [(1, -1, 1), (-1, 1, -1)]),
    "three-cancel": ("No two of the three units cancel alone.", [(3, -1, 1), (6, -2, 1), (-9, 3, -1)]),
    "two-of-three-cancel": ("The third unit still bends.", [(1, -1, 1), (1, -1, -1), (1, -1, 1)]),
    "signed-zeros": ("Zero and minus zero are one joint.", [(1, 0, 1), (-1, 0, 1), (1, -0.0, 1)]),
    "nearly-cancelling": ("A small change of slope is a change.", [(1, -1, 1), (1, -1, 2.0**-30 - 1)]),
    "close-joints": ("Close joints are distinct.", [(1, -1, 1), (1, -1 - _NEAR, 1)]),
    "close-and-opposite": ("Close joints do not cancel.", [(1, -1, 1), (1, -1 - _NEAR, -1)]),
    "faint-slopes": ("A fixed tolerance on the slope.", _THREE * (1, 1, 1 / _FAR)),
    "faint-units": ("A fixed tolerance on w.", _THREE * (1 / _FAR, 1 / _FAR, 1)),
    "joints-near-zero": ("A fixed tolerance on x.", _THREE * (1, 2.0**-32, 1)),
    "distant-joints": ("A search over a fixed interval.", [(1, -1000, 1), (2.0**-30, 1, 1), (1, -1, 1)]),
    "huge-joints": ("Joints of every magnitude.", _THREE * (1, _FAR, 1)),
    "steep-units": ("Weights of every magnitude.", _THREE * (_FAR, 1, 1)),
}


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    for name, (trap, units) in _DESIGNS.items():
        case = _case(plan, name, trap, units)
        if (np.abs(units).max() > ORDINARY_SIZE) == extreme and expect(case):
            yield case


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """Small whole numbers make many units coincide and cancel, and exactly so."""
    widths = [8, 16, 17, 33, 64, 65, 129, 256, 299] + [2, 3, 4, 5, 8, 11] * plan.random_cases
    for index, width in enumerate(widths):
        rng = plan.rng(f"random-{index}-{extreme}")
        units = rng.integers(-3, 4, (width, 3)) if index % 3 and width < 256 else rng.uniform(-3, 3, (width, 3))
        scales = np.ldexp(1.0, rng.integers(5, 40, 3)) if extreme else 1
        case = _case(
            plan, f"random-{index}", "Random units.", units * scales, "strided" if index % 5 == 4 else "contiguous"
        )
        if expect(case):
            yield case


def plain_cases(plan: Plan) -> Iterator[Case]:
    return (_case(plan, "", "", _THREE * (1, 1 + index / 8, 1)) for index in count(1))


def _case(plan: Plan, name: str, trap: str, units: ArrayLike, layout: str = "contiguous") -> Case:
    """A pinned width is met by leaving units out, or by adding ones that change nothing."""
    table = np.asarray(units, dtype=np.float64)
    width = plan.declared.sizes.get("hidden", len(table))
    w, b, v = np.vstack([table, np.tile((1.0, 0, 0), (width, 1))])[:width].T
    biases = [b, np.array([0.5])] if plan.declared.use_biases else [np.zeros(width), np.zeros(1)]
    return plan.case(name, trap, {"weights": [w[:, None], v[None, :]], "biases": biases}, layout)
