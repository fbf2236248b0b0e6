"""The reverse pass gives the gradient at any depth."""

from functools import partial

import numpy as np
from sympy import Derivative, Eq, Function, Sum, Symbol, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForRandom, Induction
from theorems.network.blocks import block_length
from theorems.network.perceptron import forward, loss_gradient
from theorems.perceptrons.integer_networks import (
    IntegerNetwork,
    flattened,
    in_one_row,
    integer_network,
    integer_networks,
)
from theorems.perceptrons.matrices import (
    ANY_ACTIVATION,
    ANY_SLOPE,
    AnyMatrix,
    N,
    any_biases,
    any_matrix,
    d,
    entrywise,
    frobenius,
    half_square,
    n,
    rate_at_zero,
    t,
)
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["forward", "loss_gradient"]

W, D = any_matrix("W", n, d), any_matrix("D", n, d)
b, c = any_biases("b", n, N), any_biases("c", n, N)
X, H, Y = (any_matrix(name, d, N) for name in "XHY")
A = any_matrix("A", n, N)
S, s = symbols("S s", integer=True, nonnegative=True)
pairing, share = Function("pairing"), Function("share")
u, v, x, y = symbols("u v x y", real=True)
tau, wrong = Symbol("tau", positive=True), Symbol("wrong")


def _reverse(
    W: AnyMatrix, X: AnyMatrix, slopes: AnyMatrix, adjoint: AnyMatrix
) -> tuple[AnyMatrix, AnyMatrix, AnyMatrix]:
    """From the adjoint of a layer's outputs, those of its weights, its biases (sample by sample) and its inputs."""
    delta = adjoint * slopes
    return delta @ X.T, delta, W.T @ delta


def _layer_identity() -> Eq:
    moved = entrywise(ANY_ACTIVATION, (W + D * t) @ (X + H * t) + b + c * t)
    adjoints = _reverse(W, X, entrywise(ANY_SLOPE, W @ X + b), A)
    return Eq(rate_at_zero(frobenius(A, moved)), sum(map(frobenius, adjoints, (D, c, H))))


def _chain_gradient(step: Symbol | int) -> Eq:
    """The reverse pass on u·(vx)², where u takes a step of the given size before the signal goes back through it."""
    outer, inner, point, one = np.reshape([u, v, x, 1], (4, 1, 1))
    hidden = (inner @ point) ** 2
    residual = outer @ hidden - y
    outer_gradient, _, _ = _reverse(outer, hidden, one, residual)
    _, _, adjoint = _reverse(outer - step * outer_gradient, hidden, one, residual)
    inner_gradient, _, _ = _reverse(inner, point, 2 * inner @ point, adjoint)
    return Eq(Derivative(half_square(residual), v), inner_gradient.item())


def _both_modes(case: IntegerNetwork) -> Instance:
    """Outputs, loss and gradient of a network of small integers, beside forward-mode differentiation in integers.

    The last layer is first linear, then activated.
    """
    outputs = [forward(*case[:-1]), forward(*case[:-1], activate_output=True)]
    gradients = [loss_gradient(*case), loss_gradient(*case, activate_output=True)]
    return {
        computed: flattened([*outputs, *map(in_one_row, gradients)]),
        exact: flattened([*map(case.outputs, (False, True)), *map(case.loss_gradient, (False, True))]),
    }


def _several_blocks(rng: np.random.Generator) -> Instance:
    """How many numbers differ for a 1-2-1 ReLU network of small integers, on one sample more than a block holds."""
    case = integer_network(rng, "relu", [1, 2, 1], samples=block_length(2) + 1)
    both = _both_modes(case._replace(weights=[np.array([[1], [-2]]), np.array([[2, -1]])]))
    return {wrong: np.count_nonzero(both[computed] != both[exact])}


def _stacked(cases: list[IntegerNetwork]) -> IntegerNetwork:
    weights, biases, activations, x, y = zip(*cases, strict=True)
    stack = partial(np.stack, axis=-1)
    matrices, vectors = (list(map(stack, zip(*arrays, strict=True))) for arrays in (weights, biases))
    return IntegerNetwork(matrices, vectors, activations[0], stack(x), stack(y))


