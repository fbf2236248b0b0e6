"""Designs that take a network through the magnitudes of its dtype."""

from functools import partial

import numpy as np

from checks.conformance.cases.designs import Design
from checks.conformance.cases.drafts import Draft
from checks.conformance.cases.shapes import Shape, long_shape
from checks.conformance.precision import Precision

_BOUNDED = ("sigmoid", "arctan", "tanh")


def ladder(precision: Precision) -> list[int]:
    """Exponents beside those at which the exponential, the cube, the square and the number itself overflow."""
    top = precision.top_exponent
    steps = 5, 6, 7, 8, 10, 11, 17, top // 4, top // 3 + 2, top // 2 - 6, top // 2 + 2, top - 12, top - 8
    return sorted({step for step in steps if 5 <= step <= top - 7})


def magnifications(name: str, exponent: int, shallow: Shape, deep: Shape) -> list[Design]:
    """Networks in which one thing is scaled by two to the exponent."""
    table = (
        ("first-layer", "Huge pre-activations in the first layer.", shallow, partial(_magnify_layer, layer=0)),
        ("second-layer", "Huge pre-activations in the second layer.", deep, partial(_magnify_layer, layer=1)),
        ("inputs", "Huge inputs, met by tiny weights.", shallow, partial(_magnify_inputs)),
        ("targets", "Huge residuals: clipping, or overflow.", shallow, partial(_magnify_targets)),
    )
    return [
        Design(f"{what}-{name}", trap, shape, partial(alter, exponent=exponent)) for what, trap, shape, alter in table
    ]


def sweeps(low: float, high: float) -> list[Design]:
    trap = f"Pre-activations of every size from {low:g} to {high:g}."
    return [
        Design(f"sweep-{axis}", trap, long_shape(axis, 256), partial(_sweep, axis=axis, low=low, high=high))
        for axis in ("hidden", "samples")
    ]


def _sweep(draft: Draft, axis: str, low: float, high: float) -> None:
    """One pre-activation for each unit, or for each sample, evenly spread over both signs of the range."""
    draft.x[...], draft.weights[0][...], draft.biases[0][...] = 0, 0, 0
    swept, fixed = (draft.weights[0], draft.x) if axis == "hidden" else (draft.x, draft.weights[0])
    index = np.arange(len(swept))
    swept[:, 0] = (low + (high - low) * (index + 0.5) / len(index)) * (1 - 2 * (index % 2))
    fixed[:, 0] = 1
    draft.weights[1] /= _growth(draft, high)


def _magnify_layer(draft: Draft, layer: int, exponent: int) -> None:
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


def _magnify_inputs(draft: Draft, exponent: int) -> None:
    """Scale the inputs, and the first weights back."""
    draft.x *= 2.0**exponent
    draft.weights[0] *= 2.0**-exponent


def _magnify_targets(draft: Draft, exponent: int) -> None:
    draft.y *= 2.0**exponent


def _growth(draft: Draft, factor: float) -> float:
    name = draft.plan.activation
    return 1 if name in _BOUNDED else factor * factor if name == "square" else factor
