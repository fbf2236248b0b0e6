"""Using a rule from its conclusion back to its premises, as the rules of differentiation and of degree are used.

Such a rule concludes that a derivative exists, or that a function has a property, and its premises say the same of
every term of a sum. Instances at the terms that occur cannot meet those, so they become goals.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from checks.deciding.derive.matching import Values, head
from checks.deciding.prove.plans import DIRECT, Plan, Step, Stuck, by, have, keeping
from checks.deciding.shapes import has, has_unknowns, rational_value
from checks.deciding.solving import simplified
from checks.kernel.formulas import all_of, conjuncts, folded, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, VECTOR, ZERO, Term, instance, replaced, variable

Pairs = list[tuple[Term, Term]]


class _Route(NamedTuple):
    """A hypothesis, and ever smaller parts of it down to a conclusion. A variable stands for each that is bound."""

    formulas: tuple[Term, ...]
    variables: tuple[Term, ...]

    @property
    def conclusion(self) -> Term:
        """The last formula, and what is concluded together with it."""
        is_one_of_several = len(self.formulas) > 1 and self.formulas[-2].op == "and"
        return self.formulas[-1 - is_one_of_several]


class _Match(NamedTuple):
    """At these values the route's conclusion is what is wanted, but for some pairs of terms with one normal form."""

    route: _Route
    wanted: Term
    values: Values
    differing: Pairs


def by_rules(sequent: Sequent, then: Plan) -> list[Plan]:
    """A plan from each hypothesis that concludes the first part of the goal that any does. `then` fills its gaps."""
    for wanted in conjuncts(sequent.goal):
        if _is_a_property(wanted) and wanted not in sequent.hypotheses:
            routes = (route for hypothesis in reversed(sequent.hypotheses) for route in _routes(hypothesis))
            if matches := [match for route in routes if (match := _match(route, wanted))]:
                return [_along(match, then) for match in sorted(matches, key=partial(_shortfall, sequent.goal))]
    return []


def is_a_derivative(formula: Term) -> bool:
    """Whether it says that one exists."""
    return formula.op == "tends" and formula.data.kind == "derivative"


def _shortfall(goal: Term, match: _Match) -> tuple[bool, int]:
    """Whether a derivative's value is wanted and only its existence concluded; and how many terms differ."""

    def has_a_value(formula: Term) -> bool:
        return any(part.op == "=" and has(part, lambda x: x.op == "derivative") for part in conjuncts(formula))

    return has_a_value(goal) and not has_a_value(match.route.conclusion), len(match.differing)


def _is_a_property(formula: Term) -> bool:
    """Whether it says of unknown functions what no arithmetic can show."""
    is_general = (formula.args[0] if formula.op == "not" else formula).op == "every"
    return (is_a_derivative(formula) or is_general) and has_unknowns(formula)


@lru_cache(maxsize=2**10)
def _routes(hypothesis: Term) -> tuple[_Route, ...]:
    def onward(route: _Route) -> Iterator[_Route]:
        formula = route.formulas[-1]
        if _is_a_property(formula):
            yield route
        if formula.op == "every":
            x = variable(f"\N{NULL}any {len(route.variables)}", formula.data.sort)
            yield from onward(_Route((*route.formulas, instance(formula, x)), (*route.variables, x)))
        for part in {"and": formula.args, "or": formula.args[-1:]}.get(formula.op, ()):
            yield from onward(_Route((*route.formulas, part), route.variables))

    return tuple(onward(_Route((hypothesis,), ())))


@lru_cache(maxsize=2**12)
def _match(route: _Route, wanted: Term) -> _Match | None:
    values: Values = {}
    pairs: Pairs = []

    def agree(pattern: Term, term: Term) -> bool:
        is_closed = not (pattern.loose or term.loose) and max(pattern.sort, term.sort) <= VECTOR
        if is_closed and (pattern.sort == VECTOR) != (term.sort == VECTOR):
            return False
        if is_closed and pattern in route.variables and pattern not in values and term.sort <= pattern.sort:
            values[pattern] = term
            return True
        if is_closed and (pattern.op in ("variable", "add", "multiply") or head(pattern) != head(term)):
            pairs.append((pattern, term))
            return True
        return head(pattern) == head(term) and all(map(agree, pattern.args, term.args))

    if not agree(route.formulas[-1], wanted):
        return None
    for pattern, term in pairs:
        _guess(pattern, term, route.variables, values)
    if any(x not in values or (x.sort == INTEGER != values[x].sort) for x in route.variables):
        return None
    differing = [(ours, term) for pattern, term in pairs if (ours := replaced(pattern, values)) is not term]
    are_alike = all(rational_value(ours - term) == 0 for ours, term in differing)
    return _Match(route, wanted, values, differing) if are_alike else None


def _guess(pattern: Term, term: Term, variables: tuple[Term, ...], values: Values) -> None:
    """Add values at which the two may have one normal form."""
    unknown = [x for x in variables if x in pattern.free and x not in values]
    is_closed = not (pattern.loose or term.loose)
    if unknown == [pattern] and is_closed and (pattern.sort == VECTOR) == (term.sort == VECTOR):
        values[pattern] = term
    elif len(unknown) == 1 and is_closed and pattern.sort == term.sort == INTEGER and not has_unknowns(pattern):
        # An index such as s + 1.
        values[unknown[0]] = simplified(term - replaced(pattern, {**values, unknown[0]: ZERO}))
    elif unknown and head(pattern) == head(term):
        for pair in zip(pattern.args, term.args, strict=True):
            _guess(*pair, variables, values)


def _along(match: _Match, then: Plan) -> Plan:
    """The premises on the route, without the hypothesis itself so that the search ends; and then the goal."""
    route, wanted, values, differing = match
    formulas = [replaced(formula, values) for formula in route.formulas]
    denials = (part for formula in formulas[:-1] if formula.op == "or" for part in formula.args[:-1])
    premises = folded(all_of(*map(negation, denials)))
    conclusion = folded(replaced(route.conclusion, values))

    drawn: Plan = DIRECT
    remaining = list(route.variables)
    for formula, part in reversed(list(pairwise(formulas))):
        if formula.op == "every":
            drawn = _instantiating(folded(formula), values[remaining.pop()], drawn)
        elif formula.op == "or":
            drawn = have(folded(part), DIRECT, drawn)
    needed = {formulas[0], *conjuncts(premises)}
    others = keeping(lambda each: each is not formulas[0], then)
    concluded = have(premises, others, keeping(needed.__contains__, drawn))
    terms = dict.fromkeys(term for pair in differing for term in pair)
    alike = Step("normalise", (frozenset(), *terms), (DIRECT, DIRECT))
    return have(conclusion, concluded, have(wanted, alike, then))


def _instantiating(formula: Term, value: Term, then: Plan) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        if formula.op != "every" or formula not in sequent.hypotheses:
            raise Stuck
        return by("instantiate", formula, value, then=then)

    return plan
