"""The sign of a derivative, and one value."""

from collections.abc import Iterator

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    by,
    cases,
    for_any,
    have,
    introducing,
    keeping,
    on_a_comparison,
    suffices,
    using,
)
from checks.deciding.prove.tactics.cases import first_kink
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import comparisons_in, gap, is_elementary, variables_in
from checks.deciding.solving import zeros
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import continuous, derived
from checks.kernel.formulas import TRUE, all_of, at_most, below, compared, converges, equal, every, implies, negation
from checks.kernel.meaning import defined
from checks.kernel.rules import Sequent
from checks.kernel.terms import INFINITE, ONE, REAL, ZERO, Term, bind, fresh, infinity, node, outer_parts, replaced


@on_a_comparison
def monotonicity(sequent: Sequent) -> Plans:
    """The goal holds at an anchor, and its gap moves the right way from there."""
    goal = sequent.goal
    if goal.op == "!=" or not is_elementary(goal):
        return
    if goal.op == "=":
        yield suffices(all_of(at_most(*goal.args), at_most(*goal.args[::-1])))
        return
    for point in variables_in(goal):
        if first_kink(goal, point) is None:
            for anchor in anchors(sequent, point):
                yield from _from_anchor(sequent, point, anchor)


@on_a_comparison
def lowest_point(sequent: Sequent) -> Plans:
    """Split on whether the goal holds where its gap is stationary, or on the sign of a logarithm."""
    goal = sequent.goal
    if goal.op not in ("<", "<=") or not is_elementary(goal) or first_kink(goal) is not None:
        return
    places = (
        (x, place) for x in variables_in(goal) for place in zeros(slope_in(sequent, gap(goal), x), x, deep=True)[:1]
    )
    splits = [compared(goal.op, 0, tidied(sequent, replaced(gap(goal), {x: place}))) for x, place in places]
    splits += [at_most(1, part.args[0]) for part in outer_parts(goal) if is_applied(part, "log")]
    for split in dict.fromkeys(splits):
        if not any(looks_true(sequent.to_show(each)) for each in (split, negation(split))):
            yield cases(split)


def slope_in(sequent: Sequent, function: Term, point: Term) -> Term:
    """The derivative in a variable, which may be an integer."""
    x = fresh(REAL, *sequent.formulas)
    return tidied(sequent, replaced(derived(replaced(function, {point: x}), x)[0], {x: point}))


def anchors(sequent: Sequent, point: Term) -> Iterator[Term]:
    """Places where the goal may be tight: the ends of the range, simple values, stationary points and infinity."""

    def candidates() -> Iterator[Term]:
        for boundary in comparisons_in(*sequent.hypotheses):
            yield from zeros(gap(boundary), point)
        yield from (ZERO, ONE, *(other for other in variables_in(sequent.goal) if other is not point))
        for function in outer_parts(sequent.goal):
            if function.op == "apply" and len(function.args) == 1:
                yield from zeros(function.args[0], point)
        yield from zeros(slope_in(sequent, gap(sequent.goal), point), point, deep=True)
        yield from (infinity(1), infinity(-1))

    seen = set()
    for candidate in candidates():
        if candidate not in seen and (candidate.sort == INFINITE or is_elementary(candidate)):
            seen.add(candidate)
            yield candidate


def _beyond(anchor: Term, point: Term, side: int) -> Term:
    return below(*(anchor, point)[::side])


def _from_anchor(sequent: Sequent, point: Term, anchor: Term) -> Plans:
    goal, function = sequent.goal, gap(sequent.goal)
    sides = [side for side in (1, -1) if not follows(sequent, negation(_beyond(anchor, point, side)))]
    is_finite = anchor.sort != INFINITE
    if not sides or (is_finite and not looks_true(sequent.to_show(defined(anchor)))):
        return
    slope = slope_in(sequent, function, point)
    if not all(looks_true(sequent.to_show(at_most(0, side * slope), _beyond(anchor, point, side))) for side in sides):
        return
    x = fresh(REAL, *sequent.formulas, anchor)
    moving = replaced(function, {point: x})
    has_value = is_finite and looks_true(sequent.to_show(replaced(continuous(moving, x), {x: anchor})))
    if not has_value and len(sides) > 1:
        return
    orders = [("<=", "<"), ("<", "<=")] if goal.op == "<" else [("<=", goal.op)]
    for order, at_the_anchor in orders:
        if has_value:
            start = replaced(moving, {x: anchor})
            is_enough = compared(at_the_anchor, 0, tidied(sequent, start))
        else:
            start = bind("limit", x, moving, anchor, side=sides[0])
            is_enough = all_of(converges(start), node(at_the_anchor, ZERO, start))
        # At the anchor itself, the two have the same value.
        plan: Plan = (
            have(equal(function, start), EASY, DIRECT)
            if has_value and not follows(sequent, negation(equal(point, anchor)))
            else DIRECT
        )
        for side in sides:
            rises = _rising(sequent, x, moving, anchor, point, side, order)
            lemma = ("monotonicity", x, moving, anchor, point, side, order, not has_value)
            plan = cases(_beyond(anchor, point, side), using(*lemma, premise=rises), plan)
        yield have(is_enough, OPEN, plan)


def _rising(sequent: Sequent, x: Term, function: Term, anchor: Term, point: Term, side: int, order: str) -> Plan:
    """For the premises of the lemma. The slope's sign is proved apart, with the variable in the point's place."""
    ray = _ray(sequent, x, anchor, point, side)
    slope, is_smooth = derived(function, x)
    others = [each for each in sequent.hypotheses if point not in each.free]
    signed = compared(order, 0, tidied(Sequent(tuple(others), TRUE).assuming(ray), side * slope))
    general = every(x, implies(ray, all_of(is_smooth, signed)))

    def on_the_ray(_: Sequent) -> Plan:
        within: Plan = have(all_of(is_smooth, signed), OPEN, DIRECT)
        return keeping(others.__contains__, introducing(x, cases(ray, within, DIRECT)))

    def premise(asked: Sequent) -> Plan:
        if asked.goal.op == "and":
            return by("parts", then=premise)
        return for_any(lambda place: by("instantiate", general, place, then=EASY) if general.op == "every" else EASY)

    return have(general, on_the_ray, premise)


def _ray(sequent: Sequent, x: Term, anchor: Term, point: Term, side: int) -> Term:
    """What holds at every place strictly between the anchor and a point that meets the hypotheses."""
    on_the_way = sequent.assuming(_beyond(anchor, x, side), _beyond(x, point, side))
    kept = []
    for hypothesis in sequent.hypotheses:
        if point in hypothesis.free and is_elementary(hypothesis):
            moved = replaced(hypothesis, {point: x})
            forms = [below(*moved.args), moved] if moved.op == "<=" else [moved]
            kept += [form for form in forms if follows(on_the_way, form, 0.2)][:1]
    return all_of(*kept, _beyond(anchor, x, side))
