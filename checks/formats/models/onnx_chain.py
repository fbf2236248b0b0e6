"""Following an ONNX graph from its input, node by node. A node that is not understood is named, never skipped."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np
from onnx import NodeProto

from checks.errors import BadInput
from checks.formats.models.onnx_graph import DENSE, Graph, attribute, only_rearranges, operation, operations_within
from checks.formats.models.onnx_layout import Layout, Misfit
from checks.formats.models.onnx_values import Constants, NotEvaluated, evaluated
from checks.formats.models.saved import SavedModel, exact_floats, listed
from checks.formats.models.stages import Stages, exact_product
from theorems.network.activations import Floats

CASTS = ("Cast", "CastLike")
FLOAT_TYPES = ("float16", "bfloat16", "float32", "float64")

_CLASSIFIER_HEADS = ("Sigmoid", "Softmax", "LogSoftmax", "ArgMax")
_LABELLING = (*CASTS, "Sub", "Concat", "Greater", "Binarizer", "ZipMap", "ArrayFeatureExtractor")


class Chain:
    """The `model` that a graph computes on an input of one shape, and the `nodes` that it was read from."""

    def __init__(self, graph: Graph, shape: tuple[int, ...]) -> None:
        self.graph, self.shape = graph, shape
        self.constants, self.layout = Constants(graph), Layout(shape)
        self.nodes: list[NodeProto] = []
        self._stages = Stages()
        self._move_to(graph.input.name)
        self.model = self._read()

    def _read(self) -> SavedModel:
        for index, node in enumerate(self.graph.nodes):
            if self._stages.is_complete and operation(node) in _CLASSIFIER_HEADS:
                self._check_head(self.graph.nodes[index:])
                return self._stages.finish([f"The outputs are the logits, before the classifier's {operation(node)}."])
            self._follow(node)
        if self._stages.is_complete and self._tip not in self.graph.outputs:
            raise BadInput("its outputs do not depend on the values of its last layer")
        return self._stages.finish([])

    def _follow(self, node: NodeProto) -> None:
        if self.graph.signals_into(node) != [self._tip] and not operations_within(node):
            raise BadInput(
                f"its {operation(node)} node branches off or joins two paths, as a skip connection or an activation "
                "other than ReLU does: regions are counted for a plain layer, a ReLU and a layer"
            )
        rule = Chain._rearrange if only_rearranges(node) else _RULES.get(operation(node), Chain._refuse)
        rule(self, node)
        self.nodes.append(node)
        self._move_to(node.output[0])

    def _move_to(self, signal: str) -> None:
        self._tip = signal
        self.constants.shapes[signal] = self.layout.places.shape

    def _check_head(self, nodes: list[NodeProto]) -> None:
        """What follows the logits may only turn them into probabilities and labels."""
        allowed = {self._tip}
        for node in nodes:
            is_known = operation(node) in (*_CLASSIFIER_HEADS, *_LABELLING) or only_rearranges(node)
            if not is_known or not allowed.issuperset(self.graph.signals_into(node)):
                self._refuse(node)
            allowed.update(node.output)

    def _refuse(self, node: NodeProto) -> NoReturn:
        if operation(node) == "BatchNormalization":
            raise BadInput(
                "it has a BatchNormalization, whose square roots no float holds exactly. Fold it into the layer "
                "beside it, as torch.onnx.export(..., dynamo=True) does for a model in eval mode"
            )
        stage = len(self._stages.matrices)
        where = ("before its first layer", "to its hidden units", "after its output layer")[stage]
        within = f" (which holds {listed(inner)})" if (inner := operations_within(node)) else ""
        raise BadInput(
            f"it applies {operation(node)}{within} {where}: regions are counted for the activation ReLU only"
        )

    def _keep(self, node: NodeProto) -> None:
        if operation(node) in CASTS and self.graph.dtype(node.output[0]).name not in FLOAT_TYPES:
            raise BadInput("it casts its values to a type that is not a float, so it is not piecewise linear")

    def _rearrange(self, node: NodeProto) -> None:
        given = {**self.constants.operands_of(node), self._tip: self.layout.places}
        try:
            self.layout.rearrange(evaluated(self.graph, [node], given)[0])
        except NotEvaluated as error:
            raise Misfit(str(error)) from error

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
        is_vector = self.layout.places.ndim == 1
        has_rows = is_vector or is_left != bool(attribute(node, own_flag, 0))
        self._stages.dense(self.layout.dense(np.atleast_2d(weights), -1 if has_rows else -2))
        if weights.ndim == 1:
            self.layout.rearrange(self.layout.places[..., 0])
        elif not is_left and not is_vector:
            self.layout.rearrange(self.layout.places.swapaxes(-1, -2))
        self._stages.multiply(np.array([attribute(node, "alpha", 1.0)]))
        if any(node.input[2:]):
            beta = np.array([attribute(node, "beta", 1.0)])
            self._use(node, self._operand(node, 2), lambda bias: self._stages.add(exact_product(bias, beta)))

    def _add(self, node: NodeProto) -> None:
        self._use(node, self._other(node), self._stages.add)

    def _subtract(self, node: NodeProto) -> None:
        self._use(node, -self._other(node), self._stages.add)
        if node.input[0] != self._tip:
            self._negate(node)

    def _negate(self, node: NodeProto) -> None:
        self._use(node, np.array(-1.0), self._stages.multiply)

    def _multiply(self, node: NodeProto) -> None:
        self._use(node, self._other(node), self._stages.multiply)

    def _divide(self, node: NodeProto) -> None:
        if node.input[0] != self._tip:
            self._refuse(node)
        self._use(node, self._other(node), self._stages.divide)

    def _standardise(self, node: NodeProto) -> None:
        offset, scale = np.array(attribute(node, "offset", [0.0])), np.array(attribute(node, "scale", [1.0]))
        self._use(node, -exact_floats("its Scaler", offset), self._stages.add)
        self._use(node, exact_floats("its Scaler", scale), self._stages.multiply)

    def _relu(self, node: NodeProto) -> None:
        self._stages.relu()

    def _maximum(self, node: NodeProto) -> None:
        if self._other(node).any():
            self._refuse(node)
        self._stages.relu()
        self._use(node, self._other(node), lambda zeros: None)

    def _clip(self, node: NodeProto) -> None:
        _, lowest, highest = [*node.input, "", ""][:3]
        low = self.constants[lowest] if lowest else attribute(node, "min", -np.inf)
        high = self.constants[highest] if highest else attribute(node, "max", np.inf)
        if np.any(low) or np.min(high).astype(np.float64) < np.finfo(np.float32).max:
            self._refuse(node)
        self._stages.relu()

    def _use(self, node: NodeProto, constant: Floats, use: Callable[[Floats], object]) -> None:
        self.layout.per_feature(constant, use, operation(node))

    def _other(self, node: NodeProto) -> Floats:
        if len(node.input) != 2:
            self._refuse(node)
        return self._operand(node, 1 if node.input[0] == self._tip else 0)

    def _operand(self, node: NodeProto, position: int) -> Floats:
        if position >= len(node.input):
            raise BadInput(f"its {operation(node)} node lacks an operand")
        return exact_floats(node.input[position], self.constants[node.input[position]])


_RULES: dict[str, Callable[[Chain, NodeProto], None]] = {
    **dict.fromkeys(DENSE, Chain._dense),
    **dict.fromkeys(("Dropout", *CASTS), Chain._keep),
    "Add": Chain._add,
    "Sub": Chain._subtract,
    "Neg": Chain._negate,
    "Mul": Chain._multiply,
    "Div": Chain._divide,
    "Scaler": Chain._standardise,
    "Relu": Chain._relu,
    "Max": Chain._maximum,
    "Clip": Chain._clip,
}
