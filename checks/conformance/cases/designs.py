"""Ways to alter a random network so that it sets a trap."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from checks.conformance.cases.drafts import Draft, wake_end_units
from checks.conformance.cases.shapes import CHAIN, DEEP, MAIN, SQUARE, Shape, long_shape
from checks.conformance.oracle.answers import expect
from checks.conformance.precision import Floats

_BOUNDED = ("sigmoid", "arctan", "tanh")


class Design(NamedTuple):
    name: str
    trap: str
    shape: Shape
    alter: Callable[[Draft], None]


def integers(draft: Draft) -> None:
    """Half-integer biases keep the first layer off its kinks."""
    for array in draft.arrays:
        array[...] = draft.rng.choice([-2, -1, 1, 2] if array.size < 64 else [-1, 1], array.shape)
    draft.biases[0] /= 4
    for bias in draft.biases:
        bias *= draft.plan.declared.use_biases
    draft.step = 0.5
    wake_end_units(draft)


def spotlight(draft: Draft, axis: str) -> None:
    """Leave the ends of the long axis to carry the answer, so that a long float16 sum still has a narrow allowance."""
    quiet = {"inputs": draft.x.T, "hidden": draft.weights[1].T, "outputs": draft.weights[-1], "samples": draft.x}[axis]
    quiet[1:-1] = 0
    if axis in ("inputs", "hidden"):
        draft.weights[axis == "hidden"] *= 8
    else:
        _fit(draft, miss=0)
        ends = draft.y if axis == "samples" else draft.y.T
        ends[[0, -1]] += 12


def sweep(draft: Draft, axis: str, low: float, high: float) -> None:
    """One pre-activation for each unit, or for each sample, evenly spread over both signs of the range."""
    draft.x[...], draft.weights[0][...], draft.biases[0][...] = 0, 0, 0
    swept, fixed = (draft.weights[0], draft.x) if axis == "hidden" else (draft.x, draft.weights[0])
    index = np.arange(len(swept))
    swept[:, 0] = (low + (high - low) * (index + 0.5) / len(index)) * (1 - 2 * (index % 2))
    fixed[:, 0] = 1
    draft.weights[1] /= _growth(draft, high)


def magnify_layer(draft: Draft, layer: int, exponent: int) -> None:
    """Scale one layer's pre-activations, and the next layer's weights back.

    The weights stay small enough to square, since a library may do so for a penalty that is then multiplied by zero.
    The biases, and in the first layer the inputs, carry the rest.
    """
    share = min(exponent, max(3, draft.plan.precision.top_exponent // 2 - 7))
    draft.weights[layer] *= 2.0**share
    draft.biases[layer] *= 2.0**exponent
    if layer == 0:
        draft.x *= 2.0 ** (exponent - share)
    if layer + 1 < len(draft.weights):
        draft.weights[layer + 1] /= _growth(draft, 2.0**exponent)


def magnify_inputs(draft: Draft, exponent: int) -> None:
    """Scale the inputs, and the first weights back."""
    draft.x *= 2.0**exponent
    draft.weights[0] *= 2.0**-exponent


def magnify_targets(draft: Draft, exponent: int) -> None:
    draft.y *= 2.0**exponent


def _growth(draft: Draft, factor: float) -> float:
    name = draft.plan.activation
    return 1 if name in _BOUNDED else factor * factor if name == "square" else factor


def _unit_chain(draft: Draft) -> None:
    for array in (*draft.weights, draft.x):
        array[...] = 1
    _clear(*draft.biases, draft.y)
    draft.step = 0.5


def _clear(*arrays: Floats) -> None:
    for array in arrays:
        array[...] = 0


def _kinks(draft: Draft) -> None:
    integers(draft)
    _clear(draft.weights[0][0], draft.biases[0][:1])
    draft.biases[0][-1] = -draft.weights[0][-1] @ draft.x[0]


def _full_significand(draft: Draft) -> None:
    """Sums that are exact in the dtype, and in no shorter one."""
    integers(draft)
    for weight in draft.weights:
        weight[...] = np.eye(*weight.shape)
    _clear(*draft.biases)
    half = 2 ** (draft.plan.precision.bits - 3)
    draft.x[...] = (2 * draft.rng.integers(half // 2, half, draft.x.shape) + 1) / half
    _fit(draft, miss=0)
    draft.y[0, 0] -= 1


def _fit(draft: Draft, miss: float) -> None:
    """Move the targets to the outputs, but for a small share of themselves."""
    forward = replace(draft, plan=replace(draft.plan, function="forward"))
    if expected := expect(forward.case()):
        draft.y = expected.parts["result"].value + miss * draft.y


def _perfect_fit(draft: Draft) -> None:
    integers(draft)
    _fit(draft, miss=0)


def _close_fit(draft: Draft) -> None:
    draft.biases[-1] += 8
    _fit(draft, miss=2.0 ** -(draft.plan.precision.bits // 2 - 3))


def _repeat(draft: Draft) -> None:
    for array in (draft.x, draft.y, draft.weights[0], draft.biases[0]):
        array[-1] = array[0]


def _signs(draft: Draft, sign: float) -> None:
    for array in draft.arrays:
        np.abs(array, out=array)
    draft.scale_layer(0, sign)


def _cancel(draft: Draft) -> None:
    draft.x += 12
    draft.weights[0] -= draft.weights[0].mean(axis=1, keepdims=True)


def _sparse(draft: Draft) -> None:
    for array in draft.arrays:
        array *= draft.rng.random(array.shape) < 0.6


def _labels(draft: Draft) -> None:
    draft.x = np.round(3 * draft.x)
    draft.y = (draft.y > 0).astype(np.float64)


def _large(draft: Draft) -> None:
    draft.y *= 15
    draft.x *= 12
    draft.weights[0] /= 16
    draft.weights[-1] *= 6


def _faint(draft: Draft, depth: float) -> None:
    """Outputs, residuals and gradients that are all small, by that share of the exponent's range."""
    factor = 2.0 ** -int(depth * draft.plan.precision.top_exponent)
    draft.scale_layer(-1, factor)
    draft.y *= factor


