"""An ONNX graph, split into the nodes that act on the input and the constants that they use."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper
from onnx.inliner import inline_local_functions

from checks.errors import BadInput
from checks.formats.models.saved import check_size, listed

MOST_NODES = 1000

# Exporters leave these unfolded when the weights are large, tied, pruned, normalised or kept in another precision.
_OPERATIONS_ON_CONSTANTS = {
    *("Constant", "ConstantOfShape", "Identity", "Cast", "CastLike", "DequantizeLinear"),
    *("Transpose", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Expand", "Concat", "Slice", "Gather", "Shape"),
    *("Add", "Sub", "Mul", "Div", "Neg", "Abs", "Sqrt", "ReduceL2"),
}


class Graph:
    """`signals` names the tensors whose values depend on the input, and `nodes` computes them, in order."""

    def __init__(self, content: bytes, folder: Path) -> None:
        model = _parse(content)
        self._folder = folder
        self._opsets = {opset.domain: opset.version for opset in model.opset_import}
        self._stored = {tensor.name: tensor for tensor in model.graph.initializer}
        self._producers = {name: node for node in model.graph.node for name in node.output}
        self._values: dict[str, NDArray[Any]] = {}
        inputs = [value for value in model.graph.input if value.name not in self._stored]
        if len(inputs) != 1:
            raise BadInput(
                f"its graph has {len(inputs)} inputs ({listed(value.name for value in inputs)}): "
                "export it with its weights, and with all the features in one tensor"
            )
        self.input = inputs[0]
        self.signals = {self.input.name}
        self.nodes = []
        for node in _needed_nodes(model.graph):
            if operation(node) not in ("Shape", "Size") and self.signals.intersection(node.input):
                self.signals.update(filter(None, node.output))
                self.nodes.append(node)

    def constant(self, name: str) -> NDArray[Any]:
        """The value of a tensor that does not depend on the input."""
        if name not in self._values:
            self._values[name] = self._load(name) if name in self._stored else self._compute(name)
        return self._values[name]

    def _load(self, name: str) -> NDArray[Any]:
        tensor = self._stored[name]
        check_size(name, math.prod(tensor.dims))
        try:
            return numpy_helper.to_array(tensor, str(self._folder))
        except (onnx.checker.ValidationError, OSError, ValueError, TypeError, KeyError) as error:
            files = [entry.value for entry in tensor.external_data if entry.key == "location"]
            where = f"in the external data file {files[0]}, which must lie whole beside it" if files else "damaged"
            raise BadInput(f"the weights {name} are {where} ({error})") from error

    def _compute(self, name: str) -> NDArray[Any]:
        from onnx.reference import ReferenceEvaluator  # Slow to import, and most graphs never need it.

        # Taking the node out stops a cycle.
        node = self._producers.pop(name, None)
        if node is None or operation(node) not in _OPERATIONS_ON_CONSTANTS:
            raise BadInput(f"{name} is not a stored weight{f': it comes from {operation(node)}' if node else ''}")
        operands = {operand: self.constant(operand) for operand in node.input if operand}
        try:
            return np.asarray(ReferenceEvaluator(node, opsets=self._opsets).run(None, operands)[0])  # type: ignore[index]
        except Exception as error:  # The evaluator lets out whatever NumPy raises.
            raise BadInput(f"the weights {name} cannot be computed ({error})") from error


def operation(node: NodeProto) -> str:
    """What a node does. An operation from outside the standard carries its domain, whatever it is called."""
    return node.op_type if node.domain in ("", "ai.onnx", "ai.onnx.ml") else f"{node.domain}.{node.op_type}"


def attribute(node: NodeProto, name: str, default: Any) -> Any:
    """The value of a node's attribute, which must have the type of the default."""
    value = next((helper.get_attribute_value(found) for found in node.attribute if found.name == name), default)
    if not isinstance(value, type(default)):
        raise BadInput(f"the attribute {name} of its {operation(node)} node has the wrong type")
    return value


def _parse(content: bytes) -> onnx.ModelProto:
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError as error:
        raise BadInput("it is not an ONNX, safetensors or .npz file, or it is damaged or incomplete") from error
    if not model.HasField("graph"):
        raise BadInput("it is not an ONNX, safetensors or .npz file: it holds no graph")
    if model.functions:
        model = inline_local_functions(model)
    if len(model.graph.node) > MOST_NODES:
        raise BadInput(f"its graph has over {MOST_NODES:,} nodes, far more than one hidden layer needs")
    return model


def _needed_nodes(graph: onnx.GraphProto) -> list[NodeProto]:
    """The nodes that some output depends on."""
    needed, nodes = {output.name for output in graph.output}, []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(filter(None, node.input))
            nodes.append(node)
    return nodes[::-1]
