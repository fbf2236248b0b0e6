"""Failing cases, kept by value from one run to the next."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np

from checks.conformance.case import LAYERED_ARGUMENTS, LAYOUTS, Case
from checks.conformance.cases.constants import LARGEST_DIMENSION, LARGEST_SMOOTHNESS
from checks.conformance.cases.plan import Plan
from checks.conformance.cases.shapes import Shape
from checks.conformance.contract import ARGUMENTS
from checks.conformance.protocol.messages import plain_values
from checks.formats.saved_cases import SavedCase

_KEPT_PER_CHECK = 3
_Vector = Annotated[list[float], msgspec.Meta(min_length=1)]
_Matrix = Annotated[list[_Vector], msgspec.Meta(min_length=1)]
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("name", "activation"), str),
    **dict.fromkeys(("z", "probabilities", "target"), _Vector),
    **dict.fromkeys(("x", "y", "atoms"), _Matrix),
    "weights": Annotated[list[_Matrix], msgspec.Meta(min_length=2)],
    "biases": list[_Vector],
    "step": Annotated[float, msgspec.Meta(gt=0)],
    "d": Annotated[int, msgspec.Meta(ge=1, le=LARGEST_DIMENSION)],
    "s": Annotated[float, msgspec.Meta(le=LARGEST_SMOOTHNESS)],
    "n": Annotated[int, msgspec.Meta(ge=1, le=10**5)],
    "seed": Annotated[int, msgspec.Meta(ge=0, lt=2**32)],
    "steps": Annotated[int, msgspec.Meta(ge=0, le=10**4)],
}


def remember(earlier: list[SavedCase], failing: Mapping[str, Case]) -> list[SavedCase]:
    """The saved cases with those of this run put first. A case stays when it passes again, to guard the repair."""
    kept: dict[str, list[SavedCase]] = {}
    fresh = [
        SavedCase(check, plain_values(case.arguments), case.layout, case.after, case.seeds)
        for check, case in failing.items()
    ]
    for saved in fresh + earlier:
        cases = kept.setdefault(saved.check, [])
        if saved not in cases and len(cases) < _KEPT_PER_CHECK:
            cases.append(saved)
    return [saved for check in sorted(kept) for saved in kept[check]]


def recall(saved: SavedCase, plan: Plan) -> Case | None:
    """The case, unless the adapter's declarations now rule it out. Raises ValueError if it is malformed."""
    names = ARGUMENTS[plan.function]
    if set(saved.arguments) != set(names):
        raise ValueError(f"its arguments should be {', '.join(names)}")
    arguments = {name: _restored(name, saved.arguments[name]) for name in names}
    case = replace(
        plan.case("saved", "It failed in an earlier run.", arguments, saved.layout),
        after=saved.after,
        seeds=saved.seeds,
    )
    if not _is_consistent(case) or case.activation != plan.activation:
        raise ValueError("its arguments do not fit one another")
    return case if "weights" not in names or _suits(case) else None


def _restored(name: str, value: object) -> Any:
    try:
        checked = msgspec.convert(value, _TYPES[name])
    except msgspec.ValidationError as error:
        raise ValueError(f"{name}: {error}") from error
    if name in LAYERED_ARGUMENTS:
        return [np.array(layer) for layer in checked]
    return np.array(checked) if isinstance(checked, list) else checked


def _is_consistent(case: Case) -> bool:
    if case.layout not in LAYOUTS or not all(np.isfinite(array).all() for array in case.arrays()):
        return False
    if "probabilities" in case.arguments:
        law = case["probabilities"]
        return bool(
            law.min() >= 0
            and abs(law.sum() - 1) < 1e-12
            and len(set(case.seeds)) == len(case.seeds) > 0
            and not case.after
        )
    if "atoms" in case.arguments:
        return bool(case["atoms"].shape[1:] == case["target"].shape)
    if "weights" not in case.arguments:
        return True
    widths, samples = case.widths, len(case.arguments.get("x", ()))
    shapes = [*zip(widths[1:], widths, strict=False), *zip(widths[1:]), (samples, widths[0]), (samples, widths[-1])]
    is_shallow_enough = case.function != "joints" or (widths[::2] == (1, 1) and len(widths) == 3)
    found = [array.shape for array in case.arrays()]
    return is_shallow_enough and len(case["biases"]) == len(case["weights"]) and found == shapes[: len(found)]


def _suits(case: Case) -> bool:
    if not case.declared.use_biases and any(map(np.any, case["biases"])):
        return False
    if case.function == "joints":
        return case.declared.sizes.get("hidden", case.widths[1]) == case.widths[1]
    shape = Shape(case.widths, len(case["x"]))
    return shape.within(case.declared) == shape
