"""Deciding ForAll and Exists."""

from collections.abc import Sequence

import sympy as sp
from sympy.logic.boolalg import Boolean

from checks.deciding.domain import BINDERS
from checks.deciding.logic import FALSE, TRUE, OutOfReach, negation
from checks.deciding.problem import Problem
from checks.deciding.proving import ARB, Methods, Prover, proved
from checks.deciding.reading import read
from checks.deciding.verdicts import refuted, undecided, verified
from checks.deciding.witnesses import Witnesses
from checks.results.verification import Evidence, Verdict
from theorems import Exists, ForAll

_CLOSED_FORMS = "closed forms of its sums, integrals or limits"


def decide_for_all(step: ForAll) -> Verdict:
    return for_all(step.statement, step.given)


def for_all(statement: Boolean, given: Sequence[Boolean]) -> Verdict:
    """The verdict on a statement for all values of its symbols at which the hypotheses hold."""
    while isinstance(statement, sp.Implies):
        statement, given = statement.args[1], (*given, statement.args[0])
    witnesses = Witnesses(statement, given)
    try:
        return _decided(read(statement, given)[0], witnesses)
    except OutOfReach as obstacle:
        return witnesses.at_simple_points() or undecided(f"It is out of reach: {obstacle}.")


def _decided(problem: Problem, witnesses: Witnesses) -> Verdict:
    # Even what is then proved is searched, so that a fault in a proof has a second line of defence.
    if found := witnesses.at_a_glance():
        return found
    prover, parts = Prover(), problem.parts()
    proofs = {part: prover.quickly(part) for part in parts}
    if None in proofs.values() and (found := witnesses.by_a_short_search() or witnesses.by_a_long_search()):
        return found
    if witnesses.given and witnesses.place_of_hypotheses() is None:
        if prover.quickly(problem.to_show(FALSE)) is not None:
            return undecided("Nothing satisfies the hypotheses, so the statement says nothing.")
        return undecided("No values were found that satisfy the hypotheses.")
    for part in (part for part in parts if proofs[part] is None):
        proofs[part] = prover.at_length(part)
        if proofs[part] is None:
            found = witnesses.by_z3_at_length() or witnesses.at_simple_points()
            return found or _unproved(witnesses, is_the_goal=part is parts[-1])
    worked_out = witnesses.has_operators and not problem.expressions.has(*BINDERS)
    return proof_verdict(frozenset([_CLOSED_FORMS] * worked_out).union(*filter(None, proofs.values())))


def _unproved(witnesses: Witnesses, *, is_the_goal: bool) -> Verdict:
    if not is_the_goal and not isinstance(witnesses.statement, sp.And):
        return undecided(
            "It could not be shown to be defined wherever the hypotheses hold. A sum needs integer limits that "
            "do not run backwards, a derivative must exist, and an integral must converge."
        )
    if not witnesses.can_refute:
        return undecided("No proof was found. A statement about an undefined function or array is never refuted.")
    return undecided("Neither a proof nor a counterexample was found.")


def decide_exists(step: Exists) -> Verdict:
    """An example is a counterexample to the claim that the conditions never hold."""
    conditions = (*step.given, step.statement)
    witnesses = Witnesses(sp.false, conditions)
    if not (found := witnesses.by_a_short_search()):
        *others, last = read(sp.false, conditions)[0].hypotheses or [TRUE]
        if (proof := proved(Problem(negation(last), tuple(others)))) is not None:
            return refuted(
                _evidence(proof), f"No values satisfy it, by {_in_words(proof)}.", {"example": "there is none"}
            )
    if found := found or witnesses.by_a_long_search():
        place = ", ".join(map(" = ".join, (found.counterexample or {}).items()))
        return verified(found.evidence or Evidence.EXACT, f"It holds at {place}." if place else "It holds.")
    return undecided("No example was found, and no proof that there is none.")


def proof_verdict(proof: Methods, lead: str = "By") -> Verdict:
    return verified(_evidence(proof), f"{lead} {_in_words(proof)}.")


def _evidence(proof: Methods) -> Evidence:
    return Evidence.CERTIFIED if ARB in proof else Evidence.PROVED


def _in_words(proof: Methods) -> str:
    *others, last = sorted(proof, key=str.lower) or ["SymPy's own evaluation"]
    return f"{', '.join(others)}{' and ' if others else ''}{last}"
