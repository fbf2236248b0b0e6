"""Counting the regions into which the units of a ReLU layer cut the space of inputs."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import index

from flint import fmpz_mat
from numpy.typing import ArrayLike

from theorems.regions.crossings import units_by_crossing
from theorems.regions.hyperplanes import Normal, axes, cone, pivot, primitive, traces
from theorems.regions.pencils import partial_counts_in_the_plane
from theorems.regions.weights import hidden_layer

# For fewer lines than this, calling NumPy takes longer than restricting to each of them.
FEWEST_LINES_TO_VECTORISE = 8


def region_bound(inputs: int, units: int) -> int:
    """Σ_{j≤d} C(D, j): the most regions that D units can cut a space of d inputs into."""
    if inputs < 0 or units < 0:
        raise ValueError(f"the numbers of inputs and units cannot be negative, but they are {inputs} and {units}")
    units = index(units)  # A NumPy integer would overflow.
    return sum(accumulate(range(inputs), lambda binomial, j: binomial * (units - j) // (j + 1), initial=1))


def count_activation_regions(inner_weights: ArrayLike, biases: ArrayLike) -> int:
    """The exact number of open regions on which every unit ⟨inner_weights[k], x⟩ + biases[k] keeps its sign.

    `inner_weights` is (D, d), or (D,) for one input. Floats are read as the exact numbers that they are.
    Units may be parallel, repeated or constant. The time grows like C(D, d).
    """
    inner, biases = hidden_layer(inner_weights, biases)
    if inner.shape[1] == 1:
        _, sizes = units_by_crossing(inner[:, 0], biases)
        return len(sizes) + 1
    return sum(partial_counts(cone(inner, biases)))


def partial_counts(hyperplanes: list[Normal]) -> Iterator[int]:
    """Numbers that add up to the pairs of opposite regions which distinct hyperplanes through the origin make."""
    echelon, _, rank = fmpz_mat(hyperplanes).transpose().rref()
    rows = [list(map(int, row)) for row in echelon.tolist()[:rank]]
    # In the coordinates of the echelon form, `rank` of the hyperplanes are the coordinate hyperplanes.
    # One whose coordinate no other hyperplane mentions cuts every region in two.
    mentioned = [row for row in rows if sum(map(bool, row)) > 1]
    others = _oblique(primitive(list(column)) for column in zip(*mentioned, strict=True) if any(column))
    if not others:
        yield 2 ** (rank - 1)
        return
    for count in _counts(others, len(mentioned)):
        yield count * 2 ** (rank - len(mentioned))


def _counts(others: list[Normal], dimension: int) -> Iterator[int]:
    """Partial counts for the coordinate hyperplanes and the others, by deletion and restriction.

    Each further hyperplane adds as many regions as those before it cut it into.
    """
    pending = [iter([(others, dimension)])]
    while pending:
        if (arrangement := next(pending[-1], None)) is None:
            pending.pop()
            continue
        others, dimension = arrangement
        if dimension == 2:
            yield 2 + len(others)
        elif dimension == 3 and len(others) >= FEWEST_LINES_TO_VECTORISE:
            yield from partial_counts_in_the_plane(axes(dimension) + others)
        else:
            yield 2 ** (dimension - 1)
            pending.append(_restrictions(others))


def _restrictions(others: list[Normal]) -> Iterator[tuple[list[Normal], int]]:
    """On each hyperplane in turn, the traces of the coordinate hyperplanes and of those before it."""
    for count, onto in enumerate(others):
        axis = pivot(onto)
        # Every coordinate hyperplane but this one leaves a coordinate hyperplane as its trace.
        eliminated = primitive([*onto[:axis], *onto[axis + 1 :]])
        yield _oblique([eliminated, *traces(others[:count], onto)]), len(onto) - 1


def _oblique(normals: Iterable[Normal]) -> list[Normal]:
    """The distinct hyperplanes that are not coordinate hyperplanes."""
    return [normal for normal in dict.fromkeys(normals) if normal.count(0) < len(normal) - 1]
