"""The first variation of ½‖Φ(μ) − g‖² is ⟨φ_ω, Φ(μ) − g⟩, and it is M²-Lipschitz on a set of diameter 2."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Abs, Eq, Expr, Function, Integer, Ne, symbols

from theorems import (
    Benchmark,
    Claim,
    Every,
    ForEach,
    ForRandom,
    Have,
    Theorem,
    dirac,
    indicator,
    inner,
    integrable,
    integral,
    measures,
    norm,
    probability,
    vector_functions,
    vectors,
)
from theorems.frank_wolfe.algorithm import least_squares_arguments
from theorems.frank_wolfe.exact_runs import SOLVED, LeastSquares
from theorems.network.activations import Floats
from theorems.network.arguments import finite
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["first_variation", "objective"]

M = symbols("M", nonnegative=True)
epsilon = symbols("epsilon", real=True)
test = Function("h")
phi = vector_functions("phi")
g, w, z, opposite = vectors("g omega z z'")
mu, nu, alpha, beta = measures("mu nu alpha beta")

LIPSCHITZ = M**2
DIAMETER = Integer(2)
# Every signed measure is such a difference, and its total variation is the least sum of the two masses.
ETA = alpha - beta


def _mass(measure: Expr) -> Expr:
    return integral(1, w, measure)


def _difference(function: Expr, one: Expr, other: Expr) -> Expr:
    """Of the function's integrals. The distance between two measures is the largest, for a function of size 1."""
    return integral(function, w, one - other)


def Phi(measure: Expr) -> Expr:
    return integral(phi(w), w, measure)


def energy(point: Expr) -> Expr:
    """E, as a function of Φ(μ) in L²(ρ)."""
    return norm(point - g) ** 2 / 2


def variation(measure: Expr, neuron: Expr) -> Expr:
    return inner(phi(neuron), Phi(measure) - g)


def _change(start: Expr, stop: Expr) -> Expr:
    return Abs(variation(stop, z) - variation(start, z))


MASS_OF_ETA = _mass(alpha) + _mass(beta)
ARE_NEURONS = [Every(w, norm(phi(w)) <= M), *(integrable(phi(w), w, measure) for measure in (mu, alpha, beta))]
ARE_FINITE = [integrable(1, w, measure) for measure in (alpha, beta)]
ARE_OPPOSITE = [Eq(phi(opposite), -phi(z)), Eq(norm(phi(z)), M)]
IS_A_TEST = [Every(w, Abs(test(w)) <= 1), *(integrable(test(w), w, measure) for measure in (mu, nu))]
ARE_PROBABILITIES = [probability(mu), probability(nu)]

EXPANSION = energy(Phi(mu)) + epsilon * integral(variation(mu, z), z, ETA) + epsilon**2 * norm(Phi(ETA)) ** 2 / 2

THEOREM = Theorem(
    assume=[*ARE_NEURONS, *ARE_FINITE, *ARE_PROBABILITIES, *IS_A_TEST],
    show=[
        Every(epsilon, Eq(energy(Phi(mu + epsilon * ETA)), EXPANSION)),
        Every(z, _change(mu, mu + ETA) <= LIPSCHITZ * MASS_OF_ETA),
        Every([z, opposite], Eq(_change(dirac(opposite), dirac(z)), LIPSCHITZ * DIAMETER), when=ARE_OPPOSITE),
        Abs(_difference(test(w), nu, mu)) <= DIAMETER,
        Every(
            [z, opposite],
            Eq(_difference(2 * indicator(Eq(w, z)) - 1, dirac(z), dirac(opposite)), DIAMETER),
            when=[Ne(z, opposite)],
        ),
    ],
)

CORRELATION = inner(phi(z), phi(w))

STEPS = [
    Have("By Cauchy–Schwarz, two neurons have an inner product of at most M²", Every([z, w], Abs(CORRELATION) <= M**2)),
    *(
        Have(
            f"Integrate that against {name}",
            Every(z, Abs(inner(phi(z), Phi(measure))) <= M**2 * _mass(measure)),
        )
        for name, measure in [("α", alpha), ("β", beta)]
    ),
    *(
        Have(f"The mean of h under {name} is at most 1 in size", Abs(integral(test(w), w, measure)) <= 1)
        for name, measure in [("μ", mu), ("ν", nu)]
    ),
]

