"""What `shallowcheck regions` found."""

from dataclasses import dataclass
from typing import Literal

from checks.results.figures import Plot


@dataclass(frozen=True, kw_only=True)
class Plane:
    """The lines a·x₁ + b·x₂ + c = 0 of a network with two inputs, as (a, b, c), and a window on them."""

    lines: tuple[tuple[float, float, float], ...]
    x_range: tuple[float, float]
    y_range: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class RegionCount:
    """The exact number of activation regions of a network, beside the `bound` for its size.

    A unit is constant if all its inner weights are zero. Each other unit switches on a boundary, which it may share.
    With one input, `joints` are where the slope really changes, ascending; one beyond the largest float is None.
    """

    format: Literal[1] = 1
    model: str
    inputs: int
    hidden_units: int
    outputs: int
    constant_units: int
    distinct_boundaries: int
    activation_regions: int
    bound: int
    linear_pieces: int | None = None
    joints: tuple[float | None, ...] | None = None
    notes: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()
    plane: Plane | None = None