def _many_at_once(rng: np.random.Generator) -> Instance:
    """The losses and gradients of three networks run at once, beside those of each alone in integers.

    Their samples are repeated until two networks at most fit in a block.
    """
    widths, copies = rng.integers(1, 4, 4).tolist(), block_length(2 * 4)
    cases = [integer_network(rng, "relu", widths, samples=4) for _ in range(3)]
    stack = _stacked(cases)
    together = loss_gradient(*stack[:3], stack.x.repeat(copies, axis=0), stack.y.repeat(copies, axis=0))
    return {
        computed: in_one_row(together) / copies,
        exact: np.transpose([case.loss_gradient() for case in cases]).ravel(),
    }


claim = Claim(
    id="backpropagation",
    title="The reverse pass gives the gradient at any depth",
    source=peyre("16.1.2"),
    statement=(
        r"Let $X_{s+1} = \sigma(W_s X_s + b_s)$, with samples as columns, and $E = \frac{1}{2}\|X_S - Y\|^2$. "
        r"Start from $A_S = X_S - Y$, and put $\Delta_s = A_{s+1} \odot \sigma'(W_s X_s + b_s)$ and "
        r"$A_s = W_s^\top \Delta_s$. "
        r"Where $\sigma$ is differentiable at every pre-activation, $\nabla_{W_s} E = \Delta_s X_s^\top$, and "
        r"$\nabla_{b_s} E$ is the sum of the columns of $\Delta_s$."
    ),
    argument=(
        r"Move all the parameters at once, and let $H_s$ be the rate at which $X_s$ moves. The loss moves at the rate "
        r"$\langle A_S, H_S \rangle$. Across a layer, the pairing $\langle A_s, H_s \rangle$ grows by that layer's "
        r"share: the inner product of its claimed gradient with its own movement. The data do not move, so the pairing "
        r"starts at 0 and ends as the sum of the shares. A linear layer is the case in which $\sigma$ is the identity."
    ),
    steps=[
        Cited("The chain rule: a composition of differentiable maps is differentiable"),
        ForAll(
            "When the outputs X move along H, the loss moves at the rate ⟨X − Y, H⟩",
            Eq(rate_at_zero(half_square(X + H * t - Y)), frobenius(X - Y, H)),
        ),
        ForAll(
            "When W, b and X move along D, c and H, the pairing with A is ⟨ΔXᵀ, D⟩ + ⟨Δ, c⟩ + ⟨WᵀΔ, H⟩",
            _layer_identity(),
        ),
        Induction(
            "So at any depth the pairing is the sum of the layers' shares",
            Eq(pairing(S), Sum(share(s), (s, 1, S))),
            given=[Eq(pairing(0), 0), Eq(pairing(S + 1), pairing(S) + share(S + 1))],
            on=S,
            start=0,
        ),
        ForAll("On the chain u·(vx)², two such layers give the derivative in v", _chain_gradient(step=0)),
        ForRandom(
            "The float code is exact on ReLU networks of up to five layers, kinks included",
            Eq(computed, exact),
            cases=integer_networks("relu"),
            measure=_both_modes,
            count=30,
        ),
        ForRandom(
            "It is exact with σ(z) = z²",
            Eq(computed, exact),
            cases=integer_networks("square", range(1, 3)),
            measure=_both_modes,
            count=15,
        ),
        ForRandom(
            "It is exact over several blocks of samples",
            Eq(wrong, 0),
            cases=generators(),
            measure=_several_blocks,
            count=2,
        ),
        ForRandom(
            "It is exact on many networks at once",
            Eq(computed, exact),
            cases=generators(),
            measure=_many_at_once,
            count=5,
        ),
    ],
    false_variants=[ForAll("A layer may be updated before the pass ends", _chain_gradient(step=tau))],
    benchmark=Benchmark(
        "The gradient of a 64-128-128-128-1 tanh network on 1,024 samples",
        loss_gradient,
        lambda rng: integer_network(rng, "tanh", [64, 128, 128, 128, 1], samples=1024),
    ),
)
