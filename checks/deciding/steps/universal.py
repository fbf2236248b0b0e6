"""Deciding ForAll and Exists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sympy.logic.boolalg import Boolean, Implies

from checks.crosschecking import falsification
from checks.deciding.expressions import Expressions
from checks.deciding.outline import methods, outline
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.witnesses import Witness, Witnesses, example
from checks.deciding.shapes import has, operator_of
from checks.deciding.steps.advice import advice, tightest_point
from checks.deciding.steps.closed_forms import assuming, unproved_closed_forms
from checks.deciding.steps.wording import about_one_value, doubtful_arguments, fault_in, in_words, warnings
from checks.deciding.translate import BARE_TRUTH_VALUE, Translation
from checks.deciding.verdicts import certified, tested, undecided
from checks.kernel.checking import Proof, Statement, proves
from checks.kernel.formulas import FALSE, all_of, is_finite_range
from checks.kernel.meaning import defined
from checks.kernel.terms import INFINITE, Term, node
from checks.results.verification import Status, Verdict
from theorems import Exists, ForAll

_UNDEFINED = (
    "It could not be shown to be defined wherever the hypotheses hold. A sum needs integer limits that do not run "
    "backwards, a derivative must exist, and an integral must converge."
)


@dataclass(frozen=True)
class Question:
    """A statement for the kernel. `typed` are those of its hypotheses that the author wrote.

    A hypothesis about f(k) or a[i] is often meant for every index, but binds only one. `doubtful` are such indices.
    """

    statement: Statement
    translation: Translation
    typed: tuple[Term, ...] = ()
    can_refute: bool = True
    doubtful: tuple[Term, ...] = ()


def presumptions(translation: Translation, conclusion: Term) -> tuple[Term, ...]:
    """What the symbols and functions assume. That an integral is finite is not presumed where that is the question."""
    is_about_infinity = has(
        conclusion, lambda part: part.op in ("<", "<=", "=", "!=") and INFINITE in (x.sort for x in part.args)
    )
    regularity = (each for each in translation.regularity if each.op != "tends" or not is_about_infinity)
    return (*translation.assumptions, *regularity)


def question_of(statement: Boolean, given: Sequence[Boolean]) -> Question | None:
    """None if the statement holds a bare truth value."""
    translation = Translation(statement, *given)
    conclusion = translation.statement(statement)
    if translation.has_truth_values:
        return None
    typed = [translation.statement(each) for each in given]
    while conclusion.op == "implies":
        premise, conclusion = conclusion.args
        typed.append(premise)
    stated = Statement((*presumptions(translation, conclusion), *typed), conclusion)
    doubtful = doubtful_arguments(typed, conclusion)
    return Question(stated, translation, tuple(typed), not (doubtful or translation.has_truth_values), doubtful)


def _under_both_readings(question: Question) -> Verdict | None:
    if not question.doubtful or question.translation.has_truth_values:
        return None
    # The search for models brings SciPy, which most lemmas need not wait for.
    from checks.deciding.steps.both_readings import refutation_under_both

    return refutation_under_both(question.statement, question.doubtful, question.translation)


def decide_for_all(step: ForAll) -> Verdict:
    return for_all(step.statement, step.given)


def for_all(statement: Boolean, given: Sequence[Boolean]) -> Verdict:
    """The verdict on a statement for all values of its symbols at which the hypotheses hold."""
    if (question := question_of(statement, given)) is None:
        return undecided(BARE_TRUTH_VALUE)
    verdict = decided(question, (*given, *_premises(statement)))
    verdict = with_a_second_opinion(verdict, lambda: falsification(statement, given))
    return replace(verdict, warnings=warnings(question.translation, question.statement.to_prove()))


def _premises(statement: Boolean) -> tuple[Boolean, ...]:
    return (statement.args[0], *_premises(statement.args[1])) if isinstance(statement, Implies) else ()


def with_a_second_opinion(verdict: Verdict, falsify: Callable[[], dict[str, str] | None]) -> Verdict:
    if verdict.status != Status.VERIFIED or (values := falsify()) is None:
        return verdict
    return disagreement(values)


def disagreement(values: dict[str, str]) -> Verdict:
    place = f" at {', '.join(map(' = '.join, values.items()))}" if values else ""
    return undecided(f"An internal error: the kernel accepted a proof, but plain evaluation finds it false{place}.")


def decided(question: Question, given: Sequence[Boolean] = ()) -> Verdict:
    statement, prover = question.statement, Prover()
    witnesses, sequent = Witnesses(statement, prover), statement.to_prove()

    def witness(*efforts: int) -> Witness | None:
        return next(filter(None, (witnesses.found(effort=effort) for effort in efforts if question.can_refute)), None)

    if found := witness(0):
        return refutation(question, found)
    proof = prover.proof(sequent, effort=0)
    if proof is None and (found := witness(1, 2)):
        return refutation(question, found)
    if (question.typed or any(each.op != "smooth" for each in question.translation.regularity)) and not example(
        statement.given, prover
    ):
        if prover.proof(sequent.to_show(FALSE), effort=0):
            return undecided("Nothing satisfies the hypotheses, so the statement says nothing.")
        return undecided("No values were found that satisfy the hypotheses.")
    is_improper = has(statement.conclusion, lambda part: operator_of(part) is not None and not is_finite_range(part))
    if proof is None and is_improper and (verdict := _from_closed_forms(question, given, prover)):
        return verdict
    if proof := proof or prover.proof(sequent, effort=1):
        return proof_verdict(statement, proof)
    unproved = advice(sequent, prover, tightest_point(statement, witnesses, question.translation))
    verdict = refutation(question, found) if (found := witness(3)) else _under_both_readings(question)
    if verdict is None and not is_improper:
        verdict = _from_closed_forms(question, given, prover)
    return verdict or undecided(
        _obstacle(question, prover) or f"Neither a proof nor a counterexample was found. {unproved}"
    )


def proof_verdict(statement: Statement, proof: Proof, lead: str = "By") -> Verdict:
    certificate = proves(statement, proof)
    return certified(
        certificate, f"{lead} {methods(proof)}.", at_a_point=False, proof=outline(statement.to_prove(), proof)
    )


def refutation(question: Question, witness: Witness) -> Verdict:
    statement, values = question.statement, in_words(witness.model, question.translation)
    sequent = statement.to_refute(witness.model)
    fault = fault_in(statement, witness.model, sequent, question.translation)
    detail = f"{fault} at the witness." if values else f"{fault}."
    return certified(
        witness.certificate, detail, at_a_point=True, counterexample=values, proof=outline(sequent, witness.proof)
    )


def _from_closed_forms(question: Question, given: Sequence[Boolean], prover: Prover) -> Verdict | None:
    if not (values := unproved_closed_forms(question.statement, given, question.translation, prover)):
        return None
    weaker = assuming(question.statement, values)
    if (proof := prover.proof(weaker.to_prove(), effort=1)) is None:
        return None
    written = Expressions(question.translation)
    equations = " and ".join(f"{written.of(operation)} = {written.of(value)}" for operation, value in values.items())
    detail = f"It follows from {equations}, which SymPy gives and numerics agree with, but the kernel has not proved."
    return tested(Status.VERIFIED, detail, proof=proof_verdict(weaker, proof).proof)


def _obstacle(question: Question, prover: Prover) -> str:
    """A fault in how the statement is written, which would stand in the way of any proof."""
    conclusion, sequent = question.statement.conclusion, question.statement.to_prove()
    sides = (
        [side for side in conclusion.args if side.sort != INFINITE] if conclusion.op in ("<", "<=", "=", "!=") else []
    )
    has_values = sequent.to_show(all_of(*map(defined, sides)))
    if not prover.proof(has_values, effort=0):
        # No hypothesis reaches the index of a sum, or any other bound variable.
        left = prover.remaining(has_values).goal
        is_a_condition = left.op != "tends" and left.free <= has_values.goal.free
        suggestion = "adding that to `given`" if is_a_condition else ""
        return f"{_UNDEFINED} {advice(has_values, prover, suggestion=suggestion)}"
    if question.doubtful:
        return about_one_value(question.doubtful[0], question.typed, conclusion, question.translation)
    if question.translation.has_truth_values:
        return "No proof was found. A statement is never refuted where `given` holds a bare true or false."
    return ""


def decide_exists(step: Exists) -> Verdict:
    """An example is a counterexample to the claim that the conditions never hold."""
    translation = Translation(step.statement, *step.given)
    conditions = tuple(translation.statement(each) for each in (*step.given, step.statement))
    if translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    never, prover = Statement((*presumptions(translation, node("and", *conditions)), *conditions), FALSE), Prover()
    witnesses, sequent = Witnesses(never, prover), never.to_prove()
    found = witnesses.found(effort=1)
    if not found and (proof := prover.proof(sequent, effort=1)):
        verdict = certified(
            proves(never, proof),
            f"No values satisfy it, by {methods(proof)}.",
            at_a_point=False,
            negated=True,
            counterexample={"example": "there is none"},
            proof=outline(sequent, proof),
        )
    elif found := found or witnesses.any_example() or witnesses.found(effort=2):
        place = ", ".join(map(" = ".join, in_words(found.model, translation).items()))
        verdict = certified(
            found.certificate, f"It holds at {place}." if place else "It holds.", at_a_point=True, negated=True
        )
    else:
        verdict = undecided("No example was found, and no proof that there is none.")
    return replace(verdict, warnings=warnings(translation, sequent))
