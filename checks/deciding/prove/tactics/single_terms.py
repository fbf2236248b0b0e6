"""Bounds on a sum that come from one of its terms, or from a bound that all its terms share."""

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    have,
    on_a_comparison,
    rewriting,
    using,
    without_other_totals,
)
from checks.deciding.prove.tactics.bounding import above_one_term, bounded, compared_with, is_bounded_by, side_needed
from checks.deciding.prove.tactics.naming import in_plain_numbers
from checks.deciding.prove.tactics.termwise import nonnegative, within_the_range
from checks.deciding.shapes import gap, has_unknowns, totals_in
from checks.deciding.solving import zeros
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import derived
from checks.kernel.formulas import all_of, at_most, below, is_finite_range, with_body
from checks.kernel.operators import over
from checks.kernel.rules import Sequent
from checks.kernel.table import binomial, exp, log
from checks.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    Term,
    bind,
    fresh,
    instance,
    node,
    opened,
    outer_parts,
    parts,
    replaced,
)


@on_a_comparison
def one_term(sequent: Sequent) -> Plans:
    """A sum of nonnegative terms is at least its term at each index at which the goal takes one of its sequences."""
    calls = [part for part in outer_parts(sequent.goal) if part.op == "call"]
    plan: Plan = OPEN
    for operation in (x for x in totals_in(*sequent.formulas) if x.op == "sum" and x.sort <= REAL and calls):
        index, body = opened(operation, *sequent.formulas)
        functions = {part.data for part in parts(body) if part.op == "call"}
        places = (x for call in calls if call.data in functions for x in call.args if x.sort == INTEGER)
        for place in dict.fromkeys(places):
            bound = at_most(instance(operation, place), operation)
            if (
                bound not in sequent.hypotheses
                and follows(sequent, all_of(at_most(operation.args[1], place), at_most(place, operation.args[2])))
                and follows(within_the_range(sequent, operation, index), at_most(0, body))
            ):
                plan = have(bound, above_one_term(operation, index, place), plan)
    if plan is not OPEN:
        yield plan


@on_a_comparison
def threshold(sequent: Sequent) -> Plans:
    """Where the one sum stands inside a function, compare the sum itself with the value at which the goal is tight."""
    totals = totals_in(sequent.goal)
    if len(totals) == 1 and totals[0].sort == REAL:
        name = fresh(REAL, *sequent.formulas)
        difference = replaced(gap(sequent.goal), {totals[0]: name})
        if name in derived(difference, name)[0].free and (side := side_needed(sequent, totals[0])):
            for value in reversed(zeros(difference, name, deep=True)):
                yield have(is_bounded_by(side, totals[0], tidied(sequent, value)), OPEN, in_plain_numbers())


@on_a_comparison
def products_as_sums(sequent: Sequent) -> Plans:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    for operation in (x for x in totals_in(sequent.goal) if x.op == "product" and is_finite_range(x)):
        index, body = opened(operation, *sequent.formulas)
        if follows(within_the_range(sequent, operation, index), below(0, body)):
            logarithms = bind("sum", index, log(body), *operation.args[1:])
            yield rewriting(
                [node("=", operation, exp(logarithms))], using("exponents_add", operation, index, log(body))
            )
            return


@on_a_comparison
def binomial_terms(sequent: Sequent) -> Plans:
    """C(n, k), and the sum of the coefficients up to it, are at most (1 + x)ⁿ/xᵏ for each x in (0, 1]."""
    index = fresh(INTEGER, *sequent.formulas)
    for part in outer_parts(sequent.goal):
        coefficient = instance(part, part.args[2]) if is_finite_range(part) and part.args[2].sort == INTEGER else part
        if not is_applied(coefficient, "binomial") or has_unknowns(part) or side_needed(sequent, part) != 1:
            continue
        n, k = coefficient.args
        is_a_head = part is bind("sum", index, binomial(n, index), 0, k) if k.sort == INTEGER else False
        for x in (k / n, k / (n - k)) if n.sort == k.sort == INTEGER and (is_a_head or part is coefficient) else ():
            if follows(sequent, all_of(below(0, x), at_most(k, n), at_most(x, 1) if is_a_head else all_of())):
                why = _from_the_expansion(n, k, x, index, part if is_a_head else None)
                yield bounded(sequent, part, 1, (1 + x) ** n / x**k, why)


def _from_the_expansion(n: Term, k: Term, x: Term, index: Term, head: Term | None) -> Plan:
    expansion = bind("sum", index, binomial(n, index) * x**index * ONE ** (n - index), 0, n)
    closing = in_plain_numbers(DIRECT)
    if head is None:
        return using("binomial_theorem", n, x, ONE, then=above_one_term(expansion, index, k))
    term, tail = instance(expansion, index), over(expansion, k + 1, n)
    weighted = compared_with(head, index, 1, term / x**k, premise=without_other_totals(OPEN), then=closing)
    scaled = using("linearity", with_body(head, index, term / x**k), index, (1 / x**k, term), then=weighted)
    shorter = using(
        "split_range",
        expansion,
        k,
        then=have(at_most(0, tail), nonnegative(tail, index, without_other_totals(EASY)), scaled),
    )
    return using("binomial_theorem", n, x, ONE, then=shorter)
