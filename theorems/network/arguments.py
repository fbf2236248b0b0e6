"""Refusing senseless arguments."""

import numpy as np
from numpy.typing import ArrayLike

from theorems.network.activations import Floats


def finite(name: str, value: ArrayLike) -> Floats:
    """The value as floats, none of them infinite or NaN."""
    floats = np.asarray(value, dtype=np.float64)
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} must be finite")
    return floats


def nonnegative(name: str, value: ArrayLike) -> Floats:
    """The value as finite floats, none of them below zero."""
    floats = finite(name, value)
    if (floats < 0).any():
        raise ValueError(f"{name} must not be negative")
    return floats


def positive(name: str, value: ArrayLike) -> Floats:
    """The value as finite floats above zero."""
    floats = finite(name, value)
    if (floats <= 0).any():
        raise ValueError(f"{name} must be positive")
    return floats


def counting(name: str, value: ArrayLike) -> Floats:
    """The value as floats, each of them one of 1, 2, 3, ..."""
    floats = positive(name, value)
    if (floats % 1).any():
        raise ValueError(f"{name} must be a whole number")
    return floats


def law(probabilities: ArrayLike) -> Floats:
    """The probabilities as a vector of floats that are not negative, and sum to one up to rounding."""
    floats = nonnegative("the probabilities", probabilities)
    if floats.ndim != 1 or not np.isclose(floats.sum(), 1):
        raise ValueError("the probabilities must be a list of numbers that sum to 1")
    normalised: Floats = floats / floats.sum()
    return normalised
