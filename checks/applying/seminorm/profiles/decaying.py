"""The transform of a quotient of exponential sums: Gaussians, sech, the slopes of sigmoids and their products.

Such a function is analytic in a strip and decays exponentially, so the trapezoidal rule converges to its transform
geometrically, and Poisson's summation formula bounds the error.
"""

from itertools import accumulate, repeat, zip_longest
from math import isqrt
from operator import mul
from typing import NamedTuple

import numpy as np
import sympy as sp
from flint import acb, acb_mat, acb_poly, arb
from sympy import Expr, Poly

from checks.applying.seminorm.exact import Analytic, OutOfReach, analytic, ball
from checks.applying.seminorm.forms import coefficients, degree
from checks.applying.seminorm.profiles.exponentials import Decay, Quotient
from checks.applying.seminorm.profiles.rational import rational_transform
from checks.applying.seminorm.profiles.strips import HALF_WIDTHS, strip_bound
from checks.applying.seminorm.profiles.transform import Mass, Piece, T, Transform, short_rational, total

MOST_SAMPLES = 30_000

_ENDS = tuple(1.2**step for step in range(45))


def quotient_transform(function: Expr, tolerance: arb) -> tuple[Expr, Transform]:
    """The polynomial part and the transform of the rest, if both ends tend to the same rational function."""
    if function.is_rational_function(T):
        return rational_transform(function, tolerance)
    function = sp.powsimp(function, combine="exp")
    centre, scale = _centre_and_scale(function)
    standard = _with_expanded_arguments(function.subs(T, centre + scale * T))
    asymptote = Quotient(standard).asymptote
    if coefficients(sp.numer(sp.together(asymptote - Quotient(standard.subs(T, -T)).asymptote.subs(T, -T)))):
        raise OutOfReach
    polynomial, slow = rational_transform(asymptote, tolerance)
    fast = _trapezoidal_transform(standard - asymptote, tolerance)
    return polynomial.subs(T, (T - centre) / scale), total([slow, fast]).moved(scale, centre)


def _centre_and_scale(function: Expr) -> tuple[Expr, Expr]:
    """Where and over what length the function's fastest exponent acts."""
    arguments = (call.args[0] for call in sorted(function.atoms(sp.Function), key=sp.default_sort_key))
    exponents = [Poly(argument, T) for argument in arguments if 0 < degree(argument.expand()) < np.inf]
    if not exponents:
        raise OutOfReach
    fastest = max(exponents, key=lambda exponent: (exponent.degree(), float(abs(ball(exponent.LC())))))
    order = fastest.degree()
    centre = sp.re(-fastest.nth(order - 1) / fastest.LC() / order)
    return centre, short_rational(abs(ball(fastest.LC())) ** (-1 / order))


def _with_expanded_arguments(function: Expr) -> Expr:
    return function.replace(lambda part: part.is_Function, lambda call: call.func(call.args[0].expand()))


class _Tail(NamedTuple):
    start: arb
    bound: Decay


def _trapezoidal_transform(function: Expr, tolerance: arb) -> Transform:
    ends = Quotient(function.subs(T, -T)), Quotient(function)
    if ends[0].is_zero:
        return Transform()
    value = analytic(function)
    size = max(value(acb(side * place / 3)).abs_lower() for side in (-1, 1) for place in _ENDS)
    for half_width in map(arb, HALF_WIDTHS):
        left, right = (_negligible_tail(end, half_width, tolerance * size) for end in ends)
        if left and right and (peak := strip_bound(value, -left.start, right.start, half_width, size / tolerance)):
            outside = sum(tail.bound.height / tail.bound.rate for tail in (left, right))
            mass = peak * (left.start + right.start) + outside
            return _sampled(value, (left, right), half_width, mass, size, tolerance)
    raise OutOfReach


def _negligible_tail(end: Quotient, half_width: arb, negligible: arb) -> _Tail | None:
    for start in map(arb, _ENDS):
        if (bound := end.decay(start, half_width)) and bound.height * (1 + 1 / bound.rate) < negligible:
            return _Tail(start, bound)
    return None


def _sampled(
    value: Analytic, tails: tuple[_Tail, _Tail], half_width: arb, mass: arb, size: arb, tolerance: arb
) -> Transform:
    """The transform is at most mass·exp(−half_width·|ξ|)/2π, and the rule folds in its part beyond π/step."""
    cutoff = short_rational((mass / size / tolerance).log() / half_width)
    reach = ball(cutoff).real
    step = arb.pi() / reach
    before, after = (int(float(tail.start / step)) + 1 for tail in tails)
    if before + after > MOST_SAMPLES:
        raise OutOfReach
    samples = [value(acb(j * step)) / (2 * reach) for j in range(-before, after + 1)]
    majorant = acb_poly([sample.abs_upper() for sample in samples])
    # One matrix product is several times faster than Horner's rule, which also loses half a bit at every turn.
    run, turn = isqrt(len(samples)), acb(0, -step)
    table = acb_mat(list(zip_longest(*[iter(samples)] * run, fillvalue=0)))

    def transform(xi: acb) -> acb:
        angle = turn * xi
        powers = acb_mat(run, 1, list(accumulate(repeat(angle.exp(), run - 1), mul, initial=acb(1))))
        return acb_poly((table * powers).entries())((run * angle).exp()) * (-before * angle).exp()

    def bound(xi: acb) -> arb:
        # It is convex in Im ξ, and so is largest at an end.
        rises = (step * height for height in (xi.imag.lower(), xi.imag.upper()))
        return max((majorant(acb(rise.exp())) * (-before * rise).exp()).abs_upper() for rise in rises)

    beyond = mass * (-half_width * reach).exp() / (arb.pi() * half_width)
    unsampled = sum(tail.bound.height * (1 + 1 / (step * tail.bound.rate)) for tail in tails)
    lost = 2 * beyond + unsampled
    piece = Piece(-cutoff, cutoff, arb(0), transform, bound)
    return Transform((piece,), Mass(lost, lost * (reach + 1 / half_width)), size, arb(1))
