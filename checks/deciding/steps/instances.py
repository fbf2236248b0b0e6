"""Deciding a statement for given values of its symbols: ForEach, and each case of a random test."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq, fmpz
from sympy import Expr
from sympy.logic.boolalg import Boolean

from checks.deciding.prove.prover import Prover
from checks.deciding.steps.universal import Question, decided, presumptions
from checks.deciding.steps.wording import BARE_TRUTH_VALUE
from checks.deciding.translate import Translation
from checks.deciding.verdicts import certified, undecided
from checks.kernel.checking import Statement, judges, proves
from checks.kernel.terms import (
    COMPARISONS,
    INFINITE,
    UNDEFINED,
    OutOfReach,
    Term,
    as_term,
    node,
    rebuilt,
    replaced,
    variable,
)
from checks.results.verification import Evidence, Status, Verdict
from theorems import ForEach
from theorems.proof.steps import Instance

LONGEST_LABEL = 300


def decide_for_each(step: ForEach) -> Verdict:
    count, weakest = 0, None
    for instance in step.among():
        for verdict in entry_verdicts(step.statement, instance, floats=False):
            if verdict.status != Status.VERIFIED:
                return verdict
            count += 1
            weakest = (
                verdict
                if weakest is None or weakest.evidence == Evidence.EXACT or verdict.evidence == Evidence.TESTED
                else weakest
            )
    if weakest is None:
        return undecided("There are no instances, so the statement says nothing.")
    return replace(weakest, detail=f"It holds in {count:,} instance{'s' * (count != 1)}.", cases=count)


def entry_verdicts(statement: Boolean, instance: Instance, *, floats: bool) -> Iterator[Verdict]:
    """A verdict for each entry of the instance's arrays. `floats` lets a float stand for the exact number it is."""
    arrays = {symbol: _as_array(value) for symbol, value in instance.items() if not isinstance(symbol, str)}
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    arrays = {symbol: np.broadcast_to(array, shape) for symbol, array in arrays.items()}
    # The mark keeps these apart from the symbols that a value may bring in.
    slots = {symbol: variable(f"{symbol}\N{NULL}value {position}") for position, symbol in enumerate(arrays)}
    translation = Translation(
        statement, meanings={key: slot for key, slot in slots.items() if isinstance(key, sp.Symbol)}
    )
    conclusion = translation.statement(statement)
    if others := {translation.term(key): slot for key, slot in slots.items() if not isinstance(key, sp.Symbol)}:
        conclusion = replaced(conclusion, others)
    for position in np.ndindex(shape):
        if translation.has_truth_values:
            yield undecided(BARE_TRUTH_VALUE)
            return
        point = {slots[symbol]: _exact(array[position], floats) for symbol, array in arrays.items()}
        verdict = _at(conclusion, point, translation)
        if verdict.status == Status.VERIFIED:
            yield verdict
            continue
        shown = {name: _label(value) for name, value in instance.items() if isinstance(name, str)}
        shown |= {"entry": str(list(position))} if shape else {}
        shown |= {str(symbol): _label(array[position]) for symbol, array in arrays.items()}
        if verdict.status == Status.REFUTED:
            yield replace(
                verdict, detail="It is false in this instance.", counterexample=shown | (verdict.counterexample or {})
            )
        else:
            yield undecided(
                f"An instance is not settled: {', '.join(f'{name} = {text}' for name, text in shown.items())}."
            )


def _with_terms(conclusion: Term, values: Mapping[Term, Term]) -> Term:
    """An infinite value compares as such. Arithmetic on it, as on NaN, gives no real number."""

    def change(part: Term, _: int) -> Term | None:
        if part.op in COMPARISONS and any(side in values and values[side].sort == INFINITE for side in part.args):
            return node(part.op, *(values[side] if side in values else rebuilt(side, change) for side in part.args))
        return None if part not in values else UNDEFINED if values[part].sort == INFINITE else values[part]

    return rebuilt(conclusion, change) if values else conclusion


def _at(conclusion: Term, point: Mapping[Term, Any], translation: Translation) -> Verdict:
    numbers = {slot: value for slot, value in point.items() if not isinstance(value, Expr)}
    conclusion = _with_terms(
        conclusion, {slot: translation.side(value) for slot, value in point.items() if slot not in numbers}
    )
    if conclusion.free <= numbers.keys() and (certificate := judges(conclusion, numbers)):
        return certified(certificate, "", at_a_point=True)
    if any(isinstance(numbers[slot], arb) for slot in conclusion.free & numbers.keys()):
        return undecided("")
    conclusion = _with_terms(conclusion, {slot: as_term(numbers[slot]) for slot in conclusion.free & numbers.keys()})
    about = (each for each in presumptions(translation, conclusion) if each.free <= conclusion.free)
    statement = Statement(tuple(about), conclusion)
    if proof := Prover().proof(statement.to_prove(), effort=0):
        return certified(proves(statement, proof), "", at_a_point=True)
    verdict = replace(decided(Question(statement, translation)), proof=())
    return replace(verdict, evidence=Evidence.EXACT) if verdict.evidence == Evidence.PROVED else verdict


def _as_array(value: Any) -> np.ndarray[Any, Any]:
    return np.array(value.tolist() if isinstance(value, sp.MatrixBase | sp.NDimArray) else value, dtype=object)


def _exact(value: Any, floats: bool) -> Any:
    if isinstance(value, float | np.floating) or (isinstance(value, Expr) and value.has(sp.Float)):
        if not floats or isinstance(value, Expr):
            raise OutOfReach(f"the float {value} stands where an exact number must")
        return fmpq(*value.as_integer_ratio()) if np.isfinite(value) else sp.sympify(float(value))
    if isinstance(value, sp.Rational):
        return fmpq(value.p, value.q)
    if isinstance(value, Expr | arb | fmpq):
        return value
    if isinstance(value, Integral | np.bool_ | fmpz):
        return fmpq(int(value))
    if isinstance(value, Fraction):
        return fmpq(value.numerator, value.denominator)
    raise OutOfReach(f"{_label(value)} is not a number")


def _label(value: Any) -> str:
    if isinstance(value, int | Fraction) and abs(value.numerator) + value.denominator > 10**LONGEST_LABEL:
        value = arb(fmpq(value.numerator, value.denominator))
    text = " ".join(str(value).split())
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"
