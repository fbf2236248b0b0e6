"""Lemmas about limits."""

from checks.kernel.derivatives import continuous, derived, smooth
from checks.kernel.formulas import (
    TRUE,
    all_of,
    any_of,
    below,
    body_of,
    converges,
    equal,
    equivalent,
    implies,
    inherits,
    inside,
    tends,
    unequal,
    with_body,
)
from checks.kernel.lemmas import Lemma, lemma, require_sign
from checks.kernel.table import row_of
from checks.kernel.terms import INFINITE, REAL, Term, apply, bind, fresh, infinity, instance, replaced, require


def _limit_of(limit: Term, x: Term, body: Term) -> Term:
    require(limit.op == "limit" and x not in limit.free, "it is no limit, or the variable is not new")
    return with_body(limit, x, body)


@lemma
def approach(limit: Term, x: Term) -> Lemma:
    """The variable tends to its place."""
    return Lemma(TRUE, tends(_limit_of(limit, x, x), limit.args[1]))


@lemma
def both_sides(limit: Term, x: Term) -> Lemma:
    """A limit from both sides exists just when those from each side exist and agree."""
    require(limit.op == "limit" and limit.data.side == 0, "it is not a limit from both sides")
    left, right = (bind("limit", x, body_of(limit, x), limit.args[1], side=side) for side in (-1, 1))
    finite = equivalent(converges(limit), all_of(converges(left), tends(right, left)))
    infinite = (equivalent(converges(limit, s), all_of(converges(left, s), converges(right, s))) for s in (1, -1))
    return Lemma(TRUE, all_of(finite, implies(converges(limit), equal(limit, left)), *infinite))


@lemma
def continuity(limit: Term, x: Term, *parts: tuple[Term, Term]) -> Lemma:
    """The body is a continuous function of some of its parts. Each is given with its finite limit."""
    body = body_of(limit, x)
    names: list[Term] = []
    for _ in parts:
        names.append(fresh(REAL, limit, x, *names, *(term for pair in parts for term in pair)))
    require(all(part.sort <= REAL and value.sort <= REAL and x not in value.free for part, value in parts), "no values")
    outer = replaced(body, {part: name for (part, _), name in zip(parts, names, strict=True)})
    require(x not in outer.free, "the body moves by more than its parts")
    on_the_way = {name: part for (part, _), name in zip(parts, names, strict=True)}
    there = {name: value for (_, value), name in zip(parts, names, strict=True)}
    relatively = continuous(outer, *names)
    within_the_domain = all_of(replaced(relatively, there), inside(limit, x, replaced(relatively, on_the_way)))
    is_continuous = any_of(replaced(smooth(outer, *names), there), within_the_domain)
    premise = all_of(*(tends(_limit_of(limit, x, part), value) for part, value in parts), is_continuous)
    return Lemma(premise, tends(_limit_of(limit, x, body), replaced(outer, there)))


@lemma
def composition(limit: Term, x: Term, inner: Term, outer: Term) -> Lemma:
    """The body is that of the limit `outer` at `inner`, which tends to its place from its side."""
    require(outer.op == "limit" and outer.data.sort == REAL and x not in outer.free, "the outer limit is a real one")
    place, side = outer.args[1], outer.data.side
    from_the_side = (
        TRUE if place.sort == INFINITE else below(0, side * (inner - place)) if side else unequal(inner, place)
    )
    agrees = inside(limit, x, all_of(from_the_side, equal(body_of(limit, x), instance(outer, inner))))
    return Lemma(all_of(tends(_limit_of(limit, x, inner), place), agrees), inherits(limit, outer))


@lemma
def limit_at_infinity(function: str, sign: int) -> Lemma:
    """A limit from the table."""
    require_sign(sign)
    value, x = row_of(function).limit_towards(sign), fresh(REAL)
    require(value is not None, "the table has no such limit")
    return Lemma(TRUE, tends(bind("limit", x, apply(function, x), infinity(sign)), value))


@lemma
def elementary_limits() -> Lemma:
    """1/x at ±∞ and beside 0, and log x above 0."""
    x = fresh(REAL)
    far = (tends(bind("limit", x, 1 / x, infinity(sign)), 0) for sign in (1, -1))
    close = (converges(bind("limit", x, 1 / x, 0, side=sign), sign) for sign in (1, -1))
    return Lemma(TRUE, all_of(*far, *close, converges(bind("limit", x, apply("log", x), 0, side=1), -1)))


@lemma
def eventually(limit: Term, x: Term, bound: Term, sign: int) -> Lemma:
    """A body whose limit lies above a bound (or below, for sign −1) comes to lie there too."""
    require_sign(sign)
    require(limit.op == "limit" and x not in bound.free and bound.sort <= REAL, "the bound is no fixed number")
    beyond = any_of(converges(limit, sign), all_of(converges(limit), below(sign * bound, sign * limit)))
    return Lemma(beyond, inside(limit, x, below(sign * bound, sign * body_of(limit, x))))


@lemma
def lhopital(limit: Term, x: Term, numerator: Term, denominator: Term) -> Lemma:
    """L'Hôpital's rule, on one side of the place."""
    require(limit.op == "limit" and limit.data.side, "the rule is for one side")
    top, bottom = (_limit_of(limit, x, part) for part in (numerator, denominator))
    (rise, rise_is_smooth), (run, run_is_smooth) = derived(numerator, x), derived(denominator, x)
    quotient = all_of(unequal(denominator, 0), equal(body_of(limit, x), numerator / denominator))
    regular = inside(limit, x, all_of(rise_is_smooth, run_is_smooth, unequal(run, 0), quotient))
    indeterminate = any_of(all_of(tends(top, 0), tends(bottom, 0)), converges(bottom, 1), converges(bottom, -1))
    return Lemma(all_of(indeterminate, regular), inherits(limit, _limit_of(limit, x, rise / run)))
