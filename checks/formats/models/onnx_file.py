"""An ONNX file and its external data, as one model that ONNX's own tools can check."""

import math
from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, TypeProto, helper
from onnx.external_data_helper import load_external_data_for_tensor, uses_external_data
from onnx.inliner import inline_local_functions

from checks.errors import BadInput
from checks.formats.models.saved import MOST_BYTES, check_size

MOST_NODES = 1000

# What ONNX's C++ lets out on a damaged model.
_INVALID = (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, RuntimeError, ValueError, IndexError)


def parse(content: bytes) -> ModelProto:
    """The model, with its functions inlined and its external data not yet loaded."""
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError as error:
        raise BadInput("it is not an ONNX, safetensors or .npz file, or it is damaged or incomplete") from error
    if not model.HasField("graph"):
        raise BadInput("it is not an ONNX, safetensors or .npz file: it holds no graph")
    try:
        model = inline_local_functions(model) if model.functions else model
    except _INVALID as error:
        raise _invalid(error) from error
    if sum(1 for _ in nodes_within(model.graph)) > MOST_NODES:
        raise BadInput(f"its graph has over {MOST_NODES:,} nodes, far more than one hidden layer needs")
    return model


def subgraphs(node: NodeProto) -> list[GraphProto]:
    """Such as the branches of an If, or the body of a Loop."""
    return [graph for found in node.attribute for graph in (*[found.g] * found.HasField("g"), *found.graphs)]


def nodes_within(*graphs: GraphProto) -> Iterator[NodeProto]:
    for graph in graphs:
        for node in graph.node:
            yield node
            yield from nodes_within(*subgraphs(node))


def external_tensors(model: ModelProto) -> Iterator[tuple[TensorProto, str]]:
    """Each tensor that is kept in another file, with the name of that file."""
    tensors = list(model.graph.initializer)
    for node in nodes_within(model.graph):
        tensors += [tensor for found in node.attribute for tensor in (found.t, *found.tensors)]
        tensors += [tensor for graph in subgraphs(node) for tensor in graph.initializer]
    for tensor in filter(uses_external_data, tensors):
        yield tensor, next((str(entry.value) for entry in tensor.external_data if entry.key == "location"), "")


def load_external_data(model: ModelProto, folder: Path) -> None:
    size = 0
    for tensor, file in external_tensors(model):
        check_size(tensor.name, math.prod(tensor.dims))
        try:
            load_external_data_for_tensor(tensor, str(folder))
            tensor.data_location = TensorProto.DEFAULT
            del tensor.external_data[:]
            size += onnx.numpy_helper.to_array(tensor).nbytes
        except (*_INVALID, OSError, TypeError, KeyError) as error:
            where = f"in the external data file {file}, which must lie whole beside it"
            raise BadInput(f"the weights {tensor.name} are {where} ({error})") from error
        if size > MOST_BYTES:
            raise BadInput(f"its external data is larger than the limit of {MOST_BYTES:,} bytes")


def checked_types(model: ModelProto, *, strictly: bool) -> dict[str, TypeProto]:
    """The type and shape of each tensor, by ONNX's checker and shape inference. Strictly, the shapes must all fit.

    What the file declares of its results is left out: it changes nothing, and is often stale or missing.
    """
    bare = ModelProto()
    bare.CopyFrom(model)
    bare.ir_version, bare.graph.name = min(model.ir_version, onnx.IR_VERSION), "graph"
    graph = bare.graph
    shapeless = [value.type.tensor_type for value in graph.input if not value.type.tensor_type.HasField("shape")]
    try:
        # The checker insists on some shape for each input and output.
        for output in graph.output:
            output.type.CopyFrom(helper.make_tensor_type_proto(TensorProto.FLOAT, []))
        for tensor_type in shapeless:
            tensor_type.shape.SetInParent()
        onnx.checker.check_model(bare)
        for tensor_type in shapeless:
            tensor_type.ClearField("shape")
        del graph.output[:], graph.value_info[:]
        # ONNX has no inference for a Scaler, which always gives floats.
        for node in (node for node in graph.node if node.op_type == "Scaler"):
            graph.value_info.append(helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, None))
        graph = onnx.shape_inference.infer_shapes(bare, strict_mode=strictly).graph
    except _INVALID as error:
        raise _invalid(error) from error
    stored = {tensor.name: helper.make_tensor_type_proto(tensor.data_type, tensor.dims) for tensor in graph.initializer}
    return {value.name: value.type for value in (*graph.input, *graph.value_info)} | stored


def _invalid(error: Exception) -> BadInput:
    return BadInput(f"it is not a valid ONNX model: {' '.join(str(error).split())[:400]}")
