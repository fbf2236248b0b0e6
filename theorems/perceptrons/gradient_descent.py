"""What gradient descent can count on: a small step descends, a mini-batch is unbiased, and U alone is least squares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from operator import index

import numpy as np
from numpy.typing import ArrayLike
from sympy import Abs, Eq, Expr, Function, Ge, Implies, Lambda, Rational, Sum, binomial, symbols

from theorems import (
    Benchmark,
    Claim,
    Every,
    Exists,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Obtain,
    Series,
    Some,
    Theorem,
    expectation,
    gradient,
    indicator,
    inner,
    measures,
    norm,
    vector_functions,
    vectors,
)
from theorems.classical import calculus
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
from theorems.perceptrons.matrices import (
    N,
    any_matrix,
    entrywise,
    frobenius,
    half_square,
    n,
    outputs,
    rate_at_zero,
    same_entries,
    t,
)
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.convexity import differentiable_at

__all__ = ["fit_output_layer", "minibatch_gradient"]

B, K = symbols("B K", integer=True, positive=True)
b, i, k = symbols("b i k", integer=True)
u, v, x, y = symbols("u v x y", real=True)
tau, tau_0, delta = symbols("tau tau_0 delta", positive=True)
theta, step, omega = vectors("theta h omega")

# E is any loss of the parameters θ.
E = Function("E")
slope = gradient(E, theta)
DIFFERENTIABLE, NOT_STATIONARY = differentiable_at(E, theta), norm(slope) > 0
DESCENDS = Some(tau_0, Every(tau, E(theta - tau * slope) < E(theta), when=[tau < tau_0]))

# Sample i has the gradient g(i). The b-th of a batch is sample J(b, ω), which is uniform, with replacement or without.
sample_loss, drawn = Function("loss"), Function("J", integer=True)(b, omega)
g, P = vector_functions("g"), measures("P")
SAMPLE, DRAW = [i >= 1, i <= N], [b >= 1, b <= B]
SAMPLE_GRADIENTS = Every(i, Eq(gradient(Lambda(step, sample_loss(i, step)), theta), g(i)), when=SAMPLE)
DRAWS_A_SAMPLE = Every([b, omega], (drawn >= 1) & (drawn <= N), when=DRAW)
UNIFORM = Every([b, i], Eq(expectation(indicator(Eq(drawn, i)), omega, P), 1 / N), when=[*DRAW, *SAMPLE])
FULL_GRADIENT = gradient(Lambda(step, Sum(sample_loss(i, step), (i, 1, N))), theta)
UNBIASED = Eq(expectation(N / B * Sum(g(drawn), (b, 1, B)), omega, P), FULL_GRADIENT)

# For fixed V the hidden layer is a fixed matrix Z. C is any change of U, so only zero is orthogonal to it always.
U, C = any_matrix("U", outputs, n), any_matrix("C", outputs, n)
features, Y = any_matrix("Z", n, N), any_matrix("Y", outputs, N)
G, fit = any_matrix("G", outputs, n), Function("fit")
FIT = Every(t, Eq(fit(t), half_square((U + C * t) @ features - Y)))
OUTER_GRADIENT = same_entries(G, (U @ features - Y) @ features.T)
RATE, CURVATURE = frobenius(G, C), frobenius(C @ features, C @ features)
NORMAL_EQUATIONS = same_entries(G, G * 0)
BEST = Every(t, fit(t) >= fit(0))


def _one_neuron(u: Expr, v: Expr, activation: str) -> Expr:
    """E for the one sample x = y = 1."""
    return (u * ACTIVATIONS[activation].formula.subs(Z, v) - 1) ** 2 / 2


def _bulges(loss: Callable[[Expr, Expr], Expr]) -> Expr:
    """At the midpoint of (u, v) and (v, u) it is above the chord."""
    middle = (u + v) / 2
    return loss(middle, middle) > (loss(u, v) + loss(v, u)) / 2


NOT_CONVEX = [Some([u, v], _bulges(partial(_one_neuron, activation=name))) for name in ("relu", "sigmoid")]

THEOREM = Theorem(
    assume=[DIFFERENTIABLE, NOT_STATIONARY, SAMPLE_GRADIENTS, DRAWS_A_SAMPLE, UNIFORM, FIT, OUTER_GRADIENT],
    show=[
        DESCENDS,
        UNBIASED,
        Every(t, BEST.statement, when=[NORMAL_EQUATIONS]),
        Implies(BEST, Eq(RATE, 0)),
        *NOT_CONVEX,
    ],
)

remainder = E(theta + step) - E(theta) - inner(slope, step)
near = Every(step, Abs(remainder) <= norm(slope) / 2 * norm(step), when=[norm(step) < delta])
taylor = calculus.FIRST_ORDER_TAYLOR.at({calculus.f: E, calculus.p: theta, calculus.epsilon: norm(slope) / 2})
falls = Have(
    "A step shorter than δ lowers E",
    Every(tau, E(theta - tau * slope) < E(theta), when=[tau * norm(slope) < delta]),
    by=[near(-tau * slope), NOT_STATIONARY],
)

TOTAL = Sum(g(i), (i, 1, N))
picks = ForAll(
    "An indicator picks one term out of a sum",
    Eq(g(k), Sum(indicator(Eq(k, i)) * g(i), (i, 1, N))),
    given=[k >= 1, k <= N],
)
as_a_sum = Have(
    "So a drawn gradient is a sum over the samples",
    Every([b, omega], Eq(g(drawn), Sum(indicator(Eq(drawn, i)) * g(i), (i, 1, N))), when=DRAW),
    by=[picks, DRAWS_A_SAMPLE],
)
mean = Have(
    "Its mean is that of the samples' gradients",
    Every(b, Eq(expectation(g(drawn), omega, P), TOTAL / N), when=DRAW),
    by=[as_a_sum, UNIFORM],
)
sum_rule = calculus.GRADIENT_OF_A_SUM.at({calculus.g: sample_loss, calculus.n: N, calculus.p: theta})
named = Have(
    "The samples' gradients are the g(i)",
    Eq(Sum(SAMPLE_GRADIENTS.statement.lhs, (i, 1, N)), TOTAL),
    by=[SAMPLE_GRADIENTS],
)
full = Have("They add up to the full gradient", Eq(FULL_GRADIENT, TOTAL), by=[sum_rule, named, SAMPLE_GRADIENTS])

rate = Have(
    "G is the matrix (UZ − Y)Zᵀ",
    Eq(RATE, frobenius((U @ features - Y) @ features.T, C)),
    by=[OUTER_GRADIENT],
)
expansion = Have(
    "Moving U by tC adds t⟨G, C⟩ + ½t²‖CZ‖² to the loss",
    Every(t, Eq(fit(t), fit(0) + t * RATE + t**2 * CURVATURE / 2)),
    by=[FIT(t), FIT(0), rate],
)
curved = Have("The last term is not negative", Ge(CURVATURE, 0, evaluate=False))
flat = Have("The equations make the middle term zero", Implies(NORMAL_EQUATIONS, Eq(RATE, 0)))
downhill = Lambda((x, y), -x / (y + 1))
parabola = Have(
    "A parabola that is no lower a little downhill has no slope",
    Every([x, y], Eq(x, 0), when=[y >= 0, downhill(x, y) * x + downhill(x, y) ** 2 * y / 2 >= 0]),
)
no_lower = Have(
    "The best U is no worse than one a little downhill",
    Implies(BEST, fit(downhill(RATE, CURVATURE)) >= fit(0)),
    by=[curved],
)

STEPS: list[Step] = [
    taylor,
    Obtain(
        "Within some δ, the remainder is at most ½‖∇E‖ times the step",
        Some(delta, near),
        by=[taylor, DIFFERENTIABLE, NOT_STATIONARY],
    ),
    falls,
    Have("So every small step size does", DESCENDS, witness=[delta / norm(slope)], by=[falls, NOT_STATIONARY]),
    picks,
    as_a_sum,
    mean,
    sum_rule,
    named,
    full,
    Have("So the scaled batch is unbiased", UNBIASED, by=[mean, full]),
    rate,
    expansion,
    curved,
    flat,
    Have("So a solution of the equations is best", THEOREM.show[2], by=[expansion(t), curved, flat]),
    parabola,
    no_lower,
    Have(
        "So the best U leaves no middle term",
        THEOREM.show[3],
        by=[no_lower, expansion(downhill(RATE, CURVATURE)), parabola(RATE, CURVATURE), curved],
    ),
    Have("E is not convex for one ReLU neuron", NOT_CONVEX[0], witness=[1, 2]),
    Have("Nor is it for one logistic neuron", NOT_CONVEX[1], witness=[0, 8]),
]

# The float code, an example, and their checks.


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


def _one_neuron_losses() -> Iterator[Instance]:
    """One ReLU neuron with no biases, at integer weights from −2 to 2."""
    for outer, inner_weight in product(range(-2, 3), repeat=2):
        found = loss_gradient([[[inner_weight]], [[outer]]], [[0], [0]], "relu", [[1]], [[1]])
        yield {u: outer, v: inner_weight, computed: rationals(found.loss)}


FALSE_VARIANTS: list[Step | Theorem] = [
    Theorem(
        [DIFFERENTIABLE],
        DESCENDS,
        title="A small step descends from a stationary point too",
        model={E: Lambda(step, 0)},
    ),
    Exists("A convex loss bulges above a chord too", _bulges(lambda outer, _: (outer - 1) ** 2)),
    ForAll("Every step size descends", _after_step(tau) < LOSS, given=[SQUARED_GRADIENT > 0]),
]

CHECKS: list[Step] = [
    ForAll(
        "For one linear neuron, the loss starts to fall at the rate ‖∇E‖²",
        Eq(rate_at_zero(_after_step(t)), -SQUARED_GRADIENT),
    ),
    ForAll(
        "Without replacement, a sample is in B/N of the batches that leave out K, as uniform draws require",
        Eq(binomial(B + K - 1, B - 1) / binomial(B + K, B), B / (B + K)),
    ),
    ForEach("The loss of one neuron is the float code's", Eq(computed, _one_neuron(u, v, "relu")), _one_neuron_losses),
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
]

claim = Claim(
    id="gradient-descent",
    title="A small gradient step lowers the loss",
    source=peyre("16.1.2"),
    uses=["gradient-formulas"],
    statement=(
        r"Where $E$ is differentiable and $\nabla E \neq 0$, the step $\theta - \tau \nabla E$ lowers $E$ for every "
        r"small $\tau > 0$. The gradient on $B$ of the $N$ samples, drawn uniformly and scaled by $N/B$, is unbiased. "
        r"For fixed $V$, the best $U$ solves the least-squares equations $(UZ - Y)Z^\top = 0$. "
        r"But $E$ need not be convex in $(U, V)$."
    ),
    argument=(
        r"To be differentiable is to differ from the tangent by at most $\epsilon$ times the length of a short step, "
        r"for any $\epsilon > 0$; take $\epsilon = \frac{1}{2}\|\nabla E\|$. The gradient is a sum over samples, "
        r"and each sample enters a batch equally often. In $U$ the loss is its tangent plus a square, so $U$ is best "
        r"exactly when the gradient vanishes. One neuron is enough to break convexity."
    ),
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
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
