"""Real proofs, spoilt in each of their parts or offered for false goals."""

from functools import cache

import pytest
import sympy as sp
from flint import fmpq
from sympy import Abs, Derivative, Eq, Integral, Limit, Max, Rational, Sum, exp, log, oo, sin

from checks.deciding.budget import attempt
from checks.deciding.derive.deriver import Deriver
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.witnesses import Witnesses
from checks.deciding.steps.universal import question_of
from checks.deciding.theory import Theory
from checks.kernel.checking import Proof, derives, premises_of, proves, refutes
from checks.kernel.formulas import FALSE, TRUE, negation
from checks.kernel.meaning import asserted
from checks.kernel.models import Model
from checks.kernel.rules import RULES, Sequent
from checks.kernel.terms import FORMULA, REAL, VECTOR, Rejected, Term, infinity
from checks.verifying.as_typed import as_typed
from theorems import Every, gradient, inner, norm, smooth, vectors

x, y, t = sp.symbols("x y t", real=True)
i, n = sp.symbols("i n", integer=True)
A = sp.IndexedBase("A", real=True)
u, v = vectors("u v")
f = sp.Function("f")

# Each is a true statement, its hypotheses, and a false twin.
with as_typed():
    PAIRS = {
        "z3": (x * y <= (x**2 + y**2) / 2, [], x * y <= (x**2 + y**2) / 3),
        "facts": (log(1 + x) <= x, [x > -1], log(1 + x) < x),
        "vectors": (Abs(inner(u, v)) <= norm(u) * norm(v), [], Abs(inner(u, v)) <= norm(u) * norm(v) / 2),
        "monotonicity": (exp(x) >= 1 + x + x**2 / 2 + x**3 / 6, [], exp(x) >= 1 + x + x**2 / 2 + x**3 / 5),
        "enclosures": (x * sin(x) < Rational(182, 100), [x >= 0, x <= 3], x * sin(x) < Rational(181, 100)),
        "a kink": (Eq(Derivative(Max(x, 0) ** 2, x), 2 * Max(x, 0)), [], Eq(Derivative(Max(x, 0) ** 2, x), 2 * x)),
        "a limit": (Eq(Limit(sin(x) / x, x, 0), 1), [], Eq(Limit(sin(x) / x, x, 0), 0)),
        "a primitive": (Eq(Integral(t**2, (t, 0, x)), x**3 / 3), [], Eq(Integral(t**2, (t, 0, x)), x**3 / 2)),
        "the table": (Integral(t**-x * exp(-t), (t, 0, oo)) < oo, [x < 1], Integral(t**-x * exp(t), (t, 0, oo)) < oo),
        "a telescope": (Sum(1 / (i * (i + 1)), (i, 1, n)) < 1, [n >= 0], Sum(1 / (i * (i + 1)), (i, 1, n)) < 0.9),
        "induction": (2**n >= n**2, [n >= 4], 2**n > n**2),
        "term by term": (
            Sum(A[i], (i, 1, n)) <= Sum(Abs(A[i]), (i, 1, n)),
            [n >= 0],
            Sum(A[i], (i, 1, n)) >= Sum(Abs(A[i]), (i, 1, n)),
        ),
        "a function": (
            Eq(Derivative(f(x) ** 2, x), 2 * f(x) * Derivative(f(x), x)),
            [],
            Eq(Derivative(f(x) ** 2, x), f(x) * Derivative(f(x), x)),
        ),
    }


@cache
def proved(name):
    true, given, false = PAIRS[name]
    statement = question_of(true, given).statement
    proof = Prover().proof(statement.to_prove(), effort=1)
    assert proves(statement, proof).holds
    return statement, proof, question_of(false, given).statement


def is_accepted(check, *arguments):
    """Data of the wrong shape is refused by Python's own errors. z3 is stopped, as it may be given anything."""
    return attempt(1, lambda: check(*arguments), unless=(Rejected, TypeError, ValueError, AttributeError)) is not None


def spoilt_data(data):
    """Each way to change one item."""
    for at, item in enumerate(data):
        if isinstance(item, tuple):
            others = [*spoilt_data(item), item[1:]]
        elif isinstance(item, Term) and item.sort == FORMULA:
            others = [negation(item), TRUE, FALSE]
        elif isinstance(item, Term):
            others = [item + 1, -item, infinity(1)] if item.sort <= REAL else [2 * item] * (item.sort == VECTOR)
        else:
            others = {bool: [not item], int: [0, -1, 2], fmpq: [fmpq(0)], str: ["fact"]}.get(type(item), [])
        yield from ((*data[:at], other, *data[at + 1 :]) for other in others if other is not item)


