"""Splitting a sequent into cases."""

from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import (
    DIRECT,
    OPEN,
    Plan,
    Plans,
    by,
    cases,
    keeping,
    on_a_comparison,
    rewriting,
    suffices,
)
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import comparisons_in, is_kink, rational_value
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, TRUE, at_most, below, equal, negation
from checks.kernel.rules import Sequent
from checks.kernel.table import row_of
from checks.kernel.terms import INTEGER, Term, node, outer_parts


def first_kink(term: Term, x: Term | None = None) -> Term | None:
    """A kink, in the variable if one is named, whose switch has no such kink of its own."""
    kinks = [part for part in outer_parts(term) if is_kink(part) and (x is None or x in part.free)]
    # A choice's condition comes first, since a piece need not be defined where it does not apply.
    for choice in (kink for kink in reversed(kinks) if kink.op == "if"):
        if x is None or x in choice.args[0].free:
            inner = first_kink(choice.args[0], x)
            return choice if inner is None else inner
    return next((kink for kink in kinks if kink.op != "if"), None)


def switch_of(kink: Term, x: Term | None = None) -> tuple[Term, Term | None, Term | None]:
    """A comparison, and what the kink is where it holds and where it fails. A choice is left to `propagate`."""
    if is_applied(kink, "abs"):
        return at_most(0, kink.args[0]), kink.args[0], -kink.args[0]
    if is_applied(kink, "max", "min"):
        first, second = kink.args
        is_first = at_most(second, first) if kink.data == "max" else at_most(first, second)
        return is_first, first, second
    if kink.op == "apply":
        definition = row_of(kink.data).definition(*kink.args)  # type: ignore[misc]
        # At arguments such as those of sign(1), the definition has already made its choice.
        return switch_of(definition, x)[0] if definition.op == "if" else TRUE, definition, definition
    moving = [each for each in comparisons_in(kink.args[0]) if x is None or x in each.free]
    return (moving[-1] if moving else kink.args[0]), None, None


def _opened(sequent: Sequent, kink: Term) -> Plan:
    switch, *branches = switch_of(kink)
    plans: list[Plan] = []
    for holds, branch in zip((switch, negation(switch)), branches, strict=True):
        then = by("propagate")
        plan = then if branch is None else rewriting([node("=", kink, branch)], then=then)
        if follows(sequent, negation(holds)):
            plan = suffices(negation(holds), DIRECT)
        plans.append(plan)
    return cases(switch, *plans)


@on_a_comparison
def branches(sequent: Sequent) -> Plans:
    """One case for each branch of a kink."""
    if (kink := first_kink(sequent.goal)) is not None:
        yield _opened(sequent, kink)


@on_a_comparison
def zero_base(sequent: Sequent) -> Plans:
    """Treat apart the case in which the base of a power is zero, so that the rest may take logarithms."""
    for base, exponent in (part.args for part in outer_parts(sequent.goal) if is_applied(part, "power")):
        if base.free and rational_value(exponent) is None and not follows(sequent, below(0, base)):
            if follows(sequent, at_most(0, base)) and not follows(sequent, equal(base, 0)):
                yield cases(equal(base, 0))
                return
            if exponent.sort != INTEGER and looks_true(sequent.to_show(below(0, base))):
                return


def alternatives(sequent: Sequent) -> Plans:
    """Prove one part of a disjunction where the others fail, or one sign of what is to be nonzero."""
    goal = sequent.goal
    if goal.op == "or":
        yield from (by("alternative", part) for part in reversed(goal.args))
    elif goal.op == "!=" and goal in comparisons_in(goal):
        yield from (suffices(below(*goal.args[::order])) for order in (1, -1))


def split_hypothesis(sequent: Sequent) -> Plans:
    """One case for each part of a hypothesis that is a disjunction, or that has a kink."""
    for hypothesis in sequent.hypotheses:
        others = Sequent(tuple(each for each in sequent.hypotheses if each is not hypothesis), FALSE)
        if hypothesis.op == "or" and not follows(others, hypothesis):
            plan: Plan = DIRECT
            for part in reversed(hypothesis.args):
                plan = cases(part, keeping(lambda each: each is not hypothesis, OPEN), plan)  # noqa: B023
            yield plan
            return
        if hypothesis in comparisons_in(hypothesis) and (kink := first_kink(hypothesis)) is not None:
            yield _opened(sequent, kink)
            return
