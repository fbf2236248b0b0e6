"""Numerics that claims share."""

from theorems.network.activations import ACTIVATIONS, Activation
from theorems.network.perceptron import forward, gradient_step, loss_gradient
from theorems.network.shallow import ShallowNetwork

__all__ = ["ACTIVATIONS", "Activation", "ShallowNetwork", "forward", "gradient_step", "loss_gradient"]
