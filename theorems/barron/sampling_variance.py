"""The mean of n independent neurons is unbiased, and its mean squared error is at most M²/n."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray
from sympy import Abs, And, Eq, Expr, Function, Rational, Sum, lambdify, sqrt, symbols

from theorems import (
    Benchmark,
    Cited,
    Claim,
    Expectation,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Induction,
    Series,
    norm,
    vectors,
)
from theorems.network.activations import Floats
from theorems.network.arguments import counting, finite, law
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["mean_squared_error", "sample_neurons"]

n, k, i, j = symbols("n k i j", integer=True, positive=True)
M, epsilon = symbols("M epsilon", positive=True)
Q, G = symbols("Q G", nonnegative=True)  # E‖φ‖² and ‖g‖²
error, bias, least, greatest, p, share, changed = symbols("error bias least greatest p share changed", real=True)
u, outer_sum = Function("u"), Function("U")
g, g_n, h = vectors("g g_n h")

GRAM_ROW = Sum(G, (j, 1, i - 1)) + Q + Sum(G, (j, i + 1, n))  # Σ_j E⟨φ_i, φ_j⟩
SAMPLING_ERROR = (Q - G) / n
SQUARED_BOUND = M**2 / n
BOUNDED_NEURONS = Q <= M**2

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
    mean = probabilities @ atoms
    return {Q: np.mean(probabilities @ atoms**2), G: np.mean(mean**2)}


LAW = np.array([0.125, 0, 0.5, 0.375])
ATOMS = np.array([[1.0, -1.0], [0.5, 0.5], [1.0, 1.0], [-1.0, 1.0]])
MOMENTS = {M: 1, **_exact_moments(rationals(LAW), rationals(ATOMS))}


def _averaged(outcomes: _Outcomes, draws: int) -> Instance:
    """What the mean of the drawn atoms does over all outcomes, each a probability and the indices drawn."""
    probabilities, atoms = rationals(LAW), rationals(ATOMS)
    chances = np.array([chance for chance, _ in outcomes])
    deviations = np.array([atoms[list(drawn)].mean(axis=0) for _, drawn in outcomes]) - probabilities @ atoms
    errors = np.mean(deviations**2, axis=1)
    return {
        n: draws,
        bias: np.abs(chances @ deviations).sum(),
        error: chances @ errors,
        least: errors[chances > 0].min(),
        greatest: errors[chances > 0].max(),
        **MOMENTS,
    }


def _independent_draws() -> Iterator[Instance]:
    """Every outcome of 1 to 4 independent draws from four atoms of norm at most 1."""
    probabilities = rationals(LAW)
    for draws in range(1, 5):
        tuples = product(range(len(LAW)), repeat=draws)
        yield _averaged([(probabilities[list(drawn)].prod(), drawn) for drawn in tuples], draws)


def _repeated_draws() -> Iterator[Instance]:
    """One draw from the same atoms, repeated 1 to 4 times."""
    for draws in range(1, 5):
        yield _averaged([(chance, [atom] * draws) for atom, chance in enumerate(rationals(LAW))], draws)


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
    statement=r"""Let $\omega_1, \dots, \omega_n$ be independent with law $\mu$, let every $\varphi_\omega$ have norm
        at most $M$ in $L^2(\rho)$, and let $g = \Phi(\mu)$. The mean $g_n$ of the $\varphi_{\omega_i}$ has
        $\mathbb{E} g_n = g$ and
        $$\mathbb{E}\|g_n - g\|^2 = \frac{\mathbb{E}\|\varphi\|^2 - \|g\|^2}{n} \le \frac{M^2}{n}.$$
        Some draw does at least as well, and its outer weights sum to at most $M$ in size. A target that is only in
        the closed convex hull is reached within $M/\sqrt{n} + \epsilon$.""",
    argument=r"""Write $Q = \mathbb{E}\|\varphi\|^2$ and $G = \|g\|^2$. The expected inner product of two draws is
        $Q$ if they are the same draw and, by independence, $G$ if not; that of a draw with $g$ is $G$. Expanding the
        squared error and summing these entries leaves $(Q - G)/n$. Not every draw can be worse than the mean. For
        the closed hull, sample from an average $h$ that lies within $\epsilon$ of the target.""",
    steps=[
        Cited("Linearity of expectation, and E⟨X, Y⟩ = ⟨E X, E Y⟩ for independent X and Y"),
        ForAll("The mean of n draws is unbiased, point by point", Eq(Sum(p / n, (i, 1, n)), p)),
        ForAll(
            "The expected inner products sum to the exact error",
            Eq(Sum(GRAM_ROW, (i, 1, n)) / n**2 - 2 * Sum(G, (i, 1, n)) / n + G, SAMPLING_ERROR),
        ),
        ForAll("It is at most M²/n", SAMPLING_ERROR <= SQUARED_BOUND, given=[BOUNDED_NEURONS]),
        Cited("The probabilistic method: a random variable is at most its mean for some outcome"),
        Induction(
            "The first k outer weights u/n sum to at most kM/n in size",
            outer_sum(k) <= k * M / n,
            given=[
                Eq(outer_sum(1), Abs(u(1)) / n),
                Eq(outer_sum(k + 1), outer_sum(k) + Abs(u(k + 1)) / n),
                Abs(u(k)) <= M,
            ],
            on=k,
        ),
        ForAll(
            "A target in the closed hull costs ε more",
            norm(g_n - g) <= sqrt(SQUARED_BOUND) + epsilon,
            given=[norm(g_n - h) ** 2 <= SQUARED_BOUND, norm(h - g) <= epsilon],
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
    false_variants=[
        ForAll("The error is at most M²/n²", SAMPLING_ERROR <= SQUARED_BOUND / n, given=[G <= Q, BOUNDED_NEURONS]),
        ForEach("Every draw meets the bound", greatest <= SQUARED_BOUND, _independent_draws),
        ForEach("Dependent draws meet the bound", error <= SQUARED_BOUND, _repeated_draws),
    ],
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
