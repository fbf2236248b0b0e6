"""Arrays that remember how they were computed, so that a gradient follows from the text that gives a value.

Each operation stands beside its pullback, which is written in the same operations.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.arithmetic.interface import Arithmetic, Entrywise, Numbers
from checks.conformance.precision import Floats

Pullback = Callable[["Quantity"], "Quantity"]

_ORDER = count()
_TRANSPOSED = attrgetter("T")


class Quantity:
    """`numbers` are in the arithmetic's own form. `sources` lead back to the variables that they depend on."""

    __slots__ = ("arithmetic", "is_variable", "numbers", "order", "sources")
    __array_ufunc__ = None
    is_variable: bool

    def __init__(self, arithmetic: Arithmetic[Any], numbers: Any, *sources: tuple["Quantity", Pullback]) -> None:
        self.arithmetic, self.numbers, self.order = arithmetic, numbers, next(_ORDER)
        is_traced = sources and arithmetic.is_recording
        self.sources = [source for source in sources if source[0].is_variable] if is_traced else ()
        self.is_variable = bool(self.sources)

    @property
    def floats(self) -> Floats:
        return self.arithmetic.floats(self.numbers)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.arithmetic.shape(self.numbers)

    def like(self, other: "Operand") -> "Quantity":
        """An array is taken exactly. A plain number is a literal, which an implementation may round."""
        if isinstance(other, Quantity):
            return other
        if isinstance(other, np.ndarray):
            return Quantity(self.arithmetic, self.arithmetic.exactly(other.astype(np.float64, copy=False)))
        return Quantity(self.arithmetic, self.arithmetic.literal(float(other)))

    def variable(self) -> "Quantity":
        """The same numbers, as something to differentiate by."""
        variable = Quantity(self.arithmetic, self.numbers)
        variable.is_variable = True
        return variable

    def fixed(self) -> "Quantity":
        """The same numbers, with no gradient through them."""
        return self._derived(self.numbers)

    def with_pullback(self, *sources: tuple["Quantity", Pullback]) -> "Quantity":
        """The same numbers, whose gradient goes to each source through its pullback."""
        return self._derived(self.numbers, *sources)

    def on_the_way_back(self, pullback: Pullback) -> "Quantity":
        return self.with_pullback((self, pullback))

    def __neg__(self) -> "Quantity":
        return self.scaled(-1)

    def __add__(self, other: "Operand") -> "Quantity":
        other = self.like(other)
        total = self.arithmetic.add(self.numbers, other.numbers)
        return self._derived(total, (self, self._gathered), (other, other._gathered))

    def __sub__(self, other: "Operand") -> "Quantity":
        return self + -self.like(other)

    def __rsub__(self, other: "Operand") -> "Quantity":
        return self.like(other) - self

    def __mul__(self, other: "Operand") -> "Quantity":
        factor = self.like(other)
        return self._derived(
            self.arithmetic.times(self.numbers, factor.numbers),
            (self, lambda upstream: self._gathered(upstream * factor)),
            (factor, lambda upstream: factor._gathered(upstream * self)),
        )

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: "Operand") -> "Quantity":
        return self.over(other, least=0)

    def __pow__(self, exponent: int) -> "Quantity":
        """Of a constant that is not negative."""
        return self._derived(self.arithmetic.power(self.numbers, exponent))

    def over(self, other: "Operand", *, least: float) -> "Quantity":
        """The quotient by a divisor that is at least so large, however it has been rounded."""
        divisor = self.like(other)
        quotient = self._derived(self.arithmetic.divide(self.numbers, divisor.numbers, least))
        return quotient.with_pullback(
            (self, lambda upstream: self._gathered(upstream.over(divisor, least=least))),
            (divisor, lambda upstream: -divisor._gathered(upstream * quotient).over(divisor, least=least)),
        )

    def scaled(self, factor: Fraction | int) -> "Quantity":
        """Times a factor whose roundings are counted elsewhere, or that has none."""
        return self._derived(self.arithmetic.scaled(self.numbers, factor), (self, lambda up: up.scaled(factor)))

    def less_target(self, target: Floats) -> "Quantity":
        """The difference from a target, which may have been one of the terms of the sum that gave this."""
        return self._derived(self.arithmetic.less_target(self.numbers, target), (self, _unchanged))

    def less_move(self, move: "Quantity", shares: int) -> "Quantity":
        """The difference, as a constant, where each of so many shares of the move may be subtracted in turn."""
        return self._derived(self.arithmetic.moved(self.numbers, move.numbers, shares))

    def exp(self, *, is_at_most_one: bool = False) -> "Quantity":
        power = self._derived(self.arithmetic.exp(self.numbers, is_at_most_one))
        return power.with_pullback((self, lambda upstream: upstream * power))

    def log(self, *, least: float = 0) -> "Quantity":
        logarithm = self.arithmetic.log(self.numbers, least)
        return self._derived(logarithm, (self, lambda upstream: upstream.over(self, least=least)))

    def sqrt(self, *, least_root: float = 0) -> "Quantity":
        root = self._derived(self.arithmetic.sqrt(self.numbers))
        return root.with_pullback((self, lambda upstream: upstream.over(root, least=least_root).scaled(Fraction(1, 2))))

    def activated(self, activation: Entrywise) -> tuple["Quantity", "Quantity"]:
        """The activation's values and its slopes, with no gradient through either."""
        values, slopes = self.arithmetic.activated(activation, self.numbers)
        return self._derived(values), self._derived(slopes)

    def applied(self, function: Callable[[Floats], ArrayLike]) -> "Quantity":
        """Any function of the floats, with no gradient and no error bound. It serves to put a mistake in."""
        return self.like(np.asarray(function(self.floats), dtype=np.float64))

    def sum(self, axis: int | None = None) -> "Quantity":
        """Along an axis, which is kept with length one; or of all entries."""
        return self._derived(self.arithmetic.sum(self.numbers, axis), (self, self._spread))

    def mean(self, axis: int | None = None) -> "Quantity":
        length = int(np.prod(self.shape)) if axis is None else self.shape[axis]
        return self._derived(self.arithmetic.mean(self.numbers, axis), (self, lambda up: self._spread(up / length)))

    def half_sum_of_squares(self) -> "Quantity":
        return self._derived(self.arithmetic.half_sum_of_squares(self.numbers), (self, lambda up: up * self))

    def row_maximum(self) -> "Quantity":
        """As a constant. It serves only as a shift that cancels."""
        return self._derived(self.arithmetic.row_maximum(self.numbers))

    def affine(self, weight: "Quantity", bias: "Quantity") -> "Quantity":
        """self @ weightᵀ + bias, where the bias may be added at any point of the sum."""
        result = self.arithmetic.product(
            self.numbers, self.arithmetic.rearranged(weight.numbers, _TRANSPOSED), bias.numbers
        )
        return self._derived(
            result,
            (self, lambda upstream: upstream.product(weight)),
            (weight, lambda upstream: upstream.transposed().product(self)),
            (bias, lambda upstream: self.like(np.ones(upstream.shape[0])).product(upstream)),
        )

    def product(self, other: "Quantity") -> "Quantity":
        """The matrix product, as a constant."""
        return self._derived(self.arithmetic.product(self.numbers, other.numbers, None))

    def transposed(self) -> "Quantity":
        return self._derived(self.arithmetic.rearranged(self.numbers, _TRANSPOSED), (self, Quantity.transposed))

    def reshaped(self, *shape: int) -> "Quantity":
        numbers = self.arithmetic.rearranged(self.numbers, lambda array: array.reshape(shape))
        return self._derived(numbers, (self, lambda upstream: upstream.reshaped(*self.shape)))

    def blurred(self, roundings: ArrayLike, of: ArrayLike | None = None) -> "Quantity":
        """With room for so many more roundings of itself, or of numbers of another size."""
        return self._derived(self.arithmetic.blurred(self.numbers, roundings, of), (self, _unchanged))

    def blurred_back(self, roundings: ArrayLike) -> "Quantity":
        """With such room in the gradient that comes back through it."""
        return self.on_the_way_back(lambda upstream: upstream.blurred(roundings))

    def _derived(self, numbers: Any, *sources: tuple["Quantity", Pullback]) -> "Quantity":
        return Quantity(self.arithmetic, numbers, *sources)

    def _gathered(self, upstream: "Quantity") -> "Quantity":
        """A gradient, summed along each axis in which this was broadcast."""
        if not self.shape and upstream.shape:
            return upstream.sum()
        for axis, length in enumerate(upstream.shape):
            if self.shape[axis] != length:
                upstream = upstream.sum(axis)
        return upstream

    def _spread(self, upstream: "Quantity") -> "Quantity":
        spread = self.arithmetic.rearranged(upstream.numbers, lambda array: np.broadcast_to(array, self.shape))
        return self._derived(spread)


Operand = Quantity | Numbers | float


def gradients(result: Quantity, variables: Sequence[Quantity], upstream: Operand = 1.0) -> list[Quantity]:
    """The gradient of Σ upstream·result in each variable."""
    arithmetic = result.arithmetic
    found = {result: result.like(upstream)}
    arithmetic.is_recording = False
    try:
        for quantity in sorted(_ancestors(result), key=lambda quantity: quantity.order, reverse=True):
            for source, pullback in quantity.sources:
                share = pullback(found[quantity])
                found[source] = found[source] + share if source in found else share
    finally:
        arithmetic.is_recording = True
    return [found.get(variable) or variable.like(np.zeros(variable.shape)) for variable in variables]


def _ancestors(result: Quantity) -> set[Quantity]:
    seen, waiting = {result}, [result]
    while waiting:
        fresh = {source for source, _ in waiting.pop().sources} - seen
        seen |= fresh
        waiting += fresh
    return seen


def _unchanged(upstream: Quantity) -> Quantity:
    return upstream
