"""Comparing an answer with the oracle's, entry by entry."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from flint import ctx

from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.arithmetic.plain import ARB_BITS
from checks.conformance.case import Case
from checks.conformance.expected import Expected, certify, expect
from checks.conformance.judging.faults import Ask, Fault
from checks.conformance.judging.unpacking import aspect_of, parts_in, unpack
from checks.conformance.precision import FLOAT64, Floats, Precision
from checks.results.conformance import Discrepancy, FaultKind


def judge_values(case: Case, ask: Ask, aspect: str | None = None) -> bool:
    """Judge the answer, or one aspect of it."""
    expected = expect(case)
    if expected is None:
        return False
    answer = unpack(case, ask(case), parts_in(case, expected.parts, aspect))
    parts = {name: expected.parts[name] for name in answer}
    for name, (value, _) in parts.items():
        if answer[name].shape != value.shape:
            raise Fault(
                FaultKind.SHAPE, case.subject.wrong_shape(name, answer[name], value), _alike(case, name, answer)
            )
    if case.slack:
        parts = {name: Bounded(value, radius + case.slack) for name, (value, radius) in parts.items()}
    if not all((np.abs(answer[name] - value) <= radius).all() for name, (value, radius) in parts.items()):
        shares = {name: error_shares(answer[name], truth, case.precision) for name, truth in parts.items()}
        if any((share > 1).any() for share in shares.values()):
            raise _worst(case, expected, answer, shares)
    return expected.vague.isdisjoint(parts)


def error_shares(got: Floats, truth: Bounded, precision: Precision) -> Floats:
    """Each error as a multiple of its allowance: infinite only where the entry is wrongly infinite or NaN."""
    with np.errstate(all="ignore"):
        # A program may print a float32 by its shortest digits, which name it but do not equal it.
        error = np.minimum(np.abs(got - truth.value), np.abs(precision.round(got) - truth.value))
        shares = np.where(np.isfinite(got), np.fmin(error / truth.radius, FLOAT64.largest), np.inf)
    return np.where((error == 0) | (got == truth.value) | (np.isnan(got) & np.isnan(truth.value)), 0, shares)


def describe(entry: str, got: float, should_be: float, allowed: float) -> tuple[str, Discrepancy]:
    """A sentence and a record for one wrong entry, with digits enough to tell the two numbers apart."""
    error, digits = abs(got - should_be), 10
    if math.isfinite(error) and error > 0:
        digits = min(17, max(digits, 3 + math.ceil(math.log10(max(abs(got), abs(should_be)) / error))))
    shown = [f"{number + 0.0:.{digits}g}" for number in (got, should_be)]
    sizes = f"off by {error:.3g}; " if math.isfinite(error) else ""
    # One digit could round the allowance up past the error.
    limit = f"{allowed:.3g}" if error < 2 * allowed or 1 <= allowed < 1000 else f"{allowed:.1g}"
    allowance = "" if math.isnan(should_be) else f" ({sizes}allowed error {limit})"
    numbers = {"got": got, "should_be": should_be, "error": error, "allowed": allowed}
    discrepancy = Discrepancy(entry=entry, **{name: repr(number) for name, number in numbers.items()})
    return f"{entry} is {shown[0]}; it should be {shown[1]}{allowance}", discrepancy


def entry_name(part: str, index: tuple[int, ...]) -> str:
    return part + "".join(f"[{position}]" for position in index)


def _worst(case: Case, expected: Expected, answer: Mapping[str, Floats], shares: Mapping[str, Floats]) -> Fault:
    name = max(shares, key=lambda name: shares[name].max(initial=0))
    index = tuple(map(int, np.unravel_index(shares[name].argmax(), shares[name].shape)))
    value, allowed = (float(numbers[index]) for numbers in expected.parts[name])
    got = float(answer[name][index])
    kind = FaultKind.VALUE if math.isfinite(got) else FaultKind.NOT_FINITE

    def against(truth: float, recheck: Callable[[], Fault | None] | None = None) -> Fault:
        message, discrepancy = describe(entry_name(name, index), got, truth, allowed)
        return Fault(kind, message, _alike(case, name, answer), (name, index), discrepancy, recheck)

    def recheck() -> Fault | None:
        truth = certify(case, expected)[name][index]
        with ctx.workprec(ARB_BITS):
            is_too_far = abs(truth - got) > allowed + case.slack
            is_wrong = is_too_far if kind is FaultKind.VALUE else abs(truth) <= case.precision.largest
        return against(float(truth)) if is_wrong else None

    # That NaN gives NaN needs no arithmetic.
    return against(value, None if math.isnan(value) else recheck)


def _alike(case: Case, name: str, answer: Mapping[str, Floats]) -> dict[str, Floats]:
    """The parts that are explained together with the named one."""
    return {other: part for other, part in answer.items() if aspect_of(case, other) == aspect_of(case, name)}
