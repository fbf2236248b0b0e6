"""Float64 arithmetic that carries a bound on the error of any implementation, whatever its order of summation."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.arithmetic.interface import Arithmetic, Bounded, Enclosure, Entrywise, Numbers
from checks.conformance.precision import FLOAT32, Floats, Precision

_DIVISION_ROUNDINGS = 2
# A loss is scaled, and halved, after its sum or before it.
_SQUARES_ROUNDINGS = 6


class ErrorBounds(Arithmetic[Bounded]):
    """Any number below `floor` may be taken as zero, and `peak` is the largest size so far that must fit the dtype.

    With `wide_sums`, sums accumulate in float32. `enclosures` lists what each activation gave.
    """

    def __init__(self, precision: Precision, *, wide_sums: bool = False) -> None:
        self.precision, self.unit, self.floor = precision, precision.unit, precision.tiny
        self.peak = 0.0
        self.enclosures: list[Enclosure] = []
        self._wide_sums = wide_sums
        self._scale = 1.0

    def exactly(self, values: Floats) -> Bounded:
        return Bounded.exactly(values)

    def literal(self, value: float) -> Bounded:
        """The code may have it as it is, or rounded to the dtype or to float32; or flushed, if it is subnormal."""
        formats = (self.precision, FLOAT32) if self.precision.has_16_bits else (self.precision,)
        rounding = max(abs(float(each.round(value)) - value) for each in formats)
        return self._flushed(Bounded(np.array(value), np.array(rounding)))

    def floats(self, numbers: Bounded) -> Floats:
        return numbers.value

    def shape(self, numbers: Bounded) -> tuple[int, ...]:
        return numbers.value.shape

    def rearranged(self, numbers: Bounded, arrange: Callable[[Numbers], Numbers]) -> Bounded:
        return Bounded(arrange(numbers.value), arrange(numbers.radius), is_given=numbers.is_given)

    def scaled(self, numbers: Bounded, factor: Fraction | int) -> Bounded:
        number = float(factor)
        return numbers if number == 1 else Bounded(numbers.value * number, numbers.radius * abs(number))

    def add(self, left: Bounded, right: Bounded) -> Bounded:
        self.note(left.size + right.size)
        inherited = self._flushed(left).radius + self._flushed(right).radius
        return self._rounded(Bounded(left.value + right.value, inherited), 1)

    def less_target(self, numbers: Bounded, target: Floats) -> Bounded:
        value, total = numbers.value - target, numbers.size + np.abs(target)
        self.note(total)
        if self._is_exact(total, numbers, Bounded.exactly(np.ones(1)), target):
            return Bounded.exactly(value)
        rounding = self.unit * (2 * np.abs(value) + 4 * np.abs(target))
        return Bounded(value, numbers.radius + rounding + 3 * self.floor * np.sign(total))

    def moved(self, start: Bounded, move: Bounded, shares: int) -> Bounded:
        total = start.size + move.size
        self.note(total)
        rounding = self.sum_roundings(shares) * self.unit * total + 3 * self.floor
        return Bounded(start.value - move.value, start.radius + move.radius + rounding)

    def times(self, left: Bounded, right: Bounded) -> Bounded:
        """With a second rounding for a factor that is applied in two parts."""
        if left.value.ndim == 0 and left.value == 1 and left.radius == 0:
            return right
        left_size, right_size = left.size, right.size
        value, total = left.value * right.value, left_size * right_size
        self.note(total)
        if self._is_exact(total, left, right):
            return Bounded.exactly(value)
        flushes = np.sign(left_size) * np.sign(right_size) * (1 + left_size + right_size)
        inherited = left.radius * right_size + left_size * right.radius
        return Bounded(value, inherited + 2 * self.unit * total + self._floor_of_terms(left, right) * flushes)

    def divide(self, left: Bounded, right: Bounded, least: float) -> Bounded:
        value = left.value / right.value
        divisor = np.maximum(np.abs(right.value) - right.radius, least)
        inherited = self._flushed(left).radius + np.abs(value) * right.radius
        return self._rounded(Bounded(value, inherited / divisor), _DIVISION_ROUNDINGS)

    def power(self, numbers: Bounded, exponent: int) -> Bounded:
        base, radius = numbers
        value = base**exponent
        inherited = exponent * radius * (base + radius) ** (exponent - 1)
        return self._rounded(Bounded(value, inherited), exponent + 2)

    def exp(self, numbers: Bounded, is_at_most_one: bool) -> Bounded:
        exponent, radius = numbers
        value = np.exp(exponent)
        rise = np.minimum(radius, -exponent) if is_at_most_one else radius
        # Written so, a radius at rounding level is not lost in a difference, and one beside an underflow still counts.
        above, below = -np.exp(exponent + rise) * np.expm1(-rise), -value * np.expm1(-radius)
        return self._rounded(Bounded(value, np.maximum(above, below)), self.precision.library_roundings)

    def log(self, numbers: Bounded, least: float) -> Bounded:
        argument, radius = numbers
        above, below = np.log1p(radius / argument), -np.log1p(-np.minimum(radius, argument - least) / argument)
        return self._rounded(Bounded(np.log(argument), np.maximum(above, below)), self.precision.library_roundings)

    def sqrt(self, numbers: Bounded) -> Bounded:
        square, radius = numbers
        value = np.sqrt(square)
        # fmin passes over the 0/0 at an exact zero.
        inherited = np.fmin(radius / (value + np.sqrt(np.maximum(square - radius, 0))), np.sqrt(radius))
        return self._rounded(Bounded(value, inherited), _DIVISION_ROUNDINGS)

    def activated(self, activation: Entrywise, z: Bounded) -> tuple[Bounded, Bounded]:
        enclosure = activation.enclose(z, self.precision)
        self.note(enclosure.value.size)
        self.enclosures.append(enclosure)
        return enclosure.value, enclosure.slope

    def sum(self, numbers: Bounded, axis: int | None) -> Bounded:
        return self._sum(numbers, axis, np.sign(numbers.size), self._scale)

    def mean(self, numbers: Bounded, axis: int | None) -> Bounded:
        """A running mean rounds at its zeros too."""
        length = numbers.value.size if axis is None else numbers.value.shape[axis]
        total = self._sum(numbers, axis, np.ones(numbers.value.shape), self._scale / length)
        # Each term may be divided first, and then flushed.
        shares = self.scaled(numbers, Fraction(1, length))
        flushes = (self._flushed(shares).radius - shares.radius).sum(axis, keepdims=axis is not None)
        return self._rounded(Bounded(total.value / length, total.radius / length + flushes), _DIVISION_ROUNDINGS)

    def half_sum_of_squares(self, numbers: Bounded) -> Bounded:
        column = self.rearranged(numbers, lambda array: array.reshape(-1, 1))
        squares = self.blurred(
            self.product(self.rearranged(column, np.transpose), column, None), _SQUARES_ROUNDINGS, None
        )
        # The radius is not halved with the value, which leaves room for a running mean's second rounding a term.
        return Bounded(squares.value.reshape(()) / 2, squares.radius.reshape(()))

    def row_maximum(self, numbers: Bounded) -> Bounded:
        value = numbers.value.max(axis=1, keepdims=True)
        # An entry far below the greatest cannot become it.
        return Bounded(value, (numbers.radius - (value - numbers.value)).max(axis=1, keepdims=True))

    def product(self, left: Bounded, right: Bounded, offset: Bounded | None) -> Bounded:
        """The offset is exact."""
        left_size, right_size = left.size, right.size
        value, total = left.value @ right.value, left_size @ right_size
        if offset is not None:
            value += offset.value
            total += offset.size
        self._note_sum(total, self._scale, lambda: _largest_term(left_size, right_size))
        if self._is_exact(total, left, right, None if offset is None else offset.value):
            return Bounded.exactly(value)
        left_live, right_live = np.sign(left_size), np.sign(right_size)
        terms = left_live @ right_live
        # Either factor of a term, the term itself and a partial sum may each be flushed.
        radius = left_size @ right_live + left_live @ right_size + 2 * terms
        radius *= self._floor_of_terms(left, right)
        radius += self.floor * np.sign(total) + self.unit * self.sum_roundings(terms) * total
        if not left.is_given:
            radius += left.radius @ right_size
        if not right.is_given:
            radius += left_size @ right.radius
        return Bounded(value, radius)

    def blurred(self, numbers: Bounded, roundings: ArrayLike, of: ArrayLike | None) -> Bounded:
        if not np.count_nonzero(roundings):
            return numbers
        size = numbers.size if of is None else np.abs(of)
        lost = self._floor_of_terms(numbers) * np.sign(size)
        return Bounded(numbers.value, numbers.radius + np.multiply(roundings, self.unit) * size + lost)

    def sum_roundings(self, terms: ArrayLike) -> Floats:
        """A sum of n nonzero terms errs by at most n·u·Σ|terms| (Jeannerod and Rump, 2013).

        Two more roundings leave room for an offset, for compensated summation and for a final cast. In a wide sum,
        each term, the sum before its offset and the result may still be stored in the dtype.
        """
        roundings = super().sum_roundings(terms)
        return roundings * (FLOAT32.unit / self.unit) + 3 if self._wide_sums else roundings

    def note(self, sizes: ArrayLike) -> float:
        """Overflow counts as infinite."""
        largest = float(np.maximum.reduce(sizes, axis=None))
        self.peak = max(self.peak, math.inf if math.isnan(largest) else largest)
        return largest

    @contextmanager
    def before_scaling(self, scale: float, step: float) -> Iterator[None]:
        """The floor and the peak are those that the least and the greatest of the factors would give."""
        factors = 1, scale, step, scale * step
        earlier_peak, self.peak = self.peak, 0.0
        self.floor, self._scale = self.precision.tiny / min(filter(None, factors)), min(scale, 1)
        yield
        self.peak = max(earlier_peak, self.peak * max(factors))
        self.floor, self._scale = self.precision.tiny, 1.0

    def _rounded(self, exact: Bounded, roundings: int) -> Bounded:
        size = exact.size
        self.note(size)
        return self._flushed(Bounded(exact.value, exact.radius + roundings * self.unit * size))

    def _flushed(self, numbers: Bounded) -> Bounded:
        """With room for each number that may be below the floor to be lost."""
        value, radius = numbers
        size = np.abs(value)
        return Bounded(value, radius + np.minimum(size + radius, self.floor) * (size - radius < self.floor))

    def _floor_of_terms(self, *factors: Bounded) -> float:
        """What a flushed factor or term may lose. That would swamp a wide sum, so it counts there only if needed."""
        if self._wide_sums:
            # A number whose bound reaches zero has room to be flushed already.
            clearances = (np.abs(value) - radius for value, radius in factors)
            least = [np.min(clearance, where=clearance > 0, initial=np.inf) for clearance in clearances]
            if min(*least, np.prod(least)) >= self.floor:
                return 0.0
        return self.floor

    def _sum(self, numbers: Bounded, axis: int | None, counted: Floats, share: float) -> Bounded:
        def along(array: Floats) -> Floats:
            return np.asarray(array.sum(axis, keepdims=axis is not None))

        size = numbers.size
        total, terms = along(size), along(counted)
        self._note_sum(total, share, size.max)
        # Partial sums may be flushed only where terms of both signs cancel, and never in a wide sum.
        may_cancel = not self._wide_sums and numbers.value.min() < 0 < numbers.value.max()
        rounding = self.unit * self.sum_roundings(terms) * total + self.floor * terms * may_cancel
        return self._flushed(Bounded(along(numbers.value), along(self._flushed(numbers).radius) + rounding))

    def _note_sum(self, total: Floats, share: float, largest_term: Callable[[], float]) -> None:
        """A wide sum need not fit the dtype. Its terms must, and the share of it that a mean keeps."""
        self.note(np.append(total * share, largest_term()) if self._wide_sums else total)

    def _is_exact(self, total: Floats, left: Bounded, right: Bounded, offset: Floats | None = None) -> bool:
        """Whether all terms are multiples of one power of two, and few enough of it that no partial sum rounds."""
        if not all(factor.is_given or not np.count_nonzero(factor.radius) for factor in (left, right)):
            return False
        # One entry of each is enough to rule out most random arrays.
        if not (largest := total.max()) <= _first_grain(left) * _first_grain(right) * 2.0**self.precision.bits:
            return False
        left_grain, right_grain = _grain(left.value), _grain(right.value)
        grain = min(left_grain * right_grain, np.inf if offset is None else _grain(offset))
        is_short = largest < np.inf and largest <= grain * 2.0**self.precision.bits
        return bool(is_short and min(left_grain, right_grain, grain) >= self.floor)


def _largest_term(left: Floats, right: Floats) -> float:
    """Of a matrix product. Its factors count too."""
    in_left, in_right = np.atleast_2d(left).max(axis=0), right.max(axis=1)
    return float(np.max([in_left * in_right, in_left, in_right]))


def _first_grain(numbers: Bounded) -> float:
    """An upper bound on the grain of all the values."""
    fraction, exponent = math.frexp(numbers.value.item(0))
    significand = int(fraction * 2**53) if math.isfinite(fraction) else 0
    return math.ldexp(significand & -significand, exponent - 53) if significand else math.inf


def _grain(values: Floats) -> float:
    """The largest power of two of which every value is a multiple."""
    fraction, exponent = np.frexp(np.asarray(values)[values != 0])
    significand = (fraction * 2.0**53).astype(np.int64)
    return float(np.ldexp((significand & -significand).astype(np.float64), exponent - 53).min(initial=np.inf))
