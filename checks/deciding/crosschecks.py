"""Plain numerical values of integrals, sums and limits, to hold against SymPy's closed forms.

Each check answers None where its numerics cannot tell.
"""

from collections.abc import Callable, Sequence
from typing import Any

import mpmath
import sympy as sp
from flint import arb, ctx
from sympy import Expr, Symbol

from checks.deciding.evaluation import Evaluation, Undefined, Unsure
from checks.deciding.limits import sides
from checks.deciding.logic import TRUE, Condition, all_of, at_most
from checks.deciding.old_budget import attempt

DIGITS = 15
TOLERANCE = 1e-10
MOST_TERMS = 60
SECONDS = 2


def checkable(operator: Expr) -> Condition:
    """Where a finite sum or product is short, and does not run backwards."""
    if not isinstance(operator, sp.Sum | sp.Product) or operator.limits[0].has(sp.oo, -sp.oo):
        return TRUE
    _, first, last = operator.limits[0]
    return all_of(at_most(first - 1, last), at_most(last - first, MOST_TERMS) if (last - first).free_symbols else TRUE)


def _close(claimed: Expr, computed: Any, scale: Any) -> bool:
    return bool(abs(mpmath.mpmathify(claimed.evalf(2 * DIGITS)) - computed) <= TOLERANCE * scale)


def _function(expression: Expr, variable: Symbol) -> Callable[[Any], Any]:
    function: Callable[[Any], Any] = sp.lambdify(variable, expression, "mpmath")
    return function


def integral_is(claimed: Expr, pieces: Sequence[tuple[Expr, Expr, Expr]], variable: Symbol) -> bool | None:
    """Against quadrature of each piece."""

    def check() -> bool | None:
        with mpmath.workdps(DIGITS):
            values, errors = zip(*(_quadrature(formula, variable, *ends) for formula, *ends in pieces), strict=True)
            scale = max(sum(map(abs, values)), mpmath.mpf(TOLERANCE) if claimed.is_zero else 0) or 1
            if _close(claimed, sum(values), max(scale, 1) if claimed.is_zero else scale):
                return True
            return False if sum(errors) < TOLERANCE * scale else None

    return attempt(SECONDS * len(pieces), check)


def _quadrature(formula: Expr, variable: Symbol, start: Expr, stop: Expr) -> tuple[Any, Any]:
    if start > stop:
        value, error = _quadrature(formula, variable, stop, start)
        return -value, error
    if start.is_infinite:
        cut = sp.Min(0, stop - 1)
        left = _quadrature(formula.xreplace({variable: -variable}), variable, -cut, sp.oo)
        right = _quadrature(formula, variable, cut, stop)
        return left[0] + right[0], left[1] + right[1]
    function, low = _function(formula, variable), mpmath.mpmathify(start.evalf(2 * DIGITS))
    if not stop.is_infinite:
        return _finite_quadrature(function, low, mpmath.mpmathify(stop.evalf(2 * DIGITS)))
    near, near_error = _finite_quadrature(function, low, abs(low) + 1)
    far, far_error = _tail(formula, variable, abs(low) + 1)
    return near + far, near_error + far_error


def _finite_quadrature(function: Callable[[Any], Any], low: Any, high: Any) -> tuple[Any, Any]:
    # A high power of the distance from the lower end smooths a singularity there, such as that of x^−0.9.
    def stretched(u: Any) -> Any:
        x = low + (high - low) * u**8
        return function(x) * 8 * u**7 * (high - low) if x not in (low, high) else 0

    return mpmath.quad(stretched, [0, 1], error=True)  # type: ignore[no-any-return]


def _tail(formula: Expr, variable: Symbol, low: Any) -> tuple[Any, Any]:
    function = _function(formula, variable)
    waves = [wave.args[0].diff(variable) for wave in formula.atoms(sp.sin, sp.cos) if wave.has(variable)]
    if waves and all(rate.is_number for rate in waves) and abs(function(low + 300)) + abs(function(low + 301)) > 1e-15:
        if abs(function(mpmath.mpf(10) ** 12)) > TOLERANCE:
            return mpmath.inf, mpmath.inf
        return mpmath.quadosc(function, [low, mpmath.inf], omega=min(abs(float(rate)) for rate in waves)), 1

    # In the logarithm of x, a power decays exponentially. Beyond this reach it is left out, and the check fails.
    def stretched(u: Any) -> Any:
        return function(low * mpmath.exp(u)) * low * mpmath.exp(u)

    reach = next((u for u in (4, 8, 32, 128, 1024) if abs(stretched(u)) + abs(stretched(u + 0.3)) < 1e-18), 1024)
    value, error = mpmath.quad(stretched, [0, *(u for u in (2, 4, 8, 32, 128, 1024) if u <= reach)], error=True)
    return value, error + abs(stretched(reach))


def series_is(claimed: Expr, series: sp.Sum | sp.Product) -> bool | None:
    """Against the terms one by one, or, if they never end, against a test of convergence and extrapolation."""
    index, first, last = series.limits[0]
    if not series.limits[0].has(sp.oo, -sp.oo):
        there = Evaluation({})
        try:
            with ctx.workprec(4 * DIGITS + 64):
                return bool(arb(there.value(series)).overlaps(arb(there.value(claimed))))
        except Undefined:
            return False
        except Unsure:
            return None

    def check() -> bool:
        extrapolated = mpmath.nsum if isinstance(series, sp.Sum) else mpmath.nprod
        with mpmath.workdps(DIGITS):
            ends = [mpmath.mpf(float(end)) for end in (first, last)]
            value = extrapolated(_function(series.function, index), ends)
            # Extrapolation gives a number for many a divergent series.
            return _close(claimed, value, abs(value) or 1) and bool(series.is_convergent())

    return attempt(SECONDS, check) or None


def limit_is(claimed: Expr, limit: sp.Limit) -> bool | None:
    """Against values ever nearer to the place."""
    expression, variable, place, _ = limit.args
    outcomes = []
    for side in sides(limit):
        distances = []
        for bits in (4, 8, 24, 64, 1024, 16384):
            near = -side * sp.Integer(3 * 2**bits) if place.is_infinite else place + side * sp.Rational(1, 3 * 2**bits)
            there = Evaluation({variable: near})
            try:
                with ctx.workprec(6 * bits + 200 if bits < 2000 else 200):
                    distance = _distance(arb(there.value(expression)), claimed, there)
            except Undefined:
                distance = arb("inf")
            except Unsure:
                continue
            distances += [distance.mid()] if distance.rad() < 1e-9 or distance > 1 else []
        closes_in = len(distances) > 1 and distances[-1] < min(1e-3, distances[-2] / 2)
        outcomes.append(closes_in or (bool(distances) and distances[-1] < TOLERANCE))
    return all(outcomes)


def _distance(value: arb, claimed: Expr, there: Evaluation) -> arb:
    if claimed.is_infinite:
        return 1 / abs(value) if value * int(sp.sign(claimed)) > 0 else arb("inf")
    return abs(value - there.value(claimed))
