"""After k ≥ 1 Frank–Wolfe steps the gap is at most 2LD²/(k+2)."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from sympy import And, Eq, Expr, Lambda, Rational, S, Sum, lambdify, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Apply,
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Series,
    Theorem,
    convex,
    dimension,
    gradient,
    inner,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.exact_runs import (
    BOWL,
    SIMPLEX,
    SOLVED,
    STEP_SIZE,
    TILTED,
    D,
    LeastSquares,
    gap,
    integer_problems,
    k,
)
from theorems.frank_wolfe.first_variation import objective
from theorems.frank_wolfe.quadratic_upper_bound import C, E, L
from theorems.proof.rounding import UNIT_ROUNDOFF, WITHIN_ALLOWANCE, allowance, computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.convexity import convex_set, diameter_at_most, smooth_on

__all__ = ["frank_wolfe"]

mu, nu = vector_functions("mu nu")
best, u = vectors("mu_star u")


def h(step: Expr) -> Expr:
    """The gap to a point of the set. As that is any point, what bounds this gap bounds the one to the infimum."""
    return E(mu(step)) - E(best)


def next_gap(last_gap: Expr, step_size: Expr, oracle_error: Expr) -> Expr:
    """The most that the gap can be after one more step."""
    return (1 - step_size) * last_gap + step_size * oracle_error + L * step_size**2 * D**2 / 2


def method(oracle_error: Expr = S.Zero, step_size: Expr = STEP_SIZE) -> list[Boolean]:
    """The problem, and the iteration with an oracle that errs by at most so much."""
    slope = gradient(E, mu(k))
    return [
        convex(E),
        convex_set(C),
        diameter_at_most(C, D),
        smooth_on(E, L, C),
        C(best),
        C(mu(0)),
        Every(k, C(nu(k))),
        Every([k, u], inner(slope, nu(k)) <= inner(slope, u) + oracle_error, when=[C(u)]),
        Every(k, Eq(mu(k + 1), (1 - step_size) * mu(k) + step_size * nu(k))),
    ]


def recurrence(oracle_error: Expr = S.Zero) -> Boolean:
    return Every(k, h(k + 1) <= next_gap(h(k), STEP_SIZE, oracle_error))


def from_step_one(bound: Expr) -> Boolean:
    return Every(k, h(k) <= bound, when=[k >= 1])


def argument(oracle_error: Expr, rate: Expr) -> list[Step]:
    return [
        Have("The iterates stay in the set", Every(k, C(mu(k))), induction=k),
        Apply("E lies below its quadratic model", "quadratic-upper-bound"),
        Have(
            "By convexity, the slope towards the oracle's point accounts for the whole gap",
            Every(k, inner(gradient(E, mu(k)), nu(k) - mu(k)) <= oracle_error - h(k)),
        ),
        Have("One step obeys the recurrence", recurrence(oracle_error)),
        Have("The recurrence gives the rate", from_step_one(rate), induction=k),
    ]


RATE = 2 * L * D**2 / (k + 2)

THEOREM = Theorem(assume=method(), show=[recurrence(), from_step_one(RATE)])

COORDINATE = inner(unit_vector(1), u)


def on_an_interval(function: Expr, low: int, high: int, lipschitz: int) -> dict[object, object]:
    """A hint for a counter-model in one dimension."""
    interval = And(COORDINATE >= low, COORDINATE <= high)
    return {dimension: 1, E: Lambda(u, function), C: Lambda(u, interval), D: high - low, L: lipschitz}


FALSE_THEOREMS = [
    Theorem(method(), h(0) <= RATE.subs(k, 0), title="The bound holds at the start"),
    Theorem(
        method(),
        from_step_one(RATE / (k + 2)),
        title="The gap is at most 2LD²/(k+2)²",
        model=on_an_interval(COORDINATE**2 / 2, -3, 1, lipschitz=1),
    ),
    Theorem(method(step_size=S.Half), from_step_one(RATE), title="The bound holds with the constant step ½"),
    Theorem(
        method()[1:],
        from_step_one(RATE),
        title="E need not be convex",
        model=on_an_interval(-(COORDINATE**2) / 2, -1, 2, lipschitz=1) | {mu(0): -unit_vector(1)},
    ),
]


# The float code, examples, and their checks.

i, j = symbols("i j", integer=True)
slope = symbols("slope", real=True)
# The weight, after k steps, of the atom chosen at the i-th.
SHARE = i / Sum(j, (j, 1, k))


def _slopes_at_minimisers() -> Iterator[Instance]:
    """The least slope from the stated minimiser towards an atom, in each of four problems."""
    for problem in SOLVED:
        yield {slope: min((problem.diracs - problem.minimiser) @ problem.gradient(problem.minimiser))}


def _diameters() -> Iterator[Instance]:
    """Those of [0, 1] twice, of [−1, 1], and of the simplex with ten vertices in the root-mean-square norm."""
    for problem, squared in zip(SOLVED, (1, 1, 4, Rational(2, 10)), strict=True):
        yield {D: problem.diameter, exact: squared}


def _runs() -> Iterator[Instance]:
    """Steps 1 to 20 on three parabolas and on ½‖x‖² over the simplex with ten vertices."""
    for problem in SOLVED:
        yield from problem.gaps(range(1, 21))


def _simplex() -> Iterator[Instance]:
    """Steps 1 to 10 on ½‖x‖² over the simplex with ten vertices."""
    return SIMPLEX.gaps(range(1, 11))


def _start() -> Iterator[Instance]:
    """The start, at 1, on ½x² + 2x over [0, 1]."""
    return TILTED.gaps([0])


def _halving() -> Iterator[Instance]:
    """The point after 143 steps of size ½ on ½x² over [−1, 1], from ⅓."""
    return BOWL.gaps([143], step_size=S.Half)


def _float_weights(case: tuple[LeastSquares, int, int]) -> Instance:
    """The weights on a problem in single digits times a power of two, against the run in rationals."""
    problem, steps, exponent = case
    atoms, target = (np.ldexp(values.astype(float), exponent) for values in (problem.atoms, problem.target))
    weights = problem.iterates(steps).pop()
    return {computed: frank_wolfe(atoms, target, steps), exact: weights, allowance: weights * UNIT_ROUNDOFF}


def _gap_and_bound(rng: np.random.Generator) -> Iterator[Series]:
    vertices = 256
    atoms, steps = np.eye(vertices), np.unique(np.geomspace(1, 1000, 25).astype(int))
    bound = lambdify(k, RATE.subs({L: 1, D**2: Rational(2, vertices)}))
    yield Series("2LD²/(k+2)", steps, bound(steps), "bound")
    for label, face in [("target inside the simplex", vertices), ("target on a face of 5 vertices", 5)]:
        target = rng.dirichlet(np.ones(face)) @ atoms[:face]
        yield Series(label, steps, objective(atoms, target, [frank_wolfe(atoms, target, count) for count in steps]))


claim = Claim(
    id="frank-wolfe-rate",
    title="Frank–Wolfe closes the gap like 1/k",
    source=peyre("16.3.5"),
    statement=r"""Let $E$ be convex, with an $L$-Lipschitz gradient on a convex set of diameter $D$. Let $\nu_k$
        minimise $\langle \nabla E(\mu_k), \cdot \rangle$ there, and $\mu_{k+1} = (1-\tau_k)\mu_k + \tau_k\nu_k$ with
        $\tau_k = 2/(k+2)$. Then the gap $h_k = E(\mu_k) - \inf E$ obeys
        $$h_{k+1} \le (1-\tau_k)\,h_k + \frac{L\tau_k^2D^2}{2},$$
        and so $h_k \le 2LD^2/(k+2)$ for $k \ge 1$.""",
    argument=r"""The quadratic upper bound controls one step. The oracle's point has a slope no greater than any other
        point's, and by convexity the slope towards a point is at most the change in $E$; that gives the recurrence.
        The first step has size 1 and forgets the start, which begins an induction.""",
    theorem=THEOREM,
    steps=argument(S.Zero, RATE),
    checks=[
        ForAll(
            "The bound obeys the recurrence, with little to spare",
            Eq(RATE.subs(k, k + 1) - next_gap(RATE, STEP_SIZE, S.Zero), RATE / ((k + 2) * (k + 3))),
        ),
        ForEach("The examples' minimisers are right", Eq(slope, 0), _slopes_at_minimisers),
        ForEach("So are their diameters", Eq(D**2, exact), _diameters),
        ForEach("Runs in rationals meet the bound", gap <= RATE, _runs),
        ForEach(
            "On the simplex each step takes a new vertex, so the gap falls no faster than 1/k",
            Eq(gap, L * D**2 / 4 * (Sum(SHARE**2, (i, 1, k)) - Rational(1, 10))),
            _simplex,
        ),
        ForEach("With the constant step ½, the point swings between ⅓ and −⅓", Eq(gap, Rational(1, 18)), _halving),
        ForAll(
            "The atom of step i has a weight proportional to i, as the float code assumes",
            And(Eq(STEP_SIZE, SHARE.subs(k, k + 1).subs(i, k + 1)), Eq((1 - STEP_SIZE) * SHARE, SHARE.subs(k, k + 1))),
            given=[k >= 1],
        ),
        ForRandom(
            "The float code makes the same choices at every scale, and rounds each weight once",
            WITHIN_ALLOWANCE,
            cases=st.tuples(integer_problems(), st.integers(0, 25), st.integers(-1074, 1020)),
            measure=_float_weights,
            examples=[
                (LeastSquares([[3, 1], [-2, 5], [1, -4], [-3, -1]], [0, 1]), steps, exponent)
                for steps, exponent in [(0, 0), (1, 0), (25, -1074), (25, 1020)]
            ],
        ),
    ],
    false_variants=[
        *FALSE_THEOREMS,
        ForEach("A run in rationals meets the bound at the start", gap <= RATE, _start),
        ForEach("A run on the simplex meets 2LD²/(k+2)²", gap <= RATE / (k + 2), _simplex),
        ForEach("A run with the constant step ½ meets the bound", gap <= RATE, _halving),
    ],
    figures=[
        Figure(
            "The Frank–Wolfe gap against its bound",
            _gap_and_bound,
            x_label="steps k",
            y_label="gap E(μₖ) − min E",
            caption="Least squares over a simplex with 256 vertices. "
            "The gap follows the bound for as long as each step needs a new vertex.",
            log_x=True,
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "1,000 steps, 1,024 atoms on 512 points",
        frank_wolfe,
        lambda rng: (rng.normal(size=(1024, 512)), rng.normal(size=512), 1000),
    ),
)
