"""The multilayer perceptron: its forward pass, back-propagation and a step of gradient descent.

Rows are samples: `x` is (N, d) and `y` is (N, d′). `weights[s]` is (out, in) and `biases[s]` is (out,). The activation
follows every layer but the last, and that too with `activate_output`. The loss is half the sum of squared residuals.
To run many networks at once, give every array one more axis, last, with an entry for each network.
All arithmetic is in float64, and no argument is changed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.network.activations import ACTIVATIONS, Activation, Floats, as_activation
from theorems.network.blocks import block_length, row_blocks

_PRODUCT_BY_INDICES = partial(np.einsum, "ij...,jk...->ik...")


class LossGradient(NamedTuple):
    """A loss, and its gradient in the shapes of the parameters."""

    loss: Floats
    weight_gradients: list[Floats]
    bias_gradients: list[Floats]


class _Layer(NamedTuple):
    """Signals between layers have a column for each sample, since that makes the matrix products faster."""

    weights: Floats
    biases: Floats
    activation: Activation

    def pre_activation(self, inputs: Floats, out: Floats | None = None) -> Floats:
        z = _product(self.weights, inputs, out)
        z += self.biases[:, None]
        return z

    def of_networks(self, networks: slice) -> "_Layer":
        return _Layer(self.weights[..., networks], self.biases[..., networks], self.activation)


def forward(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    activation: Activation | str,
    x: ArrayLike,
    *,
    activate_output: bool = False,
) -> Floats:
    """The outputs, (N, d′)."""
    x = np.asarray(x, dtype=np.float64)
    layers = _layers(weights, biases, activation, x, activate_output)
    outputs = np.empty((len(x), *layers[-1].biases.shape))
    for rows in row_blocks(len(x), max(layer.biases.size for layer in layers)):
        signal = _transposed(x[rows])
        for layer in layers:
            signal = layer.activation(layer.pre_activation(signal))
        outputs[rows] = _transposed(signal)
    return outputs


def loss_gradient(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    activation: Activation | str,
    x: ArrayLike,
    y: ArrayLike,
    *,
    activate_output: bool = False,
) -> LossGradient:
    """The loss ½‖f(x) − y‖² and its gradient, by back-propagation."""
    x, y = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
    layers = _layers(weights, biases, activation, x, activate_output)
    _require_shape("y", y, (len(x), *layers[-1].biases.shape))
    if x.ndim == 2:
        is_shallow = len(layers) == 2 and y.shape[1] == 1 and not activate_output
        # The short cut copies the inputs, which pays only if they are fewer than the neurons.
        if is_shallow and x.shape[1] < len(layers[0].biases):
            # It also multiplies inputs by residuals, which may overflow where the general pass does not.
            with suppress(FloatingPointError), np.errstate(over="raise"):
                return _of_shallow(layers[0], layers[1], x, y[:, 0])
        return _over_samples(layers, x, y)
    parts = [
        _over_samples([layer.of_networks(networks) for layer in layers], x[..., networks], y[..., networks])
        for networks in row_blocks(x.shape[-1], len(x) * max(len(layer.biases) for layer in layers))
    ]
    losses, *gradients = zip(*parts, strict=True)
    joined = ([np.concatenate(layer, axis=-1) for layer in zip(*kind, strict=True)] for kind in gradients)
    return LossGradient(np.concatenate(losses), *joined)


def gradient_step(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    activation: Activation | str,
    x: ArrayLike,
    y: ArrayLike,
    step: float,
    *,
    activate_output: bool = False,
) -> tuple[list[Floats], list[Floats]]:
    """The weights and biases after the full-batch step θ − step·∇loss."""
    gradient = loss_gradient(weights, biases, activation, x, y, activate_output=activate_output)

    def moved(parameters: Sequence[ArrayLike], slopes: list[Floats]) -> list[Floats]:
        return [np.subtract(parameter, step * slope) for parameter, slope in zip(parameters, slopes, strict=True)]

    return moved(weights, gradient.weight_gradients), moved(biases, gradient.bias_gradients)


def check_shapes(weights: Sequence[NDArray[Any]], biases: Sequence[NDArray[Any]], x: NDArray[Any]) -> None:
    """Refuse arrays that do not fit together, even those that would broadcast."""
    if not 0 < len(weights) == len(biases):
        raise ValueError(f"each layer needs weights and biases, but there are {len(weights)} and {len(biases)}")
    if x.ndim not in (2, 3):
        raise ValueError(f"x must have a row for each sample, but its shape is {x.shape}")
    incoming = x.shape[1:]
    for s, matrix in enumerate(weights):
        _require_shape(f"weights[{s}]", matrix, matrix.shape[:1] + incoming)
        incoming = matrix.shape[:1] + x.shape[2:]
        _require_shape(f"biases[{s}]", biases[s], incoming)


def _require_shape(name: str, array: Floats, shape: tuple[int, ...]) -> None:
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")


def _layers(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    activation: Activation | str,
    x: Floats,
    activate_output: bool,
) -> list[_Layer]:
    matrices, vectors = ([np.asarray(array, dtype=np.float64) for array in arrays] for arrays in (weights, biases))
    check_shapes(matrices, vectors, x)
    activations = [as_activation(activation)] * len(matrices)
    if not activate_output:
        activations[-1] = ACTIVATIONS["identity"]
    return list(map(_Layer, matrices, vectors, activations))


def _of_shallow(hidden: _Layer, output: _Layer, x: Floats, y: Floats) -> LossGradient:
    """With one output, the hidden adjoint is diag(v)·σ′·diag(r), so it need never be formed.

    The residuals r scale the inputs instead, and the outer weights v scale the result. Biases weigh an input of one.
    """
    inner, outer = np.vstack([hidden.weights.T, hidden.biases]), output.weights[0]
    length = min(len(x), block_length(len(outer)))
    inputs, scratch = np.empty((length, len(inner))), np.empty((2, length, len(outer)))
    by_inner, by_outer, residuals = np.zeros(inner.shape), np.zeros(outer.shape), np.empty(len(x))
    for rows in row_blocks(len(x), len(outer)):
        block, (values, slopes) = inputs[: len(y[rows])], scratch[:, : len(y[rows])]
        block[:, :-1], block[:, -1] = x[rows], 1
        hidden.activation.overwrite(np.matmul(block, inner, out=values), slopes)
        residuals[rows] = values @ outer + output.biases - y[rows]
        by_outer += residuals[rows] @ values
        block *= residuals[rows, None]
        by_inner += block.T @ slopes
    by_inner *= outer
    return LossGradient(
        residuals @ residuals / 2, [by_inner[:-1].T, by_outer[None]], [by_inner[-1], residuals.sum(keepdims=True)]
    )


def _over_samples(layers: list[_Layer], x: Floats, y: Floats) -> LossGradient:
    total = LossGradient(
        np.zeros(x.shape[2:]),
        [np.zeros(layer.weights.shape) for layer in layers],
        [np.zeros(layer.biases.shape) for layer in layers],
    )
    widest = max(layer.biases.size for layer in layers)
    # Every block uses the same arrays, because new ones cost more in page faults than the arithmetic on them.
    scratch = [np.empty((2, len(layer.biases), min(len(x), block_length(widest)), *x.shape[2:])) for layer in layers]
    for rows in row_blocks(len(x), widest):
        _add_block(total, layers, x[rows], y[rows], scratch)
    return total._replace(loss=total.loss[()])


def _add_block(total: LossGradient, layers: list[_Layer], x: Floats, y: Floats, scratch: list[Floats]) -> None:
    outputs, slopes = zip(*(pair[:, :, : len(x)] for pair in scratch), strict=True)
    signals = [_transposed(x), *outputs]
    for s, layer in enumerate(layers):
        layer.activation.overwrite(layer.pre_activation(signals[s], out=outputs[s]), slopes[s])
    adjoint = outputs[-1] - _transposed(y)
    total.loss[...] += np.einsum("ij...,ij...->...", adjoint, adjoint) / 2
    for s in reversed(range(len(layers))):
        adjoint *= slopes[s]
        total.weight_gradients[s] += _product(adjoint, _transposed(signals[s]))
        total.bias_gradients[s] += np.einsum("ij...->i...", adjoint)
        if s:
            adjoint = _product(_transposed(layers[s].weights), adjoint, out=signals[s])


def _product(left: Floats, right: Floats, out: Floats | None = None) -> Floats:
    """The matrix product over the first two axes."""
    # BLAS has no further axes, and is slow at the outer product of two vectors.
    multiply: Callable[..., Floats] = np.matmul if right.ndim == 2 and len(right) > 1 else _PRODUCT_BY_INDICES
    return multiply(left, right, out=out)


def _transposed(matrices: Floats) -> Floats:
    return matrices.swapaxes(0, 1)
