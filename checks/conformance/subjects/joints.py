"""The joints of a ReLU network with one input, in exact rationals. A unit (w, b, v) is v·relu(w·x + b)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count, pairwise

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from checks.conformance.arguments import Layers
from checks.conformance.arithmetic.interface import Bounded, Numbers
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import ORDINARY_SIZE
from checks.conformance.diagnosis.mistakes import Mistake, giving, right_answer
from checks.conformance.expected import Expected, expect
from checks.conformance.precision import FLOAT64, Floats
from checks.conformance.shrinking import Indices, Search, selections, smaller_sizes
from checks.conformance.subject import Subject
from checks.conformance.subjects.networks.shapes import are_chained, widths_of

_RESOLUTION = Fraction(1, 2**40)
_ROUNDINGS = 8
_MOST_LISTED = 6
_MOST_UNITS_DROPPED_IN_TURN = 40
_NEAR = 2.0**-36
_FAR = 2.0**100
_THREE = np.array([(1, -2, 1), (-3, -1, 2), (2, -1, -1.5)])
_TRAPS: dict[str, tuple[str, ArrayLike]] = {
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


class Joints(Subject):
    function = "joints"
    arguments = Layers("weights", 2), Layers("biases", 1, factor=-0.5)
    takes_dtypes = needs_parameter_names = False

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        for name, (trap, units) in _TRAPS.items():
            case = _case(plan, name, trap, units)
            if (np.abs(units).max() > ORDINARY_SIZE) == extreme and expect(case):
                yield case

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        """Small whole numbers make many units coincide and cancel, and exactly so."""
        widths = [8, 16, 17, 33, 64, 65, 129, 256, 299] + [2, 3, 4, 5, 8, 11] * plan.random_cases
        for index, width in enumerate(widths):
            rng = plan.rng(f"random-{index}-{extreme}")
            units = rng.integers(-3, 4, (width, 3)) if index % 3 and width < 256 else rng.uniform(-3, 3, (width, 3))
            scales = np.ldexp(1.0, rng.integers(5, 40, 3)) if extreme else 1
            layout = "strided" if index % 5 == 4 else "contiguous"
            case = _case(plan, f"random-{index}", "Random units.", units * scales, layout)
            if expect(case):
                yield case

    def plain_cases(self, plan: Plan) -> Iterator[Case]:
        return (_case(plan, "", "", _THREE * (1, 1 + index / 8, 1)) for index in count(1))

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        searching = () if extreme else self.searching_cases(plan, extreme=False)
        return chain(
            self.designed_cases(plan, extreme=extreme), (replace(case, layout="contiguous") for case in searching)
        )

    def expect(self, case: Case) -> Expected | None:
        """None where rounding could decide whether two joints are distinct, or whether the slope changes at one."""
        changes = _slope_changes(case)
        is_crowded = any(right - left < _RESOLUTION * abs(right) for left, right in pairwise(sorted(changes)))
        if is_crowded or not all(map(_is_clear, changes.values())):
            return None
        joints = np.array([float(joint) for joint in _joints(changes)])
        return Expected({"result": Bounded(joints, _ROUNDINGS * FLOAT64.unit * np.abs(joints))})

    def certify(self, case: Case, expected: Expected) -> dict[str, Numbers]:
        joints = _joints(_slope_changes(case))
        return {"result": np.array([arb(joint.numerator) / joint.denominator for joint in joints])}

    def is_consistent(self, case: Case) -> bool:
        widths = widths_of(case)
        return are_chained(case) and len(widths) == 3 and widths[::2] == (1, 1)

    def suits(self, case: Case) -> bool:
        width, has_biases = widths_of(case)[1], any(map(np.any, case["biases"]))
        return case.declared.sizes.get("hidden", width) == width and (case.declared.use_biases or not has_biases)

    def size_in_words(self, case: Case) -> str:
        return f"1-{widths_of(case)[1]}-1 network"

    def shrink(self, search: Search) -> None:
        if "hidden" not in search.case.declared.sizes:
            search.descend(_fewer_units)
        search.simplify("biases" if search.case.declared.use_biases else "", "weights")

    def wrong_shape(self, name: str, got: Floats, truth: Floats) -> str:
        if got.ndim == 1 and max(got.size, truth.size) <= _MOST_LISTED:
            return f"the joints are {got.tolist()}; they should be {truth.tolist()}"
        return super().wrong_shape(name, got, truth)

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        yield giving("the joints are at b/w, not at −b/w", lambda case: np.sort(-right_answer(case)["result"]))
        yield giving("the joints are in descending order", lambda case: right_answer(case)["result"][::-1])
        yield giving("the joints are left in the order of the units", _crossings)
        yield giving("units that cancel are still counted", lambda case: np.unique(_crossings(case)))
        yield giving("a joint is listed once for each of its units", lambda case: np.sort(_crossings(case)))
        unused = "units with an outer weight of zero are counted"
        yield giving(unused, lambda case: np.unique(_crossings(case, with_unused=True)))


def _slope_changes(case: Case) -> dict[Fraction, list[Fraction]]:
    """What each unit adds to the slope, as x passes the point at which the unit switches."""
    changes = defaultdict(list)
    for w, b, v in zip(case["weights"][0][:, 0], case["biases"][0], case["weights"][1][0], strict=True):
        if w and v:
            changes[-Fraction(b) / Fraction(w)].append(Fraction(v) * abs(Fraction(w)))
    return changes


def _joints(changes: dict[Fraction, list[Fraction]]) -> list[Fraction]:
    return sorted(joint for joint, terms in changes.items() if sum(terms))


def _is_clear(terms: list[Fraction]) -> bool:
    """Whether a float sum of the terms, in any order, is zero exactly when their true sum is."""
    total = sum((abs(term) for term in terms), Fraction())
    if sum(terms):
        return bool(abs(sum(terms, Fraction())) > _RESOLUTION * total)
    return bool(total * max(term.denominator for term in terms) < 2**FLOAT64.bits)


def _crossings(case: Case, *, with_unused: bool = False) -> Floats:
    w, b, v = case["weights"][0][:, 0], case["biases"][0], case["weights"][1][0]
    live = (w != 0) & ((v != 0) | with_unused)
    return np.asarray(-b[live] / w[live])


def _case(plan: Plan, name: str, trap: str, units: ArrayLike, layout: str = "contiguous") -> Case:
    """A pinned width is met by leaving units out, or by adding ones that change nothing."""
    table = np.asarray(units, dtype=np.float64)
    width = plan.declared.sizes.get("hidden", len(table))
    w, b, v = np.vstack([table, np.tile((1.0, 0, 0), (width, 1))])[:width].T
    biases = [b, np.array([0.5])] if plan.declared.use_biases else [np.zeros(width), np.zeros(1)]
    return plan.case(name, trap, {"weights": [w[:, None], v[None, :]], "biases": biases}, layout)


def _fewer_units(case: Case) -> Iterator[Case]:
    (inner, outer), (bias, offset) = case["weights"], case["biases"]

    def keeping(kept: Indices) -> Case:
        return case.having(weights=[inner[kept], outer[:, kept]], biases=[bias[kept], offset])

    for fewer in smaller_sizes(len(bias)):
        yield from map(keeping, selections(len(bias), fewer))
    if 1 < len(bias) <= _MOST_UNITS_DROPPED_IN_TURN:
        yield from (keeping(np.delete(np.arange(len(bias)), unit)) for unit in range(len(bias)))
