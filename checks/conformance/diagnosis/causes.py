"""Choosing among the possible causes of a failure: the subject's own first, then those that any code can have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from checks.conformance.case import Case
from checks.conformance.declarations import WIDE_SUMS
from checks.conformance.diagnosis.inquiry import Inquiry
from checks.conformance.diagnosis.mistakes import Mistake, Observation, changing, right_answer
from checks.conformance.diagnosis.sizes import triggering_size
from checks.conformance.judging.attempts import Pass
from checks.conformance.precision import Floats, Precision
from checks.results.conformance import FaultKind

_ENOUGH_ENTRIES = 2


def likely_cause(inquiry: Inquiry) -> str | None:
    inquiry = inquiry.in_a_wider_dtype() or inquiry
    searches = _strides, _shape, _narrow_sums, inquiry.case.subject.cause, _factor, _lower_precision, triggering_size
    return inquiry.fault.cause or next(filter(None, (search(inquiry) for search in searches)), None)


def _strides(inquiry: Inquiry) -> str | None:
    case = inquiry.case
    if case.layout == "contiguous" or not isinstance(inquiry.outcome_of(replace(case, layout="contiguous")), Pass):
        return None
    return "the strides are ignored: the same numbers in row order give the right answer"


def _shape(inquiry: Inquiry) -> str | None:
    if inquiry.fault.kind is not FaultKind.SHAPE or not inquiry.observations:
        return None
    for case, expected, answer in inquiry.observations:
        if any(got.size != expected.parts[name].value.size for name, got in answer.items()):
            return None
        reshaped = {name: got.reshape(expected.parts[name].value.shape) for name, got in answer.items()}
        if Observation(case, expected, reshaped).is_wrong:
            return None
    return "the values are right, and only their shape is wrong"


def _narrow_sums(inquiry: Inquiry) -> str | None:
    if inquiry.case.promise != WIDE_SUMS:
        return None
    dtype = inquiry.case.dtype
    overflow = changing(f"a mean overflows because its sum is stored in {dtype} before it is divided", in_dtype=True)
    narrow = changing(f"a sum accumulates in {dtype}, not in float32", narrow_sums=True)
    return inquiry.first_to_reproduce([narrow] if inquiry.fault.kind is FaultKind.VALUE else [overflow, narrow])


def _factor(inquiry: Inquiry) -> str | None:
    """One wrong factor in every entry. It must show in every answer, not hide in some."""
    observations = inquiry.observations
    if not (inquiry.fault.answer and observations) or not all(observation.is_wrong for observation in observations):
        return None
    return inquiry.first_to_reproduce([*_constant_factor(observations[0]), *_size_factors(inquiry.case)])


def _constant_factor(observation: Observation) -> Iterator[Mistake]:
    """Read off the largest entry."""
    _, expected, answer = observation
    name = max(answer, key=lambda name: np.abs(expected.parts[name].value).max(initial=0))
    truth = expected.parts[name].value
    if truth.shape == answer[name].shape and truth.any() and np.isfinite([truth, answer[name]]).all():
        largest = np.abs(truth).argmax()
        factor = float(answer[name].flat[largest]) / float(truth.flat[largest])
        shown = f"1 {'+' if factor > 1 else '−'} {abs(factor - 1):.3g}" if abs(factor - 1) < 1e-4 else f"{factor:.6g}"
        what = f"the {name}" if truth.ndim == 0 else "every entry"
        yield Mistake(f"{what} is multiplied by {shown}", partial(_multiplied, factor))


def _size_factors(case: Case) -> Iterator[Mistake]:
    for axis in case.subject.sizes(case):
        for verb, power in (("multiplied", 1), ("divided", -1)):
            yield Mistake(f"every entry is {verb} by the number of {axis}", partial(_times_size, axis, power))


def _times_size(axis: str, power: int, case: Case) -> dict[str, Floats]:
    return _multiplied(case.subject.sizes(case)[axis] ** power, case)


def _multiplied(factor: float, case: Case) -> dict[str, Floats]:
    return {name: factor * part for name, part in right_answer(case).items()}


def _lower_precision(inquiry: Inquiry) -> str | None:
    """Answers that are all numbers of a shorter format, which the right ones are not, and right for that format."""
    for lower in reversed(inquiry.case.precision.lossy_others):
        if (
            inquiry.fault.answer
            and lower.bits < inquiry.case.precision.bits
            and _are_short(inquiry.observations, lower)
        ):
            return f"lower precision inside: the results are {lower.name} numbers, right to that precision"
    return None


def _are_short(observations: Sequence[Observation], lower: Precision) -> bool:
    shortened = 0
    for case, expected, answer in observations:
        for name, got in answer.items():
            truth, allowance = expected.parts[name]
            allowance = (allowance / case.precision.unit + 2 * np.abs(truth)) * lower.unit + lower.tiny
            is_short = got.shape == truth.shape and np.array_equal(lower.round(got), got)
            if not is_short or np.any(np.abs(got - truth) > allowance):
                return False
            shortened += int(np.count_nonzero(lower.round(truth) != truth))
    return shortened >= _ENOUGH_ENTRIES
