"""The functions of the language. A few are worked out by mpmath, and the rest are written in terms of those."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import mpmath
import sympy as sp
from mpmath import libmp

from checks.crosschecking.arithmetic import (
    HALF,
    LARGEST_EXPONENT_BITS,
    ONE,
    PRECISION,
    ZERO,
    Doubt,
    Dual,
    Number,
    Rounded,
    Undefined,
    floor,
    integer,
    is_exact,
    is_whole,
    is_zero,
    known_sign,
    leaning,
    over,
    rounded,
    sign,
    size,
    standing,
    total,
    whole_power,
)

MOST_EXACT_FACTORS = 200
_MP = mpmath.MPContext()
_MP.prec = PRECISION + 10
PI, EULER = Rounded(libmp.mpf_pi(PRECISION)), Rounded(libmp.mpf_euler(PRECISION))


def _computed(name: str, x: Number, steepness: Callable[[Rounded, Rounded], float]) -> Rounded:
    """mpmath's value. `steepness` bounds log₂ of the slope nearby, given the argument and the value."""
    x = rounded(x)
    y = Rounded(getattr(_MP, name)(_MP.make_mpf(x.middle))._mpf_)
    return Rounded(y.middle, x.error + steepness(x, y))


def _sharp(x: Number, scale: float = 0) -> Rounded:
    """The argument, if its error is so far below 2**scale that the function is nearly straight within it."""
    near = rounded(x)
    if near.error > scale - 12 or scale == -math.inf:
        raise Doubt
    return near


def _chain(x: Dual, function: Callable[[Number], Number], slope: Callable[[Number, Number], Number]) -> Dual:
    try:
        value = function(x.value)
        return Dual(x.move, value, slope(x.value, value) * x.slope)
    except Undefined:
        # Undefined where the move starts, which says nothing of where it ends.
        raise Doubt from None


def _require(condition: bool, otherwise: type[Exception] = Undefined) -> None:
    if not condition:
        raise otherwise


def exp(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, exp, lambda _, y: y)
    if is_zero(x):
        return ONE
    if size(x) > LARGEST_EXPONENT_BITS:
        _require(sign(x) < 0, Doubt)
        return Rounded(libmp.fzero, -(2 ** (LARGEST_EXPONENT_BITS - 4)))
    return _computed("exp", _sharp(x), lambda _, y: y.size + 1)


def log(x: Number) -> Number:
    _require(sign(x) > 0)
    if type(x) is Dual:
        return _chain(x, log, lambda x, _: over(ONE, x))
    return ZERO if is_exact(x) and x == 1 else _computed("ln", x, lambda x, _: 3 - x.size)


def power(base: Number, exponent: Number) -> Number:
    if is_exact(exponent) and exponent.denominator == 1:
        return whole_power(base, exponent.numerator)
    side = sign(base)
    if side < 0:
        _require(is_whole(exponent))
        raise Doubt
    if side == 0:
        _require(sign(exponent) > 0)
        return ZERO
    if type(base) is Dual and is_zero(standing(base)):
        _require(is_zero(base.value) and is_exact(exponent) and exponent > 1, Doubt)
        return Dual(base.move, ZERO, ZERO)
    if type(base) is Dual and type(exponent) is not Dual:
        return _chain(base, lambda x: power(x, exponent), lambda x, y: over(y, x) * exponent)
    if is_exact(base) and is_exact(exponent) and exponent.denominator <= 12:
        top, exact_top = sp.integer_nthroot(base.numerator, exponent.denominator)
        bottom, exact_bottom = sp.integer_nthroot(base.denominator, exponent.denominator)
        if exact_top and exact_bottom:
            return whole_power(Fraction(top, bottom), exponent.numerator)
    if is_exact(exponent) and exponent.denominator == 2:
        return whole_power(_computed("sqrt", base, lambda _, y: 1 - y.size), exponent.numerator)
    return exp(exponent * log(base))


def sqrt(x: Number) -> Number:
    return power(x, HALF)


def _wave(name: str, x: Number) -> Number:
    return Rounded(libmp.fzero, 0) if rounded(x).error > -2 else _computed(name, x, lambda *_: 0)


def sin(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, sin, lambda x, _: cos(x))
    return ZERO if is_zero(x) else _wave("sin", x)


