"""Whether a formula is defined on its whole domain, and where it is not."""

import sympy as sp
from flint import arb, ctx
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from checks.applying.functions.arguments import within_time
from checks.applying.functions.conditions import Condition, conditions
from checks.applying.functions.in_arb import enclose, term_of
from checks.applying.functions.intervals import Interval, enclosure, hull
from checks.applying.functions.jets import jet
from checks.deciding.budget import attempt
from checks.errors import BadInput
from checks.formats.formulas import Function
from checks.kernel.terms import OutOfReach
from checks.results.verification import Status

_PRECISION = 192
_MOST_CELLS = 2000
_MOST_HALVINGS = 80
_SECONDS_TO_DECIDE = 10
_SECONDS_IN_ALL = 40
# An unbounded line is searched this far for a fault. What lies beyond is left to the decider.
_REACH = sp.Integer(2**10)


def checked_domain(function: Function, low: Expr, high: Expr) -> str | None:
    """Refuse a function that is undefined somewhere; return None if it is defined everywhere, or else what is in doubt.

    For one variable the domain runs from `low` to `high`. For several it is the ball of radius `high` = −`low`.
    """

    def doubts() -> list[str | None]:
        with ctx.workprec(_PRECISION):
            return [_doubt(condition, low, high) for condition in dict.fromkeys(conditions(function.written))]

    found = within_time(_SECONDS_IN_ALL, doubts, "the formula is too involved to find where it is defined")
    return next(filter(None, found), None)


def _holds_on(condition: Condition, values: Interval) -> bool:
    return bool({"!=": not values.holds(0), ">": values.low > 0, ">=": values.low >= 0}[condition.relation])


def _refusal(condition: Condition, place: str) -> BadInput:
    return BadInput(f"the function is undefined {place}: {condition.fault}")


def _doubt(condition: Condition, low: Expr, high: Expr) -> str | None:
    variables = sorted(condition.subject.free_symbols, key=str)
    ends = [enclose(end, {}) if end.is_finite else arb(float(end)) for end in (low, high)]
    if _holds_on(condition, enclosure(term_of(condition.subject), hull(*ends))):
        return None
    statement = sp.Rel(condition.subject.doit(), 0, condition.relation)
    if statement is S.true:
        return None
    if statement is S.false:
        raise _refusal(condition, "everywhere")
    if len(variables) != 1:
        given = [sp.Add(*(variable**2 for variable in variables)) <= high**2] if high.is_finite else []
        return _decided(condition, statement, given, "somewhere")
    [x] = variables
    for place in (low, high, S.Zero):
        if place.is_finite and low <= place <= high and statement.xreplace({x: place}) is S.false:
            raise _refusal(condition, f"at {x} = {place}")
    if high.is_infinite:
        for side in (1, -1):
            _unsettled_place(condition, x, *sorted((S.Zero, side * _REACH)))
        return _decided(condition, statement, [], "somewhere")
    place = _unsettled_place(condition, x, low, high)
    return place and _decided(condition, statement, [x >= low, x <= high], place)


def _decided(condition: Condition, statement: Boolean, given: list[Boolean], place: str) -> str | None:
    # The decider loads z3, which most formulas never need.
    from checks.deciding.steps.universal import for_all

    verdict = attempt(_SECONDS_TO_DECIDE, lambda: for_all(statement, given), unless=(OutOfReach,))
    if verdict and verdict.counterexample is not None:
        point = ", ".join(f"{name} = {value}" for name, value in verdict.counterexample.items())
        raise _refusal(condition, f"at {point}")
    if verdict and verdict.status is Status.VERIFIED:
        return None
    return f"the function may be undefined {place}: {condition.fault}, which could not be shown"


def _unsettled_place(condition: Condition, x: Symbol, low: Expr, high: Expr) -> str | None:
    """Bisect, and refuse the function if that finds a fault. Return where it stalled, if it did."""
    subject, first, last = term_of(condition.subject), enclose(low, {}), enclose(high, {})
    cells, stalled = [(hull(first, last), _MOST_HALVINGS)], None
    for _ in range(_MOST_CELLS):
        if not cells:
            return stalled
        cell, halvings_left = cells.pop()
        middle = ((cell.low + cell.high) / 2).mid()
        place = f"{x} = {round(float(middle), 18):.10g}"
        at_low, at_middle, at_high = (enclosure(subject, hull(end)) for end in (cell.low, middle, cell.high))
        over = jet(subject, cell)
        # A monotone function takes its extremes at the ends, which the enclosure of its values overestimates.
        if _holds_on(condition, over.value if over.slope.holds(0) else hull(*at_low.ends, *at_high.ends)):
            continue
        is_inside = cell.low >= first and cell.high <= last
        if condition.relation != "!=" and at_middle.high < 0 and first < middle < last:
            raise _refusal(condition, f"at {place}")
        if not halvings_left and is_inside and (at_low * at_high).high <= 0 and condition.relation == "!=":
            raise _refusal(condition, f"at about {place}")
        if halvings_left:
            cells += [(Interval(middle, cell.high), halvings_left - 1), (Interval(cell.low, middle), halvings_left - 1)]
        else:
            stalled = f"near {place}"
    return stalled or f"near {place}"
