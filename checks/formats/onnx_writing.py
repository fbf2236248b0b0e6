"""Saving a network as float64 ONNX."""

from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from checks.errors import BadInput
from checks.formats.files import write_files
from theorems.network import ACTIVATIONS, ShallowNetwork

_OPERATORS = {"relu": "Relu", "sigmoid": "Sigmoid"}
# The oldest in which ONNX Runtime has a float64 Relu, so that old runtimes open the file too.
_OPERATOR_SET = 14


def require_onnx() -> None:
    """Say what to install, if networks cannot be saved."""
    if find_spec("onnx") is None:
        raise BadInput('saving a network needs the onnx package: pip install "shallowcheck[models]"')


def save_onnx(network: ShallowNetwork, path: str | PathLike[str]) -> None:
    """Save a ReLU or sigmoid network with the float64 input `x` of shape (N, d) and the output `y` of shape (N, d′)."""
    write_files((Path(path), onnx_bytes(network)))


def onnx_bytes(network: ShallowNetwork) -> bytes:
    require_onnx()
    from onnx import TensorProto, helper, numpy_helper

    operators = [operator for name, operator in _OPERATORS.items() if network.activation is ACTIVATIONS[name]]
    if not operators:
        raise BadInput(f"only a network whose activation is {' or '.join(_OPERATORS)} can be saved")
    weights = {
        "hidden.weight": network.inner_weights,
        "hidden.bias": network.biases,
        "output.weight": network.outer_weights.T.reshape(network.offset.size, network.neurons),
        "output.bias": network.offset.reshape(-1),
    }
    graph = helper.make_graph(
        [
            helper.make_node("Gemm", ["x", "hidden.weight", "hidden.bias"], ["z"], transB=1),
            helper.make_node(operators[0], ["z"], ["h"]),
            helper.make_node("Gemm", ["h", "output.weight", "output.bias"], ["y"], transB=1),
        ],
        "shallow network",
        [helper.make_tensor_value_info("x", TensorProto.DOUBLE, ["N", network.inputs])],
        [helper.make_tensor_value_info("y", TensorProto.DOUBLE, ["N", network.offset.size])],
        [numpy_helper.from_array(values, name) for name, values in weights.items()],
    )
    operator_sets = [helper.make_opsetid("", _OPERATOR_SET)]
    model = helper.make_model_gen_version(graph, opset_imports=operator_sets, producer_name="shallowcheck")
    return bytes(model.SerializeToString())
