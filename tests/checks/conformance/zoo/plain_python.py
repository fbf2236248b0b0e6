"""A correct adapter in loops over Python floats, one sample at a time, which returns lists."""

import math
import random
from fractions import Fraction

activations = ["softplus"]
loss = "mean"
step_rule = "any"


def _softplus(z):
    return max(z, 0) + math.log(1 + math.exp(-abs(z)))


def _slope(z):
    return (1 + math.tanh(z / 2)) / 2


def activation(name, z):
    return tuple(map(_softplus, z.tolist()))


def activation_derivative(name, z):
    return [_slope(entry) for entry in z.tolist()]


def _sample(weights, biases, signal):
    signals, sums = [], []
    for weight, bias in zip(weights, biases, strict=True):
        signals.append(signal)
        sums.append([sum(map(float.__mul__, row, signal), b) for row, b in zip(weight, bias.tolist(), strict=True)])
        signal = list(map(_softplus, sums[-1]))
    return signals, sums


def forward(weights, biases, activation, x):
    return [_sample([weight.tolist() for weight in weights], biases, row)[1][-1] for row in x.tolist()]


def gradient_step(weights, biases, activation, x, y, step):
    old_weights, old_biases = [weight.tolist() for weight in weights], [bias.copy() for bias in biases]
    for row, target in zip(x.tolist(), y.tolist(), strict=True):
        signals, sums = _sample(old_weights, old_biases, row)
        delta = [2 * step * (output - t) / y.size for output, t in zip(sums[-1], target, strict=True)]
        for layer in reversed(range(len(weights))):
            for unit, share in enumerate(delta):
                biases[layer][unit] -= share
                weights[layer][unit] -= [share * signal for signal in signals[layer]]
            if layer:
                columns = zip(zip(*old_weights[layer], strict=True), sums[layer - 1], strict=True)
                delta = [
                    math.fsum(w * _slope(z) * d for w, d in zip(column, delta, strict=True)) for column, z in columns
                ]
    return weights, biases


def joints(weights, biases):
    units = [tuple(map(Fraction, unit)) for unit in zip(weights[0][:, 0], biases[0], weights[1][0], strict=True)]
    changes = {-b / w: 0 for w, b, _ in units if w}
    for w, b, v in units:
        if w:
            changes[-b / w] += v * abs(w)
    return sorted(joint for joint in changes if changes[joint])


def gaussian_barron_norm(d):
    norm = math.sqrt(2 / math.pi if d % 2 else math.pi / 2)
    return norm * math.prod((k + 1) / k for k in range(2 - d % 2, d, 2))


def sample_neurons(probabilities, n, seed):
    return random.Random(seed).choices(range(len(probabilities)), probabilities.tolist(), k=n)


def frank_wolfe(atoms, target, steps):
    """With an exact line search."""
    mix, point = [1.0] + [0.0] * (len(atoms) - 1), atoms[0]
    for _ in range(steps):
        best = int((atoms @ (point - target)).argmin())
        direction = atoms[best] - point
        tau = min(1, max(0, (target - point) @ direction / (direction @ direction))) if direction.any() else 0
        mix = [(1 - tau) * weight + tau * (atom == best) for atom, weight in enumerate(mix)]
        point = point + tau * direction
    return mix
