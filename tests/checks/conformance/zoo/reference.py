"""A correct adapter for the whole contract, which computes in the dtype it is given. The zoo edits its text."""

import math

import numpy as np

activations = ["tanh"]
dtypes = ["float64"]
loss = "half_sum"
activate_output = False
memory = {}


def sigmoid(z):
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def cdf(z):
    return (np.vectorize(math.erfc)(z.astype(float) / -math.sqrt(2)) / 2).astype(z.dtype)


def inner(z):
    return math.sqrt(2 / math.pi) * (z + 0.044715 * z**3)


def gelu_tanh_slope(z):
    z = np.clip(z, -12, 12)
    t = np.tanh(inner(z))
    return (1 + t) / 2 + z / 2 * (1 - t * t) * math.sqrt(2 / math.pi) * (1 + 3 * 0.044715 * z * z)


VALUES = {
    "identity": lambda z: z,
    "square": lambda z: z * z,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.where(z > 0, z, 0.01 * z),
    "elu": lambda z: np.where(z > 0, z, np.expm1(z)),
    "sigmoid": sigmoid,
    "arctan": lambda z: np.arctan(z) / math.pi + 0.5,
    "tanh": np.tanh,
    "softplus": lambda z: np.logaddexp(0, z),
    "silu": lambda z: z * sigmoid(z),
    "gelu": lambda z: z * cdf(z),
    "gelu_tanh": lambda z: z / 2 * (1 + np.tanh(inner(z))),
}
SLOPES = {
    "identity": np.ones_like,
    "square": lambda z: 2 * z,
    "relu": lambda z: (z > 0).astype(z.dtype),
    "leaky_relu": lambda z: np.where(z > 0, 1, 0.01).astype(z.dtype),
    "elu": lambda z: np.exp(np.minimum(z, 0)),
    "sigmoid": lambda z: sigmoid(z) * (1 - sigmoid(z)),
    "arctan": lambda z: 1 / (1 + z * z) / math.pi,
    "tanh": lambda z: 1 - np.tanh(z) ** 2,
    "softplus": sigmoid,
    "silu": lambda z: sigmoid(z) * (1 + z * (1 - sigmoid(z))),
    "gelu": lambda z: cdf(z) + z * np.exp(-z * z / 2) / math.sqrt(2 * math.pi),
    "gelu_tanh": gelu_tanh_slope,
}


def activation(name, z):
    return VALUES[name](z)


def activation_derivative(name, z):
    return SLOPES[name](z)


def dot(left, right):
    return left @ right


def passes(weights, biases, name, x):
    signals, slopes = [x], []
    for layer, (w, b) in enumerate(zip(weights, biases, strict=True)):
        z = dot(signals[-1], w.T) + b
        is_activated = activate_output or layer < len(weights) - 1
        signals.append(VALUES[name](z) if is_activated else z)
        slopes.append(SLOPES[name](z) if is_activated else 1)
    return signals, slopes


def forward(weights, biases, name, x):
    return passes(weights, biases, name, x)[0][-1]


def loss_gradient(weights, biases, name, x, y, step=0):
    signals, slopes = passes(weights, biases, name, x)
    residual = signals[-1] - y
    scale = {"half_sum": 1, "sum": 2, "half_mean": 1 / len(y), "mean": 2 / y.size, "half_mean_all": 1 / y.size}[loss]
    total = scale * np.sum(residual**2) / 2
    delta, dw, db = scale * residual, [], []
    for layer in reversed(range(len(weights))):
        delta = delta * slopes[layer]
        dw.insert(0, dot(delta.T, signals[layer]))
        db.insert(0, delta.sum(axis=0))
        delta = dot(delta, weights[layer])
    return total, dw, db


def gradient_step(weights, biases, name, x, y, step):
    _, dw, db = loss_gradient(weights, biases, name, x, y, step)
    new_weights = [w - step * g for w, g in zip(weights, dw, strict=True)]
    new_biases = [b - step * g for b, g in zip(biases, db, strict=True)]
    return new_weights, new_biases


def joints(weights, biases):
    changes = {}
    for w, b, v in zip(weights[0][:, 0], biases[0], weights[1][0], strict=True):
        if w != 0:
            changes[-b / w] = changes.get(-b / w, 0) + v * abs(w)
    return sorted(joint for joint, change in changes.items() if change != 0)


def gaussian_barron_norm(d):
    return math.sqrt(2) * math.exp(math.lgamma((d + 1) / 2) - math.lgamma(d / 2))


def sobolev_constant(d, s):
    if s <= d / 2 + 1:
        return math.inf
    logarithm = d / 2 * math.log(math.pi) + math.log(d / 2) + math.lgamma(s - d / 2 - 1) - math.lgamma(s)
    return math.exp(logarithm / 2)


def sample_neurons(p, n, seed):
    rng = np.random.default_rng(seed)
    uniform = rng.random(n)
    return np.searchsorted(np.cumsum(p) / np.cumsum(p)[-1], uniform, side="right")


def frank_wolfe(atoms, target, steps):
    mix = np.eye(len(atoms))[0]
    for k in range(steps):
        scores = atoms @ (mix @ atoms - target)
        best, tau = np.argmin(scores), 2 / (k + 2)
        mix = (1 - tau) * mix
        mix[best] += tau
    return mix
