"""The numbers behind the pictures of an approximation."""

from collections.abc import Sequence

import numpy as np

from checks.applying.approximation.polylines import Polyline
from checks.applying.functions.curves import curve, sections, thinned
from checks.formats.formulas import Function
from checks.results.figures import Curve, Plot
from checks.results.functions import OnBall
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

MOST_NEURONS_MARKED = 60


def interval_plots(
    network: ShallowNetwork, polyline: Polyline, points: Floats, errors: Floats, bound: float
) -> tuple[Plot, ...]:
    """The network against the function, and its errors at the points against the certificate."""
    ends = polyline.points[[0, -1]]
    places, heights = thinned(polyline.points, polyline.values)
    curves = [curve("function", places, heights), curve("network", places, network(places[:, None]))]
    if network.neurons <= MOST_NEURONS_MARKED:
        centres = -network.biases / network.inner_weights[:, 0]
        inside = centres[(ends[0] <= centres) & (centres <= ends[1])]
        curves.append(curve("neurons", inside, network(inside[:, None]), "points"))
    band = curve("certificate", [*ends, ends[1], *ends[::-1]], [bound, bound, np.nan, -bound, -bound], "bound")
    return (
        Plot(title="The function and the network", x_label="x", y_label="value", curves=tuple(curves)),
        Plot(
            title="The error",
            x_label="x",
            y_label="network − function",
            curves=(curve("measured", *thinned(points, errors)), band),
            caption="The certificate holds at every point of the interval, not only at those that are drawn.",
        ),
    )


def ball_plots(
    function: Function,
    network: ShallowNetwork,
    ball: OnBall,
    sizes: Sequence[int],
    errors: Sequence[float],
    bounds: Sequence[float | None],
) -> tuple[Plot, ...]:
    """The error of networks of several sizes, and the saved one along an axis."""
    curves = [
        curve("measured", sizes, errors, "points"),
        curve("best constant", sizes, [ball.constant_error] * len(sizes)),
    ]
    if None not in bounds:
        curves.append(Curve("the theorem's bound", tuple(sizes), tuple(bounds), "bound"))
    convergence = Plot(
        title="The error as neurons are added",
        x_label="neurons allowed",
        y_label="L² error",
        curves=tuple(curves),
        caption=f"Each error is measured on the same {ball.points:,} fresh points. The last network is the one saved.",
        log_x=True,
        log_y=min(*errors, ball.constant_error) > 0,
    )
    return convergence, sections(function, ball.radius, network)
