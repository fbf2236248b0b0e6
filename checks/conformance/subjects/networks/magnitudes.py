"""Traps that take a network through the magnitudes of its dtype."""

from functools import partial

import numpy as np

from checks.conformance.precision import Floats, Precision
from checks.conformance.subjects.activations.catalogue import activation_of
from checks.conformance.subjects.losses.labels import is_classifier
from checks.conformance.subjects.networks.random_networks import RandomNetwork, outputs_of
from checks.conformance.subjects.networks.shapes import MAIN, Shape, long_shape
from checks.conformance.subjects.networks.traps import Trap

_LONG = 299


def ladder(precision: Precision) -> list[int]:
    """Exponents beside those at which the exponential, the cube, the square and the number itself overflow."""
    top = precision.top_exponent
    steps = 5, 6, 7, 8, 10, 11, 17, top // 4, top // 3 + 2, top // 2 - 6, top // 2 + 2, top - 12, top - 8
    return sorted({step for step in steps if 5 <= step <= top - 7})


def magnifications(name: str, exponent: int, shallow: Shape, deep: Shape) -> list[Trap]:
    """Networks in which one thing is scaled by two to the exponent."""
    table = (
        ("first-layer", "Huge pre-activations in the first layer.", shallow, partial(_magnify_layer, layer=0)),
        ("second-layer", "Huge pre-activations in the second layer.", deep, partial(_magnify_layer, layer=1)),
        ("inputs", "Huge inputs, met by tiny weights.", shallow, partial(_magnify_inputs)),
        ("targets", "Huge residuals: clipping, or overflow.", shallow, partial(_magnify_targets)),
    )
    return [
        Trap(f"{what}-{name}", trap, shape, partial(alter, exponent=exponent)) for what, trap, shape, alter in table
    ]


def large_logits(precision: Precision) -> list[Trap]:
    """For a network whose last layer is followed by something that may overflow. The plainest sizes come first."""
    patterns = {
        "high": ("The exponential overflows without the shift.", (1, 1)),
        "low": ("Every exponential underflows without the shift.", (-1, -1)),
        "gap": ("A probability rounds to zero or one, and its logarithm is taken.", (1, 0)),
        "drop": ("A probability underflows, and its logarithm is taken.", (0, -1)),
    }
    shifts = [
        Trap(f"logits-{name}-{size}", purpose, MAIN, partial(_shift_logits, shifts=np.multiply(size, pattern)))
        for size in (800, 40, 100, 18)
        for name, (purpose, pattern) in patterns.items()
    ]
    purpose = "Huge pre-activations in the last layer."
    return shifts + [
        Trap(
            f"last-layer-2^{exponent}",
            purpose,
            MAIN,
            partial(_magnify_layer, layer=-1, exponent=exponent),
        )
        for exponent in (10, 3, 4, *(step for step in ladder(precision) if step != 10))
    ]


def for_wide_sums() -> list[Trap]:
    """One large term and many that are each below half its last place; and means whose sums overflow."""
    lopsided = [
        Trap(
            f"large-{end}-{axis}",
            "Small terms are lost beside a large one.",
            long_shape(axis, _LONG),
            partial(_lopsided, axis=axis, place=place),
        )
        for axis in ("inputs", "hidden", "outputs", "samples")
        for end, place in (("first", 0), ("last", -1))
    ]
    stalled, overflows = (
        "A sum stalls, or drifts, once it is far larger than its terms.",
        "The sum of a mean overflows.",
    )
    return [
        *lopsided,
        Trap("large-first-input", lopsided[0].purpose, long_shape("samples", _LONG), _lopsided_inputs),
        Trap("one-wrong-sample", lopsided[0].purpose, long_shape("samples", _LONG), _one_wrong_sample),
        *(Trap(f"equal-samples-{size:g}", purpose, long_shape("samples", _LONG), partial(_equal_samples, size=size))
          for size, purpose in ((1.0625, stalled), (24, overflows), (300, overflows))),
    ]  # fmt: skip


