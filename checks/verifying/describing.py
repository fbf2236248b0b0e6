"""The records of steps and claims."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import sympy as sp

from checks.deciding.expressions import as_checked
from checks.deciding.theory import free_symbols
from checks.deciding.verdicts import undecided
from checks.formats.spelling import name_as_text
from checks.formats.statements import Assignments
from checks.formats.typesetting import typeset
from checks.results.verification import ClaimResult, Evidence, Formula, Status, StepResult, Verdict
from checks.verifying.derivations import definitions, derivation
from checks.verifying.scopes import constants, decimals, generality, novelties, parts_in_order, ranges
from checks.verifying.selection import DECIDED_PARTS, Address, Part, subjects
from theorems import (
    Agrees,
    Apply,
    Cited,
    Claim,
    Every,
    Exists,
    Expectation,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Induction,
    Obtain,
    Some,
    Theorem,
)
from theorems.proof.steps import Step
from theorems.symbolic.logic import briefly

NOT_RUN = undecided("")


def _statements(step: Step | Theorem) -> list[sp.Basic]:
    """What the step says, and then its hypotheses."""
    if isinstance(step, Theorem):
        return [sp.And(*step.show, evaluate=False) if len(step.show) > 1 else step.show[0], *step.assume]
    statement = step.agreement if isinstance(step, Agrees) else getattr(step, "statement", None)
    return [] if statement is None else [statement, *getattr(step, "given", ())]


def step_result(step: Step | Theorem, verdict: Verdict) -> StepResult:
    shown = list(map(typeset, as_checked(*_statements(step))))
    return StepResult(
        **{field.name: getattr(verdict, field.name) for field in fields(verdict)},
        title=step.title,
        kind=type(step).__name__,
        statement=shown[0] if shown else None,
        given=tuple(shown[1:]),
        scope=_scope(step),
        conclusions=tuple(map(typeset, as_checked(*step.show))) if isinstance(step, Theorem) else (),
        induction=step.induction.name if isinstance(step, Have) and step.induction is not None else "",
        applies=step.claim_id if isinstance(step, Apply) else "",
        where=_where(step),
    )


def _where(step: Step | Theorem) -> Formula | None:
    if isinstance(step, Have) and step.witness:
        existence = next((part for part in parts_in_order(step.statement) if isinstance(part, Some)), None)
        return None if existence is None else typeset(_assignments(zip(existence.bound, step.witness, strict=False)))
    if not (isinstance(step, Apply | Cited) and step.where):
        return None
    assignments = _assignments(step.where.items())
    return typeset(Every(step.every, assignments, step.when) if step.every or step.when else assignments)


def _assignments(pairs: Iterable[tuple[Any, Any]]) -> Assignments:
    def shown(thing: Any) -> sp.Basic:
        return briefly(thing) if isinstance(thing, sp.Basic) else sp.Symbol(str(thing))

    return Assignments(*(sp.Tuple(shown(name), shown(value)) for name, value in pairs))


def _scope(step: Step | Theorem) -> str:
    match step:
        case ForAll() | Exists():
            symbols = ranges(free_symbols(step.statement, *step.given))
            sentence = f"For {'all' if isinstance(step, ForAll) else 'some'} {symbols}." if symbols else ""
            return (sentence + decimals(step.statement, *step.given)).strip()
        case Induction():
            others = ranges([symbol for symbol in free_symbols(step.statement, *step.given) if symbol != step.on])
            counter = f"For every integer {name_as_text(step.on.name)} ≥ {step.start}"
            return f"{counter}, and all {others}." if others else f"{counter}."
        case Theorem():
            return generality(*step.show, *step.assume)
        case Cited() if step.where and step.statement is not None:
            return generality(step.statement)
        case ForEach():
            return _summary(step.among)
        case ForRandom():
            return _summary(step.measure)
        case Expectation():
            return _summary(step.draw)
        case Agrees():
            return "The computed value is what the float code returns."
    return ""


def _summary(function: Callable[..., object]) -> str:
    function = getattr(function, "func", function)
    return " ".join(((inspect.isfunction(function) and inspect.getdoc(function)) or "").split("\n\n")[0].split())


def claim_result(
    address: Address, parts: Mapping[Part, Sequence[Any]], lemmas: Sequence[ClaimResult] = ()
) -> ClaimResult:
    """`parts` has the outcomes of the claim's steps, theorem, checks, false variants and, if wanted, figures."""
    claim = address.claim
    proof, theorem, checks, false_variants = (
        [_within(claim, *pair, lemmas) for pair in zip(subjects(claim, part), parts[part], strict=True)]
        for part in DECIDED_PARTS
    )
    steps = [*proof, *theorem, *(replace(check, is_a_check=True) for check in checks)]
    status, reason = _judged(steps, false_variants, lemmas)
    return ClaimResult(
        id=claim.id,
        title=claim.title,
        status=status,
        reason=reason,
        topic=address.topic,
        source=claim.source,
        statement=inspect.cleandoc(claim.statement),
        argument=inspect.cleandoc(claim.argument),
        uses=tuple(claim.uses),
        steps=tuple(steps),
        false_variants=tuple(false_variants),
        not_checked=tuple(claim.not_checked),
        figures=tuple(parts.get("figures", ())),
        left_out=tuple(claim.left_out),
        definitions=definitions(claim, steps, lemmas),
        **derivation(claim, steps, lemmas),
    )


def _within(claim: Claim, step: Step | Theorem, result: StepResult, lemmas: Sequence[ClaimResult]) -> StepResult:
    """With what the step alone does not tell: the theorem that it applies, or the symbols that it brings in."""
    if applied := next((lemma.theorem for lemma in lemmas if lemma.id == result.applies), None):
        return replace(result, statement=applied.statement, given=applied.given, scope=applied.scope)
    if isinstance(step, Have) or (isinstance(step, Cited) and step.statement is not None and not step.where):
        old = constants(*claim.theorem.assume, *claim.theorem.show) if claim.theorem else []
        old += (symbol for each in claim.steps if isinstance(each, Obtain) for symbol in _obtained(each))
        return replace(result, scope=novelties(step.statement, old))
    return result


def _obtained(step: Obtain) -> tuple[sp.Symbol, ...]:
    return step.statement.bound if isinstance(step.statement, Some) else ()


def outline(address: Address) -> ClaimResult:
    """A claim's record with nothing decided, for browsing."""

    def unchecked(step: Step | Theorem) -> StepResult:
        source = step.source if isinstance(step, Cited) else ""
        return step_result(step, undecided(f"Taken on trust, from {source}.") if source else NOT_RUN)

    return claim_result(address, {part: list(map(unchecked, subjects(address.claim, part))) for part in DECIDED_PARTS})


def _judged(
    steps: Sequence[StepResult], variants: Sequence[StepResult], lemmas: Sequence[ClaimResult]
) -> tuple[Status, str]:
    for status in (Status.REFUTED, Status.UNDECIDED):
        if step := next((step for step in steps if step.status == status), None):
            name = "The theorem" if step.kind == Theorem.__name__ else f"The step “{step.title}”"
            return status, f"{name} is {status}."
    reasons = [
        *(
            f"The false variant “{variant.title}” was not refuted."
            for variant in variants
            if variant.status != Status.REFUTED
        ),
        *(f"It uses {lemma.id}, which is {lemma.status}." for lemma in lemmas if lemma.status != Status.VERIFIED),
    ]
    if all(step.evidence == Evidence.CITED for step in steps):
        reasons.append("Every step is a citation, so nothing was checked.")
    return (Status.UNDECIDED, reasons[0]) if reasons else (Status.VERIFIED, "")
