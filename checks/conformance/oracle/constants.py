"""The Gaussian's Barron seminorm and the Sobolev constant, each as the exponential of a sum of logarithms."""

import numpy as np
from flint import arb, ctx

from checks.conformance.case import Case
from checks.conformance.oracle.balls import Ball
from checks.conformance.oracle.certified import BITS
from checks.conformance.oracle.expected import Expected
from checks.conformance.oracle.plain import Numbers
from checks.conformance.precision import FLOAT64

_ROUNDINGS_PER_LOGARITHM = 6
_OTHER_ROUNDINGS = 32


def expect_constant(case: Case) -> Expected | None:
    """The allowance is the rounding of the logarithms, which can be far larger than their sum."""
    if _diverges(case):
        return Expected({"result": Ball.exactly(np.array(np.inf))})
    with ctx.workprec(BITS):
        logarithms = _logarithms(case)
        value = float(sum(logarithms, arb()).exp())
    if not FLOAT64.tiny / FLOAT64.unit < value < FLOAT64.largest:
        return None
    roundings = _OTHER_ROUNDINGS + _ROUNDINGS_PER_LOGARITHM * sum(abs(float(term)) for term in logarithms)
    return Expected({"result": Ball(np.array(value), np.array(roundings * FLOAT64.unit * value))})


def certify_constant(case: Case, expected: Expected) -> dict[str, Numbers]:
    return {"result": np.array(arb.pos_inf() if _diverges(case) else sum(_logarithms(case), arb()).exp())}


def _diverges(case: Case) -> bool:
    return case.function == "sobolev_constant" and case["s"] <= case["d"] / 2 + 1


def _logarithms(case: Case) -> list[arb]:
    half = arb(case["d"]) / 2
    if case.function == "gaussian_barron_norm":
        return [arb(2).log() / 2, (half + 0.5).lgamma(), -half.lgamma()]
    s = arb(case["s"])
    # Written with the sphere's area and a beta function, the square has Γ(d/2 + 1) and Γ(d/2) as well.
    square = [half * arb.pi().log(), (half + 1).lgamma(), -half.lgamma(), (s - half - 1).lgamma(), -s.lgamma()]
    return [term / 2 for term in square]