def sweeps(low: float, high: float) -> list[Trap]:
    trap = f"Pre-activations of every size from {low:g} to {high:g}."
    return [
        Trap(f"sweep-{axis}", trap, long_shape(axis, 256), partial(_sweep, axis=axis, low=low, high=high))
        for axis in ("hidden", "samples")
    ]


def _sweep(network: RandomNetwork, axis: str, low: float, high: float) -> None:
    """One pre-activation for each unit, or for each sample, evenly spread over both signs of the range."""
    network.x[...], network.weights[0][...], network.biases[0][...] = 0, 0, 0
    swept, fixed = (network.weights[0], network.x) if axis == "hidden" else (network.x, network.weights[0])
    index = np.arange(len(swept))
    swept[:, 0] = (low + (high - low) * (index + 0.5) / len(index)) * (1 - 2 * (index % 2))
    fixed[:, 0] = 1
    network.weights[1] /= _growth(network, high)


def _shift_logits(network: RandomNetwork, shifts: Floats) -> None:
    network.biases[-1] += np.resize(shifts, len(network.biases[-1]))


def _level(network: RandomNetwork) -> None:
    """Every pre-activation of the first layer is one, the outputs are zero, and each label is the last class."""
    for array in network.arrays:
        array[...] = 0
    network.x[:, 0] = network.weights[0][:, 0] = 1
    network.y[:, -1] = is_classifier(network.plan.declared)
    network.step = 1


def _terms(network: RandomNetwork, length: int, place: int) -> Floats:
    terms = np.full(length, 0.9 * 2.0**-network.plan.precision.bits)
    terms[place] = 1
    return terms


def _lopsided(network: RandomNetwork, axis: str, place: int) -> None:
    _level(network)
    first, last = network.weights[0], network.weights[-1]
    if axis == "inputs":
        network.x[...] = 16 * _terms(network, first.shape[1], place)
        first[...], last[0, 0] = 1 / 16, 1
    elif axis == "hidden":
        last[0] = 16 * _terms(network, last.shape[1], place)
    elif axis == "outputs":
        last[...] = 2.0**-4
        network.y[...] = outputs_of(network.case())
        network.y -= 8 * _terms(network, len(last), place) ** 0.5
    else:
        network.y[:, 0] -= 48 * _terms(network, len(network.y), place)


def _lopsided_inputs(network: RandomNetwork) -> None:
    """An input that no unit reads still has a gradient, and its terms are that input times the same error."""
    _level(network)
    network.weights[-1][0, 0] = 1
    network.x[:, -1] = 512 * _terms(network, len(network.x), 0)


def _one_wrong_sample(network: RandomNetwork) -> None:
    """The first class is likely for the first sample alone, and for each other its probability is a small term."""
    _level(network)
    network.x[1:] = 0
    # Whole numbers keep the logits exact.
    logit = np.floor(np.log(_terms(network, 2, 0)[1]))
    network.weights[-1][0, 0], network.biases[-1][0] = 3 - logit, logit


def _equal_samples(network: RandomNetwork, size: float) -> None:
    _level(network)
    network.biases[-1][0] = size


def _magnify_layer(network: RandomNetwork, layer: int, exponent: int) -> None:
    """Scale one layer's pre-activations, and the next layer's weights back.

    The weights stay small enough to square, since a library may do so for a penalty that is then multiplied by zero.
    The biases, and in the first layer the inputs, carry the rest.
    """
    share = min(exponent, max(3, network.plan.precision.top_exponent // 2 - 7))
    network.weights[layer] *= 2.0**share
    network.biases[layer] *= 2.0**exponent
    if layer == 0:
        network.x *= 2.0 ** (exponent - share)
    if 0 <= layer < len(network.weights) - 1:
        network.weights[layer + 1] /= _growth(network, 2.0**exponent)


def _magnify_inputs(network: RandomNetwork, exponent: int) -> None:
    """Scale the inputs, and the first weights back."""
    network.x *= 2.0**exponent
    network.weights[0] *= 2.0**-exponent


def _magnify_targets(network: RandomNetwork, exponent: int) -> None:
    network.y *= 2.0**exponent


def _growth(network: RandomNetwork, factor: float) -> float:
    return activation_of(str(network.plan.variant), network.plan.declared).growth(factor)
