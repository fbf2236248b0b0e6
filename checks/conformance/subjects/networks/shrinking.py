"""Shrinking a network to the fewest layers, units and samples."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from checks.conformance.case import Case
from checks.conformance.expected import expect
from checks.conformance.shrinking import Indices, Search, selections, smaller_sizes
from checks.conformance.subjects.networks.random_networks import draw, outputs_of
from checks.conformance.subjects.networks.shapes import MOST_LAYERS, Shape, widths_of

_SAMPLES = -1
_REDRAWS = 3
_SMALL = 4


def shrink_network(search: Search) -> None:
    """Cut parts out of the network. Where the fault needs values that a cut loses, draw a smaller network afresh."""
    search.descend(_chains)
    axes = _SAMPLES, *range(MOST_LAYERS + 1)
    search.descend(_shallower, *(partial(_narrower, axes=(axis,)) for axis in axes), _narrower_together)
    search.simplify("biases" if search.case.declared.use_biases else "", "y", "x", "weights")
    if "step" in search.case.arguments:
        for step in (1.0, 0.5, 0.25):
            if search.case["step"] == step or search.take(search.case.having(step=step)):
                break


def _chains(case: Case) -> Iterator[Case]:
    """The smallest network, set to the greatest or the least pre-activation of each layer."""
    if (expected := expect(case)) and Shape.of(case).work > 2:
        for z in expected.pre_activations:
            for entry in (z.value.max(), z.value.min()):
                for chain in _redrawn(case, Shape((1, 1, 1), 1), 1):
                    first, last = np.zeros(chain["weights"][0].shape), chain["weights"][1] / max(1, abs(entry))
                    first[:, 0] = entry
                    zeros = [np.zeros(bias.shape) for bias in chain["biases"]]
                    candidate = chain.having(weights=[first, last], biases=zeros, x=np.ones(chain["x"].shape))
                    if Shape.of(candidate).work < Shape.of(case).work:
                        yield candidate.mapped(case.precision.round)


def _shallower(case: Case) -> Iterator[Case]:
    """Without one hidden layer."""
    widths = widths_of(case)
    for hidden in range(1, len(widths) - 1) if len(widths) > 3 else ():
        weights, biases = list(case["weights"]), list(case["biases"])
        del weights[hidden], biases[hidden - 1]
        weights[hidden - 1] = np.resize(weights[hidden - 1], (widths[hidden + 1], widths[hidden - 1]))
        yield case.having(weights=weights, biases=biases)
        yield from _redrawn(case, Shape(widths[:hidden] + widths[hidden + 1 :], len(case["x"])), _REDRAWS)


def _narrower(case: Case, axes: tuple[int, ...]) -> Iterator[Case]:
    """With fewer positions along the axes, which are equally long. Axis s ≥ 0 is the width after s layers."""
    sizes = _free_sizes(case)
    size = sizes.get(axes[0], 1)
    for kept in smaller_sizes(size):
        for selection in selections(size, kept):
            candidate = case
            for axis in axes:
                candidate = _keep(candidate, axis, selection)
            candidate = case.subject.repaired(candidate)
            yield candidate
            yield from _with_residuals_of(case, candidate)
        yield from _redrawn(case, Shape.of(candidate), _REDRAWS if kept <= _SMALL else 1)


def _with_residuals_of(case: Case, candidate: Case) -> Iterator[Case]:
    """The candidate with its targets moved as far as its outputs have, for a fault that needs a close fit."""
    if "y" in case.arguments and case["y"].shape == candidate["y"].shape:
        old, new = outputs_of(case), outputs_of(candidate)
        if old is not None and new is not None:
            yield candidate.having(y=case.precision.round(case["y"] + (new - old)))


def _narrower_together(case: Case) -> Iterator[Case]:
    """A fault of square layers survives only if equal sizes shrink together."""
    sizes = _free_sizes(case)
    for size in sorted(set(sizes.values())):
        equal = tuple(axis for axis in sizes if sizes[axis] == size)
        if len(equal) > 1:
            yield from _narrower(case, equal)


def _free_sizes(case: Case) -> dict[int, int]:
    names = ["inputs", *["hidden"] * (len(widths_of(case)) - 2), "outputs", "samples"]
    sizes = [*enumerate(widths_of(case)), (_SAMPLES, len(case["x"]))]
    return dict(size for name, size in zip(names, sizes, strict=True) if name not in case.declared.sizes)


def _keep(case: Case, axis: int, kept: Indices) -> Case:
    if axis == _SAMPLES:
        return case.mapped(lambda array: array[kept], "x", "y")
    weights, biases = list(case["weights"]), list(case["biases"])
    if axis > 0:
        weights[axis - 1], biases[axis - 1] = weights[axis - 1][kept], biases[axis - 1][kept]
    if axis < len(weights):
        weights[axis] = weights[axis][:, kept]
    data = {0: "x", len(weights): "y"}.get(axis, "")
    return case.having(weights=weights, biases=biases).mapped(lambda array: array[:, kept], data)


def _redrawn(case: Case, shape: Shape, count: int) -> Iterator[Case]:
    for index in range(count):
        fresh = draw(case.plan, f"smaller-{index}", shape).case()
        if Shape.of(fresh).work < Shape.of(case).work:
            yield replace(case, arguments=fresh.arguments)
