"""Counting the regions of a user's own network."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from checks.applying.regions_cost import DEFAULT_MOST_SECONDS, affordable_hyperplanes
from checks.applying.regions_pictures import bound_plot, graph_plot, plane
from checks.errors import BadInput
from checks.formats.models.load import read_model
from checks.formats.models.saved import SavedModel, exact_floats
from checks.results.regions import RegionCount
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.regions import count_activation_regions, joints, region_bound
from theorems.regions.arrangement import partial_counts


def count_regions(
    model: str | os.PathLike[str] | ShallowNetwork,
    *,
    max_seconds: float = DEFAULT_MOST_SECONDS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> RegionCount:
    """The exact activation regions of a ReLU network, or of the one in an ONNX, safetensors or .npz file.

    A count that is estimated to take longer than `max_seconds` is refused before it starts. That, and a model that
    cannot be counted, raise a ValueError that names the cause. `progress` is called with a percentage and 100.
    """
    if isinstance(model, ShallowNetwork):
        name, saved = "network", SavedModel(_checked(model))
    else:
        name, saved = Path(model).name, read_model(Path(model))
    network = saved.network
    if not network.inputs or not network.offset.size:
        raise BadInput(f"{name} has no inputs or no outputs")
    if network.inputs == 1:
        regions = count_activation_regions(network.inner_weights, network.biases)
        boundaries = regions - 1
    else:
        regions, boundaries = _count_in_space(network, max_seconds, progress)
    count = RegionCount(
        model=name,
        inputs=network.inputs,
        hidden_units=network.neurons,
        outputs=network.offset.size,
        constant_units=network.neurons - int(network.inner_weights.any(axis=1).sum()),
        distinct_boundaries=boundaries,
        activation_regions=regions,
        bound=region_bound(network.inputs, network.neurons),
        notes=saved.notes,
        plots=(bound_plot(network.inputs, network.neurons, regions),),
        plane=plane(saved) if network.inputs == 2 else None,
    )
    return _with_joints(count, saved) if network.inputs == 1 else count


def _checked(network: ShallowNetwork) -> ShallowNetwork:
    if network.activation is not ACTIVATIONS["relu"]:
        raise BadInput(f"regions are counted for {ACTIVATIONS['relu']!r} only, not for {network.activation!r}")
    for name in ("inner_weights", "biases", "outer_weights", "offset"):
        exact_floats(name, getattr(network, name))
    return network


def _count_in_space(
    network: ShallowNetwork, max_seconds: float, progress: Callable[[int, int], None]
) -> tuple[int, int]:
    """The numbers of regions and of distinct boundaries."""
    hyperplanes = affordable_hyperplanes(network, max_seconds)
    boundaries = len(hyperplanes) - 1  # The first lies at infinity.
    most, regions = region_bound(network.inputs, boundaries), 0
    for count in partial_counts(hyperplanes):
        regions += count
        progress(100 * regions // most, 100)
    return regions, boundaries


@np.errstate(all="ignore")
def _with_joints(count: RegionCount, saved: SavedModel) -> RegionCount:
    network = saved.network
    positions = np.sort(saved.before.undo(joints(network.inner_weights, network.biases, network.outer_weights)))
    return replace(
        count,
        linear_pieces=len(positions) + 1,
        joints=tuple(np.where(np.isfinite(positions), positions, np.array(None)).tolist()),
        plots=(graph_plot(saved, positions), *count.plots),
    )
