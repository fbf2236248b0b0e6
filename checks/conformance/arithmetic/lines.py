"""Mathematics as named lines, as in the box of an algorithm. A mistake is the same text with some lines changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from checks.conformance.arithmetic.interface import Arithmetic
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.precision import Floats

Line = Callable[["Scope"], Any]
Lines = Mapping[str, Line]


class Scope:
    """Its attributes are what was given, and the value of each line, which is worked out when it is first needed."""

    def __init__(self, calculation: "Calculation", lines: Lines, given: Mapping[str, Any]) -> None:
        vars(self).update(given)
        self.calculation, self._lines = calculation, lines

    def __getattr__(self, name: str) -> Any:
        right = self._lines[name]
        vars(self)[name] = value = self.calculation.changes.get(name, right)(self)
        return value

    def as_written(self, name: str) -> Quantity:
        """The value that the line would have, if it were not changed."""
        quantity: Quantity = self._lines[name](self)
        return quantity


@dataclass
class Calculation:
    """One run of a subject's mathematics.

    A text lists its `pre_activations`, by whose size a case is ordinary. Where a part of the answer is a small move
    from a given start, it lists that in `moves`: it is the move that an allowance must be narrow beside.
    """

    arithmetic: Arithmetic[Any]
    changes: Lines = field(default_factory=dict)
    pre_activations: list[Quantity] = field(default_factory=list)
    moves: dict[str, Quantity] = field(default_factory=dict)

    def scope(self, lines: Lines, **given: Any) -> Scope:
        return Scope(self, lines, given)

    def exactly(self, values: Floats | float) -> Quantity:
        return Quantity(self.arithmetic, self.arithmetic.exactly(np.asarray(values, dtype=np.float64)))

    def literal(self, value: float) -> Quantity:
        """A number that an implementation may round to its dtype."""
        return Quantity(self.arithmetic, self.arithmetic.literal(value))
