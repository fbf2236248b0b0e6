"""What an arithmetic does, and what it needs to know of an activation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from checks.conformance.precision import Floats, Mask, Precision

Numbers = NDArray[Any]
"""An array of floats, or of Arb's balls."""
Form = TypeVar("Form")


class Bounded:
    """A careful implementation's result is within `radius` of `value`, entry by entry. It unpacks as those two."""

    __slots__ = ("_size", "is_given", "radius", "value")

    def __init__(self, value: Floats, radius: Floats, *, is_given: bool = False) -> None:
        """One that `is_given` is known to have no error, which spares the arithmetic on its radius."""
        self.value, self.radius, self.is_given = value, radius, is_given
        self._size: Floats | None = None

    @classmethod
    def exactly(cls, value: Floats) -> "Bounded":
        return cls(value, np.zeros(value.shape), is_given=True)

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.value, self.radius))

    @property
    def size(self) -> Floats:
        if self._size is None:
            self._size = np.abs(self.value) if self.is_given else np.abs(self.value) + self.radius
        return self._size


class Enclosure(NamedTuple):
    """An activation over an uncertain argument. Where that may be `at_kink`, the slope's value is the middle one."""

    value: Bounded
    slope: Bounded
    at_kink: Mask


class Entrywise(Protocol):
    def values_and_slopes(self, z: Numbers) -> tuple[Numbers, Numbers]: ...
    def enclose(self, z: Bounded, precision: Precision) -> Enclosure: ...


class Arithmetic(ABC, Generic[Form]):
    """Operations on numbers in one form. `Quantity` says what each means.

    Those that only make room for roundings do nothing, but in the arithmetic of error bounds.
    """

    is_recording = True

    @abstractmethod
    def exactly(self, values: Floats) -> Form: ...
    @abstractmethod
    def literal(self, value: float) -> Form: ...
    @abstractmethod
    def floats(self, numbers: Form) -> Floats: ...
    @abstractmethod
    def shape(self, numbers: Form) -> tuple[int, ...]: ...
    @abstractmethod
    def rearranged(self, numbers: Form, arrange: Callable[[Numbers], Numbers]) -> Form: ...
    @abstractmethod
    def scaled(self, numbers: Form, factor: Fraction | int) -> Form: ...
    @abstractmethod
    def add(self, left: Form, right: Form) -> Form: ...
    @abstractmethod
    def less_target(self, numbers: Form, target: Floats) -> Form: ...
    @abstractmethod
    def moved(self, start: Form, move: Form, shares: int) -> Form: ...
    @abstractmethod
    def times(self, left: Form, right: Form) -> Form: ...
    @abstractmethod
    def divide(self, left: Form, right: Form, least: float) -> Form: ...
    @abstractmethod
    def power(self, numbers: Form, exponent: int) -> Form: ...
    @abstractmethod
    def exp(self, numbers: Form, is_at_most_one: bool) -> Form: ...
    @abstractmethod
    def log(self, numbers: Form, least: float) -> Form: ...
    @abstractmethod
    def sqrt(self, numbers: Form) -> Form: ...
    @abstractmethod
    def activated(self, activation: Entrywise, z: Form) -> tuple[Form, Form]: ...
    @abstractmethod
    def sum(self, numbers: Form, axis: int | None) -> Form: ...
    @abstractmethod
    def mean(self, numbers: Form, axis: int | None) -> Form: ...
    @abstractmethod
    def half_sum_of_squares(self, numbers: Form) -> Form: ...
    @abstractmethod
    def row_maximum(self, numbers: Form) -> Form: ...
    @abstractmethod
    def product(self, left: Form, right: Form, offset: Form | None) -> Form: ...

    def blurred(self, numbers: Form, roundings: ArrayLike, of: ArrayLike | None) -> Form:
        return numbers

    def sum_roundings(self, terms: ArrayLike) -> Floats:
        """How many roundings of Σ|terms| a sum of so many terms may cost."""
        return np.add(terms, 2.0)

    def note(self, sizes: ArrayLike) -> float:
        """Count numbers of these sizes among those that must fit the dtype, and return the largest."""
        return float(np.max(sizes))

    def before_scaling(self, scale: float, step: float) -> AbstractContextManager[None]:
        """A stretch whose results are then multiplied by both factors. An implementation may do so at any stage."""
        return nullcontext()
