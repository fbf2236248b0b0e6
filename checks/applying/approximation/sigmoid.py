"""Sigmoid networks that stay within a tube about a polyline, and a bound in Arb on their distance from it.

They are staircases whose steps are fitted by least squares. Steps of the function's own heights would need a neuron
for every 2ε that it rises or falls; fitted ones, at several widths, need a few dozen for a smooth function.
"""

from itertools import pairwise
from math import log

import numpy as np
from flint import arb, arb_poly, arb_series, ctx
from scipy.linalg import lapack, solve_triangular

from checks.applying.approximation.polylines import Polyline, too_fine
from checks.applying.functions.arguments import Progress
from checks.applying.functions.intervals import rounded_up
from checks.errors import BadInput
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats

MOST_NEURONS = 2500

_FIRST_CELLS = 2
_QR_BLOCK = 64
_RUN = 512
_NEGLIGIBLE = 1e-20
# Where |Im z| ≤ 2.5 or |Re z| ≥ 1, the sigmoid is analytic and at most 1/sin(2.5) in size.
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
        errors = np.abs(_values(network, probes) - np.interp(probes, points, values))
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


def _values(network: ShallowNetwork, points: Floats) -> Floats:
    """The values at ascending points. Over a short run of them, most steps are 0 or 1 and need no evaluating."""
    u, v, b = network.outer_weights, network.inner_weights[:, 0], network.biases
    values = []
    for run in np.array_split(points, len(points) // _RUN + 1):
        risen = v * run[0] + b > -log(_NEGLIGIBLE)
        rising = ~risen & (v * run[-1] + b > log(_NEGLIGIBLE))
        values.append(network.activation(np.outer(run, v[rising]) + b[rising]) @ u[rising] + u[risen].sum())
    return np.asarray(np.concatenate(values) + network.offset)


def _across(edges: Floats, parts: int) -> Floats:
    return np.linspace(edges[:-1], edges[1:], parts + 1).ravel()


def _least_squares(centres: Floats, widths: Floats, samples: Floats, polyline: Polyline, tube: float) -> ShallowNetwork:
    # A power of two multiplies without rounding, however far the interval is from the origin.
    steepness = 2 ** np.round(np.log2(1.2 / widths))
    steps = ShallowNetwork(steepness[:, None], -steepness * centres, np.zeros_like(centres), 0, ACTIVATIONS["sigmoid"])
    design = np.column_stack([steps.hidden(samples[:, None]), np.ones_like(samples)])
    # Products of smaller numbers underflow, which is slow.
    design[design < _NEGLIGIBLE] = 0
    level = np.median(polyline.values)
    targets = np.interp(samples, polyline.points, polyline.values) - level
    # The steps are nearly dependent. A penalty keeps their heights small, and with them the rounding of the sum.
    penalty = np.eye(len(centres) + 2) * tube / (10 * (np.ptp(polyline.values) + tube))
    # This is the QR factorisation of a triangle on top of a rectangle.
    triangle, *_ = lapack.dtpqrt(0, min(_QR_BLOCK, len(penalty)), penalty, np.column_stack([design, targets]))
    *heights, offset = solve_triangular(triangle[:-1, :-1], triangle[:-1, -1])
    return ShallowNetwork(steps.inner_weights, steps.biases, heights, level + offset, steps.activation)


def largest_sum(network: ShallowNetwork, polyline: Polyline) -> arb:
    """At least Σ|u|·σ(z), anywhere."""
    return sum(map(arb, np.abs(network.outer_weights)), arb(0))


def distance(network: ShallowNetwork, polyline: Polyline) -> arb:
    """At least the largest distance between the two, from Taylor models of the network, which has rising neurons.

    The interval is halved again and again, and each neuron joins the model as soon as it is smooth over the span.
    A model is a polynomial in the variable that runs from −1 to 1 over its span.
    """
    weights = (network.outer_weights, network.inner_weights[:, 0], network.biases)
    neurons = [tuple(map(arb, neuron)) for neuron in zip(*weights, strict=True)]
    slack, bulge = arb(polyline.distance) / 32, arb(polyline.distance) / 2
    excess = (largest_sum(network, polyline) / slack).max(3)
    # Neurons beyond this argument are taken for 0 or 1.
    saturation = excess.log().upper()
    # A smooth neuron's coefficients fall by _STRIP at every order.
    order = int(float((excess * _BOUND_IN_THE_STRIP * _STRIP / (_STRIP - 1)).log()) / log(_STRIP)) + 2
    spans = [(arb(polyline.points[0]), arb(polyline.points[-1]), arb_poly([float(network.offset)]), neurons)]
    largest = arb(0)
    while spans:
        start, end, model, neurons = spans.pop()
        middle, half, rough = (start + end) / 2, (end - start) / 2, []
        for u, v, b in neurons:
            argument, swing = v * middle + b, v * half
            if abs(argument) - swing > saturation:
                model += u if argument > 0 else 0
            elif swing * _STRIP < _radius(argument):
                model += u * _taylor(argument, swing, order)
            else:
                rough.append((u, v, b))
        if rough:
            left, right = (model(arb_poly([side / 2, 0.5])) for side in (-1, 1))
            spans += [(start, middle, left, rough), (middle, end, right, rough)]
        else:
            largest = max(largest, _distance_of_model(model, middle, half, polyline, bulge))
    # One slack is for the saturated neurons, and one for the Taylor remainders.
    return largest + 2 * slack + bulge


def _radius(argument: arb) -> arb:
    """That of a disc about the argument in which the sigmoid is analytic and at most _BOUND_IN_THE_STRIP."""
    return ((abs(argument) - 1).max(0) ** 2 + _STRIP**2).sqrt()


def _taylor(argument: arb, slope: arb, order: int) -> arb_poly:
    """The first terms of σ(argument + slope·t)."""
    cap, ctx.cap = ctx.cap, order
    try:
        # Each order gains little more than a bit, and short numbers multiply much faster.
        with ctx.workprec(2 * order + 10):
            return arb_poly((1 / (1 + arb_series([-argument, -slope]).exp())).coeffs())
    finally:
        ctx.cap = cap


def _distance_of_model(model: arb_poly, middle: arb, half: arb, polyline: Polyline, bulge: arb) -> arb:
    """The largest distance at points so close that between them the model is within `bulge` of its chord."""
    points, values, _ = polyline
    start, end = -rounded_up(half - middle), rounded_up(middle + half)
    curvature = sum((abs(number) for number in model.derivative().derivative().coeffs()), arb(0))
    parts_in_a_unit = (curvature / (8 * bulge)).sqrt().upper()
    around = slice(max(0, np.searchsorted(points, start, "right") - 1), np.searchsorted(points, end) + 1)
    corners = [
        ((point - middle) / half, arb(value))
        for point, value in zip(points[around].tolist(), values[around].tolist(), strict=True)
    ]
    errors = []
    for (left, height), (right, next_height) in pairwise(corners):
        slope, first, last = (next_height - height) / (right - left), left.max(-1), right.min(1)
        parts = int(float(((last - first) * parts_in_a_unit).upper())) + 1
        # Each gap ends where the next starts, so only the last needs its end.
        for part in range(parts + (right is corners[-1][0])):
            place = first + (last - first) * part / parts
            errors.append((model(place) - height - slope * (place - left)).abs_upper())
    return max(errors)
