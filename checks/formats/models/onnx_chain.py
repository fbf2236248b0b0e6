"""Following an ONNX graph from its input, node by node. A node that is not understood is named, never skipped."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from onnx import NodeProto, TensorProto

from checks.errors import BadInput
from checks.formats.models.onnx_graph import Graph, attribute, operation
from checks.formats.models.saved import SavedModel, exact_floats, too_deep
from checks.formats.models.stages import Stages, exact_product
from theorems.network.activations import Floats

_DENSE = ("Gemm", "MatMul")
_RESHAPES = ("Reshape", "Flatten", "Squeeze", "Unsqueeze")
_CLASSIFIER_HEADS = ("Sigmoid", "Softmax", "LogSoftmax", "ArgMax")
_LABELLING = ("Identity", "Cast", "Sub", "Concat", "Greater", "Binarizer", "ZipMap", "ArrayFeatureExtractor")
_AFTER_THE_LOGITS = (*_CLASSIFIER_HEADS, *_RESHAPES, *_LABELLING)
_FLOAT_TYPES = (TensorProto.FLOAT16, TensorProto.BFLOAT16, TensorProto.FLOAT, TensorProto.DOUBLE)

# The axis along which the features of one sample lie.
_ROWS, _COLUMNS, _SCRAMBLED = -1, -2, 0


@np.errstate(all="ignore")
def read_onnx(content: bytes, folder: Path) -> SavedModel:
    """The network that a graph computes. Its external data lies in `folder`."""
    graph = Graph(content, folder)
    layers = [node.name or operation(node) for node in graph.nodes if operation(node) in _DENSE]
    if len(layers) > 2:
        raise too_deep(layers)
    chain = _Chain(graph)
    for index, node in enumerate(graph.nodes):
        if chain.stages.is_complete and operation(node) in _CLASSIFIER_HEADS:
            chain.check_head(graph.nodes[index:])
            return chain.stages.finish([f"The outputs are the logits, before the classifier's {operation(node)}."])
        chain.follow(node)
    return chain.stages.finish([])


class _Chain:
    def __init__(self, graph: Graph) -> None:
        self.stages = Stages()
        self._graph = graph
        self._tip = graph.input.name
        self._feature_axis: int | None = None
        self._axes: int | None = len(graph.input.type.tensor_type.shape.dim)

    def follow(self, node: NodeProto) -> None:
        signals = [name for name in node.input if name in self._graph.signals]
        if signals != [self._tip]:
            raise BadInput(
                f"its {operation(node)} node branches off or joins two paths, as a skip connection or an activation "
                "other than ReLU does: regions are counted for a plain layer, a ReLU and a layer"
            )
        _RULES.get(operation(node), _Chain._refuse)(self, node)
        self._tip = node.output[0]

    def check_head(self, nodes: list[NodeProto]) -> None:
        """What follows the logits may only turn them into probabilities and labels."""
        allowed = {self._tip}
        for node in nodes:
            if operation(node) not in _AFTER_THE_LOGITS or not self._graph.signals.intersection(node.input) <= allowed:
                self._refuse(node)
            allowed.update(node.output)

    def _refuse(self, node: NodeProto) -> None:
        if operation(node) == "BatchNormalization":
            raise BadInput(
                "it has a BatchNormalization, whose square roots no float holds exactly. Fold it into the layer "
                "beside it, as torch.onnx.export(..., dynamo=True) does for a model in eval mode"
            )
        stage = len(self.stages.matrices)
        where = ("before its first layer", "to its hidden units", "after its output layer")[stage]
        raise BadInput(f"it applies {operation(node)} {where}: regions are counted for the activation ReLU only")

    def _keep(self, node: NodeProto) -> None:
        if operation(node) == "Cast" and attribute(node, "to", 0) not in _FLOAT_TYPES:
            raise BadInput("it casts its values to a type that is not a float, so it is not piecewise linear")

    def _reshape(self, node: NodeProto) -> None:
        # A reshape keeps the order of the entries, so a sample stays whole if its features are adjacent.
        self._axes = None
        if self._feature_axis == _COLUMNS:
            self._feature_axis = _SCRAMBLED

    def _transpose(self, node: NodeProto) -> None:
        order = attribute(node, "perm", [1, 0] if self._axes == 2 else [])
        if self._feature_axis and self._axes != 1:
            moved = [place - len(order) for place, axis in enumerate(order) if axis - len(order) == self._feature_axis]
            self._feature_axis = moved[0] if moved else _SCRAMBLED

    def _dense(self, node: NodeProto) -> None:
        if self._tip not in node.input[:2]:
            self._refuse(node)
        is_left = node.input[0] == self._tip
        own_flag, other_flag = ("transA", "transB") if is_left else ("transB", "transA")
        weights = self._operand(node, 1 if is_left else 0)
        if weights.ndim not in (1, 2):
            raise BadInput(f"its {operation(node)} has weights of shape {weights.shape}, which is not a matrix")
        if is_left != bool(attribute(node, other_flag, 0)):
            weights = weights.T
        self._expect(_ROWS if self._axes == 1 or is_left != bool(attribute(node, own_flag, 0)) else _COLUMNS)
        self._feature_axis = _ROWS if self._axes == 1 or is_left else _COLUMNS
        self.stages.dense(np.atleast_2d(weights))
        self.stages.multiply(np.array([attribute(node, "alpha", 1.0)]))
        if any(node.input[2:]):
            self.stages.add(exact_product(self._per_feature(node, 2), np.array([attribute(node, "beta", 1.0)])))

    def _add(self, node: NodeProto) -> None:
        self.stages.add(self._other(node))

    def _subtract(self, node: NodeProto) -> None:
        self.stages.add(-self._other(node))
        if node.input[0] != self._tip:
            self._negate(node)

    def _negate(self, node: NodeProto) -> None:
        self.stages.multiply(-np.ones(1))

    def _multiply(self, node: NodeProto) -> None:
        self.stages.multiply(self._other(node))

    def _divide(self, node: NodeProto) -> None:
        if node.input[0] != self._tip:
            self._refuse(node)
        self.stages.divide(self._other(node))

    def _standardise(self, node: NodeProto) -> None:
        self._expect(_ROWS)
        self.stages.add(-exact_floats("its Scaler", np.array(attribute(node, "offset", [0.0]))))
        self.stages.multiply(exact_floats("its Scaler", np.array(attribute(node, "scale", [1.0]))))

    def _relu(self, node: NodeProto) -> None:
        self.stages.relu()

    def _maximum(self, node: NodeProto) -> None:
        if self._other(node).any():
            self._refuse(node)
        self.stages.relu()

    def _clip(self, node: NodeProto) -> None:
        _, lowest, highest = [*node.input, "", ""][:3]
        low = self._graph.constant(lowest) if lowest else attribute(node, "min", -np.inf)
        high = self._graph.constant(highest) if highest else attribute(node, "max", np.inf)
        if np.any(low) or np.min(high).astype(np.float64) < np.finfo(np.float32).max:
            self._refuse(node)
        self.stages.relu()

    def _other(self, node: NodeProto) -> Floats:
        if len(node.input) != 2:
            self._refuse(node)
        return self._per_feature(node, 1 if node.input[0] == self._tip else 0)

    def _per_feature(self, node: NodeProto, position: int) -> Floats:
        constant = self._operand(node, position)
        for axis, length in enumerate(constant.shape, start=-constant.ndim):
            if length != 1:
                self._expect(axis)
        return constant.ravel()

    def _operand(self, node: NodeProto, position: int) -> Floats:
        if position >= len(node.input):
            raise BadInput(f"its {operation(node)} node lacks an operand")
        return exact_floats(node.input[position], self._graph.constant(node.input[position]))

    def _expect(self, axis: int) -> None:
        if self._feature_axis not in (None, axis):
            raise BadInput("its layout is ambiguous: a reshape, a transpose or a constant mixes samples with features")
        self._feature_axis = axis


_RULES: dict[str, Callable[[_Chain, NodeProto], None]] = {
    **dict.fromkeys(_DENSE, _Chain._dense),
    **dict.fromkeys(_RESHAPES, _Chain._reshape),
    **dict.fromkeys(("Identity", "Dropout", "Cast"), _Chain._keep),
    "Transpose": _Chain._transpose,
    "Add": _Chain._add,
    "Sub": _Chain._subtract,
    "Neg": _Chain._negate,
    "Mul": _Chain._multiply,
    "Div": _Chain._divide,
    "Scaler": _Chain._standardise,
    "Relu": _Chain._relu,
    "Max": _Chain._maximum,
    "Clip": _Chain._clip,
}