def _faint_inputs(draft: Draft, depth: float) -> None:
    draft.x *= 2.0 ** -int(depth * draft.plan.precision.top_exponent)
    _clear(*draft.biases)


def _step(draft: Draft, step: float) -> None:
    draft.step = step


ORDINARY_DESIGNS = (
    Design("unit-chain", "Every weight is one, so that it can be worked by hand.", CHAIN, _unit_chain),
    Design("integers", "Exact sums: with relu or identity, no error at all is allowed.", SQUARE, integers),
    Design("full-significand", "A shorter float inside loses the last bits.", SQUARE, _full_significand),
    Design("kinks", "Pre-activations of exactly zero.", MAIN, _kinks),
    Design(
        "zero-weights", "A network that starts from zero.", MAIN, lambda draft: _clear(*draft.weights, *draft.biases)
    ),
    Design("zero-inputs", "Inputs of zero, where only the biases act.", MAIN, lambda draft: _clear(draft.x)),
    Design(
        "zero-sample", "A sample of zeros, mistaken for padding.", MAIN, lambda draft: _clear(draft.x[0], draft.y[0])
    ),
    Design("zero-targets", "Targets of zero, mistaken for none.", MAIN, lambda draft: _clear(draft.y)),
    Design("sparse", "Zeros that are skipped, though their gradient is not zero.", DEEP, _sparse),
    Design("repeats", "Equal samples and equal units.", MAIN, _repeat),
    Design("all-positive", "Every unit is active.", DEEP, partial(_signs, sign=1)),
    Design("dead-layer", "Every unit of the first layer is on its negative side.", MAIN, partial(_signs, sign=-1)),
    Design("labels", "Whole inputs, and targets of 0 and 1, mistaken for integers or classes.", MAIN, _labels),
    Design(
        "perfect-fit",
        "Residuals of zero, which a norm divides by.",
        SQUARE,
        _perfect_fit,
    ),
    Design("close-fit", "Small residuals beside large outputs: an expanded square cancels.", MAIN, _close_fit),
    Design("cancellation", "Large terms whose sum is small.", MAIN, _cancel),
    Design("large-values", "Clipping of inputs, weights, residuals or gradients.", MAIN, _large),
    Design("faint-outputs", "A threshold or an epsilon that swamps small gradients.", MAIN, partial(_faint, depth=0.2)),
    Design("faint-inputs", "A threshold or an epsilon near the kink.", MAIN, partial(_faint_inputs, depth=0.4)),
    Design(
        "subnormal-inputs",
        "Subnormal numbers may be flushed, but not mangled.",
        MAIN,
        partial(_faint_inputs, depth=1.02),
    ),
)
STEP_DESIGNS = (
    Design("small-step", "A step that is clamped from below.", MAIN, partial(_step, step=2.0**-7)),
    Design("large-step", "A step that is clamped, or cut back when the loss rises.", MAIN, partial(_step, step=8)),
)


def sweeps(low: float, high: float) -> list[Design]:
    trap = f"Pre-activations of every size from {low:g} to {high:g}."
    return [
        Design(f"sweep-{axis}", trap, long_shape(axis, 256), partial(sweep, axis=axis, low=low, high=high))
        for axis in ("hidden", "samples")
    ]