FALSE_THEOREMS = [
    Theorem(
        [*ARE_NEURONS, *ARE_FINITE],
        Every(z, _change(mu, mu + ETA) <= LIPSCHITZ / 2 * MASS_OF_ETA),
        title="The first variation is M²/2-Lipschitz",
    ),
    Theorem(
        [*ARE_NEURONS, *ARE_FINITE],
        Every(z, _change(mu, mu + ETA) <= LIPSCHITZ * Abs(_mass(ETA))),
        title="The net mass of η will do for its total variation",
    ),
    Theorem([*ARE_PROBABILITIES, *IS_A_TEST], Abs(_difference(test(w), nu, mu)) <= 1, title="The diameter is 1"),
]


# The float code, examples, and their checks.

distance = symbols("distance", real=True)


def objective(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    """E(w) = ½·mean((w @ atoms − target)²), for `atoms` (K, N), `target` (N,) and `weights` (..., K)."""
    return np.asarray(np.mean(_residuals(atoms, target, weights) ** 2, axis=-1) / 2)


def first_variation(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    """The first variation of `objective` at each atom, in the shape of `weights`."""
    return np.asarray(np.inner(_residuals(atoms, target, weights), atoms) / np.size(target))


def _residuals(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    atoms, target = least_squares_arguments(atoms, target)
    return finite("the weights", weights) @ atoms - target


def _two_diracs() -> Iterator[Instance]:
    """The total variation distance between the first two Dirac masses, in each of four problems."""
    for problem in SOLVED:
        one, other, *_ = problem.diracs
        yield {distance: sum(abs(one - other))}


def _differences() -> Iterator[Instance]:
    """The formula against central differences, which are exact for a quadratic, at atom 0 of four problems."""
    for problem in SOLVED:
        weights, moves = problem.diracs[0], problem.diracs
        rise = problem.objective(weights + moves) - problem.objective(weights - moves)
        yield {computed: problem.gradient(weights), exact: rise / 2}


def _float_values(case: tuple[np.random.Generator, int, int]) -> Instance:
    """The objective and its first variation at two signed measures, with normal atoms and target."""
    rng, count, points = case
    atoms, target, weights = rng.normal(size=(count, points)), rng.normal(size=points), rng.normal(size=(2, count))

    def exactly(problem: LeastSquares, weights: Floats) -> list[Expr]:
        return [*problem.objective(rationals(weights)), *problem.gradient(rationals(weights)).flat]

    sizes = exactly(LeastSquares(abs(atoms), -abs(target)), abs(weights))
    return {
        computed: [*objective(atoms, target, [weights]).flat, *first_variation(atoms, target, weights).flat],
        exact: exactly(LeastSquares(atoms, target), weights),
        allowance: [rounding_error(2 * count + points + 3) * size for size in sizes],
    }


claim = Claim(
    id="first-variation",
    title="The objective's first variation is M²-Lipschitz",
    source=peyre("16.3.5"),
    statement=r"""Let every neuron have $\|\varphi_\omega\| \le M$ in $L^2(\rho)$. The first variation of
        $E(\mu) = \frac{1}{2}\|\Phi(\mu) - g\|^2$ is
        $$\nabla E(\mu)(\omega) = \int \varphi_\omega\,(\Phi(\mu) - g)\,d\rho.$$
        It is $M^2$-Lipschitz from total variation to the supremum norm, and no smaller constant will do for every
        dictionary: two opposite neurons of norm $M$ attain it.
        The probability measures have diameter $D = 2$ in total variation.""",
    argument=r"""$\Phi$ is linear, so $E(\mu + \epsilon\eta)$ is a quadratic in $\epsilon$, and its linear term is an
        integral against $\eta$. Write $\eta = \alpha - \beta$, whose total variation is the least sum of the masses of
        such parts; Cauchy–Schwarz gives the constant. The distance between two measures is also the largest
        difference of the integrals of an $h$ with $|h| \le 1$. Dirac masses attain the constant and the diameter.""",
    theorem=THEOREM,
    steps=STEPS,
    checks=[
        ForEach("Two Dirac masses attain the diameter", Eq(distance, DIAMETER), _two_diracs),
        ForEach("In rationals, the formula is the derivative", Eq(computed, exact), _differences),
        ForRandom(
            "The float code computes the objective and its first variation",
            WITHIN_ALLOWANCE,
            cases=st.tuples(generators(), st.integers(1, 5), st.integers(1, 5)),
            measure=_float_values,
        ),
    ],
    false_variants=[*FALSE_THEOREMS, ForEach("Two Dirac masses are at most 1 apart", distance <= 1, _two_diracs)],
    benchmark=Benchmark(
        "16 measures on 1,024 atoms, at 512 points",
        first_variation,
        lambda rng: (rng.normal(size=(1024, 512)), rng.normal(size=512), rng.dirichlet(np.ones(1024), 16)),
    ),
)
