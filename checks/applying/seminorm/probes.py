"""Holding a measure against the formula as it was written, at points near and far.

Both sides are enclosures, so a right measure always passes. A wrong one passes only if it is right at every probe.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
from flint import acb, arb, ctx
from sympy import Expr, Rational, S, Symbol

from checks.applying.functions.in_arb import enclose
from checks.applying.seminorm.exact import OutOfReach, ball
from checks.applying.seminorm.forms import assembled, coefficients, degree, gradient, solution
from checks.deciding.budget import attempt
from checks.formats.formulas import Function

Point = dict[Symbol, arb]

_FROM_THE_ORIGIN = (0.31, -1.13, 2.71, -7.9, 103.7, -1.37e4, 1.91e7)
_FROM_A_FEATURE = (0.43, -1.7, 5.3)
_MOST_FEATURES = 6
_SECONDS_FOR_A_FEATURE = 5
# Coordinates repeat, so that a product of a hundred equal factors needs only a few of them worked out.
_DISTINCT_COORDINATES = 4


class Mismatch(Exception):
    """The measure that was found is not the function's. That is a bug, here or in SymPy."""


class Probe(NamedTuple):
    """A tiny box, and a direction of length at most 1."""

    place: Point
    direction: Point

    def value(self, form: Expr) -> arb:
        return enclose(form, self.place)

    def rate(self, form: Expr) -> arb:
        """The slope of a linear form."""
        return enclose(form, self.direction)

    def wave(self, phase: Expr) -> acb:
        return acb(0, self.value(phase)).exp()


class _Feature(NamedTuple):
    """Where, and over what length, an argument in the formula is of moderate size."""

    centre: tuple[tuple[Symbol, Expr], ...]
    width: Expr


_ORIGIN = _Feature((), S.One)


def has_these_slopes(function: Function, slope: Callable[[Probe], arb]) -> bool:
    """Whether the slopes agree, or False if no probe can tell. One that disagrees raises Mismatch."""
    compared = 0
    for probe, expected in _chords(function):
        found = slope(probe)
        if not (found.is_finite() and expected.is_finite()):
            continue
        if not found.overlaps(expected):
            where = ", ".join(f"{name} = {_short(value)}" for name, value in islice(probe.place.items(), 4))
            raise Mismatch(f"near {where}, the measure has the slope {_short(found)} and f has {_short(expected)}")
        compared += 1
    return compared > 0


def _short(number: arb) -> str:
    return str(number.mid().str(17, radius=False))


def _chords(function: Function) -> Iterator[tuple[Probe, arb]]:
    """Probes, each with a slope that the function has somewhere in it, by the mean value theorem."""
    rng, precision = np.random.default_rng(0), ctx.prec
    stops = [(_ORIGIN, distance) for distance in _FROM_THE_ORIGIN]
    stops += [(feature, distance) for feature in _features(function.expression) for distance in _FROM_A_FEATURE]
    for feature, distance in stops:
        away = _random_direction(function.variables, _DISTINCT_COORDINATES, rng)
        direction = _random_direction(function.variables, len(function.variables), rng)
        with ctx.workprec(3 * precision):
            centre, width = {x: enclose(value, {}) for x, value in feature.centre}, enclose(feature.width, {})
            step = (width * arb(2) ** -(precision // 2)).mid()
            start = {x: (centre.get(x, 0) + width * distance * away[x]).mid() for x in function.variables}
            end = {x: start[x] + step * direction[x] for x in function.variables}
            chord = (enclose(function.written, end) - enclose(function.written, start)) / step
            probe = Probe({x: start[x] + arb(0, step) for x in function.variables}, direction)
        yield probe, chord


def _random_direction(variables: tuple[Symbol, ...], distinct: int, rng: np.random.Generator) -> Point:
    entries = rng.uniform(0.3, 1, distinct) / np.sqrt(len(variables))
    entries[1:] *= rng.choice([-1, 1], distinct - 1)
    return dict(zip(variables, cycle(map(arb, entries.tolist()))))


def _features(expression: Expr) -> list[_Feature]:
    """A narrow or distant bump would be missed by points that are chosen blindly."""
    polynomials = islice(dict.fromkeys(_arguments(expression)), _MOST_FEATURES)
    found = (attempt(_SECONDS_FOR_A_FEATURE, partial(_feature, each), unless=(OutOfReach,)) for each in polynomials)
    return [feature for feature in dict.fromkeys(found) if feature and feature != _ORIGIN]


def _feature(polynomial: Expr) -> _Feature:
    terms = coefficients(polynomial)
    if not (order := int(max(map(degree, terms), default=0))):
        raise OutOfReach
    vanishing = [assembled(terms)] if order == 1 else list(gradient(polynomial).values())
    centre = solution(vanishing, sorted(polynomial.free_symbols, key=str))
    leading = (number for term, number in terms.items() if degree(term) == order)
    steepest = max(leading, key=lambda number: ball(number).abs_upper())
    offsets = tuple((x, value) for x, value in centre.items() if value != 0)
    return _Feature(offsets, (steepest**2) ** Rational(-1, 2 * order))


def _arguments(expression: Expr) -> Iterator[Expr]:
    """The largest parts that are polynomials of degree 1 or 2."""
    if degree(expression) > 2:
        for argument in expression.args:
            yield from _arguments(argument)
    elif not expression.is_number:
        yield expression
