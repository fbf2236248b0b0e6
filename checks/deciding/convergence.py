"""Whether the integral of a nonnegative function is finite, by comparison with powers at the ends of its range."""

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding.domain import defined
from checks.deciding.kinks import KINKED, STEPPED
from checks.deciding.logic import NONNEGATIVE, NONZERO, Condition, OutOfReach, all_of, any_of, below, has_sign, implies

_APPROACH = sp.Dummy("u", positive=True)


def inside(variable: Symbol, low: Expr, high: Expr) -> Condition:
    return all_of(below(low, variable), below(variable, high))


def between(variable: Symbol, first: Expr, second: Expr) -> Condition:
    return any_of(inside(variable, first, second), inside(variable, second, first))


def converges(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> tuple[Condition, Condition]:
    """A condition that holds just when the integral is finite, and the caveat under which that is so."""
    if any(part.has(variable) and part.func is not sp.Abs for part in integrand.atoms(*KINKED, *STEPPED)):
        raise OutOfReach(f"{integrand} may not be continuous")
    regular = all_of(defined(integrand), has_sign(integrand, NONNEGATIVE))
    caveats = [below(low, high), implies(inside(variable, low, high), regular)]
    ends = []
    for end, inwards in ((low, 1), (high, -1)):
        place, stretch = (-inwards / _APPROACH, _APPROACH**-2) if end.is_infinite else (end + inwards * _APPROACH, 1)
        ends.append(below(-1, _order(integrand.xreplace({variable: place}) * stretch, caveats)))
    return all_of(*ends), all_of(*caveats)


def _order(expression: Expr, caveats: list[Condition]) -> Expr:
    """The p for which the expression lies between two multiples of u^p as u falls to 0; ±∞ beyond all of them."""
    if expression.is_Mul and expression.has(_APPROACH):
        orders = [_order(factor, caveats) for factor in expression.args]
        if len(infinite := {order for order in orders if order.is_infinite}) < 2:
            return infinite.pop() if infinite else sp.Add(*orders)
    elif isinstance(expression, sp.Abs):
        return _order(expression.args[0], caveats)
    elif expression.is_rational_function(_APPROACH):
        coefficient, order = _leading(expression, caveats)
        caveats.append(has_sign(coefficient, NONZERO))
        return order
    elif expression.is_Pow and not expression.exp.has(_APPROACH):
        order = _order(expression.base, caveats)
        if not order.is_infinite or expression.exp.is_number:
            return order * expression.exp
    elif isinstance(expression, sp.exp | sp.sinh | sp.cosh) and expression.args[0].is_rational_function(_APPROACH):
        return _order_of_exponential(expression, caveats)
    raise OutOfReach(f"the growth of {expression} is not known")


def _order_of_exponential(function: Expr, caveats: list[Condition]) -> Expr:
    coefficient, order = _leading(function.args[0], caveats)
    if isinstance(function, sp.exp) and order < 0 and not coefficient.is_positive:
        caveats.append(below(coefficient, 0))
        return sp.oo
    if order < 0 or isinstance(function, sp.sinh):
        caveats.append(has_sign(coefficient, NONZERO))
    return -sp.oo if order < 0 else order if isinstance(function, sp.sinh) else sp.S.Zero


def _leading(fraction: Expr, caveats: list[Condition]) -> tuple[Expr, Expr]:
    if not fraction.has(_APPROACH):
        return fraction, sp.S.Zero
    ((top_power,), top), ((bottom_power,), bottom) = (
        sp.Poly(part, _APPROACH).terms()[-1] for part in sp.together(fraction).as_numer_denom()
    )
    caveats.append(has_sign(bottom, NONZERO))
    return top / bottom, sp.Integer(top_power - bottom_power)
