"""Claims in the terminal."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from checks.reporting.derivations import WORDS, basis, has_a_model, label, provenance, tally
from checks.reporting.plain_math import plain_formula, plain_prose
from checks.reporting.terminal import console, printable
from checks.results.verification import (
    ClaimResult,
    Derivation,
    Evidence,
    Formula,
    ProofLine,
    Status,
    StepResult,
    Verification,
)

_DERIVING = ("Theorem", "Have", "Obtain", "Apply", "Cited")
_DEEPEST_INDENT = 12
_COMPARISONS = {
    "Eq(computed, exact)": "Each value that the code computes equals the true value, with no error at all.",
    "Abs(computed - exact) <= allowance": "Each value that the code computes is the true one, up to its allowed error.",
}
_COLOURS = {Status.VERIFIED: "green", Status.REFUTED: "bold red", Status.UNDECIDED: "bold yellow"}


def _say(out: Console, text: str, indent: int = 0, style: str = "") -> None:
    if out.is_terminal:
        out.print(Padding(Text(printable(text), style), (0, 0, 0, indent), expand=False))
    else:
        out.print(" " * indent + printable(text), soft_wrap=True)


def print_account(status: Status, lines: Iterable[str]) -> None:
    """The first line is the heading."""
    out, (heading, *others) = console(), lines
    _say(out, heading, style=_COLOURS[status])
    for line in others:
        _say(out, line.lstrip(" "), len(line) - len(line.lstrip(" ")))


def print_verification(verification: Verification, *, every_step: bool = False, named: Collection[str] = ()) -> None:
    """The claims whose ids are `named` have their theorems shown, even if all is well."""
    out = console()
    for claim in verification.claims:
        if (
            every_step
            or claim.status != Status.VERIFIED
            or (claim.theorem and claim.id in named)
            or any(map(_has_a_caveat, (*claim.steps, *claim.false_variants)))
        ):
            print_account(claim.status, account(claim, every_step=every_step))
            out.print()
    table = Table(
        Column("claim", overflow="fold", no_wrap=True),
        Column("status", no_wrap=True),
        Column("theorem", no_wrap=True),
        "evidence",
        box=None,
        pad_edge=False,
    )
    for claim in verification.claims:
        status = Text(claim.status, _COLOURS[claim.status])
        table.add_row(Text(printable(claim.id)), status, claim.derivation, _mix(claim))
    out.print(table, width=None if out.is_terminal else 200, crop=False)
    counts = Counter(claim.status for claim in verification.claims)
    variants = [variant.status for claim in verification.claims for variant in claim.false_variants]
    summary = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    if variants:
        summary += f"; {variants.count(Status.REFUTED)} of {len(variants)} false variants refuted"
    out.print()
    _say(out, f"Theorems: {tally(verification.claims)}")
    _say(out, f"{summary} (seed {verification.seed})", style=_COLOURS[verification.status])


def _mix(claim: ClaimResult) -> str:
    counts = Counter(step.evidence if step.status == Status.VERIFIED else step.status for step in claim.steps)
    return ", ".join(f"{counts[kind]} {kind}" for kind in (*Evidence, *Status) if counts[kind])


def rests_on_an_unproved_equation(step: StepResult) -> bool:
    """Its `detail` then gives the equation."""
    return step.evidence == Evidence.TESTED and bool(step.proof)


def comparison_in_words(step: StepResult) -> str:
    """For a test of code whose statement would say nothing as a formula; otherwise empty."""
    is_measured = step.kind in ("ForEach", "ForRandom")
    return _COMPARISONS.get(step.statement.text, "") if is_measured and step.statement else ""


def explains_computed(step: StepResult) -> str:
    """What the two names mean, for any other test that compares them; otherwise empty."""
    names = set(re.findall(r"\w+", step.statement.text)) if step.statement else set()
    if step.kind in ("ForEach", "ForRandom") and {"computed", "exact"} <= names and not comparison_in_words(step):
        return "Here “computed” is what the code returns, and “exact” is the true value."
    return ""


def witness(step: StepResult) -> dict[str, str]:
    """An `Exists` is refuted by a proof, and its counterexample holds no value to show."""
    return {} if step.kind == "Exists" else step.counterexample or {}


def _has_a_caveat(step: StepResult) -> bool:
    return bool(step.warnings) or rests_on_an_unproved_equation(step)


def account(claim: ClaimResult, *, every_step: bool = False) -> Iterator[str]:
    """Lines that say what became of a claim and its theorem, and of its steps that went wrong or have a caveat."""

    def is_shown(step: StepResult, hoped: Status = Status.VERIFIED) -> bool:
        return every_step or step.status != hoped or _has_a_caveat(step)

    yield f"{claim.status.upper()}  {claim.id}  {claim.title}"
    if claim.reason:
        yield f"  {claim.reason}"
    yield from _theorem(claim, with_definitions=every_step)
    for name, step in _proof_steps(claim):
        if is_shown(step):
            yield from _step(name, step, () if step is claim.theorem else _formulas(step, claim), every_step)
    if checks := [step for step in claim.steps if step.is_a_check and is_shown(step)]:
        yield "  checks, which are no part of the proof:"
        for step in checks:
            yield from (f"  {line}" for line in _step("check", step, _formulas(step, claim), every_step))
    for step in claim.false_variants:
        if is_shown(step, Status.REFUTED):
            yield from _step("false variant", step, _formulas(step, claim), every_step)


def _theorem(claim: ClaimResult, *, with_definitions: bool) -> Iterator[str]:
    if claim.theorem:
        yield f"  theorem, {WORDS[claim.derivation]}:"
        yield from (f"    {line}" for line in _stated(claim.theorem, claim.unused_assumptions))
    else:
        yield "  Its theorem is argued in prose."
    yield from (f"    left out: {clause}" for clause in claim.left_out)
    if with_definitions:
        yield from (f"    {line}" for line in _definitions(claim))
    is_derived = claim.derivation in (Derivation.DERIVED, Derivation.PARTLY_DERIVED)
    if is_derived and not claim.citations:
        yield "  It rests on no citation."
    for citation in claim.citations:
        through = f", through {citation.through}" if citation.through else ""
        yield f"  {'rests on' if is_derived else 'cites'}{through}: {citation.title}"
        lines = (plain_formula(citation.statement), citation.scope, provenance(citation))
        yield from (f"    {line}" for line in lines if line)


def _stated(theorem: StepResult, unused: Sequence[Formula] = ()) -> Iterator[str]:
    if theorem.scope:
        yield theorem.scope
    for position, assumption in enumerate(theorem.given):
        remark = "  (not used)" if assumption in unused else ""
        yield f"assume {label(position)}: {plain_formula(assumption)}{remark}"
    for conclusion in theorem.conclusions:
        yield f"show: {plain_formula(conclusion)}"


def _definitions(claim: ClaimResult) -> list[str]:
    return [f"“{plain_formula(each.term)}” means: {plain_formula(each.meaning)}" for each in claim.definitions]


def _proof_steps(claim: ClaimResult) -> Iterator[tuple[str, StepResult]]:
    """Each with its name. They are numbered where one may refer to another."""
    is_numbered = bool(claim.theorem) or any(step.from_steps for step in (*claim.steps, *claim.false_variants))
    for number, step in enumerate((step for step in claim.steps if not step.is_a_check), 1):
        yield "conclusion" if step is claim.theorem else f"step {number}" if is_numbered else "step", step


def _step(name: str, step: StepResult, formulas: Iterable[str], with_proof: bool) -> Iterator[str]:
    yield f"  {name}, {step.status}{f' ({step.evidence})' if step.evidence else ''}: {step.title}"
    yield from (f"    {line}" for line in (*formulas, basis(step), *findings(step, with_proof)) if line)


def findings(step: StepResult, with_proof: bool) -> Iterator[str]:
    """How a step was settled, or why it was not."""
    yield step.detail
    values = list(map(" = ".join, witness(step).items()))
    if values and has_a_model(step):
        yield "counter-model:"
        yield from (f"  {value}" for value in values)
    elif values:
        yield "witness: " + ", ".join(values)
    yield from (f"warning: {warning}" for warning in step.warnings)
    if with_proof:
        yield from _proof(step.proof)


def _proof(lines: Sequence[ProofLine]) -> Iterator[str]:
    for position, line in enumerate(lines):
        indent = "  " * min(line.depth, _DEEPEST_INDENT)
        heading = "proof: " if position == 0 else ""
        goal = f"{line.goal},  " if line.goal else ""
        yield indent + heading + goal + line.reason


def _formulas(step: StepResult, claim: ClaimResult) -> Iterator[str]:
    """A derivation is in mathematical notation, and any other step in SymPy's."""
    is_deriving = step.kind in _DERIVING or (claim.theorem and not step.is_a_check)
    written = plain_formula if is_deriving else attrgetter("text")
    if step.kind == "Theorem":
        yield from _stated(step)
        return
    if step.applies:
        yield f"applies {step.applies}"
    if step.statement:
        yield comparison_in_words(step) or written(step.statement)
    if step.given:
        yield f"given {('; ' if is_deriving else ', ').join(map(written, step.given))}"
    if step.scope and step.kind in _DERIVING:
        yield step.scope
    if step.where:
        yield f"where {written(step.where)}"


