"""Taking apart a goal, and the hypotheses that say that something exists."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from checks.deciding.derive.grounding import tidying, untidy_indices
from checks.deciding.derive.matching import applications, arguments
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, Stuck, by, cases, for_any, have, keeping, rewriting
from checks.deciding.prove.tactics.rewriting import solved_for
from checks.deciding.shapes import gap, rational_value, variables_in
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, all_of, body_of, compared, conjuncts, folded, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, ONE, ORIGIN, REAL, VECTOR, ZERO, Term, fresh, instance, node, parts, replaced

MOST_WITNESSES = 24


def assuming_premises(then: Plan) -> Plan:
    """An implication is a disjunction whose last part is its conclusion."""

    def plan(sequent: Sequent) -> Plan:
        goal = sequent.goal
        return by("alternative", goal.args[-1], then=then) if goal.op == "or" and goal.args else then

    return plan


def is_existential(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "every"


def reduction(sequent: Sequent) -> Plan | None:
    """A step that loses nothing."""
    goal = sequent.goal
    if goal.op == "and":
        return by("parts")
    if goal.op == "every":
        return for_any(lambda _: OPEN)
    if goal.op == "or" and goal.args:
        return assuming_premises(OPEN)
    if untidy := untidy_indices(goal):
        return None if folded(replaced(goal, untidy)) is goal else _tidied(goal, untidy)
    if goal.op in ("<", "<=") and is_applied(goal.args[0], "abs"):
        both = all_of(*(compared(goal.op, sign * goal.args[0].args[0], goal.args[1]) for sign in (1, -1)))
        return have(both, OPEN, keeping(set(both.args).__contains__, DIRECT))
    return next(_pinned_integers(sequent), None) or next(_named_examples(sequent), None)


def _tidied(goal: Term, untidy: dict[Term, Term]) -> Plan:
    tidy = folded(replaced(goal, untidy))
    return have(tidy, OPEN, keeping(lambda each: each is tidy or each in tidy.args, tidying(untidy, DIRECT)))


def _pinned_integers(sequent: Sequent) -> Plans:
    """Put its value for an integer variable that an equation, or a pair of bounds, leaves only one."""
    plain = [each for each in sequent.hypotheses if each.op in ("<", "<=", "=") and _is_about_integers(each)]
    slack = {each: gap(each) - int(each.op == "<") for each in plain}
    pins: list[tuple[tuple[Term, ...], Term]] = [((each,), slack[each]) for each in plain if each.op == "="]
    pairs = combinations((each for each in plain if each.op != "="), 2)
    pins += [(pair, slack[pair[0]]) for pair in pairs if rational_value(slack[pair[0]] + slack[pair[1]]) == 0]
    for reasons, zero in pins:
        for x in variables_in(zero):
            if (found := solved_for(zero, x)) and found[1].sort == INTEGER and found[0].op == "number":
                spent = {folded(replaced(each, {x: found[1]})) for each in reasons}
                onward = keeping(lambda each: each not in spent, OPEN)  # noqa: B023
                yield rewriting([node("=", x, found[1])], keeping(reasons.__contains__, DIRECT), onward)


def _is_about_integers(comparison: Term) -> bool:
    return all(
        part.sort == INTEGER and part.op in ("number", "variable", "add", "multiply")
        for part in parts(*comparison.args)
    )


def has_an_example(existential: Term, sequent: Sequent) -> bool:
    """Whether the hypotheses say of some variable what it says of something."""
    nothing, hypotheses = existential.args[0], set(sequent.hypotheses)
    candidates = (x for x in variables_in(*hypotheses) if x.sort == nothing.data.sort and x not in nothing.free)
    return any(hypotheses.issuperset(conjuncts(negation(folded(instance(nothing, x))))) for x in candidates)


def _named_examples(sequent: Sequent) -> Plans:
    """If the goal fails, nothing can be an example of what a hypothesis says exists."""
    for hypothesis in filter(is_existential, sequent.hypotheses):
        nothing = hypothesis.args[0]
        if has_an_example(hypothesis, sequent):
            continue
        x = fresh(nothing.data.sort, *sequent.formulas)
        is_none, denial = folded(body_of(nothing, x)), negation(sequent.goal)
        shown = keeping(lambda each: each not in conjuncts(denial) or each in sequent.hypotheses, OPEN)  # noqa: B023
        each_fails = by("introduce", x, then=cases(is_none, DIRECT, have(sequent.goal, shown, DIRECT)))
        yield cases(sequent.goal, DIRECT, have(nothing, each_fails, DIRECT))


def with_witness(values: Sequence[Term], then: Plan = OPEN) -> Plan:
    """For a goal that something exists."""

    def plan(sequent: Sequent) -> Plan:
        if not is_existential(sequent.goal):
            raise Stuck
        fails = nothing = sequent.goal.args[0]
        for value in values:
            if (
                fails.op != "every"
                or (fails.data.sort == VECTOR) != (value.sort == VECTOR)
                or value.sort > fails.data.sort
            ):
                raise Stuck
            fails = instance(fails, value)
        absurd = by("alternative", FALSE, then=by("instantiate", nothing, *values, then=DIRECT))
        return have(negation(folded(fails)), then, absurd)

    return plan


def witnesses(sequent: Sequent) -> Iterator[tuple[Term, ...]]:
    """The variables and the arguments that occur, and the simplest values."""
    sorts, formula = [], sequent.goal.args[0]
    while formula.op == "every":
        sorts.append(formula.data.sort)
        formula = formula.args[0]
    occurring = [x for each in reversed(sequent.formulas) for part in applications(each) for x in arguments(part)]
    values = dict.fromkeys([*occurring, *variables_in(*sequent.formulas), ZERO, ONE, ORIGIN])
    pools = ([x for x in values if x.sort == sort or (x.sort, sort) == (INTEGER, REAL)] for sort in sorts)
    return islice(product(*pools), MOST_WITNESSES)
