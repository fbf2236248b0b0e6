"""What a claim shows beside its argument: the data of figures, and a benchmark."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Series:
    """Points to be joined (`line`), marked (`points`) or dashed as what a theorem promises (`bound`)."""

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "points", "bound"] = "line"


@dataclass(frozen=True)
class Figure:
    """A figure whose numbers `series(rng)` computes during the run. All its text is plain."""

    title: str
    series: Callable[[np.random.Generator], Iterable[Series]]
    _: KW_ONLY
    x_label: str
    y_label: str
    caption: str = ""
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Benchmark:
    """The call `function(*arguments(rng))`, of which only `function` is timed. The title gives its size."""

    title: str
    function: Callable[..., object]
    arguments: Callable[[np.random.Generator], tuple[Any, ...]]
