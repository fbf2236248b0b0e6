"""Parameters that the assumptions fix in terms of the others, so that the search need not hit on their values."""

from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter

from checks.deciding.refute.models.families import Family
from checks.deciding.refute.models.slopes import slope
from checks.deciding.shapes import gap, has_unknowns, in_order
from checks.deciding.solving import simplified
from checks.kernel.terms import INTEGER, ZERO, OutOfReach, Term, replaced


def _solutions(equation: Term) -> Iterator[tuple[Term, Term]]:
    """For a variable that is a side; or else for one in which it is linear, with a number for its coefficient."""
    for side, other in (equation.args, equation.args[::-1]):
        if side.op == "variable":
            yield side, other
    difference = gap(equation)
    for x in in_order(difference.free):
        with suppress(OutOfReach):
            if x.sort != INTEGER and (rate := simplified(slope(difference, x))).op == "number" and rate is not ZERO:
                yield x, -replaced(difference, {x: ZERO}) / rate


def pins(family: Family) -> dict[Term, Term]:
    """Each one's formula, after those that it needs."""
    found: dict[Term, Term] = {}

    def needs(value: Term) -> set[Term]:
        return set(value.free).union(*(needs(found[x]) for x in value.free if x in found))

    def is_free_for(x: Term, value: Term) -> bool:
        is_plain = value.free <= family.parameters.keys() and not has_unknowns(value)
        return is_plain and x in family.parameters and x not in found and x not in needs(value)

    for equation in family.assumptions:
        if equation.op == "=" and (pin := next((each for each in _solutions(equation) if is_free_for(*each)), None)):
            found[pin[0]] = pin[1]
    for rule in family.points_with_rules:
        with suppress(OutOfReach):
            point = family.of(rule.target)
            for x, value in zip(point, family.solved(rule, point), strict=True):
                if is_free_for(x, value):
                    found[x] = value
    order = TopologicalSorter({x: in_order(value.free) for x, value in found.items()}).static_order()
    return {x: found[x] for x in order if x in found}
