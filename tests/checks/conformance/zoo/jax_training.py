"""JAX's row functions and automatic gradients, with a classifier and Adam written as its users write them."""

from functools import partial

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)

FUNCTIONS = {
    "relu": jax.nn.relu,
    "mish": jax.nn.mish,
    "softmax": jax.nn.softmax,
    "log_softmax": jax.nn.log_softmax,
    "log_sum_exp": partial(jax.nn.logsumexp, axis=1),
    "layer_norm": partial(jax.nn.standardize, algorithm="stable"),
}

formulas = {"mish": "z*tanh(softplus(z))"}
activations = ["relu", "mish"]
row_functions = ["softmax", "log_softmax", "log_sum_exp", "layer_norm"]
optimisers = ["adam", "adamw"]
dtypes = ["float64", "float32", "bfloat16"]
promises = ["range", "nan", "relative_accuracy"]
loss = "cross_entropy"
labels = "probabilities"
weight_layout = "in_out"
l2 = 0.01


def _loss(logits, y):
    if loss == "binary_cross_entropy":
        return -jnp.mean(y * jax.nn.log_sigmoid(logits) + (1 - y) * jax.nn.log_sigmoid(-logits))
    return -jnp.mean(jnp.sum(y * jax.nn.log_softmax(logits), axis=1))


@partial(jax.jit, static_argnums=0)
def activation(name, z):
    return FUNCTIONS[name](z)


row_function = activation


@partial(jax.jit, static_argnums=0)
def backward(name, z, upstream):
    return jax.vjp(FUNCTIONS[name], z)[1](upstream)[0]


@jax.jit
def output_loss(outputs, y):
    return jax.value_and_grad(_loss)(outputs, y)


@partial(jax.jit, static_argnums=2)
def loss_gradient(weights, biases, activation, x, y):
    def objective(weights, biases):
        signal = x
        for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
            signal = FUNCTIONS[activation](signal @ weight + bias)
        return _loss(signal @ weights[-1] + biases[-1], y) + l2 / 2 * sum(jnp.sum(weight**2) for weight in weights)

    value, gradients = jax.value_and_grad(objective, argnums=(0, 1))(weights, biases)
    return value, *gradients


@partial(jax.jit, static_argnums=0)
def optimise(name, parameter, gradients, settings):
    rate, beta1, beta2 = settings["rate"], settings["beta1"], settings["beta2"]

    def step(state, gradient):
        p, mean, square, t = state
        mean, square = beta1 * mean + (1 - beta1) * gradient, beta2 * square + (1 - beta2) * gradient**2
        first, second = ((moment / (1 - beta**t)).astype(p.dtype) for moment, beta in ((mean, beta1), (square, beta2)))
        update = first / (jnp.sqrt(second) + settings["epsilon"]) + settings.get("weight_decay", 0) * p
        return (p - rate * update, mean, square, t + 1), None

    zeros = jnp.zeros_like(parameter)
    return jax.lax.scan(step, (parameter, zeros, zeros, 1), gradients)[0][0]
