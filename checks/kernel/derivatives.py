"""Derivatives and continuity, read off a term's structure."""

from functools import lru_cache

from checks.kernel.formulas import (
    FALSE,
    TESTS,
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    between,
    choice,
    folded,
    implies,
    is_finite_range,
    throughout,
    unequal,
    whole,
    with_body,
)
from checks.kernel.meaning import defined
from checks.kernel.table import HALF, log, row_of
from checks.kernel.terms import (
    INFINITE,
    ONE,
    OPERATORS,
    ORIGIN,
    REAL,
    VECTOR,
    ZERO,
    OutOfReach,
    Term,
    apply,
    instance,
    node,
    number,
    opened,
    product,
    replaced,
    require,
    total,
)


@lru_cache(maxsize=2**14)
def derived(term: Term, x: Term) -> tuple[Term, Term]:
    """The derivative in x, and a condition under which the term is smooth in x around the point.

    The condition is open: where it holds, it holds for all x nearby, and the term is defined there if it is at x.
    """
    require(x.op == "variable" and x.sort == REAL, "a derivative is in a real variable")
    if x not in term.free:
        return ORIGIN if term.sort == VECTOR else ZERO, TRUE
    if term is x:
        return ONE, TRUE
    if term.data == "power" and term.args[0].op == "norm" and term.args[1] is number(2):
        # The square is smooth at the origin, though the norm is not.
        return derived(node("inner", *term.args[0].args * 2), x)
    if term.op == "if":
        return _of_choice(term, x)
    if term.op in OPERATORS:
        return _of_operator(term, x)
    slopes, conditions = zip(*(derived(part, x) for part in term.args), strict=True)
    slope, own = _of_application(term, slopes, x)
    return slope, all_of(*conditions, own)


def _of_application(term: Term, slopes: tuple[Term, ...], x: Term) -> tuple[Term, Term]:
    args = term.args
    moving = [position for position, part in enumerate(args) if x in part.free]
    if term.op == "add":
        return total(*slopes), TRUE
    if term.op == "multiply":
        return total(*(product(*args[:at], slopes[at], *args[at + 1 :]) for at in moving)), TRUE
    if term.op == "inner":
        return node("inner", slopes[0], args[1]) + node("inner", args[0], slopes[1]), TRUE
    if term.op == "norm":
        return derived(apply("power", node("inner", *args, *args), HALF), x)
    if term.op == "call":
        if any(args[at].sort == VECTOR for at in moving):
            raise OutOfReach("a function of a vector has no known derivative")
        orders = (tuple(count + (at == other) for other, count in enumerate(term.data.partials)) for at in moving)
        partials = (node("call", *args, data=term.data._replace(partials=order)) for order in orders)
        chain = (slopes[at] * partial for at, partial in zip(moving, partials, strict=True))
        return total(*chain), node("smooth", data=term.data.base)
    if term.data == "power":
        return _of_power(term, slopes, x)
    row = row_of(term.data)
    interior = (row.interior or row.domain)(*args)
    if row.derivative:
        return row.derivative(*args) * slopes[0], interior
    if row.definition is None:
        raise OutOfReach(f"the derivative of {term.data} is not known")
    slope, condition = derived(row.definition(*args), x)
    return slope, all_of(interior, condition)


def _of_power(term: Term, slopes: tuple[Term, ...], x: Term) -> tuple[Term, Term]:
    base, exponent = term.args
    if x in exponent.free:
        return term * (slopes[1] * log(base) + exponent * slopes[0] / base), below(0, base)
    of_integer = all_of(whole(exponent), any_of(at_most(0, exponent), unequal(base, 0)))
    condition = of_integer if whole(exponent) is TRUE else any_of(below(0, base), of_integer)
    return exponent * base ** (exponent - 1) * slopes[0], condition


def _switches(condition: Term, moving: frozenset[Term]) -> list[Term]:
    """The comparisons in a condition that the moving variables can change."""
    if condition.op in ("and", "or", "not"):
        return [switch for part in condition.args for switch in _switches(part, moving)]
    if condition.free & moving and (condition.op not in TESTS or condition.args[0].sort == VECTOR):
        raise OutOfReach("a condition is not a comparison of numbers")
    return [condition] if condition.free & moving else []


