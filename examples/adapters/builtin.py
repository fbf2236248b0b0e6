"""The whole contract, answered by the kernels that the claims verify."""

from theorems import network, regions
from theorems.barron.gaussian_barron_norm import gaussian_barron_norm
from theorems.barron.sampling_variance import sample_neurons
from theorems.barron.sobolev_bound import sobolev_constant
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.network import forward, gradient_step, loss_gradient

__all__ = [
    "forward",
    "frank_wolfe",
    "gaussian_barron_norm",
    "gradient_step",
    "loss_gradient",
    "sample_neurons",
    "sobolev_constant",
]

activations = list(network.ACTIVATIONS)
dtypes = ["float64", "float32", "float16"]


def activation(name, z):
    return network.ACTIVATIONS[name].value(z)


def activation_derivative(name, z):
    return network.ACTIVATIONS[name].slope(z)


def joints(weights, biases):
    return regions.joints(weights[0], biases[0], weights[1].T)
