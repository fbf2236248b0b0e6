"""Which sample and which feature each entry of a tensor belongs to, as the graph moves the entries about."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from checks.errors import BadInput
from checks.formats.models.saved import MOST_NUMBERS_IN_A_TENSOR
from theorems.network.activations import Floats

Places = NDArray[np.int64]

_MIXED = "its layout is ambiguous: a reshape, a transpose or a constant mixes samples with features"


class Misfit(BadInput):
    """The graph does not work on an input of this shape, though it may on another."""


class TooLarge(Misfit):
    """It would, but not within the limit of size."""


class Layout:
    """`places` has the shape of the current tensor. Each entry holds its own place in the last layer's output.

    Until the first layer, that is its place in the input. Only that layer shows what a sample is: `samples` then has
    a row for each, with the places of its features in the input.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.places = _numbered(shape)
        self.samples: Places | None = None
        self._waiting: list[tuple[Callable[[Floats], object], Floats]] = []

    def rearrange(self, places: Places) -> None:
        if not np.array_equal(np.sort(places, axis=None), np.arange(self.places.size)):
            raise BadInput(_MIXED)
        self.places = places

    def per_feature(self, constant: Floats, use: Callable[[Floats], object], operation: str) -> None:
        """Broadcast a constant. Once the features are known, `use` gets its value for each, or its one value."""
        try:
            shape = np.broadcast_shapes(self.places.shape, constant.shape)
        except ValueError:
            raise Misfit(
                f"{_MIXED} (its {operation} meets the shapes {self.places.shape} and {constant.shape})"
            ) from None
        if math.prod(shape) != self.places.size:
            raise Misfit(
                f"its {operation} broadcasts values of shape {self.places.shape} to {shape}, which makes it a layer of "
                "its own: fold its constants into the dense layer beside it"
            )
        self.places, values = self.places.reshape(shape), constant.ravel()
        if constant.size > 1:
            values = np.empty(self.places.size)
            values[self.places] = constant
        if self.samples is None:
            self._waiting.append((use, values))
        else:
            use(_same_for_all(values, np.arange(self.places.size).reshape(len(self.samples), -1)))

    def dense(self, matrix: Floats, axis: int) -> Floats:
        """Apply an (out, in) matrix along the axis, which becomes the last. Gives it in the order of the features."""
        if not -self.places.ndim <= axis:
            raise Misfit(f"a layer is applied to values of shape {self.places.shape}")
        moved = np.moveaxis(self.places, axis, -1)
        rows = moved.reshape(-1, moved.shape[-1])
        owners = self._begin(rows, matrix.shape[1]) if self.samples is None else self._owners(rows, matrix.shape[1])
        outputs = _numbered((len(rows), len(matrix)))
        self.places = outputs[owners].reshape(*moved.shape[:-1], len(matrix))
        return matrix[:, np.argsort(rows[0])]

    def _begin(self, rows: Places, width: int) -> Places:
        if rows.shape[1] != width:
            raise Misfit(f"its first layer takes {width} values, but its input gives {rows.shape[1]}")
        self.samples = rows[:, np.argsort(rows[0])]
        for use, values in self._waiting:
            use(_same_for_all(values, self.samples))
        return np.arange(len(rows))

    def _owners(self, rows: Places, width: int) -> Places:
        """The sample that each row is, which must hold its features in the same order as every other."""
        assert self.samples is not None
        units = self.places.size // len(self.samples)
        if width != units:
            raise Misfit(f"its second layer takes {width} values, but the first gives {units}")
        owners, features = np.divmod(rows, units)
        if rows.shape[1] != units:
            raise Misfit(_MIXED)
        if (owners != owners[:, :1]).any() or (features != features[0]).any():
            raise BadInput(_MIXED)
        return np.asarray(owners[:, 0])


def _numbered(shape: tuple[int, ...]) -> Places:
    size = math.prod(shape)
    if not size:
        raise BadInput("one of its layers has no units")
    if size > MOST_NUMBERS_IN_A_TENSOR:
        raise TooLarge(f"it works on {size:,} numbers at once, over the limit of {MOST_NUMBERS_IN_A_TENSOR:,}")
    return np.arange(size).reshape(shape)


def _same_for_all(values: Floats, samples: Places) -> Floats:
    if values.size == 1:
        return values
    if (values[samples] != values[samples[0]]).any():
        raise BadInput(_MIXED)
    return np.asarray(values[samples[0]])
