"""A network is an average of neurons, and that average is linear in their law."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theorems.barron.arguments import law
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

__all__ = ["Neurons", "empirical_neurons", "mean_field"]


class Neurons(NamedTuple):
    """The parameters ω = (u, v, b) of n centred neurons u·(σ(⟨v, x⟩ + b) − σ(b)), as (n,), (n, d) and (n,)."""

    outer_weights: Floats
    inner_weights: Floats
    biases: Floats


def mean_field(
    neurons: Neurons, probabilities: ArrayLike, activation: Callable[[Floats], ArrayLike], at_origin: float = 0
) -> ShallowNetwork:
    """The network `at_origin` + Φ(μ), where μ gives each of the centred neurons its probability."""
    probabilities = law(probabilities)
    if probabilities.shape != neurons.outer_weights.shape:
        raise ValueError("each neuron needs one probability and one outer weight")
    outer_weights = probabilities * neurons.outer_weights
    offset = at_origin - np.dot(activation(neurons.biases), outer_weights)
    return ShallowNetwork(neurons.inner_weights, neurons.biases, outer_weights, offset, activation)


def empirical_neurons(network: ShallowNetwork) -> Neurons:
    """The neurons whose plain average is f − f(0), for a network f."""
    return Neurons(network.neurons * network.outer_weights, network.inner_weights, network.biases)
