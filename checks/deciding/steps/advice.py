"""What an undecided step says: what is left, how near it comes to failing, and what to try."""

from functools import partial

from flint import arb, ctx

from checks.deciding.budget import attempt
from checks.deciding.prove.direct import follows
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.sampling import Estimate
from checks.deciding.refute.witnesses import Witnesses
from checks.deciding.shapes import gap, has, has_unknowns, is_elementary, operators_in, variables_in
from checks.deciding.steps.wording import in_words
from checks.deciding.term_text import Writer
from checks.deciding.translate import Translation
from checks.kernel.checking import Statement
from checks.kernel.evaluation import PRECISIONS, Unsure
from checks.kernel.formulas import FALSE, TESTS, folded, is_finite_range
from checks.kernel.models import Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, INTEGER, REAL, OutOfReach, Term, instance, outer_parts, replaced

MOST_CONDITIONS = 3
SECONDS = 2
A_START = "a hypothesis about the first values, or another start"
A_STRONGER_STATEMENT = "a stronger statement that rules that state out, or a later start"


def advice(sequent: Sequent, prover: Prover, observation: str = "", suggestion: str = "") -> str:
    """After the prover has failed on the sequent."""
    left = prover.remaining(sequent)
    writer = Writer(*sequent.formulas, *left.formulas)
    cases, known = [], sequent
    for hypothesis in left.hypotheses:
        if _is_a_case(hypothesis, left.goal) and not follows(known, hypothesis):
            cases.append(hypothesis)
            known = known.assuming(hypothesis)
    where = f", where {' and '.join(map(writer.text, cases[-MOST_CONDITIONS:]))}" if cases else ""
    time = (
        "The search ran out of time, so a longer --timeout may help."
        if prover.ran_out_of_time
        else "The search ran out of methods, so more time will not help."
    )
    sentences = (f"Left to prove: {writer.text(left.goal)}{where}.", observation, time)
    return " ".join(filter(None, (*sentences, f"Try {suggestion or _suggestion(left, writer)}.")))


def _is_a_case(hypothesis: Term, goal: Term) -> bool:
    is_plain = hypothesis.op in TESTS and is_elementary(hypothesis)
    return is_plain and bool(hypothesis.free) and (goal is FALSE or hypothesis.free <= goal.free)


def _suggestion(left: Sequent, writer: Writer) -> str:
    goal = left.goal
    if goal.op == "tends":
        return "a Cited formula for its value, or a hypothesis under which it exists"
    for operation in operators_in(goal):
        text = writer.text(operation)
        if is_finite_range(operation) and operation.args[2].free:
            return f"a Have that bounds one term of {text}, or a Have with `induction=` on its length"
        if operation.op in ("sum", "product", "integral", "limit"):
            return f"a Have that gives the value of {text} or bounds it, or a Cited formula for it"
    if any(each.op == "every" for each in left.hypotheses) and has_unknowns(goal):
        return "a Have for the line before it, with `by=` to say at which values a fact is used"
    is_curved = any(part.op == "apply" and part.data != "power" for part in outer_parts(goal))
    if is_curved and len(goal.free) > 1:
        return "a Have that bounds one of its functions in a single variable, such as a tangent line"
    if numbers := [x for x in variables_in(goal) if x.sort <= REAL]:
        return f"a Have for the line before it, or one step for each part of the range of {writer.text(numbers[0])}"
    return "a Have for the line before it"


def _place(model: Model, translation: Translation) -> str:
    return ", ".join(map(" = ".join, in_words(model, translation).items()))


def tightest_point(statement: Statement, witnesses: Witnesses, translation: Translation) -> str:
    """Where the search for a counterexample came nearest to one."""
    conclusion = statement.conclusion
    model = attempt(SECONDS, witnesses.tightest, unless=(OutOfReach,)) if conclusion.op in ("<", "<=", "=") else None
    if model is None or conclusion.args[0].sort > REAL or conclusion.args[1].sort > REAL:
        return ""
    margin = attempt(SECONDS, partial(_margin, conclusion, model), unless=(OutOfReach,))
    if margin is None:
        return ""
    place = _place(model, translation)
    if margin < 0 or (margin and conclusion.op == "="):
        where = f" at {place}" if place else ""
        return f"It seems to fail by {abs(margin):.3g}{where}, but that was not confirmed as a counterexample."
    if conclusion.op == "=":
        return "The two sides agreed wherever the search could compare them."
    if place:
        return f"The tightest point seen was {place}, with a margin of {margin:.3g}."
    return f"Its margin is {margin:.3g}."


def _margin(conclusion: Term, model: Model) -> float | None:
    with ctx.workprec(PRECISIONS[0]):
        try:
            margin = arb(Estimate({}).value(model.with_functions(model.with_values(gap(conclusion)))))
        except Unsure:
            return None
    return (0.0 if margin.contains(0) else float(margin)) if margin.is_finite() else None


def failing_state(sequent: Sequent, k: Term, formula: Term, translation: Translation) -> str:
    """Values that meet the hypotheses and the formula at k, but not the formula at k + 1."""
    given = [formula]
    for hypothesis in sequent.hypotheses:
        is_of_indices = hypothesis.op == "every" and hypothesis.data.sort == INTEGER
        given += [folded(instance(hypothesis, at)) for at in (k, k + 1)] if is_of_indices else [hypothesis]
    # A state that breaks a fact about all points would be no reason to doubt the step.
    if any(has(each, lambda part: part.op in BINDERS and not is_finite_range(part)) for each in given):
        return ""
    witnesses = Witnesses(Statement(tuple(given), replaced(formula, {k: k + 1})), Prover())
    if (found := attempt(SECONDS, partial(witnesses.found, effort=1), unless=(OutOfReach,))) is None:
        return ""
    shown = {name: value for name, value in in_words(found.model, translation).items() if "elsewhere" not in name}
    state = ", ".join(f"{name} = {shown[name]}" for name in sorted(shown, key=lambda name: (len(name), name)))
    return f"It fails from the state {state}, though no sequence was found that reaches it."
