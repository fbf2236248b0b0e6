"""Laying out which claim uses which, in columns from the lemmas on the left to the theorems on the right."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from random import Random
from statistics import fmean

import numpy as np
from scipy.optimize import isotonic_regression

from checks.results.verification import ClaimResult

NODE_WIDTH, NODE_HEIGHT = 134, 36

_COLUMN_PITCH = NODE_WIDTH + 44
_NODE_ROOM, _LANE_ROOM = NODE_HEIGHT + 10, 10
_FEWEST_COLUMNS_OF_LOOSE_CLAIMS = 2
_ATTEMPTS, _SWEEPS = 30, 4

# A claim's id and a column: its own for the claim's box, a later one for the lane that its arrows take through it.
_Place = tuple[str, int]


@dataclass(frozen=True)
class Node:
    """A claim's box, by the middle of its left side."""

    claim: ClaimResult
    x: int
    y: int

    @property
    def lines(self) -> list[str]:
        """The id, on at most two lines."""
        return textwrap.wrap(self.claim.id, 16, max_lines=2, placeholder="…")


@dataclass(frozen=True)
class Graph:
    """`arrows` are SVG paths, each from a claim to one that uses it."""

    nodes: tuple[Node, ...]
    arrows: tuple[str, ...]
    width: int
    height: int


def lay_out(claims: Sequence[ClaimResult]) -> Graph:
    """Every claim as a box, with arrows that pass between the boxes. Claims that no arrow touches stand underneath."""
    known = {claim.id for claim in claims}
    uses = {claim.id: [used for used in dict.fromkeys(claim.uses) if used in known] for claim in claims}
    columns = _columns(uses)
    routes = [
        [*((used, column) for column in range(columns[used], columns[user])), (user, columns[user])]
        for user in uses
        for used in uses[user]
    ]
    attempts = (_heights(columns, Random(seed).sample(routes, len(routes))) for seed in range(_ATTEMPTS))
    heights = min(attempts, key=lambda heights: sum(abs(heights[a] - heights[b]) for a, b in _links(routes)))
    positions = {name: (column, heights[name, column]) for name, column in columns.items() if (name, column) in heights}
    top = max(heights.values(), default=-_NODE_ROOM) + _NODE_ROOM * 3 // 2
    across = max(_FEWEST_COLUMNS_OF_LOOSE_CLAIMS, max(columns.values(), default=0) + 1)
    for place, name in enumerate([name for name in uses if name not in positions]):
        positions[name] = (place % across, top + place // across * _NODE_ROOM)
    nodes = tuple(Node(claim, positions[claim.id][0] * _COLUMN_PITCH, positions[claim.id][1]) for claim in claims)
    return Graph(
        nodes=nodes,
        arrows=tuple(_path(route, heights) for route in routes),
        width=max((node.x for node in nodes), default=0) + NODE_WIDTH,
        height=max([*heights.values(), *(node.y for node in nodes)], default=0) + _NODE_ROOM // 2,
    )


def _columns(uses: dict[str, list[str]]) -> dict[str, int]:
    """Each claim after all that it uses, and a lemma as near as it can be to its first use."""
    order = _lemmas_first(uses)
    columns: dict[str, int] = {}
    for name in order:
        columns[name] = max((columns[used] + 1 for used in uses[name]), default=0)
    later_columns: dict[str, list[int]] = defaultdict(list)
    for name in reversed(order):
        if len(later_columns[name]) > len(uses[name]):
            columns[name] = min(later_columns[name]) - 1
        for used in uses[name]:
            later_columns[used].append(columns[name])
    return columns


def _lemmas_first(uses: dict[str, list[str]]) -> list[str]:
    """An order of proof. A cycle, which only edited results can hold, loses one of its arrows."""
    while True:
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            used, user, *_ = error.args[1]
            uses[user].remove(used)


def _links(routes: list[list[_Place]]) -> list[tuple[_Place, _Place]]:
    return list(dict.fromkeys(link for route in routes for link in pairwise(route)))


def _heights(columns: dict[str, int], routes: list[list[_Place]]) -> dict[_Place, int]:
    """Sweep to and fro, moving each box and lane towards the mean height of its neighbours."""
    neighbours = defaultdict(list)
    for left, right in _links(routes):
        neighbours[left].append(right)
        neighbours[right].append(left)
    stacks = defaultdict(list)
    for place in neighbours:
        stacks[place[1]].append(place)
    heights = {place: float(rank) for rank, place in enumerate(neighbours)}
    for column in (sorted(stacks) + sorted(stacks, reverse=True)) * _SWEEPS:
        wished = {place: fmean(heights[other] for other in neighbours[place]) for place in stacks[column]}
        stack = sorted(wished, key=wished.__getitem__)
        rooms = np.array([_NODE_ROOM if columns[name] == column else _LANE_ROOM for name, _ in stack])
        packed = rooms.cumsum() - rooms / 2
        # The nearest heights that keep this order and leave each its room.
        spread = packed + isotonic_regression([wished[place] for place in stack] - packed).x
        heights.update(zip(stack, spread, strict=True))
    lowest = min(heights.values(), default=0)
    return {place: round(height - lowest) + _NODE_ROOM // 2 for place, height in heights.items()}


def _path(route: list[_Place], heights: dict[_Place, int]) -> str:
    path = f"M{route[0][1] * _COLUMN_PITCH + NODE_WIDTH} {heights[route[0]]}"
    for left, right in pairwise(route):
        start, end = left[1] * _COLUMN_PITCH + NODE_WIDTH, right[1] * _COLUMN_PITCH - 7
        middle = (start + end) // 2
        path += f"H{start}C{middle} {heights[left]} {middle} {heights[right]} {end} {heights[right]}"
    return path + "h1"
