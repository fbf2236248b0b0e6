"""Evaluating a statement as it was written at one point, operators included, to confirm a witness."""

from collections.abc import Callable
from functools import reduce
from math import prod

import sympy as sp
from flint import acb, arb, ctx
from sympy import Expr, Symbol

from checks.deciding import balls
from checks.deciding.arithmetic import Value
from checks.deciding.closed_forms import pieces
from checks.deciding.convergence import between, converges
from checks.deciding.derivatives import beside
from checks.deciding.domain import smooth
from checks.deciding.evaluation import Evaluation, Undefined, Unsure, as_sympy
from checks.deciding.logic import ZERO, Condition, Sign, Signs, all_of, any_of, implies, negation, symbols_in
from checks.deciding.old_budget import attempt
from checks.deciding.reading import Reading
from checks.deciding.smt import follows

SECONDS = 10
MOST_BITS_OF_QUADRATURE = 128


class Replay(Evaluation):
    """Each operator is worked out afresh for the numbers at the point, so it does not rest on a general formula."""

    most_terms = 20_000
    # This includes finding the closed forms of the operators.
    seconds_for_exactness = 4.0

    def signs(self, expression: Expr) -> Signs:
        try:
            return super().signs(expression)
        except Unsure:
            # ∞ equals ∞, though two divergent integrals cannot be compared.
            sides = expression.args if expression.is_Add else ()
            if len(sides) == 2 and not all(side.has(sp.Integral) for side in sides):
                left, right = (arb(self.value(side)) for side in sides)
                if not left.is_finite() and left == -right:
                    return ZERO
            raise

    def _operator(self, expression: Expr) -> Value:
        if isinstance(expression, sp.Derivative):
            self.value(expression.expr)
        if (
            isinstance(expression, sp.Integral)
            and (ball := attempt(SECONDS, lambda: self._integral(expression))) is not None
        ):
            return ball
        return self.value(self._operator_exactly(expression))

    def _operator_exactly(self, expression: Expr) -> Expr:
        value = attempt(SECONDS, lambda: self._worked_out(expression))
        if value is None:
            raise Unsure
        if value is sp.nan:
            self.undefined_part = expression
            raise Undefined
        return value

    def _reading(self, expression: Expr, *kept: Symbol) -> Reading:
        return Reading({symbol: as_sympy(self.point[symbol]) for symbol in expression.free_symbols - set(kept)})

    def _worked_out(self, expression: Expr) -> Expr | None:
        if isinstance(expression, sp.Subs) and isinstance(expression.expr, sp.Derivative):
            places = dict(zip(expression.variables, map(self.exactly, expression.point), strict=True))
            return Replay({**self.point, **places})._worked_out(expression.expr)
        if isinstance(expression, sp.Derivative):
            return self._derivative(expression)
        reading = self._reading(expression)
        value = reading.plain(expression)
        return value if not value.has(expression.func) and _certain(reading.sound(expression)) else None

    def _derivative(self, derivative: sp.Derivative) -> Expr | None:
        variables = set(derivative.variables)
        reading = self._reading(derivative, *variables)
        there = Evaluation({reading.plain(variable): self.point[variable] for variable in variables}, thorough=True)
        if there.settled(reading.sound(derivative)):
            return there.exactly(reading.plain(derivative))
        if len(variables) > 1 or not there.settled(reading.caveats(derivative.expr)):
            return None
        (variable, place), body = next(iter(there.point.items())), reading.plain(derivative.expr)
        left, right = (beside(body, variable, as_sympy(place), side) for side in (-1, 1))
        if not there.settled(all_of(smooth(left, variable), smooth(right, variable))):
            return None
        order = derivative.derivative_count
        gaps = [body - left, *((right - left).diff(variable, count) for count in range(order + 1))]
        matched = there.settled(all_of(*(Sign(gap, ZERO) for gap in gaps)))
        return None if matched is None else there.exactly(left.diff(variable, order)) if matched else sp.nan

    def _integral(self, integral: sp.Integral) -> arb | None:
        """A rigorous enclosure, or infinity if the integrand is nonnegative and its integral diverges."""
        reading = self._reading(integral)
        ((variable, low, high),) = integral.limits
        fresh = sp.Dummy(real=True)
        reading.symbols[variable] = fresh
        integrand, low, high = (
            reading.plain(integral.function),
            self._reading(integral).plain(low),
            self._reading(integral).plain(high),
        )
        spans = [ends for _, *ends in pieces(integrand, fresh, low, high)]
        if not _certain(implies(any_of(*(between(fresh, *ends) for ends in spans)), reading.sound(integral.function))):
            return None
        if not (low.is_infinite or high.is_infinite) and (ball := _enclosed(integrand, fresh, low, high)).is_finite():
            return ball
        finite, caveats = zip(*(converges(integrand, fresh, *ends) for ends in spans), strict=True)
        return arb("inf") if _certain(all_of(*caveats, negation(all_of(*finite)))) else None


def _certain(condition: Condition) -> bool:
    return follows(condition, []) if symbols_in(condition) else bool(Evaluation({}, thorough=True).settled(condition))


def _off_the_imaginary_axis(function: Callable[[acb], acb]) -> Callable[[acb, bool], acb]:
    return lambda z, analytic: acb("nan") if analytic and z.real.contains(0) and not abs(z.imag) < 1 else function(z)


_MEROMORPHIC = (sp.exp, sp.sin, sp.cos, sp.tan, sp.sinc, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.erf, sp.erfc, sp.gamma)
_BRANCHED: dict[type, Callable[..., acb]] = {
    sp.log: lambda z, _: z.log(analytic=True),
    sp.atan: _off_the_imaginary_axis(acb.atan),
    sp.Abs: lambda z, analytic: z.real_abs(analytic=analytic),
    sp.sign: lambda z, analytic: z.real_sgn(analytic=analytic),
    sp.floor: lambda z, analytic: z.real_floor(analytic=analytic),
}


def _enclosed(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> arb:
    def at(part: Expr, z: acb, analytic: bool) -> acb:
        if part == variable or not part.has(variable):
            return z if part == variable else acb(balls.enclose(part, {}))
        values = [at(argument, z, analytic) for argument in part.args if isinstance(argument, Expr)]
        if part.is_Add or part.is_Mul:
            return sum(values) if part.is_Add else prod(values)
        if part.is_Pow:
            return values[0] ** int(part.exp) if part.exp.is_Integer else values[0].pow(values[1], analytic=analytic)
        if isinstance(part, sp.Max | sp.Min):
            pick = acb.real_max if isinstance(part, sp.Max) else acb.real_min
            return reduce(lambda first, second: pick(first, second, analytic=analytic), values)
        if isinstance(part, _MEROMORPHIC):
            return getattr(values[0], part.func.__name__)()
        return _BRANCHED[part.func](values[0], analytic) if part.func in _BRANCHED else acb("nan")

    with ctx.workprec(min(ctx.prec, MOST_BITS_OF_QUADRATURE)):
        ends = (balls.enclose(end, {}) for end in (low, high))
        ball = acb.integral(lambda z, analytic: at(integrand, z, analytic), *ends, eval_limit=20_000)
    return ball.real if ball.is_finite() else balls.UNKNOWN
