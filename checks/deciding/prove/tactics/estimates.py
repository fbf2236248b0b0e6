"""Bounds on a sum that has no closed form: by its integral, or by a sum with one factor made simpler."""

from collections.abc import Iterator

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.proposals import value_of
from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Plan, Plans, cases, have, on_a_comparison, rewriting, using
from checks.deciding.prove.tactics.bounding import bounded, compared_with, is_bounded_by, side_needed
from checks.deciding.prove.tactics.rewriting import powers_of
from checks.deciding.prove.tactics.termwise import within_the_range
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import is_elementary, totals_in
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import derived
from checks.kernel.formulas import at_most, below, converges, is_finite_range, with_body
from checks.kernel.meaning import defined
from checks.kernel.operators import over
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    REAL,
    ZERO,
    OutOfReach,
    Term,
    bind,
    fresh,
    infinity,
    instance,
    node,
    opened,
    product,
    replaced,
    total,
)

# How many first terms are set apart: a bound is often loose, or the terms not yet monotone, at the very start.
# With −1, the term before the first is borrowed, so that the integral starts one step earlier.
HEADS = (0, -1, 1, 2, 4)


@on_a_comparison
def estimates(sequent: Sequent) -> Plans:
    """Put a bound for one sum of the goal."""
    for operation in (x for x in totals_in(sequent.goal) if x.op == "sum" and x.sort <= REAL):
        index, body = opened(operation, *sequent.formulas)
        _, low, high = operation.args
        if not is_elementary(body) or index not in body.free or low.sort != INTEGER or high.sort == REAL:
            continue
        for count in HEADS if (side := side_needed(sequent, operation)) else ():
            rest, is_long = over(operation, low + count, high), at_most(low + count, high)
            head = total(*(instance(operation, low + step) for step in range(count)))
            head = -instance(operation, low - 1) if count < 0 else head
            if not looks_true(sequent.to_show(defined(head))):
                continue
            for bound, why in _bounds(sequent.assuming(is_long), rest, side):
                if not looks_true(sequent.to_show(replaced(sequent.goal, {operation: head + bound}), is_long)):
                    continue
                split = "split_range" if is_finite_range(operation) else "series_tail"
                if count:
                    whole, last = (rest, low - 1) if count < 0 else (operation, low + count - 1)
                    why = using(split, whole, last, then=why)
                plan = bounded(sequent, operation, side, head + bound, why)
                yield plan if follows(sequent, is_long) else cases(is_long, plan, _written_out(operation, count))


def _written_out(operation: Term, count: int) -> Plan:
    """For a sum that has at most so many terms."""
    _, low, high = operation.args
    plan: Plan = DIRECT
    for last in (low + step for step in range(-1, count)):
        plan = cases(node("=", high, last), rewriting([node("=", high, last)]), plan)
    return plan


def _bounds(sequent: Sequent, operation: Term, side: int) -> Iterator[tuple[Term, Plan]]:
    """Each with the plan that it is one."""
    index, body = opened(operation, *sequent.formulas)
    yield from _by_the_integral(sequent, operation, side)
    within = within_the_range(sequent, operation, index)
    for simpler in _simpler_terms(within, operation, index):
        if looks_true(within.to_show(is_bounded_by(side, body, simpler))):
            other = with_body(operation, index, simpler)
            ordered = compared_with(operation, index, side, simpler, premise=OPEN, then=DIRECT)
            yield other, have(converges(other), EASY, ordered)


def direction_of(sequent: Sequent, function: Term, x: Term, low: Term, high: Term) -> int:
    """1 if a function seems to fall between two ends, −1 if it seems to rise, or else 0."""
    try:
        slope, is_smooth = derived(function, x)
    except OutOfReach:
        return 0
    within = sequent.assuming(below(low, x), below(x, high))
    is_real = looks_true(within.to_show(is_smooth))
    return next((sign for sign in (1, -1) if is_real and looks_true(within.to_show(at_most(sign * slope, 0)))), 0)


def _by_the_integral(sequent: Sequent, operation: Term, side: int) -> Iterator[tuple[Term, Plan]]:
    index, body = opened(operation, *sequent.formulas)
    x, (_, low, high) = fresh(REAL, *sequent.formulas, index), operation.args
    function = replaced(body, {index: x})
    if sign := direction_of(sequent, function, x, low, high):
        end = low if sign == side else high
        integral = bind("integral", x, function, low, high)
        tested = using("integral_test", operation, x, function, sign, premise=OPEN)
        why = have(converges(integral), EASY, tested)
        yield integral + (ZERO if end is infinity(1) else instance(operation, end)), why


def _simpler_terms(within: Sequent, operation: Term, index: Term) -> Iterator[Term]:
    """The term with a root or a logarithm at its first value, or on its tangent at the mean under the other factors."""
    body, low = instance(operation, index), operation.args[1]
    factors = [base**exponent for base, exponent in powers_of(body)]
    for at, factor in enumerate(factors):
        is_curved = is_applied(factor, "log") or (is_applied(factor, "power") and index not in factor.args[1].free)
        weight = product(*factors[:at], *factors[at + 1 :])
        if not is_curved or factor.sort == INTEGER or index not in factor.free or index not in weight.free:
            continue
        yield weight * replaced(factor, {index: low})
        mass, moment = (value_of(within, bind("sum", index, x, low, infinity(1))) for x in (weight, weight * index))
        if mass is not None and moment is not None and mass.sort <= REAL and moment.sort <= REAL:
            x, mean = fresh(REAL, *within.formulas), tidied(within, moment / mass, together=True)
            curve = replaced(factor, {index: x})
            yield weight * replaced(curve + derived(curve, x)[0] * (index - x), {x: mean})
