"""The first variation of ½‖Φ(μ) − g‖² is ⟨φ_ω, Φ(μ) − g⟩, and it is M²-Lipschitz on a set of diameter 2."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Abs, Eq, Expr, IndexedBase, Integer, Sum, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForEach, ForRandom, inner, norm, vectors
from theorems.frank_wolfe.algorithm import least_squares_arguments
from theorems.frank_wolfe.exact_runs import SOLVED, LeastSquares
from theorems.network.activations import Floats
from theorems.network.arguments import finite
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["first_variation", "objective"]

M, a, b = symbols("M a b", nonnegative=True)
epsilon, distance = symbols("epsilon distance", real=True)
i, j, K, N = symbols("i j K N", integer=True, positive=True)
mean, change, g, neuron, plus, minus = vectors("Phi_mu Phi_eta g phi Phi_+ Phi_-")
eta, phi, rho, residual = symbols("eta phi rho r", cls=IndexedBase)

LIPSCHITZ = M**2
DIAMETER = Integer(2)


def objective(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    """E(w) = ½·mean((w @ atoms − target)²), for `atoms` (K, N), `target` (N,) and `weights` (..., K)."""
    return np.asarray(np.mean(_residuals(atoms, target, weights) ** 2, axis=-1) / 2)


def first_variation(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    """The first variation of `objective` at each atom, in the shape of `weights`."""
    return np.asarray(np.inner(_residuals(atoms, target, weights), atoms) / np.size(target))


def _residuals(atoms: ArrayLike, target: ArrayLike, weights: ArrayLike) -> Floats:
    atoms, target = least_squares_arguments(atoms, target)
    return finite("the weights", weights) @ atoms - target


def energy(point: Expr) -> Expr:
    """E, as a function of Φ(μ) in L²(ρ)."""
    return norm(point - g) ** 2 / 2


def _variation(point: Expr) -> Expr:
    """∇E(μ)(ω), where Φ(μ) is the point and φ is the neuron ω."""
    return inner(neuron, point - g)


# From the Dirac mass at −φ to that at φ, which is a move of length 2.
LARGEST_CHANGE = _variation(neuron) - _variation(-neuron)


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
        computed: [*objective(atoms, target, weights), *first_variation(atoms, target, weights).flat],
        exact: exactly(LeastSquares(atoms, target), weights),
        allowance: [rounding_error(2 * count + points + 3) * size for size in sizes],
    }


claim = Claim(
    id="first-variation",
    title="The objective's first variation is M²-Lipschitz",
    source=peyre("16.3.5"),
    uses=["mean-field"],
    statement=r"""Let every neuron have $\|\varphi_\omega\| \le M$ in $L^2(\rho)$. The first variation of
        $E(\mu) = \frac{1}{2}\|\Phi(\mu) - g\|^2$ is
        $$\nabla E(\mu)(\omega) = \int \varphi_\omega\,(\Phi(\mu) - g)\,d\rho.$$
        It is $M^2$-Lipschitz from total variation to the supremum norm, and no smaller constant will do.
        The probability measures have diameter $D = 2$ in total variation.""",
    argument=r"""$\Phi$ is linear, so $E(\mu + \epsilon\eta)$ is a quadratic in $\epsilon$, and exchanging two integrals
        writes its linear term as an integral against $\eta$. Split $\nu - \mu$ into multiples of two probability
        measures, whose mean neurons have norm at most $M$; Cauchy–Schwarz gives the constant. Dirac masses at two
        opposite neurons attain both the constant and the diameter.""",
    steps=[
        ForAll(
            "E is a quadratic along any direction η",
            Eq(
                energy(mean + epsilon * change),
                energy(mean) + epsilon * _variation(mean).subs(neuron, change) + norm(epsilon * change) ** 2 / 2,
            ),
        ),
        ForAll(
            "For K neurons and N points, its linear term integrates ⟨φ, Φ(μ) − g⟩ against η",
            Eq(
                Sum(rho[i] * residual[i] * Sum(eta[j] * phi[j, i], (j, 1, K)), (i, 1, N)),
                Sum(eta[j] * Sum(rho[i] * phi[j, i] * residual[i], (i, 1, N)), (j, 1, K)),
            ),
        ),
        Cited("Fubini's theorem: the same exchange for general measures"),
        Cited("The Hahn–Jordan decomposition of a signed measure"),
        Cited("Minkowski's integral inequality: the norm of a mean is at most the mean of the norms"),
        ForAll(
            "If ν − μ has parts of mass a and b, the first variation moves by at most M²(a + b)",
            Abs(_variation(mean + a * plus - b * minus) - _variation(mean)) <= LIPSCHITZ * (a + b),
            given=[norm(vector) <= M for vector in (neuron, plus, minus)],
        ),
        ForAll(
            "Dirac masses at φ and −φ attain that constant",
            Eq(LARGEST_CHANGE, LIPSCHITZ * DIAMETER),
            given=[Eq(norm(neuron), M)],
        ),
        ForAll(
            "If ν has the mass a on the set where it exceeds μ, and μ has b, they are at most 2 apart",
            Abs(a - b) + Abs((1 - a) - (1 - b)) <= DIAMETER,
            given=[a <= 1, b <= 1],
        ),
        ForEach("Two Dirac masses attain the diameter", Eq(distance, DIAMETER), _two_diracs),
        ForEach("In rationals, the formula is the derivative", Eq(computed, exact), _differences),
        ForRandom(
            "The float code computes the objective and its first variation",
            WITHIN_ALLOWANCE,
            cases=st.tuples(generators(), st.integers(1, 5), st.integers(1, 5)),
            measure=_float_values,
        ),
    ],
    false_variants=[
        ForAll(
            "The first variation is M²/2-Lipschitz",
            LARGEST_CHANGE <= LIPSCHITZ / 2 * DIAMETER,
            given=[Eq(norm(neuron), M)],
        ),
        ForEach("The diameter is 1", distance <= 1, _two_diracs),
    ],
    benchmark=Benchmark(
        "16 measures on 1,024 atoms, at 512 points",
        first_variation,
        lambda rng: (rng.normal(size=(1024, 512)), rng.normal(size=512), rng.dirichlet(np.ones(1024), 16)),
    ),
)
