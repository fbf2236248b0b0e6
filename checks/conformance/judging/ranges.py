"""Judging whether an answer stays within its function's range."""

import numpy as np

from checks.conformance.case import Case
from checks.conformance.expected import expect
from checks.conformance.judging.faults import Ask, Fault
from checks.conformance.judging.unpacking import as_array
from checks.conformance.judging.values import entry_name, error_shares
from checks.results.conformance import FaultKind


def judge_range(case: Case, ask: Ask) -> bool:
    """NaN is left to the checks of values."""
    expected = expect(case)
    if expected is None:
        return False
    ((name, truth),) = expected.parts.items()
    got = as_array(name, ask(case), truth.value.shape)
    low, high = case.subject.bounds(case)
    excess = np.nan_to_num(np.maximum(low - got, got - high), nan=0)
    if excess.max() <= case.slack:
        return True
    index = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape)))
    bound = f"below {low:g}" if got[index] < low else f"above {high:g}"
    is_rounding = error_shares(got, truth, case.precision)[index] <= 1
    raise Fault(
        FaultKind.VALUE,
        f"{entry_name(name, index)} is {float(got[index])!r}, and {case.variant} is never {bound}",
        entry=(name, index),
        cause="rounding carries the result out of its range, and nothing clamps it" if is_rounding else None,
    )
