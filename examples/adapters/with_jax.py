"""JAX's activations and automatic differentiation. Its known faults are in with_jax.expected.txt."""

from functools import partial

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)

ACTIVATIONS = {
    "identity": lambda z: z,
    "square": jnp.square,
    "relu": jax.nn.relu,
    "leaky_relu": jax.nn.leaky_relu,
    "elu": jax.nn.elu,
    "sigmoid": jax.nn.sigmoid,
    "arctan": lambda z: jnp.arctan(z) / jnp.pi + 0.5,
    "tanh": jnp.tanh,
    "softplus": jax.nn.softplus,
    "silu": jax.nn.silu,
    "gelu": partial(jax.nn.gelu, approximate=False),
    "gelu_tanh": jax.nn.gelu,
}

activations = list(ACTIVATIONS)
dtypes = ["float64", "float32", "float16"]


def activation(name, z):
    return ACTIVATIONS[name](jnp.asarray(z))


def activation_derivative(name, z):
    return jax.vmap(jax.grad(ACTIVATIONS[name]))(jnp.asarray(z))


@partial(jax.jit, static_argnums=2)
def forward(weights, biases, activation, x):
    signal = jnp.asarray(x)
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        signal = ACTIVATIONS[activation](signal @ weight.T + bias)
    return signal @ weights[-1].T + biases[-1]


@partial(jax.jit, static_argnums=2)
def loss_gradient(weights, biases, activation, x, y):
    def half_sum(weights, biases):
        return jnp.sum((forward(weights, biases, activation, x) - y) ** 2) / 2

    error, gradients = jax.value_and_grad(half_sum, argnums=(0, 1))(weights, biases)
    return error, *gradients
