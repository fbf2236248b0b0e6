"""A correct adapter for classifiers and optimisers, which computes in the dtype it is given. The zoo edits its text."""

import numpy as np

activations = ["tanh"]
row_functions = ["softmax"]
dtypes = ["float64"]
loss = "cross_entropy"
reduction = "mean"
labels = "one_hot"
output_activation = None
l2 = 0
weight_layout = "out_in"
epsilon_at = "after_root"
memory = {}


def sigmoid(z):
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def softplus(z):
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


VALUES = {
    "identity": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "elu": lambda z: np.where(z > 0, z, np.expm1(z)),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "softplus": softplus,
    "leaky": lambda z: np.maximum(z, 0.2 * z),
    "mish": lambda z: z * np.tanh(softplus(z)),
    "hardswish": lambda z: z * (np.clip(z + 3, 0, 6) / 6),
}
SLOPES = {
    "identity": np.ones_like,
    "relu": lambda z: (z > 0).astype(z.dtype),
    "elu": lambda z: np.exp(np.minimum(z, 0)),
    "sigmoid": lambda z: sigmoid(z) * (1 - sigmoid(z)),
    "tanh": lambda z: 1 - np.tanh(z) ** 2,
    "softplus": sigmoid,
    "leaky": lambda z: np.where(z > 0, 1, 0.2).astype(z.dtype),
    "mish": lambda z: np.tanh(softplus(z)) + z * (1 - np.tanh(softplus(z)) ** 2) * sigmoid(z),
    "hardswish": lambda z: np.where(z > 3, 1, np.where(z < -3, 0, z / 3 + 0.5)).astype(z.dtype),
}


def total(terms, axis=None, count=1):
    """A sum, or with a count a mean, that accumulates in float32 at least."""
    wide = terms.astype(np.promote_types(terms.dtype, "f4"))
    return (wide.sum(axis, keepdims=axis is not None) / count).astype(terms.dtype)


def dot(left, right):
    wide = np.promote_types(left.dtype, "f4")
    return (left.astype(wide) @ right.astype(wide)).astype(left.dtype)


def shifted(z):
    return z - z.max(axis=1, keepdims=True)


def softmax(z):
    exponentials = np.exp(shifted(z))
    return exponentials / total(exponentials, 1)


def log_softmax(z):
    return shifted(z) - np.log(total(np.exp(shifted(z)), 1))


def log_sum_exp(z):
    return z.max(axis=1) + np.log(total(np.exp(shifted(z)), 1))[:, 0]


def normalised(z):
    d = z.shape[1]
    centred = z - total(z, 1, d)
    variance = total(centred * centred, 1, d)
    deviation = np.sqrt(variance + 1e-5)
    return centred / deviation, deviation


ROWS = {"softmax": softmax, "log_softmax": log_softmax, "log_sum_exp": log_sum_exp}
ROWS["layer_norm"] = lambda z: normalised(z)[0]


def activation(name, z):
    return VALUES[name](z)


def activation_derivative(name, z):
    return SLOPES[name](z)


def row_function(name, z):
    return ROWS[name](z)


def backward(name, z, upstream):
    if name in SLOPES:
        return upstream * SLOPES[name](z)
    if name == "layer_norm":
        (out, deviation), d = normalised(z), z.shape[1]
        return (upstream - total(upstream, 1, d) - out * total(upstream * out, 1, d)) / deviation
    p = softmax(z)
    if name == "softmax":
        return p * (upstream - total(upstream * p, 1))
    return upstream - p * total(upstream, 1) if name == "log_softmax" else p * upstream[:, None]


def output_loss(outputs, y):
    n, d = outputs.shape
    if labels == "indices":
        y = np.eye(d, dtype=outputs.dtype)[y]
    if loss == "cross_entropy":
        terms, error = -y * log_softmax(outputs), softmax(outputs) - y
        count = 1 if reduction == "sum" else n
    elif loss == "binary_cross_entropy":
        terms, error = softplus(outputs) - y * outputs, sigmoid(outputs) - y
        count = {"sum": 1, "batch_mean": n, "mean": n * d}[reduction]
    else:
        terms, error = (outputs - y) ** 2 / 2, outputs - y
        count = {"half_sum": 1, "half_mean": n, "mean": n * d / 2}[loss]
    return total(terms, None, count), error / count


def passes(weights, biases, name, x):
    signals, sums = [x], []
    for w, b in zip(weights, biases, strict=True):
        sums.append(dot(signals[-1], w if weight_layout == "in_out" else w.T) + b)
        signals.append((ROWS | VALUES)[name if len(sums) < len(weights) else output_activation or "identity"](sums[-1]))
    return signals, sums


def forward(weights, biases, name, x):
    return passes(weights, biases, name, x)[0][-1]


def loss_gradient(weights, biases, name, x, y, step=0):
    signals, sums = passes(weights, biases, name, x)
    if loss.endswith("cross_entropy"):
        value, delta = output_loss(sums[-1], y)
    else:
        value, error = output_loss(signals[-1], y)
        delta = backward(output_activation or "identity", sums[-1], error)
    dw, db = [], []
    for layer in reversed(range(len(weights))):
        w = weights[layer].T if weight_layout == "in_out" else weights[layer]
        gradient = dot(delta.T, signals[layer])
        if l2:
            value, gradient = value + l2 / 2 * total(w * w), gradient + l2 * w
        dw.insert(0, gradient.T if weight_layout == "in_out" else gradient)
        db.insert(0, total(delta, 0)[0])
        if layer:
            delta = dot(delta, w) * SLOPES[name](sums[layer - 1])
    return value, dw, db


def gradient_step(weights, biases, name, x, y, step):
    _, dw, db = loss_gradient(weights, biases, name, x, y, step)
    new_weights = [w - step * g for w, g in zip(weights, dw, strict=True)]
    return new_weights, [b - step * g for b, g in zip(biases, db, strict=True)]


def divisor(square, epsilon, correction=1):
    if epsilon_at == "inside_root":
        return np.sqrt(square / correction + epsilon)
    if epsilon_at == "before_correction":
        return (np.sqrt(square) + epsilon) / correction**0.5
    return np.sqrt(square / correction) + epsilon


def optimise(name, parameter, gradients, settings):
    p, rate, epsilon = parameter, settings["rate"], settings.get("epsilon")
    decay, mu = settings.get("weight_decay", 0), settings.get("momentum")
    beta, beta1, beta2 = (settings.get(each) for each in ("beta", "beta1", "beta2"))
    v = m = s = np.zeros_like(p)
    for t, g in enumerate(gradients, 1):
        if name == "sgd":
            p = p - rate * (g + decay * p)
        elif name in ("momentum", "nesterov"):
            v = mu * v + g
            p = p - rate * (v if name == "momentum" else g + mu * v)
        elif name in ("adagrad", "rmsprop"):
            s = s + g * g if name == "adagrad" else beta * s + (1 - beta) * g * g
            p = p - rate * g / divisor(s, epsilon)
        else:
            p = p * (1 - rate * decay)
            m = beta1 * m + (1 - beta1) * g
            s = beta2 * s + (1 - beta2) * g * g
            p = p - rate * (m / (1 - beta1**t)) / divisor(s, epsilon, 1 - beta2**t)
    return p
