"""The reverse pass gives the gradient at any depth."""

from functools import partial

import numpy as np
from sympy import Derivative, Eq, Expr, Function, IndexedBase, Lambda, Sum, Symbol, symbols

from theorems import Benchmark, Claim, Every, ForAll, ForRandom, Have, Theorem
from theorems.classical import calculus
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
    AnyMatrix,
    IndexMatrix,
    N,
    any_biases,
    any_matrix,
    constant_entries,
    depth,
    entrywise,
    frobenius,
    half_square,
    i,
    k,
    r,
    s,
    same_entries,
    t,
    width,
)
from theorems.perceptrons.rates import (
    Moving,
    along,
    at_zero,
    chain_rule,
    has_rate,
    moves,
    product_rule,
    squared_loss_rules,
)
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.calculus import has_derivative

__all__ = ["forward", "loss_gradient"]

z = Symbol("z", real=True)
sigma = Lambda(z, Function("sigma")(s, z))
"""Each layer has its own activation, so the last may be linear."""

# The weights of layer s move along D, and its biases along c. These are any, so the loss's rate gives every gradient.
W, D = (any_matrix(name, width(s + 1), width(s), s) for name in "WD")
b, c = (any_biases(name, width(s + 1), N, s) for name in "bc")
weights, biases = along(W, D), along(b, c)
slopes = any_matrix("slope", width(s + 1), N, s)
inputs, Y = any_matrix("x", width(0), N), any_matrix("Y", width(depth), N)


def X(layer: Expr) -> IndexMatrix:
    """The values after so many layers, once the parameters have moved by t."""
    return IndexMatrix(lambda unit, sample: Function("X")(t, layer, unit, sample), width(layer), N)


def H(layer: Expr) -> IndexMatrix:
    """What the forward recursion gives for their rate. Only the proof speaks of it."""
    return any_matrix("H", width(layer), N, layer)


def A(layer: Expr) -> IndexMatrix:
    """Their adjoints."""
    return any_matrix("A", width(layer), N, layer)


def _reverse(
    W: AnyMatrix, X: AnyMatrix, slopes: AnyMatrix, adjoint: AnyMatrix
) -> tuple[AnyMatrix, AnyMatrix, AnyMatrix]:
    """From the adjoint of a layer's outputs, those of its weights, its biases (sample by sample) and its inputs."""
    delta = adjoint * slopes
    return delta @ X.T, delta, W.T @ delta


WEIGHT_GRADIENT, DELTA, ADJOINT = _reverse(W, at_zero(X(s)), slopes, A(s + 1))
SHARE = frobenius(WEIGHT_GRADIENT, D) + frobenius(DELTA, c)
LAYERS = [s >= 0, s < depth]

pre_activations = Moving(weights.matrix @ X(s) + biases.matrix, D @ at_zero(X(s)) + W @ H(s) + c)
residual = Moving(X(depth) - Y, H(depth))
E = half_square(residual.matrix)

INPUTS = same_entries(X(0), inputs, [t])
FORWARD_PASS = same_entries(X(s + 1), entrywise(sigma, pre_activations.matrix), [s, t], LAYERS)
SLOPES = Every(
    [s, *slopes.indices],
    has_derivative(sigma, at_zero(pre_activations.matrix).typical, slopes.typical),
    when=[*LAYERS, *slopes.ranges],
)
LAST_ADJOINT = same_entries(A(depth), at_zero(residual.matrix))
REVERSE_PASS = same_entries(A(s), ADJOINT, [s], LAYERS)
FIRST_RATE = same_entries(H(0), inputs * 0)
NEXT_RATE = same_entries(H(s + 1), slopes * pre_activations.rate, [s], LAYERS)

