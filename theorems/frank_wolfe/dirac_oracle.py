"""A linear minimum over probability measures is reached at a Dirac mass, so k steps use at most k + 1 atoms."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Eq, Function, IndexedBase, KroneckerDelta, Min, Ne, Or, Sum, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForEach, ForRandom, Induction
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.exact_runs import SIMPLEX, LeastSquares, integer_problems, k
from theorems.network.activations import Floats
from theorems.network.arguments import finite
from theorems.proof.rounding import computed, exact, rationals
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["dirac_oracle"]

m, p, a, b, atom_count = symbols("m p a b atoms", real=True)
j, before, after = symbols("j n_before n_after", integer=True, nonnegative=True)
g, nu, total_cost, total_mass, support = symbols("g nu C W n", cls=Function)
cost = IndexedBase("g")

# The masses p and 1 − p, on two atoms of costs a and b.
MIXED_COST, LEAST_COST = p * a + (1 - p) * b, Min(a, b)
IS_DIRAC = Or(Eq(p, 0), Eq(p, 1))
IS_MINIMISER = [p >= 0, p <= 1, Eq(MIXED_COST, LEAST_COST)]


def dirac_oracle(costs: ArrayLike) -> Floats:
    """Weights on the simplex that minimise ⟨costs, ·⟩ along the last axis: all on the first of the cheapest atoms."""
    costs = finite("the costs", costs)
    return np.where(np.argmin(costs, axis=-1, keepdims=True) == np.arange(costs.shape[-1]), 1.0, 0.0)


def _answers() -> Iterator[Instance]:
    """The float code's answers for all costs of −1, 0 or 1 on one to four atoms, asked at once."""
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
    statement=r"""If a bounded function $g$ attains its minimum at $\omega^*$, then $\delta_{\omega^*}$ minimises
        $\int g\,d\nu$ over the probability measures $\nu$. So Frank–Wolfe can start from a Dirac mass and keep
        $\mu_k$ on at most $k+1$ atoms.""",
    argument=r"""No mean of values is below the least of them, and a Dirac mass picks that value out. Each step mixes
        in one Dirac mass. Where the minimum is attained twice, mixtures of the two atoms are minimisers as well.""",
    not_checked=["That the minimum is attained: over all neurons it may not be, and inexact-oracle applies instead"],
    steps=[
        Induction(
            "On any k atoms whose costs are m or more, the total cost is at least m times the mass",
            total_cost(k) >= m * total_mass(k),
            on=k,
            start=0,
            given=[
                *(Eq(total(0), 0) for total in (total_cost, total_mass)),
                Eq(total_cost(k + 1), total_cost(k) + g(k) * nu(k)),
                Eq(total_mass(k + 1), total_mass(k) + nu(k)),
                g(k) >= m,
                nu(k) >= 0,
            ],
        ),
        Cited("The monotonicity of the integral: the same for general measures"),
        ForAll(
            "A Dirac mass costs what its atom does",
            Eq(Sum(KroneckerDelta(j, before) * cost[j], (j, 0, before + after)), cost[before]),
        ),
        ForAll("Of two unequal atoms, only a Dirac mass is a minimiser", IS_DIRAC, given=[*IS_MINIMISER, Ne(a, b)]),
        Induction(
            "One atom at the start and one a step make at most k + 1",
            support(k) <= k + 1,
            on=k,
            start=0,
            given=[Eq(support(0), 1), support(k + 1) <= support(k) + 1],
        ),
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
        ForAll("Every minimiser is a Dirac mass", IS_DIRAC, given=IS_MINIMISER),
        ForAll("Signed measures of mass 1 do no better", MIXED_COST >= LEAST_COST),
    ],
    benchmark=Benchmark("256 costs on 4,096 atoms", dirac_oracle, lambda rng: (rng.normal(size=(256, 4096)),)),
)
