"""Numbers that are exact, or carry a bound on their error, or carry a slope; and their arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod
from typing import Any, TypeAlias

from mpmath import libmp

PRECISION = 256
MOST_EXACT_BITS = 2048
LARGEST_EXPONENT_BITS = 200
ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)

Number: TypeAlias = Any
"""A `Fraction`, a `Rounded` or a `Dual`. They mix freely under +, − and ×."""


class Undefined(Exception):
    """There is certainly no real value."""


class Doubt(Exception):
    """Nothing can be said."""


@dataclass(frozen=True)
class Infinite:
    sign: int


class _Operators:
    __slots__ = ()

    def __add__(self, other: Number) -> Number:
        return total((self, other))

    def __mul__(self, other: Number) -> Number:
        return times(self, other)

    def __neg__(self) -> Number:
        return times(self, -ONE)

    def __sub__(self, other: Number) -> Number:
        return total((self, -other))

    def __rsub__(self, other: Number) -> Number:
        return total((other, -self))

    __radd__ = __add__
    __rmul__ = __mul__


class Rounded(_Operators):
    """A real number within 2**error of `middle`, a raw mpmath float that is less than 2**size in magnitude."""

    __slots__ = ("error", "middle", "size")

    def __init__(self, middle: Any, error: float = -inf) -> None:
        _, mantissa, exponent, bits = middle
        self.middle = middle
        self.size: float = exponent + bits if mantissa else -inf
        self.error: float = max(error, self.size - PRECISION + 2) + 1

    def __neg__(self) -> "Rounded":
        return Rounded(libmp.mpf_neg(self.middle), self.error - 1)


@dataclass
class Move:
    """A small step ε > 0 of one variable. The step of a deeper derivative is smaller than any of a shallower one."""

    depth: int
    broke_a_tie: bool = False


@dataclass(frozen=True, eq=False)
class Dual(_Operators):
    """value + slope·ε + o(ε), for all small ε > 0. The parts may hold shallower moves."""

    move: Move
    value: Number
    slope: Number


def rounded(x: Number) -> Rounded:
    if type(x) is Rounded:
        return x
    if x.denominator == 1:
        return Rounded(libmp.from_int(x.numerator, PRECISION))
    return Rounded(libmp.from_rational(x.numerator, x.denominator, PRECISION))


def is_exact(x: Number) -> bool:
    return type(x) is Fraction or type(x) is int


def is_zero(x: Number) -> bool:
    """Whether it is the exact zero."""
    return is_exact(x) and not x


def height(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _shortened(x: Fraction) -> Number:
    return x if height(x) <= MOST_EXACT_BITS else rounded(x)


def parts(x: Number, move: Move) -> tuple[Number, Number]:
    """The value and the slope in the deepest move."""
    return (x.value, x.slope) if type(x) is Dual and x.move is move else (x, ZERO)


def standing(x: Number) -> Number:
    """The value before any move."""
    return standing(x.value) if type(x) is Dual else x


def _deepest(numbers: Iterable[Number]) -> Move:
    moves: list[Move] = [x.move for x in numbers if type(x) is Dual]
    return max(moves, key=lambda move: move.depth)


def total(terms: Iterable[Number]) -> Number:
    exact: Number = ZERO
    others = []
    for term in terms:
        if not is_exact(term):
            others.append(term)
        elif term:
            exact = _shortened(exact + term) if exact else term
            if type(exact) is Rounded:
                others.append(exact)
                exact = ZERO
    if not others:
        return Fraction(exact) if type(exact) is int else exact
    if any(type(term) is Dual for term in others):
        move = _deepest(others)
        values, slopes = zip(*(parts(term, move) for term in others), strict=True)
        return Dual(move, total((exact, *values)), total(slopes))
    if exact:
        others.append(rounded(exact))
    if len(others) == 1:
        return others[0]
    middle, error = libmp.fzero, -inf
    for term in others:
        middle = libmp.mpf_add(middle, term.middle, PRECISION + 32)
        error = max(error, term.error)
    return Rounded(middle, error + (len(others) - 1).bit_length())


def times(x: Number, y: Number) -> Number:
    if is_exact(x) and is_exact(y):
        return _shortened(x * y)
    if is_zero(x) or is_zero(y):
        return ZERO
    if type(x) is Dual or type(y) is Dual:
        move = _deepest((x, y))
        (a, slope_a), (b, slope_b) = parts(x, move), parts(y, move)
        return Dual(move, times(a, b), total((times(a, slope_b), times(slope_a, b))))
    x, y = rounded(x), rounded(y)
    error = max(x.error + max(y.size, y.error), y.error + x.size) + 1
    return Rounded(libmp.mpf_mul(x.middle, y.middle, PRECISION), error)


def product(factors: Iterable[Number]) -> Number:
    result = ONE
    for count, factor in enumerate(factors):
        result = times(result, factor) if count else factor
    return result


def leaning(x: Number) -> int:
    """The likeliest sign, to choose between formulas that are both right."""
    x = standing(x)
    return int(libmp.mpf_sign(x.middle)) if type(x) is Rounded else (x.numerator > 0) - (x.numerator < 0)


def sign(x: Number) -> int:
    if type(x) is Dual:
        if not is_zero(x.value):
            return sign(x.value)
        x.move.broke_a_tie = True
        if is_zero(x.slope):
            raise Doubt
        return sign(x.slope)
    if type(x) is Rounded and x.size <= x.error + 2:
        raise Doubt
    return leaning(x)


def known_sign(x: Number) -> int | None:
    try:
        return sign(x)
    except Doubt:
        return None


def size(x: Number) -> float:
    """A bound on log₂ of the magnitude of the number and of its slopes, at most a few too high."""
    if type(x) is Dual:
        return max(size(x.value), size(x.slope))
    if is_exact(x):
        return int(x.numerator.bit_length() - x.denominator.bit_length() + 1) if x else -inf
    return max(x.size, x.error + 1)  # type: ignore[no-any-return]


def widened(x: Number, error: float) -> Number:
    """With a further error of 2**error."""
    if error == -inf:
        return x
    if type(x) is Dual:
        return Dual(x.move, widened(x.value, error), widened(x.slope, error))
    x = rounded(x)
    return Rounded(x.middle, max(x.error, error))


def nearby_fraction(x: Number, bits: int = 64) -> Fraction:
    x = standing(x)
    if is_exact(x):
        return Fraction(x)
    if x.size > MOST_EXACT_BITS:
        raise Doubt
    if x.size < -MOST_EXACT_BITS:
        return ZERO
    return Fraction(*libmp.to_rational(libmp.mpf_pos(x.middle, bits)))


def whole_power(x: Number, n: int) -> Number:
    if n in (0, 1):
        return x if n else ONE
    if n.bit_length() > LARGEST_EXPONENT_BITS:
        raise Doubt
    if n < 0 and sign(x) == 0:
        raise Undefined
    if type(x) is Dual:
        if n < 0 and is_zero(standing(x)):
            raise Doubt
        return Dual(x.move, whole_power(x.value, n), product((Fraction(n), whole_power(x.value, n - 1), x.slope)))
    if is_exact(x) and (height(x) == 1 or height(x) * abs(n) <= MOST_EXACT_BITS):
        return Fraction(x) ** n
    return _rounded_power(rounded(x), n)


def _rounded_power(x: Rounded, n: int) -> Rounded:
    if abs(max(x.size, x.error)) > 2**LARGEST_EXPONENT_BITS * 4:
        raise Doubt
    relative_error = x.error - x.size + 1 + n.bit_length()
    if relative_error < -2:
        result = Rounded(libmp.mpf_pow_int(x.middle, n, PRECISION))
        return Rounded(result.middle, result.size + relative_error + 1)
    if n < 0:
        raise Doubt
    return Rounded(libmp.fzero, n * (size(x) + 1))


def over(x: Number, y: Number) -> Number:
    return times(x, whole_power(y, -1))


def floor(x: Number) -> Fraction:
    if is_exact(x):
        return Fraction(x.numerator // x.denominator)
    nearest = Fraction(round(nearby_fraction(x, PRECISION)))
    if size(standing(x) - nearest) > 0:
        raise Doubt
    return nearest - 1 if sign(x - nearest) < 0 else nearest


def is_whole(x: Number) -> bool:
    return sign(x - floor(x)) == 0


def integer(x: Number) -> int:
    """The number as an `int`, where nothing is agreed about other numbers."""
    if not is_exact(x) or x.denominator != 1:
        raise Doubt
    return int(x.numerator)


def dot(x: Iterable[Number], y: Iterable[Number]) -> Number:
    return total(map(times, x, y))


def falling(n: int, count: int) -> int:
    return prod(range(n - count + 1, n + 1))
