"""scikit-learn's MLPRegressor. Its known faults are in with_sklearn.expected.txt."""

import numpy as np
from sklearn.neural_network import MLPRegressor

NAMES = {"identity": "identity", "relu": "relu", "sigmoid": "logistic", "tanh": "tanh"}

activations = list(NAMES)
dtypes = ["float64", "float32"]
loss = "half_mean_all"


def _model(weights, biases, activation):
    model = MLPRegressor(activation=NAMES[activation], alpha=0)
    model.coefs_, model.intercepts_ = [weight.T for weight in weights], biases
    model.n_layers_, model.out_activation_ = len(weights) + 1, "identity"
    return model


def forward(weights, biases, activation, x):
    return _model(weights, biases, activation).predict(x).reshape(len(x), -1)


def loss_gradient(weights, biases, activation, x, y):
    # No public method gives the gradient that `fit` follows.
    signals, deltas, weight_gradients, bias_gradients = ([None] * len(weights) for _ in range(4))
    model = _model(weights, biases, activation)
    error, _, _ = model._backprop(x, y, None, [x, *signals], deltas, weight_gradients, bias_gradients)
    return error, list(map(np.transpose, weight_gradients)), bias_gradients
