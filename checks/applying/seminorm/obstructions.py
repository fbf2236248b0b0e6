"""Reasons why a seminorm is infinite.

If it is finite, then along every line each derivative of f is the transform of a finite measure. So it is continuous
and bounded, and its mean against each wave exp(−iωt) is the same towards −∞ as towards +∞: the measure's atom at ω.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
import sympy as sp
from sympy import Dummy, Expr, Rational, S, Symbol, oo

from checks.applying.functions.conditions import edges
from checks.applying.seminorm.exact import OutOfReach, is_zero
from checks.applying.seminorm.forms import degree, unified
from checks.applying.seminorm.limits import Approach, limit, without_kinks
from checks.applying.seminorm.profiles.transform import T
from checks.applying.seminorm.terms import terms_of
from checks.applying.seminorm.waves import fundamental_frequency, is_made_of_waves, is_wave
from checks.deciding.budget import attempt
from checks.sympy_functions import FUNCTIONS

_SECONDS_FOR_A_TEST = 3
_MOST_AXES = 4
_ACROSS = Dummy("r", real=True)
_BOUNDED = "and the seminorm is at least sup‖∇f‖."
_ENDS = Approach(-oo, 1), Approach(oo, -1)


class _Slope(NamedTuple):
    """A derivative of f along a line. `function` is f on the line, moved by _ACROSS in the derivative's direction."""

    function: Expr
    name: str
    parameter: str
    where: str = ""

    def near(self, approach: Approach) -> Expr:
        return without_kinks(self.function, approach, {_ACROSS: S.Zero}).diff(_ACROSS).xreplace({_ACROSS: S.Zero})


def obstruction(expression: Expr, variables: Sequence[Symbol]) -> str | None:
    """Why the seminorm of a function that is defined everywhere is infinite, if a reason is found."""
    growths = [partial(_growth, end) for end in reversed(_ENDS)]
    tests: list[Callable[[_Slope], str | None]] = [_fault_at_a_point, *growths, _unequal_means]
    tests += [partial(_growth_once_a_period, end) for end in reversed(_ENDS)]
    for slope in _slopes(expression, variables):
        for test in tests:
            if fault := attempt(_SECONDS_FOR_A_TEST, partial(test, slope), unless=(OutOfReach,)):
                return f"{slope.where}{fault}"
    return None


def _slopes(expression: Expr, variables: Sequence[Symbol]) -> Iterator[_Slope]:
    if len(variables) == 1:
        yield _Slope(expression.xreplace({variables[0]: T + _ACROSS}), "f′", str(variables[0]))
        return
    ray = {variable: index * (T + _ACROSS) for index, variable in enumerate(variables, 1)}
    yield _Slope(expression.xreplace(ray), "the slope of f", "t", "On the line xₖ = k·t, ")
    axes = [variable for variable in variables if expression.has(variable)][:_MOST_AXES]
    base = {variable: Rational(1, index) for index, variable in enumerate(variables, 2)}
    for moving in axes:
        for varied in axes:
            point = base | {moving: T}
            point[varied] += _ACROSS
            where = f"With {moving} free and every other xₖ = 1/(k + 1), "
            yield _Slope(expression.xreplace(point), f"∂f/∂{varied}", str(moving), where)


def _fault_at_a_point(slope: _Slope) -> str | None:
    for point in _rough_points(slope.function.xreplace({_ACROSS: S.Zero})):
        with suppress(OutOfReach):
            left, right = (
                limit(slope.near(approach), approach) for approach in (Approach(point, -1), Approach(point, 1))
            )
            place = f"{slope.parameter} = {_short(point)}"
            if left.is_infinite or right.is_infinite:
                return f"{slope.name} is unbounded near {place}, {_BOUNDED}"
            if not is_zero(left - right):
                jump = f"from {_short(left)} to {_short(right)}"
                return f"{slope.name} jumps {jump} at {place}, and a finite seminorm makes ∇f continuous."
    return None


