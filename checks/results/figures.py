"""The numbers behind a figure."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Curve:
    """One series of points. A `y` of None is a gap."""

    label: str
    x: tuple[float, ...]
    y: tuple[float | None, ...]
    style: Literal["line", "points", "bound"] = "line"


@dataclass(frozen=True, kw_only=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    caption: str = ""
    log_x: bool = False
    log_y: bool = False
