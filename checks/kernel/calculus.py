"""Lemmas about derivatives: their values, their kinks, and what their signs say."""

from math import factorial

from checks.kernel.derivatives import continuous, derived
from checks.kernel.formulas import (
    all_of,
    any_of,
    at_most,
    below,
    between,
    body_of,
    compared,
    converges,
    equal,
    every,
    implies,
    near,
    tends,
    with_body,
)
from checks.kernel.lemmas import Lemma, lemma, require_sign
from checks.kernel.meaning import defined, well_posed
from checks.kernel.terms import REAL, Term, bind, instance, node, replaced, require, total

HIGHEST_ORDER = 20


def _body_and_place(derivative: Term, x: Term) -> tuple[Term, Term]:
    require(derivative.op == "derivative", "it is no derivative")
    return body_of(derivative, x), derivative.args[1]


@lemma
def differentiation(derivative: Term, x: Term) -> Lemma:
    """The derivative of what is smooth at the place."""
    body, place = _body_and_place(derivative, x)
    slope, is_smooth = (replaced(part, {x: place}) for part in derived(body, x))
    is_defined = all_of(defined(place), replaced(defined(body), {x: place}))
    return Lemma(is_smooth, all_of(tends(derivative, slope), implies(is_defined, well_posed(derivative))))


@lemma
def touching_branches(derivative: Term, x: Term, slope: Term, *branches: Term) -> Lemma:
    """Near the place the body is always one of some branches, which all have its value there, and the same slope."""
    body, place = _body_and_place(derivative, x)
    require(slope.sort <= REAL, "the slope is a number")
    touch = (
        all_of(replaced(equal(branch, body), {x: place}), tends(with_body(derivative, x, branch), slope))
        for branch in branches
    )
    follows = near(x, place, 0, any_of(*(equal(body, branch) for branch in branches)))
    return Lemma(all_of(follows, *touch), tends(derivative, slope))


@lemma
def one_sided_slope(derivative: Term, x: Term, side: int, branch: Term) -> Lemma:
    """If there is a derivative, a differentiable branch on one side has the body's value and slope at the place."""
    require_sign(side)
    body, place = _body_and_place(derivative, x)
    of_branch = with_body(derivative, x, branch)
    touches = all_of(replaced(equal(branch, body), {x: place}), equal(derivative, of_branch))
    premise = all_of(near(x, place, side, equal(body, branch)), converges(of_branch))
    return Lemma(premise, implies(converges(derivative), touches))


@lemma
def tangent_plane(gradient: Term, y: Term, slope: Term, curvature: Term) -> Lemma:
    """A function that stays within a parabola of a plane has that plane's slope for its gradient."""
    require(gradient.op == "gradient" and y not in slope.free | curvature.free, "the plane must not move")
    move = y - gradient.args[1]
    excess = body_of(gradient, y) - instance(gradient, gradient.args[1]) - node("inner", slope, move)
    bound = curvature * node("inner", move, move)
    return Lemma(every(y, all_of(at_most(excess, bound), at_most(-bound, excess))), tends(gradient, slope))


def _require_fixed(x: Term, *places: Term) -> None:
    require(x.op == "variable" and all(x not in place.free for place in places), "the ends must not move")


@lemma
def monotonicity(x: Term, function: Term, anchor: Term, point: Term, side: int, order: str, at_a_limit: bool) -> Lemma:
    """A function whose slope leads up from an anchor is higher at the point, which lies on the given side of it.

    `order` is "<" or "<=". The value at the anchor is the function's own, or its limit.
    """
    require_sign(side)
    _require_fixed(x, anchor, point)
    require(order in ("<", "<=") and point.sort <= REAL, "the order is < or <=, and the point is finite")
    slope, is_smooth = derived(function, x)

    def before(first: Term, second: Term, relation: str = "<") -> Term:
        return compared(relation, *(first, second)[::side])

    rising = every(
        x, implies(all_of(before(anchor, x), before(x, point)), all_of(is_smooth, compared(order, 0, side * slope)))
    )
    reached = all_of(before(anchor, x, "<" if at_a_limit else "<="), before(x, point, "<="))
    premises = [before(anchor, point), rising, every(x, implies(reached, continuous(function, x)))]
    if at_a_limit:
        start = bind("limit", x, function, anchor, side=side)
        premises.append(converges(start))
    else:
        require(anchor.sort <= REAL, "there is no value at infinity")
        start = replaced(function, {x: anchor})
    return Lemma(all_of(*premises), compared(order, start, replaced(function, {x: point})))


@lemma
def taylor(x: Term, function: Term, anchor: Term, point: Term, side: int, order: int) -> Lemma:
    """A function lies above its Taylor polynomial where the next term has that sign all the way from the anchor."""
    require_sign(side)
    _require_fixed(x, anchor, point)
    require(
        type(order) is int and 1 <= order <= HIGHEST_ORDER and max(anchor.sort, point.sort) <= REAL, "no such expansion"
    )
    derivative, conditions, terms = function, [], []
    for power in range(order):
        terms.append(replaced(derivative, {x: anchor}) * (point - anchor) ** power / factorial(power))
        derivative, is_smooth = derived(derivative, x)
        conditions.append(is_smooth)
    remainder = between(x, anchor, point, all_of(*conditions, below(0, side**order * derivative)), closed=True)
    premise = all_of(below(0, side * (point - anchor)), remainder)
    return Lemma(premise, below(total(*terms), replaced(function, {x: point})))
