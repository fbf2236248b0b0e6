"""True facts about transcendental functions, as conditions on an argument t and an unknown that stands for the value.

Each function yields (strength, fact). Strength 0 is always told to z3; higher ones cost more, and are told only
when the lower have failed.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import sympy as sp
from sympy import Expr, Rational, rf

from checks.deciding.logic import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Condition,
    all_of,
    any_of,
    at_most,
    below,
    equal,
    has_sign,
    implies,
    negation,
)

Facts: TypeAlias = Iterator[tuple[int, Condition]]

STRONGEST = 2
WIDEST_GAMMA_SHIFT = 8

# Each is equal to the function wherever that is defined.
IN_OTHER_TERMS: dict[type, Callable[..., Expr]] = {
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.sech: lambda x: 1 / sp.cosh(x),
    sp.csch: lambda x: 1 / sp.sinh(x),
    sp.coth: lambda x: 1 / sp.tanh(x),
    sp.asinh: lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
    sp.acosh: lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
    sp.atanh: lambda x: (sp.log(1 + x) - sp.log(1 - x)) / 2,
    sp.tan: lambda x: sp.sin(x) / sp.cos(x),
    sp.cot: lambda x: sp.cos(x) / sp.sin(x),
    sp.sec: lambda x: 1 / sp.cos(x),
    sp.csc: lambda x: 1 / sp.sin(x),
    sp.sinc: lambda x: sp.Piecewise((1, sp.Eq(x, 0)), (sp.sin(x) / x, True)),
    sp.asin: lambda x: 2 * sp.atan(x / (1 + sp.sqrt(1 - x**2))),
    sp.acos: lambda x: sp.pi / 2 - sp.asin(x),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.ceiling: lambda x: -sp.floor(-x, evaluate=False),
    sp.Mod: lambda x, modulus: x - modulus * sp.floor(x / modulus),
    sp.factorial: lambda n: sp.gamma(n + 1),
    sp.loggamma: lambda x: sp.log(sp.gamma(x)),
    sp.beta: lambda a, b: sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b),
    sp.binomial: lambda n, k: sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1)),
    sp.RisingFactorial: lambda x, n: sp.gamma(x + n) / sp.gamma(x),
}


def same_sign(x: Expr, y: Expr) -> Condition:
    return any_of(*(all_of(has_sign(x, sign), has_sign(y, sign)) for sign in (NEGATIVE, ZERO, POSITIVE)))


def _between_zero_and(limit: Expr, x: Expr) -> Condition:
    """x lies strictly between 0 and the limit, or both are zero."""
    return all_of(same_sign(x, limit), same_sign(limit - x, limit))


def exponential(t: Expr, value: Expr) -> Facts:
    yield 0, below(0, value)
    yield 0, same_sign(t, value - 1)
    yield 1, any_of(equal(t, 0), all_of(below(1 + t, value), below(value * (1 - t), 1)))
    yield 2, same_sign(value - (1 + t + t**2 / 2), t)
    yield 2, same_sign(t * (value + 1) - 2 * (value - 1), t)


def two_exponentials(s: Expr, at_s: Expr, t: Expr, at_t: Expr) -> Facts:
    yield 1, same_sign(s - t, at_s - at_t)
    yield 2, any_of(equal(s, t), all_of(below(at_s * (1 + t - s), at_t), below(at_t * (1 + s - t), at_s)))


def power(base: Expr, exponent: Expr, value: Expr) -> Facts:
    """Bernoulli's inequalities."""
    tangent = 1 + exponent * (base - 1)
    yield 1, implies(below(0, base), same_sign(value - tangent, exponent * (exponent - 1) * (base - 1) ** 2))


def rotation(t: Expr, sine: Expr, cosine: Expr, pi: Expr) -> Facts:
    yield 0, equal(sine**2 + cosine**2, 1)
    yield 1, any_of(all_of(equal(t, 0), equal(cosine, 1)), all_of(below(sine**2, t**2), below(1 - t**2 / 2, cosine)))
    yield 1, implies(below(t**2, pi**2), same_sign(sine, t))
    yield 1, implies(equal(t**2, pi**2), equal(cosine, -1))
    yield 1, implies(at_most(t**2, pi**2), same_sign(cosine, pi**2 - 4 * t**2))
    yield 2, same_sign(sine - t + t**3 / 6, t)


def two_rotations(s: Expr, sin_s: Expr, cos_s: Expr, t: Expr, sin_t: Expr, cos_t: Expr) -> Facts:
    yield 1, at_most((sin_s - sin_t) ** 2, (s - t) ** 2)
    yield 1, at_most((cos_s - cos_t) ** 2, (s - t) ** 2)
    yield 2, at_most((sin_s - sin_t) ** 2 + (cos_s - cos_t) ** 2, (s - t) ** 2)


def saturating(t: Expr, value: Expr, limit: Expr, steepest: Expr) -> Facts:
    """An odd function that rises towards a limit, and is steepest at 0 alone: atan, tanh, erf."""
    yield 0, all_of(below(-limit, value), below(value, limit), same_sign(t, value))
    yield 1, _between_zero_and(steepest * t, value)


def tail(t: Expr, value: Expr, limit: Expr, order: int) -> Facts:
    """Such a function comes within |t|^−order of its limits: atan for the order 1, and erf for 3."""
    yield 1, all_of(below((limit - value) * t**order, 1), below(-1, (limit + value) * t**order))


def two_saturating(s: Expr, at_s: Expr, t: Expr, at_t: Expr, steepest: Expr) -> Facts:
    yield 1, _between_zero_and(steepest * (s - t), at_s - at_t)
    yield 1, implies(equal(s, -t), equal(at_s, -at_t))


def gamma(t: Expr, value: Expr) -> Facts:
    yield 0, implies(below(0, t), below(Rational(4, 5), value))
    yield 0, negation(equal(value, 0))
    yield 1, implies(below(0, t), same_sign(value - 1, (t - 1) * (t - 2)))


def two_gammas(s: Expr, at_s: Expr, t: Expr, at_t: Expr) -> Facts:
    """The recurrence, and Wendel's inequalities, which are log-convexity."""
    shift = (t - s).expand()
    if not shift.is_Rational or abs(shift) > WIDEST_GAMMA_SHIFT or shift.q > WIDEST_GAMMA_SHIFT:
        yield 1, implies(all_of(at_most(2, s), at_most(2, t)), same_sign(s - t, at_s - at_t))
        return
    if shift < 0:
        yield from two_gammas(t, at_t, s, at_s)
        return
    fraction = shift % 1
    rise = rf(s + fraction, shift - fraction)
    if fraction == 0:
        yield 0, any_of(equal(rise, 0), equal(at_t, rise * at_s))
        return
    p, q = fraction.p, fraction.q
    upper = below(at_t**q, (rise * at_s) ** q * s**p)
    lower = below((rise * at_s * s) ** q, at_t**q * (s + fraction) ** (q - p))
    yield 1, implies(below(0, s), all_of(lower, upper))


def integer(n: Expr) -> Facts:
    """No integer lies strictly between 0 and ±1."""
    yield 0, any_of(at_most(n, -1), equal(n, 0), at_most(1, n))
