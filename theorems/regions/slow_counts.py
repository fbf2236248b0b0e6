"""Counts of regions by other methods than the kernel's, in rationals. A row is a unit's weights, then its bias."""

from fractions import Fraction
from itertools import combinations

from flint import fmpz_mat


def count_by_whitney(rows: list[list[float]]) -> int:
    """Σ (−1)^(size − rank) over the sets of hyperplanes that have a point in common."""
    scale = max(Fraction(entry).denominator for row in rows for entry in row)
    hyperplanes = [[int(Fraction(entry) * scale) for entry in row] for row in rows if any(row[:-1])]
    count = 1
    for size in range(1, len(hyperplanes) + 1):
        for chosen in combinations(hyperplanes, size):
            rank = fmpz_mat([row[:-1] for row in chosen]).rank()
            have_a_common_point = rank == fmpz_mat(chosen).rank()
            if have_a_common_point:
                count += (-1) ** (size - rank)
    return count


def count_by_euler(rows: list[list[int]]) -> int:
    """One region, and for each new line one more than the distinct points at which it meets earlier lines."""
    lines = {tuple(Fraction(entry, next(filter(None, row))) for entry in row): row for row in rows if any(row[:2])}
    earlier: list[list[int]] = []
    count = 1
    for a, b, c in lines.values():
        # The coordinate along the line, up to a factor, of each point in which it meets another.
        along = {
            Fraction(c * (a * p + b * q) - r * (a * a + b * b), a * q - b * p) for p, q, r in earlier if a * q != b * p
        }
        count += len(along) + 1
        earlier.append([a, b, c])
    return count
