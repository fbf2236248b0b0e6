"""A network with one hidden layer, as every construction returns it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from theorems.network.activations import Floats
from theorems.network.blocks import row_blocks


@dataclass(frozen=True, eq=False, init=False)
class ShallowNetwork:
    """f(x) = offset + Σ_k outer_weights[k] · activation(⟨inner_weights[k], x⟩ + biases[k]).

    With n ≥ 0 neurons and d inputs, `inner_weights` is (n, d) and `biases` is (n,). `outer_weights` is (n,) for a
    scalar output and (n, d′) for d′ outputs; `offset` is a number or (d′,). The record keeps read-only copies.
    `activation` is one of `ACTIVATIONS`, or any function that acts on an array entry by entry.
    """

    inner_weights: Floats
    biases: Floats
    outer_weights: Floats
    offset: Floats
    activation: Callable[[Floats], ArrayLike]

    def __init__(
        self,
        inner_weights: ArrayLike,
        biases: ArrayLike,
        outer_weights: ArrayLike,
        offset: ArrayLike,
        activation: Callable[[Floats], ArrayLike],
    ) -> None:
        inner, biases, outer, offset = map(_read_only, (inner_weights, biases, outer_weights, offset))
        if inner.ndim != 2 or outer.ndim > 2 or not inner.shape[:1] == biases.shape == outer.shape[:1]:
            shapes = inner.shape, biases.shape, outer.shape
            raise ValueError(f"the shapes must be (n, d), (n,) and either (n,) or (n, d′), not {shapes}")
        offset = np.broadcast_to(offset, outer.shape[1:])
        vars(self).update(inner_weights=inner, biases=biases, outer_weights=outer, offset=offset, activation=activation)

    @property
    def neurons(self) -> int:
        """The number n of hidden neurons."""
        return len(self.inner_weights)

    @property
    def inputs(self) -> int:
        """The dimension d of a point."""
        return int(self.inner_weights.shape[1])

    def hidden(self, x: ArrayLike) -> Floats:
        """The value of every neuron at every row of `x`, which is (N, d). They are (N, n)."""
        return np.asarray(
            self.activation(np.dot(self._points(x), self.inner_weights.T) + self.biases), dtype=np.float64
        )

    def __call__(self, x: ArrayLike) -> Floats:
        """The outputs at the rows of `x`, which is (N, d). They are (N,), or (N, d′)."""
        x = self._points(x)
        outputs = np.empty((len(x), *self.offset.shape))
        for rows in row_blocks(len(x), self.neurons):
            outputs[rows] = self.hidden(x[rows]) @ self.outer_weights + self.offset
        return outputs

    def _points(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=np.float64)
        if x.shape[1:] != (self.inputs,):
            raise ValueError(f"the points must be rows, of shape (N, {self.inputs}), not {x.shape}")
        return x


def _read_only(values: ArrayLike) -> Floats:
    array = np.array(values, dtype=np.float64)
    if not np.isfinite(array).all():
        raise ValueError("a network's parameters must be finite")
    array.setflags(write=False)
    return array
