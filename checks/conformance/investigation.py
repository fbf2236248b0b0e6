"""From the first failing case of a check to the smallest one, confirmed and explained."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from checks.conformance.case import Case
from checks.conformance.cases.drafts import is_ordinary
from checks.conformance.cases.history import OTHER_VALUES, SAME_CALL, alone
from checks.conformance.catalogue import Check
from checks.conformance.diagnosis.causes import likely_cause
from checks.conformance.diagnosis.explanation import Observation
from checks.conformance.judging.attempts import Pass, attempt, observe
from checks.conformance.judging.faults import Fault
from checks.conformance.oracle.answers import expect
from checks.conformance.protocol.adapter import Adapter
from checks.conformance.shrinking.search import Search
from checks.results.conformance import FaultKind

_MOST_FRESH_PROCESSES = 80
_STRAIN_FOR_SHRINKING = 0.5
_OVERFLOW_PROBES = -1, 0.7, 0.45, -0.7, 0.2, 0.01


@dataclass(frozen=True)
class Finding:
    case: Case
    fault: Fault
    cause: str | None = None
    standard_error: str = ""


class Investigator:
    """One for a run. It remembers which functions have failed in a fresh process, and so need no other."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._failed_afresh: set[str] = set()
        self._fresh_processes = 0

    def investigate(self, check: Check, case: Case, fault: Fault) -> Finding | None:
        """None if Arb does not bear the failure out."""
        confirmed = fault.confirmed()
        if confirmed is None:
            return None
        first = Finding(case, confirmed, standard_error=self._adapter.errors())
        may_keep_state = check.plain_cases and fault.kind is not FaultKind.BREAKDOWN and self._adapter.calls > 1
        if not may_keep_state or (case.function in self._failed_afresh and not case.after):
            return self._explained(check, self._shrunk(check, first), first)
        if self._fresh_processes >= _MOST_FRESH_PROCESSES:
            return first
        if self._fails_afresh(check, alone(case), fault):
            self._failed_afresh.add(case.function)
            return self._explained(check, self._shrunk(check, replace(first, case=alone(case))), first)
        return self._with_history(check, first)

    def _with_history(self, check: Check, first: Finding) -> Finding:
        """For a case that is right in a fresh process: find the one earlier call that makes it wrong."""
        for after in filter(None, dict.fromkeys((first.case.after, SAME_CALL, OTHER_VALUES))):
            found = replace(first, case=replace(first.case, after=after))
            if fault := self._fails_afresh(check, found.case, first.fault):
                found = replace(found, fault=fault.confirmed() or first.fault)
                found = self._shrunk(check, found)
                return replace(
                    found, cause=f"state is kept between calls: it is right when asked first, and wrong after {after}"
                )
        return replace(
            first, cause="the answer depends on earlier calls or on chance: a fresh process got this case right"
        )

    def _fails_afresh(self, check: Check, case: Case, like: Fault) -> Fault | None:
        self._fresh_processes += 1
        self._adapter.stop()
        outcome = attempt(check.judge, case, self._adapter)
        return outcome if isinstance(outcome, Fault) and (outcome.kind is like.kind or not case.after) else None

    def _shrunk(self, check: Check, found: Finding) -> Finding:
        # An ordinary case stays ordinary, and one with a single right answer keeps it, so that it can be diagnosed.
        kept = [quality for quality in (expect, is_ordinary) if check.plain_cases and quality(found.case)]
        standard_error = found.standard_error

        def fault_of(candidate: Case) -> Fault | None:
            nonlocal standard_error
            if self._is_strained(candidate) or not all(quality(candidate) for quality in kept):
                return None
            outcome = attempt(check.judge, candidate, self._adapter)
            if not isinstance(outcome, Fault) or outcome.kind is not found.fault.kind:
                return None
            if candidate.after and outcome.kind is not FaultKind.BREAKDOWN:
                # An adapter that keeps state may be remembering other candidates, and not the one earlier call.
                has_restarts_left = self._fresh_processes < _MOST_FRESH_PROCESSES
                return self._fails_afresh(check, candidate, found.fault) if has_restarts_left else None
            if outcome.kind is FaultKind.BREAKDOWN:
                standard_error = self._adapter.errors()
            return outcome

        search = Search(found.case, found.fault, fault_of)
        with np.errstate(all="ignore"):
            check.shrink(search)
        fault = search.fault.confirmed()
        if fault is None or search.case is found.case:
            return found
        if fault.kind is not FaultKind.BREAKDOWN and fault_of(search.case):
            standard_error = self._adapter.errors()
        return Finding(search.case, fault, standard_error=standard_error)

    def _explained(self, check: Check, found: Finding, first: Finding) -> Finding:
        case, fault = found.case, found.fault
        if case.layout != "contiguous" and not self._is_strained(case):
            plain = attempt(check.judge, replace(case, layout="contiguous"), self._adapter)
            if isinstance(plain, Pass):
                return replace(
                    found, cause="the strides are ignored: the same numbers in row order give the right answer"
                )
        expected = expect(case) if fault.answer else None
        if expected is None:
            return found
        probes = (probe for probe in _probes(check, found, first) if not self._is_strained(probe))
        # The loss and the gradient are judged apart, and so explained apart.
        others = (
            observe(probe, self._adapter, lambda name: (name == "loss") == ("loss" in fault.answer)) for probe in probes
        )
        return replace(found, cause=likely_cause([Observation(case, expected, fault.answer), *filter(None, others)]))

    def _is_strained(self, case: Case) -> bool:
        return self._adapter.strain(case.function, case.activation) >= _STRAIN_FOR_SHRINKING


def _probes(check: Check, found: Finding, first: Finding) -> Iterator[Case]:
    """Cases that tell apart causes which agree on one as plain as a shrunk case."""
    yield first.case
    yield from islice(check.plain_cases(), 2) if check.plain_cases else ()
    if found.fault.kind is FaultKind.NOT_FINITE and found.case.activation:
        for factor in _OVERFLOW_PROBES:
            yield _scaled(found.case, factor)


def _scaled(case: Case, factor: float) -> Case:
    return case.mapped(lambda array: case.precision.round(factor * array), "z", "x", "biases")
