"""The transform of a decaying exponential sum on each side of one point, such as (1 + |t|)·exp(−|t|)."""

from math import factorial
from typing import NamedTuple

import sympy as sp
from flint import acb, arb
from sympy import Expr, Poly

from checks.applying.seminorm.exact import OutOfReach, ball, is_zero, sign
from checks.applying.seminorm.forms import degree
from checks.applying.seminorm.profiles.exponentials import exponential_sum
from checks.applying.seminorm.profiles.transform import Mass, T, Transform, plain_piece, short_rational


class _Fraction(NamedTuple):
    """weight/(rate + side·iξ)^order, the integral of one monomial against exp(−iξt) over one side."""

    weight: acb
    rate: acb
    side: int
    order: int


def sides(function: Expr) -> tuple[Expr, Expr, Expr]:
    """The one point c where a function has a kink, and its formulas at c + t for t < 0 and for t > 0."""
    kinks = sorted(function.atoms(sp.Abs), key=sp.default_sort_key)
    if not kinks or any(degree(kink.args[0]) != 1 for kink in kinks):
        raise OutOfReach
    slopes = {kink: kink.args[0].diff(T) for kink in kinks}
    centre = -kinks[0].args[0].subs(T, 0) / slopes[kinks[0]]
    if not all(is_zero(kink.args[0].subs(T, centre)) for kink in kinks):
        raise OutOfReach
    left, right = (
        function.xreplace({kink: side * sign(slope) * slope * T for kink, slope in slopes.items()} | {T: centre + T})
        for side in (-1, 1)
    )
    return centre, left, right


def kinked_transform(function: Expr, tolerance: arb) -> Transform:
    """The transform of such a function whose slope is continuous."""
    centre, left, right = sides(function)
    if not all(is_zero((right - left).diff(T, order).subs(T, 0)) for order in (0, 1)):
        raise OutOfReach
    fractions = _fractions(left, -1) + _fractions(right, 1)
    if not fractions:
        return Transform()
    frequency = max(fraction.rate.abs_upper() for fraction in fractions)
    # The transform is that of the second derivative over −ξ², so at most decay/|ξ|³ once |ξ| ≥ 2·frequency.
    bends = _fractions(left.diff(T, 2), -1) + _fractions(right.diff(T, 2), 1)
    decay = sum(abs(bend.weight) / frequency ** (bend.order - 1) for bend in bends) / arb.pi()
    cutoff = short_rational(frequency / tolerance)
    reach = ball(cutoff).real

    def transform(xi: acb) -> acb:
        return sum(f.weight * (1 / (f.rate + f.side * 1j * xi)) ** f.order for f in fractions) / (2 * arb.pi())

    piece = plain_piece(-cutoff, cutoff, arb(0), transform)
    return Transform((piece,), Mass(decay / reach**2, 2 * decay / reach), decay / frequency**2, frequency).moved(
        centre=centre
    )


def _fractions(formula: Expr, side: int) -> list[_Fraction]:
    fractions = []
    for exponent, polynomial in exponential_sum(formula.subs(T, side * T)).items():
        if degree(exponent) != 1 or not (rate := ball(-exponent.diff(T))).real > 0:
            raise OutOfReach
        for (power,), number in Poly(polynomial, T).terms():
            fractions.append(_Fraction(ball(number) * factorial(power), rate, side, power + 1))
    return fractions
