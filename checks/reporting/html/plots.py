"""Drawing the numbers of a `Plot`. Curves differ in dashes or markers as well as in colour."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from checks.reporting.html.svg import COLOURS, PAGE_COLOURS, drawing
from checks.reporting.terminal import printable
from checks.results.figures import Curve, Plot

MOST_POINTS_AS_VECTORS = 5000

# Matplotlib's margins and ticks overflow beyond this.
LARGEST_COORDINATE = 1e150

_DASHES = {
    "line": ((), (1, 1), (6, 1, 1, 1), (8, 1.5), (4, 1, 1, 1, 1, 1)),
    "bound": ((4, 2.5), (2, 2.5), (7, 4)),
}
_MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}


@dataclass(frozen=True)
class Pen:
    """How one curve is drawn: with a marker at each point, or else as a line with these dashes."""

    colour: str
    dashes: tuple[float, ...] = ()
    marker: str = ""

    @property
    def glyph(self) -> str:
        return "×" if self.marker == "x" else _MARKERS[self.marker]

    @property
    def css_colour(self) -> str:
        return PAGE_COLOURS.get(self.colour, self.colour)


@dataclass(frozen=True)
class Styling:
    """What a page fixes about a plot of its own: the pen for each style of curve, and the labels along x."""

    pens: Mapping[str, Pen] = field(default_factory=dict)
    x_ticks: Mapping[float, str] = field(default_factory=dict)


PLAIN = Styling()


def legend(plot: Plot, styling: Styling = PLAIN) -> Iterator[tuple[Curve, Pen]]:
    """Each curve with its pen. Curves whose labels end alike after a comma, as in "bound, d = 2", share a colour."""
    dashes = {style: cycle(patterns) for style, patterns in _DASHES.items()}
    markers = cycle(_MARKERS)
    colours: dict[object, str] = defaultdict(cycle(COLOURS).__next__)
    for place, curve in enumerate(plot.curves):
        colour = colours[curve.label.partition(", ")[2] or place]
        if curve.style in styling.pens:
            yield curve, styling.pens[curve.style]
        elif curve.style == "points":
            yield curve, Pen(colour, marker=next(markers))
        else:
            yield curve, Pen(colour, dashes=next(dashes[curve.style]))


def plot_svg(plot: Plot, styling: Styling = PLAIN) -> Markup:
    """The axes and curves. The title and the legend are left to HTML, which can wrap them."""
    return drawing(partial(_draw, plot, styling), f"{plot.title}: {plot.y_label} against {plot.x_label}")


def _draw(plot: Plot, styling: Styling, axes: Axes) -> None:
    drawn_x: list[float] = []
    for curve, pen in legend(plot, styling):
        x, y = _coordinates(curve.x, plot.log_x), _coordinates(curve.y, plot.log_y)
        drawn_x.extend(x[np.isfinite(x + y)])
        line = {"linestyle": "none", "marker": pen.marker} if pen.marker else {"dashes": pen.dashes}
        axes.plot(x, y, color=pen.colour, markersize=4, rasterized=len(x) > MOST_POINTS_AS_VECTORS, **line)
    axes.set(xlabel=_wrapped(plot.x_label, 52), ylabel=_wrapped(plot.y_label, 34))
    if drawn_x:
        axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    if styling.x_ticks:
        axes.set_xticks(list(styling.x_ticks), list(styling.x_ticks.values()))
        axes.set_xticks([], minor=True)
    elif not plot.log_x:
        axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=all(map(float.is_integer, drawn_x))))


def _coordinates(values: tuple[float | None, ...], logarithmic: bool) -> NDArray[np.float64]:
    """The values, with a gap for each that the axis cannot show."""
    coordinates = np.array(values, dtype=float)
    lowest = 1 / LARGEST_COORDINATE if logarithmic else -LARGEST_COORDINATE
    return np.where((lowest <= coordinates) & (coordinates <= LARGEST_COORDINATE), coordinates, np.nan)


def _wrapped(label: str, width: int) -> str:
    return textwrap.fill(printable(label), width, max_lines=3, placeholder="…")
