"""Running an implementation's checks, one at a time."""

import math
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from checks.conformance import CALL_SECONDS, RANDOM_CASES
from checks.conformance.case import Case
from checks.conformance.catalogue import Check, in_batches, list_checks, matching
from checks.conformance.counterexamples import counterexample
from checks.conformance.investigation import Investigator
from checks.conformance.judging.attempts import Pass
from checks.conformance.judging.faults import Declined, Unsupported
from checks.conformance.profiles import error_profile
from checks.conformance.protocol.implementation import Implementation
from checks.conformance.saved_cases import as_saved, recall, remember
from checks.errors import BadInput
from checks.formats.expected_failures import read_expected_failures
from checks.formats.saved_cases import IF_DAMAGED, SavedCase, read_saved_cases, update_saved_cases
from checks.results.conformance import CheckResult, CheckStatus, FaultKind


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    random_cases: int = RANDOM_CASES
    only: tuple[str, ...] = ()
    is_strict: bool = False
    is_quick: bool = False
    expected_failures: Path | None = None
    saved_cases: Path | None = None


class Runner:
    """All that the user gave is read and found valid before the first check runs."""

    def __init__(self, implementation: Implementation, settings: Settings) -> None:
        self.implementation, self.settings = implementation, settings
        self.all_checks = list_checks(
            implementation.offer, settings.seed, settings.random_cases, is_quick=settings.is_quick
        )
        chosen = {check.id for pattern in settings.only for check in matching(self.all_checks, pattern, "--only")}
        self.checks = [check for check in self.all_checks if check.id in chosen or not settings.only]
        self.batches = in_batches(self.checks)
        self.running_order = list(chain.from_iterable(self.batches))
        self._bounds: dict[str, float] = {}
        for listed in read_expected_failures(settings.expected_failures) if settings.expected_failures else ():
            for check in matching(self.all_checks, listed.pattern, listed.place):
                self._bounds[check.id] = min(listed.bound, self._bounds.get(check.id, math.inf))
        self._saved = read_saved_cases(settings.saved_cases) if settings.saved_cases else []
        self._recalled = {check.id: list(self._recall(check)) for check in self.checks}
        self.failing: dict[str, SavedCase] = {}
        self._investigator = Investigator(implementation, is_strict=settings.is_strict)

    @property
    def command(self) -> str:
        """The command line that asks the same cases again; empty if there is none."""
        options = (
            ("--seed", self.settings.seed, 0),
            ("--cases", self.settings.random_cases, RANDOM_CASES),
            ("--timeout", self.implementation.timeout, CALL_SECONDS),
        )
        given = [word for option, value, usual in options if value != usual for word in (option, str(value))]
        flags = {"--strict": self.settings.is_strict, "--quick": self.settings.is_quick}
        given += [flag for flag, is_set in flags.items() if is_set]
        words = self.implementation.words
        return shlex.join(["shallowcheck", "conform", *words, *given]) if words else ""

    @np.errstate(all="ignore")
    def run(self, check: Check) -> CheckResult:
        result = self._judge(check)
        if check.id in self._bounds:
            result = self._as_expected(check, result, self._bounds[check.id])
        is_broken = result.abandoned or (result.counterexample and result.counterexample.kind is FaultKind.BREAKDOWN)
        return result if is_broken else replace(result, profile=error_profile(check, self.implementation))

    def save_failing_cases(self) -> None:
        if self.settings.saved_cases and self.failing:
            update_saved_cases(self.settings.saved_cases, lambda saved: remember(saved, self.failing.values()))

    def _as_expected(self, check: Check, result: CheckResult, bound: float) -> CheckResult:
        """The result of a check that is expected to fail by no more than the bound."""
        if result.status is not CheckStatus.FAILED:
            # A quick run may not have asked the shape that fails.
            return replace(result, unexpected_pass=result.status is CheckStatus.PASSED and not self.settings.is_quick)
        if bound == math.inf:
            return replace(result, status=CheckStatus.EXPECTED_FAILURE)
        # The first failure says nothing of the largest error, so every case is asked again with the bound excused.
        beyond = self._judge(check, slack=bound)
        if beyond.counterexample:
            message = f"{beyond.counterexample.message}; it is expected to fail, but by no more than {bound:g}"
            return replace(beyond, counterexample=replace(beyond.counterexample, message=message))
        return result if beyond.abandoned else replace(result, status=CheckStatus.EXPECTED_FAILURE, cases=beyond.cases)

    def _judge(self, check: Check, slack: float = 0.0) -> CheckResult:
        """Ask the cases until one fails."""
        plan, function = check.plan, check.plan.subject.function
        result = CheckResult(
            id=check.id, function=function, activation=plan.variant, dtype=plan.dtype, status=CheckStatus.UNSUPPORTED
        )
        if self.implementation.strain(function, plan.variant) >= 1:
            return replace(result, abandoned=True, note="not run, after too many crashes or time-outs")
        passes, unjudged = Counter[Pass](), []
        for made in chain(self._recalled[check.id], check.cases()):
            case = replace(made, slack=slack) if slack else made
            outcome = self._investigator.outcome(check, case)
            if isinstance(outcome, Unsupported):
                unjudged.append(outcome)
            elif isinstance(outcome, Pass):
                passes[outcome] += 1
            elif finding := self._investigator.investigate(check, case, outcome):
                self.failing[check.id] = as_saved(check.id, finding.case)
                example = counterexample(finding, case, self.implementation)
                result = replace(
                    result, status=CheckStatus.FAILED, cases=1, counterexample=example, diagnosis=finding.cause
                )
                break
            else:
                passes[Pass.LOOSE] += 1
        return _counted(check, result, passes, unjudged)

    def _recall(self, check: Check) -> Iterator[Case]:
        for saved in self._saved:
            try:
                if saved.check == check.id and (case := recall(saved, check.plan)):
                    yield case
            except ValueError as error:
                fault = f"{self.settings.saved_cases} has a malformed case for {check.id}: {error}"
                raise BadInput(f"{fault}. {IF_DAMAGED}") from error


def _counted(check: Check, result: CheckResult, passes: Counter[Pass], unjudged: list[Unsupported]) -> CheckResult:
    cases = result.cases + passes[Pass.DECISIVE]
    note = "" if cases else check.plan.subject.why_not_asked(check.plan)
    if unjudged:
        note = str(unjudged[0]) or "the adapter gave no reason"
    return replace(
        result,
        status=CheckStatus.PASSED if cases and not result.counterexample else result.status,
        cases=cases,
        loose_cases=passes[Pass.LOOSE],
        unsupported_cases=len(unjudged),
        declined_cases=sum(isinstance(reason, Declined) for reason in unjudged),
        note=note,
    )
