"""On a ball about the origin, f − f(0) is an average of centred neurons of size at most M = 2R‖f‖_B."""

import numpy as np

from theorems.barron.arguments import counting, positive
from theorems.barron.mean_field import Neurons
from theorems.barron.measures import FourierMeasure

__all__ = ["draw_neurons"]

SHARPNESS = 1e6


def draw_neurons(
    measure: FourierMeasure, radius: float, n: int, rng: np.random.Generator, *, sharpness: float = SHARPNESS
) -> Neurons:
    """n independent neurons with |u| ≤ M whose centred mean is f − f(0) on the ball of that radius about the origin.

    That is exact for the unit step. Another sigmoid σ imitates the step by growing its argument by K = `sharpness`
    over one radius, which moves the mean by at most 2M·(δ + 1 − σ(Kδ) + σ(−Kδ)) for every δ > 0.
    """
    positive("the radius", radius)
    positive("the sharpness", sharpness)
    waves = measure.draw(rng, int(counting("n", n)))
    thresholds = rng.uniform(-1, 1, waves.phases.shape)
    outer_weights = -2 * radius * measure.seminorm * np.sin(waves.frequencies * radius * thresholds + waves.phases)
    return Neurons(outer_weights, sharpness / radius * waves.directions, -sharpness * thresholds)
