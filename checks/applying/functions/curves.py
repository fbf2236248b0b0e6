"""Curves of a function, for pictures."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from checks.applying.functions.floats import rough_values_at
from checks.formats.formulas import Function
from checks.results.figures import Curve, Plot
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

COLUMNS = 500


def curve(label: str, x: ArrayLike, y: ArrayLike, style: Literal["line", "points", "bound"] = "line") -> Curve:
    """A curve with a gap wherever y is not finite."""
    heights = (height if np.isfinite(height) else None for height in np.asarray(y, dtype=float).tolist())
    return Curve(label, tuple(np.asarray(x, dtype=float).tolist()), tuple(heights), style)


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The lowest and the highest point in each column of a picture, so that no spike is lost. `x` ascends."""
    columns = np.split(np.arange(len(x)), np.searchsorted(x, np.linspace(x[0], x[-1], COLUMNS)))
    kept = np.unique(
        [0, *(column[pick(y[column])] for column in columns if len(column) for pick in (np.argmin, np.argmax))]
    )
    return x[kept], y[kept]


def sections(function: Function, radius: float, network: ShallowNetwork | None = None) -> Plot:
    """The function, and a network if there is one, along the axis on which the function varies most."""
    places = np.linspace(-radius, radius, COLUMNS + 1)
    axes = np.eye(len(function.variables))[:8]
    heights = [rough_values_at(function, np.outer(places, axis)) for axis in axes]
    best = int(np.argmax([np.ptp(np.tanh(np.nan_to_num(values))) for values in heights]))
    curves = [curve("function", places, np.where(np.abs(heights[best]) < 1e300, heights[best], np.nan))]
    if network:
        curves.append(curve("network", places, network(np.outer(places, axes[best]))))
    return Plot(
        title="The function and the network" if network else "The function",
        x_label=str(function.variables[best]),
        y_label="value",
        curves=tuple(curves),
        caption="The other variables are 0." if len(axes) > 1 else "",
    )
