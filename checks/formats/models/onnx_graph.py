"""An ONNX graph, split into the nodes that act on the input and the constants that they use."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TypeProto, helper

from checks.errors import BadInput
from checks.formats.models.onnx_file import checked_types, nodes_within, subgraphs
from checks.formats.models.saved import listed

DENSE = ("Gemm", "MatMul")
_REARRANGEMENTS = {"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Identity"}
# The operand of which these take only the shape or the type.
_NOT_BY_VALUE = {"Shape": 0, "Size": 0, "CastLike": 1}


class Graph:
    """`signals` names the tensors whose values depend on the input, and `nodes` computes them, in order."""

    def __init__(self, model: ModelProto) -> None:
        self.model = model
        self.opsets = {opset.domain: opset.version for opset in model.opset_import}
        self.stored = {tensor.name: tensor for tensor in model.graph.initializer}
        self.outputs = [value.name for value in model.graph.output]
        inputs = [value for value in model.graph.input if value.name not in self.stored]
        if len(inputs) != 1:
            raise BadInput(
                f"its graph has {len(inputs)} inputs ({listed(value.name for value in inputs)}): "
                "export it with its weights, and with all the features in one tensor"
            )
        self.input = inputs[0]
        self.signals = {self.input.name}
        self.nodes = []
        for node in self.needed_for(self.outputs):
            if self.signals_into(node):
                self.signals.update(filter(None, node.output))
                self.nodes.append(node)

    def signals_into(self, node: NodeProto) -> list[str]:
        """The signals whose values the node uses."""
        ignored = _NOT_BY_VALUE.get(operation(node))
        return [name for place, name in enumerate(operands(node)) if name in self.signals and place != ignored]

    def needed_for(self, names: Iterable[str], known: Container[str] = ()) -> list[NodeProto]:
        """The nodes that compute these tensors from the known ones, in order."""
        needed, nodes = set(names), []
        for node in reversed(self.model.graph.node):
            if any(name in needed and name not in known for name in node.output):
                needed.update(filter(None, operands(node)))
                nodes.append(node)
        return nodes[::-1]

    def dtype(self, name: str) -> np.dtype[Any]:
        try:
            return helper.tensor_dtype_to_np_dtype(self._types[name].tensor_type.elem_type)
        except KeyError:
            raise BadInput(f"{name} is not a tensor of a known type") from None

    def lengths(self, name: str) -> list[int]:
        """Those of the tensor's axes that have a fixed length."""
        return list(filter(None, shape_of(self._types.get(name, TypeProto())) or ()))

    @cached_property
    def _types(self) -> dict[str, TypeProto]:
        return checked_types(self.model, strictly=False)


def shape_of(kind: TypeProto) -> tuple[int | None, ...] | None:
    """None stands for what is left free: the length of an axis, or the number of axes."""
    if not kind.tensor_type.HasField("shape"):
        return None
    return tuple(axis.dim_value if axis.dim_value > 0 else None for axis in kind.tensor_type.shape.dim)


def operands(node: NodeProto) -> list[str]:
    """A node's inputs, and then the tensors that its subgraphs take from outside."""
    made: set[str] = set()
    used: list[str] = []
    for graph in subgraphs(node):
        made.update(value.name for value in (*graph.input, *graph.initializer))
        made.update(name for inner in graph.node for name in inner.output)
        used += [*(name for inner in graph.node for name in operands(inner)), *(value.name for value in graph.output)]
    return [*node.input, *(name for name in dict.fromkeys(used) if name not in made)]


def operation(node: NodeProto) -> str:
    """What a node does. An operation from outside the standard carries its domain, whatever it is called."""
    return str(node.op_type) if node.domain in ("", "ai.onnx", "ai.onnx.ml") else f"{node.domain}.{node.op_type}"


def operations_within(node: NodeProto) -> list[str]:
    """What its subgraphs do, other than rearrange."""
    return sorted({operation(inner) for inner in nodes_within(*subgraphs(node))} - _REARRANGEMENTS - {"Constant"})


def only_rearranges(node: NodeProto) -> bool:
    """Whether it only moves entries. PyTorch writes a squeeze as an If, where it does not know the axis's length."""
    return operation(node) in _REARRANGEMENTS or (operation(node) == "If" and not operations_within(node))


def attribute(node: NodeProto, name: str, default: Any) -> Any:
    """The value of a node's attribute, which must have the type of the default."""
    value = next((helper.get_attribute_value(found) for found in node.attribute if found.name == name), default)
    if not isinstance(value, type(default)):
        raise BadInput(f"the attribute {name} of its {operation(node)} node has the wrong type")
    return value
