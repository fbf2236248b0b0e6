"""What models say of a theorem: that a statement does not follow, or that the assumptions can be met."""

from collections.abc import Sequence
from functools import reduce

from checks.deciding.derive.deriver import Deriver
from checks.deciding.outline import outline
from checks.deciding.refute.countermodels import counter_model, is_false_in
from checks.deciding.refute.witnesses import Witness
from checks.deciding.steps.wording import in_words
from checks.deciding.theory import Known, Theory
from checks.deciding.translate import Translation
from checks.deciding.verdicts import certified
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TRUE
from checks.kernel.meaning import granted
from checks.kernel.models import DIMENSION, VOLUME
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term, bind, instance, node, parts
from checks.results.verification import Verdict
from theorems import Cited


def _given(theory: Theory) -> tuple[Term, ...]:
    return (*theory.presumptions(), *theory.assumptions)


def _citations(theory: Theory) -> list[Known]:
    return [each for each in theory.known() if each.origin.kind == "step" and isinstance(each.source, Cited)]


def _undefined_in(*statements: Term) -> set[object]:
    """The constants, functions and measures."""
    found: set[object] = {x for statement in statements for x in statement.free}
    for part in parts(*statements):
        if part.op == "call" and part is not DIMENSION:
            found.add(part.data.base)
        elif part.op in ("measured", "tends") and part.data.measure not in ("", VOLUME):
            found.add(part.data.measure)
    return found


def _is_foreign(theory: Theory, statement: Term) -> bool:
    """Whether it holds a constant, a function or a measure that the theorem does not."""
    return not _undefined_in(statement) <= _undefined_in(
        *theory.assumptions, *(goal.statement for goal in theory.goals)
    )


def refutation(theory: Theory, statement: Term, *, effort: int, bound: Sequence[Term] = ()) -> Verdict | None:
    """`bound` names the statement's outer variables, so that the counterexample can say where it fails.

    What has been obtained or cited of a new constant must hold too, where the statement speaks of one.
    """
    if theory.has_unread_meanings and all(statement is not goal.statement for goal in theory.goals):
        return None
    about_new: list[Term] = []
    if _is_foreign(theory, statement):
        cited = [each.formula for each in _citations(theory) if each.origin.position not in theory.on_trust]
        about_new = [each for each in (*theory.on_trust.values(), *cited) if _is_foreign(theory, each)]
    question = Statement((*_given(theory), *about_new), reduce(instance, bound, statement))
    if (found := counter_model(question, theory.hint, theory.invariants, bound, effort=effort)) is None:
        return None
    return counter_model_verdict(question, found, theory.translation, "in a model of the assumptions")


def counter_model_verdict(question: Statement, found: Witness, translation: Translation, where: str) -> Verdict:
    return certified(
        found.certificate,
        f"It is false {where}.",
        at_a_point=True,
        counterexample=in_words(found.model, translation),
        proof=outline(question.to_refute(found.model), found.proof),
    )


def doubt_about(theory: Theory) -> str:
    """Why a theorem that has been derived may say nothing. It is empty if the assumptions have a model."""
    met = [
        node(
            "not",
            reduce(lambda inner, x: bind("every", x, inner), goal.variables, node("not", node("and", *goal.premises))),
        )
        for goal in theory.goals
        if goal.premises
    ]
    question = Statement((*_given(theory), *met), FALSE)
    found = counter_model(question, theory.hint, theory.invariants, effort=0)
    if not found and Deriver().proof(Sequent((), TRUE).to_show(FALSE, *map(granted, question.given)), effort=0):
        return "Nothing satisfies the assumptions and the conditions of `show`, so the theorem says nothing."
    if not (found := found or counter_model(question, theory.hint, theory.invariants, effort=1)):
        return (
            "It follows, but no model of the assumptions was found, so it may say nothing. "
            "Suggest one with Theorem(..., model={...})."
        )
    for citation in _citations(theory):
        if is_false_in(found.model, citation.formula):
            model = ", ".join(map(" = ".join, in_words(found.model, theory.translation).items()))
            return f'The citation "{citation.source.title}" is false in a model of the assumptions: {model or "any"}.'
    return ""
