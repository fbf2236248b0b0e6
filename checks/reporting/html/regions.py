"""The page of `shallowcheck regions`."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from checks.applying.regions_pictures import crossings
from checks.reporting.html.page import render_page
from checks.reporting.html.svg import COLOURS, drawing
from checks.reporting.numbers import counted, readable_number
from checks.reporting.regions import facts, joints_in_words, size_in_words
from checks.results.regions import Plane, RegionCount

MOST_JOINTS_LISTED = 100
MOST_LINES_SHADED = 100
PIXELS = 700


def regions_page(count: RegionCount) -> str:
    """The count, its pictures and how the model was read."""
    description = "The regions in the plane of the two inputs"
    return render_page(
        "regions.html",
        count=count,
        headline=f"Exactly {counted(count.activation_regions, 'activation region')}",
        size=size_in_words(count),
        facts=facts(count),
        joints=joints_in_words(count.joints or (), MOST_JOINTS_LISTED),
        plane=count.plane and drawing(partial(_draw_plane, count.plane), description, height_inches=4.2),
        outside=count.plane and " ".join(_outside(count.plane)),
    )


def _outside(plane: Plane) -> Iterator[str]:
    """Sentences on the lines and the crossings that the window leaves out."""
    lines = np.reshape(plane.lines, (-1, 3))
    sides = lines @ np.transpose(list(product(plane.x_range, plane.y_range, [1])))
    if missing := int(((sides > 0).all(axis=1) | (sides < 0).all(axis=1)).sum()):
        yield f"{counted(missing, 'line')} {'misses' if missing == 1 else 'miss'} this window."
    points, (low, high) = crossings(lines), np.transpose([plane.x_range, plane.y_range])
    points = points[((points < low) | (points > high)).any(axis=1)]
    if len(points):
        farthest = points[np.hypot(*(points - (low + high) / 2).T).argmax()]
        place = ", ".join(readable_number(coordinate + 0.0, digits=4) for coordinate in farthest)
        if len(points) == 1:
            yield f"Two lines cross outside the picture, at ({place})."
        else:
            yield f"{len(points):,} pairs of lines cross outside the picture, as far out as ({place})."


def _draw_plane(plane: Plane, axes: Axes) -> None:
    lines = np.reshape(plane.lines, (-1, 3))
    if len(lines) <= MOST_LINES_SHADED:
        _shade(plane, axes)
    centre = np.array([np.mean(plane.x_range), np.mean(plane.y_range)])
    reach = np.ptp(plane.x_range) + np.ptp(plane.y_range)
    nearest = centre - lines[:, :2] * (lines @ [*centre, 1])[:, None]
    along = reach * lines[:, 1::-1] * [1, -1]
    ends = np.stack([nearest - along, nearest + along]).transpose(2, 0, 1)
    axes.plot(*ends, color="black", linewidth=min(1, 3 / np.sqrt(len(lines) + 1)))
    axes.set(xlim=plane.x_range, ylim=plane.y_range, xlabel="x₁", ylabel="x₂")
    axes.grid(visible=False)


def _shade(plane: Plane, axes: Axes) -> None:
    """Colour each pixel by its active units, so that the colour changes across any one unit's boundary."""
    x, y = np.linspace(*plane.x_range, PIXELS), np.linspace(*plane.y_range, PIXELS)[:, None]
    colours = to_rgba_array(COLOURS[:-1], alpha=0.35)
    shades = np.zeros((PIXELS, PIXELS), dtype=int)
    for index, (a, b, c) in enumerate(plane.lines):
        shades += (a * x + c > -b * y) * (1 + index % (len(colours) - 1))
    extent = (*plane.x_range, *plane.y_range)
    axes.imshow(colours[shades % len(colours)], extent=extent, origin="lower", aspect="auto", interpolation="none")
