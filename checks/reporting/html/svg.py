"""Matplotlib drawings as inline SVG that takes the page's font and colours."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, LogLocator, NullFormatter

from checks.reporting.numbers import readable_number
from checks.reporting.terminal import printable

# Mid-tones, which stand out from white paper and from a dark screen alike.
COLOURS = ("#2b7bd6", "#d9700f", "#229a66", "#cf4f8b", "#8d6fdc", "#94892a", "#1b9cab", "#85858f")

# Narrow enough that the text is still legible when the figure shrinks to a phone's width.
WIDTH_INCHES = 4.6

_STYLE: dict[Any, Any] = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.formatter.limits": (-4, 6),
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "grid.alpha": 0.12,
    "grid.color": "black",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.parse_math": False,
}
INK, PAPER, ALARM = "#000000", "#ffffff", "#ff0000"
PAGE_COLOURS = {INK: "currentColor", PAPER: "var(--paper)", ALARM: "var(--bad)"}


def drawing(draw: Callable[[Axes], object], description: str, *, height_inches: float = 3.1) -> Markup:
    """What `draw` puts on fresh axes. Black is the page's ink and white its paper; no text is read as mathematics."""
    description = printable(description)
    with style.context(["default", _STYLE, {"svg.hashsalt": description}]), warnings.catch_warnings():
        # The browser sets the text, so a glyph that Matplotlib's own font lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(WIDTH_INCHES, height_inches), layout="constrained")
        draw(figure.add_subplot())
        for axes in figure.axes:
            _write_powers_plainly(axes.xaxis)
            _write_powers_plainly(axes.yaxis)
        document = io.StringIO()
        figure.savefig(document, format="svg", transparent=True, dpi=200)
    return _inline(document.getvalue(), description)


def _write_powers_plainly(axis: Axis) -> None:
    """Matplotlib labels a logarithmic axis in LaTeX."""
    if isinstance(axis.get_major_formatter(), LogFormatter):
        low, high = sorted(axis.get_view_interval())
        if high / 300 < low:
            # Powers of ten alone would be too few.
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: readable_number(value, digits=6)))
        axis.set_minor_formatter(NullFormatter())


def _inline(document: str, description: str) -> Markup:
    root = ElementTree.fromstring(document)
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(name): " ".join(value.split()) for name, value in element.items()}
        element.tail = None
        _shorten(element)
        if element.tag == "g":
            # Every figure numbers its groups alike, and an id must be unique in the page.
            element.attrib.pop("id", None)
        for colour, replacement in PAGE_COLOURS.items():
            if colour in element.get("style", ""):
                element.set("style", element.attrib["style"].replace(colour, replacement))
    # Its style sheet would apply to the whole page, and its metadata holds the date.
    for unwanted in (*root.findall("metadata"), *root.findall("defs[style]")):
        root.remove(unwanted)
    root.attrib = {"class": "drawing", "viewBox": root.attrib["viewBox"], "role": "img", "aria-label": description}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _shorten(element: ElementTree.Element) -> None:
    """Drop what cannot be seen: millionths of a point, turns by no angle, and a font that the page overrides."""
    for name in {"d", "x", "y"} & element.attrib.keys():
        element.set(name, re.sub(r"(?<=\.\d\d)\d+\b", "", element.attrib[name]))
    if element.get("transform", "").startswith("rotate(-0 "):
        del element.attrib["transform"]
    if element.tag == "text":
        element.set("style", re.sub(r" ?font-family: [^;]*;?", "", element.get("style", "")))


def _local(name: str) -> str:
    return name.rpartition("}")[2]
