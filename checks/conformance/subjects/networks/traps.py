"""Ways to alter a random network so that it sets a trap."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from checks.conformance.precision import Floats
from checks.conformance.subjects.networks.random_networks import RandomNetwork, outputs_of, wake_end_units
from checks.conformance.subjects.networks.shapes import CHAIN, DEEP, MAIN, SQUARE, Shape
from checks.conformance.subjects.rows.mathematics import ordinary_logit

_PORTABLE_BITS = 40


class Trap(NamedTuple):
    name: str
    purpose: str
    shape: Shape
    alter: Callable[[RandomNetwork], None]


def integers(network: RandomNetwork) -> None:
    """Half-integer biases keep the first layer off its kinks."""
    for array in network.arrays:
        array[...] = network.rng.choice([-2, -1, 1, 2] if array.size < 64 else [-1, 1], array.shape)
    network.biases[0] /= 4
    for bias in network.biases:
        bias *= network.plan.declared.use_biases
    network.step = 0.5
    wake_end_units(network)


def spotlight(network: RandomNetwork, axis: str) -> None:
    """Leave the ends of the long axis to carry the answer, so that a long float16 sum still has a narrow allowance."""
    quiet = {
        "inputs": network.x.T,
        "hidden": network.weights[1].T,
        "outputs": network.weights[-1],
        "samples": network.x,
    }[axis]
    quiet[1:-1] = 0
    if axis in ("inputs", "hidden"):
        network.weights[axis == "hidden"] *= 8
    else:
        _fit(network, miss=0)
        ends = network.y if axis == "samples" else network.y.T
        ends[0] += 4
        ends[-1] += 16


def _unit_chain(network: RandomNetwork) -> None:
    for array in (*network.weights, network.x):
        array[...] = 1
    _clear(*network.biases, network.y)
    network.step = 0.5


def _clear(*arrays: Floats) -> None:
    for array in arrays:
        array[...] = 0


def _kinks(network: RandomNetwork) -> None:
    integers(network)
    _clear(network.weights[0][0], network.biases[0][:1])
    network.biases[0][-1] = -network.weights[0][-1] @ network.x[0]


def _full_significand(network: RandomNetwork) -> None:
    """Sums that are exact in the dtype, and in no shorter one."""
    integers(network)
    for weight in network.weights:
        weight[...] = np.eye(*weight.shape)
    _clear(*network.biases)
    half = 2 ** (network.plan.precision.bits - 3)
    network.x[...] = (2 * network.rng.integers(half // 2, half, network.x.shape) + 1) / half
    _fit(network, miss=0)
    network.y[0, 0] -= 1


def _fit(network: RandomNetwork, miss: float) -> None:
    """Move the targets to the outputs, but for a small share of themselves."""
    outputs = outputs_of(network.case())
    if outputs is not None:
        # The last bits of an output depend on the maths library, and a case must be the same on every machine.
        fraction, exponent = np.frexp(outputs)
        network.y = np.ldexp(np.round(fraction * 2**_PORTABLE_BITS), exponent - _PORTABLE_BITS) + miss * network.y


def _perfect_fit(network: RandomNetwork) -> None:
    integers(network)
    _fit(network, miss=0)


def _close_fit(network: RandomNetwork) -> None:
    network.biases[-1] += 8
    _fit(network, miss=2.0 ** -(network.plan.precision.bits // 2 - 3))


def _repeat(network: RandomNetwork) -> None:
    for array in (network.x, network.y, network.weights[0], network.biases[0]):
        array[-1] = array[0]


def _signs(network: RandomNetwork, sign: float) -> None:
    for array in network.arrays:
        np.abs(array, out=array)
    network.scale_layer(0, sign)


def _cancel(network: RandomNetwork) -> None:
    network.x += 12
    network.weights[0] -= network.weights[0].mean(axis=1, keepdims=True)


def _sparse(network: RandomNetwork) -> None:
    for array in network.arrays:
        array *= network.rng.random(array.shape) < 0.6


def _balance(network: RandomNetwork) -> None:
    for array in network.arrays:
        array[...] = np.round(64 * (array - np.flip(array))) / 64


def _labels(network: RandomNetwork) -> None:
    network.x = np.round(3 * network.x)
    network.y = (network.y > 0).astype(np.float64)


def _large(network: RandomNetwork) -> None:
    network.y *= 15
    network.x *= 12
    network.weights[0] /= 16
    network.weights[-1] *= 6


def _faint(network: RandomNetwork, depth: float) -> None:
    """Outputs, residuals and gradients that are all small, by that share of the exponent's range."""
    factor = 2.0 ** -int(depth * network.plan.precision.top_exponent)
    network.scale_layer(-1, factor)
    network.y *= factor


