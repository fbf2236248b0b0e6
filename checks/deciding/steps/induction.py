"""Deciding Induction: the base, the step, and that some sequences meet the hypotheses for ever."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from checks.crosschecking import induction_falsification
from checks.deciding.prove.inductions import base_case, by_induction
from checks.deciding.prove.plans import DIRECT, OPEN, Plan
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.countermodels import counter_model
from checks.deciding.refute.witnesses import Witnesses, example
from checks.deciding.shapes import has_unknowns
from checks.deciding.steps.advice import A_START, A_STRONGER_STATEMENT, advice, failing_state
from checks.deciding.steps.satisfiability import counter_model_verdict
from checks.deciding.steps.universal import Question, presumptions, proof_verdict, refutation, with_a_second_opinion
from checks.deciding.steps.wording import about_one_value, stray_arguments, warnings
from checks.deciding.suggestions import Suggestion
from checks.deciding.translate import BARE_TRUTH_VALUE, Translation, name_of
from checks.deciding.verdicts import undecided
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TRUE, at_most, folded
from checks.kernel.meaning import asserted
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, Term, bind, node, number, replaced
from checks.results.verification import Verdict
from theorems import Induction

# The indices, relative to that of the base or the step, at which the hypotheses are used; and the effort of each try.
_TRIES = (((0,), 0), ((0, 1), 0), ((0, 1, 2), 0), ((0, 1), 1))


@dataclass(frozen=True)
class Hypotheses:
    """`fixed` hold as they stand, and `at_each` at every integer `k` from `start`."""

    fixed: tuple[Term, ...]
    at_each: tuple[Term, ...]
    k: Term
    start: int

    def if_late_enough(self, statement: Term) -> Term:
        return node("implies", node("<=", number(self.start), self.k), statement)

    def from_the_start(self, statement: Term) -> Term:
        return bind("every", self.k, self.if_late_enough(statement)) if self.k in statement.free else statement

    @property
    def given(self) -> tuple[Term, ...]:
        return (*self.fixed, *map(self.from_the_start, self.at_each))


def decide_induction(step: Induction) -> Verdict:
    translation, start = Translation(step.statement, *step.given), int(step.start)
    k, scope = translation.bound(step.on, INTEGER, translation.top, partial(at_most, start))
    conclusion = translation.statement(step.statement, scope)
    if translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    typed = tuple(translation.statement(each, scope) for each in step.given)
    hypotheses = Hypotheses(presumptions(translation, conclusion), typed, k, start)
    verdict = with_a_second_opinion(
        _decided(hypotheses, conclusion, translation, step.on.name),
        lambda: induction_falsification(step.statement, step.given, step.on, start),
    )
    return replace(verdict, warnings=warnings(translation, Statement(hypotheses.fixed, TRUE).to_prove()))


def _plan(k: Term, formula: Term, start: Term, offsets: Sequence[int]) -> Plan:
    return (
        by_induction(k, formula, start, offsets) if k in formula.free else base_case(k, formula, start, offsets, OPEN)
    )


def _decided(hypotheses: Hypotheses, conclusion: Term, translation: Translation, index: str) -> Verdict:
    k, start, prover = hypotheses.k, number(hypotheses.start), Prover()
    statement = Statement(hypotheses.given, hypotheses.from_the_start(conclusion))
    sequent, formula = statement.to_prove(), asserted(conclusion)
    # With k left free, this says the same if no hypothesis holds k.
    at_one_index = (*hypotheses.fixed, *hypotheses.at_each, node("<=", start, k))
    is_plain = not has_unknowns(*hypotheses.at_each) and not any(k in each.free for each in hypotheses.at_each)
    if is_plain and not translation.has_truth_values:
        question = Question(Statement(at_one_index, conclusion), translation)
        if found := Witnesses(question.statement, prover).found(effort=1):
            return refutation(question, found)
    somewhere = Statement(hypotheses.given, hypotheses.if_late_enough(conclusion))
    stray = stray_arguments(hypotheses.at_each, conclusion, k)
    can_refute = not (translation.has_truth_values or stray)
    for effort in (0, 1):
        plans = (_plan(k, formula, start, offsets) for offsets, needs in _TRIES if needs == effort)
        proofs = (prover.proof(sequent, plan, effort=effort) for plan in plans)
        if proof := next(filter(None, proofs), None):
            break
        if can_refute and (found := counter_model(somewhere, Suggestion(), (), [k], effort=effort)):
            return counter_model_verdict(
                somewhere, found, translation, "for sequences that meet the hypotheses for ever"
            )
    if proof is None and stray:
        return undecided(about_one_value(stray[0], hypotheses.at_each, conclusion, translation))
    if proof is None:
        return _unproved(hypotheses, sequent, formula, prover, translation)
    if conclusion.op == "implies" and not example((*at_one_index, conclusion.args[0]), prover):
        return undecided("No values were found that satisfy its premise.")
    is_presumptuous = any(each.op != "smooth" for each in translation.regularity)
    never, invariants = Statement(hypotheses.given, FALSE), [statement.conclusion]
    if (hypotheses.at_each or is_presumptuous) and not counter_model(never, Suggestion(), invariants, effort=1):
        return undecided(f"No sequences were found that meet the hypotheses at every {index}, so it may say nothing.")
    return proof_verdict(statement, proof)


def _unproved(
    hypotheses: Hypotheses, sequent: Sequent, formula: Term, prover: Prover, translation: Translation
) -> Verdict:
    k, start, index = hypotheses.k, number(hypotheses.start), name_of(hypotheses.k)
    state = failing_state(sequent.assuming(at_most(start, k)), k, formula, translation)
    in_the_step = advice(sequent, prover, state, A_STRONGER_STATEMENT if state else "")
    base = sequent.to_show(folded(replaced(formula, {k: start})))
    tries = ((base_case(k, formula, start, offsets, DIRECT), effort) for offsets, effort in _TRIES)
    if not any(prover.proof(base, plan, effort=effort) for plan, effort in tries):
        return undecided(f"The base, {index} = {hypotheses.start}, was not proved. {advice(base, prover, '', A_START)}")
    return undecided(f"The step from {index} to {index} + 1 was not proved. {in_the_step}")
