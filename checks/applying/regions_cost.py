"""Refusing a count of regions that would not finish, before it starts."""

from itertools import islice
from math import comb

import numpy as np
from flint import nmod_mat

from checks.errors import BadInput
from theorems.network import ShallowNetwork
from theorems.regions.arrangement import FEWEST_LINES_TO_VECTORISE
from theorems.regions.hyperplanes import Normal, cone
from theorems.regions.pencils import PRIME

DEFAULT_MOST_SECONDS = 120
MOST_INNER_WEIGHTS = 4_000_000

_LARGE_PRIME = 2**61 - 1

# Measured on one core, in nanoseconds. Integers keep the estimate from overflowing.
_PAIR_OF_LINES = 100
_ARRANGEMENT = 20_000
_VECTORISED_PLANE = 300_000

_TIME_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60))


def affordable_hyperplanes(network: ShallowNetwork, max_seconds: float) -> list[Normal]:
    """The network's distinct hyperplanes, if their regions can be counted in about that time."""
    if not max_seconds > 0:
        raise BadInput(f"the time allowed must be above 0 seconds, not {max_seconds:g}")
    size = f"{network.neurons:,} hidden units with {network.inputs:,} inputs"
    if network.inner_weights.size > MOST_INNER_WEIGHTS:
        raise BadInput(f"{size} are too large to count: the limit is {MOST_INNER_WEIGHTS:,} inner weights")
    hyperplanes = cone(network.inner_weights, network.biases)
    seconds = estimated_nanoseconds(hyperplanes) // 10**9
    if seconds > max_seconds:
        raise BadInput(
            f"{size} are too large to count exactly: it would take {_in_words(seconds)}, "
            f"and --max-seconds allows {max_seconds:g}"
        )
    return hyperplanes


def estimated_nanoseconds(hyperplanes: list[Normal]) -> int:
    """The time that `partial_counts` needs if the hyperplanes are in general position, which is the slowest."""
    rank, dimension = _ranks(hyperplanes)
    others = len(hyperplanes) - rank
    if not others or dimension < 3:
        return 0
    # Every integer in the count is a determinant of the original ones.
    bits = dimension * int(np.median([max(map(abs, normal)).bit_length() for normal in hyperplanes]))
    restrictions = dimension - 3
    pairs = comb(others + dimension, dimension - 1)
    false_suspects = 2 * comb(others + dimension, dimension) // PRIME
    entries = 3 * false_suspects + sum(
        comb(others + depth, depth + 1) * (dimension - depth + 1) for depth in range(1, restrictions + 1)
    )
    return (
        _PAIR_OF_LINES * pairs
        + _ARRANGEMENT * comb(others + restrictions, restrictions)
        + _VECTORISED_PLANE * comb(max(0, others - FEWEST_LINES_TO_VECTORISE) + restrictions, restrictions)
        + _entry(bits) * entries
    )


def _entry(bits: int) -> int:
    """Two products and a share of a greatest common divisor, for integers of that length."""
    return 700 + bits + bits**2 // 4000


def _ranks(hyperplanes: list[Normal]) -> tuple[int, int]:
    """The rank, and what is left of it without the hyperplanes that are independent of all the others."""
    echelon, rank = nmod_mat(hyperplanes, _LARGE_PRIME).transpose().rref()
    columns = range(len(hyperplanes))
    nonzero_entries = ((column for column in reversed(columns) if echelon[row, column]) for row in range(rank))
    return rank, sum(len(list(islice(row, 2))) == 2 for row in nonzero_entries)


def _in_words(seconds: int) -> str:
    if seconds > 1000 * _TIME_UNITS[0][1]:
        return "more than a thousand years"
    unit, length = next((scale for scale in _TIME_UNITS if seconds >= 2 * scale[1]), ("seconds", 1))
    return f"about {seconds // length} {unit}"
