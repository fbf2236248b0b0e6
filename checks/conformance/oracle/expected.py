"""The right answer to a case, in named parts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from checks.conformance.case import Case
from checks.conformance.oracle.balls import Ball

Part = TypeVar("Part")

# The lists, with an array for each layer, that a function returns.
LAYERED_RESULTS = {"loss_gradient": ("weight_gradients", "bias_gradients"), "gradient_step": ("weights", "biases")}


class Layers(NamedTuple, Generic[Part]):
    """Something for each layer's weights, and for its biases."""

    weights: list[Part]
    biases: list[Part]

    def named(self, case: Case) -> dict[str, Part]:
        """The parts that are judged, under the names by which a failure refers to them."""
        judged = zip(LAYERED_RESULTS[case.function], self if case.declared.use_biases else self[:1], strict=False)
        return {f"{name}[{layer}]": part for name, parts in judged for layer, part in enumerate(parts)}


@dataclass(frozen=True)
class Expected:
    """`vague` names the parts whose allowance is too wide to tell right from wrong."""

    parts: Mapping[str, Ball]
    vague: frozenset[str] = frozenset()
    pre_activations: tuple[Ball, ...] = ()


def vague_parts(signals: Iterable[tuple[str, Ball]]) -> frozenset[str]:
    """The parts that are not zero, yet in which no entry is known to within half its size."""
    return frozenset(
        name for name, (value, radius) in signals if not np.count_nonzero(2 * radius < np.abs(value)) and value.any()
    )
