"""Running a graph in ONNX's reference evaluator, against the network that was read from it.

Its floats are widened to float64, for the rounding of float16 would hide a misreading. Integers stay integers.
"""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
from onnx import NodeProto, TensorProto, helper

from checks.errors import BadInput
from checks.formats.models.onnx_chain import CASTS, FLOAT_TYPES, Chain
from checks.formats.models.onnx_graph import only_rearranges, operation
from checks.formats.models.onnx_values import Tensor, evaluated
from checks.formats.models.saved import SavedModel

_SCALES = (1, 100, 10_000)
_LARGEST_INTEGER = 100


def require_agreement(chain: Chain, model: SavedModel) -> None:
    """Refuse the model unless it gives the graph's outputs, up to rounding, at some points."""
    graph, samples = chain.graph, chain.layout.samples
    assert samples is not None
    nodes = [widened for node in chain.nodes for widened in _widened_nodes(node)]
    constants, magnitudes = {}, {}
    for node in chain.nodes:
        for name, value in chain.constants.operands_of(node).items():
            constants[name] = _widened(value)
            magnitudes[name] = value if only_rearranges(node) or value.dtype == bool else np.abs(value.astype(float))
    # Each side rounds so often on the way to an output, each time by half an epsilon of the output's magnitude at most.
    roundings = model.network.inputs + model.network.neurons + 4 * len(nodes)
    for x in _points(chain):
        found = evaluated(graph, nodes, {**constants, graph.input.name: x})[0]
        sizes = evaluated(graph, list(map(_without_signs, nodes)), {**magnitudes, graph.input.name: np.abs(x * 1.0)})[0]
        read = model.after(model.network(model.before(x.ravel()[samples].astype(float))))
        if found.shape != chain.layout.places.shape or read.size != found.size:
            raise _disagreement(chain, f"its output has the shape {found.shape}, not {chain.layout.places.shape}")
        expected = read.ravel()[chain.layout.places]
        allowance = roundings * (np.finfo(float).eps * sizes + np.finfo(float).tiny)
        if (wrong := np.isfinite(allowance) & ~(np.abs(found - expected) <= allowance)).any():
            raise _disagreement(chain, f"it gives {found[wrong][0]:.9g} where they give {expected[wrong][0]:.9g}")


def _points(chain: Chain) -> Iterator[Tensor]:
    """Inputs near and far, in opposite pairs, so that each unit is likely to be on at some and off at others."""
    rng, dtype = np.random.default_rng(0), chain.graph.dtype(chain.graph.input.name)
    for scale in _SCALES:
        x = np.asarray(scale * rng.normal(size=chain.shape))
        for point in (x, -x):
            if dtype.name in FLOAT_TYPES:
                yield np.asarray(point)
            else:
                lowest = -_LARGEST_INTEGER if dtype.kind == "i" else 0
                yield np.asarray(rng.integers(lowest, 2 if dtype.kind == "b" else _LARGEST_INTEGER, chain.shape), dtype)


def _widened(value: Tensor) -> Tensor:
    return value.astype(float) if value.dtype.name in FLOAT_TYPES else value


def _widened_nodes(node: NodeProto) -> list[NodeProto]:
    if operation(node) in CASTS:
        return [helper.make_node("Cast", node.input[:1], node.output, to=TensorProto.DOUBLE)]
    if operation(node) == "Scaler":
        # The standard says that it gives floats, but the evaluator would keep integers.
        scaler = deepcopy(node)
        scaler.input[0] = f"{node.output[0]}, unscaled"
        return [helper.make_node("Cast", node.input, scaler.input, to=TensorProto.DOUBLE), scaler]
    return [node]


def _without_signs(node: NodeProto) -> NodeProto:
    """The node with no cancellation in it. On magnitudes, it bounds what the rounding errors are relative to."""
    unsigned = deepcopy(node)
    unsigned.op_type = {"Sub": "Add", "Neg": "Identity"}.get(node.op_type, node.op_type)
    for found in unsigned.attribute:
        sign = -1 if found.name == "offset" else 1
        found.floats[:] = [sign * abs(number) for number in found.floats]
        if found.HasField("f"):
            found.f = abs(found.f)
    return unsigned


def _disagreement(chain: Chain, finding: str) -> BadInput:
    cause = ""
    for node in chain.nodes:
        if (dtype := chain.graph.dtype(node.output[0])).name not in FLOAT_TYPES and not only_rearranges(node):
            cause = f". It computes in {dtype}, where a division truncates and a sum can overflow: export it in floats"
        elif operation(node) == "Dropout" and any(node.input[2:]) and chain.constants[node.input[2]].any():
            cause = ". Its Dropout is in training mode: export the model in eval mode"
    return BadInput(f"it does not compute the network that its layers describe: when it is run, {finding}{cause}")
