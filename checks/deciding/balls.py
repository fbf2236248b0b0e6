"""Rigorous enclosures of SymPy expressions in Arb's ball arithmetic, at the precision of `flint.ctx`.

A comparison of balls is false both ways when it is not settled, so only a true one proves anything.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from math import prod

import sympy as sp
from flint import arb, fmpq
from sympy import Expr, Symbol

UNKNOWN = arb("nan")


def _signum(x: arb, at_zero: arb | int = 0, below: int = -1) -> arb:
    possible = [value for value, ruled_out in ((below, x >= 0), (at_zero, x != 0), (1, x <= 0)) if not ruled_out]
    return reduce(arb.union, map(arb, possible))


CONSTANTS: dict[Expr, Callable[[], arb]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
}

FUNCTIONS: dict[type, Callable[..., arb]] = {
    sp.Add: lambda *terms: sum(terms, arb(0)),
    sp.Mul: lambda *factors: prod(factors, start=arb(1)),
    sp.Abs: abs,
    sp.Max: lambda *values: reduce(arb.max, values),
    sp.Min: lambda *values: reduce(arb.min, values),
    sp.sign: _signum,
    sp.Heaviside: lambda x, at_zero: _signum(x, at_zero, below=0),
    sp.floor: arb.floor,
    sp.ceiling: arb.ceil,
    sp.exp: arb.exp,
    sp.log: arb.log,
    sp.sin: arb.sin,
    sp.cos: arb.cos,
    sp.tan: arb.tan,
    sp.cot: arb.cot,
    sp.sec: arb.sec,
    sp.csc: arb.csc,
    sp.sinc: arb.sinc,
    sp.asin: arb.asin,
    sp.acos: arb.acos,
    sp.atan: arb.atan,
    sp.sinh: arb.sinh,
    sp.cosh: arb.cosh,
    sp.tanh: arb.tanh,
    sp.coth: arb.coth,
    sp.sech: arb.sech,
    sp.csch: arb.csch,
    sp.asinh: arb.asinh,
    sp.acosh: arb.acosh,
    sp.atanh: arb.atanh,
    sp.erf: arb.erf,
    sp.erfc: arb.erfc,
    sp.gamma: arb.gamma,
    sp.loggamma: arb.lgamma,
    sp.factorial: lambda n: (n + 1).gamma(),
    sp.beta: lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    sp.binomial: lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    sp.RisingFactorial: arb.rising,
    sp.zeta: arb.zeta,
    sp.Si: arb.si,
}


def power(base: arb, exponent: arb | fmpq) -> arb:
    """The real power, which a negative base has only for an integer exponent."""
    if isinstance(exponent, fmpq) and exponent.q == 1 and base.contains(0) and exponent > 0:
        reach = base.abs_upper() ** exponent
        return reach.union(-reach if exponent.p % 2 else arb(0))
    return base**exponent


def enclose(expression: Expr, balls: Mapping[Symbol, arb]) -> arb:
    """A ball that holds every value of the expression over the given balls.

    It is not finite if the expression may be undefined somewhere on them, or holds a function that is not listed.
    """
    if expression.is_Rational:
        return arb(fmpq(expression.p, expression.q))
    if expression.is_Symbol:
        return balls.get(expression, UNKNOWN)
    if expression in CONSTANTS:
        return CONSTANTS[expression]()
    if not expression.is_Pow and expression.func not in FUNCTIONS:
        return UNKNOWN
    arguments = [enclose(argument, balls) for argument in expression.args]
    if not all(argument.is_finite() for argument in arguments):
        return UNKNOWN
    if expression.is_Pow:
        return power(arguments[0], fmpq(int(expression.exp)) if expression.exp.is_Integer else arguments[1])
    return FUNCTIONS[expression.func](*arguments)


def midpoint(ball: arb) -> fmpq:
    """The exact centre of a finite ball."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)
