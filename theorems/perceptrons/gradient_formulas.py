"""The gradient of a two-layer network's squared loss, in matrix form."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.typing import ArrayLike
from sympy import Eq, Function, Lambda, Symbol, symarray

from theorems import Benchmark, Claim, Every, Figure, ForEach, ForRandom, Have, Series, Theorem
from theorems.network.activations import Activation, Floats
from theorems.network.perceptron import loss_gradient
from theorems.perceptrons.accuracy import ACTIVATION_ROUNDINGS
from theorems.perceptrons.integer_networks import flattened
from theorems.perceptrons.matrices import (
    AnyMatrix,
    N,
    any_matrix,
    constant_entries,
    d,
    entrywise,
    frobenius,
    half_square,
    n,
    outputs,
    t,
)
from theorems.perceptrons.rates import Moving, along, chain_rule, has_rate, moves, product_rule, squared_loss_rules
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.calculus import has_derivative

__all__ = ["two_layer_gradients"]

Scalar = Callable[[Any], Any]

U, V = any_matrix("U", outputs, n), any_matrix("V", d, n)
X, Y = any_matrix("X", d, N), any_matrix("Y", outputs, N)
C, D = any_matrix("C", outputs, n), any_matrix("D", d, n)
S, sigma = any_matrix("S", n, N), Function("sigma")


def loss(U: AnyMatrix, V: AnyMatrix, X: AnyMatrix, Y: AnyMatrix, sigma: Scalar) -> Any:
    """E = ½‖Uσ(VᵀX) − Y‖²."""
    return half_square(U @ entrywise(sigma, V.T @ X) - Y)


def _inner_gradient(U: AnyMatrix, X: AnyMatrix, R: AnyMatrix, S: AnyMatrix) -> AnyMatrix:
    return X @ ((R.T @ U) * S.T)


Z = entrywise(sigma, V.T @ X)
R = U @ Z - Y

# U moves along C and V along D. These are any matrices, so the rate of the loss gives both gradients.
outer, inner = along(U, C), along(V, D)
pre_activations = Moving(inner.matrix.T @ X, D.T @ X)
hidden = Moving(entrywise(sigma, pre_activations.matrix), S * pre_activations.rate)
residual = Moving(outer.matrix @ hidden.matrix - Y, C @ Z + U @ hidden.rate)
E = loss(outer.matrix, inner.matrix, X, Y, sigma)

SLOPES = Every(S.indices, has_derivative(sigma, (V.T @ X).typical, S.typical), when=S.ranges)
RATE = frobenius(R @ Z.T, C) + frobenius(_inner_gradient(U, X, R, S), D)

EXAMPLE = {d: 1, n: 1, outputs: 1, N: 1, sigma: Lambda(t, t**2), **constant_entries(U=1, V=1, X=1, Y=0, C=1, D=1, S=2)}

THEOREM = Theorem(assume=[SLOPES], show=has_rate(E, RATE), model=EXAMPLE)

STEPS: list[Step] = [
    chain_rule(hidden.matrix, sigma, pre_activations, S),
    Have("The hidden layer moves at the rate S ⊙ (DᵀX)", moves(hidden)),
    product_rule(outer, hidden, Moving(Y * -1, Y * 0)),
    Have("The residual moves at the rate CZ + U[S ⊙ (DᵀX)]", moves(residual)),
    *squared_loss_rules(residual),
    Have("So E moves at the rate ⟨R, CZ + U[S ⊙ (DᵀX)]⟩", has_rate(E, frobenius(R, residual.rate))),
]

# The float code, its checks, and wrong formulas on a small example.

derivative, formula = Symbol("derivative"), Symbol("formula")


def _gradients(U: AnyMatrix, V: AnyMatrix, X: AnyMatrix, Y: AnyMatrix, sigma: Scalar, slope: Scalar) -> list[AnyMatrix]:
    Z, S = entrywise(sigma, V.T @ X), entrywise(slope, V.T @ X)
    R = U @ Z - Y
    return [R @ Z.T, _inner_gradient(U, X, R, S)]


def two_layer_gradients(
    U: ArrayLike, V: ArrayLike, X: ArrayLike, Y: ArrayLike, activation: Activation | str
) -> tuple[float, Floats, Floats]:
    """E = ½‖Uσ(VᵀX) − Y‖², ∇_U E and ∇_V E. Samples are columns: U is (d′, n), V (d, n), X (d, N) and Y (d′, N)."""
    weights = [np.transpose(V), np.asarray(U)]
    no_biases = [np.zeros(matrix.shape[:1]) for matrix in weights]
    energy, (inner, outer), _ = loss_gradient(weights, no_biases, activation, np.transpose(X), np.transpose(Y))
    return float(energy), outer, inner.T


def _problem(rng: np.random.Generator, d: int, n: int, outputs: int, N: int) -> tuple[Floats, Floats, Floats, Floats]:
    """U, V, X and Y, with entries that are multiples of ⅛ in [−1, 1]."""
    U, V, X, Y = (rng.integers(-8, 9, shape) / 8 for shape in [(outputs, n), (d, n), (d, N), (outputs, N)])
    return U, V, X, Y


def _with_slopes(slopes: Callable[[AnyMatrix], AnyMatrix]) -> Callable[[], Iterator[Instance]]:
    """∇_V E beside the formula, where S is `slopes(VᵀX)`."""

    def instances() -> Iterator[Instance]:
        """σ(z) = z² and every size 2, with E differentiated entry by entry."""
        U, at, X, Y = np.array(
            [[[1, -1], [2, 1]], [[1, 0], [1, -1]], [[1, 2], [1, -1]], [[0, 1], [3, 2]]], dtype=object
        )
        V = symarray("v", at.shape)
        energy, point = loss(U, V, X, Y, np.square), dict(zip(V.flat, at.flat, strict=True))
        yield {
            derivative: entrywise(lambda entry: energy.diff(entry).xreplace(point), V),
            formula: _inner_gradient(U, X, U @ (at.T @ X) ** 2 - Y, slopes(at.T @ X)),
        }

    return instances


def _against_formulas(activation: str, sigma: Scalar, slope: Scalar, rng: np.random.Generator) -> Instance:
    d, n, outputs, N = rng.integers(1, 7, 4).tolist()
    problem = _problem(rng, d, n, outputs, N)
    with ctx.workprec(128):
        U, V, X, Y = (entrywise(arb, matrix) for matrix in problem)
        balls = flattened([loss(U, V, X, Y, sigma), *_gradients(U, V, X, Y, sigma, slope)])
    # VᵀX is exact. Multiplied out, a result has at most N·d′·(n + 1)² terms, each of size at most 1,
    # and each with at most two values of σ or σ′ in it.
    roundings = 2 * ACTIVATION_ROUNDINGS + 2 * (n + 1) + outputs * N + 3
    return {
        computed: flattened(two_layer_gradients(*problem, activation)),
        exact: balls,
        allowance: N * outputs * (n + 1) ** 2 * rounding_error(roundings),
    }


def _logistic_network(rng: np.random.Generator) -> Instance:
    """E and both gradients of a logistic network with sizes up to 6, beside the formulas in ball arithmetic."""
    return _against_formulas("sigmoid", lambda z: 1 / (1 + (-z).exp()), lambda z: 1 / (2 + 2 * z.cosh()), rng)


def _tanh_network(rng: np.random.Generator) -> Instance:
    """The same for a tanh network."""
    return _against_formulas("tanh", arb.tanh, lambda z: z.sech() ** 2, rng)


def _remainders(rng: np.random.Generator) -> Iterator[Series]:
    U, V, X, Y = _problem(rng, 5, 8, 2, 20)
    D, steps = rng.normal(size=V.shape), np.geomspace(1e-6, 0.1, 21)
    energy, _, gradient = two_layer_gradients(U, V, X, Y, "tanh")
    change = np.array([loss(U, V + step * D, X, Y, np.tanh) for step in steps], dtype=float) - energy
    without_slopes = _inner_gradient(U, X, U @ np.tanh(V.T @ X) - Y, np.ones_like(V.T @ X))
    for label, candidate in [("the formula", gradient), ("S left out", without_slopes)]:
        yield Series(label, steps, np.abs(change - steps * frobenius(candidate, D)))


FALSE_VARIANTS = [
    ForEach("S can be left out", Eq(derivative, formula), _with_slopes(np.ones_like)),
    ForEach("S is σ′ taken at Z", Eq(derivative, formula), _with_slopes(lambda z: 2 * z**2)),
    ForEach("S need not be transposed", Eq(derivative, formula), _with_slopes(lambda z: 2 * z.T)),
]

CHECKS: list[Step] = [
    ForEach("The formula gives each partial derivative", Eq(derivative, formula), _with_slopes(lambda z: 2 * z)),
    ForRandom(
        "The float code follows the formulas",
        WITHIN_ALLOWANCE,
        cases=generators(),
        measure=_logistic_network,
        count=20,
    ),
    ForRandom("It does for tanh too", WITHIN_ALLOWANCE, cases=generators(), measure=_tanh_network, count=20),
]

claim = Claim(
    id="gradient-formulas",
    title="The gradient of a two-layer network in matrix form",
    source=peyre("16.1.2"),
    statement=(
        r"With samples as columns, let $E = \frac{1}{2}\|U\sigma(V^\top X) - Y\|^2$, $Z = \sigma(V^\top X)$, "
        r"$S = \sigma'(V^\top X)$ and $R = UZ - Y$. If $\sigma$ is differentiable at every entry of $V^\top X$, then "
        r"$$\nabla_U E = RZ^\top, \qquad \nabla_V E = X[(R^\top U) \odot S^\top].$$"
    ),
    argument=(
        r"A matrix is the gradient if its inner product with each direction is the derivative along that direction. "
        r"Moving $U$ along $C$ and $V$ along $D$ moves the outputs along $CZ + U[S \odot (D^\top X)]$, by the chain "
        r"rule. Exchanging the sums in its inner product with $R$ leaves $C$ and $D$ alone on one side. "
        r"Every size is a symbol, and $\sigma$ is unknown."
    ),
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    figures=[
        Figure(
            "Only the true gradient leaves a remainder of second order",
            _remainders,
            x_label="step t",
            y_label="|E(V + tD) − E(V) − t⟨G, D⟩|",
            caption="A 5-8-2 tanh network on 20 samples. G is the formula for the gradient in V, with and without S.",
            log_x=True,
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "Both gradients of a 64-512-1 ReLU network on 4,096 samples",
        partial(two_layer_gradients, activation="relu"),
        lambda rng: _problem(rng, 64, 512, 1, 4096),
    ),
)
