"""From a transform D to weighted nodes that integrate against |D(ξ)| dξ, with a rigorous bound on the error.

|D| has a kink at each zero of D, and the pieces of D may cancel. So D is first replaced by polynomials, in which the
cancelling is done once and for all, and then Gauss's rule is used only where a polynomial has no zero nearby.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from math import ceil, log

from flint import acb, acb_poly, arb, ctx
from sympy import S

from checks.applying.seminorm.exact import OutOfReach, ball, representatives
from checks.applying.seminorm.profiles.panels import Panel, disc
from checks.applying.seminorm.profiles.transform import Mass, Piece, Transform

_MOST_COEFFICIENTS = 56
_OUTER_RADIUS = 5
# The disc of radius 2 holds the Bernstein ellipse of this size.
_ELLIPSE = 3.73


@dataclass
class Nodes:
    """Σ masses·w(points) stands for ∫ w·|D|, and `phases` are those of D at the points.

    With w = 1 the error is at most lost.total. If they were made `weighted`, then w(ξ) may also be the mean length of
    a random vector v + ξ·a, where v is symmetric along a, and the error is at most E‖v‖·lost.total + ‖a‖·lost.moment.
    """

    points: list[arb] = field(default_factory=list)
    masses: list[arb] = field(default_factory=list)
    phases: list[float] = field(default_factory=list)
    lost: Mass = field(default_factory=Mass)
    panels: list[Panel] = field(default_factory=list)

    def integral(self, weight: Callable[[arb], arb | int]) -> arb:
        return sum((mass * weight(point) for point, mass in zip(self.points, self.masses, strict=True)), arb(0))

    def inverse(self, place: arb) -> acb:
        """∫ D(ξ)·exp(iξ·place) dξ, from the polynomials on which the nodes were laid."""
        return sum((panel.inverse(place) for panel in self.panels), disc(self.lost.total))

    def inverse_slope(self, place: arb) -> acb:
        """The derivative of that."""
        return sum((panel.differentiated.inverse(place) for panel in self.panels), disc(self.lost.moment))


def discretised(transform: Transform, tolerance: arb, *, weighted: bool, positive_half: bool = False) -> Nodes:
    """The nodes of a transform, at a tolerance that is relative to its size."""
    rule = _Rule(Nodes(lost=transform.lost), tolerance * transform.size, transform.frequency, weighted)
    spelling = representatives([S.Zero, *(end for piece in transform.pieces for end in (piece.low, piece.high))])
    ends = sorted(set(spelling.values()), key=lambda end: ball(end).real.mid())
    rank = {end: ends.index(chosen) for end, chosen in spelling.items()}
    for place, (low, high) in enumerate(pairwise(ball(end).real for end in ends)):
        pieces = [piece for piece in transform.pieces if rank[piece.low] <= place < rank[piece.high]]
        if pieces and (place >= rank[S.Zero] or not positive_half):
            rule.add_pieces(pieces, (low + high) / 2, (high - low) / 2)
    return rule.nodes


@dataclass(frozen=True)
class _Rule:
    nodes: Nodes
    tolerance: arb
    frequency: arb
    weighted: bool

    def add_pieces(self, pieces: list[Piece], middle: arb, half: arb) -> None:
        """Interpolate on a circle about the interval; Cauchy's estimate on a larger one bounds the error."""
        # A common shift only turns the phase, and would make the polynomials oscillate.
        centre = pieces[0].centre
        turns = [(piece, acb(0, centre - piece.centre)) for piece in pieces]
        reach = arb(0, _OUTER_RADIUS * half)
        square = acb(middle + reach, reach)
        bound = sum(piece.bound(square) * (turn * square).real.upper().exp() for piece, turn in turns)
        count = self._needed(3 * bound, middle, half, _OUTER_RADIUS)
        if count > _MOST_COEFFICIENTS:
            for side in (-1, 1):
                self.add_pieces(pieces, middle + side * half / 2, half / 2)
            return
        circle = (middle + half * root for root in _roots_of_unity(count, ctx.prec))
        values = [sum(piece.value(xi) * (turn * xi).exp() for piece, turn in turns) / count for xi in circle]
        taylor = acb.dft(values)
        self._lose(3 * bound / arb(_OUTER_RADIUS) ** count, middle, half)
        self.nodes.panels.append(Panel(taylor, middle, half, centre))
        self._add_polynomial(taylor, middle, half, centre)

    def _add_polynomial(self, taylor: list[acb], middle: arb, half: arb, centre: arb) -> None:
        """`taylor` are the coefficients in the variable that runs from −1 to 1 over the interval."""
        sizes = [number.abs_upper() for number in taylor]
        negligible = self._allowed(middle, half)
        dropped = sum((number.rad() for number in taylor), arb(0))
        while sizes and sizes[-1] < negligible:
            dropped += sizes.pop()
        self._lose(dropped, middle, half)
        if not sizes:
            return
        polynomial = acb_poly([number.mid() for number in taylor[: len(sizes)]])
        swing = sum((size * 2**power for power, size in enumerate(sizes[1:], 1)), arb(0))
        # A weight is analytic, and at most 3 times its size on the real line, only within 45° of that line.
        if swing < polynomial[0].abs_lower() and (not self.weighted or abs(middle) > 2.9 * half):
            self._add_gauss_nodes(polynomial, sizes[0] + swing, middle, half, centre)
            return
        for side in (-1, 1):
            self._add_polynomial(
                polynomial(acb_poly([side / 2, 0.5])).coeffs(), middle + side * half / 2, half / 2, centre
            )

    def _add_gauss_nodes(self, polynomial: acb_poly, bound: arb, middle: arb, half: arb, centre: arb) -> None:
        """With n nodes on [−1, 1], Gauss's rule errs by at most 64/15·bound·ρ^(2−2n)/(ρ² − 1) < 5·bound/ρ^(2n)."""
        count = self._needed(8 * bound, middle, half, _ELLIPSE**2) + 1
        self._lose(8 * bound / arb(_ELLIPSE) ** (2 * count), middle, half)
        for root, weight in _gauss_rule(count, ctx.prec):
            point, value = middle + half * root, polynomial(root)
            self.nodes.points.append(point)
            self.nodes.masses.append(half * weight * abs(value))
            self.nodes.phases.append(float((value * acb(0, -point * centre).exp()).mid().arg()))

    def _allowed(self, middle: arb, half: arb) -> arb:
        """The error in height that an interval can afford."""
        return self.tolerance / half / (1 + self.weighted * (abs(middle) + half) / self.frequency)

    def _needed(self, height: arb, middle: arb, half: arb, gain: float) -> int:
        """How many times an error must fall by the factor `gain` to be affordable; a great many if it is unbounded."""
        excess = (height / self._allowed(middle, half)).max(1).upper()
        if not half.rel_accuracy_bits() > 30 or half < abs(middle) * arb(2) ** (60 - ctx.prec):
            raise OutOfReach
        return max(1, ceil(min(float(excess.log()), 1e6) / log(gain))) if excess.is_finite() else 10**6

    def _lose(self, height: arb, middle: arb, half: arb) -> None:
        area = 2 * half * height
        self.nodes.lost += Mass(area, area * (abs(middle) + 2 * half))


@cache
def _roots_of_unity(count: int, precision: int) -> list[acb]:
    return [(acb(2 * step) / count).exp_pi_i() for step in range(count)]


@cache
def _gauss_rule(count: int, precision: int) -> list[tuple[arb, arb]]:
    return [arb.legendre_p_root(count, index, weight=True) for index in range(count)]
