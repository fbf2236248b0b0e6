"""Float64 arithmetic that carries a bound on the error of any implementation, whatever its order of summation."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from checks.conformance.precision import Floats, Precision


class Ball(NamedTuple):
    """A careful implementation's result is within `radius` of `value`, entry by entry."""

    value: Floats
    radius: Floats

    @classmethod
    def exactly(cls, value: Floats) -> "Ball":
        return cls(value, np.zeros(np.shape(value)))

    @property
    def size(self) -> Floats:
        return np.abs(self.value) + self.radius

    def transposed(self) -> "Ball":
        return Ball(self.value.T, self.radius.T)


@dataclass
class Arithmetic:
    """Operations on balls. Any number below `floor` may be taken as zero; `peak` is the largest Σ|terms| so far."""

    precision: Precision
    floor: float
    peak: float = 0.0

    def product(self, left: Ball, right: Ball, offset: Floats | None = None) -> Ball:
        """left @ right + offset.

        A sum of n nonzero terms errs by at most n·u·Σ|terms| (Jeannerod and Rump, 2013). Two more roundings
        leave room for the offset, for compensated summation and for a final cast.
        """
        left_size, right_size = left.size, right.size
        value, total = left.value @ right.value, left_size @ right_size
        if offset is not None:
            value += offset
            total += np.abs(offset)
        if self._is_exact(total, left, right, offset):
            return Ball.exactly(value)
        left_live, right_live = np.sign(left_size), np.sign(right_size)
        terms = left_live @ right_live
        # Either factor of a term, the term itself and a partial sum may each be flushed.
        flushes = left_size @ right_live + left_live @ right_size + 2 * terms + np.sign(total)
        inherited = left.radius @ right_size + left_size @ right.radius
        return Ball(value, inherited + self.precision.unit * (terms + 2) * total + self.floor * flushes)

    def times(self, left: Ball, right: Ball) -> Ball:
        """The product entry by entry, with a second rounding for a factor that is applied in two parts."""
        left_size, right_size = left.size, right.size
        value, total = left.value * right.value, left_size * right_size
        if self._is_exact(total, left, right):
            return Ball.exactly(value)
        flushes = np.sign(left_size) * np.sign(right_size) * (1 + left_size + right_size)
        inherited = left.radius * right_size + left_size * right.radius
        return Ball(value, inherited + 2 * self.precision.unit * total + self.floor * flushes)

    def minus(self, left: Ball, right: Floats) -> Ball:
        """left − right, where `right` may have been one of the terms of the sum that gave `left`."""
        value, total = left.value - right, left.size + np.abs(right)
        if self._is_exact(total, left, Ball.exactly(np.ones(1)), right):
            return Ball.exactly(value)
        rounding = self.precision.unit * (2 * np.abs(value) + 4 * np.abs(right))
        return Ball(value, left.radius + rounding + 3 * self.floor * np.sign(total))

    def blurred(self, ball: Ball, roundings: int) -> Ball:
        """The same numbers after that many more roundings."""
        size = ball.size
        return Ball(ball.value, ball.radius + roundings * self.precision.unit * size + self.floor * np.sign(size))

    def note(self, sizes: Floats) -> float:
        """Raise the peak to the largest of the sizes, and return that one. Overflow counts as infinite."""
        largest = float(sizes.max())
        self.peak = max(self.peak, math.inf if math.isnan(largest) else largest)
        return largest

    def _is_exact(self, total: Floats, left: Ball, right: Ball, offset: Floats | None = None) -> bool:
        """Whether all terms are multiples of one power of two, and few enough of it that no partial sum rounds."""
        largest = self.note(total)
        if np.count_nonzero(left.radius) or np.count_nonzero(right.radius) or not largest < np.inf:
            return False
        left_grain, right_grain = _grain(left.value), _grain(right.value)
        grain = min(left_grain * right_grain, np.inf if offset is None else _grain(offset))
        return min(left_grain, right_grain, grain) >= self.floor and largest <= grain * 2.0**self.precision.bits


def _grain(values: Floats) -> float:
    """The largest power of two of which every value is a multiple."""
    fraction, exponent = np.frexp(values[values != 0])
    significand = (fraction * 2.0**53).astype(np.int64)
    return float(np.ldexp((significand & -significand).astype(np.float64), exponent - 53).min(initial=np.inf))