def changed_anywhere(proof, change):
    yield from change(proof)
    for at, premise in enumerate(proof.premises):
        for other in changed_anywhere(premise, change):
            yield proof._replace(premises=(*proof.premises[:at], other, *proof.premises[at + 1 :]))


def restructured(proof):
    yield proof._replace(rule="believe me")
    yield proof._replace(premises=(*proof.premises, proof))
    yield proof._replace(data=(*proof.data, lambda: True))
    if proof.premises:
        yield proof._replace(premises=proof.premises[1:])


def spoilt(proof):
    yield from (proof._replace(data=data) for data in list(spoilt_data(proof.data))[:12])
    yield from (Proof(rule) for rule in ("assumption", "evaluate") if rule != proof.rule)
    yield from proof.premises
    if len(proof.premises) > 1:
        yield proof._replace(premises=proof.premises[::-1])


@pytest.mark.parametrize("name", PAIRS)
def test_a_proof_with_a_part_too_many_or_too_few_is_refused(name):
    statement, proof, _ = proved(name)
    assert not any(is_accepted(proves, statement, other) for other in changed_anywhere(proof, restructured))


@pytest.mark.parametrize("name", PAIRS)
def test_no_true_proof_serves_for_a_false_goal(name):
    false = proved(name)[2]
    assert not any(is_accepted(proves, false, proved(other)[1]) for other in PAIRS)


@pytest.mark.parametrize("name", PAIRS)
def test_no_spoilt_proof_serves_for_a_false_goal(name):
    _, proof, false = proved(name)
    assert not any(is_accepted(proves, false, other) for other in changed_anywhere(proof, spoilt))


def applications(sequent, proof):
    yield sequent, proof
    for premise in zip(premises_of(sequent, proof.rule, proof.data), proof.premises, strict=True):
        yield from applications(*premise)


@pytest.mark.parametrize("name", PAIRS)
def test_no_leaf_closes_the_negation_of_its_goal(name):
    statement, proof, _ = proved(name)
    leaves = [pair for pair in applications(statement.to_prove(), proof) if not pair[1].premises]
    closed = [
        sequent
        for sequent, leaf in leaves
        if is_accepted(premises_of, sequent.to_show(negation(sequent.goal)), leaf.rule, leaf.data)
    ]
    # Both can follow only in a case that does not arise.
    assert all(Prover().proof(sequent.to_show(FALSE), effort=0) for sequent in closed)
    assert len(closed) < len(leaves)


@pytest.mark.parametrize("name", PAIRS)
def test_a_counterexample_serves_only_for_what_it_refutes(name):
    statement, _, false = proved(name)
    witnesses = Witnesses(false, Prover())
    witness = witnesses.found(effort=1) or witnesses.found(effort=2)
    assert not refutes(false, witness.model, witness.proof).holds
    assert not is_accepted(refutes, statement, witness.model, witness.proof)
    assert not is_accepted(refutes, statement, Model(), witness.proof)


w = vectors("w")
STEP = u - gradient(f, u)
# Each is the assumptions of a theorem, what follows from them, and a false twin.
THEOREMS = {
    "a descent": ([smooth(f, 1)], *(f(STEP) <= f(u) - share * norm(gradient(f, u)) ** 2 for share in (sp.S.Half, 1))),
    "a triangle": ([norm(u) <= 1, norm(v) <= 2], norm(u + v) <= 3, norm(u + v) <= 2),
    "a rule": ([Every(w, f(w) > 0, when=[norm(w) <= 1]), norm(u) <= 1], f(u) > 0, f(v) > 0),
}


@cache
def derived(name):
    assumptions, *goals = THEOREMS[name]
    theory = Theory(assumptions, goals)
    known = [each.formula for each in theory.known()]
    true, false = (Sequent((), TRUE).to_show(asserted(goal.statement), *known) for goal in theory.goals)
    proof = Deriver().proof(true, effort=1)
    assert derives(true, proof).holds
    return true, proof, false


@pytest.mark.parametrize("name", THEOREMS)
def test_no_spoilt_derivation_serves_for_a_false_goal(name):
    true, proof, false = derived(name)
    assert not is_accepted(derives, false, proof)
    assert not is_accepted(derives, true._replace(hypotheses=()), proof)
    assert not any(is_accepted(derives, true, other) for other in changed_anywhere(proof, restructured))
    assert not any(is_accepted(derives, false, other) for other in changed_anywhere(proof, spoilt))


def test_these_proofs_use_most_of_the_rules():
    used = {proof.rule for name in PAIRS for _, proof in applications(proved(name)[0].to_prove(), proved(name)[1])}
    used |= {proof.rule for name in THEOREMS for _, proof in applications(*derived(name)[:2])}
    assert set(RULES) - used <= {"unfold", "normalise", "alternative", "evaluate"}
