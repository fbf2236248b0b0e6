"""Statements of odd shapes, on which a proposer must not raise."""

import pytest
import sympy as sp

from checks.deciding.prove.prover import Prover
from checks.deciding.prove.tactics.cases import branches
from checks.deciding.steps.universal import question_of
from checks.kernel.checking import proves
from checks.kernel.formulas import below
from checks.kernel.rules import Sequent
from checks.kernel.terms import ONE, node
from checks.verifying.as_typed import as_typed

x, y = sp.symbols("x y", real=True)


def typed(source):
    with as_typed():
        return eval(source, {**vars(sp), **globals()})


def is_proved(source):
    """The prover is asked directly, since a witness would keep a false statement from it."""
    statement = question_of(typed(source), ()).statement
    proof = Prover().proof(statement.to_prove(), effort=1)
    return proof is not None and bool(proves(statement, proof))


@pytest.mark.parametrize("kink", ["sign(Min(1, x))", "Heaviside(0, exp(y))", "KroneckerDelta(x, x)"])
def test_a_kink_whose_definition_leaves_no_choice(kink):
    assert not is_proved(f"x < {kink}")


def test_the_plan_for_such_a_kink_is_a_proof():
    sequent = Sequent((), below(0, node("apply", ONE, data="sign")))
    assert Prover().completed(sequent, next(branches(sequent)), 0) is not None
