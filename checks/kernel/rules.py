"""The rules of proof. Each takes a sequent and a proposer's data, and gives sequents that together imply it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

from flint import fmpq

from checks.kernel import calculus, integrals, limits, measures, operators, sums, vectors
from checks.kernel.arithmetic import Problem
from checks.kernel.boxes import Box, covers
from checks.kernel.evaluation import settled
from checks.kernel.formulas import (
    FALSE,
    TRUE,
    all_of,
    at_most,
    below,
    body_of,
    conflict,
    conjuncts,
    equal,
    folded,
    implies,
    near,
    negation,
)
from checks.kernel.lemmas import LEMMAS, Lemma
from checks.kernel.normal import forms_with
from checks.kernel.terms import (
    FORMULA,
    INFINITE,
    REAL,
    Rejected,
    Term,
    applied_to,
    instance,
    opened,
    rebuilt,
    replaced,
    require,
    transformed,
)

# Importing these enters their lemmas in the list.
LEMMA_MODULES = (calculus, integrals, limits, measures, operators, sums, vectors)

Citation: TypeAlias = tuple[Any, ...]
"""A lemma's name, then its data."""


class Sequent(NamedTuple):
    """The goal holds wherever the hypotheses do: for all values of the variables, and all unknown functions."""

    hypotheses: tuple[Term, ...]
    goal: Term

    def to_show(self, goal: Term, *more: Term) -> "Sequent":
        """Another goal, under these hypotheses and some more."""
        require(all(formula.sort == FORMULA for formula in (goal, *more)), "it is no formula")
        return Sequent(conjuncts(all_of(*self.hypotheses, *more)), goal)

    def assuming(self, *more: Term) -> "Sequent":
        return self.to_show(self.goal, *more)

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (*self.hypotheses, self.goal)


Rule = TypeVar("Rule", bound=Callable[..., list[Sequent]])

RULES: dict[str, Callable[..., list[Sequent]]] = {}


def rule(reduction: Rule) -> Rule:
    RULES[reduction.__name__] = reduction
    return reduction


def terms_in(data: Any) -> Iterator[Term]:
    """The terms in a proposer's data, which may hold nothing that could run or change."""
    if type(data) in (tuple, frozenset):
        for item in data:
            yield from terms_in(item)
    elif type(data) is Term:
        require(not data.loose, "a bound variable is loose")
        yield data
    else:
        require(type(data) in (int, bool, str, fmpq), "a proof holds only terms, numbers and names")


@lru_cache(maxsize=2**13)
def cited(citation: Citation) -> Lemma:
    name, *data = citation
    require(name in LEMMAS, "there is no such lemma")
    return LEMMAS[name](*data)


def _require_new(sequent: Sequent, bound: Term) -> None:
    require(
        bound.op == "variable" and all(bound not in each.free for each in sequent.formulas), "the variable is in use"
    )


@rule
def assumption(sequent: Sequent) -> list[Sequent]:
    """The goal is among the hypotheses."""
    require(FALSE in sequent.hypotheses or set(conjuncts(sequent.goal)) <= set(sequent.hypotheses), "it is not assumed")
    return []


@rule
def logic(sequent: Sequent) -> list[Sequent]:
    """The connectives alone make the goal follow."""
    require(conflict([*sequent.hypotheses, negation(sequent.goal)]) is not None, "it does not follow by logic")
    return []


@rule
def parts(sequent: Sequent) -> list[Sequent]:
    """Each conjunct, from those before it."""
    goals = conjuncts(sequent.goal)
    return [sequent.to_show(goal, *goals[:position]) for position, goal in enumerate(goals)]


@rule
def alternative(sequent: Sequent, chosen: Term) -> list[Sequent]:
    """One part of a disjunction, where the others fail. With FALSE, a contradiction from the goal's negation."""
    options = sequent.goal.args if sequent.goal.op == "or" else (sequent.goal,)
    require(chosen is FALSE or chosen in options, "it is no part of the goal")
    return [sequent.to_show(chosen, *(negation(other) for other in options if other is not chosen))]


@rule
def cut(sequent: Sequent, formula: Term) -> list[Sequent]:
    """A formula, and the goal from it."""
    return [sequent.to_show(formula), sequent.assuming(formula)]


@rule
def cases(sequent: Sequent, formula: Term) -> list[Sequent]:
    """Where a formula holds, and where it does not."""
    return [sequent.assuming(formula), sequent.assuming(negation(formula))]


@rule
def forget(sequent: Sequent, *dropped: Term) -> list[Sequent]:
    """The goal from fewer hypotheses."""
    return [Sequent(tuple(each for each in sequent.hypotheses if each not in dropped), sequent.goal)]


@rule
def propagate(sequent: Sequent) -> list[Sequent]:
    """Strike out of each formula what the plain hypotheses settle, in the conditions of choices too."""
    known = frozenset(each for each in sequent.hypotheses if each.op != "or")

    def chosen(part: Term, _: int) -> Term | None:
        if part.op == "if" and not part.args[0].loose and (holds := folded(part.args[0], known)) in (TRUE, FALSE):
            return rebuilt(part.args[1 if holds is TRUE else 2], chosen)
        return None

    def simplified(formula: Term) -> Term:
        return folded(rebuilt(formula, chosen), known - {formula})

    # A hypothesis is simplified only by plain ones that stay as they are, so that no two strike each other out.
    known = frozenset(each for each in known if simplified(each) is each)
    return [
        Sequent((), TRUE).to_show(folded(rebuilt(sequent.goal, chosen), known), *map(simplified, sequent.hypotheses))
    ]


