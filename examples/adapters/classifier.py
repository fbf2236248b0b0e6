"""A NumPy classifier with Adam, as its author would write it, and below it the few lines that adapt it."""

import numpy as np


class Classifier:
    """Dense layers with ReLU, computed as x @ W + b, and a softmax with cross-entropy."""

    def __init__(self, weights, biases, penalty):
        self.weights, self.biases, self.penalty = weights, biases, penalty

    def log_probabilities(self, x):
        self.inputs = [x]
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            self.inputs.append(np.maximum(self.inputs[-1] @ weight + bias, 0))
        logits = self.inputs[-1] @ self.weights[-1] + self.biases[-1]
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))

    def loss_and_gradients(self, x, classes):
        samples, log_probabilities = np.arange(len(x)), self.log_probabilities(x)
        total = -log_probabilities[samples, classes].mean()
        error = np.exp(log_probabilities)
        error[samples, classes] -= 1
        error /= len(x)
        weight_gradients, bias_gradients = [], []
        for weight, signal in zip(self.weights[::-1], self.inputs[::-1], strict=True):
            total += self.penalty / 2 * np.sum(weight**2)
            weight_gradients.insert(0, signal.T @ error + self.penalty * weight)
            bias_gradients.insert(0, error.sum(axis=0))
            error = (error @ weight.T) * (signal > 0)
        return total, weight_gradients, bias_gradients


class Adam:
    def __init__(self, rate):
        self.rate, self.steps, self.mean, self.square = rate, 0, 0, 0

    def step(self, parameter, gradient):
        self.steps += 1
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.999 * self.square + 0.001 * gradient**2
        root = np.sqrt(self.square / (1 - 0.999**self.steps))
        parameter -= self.rate * self.mean / (1 - 0.9**self.steps) / (root + 1e-8)


dtypes = ["float64", "float32"]
loss = "cross_entropy"
labels = "indices"
output_activation = "softmax"
weight_layout = "in_out"
l2 = 1e-3
optimisers = {"adam": {"beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}}


def forward(weights, biases, activation, x):
    return np.exp(Classifier(weights, biases, l2).log_probabilities(x))


def loss_gradient(weights, biases, activation, x, y):
    return Classifier(weights, biases, l2).loss_and_gradients(x, y)


def optimise(name, parameter, gradients, settings):
    optimiser = Adam(settings["rate"])
    for gradient in gradients:
        optimiser.step(parameter, gradient)
    return parameter
