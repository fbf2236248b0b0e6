"""The numbers behind the pictures of a network's regions. They are floats: only the counts are exact."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from checks.formats.models.saved import SavedModel
from checks.results.figures import Curve, Plot
from checks.results.regions import Plane
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats
from theorems.regions import region_bound
from theorems.regions.crossings import rounded_crossings

MOST_JOINTS_MARKED = 200
MOST_JOINTS_NAMED = 3
MOST_OUTPUTS_DRAWN = 4
MOST_LINES_DRAWN = 2000
LINES_THAT_SET_THE_WINDOW = 100
POINTS_ON_A_CURVE = 400
WIDTHS_DRAWN = 40

# Among more points than this, a few lie so far out that showing them would hide the rest.
MOST_POINTS_ALL_SHOWN = 15
FARTHEST_POINT = 1e100

# The window reaches this far at most, in radii of the densest half of the points.
RADII_SHOWN = 10
POINTS_THAT_FIND_THE_BULK = 200


@np.errstate(all="ignore")
def graph_plot(saved: SavedModel, joints: Floats) -> Plot:
    """The outputs of a network with one input, with its joints."""
    low, high = _window(_bulk(joints[:, None])[:, 0])
    shown = joints[(low < joints) & (joints < high)]
    marked = shown if len(shown) <= MOST_JOINTS_MARKED else shown[:0]
    x = np.union1d(marked, np.linspace(low, high, 2 if len(marked) == len(shown) else POINTS_ON_A_CURVE))
    outputs = saved.after(_outputs(saved.network, saved.before(x))).T
    drawn = outputs[:MOST_OUTPUTS_DRAWN]
    labels = ["network"] if len(outputs) == 1 else [f"output {index + 1}" for index in range(len(drawn))]
    curves = [_curve(label, x, y) for label, y in zip(labels, drawn, strict=True)]
    if len(marked):
        points = np.tile(marked, len(drawn)), drawn[:, np.searchsorted(x, marked)].ravel()
        curves.append(replace(_curve("joints", *points), style="points"))
    remarks = {
        "The slope changes at the joints and nowhere else.": True,
        f"{len(shown):,} of the {len(joints):,} joints lie in this window.": len(shown) < len(joints),
        "They are too many to mark.": len(marked) < len(shown),
        **dict.fromkeys(_left_out(joints[joints <= low][::-1], "left"), True),
        **dict.fromkeys(_left_out(joints[joints >= high], "right"), True),
        f"The first {len(drawn)} of the {len(outputs):,} outputs are drawn.": len(drawn) < len(outputs),
    }
    caption = " ".join(remark for remark, applies in remarks.items() if applies)
    return Plot(
        title="The network and its joints", x_label="x", y_label="output", curves=tuple(curves), caption=caption
    )


def _left_out(joints: Floats, side: str) -> Iterator[str]:
    """Where the joints on one side of the window are, given the nearest first."""

    def place(joint: float) -> str:
        return f"{joint:.6g}".replace("-", "−") if math.isfinite(joint) else "a value beyond the largest float"

    if len(joints) > MOST_JOINTS_NAMED:
        yield f"To the {side} lie {len(joints):,} more, from {place(joints[0])} to {place(joints[-1])}."
    elif len(joints):
        yield f"To the {side}, the slope also changes at {' and '.join(map(place, joints))}."


@np.errstate(all="ignore")
def plane(saved: SavedModel) -> Plane:
    """The boundaries of the first units of a network with two inputs, in a window on where they cross."""
    inner, biases = saved.network.inner_weights, saved.network.biases
    normals = inner * saved.before.scale
    lines = (
        np.column_stack([normals, biases + (inner * saved.before.shift).sum(axis=1)]) / np.hypot(*normals.T)[:, None]
    )
    lines = lines[(np.abs(lines) < FARTHEST_POINT).all(axis=1)][:MOST_LINES_DRAWN]
    points = crossings(lines[:LINES_THAT_SET_THE_WINDOW])
    # Lines that never cross are shown where they pass nearest to the origin.
    x, y = _bulk(points if len(points) else -lines[:, :2] * lines[:, 2:]).T
    return Plane(lines=tuple(map(tuple, lines.tolist())), x_range=_window(x), y_range=_window(y))


def crossings(lines: Floats) -> Floats:
    """The point where each pair of lines meets, unless they are all but parallel."""
    first, second = np.triu_indices(len(lines), k=1)
    points = np.cross(lines[first], lines[second])
    points = points[np.abs(points[:, 2]) > 1e-9]
    return points[:, :2] / points[:, 2:]


def bound_plot(inputs: int, units: int, regions: int) -> Plot:
    """The count beside the bound for each width up to the network's."""
    widths = np.unique(np.linspace(0, units, min(units, WIDTHS_DRAWN) + 1, dtype=int)).tolist()
    bounds = [region_bound(inputs, width) for width in widths]
    is_huge = bounds[-1] > FARTHEST_POINT
    height = math.log10 if is_huge else float
    return Plot(
        title="The count beside the bound",
        x_label="hidden units",
        y_label="log₁₀ of the number of regions" if is_huge else "activation regions",
        curves=(
            Curve("most regions possible", tuple(map(float, widths)), tuple(map(height, bounds)), "bound"),
            Curve("this network", (float(units),), (height(regions),), "points"),
        ),
        caption="Units in general position attain the bound. Constant, parallel or concurrent ones make fewer.",
        log_y=inputs > 2 and not is_huge,
    )