def cos(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, cos, lambda x, _: -sin(x))
    return ONE if is_zero(x) else _wave("cos", x)


def sinc(x: Number) -> Number:
    return ONE if is_zero(x) else over(sin(x), x)


def atan(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, atan, lambda x, _: over(ONE, 1 + x * x))
    return ZERO if is_zero(x) else _computed("atan", x, lambda x, _: min(0, 6 - 2 * x.size) if known_sign(x) else 0)


def sine_integral(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, sine_integral, lambda x, _: sinc(x))
    _require(size(x) < LARGEST_EXPONENT_BITS, Doubt)
    return ZERO if is_zero(x) else _computed("si", x, lambda *_: 0)


def erfc(x: Number) -> Number:
    if type(x) is Dual:
        return _chain(x, erfc, lambda x, _: -2 * over(exp(-x * x), sqrt(PI)))
    if leaning(x) <= 0:
        return 2 - erfc(-x) if leaning(x) else 1 - x * Rounded(libmp.fzero, 1)
    if size(x) > 24 and sign(x):
        return Rounded(libmp.fzero, -(2**40))
    return _computed("erfc", _sharp(x, -max(size(x), 0)), lambda x, y: y.size + max(x.size, 0) + 3)


def _digamma(x: Number) -> Number:
    _require(type(x) is not Dual and sign(x) > 0, Doubt)
    return _computed("digamma", x, lambda x, _: 2 * max(-x.size, 0) + 6)


def gamma(x: Number) -> Number:
    if sign(x) <= 0:
        _require(not is_whole(x))
        return over(PI, sin(PI * x) * gamma(1 - x))
    if type(x) is Dual:
        return _chain(x, gamma, lambda x, y: y * _digamma(x))
    if is_exact(x) and x.denominator == 1 and x <= MOST_EXACT_FACTORS:
        return Fraction(math.factorial(int(x) - 1))
    _require(size(x) < LARGEST_EXPONENT_BITS, Doubt)
    return _computed("gamma", _sharp(x, min(size(x), 0)), lambda x, y: y.size + max(-x.size, 0) + 9)


def _inside(*positive: Number) -> None:
    """Outside the common ground, authors differ."""
    _require(all(sign(x) > 0 for x in positive), Doubt)


def _beta(a: Number, b: Number) -> Number:
    _inside(a, b)
    return over(gamma(a) * gamma(b), gamma(a + b))


def _binomial(n: Number, k: Number) -> Number:
    _inside(n + 1, k + 1, n - k + 1)
    return over(gamma(n + 1), gamma(k + 1) * gamma(n - k + 1))


def _rising_factorial(x: Number, n: Number) -> Number:
    _inside(x, x + n)
    return over(gamma(x + n), gamma(x))


def _log_gamma(x: Number) -> Number:
    _require(sign(x) > 0)
    return log(gamma(x))


def _zeta(s: Number) -> Number:
    _inside(s - 1)
    _require(type(s) is not Dual and size(s) < LARGEST_EXPONENT_BITS, Doubt)
    return _computed("zeta", _sharp(s, min(size(s - 1), 0)), lambda s, _: 2 * max(-size(s - 1), 0) + 6)


def _harmonic(n: Number, order: Number = ONE) -> Number:
    _inside(n + 1)
    if integer(n) <= MOST_EXACT_FACTORS:
        return total(power(Fraction(k), -order) for k in range(1, integer(n) + 1))
    _require(is_zero(order - 1), Doubt)
    return _digamma(n + 1) + EULER


def absolute(x: Number) -> Number:
    if type(x) is not Dual:
        return -x if leaning(x) < 0 else x
    if is_zero(x.value) and is_zero(x.slope):
        return x
    return -x if sign(x) < 0 else x


def _larger(x: Number, y: Number) -> Number:
    side = known_sign(x - y)
    if side is None:
        return (x + y + absolute(x - y)) * HALF
    return x if side > 0 else y


def _asin(x: Number) -> Number:
    if is_exact(x) and abs(x) == 1:
        return PI * HALF * x
    return atan(over(x, sqrt(1 - x * x)))


