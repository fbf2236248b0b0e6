"""A Fourier transform, as analytic pieces on bounded intervals and a bound on what those miss."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from flint import acb, arb
from sympy import Dummy, Expr, Rational, S

from checks.applying.seminorm.exact import Analytic, ball

T = Dummy("t", real=True)


@dataclass(frozen=True)
class Mass:
    """∫|h(ξ)| dξ and ∫|ξ||h(ξ)| dξ for some h, or bounds on them."""

    total: arb = field(default_factory=arb)
    moment: arb = field(default_factory=arb)

    def __add__(self, other: "Mass") -> "Mass":
        return Mass(self.total + other.total, self.moment + other.moment)


@dataclass(frozen=True)
class Piece:
    """value(ξ)·exp(−i·ξ·centre) from `low` to `high`, and 0 elsewhere.

    `bound` gives at least |value| on a ball, and is finite only if `value` is analytic there.
    """

    low: Expr
    high: Expr
    centre: arb
    value: Analytic
    bound: Callable[[acb], arb]


def plain_piece(low: Expr, high: Expr, centre: arb, value: Analytic) -> Piece:
    """A piece whose value on a ball is a good enough bound."""
    return Piece(low, high, centre, value, lambda xi: value(xi).abs_upper())


@dataclass(frozen=True)
class Transform:
    """The sum of the pieces, which differs from the true transform by a function of mass at most `lost`.

    `size` and `frequency` are rough: they set tolerances, and no bound rests on them.
    """

    pieces: tuple[Piece, ...] = ()
    lost: Mass = field(default_factory=Mass)
    size: arb = field(default_factory=arb)
    frequency: arb = field(default_factory=arb)

    def moved(self, scale: Expr = S.One, centre: Expr = S.Zero, modulation: Expr = S.Zero) -> "Transform":
        """From that of g, the transform of g((t − centre)/scale)·exp(i·modulation·t), for a positive scale."""
        stretch, shift, carrier = (ball(number).real for number in (scale, centre, modulation))

        def moved_piece(piece: Piece) -> Piece:
            middle = shift + stretch * piece.centre
            factor = stretch * acb(0, carrier * middle).exp()
            return Piece(
                piece.low / scale + modulation,
                piece.high / scale + modulation,
                middle,
                lambda xi: factor * piece.value(stretch * (xi - carrier)),
                lambda xi: stretch * piece.bound(stretch * (xi - carrier)),
            )

        lost = Mass(self.lost.total, self.lost.moment / stretch + abs(carrier) * self.lost.total)
        return Transform(tuple(map(moved_piece, self.pieces)), lost, self.size, self.frequency / stretch + abs(carrier))

    def differentiated(self) -> "Transform":
        """From that of g, the transform of g′. The first moment of what it loses is not known."""

        def times_frequency(piece: Piece) -> Piece:
            return replace(
                piece, value=lambda xi: 1j * xi * piece.value(xi), bound=lambda xi: xi.abs_upper() * piece.bound(xi)
            )

        lost = Mass(self.lost.moment, arb("inf"))
        return Transform(tuple(map(times_frequency, self.pieces)), lost, self.size * self.frequency, self.frequency)


def total(transforms: Iterable[Transform]) -> Transform:
    """The transform of a sum."""
    result = Transform()
    for part in transforms:
        frequency = result.frequency.max(part.frequency)
        result = Transform(result.pieces + part.pieces, result.lost + part.lost, result.size + part.size, frequency)
    return result


def power_tail(power: int | arb, rate: arb, start: arb) -> arb:
    """∫ s^power·exp(−rate·s) ds from `start` to ∞."""
    return (rate * start).gamma_upper(power + 1) / rate ** (power + 1)


def short_rational(number: arb) -> Rational:
    """A nearby number of four digits."""
    return Rational(number.mid().str(4, radius=False))
