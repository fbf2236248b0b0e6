"""Running an adapter's checks, one at a time."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from checks.conformance import CALL_SECONDS, RANDOM_CASES
from checks.conformance.case import Case
from checks.conformance.catalogue import Check, list_checks, matching
from checks.conformance.counterexamples import counterexample
from checks.conformance.investigation import Investigator
from checks.conformance.judging.attempts import Pass, attempt
from checks.conformance.memory import recall, remember
from checks.conformance.profiles import error_profile
from checks.conformance.protocol.adapter import Adapter
from checks.conformance.protocol.messages import Unsupported
from checks.errors import BadInput
from checks.formats.expected_failures import read_expected_failures
from checks.formats.saved_cases import IF_DAMAGED, read_saved_cases, update_saved_cases
from checks.results.conformance import CheckResult, CheckStatus, FaultKind


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    random_cases: int = RANDOM_CASES
    only: tuple[str, ...] = ()
    expected_failures: Path | None = None
    saved_cases: Path | None = None


class Examination:
    """All that the user gave is read and found valid before the first check runs."""

    def __init__(self, adapter: Adapter, settings: Settings) -> None:
        self.adapter, self.settings = adapter, settings
        self.all_checks = list_checks(adapter.offer, settings.seed, settings.random_cases)
        chosen = {check.id for pattern in settings.only for check in matching(self.all_checks, pattern, "--only")}
        self.checks = [check for check in self.all_checks if check.id in chosen or not settings.only]
        listed = read_expected_failures(settings.expected_failures) if settings.expected_failures else {}
        self._expected = {
            check.id for place, pattern in listed.items() for check in matching(self.all_checks, pattern, place)
        }
        self._saved = read_saved_cases(settings.saved_cases) if settings.saved_cases else []
        self._recalled = {check.id: list(self._recall(check)) for check in self.checks}
        self._failing: dict[str, Case] = {}
        self._investigator = Investigator(adapter)

    @property
    def command(self) -> str:
        """The command line that asks the same cases again."""
        options = (
            ("--seed", self.settings.seed, 0),
            ("--cases", self.settings.random_cases, RANDOM_CASES),
            ("--timeout", self.adapter.timeout, CALL_SECONDS),
        )
        given = [word for option, value, usual in options if value != usual for word in (option, str(value))]
        return shlex.join(["shallowcheck", "conform", *self.adapter.target.words, *given])

    def run(self, check: Check) -> CheckResult:
        result = self._judge(check)
        is_broken = result.abandoned or (result.counterexample and result.counterexample.kind is FaultKind.BREAKDOWN)
        if check.profile_case and not is_broken:
            result = replace(result, profile=error_profile(check.profile_case(), self.adapter))
        if check.id not in self._expected:
            return result
        if result.status is CheckStatus.FAILED:
            return replace(result, status=CheckStatus.EXPECTED_FAILURE)
        return replace(result, unexpected_pass=result.status is CheckStatus.PASSED)

    def save_failing_cases(self) -> None:
        if self.settings.saved_cases and self._failing:
            update_saved_cases(self.settings.saved_cases, lambda saved: remember(saved, self._failing))

    def _judge(self, check: Check) -> CheckResult:
        """Ask the cases until one fails."""
        plan = check.plan
        result = CheckResult(
            id=check.id,
            function=plan.function,
            activation=plan.activation,
            dtype=plan.dtype,
            status=CheckStatus.UNSUPPORTED,
        )
        if self.adapter.strain(plan.function, plan.activation) >= 1:
            return replace(result, abandoned=True, note="not run, after too many crashes or time-outs")
        passes, declined = Counter[Pass](), []
        for case in chain(self._recalled[check.id], check.cases()):
            outcome = attempt(check.judge, case, self.adapter)
            if isinstance(outcome, Unsupported):
                declined.append(str(outcome) or "the adapter gave no reason")
            elif isinstance(outcome, Pass):
                passes[outcome] += 1
            elif finding := self._investigator.investigate(check, case, outcome):
                self._failing[check.id] = finding.case
                example = counterexample(finding, case, self.adapter.offer.functions, self.adapter.target.adapter)
                result = replace(
                    result, status=CheckStatus.FAILED, cases=1, counterexample=example, diagnosis=finding.cause
                )
                break
            else:
                passes[Pass.LOOSE] += 1
        return _counted(result, passes, declined)

    def _recall(self, check: Check) -> Iterator[Case]:
        for saved in self._saved:
            try:
                if saved.check == check.id and (case := recall(saved, check.plan)):
                    yield case
            except ValueError as error:
                fault = f"{self.settings.saved_cases} has a malformed case for {check.id}: {error}"
                raise BadInput(f"{fault}. {IF_DAMAGED}") from error


def _counted(result: CheckResult, passes: Counter[Pass], declined: list[str]) -> CheckResult:
    cases = result.cases + passes[Pass.DECISIVE]
    return replace(
        result,
        status=CheckStatus.PASSED if cases and not result.counterexample else result.status,
        cases=cases,
        loose_cases=passes[Pass.LOOSE],
        unsupported_cases=len(declined),
        note=next(iter(declined), "" if cases else "no case could tell right from wrong in this dtype and size"),
    )
