"""Finding the two layers in a dictionary of tensors, which records neither their order nor their layout.

Every reading that the shapes allow is listed, and the names choose among them. Nothing else is guessed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.errors import BadInput
from checks.formats.models.saved import SavedModel, exact_floats, listed, too_deep
from checks.formats.models.tensor_names import TensorName
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats

_ASSUMED_RELU = "A state dict does not record its activation: ReLU is assumed."


@dataclass(frozen=True)
class _Tensor:
    key: str
    name: TensorName
    values: Floats

    def __str__(self) -> str:
        return f"{self.key} {self.values.shape}"


@dataclass(frozen=True)
class _Layer:
    matrix: _Tensor
    bias: _Tensor | None
    is_in_by_out: bool

    @property
    def weights(self) -> Floats:
        """As (out, in)."""
        return self.matrix.values.T if self.is_in_by_out else self.matrix.values

    @property
    def biases(self) -> Floats:
        return self.bias.values.ravel() if self.bias else np.zeros(len(self.weights))

    def has_the_bias_of(self, other: "_Layer") -> bool:
        return self.bias is not None and other.matrix.name.layer == self.bias.name.layer != self.matrix.name.layer

    def __str__(self) -> str:
        return f"{self.matrix.key} with {self.bias.key if self.bias else 'no bias'}"


@dataclass(frozen=True)
class _Reading:
    hidden: _Layer
    output: _Layer

    def fits_the_shapes(self) -> bool:
        return len(self.hidden.weights) == self.output.weights.shape[1] and all(
            len(layer.biases) == len(layer.weights) for layer in (self.hidden, self.output)
        )

    def swaps_a_bias(self) -> bool:
        return self.hidden.has_the_bias_of(self.output) or self.output.has_the_bias_of(self.hidden)

    def fits_the_names(self) -> bool:
        contrary_role = "out by in" if self.hidden.is_in_by_out else "in by out"
        pairs = (self.hidden.matrix, self.output.matrix), (self.hidden.bias, self.output.bias)
        is_out_of_order = any(first and second and first.name.is_after(second.name) for first, second in pairs)
        return not is_out_of_order and contrary_role not in (self.hidden.matrix.name.role, self.output.matrix.name.role)

    def __str__(self) -> str:
        units, inputs = self.hidden.weights.shape
        layout = "(in, out)" if self.hidden.is_in_by_out else "(out, in)"
        return f"{inputs}-{units}-{len(self.output.weights)}: {self.hidden}, then {self.output}, stored as {layout}"


def read_state_dict(tensors: Mapping[str, NDArray[Any]]) -> SavedModel:
    """The one network that the tensors can be."""
    labels = [key for key, tensor in tensors.items() if _is_label(key, tensor)]
    for key in labels:
        if "activation" in key.lower() and "out" not in key and str(tensors[key].astype(str)).lower() != "relu":
            raise BadInput(f"its {key} is {tensors[key]}, and regions are counted for ReLU only")
    parameters = [
        _Tensor(key, TensorName.parse(key), exact_floats(key, tensor))
        for key, tensor in tensors.items()
        if key not in labels
    ]
    reading = _choose(list(_readings(*_matrices_and_biases(parameters))), parameters)
    hidden, output = reading.hidden, reading.output
    network = ShallowNetwork(hidden.weights, hidden.biases, output.weights.T, output.biases, ACTIVATIONS["relu"])
    ignored = [f"Left out, as no part of a layer: {listed(labels)}."] if labels else []
    return SavedModel(network, notes=(f"Read as {reading}.", _ASSUMED_RELU, *ignored))


def _is_label(key: str, tensor: NDArray[Any]) -> bool:
    """Whether it is text or a lone number, such as the epoch, that people save beside the weights."""
    return tensor.dtype.kind in "SU" or (tensor.ndim == 0 and TensorName.parse(key).role == "unknown")


def _matrices_and_biases(tensors: list[_Tensor]) -> tuple[list[_Tensor], list[_Tensor]]:
    matrices = [tensor for tensor in tensors if tensor.values.ndim == 2]
    if len(matrices) > 2:
        # Some programs keep a bias as a row or a column.
        matrices = [tensor for tensor in matrices if tensor.name.role != "bias" or 1 not in tensor.values.shape]
    keys = {matrix.key for matrix in matrices}
    biases = [tensor for tensor in tensors if tensor.key not in keys]
    # Where the matrices are named as a framework names them, so are the biases.
    is_conventional = any(matrix.name.role in ("out by in", "in by out") for matrix in matrices)
    bias_roles = ("bias",) if is_conventional else ("bias", "unknown")
    foreign = [
        *(tensor for tensor in matrices if tensor.name.role == "foreign"),
        *(tensor for tensor in biases if tensor.values.ndim > 2 or tensor.name.role not in bias_roles),
    ]
    if foreign:
        raise BadInput(
            f"it holds more than dense layers' weights and biases: {listed(map(str, foreign))}. A normalisation, "
            "a pruning mask, a convolution or an activation with parameters cannot be counted from a state dict"
        )
    if len(matrices) > 2:
        raise too_deep(list(map(str, matrices)))
    if len(matrices) < 2 or len(biases) > 2:
        raise BadInput(
            "a network with one hidden layer has two weight matrices and at most two biases, "
            f"but it holds {listed(map(str, tensors)) or 'no tensors'}"
        )
    return matrices, biases


def _readings(matrices: list[_Tensor], biases: list[_Tensor]) -> Iterator[_Reading]:
    placings: list[tuple[_Tensor | None, ...]] = list(permutations([*biases, None][:2])) if biases else [(None, None)]
    for (first, second), (first_bias, second_bias), layout in product(permutations(matrices), placings, (False, True)):
        reading = _Reading(_Layer(first, first_bias, layout), _Layer(second, second_bias, layout))
        if reading.fits_the_shapes() and not reading.swaps_a_bias():
            yield reading


def _choose(readings: list[_Reading], tensors: list[_Tensor]) -> _Reading:
    if not readings:
        raise BadInput(f"its shapes do not fit together as two layers: {listed(map(str, tensors))}")
    named = [reading for reading in readings if reading.fits_the_names()]
    # Any 1-D-1 network also fits the shapes as D-1-D, which nobody means.
    wide = [reading for reading in named if len(reading.hidden.weights) > 1]
    for candidates in (readings, named, wide):
        if len(candidates) == 1:
            return candidates[0]
    raise BadInput(
        "its layout is ambiguous. It could be\n"
        + "".join(f"  {reading}\n" for reading in named or readings)
        + "Name the tensors 0.weight, 0.bias, 1.weight and 1.bias, each matrix as (out, in), or export to ONNX"
    )
