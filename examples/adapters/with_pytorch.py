"""PyTorch's activations, linear layers, autograd and SGD. Its known faults are in with_pytorch.expected.txt."""

import math

import torch
from torch.nn import functional

# With AVX-512, oneDNN's float32 gelu overflows near the largest float. Without it, every processor finds the same.
torch.backends.mkldnn.enabled = False

ACTIVATIONS = {
    "identity": torch.clone,
    "square": torch.square,
    "relu": functional.relu,
    "leaky_relu": functional.leaky_relu,
    "elu": functional.elu,
    "sigmoid": torch.sigmoid,
    "arctan": lambda z: torch.atan(z) / math.pi + 0.5,
    "tanh": torch.tanh,
    "softplus": functional.softplus,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_tanh": lambda z: functional.gelu(z, approximate="tanh"),
}

activations = list(ACTIVATIONS)
dtypes = ["float64", "float32"]
loss = "mean"


def activation(name, z):
    return ACTIVATIONS[name](torch.tensor(z))


def activation_derivative(name, z):
    z = torch.tensor(z, requires_grad=True)
    ACTIVATIONS[name](z).sum().backward()
    return z.grad


def _outputs(weights, biases, activation, x):
    signal = torch.tensor(x)
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        signal = ACTIVATIONS[activation](functional.linear(signal, weight, bias))
    return functional.linear(signal, weights[-1], biases[-1])


def _parameters(arrays):
    return [torch.tensor(array, requires_grad=True) for array in arrays]


def forward(weights, biases, activation, x):
    return _outputs(_parameters(weights), _parameters(biases), activation, x).detach()


def loss_gradient(weights, biases, activation, x, y):
    weights, biases = _parameters(weights), _parameters(biases)
    error = functional.mse_loss(_outputs(weights, biases, activation, x), torch.tensor(y))
    error.backward()
    return error.item(), [weight.grad for weight in weights], [bias.grad for bias in biases]


def gradient_step(weights, biases, activation, x, y, step):
    weights, biases = _parameters(weights), _parameters(biases)
    functional.mse_loss(_outputs(weights, biases, activation, x), torch.tensor(y)).backward()
    torch.optim.SGD(weights + biases, lr=step).step()
    return [weight.detach() for weight in weights], [bias.detach() for bias in biases]
