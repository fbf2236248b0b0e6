"""Where an expression has a real value."""

from collections.abc import Callable, Sequence

import sympy as sp
from sympy import Expr
from sympy.logic.boolalg import Boolean

from checks.deciding.logic import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Condition,
    all_of,
    any_of,
    at_most,
    below,
    equal,
    from_sympy,
    has_sign,
    implies,
    negation,
)

BINDERS = (sp.Sum, sp.Product, sp.Integral, sp.Limit, sp.Subs)


def whole(x: Expr) -> Condition:
    return TRUE if x.is_integer else equal(x, sp.floor(x))


def _power(base: Expr, exponent: Expr) -> Condition:
    if exponent.is_Integer:
        return has_sign(base, NONZERO) if exponent < 0 else TRUE
    if exponent.is_Rational:
        return has_sign(base, POSITIVE if exponent < 0 else NONNEGATIVE)
    return any_of(
        has_sign(base, POSITIVE),
        all_of(has_sign(base, ZERO), has_sign(exponent, NONNEGATIVE)),
        all_of(has_sign(base, NONZERO), whole(exponent)),
    )


def _off_the_poles(x: Expr) -> Condition:
    return any_of(has_sign(x, POSITIVE), negation(whole(x)))


_REQUIREMENTS: dict[type, Callable[..., Condition]] = {
    sp.Pow: _power,
    sp.log: lambda x: has_sign(x, POSITIVE),
    sp.tan: lambda x: has_sign(sp.cos(x), NONZERO),
    sp.sec: lambda x: has_sign(sp.cos(x), NONZERO),
    sp.cot: lambda x: has_sign(sp.sin(x), NONZERO),
    sp.csc: lambda x: has_sign(sp.sin(x), NONZERO),
    sp.coth: lambda x: has_sign(x, NONZERO),
    sp.csch: lambda x: has_sign(x, NONZERO),
    sp.asin: lambda x: at_most(x**2, 1),
    sp.acos: lambda x: at_most(x**2, 1),
    sp.atanh: lambda x: below(x**2, 1),
    sp.acosh: lambda x: at_most(1, x),
    sp.Mod: lambda _, modulus: has_sign(modulus, NONZERO),
    sp.gamma: _off_the_poles,
    sp.factorial: lambda n: _off_the_poles(n + 1),
    sp.loggamma: lambda x: has_sign(x, POSITIVE),
}

# These have conventions that differ between authors, so nothing is said of them outside the common ground.
_COMMON_GROUND: dict[type, Callable[..., Condition]] = {
    sp.beta: lambda a, b: all_of(has_sign(a, POSITIVE), has_sign(b, POSITIVE)),
    sp.binomial: lambda n, k: all_of(below(-1, n), below(-1, k), below(k - 1, n)),
    sp.RisingFactorial: lambda x, n: all_of(has_sign(x, POSITIVE), has_sign(x + n, POSITIVE)),
    sp.zeta: lambda s: below(1, s),
}

_INTERIORS: dict[type, Callable[..., Condition]] = {
    sp.Pow: lambda base, exponent: _power(base, exponent) if exponent.is_integer else has_sign(base, POSITIVE),
    sp.asin: lambda x: below(x**2, 1),
    sp.acos: lambda x: below(x**2, 1),
    sp.acosh: lambda x: below(1, x),
}

_TOTAL = (
    *(sp.Add, sp.Mul, sp.Abs, sp.Max, sp.Min, sp.sign, sp.Heaviside, sp.KroneckerDelta, sp.floor, sp.ceiling),
    *(sp.exp, sp.sin, sp.cos, sp.sinc, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.asinh, sp.erf, sp.erfc, sp.Si),
    sp.Piecewise,
)
KNOWN_FUNCTIONS = frozenset({*_TOTAL, *_REQUIREMENTS, *_COMMON_GROUND})


def has_known_functions(expression: Expr) -> bool:
    parts = (part for part in sp.preorder_traversal(expression) if isinstance(part, Expr) and not part.is_Atom)
    return all(part.func in KNOWN_FUNCTIONS for part in parts)


def requirement(function: type, arguments: Sequence[Expr]) -> Condition:
    """What the function needs of its arguments: it is undefined wherever this fails."""
    return _REQUIREMENTS[function](*arguments) if function in _REQUIREMENTS else TRUE


def common_ground(function: type, arguments: Sequence[Expr]) -> Condition:
    """Where all agree on the function's value."""
    return _COMMON_GROUND[function](*arguments) if function in _COMMON_GROUND else TRUE


def gathered(
    expression: Expr, local: Callable[[Expr], Condition], guard: Callable[[Boolean], Condition] = from_sympy
) -> Condition:
    """The `local` condition of each part, innermost first. A piece of a Piecewise counts only where it applies."""
    if expression.is_Atom or isinstance(expression, BINDERS):
        return local(expression)
    if not isinstance(expression, sp.Piecewise):
        parts = (gathered(part, local, guard) for part in expression.args if isinstance(part, Expr))
        return all_of(*parts, local(expression))
    conditions = []
    reached: Condition = TRUE
    for piece, applies in expression.args:
        sides = [side for relation in sp.ordered(applies.atoms(sp.Rel)) for side in relation.args]
        conditions += [implies(reached, gathered(side, local, guard)) for side in sides]
        conditions.append(implies(all_of(reached, guard(applies)), gathered(piece, local, guard)))
        reached = all_of(reached, negation(guard(applies)))
    return all_of(*conditions, negation(reached))


def defined(expression: Expr) -> Condition:
    """Enough for a real value."""
    if expression.has(sp.zoo, sp.nan, sp.I):
        return negation(TRUE)
    return gathered(expression, lambda part: all_of(requirement(part.func, part.args), _agreed(part)))


def smooth(expression: Expr, variable: Expr) -> Condition:
    """Enough for an expression without kinks to be differentiable in the variable."""

    def interior(part: Expr) -> Condition:
        return _INTERIORS[part.func](*part.args) if part.func in _INTERIORS and part.has(variable) else TRUE

    return all_of(defined(expression), gathered(expression, interior))


def _agreed(part: Expr) -> Condition:
    return common_ground(part.func, part.args)
