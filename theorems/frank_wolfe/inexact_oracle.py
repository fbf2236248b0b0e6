"""An oracle that is wrong by δ/(k+2) at step k keeps the rate: the gap is at most 2(LD² + δ)/(k+2)."""

from collections.abc import Callable, Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Eq, Lambda, Rational, S, Symbol

from theorems import Benchmark, Claim, ForAll, ForEach, ForRandom, Theorem, unit_vector
from theorems.frank_wolfe.algorithm import step_numbers
from theorems.frank_wolfe.exact_runs import HALF_BOWL, SOLVED, D, gap, k
from theorems.frank_wolfe.frank_wolfe_rate import COORDINATE, RATE, argument, from_step_one, method, nu, on_an_interval
from theorems.frank_wolfe.quadratic_upper_bound import L
from theorems.network.activations import Floats
from theorems.network.arguments import finite
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["inexact_frank_wolfe"]

delta = Symbol("delta", nonnegative=True)

ORACLE_ERROR = delta / (k + 2)
INEXACT_RATE = 2 * (L * D**2 + delta) / (k + 2)

THEOREM = Theorem(assume=method(ORACLE_ERROR), show=from_step_one(INEXACT_RATE))

FALSE_THEOREMS = [
    Theorem(method(delta), from_step_one(INEXACT_RATE), title="A constant error δ gives the same bound"),
    Theorem(
        method(ORACLE_ERROR),
        from_step_one(RATE),
        title="The error costs nothing",
        model=on_an_interval(COORDINATE, 0, 1, lipschitz=0) | {delta: 1, nu: Lambda(k, unit_vector(1) / (k + 2))},
    ),
]


# The float code, examples, and their checks.


def inexact_frank_wolfe(oracle: Callable[[Floats, int], ArrayLike], start: ArrayLike, steps: int) -> Floats:
    """The point after that many steps of size 2/(k+2), over any convex set of arrays.

    `oracle(point, k)` gives a point of the set at which ⟨∇E(point), ·⟩ is within δ/(k+2) of its minimum.
    """
    point = finite("the start", start)
    for step in step_numbers(steps):
        point = (step * point + 2 * finite("the oracle's answer", oracle(point, step))) / (step + 2)
    return point


def _worst_runs() -> Iterator[Instance]:
    """Steps 1 to 12 on four problems, with δ = 1/20, 1 and 6 and an oracle as wrong as it may be."""
    for problem in SOLVED:
        for size in map(Rational, ["1/20", "1", "6"]):
            for instance in problem.gaps(range(1, 13), oracle_error=ORACLE_ERROR.subs(delta, size)):
                yield {**instance, delta: size}


def _stuck_run() -> Iterator[Instance]:
    """Steps 1 to 7 on ½x² over [0, 1], with an oracle that may be wrong by δ = 1 and so always answers 1."""
    for instance in HALF_BOWL.gaps(range(1, 8), oracle_error=S.One):
        yield {**instance, delta: 1}


def _float_points(case: tuple[np.random.Generator, int]) -> Instance:
    """The points that the oracle is shown and the last, against means of its answers with weights 1, 2, 3, ..."""
    rng, steps = case
    start, *answers = rng.random((steps + 1, 3))
    shown = []

    def oracle(point: Floats, step: int) -> Floats:
        shown.append(point)
        return np.asarray(answers[step])

    last = inexact_frank_wolfe(oracle, start, steps)
    tallies = np.arange(1, steps + 1)
    means = [tallies[:count] @ rationals(answers[:count]) / sum(range(count + 1)) for count in tallies]
    points = np.array([rationals(start), *means])
    return {computed: np.array([*shown, last]), exact: points, allowance: points * rounding_error(3 * steps)}


claim = Claim(
    id="inexact-oracle",
    title="An oracle that errs by δ/(k+2) keeps the rate",
    source=peyre("16.3.5"),
    statement=r"""If, in the Frank–Wolfe method, $\nu_k$ minimises $\langle \nabla E(\mu_k), \cdot \rangle$ only to
        within $\delta/(k+2)$, then
        $$h_k \le \frac{2\,(LD^2 + \delta)}{k+2}$$ for $k \ge 1$.""",
    argument=r"""An error in the oracle enters the recurrence multiplied by the step size. An error of $\delta/(k+2)$
        therefore adds $\delta\tau_k^2/2$, as if $LD^2$ had grown by $\delta$, and the same induction applies.""",
    theorem=THEOREM,
    steps=argument(ORACLE_ERROR, INEXACT_RATE),
    checks=[
        ForAll("It is the exact oracle's rate, with LD² + δ for LD²", Eq(INEXACT_RATE, RATE.subs(L, L + delta / D**2))),
        ForEach("Runs in rationals with the worst oracle meet the bound", gap <= INEXACT_RATE, _worst_runs),
        ForEach("An oracle with a constant error can stand still", Eq(gap, S.Half), _stuck_run),
        ForRandom(
            "The float code takes those steps, whatever the oracle answers",
            WITHIN_ALLOWANCE,
            cases=st.tuples(generators(), st.integers(0, 12)),
            measure=_float_points,
        ),
    ],
    false_variants=[
        *FALSE_THEOREMS,
        ForEach("A run with a constant error δ meets the bound", gap <= INEXACT_RATE, _stuck_run),
        ForEach("The worst runs meet the exact oracle's bound", gap <= RATE, _worst_runs),
    ],
    benchmark=Benchmark(
        "1,000 steps towards a point of the cube in dimension 1,000",
        inexact_frank_wolfe,
        lambda _: (lambda point, _: np.sign(np.linspace(-1, 1, 1000) - point), np.zeros(1000), 1000),
    ),
)
