"""Derivatives of expressions that may have kinks."""

import sympy as sp
from sympy import Expr

from checks.deciding.domain import defined, smooth
from checks.deciding.kinks import KINKED, STEPPED, first_kink
from checks.deciding.logic import Condition, OutOfReach, all_of, equal, for_every, has_sign, implies

_TOTALS = (sp.Sum, sp.Product, sp.Integral)


def differentiated(expression: Expr, variable: Expr) -> tuple[Expr, Condition]:
    """A formula for the derivative, and a condition under which the derivative exists and equals it."""
    kink = first_kink(expression, variable)
    if kink is None:
        slope = smooth_derivative(expression, variable)
        inside = (
            _smooth_inside(binder, variable) for binder in sp.ordered(sp.Tuple(expression, slope).atoms(*_TOTALS))
        )
        return slope, all_of(smooth(expression, variable), defined(slope), *inside)
    branches = {branch: differentiated(branch, variable) for branch in dict.fromkeys(kink.branches.values())}
    left, middle, right = (kink.branches[sign] for sign in (-1, 0, 1))
    conditions = [smooth(kink.switch, variable)]
    for sign, branch in kink.branches.items():
        conditions.append(implies(has_sign(kink.switch, frozenset({sign, 0})), branches[branch][1]))
    # Near the kink the expression is always one of its branches, so it is differentiable if they all touch.
    for branch in (left, right):
        touches = all_of(equal(branch, middle), equal(branches[branch][0], branches[middle][0]))
        conditions.append(implies(equal(kink.switch, 0), touches))
    return sp.Piecewise((branches[right][0], kink.switch > 0), (branches[left][0], True)), all_of(*conditions)


def _smooth_inside(total: Expr, variable: Expr) -> Condition:
    """Enough to differentiate a sum or an integral under its sign."""
    if not total.has(variable):
        return all_of()
    moving = (variable, *total.variables) if isinstance(total, sp.Integral) else (variable,)
    if any(part.has(*moving) for part in total.function.atoms(*KINKED, *STEPPED)):
        raise OutOfReach(f"{total} has kinks or jumps inside")
    return for_every(smooth(total.function, variable), *total.variables)


def smooth_derivative(expression: Expr, variable: Expr) -> Expr:
    """The derivative of an expression that has no kinks."""
    if any(part.has(variable) for part in expression.atoms(*STEPPED)):
        raise OutOfReach(f"{expression} has jumps")
    slope = expression.diff(variable)
    # SymPy writes n·xⁿ/x, which has a pole that xⁿ does not.
    has_symbolic_power = any(not power.exp.is_number for power in expression.atoms(sp.Pow))
    return sp.powsimp(slope, combine="exp", deep=True) if has_symbolic_power else slope


def beside(expression: Expr, variable: Expr, place: Expr, side: int) -> Expr:
    """The branch that an expression in one variable follows just to one side (±1) of a place."""
    while kink := first_kink(expression, variable):
        expression = kink.branches[_sign_beside(kink.switch, variable, place, side)]
    return expression


def _sign_beside(switch: Expr, variable: Expr, place: Expr, side: int) -> int:
    for order in range(6):
        value = sp.simplify(switch.diff(variable, order).xreplace({variable: place}))
        if value.is_positive or value.is_negative:
            return int(sp.sign(value)) * int(side**order)
        if value != 0:
            break
    raise OutOfReach(f"the sign of {switch} beside {place} is not known")