def print_contents(rows: Sequence[tuple[str, str, str, str]]) -> None:
    """Each row is a topic, an id, how the theorem is stated, and a title."""
    out = console()
    id_width, kind_width = (max(len(row[column]) for row in rows) for column in (1, 2))
    for topic, members in groupby(rows, key=lambda row: row[0]):
        _say(out, topic, style="bold")
        for _, claim_id, kind, title in members:
            out.print(printable(f"  {claim_id:{id_width}}  {kind:{kind_width}}  {title}"), soft_wrap=True)


def print_outline(claim: ClaimResult) -> None:
    out = console()
    _say(out, f"{claim.id}: {claim.title}", style="bold")
    sections = {
        "Source": [claim.source],
        "Statement": [plain_prose(claim.statement)],
        "Theorem": list(_stated(claim.theorem)) if claim.theorem else ["It is argued in prose."],
        "Left out of the theorem": claim.left_out,
        "Definitions": _definitions(claim),
        "Argument": [plain_prose(claim.argument)],
        "Uses": [", ".join(claim.uses)],
        "Not checked": claim.not_checked,
    }
    for heading, paragraphs in sections.items():
        if any(paragraphs):
            _say(out, f"\n{heading}", style="bold")
            for paragraph in paragraphs:
                _say(out, paragraph, 2)
    parts = {
        "Steps": [step for step in claim.steps if not step.is_a_check and step is not claim.theorem],
        "Checks, which are no part of the proof": [step for step in claim.steps if step.is_a_check],
        "False variants": claim.false_variants,
    }
    for heading, steps in parts.items():
        if steps:
            _say(out, f"\n{heading}", style="bold")
        for step in steps:
            _say(out, f"{step.title} [{step.kind}]", 2)
            scope = "" if step.kind in _DERIVING else step.scope
            for line in filter(None, (scope, *_formulas(step, claim), basis(step), step.detail)):
                _say(out, line, 4)
    out.print()
