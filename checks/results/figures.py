"""The numbers behind a figure."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Curve:
    """One series of points. A coordinate of None, which is how JSON holds one that is not finite, is a gap."""

    label: str
    x: tuple[float | None, ...]
    y: tuple[float | None, ...]
    style: Literal["line", "points", "bound"] = "line"

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y):
            raise ValueError(f'the series "{self.label}" has {len(self.x)} values of x and {len(self.y)} of y')


@dataclass(frozen=True, kw_only=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    caption: str = ""
    log_x: bool = False
    log_y: bool = False
