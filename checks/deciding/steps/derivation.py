"""Deciding a theorem and its steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from checks.deciding.derive.arguments import Argument, Attempt, explicit_facts
from checks.deciding.derive.deriver import Deriver
from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.needs import needed
from checks.deciding.outline import methods, outline
from checks.deciding.steps.advice import A_STRONGER_STATEMENT, advice, failing_state
from checks.deciding.steps.satisfiability import doubt_about, refutation
from checks.deciding.steps.second_opinion import crosschecked
from checks.deciding.steps.setting import Setting
from checks.deciding.steps.wording import about_one_value, doubtful_arguments, warnings
from checks.deciding.substitution import Slip
from checks.deciding.theory import Known, Theory, quantified_form
from checks.deciding.translate import BARE_TRUTH_VALUE, General
from checks.deciding.verdicts import certified, on_trust, undecided
from checks.kernel.checking import Proof, derives
from checks.kernel.formulas import FALSE, TRUE, all_of, conjuncts
from checks.kernel.meaning import asserted, granted, presumed
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term
from checks.results.verification import Status, Verdict
from theorems import Apply, Cited, Claim, Exists, ForAll, Have, Induction, Obtain, Theorem
from theorems.classical import CONSEQUENCES


def decide_in_setting(step: Theorem | Have | Apply | Cited, setting: Setting | None) -> Verdict:
    if isinstance(step, Cited) and step.statement is None:
        return on_trust()
    is_a_variant = setting is not None and any(step is each for each in setting.claim.false_variants)
    if not isinstance(step, Theorem):
        setting = setting or Setting(Claim("alone", step.title, [step]), 0)
    elif setting is None or step is not setting.claim.theorem:
        setting = Setting(Claim("alone", step.title, theorem=step), 0)
    theorem, steps = setting.claim.theorem, setting.claim.steps
    assume, show = (theorem.assume, theorem.show) if theorem else ((), ())
    theory = Theory(assume, show, [*steps, *([] if isinstance(step, Theorem) else [step])], setting.lemmas)
    if theory.translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    theory.suggest(theorem.model if theorem else {})
    for position, each in enumerate(steps[: setting.earlier]):
        theory.learn(position, each, is_established=position not in setting.doubtful)
    if isinstance(step, Cited):
        theory.said_by(setting.earlier, step)
        return replace(on_trust(), detail=f"Taken on trust, from {step.source}.") if step.source else on_trust()
    if isinstance(step, Apply):
        return _application(theory, step)
    if is_a_variant and isinstance(step, Theorem) and (verdict := _refuted(theory, theory.goals, efforts=(0, 1))):
        return verdict
    earlier = {at: each for at, each in enumerate(steps[: setting.earlier]) if at not in setting.doubtful}
    return crosschecked(_theorem(theory) if isinstance(step, Theorem) else _have(theory, step), step, assume, earlier)


def decide_quantified(step: ForAll | Exists | Induction) -> Verdict:
    """As a theorem of its own, but its undefined functions are smooth where it takes their derivatives."""
    if isinstance(step, Exists):
        return _existence(Theory([*step.given, step.statement], [], presumes_regularity=True))
    given, statement = quantified_form(step)
    theory = Theory(given, [statement], presumes_regularity=True)
    if theory.translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    index = theory.goals[0].variables[0] if isinstance(step, Induction) else None
    verdict, conclusion = _theorem(theory, index), theory.goals[0].statement
    if verdict.status == Status.REFUTED and (doubtful := doubtful_arguments(theory.assumptions, conclusion)):
        return undecided(about_one_value(doubtful[0], theory.assumptions, conclusion, theory.translation))
    return replace(verdict, from_assumptions=())


def _existence(theory: Theory) -> Verdict:
    if theory.translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    if found := refutation(theory, FALSE, effort=1):
        place = ", ".join(map(" = ".join, (found.counterexample or {}).items()))
        return Verdict(status=Status.VERIFIED, evidence=found.evidence, detail=f"It holds at {place}.")
    known = theory.known()
    # The assumptions of a theorem are taken to be defined, so only plain ones may be shown to contradict each other.
    if all(presumed(each) is granted(each) for each in theory.assumptions) and (
        proof := Deriver().proof(_sequent(known, FALSE), effort=1)
    ):
        verdict = _derived(theory, known, FALSE, proof)
        return replace(verdict, status=Status.REFUTED, detail="No values satisfy it.", from_assumptions=())
    return undecided("No example was found, and no proof that there is none.")


def _theorem(theory: Theory, index: Term | None = None) -> Verdict:
    verdict = _decided(theory, theory.known(), [Argument(goal, index) for goal in theory.goals])
    if verdict.status == Status.VERIFIED and (doubt := doubt_about(theory)):
        # If a step that it used turns out not to hold, it does not follow after all, and must be decided again.
        return replace(undecided(doubt), from_steps=verdict.from_steps)
    return verdict


def _have(theory: Theory, step: Have) -> Verdict:
    if isinstance(step, Obtain):
        theory.require_new(step)
    argument = Argument.of(step, theory.translation)
    if theory.translation.has_truth_values:
        return undecided(BARE_TRUTH_VALUE)
    try:
        known, instances = explicit_facts(step, argument, theory) if step.by else (theory.known(), ())
    except Slip as slip:
        return _refuted(theory, [argument.goal], efforts=[1]) or undecided(str(slip))
    return _decided(theory, known, [replace(argument, instances=instances)])


def _decided(theory: Theory, known: Sequence[Known], arguments: Sequence[Argument]) -> Verdict:
    """A short search for a proof, then for a counter-model; then a long search for each."""
    deriver, hypotheses = Deriver(), _sequent(known, TRUE)
    attempts: dict[Argument, Attempt] = {}
    for effort in (0, 1):
        for argument in arguments:
            if argument not in attempts or not attempts[argument].proof:
                attempts[argument] = argument.tried(hypotheses, deriver, effort=effort)
        failed = [argument for argument in arguments if not attempts[argument].proof]
        if not failed:
            goal, proof = _together({asserted(each.goal.statement): attempts[each].proof for each in arguments})
            return _derived(theory, known, goal, proof)
        if verdict := _refuted(theory, [argument.goal for argument in failed], efforts=[effort]):
            return verdict
    return undecided(_explained(attempts[failed[0]], deriver, theory))


def _explained(attempt: Attempt, deriver: Deriver, theory: Theory) -> str:
    if attempt.left is None:
        return attempt.obstacle
    state = failing_state(attempt.left, *attempt.step, theory.translation) if attempt.step else ""
    return f"{attempt.obstacle} {advice(attempt.left, deriver, state, A_STRONGER_STATEMENT if state else '')}"


def _refuted(theory: Theory, goals: Sequence[General], *, efforts: Sequence[int]) -> Verdict | None:
    for effort, goal in product(efforts, goals):
        if verdict := refutation(theory, goal.statement, effort=effort, bound=goal.variables):
            return verdict
    return None


def _together(proofs: Mapping[Term, Any]) -> tuple[Term, Proof]:
    """A proof of all the goals, from a proof of each."""
    if len(proofs) == 1:
        return next(iter(proofs.items()))
    whole = Proof("assumption")
    for goal, proof in reversed(list(proofs.items())):
        whole = Proof("cut", (goal,), (proof, whole))
    return all_of(*proofs), whole


def _application(theory: Theory, step: Apply) -> Verdict:
    premises, _ = theory.instance(theory.lemma(step), step)
    known, deriver, proofs = theory.known(), Deriver(), {}
    for description, premise in premises.items():
        if (proof := deriver.proof(_sequent(known, premise), effort=1)) is None:
            left = advice(_sequent(known, premise), deriver, suggestion="a Have for it before this step")
            return undecided(f"{description} was not derived here, so {step.claim_id} cannot be applied. {left}")
        proofs[premise] = proof
    return _derived(theory, known, *_together(proofs), lead="Its assumptions hold, by")


def _sequent(known: Sequence[Known], goal: Term) -> Sequent:
    return Sequent((), TRUE).to_show(goal, *(each.formula for each in known))


def _derived(theory: Theory, known: Sequence[Known], goal: Term, proof: Proof, lead: str = "By") -> Verdict:
    """The kernel checks the proof from the facts that it uses alone, so the verdict depends on no other."""
    hypotheses = needed(_sequent(known, goal), proof)
    sequent = Sequent(hypotheses, goal)
    origins = {next(each.origin for each in known if formula in conjuncts(each.formula)) for formula in hypotheses}

    bounds = tuple(each for each in _sequent(known, goal).hypotheses if not is_quantified(each))

    def positions(kind: str) -> tuple[int, ...]:
        return tuple(sorted(origin.position for origin in origins if origin.kind == kind))

    return certified(
        derives(sequent, proof),
        f"{lead} {methods(proof)}.",
        at_a_point=False,
        proof=outline(sequent, proof),
        warnings=warnings(theory.translation, Sequent(bounds, goal)),
        from_assumptions=positions("assumption"),
        from_steps=positions("step"),
        cites=tuple(CONSEQUENCES[position].title for position in positions("consequence")),
    )
