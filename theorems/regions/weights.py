"""The float weights of a layer, read as the exact numbers that they are."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.network.activations import Floats

Integers: TypeAlias = NDArray[np.int64]

MANTISSA_BITS = 53


def finite_rows(name: str, values: ArrayLike, units: int) -> Floats:
    """A matrix with a row for each unit. A vector is read as one column."""
    array = np.asarray(values, dtype=np.float64)
    if array.shape[:1] != (units,) or array.ndim > 2:
        raise ValueError(f"the {name} must have a row for each of the {units} units, but their shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"the {name} must be finite")
    return array if array.ndim == 2 else array[:, None]


def hidden_layer(inner_weights: ArrayLike, biases: ArrayLike) -> tuple[Floats, Floats]:
    """The inner weights as (D, d) and the biases as (D,)."""
    units = np.size(biases)
    return finite_rows("inner weights", inner_weights, units), finite_rows("biases", biases, units).ravel()


def dyadic(values: Floats) -> tuple[Integers, Integers]:
    """Integers m and e with values = m·2^e, where m is odd or zero."""
    fractions, exponents = np.frexp(values)
    mantissas = np.ldexp(fractions, MANTISSA_BITS).astype(np.int64)
    trailing_zeros = np.bitwise_count((mantissas & -mantissas) - 1).astype(np.int64)
    return mantissas >> trailing_zeros, exponents + trailing_zeros - MANTISSA_BITS