def _faint_inputs(network: RandomNetwork, depth: float) -> None:
    network.x *= 2.0 ** -int(depth * network.plan.precision.top_exponent)
    _clear(*network.biases)


def _confident(network: RandomNetwork) -> None:
    """Logits at both ends of the ordinary range. Without biases, the last weights carry them."""
    outputs = len(network.biases[-1])
    top = ordinary_logit(network.plan.precision, outputs)
    network.weights[-1] *= 1 / 8 if network.plan.declared.use_biases else top
    network.biases[-1][...] = np.resize([0.75 * top, -0.75 * top], outputs)


def _tie(network: RandomNetwork) -> None:
    """The first two logits are equal, and the greatest."""
    integers(network)
    network.weights[-1][:] = network.weights[-1][0]
    network.biases[-1][:] = -1
    network.biases[-1][:2] = 1


def _faint_logits(network: RandomNetwork) -> None:
    """Exact pre-activations, and logits so small that their error hides little of the gradient, even in bfloat16."""
    _clear(*network.arrays)
    network.x[:, 0], network.y[:, 0] = 1, 1
    network.weights[0][:, 0] = np.resize([0.5, -1, 2], len(network.weights[0]))
    for weight in network.weights[1:]:
        weight[0] = 1 / 16


def _step(network: RandomNetwork, step: float) -> None:
    network.step = step


ORDINARY_TRAPS = (
    Trap("unit-chain", "Every weight is one, so that it can be worked by hand.", CHAIN, _unit_chain),
    Trap("integers", "Exact sums: with relu or identity, no error at all is allowed.", SQUARE, integers),
    Trap("full-significand", "A shorter float inside loses the last bits.", SQUARE, _full_significand),
    Trap("kinks", "Pre-activations of exactly zero.", MAIN, _kinks),
    Trap(
        "zero-weights",
        "A network that starts from zero.",
        MAIN,
        lambda network: _clear(*network.weights, *network.biases),
    ),
    Trap("zero-inputs", "Inputs of zero, where only the biases act.", MAIN, lambda network: _clear(network.x)),
    Trap(
        "zero-sample",
        "A sample of zeros, mistaken for padding.",
        MAIN,
        lambda network: _clear(network.x[0], network.y[0]),
    ),
    Trap("zero-targets", "Targets of zero, mistaken for none.", MAIN, lambda network: _clear(network.y)),
    Trap("sparse", "Zeros that are skipped, though their gradient is not zero.", DEEP, _sparse),
    Trap("balanced", "Arrays that sum to zero, mistaken for arrays of zeros.", MAIN, _balance),
    Trap("repeats", "Equal samples and equal units.", MAIN, _repeat),
    Trap("all-positive", "Every unit is active.", DEEP, partial(_signs, sign=1)),
    Trap("dead-layer", "Every unit of the first layer is on its negative side.", MAIN, partial(_signs, sign=-1)),
    Trap("labels", "Whole inputs, and targets of 0 and 1, mistaken for integers or classes.", MAIN, _labels),
    Trap("perfect-fit", "Residuals of zero, which a norm divides by.", SQUARE, _perfect_fit),
    Trap("close-fit", "Small residuals beside large outputs: an expanded square cancels.", MAIN, _close_fit),
    Trap("cancellation", "Large terms whose sum is small.", MAIN, _cancel),
    Trap("large-values", "Clipping of inputs, weights, residuals or gradients.", MAIN, _large),
    Trap("faint-outputs", "A threshold or an epsilon that swamps small gradients.", MAIN, partial(_faint, depth=0.2)),
    Trap("faint-inputs", "A threshold or an epsilon near the kink.", MAIN, partial(_faint_inputs, depth=0.4)),
    Trap(
        "subnormal-inputs",
        "Subnormal numbers may be flushed, but not mangled.",
        MAIN,
        partial(_faint_inputs, depth=1.02),
    ),
)
LOGIT_TRAPS = (
    Trap("confident", "Probabilities beside zero and one, which an epsilon or a clip disturbs.", MAIN, _confident),
    Trap("faint-logits", "A wrong slope, where the loss's own rounding is least.", Shape((1, 3, 2), 1), _faint_logits),
    Trap("tied-logits", "Several logits are the greatest.", Shape((3, 1, 3), 2), _tie),
)
STEP_TRAPS = (
    Trap("small-step", "A step that is clamped from below.", MAIN, partial(_step, step=2.0**-7)),
    Trap("large-step", "A step that is clamped, or cut back when the loss rises.", MAIN, partial(_step, step=8)),
    Trap("zero-step", "A step of zero that is taken for a missing one.", MAIN, partial(_step, step=0)),
)