THEOREM = Theorem(
    assume=[INPUTS, FORWARD_PASS, SLOPES, LAST_ADJOINT, REVERSE_PASS, FIRST_RATE, NEXT_RATE],
    show=has_rate(E, Sum(SHARE, (s, 0, depth - 1))),
    model={
        depth: 1,
        N: 1,
        width: Lambda(s, 1),
        Function("sigma"): Lambda((s, z), z),
        Function("X"): Lambda((t, s, k, i), 1),
        **constant_entries(x=1, Y=0, b=0, c=0),
        **constant_entries(3, W=1, D=0, H=0, A=1, slope=1),
    },
)


def _pairing(layer: Expr) -> Expr:
    return frobenius(A(layer), H(layer))


_CONSTANT = {calculus.h: Lambda(t, X(0).typical), calculus.x: 0, calculus.y: inputs.typical}
after = Have(
    "After a layer the pairing ⟨A, H⟩ is ⟨Δ, DX + WH + c⟩",
    Every(s, Eq(_pairing(s + 1), frobenius(DELTA, pre_activations.rate)), when=LAYERS),
    by=[NEXT_RATE],
)
before = Have(
    "Before it the pairing is ⟨WᵀΔ, H⟩",
    Every(s, Eq(_pairing(s), frobenius(ADJOINT, H(s))), when=LAYERS),
    by=[REVERSE_PASS],
)
growth = Have(
    "So the pairing grows by the layer's share, ⟨ΔXᵀ, D⟩ + ⟨Δ, c⟩",
    Every(s, Eq(_pairing(s + 1), _pairing(s) + SHARE), when=LAYERS),
    by=[after(s), before(s)],
)
start = Have("It starts at 0", Eq(_pairing(0), 0), by=[FIRST_RATE])
shares = Have(
    "So it is the sum of the shares of the layers so far",
    Every(r, Eq(_pairing(r), Sum(SHARE, (s, 0, r - 1))), when=[r >= 0, r <= depth]),
    induction=r,
    by=[start, growth(r)],
)
end = Have(
    "After the last layer it is ⟨X − Y, H⟩",
    Eq(_pairing(depth), frobenius(at_zero(residual.matrix), H(depth))),
    by=[LAST_ADJOINT],
)

STEPS: list[Step] = [
    calculus.CONSTANT_RULE.at(_CONSTANT, every=inputs.indices, when=inputs.ranges),
    product_rule(weights, Moving(X(s), H(s)), biases, [s], LAYERS),
    chain_rule(X(s + 1), sigma, pre_activations, slopes, [s], LAYERS),
    Have(
        "The values after each layer move at the rate H",
        moves(Moving(X(s), H(s)), [s], [s >= 0, s <= depth]),
        induction=s,
    ),
    chain_rule(residual.matrix, Lambda(z, z - Y.typical), Moving(X(depth), H(depth)), entrywise(lambda _: 1, Y)),
    *squared_loss_rules(residual),
    after,
    before,
    growth,
    start,
    shares,
    end,
]

# An example, and checks of the float code.

u, v, x, y = symbols("u v x y", real=True)
tau, wrong = Symbol("tau", positive=True), Symbol("wrong")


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


# In the theorem's model, moving the bias moves the output.
_MOVING_BIAS = {
    **THEOREM.model,
    Function("X"): Lambda((t, s, k, i), 1 + s * t),
    **constant_entries(c=1),
    IndexedBase("H", real=True): Lambda((s, k, i), s),
}

FALSE_VARIANTS: list[Step | Theorem] = [
    Theorem(THEOREM.assume, has_rate(X(depth).entry(1, 1), 0), title="No layer's values move", model=_MOVING_BIAS),
    Theorem(THEOREM.assume, Eq(_pairing(depth), 0), title="The pairing stays at 0", model=_MOVING_BIAS),
    ForAll("A layer may be updated before the pass ends", _chain_gradient(step=tau)),
]

CHECKS: list[Step] = [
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
]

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
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    benchmark=Benchmark(
        "The gradient of a 64-128-128-128-1 tanh network on 1,024 samples",
        loss_gradient,
        lambda rng: integer_network(rng, "tanh", [64, 128, 128, 128, 1], samples=1024),
    ),
)
