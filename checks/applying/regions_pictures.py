"""The numbers behind the pictures of a network's regions. They are floats: only the counts are exact."""

import math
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
MOST_OUTPUTS_DRAWN = 4
MOST_LINES_DRAWN = 2000
LINES_THAT_SET_THE_WINDOW = 100
POINTS_ON_A_CURVE = 400
WIDTHS_DRAWN = 40

# Among more points than this, a few lie so far out that showing them would hide the rest.
MOST_POINTS_ALL_SHOWN = 15
FARTHEST_POINT = 1e100


@np.errstate(all="ignore")
def graph_plot(saved: SavedModel, joints: Floats) -> Plot:
    """The outputs of a network with one input, with its joints."""
    low, high = _window(joints)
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
        f"The first {len(drawn)} of the {len(outputs):,} outputs are drawn.": len(drawn) < len(outputs),
    }
    caption = " ".join(remark for remark, applies in remarks.items() if applies)
    return Plot(
        title="The network and its joints", x_label="x", y_label="output", curves=tuple(curves), caption=caption
    )


@np.errstate(all="ignore")
def plane(saved: SavedModel) -> Plane:
    """The boundaries of the first units of a network with two inputs, in a window on where they cross."""
    inner, biases = saved.network.inner_weights, saved.network.biases
    normals = inner * saved.before.scale
    lines = (
        np.column_stack([normals, biases + (inner * saved.before.shift).sum(axis=1)]) / np.hypot(*normals.T)[:, None]
    )
    lines = lines[(np.abs(lines) < FARTHEST_POINT).all(axis=1)][:MOST_LINES_DRAWN]
    first, second = np.triu_indices(min(len(lines), LINES_THAT_SET_THE_WINDOW), k=1)
    crossings = np.cross(lines[first], lines[second])
    crossings = crossings[np.abs(crossings[:, 2]) > 1e-9]
    # Lines that never cross are shown where they pass nearest to the origin.
    points = crossings[:, :2] / crossings[:, 2:] if len(crossings) else -lines[:, :2] * lines[:, 2:]
    return Plane(lines=tuple(map(tuple, lines.tolist())), x_range=_window(points[:, 0]), y_range=_window(points[:, 1]))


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


def _window(points: Floats) -> tuple[float, float]:
    points = points[np.abs(points) < FARTHEST_POINT]
    if not len(points):
        return -1.0, 1.0
    low, high = np.quantile(points, [0, 1] if len(points) <= MOST_POINTS_ALL_SHOWN else [0.1, 0.9])
    size = max(abs(low), abs(high))
    margin = (high - low) / 3 if high - low > 1e-6 * size > 1 / FARTHEST_POINT else max(size, 1)
    return float(low - margin), float(high + margin)


def _curve(label: str, x: Floats, y: Floats) -> Curve:
    return Curve(label, tuple(x.tolist()), tuple(value if math.isfinite(value) else None for value in y.tolist()))
