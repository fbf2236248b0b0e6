"""A staircase of steep sigmoids on a fine grid is uniformly close to a continuous function of one variable."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from sympy import Abs, Add, Eq, Expr, Function, Limit, Rational, oo, symbols

from theorems import Benchmark, Cited, Claim, Figure, ForAll, ForRandom, Induction, Series
from theorems.approximation.interpolants import staircase_network
from theorems.approximation.saturation import SIGMOIDS, tails, threshold
from theorems.network.activations import ACTIVATIONS, Floats, Z
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["staircase_network", "threshold"]

j = symbols("j", integer=True)
s, knot, next_knot, target, error, rounding = symbols("s t_j t_{j+1} Q error rounding", real=True)
entering, leaving, top, bottom = symbols("sigma_a sigma_b sigma_+ sigma_-", real=True)
modulus, oscillation, distance = symbols("w osc c", nonnegative=True)
h, delta, K, epsilon = symbols("h delta K epsilon", positive=True)
q, sigma, S, A = (Function(name) for name in ("q", "sigma", "S", "A"))

# With w = w(h + δ), σ₊ = σ(Kδ) and σ₋ = σ(−Kδ).
BOUND = modulus + oscillation * (1 - top + bottom)
LOGISTIC = ACTIVATIONS["sigmoid"].formula

# A(j) gathers the first j errors q(i) − Q, each with the weight σ(i) − σ(i+1).
_WEIGHTED_ERRORS = [Eq(A(0), 0), Eq(A(j + 1), A(j) + (sigma(j) - sigma(j + 1)) * (q(j) - target))]
# The far left, near and far right runs of knots, where σ falls from 1 to σ_a, on to σ_b, and on to 0.
_THREE_RUNS = oscillation * (1 - entering) + modulus * (entering - leaving) + oscillation * leaving
_ENDS_OF_THE_RUNS = [entering <= 1, entering >= top, leaving >= 0, leaving <= bottom]


def _logistic_staircase_of_the_identity(steps: int, steepness: Expr) -> Expr:
    """The staircase of q(s) = s on [0, 1], with equal steps."""
    return Add(*(LOGISTIC.subs(Z, steepness * (s - Rational(index, steps))) / steps for index in range(1, steps + 1)))


def _zigzag(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Uneven knots and values in sixteenths, whose differences and products floats hold exactly."""
    count = rng.integers(2, 12)
    return np.cumsum(rng.integers(1, 5, count)) / 16 - 1, rng.integers(-16, 17, count) / 16


def _values(rng: np.random.Generator) -> Instance:
    """A staircase of ramps with two outputs, at every 64th, against its definition in rationals."""
    knots, values = _zigzag(rng)
    values, steepness = np.column_stack([values, values[::-1]]), int(rng.integers(1, 20))
    points = rng.integers(-80, 128, 8) / 64
    ramps = np.clip(steepness * (rationals(points)[:, None] - rationals(knots)[1:]), 0, 1)
    return {
        computed: staircase_network(knots, values, steepness, SIGMOIDS["ramp"])(points[:, None]),
        exact: rationals(values[0]) + ramps @ np.diff(rationals(values), axis=0),
    }


def _error_and_bound(case: tuple[np.random.Generator, str]) -> Instance:
    """The greatest error at 200 points for a function q with |q′| ≤ 3, on an uneven grid, beside the bound's terms."""
    rng, name = case
    knots = np.cumsum(rng.uniform(0.5, 1, 40)) / 2.0 ** rng.integers(3, 9)
    steepness, margin = 2.0 ** rng.integers(0, 16), np.diff(knots).max() / 2.0 ** rng.integers(0, 5)
    points = rng.uniform(knots[0], knots[-1], 200)
    network = staircase_network(knots, np.sin(3 * knots), steepness, SIGMOIDS[name])
    high, low = np.asarray(SIGMOIDS[name](steepness * margin * np.array([1, -1])))
    return {
        error: np.abs(network(points[:, None]) - np.sin(3 * points)).max(),
        modulus: 3 * (np.diff(knots).max() + margin),
        oscillation: min(2, 3 * np.ptp(knots)),
        top: high,
        bottom: low,
        # Forty terms below 1, each from a few roundings. A power of two multiplies without rounding.
        rounding: 40 * rounding_error(64),
    }


def _tails(case: tuple[str, int]) -> Instance:
    """The tails of the ramp and of the threshold, at multiples of ¼."""
    name, quarters = case
    beyond = max(0, 1 - Fraction(quarters, 4)) if name == "ramp" else int(quarters == 0)
    return {computed: tails(SIGMOIDS[name], quarters / 4), exact: beyond, allowance: 0}


def _closing_in(_: np.random.Generator) -> Iterator[Series]:
    def function(points: Floats) -> Floats:
        return np.sin(2 * np.pi * points) + points

    points = np.linspace(0, 1, 400)
    yield Series("q(s) = sin 2πs + s", points, function(points), "bound")
    for steps in (5, 15, 45):
        knots = np.linspace(0, 1, steps + 1)
        stairs = staircase_network(knots, function(knots), 20 * steps)(points[:, None])
        yield Series(f"{steps} steps: error {np.abs(stairs - function(points)).max():.2f}", points, stairs)


