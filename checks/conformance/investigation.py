"""From the first failing case of a check to the smallest one, confirmed and explained."""

from dataclasses import dataclass, replace

from checks.conformance.case import Case
from checks.conformance.catalogue import Check
from checks.conformance.diagnosis.causes import likely_cause
from checks.conformance.diagnosis.inquiry import Inquiry
from checks.conformance.expected import expect
from checks.conformance.history import OTHER_VALUES, SAME_CALL, alone, narrower_calls
from checks.conformance.judging.attempts import Outcome, attempt
from checks.conformance.judging.faults import Fault
from checks.conformance.protocol.implementation import Implementation
from checks.conformance.shrinking import Search
from checks.results.conformance import FaultKind

_MOST_FRESH_STARTS = 80


@dataclass(frozen=True)
class Finding:
    case: Case
    fault: Fault
    cause: str | None = None
    standard_error: str = ""
    needs_other_checks: bool = False


class Investigator:
    """One for a run. It remembers in which dtypes a function has failed after a fresh start, and needs no other."""

    def __init__(self, implementation: Implementation, *, is_strict: bool) -> None:
        self._implementation, self._is_strict = implementation, is_strict
        self._failed_afresh: set[tuple[str, str]] = set()
        self._fresh_starts = 0

    def outcome(self, check: Check, case: Case) -> Outcome:
        return attempt(check.judge, case, self._implementation, is_strict=self._is_strict)

    def investigate(self, check: Check, case: Case, fault: Fault) -> Finding | None:
        """None if Arb does not bear the failure out."""
        confirmed = fault.confirmed()
        if confirmed is None:
            return None
        first = Finding(case, confirmed, standard_error=self._implementation.errors())
        is_alone = self._implementation.calls <= 1 or fault.kind is FaultKind.BREAKDOWN
        has_failed_afresh = (case.function, case.dtype) in self._failed_afresh and not case.after
        if is_alone or case.subject.false_alarm_rate or has_failed_afresh:
            return self._explained(check, self._shrunk(check, first), first)
        if self._fresh_starts >= _MOST_FRESH_STARTS:
            return first
        if self._fails_afresh(check, alone(case), fault):
            self._failed_afresh.add((case.function, case.dtype))
            return self._explained(check, self._shrunk(check, replace(first, case=alone(case))), first)
        return self._with_history(check, first)

    def _with_history(self, check: Check, first: Finding) -> Finding:
        """For a case that is right after a fresh start: find the one earlier call that makes it wrong."""
        narrower = narrower_calls(first.case)
        for after in filter(None, dict.fromkeys((first.case.after, SAME_CALL, OTHER_VALUES, *narrower))):
            found = replace(first, case=replace(first.case, after=after))
            if fault := self._fails_afresh(check, found.case, first.fault):
                found = self._shrunk(check, replace(found, fault=fault.confirmed() or first.fault))
                cause = f"state is kept between calls: it is right when asked first, and wrong after {after}"
                return replace(found, cause=cause, needs_other_checks=after in narrower)
        cause = "the answer depends on earlier calls or on chance: asked alone, it was right"
        return replace(first, cause=cause, needs_other_checks=True)

    def _fails_afresh(self, check: Check, case: Case, like: Fault) -> Fault | None:
        self._fresh_starts += 1
        self._implementation.stop()
        outcome = self.outcome(check, case)
        return outcome if isinstance(outcome, Fault) and (outcome.kind is like.kind or not case.after) else None

    def _shrunk(self, check: Check, found: Finding) -> Finding:
        subject = found.case.subject
        # An ordinary case stays ordinary, and one with a single right answer keeps it, so that it can be diagnosed.
        kept = [quality for quality in (expect, subject.is_ordinary) if quality(found.case)]
        standard_error = found.standard_error

        def fault_of(candidate: Case) -> Fault | None:
            nonlocal standard_error
            if not self._implementation.can_afford(candidate) or not all(quality(candidate) for quality in kept):
                return None
            outcome = self.outcome(check, candidate)
            if not isinstance(outcome, Fault) or outcome.kind is not found.fault.kind:
                return None
            if candidate.after and outcome.kind is not FaultKind.BREAKDOWN:
                # An adapter that keeps state may be remembering other candidates, and not the one earlier call.
                has_restarts_left = self._fresh_starts < _MOST_FRESH_STARTS
                return self._fails_afresh(check, candidate, found.fault) if has_restarts_left else None
            if outcome.kind is FaultKind.BREAKDOWN:
                standard_error = self._implementation.errors()
            return outcome

        search = Search(found.case, found.fault, fault_of)
        subject.shrink(search)
        fault = search.fault.confirmed()
        if fault is None or search.case is found.case:
            return found
        if fault.kind is not FaultKind.BREAKDOWN and fault_of(search.case):
            standard_error = self._implementation.errors()
        return Finding(search.case, fault, standard_error=standard_error)

    def _explained(self, check: Check, found: Finding, first: Finding) -> Finding:
        def outcome_of(case: Case) -> Outcome | None:
            return self.outcome(check, case) if self._implementation.can_afford(case) else None

        inquiry = Inquiry(check.plan, found.case, found.fault, first.case, self._implementation, outcome_of)
        return replace(found, cause=likely_cause(inquiry))
