import numpy as np
from my_notes import softmax


def cross_entropy(logits, classes):
    return -np.log(softmax(logits)[:, classes]).mean(), None
