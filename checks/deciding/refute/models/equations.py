"""Formulas for the solutions of piecewise equations and of variational inequalities. They are only proposals."""

from collections.abc import Iterator, Sequence

from checks.deciding.refute.models.coordinates import Numbers
from checks.deciding.refute.models.slopes import as_a_choice, slope
from checks.deciding.shapes import comparisons_in, gap
from checks.deciding.solving import simplified, zeros
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import TRUE, all_of, at_most, below, choice, conjuncts, equal, folded, negation
from checks.kernel.terms import ZERO, OutOfReach, Term, node, outer_parts, replaced, total

MOST_KINKS = 5


def _kink(term: Term, x: Term) -> Term | None:
    """An innermost part whose branch depends on x."""
    choices = ((part, as_a_choice(part)) for part in outer_parts(term))
    return next((part for part, written in choices if written.op == "if" and x in written.args[0].free), None)


def _branches(term: Term, x: Term, depth: int = MOST_KINKS) -> Iterator[tuple[Term, Term]]:
    """Each condition, with what the term is there."""
    if (kink := _kink(term, x)) is None:
        yield TRUE, term
        return
    if not depth:
        raise OutOfReach("it has too many branches")
    holds, then, otherwise = as_a_choice(kink).args
    for condition, value in ((folded(holds), then), (negation(folded(holds)), otherwise)):
        for inner, branch in _branches(replaced(term, {kink: value}), x, depth - 1):
            # A branch that holds at one point at most is left to the kink.
            sides = {each.args for each in conjuncts(all_of(condition, inner)) if each.op in ("<", "<=")}
            if not any(pair[::-1] in sides for pair in sides):
                yield all_of(condition, inner), branch


def _smooth_root(term: Term, x: Term) -> tuple[Term, Term] | None:
    """Where there is a root, and the root: the last, if there are several."""
    rate = slope(term, x)
    if x in rate.free or rate.args:
        rate = simplified(rate)
    if rate is ZERO:
        return None
    if x not in rate.free:
        return negation(equal(rate, 0)), -replaced(term, {x: ZERO}) / rate
    roots = zeros(term, x, deep=True)
    return (TRUE, roots[-1]) if roots else None


def root(term: Term, x: Term) -> Term:
    """A zero on some branch; or else the first kink, over which the term may jump past zero."""
    value = ZERO
    if (kink := _kink(term, x)) is not None:
        edges = (_smooth_root(gap(each), x) for each in comparisons_in(as_a_choice(kink).args[0]))
        value = next((edge[1] for edge in edges if edge), ZERO)
    for condition, branch in reversed(list(_branches(term, x))):
        if found := _smooth_root(branch, x):
            exists, solution = found
            value = choice(all_of(exists, folded(replaced(condition, {x: solution}))), solution, value)
    return value


def _ends(region: Term, x: Term) -> tuple[Term | None, Term | None]:
    """The bounds that a condition puts on one coordinate."""
    low = high = None
    for condition in conjuncts(region):
        if condition.op not in ("<", "<=") or x not in condition.free:
            continue
        smaller, larger = condition.args
        is_bar = is_applied(smaller, "abs")
        for room in [larger - sign * smaller.args[0] for sign in (1, -1)] if is_bar else [gap(condition)]:
            if (rate := simplified(slope(room, x))).op == "number" and rate is not ZERO:
                end = -replaced(room, {x: ZERO}) / rate
                low, high = (end, high) if rate.data > 0 else (low, end)
    return low, high


def _stationary(rising: Term, x: Term, region: Term) -> Term:
    """Where a rising slope passes zero, or else the end of the region towards which its function falls."""
    low, high = _ends(region, x)
    if x not in rising.free and low is not None and high is not None:
        return choice(below(0, rising), low, high)
    value = root(rising, x)
    if high is not None:
        value = choice(at_most(replaced(rising, {x: high}), 0), high, value)
    return value if low is None else choice(at_most(0, replaced(rising, {x: low})), low, value)


def _radius(region: Term, unknowns: Numbers) -> Term | None:
    """If the region is a ball about the origin."""
    squares = total(*(x**2 for x in unknowns))
    for condition in conjuncts(region):
        if condition.op == "<=" and condition.args[1].free.isdisjoint(unknowns):
            size, radius = condition.args
            if is_applied(size, "power") and simplified(size.args[0] - squares) is ZERO:
                return radius
    return None


def solution(terms: Sequence[Term], unknowns: Numbers, region: Term = TRUE) -> Numbers:
    """Values at which the terms vanish; or, in a region, at which a function with these slopes is least."""
    if len(unknowns) > 1 and (radius := _radius(region, unknowns)) is not None:
        is_linear = all(term.free.isdisjoint(unknowns) for term in terms)
        towards = tuple(-term for term in terms) if is_linear else solution(terms, unknowns)
        size = node("apply", total(*(each**2 for each in towards)), (ZERO + 1) / 2, data="power")
        is_inside = equal(size, 0) if is_linear else at_most(size, radius)
        return tuple(choice(is_inside, each, radius * each / size) for each in towards)
    values: dict[Term, Term] = {}
    for position, term in enumerate(terms):
        term = replaced(term, values)
        left = [x for x in (*unknowns[position:], *unknowns[:position]) if x not in values]
        present = [x for x in left if x in term.free] if region is TRUE else left
        if present:
            value = _stationary(term, present[0], region)
            values = {x: replaced(each, {present[0]: value}) for x, each in values.items()} | {present[0]: value}
    if not values:
        raise OutOfReach("it does not settle the unknown")
    rest = {x: ZERO for x in unknowns if x not in values}
    return tuple(replaced(values.get(x, ZERO), rest) for x in unknowns)
