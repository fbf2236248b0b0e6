"""SymPy's value of a limit, with the conditions on its parameters that SymPy takes for granted."""

import sympy as sp
from sympy import Expr

from checks.deciding.domain import defined, has_known_functions
from checks.deciding.kinks import STEPPED, first_kink
from checks.deciding.logic import NONZERO, Condition, OutOfReach, all_of, any_of, below, has_sign, true_symbols
from checks.deciding.old_budget import attempt

SECONDS_FOR_PARTS = 3

_APPROACH = sp.Dummy("u", positive=True)


def sides(limit: sp.Limit) -> list[int]:
    """On which sides of the place the variable runs."""
    _, _, place, direction = limit.args
    return [-int(sp.sign(place))] if place.is_infinite else [{"+": 1, "-": -1}[sign] for sign in str(direction)]


def nearby(limit: sp.Limit) -> Condition:
    """A range of the variable that leads to the place, and is short beside the parameters."""
    _, variable, place, _ = limit.args
    reach = 10**6 * (1 + sp.Add(*(parameter**2 for parameter in true_symbols(limit))))
    if place.is_infinite:
        return below(reach, sp.sign(place) * variable)
    distances = (side * (variable - place) for side in sides(limit))
    return any_of(*(all_of(below(0, distance), below(distance * reach, 1)) for distance in distances))


def evaluated(limit: sp.Limit) -> tuple[Expr, Condition]:
    body, variable, place, _ = limit.args
    values, caveats = set(), []
    for side in sides(limit):
        approach = -side / _APPROACH if place.is_infinite else place + side * _APPROACH
        value, caveat = _limit(_final_branch(body.xreplace({variable: approach})))
        values.add(value)
        caveats.append(caveat)
    if len(values) > 1:
        raise OutOfReach(f"the two sides of {limit} differ")
    return values.pop(), all_of(*caveats)


def _limit(expression: Expr) -> tuple[Expr, Condition]:
    """Part by part where that is possible, since it asks less of the parameters."""
    if expression.is_Add or expression.is_Mul:
        parts = attempt(SECONDS_FOR_PARTS, lambda: list(map(_limit, expression.args))) or []
        if parts and all(
            has_known_functions(value) and not value.has(sp.oo, -sp.oo, sp.zoo, sp.nan) for value, _ in parts
        ):
            return expression.func(*(value for value, _ in parts)), all_of(*(caveat for _, caveat in parts))
    generic = all_of(*map(_does_not_cancel, sp.ordered(expression.atoms(sp.Add))))
    return sp.limit(expression, _APPROACH, 0, "+"), generic


def _final_branch(expression: Expr) -> Expr:
    """SymPy would take the piece that applies at the place itself."""
    if any(step.has(_APPROACH) for step in expression.atoms(*STEPPED)):
        raise OutOfReach(f"{expression} has jumps")
    while kink := first_kink(expression, _APPROACH):
        lead = kink.switch.as_leading_term(_APPROACH)
        if not (lead.is_positive or lead.is_negative):
            raise OutOfReach(f"the sign of {kink.switch} is not known")
        expression = kink.branches[1 if lead.is_positive else -1]
    return expression


def _does_not_cancel(total: Expr) -> Condition:
    """SymPy finds the limit for generic parameters: those at which no sum loses its leading term."""
    if total.free_symbols <= {_APPROACH} or not total.has(_APPROACH) or total.is_positive or total.is_negative:
        return all_of()
    coefficient = total.as_leading_term(_APPROACH).as_independent(_APPROACH, as_Add=False)[0]
    return all_of(defined(coefficient), has_sign(coefficient, NONZERO))
