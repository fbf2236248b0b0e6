import math
import re
from xml.etree import ElementTree

import matplotlib
import pytest

from checks.reporting.html.plots import legend, plot_svg
from checks.results.figures import Curve, Plot


def plot(*curves, **options):
    return Plot(**{"title": "Title", "x_label": "n", "y_label": "error"} | options, curves=curves)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("text")]


def test_labels_stay_text_and_powers_are_plain():
    svg = plot_svg(plot(Curve("", (1, 2), (1e-9, 1e-6)), x_label="$x^$ <b> 误差\x07", log_y=True))
    assert {"$x^$ <b> 误差\\x07", "error", "10⁻⁹", "1", "2"} <= set(texts(svg))
    assert "mathdefault" not in svg


def test_a_drawing_is_the_same_every_time_whatever_the_users_settings():
    figure = plot(Curve("", (1, 2), (3, 4), "points"))
    with matplotlib.rc_context({"text.usetex": True, "lines.markeredgewidth": 9}):
        first = plot_svg(figure)
    assert plot_svg(figure) == first


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize(
    "values", [(), (2.0,), (None, None), (0.0, -1.0), (math.inf, math.nan), (1e-140, 1e140), (-1.7e308, 1.7e308)]
)
def test_any_numbers_can_be_drawn(values, logarithmic):
    assert "error" in texts(plot_svg(plot(Curve("", values, values), log_x=logarithmic, log_y=logarithmic)))


def test_very_many_points_make_a_small_picture():
    x = tuple(range(30_000))
    assert len(plot_svg(plot(Curve("", x, tuple(map(math.sqrt, x)), "points")))) < 100_000


def test_curves_differ_without_colour():
    curves = [Curve("", (), (), style) for style in ("line", "points", "bound") for _ in range(3)]
    assert len({(pen.dashes, pen.marker) for _, pen in legend(plot(*curves))}) == len(curves)


def test_a_measurement_and_its_bound_share_a_colour():
    curves = [Curve(label, (), ()) for label in ("measured, d = 1", "measured, d = 2", "bound, d = 1", "f", "f")]
    colours = [pen.colour for _, pen in legend(plot(*curves))]
    assert [colours.index(colour) for colour in colours] == [0, 1, 0, 3, 4]


def test_a_curve_needs_a_y_for_each_x():
    with pytest.raises(ValueError, match="2 values of x and 1 of y"):
        Curve("short", (1, 2), (1,))


def test_a_drawing_carries_nothing_that_cannot_be_seen():
    svg = plot_svg(plot(Curve("", (1, 2, 3), (0.1, 0.7, 0.3)), y_label=""))
    assert not re.search(r"font-family|rotate|\.\d{3}", re.sub("<svg [^>]*>|<rect [^>]*>", "", svg))
