"""Goals about an integer: induction, and trying each value."""

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    Stuck,
    after,
    by,
    cases,
    have,
    introducing,
    keeping,
    on_a_comparison,
    rewriting,
    suffices,
    using,
    without_other_totals,
)
from checks.deciding.prove.tactics.logic import instances
from checks.deciding.prove.tactics.naming import in_plain_numbers, looks_true_in_plain_numbers
from checks.deciding.prove.tactics.sums import aligned_ranges
from checks.deciding.prove.tactics.termwise import signs
from checks.deciding.shapes import (
    gap,
    has_unknowns,
    rational_value,
    totals_in,
    variables_in,
)
from checks.kernel.formulas import (
    all_of,
    any_of,
    at_most,
    equal,
    every,
    folded,
    implies,
    is_finite_range,
)
from checks.kernel.meaning import defined
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    Term,
    instance,
    node,
    number,
    replaced,
)

_STARTS = (10, 8, 6, 5, 4, 3, 2, 1, 0, -1)


@on_a_comparison
def induction(sequent: Sequent) -> Plans:
    """Induction on an integer that is bounded below, after as many first values as it takes."""
    for n in (x for x in variables_in(sequent.goal) if x.sort == INTEGER):
        if (least := _least(sequent, n)) is None:
            continue
        for start in (least, least + 1, least + 3, least + 7):
            steps: list[Plan] = [OPEN, *([_by_its_rise(n)] if sequent.goal.op in ("<", "<=") else [])]
            inductions = [_by_induction(sequent.goal, n, start, step) for step in steps]
            for onward in [*inductions, OPEN] if start > least else inductions:
                plan = cases(at_most(start, n), onward, DIRECT)
                for value in reversed(range(least, start)):
                    plan = cases(equal(n, value), OPEN, plan)
                yield plan


@on_a_comparison
def one_more_term(sequent: Sequent) -> Plans:
    """Induction on the length of sums over arbitrary sequences, whose step is then about plain numbers."""
    ends = (each.args[2] for each in totals_in(sequent.goal) if is_finite_range(each) and has_unknowns(each))
    for n in (x for x in variables_in(*ends) if x.sort == INTEGER):
        if (least := _least(sequent, n)) is not None:
            yield _by_induction(sequent.goal, n, least, after((aligned_ranges, instances, signs), _in_plain_numbers))


def _in_plain_numbers(sequent: Sequent) -> Plan:
    if not looks_true_in_plain_numbers(sequent):
        raise Stuck
    return in_plain_numbers()


def _least(sequent: Sequent, n: Term) -> int | None:
    return next((low for low in _STARTS if follows(sequent, at_most(low, n), 0.1)), None)


def _by_its_rise(n: Term) -> Plan:
    """For the step: the gap does not fall from n to n + 1."""

    def plan(sequent: Sequent) -> Plan:
        following = sequent.goal
        last = next((each for each in sequent.hypotheses if folded(replaced(each, {n: n + 1})) is following), None)
        if last is None:
            raise Stuck
        peeled = {
            longer: shorter + instance(longer, longer.args[2])
            for longer, shorter in zip(totals_in(following), totals_in(last), strict=False)
            if longer.op == "sum"
            and longer.args[:2] == shorter.args[:2]
            and rational_value(longer.args[2] - shorter.args[2]) == 1
        }
        rise = tidied(sequent, replaced(gap(following), peeled) - gap(last))
        return suffices(at_most(0, rise), by("forget", last))

    return plan


def _by_induction(goal: Term, n: Term, start: int, step: Plan) -> Plan:
    following = folded(replaced(goal, {n: n + 1}))
    # The hypotheses about n are dropped, so it must be shown again that the goal is defined.
    is_defined = replaced(all_of(*map(defined, goal.args)), {n: n + 1})
    stepped = have(is_defined, without_other_totals(EASY), have(following, step, DIRECT))
    for_any_n = introducing(n, cases(at_most(start, n), cases(goal, stepped, DIRECT), DIRECT))
    base = folded(replaced(goal, {n: number(start)}))

    def premise(asked: Sequent) -> Plan:
        if asked.goal.op == "and":
            return by("parts", then=premise)
        return keeping(lambda each: each is not base, for_any_n) if asked.goal.op == "every" else OPEN

    general = folded(every(n, implies(at_most(start, n), goal)))
    taken = by("instantiate", general, n, then=DIRECT) if general.op == "every" else DIRECT
    return using(
        "induction", n, goal, number(start), premise=keeping(lambda each: n not in each.free, premise), then=taken
    )


def few_values(sequent: Sequent) -> Plans:
    """Try each value of an integer whose range is short."""
    for n in (x for x in variables_in(sequent.goal) if x.sort == INTEGER):
        reach = next((size for size in (4, 16, 128) if follows(sequent, at_most(n**2, size**2), 0.1)), None)
        if reach is not None:
            yield _each_value(n, -reach, reach)
            return


def _each_value(n: Term, low: int, high: int) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        if follows(sequent, any_of()):
            return DIRECT
        if low == high:
            return rewriting([node("=", n, number(low))])
        middle = (low + high) // 2
        return cases(at_most(n, middle), _each_value(n, low, middle), _each_value(n, middle + 1, high))

    return plan
