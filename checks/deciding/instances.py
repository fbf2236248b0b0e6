"""Deciding a statement for given values of its symbols: ForEach, and each case of a random test."""

from collections.abc import Iterator
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq, fmpz
from sympy import Expr
from sympy.logic.boolalg import Boolean

from checks.deciding.evaluation import as_sympy, unsimplified
from checks.deciding.logic import OutOfReach
from checks.deciding.replay import Replay
from checks.deciding.universal import for_all
from checks.deciding.verdicts import by_evaluation, refuted, undecided, verified
from checks.results.verification import Evidence, Status, Verdict
from theorems import ForEach
from theorems.proof.steps import Instance

LONGEST_LABEL = 300


def decide_for_each(step: ForEach) -> Verdict:
    count, evidence = 0, set()
    for instance in step.among():
        for verdict in entry_verdicts(step.statement, instance, floats=False):
            if verdict.status != Status.VERIFIED:
                return verdict
            count += 1
            evidence.add(verdict.evidence)
    if not count:
        return undecided("There are no instances, so the statement says nothing.")
    weakest = Evidence.CERTIFIED if Evidence.CERTIFIED in evidence else Evidence.EXACT
    return verified(weakest, f"It holds in {count:,} instance{'s' * (count != 1)}.", cases=count)


def entry_verdicts(statement: Boolean, instance: Instance, *, floats: bool) -> Iterator[Verdict]:
    """A verdict for each entry of the instance's arrays. `floats` lets a float stand for the exact number it is."""
    labels = {name: _label(value) for name, value in instance.items() if isinstance(name, str)}
    arrays = {symbol: _as_array(value) for symbol, value in instance.items() if not isinstance(symbol, str)}
    condition = unsimplified(statement)
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    arrays = {symbol: np.broadcast_to(array, shape) for symbol, array in arrays.items()}
    for position in np.ndindex(shape):
        point = {symbol: _exact(array[position], floats) for symbol, array in arrays.items()}
        if statement.free_symbols <= point.keys() and not any(map(_is_symbolic, point.values())):
            there = Replay(point, thorough=True)
            truth, evidence = there.settled(condition), by_evaluation(there.used_balls)
            verdict = verified(evidence, "") if truth else undecided("") if truth is None else refuted(evidence, "", {})
        else:
            verdict = _for_all_that_remain(statement, point)
        if verdict.status == Status.VERIFIED:
            yield verdict
            continue
        shown = labels | ({"entry": str(list(position))} if shape else {})
        shown |= {str(symbol): _label(array[position]) for symbol, array in arrays.items()}
        if verdict.status == Status.REFUTED:
            witness = shown | (verdict.counterexample or {})
            yield refuted(verdict.evidence or Evidence.EXACT, "It is false in this instance.", witness)
        else:
            yield undecided(
                f"An instance is not settled: {', '.join(f'{name} = {text}' for name, text in shown.items())}."
            )


def _for_all_that_remain(statement: Boolean, point: dict[Expr, Any]) -> Verdict:
    values = {symbol: as_sympy(value) for symbol, value in point.items()}
    if isinstance(statement, sp.Eq) and all(map(_is_polynomial, (*statement.args, *values.values()))):
        difference = (statement.lhs - statement.rhs).xreplace(values)
        if sp.expand(difference) == 0:
            return verified(Evidence.EXACT, "")
    with sp.evaluate(False):
        instance = statement.xreplace(values)
    return for_all(instance, ())


def _is_polynomial(expression: Expr) -> bool:
    """So it is defined everywhere, and nothing is lost by expanding it."""
    if expression.is_Pow:
        return bool(expression.exp.is_Integer and expression.exp > 0) and _is_polynomial(expression.base)
    if expression.is_Add or expression.is_Mul:
        return all(map(_is_polynomial, expression.args))
    return bool(expression.is_Symbol or expression.is_Rational)


def _is_symbolic(value: Any) -> bool:
    return isinstance(value, Expr) and bool(value.free_symbols)


def _as_array(value: Any) -> np.ndarray[Any, Any]:
    return np.array(value.tolist() if isinstance(value, sp.MatrixBase | sp.NDimArray) else value, dtype=object)


def _exact(value: Any, floats: bool) -> Any:
    if isinstance(value, float | np.floating) or (isinstance(value, Expr) and value.has(sp.Float)):
        if not floats or isinstance(value, Expr):
            raise OutOfReach(f"the float {value} stands where an exact number must")
        return fmpq(*value.as_integer_ratio()) if np.isfinite(value) else sp.sympify(float(value))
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
