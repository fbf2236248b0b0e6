"""With the identity as its activation, a network of any depth is one affine map."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike
from sympy import Eq, Expr, Function, Lambda, Sum, symbols
from sympy.logic.boolalg import Boolean

from theorems import Benchmark, Claim, Every, ForRandom, Have, Theorem
from theorems.network.activations import Floats
from theorems.network.perceptron import check_shapes, forward
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.perceptrons.integer_networks import IntegerNetwork, integer_network, integer_networks
from theorems.perceptrons.matrices import depth, width
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["collapse_layers"]

s, i, j, k = symbols("s i j k", integer=True)
W, b, x = symbols("W b x", cls=Function)
# X(s, i) is unit i of layer s, which counts from 0. The matrix A and the offset c do not depend on the input x.
X, A, c = symbols("X A c", cls=Function)

FIRST_UNIT = [i >= 1, i <= width(1)]
UNIT = [s >= 0, s < depth, i >= 1, i <= width(s + 1)]
NEXT_UNIT = [s >= 0, s + 1 < depth, i >= 1, i <= width(s + 2)]
INPUT = [k >= 1, k <= width(0)]


def _weighted(term: Expr) -> Expr:
    """Row i of the next layer's weights, applied to a term in j."""
    return Sum(W(s + 1, i, j) * term, (j, 1, width(s + 1)))


def _linear(layer: Expr, row: Expr) -> Expr:
    return Sum(A(layer, row, k) * x(k), (k, 1, width(0)))


PREDICTOR = Sum(W(0, i, k) * x(k), (k, 1, width(0)))
FIRST_LAYER = Every(i, Eq(X(0, i), PREDICTOR + b(0, i)), when=FIRST_UNIT)
NEXT_LAYER = Every([s, i], Eq(X(s + 1, i), _weighted(X(s, j)) + b(s + 1, i)), when=NEXT_UNIT)
FIRST_MATRIX = Every([i, k], Eq(A(0, i, k), W(0, i, k)), when=[*FIRST_UNIT, *INPUT])
NEXT_MATRIX = Every([s, i, k], Eq(A(s + 1, i, k), _weighted(A(s, j, k))), when=[*NEXT_UNIT, *INPUT])
FIRST_OFFSET = Every(i, Eq(c(0, i), b(0, i)), when=FIRST_UNIT)
NEXT_OFFSET = Every([s, i], Eq(c(s + 1, i), _weighted(c(s, j)) + b(s + 1, i)), when=NEXT_UNIT)

AFFINE = Every([s, i], Eq(X(s, i), _linear(s, i) + c(s, i)), when=UNIT)
NO_BIASES = Every([s, i], Eq(b(s, i), 0), when=UNIT)
NO_OFFSET = Every([s, i], Eq(c(s, i), 0), when=[*UNIT, NO_BIASES])

THEOREM = Theorem(
    assume=[FIRST_LAYER, NEXT_LAYER, FIRST_MATRIX, NEXT_MATRIX, FIRST_OFFSET, NEXT_OFFSET],
    show=[AFFINE, NO_OFFSET],
    model={
        depth: 2,
        width: Lambda(s, 1),
        x: Lambda(k, 1),
        X: Lambda((s, i), 1),
        **dict.fromkeys([W, A], Lambda((s, i, j), 1)),
        **dict.fromkeys([b, c], Lambda((s, i), 0)),
    },
)


def _throughout_the_layer(statement: Eq) -> Boolean:
    return Every(j, statement, when=[j >= 1, j <= width(s + 1)])


first = Have(
    "The first layer has the matrix A", Every(i, Eq(_linear(0, i), PREDICTOR), when=FIRST_UNIT), by=[FIRST_MATRIX]
)
product = Have(
    "The next matrix takes x to (WA)x",
    Every([s, i], Eq(_linear(s + 1, i), Sum(_weighted(A(s, j, k)) * x(k), (k, 1, width(0)))), when=NEXT_UNIT),
    by=[NEXT_MATRIX],
)
composed = Have(
    "After a layer that is Ax + c, the weights give W(Ax + c)",
    Every(
        [s, i],
        Eq(_weighted(X(s, j)), _weighted(_linear(s, j) + c(s, j))),
        when=[_throughout_the_layer(Eq(X(s, j), _linear(s, j) + c(s, j)))],
    ),
)
zero = Have(
    "The weights take a zero offset to zero",
    Every([s, i], Eq(_weighted(c(s, j)), 0), when=[_throughout_the_layer(Eq(c(s, j), 0))]),
)

STEPS: list[Step] = [
    first,
    product,
    composed,
    Have(
        "So every layer is Ax + c",
        AFFINE,
        induction=s,
        by=[FIRST_LAYER, FIRST_OFFSET, first, NEXT_LAYER(s, i), NEXT_OFFSET(s, i), product(s, i), composed(s, i)],
    ),
    zero,
    Have(
        "So without biases every offset is zero",
        NO_OFFSET,
        induction=s,
        by=[FIRST_OFFSET, NEXT_OFFSET(s, i), zero(s, i)],
    ),
]

# Two layers of one unit, with weights and biases 1, take x = 1 to 2 and then to 3.
_WITH_BIASES = {
    **THEOREM.model,
    b: Lambda((s, i), 1),
    c: Lambda((s, i), s + 1),
    X: Lambda((s, i), s + 2),
}

FALSE_VARIANTS = [
    Theorem(THEOREM.assume, Every([s, i], statement, when=UNIT), title=title, model=_WITH_BIASES)
    for title, statement in [
        ("With biases it is linear too", Eq(X(s, i), _linear(s, i))),
        ("With biases the offset is zero too", Eq(c(s, i), 0)),
    ]
]

# The float code, and its checks.

Affine = tuple[Floats, Floats]


def _composed(first: Affine, second: Affine) -> Affine:
    (matrix, offset), (weights, biases) = first, second
    return weights @ matrix, weights @ offset + biases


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


CHECKS: list[Step] = [
    ForRandom(
        "The float code finds the map", Eq(computed, exact), cases=integer_networks("identity"), measure=_collapsed
    ),
    *accuracy_steps("identity"),
]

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
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    benchmark=Benchmark(
        "Collapsing five layers of width 256",
        collapse_layers,
        lambda rng: integer_network(rng, "identity", [256] * 6, samples=1)[:2],
    ),
)