def _outputs(network: ShallowNetwork, x: Floats) -> Floats:
    """The outputs at monotone x, from running sums of what each unit adds where it switches on or off."""
    if x[0] > x[-1]:
        return _outputs(network, x[::-1])[::-1]
    slopes, biases = network.inner_weights[:, 0], network.biases
    switches = np.searchsorted(x, rounded_crossings(slopes, biases))
    is_on_at_the_left = (slopes < 0) | ((slopes == 0) & (biases > 0))

    def over_active_units(terms: Floats) -> Floats:
        changes = np.bincount(switches, np.sign(slopes) * terms, minlength=len(x) + 1)
        total: Floats = terms[is_on_at_the_left].sum() + changes[:-1].cumsum()
        return total

    columns = network.outer_weights.reshape(network.neurons, network.offset.size).T
    outputs = [over_active_units(outer * slopes) * x + over_active_units(outer * biases) for outer in columns]
    return np.column_stack(outputs) + network.offset


def _bulk(points: Floats) -> Floats:
    """The rows, without any that lie so far from the densest half that showing them would make a dot of it."""
    points = points[(np.abs(points) < FARTHEST_POINT).all(axis=1)]
    # Lines that meet in one point cross a rounding error apart, which is no cluster to look into.
    distinct = points[np.unique(np.arcsinh(points).round(6), axis=0, return_index=True)[1]]
    sample = distinct[:: len(distinct) // POINTS_THAT_FIND_THE_BULK + 1]
    if len(sample) <= points.shape[1] + 1:
        return points
    # One far line among four makes half of the crossings, whereas two pairs of joints have no bulk.
    half = len(sample) // 2 + 1 if points.shape[1] == 1 else max(math.ceil(len(sample) / 2), 3)
    radii = np.sort(np.linalg.norm(sample[:, None] - sample, axis=2))[:, half - 1]
    is_near = np.linalg.norm(points - sample[radii.argmin()], axis=1) <= RADII_SHOWN * radii.min()
    return np.compress(is_near, points, axis=0)


def _window(points: Floats) -> tuple[float, float]:
    if not len(points):
        return -1.0, 1.0
    low, high = np.quantile(points, [0, 1] if len(points) <= MOST_POINTS_ALL_SHOWN else [0.1, 0.9])
    size = max(abs(low), abs(high))
    margin = (high - low) / 3 if high - low > 1e-6 * size > 1 / FARTHEST_POINT else max(size, 1)
    return float(low - margin), float(high + margin)


def _curve(label: str, x: Floats, y: Floats) -> Curve:
    return Curve(label, tuple(x.tolist()), tuple(value if math.isfinite(value) else None for value in y.tolist()))
