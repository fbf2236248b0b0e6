import numpy as np


def softmax(z):
    exponentials = np.exp(z - z.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def cross_entropy(logits, classes):
    chosen = np.eye(logits.shape[1])[classes]
    losses = np.logaddexp.reduce(logits, axis=1) - (chosen * logits).sum(axis=1)
    return losses.mean(), softmax(logits) - chosen
