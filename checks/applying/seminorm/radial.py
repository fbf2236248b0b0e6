"""Sums of terms p(q)·exp(−a·q), for polynomials p of one quadratic form q: a difference of Gaussians, say.

In coordinates y with q = ‖y‖²/2, a frequency's direction is uniform, and independent of its length.
"""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
import sympy as sp
from flint import acb_poly, arb
from sympy import Dummy, Expr, Poly, Rational, S

from checks.applying.seminorm.exact import OutOfReach, ball, sign
from checks.applying.seminorm.forms import coefficients, degree, directions
from checks.applying.seminorm.gaussians import Gaussian
from checks.applying.seminorm.parts import Part, Setting, by_length, draw_nodes, within
from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.profiles.quadrature import discretised
from checks.applying.seminorm.profiles.rational import in_balls
from checks.applying.seminorm.profiles.transform import Mass, T, Transform, plain_piece, short_rational, total
from checks.applying.seminorm.terms import Term, exponent_and_rest
from theorems.barron.measures import Waves
from theorems.network.activations import Floats


class _Law(NamedTuple):
    """The signed density polynomial(s)·exp(−s²/spread) of the length s of a frequency."""

    polynomial: acb_poly
    spread: arb

    def transform(self, tolerance: arb) -> Transform:
        size, cutoff = self._beyond(arb(0), 0), short_rational(4 * self.spread.sqrt())
        while self._beyond(ball(cutoff).real, 0) > tolerance * size:
            cutoff *= 2
        piece = plain_piece(S.Zero, cutoff, arb(0), lambda s: self.polynomial(s) * (-s * s / self.spread).exp())
        lost = Mass(*(self._beyond(ball(cutoff).real, power) for power in (0, 1)))
        return Transform((piece,), lost, size, self.spread.sqrt())

    def slope(self, q: arb, dimension: int) -> arb:
        """The derivative in q of its function. Waves of length s have the mean ₀F₁(d/2; −s²q/2) over all directions."""
        slope, half = arb(0), arb(dimension) / 2
        for power, number in enumerate(self.polynomial.coeffs()):
            if not number.is_zero():
                order = arb(power + 3) / 2
                moment = self.spread**order * order.gamma() / 2
                slope -= number.real * moment * (-self.spread * q / 2).hypgeom_1f1(order, half + 1) / dimension
        return slope

    def _beyond(self, start: arb, power: int) -> arb:
        orders = ((number, arb(k + power + 1) / 2) for k, number in enumerate(self.polynomial.coeffs()))
        edge = start**2 / self.spread
        return sum((abs(c) * self.spread**order * edge.gamma_upper(order) / 2 for c, order in orders), arb(0))


def radial_part(terms: list[Term], setting: Setting) -> Part:
    """The part that the terms make, if their sum is of that kind."""
    factors: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for term in terms:
        exponent, rest = exponent_and_rest(term.amplitude)
        if term.phase != 0 or degree(exponent) != 2 or degree(rest) == np.inf:
            raise OutOfReach
        factors[exponent] += term.coefficient * rest
    gaussian, dimension = Gaussian(exponent), len(directions(exponent))
    in_bowl = partial(_of_bowl, bowl=gaussian.peak - exponent, gaussian=gaussian)
    laws = [_law_of_length(in_bowl(power), in_bowl(factor), dimension) for power, factor in factors.items()]
    # Differentiating multiplies the law by i times the length.
    weighted_law = total(law.transform(setting.tolerance) for law in laws).differentiated()
    nodes = discretised(weighted_law, setting.tolerance, weighted=False)
    stretch = gaussian.mean_length() / (arb(2).sqrt() * arb(dimension / 2).rising(arb(0.5)))

    def on_ellipsoid(rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        vectors, lengths = gaussian.draw(setting.variables, rng, n)
        vectors /= lengths[:, None]
        return vectors, gaussian.shift_phases(setting.variables, vectors)

    def draw(rng: np.random.Generator, n: int) -> Waves:
        units, (lengths, phases) = by_length(on_ellipsoid)(rng, n), draw_nodes(nodes, rng, n)
        return Waves(units.directions, lengths * units.frequencies, lengths * units.phases + phases - np.pi / 2)

    def slope(probe: Probe) -> arb:
        depth, rate = gaussian.depth(probe)
        return rate * sum(law.slope(depth, dimension) for law in laws)

    return Part(stretch * (nodes.integral(lambda _: 1) + within(nodes.lost.total)), draw, slope)


def _of_bowl(polynomial: Expr, bowl: Expr, gaussian: Gaussian) -> Poly:
    """The polynomial p with p(bowl) equal to the given one. It is read off along one axis, and then checked."""
    variable = next(iter(gaussian.centre))
    axis = gaussian.centre | {variable: gaussian.centre[variable] + T}
    steepness = bowl.diff(variable, 2) / 2
    along_axis = coefficients(polynomial.xreplace(axis))
    halves = {degree(monomial) // 2: number for monomial, number in along_axis.items()}
    found = sp.Add(*(number * (T / steepness) ** half for half, number in halves.items()))
    if T in along_axis or found.free_symbols - {T} or coefficients(polynomial - found.xreplace({T: bowl})):
        raise OutOfReach
    return Poly(found, T)


def _law_of_length(exponent: Poly, factor: Poly, dimension: int) -> _Law:
    """The transform of factor(q)·exp(exponent(q)), integrated over the sphere of each radius."""
    if sign(rate := -exponent.nth(1)) <= 0:
        raise OutOfReach
    # That of exp(−a·q) is the chi law, stretched by √a, and a factor q is −∂/∂a.
    a, half = Dummy(positive=True), Rational(dimension, 2)
    bell = sp.exp(-(T**2) / (2 * a))
    chi = 2 * T ** (dimension - 1) * bell / ((2 * a) ** half)
    law = sp.Add(*(number * (-1) ** power * chi.diff(a, power) for (power,), number in factor.terms()))
    height = ball(sp.exp(exponent.nth(0))) / arb(dimension / 2).gamma()
    polynomial = height * in_balls(Poly((law / bell).expand().subs(a, rate), T))
    return _Law(polynomial, 2 * ball(rate).real)