def _rough_points(function: Expr) -> Iterator[Expr]:
    """Where the formula changes or a root vanishes. These are guesses, which only the limits at them can confirm."""
    vanishing = {edge for call in function.atoms(sp.Function) if call.func in FUNCTIONS for edge in edges(call)}
    vanishing |= {call.args[0] for call in function.atoms(sp.sign)}
    vanishing |= {power.base for power in function.atoms(sp.Pow) if not power.exp.is_Integer}
    vanishing |= {a - b for call in function.atoms(sp.Max, sp.Min) for a, b in combinations(call.args, 2)}
    return _roots(vanishing)


def _roots(expressions: set[Expr]) -> Iterator[Expr]:
    for expression in sorted(expressions, key=sp.default_sort_key):
        with suppress(NotImplementedError):
            yield from (root for root in sp.solve(expression, T) if root.is_number and root.is_real)


def _growth(end: Approach, slope: _Slope) -> str | None:
    if any(part.is_infinite for height in _heights_of_waves(slope, end).values() for part in height):
        return f"{_unbounded(slope, end)}, {_BOUNDED}"
    return None


def _growth_once_a_period(end: Approach, slope: _Slope) -> str | None:
    """At steps of one period every wave is a constant, however deep it stands, as in tanh(x·sin x)."""
    formula = slope.near(end)
    period = abs(2 * sp.pi / fundamental_frequency(formula))
    # A factor that grows does the most harm where the waves that it multiplies vanish.
    periodic = sp.factor_terms(formula).find(lambda part: part.has(T) and is_made_of_waves(part))
    for start in chain([S.Zero], _roots(periodic)):
        frozen = formula.xreplace({wave: wave.xreplace({T: start}) for wave in formula.find(is_wave)})
        with suppress(OutOfReach):
            if limit(frozen, end).is_infinite:
                return f"{_unbounded(slope, end)} in steps of {_short(period)} from {_short(start)}, {_BOUNDED}"
    return None


def _unbounded(slope: _Slope, end: Approach) -> str:
    return f"{slope.name} is unbounded as {slope.parameter} → {'+∞' if end.point > 0 else '−∞'}"


def _unequal_means(slope: _Slope) -> str | None:
    ends = [_heights_of_waves(slope, end) for end in _ENDS]
    spelling = unified([*ends[0], *ends[1]])
    if any(degree(phase) > 1 for phase in spelling):
        return None
    left, right = (
        {spelling[phase]: real + sp.I * imaginary for phase, (real, imaginary) in end.items()} for end in ends
    )
    for phase in sorted(left | right, key=sp.default_sort_key):
        below, above = left.get(phase, S.Zero), right.get(phase, S.Zero)
        if not is_zero(below - above):
            wave = "" if phase == 0 else f" times exp(−iω{slope.parameter}), for ω = {phase.diff(T)},"
            means = f"the mean {_short(below)} towards −∞ and {_short(above)} towards +∞"
            return f"{slope.name}{wave} has {means}, and a finite seminorm makes the two equal."
    return None


def _short(number: Expr) -> str:
    return min(str(number), f"about {number.evalf(6)}", key=len)


def _heights_of_waves(slope: _Slope, end: Approach) -> dict[Expr, tuple[Expr, Expr]]:
    """The limits of the real and imaginary parts of each wave's factor, for waves that cannot cancel each other."""
    terms = terms_of(slope.near(end), chirps=True)
    spelling = unified(term.phase for term in terms)
    if not _drift_apart(set(spelling.values()) - {S.Zero}, end):
        raise OutOfReach
    factors: dict[Expr, list[Expr]] = defaultdict(lambda: [S.Zero, S.Zero])
    for term in terms:
        for part, number in enumerate(term.coefficient.as_real_imag()):
            factors[spelling[term.phase]][part] += number * term.amplitude
    return {phase: (limit(real, end), limit(imaginary, end)) for phase, (real, imaginary) in factors.items()}


def _drift_apart(phases: set[Expr], end: Approach) -> bool:
    """Whether they are polynomials, or constant multiples of one function that grows without bound."""
    if all(degree(phase) < np.inf for phase in phases):
        return True
    first = min(phases, key=sp.default_sort_key)
    return all(sp.cancel(phase / first).is_Rational for phase in phases) and bool(limit(first, end).is_infinite)
