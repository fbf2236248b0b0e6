"""Running an adapter's checks, one at a time."""

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from checks.conformance import CALL_SECONDS, RANDOM_CASES
from checks.conformance.case import Case
from checks.conformance.catalogue import Check, list_checks, matching
from checks.conformance.counterexamples import counterexample
from checks.conformance.investigation import Investigator
from checks.conformance.judging.attempts import Pass, attempt
from checks.conformance.judging.faults import Fault
from checks.conformance.judging.unpacking import as_array
from checks.conformance.judging.values import error_shares
from checks.conformance.memory import recall, remember
from checks.conformance.oracle.answers import expect
from checks.conformance.protocol.adapter import Adapter
from checks.conformance.protocol.messages import Refusal, Unsupported
from checks.errors import BadInput
from checks.formats.expected_failures import read_expected_failures
from checks.formats.saved_cases import read_saved_cases, write_saved_cases
from checks.results.conformance import CheckResult, CheckStatus, ErrorSample, FaultKind
from checks.running.conversation import Breakdown

_PROFILE_SAMPLES = 32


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
            result = replace(result, profile=self._profile(check.profile_case()))
        if check.id not in self._expected:
            return result
        if result.status is CheckStatus.FAILED:
            return replace(result, status=CheckStatus.EXPECTED_FAILURE)
        return replace(result, unexpected_pass=result.status is CheckStatus.PASSED)

    def save_failing_cases(self) -> None:
        if self.settings.saved_cases and self._failing:
            write_saved_cases(self.settings.saved_cases, remember(self._saved, self._failing))

    def _judge(self, check: Check) -> CheckResult:
        """Ask the cases until one fails."""
        plan, tally, reason = check.plan, Counter[object](), ""

        def result(status: CheckStatus, **details: object) -> CheckResult:
            counted = CheckResult(
                id=check.id,
                function=plan.function,
                activation=plan.activation,
                dtype=plan.dtype,
                status=status,
                cases=tally[Pass.DECISIVE] + (status is CheckStatus.FAILED),
                loose_cases=tally[Pass.LOOSE],
                unsupported_cases=tally[Unsupported],
                note=reason,
            )
            return replace(counted, **details)  # type: ignore[arg-type]

        if self.adapter.strain(plan.function, plan.activation) >= 1:
            return result(CheckStatus.UNSUPPORTED, abandoned=True, note="not run, after too many crashes or time-outs")
        for case in chain(self._recalled[check.id], check.cases()):
            outcome = attempt(check.judge, case, self.adapter)
            if isinstance(outcome, Unsupported):
                tally[Unsupported] += 1
                reason = reason or str(outcome) or "the adapter does not support it"
            elif not isinstance(outcome, Fault):
                tally[outcome] += 1
            elif finding := self._investigator.investigate(check, case, outcome):
                self._failing[check.id] = finding.case
                example = counterexample(finding, case, self.adapter.offer.functions, self.adapter.target.adapter)
                return result(CheckStatus.FAILED, counterexample=example, diagnosis=finding.cause)
            else:
                tally[Pass.LOOSE] += 1
        if tally[Pass.DECISIVE]:
            return result(CheckStatus.PASSED)
        return result(
            CheckStatus.UNSUPPORTED, note=reason or "no case could tell right from wrong in this dtype and size"
        )

    def _recall(self, check: Check) -> Iterator[Case]:
        for saved in self._saved:
            try:
                if saved.check == check.id and (case := recall(saved, check.plan)):
                    yield case
            except ValueError as error:
                raise BadInput(f"{self.settings.saved_cases} has a malformed case for {check.id}: {error}") from error

    def _profile(self, case: Case) -> tuple[ErrorSample, ...]:
        """The worst error in each stretch of z."""
        with suppress(Fault, Unsupported, Refusal, Breakdown):
            if expected := expect(case):
                got = as_array("result", self.adapter.ask(case).result, case["z"].shape)
                shares = error_shares(got, expected.parts["result"], case.precision)
                stretches = np.array_split(np.arange(len(shares)), _PROFILE_SAMPLES)
                worst = [stretch[shares[stretch].argmax()] for stretch in stretches]
                return tuple(
                    ErrorSample(
                        float(case["z"][at]), float(f"{min(shares[at], 1e100):.3g}") if shares[at] < np.inf else None
                    )
                    for at in worst
                )
        return ()
