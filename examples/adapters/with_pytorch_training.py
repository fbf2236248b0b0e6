"""PyTorch's own row functions, cross-entropy and optimisers."""

import ml_dtypes
import numpy as np
import torch
from torch.nn import functional

ROW_FUNCTIONS = {
    "softmax": lambda z: torch.softmax(z, 1),
    "log_softmax": lambda z: torch.log_softmax(z, 1),
    "log_sum_exp": lambda z: torch.logsumexp(z, 1),
    "layer_norm": lambda z: functional.layer_norm(z, z.shape[1:]),
}
FUNCTIONS = {"relu": functional.relu, "mish": functional.mish, **ROW_FUNCTIONS}
OPTIMISERS = {
    "sgd": lambda p, rate, weight_decay: torch.optim.SGD(p, rate, weight_decay=weight_decay),
    "momentum": lambda p, rate, momentum: torch.optim.SGD(p, rate, momentum),
    "nesterov": lambda p, rate, momentum: torch.optim.SGD(p, rate, momentum, nesterov=True),
    "adagrad": lambda p, rate, epsilon: torch.optim.Adagrad(p, rate, eps=epsilon),
    "rmsprop": lambda p, rate, beta, epsilon: torch.optim.RMSprop(p, rate, beta, epsilon),
    "adam": lambda p, rate, beta1, beta2, epsilon: torch.optim.Adam(p, rate, (beta1, beta2), epsilon),
    "adamw": lambda p, rate, beta1, beta2, epsilon, weight_decay: torch.optim.AdamW(
        p, rate, (beta1, beta2), epsilon, weight_decay
    ),
}

formulas = {"mish": "z*tanh(softplus(z))"}
activations = ["relu", "mish"]
row_functions = list(ROW_FUNCTIONS)
optimisers = list(OPTIMISERS)
dtypes = ["float64", "float32", "bfloat16"]
promises = ["range", "nan", "relative_accuracy"]
loss = "cross_entropy"
labels = "indices"


def _tensor(array, requires_grad=False):
    if array.dtype == ml_dtypes.bfloat16:
        return torch.tensor(array.astype(np.float32), dtype=torch.bfloat16, requires_grad=requires_grad)
    return torch.tensor(array, requires_grad=requires_grad)


def _array(tensor):
    return tensor.detach().double()


def _loss(logits, y):
    return functional.cross_entropy(logits, _tensor(y))


def activation(name, z):
    return _array(FUNCTIONS[name](_tensor(z)))


row_function = activation


def backward(name, z, upstream):
    z = _tensor(z, requires_grad=True)
    FUNCTIONS[name](z).backward(_tensor(upstream))
    return _array(z.grad)


def output_loss(outputs, y):
    logits = _tensor(outputs, requires_grad=True)
    value = _loss(logits, y)
    value.backward()
    return value.item(), _array(logits.grad)


def loss_gradient(weights, biases, activation, x, y):
    weights, biases = ([_tensor(array, requires_grad=True) for array in arrays] for arrays in (weights, biases))
    signal = _tensor(x)
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        signal = FUNCTIONS[activation](functional.linear(signal, weight, bias))
    value = _loss(functional.linear(signal, weights[-1], biases[-1]), y)
    value.backward()
    return value.item(), [_array(weight.grad) for weight in weights], [_array(bias.grad) for bias in biases]


def optimise(name, parameter, gradients, settings):
    parameter = _tensor(parameter, requires_grad=True)
    optimiser = OPTIMISERS[name]([parameter], **settings)
    for gradient in _tensor(gradients):
        parameter.grad = gradient
        optimiser.step()
    return _array(parameter)
