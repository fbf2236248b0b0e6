"""With the identity as its activation, a network of any depth is one affine map."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike
from sympy import Eq, Integer, Symbol, symbols

from theorems import Benchmark, Claim, ForAll, ForRandom
from theorems.network.activations import Floats
from theorems.network.perceptron import check_shapes, forward
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.perceptrons.integer_networks import IntegerNetwork, integer_network, integer_networks
from theorems.perceptrons.matrices import AnyMatrix, IndexMatrix, any_matrix, d, n, outputs
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["collapse_layers"]

Affine = tuple[AnyMatrix, AnyMatrix]

ONE = Integer(1)
row = Symbol("r", integer=True, positive=True)
p, q = symbols("p q", real=True)
W, b = any_matrix("W", outputs, n), any_matrix("b", outputs, ONE)
A, c = any_matrix("A", n, d), any_matrix("c", n, ONE)
x, y = any_matrix("x", d, ONE), any_matrix("y", d, ONE)


def _applied(affine: Affine, point: AnyMatrix) -> AnyMatrix:
    matrix, offset = affine
    return matrix @ point + offset


def _composed(first: Affine, second: Affine) -> Affine:
    matrix, offset = first
    return second[0] @ matrix, _applied(second, offset)


def _equal(left: IndexMatrix, right: IndexMatrix) -> Eq:
    return Eq(left.entry(row, ONE), right.entry(row, ONE))


def _is_linear(first: Affine, second: Affine) -> Eq:
    def f(point: IndexMatrix) -> AnyMatrix:
        return _applied(second, _applied(first, point))

    return _equal(f(x * p + y * q), f(x) * p + f(y) * q)


def collapse_layers(weights: Sequence[ArrayLike], biases: Sequence[ArrayLike]) -> tuple[Floats, Floats]:
    """The matrix A, which is (d′, d), and the offset c for which the layers compute Ax + c when σ is the identity."""
    matrices, vectors = ([np.array(array, dtype=np.float64) for array in arrays] for arrays in (weights, biases))
    check_shapes(matrices, vectors, np.atleast_2d(matrices[0] if matrices else []))
    return reduce(_composed, zip(matrices, vectors, strict=True))


def _collapsed(case: IntegerNetwork) -> Instance:
    """The forward pass and the one affine map, each beside the value in integers, for one to five layers."""
    matrix, offset = collapse_layers(case.weights, case.biases)
    layer_by_layer = forward(case.weights, case.biases, case.activation, case.x)
    return {computed: np.stack([layer_by_layer, case.x @ matrix.T + offset]), exact: case.outputs()}


claim = Claim(
    id="identity-is-affine",
    title="The identity as activation gives an affine map",
    source=peyre("16.1.1"),
    statement=(
        r"If $\sigma$ is the identity, a network of any depth computes $Ax + c$. Without biases, $c = 0$ and the map "
        r"is linear. With no hidden layer it is the linear predictor $W_0 x + b_0$."
    ),
    argument=(
        r"The first layer is an affine map as it stands. A further layer takes $Ax + c$ to $(WA)x + (Wc + b)$, at any "
        r"sizes, which is the step of an induction on the depth. If $c$ and $b$ are zero, so is the new offset."
    ),
    steps=[
        ForAll(
            "A layer after an affine map is an affine map, in each row r",
            _equal(_applied((W, b), _applied((A, c), x)), _applied(_composed((A, c), (W, b)), x)),
        ),
        ForAll("Without biases the map is linear", _is_linear((A, c * 0), (W, b * 0))),
        ForRandom(
            "The float code finds the map", Eq(computed, exact), cases=integer_networks("identity"), measure=_collapsed
        ),
        *accuracy_steps("identity"),
    ],
    false_variants=[ForAll("With biases it is linear too", _is_linear((A, c), (W, b)))],
    benchmark=Benchmark(
        "Collapsing five layers of width 256",
        collapse_layers,
        lambda rng: integer_network(rng, "identity", [256] * 6, samples=1)[:2],
    ),
)
