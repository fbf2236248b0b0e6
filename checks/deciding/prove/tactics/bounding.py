"""What the tactics that put a bound in the place of a sum or a product share."""

from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Plan, have, using, without_other_totals
from checks.deciding.prove.tactics.naming import in_plain_numbers
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import gap, is_elementary, new_variables, totals_in
from checks.kernel.derivatives import derived
from checks.kernel.formulas import TRUE, at_most, below, choice, equal, with_body
from checks.kernel.rules import Sequent
from checks.kernel.terms import REAL, Term, instance, replaced


def side_needed(sequent: Sequent, part: Term) -> int:
    """1 if the goal would follow from an upper bound on a positive part, −1 from a lower one, or else 0."""
    others = [each for each in totals_in(sequent.goal) if each is not part]
    name, *names = new_variables([REAL] * (1 + len(others)), *sequent.formulas)
    difference = replaced(gap(sequent.goal), {part: name, **dict(zip(others, names, strict=True))})
    if sequent.goal.op not in ("<", "<=") or name not in difference.free:
        return 0
    slope = derived(difference, name)[0]
    plain = Sequent((), TRUE).assuming(below(0, name), *filter(is_elementary, sequent.hypotheses))
    return next((side for side in (1, -1) if looks_true(plain.to_show(at_most(side * slope, 0)))), 0)


def is_bounded_by(side: int, part: Term, bound: Term) -> Term:
    """That the bound is an upper one for side 1, and a lower one for −1."""
    return at_most(part, bound) if side == 1 else at_most(bound, part)


def bounded(sequent: Sequent, part: Term, side: int, bound: Term, why: Plan) -> Plan:
    """The goal with the bound in the part's place, and that it is a bound."""
    wanted = replaced(sequent.goal, {part: bound})
    return have(wanted, OPEN, have(is_bounded_by(side, part, bound), why, in_plain_numbers(EASY)))


def compared_with(operation: Term, index: Term, side: int, body: Term, *, premise: Plan, then: Plan) -> Plan:
    """The operator is at most (or at least, for side −1) the same one of another body."""
    smaller, larger = (operation, with_body(operation, index, body))[::side]
    return using("comparison", smaller, index, instance(larger, index), premise=premise, then=then)


def above_one_term(operation: Term, index: Term, place: Term, then: Plan = DIRECT) -> Plan:
    """A sum of nonnegative terms is at least that at one place in its range."""
    picked = choice(equal(index, place), instance(operation, index), 0)
    alone = using("single_term", with_body(operation, index, picked), index, place, then=then)
    return compared_with(operation, index, -1, picked, premise=without_other_totals(EASY), then=alone)
