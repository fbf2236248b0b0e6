"""Assembling a network from the operations that a graph applies to its input, one after another."""

from dataclasses import dataclass, field, replace

import numpy as np

from checks.errors import BadInput
from checks.formats.models.saved import Rescaling, SavedModel
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.regions.weights import MANTISSA_BITS, dyadic

_RESCALED = (
    "The inputs are rescaled before the first layer. The counts stay exact; positions are mapped back in float64."
)


@dataclass
class Stages:
    """The network so far. Whatever scales or shifts the hidden units is folded into the weights, or refused."""

    before: Rescaling = field(default_factory=Rescaling)
    after: Rescaling = field(default_factory=Rescaling)
    matrices: list[Floats] = field(default_factory=list)
    biases: Floats = field(default_factory=lambda: np.zeros(1))
    is_rectified: bool = False
    unit_factors: Floats = field(default_factory=lambda: np.ones(1))

    @property
    def is_complete(self) -> bool:
        return len(self.matrices) == 2

    def dense(self, matrix: Floats) -> None:
        """Multiply by an (out, in) matrix."""
        if self.matrices and not self.is_rectified:
            raise BadInput("it has no activation between its two layers, and regions are counted for ReLU only")
        if self.matrices:
            self.matrices.append(exact_product(matrix, self.unit_factors))
            return
        self.matrices.append(matrix)
        self.biases = np.zeros(len(matrix))

    def relu(self) -> None:
        if len(self.matrices) != 1:
            where = "after its output layer, which makes it a deeper network" if self.matrices else "before any layer"
            raise BadInput(f"it applies a ReLU {where}: regions are counted for one hidden layer")
        if (self.unit_factors < 0).any():
            raise BadInput("it applies a second ReLU to its hidden units")
        self.is_rectified = True

    def add(self, shift: Floats) -> None:
        """Add a number, or one for each feature."""
        if len(self.matrices) != 1:
            self._rescale(np.ones(1), shift)
        elif self.is_rectified:
            raise BadInput("it shifts its hidden units after the ReLU: fold that into the output's bias")
        else:
            self.biases = _exact_sum(self.biases, shift)

    def multiply(self, factor: Floats) -> None:
        """Multiply by a number, or by one for each feature."""
        if len(self.matrices) != 1:
            self._rescale(factor, np.zeros(1))
        elif self._passes_to_the_outputs(factor):
            self.after = replace(self.after, scale=self.after.scale * factor)
        elif self.is_rectified:
            self.unit_factors = exact_product(self.unit_factors, factor)
        else:
            self.biases = exact_product(self.biases, factor)
            self.matrices[0] = exact_product(self.matrices[0], factor[:, None])

    def divide(self, divisor: Floats) -> None:
        """Divide by a number, or by one for each feature."""
        if not divisor.all():
            raise BadInput("it divides by zero")
        if len(self.matrices) == 1 and not self._passes_to_the_outputs(divisor):
            # Only a power of two has a reciprocal that is exact.
            _require_exact(np.abs(np.frexp(divisor)[0]) == 0.5)
        self.multiply(1 / divisor)

    def finish(self, notes: list[str]) -> SavedModel:
        if not self.is_complete:
            found = "only one layer" if self.matrices else "no dense layer"
            raise BadInput(f"it has {found}, and a network with one hidden layer has two, with a ReLU between")
        inner, outer = self.matrices
        network = ShallowNetwork(inner, self.biases, outer.T, 0, ACTIVATIONS["relu"])
        is_rescaled = (self.before.scale != 1).any() or self.before.shift.any()
        return SavedModel(network, self.before, self.after, (*([_RESCALED] if is_rescaled else []), *notes))

    def _passes_to_the_outputs(self, factor: Floats) -> bool:
        """One positive factor on all rectified units, such as 1/√D, may as well come after the last layer."""
        return self.is_rectified and len(factor) == 1 and factor[0] > 0

    def _rescale(self, factor: Floats, shift: Floats) -> None:
        current = self.after if self.matrices else self.before
        rescaled = replace(current, scale=current.scale * factor, shift=current.shift * factor + shift)
        if not rescaled.scale.all():
            raise BadInput("it multiplies an input or an output by zero: fold that into the layer's weights")
        self.before, self.after = (self.before, rescaled) if self.matrices else (rescaled, self.after)


def exact_product(left: Floats, right: Floats) -> Floats:
    """The product, which is refused if it would be rounded."""
    product = left * right
    if (np.abs(right) != 1).any():
        (left_mantissas, _), (right_mantissas, _) = dyadic(left), dyadic(right)
        mantissas = left_mantissas.astype(np.float64) * right_mantissas
        _require_exact(np.isfinite(product) & (np.abs(mantissas) < 2**MANTISSA_BITS))
        _require_exact(dyadic(product)[0] == mantissas)
    return product


def _exact_sum(left: Floats, right: Floats) -> Floats:
    total = left + right
    # Subtracting the larger term from the rounded sum is exact.
    _require_exact((total - left == right) & (total - right == left))
    return total


def _require_exact(is_exact: np.ndarray) -> None:
    if not is_exact.all():
        raise BadInput(
            "it scales or shifts its hidden units by constants that cannot be folded into the weights without "
            "rounding, so the count would not be exact. Fold them in before exporting"
        )
