"""Hyperplanes through the origin, each named by one vector of integers."""

from collections.abc import Iterable, Iterator
from math import gcd
from typing import TypeAlias

import numpy as np

from theorems.network.activations import Floats
from theorems.regions.weights import dyadic

Normal: TypeAlias = tuple[int, ...]
"""Integers without a common factor, of which the first that is not zero is positive."""


def primitive(vector: list[int]) -> Normal:
    """The name of the hyperplane that is perpendicular to a nonzero vector."""
    divisor = gcd(*vector) if next(filter(None, vector)) > 0 else -gcd(*vector)
    return tuple([entry // divisor for entry in vector])


def cone(inner_weights: Floats, biases: Floats) -> list[Normal]:
    """The hyperplane t = 0 and the distinct hyperplanes b·t + ⟨w, x⟩ = 0, in the space of (t, x).

    The slice t = 1 is the space of inputs, so each region of the network appears twice: for t > 0 and for t < 0.
    """
    rows = np.column_stack([biases, inner_weights])
    mantissas, exponents = dyadic(np.vstack([np.eye(1, rows.shape[1]), rows[rows.any(axis=1)]]))
    integers = mantissas.astype(object) << (exponents - exponents.min(axis=1, keepdims=True))
    return list(dict.fromkeys(map(primitive, integers.tolist())))


def traces(normals: Iterable[Normal], onto: Normal) -> Iterator[Normal]:
    """Where other hyperplanes meet `onto`, on which the coordinates are all but the one at `pivot(onto)`."""
    axis = pivot(onto)
    for normal in normals:
        trace = [entry * onto[axis] - other * normal[axis] for entry, other in zip(normal, onto, strict=True)]
        del trace[axis]
        yield primitive(trace)


def pivot(normal: Normal) -> int:
    """The first coordinate that the hyperplane's equation can be solved for."""
    return normal.index(next(filter(None, normal)))


def axes(dimension: int) -> list[Normal]:
    """The coordinate hyperplanes."""
    return list(map(tuple, np.eye(dimension, dtype=int).tolist()))
