"""What models say of a theorem: that a statement does not follow, or that the assumptions can be met."""

from functools import reduce

from checks.deciding.derive.deriver import Deriver
from checks.deciding.outline import outline
from checks.deciding.refute.countermodels import counter_models
from checks.deciding.steps.wording import in_words
from checks.deciding.theory import Theory
from checks.deciding.verdicts import certified
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TRUE
from checks.kernel.meaning import granted
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term, bind, node, parts
from checks.results.verification import Verdict


def _given(theory: Theory) -> tuple[Term, ...]:
    return (*theory.presumptions(), *theory.assumptions)


def _is_foreign(theory: Theory, statement: Term) -> bool:
    """Whether it holds a constant or a function that the theorem does not."""
    variables, functions = theory.constants
    return not statement.free <= variables or any(x.op == "call" and x.data not in functions for x in parts(statement))


def refutation(theory: Theory, statement: Term, *, effort: int) -> Verdict | None:
    """What has been obtained or cited of a new constant must hold too, where the statement speaks of one."""
    about_new = [each for each in theory.on_trust.values() if _is_foreign(theory, each)]
    question = Statement((*_given(theory), *(about_new if _is_foreign(theory, statement) else ())), statement)
    if (found := next(counter_models(question, theory.hint, theory.invariants, effort=effort), None)) is None:
        return None
    return certified(
        found.certificate,
        "It is false in a model of the assumptions.",
        at_a_point=True,
        counterexample=in_words(found.model, theory.translation),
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
    if next(counter_models(question, theory.hint, theory.invariants, effort=1), None):
        return ""
    if Deriver().proof(Sequent((), TRUE).to_show(FALSE, *map(granted, question.given)), effort=0):
        return "Nothing satisfies the assumptions and the conditions of `show`, so the theorem says nothing."
    return (
        "It follows, but no model of the assumptions was found, so it may say nothing. "
        "Suggest one with Theorem(..., model={...})."
    )
