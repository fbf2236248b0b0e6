"""What `shallowcheck verify` found."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from checks.results.figures import Plot


class Status(StrEnum):
    VERIFIED = "verified"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Evidence(StrEnum):
    PROVED = "proved"
    EXACT = "exact"
    CERTIFIED = "certified"
    TESTED = "tested"
    CITED = "cited"


@dataclass(frozen=True)
class Formula:
    """One SymPy expression, printed twice."""

    text: str
    latex: str


@dataclass(frozen=True)
class ProofLine:
    """One rule of a proof that the kernel checked. `goal` is empty where it is that of the line that leads here."""

    depth: int
    goal: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a decider says of a step. `detail` is one plain sentence: how it was settled, or why it was not."""

    status: Status
    evidence: Evidence | None = None
    detail: str = ""
    counterexample: dict[str, str] | None = None
    cases: int | None = None
    false_alarm_rate: float | None = None
    warnings: tuple[str, ...] = ()
    proof: tuple[ProofLine, ...] = ()


@dataclass(frozen=True, kw_only=True)
class StepResult(Verdict):
    """A verdict with the step that it is about. `scope` says in words what the statement's symbols range over."""

    title: str
    kind: str
    statement: Formula | None = None
    given: tuple[Formula, ...] = ()
    scope: str = ""


@dataclass(frozen=True, kw_only=True)
class ClaimResult:
    """`statement` and `argument` are prose with LaTeX between dollar signs; all other text is plain.

    `reason` says why a claim is not verified.
    """

    id: str
    title: str
    status: Status
    reason: str = ""
    topic: str = ""
    source: str = ""
    statement: str = ""
    argument: str = ""
    uses: tuple[str, ...] = ()
    steps: tuple[StepResult, ...]
    false_variants: tuple[StepResult, ...] = ()
    not_checked: tuple[str, ...] = ()
    figures: tuple[Plot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Timing:
    """One benchmark, as pytest-benchmark measured it. For a claim's own benchmark, `name` is the claim's id."""

    name: str
    description: str
    median_seconds: float
    rounds: int


@dataclass(frozen=True, kw_only=True)
class Verification:
    """A whole run. `command` repeats it, and `false_alarm_rate` bounds that of all its statistical steps together."""

    format: Literal[1] = 1
    status: Status
    seed: int
    command: str
    versions: dict[str, str]
    false_alarm_rate: float
    claims: tuple[ClaimResult, ...]
    benchmarks: tuple[Timing, ...] = ()
