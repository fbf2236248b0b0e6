"""Covering a box with smaller ones, on each of which Arb settles the goal."""

from dataclasses import dataclass
from functools import partial

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr, Symbol

from checks.deciding.balls import enclose, midpoint
from checks.deciding.evaluation import Evaluation
from checks.deciding.kinks import first_kink
from checks.deciding.logic import NONZERO, ZERO, Sign, assumed, below, has_sign, symbols_in
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.tactics import Plans, on_a_sign
from checks.deciding.tactics.calculus import anchors, is_elementary

MOST_VARIABLES = 3
MOST_BOXES = 6000
HIGHEST_CONTACT = 9
BITS = 128
REACHES = (4, 32, 1024)

Box = dict[Symbol, tuple[fmpq, fmpq]]


@dataclass(frozen=True)
class _Contact:
    """A place where the expression and its first few derivatives are exactly zero, and the first that is not."""

    place: Expr
    function: Expr
    derivative: Expr


@on_a_sign
def subdivision(problem: Problem, goal: Sign) -> Plans:
    """Certify a bounded core of the range. What lies beyond it is left to other tactics."""
    variables = symbols_in(goal)
    if (
        goal.allowed in (ZERO, NONZERO)
        or not is_elementary(goal.expression)
        or not 0 < len(variables) <= MOST_VARIABLES
    ):
        return
    f, x = goal.expression if 1 in goal.allowed else -goal.expression, variables[0]
    ranges = {variable: _range(problem, variable) for variable in variables}
    contacts = _contacts(problem, f, x, *ranges[x]) if len(variables) == 1 else []
    apart = [problem.to_show(has_sign(x - contact.place, NONZERO)) for contact in contacts if 0 not in goal.allowed]
    for reach in REACHES:
        with ctx.workprec(BITS):
            core, beyond = _core(problem, f, ranges, reach)
            if core and not attempt(3, partial(_covers, problem, f, core, contacts)):
                return
        if core:
            yield [*apart, *beyond]
        if not beyond:
            return


def _range(problem: Problem, variable: Symbol) -> tuple[Expr, Expr]:
    lows, highs = [-sp.oo], [sp.oo]
    for hypothesis in (*problem.hypotheses, assumed(variable)):
        if isinstance(hypothesis, Sign) and symbols_in(hypothesis) == [variable]:
            expression = hypothesis.expression
            if (
                expression.is_polynomial(variable)
                and (slope := expression.diff(variable)).is_number
                and slope.is_nonzero
            ):
                end = -expression.xreplace({variable: 0}) / slope
                lows += [end] if -sp.sign(slope) not in hypothesis.allowed else []
                highs += [end] if sp.sign(slope) not in hypothesis.allowed else []
    return max(lows), min(highs)


def _core(problem: Problem, f: Expr, ranges: dict[Symbol, tuple[Expr, Expr]], reach: int) -> tuple[Box, list[Problem]]:
    """A box that keeps away from infinity and from singular ends, and the problems that lie outside it."""
    core, beyond = {}, []
    for x, ends in ranges.items():
        cuts = []
        for end, outwards in zip(ends, (-1, 1), strict=True):
            if end.is_infinite or (len(ranges) == 1 and _is_singular(f, x, end)):
                end = sp.Integer(outwards * reach) if end.is_infinite else end - sp.Rational(outwards, reach)
                beyond.append(problem.assuming(below(outwards * end, outwards * x)))
            cuts.append(
                fmpq(end.p, end.q) if end.is_Rational else outwards * midpoint(enclose(outwards * end, {}).upper())
            )
        core[x] = cuts[0], cuts[1]
    return (core if all(low < high for low, high in core.values()) else {}), beyond


def _is_singular(f: Expr, x: Symbol, place: Expr) -> bool:
    return not enclose(f, {x: enclose(place, {}) + arb(0, 1e-30)}).is_finite()


def _contacts(problem: Problem, f: Expr, x: Symbol, low: Expr, high: Expr) -> list[_Contact]:
    contacts = []
    for place in () if first_kink(f, x) else anchors(problem, x):
        if place.is_number and place.is_real and low <= place <= high:
            there, order = Evaluation({x: place}, thorough=True), 0
            while order < HIGHEST_CONTACT and there.settled(Sign(f.diff(x, order), ZERO)):
                order += 1
            # By Taylor's theorem f has the sign of its first nonzero derivative times (x − place)^order.
            if order and (order % 2 == 0 or place in (low, high)):
                contacts.append(_Contact(place, f, f.diff(x, order) * (-1 if place == high else 1) ** order))
    return contacts


def _covers(problem: Problem, f: Expr, core: Box, contacts: list[_Contact]) -> bool:
    slopes = {} if first_kink(f) else {x: f.diff(x) for x in core}
    excluding = [each for each in problem.hypotheses if isinstance(each, Sign) and set(symbols_in(each)) <= core.keys()]
    waiting = [core]
    for _ in range(MOST_BOXES):
        box = waiting.pop()
        balls = {x: arb(low).union(arb(high)) for x, (low, high) in box.items()}
        if not (
            _is_positive(f, slopes, balls)
            or any(_leaves_zero_upwards(contact, balls) for contact in contacts)
            or any(_fails(hypothesis, balls) for hypothesis in excluding)
        ):
            x = max(box, key=lambda x: box[x][1] - box[x][0])
            low, high = box[x]
            if high - low < fmpq(1, 2**70):
                return False
            waiting += [{**box, x: (low, (low + high) / 2)}, {**box, x: ((low + high) / 2, high)}]
        if not waiting:
            return True
    return False


def _is_positive(f: Expr, slopes: dict[Symbol, Expr], balls: dict[Symbol, arb]) -> bool:
    direct = enclose(f, balls)
    if direct > 0 or not direct.is_finite() or not slopes:
        return bool(direct > 0)
    centre = {x: ball.mid() for x, ball in balls.items()}
    return bool(enclose(f, centre) + sum(enclose(slopes[x], balls) * (balls[x] - centre[x]) for x in balls) > 0)


def _leaves_zero_upwards(contact: _Contact, balls: dict[Symbol, arb]) -> bool:
    hull = {x: ball.union(enclose(contact.place, {})) for x, ball in balls.items()}
    return bool(enclose(contact.function, hull).is_finite() and enclose(contact.derivative, hull) > 0)


def _fails(hypothesis: Sign, balls: dict[Symbol, arb]) -> bool:
    value = enclose(hypothesis.expression, balls)
    return bool((value > 0 and 1 not in hypothesis.allowed) or (value < 0 and -1 not in hypothesis.allowed))
