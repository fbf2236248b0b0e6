"""What `check` returns."""

from dataclasses import dataclass

from checks.reporting.answers import answer_lines
from checks.reporting.terminal import printable
from checks.results.verification import ClaimResult, Evidence, Status, StepResult, Verification


@dataclass(frozen=True, repr=False)
class Answer:
    """It is true only if it is verified. `verification` is the record that `--json` writes, and `claim` is in it.

    The evidence, the counterexample and the detail are those of the first step that is refuted or undecided or, if all
    is verified, of the step with the weakest evidence.
    """

    verification: Verification
    claim: ClaimResult

    @property
    def status(self) -> Status:
        return self.claim.status

    @property
    def evidence(self) -> Evidence | None:
        return self._deciding.evidence if self._deciding else None

    @property
    def counterexample(self) -> dict[str, str] | None:
        return self._deciding.counterexample if self._deciding else None

    @property
    def detail(self) -> str:
        return self._deciding.detail if self._deciding else self.claim.reason

    @property
    def _deciding(self) -> StepResult | None:
        """None if the claim is undecided for a false variant or a lemma."""
        alike = [step for step in self.claim.steps if step.status == self.status]
        if self.status != Status.VERIFIED:
            return next(iter(alike), None)
        return max(alike, key=lambda step: [None, *Evidence].index(step.evidence))

    def __bool__(self) -> bool:
        return self.status == Status.VERIFIED

    def __repr__(self) -> str:
        return "\n".join(map(printable, answer_lines(self.claim)))

    def _repr_html_(self) -> str:
        from checks.reporting.html.answer import answer_html

        return answer_html(self.claim)
