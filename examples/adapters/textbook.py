"""The network of the first chapter of many textbooks: one hidden layer, sigmoids throughout, and no biases."""

import numpy as np

activations = ["sigmoid"]
use_biases = False
activate_output = True
max_layers = 2


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def forward(weights, biases, activation, x):
    return sigmoid(sigmoid(x @ weights[0].T) @ weights[1].T)


def gradient_step(weights, biases, activation, x, y, step):
    hidden = sigmoid(x @ weights[0].T)
    output = sigmoid(hidden @ weights[1].T)
    output_delta = (output - y) * output * (1 - output)
    hidden_delta = (output_delta @ weights[1]) * hidden * (1 - hidden)
    weights[1] -= step * output_delta.T @ hidden
    weights[0] -= step * hidden_delta.T @ x
    return weights, None