def _acosh(x: Number) -> Number:
    _require(sign(x - 1) >= 0)
    return log(x + sqrt(x * x - 1))


def _asinh(x: Number) -> Number:
    return -_asinh(-x) if leaning(x) < 0 else log(x + sqrt(x * x + 1))


def _tanh(x: Number) -> Number:
    if leaning(x) < 0:
        return -_tanh(-x)
    small = exp(-2 * x)
    return over(1 - small, 1 + small)


def _sinh(x: Number) -> Number:
    return (exp(x) - exp(-x)) * HALF


def _cosh(x: Number) -> Number:
    return (exp(x) + exp(-x)) * HALF


CONSTANTS: dict[type, Number] = {type(sp.pi): PI, type(sp.E): exp(ONE), type(sp.EulerGamma): EULER}

# Each function, with the fewest and the most arguments that it is known with, and its value.
_TABLE: list[tuple[Any, int, int, Callable[..., Number]]] = [
    (sp.Pow, 2, 2, power),
    (sp.exp, 1, 1, exp),
    (sp.log, 1, 2, lambda x, base=None: log(x) if base is None else over(log(x), log(base))),
    (sp.Abs, 1, 1, absolute),
    (sp.Max, 1, 10**6, lambda *xs: reduce(_larger, xs)),
    (sp.Min, 1, 10**6, lambda *xs: -reduce(_larger, [-x for x in xs])),
    (sp.sign, 1, 1, lambda x: Fraction(sign(x))),
    (sp.Heaviside, 1, 2, lambda x, at_zero=HALF: (ZERO, at_zero, ONE)[sign(x) + 1]),
    (sp.KroneckerDelta, 2, 2, lambda i, j: ZERO if sign(i - j) else ONE),
    (sp.floor, 1, 1, floor),
    (sp.ceiling, 1, 1, lambda x: -floor(-x)),
    (sp.Mod, 2, 2, lambda x, modulus: x - modulus * floor(over(x, modulus))),
    (sp.sin, 1, 1, sin),
    (sp.cos, 1, 1, cos),
    (sp.tan, 1, 1, lambda x: over(sin(x), cos(x))),
    (sp.cot, 1, 1, lambda x: over(cos(x), sin(x))),
    (sp.sec, 1, 1, lambda x: over(ONE, cos(x))),
    (sp.csc, 1, 1, lambda x: over(ONE, sin(x))),
    (sp.sinc, 1, 1, sinc),
    (sp.asin, 1, 1, _asin),
    (sp.acos, 1, 1, lambda x: ZERO if is_zero(x - 1) else PI * HALF - _asin(x)),
    (sp.atan, 1, 1, atan),
    (sp.sinh, 1, 1, _sinh),
    (sp.cosh, 1, 1, _cosh),
    (sp.tanh, 1, 1, _tanh),
    (sp.coth, 1, 1, lambda x: over(ONE, _tanh(x))),
    (sp.sech, 1, 1, lambda x: over(ONE, _cosh(x))),
    (sp.csch, 1, 1, lambda x: over(ONE, _sinh(x))),
    (sp.asinh, 1, 1, _asinh),
    (sp.acosh, 1, 1, _acosh),
    (sp.atanh, 1, 1, lambda x: log(over(1 + x, 1 - x)) * HALF),
    (sp.erf, 1, 1, lambda x: 1 - erfc(x)),
    (sp.erfc, 1, 1, erfc),
    (sp.Si, 1, 1, sine_integral),
    (sp.gamma, 1, 1, gamma),
    (sp.factorial, 1, 1, lambda n: gamma(n + 1)),
    (sp.loggamma, 1, 1, _log_gamma),
    (sp.beta, 2, 2, _beta),
    (sp.binomial, 2, 2, _binomial),
    (sp.RisingFactorial, 2, 2, _rising_factorial),
    (sp.zeta, 1, 1, _zeta),
    (sp.harmonic, 1, 2, _harmonic),
]
FUNCTIONS = {function: (range(fewest, most + 1), value) for function, fewest, most, value in _TABLE}
# The slow ones, in operations.
COSTS = {sp.zeta: 200, sp.harmonic: 20, sp.erf: 12, sp.erfc: 12, sp.Si: 12, sp.beta: 12, sp.binomial: 8}
