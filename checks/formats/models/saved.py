"""What every reader of models returns, and the limits that they share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.errors import BadInput
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

MOST_BYTES = 500_000_000
MOST_NUMBERS_IN_A_TENSOR = 20_000_000
MOST_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Rescaling:
    """The map x ↦ scale·x + shift, feature by feature. No scale is zero."""

    scale: Floats = field(default_factory=lambda: np.ones(1))
    shift: Floats = field(default_factory=lambda: np.zeros(1))

    def __call__(self, x: Floats) -> Floats:
        return self.scale * x + self.shift

    def undo(self, y: Floats) -> Floats:
        return (y - self.shift) / self.scale


@dataclass(frozen=True)
class SavedModel:
    """The function after(network(before(x))). The notes say what its reader assumed or left out.

    Rescaling neither makes nor removes a region, but folding it into the weights would round them.
    """

    network: ShallowNetwork
    before: Rescaling = field(default_factory=Rescaling)
    after: Rescaling = field(default_factory=Rescaling)
    notes: tuple[str, ...] = ()


def exact_floats(name: str, tensor: NDArray[Any]) -> Floats:
    """The very numbers of a tensor, in float64."""
    check_size(name, tensor.size)
    if not np.can_cast(tensor.dtype, np.float64):
        raise BadInput(f"{name} holds {tensor.dtype} values: weights must be real numbers that float64 holds")
    floats = tensor.astype(np.float64, copy=False)
    if not np.isfinite(floats).all():
        raise BadInput(f"{name} holds NaN or infinity: the training may have diverged")
    if tensor.dtype.kind in "iu" and (np.abs(floats) >= 2**53).any():
        raise BadInput(f"{name} holds integers too large for float64")
    return floats


def check_size(name: str, numbers: int) -> None:
    """Refuse a tensor that would not fit in memory beside its copies."""
    if numbers > MOST_NUMBERS_IN_A_TENSOR:
        raise BadInput(f"{name} holds {numbers:,} numbers, over the limit of {MOST_NUMBERS_IN_A_TENSOR:,}")


def too_deep(layers: list[str]) -> BadInput:
    """The error for a network with more than two dense layers."""
    return BadInput(
        f"it is a deeper network, with {len(layers)} layers of weights ({listed(layers)}): "
        "regions are counted for one hidden layer, which has two"
    )


def listed(names: Iterable[str]) -> str:
    """The first few names, for a message."""
    names = list(names)
    return ", ".join(names[:MOST_NAMES_SHOWN]) + (", …" if len(names) > MOST_NAMES_SHOWN else "")
