"""Sums of terms p(t)·exp(q(t)) with polynomials p and q, and how fast quotients of such sums decay."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import sympy as sp
from flint import acb, acb_poly, arb
from sympy import Expr, Poly
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from checks.applying.seminorm.exact import OutOfReach, ball
from checks.applying.seminorm.forms import assembled, coefficients, constant_and_rest, degree
from checks.applying.seminorm.profiles.rational import in_balls
from checks.applying.seminorm.profiles.transform import T

ExponentialSum = dict[Expr, Expr]


def exponential_sum(expression: Expr) -> ExponentialSum:
    """The polynomial p that goes with each exponent q. No exponent has a constant term."""
    parts = defaultdict(list)
    for term in sp.Add.make_args(as_exponentials(expression).expand()):
        powers, others = sp.sift(sp.Mul.make_args(term), lambda factor: factor.func is sp.exp, binary=True)
        constant, exponent = constant_and_rest(sp.Add(*(power.args[0] for power in powers)))
        parts[exponent].append(sp.Mul(*others) * sp.exp(constant))
    polynomials = {exponent: assembled(coefficients(sp.Add(*terms))) for exponent, terms in parts.items()}
    if any(degree(part) == np.inf for pair in polynomials.items() for part in pair):
        raise OutOfReach
    return {exponent: polynomial for exponent, polynomial in polynomials.items() if polynomial != 0}


def as_exponentials(expression: Expr) -> Expr:
    def is_rewritten(part: Expr) -> bool:
        return isinstance(part, HyperbolicFunction | TrigonometricFunction) and not part.is_number

    return expression.replace(is_rewritten, lambda part: part.rewrite(sp.exp, deep=False))


class Decay(NamedTuple):
    """A bound height·exp(−rate·u) at the distance u beyond some start."""

    height: arb
    rate: arb


class Quotient:
    """A quotient of exponential sums, seen towards +∞, where it tends to the rational function `asymptote`."""

    def __init__(self, expression: Expr) -> None:
        above, below = map(exponential_sum, as_exponentials(expression).as_numer_denom())
        if not below:
            raise OutOfReach
        highest = int(max(map(degree, below)))
        exponent = max(below, key=lambda q: [float(ball(q.coeff(T, k)).real) for k in range(highest, 0, -1)])
        self.asymptote: Expr = above.get(exponent, 0) / below[exponent]
        self.is_zero = not above
        leader = Poly(below[exponent], T)
        rest = below | {exponent: below[exponent] - leader.LC() * T ** leader.degree()}
        self._above, self._below = (
            [
                _Monomial(abs(ball(number / leader.LC())), power - leader.degree(), in_balls(Poly(q - exponent, T)))
                for q, polynomial in part.items()
                for (power,), number in Poly(polynomial, T).terms()
                if number != 0
            ]
            for part in (above, rest)
        )

    def decay(self, start: arb, half_width: arb) -> Decay | None:
        """A bound on the half-strip Re t ≥ start, |Im t| ≤ half_width, which then holds no pole, if one is found."""
        edge = acb(start, arb(0, half_width))
        above, below = ([monomial.decay(edge) for monomial in part] for part in (self._above, self._below))
        floor = 1 - sum(bound.height for bound in below)
        if floor > 0 and all(bound.rate >= 0 for bound in below) and all(bound.rate > 0 for bound in above):
            return Decay(sum(bound.height for bound in above) / floor, min(bound.rate.lower() for bound in above))
        return None


class _Monomial(NamedTuple):
    """size·t^power·exp(exponent(t))."""

    size: arb
    power: int
    exponent: acb_poly

    def decay(self, edge: acb) -> Decay:
        """A bound to the right of a vertical edge. Its rate is NaN unless the exponent bends downwards there."""
        taylor = self.exponent(acb_poly([edge, 1]))
        distance = edge.abs_upper() if self.power > 0 else edge.real
        height = self.size * distance**self.power * taylor[0].real.upper().exp()
        is_concave = all(number.real <= 0 for number in taylor.coeffs()[2:])
        return Decay(height, -taylor[1].real.upper() - max(self.power, 0) / distance if is_concave else arb("nan"))
