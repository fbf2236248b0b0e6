"""Ways to alter a random network so that it sets a trap."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from checks.conformance.cases.drafts import Draft, wake_end_units
from checks.conformance.cases.shapes import CHAIN, DEEP, MAIN, SQUARE, Shape
from checks.conformance.oracle.answers import expect
from checks.conformance.precision import Floats

_PORTABLE_BITS = 40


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
        ends[0] += 4
        ends[-1] += 16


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
        # The last bits of an output depend on the maths library, and a case must be the same on every machine.
        fraction, exponent = np.frexp(expected.parts["result"].value)
        draft.y = np.ldexp(np.round(fraction * 2**_PORTABLE_BITS), exponent - _PORTABLE_BITS) + miss * draft.y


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


def _balance(draft: Draft) -> None:
    for array in draft.arrays:
        array[...] = np.round(64 * (array - np.flip(array))) / 64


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
    Design("balanced", "Arrays that sum to zero, mistaken for arrays of zeros.", MAIN, _balance),
    Design("repeats", "Equal samples and equal units.", MAIN, _repeat),
    Design("all-positive", "Every unit is active.", DEEP, partial(_signs, sign=1)),
    Design("dead-layer", "Every unit of the first layer is on its negative side.", MAIN, partial(_signs, sign=-1)),
    Design("labels", "Whole inputs, and targets of 0 and 1, mistaken for integers or classes.", MAIN, _labels),
    Design("perfect-fit", "Residuals of zero, which a norm divides by.", SQUARE, _perfect_fit),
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
    Design("zero-step", "A step of zero that is taken for a missing one.", MAIN, partial(_step, step=0)),
)
