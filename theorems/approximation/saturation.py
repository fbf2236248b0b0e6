"""Sigmoids of every kind that the theorems allow: smooth, slow to saturate, piecewise linear and discontinuous."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from theorems.network import ACTIVATIONS
from theorems.network.activations import Floats

Sigmoid: TypeAlias = Callable[[Floats], ArrayLike]


def threshold(z: Floats) -> Floats:
    """The discontinuous sigmoid: 0 below 0, and 1 from there on."""
    return np.heaviside(z, 1)


def ramp(z: Floats) -> Floats:
    """relu(z) − relu(z − 1)."""
    return np.clip(z, 0, 1)


SIGMOIDS: dict[str, Sigmoid] = {
    "logistic": ACTIVATIONS["sigmoid"],
    "arctan": ACTIVATIONS["arctan"],
    "ramp": ramp,
    "threshold": threshold,
}


def tails(sigmoid: Sigmoid, reach: ArrayLike) -> Floats:
    """1 − σ(reach) + σ(−reach): how much of its rise a sigmoid makes farther than that from 0."""
    reach = np.asarray(reach, dtype=np.float64)
    return 1 - np.asarray(sigmoid(reach), dtype=np.float64) + np.asarray(sigmoid(-reach), dtype=np.float64)
