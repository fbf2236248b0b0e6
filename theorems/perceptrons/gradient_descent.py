"""What gradient descent can count on: a small step descends, a mini-batch is unbiased, and U alone is least squares."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from operator import index

import numpy as np
from numpy.typing import ArrayLike
from sympy import Abs, Eq, Expr, IndexedBase, Rational, Sum, binomial, symbols

from theorems import Benchmark, Cited, Claim, Exists, Figure, ForAll, ForRandom, Series, inner, norm, vectors
from theorems.network.activations import ACTIVATIONS, Activation, Z
from theorems.network.perceptron import LossGradient, gradient_step, loss_gradient
from theorems.network.shallow import ShallowNetwork
from theorems.perceptrons.integer_networks import (
    IntegerNetwork,
    Integers,
    flattened,
    in_one_row,
    integer_network,
    integer_networks,
)
from theorems.perceptrons.matrices import N, any_matrix, entrywise, frobenius, half_square, n, outputs, rate_at_zero, t
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["fit_output_layer", "minibatch_gradient"]

B, K = symbols("B K", integer=True, positive=True)
U, C = any_matrix("U", outputs, n), any_matrix("C", outputs, n)
features, Y = any_matrix("Z", n, N), any_matrix("Y", outputs, N)
G = IndexedBase("G", real=True)
i, j = symbols("i j", integer=True)
change, epsilon, u, v = symbols("change epsilon u v", real=True)
tau = symbols("tau", positive=True)
g = vectors("g")


def minibatch_gradient(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    activation: Activation | str,
    x: ArrayLike,
    y: ArrayLike,
    batch: Sequence[int],
) -> LossGradient:
    """The loss and gradient on the rows in `batch`, scaled so that a uniformly drawn batch is unbiased for all rows."""
    x, y, rows = np.asarray(x), np.asarray(y), list(batch)
    if len(x) != len(y) or not rows or not all(row in range(len(x)) for row in map(index, rows)):
        raise ValueError("the batch must name at least one row, and only rows that x and y both have")
    scale = len(x) / len(rows)
    loss, *gradients = loss_gradient(weights, biases, activation, x[rows], y[rows])
    return LossGradient(scale * loss, *([scale * layer for layer in layers] for layers in gradients))


def fit_output_layer(network: ShallowNetwork, x: ArrayLike, y: ArrayLike) -> ShallowNetwork:
    """The network with the outer weights and offset that fit `y`, which is (N,) or (N, d′), best at the rows of `x`.

    Among equally good fits it is the one of least norm.
    """
    hidden = network.hidden(np.asarray_chkfinite(x))
    solution, *_ = np.linalg.lstsq(np.column_stack([np.ones(len(hidden)), hidden]), np.asarray_chkfinite(y))
    return replace(network, offset=solution[0], outer_weights=solution[1:])


def _one_neuron(u: Expr, v: Expr, activation: str) -> Expr:
    """E for the one sample x = y = 1."""
    return (u * ACTIVATIONS[activation].formula.subs(Z, v) - 1) ** 2 / 2


def _bulges(activation: str) -> Expr:
    """E at the midpoint of (u, v) and (v, u) is above the chord."""
    middle = (u + v) / 2
    return _one_neuron(middle, middle, activation) > (_one_neuron(u, v, activation) + _one_neuron(v, u, activation)) / 2


LOSS = _one_neuron(u, v, "identity")
SQUARED_GRADIENT = LOSS.diff(u) ** 2 + LOSS.diff(v) ** 2


def _after_step(size: Expr) -> Expr:
    return _one_neuron(u - size * LOSS.diff(u), v - size * LOSS.diff(v), "identity")


def _stepped(case: IntegerNetwork) -> Instance:
    """A step of ¼ on a network of small integers, with a linear and an activated last layer, beside the exact step."""
    steps = [gradient_step(*case, 0.25), gradient_step(*case, 0.25, activate_output=True)]
    start = flattened(case.weights + case.biases)
    return {
        computed: [flattened(weights + biases) for weights, biases in steps],
        exact: [start - case.gradient(activate_output) / 4 for activate_output in (False, True)],
    }


def _over_all_batches(case: IntegerNetwork) -> Instance:
    """The mean over all batches of one, two and four of the four samples, beside the exact loss and gradient."""
    batches = (combinations(range(len(case.x)), size) for size in (1, 2, 4))
    estimates = ([in_one_row(minibatch_gradient(*case, batch)) for batch in of_one_size] for of_one_size in batches)
    return {computed: [np.mean(rows, axis=0) for rows in estimates], exact: case.loss_gradient()}


def _to_fit(rng: np.random.Generator, neurons: int, samples: int) -> tuple[ShallowNetwork, Integers, Integers]:
    (inner_weights, outer_weights), (biases, offset), _, x, y = integer_network(rng, "relu", [2, neurons, 2], samples)
    return ShallowNetwork(inner_weights, biases, outer_weights.T, offset, ACTIVATIONS["relu"]), x, y


def _normal_equations(rng: np.random.Generator) -> Instance:
    """The gradient RZᵀ at the fitted layer, in rationals, where a row of ones in Z carries the offset."""
    neurons, samples = rng.integers(1, 7, 2).tolist()
    network, x, y = _to_fit(rng, neurons, samples)
    fitted = fit_output_layer(network, x, y)
    hidden = np.column_stack([np.maximum(x @ network.inner_weights.T + network.biases, 0), np.ones(samples)])
    layer = np.vstack([fitted.outer_weights, fitted.offset])
    rational = entrywise(Rational, hidden)
    # A backward stable solver moves its data by a small multiple of rows·columns roundings (Higham, Theorem 20.3).
    size = np.linalg.norm(hidden) * (np.linalg.norm(hidden) * np.linalg.norm(layer) + np.linalg.norm(y))
    return {
        computed: rational.T @ (rational @ entrywise(Rational, layer) - y),
        exact: 0,
        allowance: rounding_error(32 * hidden.size) * Rational(size),
    }


def _loss_after_one_step(rng: np.random.Generator) -> Iterator[Series]:
    case = integer_network(rng, "tanh", [2, 3, 1], samples=20)
    loss, *gradients = loss_gradient(*case)
    rate, steps = (flattened(gradients[0] + gradients[1]) ** 2).sum(), np.linspace(0, 0.1, 51)
    after = [loss_gradient(*gradient_step(*case, step), case.activation, case.x, case.y).loss for step in steps]
    yield Series("after the step", steps, np.array(after))
    yield Series("the tangent E − τ‖∇E‖²", [0, float(loss / rate)], [float(loss), 0])


claim = Claim(
    id="gradient-descent",
    title="A small gradient step lowers the loss",
    source=peyre("16.1.2"),
    uses=["backpropagation", "gradient-formulas"],
    statement=(
        r"Where $E$ is differentiable and $\nabla E \neq 0$, the step $\theta - \tau \nabla E$ lowers $E$ for every "
        r"small $\tau > 0$. The gradient on $B$ of the $N$ samples, drawn uniformly and scaled by $N/B$, is unbiased. "
        r"For fixed $V$, the best $U$ solves the least-squares equations $(UZ - Y)Z^\top = 0$. "
        r"But $E$ is not convex in $(U, V)$."
    ),
    argument=(
        r"To be differentiable is to differ from the tangent by at most $\epsilon$ times the length of a short step, "
        r"for any $\epsilon > 0$; take $\epsilon$ below $\|\nabla E\|$. The gradient is a sum over samples, and each "
        r"sample enters a batch equally often. In $U$ the loss is its tangent plus a square, so $U$ is best exactly "
        r"when the gradient vanishes. One neuron is enough to break convexity."
    ),
    steps=[
        Cited("Taylor's theorem: the remainder of first order is o(‖step‖)"),
        ForAll(
            "With g the gradient, a step whose remainder is below ‖g‖ times its length lowers E",
            change < 0,
            given=[Abs(change - inner(g, -tau * g)) <= epsilon * norm(-tau * g), epsilon < norm(g), norm(g) > 0],
        ),
        ForAll(
            "For one linear neuron, the loss starts to fall at the rate ‖∇E‖²",
            Eq(rate_at_zero(_after_step(t)), -SQUARED_GRADIENT),
        ),
        ForAll(
            "With G the samples' gradients, B independent draws scaled by N/B have the full gradient as their mean",
            Eq(N / B * Sum(Sum(G[i] / N, (i, 1, N)), (j, 1, B)), Sum(G[i], (i, 1, N))),
        ),
        ForAll(
            "Without replacement, a sample is in B/N of the batches that leave out K, so the mean is the same",
            Eq(binomial(B + K - 1, B - 1) / binomial(B + K, B), B / (B + K)),
        ),
        ForAll(
            "Moving U by C adds ⟨RZᵀ, C⟩ + ½‖CZ‖² to the loss",
            Eq(
                half_square((U + C) @ features - Y) - half_square(U @ features - Y),
                frobenius((U @ features - Y) @ features.T, C) + half_square(C @ features),
            ),
        ),
        Exists("E is not convex for one ReLU neuron", _bulges("relu")),
        Exists("Nor is it for one logistic neuron", _bulges("sigmoid")),
        ForRandom(
            "The float code takes the step",
            Eq(computed, exact),
            cases=integer_networks("relu"),
            measure=_stepped,
            count=15,
        ),
        ForRandom(
            "Its mini-batch gradient is unbiased",
            Eq(computed, exact),
            cases=integer_networks("relu"),
            measure=_over_all_batches,
            count=10,
        ),
        ForRandom(
            "Its fit makes the gradient in U vanish",
            WITHIN_ALLOWANCE,
            cases=generators(),
            measure=_normal_equations,
            count=15,
        ),
    ],
    false_variants=[ForAll("Every step size descends", _after_step(tau) < LOSS, given=[SQUARED_GRADIENT > 0])],
    not_checked=["That gradient descent converges, or finds a global minimum."],
    figures=[
        Figure(
            "A short step follows the tangent, and a long one need not descend",
            _loss_after_one_step,
            x_label="step size τ",
            y_label="loss",
            caption="One full-batch step on a random 2-3-1 tanh network with 20 samples.",
        )
    ],
    benchmark=Benchmark(
        "Fitting the output layer of 128 neurons to 2,048 samples",
        fit_output_layer,
        lambda rng: _to_fit(rng, 128, 2048),
    ),
)
