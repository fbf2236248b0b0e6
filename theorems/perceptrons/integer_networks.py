"""Networks of small integers, on which float code makes no rounding error, and their exact values and gradients.

With entries of at most 2 and widths of at most 3, a layer takes a bound B on its inputs to 6B + 2. Through five layers,
or through three of which two square, every sum of absolute terms in a loss or a gradient stays below 2⁵⁰.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray

from theorems.network.perceptron import LossGradient
from theorems.proof.drawing import generators

Integers: TypeAlias = NDArray[np.int64]

_VALUE_AND_SLOPE: dict[str, Callable[[Integers], tuple[Integers, ArrayLike]]] = {
    "identity": lambda z: (z, 1),
    "square": lambda z: (z * z, 2 * z),
    "relu": lambda z: (z * (z > 0), z > 0),
}


class IntegerNetwork(NamedTuple):
    """A network and its data, in the order in which `loss_gradient` takes them."""

    weights: list[Integers]
    biases: list[Integers]
    activation: str
    x: Integers
    y: Integers

    def outputs(self, activate_output: bool = False) -> Integers:
        """The exact outputs."""
        return self._outputs_and_tangents(activate_output, parameters_moved=0)[0]

    def loss_gradient(self, activate_output: bool = False) -> NDArray[np.float64]:
        """The exact loss, and then the gradient."""
        return np.append(((self.outputs(activate_output) - self.y) ** 2).sum() / 2, self.gradient(activate_output))

    def gradient(self, activate_output: bool) -> Integers:
        """The exact gradient, flattened: all the weights, then all the biases."""
        outputs, tangents = self._outputs_and_tangents(activate_output, len(flattened(self.weights + self.biases)))
        return np.tensordot(tangents, outputs - self.y)

    def _outputs_and_tangents(self, activate_output: bool, parameters_moved: int) -> tuple[Integers, Integers]:
        """Forward-mode differentiation, which shares nothing with back-propagation: one tangent for each parameter."""
        ends = np.cumsum([parameter.size for parameter in self.weights + self.biases])
        directions = np.split(np.eye(parameters_moved, ends[-1], dtype=np.int64), ends[:-1], axis=1)
        depth = len(self.weights)
        signal, tangents = self.x, 0 * self.x
        for s, (matrix, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            matrix_tangents = directions[s].reshape(parameters_moved, *matrix.shape)
            tangents = tangents @ matrix.T + signal @ matrix_tangents.mT + directions[depth + s][:, None]
            activation = self.activation if activate_output or s + 1 < depth else "identity"
            signal, slopes = _VALUE_AND_SLOPE[activation](signal @ matrix.T + biases)
            tangents *= np.asarray(slopes)
        return signal, tangents


def small_integers(rng: np.random.Generator, *shape: int) -> Integers:
    """Entries from −2 to 2."""
    return rng.integers(-2, 3, shape)


def integer_network(rng: np.random.Generator, activation: str, widths: Sequence[int], samples: int) -> IntegerNetwork:
    """A random network whose `widths` run from the inputs to the outputs."""
    weights = [small_integers(rng, outgoing, incoming) for incoming, outgoing in pairwise(widths)]
    biases = [small_integers(rng, width) for width in widths[1:]]
    x, y = small_integers(rng, samples, widths[0]), small_integers(rng, samples, widths[-1])
    return IntegerNetwork(weights, biases, activation, x, y)


def integer_networks(activation: str, depths: range = range(1, 6)) -> st.SearchStrategy[IntegerNetwork]:
    """Networks with four samples, and a number of layers in `depths`."""

    def drawn(rng: np.random.Generator) -> IntegerNetwork:
        return integer_network(rng, activation, rng.integers(1, 4, rng.choice(depths) + 1).tolist(), samples=4)

    return generators().map(drawn)


def in_one_row(found: LossGradient) -> NDArray[np.float64]:
    """What the float code found, in the order of `IntegerNetwork.loss_gradient`."""
    return flattened([found.loss, *found.weight_gradients, *found.bias_gradients])


def flattened(arrays: Iterable[ArrayLike]) -> NDArray[np.float64]:
    """All the entries in one row."""
    return np.concatenate([np.ravel(array) for array in arrays])
