"""One function applied to numbers: in rationals if the result is one, else in Arb."""

from collections.abc import Callable
from math import prod
from typing import Any, TypeAlias

import sympy as sp
from flint import arb, fmpq, fmpz, fmpz_poly

from checks.deciding import balls

Value: TypeAlias = Any
"""An exact `fmpq`, or an `arb` ball."""

MOST_EXACT_BITS = 200_000
LARGEST_EXACT_ARGUMENT = 2000


def is_whole(value: Value) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _is_count(value: Value) -> bool:
    return is_whole(value) and 0 <= value <= LARGEST_EXACT_ARGUMENT


def sign_of(value: fmpq) -> int:
    return int(value > 0) - int(value < 0)


def _exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base in (0, 1, -1) and exponent.q == 1 and exponent > 0:
        return base ** (2 - exponent.p % 2)
    if base.height_bits() * abs(exponent.p) > MOST_EXACT_BITS or exponent.q > MOST_EXACT_BITS:
        return None
    if (base == 0 and exponent < 0) or (base < 0 and exponent.q > 1):
        return None
    degree = int(exponent.q)
    root = base if degree == 1 else fmpq(base.p.root(degree), base.q.root(degree))
    return root**exponent.p if root**degree == base else None


_EXACT: dict[type, Callable[..., fmpq | None]] = {
    sp.Add: lambda *terms: sum(terms, fmpq(0)),
    sp.Mul: lambda *factors: prod(factors, start=fmpq(1)),
    sp.Pow: _exact_power,
    sp.Abs: abs,
    sp.Max: lambda *values: max(values),
    sp.Min: lambda *values: min(values),
    sp.sign: lambda x: fmpq(sign_of(x)),
    sp.Heaviside: lambda x, at_zero: fmpq(int(x > 0)) if x else at_zero,
    sp.KroneckerDelta: lambda i, j: fmpq(int(i == j)),
    sp.floor: lambda x: fmpq(x.floor()),
    sp.ceiling: lambda x: fmpq(x.ceil()),
    sp.Mod: lambda x, modulus: x - modulus * (x / modulus).floor() if modulus else None,
    sp.factorial: lambda n: fmpq(fmpz.fac_ui(int(n))) if _is_count(n) else None,
    sp.gamma: lambda n: fmpq(fmpz.fac_ui(int(n) - 1)) if _is_count(n - 1) else None,
    sp.harmonic: lambda n, order=1: fmpq.harmonic(int(n)) if _is_count(n) and order == 1 else None,
    sp.binomial: lambda n, k: prod(((n - i) / (i + 1) for i in range(int(k))), start=fmpq(1)) if _is_count(k) else None,
}


FUNCTIONS = frozenset({*_EXACT, *balls.FUNCTIONS})


def applied(function: type, arguments: list[Value]) -> Value | None:
    """None if no finite value could be enclosed."""
    if function in _EXACT and all(isinstance(argument, fmpq) for argument in arguments):
        if (value := _EXACT[function](*arguments)) is not None:
            return value
    elif function is sp.Mul and any(isinstance(factor, fmpq) and factor == 0 for factor in arguments):
        return fmpq(0) if all(arb(factor).is_finite() for factor in arguments) else None
    if function is sp.Pow:
        ball = balls.power(arb(arguments[0]), arguments[1])
    elif function in balls.FUNCTIONS:
        ball = balls.FUNCTIONS[function](*map(arb, arguments))
    else:
        return None
    if ball.is_finite():
        # An exact ball stays exact only as a rational: exp(0) is 1.
        whole = ball.unique_fmpz() if ball.is_exact() and abs(ball) < 2**64 else None
        return ball if whole is None else fmpq(whole)
    carries_an_infinity = function in (sp.Add, sp.Mul, sp.Abs) and ball.is_exact() and not ball.is_nan()
    return ball if carries_an_infinity else None


def real_root(root: sp.CRootOf) -> arb:
    # SymPy numbers the real roots first, ascending, and Arb's have an imaginary part of exactly zero.
    roots = fmpz_poly([int(factor) for factor in reversed(root.poly.all_coeffs())]).complex_roots()
    return sorted((each.real for each, _ in roots if each.imag == 0), key=arb.mid)[root.index]


def sum_of_powers(first: arb, last: arb, order: arb) -> arb:
    """Σ x^−order over x = first, first + 1, …, last, for positive first and order, by Hurwitz's zeta function."""
    return (last + 1).digamma() - first.digamma() if order == 1 else order.zeta(first) - order.zeta(last + 1)
