"""Reading an ONNX model: follow its graph, check it with ONNX's own tools, and run it against what was read."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from checks.formats.models.onnx_agreement import require_agreement
from checks.formats.models.onnx_chain import Chain
from checks.formats.models.onnx_file import checked_types, load_external_data, parse
from checks.formats.models.onnx_graph import DENSE, Graph, operation, shape_of
from checks.formats.models.onnx_layout import Misfit, TooLarge
from checks.formats.models.saved import SavedModel, too_deep

Shape = tuple[int | None, ...]

# More than one, so that a graph that mixes samples is found out.
_SAMPLES = 2


@np.errstate(all="ignore")
def read_onnx(content: bytes, folder: Path) -> SavedModel:
    """The network that a graph computes. Its external data lies in `folder`."""
    graph = Graph(parse(content))
    layers = [node.name or operation(node) for node in graph.nodes if operation(node) in DENSE]
    if len(layers) > 2:
        raise too_deep(layers)
    load_external_data(graph.model, folder)
    # A scalar is no input to a layer, so it is taken for a shape that was left out.
    declared = shape_of(graph.input.type) or (None, None)
    try:
        chain = _first_that_fits(graph, declared)
    except TooLarge:
        # A model is often exported with all its training data as the example.
        declared = (None, *declared[1:])
        chain = _first_that_fits(graph, declared)
    checked_types(graph.model, strictly=True)
    require_agreement(chain, chain.model)
    # A constant may be worked out from the number of samples.
    for axis in _free_axes(declared):
        with suppress(Misfit):
            require_agreement(Chain(graph, _resized(chain.shape, axis, chain.shape[axis] + 1)), chain.model)
    return chain.model


def _first_that_fits(graph: Graph, declared: Shape) -> Chain:
    misfits = []
    for shape in _shapes(graph, declared):
        try:
            return Chain(graph, shape)
        except Misfit as misfit:
            misfits.append(misfit)
    raise misfits[0]


def _shapes(graph: Graph, declared: Shape) -> Iterator[tuple[int, ...]]:
    """A free axis most likely counts samples. It may also have to be 1, or be where the first layer's features lie."""
    free = _free_axes(declared)
    for samples in (_SAMPLES, 1) if free else (1,):
        shape = tuple(length or samples for length in declared)
        yield shape
        layer = next((node for node in graph.nodes if operation(node) in DENSE), None)
        weights = [name for name in layer.input[:2] if name not in graph.signals] if layer else []
        for axis in reversed(free):
            for width in (length for name in weights for length in graph.lengths(name)):
                yield _resized(shape, axis, width)


def _free_axes(declared: Shape) -> list[int]:
    return [axis for axis, length in enumerate(declared) if length is None]


def _resized(shape: tuple[int, ...], axis: int, length: int) -> tuple[int, ...]:
    return (*shape[:axis], length, *shape[axis + 1 :])
