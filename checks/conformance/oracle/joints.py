"""The joints of a ReLU network with one input, in exact rationals."""

from collections import defaultdict
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import arb

from checks.conformance.case import Case
from checks.conformance.oracle.balls import Ball
from checks.conformance.oracle.expected import Expected
from checks.conformance.oracle.plain import Numbers
from checks.conformance.precision import FLOAT64

_RESOLUTION = Fraction(1, 2**40)
_ROUNDINGS = 8


def expect_joints(case: Case) -> Expected | None:
    """None where rounding could decide whether two joints are distinct, or whether the slope changes at one."""
    changes = _slope_changes(case)
    is_crowded = any(right - left < _RESOLUTION * abs(right) for left, right in pairwise(sorted(changes)))
    if is_crowded or not all(map(_is_clear, changes.values())):
        return None
    joints = np.array([float(joint) for joint in _joints(changes)])
    return Expected({"result": Ball(joints, _ROUNDINGS * FLOAT64.unit * np.abs(joints))})


def certify_joints(case: Case, expected: Expected) -> dict[str, Numbers]:
    return {"result": np.array([arb(joint.numerator) / joint.denominator for joint in _joints(_slope_changes(case))])}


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
