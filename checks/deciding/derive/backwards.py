"""Using a rule from its conclusion back to its premises, as the rules of differentiation and of degree are used.

Such a rule concludes that a derivative exists, or that a function has a property, and its premises say the same of
every term of a sum. Instances at the terms that occur cannot meet those, so they become goals.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.matching import Values, head
from checks.deciding.prove.direct import direct
from checks.deciding.prove.plans import DIRECT, Plan, Step, Stuck, by, have, keeping
from checks.deciding.shapes import has, has_unknowns, rational_value
from checks.deciding.solving import simplified
from checks.kernel.formulas import all_of, conjuncts, folded, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, VECTOR, ZERO, Term, instance, outer_parts, parts, replaced, variable

_VALUES = ("call", "inner")

Pairs = list[tuple[Term, Term]]


class _Route(NamedTuple):
    """A hypothesis, and ever smaller parts of it down to a conclusion. A variable stands for each that is bound."""

    formulas: tuple[Term, ...]
    variables: tuple[Term, ...]

    @property
    def conclusion(self) -> Term:
        """The last formula, and what is concluded together with it."""
        is_one_of_several = len(self.formulas) > 1 and self.formulas[-2].op == "and"
        return self.formulas[-2] if is_one_of_several else self.formulas[-1]


class _Match(NamedTuple):
    """At these values the route's conclusion is what is wanted, but for some pairs of terms with one normal form."""

    route: _Route
    values: Values
    differing: Pairs


def by_rules(sequent: Sequent, then: Plan) -> list[Plan]:
    """A plan from each hypothesis that concludes the first part of the goal that any does. `then` fills its gaps."""
    for wanted in conjuncts(sequent.goal):
        if _is_a_property(wanted) and wanted not in sequent.hypotheses:
            routes = (
                route for hypothesis in reversed(sequent.hypotheses) for route in _routes(hypothesis, _is_a_property)
            )
            if matches := [match for route in routes if (match := _match(route, route.formulas[-1], wanted))]:
                return [_along(match, then) for match in sorted(matches, key=partial(_shortfall, sequent.goal))]
    return []


def definitions(sequent: Sequent) -> Iterator[tuple[Term, Plan]]:
    """Each instance of a recursion that gives a value in the goal, where its conditions plainly hold; and its proof."""
    routes = [route for each in sequent.hypotheses for route in _routes(each, _is_a_definition) if route.variables]
    for call in (part for part in outer_parts(sequent.goal) if part.op in _VALUES):
        for route in routes:
            end = route.formulas[-1]
            defined = end.args[0] if end.op == "=" else end.args[1]
            if match := _match(route, defined, call):
                premises = sequent.to_show(_premises(match))
                if proof := plainly(premises):
                    yield folded(replaced(end, match.values)), _drawn(match, proof)


def plainly(sequent: Sequent) -> Plan | None:
    """A proof in one step, from no fact about all values."""
    wanted = all_of(*(part for part in conjuncts(sequent.goal) if part not in sequent.hypotheses))
    plain = tuple(each for each in sequent.hypotheses if not is_quantified(each))
    proof = None if is_quantified(wanted) else direct(Sequent(plain, wanted))
    return None if proof is None else have(wanted, keeping(plain.__contains__, proof), DIRECT)


@lru_cache(maxsize=2**12)
def functions_in(formula: Term) -> frozenset[object]:
    """The unknown ones, but for those whose values are integers, as the ranges of indices hold them."""
    return frozenset(part.data for part in parts(formula) if part.op == "call" and part.sort != INTEGER)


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
    exists = formula.op == "tends" and formula.data.kind in ("derivative", "measured")
    return (exists or is_general) and bool(functions_in(formula))


def _is_a_definition(formula: Term) -> bool:
    """Whether it gives an unknown function's value, or a constant lower bound on a size."""
    if formula.op in ("<", "<="):
        return formula.args[0].op == "number" and formula.args[1].op == "call" and formula.args[1].sort == INTEGER
    return formula.op == "=" and formula.args[0].op in _VALUES


@lru_cache(maxsize=2**10)
def _routes(hypothesis: Term, is_an_end: Callable[[Term], bool]) -> tuple[_Route, ...]:
    def onward(route: _Route) -> Iterator[_Route]:
        formula = route.formulas[-1]
        if is_an_end(formula):
            yield route
        if formula.op == "every":
            x = variable(f"\N{NULL}any {len(route.variables)}", formula.data.sort)
            yield from onward(_Route((*route.formulas, instance(formula, x)), (*route.variables, x)))
        for part in {"and": formula.args, "or": formula.args[-1:]}.get(formula.op, ()):
            yield from onward(_Route((*route.formulas, part), route.variables))

    return tuple(onward(_Route((hypothesis,), ())))


@lru_cache(maxsize=2**12)
def _match(route: _Route, whole: Term, wanted: Term) -> _Match | None:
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

    if head(whole) != head(wanted) or not agree(whole, wanted):
        return None
    for pattern, term in pairs:
        _guess(pattern, term, route.variables, values)
    if any(x not in values or (x.sort == INTEGER != values[x].sort) for x in route.variables):
        return None
    differing = [(ours, term) for pattern, term in pairs if (ours := replaced(pattern, values)) is not term]
    are_alike = all(rational_value(ours - term) == 0 for ours, term in differing)
    return _Match(route, values, differing) if are_alike else None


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
    route, values, differing = match
    concluded = _drawn(match, keeping(lambda each: each is not route.formulas[0], then))
    terms = dict.fromkeys(term for pair in differing for term in pair)
    alike = Step("normalise", (frozenset(), *terms), (DIRECT, then))
    return have(folded(replaced(route.conclusion, values)), concluded, alike if terms else then)


def _premises(match: _Match) -> Term:
    denials = (part for formula in match.route.formulas[:-1] if formula.op == "or" for part in formula.args[:-1])
    return folded(replaced(all_of(*map(negation, denials)), match.values))


def _drawn(match: _Match, for_the_premises: Plan) -> Plan:
    """A plan for the end of the route."""
    formulas = [replaced(formula, match.values) for formula in match.route.formulas]
    plan: Plan = DIRECT
    remaining = list(match.route.variables)
    for formula, part in reversed(list(pairwise(formulas))):
        if formula.op == "every":
            plan = _instantiating(folded(formula), match.values[remaining.pop()], plan)
        elif formula.op == "or":
            plan = have(folded(part), DIRECT, plan)
    premises = _premises(match)
    return have(premises, for_the_premises, keeping({formulas[0], *conjuncts(premises)}.__contains__, plan))


def _instantiating(formula: Term, value: Term, then: Plan) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        if formula.op != "every" or formula not in sequent.hypotheses:
            raise Stuck
        return by("instantiate", formula, value, then=then)

    return plan