claim = Claim(
    id="staircase",
    title="Staircases of any sigmoid close in on a continuous function",
    source=peyre("16.2"),
    uses=["sigmoids"],
    statement=r"""Let $q$ be continuous on $[t_0, t_n]$ with modulus of continuity $w$, let the grid $t_0 < \dots < t_n$
        have mesh $h$, and let $\sigma$ be any nondecreasing function with limits 0 and 1. Then for every $\delta > 0$,
        $$S(s) = q(t_0) + \sum_{j=1}^{n} (q(t_j) - q(t_{j-1}))\,\sigma(K(s - t_j))$$ is within
        $w(h + \delta) + \mathrm{osc}(q)\,(1 - \sigma(K\delta) + \sigma(-K\delta))$ of $q$. So it tends to $q$ uniformly
        as the grid refines and $K$ grows.""",
    argument=r"""Fix $s$, and write $Q = q(s)$, $\sigma_j = \sigma(K(s - t_j))$, $\sigma_0 = 1$ and $\sigma_{n+1} = 0$.
        Summing by parts makes $S(s)$ an average of the $q(t_j)$, with weights $\sigma_j - \sigma_{j+1} \ge 0$.
        The pieces that end left of $s - \delta$ weigh at most $1 - \sigma(K\delta)$ together, and those that start
        right of $s + \delta$ at most $\sigma(-K\delta)$; there $q$ is within its oscillation of $Q$.
        Every other knot is within $h + \delta$ of $s$.""",
    steps=[
        Induction(
            "Summed by parts, the error is a weighted sum of the errors q(j) − Q",
            Eq(S(j) - target, A(j) + sigma(j) * (q(j) - target)),
            on=j,
            start=0,
            given=[
                *(Eq(S(0), q(0)), Eq(sigma(0), 1)),
                Eq(S(j + 1), S(j) + (q(j + 1) - q(j)) * sigma(j + 1)),
                *_WEIGHTED_ERRORS,
            ],
        ),
        Induction(
            "A run of knots with errors of at most c adds at most c times the fall of σ along it",
            Abs(A(j)) <= distance * (sigma(0) - sigma(j)),
            on=j,
            start=0,
            given=[*_WEIGHTED_ERRORS, sigma(j + 1) <= sigma(j), Abs(q(j) - target) <= distance],
        ),
        ForAll(
            "A piece that is neither far left nor far right starts within h + δ of s",
            Abs(knot - s) <= h + delta,
            given=[next_knot - knot <= h, next_knot >= s - delta, knot <= s + delta],
        ),
        ForAll("The three runs add up to the bound", _THREE_RUNS <= BOUND, given=_ENDS_OF_THE_RUNS),
        Cited("The Heine–Cantor theorem: on a compact interval, the modulus of continuity tends to 0"),
        ForAll(
            "A fine grid, and then a steep sigmoid, bring the bound below any ε",
            BOUND <= epsilon,
            given=[modulus <= epsilon / 2, 4 * oscillation * (1 - top) <= epsilon, 4 * oscillation * bottom <= epsilon],
        ),
        ForAll(
            "For the logistic function, only the modulus is left as K grows",
            Eq(
                Limit(BOUND.subs({top: LOGISTIC.subs(Z, K * delta), bottom: LOGISTIC.subs(Z, -K * delta)}), K, oo),
                modulus,
            ),
        ),
        ForRandom(
            "The float code builds the staircase", Eq(computed, exact), cases=generators(), measure=_values, count=20
        ),
        ForRandom(
            "It measures a sigmoid's tails",
            WITHIN_ALLOWANCE,
            cases=st.tuples(st.sampled_from(["ramp", "threshold"]), st.integers(0, 6)),
            measure=_tails,
            examples=[("ramp", 1), ("ramp", 6), ("threshold", 0), ("threshold", 1)],
            count=5,
        ),
        ForRandom(
            "Built staircases meet the bound, with a discontinuous sigmoid too",
            error <= BOUND + rounding,
            cases=st.tuples(generators(), st.sampled_from(list(SIGMOIDS))),
            measure=_error_and_bound,
        ),
    ],
    false_variants=[
        ForAll(
            "The error is at most w(h) at K = 1: logistic, q(s) = s on [0, 1], h = 1/10",
            Abs(_logistic_staircase_of_the_identity(10, 1) - s) <= Rational(1, 10),
            given=[s >= 0, s <= 1],
        ),
        ForAll("Only the upper tail matters", _THREE_RUNS <= BOUND.subs(bottom, 0), given=_ENDS_OF_THE_RUNS),
    ],
    figures=[
        Figure(
            "Staircases closing in on a function",
            _closing_in,
            x_label="s",
            y_label="value",
            caption="Each step is one logistic neuron. The steepness K is 20 times the number of steps.",
        )
    ],
    benchmark=Benchmark(
        "A staircase with a million steps",
        staircase_network,
        lambda rng: (np.arange(10**6), rng.normal(size=10**6), 20),
    ),
)
