"""Arithmetic with no error bounds: in Arb to confirm a failure, and in floats to try a mistake."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from checks.conformance.arithmetic.interface import Arithmetic, Enclosure, Entrywise, Numbers
from checks.conformance.precision import FLOAT64, Floats, Precision

ARB_BITS = 256
MOST_ARB_BITS = 2304
"""Enough for a difference of any two floats to keep its units."""


def in_arb(values: Any) -> Numbers:
    return np.asarray(np.frompyfunc(arb, 1, 1)(values), dtype=object)


class Plain(Arithmetic[Numbers]):
    """Each result is rounded to the precision. With `narrow_sums`, so is each partial sum, from first to last."""

    def __init__(self, precision: Precision = FLOAT64, *, narrow_sums: bool = False) -> None:
        self._precision, self._narrow_sums = precision, narrow_sums

    def stored(self, result: Any) -> Numbers:
        return self._precision.round(result)

    def exactly(self, values: Floats) -> Numbers:
        return values

    def literal(self, value: float) -> Numbers:
        return self.stored(self.exactly(np.array(value)))

    def floats(self, numbers: Numbers) -> Floats:
        return numbers.astype(np.float64, copy=False)

    def shape(self, numbers: Numbers) -> tuple[int, ...]:
        return numbers.shape

    def rearranged(self, numbers: Numbers, arrange: Callable[[Numbers], Numbers]) -> Numbers:
        return arrange(numbers)

    def scaled(self, numbers: Numbers, factor: Fraction | int) -> Numbers:
        return self.stored(numbers * factor.numerator / factor.denominator)

    def add(self, left: Numbers, right: Numbers) -> Numbers:
        return self.stored(left + right)

    def less_target(self, numbers: Numbers, target: Floats) -> Numbers:
        return self.stored(numbers - self.exactly(target))

    def moved(self, start: Numbers, move: Numbers, shares: int) -> Numbers:
        return self.stored(start - move)

    def times(self, left: Numbers, right: Numbers) -> Numbers:
        return self.stored(left * right)

    def divide(self, left: Numbers, right: Numbers, least: float) -> Numbers:
        return self.stored(left / right)

    def power(self, numbers: Numbers, exponent: int) -> Numbers:
        return self.stored(numbers**exponent)

    def exp(self, numbers: Numbers, is_at_most_one: bool) -> Numbers:
        return self.stored(np.exp(numbers))

    def log(self, numbers: Numbers, least: float) -> Numbers:
        return self.stored(np.log(numbers))

    def sqrt(self, numbers: Numbers) -> Numbers:
        return self.stored(np.sqrt(numbers))

    def activated(self, activation: Entrywise, z: Numbers) -> tuple[Numbers, Numbers]:
        values, slopes = activation.values_and_slopes(z)
        return self.stored(values), self.stored(slopes)

    def sum(self, numbers: Numbers, axis: int | None) -> Numbers:
        if self._narrow_sums:
            partial_sums = np.add.accumulate(self._narrow(numbers.ravel() if axis is None else numbers), axis or 0)
            return self.stored(partial_sums[-1] if axis is None else partial_sums.take([-1], axis))
        return self.stored(numbers.sum(axis, keepdims=axis is not None))

    def mean(self, numbers: Numbers, axis: int | None) -> Numbers:
        return self.stored(self.sum(numbers, axis) / (numbers.size if axis is None else numbers.shape[axis]))

    def half_sum_of_squares(self, numbers: Numbers) -> Numbers:
        return self.stored(self.sum(self.times(numbers, numbers), None) / 2)

    def row_maximum(self, numbers: Numbers) -> Numbers:
        return self.stored(numbers.max(axis=1, keepdims=True))

    def product(self, left: Numbers, right: Numbers, offset: Numbers | None) -> Numbers:
        if self._narrow_sums:
            total = self.sum(self.times(left[..., None], right), -2)[..., 0, :]
        else:
            total = self.stored(left @ right)
        return total if offset is None else self.add(total, offset)

    def _narrow(self, numbers: Numbers) -> Numbers:
        return numbers.astype(self._precision.dtype)


class InArb(Plain):
    """At the precision of `flint.ctx`. Where any slope at a kink is allowed, it takes that of the same enclosure."""

    def __init__(self, enclosures: Iterable[Enclosure]) -> None:
        super().__init__()
        self._enclosures = iter(enclosures)

    def stored(self, result: Any) -> Numbers:
        return np.asarray(result, dtype=object)

    def exactly(self, values: Floats) -> Numbers:
        return in_arb(values)

    def activated(self, activation: Entrywise, z: Numbers) -> tuple[Numbers, Numbers]:
        values, slopes = activation.values_and_slopes(z)
        enclosure = next(self._enclosures)
        return values, np.where(enclosure.at_kink, in_arb(enclosure.slope.value), slopes)
