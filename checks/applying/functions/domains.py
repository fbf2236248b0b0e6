"""Whether a formula is defined on its whole domain, and where it is not."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import sympy as sp
from flint import arb, ctx
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from checks.applying.functions.intervals import Interval, enclosure, hull
from checks.applying.functions.jets import jet
from checks.applying.functions.reading import within_time
from checks.deciding.balls import enclose
from checks.deciding.budget import attempt
from checks.errors import BadInput
from checks.formats.formulas import Function
from checks.results.verification import Status

_PRECISION = 192
_MOST_CELLS = 2000
_MOST_HALVINGS = 80
_SECONDS_TO_DECIDE = 10
_SECONDS_IN_ALL = 40
# An unbounded line is searched this far for a fault. What lies beyond is left to the decider.
_REACH = sp.Integer(2**10)


class _Condition(NamedTuple):
    """`subject`, a part of a formula as written, must stand in that relation to 0."""

    subject: Expr
    relation: Literal["!=", ">", ">="]
    fault: str

    def holds_on(self, values: Interval) -> bool:
        return bool({"!=": not values.holds(0), ">": values.low > 0, ">=": values.low >= 0}[self.relation])

    def error(self, place: str) -> BadInput:
        return BadInput(f"the function is undefined {place}: {self.fault}")


def checked_domain(function: Function, low: Expr, high: Expr) -> str | None:
    """Refuse a function that is undefined somewhere; return None if it is defined everywhere, or else what is in doubt.

    For one variable the domain runs from `low` to `high`. For several it is the ball of radius `high` = −`low`.
    """

    def doubts() -> list[str | None]:
        with ctx.workprec(_PRECISION):
            return [_doubt(condition, low, high) for condition in dict.fromkeys(_conditions(function.written))]

    found = within_time(_SECONDS_IN_ALL, doubts, "the formula is too involved to find where it is defined")
    return next(filter(None, found), None)


def _conditions(written: Expr) -> Iterator[_Condition]:
    """Inner parts come first, so that each subject is known to be defined and continuous."""
    for part in sp.postorder_traversal(written):
        if part.is_Atom:
            continue
        inner = part.args[0]
        if part.is_Pow and not part.exp.is_Integer:
            if part.exp.doit().is_positive:
                yield _Condition(inner, ">=", f"a root or a fractional power needs {_text(inner)} to be at least 0")
            else:
                yield _Condition(inner, ">", f"a negative fractional power needs {_text(inner)} to be positive")
        elif part.is_Pow and part.exp < 0:
            yield from (
                _Condition(factor, "!=", f"a division needs {_text(factor)} not to be 0") for factor in _factors(inner)
            )
        elif part.func in _LIMITS:
            relation, bounds, fault = _LIMITS[part.func]
            for side, bound in bounds:
                subject = sp.Add(sp.Mul(side, inner, evaluate=False), -side * bound, evaluate=False)
                yield _Condition(subject, relation, fault.format(_text(inner)))


_BETWEEN = ((1, -1), (-1, 1))
_LIMITS: dict[type, tuple[Literal[">", ">="], tuple[tuple[int, int], ...], str]] = {
    sp.log: (">", ((1, 0),), "a logarithm, or a power with a variable exponent, needs {} to be positive"),
    sp.asin: (">=", _BETWEEN, "asin needs {} to be from −1 to 1"),
    sp.acos: (">=", _BETWEEN, "acos needs {} to be from −1 to 1"),
    sp.atanh: (">", _BETWEEN, "atanh needs {} to be strictly between −1 and 1"),
    sp.acosh: (">=", ((1, 1),), "acosh needs {} to be at least 1"),
}


def _factors(written: Expr) -> Iterator[Expr]:
    """Parts that vanish where the whole does. They change sign there more often than it does, which shows the place."""
    if written.is_Mul:
        for factor in written.args:
            yield from _factors(factor)
    elif written.func is sp.Abs or (written.is_Pow and written.exp.is_positive):
        yield from _factors(written.args[0])
    else:
        yield written


def _text(written: Expr) -> str:
    text = str(written.doit())
    return text if len(text) <= 60 else f"{text[:59]}…"


def _doubt(condition: _Condition, low: Expr, high: Expr) -> str | None:
    variables = sorted(condition.subject.free_symbols, key=str)
    ends = [enclose(end, {}) if end.is_finite else arb(float(end)) for end in (low, high)]
    if condition.holds_on(enclosure(condition.subject, dict.fromkeys(variables, hull(*ends)))):
        return None
    statement = sp.Rel(condition.subject.doit(), 0, condition.relation)
    if statement is S.true:
        return None
    if statement is S.false:
        raise condition.error("everywhere")
    if len(variables) != 1:
        given = [sp.Add(*(variable**2 for variable in variables)) <= high**2] if high.is_finite else []
        return _decided(condition, statement, given, "somewhere")
    [x] = variables
    for place in (low, high, S.Zero):
        if place.is_finite and low <= place <= high and statement.xreplace({x: place}) is S.false:
            raise condition.error(f"at {x} = {place}")
    if high.is_infinite:
        for side in (1, -1):
            _unsettled_place(condition, x, *sorted((S.Zero, side * _REACH)))
        return _decided(condition, statement, [], "somewhere")
    place = _unsettled_place(condition, x, low, high)
    return place and _decided(condition, statement, [x >= low, x <= high], place)


def _decided(condition: _Condition, statement: Boolean, given: list[Boolean], place: str) -> str | None:
    # The decider loads z3, which most formulas never need.
    from checks.deciding.universal import for_all

    verdict = attempt(_SECONDS_TO_DECIDE, lambda: for_all(statement, given))
    if verdict and verdict.counterexample is not None:
        raise condition.error("at " + ", ".join(f"{name} = {value}" for name, value in verdict.counterexample.items()))
    if verdict and verdict.status is Status.VERIFIED:
        return None
    return f"the function may be undefined {place}: {condition.fault}, which could not be shown"


def _unsettled_place(condition: _Condition, x: Symbol, low: Expr, high: Expr) -> str | None:
    """Bisect, and refuse the function if that finds a fault. Return where it stalled, if it did."""
    first, last = enclose(low, {}), enclose(high, {})
    cells, stalled = [(hull(first, last), _MOST_HALVINGS)], None
    for _ in range(_MOST_CELLS):
        if not cells:
            return stalled
        cell, halvings_left = cells.pop()
        middle = ((cell.low + cell.high) / 2).mid()
        place = f"{x} = {round(float(middle), 18):.10g}"
        at_low, at_middle, at_high = (
            enclosure(condition.subject, {x: hull(end)}) for end in (cell.low, middle, cell.high)
        )
        over = jet(condition.subject, cell)
        # A monotone function takes its extremes at the ends, which the enclosure of its values overestimates.
        if condition.holds_on(over.value if over.slope.holds(0) else hull(*at_low.ends, *at_high.ends)):
            continue
        is_inside = cell.low >= first and cell.high <= last
        if condition.relation != "!=" and at_middle.high < 0 and first < middle < last:
            raise condition.error(f"at {place}")
        if not halvings_left and is_inside and (at_low * at_high).high <= 0 and condition.relation == "!=":
            raise condition.error(f"at about {place}")
        if halvings_left:
            cells += [(Interval(middle, cell.high), halvings_left - 1), (Interval(cell.low, middle), halvings_left - 1)]
        else:
            stalled = f"near {place}"
    return stalled or f"near {place}"
