"""Where the units of a ReLU network with one input cross zero, and where its slope really changes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.network.activations import Floats
from theorems.regions.weights import Integers, dyadic, finite_rows, hidden_layer


def joints(inner_weights: ArrayLike, biases: ArrayLike, outer_weights: ArrayLike) -> Floats:
    """Each x at which the slope of Σ_k outer_weights[k]·relu(inner_weights[k]·x + biases[k]) changes, ascending.

    `inner_weights` is (D,) or (D, 1), and `outer_weights` is (D,) or (D, d′): a change in any output makes a joint.
    Whether units coincide or cancel is decided exactly. Only then is each joint rounded to the nearest float,
    so two joints within rounding of each other are equal entries, and one beyond the largest float is infinite.
    """
    inner, biases = hidden_layer(inner_weights, biases)
    if inner.shape[1] != 1:
        raise ValueError(f"joints belong to networks with one input, not {inner.shape[1]}")
    outer = finite_rows("outer weights", outer_weights, len(biases))
    units, sizes = units_by_crossing(inner[:, 0], biases)
    slopes, outer, first = np.abs(inner[units, 0]), outer[units], _starts(sizes)
    is_joint = np.count_nonzero(outer[first], axis=1) > 0
    is_shared = sizes > 1
    sharing = np.repeat(is_shared, sizes)
    is_joint[is_shared] = _sums_are_nonzero(slopes[sharing], outer[sharing], sizes[is_shared])
    return rounded_crossings(inner[units[first[is_joint]], 0], biases[units[first[is_joint]]])


@np.errstate(over="ignore", under="ignore")
def rounded_crossings(slopes: Floats, biases: Floats) -> Floats:
    """The floats nearest to the zeros of slopes·x + biases."""
    return 0 - biases / slopes  # Subtracting, rather than negating, never gives −0.


def units_by_crossing(slopes: Floats, biases: Floats) -> tuple[Integers, Integers]:
    """The units that cross zero, from left to right, and how many of them cross at each distinct point."""
    units = np.flatnonzero(slopes)
    positions = rounded_crossings(slopes[units], biases[units])
    order = np.argsort(positions)
    units, positions = units[order], positions[order]
    # Rounding never separates equal numbers, so only units with the same rounded crossing need a closer look.
    is_first = _differs_from_previous(positions[None])
    tied = np.flatnonzero(~(is_first & np.roll(is_first, -1)))
    ratios = _lowest_terms(biases[units[tied]], slopes[units[tied]])
    order = np.lexsort([*ratios, positions[tied]])
    units[tied] = units[tied[order]]
    is_first[tied] = _differs_from_previous(ratios[:, order])
    return units, np.diff(np.flatnonzero(is_first), append=len(units))


def _lowest_terms(numerators: Floats, denominators: Floats) -> Integers:
    """Rows p, q and e that write each ratio as p/q·2^e, in one way only."""
    (p, upper_exponents), (q, lower_exponents) = dyadic(numerators), dyadic(denominators)
    divisors = np.gcd(p, q) * np.sign(q)
    return np.stack([p // divisors, q // divisors, np.where(p, upper_exponents - lower_exponents, 0)])


def _sums_are_nonzero(slopes: Floats, outer: Floats, sizes: Integers) -> NDArray[np.bool_]:
    """For each run of units, whether the exact Σ slope·outer weight is nonzero for some output."""
    is_nonzero = np.zeros(len(sizes), dtype=np.bool_)
    first = _starts(sizes)
    slope_mantissas, slope_exponents = dyadic(slopes)
    for column in outer.T:
        mantissas, exponents = dyadic(column)
        exponents += slope_exponents
        exponents -= np.repeat(np.minimum.reduceat(exponents, first), sizes)
        terms = (mantissas.astype(object) * slope_mantissas) << exponents
        is_nonzero |= np.add.reduceat(terms, first) != 0
    return is_nonzero


def _starts(sizes: Integers) -> Integers:
    return np.cumsum(sizes) - sizes


def _differs_from_previous(rows: Floats | Integers) -> NDArray[np.bool_]:
    differs = np.ones(rows.shape[1], dtype=np.bool_)
    differs[1:] = (rows[:, 1:] != rows[:, :-1]).any(axis=0)
    return differs
