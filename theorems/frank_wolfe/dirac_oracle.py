"""A linear minimum over probability measures is reached at a Dirac mass, so k steps use at most k + 1 atoms."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Eq, Expr, Function, Implies, Min, Ne, Or, Sum, symbols

from theorems import (
    Benchmark,
    Claim,
    Every,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Some,
    Theorem,
    dirac,
    integrable,
    integral,
    measures,
    minimises,
    probability,
    vector_functions,
    vectors,
)
from theorems.classical.probability import FIRST_MOMENT_METHOD
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.exact_runs import SIMPLEX, STEP_SIZE, LeastSquares, integer_problems, k
from theorems.network.activations import Floats
from theorems.network.arguments import finite
from theorems.proof.rounding import computed, exact, rationals
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["dirac_oracle"]

j = symbols("j", integer=True)
g, test = symbols("g h", cls=Function)
w, z = vectors("omega omega_star")
chosen = vector_functions("z")
mu, nu = measures("mu nu")


def _cost(measure: Expr) -> Expr:
    return integral(g(w), w, measure)


def _tested(measure: Expr) -> Expr:
    """As h is arbitrary, two measures are equal where these are."""
    return integral(test(w), w, measure)


IS_A_COST = [probability(nu), integrable(g(w), w, nu)]
NO_DIRAC_DOES_BETTER = Every(z, _cost(nu) <= _cost(dirac(z)))
MIXING = Every(k, Eq(_tested(mu(k + 1)), _tested((1 - STEP_SIZE) * mu(k) + STEP_SIZE * dirac(chosen(k)))))
ON_K_ATOMS = Every(
    k, Eq(_tested(mu(k)), _tested(2 / (k * (k + 1)) * Sum((j + 1) * dirac(chosen(j)), (j, 0, k - 1)))), when=[k >= 1]
)

THEOREM = Theorem(
    assume=[*IS_A_COST, MIXING],
    show=[
        Every(z, _cost(dirac(z)) <= _cost(nu), when=[minimises(z, g)]),
        Implies(NO_DIRAC_DOES_BETTER, Some(z, Eq(_cost(dirac(z)), _cost(nu)))),
        ON_K_ATOMS,
    ],
)

STEPS: list[Step] = [
    FIRST_MOMENT_METHOD.at({"P": nu, "f": g}),
    Have("Each step mixes in one Dirac mass, and the first forgets the start", ON_K_ATOMS, induction=k),
]

FALSE_THEOREMS = [
    Theorem(IS_A_COST[1:], THEOREM.show[0], title="A Dirac mass is as good as a measure of any mass"),
    Theorem([MIXING], Every(k, Eq(_tested(mu(k + 1)), _tested(dirac(chosen(k))))), title="Only the last atom stays"),
]


# The float code, examples, and their checks.

p, a, b, atom_count = symbols("p a b atoms", real=True)
# The masses p and 1 − p, on two atoms of costs a and b.
MIXED_COST, LEAST_COST = p * a + (1 - p) * b, Min(a, b)
IS_DIRAC = Or(Eq(p, 0), Eq(p, 1))
IS_MINIMISER = [p >= 0, p <= 1, Eq(MIXED_COST, LEAST_COST)]


def dirac_oracle(costs: ArrayLike) -> Floats:
    """Weights on the simplex that minimise ⟨costs, ·⟩ along the last axis: all on the first of the cheapest atoms."""
    costs = finite("the costs", costs)
    return np.where(np.argmin(costs, axis=-1, keepdims=True) == np.arange(costs.shape[-1]), 1.0, 0.0)


def _answers() -> Iterator[Instance]:
    """The oracle's answers beside the first least cost, for all costs of −1, 0 or 1 on one to four atoms at once."""
    for size in range(1, 5):
        table = list(product([-1, 0, 1], repeat=size))
        yield {
            computed: rationals(dirac_oracle([table])),
            exact: [[int(atom == row.index(min(row))) for atom in range(size)] for row in table],
        }


def _simplex_supports() -> Iterator[Instance]:
    """The atoms in use after 1 to 10 steps on ½‖x‖² over the simplex with ten vertices."""
    _, *run = SIMPLEX.iterates(10)
    for step, weights in enumerate(run, start=1):
        yield {k: step, atom_count: np.count_nonzero(weights)}


def _float_support(case: tuple[LeastSquares, int]) -> Instance:
    """The atoms that the float code uses on a problem in single digits."""
    problem, steps = case
    return {k: steps, atom_count: np.count_nonzero(frank_wolfe(problem.atoms, problem.target, steps))}


claim = Claim(
    id="dirac-oracle",
    title="Each Frank–Wolfe step adds at most one neuron",
    source=peyre("16.3.5"),
    statement=r"""If $g$ attains its minimum at $\omega^*$, then $\delta_{\omega^*}$ minimises $\int g\,d\nu$ over the
        probability measures $\nu$; and whenever that minimum over measures is attained, a Dirac mass attains it. So
        Frank–Wolfe can mix in one Dirac mass $\delta_{z_k}$ at each step, and then $\mu_k$ has at most $k$ atoms for
        $k \ge 1$, whatever the start: $$\mu_k = \frac{2}{k(k+1)} \sum_{j<k} (j+1)\,\delta_{z_j}.$$""",
    argument=r"""Some value of $g$ is at most its mean, and a Dirac mass picks that value out. Each step mixes
        in one Dirac mass. Where the minimum is attained twice, mixtures of the two atoms are minimisers as well.""",
    not_checked=["That the minimum is attained: over all neurons it may not be, and inexact-oracle applies instead"],
    theorem=THEOREM,
    steps=STEPS,
    checks=[
        ForAll("Of two unequal atoms, only a Dirac mass is a minimiser", IS_DIRAC, given=[*IS_MINIMISER, Ne(a, b)]),
        ForEach("The first step drops the start, and k atoms can occur", Eq(atom_count, k), _simplex_supports),
        ForEach("The float oracle gives the first of the best Dirac masses", Eq(computed, exact), _answers),
        ForRandom(
            "The float iterates have at most k + 1 atoms",
            atom_count <= k + 1,
            cases=st.tuples(integer_problems(), st.integers(0, 4)),
            measure=_float_support,
        ),
    ],
    false_variants=[
        *FALSE_THEOREMS,
        ForAll("Every minimiser is a Dirac mass", IS_DIRAC, given=IS_MINIMISER),
        ForAll("Signed measures of mass 1 do no better", MIXED_COST >= LEAST_COST),
    ],
    benchmark=Benchmark("256 costs on 4,096 atoms", dirac_oracle, lambda rng: (rng.normal(size=(256, 4096)),)),
)
