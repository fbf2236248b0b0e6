"""Comparing an answer with the oracle's, entry by entry."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from flint import ctx

from checks.conformance.case import Case
from checks.conformance.judging.faults import Ask, Fault
from checks.conformance.judging.unpacking import unpack
from checks.conformance.oracle.answers import certify, expect
from checks.conformance.oracle.balls import Ball
from checks.conformance.oracle.certified import BITS
from checks.conformance.oracle.expected import Expected
from checks.conformance.precision import FLOAT64, Floats, Precision
from checks.results.conformance import Discrepancy, FaultKind

_MOST_LISTED = 6


def judge_values(case: Case, ask: Ask, concerns: Callable[[str], bool] = lambda name: True) -> bool:
    """Judge those parts of the answer that the check concerns."""
    expected = expect(case)
    if expected is None:
        return False
    parts = {name: ball for name, ball in expected.parts.items() if concerns(name)}
    answer = unpack(case, ask(case), parts)
    for name, ball in parts.items():
        if answer[name].shape != ball.value.shape:
            raise Fault(FaultKind.SHAPE, _shape_message(case, name, answer[name], ball.value), answer)
    if not all((np.abs(answer[name] - value) <= radius).all() for name, (value, radius) in parts.items()):
        shares = {name: error_shares(answer[name], ball, case.precision) for name, ball in parts.items()}
        if any((share > 1).any() for share in shares.values()):
            raise _worst(case, expected, answer, shares)
    return expected.vague.isdisjoint(parts)


judge_loss = partial(judge_values, concerns=lambda name: name == "loss")
judge_gradient = partial(judge_values, concerns=lambda name: name != "loss")


def error_shares(got: Floats, ball: Ball, precision: Precision) -> Floats:
    """Each error as a multiple of its allowance: infinite only where the entry is wrongly infinite or NaN."""
    with np.errstate(all="ignore"):
        # A program may print a float32 by its shortest digits, which name it but do not equal it.
        error = np.minimum(np.abs(got - ball.value), np.abs(precision.round(got) - ball.value))
        shares = np.where(np.isfinite(got), np.fmin(error / ball.radius, FLOAT64.largest), np.inf)
    return np.where((error == 0) | (got == ball.value), 0, shares)


def describe(entry: str, got: float, should_be: float, allowed: float) -> tuple[str, Discrepancy]:
    """A sentence and a record for one wrong entry, with digits enough to tell the two numbers apart."""
    error, digits = abs(got - should_be), 10
    if math.isfinite(error) and error > 0:
        digits = min(17, max(digits, 3 + math.ceil(math.log10(max(abs(got), abs(should_be)) / error))))
    shown = [f"{number + 0.0:.{digits}g}" for number in (got, should_be)]
    sizes = f"off by {error:.3g}; " if math.isfinite(error) else ""
    message = f"{entry} is {shown[0]}; it should be {shown[1]} ({sizes}allowed error {allowed:.1g})"
    numbers = {"got": got, "should_be": should_be, "error": error, "allowed": allowed}
    return message, Discrepancy(entry=entry, **{name: repr(number) for name, number in numbers.items()})


def _worst(case: Case, expected: Expected, answer: Mapping[str, Floats], shares: Mapping[str, Floats]) -> Fault:
    name = max(shares, key=lambda name: shares[name].max(initial=0))
    index = tuple(map(int, np.unravel_index(shares[name].argmax(), shares[name].shape)))
    got, allowed = float(answer[name][index]), float(expected.parts[name].radius[index])
    kind = FaultKind.VALUE if math.isfinite(got) else FaultKind.NOT_FINITE

    def against(truth: float, recheck: Callable[[], Fault | None] | None = None) -> Fault:
        entry = name + "".join(f"[{position}]" for position in index)
        message, discrepancy = describe(entry, got, truth, allowed)
        return Fault(kind, message, answer, (name, index), discrepancy, recheck)

    def recheck() -> Fault | None:
        truth = certify(case, expected)[name][index]
        with ctx.workprec(BITS):
            is_wrong = abs(truth - got) > allowed if kind is FaultKind.VALUE else abs(truth) <= case.precision.largest
        return against(float(truth)) if is_wrong else None

    return against(float(expected.parts[name].value[index]), recheck)


def _shape_message(case: Case, name: str, got: Floats, truth: Floats) -> str:
    if case.function == "joints" and got.ndim == 1 and max(got.size, truth.size) <= _MOST_LISTED:
        return f"the joints are {got.tolist()}; they should be {truth.tolist()}"
    return f"{name} has shape {got.shape}; it should have shape {truth.shape}"
