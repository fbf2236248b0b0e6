"""The values of a graph's tensors, from ONNX's reference evaluator."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from checks.errors import BadInput
from checks.formats.models.onnx_file import subgraphs
from checks.formats.models.onnx_graph import Graph, operands, operation, shape_of
from checks.formats.models.saved import check_size

Tensor = NDArray[Any]

# Exporters leave these unfolded when the weights are large, tied, pruned, normalised or kept in another precision.
_OPERATIONS_ON_WEIGHTS = {
    *("Constant", "ConstantOfShape", "Identity", "Cast", "CastLike", "DequantizeLinear"),
    *("Transpose", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Expand", "Concat", "Slice", "Gather", "Split"),
    *("Add", "Sub", "Mul", "Div", "Neg", "Abs", "Sqrt", "ReduceL2", "Where"),
}
_LONGEST_SHAPE = 64


class NotEvaluated(BadInput):
    """The evaluator failed on what it was given."""


def evaluated(graph: Graph, nodes: Sequence[NodeProto], given: Mapping[str, Tensor]) -> list[Tensor]:
    """The outputs of the last of the nodes."""
    inputs = [helper.make_empty_tensor_value_info(name) for name in given]
    outputs = [helper.make_empty_tensor_value_info(name) for name in nodes[-1].output if name]
    try:
        evaluator = ReferenceEvaluator(helper.make_graph(nodes, "part", inputs, outputs), opsets=graph.opsets)
        return list(map(np.asarray, evaluator.run(None, dict(given))))
    except Exception as error:  # The evaluator lets out whatever NumPy raises.
        cause = str(error.__cause__ or error).partition("\n")[0][:200]
        raise NotEvaluated(f"its {operation(nodes[-1])} node cannot be computed ({cause})") from error


class Constants:
    """The tensors that do not depend on the values of the input. They may depend on the `shapes` of signals."""

    def __init__(self, graph: Graph) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._graph = graph
        self._values: dict[str, Tensor] = {}

    def __getitem__(self, name: str) -> Tensor:
        for node in self._graph.needed_for([name], known={*self._values, *self._graph.signals}):
            self._compute(node)
        return self._known(name)

    def operands_of(self, node: NodeProto) -> dict[str, Tensor]:
        return {name: self[name] for name in operands(node) if name and name not in self._graph.signals}

    def _known(self, name: str) -> Tensor:
        if name not in self._values:
            self._values[name] = self._load(name)
        return self._values[name]

    def _load(self, name: str) -> Tensor:
        if name not in self._graph.stored:
            raise BadInput(f"{name} is not a stored weight")
        tensor = self._graph.stored[name]
        check_size(name, math.prod(tensor.dims))
        try:
            return numpy_helper.to_array(tensor)
        except (ValueError, TypeError, KeyError) as error:
            raise BadInput(f"the weights {name} are damaged ({error})") from error

    def _compute(self, node: NodeProto) -> None:
        names = list(filter(None, node.output))
        if operation(node) not in _OPERATIONS_ON_WEIGHTS and not self._works_out_a_shape(node):
            raise BadInput(f"{names[0]} is not a stored weight: it comes from {operation(node)}")
        given = {name: self._blank(name) if name in self.shapes else self._known(name) for name in node.input if name}
        for name, size in _sizes(self._graph, node, given).items():
            check_size(name, size)
        self._values.update(zip(names, evaluated(self._graph, [node], given), strict=False))

    def _works_out_a_shape(self, node: NodeProto) -> bool:
        """Integers are not rounded, so every runtime agrees on them."""
        is_random = operation(node) in ("Bernoulli", "Multinomial")
        return not is_random and not subgraphs(node) and self._graph.dtype(node.output[0]).kind in "iub"

    def _blank(self, signal: str) -> Tensor:
        return np.broadcast_to(np.zeros((), self._graph.dtype(signal)), self.shapes[signal])


def _sizes(graph: Graph, node: NodeProto, given: Mapping[str, Tensor]) -> dict[str, int]:
    """How many numbers each output would hold, as far as shape inference can tell before they are computed."""
    with suppress(Exception):  # The evaluator gives the better message.
        types = {
            name: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)
            for name, value in given.items()
        }
        small = {name: numpy_helper.from_array(value) for name, value in given.items() if value.size <= _LONGEST_SHAPE}
        schema = onnx.defs.get_schema(node.op_type, graph.opsets[node.domain], node.domain)
        inferred = onnx.shape_inference.infer_node_outputs(schema, node, types, small)
        return {name: math.prod(filter(None, shape_of(kind) or ())) for name, kind in inferred.items()}
    return {}