@rule
def introduce(sequent: Sequent, bound: Term) -> list[Sequent]:
    """For all values, by a new variable."""
    require(sequent.goal.op == "every", "the goal is not about all values")
    _require_new(sequent, bound)
    return [sequent.to_show(folded(body_of(sequent.goal, bound)))]


@rule
def instantiate(sequent: Sequent, hypothesis: Term, *values: Term) -> list[Sequent]:
    """A hypothesis about all values, at some."""
    require(hypothesis in sequent.hypotheses, "it is not assumed")
    for value in values:
        require(hypothesis.op == "every", "the hypothesis is not about all values")
        hypothesis = instance(hypothesis, value)
    return [sequent.assuming(folded(hypothesis))]


@rule
def nearby(sequent: Sequent, bound: Term, place: Term, side: int, formula: Term) -> list[Sequent]:
    """A formula near a place, from the hypotheses about what holds there; and the goal from it."""
    _require_new(sequent, bound)
    require(bound not in place.free and side in (1, -1), "the place must not move, and it has two sides")
    # The body of this sample is a stand-in, which gives the binder that those hypotheses have.
    sample = near(bound, place, side, equal(bound, 0))
    shape = ("near", sample.data, sample.args[1])
    known = [instance(each, bound) for each in sequent.hypotheses if (each.op, each.data, *each.args[1:]) == shape]
    on_the_side = TRUE if place.sort == INFINITE else below(*(place, bound)[::side])
    return [sequent.to_show(formula, on_the_side, *known), sequent.assuming(near(bound, place, side, formula))]


@rule
def rewrite(sequent: Sequent, *equations: Term) -> list[Sequent]:
    """Put the right side of each equation for its left. Each must be proved first, and is then left out."""
    require(all(equation.op == "=" for equation in equations), "it is no equation")
    replacements = {equation.args[0]: equation.args[1] for equation in equations}
    *hypotheses, goal = (folded(replaced(formula, replacements)) for formula in sequent.formulas)
    return [*(sequent.to_show(equation) for equation in equations), Sequent((), TRUE).to_show(goal, *hypotheses)]


@rule
def unfold(sequent: Sequent, definition: Term) -> list[Sequent]:
    """Put an unknown function's formula for it, from a hypothesis that equates the two at all arguments."""
    require(definition in sequent.hypotheses, "it is not assumed")
    parameters: list[Term] = []
    equation = definition
    while equation.op == "every":
        bound, equation = opened(equation, definition, *parameters)
        parameters.append(bound)
    require(equation.op == "=" and equation.args[0].op == "call", "it defines no function")
    call, body = equation.args
    require(call.args == tuple(parameters), "it is not at all arguments")

    def value(part: Term) -> Term:
        return applied_to(call.args, body, part.args) if part.op == "call" and part.data == call.data else part

    def unfolded(formula: Term) -> Term:
        return folded(transformed(formula, value, definition))

    hypotheses = (unfolded(each) for each in sequent.hypotheses if each is not definition)
    return [Sequent((), TRUE).to_show(unfolded(sequent.goal), *hypotheses)]


@rule
def normalise(sequent: Sequent, hints: frozenset[Term], *terms: Term) -> list[Sequent]:
    """Put some terms in their normal forms, whose conditions must be proved."""
    forms = forms_with(hints)
    normal, conditions = forms.apart(lambda: {term: forms.term(term) for term in terms})
    *hypotheses, goal = (folded(replaced(formula, normal)) for formula in sequent.formulas)
    return [sequent.to_show(all_of(*conditions)), Sequent((), TRUE).to_show(goal, *hypotheses)]


@rule
def apply_lemma(sequent: Sequent, citation: Citation) -> list[Sequent]:
    """A lemma's premise, and the goal from its conclusion."""
    premise, conclusion = cited(citation)
    return [sequent.to_show(folded(premise)), sequent.assuming(folded(conclusion))]


def arithmetic_problem(sequent: Sequent, hints: frozenset[Term], citations: tuple[Citation, ...]) -> Problem:
    facts = (implies(*cited(citation)) for citation in citations)
    return Problem([negation(sequent.goal), *sequent.hypotheses, *facts], forms_with(hints))


@rule
def arithmetic(
    sequent: Sequent, hints: frozenset[Term], citations: tuple[Citation, ...], integers: bool
) -> list[Sequent]:
    """z3 finds that the hypotheses and some lemmas contradict the goal's negation."""
    possible, _ = arithmetic_problem(sequent, hints, citations).solved(integers=integers)
    require(possible is False, "z3 does not confirm it")
    return []


@rule
def evaluate(sequent: Sequent) -> list[Sequent]:
    """The goal is true as it stands, in rationals or in Arb."""
    require(settled(sequent.goal, {})[0], "it is not found to be true")
    return []


@rule
def cover(sequent: Sequent, box: Box) -> list[Sequent]:
    """The variables lie in a box, throughout which Arb finds the goal true or a hypothesis false."""
    variables = {x for x, _, _ in box}
    require(box and len(variables) == len(box), "a box has one range for each variable")
    require(all(x.op == "variable" and x.sort == REAL and low <= high for x, low, high in box), "the box is empty")
    hypotheses = tuple(each for each in sequent.hypotheses if each.free <= variables)
    if not covers(box, sequent.goal, hypotheses):
        raise Rejected("the enclosures do not settle it")
    return [sequent.to_show(all_of(*(all_of(at_most(low, x), at_most(x, high)) for x, low, high in box)))]
