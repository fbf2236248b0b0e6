"""Claims in the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from checks.reporting.terminal import console, printable
from checks.results.verification import ClaimResult, Evidence, ProofLine, Status, StepResult, Verification

_DEEPEST_INDENT = 12
_COLOURS = {Status.VERIFIED: "green", Status.REFUTED: "bold red", Status.UNDECIDED: "bold yellow"}


def _say(out: Console, text: str, indent: int = 0, style: str = "") -> None:
    if out.is_terminal:
        out.print(Padding(Text(printable(text), style), (0, 0, 0, indent), expand=False))
    else:
        out.print(" " * indent + printable(text), soft_wrap=True)


def print_verification(verification: Verification, *, every_step: bool = False) -> None:
    out = console()
    for claim in verification.claims:
        if (
            every_step
            or claim.status != Status.VERIFIED
            or any(map(_has_a_caveat, (*claim.steps, *claim.false_variants)))
        ):
            heading, *lines = account(claim, every_step=every_step)
            _say(out, heading, style=_COLOURS[claim.status])
            for line in lines:
                _say(out, line.lstrip(" "), len(line) - len(line.lstrip(" ")))
            out.print()
    table = Table(
        Column("claim", overflow="fold", no_wrap=True),
        Column("status", no_wrap=True),
        "evidence",
        box=None,
        pad_edge=False,
    )
    for claim in verification.claims:
        table.add_row(Text(printable(claim.id)), Text(claim.status, _COLOURS[claim.status]), _mix(claim))
    out.print(table, width=None if out.is_terminal else 200, crop=False)
    counts = Counter(claim.status for claim in verification.claims)
    variants = [variant.status for claim in verification.claims for variant in claim.false_variants]
    summary = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    if variants:
        summary += f"; {variants.count(Status.REFUTED)} of {len(variants)} false variants refuted"
    out.print()
    _say(out, f"{summary} (seed {verification.seed})", style=_COLOURS[verification.status])


def _mix(claim: ClaimResult) -> str:
    counts = Counter(step.evidence if step.status == Status.VERIFIED else step.status for step in claim.steps)
    return ", ".join(f"{counts[kind]} {kind}" for kind in (*Evidence, *Status) if counts[kind])


def rests_on_an_unproved_equation(step: StepResult) -> bool:
    """Its `detail` then gives the equation."""
    return step.evidence == Evidence.TESTED and bool(step.proof)


def _has_a_caveat(step: StepResult) -> bool:
    return bool(step.warnings) or rests_on_an_unproved_equation(step)


def account(claim: ClaimResult, *, every_step: bool = False) -> Iterator[str]:
    """Lines that say what became of a claim, and of its steps that went wrong or have a caveat."""
    yield f"{claim.status.upper()}  {claim.id}  {claim.title}"
    if claim.reason:
        yield f"  {claim.reason}"
    for label, steps, hoped in (
        ("step", claim.steps, Status.VERIFIED),
        ("false variant", claim.false_variants, Status.REFUTED),
    ):
        for step in steps:
            if every_step or step.status != hoped or _has_a_caveat(step):
                yield f"  {label}, {step.status}{f' ({step.evidence})' if step.evidence else ''}: {step.title}"
                yield from (f"    {line}" for line in (*_formulas(step), step.detail))
                if step.counterexample:
                    yield "    witness: " + ", ".join(map(" = ".join, step.counterexample.items()))
                yield from (f"    warning: {warning}" for warning in step.warnings)
                if every_step and step.proof:
                    yield from _proof(step.proof)


def _proof(lines: Sequence[ProofLine]) -> Iterator[str]:
    for position, line in enumerate(lines):
        indent = "  " * (2 + min(line.depth, _DEEPEST_INDENT))
        yield indent + "proof: " * (position == 0) + (f"{line.goal},  " if line.goal else "") + line.reason


def _formulas(step: StepResult) -> Iterator[str]:
    if step.statement:
        yield step.statement.text
    if step.given:
        yield f"given {', '.join(hypothesis.text for hypothesis in step.given)}"


def print_contents(rows: Sequence[tuple[str, str, str]]) -> None:
    """Each row is a topic, an id and a title."""
    out, width = console(), max(len(claim_id) for _, claim_id, _ in rows)
    for topic, members in groupby(rows, key=lambda row: row[0]):
        _say(out, topic, style="bold")
        for _, claim_id, title in members:
            out.print(printable(f"  {claim_id:{width}}  {title}"), soft_wrap=True)


def print_outline(claim: ClaimResult) -> None:
    from checks.reporting.plain_math import plain_prose

    out = console()
    _say(out, f"{claim.id}: {claim.title}", style="bold")
    sections = {
        "Source": [claim.source],
        "Statement": [plain_prose(claim.statement)],
        "Argument": [plain_prose(claim.argument)],
        "Uses": [", ".join(claim.uses)],
        "Not checked": claim.not_checked,
    }
    for heading, paragraphs in sections.items():
        if any(paragraphs):
            _say(out, f"\n{heading}", style="bold")
            for paragraph in paragraphs:
                _say(out, paragraph, 2)
    for heading, steps in (("Steps", claim.steps), ("False variants", claim.false_variants)):
        if steps:
            _say(out, f"\n{heading}", style="bold")
        for step in steps:
            _say(out, f"{step.title} [{step.kind}]", 2)
            for line in filter(None, (step.scope, *_formulas(step))):
                _say(out, line, 4)
    out.print()
