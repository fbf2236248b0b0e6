"""What `shallowcheck conform` found."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal


class CheckStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    EXPECTED_FAILURE = "expected_failure"


class FaultKind(StrEnum):
    VALUE = "wrong_value"
    NOT_FINITE = "not_finite"
    SHAPE = "wrong_shape"
    SIDE_EFFECT = "side_effect"
    LAW = "wrong_law"
    ERROR = "error"
    BREAKDOWN = "breakdown"
    DECLINED = "declined"


@dataclass(frozen=True, kw_only=True)
class Discrepancy:
    """One wrong entry. The numbers are text, since they may be infinite or NaN."""

    entry: str
    got: str
    should_be: str
    error: str
    allowed: str


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """The smallest failing case that was found. `summary` gives its size in words, and `code` asks it again.

    One that `needs_other_checks` may fail only after their calls, so its own check alone need not show it again.
    """

    kind: FaultKind
    message: str
    discrepancy: Discrepancy | None = None
    summary: str
    arguments: dict[str, Any]
    code: str
    found_by: str
    standard_error: str = ""
    needs_other_checks: bool = False


@dataclass(frozen=True)
class ErrorSample:
    """The worst error of an activation near z, as a multiple of its allowance. None is an answer that is not finite."""

    z: float
    share: float | None


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    """`cases` counts those that could tell right from wrong. `note` says why any others were not judged.

    `activation` may name a row function or an optimiser too. `declined_cases` are those of the unsupported ones that
    a strict run would fail.
    """

    id: str
    function: str
    activation: str | None
    dtype: str
    status: CheckStatus
    cases: int = 0
    loose_cases: int = 0
    unsupported_cases: int = 0
    declined_cases: int = 0
    note: str = ""
    abandoned: bool = False
    unexpected_pass: bool = False
    counterexample: Counterexample | None = None
    diagnosis: str | None = None
    profile: tuple[ErrorSample, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Conformance:
    """A whole run. `command` repeats it, and `false_alarm_rate` bounds that of all its statistical checks together.

    `readings` shows how each of the adapter's formulas was read. `only` has the patterns that `command` leaves out.
    """

    format: Literal[1] = 1
    status: Literal["passed", "failed", "undecided"]
    adapter: str
    seed: int
    command: str
    versions: dict[str, str]
    declarations: dict[str, Any]
    only: tuple[str, ...] = ()
    readings: dict[str, str] = field(default_factory=dict)
    false_alarm_rate: float
    checks: tuple[CheckResult, ...]
    not_tested: tuple[str, ...]

    def having(self, status: CheckStatus) -> list[CheckResult]:
        return [check for check in self.checks if check.status is status]


@dataclass(frozen=True, kw_only=True)
class Submission:
    """One row of `shallowcheck grade`. `passed` and `failed` count checks."""

    name: str
    status: Literal["passed", "failed", "not loaded"]
    feedback: str
    file: str
    passed: int = 0
    failed: int = 0


@dataclass(frozen=True, kw_only=True)
class Grades:
    format: Literal[1] = 1
    submissions: tuple[Submission, ...]
