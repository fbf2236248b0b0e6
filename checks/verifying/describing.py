"""The records of steps and claims."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import sympy as sp

from checks.deciding.expressions import as_checked
from checks.deciding.steps.properties import agreement
from checks.deciding.theory import free_symbols
from checks.deciding.verdicts import undecided
from checks.formats.spelling import name_as_text
from checks.formats.typesetting import typeset
from checks.results.verification import ClaimResult, Derivation, Evidence, Status, StepResult, Verdict
from checks.verifying.selection import DECIDED_PARTS, Address, Part, subjects
from theorems import Agrees, Cited, Claim, Exists, Expectation, ForAll, ForEach, ForRandom, Induction, Theorem
from theorems.proof.statements import as_typed
from theorems.proof.steps import Step
from theorems.symbolic.vectors import Vector

NOT_RUN = undecided("")

_ADJECTIVES = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
_NOUNS = ("prime", "even", "odd", "integer", "rational")


def _statements(step: Step | Theorem) -> list[sp.Basic]:
    """What the step says, and then its hypotheses."""
    if isinstance(step, Theorem):
        return [sp.And(*step.show, evaluate=False) if len(step.show) > 1 else step.show[0], *step.assume]
    statement = agreement(step) if isinstance(step, Agrees) else getattr(step, "statement", None)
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
    )


def _scope(step: Step | Theorem) -> str:
    match step:
        case ForAll() | Exists():
            ranges = _ranges(free_symbols(step.statement, *step.given))
            decimals = _decimals(sp.Tuple(step.statement, *step.given))
            return (f"For {'all' if isinstance(step, ForAll) else 'some'} {ranges}." * bool(ranges) + decimals).strip()
        case Induction():
            others = _ranges([symbol for symbol in free_symbols(step.statement, *step.given) if symbol != step.on])
            return (
                f"For every integer {name_as_text(step.on.name)} ≥ {step.start}{f', and all {others}' * bool(others)}."
            )
        case Theorem():
            ranges = _ranges(free_symbols(*step.show, *step.assume))
            return (f"For all {ranges}." * bool(ranges) + _decimals(sp.Tuple(*step.show, *step.assume))).strip()
        case ForEach():
            return _summary(step.among)
        case ForRandom():
            return _summary(step.measure)
        case Expectation():
            return _summary(step.draw)
        case Agrees():
            return "The computed value is what the float code returns."
    return ""


def _decimals(expression: sp.Basic) -> str:
    """The statement is shown with fractions in their place."""
    if not (floats := expression.atoms(sp.Float)):
        return ""
    example = min(floats, key=lambda number: (as_typed(number).is_Integer, as_typed(number).q, number))
    return f" Decimals are exact, so {sp.sstr(example, full_prec=False)} is {typeset(as_typed(example)).text}."


def _summary(function: Callable[..., object]) -> str:
    function = getattr(function, "func", function)
    return " ".join(((inspect.isfunction(function) and inspect.getdoc(function)) or "").split("\n\n")[0].split())


def _ranges(symbols: Sequence[sp.Symbol]) -> str:
    groups: dict[str, list[str]] = {}
    for symbol in symbols:
        adjective = next((name for name in _ADJECTIVES if getattr(symbol, f"is_{name}")), "")
        noun = next((name for name in _NOUNS if getattr(symbol, f"is_{name}")), "real")
        groups.setdefault("vectors" if isinstance(symbol, Vector) else f"{adjective} {noun}".strip(), []).append(
            name_as_text(symbol.name)
        )
    return "; ".join(f"{kind} {', '.join(names)}" for kind, names in groups.items())


def claim_result(
    address: Address, parts: Mapping[Part, Sequence[Any]], lemmas: Sequence[ClaimResult] = ()
) -> ClaimResult:
    """`parts` has the outcomes of the claim's steps, theorem, checks, false variants and, if wanted, figures."""
    claim, false_variants = address.claim, parts["false_variants"]
    steps = [*parts["steps"], *parts["theorem"], *(replace(check, is_a_check=True) for check in parts["checks"])]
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
        **(_derivation(claim, parts["steps"], parts["theorem"][0], lemmas) if claim.theorem else {}),
    )


def _derivation(
    claim: Claim, steps: Sequence[StepResult], theorem: StepResult, lemmas: Sequence[ClaimResult]
) -> dict[str, Any]:
    """Whether the theorem is derived and, if it is, from which citations, and without which of its assumptions."""
    if theorem.status != Status.VERIFIED:
        return {"derivation": Derivation.NOT_DERIVED}
    used = set(theorem.from_steps)
    for position in reversed(range(len(steps))):
        used.update(steps[position].from_steps if position in used else ())
    citations: list[str] = []
    for position in sorted(used):
        step = claim.steps[position]
        citations += [step.title] if isinstance(step, Cited) else steps[position].cites
        citations += (title for each in lemmas if each.id == getattr(step, "claim_id", None) for title in each.rests_on)
    assumptions = {
        each for step in (theorem, *(steps[position] for position in used)) for each in step.from_assumptions
    }
    return {
        "derivation": Derivation.PARTLY_DERIVED if claim.left_out else Derivation.DERIVED,
        "rests_on": tuple(dict.fromkeys([*citations, *theorem.cites])),
        "unused_assumptions": tuple(each for at, each in enumerate(theorem.given) if at not in assumptions),
    }


def outline(address: Address) -> ClaimResult:
    """A claim's record with nothing decided, for browsing."""
    parts = {part: [step_result(step, NOT_RUN) for step in subjects(address.claim, part)] for part in DECIDED_PARTS}
    return claim_result(address, parts)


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
        *["Every step is a citation, so nothing was checked."] * all(step.evidence == Evidence.CITED for step in steps),
    ]
    return (Status.UNDECIDED, reasons[0]) if reasons else (Status.VERIFIED, "")
