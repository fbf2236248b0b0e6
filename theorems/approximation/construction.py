"""Building a sigmoid network for a continuous function on a box: first cosines, then a staircase for each."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from theorems.approximation.interpolants import staircase_network
from theorems.approximation.saturation import Sigmoid, tails
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats

Target: TypeAlias = Callable[[Floats], ArrayLike]
"""A function of points as rows, (N, d), with values (N,) or (N, d′)."""

MOST_SAMPLES = 10**6
MOST_EVALUATIONS = 2 * 10**8
MOST_NEURONS = 10**7


def universal_network(
    function: Target, low: ArrayLike, high: ArrayLike, error: float, sigmoid: Sigmoid = ACTIVATIONS["sigmoid"]
) -> ShallowNetwork:
    """A network that is within `error` of a continuous function, in each output, on the box from `low` to `high`.

    Half of the error goes to the staircases, where the theorem guarantees it. The other half goes to the cosines,
    whose degree doubles until they meet it on a grid finer than their samples: that half is measured, not certified.
    """
    low, high = _box(low, high)
    _require_positive(error)
    degree = 1
    while True:
        cosines = cosine_approximation(function, low, high, degree)
        points = low + (high - low) * _grid(np.linspace(0, 1, 6 * degree + 18), len(low))
        if len(points) * cosines.neurons > MOST_EVALUATIONS:
            raise ValueError(f"no degree below {degree} reaches that error: is the function continuous?")
        if np.abs(cosines(points) - np.asarray(function(points))).max() <= error / 2:
            return replace_cosines(cosines, low, high, error / 2, sigmoid)
        degree *= 2


def cosine_approximation(function: Target, low: ArrayLike, high: ArrayLike, degree: int) -> ShallowNetwork:
    """A sum of cosines that tends to a continuous function, uniformly on the box, as the degree grows.

    The function is mirrored at the faces, which makes it periodic. Its Fourier series may diverge, so this is a
    de la Vallée Poussin mean: frequencies up to the degree are kept whole, and the rest fade out by twice the degree.
    """
    low, high = _box(low, high)
    if degree < 1:
        raise ValueError(f"the degree must be at least 1, not {degree}")
    inputs, period = len(low), 4 * degree
    frequencies = _grid(np.fft.ifftshift(np.arange(-2.0 * degree, 2.0 * degree)), inputs)
    samples = np.asarray_chkfinite(function(low + (high - low) * np.abs(frequencies) / (2 * degree)))
    spectrum = np.fft.fftn(samples.reshape((period,) * inputs + samples.shape[1:]), axes=range(inputs), norm="forward")
    fading = np.minimum(2 - np.abs(frequencies) / degree, 1).prod(axis=1)
    amplitudes = (fading * spectrum.real.reshape(samples.shape).T).T
    # Of the equal cosines with frequencies k and −k, the one whose last nonzero entry is positive stands for both.
    kept = (fading > 0) & (frequencies @ period ** np.arange(inputs) > 0)
    inner = np.pi * frequencies[kept] / (high - low)
    return ShallowNetwork(inner, -inner @ low, 2 * amplitudes[kept], amplitudes[0], np.cos)


def replace_cosines(
    cosines: ShallowNetwork, low: ArrayLike, high: ArrayLike, error: float, sigmoid: Sigmoid = ACTIVATIONS["sigmoid"]
) -> ShallowNetwork:
    """A network of sigmoids that is within `error` of a sum of cosines on the box, rounding aside.

    A staircase for cos with δ = h errs by at most 2h + 2·tails. The meshes are those that spend two thirds of the
    error with the fewest neurons, and the tails get the last third.
    """
    low, high = _box(low, high)
    _require_positive(error)
    if cosines.activation is not np.cos or cosines.inputs != len(low):
        raise ValueError("the network must have the activation numpy.cos, and an input for each side of the box")
    middles = cosines.inner_weights @ ((low + high) / 2) + cosines.biases
    spans = np.abs(cosines.inner_weights) @ (high - low)
    sizes = np.abs(cosines.outer_weights).max(axis=tuple(range(1, cosines.outer_weights.ndim)))
    shares = np.sqrt(sizes * spans)
    steps = np.ceil(3 * shares * shares.sum() / error)
    if not steps.sum() <= MOST_NEURONS:
        raise ValueError(f"that error needs {steps.sum():.3g} neurons, over the limit of {MOST_NEURONS:,}")
    reach = _saturation(sigmoid, 6 * sizes.sum() / error)
    inner, biases, outer = [cosines.inner_weights[:0]], [cosines.biases[:0]], [cosines.outer_weights[:0]]
    for k in np.flatnonzero(steps):
        knots = middles[k] + spans[k] * np.linspace(-0.5, 0.5, int(steps[k]) + 1)
        stairs = staircase_network(knots, np.cos(knots), reach * steps[k] / spans[k], sigmoid)
        inner.append(stairs.inner_weights * cosines.inner_weights[k])
        biases.append(stairs.inner_weights[:, 0] * cosines.biases[k] + stairs.biases)
        outer.append(np.multiply.outer(stairs.outer_weights, cosines.outer_weights[k]))
    offset = cosines.offset + np.cos(middles - spans / 2) @ cosines.outer_weights
    return ShallowNetwork(np.concatenate(inner), np.concatenate(biases), np.concatenate(outer), offset, sigmoid)


def _saturation(sigmoid: Sigmoid, factor: float) -> float:
    """The least power of two, from 1 on, beyond which the sigmoid's tails times the factor are at most 1."""
    reaches = 2.0 ** np.arange(np.finfo(np.float64).nmant)
    is_enough = np.abs(tails(sigmoid, reaches)) * factor <= 1
    if not is_enough[-1]:
        raise ValueError("a sigmoid must rise from 0 to 1, and this one does not come close enough to them")
    return float(reaches[is_enough].min())


def _grid(coordinates: Floats, inputs: int) -> Floats:
    if len(coordinates) ** inputs > MOST_SAMPLES:
        raise ValueError(f"that needs more than {MOST_SAMPLES:,} samples: allow more error, or take fewer inputs")
    return np.stack(np.meshgrid(*[coordinates] * inputs, indexing="ij"), axis=-1).reshape(-1, inputs)


def _box(low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
    low, high = (np.atleast_1d(np.asarray_chkfinite(corner, dtype=np.float64)) for corner in (low, high))
    if not low.shape == high.shape == (low.size,) or not (low < high).all():
        raise ValueError("the corners of the box must be points, and each coordinate of low must be below that of high")
    return low, high


def _require_positive(error: float) -> None:
    if not error > 0:
        raise ValueError(f"the error must be positive, not {error}")
