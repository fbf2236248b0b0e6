"""Sigmoid networks that stay within a tube about a polyline, and a bound in Arb on their distance from it.

They are staircases whose steps are fitted by least squares. Steps of the function's own heights would need a neuron
for every 2ε that it rises or falls; fitted ones, at several widths, need a few dozen for a smooth function.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from math import ceil, log

import numpy as np
from flint import arb, arb_poly, arb_series, ctx
from scipy.linalg import qr_multiply, solve_triangular

from checks.applying.approximation.polylines import Polyline, too_fine
from checks.applying.functions.reading import Progress
from checks.errors import BadInput
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats

MOST_NEURONS = 2500

_FIRST_CELLS = 2
# Where |Im z| ≤ 2.5, the sigmoid is analytic and at most 1/sin(2.5) in size.
_STRIP, _BOUND_IN_THE_STRIP = 2.5, 1.7


def fit(polyline: Polyline, tube: float, progress: Progress) -> ShallowNetwork:
    """Halve the cells where the error is largest, and give each new cell a step as wide as itself."""
    points, values, _ = polyline
    edges = np.linspace(points[0], points[-1], _FIRST_CELLS + 1)
    widths = np.full(_FIRST_CELLS + 2, edges[1] - edges[0])
    centres = np.append(edges - widths[0] / 2, edges[-1] + widths[0] / 2)
    troubles = points[:0]
    while len(centres) <= MOST_NEURONS:
        network = _least_squares(centres, widths, np.union1d(_across(edges, 4), troubles), polyline, tube)
        probes = np.union1d(_across(edges, 16), points)
        errors = np.abs(network(probes[:, None]) - np.interp(probes, points, values))
        progress(int((errors <= tube).sum()), len(probes))
        if errors.max() <= tube:
            return network
        # The worst go first, since a fault in one place spills into the cells about it.
        ranked = np.argsort(-errors)[: (errors > max(tube, errors.max() / 4)).sum()]
        cells, firsts = np.unique(np.searchsorted(edges[1:-1], probes[ranked]), return_index=True)
        troubles = np.append(troubles, probes[ranked[firsts]])
        halves = np.diff(edges)[cells] / 2
        if (exhausted := halves < 4 * np.spacing(np.abs(edges[cells]))).any():
            raise too_fine(edges[cells[exhausted.argmax()]])
        middles = edges[cells] + halves
        centres = np.concatenate([centres, middles - halves / 2, middles + halves / 2])
        widths, edges = np.concatenate([widths, halves, halves]), np.union1d(edges, middles)
    raise BadInput(f"reaching that error would take over {MOST_NEURONS:,} sigmoids; ask for a larger one, or for relu")


def _across(edges: Floats, parts: int) -> Floats:
    return np.linspace(edges[:-1], edges[1:], parts + 1).ravel()


def _least_squares(centres: Floats, widths: Floats, samples: Floats, polyline: Polyline, tube: float) -> ShallowNetwork:
    # A power of two multiplies without rounding, however far the interval is from the origin.
    steepness = 2 ** np.round(np.log2(1.2 / widths))
    steps = ShallowNetwork(steepness[:, None], -steepness * centres, np.zeros_like(centres), 0, ACTIVATIONS["sigmoid"])
    design = np.column_stack([steps.hidden(samples[:, None]), np.ones_like(samples)])
    level = np.median(polyline.values)
    targets = np.interp(samples, polyline.points, polyline.values) - level
    # The steps are nearly dependent. A penalty keeps their heights small, and with them the rounding of the sum.
    penalty = np.eye(len(centres) + 1) * tube / (10 * (np.ptp(polyline.values) + tube))
    rotated, triangle = qr_multiply(np.vstack([design, penalty]), np.pad(targets, (0, len(penalty))), overwrite_a=True)
    *heights, offset = solve_triangular(triangle, rotated)
    return ShallowNetwork(steps.inner_weights, steps.biases, heights, level + offset, steps.activation)


def largest_sum(network: ShallowNetwork, polyline: Polyline) -> arb:
    """At least Σ|u|·σ(z), anywhere."""
    return sum(map(arb, np.abs(network.outer_weights)), arb(0))


def distance(network: ShallowNetwork, polyline: Polyline) -> arb:
    """At least the largest distance between the two, from Taylor models of the network, which has rising neurons."""
    weights = (network.outer_weights, network.inner_weights[:, 0], network.biases)
    neurons = [tuple(map(arb, neuron)) for neuron in zip(*weights, strict=True)]
    slack = arb(polyline.distance) / 8
    # Neurons beyond this argument are taken for 0 or 1.
    saturation = (largest_sum(network, polyline) / slack).max(3).log().upper()
    spans = [(float(polyline.points[0]), float(polyline.points[-1]), arb(float(network.offset)), neurons)]
    largest = arb(0)
    while spans:
        start, end, constant, neurons = spans.pop()
        constant += sum(u for u, v, b in neurons if v * start + b > saturation)
        neurons = [(u, v, b) for u, v, b in neurons if not (v * start + b > saturation or v * end + b < -saturation)]
        if all(v * (arb(end) - start) < 2 for _, v, _ in neurons):
            model = _taylor_model(neurons, start, end, slack) + constant
            largest = max(largest, _distance_of_model(model, start, end, polyline, slack))
        elif start < (middle := (start + end) / 2) < end:
            spans += [(start, middle, constant, neurons), (middle, end, constant, neurons)]
        else:
            raise too_fine(start)
    # One slack is for the saturated neurons, one for the Taylor remainder and one for the gaps between points.
    return largest + 3 * slack


def _taylor_model(neurons: list[tuple[arb, ...]], start: float, end: float, slack: arb) -> arb_poly:
    """The neurons' sum to within the slack, in the variable that runs from −1 to 1 over the span."""
    middle, half = (arb(start) + end) / 2, (arb(end) - start) / 2
    # Each argument moves by less than 1, so by Cauchy's estimate the coefficients fall by _STRIP at every order.
    remainder = sum((abs(u) for u, _, _ in neurons), arb(0)) * _BOUND_IN_THE_STRIP * _STRIP / (_STRIP - 1)
    order = ceil(float((remainder / slack).max(2).log().upper()) / log(_STRIP)) + 1
    with _series_length(order):
        terms = (u / (1 + (-arb_series([v * middle + b, v * half])).exp()) for u, v, b in neurons)
        return arb_poly(sum(terms, arb_series([])).coeffs())


@contextmanager
def _series_length(length: int) -> Iterator[None]:
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


def _distance_of_model(model: arb_poly, start: float, end: float, polyline: Polyline, slack: arb) -> arb:
    """The largest distance at points so close that between them the model is within the slack of its chord."""
    points, values, _ = polyline
    middle, half = (arb(start) + end) / 2, (arb(end) - start) / 2
    curvature = sum((abs(number) for number in model.derivative().derivative().coeffs()), arb(0))
    parts_in_a_unit = (curvature / (8 * slack)).sqrt().upper()
    around = slice(np.searchsorted(points, start, "right") - 1, np.searchsorted(points, end) + 1)
    corners = [
        ((point - middle) / half, arb(value))
        for point, value in zip(points[around].tolist(), values[around].tolist(), strict=True)
    ]
    largest = arb(0)
    for (left, height), (right, next_height) in pairwise(corners):
        slope, first, last = (next_height - height) / (right - left), left.max(-1), right.min(1)
        parts = int(float(((last - first) * parts_in_a_unit).upper())) + 1
        for part in range(parts + 1):
            place = first + (last - first) * part / parts
            largest = max(largest, (model(place) - height - slope * (place - left)).abs_upper())
    return largest
