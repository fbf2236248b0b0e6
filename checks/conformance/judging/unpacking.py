"""From a JSON result to named arrays of the right shapes."""

from collections.abc import Collection
from typing import Any

import numpy as np

from checks.conformance.case import Case
from checks.conformance.judging.faults import Fault
from checks.conformance.oracle.expected import LAYERED_RESULTS
from checks.conformance.precision import Floats
from checks.conformance.protocol.messages import Unsupported
from checks.results.conformance import FaultKind


def unpack(case: Case, result: Any, names: Collection[str]) -> dict[str, Floats]:
    """The named parts of a result. Whatever else it holds is ignored."""
    if case.function not in LAYERED_RESULTS:
        return {"result": as_array("result", result)}
    labels = ("loss",) * (case.function == "loss_gradient") + LAYERED_RESULTS[case.function]
    if not isinstance(result, list) or len(result) != len(labels):
        raise Fault(FaultKind.SHAPE, f"the result is {_described(result)}; it should be ({', '.join(labels)})")
    parts = {}
    for label, part in zip(labels, result, strict=True):
        if label in names:
            if part is None:
                raise Unsupported("the adapter returns no loss")
            parts[label] = as_array(label, part)
        elif f"{label}[0]" in names:
            parts |= _layers(label, part, len(case["weights"]))
    return parts


def as_array(name: str, part: Any, shape: tuple[int, ...] | None = None) -> Floats:
    if part is None:
        raise Fault(FaultKind.SHAPE, f"{name} is missing (None, or null, which some JSON writers put for infinity)")
    try:
        array = np.array(part, dtype=np.float64)
    except (ValueError, TypeError, OverflowError) as error:
        raise Fault(FaultKind.SHAPE, f"{name} is not a rectangular array of numbers: {part!r:.80}") from error
    if shape is not None and array.shape != shape:
        raise Fault(FaultKind.SHAPE, f"{name} has shape {array.shape}; it should have shape {shape}")
    return array


def _layers(label: str, part: Any, depth: int) -> dict[str, Floats]:
    if not isinstance(part, list) or len(part) != depth:
        raise Fault(
            FaultKind.SHAPE, f"{label} is {_described(part)}; it should have an array for each of {depth} layers"
        )
    return {f"{label}[{layer}]": as_array(f"{label}[{layer}]", array) for layer, array in enumerate(part)}


def _described(value: Any) -> str:
    return f"a list of {len(value)}" if isinstance(value, list) else f"{value!r:.40}"
