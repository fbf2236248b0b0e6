"""Deciding a statement for given values of its symbols: ForEach, and each case of a random test."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq, fmpz
from sympy import Expr
from sympy.logic.boolalg import Boolean

from checks.deciding.steps.templates import Template
from checks.deciding.verdicts import undecided
from checks.kernel.terms import (
    OutOfReach,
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
    instances = "1 instance" if count == 1 else f"{count:,} instances"
    return replace(weakest, detail=f"It holds in {instances}.", cases=count)


def entry_verdicts(statement: Boolean, instance: Instance, *, floats: bool) -> Iterator[Verdict]:
    """A verdict for each entry of the instance's arrays. `floats` lets a float stand for the exact number it is."""
    arrays = {key: _as_array(value) for key, value in instance.items() if not isinstance(key, str)}
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    arrays = {key: np.broadcast_to(array, shape) for key, array in arrays.items()}
    template = Template(statement, list(arrays))
    for position in np.ndindex(shape):
        verdict = template.verdict_at([_exact(array[position], floats) for array in arrays.values()])
        if verdict.status == Status.VERIFIED:
            yield verdict
            continue
        shown = {name: _label(value) for name, value in instance.items() if isinstance(name, str)}
        shown |= {"entry": str(list(position))} if shape else {}
        shown |= {str(key): _label(array[position]) for key, array in arrays.items()}
        if namesakes := sorted(name for name in verdict.counterexample or () if name in instance):
            yield undecided(f'The key "{namesakes[0]}" is a label, which sets no value: use the symbol as the key.')
        elif verdict.status == Status.REFUTED:
            witness = shown | (verdict.counterexample or {})
            yield replace(verdict, detail="It is false in this instance.", counterexample=witness)
        else:
            listed = ", ".join(f"{name} = {text}" for name, text in shown.items())
            yield undecided(f"An instance is not settled: {listed}. {verdict.detail}".strip())


def _as_array(value: Any) -> np.ndarray[Any, Any]:
    return np.array(value.tolist() if isinstance(value, sp.MatrixBase | sp.NDimArray) else value, dtype=object)


def _exact(value: Any, floats: bool) -> Any:
    if isinstance(value, float | np.floating) or (isinstance(value, Expr) and value.has(sp.Float)):
        if not floats or isinstance(value, Expr):
            raise OutOfReach(f"the float {value} stands where an exact number must")
        return fmpq(*value.as_integer_ratio()) if np.isfinite(value) else float(value)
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
