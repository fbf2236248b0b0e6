"""The values worth trying for the variables of a fact, or of a goal that something exists."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from checks.deciding.derive.facts import Fact, is_quantified
from checks.deciding.derive.matching import Rule, Values, applications, head
from checks.deciding.shapes import variables_in
from checks.deciding.solving import simplified
from checks.kernel.formulas import (
    conjuncts,
    folded,
    negation,
)
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    ONE,
    ORIGIN,
    REAL,
    ZERO,
    Term,
    instance,
)

MOST_WITNESSES = 8


def as_a_rule(formula: Term) -> Rule:
    return Rule(Fact(formula))


def taken_at(formula: Term, values: tuple[Term, ...]) -> Term:
    for value in values:
        formula = instance(formula, value)
    return folded(formula)


def pools_for(rule: Rule, sequent: Sequent) -> dict[Term, list[Term]]:
    """The values worth trying for each variable, from the first of these sources that has any."""
    others = [each for each in sequent.hypotheses if each is not rule.fact.formula]
    present: dict[tuple[object, ...], dict[Term, None]] = {}
    for part in (part for formula in (sequent.goal, *others) for part in applications(formula)):
        present.setdefault(head(part), {})[part] = None
    premises = map(negation, filter(is_quantified, _alternatives(rule)[:-1]))
    met = [found for premise in premises for each in others if (found := _outline(premise, each, rule))]
    like_the_goal, is_the_goal = _like(rule, sequent.goal), is_like_the_goal(rule, sequent.goal)
    introduced = [x for x in variables_in(sequent.goal) if x.data[0].startswith("·")][-len(rule.variables) :]
    is_in_step = [x.sort for x in introduced] == [x.sort for x in rule.variables]

    def sources(x: Term) -> Iterator[list[Term]]:
        yield [like_the_goal[x]] if is_the_goal and x in like_the_goal else []
        yield [found[x] for found in met if x in found]
        for op in ("call", "apply"):
            calls = (part for part in applications(rule.body) if part.op == op and part.data != "power")
            places = [(head(call), at) for call in calls for at, argument in enumerate(call.args) if argument is x]
            yield [call.args[at] for name, at in places for call in present.get(name, ())]
        yield [like_the_goal[x]] if x in like_the_goal else []
        yield [introduced[rule.variables.index(x)]] if is_in_step else []
        yield [found[x] for found in rule.matches(present) if x in found]
        yield [each for each in variables_in(sequent.goal) if each.sort == x.sort and each not in rule.body.free]
        for formulas in ([sequent.goal], others):
            yield [each for each in variables_in(*formulas) if each.sort == x.sort]

    pools = {x: next(filter(None, (_fitting(x, values) for values in sources(x))), []) for x in rule.variables}
    return {x: list({simplified(value): value for value in pool}.values()) for x, pool in pools.items()}


def witnesses(sequent: Sequent, examples: list[Term]) -> Iterator[tuple[Term, ...]]:
    """The examples that were named last, then the arguments that occur, or else the simplest values."""
    rule = as_a_rule(sequent.goal.args[0])
    sorts = [x.sort for x in rule.variables]
    named = reversed(list(combinations(examples, len(sorts))))
    yield from islice((values for values in named if [x.sort for x in values] == sorts), MOST_WITNESSES)
    simplest = [*reversed(variables_in(*sequent.formulas)), ONE, ZERO, ORIGIN]
    pools = ([*pool, *_fitting(x, simplest)] if not examples else pool for x, pool in pools_for(rule, sequent).items())
    yield from islice(product(*map(dict.fromkeys, pools)), MOST_WITNESSES)


def _fitting(x: Term, values: list[Term]) -> list[Term]:
    return [
        each for each in values if not each.loose and (each.sort == x.sort or (each.sort, x.sort) == (INTEGER, REAL))
    ]


def _alternatives(rule: Rule) -> tuple[Term, ...]:
    """The denials of its premises, and then its conclusion."""
    return rule.body.args if rule.body.op == "or" else (rule.body,)


def _like(rule: Rule, goal: Term) -> Values:
    return _outline(conjuncts(_alternatives(rule)[-1])[-1], goal, rule) or {}


def is_like_the_goal(rule: Rule, goal: Term) -> bool:
    """An induction hypothesis is the goal itself but for the index, so its variables are the goal's."""
    values = _like(rule, goal).values()
    return len({x for x in values if x.op == "variable"}) == len(values) > 1


def _outline(pattern: Term, term: Term, rule: Rule) -> Values | None:
    """What stands for the variables in a term that is built like the pattern, on the way to each of them."""
    if pattern in rule.variables:
        return {pattern: term}
    if pattern.free.isdisjoint(rule.variables):
        return {}
    if head(pattern) != head(term):
        return None
    values: Values = {}
    for pair in zip(pattern.args, term.args, strict=True):
        if (found := _outline(*pair, rule)) is None:
            return None
        values = found | values
    return values
