"""The theorems on a user's own model or function."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checks.applying.approximation.fitted import Fitted
    from checks.applying.approximation.on_ball import approximate_on_ball
    from checks.applying.approximation.on_interval import approximate_on_interval
    from checks.applying.regions import count_regions
    from checks.applying.seminorm.measuring import barron_seminorm
    from checks.formats.onnx_writing import save_onnx
    from checks.results.functions import Approximation, Seminorm
    from checks.results.regions import RegionCount

__all__ = [
    "Approximation",
    "Fitted",
    "RegionCount",
    "Seminorm",
    "approximate_on_ball",
    "approximate_on_interval",
    "barron_seminorm",
    "count_regions",
    "save_onnx",
]

_HOMES = {
    "Approximation": "checks.results.functions",
    "Fitted": "checks.applying.approximation.fitted",
    "RegionCount": "checks.results.regions",
    "Seminorm": "checks.results.functions",
    "approximate_on_ball": "checks.applying.approximation.on_ball",
    "approximate_on_interval": "checks.applying.approximation.on_interval",
    "barron_seminorm": "checks.applying.seminorm.measuring",
    "count_regions": "checks.applying.regions",
    "save_onnx": "checks.formats.onnx_writing",
}


def __getattr__(name: str) -> object:
    """A name is imported when it is first used, so that one command does not wait for the libraries of the others."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
