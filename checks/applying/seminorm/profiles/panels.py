"""A transform on one interval, as a polynomial, and the way back from it to the function."""

from dataclasses import dataclass
from functools import cached_property

from flint import acb, acb_poly, arb, ctx


@dataclass(frozen=True)
class Panel:
    """p(u)·exp(−i·ξ·centre) at ξ = middle + half·u, for u from −1 to 1, where p has the coefficients `taylor`."""

    taylor: list[acb]
    middle: arb
    half: arb
    centre: arb

    @cached_property
    def differentiated(self) -> "Panel":
        """The panel of the function's derivative."""
        product = acb_poly(self.taylor) * acb_poly([acb(0, self.middle), acb(0, self.half)])
        return Panel(product.coeffs(), self.middle, self.half, self.centre)

    def inverse(self, place: arb) -> acb:
        """Its integral against exp(iξ·place). It is in closed form, so a far place is as good as a near one."""
        distance = place - self.centre
        turn = self.half * distance
        # The sum by parts cancels heavily, so it is given exact numbers, and their radii are allowed for here.
        midpoints, radius, size = self._rounded
        integral = _by_parts(midpoints, turn.mid()) + disc(2 * (radius + size * turn.rad()))
        return self.half * acb(0, self.middle * distance).exp() * integral

    @cached_property
    def _rounded(self) -> tuple[list[acb], arb, arb]:
        """Exact coefficients, and bounds on the change that they make in p and on p itself."""
        radius = sum((number.rad() for number in self.taylor), arb(0))
        return [number.mid() for number in self.taylor], radius, sum(map(abs, self.taylor), arb(0))


def disc(radius: arb) -> acb:
    """A ball that holds every complex number of at most that size."""
    side = arb(0, radius.abs_upper())
    return acb(side, side)


def _by_parts(taylor: list[acb], turn: arb) -> acb:
    """∫ p(u)·exp(i·turn·u) du from −1 to 1."""
    if turn.is_zero():
        primitive = acb_poly(taylor).integral()
        return primitive(1) - primitive(-1)
    cancelled_bits = len(taylor) * int(float((1 + len(taylor) / abs(turn)).log_base(2)) + 1)
    with ctx.workprec(ctx.prec + cancelled_bits):
        # The primitive is q(u)·exp(i·turn·u), where q′ + i·turn·q = p.
        rate, descending = acb(0, turn), [acb(0)]
        for power in reversed(range(len(taylor))):
            descending.append((taylor[power] - (power + 1) * descending[-1]) / rate)
        factor = acb_poly(descending[::-1])
        return factor(1) * rate.exp() - factor(-1) * (-rate).exp()
