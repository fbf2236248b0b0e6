"""One question put to an implementation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from checks.conformance.contract import Declarations
from checks.conformance.precision import PRECISIONS, Floats, Precision

LAYOUTS = ("contiguous", "fortran", "strided", "reversed", "reused")
LAYERED_ARGUMENTS = ("weights", "biases")


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """The arguments of a call, in order, with all else that is needed to ask and judge it.

    `name` is permanent, and `trap` says what the case is for. `after` names a call to make first, to expose state.
    A statistical case is asked once with each of its `seeds`.
    """

    function: str
    arguments: Mapping[str, Any]
    dtype: str = "float64"
    declared: Declarations = field(default_factory=Declarations)
    name: str = ""
    trap: str = ""
    layout: str = "contiguous"
    after: str = ""
    seeds: tuple[int, ...] = ()

    def __getitem__(self, argument: str) -> Any:
        return self.arguments[argument]

    def having(self, **arguments: Any) -> Self:
        """The same case with some of its arguments replaced."""
        return replace(self, arguments={**self.arguments, **arguments})

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.dtype]

    @property
    def activation(self) -> str | None:
        return self.arguments.get("activation") or self.arguments.get("name")

    @property
    def widths(self) -> tuple[int, ...]:
        """The number of a network's inputs, then of each layer's units."""
        return (self["weights"][0].shape[1], *(len(weight) for weight in self["weights"]))

    def arrays(self) -> list[Floats]:
        """Every array among the arguments."""
        groups = (value if isinstance(value, list) else [value] for value in self.arguments.values())
        return [member for group in groups for member in group if isinstance(member, np.ndarray)]

    def mapped(self, change: Callable[[Floats], Floats], *arguments: str) -> Self:
        """The same case with the change made to each array of the named arguments, or of all of them."""
        changed = {
            name: [change(array) for array in value] if isinstance(value, list) else change(value)
            for name, value in self.arguments.items()
            if isinstance(value, list | np.ndarray) and (name in arguments or not arguments)
        }
        return self.having(**changed)
