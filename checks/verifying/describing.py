"""The records of steps and claims."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields

import sympy as sp

from checks.deciding.expressions import as_checked
from checks.deciding.steps.properties import agreement
from checks.deciding.verdicts import undecided
from checks.formats.spelling import name_as_text
from checks.formats.typesetting import typeset
from checks.results.figures import Plot
from checks.results.verification import ClaimResult, Evidence, Status, StepResult, Verdict
from checks.verifying.selection import Address
from theorems import Agrees, Cited, Exists, Expectation, ForAll, ForEach, ForRandom, Induction
from theorems.proof.statements import as_typed
from theorems.proof.steps import Step
from theorems.symbolic.vectors import Vector

NOT_RUN = undecided("")

_ADJECTIVES = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
_NOUNS = ("prime", "even", "odd", "integer", "rational")


def step_result(step: Step, verdict: Verdict) -> StepResult:
    statement = None if isinstance(step, Cited) else agreement(step) if isinstance(step, Agrees) else step.statement
    shown = [] if statement is None else list(map(typeset, as_checked(statement, *getattr(step, "given", ()))))
    return StepResult(
        **{field.name: getattr(verdict, field.name) for field in fields(verdict)},
        title=step.title,
        kind=type(step).__name__,
        statement=shown[0] if shown else None,
        given=tuple(shown[1:]),
        scope=_scope(step),
    )


def _scope(step: Step) -> str:
    match step:
        case ForAll() | Exists():
            ranges = _ranges(_free_symbols(sp.Tuple(step.statement, *step.given)))
            decimals = _decimals(sp.Tuple(step.statement, *step.given))
            return (f"For {'all' if isinstance(step, ForAll) else 'some'} {ranges}." * bool(ranges) + decimals).strip()
        case Induction():
            others = _ranges(
                [symbol for symbol in _free_symbols(sp.Tuple(step.statement, *step.given)) if symbol != step.on]
            )
            return (
                f"For every integer {name_as_text(step.on.name)} ≥ {step.start}{f', and all {others}' * bool(others)}."
            )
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


def _free_symbols(expression: sp.Basic) -> list[sp.Symbol]:
    """In a fixed order, without the arrays and entries that SymPy counts among them."""
    arrays = {array.label for array in expression.atoms(sp.IndexedBase)}
    return [symbol for symbol in sp.ordered(expression.free_symbols - arrays) if isinstance(symbol, sp.Symbol)]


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
    address: Address,
    steps: Sequence[StepResult],
    false_variants: Sequence[StepResult],
    lemmas: Sequence[ClaimResult] = (),
    figures: Sequence[Plot] = (),
) -> ClaimResult:
    claim = address.claim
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
        figures=tuple(figures),
    )


def outline(address: Address) -> ClaimResult:
    """A claim's record with nothing decided, for browsing."""
    steps, variants = (
        [step_result(step, NOT_RUN) for step in part] for part in (address.claim.steps, address.claim.false_variants)
    )
    return claim_result(address, steps, variants)


def _judged(
    steps: Sequence[StepResult], variants: Sequence[StepResult], lemmas: Sequence[ClaimResult]
) -> tuple[Status, str]:
    for status in (Status.REFUTED, Status.UNDECIDED):
        if step := next((step for step in steps if step.status == status), None):
            return status, f"The step “{step.title}” is {status}."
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