def _of_choice(term: Term, x: Term) -> tuple[Term, Term]:
    condition, then, otherwise = term.args
    steady = [
        all_of(*(derived(side, x)[1] for side in switch.args), unequal(*switch.args))
        for switch in _switches(condition, frozenset([x]))
    ]
    (first, if_so), (second, if_not), holds = derived(then, x), derived(otherwise, x), folded(condition)
    return choice(condition, first, second), all_of(*steady, implies(holds, if_so), any_of(holds, if_not))


def _of_operator(term: Term, x: Term) -> tuple[Term, Term]:
    bound, body = opened(term, x)
    ends = term.args[1:]
    if is_finite_range(term) and x not in ends[0].free | ends[1].free:
        slope, condition = derived(body, x)
        if term.op == "sum":
            return with_body(term, bound, slope), throughout(bound, ends[0], ends[1], condition)
        relative = node("sum", *with_body(term, bound, slope / body).args, data=term.data)
        return term * relative, throughout(bound, ends[0], ends[1], all_of(condition, unequal(body, 0)))
    if term.op not in ("integral", "derivative") or any(end.sort == INFINITE for end in ends):
        raise OutOfReach(f"no derivative of such a {term.op} is known")
    (along, in_bound), (across, in_x) = derived(body, bound), derived(body, x)
    rates, in_ends = zip(*(derived(end, x) for end in ends), strict=True)
    jointly = all_of(defined(body), in_bound, in_x)
    if term.op == "derivative":
        slope, condition = derived(replaced(along, {bound: ends[0]}), x)
        return slope, all_of(*in_ends, replaced(jointly, {bound: ends[0]}), condition)
    at_the_ends = rates[1] * instance(term, ends[1]) - rates[0] * instance(term, ends[0])
    within = ZERO if across is ZERO else with_body(term, bound, across)
    return at_the_ends + within, all_of(*in_ends, between(bound, ends[0], ends[1], jointly, closed=True))


def smooth(term: Term, *moving: Term) -> Term:
    """Enough for the term to be defined and smooth in these variables around the point."""
    try:
        return all_of(defined(term), *(derived(term, x)[1] for x in moving))
    except OutOfReach:
        return FALSE


def continuous(term: Term, *moving: Term) -> Term:
    """A condition such that, on the set where it holds, the term is defined and continuous in these variables."""
    try:
        return all_of(defined(term), _without_jumps(term, frozenset(moving)))
    except OutOfReach:
        return FALSE


def _without_jumps(term: Term, moving: frozenset[Term]) -> Term:
    if term.op == "variable" or not term.free & moving:
        return TRUE
    if term.op == "if":
        condition, then, otherwise = term.args
        sides = (switch.args for switch in _switches(condition, moving))
        steady = (all_of(_without_jumps(left - right, moving), unequal(left, right)) for left, right in sides)
        if_so, if_not, holds = _without_jumps(then, moving), _without_jumps(otherwise, moving), folded(condition)
        return all_of(*steady, implies(holds, if_so), any_of(holds, if_not))
    if is_finite_range(term) and moving.isdisjoint(term.args[1].free | term.args[2].free):
        bound, body = opened(term, *moving)
        return throughout(bound, term.args[1], term.args[2], _without_jumps(body, moving))
    if term.op not in ("add", "multiply", "inner", "norm", "apply"):
        return smooth(term, *sorted(moving, key=lambda x: x.key))
    inner = all_of(*(_without_jumps(part, moving) for part in term.args))
    if term.op != "apply":
        return inner
    row = row_of(term.data)
    if term.data == "power" and term.args[1].free & moving:
        base, exponent = term.args
        return all_of(inner, any_of(below(0, base), all_of(at_most(0, base), below(0, exponent))))
    if row.jumps and row.interior:
        return all_of(inner, row.interior(*term.args))
    if row.definition and not row.ball:
        return all_of(inner, _without_jumps(row.definition(*term.args), moving))
    return inner
