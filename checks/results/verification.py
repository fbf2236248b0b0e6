"""What `shallowcheck verify` found."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from checks.results.figures import Plot

QUESTION_ID = "statement"
"""The id of the claim that `check` makes of a statement."""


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


class Derivation(StrEnum):
    DERIVED = "derived"
    PARTLY_DERIVED = "partly derived"
    NOT_DERIVED = "not derived"
    IN_PROSE = "in prose"


@dataclass(frozen=True)
class Formula:
    """One SymPy expression, printed twice."""

    text: str
    latex: str


@dataclass(frozen=True, kw_only=True)
class Citation:
    """A result that is taken on trust. `through` is the id of the claim that cites it, if that is another one.

    One that `is_automatic` is a textbook consequence of some assumptions, which the harness cited by itself.
    """

    title: str
    statement: Formula
    scope: str = ""
    source: str = ""
    through: str = ""
    is_automatic: bool = False


@dataclass(frozen=True)
class Definition:
    """A named property, such as "f is convex", and the statement that it stands for."""

    term: Formula
    meaning: Formula


@dataclass(frozen=True)
class ProofLine:
    """One rule of a proof that the kernel checked. `goal` is empty where it is that of the line that leads here."""

    depth: int
    goal: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a decider says of a step. `detail` is one plain sentence: how it was settled, or why it was not.

    A derived step has the positions, from 0, of the assumptions and the steps that its proof uses, and the titles of
    the textbook consequences that the harness cited for it.
    """

    status: Status
    evidence: Evidence | None = None
    detail: str = ""
    counterexample: dict[str, str] | None = None
    cases: int | None = None
    false_alarm_rate: float | None = None
    warnings: tuple[str, ...] = ()
    proof: tuple[ProofLine, ...] = ()
    from_assumptions: tuple[int, ...] = ()
    from_steps: tuple[int, ...] = ()
    cites: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class StepResult(Verdict):
    """A verdict with the step that it is about. `scope` says in words what the statement's symbols range over.

    A step that `is_a_check` is an example or a test of the float code, and no part of the proof.
    A theorem's assumptions are its `given`, and its `statement` joins its `conclusions`. `induction` names an index,
    `applies` is the id of a claim, and `where` says what is put for the symbols of that, of a citation or of a `Some`.
    """

    title: str
    kind: str
    statement: Formula | None = None
    given: tuple[Formula, ...] = ()
    scope: str = ""
    is_a_check: bool = False
    conclusions: tuple[Formula, ...] = ()
    induction: str = ""
    applies: str = ""
    where: Formula | None = None


@dataclass(frozen=True, kw_only=True)
class ClaimResult:
    """`statement` and `argument` are prose with LaTeX between dollar signs; all other text is plain.

    `reason` says why a claim is not verified. `steps` holds those of the proof, then the theorem if there is one, and
    then the checks. `rests_on` has the titles of the citations that the derivation used, through other claims too.
    `citations` has those in full or, where there is no derivation, the ones that the steps use and do not state.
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
    derivation: Derivation = Derivation.IN_PROSE
    left_out: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    unused_assumptions: tuple[Formula, ...] = ()
    definitions: tuple[Definition, ...] = ()

    @property
    def theorem(self) -> StepResult | None:
        return next((step for step in self.steps if step.kind == "Theorem"), None)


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
