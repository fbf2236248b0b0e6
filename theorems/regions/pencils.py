"""Counting the regions that lines make in the projective plane, by finding where three or more of them meet.

Lines that meet in a point also meet modulo a prime. So machine integers rule out nearly every triple, with no
rounding to account for, and only the rest is decided in integers of any length.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from theorems.network.blocks import row_blocks
from theorems.regions.hyperplanes import Normal, traces
from theorems.regions.weights import Integers

# Small enough for a table of inverses.
PRIME = 1_048_573
PRIMITIVE_ROOT = 2


def partial_counts_in_the_plane(lines: list[Normal]) -> Iterator[int]:
    """Numbers that add up to the regions of distinct lines.

    There is one region, and one more for each pair of lines, less C(m, 2) for each point on m + 1 of them.
    The lines through a point are its pencil. It is counted at its last line, and then known to the others.
    """
    yield 1
    residues = (np.array(lines, dtype=object) % PRIME).astype(np.int64)
    known: defaultdict[int, list[list[int]]] = defaultdict(list)
    for block in row_blocks(len(lines), len(lines)):
        lasts = np.arange(len(lines))[::-1][block]
        yield int(lasts.sum())
        for last, suspects in _suspects(residues, lasts):
            pencils = _pencils(lines, last, suspects.difference(*known.pop(last, ())))
            for pencil in pencils:
                for line in pencil:
                    known[line].append(pencil)
            yield -sum(comb(len(pencil), 2) for pencil in pencils)


def _pencils(lines: list[Normal], last: int, earlier: set[int]) -> Iterable[list[int]]:
    """The earlier lines, grouped by the exact point at which they meet the last."""
    pencils = defaultdict(list)
    for line, point in zip(earlier, traces([lines[line] for line in earlier], lines[last]), strict=True):
        pencils[point].append(line)
    return pencils.values()


def _suspects(residues: Integers, lasts: Integers) -> Iterator[tuple[int, set[int]]]:
    """Each of the last lines on which earlier lines may meet one another, with those lines."""
    positions = _positions(residues, lasts)
    ordered = np.sort(positions)
    is_repeated = ordered[:, 1:] == ordered[:, :-1]
    for row in np.flatnonzero(is_repeated.any(axis=1)):
        repeated = ordered[row, 1:][is_repeated[row]]
        is_suspect = repeated.take(np.searchsorted(repeated, positions[row]), mode="clip") == positions[row]
        yield int(lasts[row]), set(np.flatnonzero(is_suspect).tolist())


def _positions(residues: Integers, lasts: Integers) -> Integers:
    """Where each earlier line meets each of the last, as a residue p/q. Each other line gets a number of its own."""
    lines, others = residues[lasts], residues[: lasts[0]].T
    rows, columns, axis = np.arange(len(lasts)), np.arange(lasts[0]), lines.argmax(axis=1)
    p, q = (
        _reduced(others[kept] * lines[rows, axis, None] - others[axis] * lines[rows, kept, None])
        for kept in (axis - 1, axis - 2)
    )
    positions = np.where(q, _reduced(p * _inverses()[q]), PRIME)
    is_earlier = columns < lasts[:, None]
    # A line that equals the last modulo the prime could meet it anywhere, so that every line is a suspect.
    positions[((p + q == 0) & is_earlier).any(axis=1)] = PRIME
    return np.where(is_earlier, positions, ~columns)


def _reduced(values: Integers) -> Integers:
    # NumPy vectorises division by a constant, but not the remainder.
    return values - values // PRIME * PRIME


@cache
def _inverses() -> NDArray[np.int32]:
    """The inverse of each nonzero residue. By Fermat, the powers of a primitive root read backwards are inverses."""
    powers = np.ones(1, dtype=np.int64)
    while len(powers) < PRIME:
        powers = np.append(powers, _reduced(powers * pow(PRIMITIVE_ROOT, len(powers), PRIME)))
    inverses = np.zeros(PRIME, dtype=np.int32)
    inverses[powers[:PRIME]] = powers[:PRIME][::-1]
    return inverses
