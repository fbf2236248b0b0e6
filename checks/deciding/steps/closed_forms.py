"""Closed forms that only SymPy vouches for. A proof from them is no proof of the statement, so its step is `tested`."""

from collections.abc import Sequence
from functools import partial

from sympy.logic.boolalg import Boolean

from checks.crosschecking import closed_form_agrees
from checks.deciding.budget import attempt
from checks.deciding.expressions import Expressions
from checks.deciding.prove.operators.proposals import value_of
from checks.deciding.prove.plans import Stuck
from checks.deciding.prove.prover import Prover
from checks.deciding.shapes import operators_in
from checks.deciding.translate import Translation
from checks.kernel.checking import Statement
from checks.kernel.formulas import TRUE, all_of, converges
from checks.kernel.meaning import defined, well_posed
from checks.kernel.terms import INFINITE, OutOfReach, Term, node

SECONDS = 12


def _has_a_value(operation: Term, statement: Statement, prover: Prover) -> bool:
    try:
        return prover.workings.known(statement.to_prove(), operation).value is not None
    except Stuck:
        return False


def unproved_closed_forms(
    statement: Statement, given: Sequence[Boolean], translation: Translation, prover: Prover
) -> dict[Term, Term]:
    """A value for each operator that the kernel has none for, where numerics agree with SymPy's."""
    sequent, values = statement.to_prove(), {}
    for operation in operators_in(statement.conclusion):
        if operation.op == "derivative" or _has_a_value(operation, statement, prover):
            continue
        if (value := value_of(sequent, operation)) is None:
            continue
        sound = all_of(well_posed(operation), TRUE if value.sort == INFINITE else defined(value))
        written = Expressions(translation)
        agrees = partial(closed_form_agrees, written.of(operation), written.of(value), given)
        if prover.proof(sequent.to_show(sound), effort=0) and attempt(SECONDS, agrees, unless=(OutOfReach,)):
            values[operation] = value
    return values


def assuming(statement: Statement, values: dict[Term, Term]) -> Statement:
    kinds = (converges(operation, value.data if value.sort == INFINITE else 0) for operation, value in values.items())
    equations = (node("=", *pair) for pair in values.items() if pair[1].sort != INFINITE)
    return Statement((*statement.given, *kinds, *equations), statement.conclusion)
