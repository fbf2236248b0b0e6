"""The transform of a rational function, by residues."""

from math import factorial

import sympy as sp
from flint import acb, acb_poly, arb, ctx
from sympy import Expr, Poly, S

from checks.applying.seminorm.exact import OutOfReach, ball
from checks.applying.seminorm.profiles.transform import (
    Mass,
    T,
    Transform,
    plain_piece,
    power_tail,
    short_rational,
    total,
)


def rational_transform(function: Expr, tolerance: arb) -> tuple[Expr, Transform]:
    """The polynomial part of a rational function with no real pole, and the transform of the rest."""
    numerator, denominator = (Poly(part, T) for part in sp.fraction(sp.together(function)))
    polynomial, rest = sp.div(numerator, denominator)
    if rest.is_zero:
        return polynomial.as_expr(), Transform()
    # Poles that lie close together and far from the origin are much easier to separate about their mean.
    centre = -denominator.nth(denominator.degree() - 1) / denominator.LC() / denominator.degree()
    if centre.has(S.ImaginaryUnit):
        centre = S.Zero
    rest, denominator = (Poly(part.as_expr().subs(T, T + centre), T) for part in (rest, denominator))
    poles = (
        _pole_transform(pole, _principal_part(rest, denominator, pole, order), tolerance)
        for factor, order in denominator.sqf_list()[1]
        for pole in _roots(factor)
    )
    return polynomial.as_expr(), total(poles).moved(centre=centre)


def in_balls(polynomial: Poly) -> acb_poly:
    return acb_poly([ball(number) for number in reversed(polynomial.all_coeffs())])


def _roots(polynomial: Poly) -> list[acb]:
    with ctx.workprec(2 * ctx.prec):
        balls = in_balls(polynomial)
        try:
            return list(balls.roots(tol=balls.root_bound() * arb(2) ** -(ctx.prec // 2), maxprec=ctx.prec))
        except ValueError as error:
            raise OutOfReach from error


def _principal_part(numerator: Poly, denominator: Poly, pole: acb, order: int) -> list[acb]:
    """The coefficients of 1/(t − pole), 1/(t − pole)² and so on."""
    above, below = (in_balls(part)(acb_poly([pole, 1])) for part in (numerator, denominator))
    series: list[acb] = []
    for k in range(order):
        known = sum(term * below[order + k - j] for j, term in enumerate(series))
        series.append((above[k] - known) / below[order])
    return series[::-1]


def _pole_transform(pole: acb, principal_part: list[acb], tolerance: arb) -> Transform:
    """A pole below the real line gives the positive frequencies, and one above it the negative."""
    if pole.imag.contains(0):
        raise OutOfReach
    side, rate = (1 if pole.imag < 0 else -1), abs(pole.imag)
    polynomial = acb_poly([side * acb(0, -1) ** (k + 1) * c / factorial(k) for k, c in enumerate(principal_part)])

    def beyond(start: arb, power: int = 0) -> arb:
        return sum(
            (c.abs_upper() * power_tail(k + power, rate, start) for k, c in enumerate(polynomial.coeffs())), arb(0)
        )

    size, cutoff = beyond(arb(0)), short_rational(16 / rate)
    while beyond(ball(cutoff).real) > tolerance * size:
        cutoff *= 2
    low, high = sorted((S.Zero, side * cutoff))
    piece = plain_piece(low, high, pole.real, lambda xi: polynomial(xi) * (pole.imag * xi).exp())
    return Transform((piece,), Mass(*(beyond(ball(cutoff).real, power) for power in (0, 1))), size, 1 / rate)
