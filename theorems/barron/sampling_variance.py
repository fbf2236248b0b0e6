"""The mean of n independent neurons is unbiased, and its mean squared error is at most M²/n."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray
from sympy import Abs, And, Eq, Expr, Function, Lambda, Ne, Piecewise, Rational, Sum, Symbol, lambdify, sqrt, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    Expectation,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Obtain,
    Series,
    Some,
    Theorem,
    dirac,
    expectation,
    independent,
    inner,
    integrable,
    integral,
    measures,
    norm,
    probability,
    same_law,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.classical import integration
from theorems.classical import probability as chance
from theorems.network.activations import Floats
from theorems.network.arguments import counting, finite, law
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["mean_squared_error", "sample_neurons"]

n = Symbol("n", integer=True, positive=True)
i, j = symbols("i j", integer=True)
M, epsilon = symbols("M epsilon", positive=True)
Q, G = symbols("Q G", nonnegative=True)  # E‖φ‖² and ‖g‖²
a, b = symbols("a b", real=True)
P, mu = measures("P mu")
s, good, w, h = vectors("s s_good omega h")
drawn = vector_functions("omega")  # The i-th parameter that is drawn, at the outcome s.
phi = vector_functions("phi")  # The neuron with a parameter, as a vector of L²(ρ).
u = Function("u")  # Its outer weight.

SAMPLING_ERROR = (Q - G) / n
BOUND = M / sqrt(n)
SQUARED_BOUND = M**2 / n


def neuron(index: Expr, outcome: Expr = s) -> Expr:
    return phi(drawn(index, outcome))


def mean(quantity: Expr) -> Expr:
    return expectation(quantity, s, P)


def each_draw(indices: list[Symbol], statement: Boolean, *when: Boolean) -> Boolean:
    return Every(indices, statement, when=[*(end for index in indices for end in (index >= 1, index <= n)), *when])


def g_n(outcome: Expr = s) -> Expr:
    return Sum(neuron(i, outcome), (i, 1, n)) / n


def outer_weights(outcome: Expr = s) -> Expr:
    return Sum(Abs(u(drawn(i, outcome))), (i, 1, n)) / n


g = integral(phi(w), w, mu)
second_moment = integral(norm(phi(w)) ** 2, w, mu)
variance = (second_moment - norm(g) ** 2) / n
squared_error = norm(g_n() - g) ** 2

has_a_mean = integrable(phi(w), w, mu)
bounded_weights = Every(w, Abs(u(w)) <= M)
ANY_DRAWS = [
    probability(P),
    probability(mu),
    has_a_mean,
    Every(w, norm(phi(w)) <= M),
    each_draw([i], integrable(neuron(i), s, P)),
    each_draw([i], same_law(Lambda(s, neuron(i)), P, phi, mu)),
]
INDEPENDENT_DRAWS = [
    *ANY_DRAWS,
    each_draw([i, j], independent(Lambda(s, neuron(i)), Lambda(s, neuron(j)), P), Ne(i, j)),
]

unbiased = Eq(mean(g_n()), g)
exact_error = Eq(mean(squared_error), variance)
small_error = variance <= SQUARED_BOUND
some_draw = Some(s, And(squared_error <= variance, outer_weights() <= M))
nearby_targets = Every([h, epsilon], Some(s, norm(g_n() - h) <= BOUND + epsilon), when=[norm(g - h) <= epsilon])

# Two tosses of a coin, each of which chooses between two opposite neurons.
_FIRST, _SECOND = unit_vector(1), unit_vector(2)
TWO_COINS = {
    n: 2,
    M: 1,
    P: sum(dirac(first * _FIRST + second * _SECOND) / 4 for first in (1, -1) for second in (1, -1)),
    mu: dirac(_FIRST) / 2 + dirac(-_FIRST) / 2,
    drawn: Lambda((i, s), Piecewise((inner(s, _FIRST), Eq(i, 1)), (inner(s, _SECOND), True)) * _FIRST),
    phi: Lambda(w, Piecewise((1, inner(w, _FIRST) > 0), (-1, True)) * _FIRST),
    u: Lambda(w, 1),
}

theorem = Theorem(
    assume=[*INDEPENDENT_DRAWS, bounded_weights],
    show=[unbiased, exact_error, small_error, some_draw, nearby_targets],
    model=TWO_COINS,
)


def _gram_entry(same: Expr, different: Expr) -> Expr:
    return Piecewise((same, Eq(i, j)), (different, True))


def _gram_sum(same: Expr, different: Expr) -> Boolean:
    return Eq(Sum(_gram_entry(same, different), (j, 1, n), (i, 1, n)), n * same + n * (n - 1) * different)


steps: list[Step] = [
    Have("The squared norm of a neuron is at most M²", Every(w, Abs(inner(phi(w), phi(w))) <= M**2)),
    integration.DOMINATED_PRODUCT.at(
        {integration.X: phi, integration.Y: phi, integration.g: Lambda(w, M**2), integration.mu: mu}
    ),
    bounded := Have("So is its mean", second_moment <= M**2),
    Have("Each draw has the mean g", each_draw([i], Eq(mean(neuron(i)), g))),
    diagonal := Have(
        "With itself, a draw has the expected inner product E‖φ‖²",
        each_draw([i], Eq(mean(inner(neuron(i), neuron(i))), second_moment)),
    ),
    off_diagonal := Have(
        "With another, by independence, it has ‖g‖²",
        each_draw([i, j], Eq(mean(inner(neuron(i), neuron(j))), norm(g) ** 2), Ne(i, j)),
    ),
    Have(
        "Those are the entries of the expected Gram matrix",
        each_draw([i, j], Eq(mean(inner(neuron(i), neuron(j))), _gram_entry(second_moment, norm(g) ** 2))),
        by=[diagonal, off_diagonal],
    ),
    counted := ForAll("A matrix has n entries on its diagonal, and n(n − 1) off it", _gram_sum(a, b)),
    Have("So the entries sum to this", _gram_sum(second_moment, norm(g) ** 2), by=[counted, bounded, has_a_mean]),
    expanded := Have("Expanding the squared error gives its mean", exact_error),
    small := Have("That is at most M²/n", small_error, by=[bounded, has_a_mean]),
    below_the_mean := chance.FIRST_MOMENT_METHOD.at({chance.f: Lambda(s, squared_error)}),
    chosen := Obtain(
        "Some draw does at least as well",
        Some(good, norm(g_n(good) - g) ** 2 <= variance),
        by=[below_the_mean, expanded, probability(P)],
    ),
    light := Have("Its outer weights u/n sum to at most M in size", outer_weights(good) <= M, by=[bounded_weights]),
    Have("So it has both properties", some_draw, witness=[good], by=[chosen, light]),
    close := Have("It lies within M/√n of g", norm(g_n(good) - g) <= BOUND, by=[chosen, small]),
    Have("A target near g costs ε more", nearby_targets, witness=[good], by=[close]),
]

_WITHOUT_WEIGHTS = {name: value for name, value in TWO_COINS.items() if name != u}

false_variants = [
    Theorem(
        INDEPENDENT_DRAWS,
        mean(squared_error) <= SQUARED_BOUND / n,
        title="The error is at most M²/n²",
        model=_WITHOUT_WEIGHTS,
    ),
    Theorem(
        INDEPENDENT_DRAWS,
        Every(s, squared_error <= SQUARED_BOUND),
        title="Every draw meets the bound",
        model=_WITHOUT_WEIGHTS,
    ),
    Theorem(
        ANY_DRAWS,
        mean(squared_error) <= SQUARED_BOUND,
        title="Dependent draws meet the bound",
        model={**_WITHOUT_WEIGHTS, drawn: Lambda((i, s), s)},
    ),
    Theorem(
        INDEPENDENT_DRAWS,
        Some(s, outer_weights() <= M),
        title="A bound on the neurons' norms bounds their outer weights",
        model={**TWO_COINS, u: Lambda(w, 100)},
    ),
]

# The float code, and its checks.

error, bias, least, p, share, changed = symbols("error bias least p share changed", real=True)

_Outcomes: TypeAlias = list[tuple[Fraction, Sequence[int]]]


def sample_neurons(probabilities: ArrayLike, n: int, seed: int | np.random.Generator) -> NDArray[np.int64]:
    """n independent indices, from 0, with the given law. The same whole number as `seed` gives the same indices."""
    probabilities = law(probabilities)
    return np.random.default_rng(seed).choice(len(probabilities), int(counting("n", n)), p=probabilities)


def mean_squared_error(probabilities: ArrayLike, atoms: ArrayLike, n: ArrayLike) -> Floats:
    """E‖g_n − g‖² for each n, where g_n is the mean of n rows of `atoms` drawn with the given law and g = E g_n.

    A row holds a neuron's values at N points, and the squared norm is the mean square over those points.
    """
    probabilities, atoms = law(probabilities), finite("the atoms", atoms)
    if atoms.ndim != 2 or len(atoms) != len(probabilities) or not atoms.size:
        raise ValueError(f"the atoms must have the shape ({len(probabilities)}, N), not {atoms.shape}")
    # Centred first, because E‖φ‖² − ‖g‖² cancels when the atoms nearly coincide.
    spread = float(np.mean(probabilities @ (atoms - probabilities @ atoms) ** 2))
    return spread / counting("n", n)


def _exact_moments(probabilities: Any, atoms: Any) -> dict[Expr, Fraction]:
    average = probabilities @ atoms
    return {Q: np.mean(probabilities @ atoms**2), G: np.mean(average**2)}


LAW = np.array([0.125, 0, 0.5, 0.375])
ATOMS = np.array([[1.0, -1.0], [0.5, 0.5], [1.0, 1.0], [-1.0, 1.0]])
MOMENTS = {M: 1, **_exact_moments(rationals(LAW), rationals(ATOMS))}


def _averaged(outcomes: _Outcomes, draws: int) -> Instance:
    """What the mean of the drawn atoms does over all outcomes, each a probability and the indices drawn."""
    probabilities, atoms = rationals(LAW), rationals(ATOMS)
    chances = np.array([weight for weight, _ in outcomes])
    deviations = np.array([atoms[list(indices)].mean(axis=0) for _, indices in outcomes]) - probabilities @ atoms
    errors = np.mean(deviations**2, axis=1)
    return {
        n: draws,
        bias: np.abs(chances @ deviations).sum(),
        error: chances @ errors,
        least: errors[chances > 0].min(),
        **MOMENTS,
    }


def _independent_draws() -> Iterator[Instance]:
    """Every outcome of 1 to 4 independent draws from four atoms of norm at most 1."""
    probabilities = rationals(LAW)
    for draws in range(1, 5):
        tuples = product(range(len(LAW)), repeat=draws)
        yield _averaged([(probabilities[list(indices)].prod(), indices) for indices in tuples], draws)


def _squared_errors(rng: np.random.Generator, count: int, draws: int = 3) -> Floats:
    """‖g_n − g‖² for the mean of 3 sampled atoms."""
    indices = sample_neurons(LAW, count * draws, rng).reshape(count, draws)
    errors: Floats = np.mean((ATOMS[indices].mean(axis=1) - LAW @ ATOMS) ** 2, axis=1)
    return errors


def _hits(rng: np.random.Generator, count: int) -> ArrayLike:
    """Whether a sampled index is 0."""
    return np.equal(sample_neurons(LAW, count, rng), 0)


def _resampled(seed: int) -> Instance:
    """How many of 100 indices change when the seed is used again, and the least probability of an index drawn."""
    first, second = (sample_neurons(LAW, 100, seed) for _ in range(2))
    return {changed: int(np.sum(first != second)), p: LAW[first].min()}


def _float_error(rng: np.random.Generator) -> Instance:
    """The float code beside the formula in rationals, on atoms that agree in up to twelve digits."""
    atom_count, points, draws = map(int, rng.integers(1, 7, 3))
    probabilities = rng.multinomial(64, np.ones(atom_count) / atom_count) / 64
    atoms = 1 + rng.uniform(-1, 1, (atom_count, points)) * 10.0 ** -rng.integers(13)
    true = SAMPLING_ERROR.subs({n: draws, **_exact_moments(rationals(probabilities), rationals(atoms))})
    # The atoms are at most 2, and an error in their mean enters only through its square.
    shift = (2 * rounding_error(atom_count)) ** 2
    return {
        computed: mean_squared_error(probabilities, atoms, draws),
        exact: true,
        allowance: shift + rounding_error(atom_count + points + 4) * (true + shift),
    }


def _error_against_bound(rng: np.random.Generator) -> Iterator[Series]:
    counts = np.geomspace(1, 1000, 10).round().astype(int)
    yield Series("M²/n", counts, lambdify(n, SQUARED_BOUND.subs(MOMENTS))(counts), "bound")
    yield Series("(E‖φ‖² − ‖g‖²)/n", counts, mean_squared_error(LAW, ATOMS, counts))
    yield Series("measured", counts, [_squared_errors(rng, 400, draws).mean() for draws in counts.tolist()], "points")


claim = Claim(
    id="sampling-variance",
    title="Sampling n neurons leaves a mean squared error of at most M²/n",
    source=peyre("16.3.4"),
    statement=r"""Let every neuron $\varphi_\omega$ have norm at most $M$ in $L^2(\rho)$, and an outer weight with
        $|u| \le M$. Let $g = \Phi(\mu)$ for a probability measure $\mu$, and draw $\omega_1, \dots, \omega_n$
        independently from $\mu$. It is enough that the $\varphi_{\omega_i}$ are pairwise independent, each with the
        law of $\varphi$. Their mean $g_n$ has $\mathbb{E} g_n = g$ and
        $$\mathbb{E}\|g_n - g\|^2 = \frac{\mathbb{E}\|\varphi\|^2 - \|g\|^2}{n} \le \frac{M^2}{n}.$$
        Some draw does at least as well, and its outer weights $u_i/n$ sum to at most $M$ in size. A target within
        $\epsilon$ of $g$, as any in the closed convex hull is for some $\mu$, is reached within
        $M/\sqrt{n} + \epsilon$.""",
    argument=r"""The expected inner product of two draws is $\mathbb{E}\|\varphi\|^2$ if they are the same draw and,
        by independence, $\|g\|^2$ if not; that of a draw with $g$ is $\|g\|^2$. Expanding the squared error and
        summing these entries gives its mean. Not every draw can be worse than the mean, and the triangle inequality
        passes from $g$ to a target near it.""",
    uses=["mean-field"],
    theorem=theorem,
    steps=steps,
    checks=[
        ForAll(
            "The bound on the error is the root of that on its square",
            Eq(BOUND, sqrt(SQUARED_BOUND, evaluate=False), evaluate=False),
        ),
        ForEach(
            "Enumeration gives no bias, the exact error, and a draw that does as well",
            And(Eq(bias, 0), Eq(error, SAMPLING_ERROR), least <= SAMPLING_ERROR),
            _independent_draws,
        ),
        ForRandom("The float code computes the error", WITHIN_ALLOWANCE, cases=generators(), measure=_float_error),
        ForRandom(
            "The sampler repeats with its seed, and never draws an atom of probability zero",
            And(Eq(changed, 0), p > 0),
            cases=st.integers(0, 2**32 - 1),
            measure=_resampled,
            count=10,
        ),
        Expectation(
            "It draws an atom as often as it should",
            Eq(share, Rational(LAW[0])),
            mean=share,
            draw=_hits,
            between=(0, 1),
            draws=400_000,
            resolution=0.004,
        ),
        Expectation(
            "Its draws have the exact error",
            Eq(error, SAMPLING_ERROR),
            mean=error,
            draw=_squared_errors,
            between=(0, 4),
            draws=400_000,
            resolution=0.004,
            where=lambda: {n: 3, **MOMENTS},
        ),
    ],
    false_variants=false_variants,
    figures=[
        Figure(
            "The measured error against M²/n",
            _error_against_bound,
            x_label="neurons n",
            y_label="mean squared error",
            caption="Each point is the mean of 400 samples of n atoms, from a dictionary with M = 1.",
            log_x=True,
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "100,000 draws from 4,096 atoms", sample_neurons, lambda rng: (rng.dirichlet(np.ones(4096)), 100_000, rng)
    ),
)
