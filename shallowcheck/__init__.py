"""All that users call. A name is imported when it is first used, so that `import shallowcheck` is quick."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checks.applying import *  # noqa: F403
    from checks.asking import *  # noqa: F403
    from checks.testing import *  # noqa: F403
    from theorems import *  # noqa: F403

__version__ = "0.1.0"

__all__ = [
    "Agrees",
    "Answer",
    "Apply",
    "Approximation",
    "Benchmark",
    "Cited",
    "Claim",
    "Every",
    "Exists",
    "Expectation",
    "Figure",
    "Fitted",
    "ForAll",
    "ForEach",
    "ForRandom",
    "Have",
    "Induction",
    "Obtain",
    "RegionCount",
    "Seminorm",
    "Series",
    "Some",
    "Theorem",
    "approximate_on_ball",
    "approximate_on_interval",
    "assert_conforms",
    "barron_seminorm",
    "check",
    "claim_tests",
    "conformance_tests",
    "convex",
    "count_regions",
    "differentiable",
    "dimension",
    "dirac",
    "euclidean",
    "expectation",
    "gradient",
    "independent",
    "indicator",
    "inner",
    "integrable",
    "integral",
    "measures",
    "minimises",
    "norm",
    "predicates",
    "probability",
    "same_law",
    "save_onnx",
    "smooth",
    "strongly_convex",
    "subgradient",
    "unit_vector",
    "vector_functions",
    "vectors",
    "volume",
]

_HOMES = ("theorems", "checks.asking", "checks.applying", "checks.testing")


def _require_ours(package: str) -> None:
    spec = find_spec(package)
    found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if found and not (Path(found).parents[1] / "shallowcheck" / "__main__.py").exists():
        raise ImportError(f"{found} hides shallowcheck's own package `{package}`: give it another name")


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for package in ("theorems", "checks"):
        _require_ours(package)
    home = next(module for module in map(import_module, _HOMES) if name in module.__all__)
    return getattr(home, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
