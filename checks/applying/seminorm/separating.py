"""Writing a sum of terms in several variables as a Gaussian times functions of one linear form each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations, product
from math import prod
from typing import NamedTuple

import numpy as np
import sympy as sp
from sympy import Dummy, Expr, S, Symbol

from checks.applying.seminorm.exact import OutOfReach, is_zero
from checks.applying.seminorm.forms import (
    assembled,
    coefficients,
    degree,
    directions,
    dot,
    echelon,
    gradient,
    length,
    remainder,
    solution,
)
from checks.applying.seminorm.profiles.transform import T
from checks.applying.seminorm.terms import Term, collected, exponent_and_rest

Profile = tuple[Term, ...]


class Separated(NamedTuple):
    """coefficient · exp(exponent + i·phase) · Π profiles[a](a), with the forms a and the phase all orthogonal.

    The exponent's directions are independent of the forms.
    """

    coefficient: Expr
    exponent: Expr
    phase: Expr
    profiles: dict[Expr, Profile]


def separations(terms: list[Term]) -> Iterator[Separated]:
    """The ways that were found to separate the sum."""
    exponents, rests = zip(*(exponent_and_rest(term.amplitude) for term in terms), strict=True)
    # The forms must carry every factor but a Gaussian, and all that differs from term to term.
    factors = [form for rest in rests for factor in sp.Mul.make_args(rest) for form in directions(factor)]
    differences = [term.phase - terms[0].phase for term in terms]
    differences += [
        form for exponent in exponents for form in directions(assembled(coefficients(exponent - exponents[0])))
    ]
    special = factors + sorted(filter(coefficients, differences), key=lambda form: length(form).mid())
    for frame in dict.fromkeys([_independent(special), tuple(echelon(special).values())]):
        if all(is_zero(dot(first, second)) for first, second in combinations(frame, 2)):
            try:
                yield _separated(terms, exponents[0], frame)
            except OutOfReach:
                continue


def _independent(forms: list[Expr]) -> tuple[Expr, ...]:
    chosen: list[Expr] = []
    for form in dict.fromkeys(forms):
        if remainder(form, echelon(chosen)) != 0:
            chosen.append(form)
    return tuple(chosen)


def _separated(terms: list[Term], exponent: Expr, frame: tuple[Expr, ...]) -> Separated:
    coordinates = {Dummy(real=True): form for form in frame}
    variables = sorted(sp.Tuple(*chain(*terms)).free_symbols, key=str)
    point = _conjugate_point(exponent, coordinates, variables)
    exponent_left, phase_left = (
        part - part.xreplace(point).xreplace(coordinates) for part in (exponent, terms[0].phase)
    )
    carried = sp.Add(*(dot(phase_left, form) / dot(form, form) * y for y, form in coordinates.items()))
    restricted = [Term(c, amplitude.xreplace(point), phase.xreplace(point) + carried) for c, amplitude, phase in terms]
    coefficient, profiles = _as_product(restricted, list(coordinates))
    phase_left -= carried.xreplace(coordinates)
    return Separated(coefficient, exponent_left, phase_left, dict(zip(frame, profiles, strict=True)))


def _conjugate_point(exponent: Expr, coordinates: dict[Dummy, Expr], variables: list[Symbol]) -> dict[Symbol, Expr]:
    """The point with those coordinates at which the exponent's quadratic part is stationary among all such points.

    About it the exponent has no term that mixes the coordinates with the other directions.
    """
    if not coordinates:
        return dict.fromkeys(variables, S.Zero)
    multipliers = [Dummy() for _ in coordinates]
    quadratic = assembled({term: number for term, number in coefficients(exponent).items() if degree(term) == 2})
    constraints = (
        multiplier * (form - y) for multiplier, (y, form) in zip(multipliers, coordinates.items(), strict=True)
    )
    slopes = gradient(quadratic + sp.Add(*constraints))
    unknowns = [*variables, *multipliers]
    return solution([slopes[unknown] for unknown in unknowns if unknown in slopes], unknowns)


def _as_product(terms: list[Term], coordinates: list[Dummy]) -> tuple[Expr, list[Profile]]:
    """A number and a profile for each coordinate, if the table of the terms' coefficients has rank one."""
    table: dict[tuple[Term, ...], Expr] = defaultdict(lambda: S.Zero)
    for term in terms:
        for number, factors in _monomials(term, coordinates):
            table[factors] += number
    table = {factors: number for factors, number in table.items() if not is_zero(number)}
    if not table:
        raise OutOfReach
    corner, scale = next(iter(table.items()))
    edges = [
        {key[axis]: number / scale for key, number in table.items() if _agree_but_for(axis, key, corner)}
        for axis in range(len(coordinates))
    ]
    if prod(map(len, edges)) != len(table) or not all(
        key in table
        and is_zero(table[key] - scale * prod(edge[factor] for edge, factor in zip(edges, key, strict=True)))
        for key in product(*edges)
    ):
        raise OutOfReach
    return scale, [tuple(collected(factor._replace(coefficient=c) for factor, c in edge.items())) for edge in edges]


def _agree_but_for(axis: int, first: tuple[Term, ...], second: tuple[Term, ...]) -> bool:
    return first[:axis] == second[:axis] and first[axis + 1 :] == second[axis + 1 :]


def _monomials(term: Term, coordinates: list[Dummy]) -> Iterator[tuple[Expr, tuple[Term, ...]]]:
    """The term as a sum of numbers times products with one factor for each coordinate."""
    exponent, rest = exponent_and_rest(term.amplitude)
    polynomials, others = sp.sift(sp.Mul.make_args(rest), lambda factor: degree(factor) < np.inf, binary=True)
    others = [factor.replace(lambda part: degree(part) < np.inf, sp.expand) for factor in others]
    exponentials = [sp.exp(number * monomial) for monomial, number in coefficients(exponent).items()]
    frequencies = coefficients(term.phase)
    for monomial, number in coefficients(sp.Mul(*polynomials)).items():
        factors = sp.sift([*sp.Mul.make_args(monomial), *exponentials, *others], lambda f: frozenset(f.free_symbols))
        if any(len(symbols) > 1 for symbols in factors):
            raise OutOfReach
        amplitudes = (sp.Mul(*factors[frozenset([y])]).xreplace({y: T}) for y in coordinates)
        key = tuple(Term(S.One, a, frequencies.get(y, 0) * T) for a, y in zip(amplitudes, coordinates, strict=True))
        yield term.coefficient * number * sp.Mul(*factors[frozenset()]), key
