"""Networks with one input that pass through, or step through, given points."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats


def relu_interpolant(knots: ArrayLike, values: ArrayLike) -> ShallowNetwork:
    """The ReLU network that joins the points (knots[j], values[j]) by straight lines, with a neuron for each piece.

    The knots ascend. `values` is (m,), or (m, d′) for d′ outputs.
    To the left of the knots the network is constant, and to the right its last piece goes on.
    """
    knots, values = _points(knots, values)
    slopes = (np.diff(values, axis=0).T / np.diff(knots)).T
    bends = np.diff(slopes, axis=0, prepend=0)
    return ShallowNetwork(np.ones((len(bends), 1)), -knots[:-1], bends, values[0], ACTIVATIONS["relu"])


def staircase_network(
    knots: ArrayLike,
    values: ArrayLike,
    steepness: float,
    sigmoid: Callable[[Floats], ArrayLike] = ACTIVATIONS["sigmoid"],
) -> ShallowNetwork:
    """values[0] + Σ_{j≥1} (values[j] − values[j−1])·sigmoid(steepness·(s − knots[j])), as a network in s.

    The knots ascend. `values` is (m,), or (m, d′) for d′ outputs.
    """
    knots, values = _points(knots, values)
    if not 0 < steepness < np.inf:
        raise ValueError(f"the steepness must be positive and finite, not {steepness}")
    rises = np.diff(values, axis=0)
    return ShallowNetwork(np.full((len(rises), 1), steepness), -steepness * knots[1:], rises, values[0], sigmoid)


def _points(knots: ArrayLike, values: ArrayLike) -> tuple[Floats, Floats]:
    knots, values = np.asarray(knots, dtype=np.float64), np.asarray(values, dtype=np.float64)
    if not knots.size or knots.shape != values.shape[:1] or knots.ndim != 1:
        raise ValueError(f"each knot needs one value, but their shapes are {knots.shape} and {values.shape}")
    if not (np.isfinite(knots).all() and np.isfinite(values).all() and (np.diff(knots) > 0).all()):
        raise ValueError("the knots must ascend strictly, and they and the values must be finite")
    return knots, values
