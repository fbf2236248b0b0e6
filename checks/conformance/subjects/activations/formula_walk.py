"""A formula's values and slopes in Arb, where nothing overflows; exactly, or with room for every rounding."""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any, Literal

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr

from checks.conformance.arithmetic.interface import Numbers
from checks.conformance.precision import Precision

Slip = Literal["constant", "inner", "outer"]
"""A part is taken for a constant; or the chain rule loses the slope of its argument, or that of its own function."""

# A function's value below this is either accurate or zero, whichever way it is computed.
_NEGLIGIBLE = 4e-18
_WIDE = 2.0**-8
_ARGUMENT = sp.Dummy("u", real=True)


class _Sigmoid(sp.Function):  # type: ignore[misc]
    def fdiff(self, argindex: int = 1) -> Expr:
        return self * (1 - self)


class _Softplus(sp.Function):  # type: ignore[misc]
    def fdiff(self, argindex: int = 1) -> Expr:
        return _Sigmoid(*self.args)


def _sigmoid(u: arb) -> arb:
    return u.min(0).exp() / (1 + (-abs(u)).exp())


def _softplus(u: arb) -> arb:
    return u.max(0) + (-abs(u)).exp().log1p()


def _increasing(function: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """Over a wide ball, Arb's own enclosure is far wider than the values at its ends."""
    return lambda u: function(u.lower()).union(function(u.upper())) if u.rad() > _WIDE else function(u)


_OWN = {
    _Sigmoid: _increasing(_sigmoid),
    _Softplus: _increasing(_softplus),
    sp.sign: arb.sgn,
    **{function: _increasing(getattr(arb, function.__name__)) for function in (sp.tanh, sp.erf, sp.atan)},
}


def as_call(part: Expr) -> tuple[Any, Expr] | None:
    """Its function and argument. The two that a formula spells out are found again, since they are computed whole."""
    is_reciprocal = part.is_Pow and part.exp == -1
    if is_reciprocal or part.func is sp.log:
        others = [term for term in sp.Add.make_args(part.args[0]) if term != 1]
        if len(part.args[0].args) == 2 and len(others) == 1 and part.args[0].is_Add and others[0].func is sp.exp:
            (exponent,) = others[0].args
            return (_Sigmoid, sp.Mul(-1, exponent, evaluate=False)) if is_reciprocal else (_Softplus, exponent)
    return (part.func, part.args[0]) if part.is_Function and part.func is not sp.Abs and len(part.args) == 1 else None


class Walk:
    """Over arrays of balls. With a precision, each result is widened by what code in that dtype may lose there."""

    def __init__(
        self, known: Mapping[Expr, Any], precision: Precision | None = None, slips: Mapping[Expr, Slip] | None = None
    ) -> None:
        self._values, self._precision, self._slips = dict(known), precision, slips or {}
        self._library_roundings = precision.library_roundings if precision else 0
        self._slopes: dict[Expr, Any] = {}

    def value(self, part: Expr) -> Any:
        if part not in self._values:
            self._values[part] = self._value(part)
        return self._values[part]

    def slope(self, part: Expr) -> Any:
        if part not in self._slopes:
            is_constant = not part.free_symbols or self._slips.get(part) == "constant"
            self._slopes[part] = arb(0) if is_constant else self._slope(part)
        return self._slopes[part]

    def _value(self, part: Expr) -> Any:
        if part.is_Atom:
            return arb(part.p) / part.q if part.is_Rational else {sp.pi: arb.pi, sp.E: arb.const_e}[part]()
        if call := as_call(part):
            return self._called(call[0], self.value(call[1]))
        operands = [self.value(operand) for operand in part.args]
        if part.is_Add:
            return self._sum(operands)
        if part.is_Mul:
            return self._product(operands)
        if part.is_Pow:
            return self._power(operands[0], part.exp)
        if part.func is sp.Abs:
            return abs(operands[0])
        return reduce(np.frompyfunc(arb.max if part.func is sp.Max else arb.min, 2, 1), operands)

    def _slope(self, part: Expr) -> Any:
        if part.is_Symbol:
            return arb(1)
        if call := as_call(part):
            function, argument = call
            known = {_ARGUMENT: self.value(argument), function(_ARGUMENT): self.value(part)}
            return self._chained(part, Walk(known, self._precision).value(_derivative(function)), argument)
        varying = [place for place, operand in enumerate(part.args) if operand.free_symbols]
        if part.is_Add:
            return self._sum([self.slope(part.args[place]) for place in varying])
        if part.is_Mul:
            return self._sum([self._product_rule_term(part, place) for place in varying])
        if part.is_Pow:
            outer = self.value(part.exp) * self._power(self.value(part.base), part.exp - 1)
            return self._chained(part, outer, part.base)
        branches = [(self.value(operand), self.slope(operand)) for operand in part.args]
        if part.func is sp.Abs:
            branches.append((-branches[0][0], -branches[0][1]))
        return _slope_of_greatest(branches, -1 if part.func is sp.Min else 1)

    def _product_rule_term(self, part: Expr, place: int) -> Any:
        factors = [(self.slope if index == place else self.value)(factor) for index, factor in enumerate(part.args)]
        return self._product(factors)

    def _chained(self, part: Expr, outer: Any, argument: Expr) -> Any:
        slip = self._slips.get(part)
        return self._product(
            [arb(1) if slip == "outer" else outer, arb(1) if slip == "inner" else self.slope(argument)]
        )

    def _sum(self, terms: list[Any]) -> Any:
        """In any order, and with a common factor taken out or multiplied in."""
        return reduce(np.add, (self._rounded(term, len(terms)) for term in terms))

    def _product(self, factors: list[Any]) -> Any:
        return self._rounded(reduce(np.multiply, factors), 2 * len(factors))

    def _power(self, base: Any, exponent: Expr) -> Any:
        if exponent.is_Integer:
            power = _whole_power(base, abs(int(exponent)))
            return self._rounded(1 / power if exponent < 0 else power, abs(int(exponent)) + 2)
        return self._rounded(base ** self.value(exponent.doit()), self._library_roundings)

    def _called(self, function: Any, argument: Any) -> Any:
        result = np.frompyfunc(_OWN.get(function) or getattr(arb, function.__name__), 1, 1)(argument)
        if self._precision and function not in (sp.exp, sp.sign):
            # Such a function is often computed as a difference of numbers of order one.
            is_seen = np.abs(np.asarray(result).astype(np.float64)) > _NEGLIGIBLE
            result = result + np.where(is_seen, arb(0, self._library_roundings * self._precision.unit), arb(0))
        return self._rounded(result, self._library_roundings)

    def _rounded(self, result: Any, roundings: int) -> Any:
        if self._precision is None:
            return result
        return result * arb(1, roundings * self._precision.unit) + arb(0, self._precision.tiny)


@cache
def _derivative(function: Any) -> Expr:
    return sp.S.Zero if function is sp.sign else function(_ARGUMENT).diff(_ARGUMENT)


def _whole_power(base: Any, exponent: int) -> Any:
    """Arb's own power is undefined over a ball that holds zero."""
    if exponent < 2:
        return base if exponent else arb(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _slope_of_greatest(branches: list[tuple[Any, Any]], sign: int) -> Numbers:
    """Where branches may tie, every slope between theirs."""

    def greater(left: arb, left_slope: arb, right: arb, right_slope: arb) -> tuple[arb, arb]:
        slope = left_slope if left > right else right_slope if left < right else left_slope.union(right_slope)
        return left.max(right), slope

    signed = [(sign * value, slope) for value, slope in branches]
    return np.asarray(reduce(lambda best, other: np.frompyfunc(greater, 4, 2)(*best, *other), signed)[1])
