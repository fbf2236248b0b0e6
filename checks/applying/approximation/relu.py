"""ReLU networks with few joints that stay within a tube about a polyline, and their exact distance from it."""

import numpy as np
from flint import arb

from checks.applying.approximation.polylines import Polyline
from checks.applying.functions.arguments import Progress
from theorems.approximation import relu_interpolant
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

_CANDIDATES = 24


def fit(polyline: Polyline, tube: float, progress: Progress) -> ShallowNetwork:
    """A network within `tube` of the polyline, with a neuron for each piece and its joints at polyline points."""
    indices, heights = _shortest_path(polyline, tube, progress)
    knots = polyline.points[indices]
    # Neurons face outwards from the middle, so that a steep end, as of √x, is not cancelled all along the interval.
    middle = np.abs(knots - (knots[0] + knots[-1]) / 2).argmin()
    left = relu_interpolant(-knots[middle::-1], heights[middle::-1])
    right = relu_interpolant(knots[middle:], heights[middle:])
    return ShallowNetwork(
        np.concatenate([-left.inner_weights[::-1], right.inner_weights]),
        np.concatenate([left.biases[::-1], right.biases]),
        np.concatenate([left.outer_weights[::-1], right.outer_weights]),
        right.offset,
        right.activation,
    )


def _shortest_path(polyline: Polyline, tube: float, progress: Progress) -> tuple[list[int], Floats]:
    """The corners of a path through the tube, each piece of which starts where on the last it can go furthest.

    That is Imai and Iri's rule for the fewest pieces, tried from a few places rather than from all.
    """
    points, values, _ = polyline
    # The first of equals wins, so that a linear function is met exactly.
    levels = values[0] + np.array(sorted(np.linspace(-tube, tube, _CANDIDATES + 1), key=abs))
    starts = np.zeros(len(levels), dtype=np.intp)
    indices, heights = [], []
    while True:
        best, end, slope = _furthest_line(polyline, tube, starts, levels)
        start, level = starts[best], levels[best]
        indices.append(start)
        heights.append(level)
        progress(end, len(points) - 1)
        if end == len(points) - 1:
            return [*indices, end], np.array([*heights, level + slope * (points[end] - points[start])])
        # They lie closest near the end, where the best usually is.
        starts = end - np.unique(np.geomspace(1, end - start, _CANDIDATES).round().astype(np.intp) - 1)
        levels = level + slope * (points[starts] - points[start])


def _furthest_line(polyline: Polyline, tube: float, starts: np.ndarray, levels: Floats) -> tuple[int, int, float]:
    """Which start has the line that stays longest in the tube, the last point that it reaches, and its slope."""
    points, values, _ = polyline
    first, horizon = starts.min() + 1, 32
    while True:
        ahead = slice(first, starts.max() + 1 + horizon)
        runs, rises = points[ahead] - points[starts, None], values[ahead] - levels[:, None]
        least, most = (
            extreme.accumulate(
                np.divide(rises + side * tube, runs, out=np.full_like(runs, side * np.inf), where=runs > 0), axis=1
            )
            for extreme, side in ((np.maximum, -1), (np.minimum, 1))
        )
        reaches = (least <= most).sum(axis=1)
        best = int(reaches.argmax())
        last = reaches[best] - 1
        if last + 1 < runs.shape[1] or ahead.stop >= len(points):
            break
        horizon *= 4
    slope = (least[best, last] + most[best, last]) / 2
    if last + 1 < runs.shape[1]:
        # Leaning towards where the tube goes next leaves the next piece the best start.
        slope = np.clip(rises[best, last + 1] / runs[best, last + 1], least[best, last], most[best, last])
    return best, first + last, slope


def distance(network: ShallowNetwork, polyline: Polyline) -> arb:
    """The largest distance between the two. Both are linear between polyline points, so it is at one of them."""
    facings, joints = network.inner_weights[:, 0], -network.biases * network.inner_weights[:, 0]
    if not ((np.abs(facings) == 1).all() and np.isin(joints, polyline.points).all()):
        raise ValueError("the inner weights must be ±1, and the joints at points of the polyline")
    bends: dict[float, arb] = {}
    slope, intercept = arb(0), arb(float(network.offset))
    for facing, joint, weight in zip(facings, joints.tolist(), map(arb, network.outer_weights), strict=True):
        bends[joint] = bends.get(joint, 0) + weight
        if facing < 0:
            # relu(t − x) is t − x + relu(x − t).
            slope, intercept = slope - weight, intercept + weight * joint
    largest = arb(0)
    for point, value in zip(polyline.points.tolist(), polyline.values.tolist(), strict=True):
        largest = max(largest, (slope * point + intercept - value).abs_upper())
        if point in bends:
            slope, intercept = slope + bends[point], intercept - bends[point] * point
    return largest


def largest_sum(network: ShallowNetwork, polyline: Polyline) -> arb:
    """The largest Σ|u|·relu(z) on the interval. That is convex, and so is largest at an end."""
    neurons = list(zip(network.outer_weights, network.inner_weights[:, 0], network.biases, strict=True))
    sums = (
        sum((abs(arb(u)) * (arb(v) * arb(end) + arb(b)).max(0) for u, v, b in neurons), arb(0))
        for end in polyline.points[[0, -1]]
    )
    return arb.max(*sums)
