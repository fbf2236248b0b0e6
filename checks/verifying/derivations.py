"""What a claim's theorem was derived from, and what its words mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import sympy as sp

from checks.formats.typesetting import typeset
from checks.results.verification import Citation, ClaimResult, Definition, Derivation, Status, StepResult
from checks.verifying.scopes import generality, parts_in_order
from theorems import Apply, Cited, Claim, ForAll, Have, Induction, Theorem
from theorems.classical import CONSEQUENCES
from theorems.symbolic.logic import Property, is_a_call

_STEPS_OF_AN_ARGUMENT = (Theorem, Have, Apply, Cited, ForAll, Induction)
_AUTOMATIC = {citation.title: citation for citation in CONSEQUENCES}


def derivation(claim: Claim, steps: Sequence[StepResult], lemmas: Sequence[ClaimResult]) -> dict[str, Any]:
    """Whether the theorem is derived and, if it is, from which citations, and without which of its assumptions."""
    last = len(claim.steps)
    has_a_gap = any(
        isinstance(step, _STEPS_OF_AN_ARGUMENT) and result.status != Status.VERIFIED
        for step, result in zip((*claim.steps, claim.theorem), steps, strict=False)
    )
    if not claim.theorem or has_a_gap:
        return {
            "derivation": Derivation.NOT_DERIVED if claim.theorem else Derivation.IN_PROSE,
            "citations": _distinct([each for step in steps for each in _unstated(step, lemmas)]),
        }
    used = {last}
    for position in reversed(range(last + 1)):
        if position in used:
            used.update(steps[position].from_steps)
    citations: list[Citation] = []
    for position in sorted(used):
        step = steps[position]
        if position < last and isinstance(cited := claim.steps[position], Cited) and step.statement:
            citations.append(
                Citation(title=step.title, statement=step.statement, scope=step.scope, source=cited.source)
            )
        citations += _unstated(step, lemmas)
    assumed = {assumption for position in used for assumption in steps[position].from_assumptions}
    return {
        "derivation": Derivation.PARTLY_DERIVED if claim.left_out else Derivation.DERIVED,
        "rests_on": tuple(dict.fromkeys(citation.title for citation in citations)),
        "citations": _distinct(citations),
        "unused_assumptions": tuple(each for at, each in enumerate(steps[last].given) if at not in assumed),
    }


def _unstated(step: StepResult, lemmas: Sequence[ClaimResult]) -> Iterator[Citation]:
    """What the harness cited for a step, and what the claim that it applies rests on."""
    if step.status == Status.VERIFIED:
        yield from map(_automatic, step.cites)
        for lemma in (each for each in lemmas if each.id == step.applies):
            yield from (replace(citation, through=citation.through or lemma.id) for citation in lemma.citations)


@cache
def _automatic(title: str) -> Citation:
    statement, source = _AUTOMATIC[title].statement, _AUTOMATIC[title].source
    return Citation(
        title=title, statement=typeset(statement), scope=generality(statement), source=source, is_automatic=True
    )


def _distinct(citations: Sequence[Citation]) -> tuple[Citation, ...]:
    """Each once, the claim's own first. Two that share only a title are both kept."""
    first: dict[object, Citation] = {}
    for citation in sorted(citations, key=lambda each: bool(each.through)):
        first.setdefault((citation.title, citation.statement, citation.scope), citation)
    return tuple(first.values())


def definitions(claim: Claim, steps: Sequence[StepResult], lemmas: Sequence[ClaimResult]) -> tuple[Definition, ...]:
    """Of each named property that is shown with the claim, and of those in their definitions."""
    statements: list[Any] = []
    automatic = [_AUTOMATIC[title] for step in steps for title in step.cites]
    for step in (claim.theorem, *claim.steps, *claim.checks, *claim.false_variants, *automatic):
        if isinstance(step, Theorem):
            statements += [*step.assume, *step.show]
        elif (statement := getattr(step, "statement", None)) is not None:
            statements += [statement, *getattr(step, "given", ())]
    kinds: list[type[Property]] = []
    for statement in statements:
        for part in parts_in_order(statement):
            if isinstance(part, Property) and type(part) not in kinds:
                kinds.append(type(part))
                statements.append(part.definition)
    applied = {step.applies for step in steps}
    inherited = (each for lemma in lemmas if lemma.id in applied for each in lemma.definitions)
    return tuple(dict.fromkeys([*map(_definition, kinds), *inherited]))


def _definition(kind: type[Property]) -> Definition:
    arguments = (sp.Lambda(each.args, each) if is_a_call(each) else each for each in kind.parameters)
    return Definition(typeset(sp.Basic.__new__(kind, *arguments)), typeset(kind.definition))
