"""Deciding Induction: the base, the step, and that some sequences meet the hypotheses for ever."""

from collections.abc import Sequence

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding.logic import OutOfReach
from checks.deciding.proving import Methods, proved
from checks.deciding.reading import read
from checks.deciding.sequences import at_index, sequences_exist
from checks.deciding.universal import for_all, proof_verdict
from checks.deciding.verdicts import undecided
from checks.deciding.witnesses import Witnesses
from checks.results.verification import Status, Verdict
from theorems import Induction

INDICES_AHEAD = 2


def decide_induction(step: Induction) -> Verdict:
    k, start = (
        sp.Dummy(step.on.name, integer=True, positive=step.start > 0 or None, nonnegative=step.start >= 0 or None),
        sp.Integer(step.start),
    )
    with sp.evaluate(False):
        statement, *given = (each.xreplace({step.on: k}) for each in (step.statement, *step.given))
    try:
        base = _case(statement, given, k, start, [])
        if base is None:
            return _without_sequences(step, statement, given, k) or undecided(
                f"The base, {step.on} = {start}, was not proved."
            )
        successor = _case(statement, given, k, k + 1, [k >= start, statement, *_instances(given, k, [start, k])])
        if successor is None:
            return undecided(f"The step from {step.on} to {step.on} + 1 was not proved.")
        premise = [statement.args[0], k >= start, *given] if isinstance(statement, sp.Implies) else None
        if premise and Witnesses(sp.false, premise).place_of_hypotheses() is None:
            return undecided("No values were found that satisfy its premise.")
        if not sequences_exist(statement, given, k, start):
            return undecided(
                f"No sequences were found that meet the hypotheses at every {step.on}, so it may say nothing."
            )
    except OutOfReach as obstacle:
        return undecided(f"It is out of reach: {obstacle}.")
    return proof_verdict(base | successor, "The base and the step, by")


def _instances(given: Sequence[Boolean], k: Expr, indices: Sequence[Expr]) -> list[Boolean]:
    return list(dict.fromkeys(at_index(hypothesis, k, index) for index in indices for hypothesis in given))


def _case(
    statement: Boolean, given: Sequence[Boolean], k: Expr, index: Expr, known: Sequence[Boolean]
) -> Methods | None:
    """The statement at one index, from the hypotheses there and, if that is not enough, at the next ones."""
    for ahead in range(-1 if known else 0, INDICES_AHEAD):
        hypotheses = [*known, *_instances(given, k, [index + offset for offset in range(ahead + 1)])]
        problem = read(at_index(statement, k, index), hypotheses)[0]
        if (proof := proved(problem, effort=ahead == 0)) is not None:
            return proof
    return None


def _without_sequences(step: Induction, statement: Boolean, given: Sequence[Boolean], k: Expr) -> Verdict | None:
    """A statement with no sequence in it can be refuted at its base."""
    if sp.Tuple(statement, *given).has(AppliedUndef) or sp.Tuple(*given).has(k):
        return None
    verdict = for_all(step.statement, [*step.given, sp.Eq(step.on, step.start, evaluate=False)])
    return verdict if verdict.status == Status.REFUTED else None
