"""Covering the bulk of a range with enclosures, and the places where the goal is tight with Taylor's theorem."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from flint import arb, ctx, fmpq

from checks.deciding.budget import attempt
from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    Step,
    Stuck,
    by,
    cases,
    for_any,
    generalised,
    have,
    on_a_comparison,
    using,
)
from checks.deciding.prove.tactics.calculus import anchors
from checks.deciding.prove.tactics.cases import first_kink
from checks.deciding.refute.sampling import approximately
from checks.deciding.shapes import gap, is_elementary, variables_in
from checks.deciding.solving import zeros
from checks.kernel.boxes import BITS, Box, covers
from checks.kernel.derivatives import derived
from checks.kernel.evaluation import Evaluation, Unsure, is_affine
from checks.kernel.formulas import FALSE, TRUE, all_of, at_most, below, equal
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, REAL, Term, fresh, replaced

MOST_VARIABLES = 3
HIGHEST_CONTACT = 9
REACHES = (4, 32, 1024)
SECONDS = 3
# A contact may be irrational, and z3 knows it only so closely.
SLACK = fmpq(1, 2**50)


@dataclass(frozen=True)
class _Contact:
    """A place where the gap and its first few derivatives are exactly zero, and the first that is not."""

    place: Term
    near: fmpq
    order: int
    derivative: Term
    is_smooth: Term


@on_a_comparison
def subdivision(sequent: Sequent) -> Plans:
    """Certify a bounded core of the range. What lies beyond it is left to other tactics."""
    goal, variables = sequent.goal, variables_in(sequent.goal)
    if goal.op not in ("<", "<=") or not is_elementary(goal) or not 0 < len(variables) <= MOST_VARIABLES:
        return
    if integers := [x for x in variables if x.sort == INTEGER]:
        real = fresh(REAL, *sequent.formulas)
        *hypotheses, relaxed = (replaced(each, {integers[0]: real}) for each in sequent.formulas if is_elementary(each))
        general = Sequent((), TRUE).to_show(relaxed, *hypotheses)
        values = {x: x for x in variables_in(*general.formulas)} | {real: integers[0]}
        yield from (generalised(general, values, plan) for plan in subdivision(general))
        return
    ranges = {x: _range(sequent, x) for x in variables}
    contacts = list(_contacts(sequent, variables[0], *ranges[variables[0]])) if len(variables) == 1 else []
    for reach in REACHES:
        box, beyond = _core(gap(goal), ranges, reach)
        if box:
            plan = _around(sequent, box, contacts)
            for outside in beyond:
                plan = cases(outside, OPEN, plan)
            yield plan
        if not beyond:
            return


def _range(sequent: Sequent, x: Term) -> tuple[fmpq | None, fmpq | None]:
    """Rational bounds, rounded outwards."""
    lows, highs = [], []
    for hypothesis in sequent.hypotheses:
        if hypothesis.op in ("<", "<=") and hypothesis.free == {x} and is_affine(gap(hypothesis), x):
            with ctx.workprec(BITS):
                slope, end = approximately(derived(gap(hypothesis), x)[0]), [*zeros(gap(hypothesis), x), None][0]
                if slope and end is not None and (near := approximately(end)) is not None:
                    slack = 0 if end.op == "number" else fmpq(1, 2**64) * (1 + abs(near))
                    lows += [near - slack] if slope > 0 else []
                    highs += [near + slack] if slope < 0 else []
    return max(lows, default=None), min(highs, default=None)


def _core(function: Term, ranges: dict[Term, tuple[fmpq | None, fmpq | None]], reach: int) -> tuple[Box, list[Term]]:
    """A box that keeps away from infinity and from singular ends, and the regions that lie outside it."""
    box, beyond = [], []
    for x, ends in ranges.items():
        cuts = []
        for end, outwards in zip(ends, (-1, 1), strict=True):
            if end is None or (len(ranges) == 1 and _is_singular(function, x, end)):
                end = fmpq(outwards * reach) if end is None else end - fmpq(outwards, reach)
                beyond.append(below(*(end, x)[::outwards]))
            cuts.append(end)
        box.append((x, cuts[0], cuts[1]))
    return (tuple(box) if all(low < high for _, low, high in box) else ()), beyond


def _is_singular(function: Term, x: Term, place: fmpq) -> bool:
    try:
        with ctx.workprec(BITS):
            Evaluation({x: arb(place) + arb(0, 1e-17)}).value(function)
    except Unsure:
        return True
    return False


def _contacts(sequent: Sequent, x: Term, low: fmpq | None, high: fmpq | None) -> Iterator[_Contact]:
    seen = set()
    for place in anchors(sequent, x) if first_kink(sequent.goal, x) is None else ():
        with ctx.workprec(BITS):
            near = approximately(place)
        if near is None or near in seen or (low is not None and near < low) or (high is not None and near > high):
            continue
        seen.add(near)
        derivative, order, is_smooth = gap(sequent.goal), 0, TRUE
        while order < HIGHEST_CONTACT and follows(Sequent((), FALSE), equal(replaced(derivative, {x: place}), 0)):
            derivative, condition = derived(derivative, x)
            order, is_smooth = order + 1, all_of(is_smooth, condition)
        if order:
            yield _Contact(place, near, order, derivative, is_smooth)


def _covered(box: Box) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        hypotheses = tuple(each for each in sequent.hypotheses if each.free <= {x for x, _, _ in box})
        if not attempt(SECONDS, partial(covers, box, sequent.goal, hypotheses)):
            raise Stuck
        return Step("cover", (box,), (DIRECT,))

    return plan


def _around(sequent: Sequent, box: Box, contacts: list[_Contact]) -> Plan:
    """The box less a small interval about each contact, and each side of each such interval."""
    x, low, high = box[0]
    plan = _covered(box)
    for contact in contacts:
        radius = next(
            (r for r in (fmpq(1, 4**k) for k in range(1, 8)) if _is_within_reach(x, contact, r, low, high)), None
        )
        if radius is None:
            raise Stuck
        here: Plan = have(equal(x, contact.place), DIRECT, EASY)
        for side in (1, -1):
            stretch = _stretch(x, contact, side, radius)
            here = cases(below(*(contact.place, x)[::side]), _by_taylor(sequent, x, contact, side, stretch), here)
        is_close = all_of(at_most(contact.near - radius, x), at_most(x, contact.near + radius))
        plan = cases(is_close, here, plan)
    return plan


def _stretch(x: Term, contact: _Contact, side: int, radius: fmpq) -> Box:
    low, high = sorted((contact.near - side * SLACK, contact.near + side * radius))
    return ((x, low, high),)


def _is_within_reach(x: Term, contact: _Contact, radius: fmpq, low: fmpq, high: fmpq) -> bool:
    for side, end in ((1, high), (-1, low)):
        stretch = _stretch(x, contact, side, radius)
        wanted = below(0, side**contact.order * contact.derivative)
        if side * (end - contact.near) > SLACK and not attempt(SECONDS / 6, partial(covers, stretch, wanted, ())):
            return False
    return True


def _by_taylor(sequent: Sequent, x: Term, contact: _Contact, side: int, stretch: Box) -> Plan:
    def remainder(place: Term) -> Plan:
        moved = ((place, *stretch[0][1:]),)
        signed = replaced(below(0, side**contact.order * contact.derivative), {x: place})
        within = all_of(at_most(moved[0][1], place), at_most(place, moved[0][2]))
        known = all_of(replaced(contact.is_smooth, {x: place}), signed)
        return cases(within, have(signed, _covered(moved), have(known, _covered(moved), DIRECT)), DIRECT)

    def plan(asked: Sequent) -> Plan:
        if follows(asked, FALSE):
            return DIRECT
        along = fresh(REAL, *asked.formulas)
        lemma = ("taylor", along, replaced(gap(sequent.goal), {x: along}), contact.place, x, side, contact.order)
        return using(*lemma, premise=by("parts", then=for_any(remainder)))

    return plan
