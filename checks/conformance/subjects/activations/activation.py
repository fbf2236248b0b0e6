"""What every activation can tell, whether it has a name or a formula; and its place in a text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from checks.conformance.arithmetic.interface import Bounded, Enclosure, Numbers
from checks.conformance.arithmetic.lines import Lines
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.precision import Floats, Precision

SATURATED = 40.0
_LIBRARY_CALLS = 4


class Activation(ABC):
    @property
    @abstractmethod
    def bounds(self) -> tuple[float, float]:
        """The ends of its range. One that no short float can hold counts as infinite, since rounding may pass it."""

    @property
    @abstractmethod
    def has_kinks(self) -> bool: ...

    @abstractmethod
    def values_and_slopes(self, z: Numbers) -> tuple[Numbers, Numbers]:
        """In floats or in Arb, as z is."""

    @abstractmethod
    def enclose(self, z: Bounded, precision: Precision) -> Enclosure:
        """What a careful implementation may give for σ and σ′, at any point within the bound."""

    @abstractmethod
    def growth(self, factor: float) -> float:
        """About how much larger its values are when z is so much larger than one."""

    @abstractmethod
    def within_reach(self, z: Floats, precision: Precision, *, of_slope: bool, share: float = 1) -> Floats:
        """With other entries in place of those at which z or the result passes that share of the largest number."""

    @property
    def kinks_off_zero(self) -> Floats:
        """Where branches meet, other than at zero. Nearest to zero first."""
        return np.empty(0)

    def misreadings(self) -> Iterable[tuple[str, "Activation"]]:
        """Mistakes in copying or differentiating its formula, each with the activation that results."""
        return ()

    def values(self, z: Floats) -> Floats:
        return self.values_and_slopes(z)[0]

    def slopes(self, z: Floats) -> Floats:
        return self.values_and_slopes(z)[1]


def relative_error(precision: Precision) -> float:
    """Of a few operations on the results of a library's functions."""
    return _LIBRARY_CALLS * precision.library_roundings * precision.unit


def library_error(precision: Precision, size: Floats, result: Floats) -> Floats:
    return relative_error(precision) * np.maximum(1, np.abs(result))


def tail_error(precision: Precision, size: Floats, result: Floats) -> Floats:
    """For z times a factor that saturates, where the factor's absolute error is multiplied by z."""
    return library_error(precision, size, result) + 4 * precision.unit * np.minimum(size, SATURATED)


def through(z: Quantity, activation: Activation) -> Quantity:
    """The activation as a part of another function, which no mistake in an activation changes."""
    value, slope = z.activated(activation)
    return value.with_pullback((z, lambda upstream: upstream * slope))


# Given: z and the activation.
ACTIVATED: Lines = {
    "value_and_slope": lambda at: at.z.activated(at.activation),
    "value": lambda at: at.value_and_slope[0],
    "slope": lambda at: at.value_and_slope[1],
    "pullback": lambda at: lambda upstream: upstream * at.slope,
    "activated": lambda at: at.value.with_pullback((at.z, at.pullback)),
}
