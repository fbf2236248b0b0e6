"""Barron's theorem: n sigmoid neurons and a constant come within 2R‖f‖_B/√n of f, in any dimension."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from theorems.barron.arguments import counting, nonnegative, positive
from theorems.barron.barron_dictionary import SHARPNESS, draw_neurons
from theorems.barron.mean_field import mean_field
from theorems.barron.measures import FourierMeasure
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats

__all__ = ["barron_bound", "barron_network"]


def barron_bound(seminorm: ArrayLike, radius: ArrayLike, n: ArrayLike) -> Floats:
    """M/√n with M = 2R‖f‖_B: the L² error that n neurons can reach on the ball of radius R about the origin."""
    return 2 * positive("the radius", radius) * nonnegative("the seminorm", seminorm) / np.sqrt(counting("n", n))


def barron_network(
    measure: FourierMeasure,
    radius: float,
    n: int,
    rng: np.random.Generator,
    *,
    activation: Callable[[Floats], ArrayLike] = ACTIVATIONS["sigmoid"],
    sharpness: float = SHARPNESS,
) -> ShallowNetwork:
    """A random network of n neurons that approximates f on the ball of that radius about the origin.

    The activation is any sigmoid: a nondecreasing function with limits 0 and 1, continuous or not. The outer weights
    sum to at most M in size. Under any law on the ball, the squared error is at most M²/n on average over the draws,
    apart from the bias that `draw_neurons` states for a finite `sharpness`. A single draw can be worse.
    """
    neurons = draw_neurons(measure, radius, n, rng, sharpness=sharpness)
    low, high = np.asarray(activation(np.array([-sharpness, sharpness], dtype=np.float64)))
    if not 0 <= low < high <= 1:
        raise ValueError("the activation must be a sigmoid, which rises from 0 to 1")
    return mean_field(neurons, np.full_like(neurons.biases, 1 / n), activation, measure.at_origin)
