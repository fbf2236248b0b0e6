"""The numbers of a claim's figures."""

import math
from collections.abc import Iterable

import numpy as np

from checks.results.figures import Curve, Plot
from theorems import Figure, Series


def computed_plot(figure: Figure, seed: int) -> Plot:
    return plot(figure, figure.series(np.random.default_rng(seed)))


def plot(figure: Figure, series: Iterable[Series], caption: str | None = None) -> Plot:
    return Plot(
        title=figure.title,
        x_label=figure.x_label,
        y_label=figure.y_label,
        curves=tuple(map(_curve, series)),
        caption=caption or figure.caption,
        log_x=figure.log_x,
        log_y=figure.log_y,
    )


def _curve(series: Series) -> Curve:
    columns = np.broadcast_arrays(np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float))
    points = [(x, y) for x, y in zip(*(column.ravel().tolist() for column in columns), strict=True) if math.isfinite(x)]
    gaps = tuple(y if math.isfinite(y) else None for _, y in points)
    return Curve(str(series.label), tuple(x for x, _ in points), gaps, series.style)
