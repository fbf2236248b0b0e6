"""A staircase of steep sigmoids on a fine grid is uniformly close to a continuous function of one variable."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from sympy import Abs, Add, And, Eq, Expr, Function, Lambda, Limit, Max, Or, Piecewise, Rational, Sum, oo, symbols
from sympy.logic.boolalg import Boolean

from theorems import Benchmark, Claim, Every, Figure, ForAll, ForRandom, Have, Obtain, Series, Some, Theorem
from theorems.approximation.interpolants import staircase_network
from theorems.approximation.saturation import SIGMOIDS, tails, threshold
from theorems.classical import analysis
from theorems.network.activations import ACTIVATIONS, Floats, Z
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.activations import nondecreasing, sigmoid
from theorems.symbolic.continuity import continuous_between

__all__ = ["staircase_network", "threshold"]

a, b, r, s, y, z, e, top, bottom = symbols("a b r s y z e sigma_+ sigma_-", real=True)
w, osc = symbols("w osc", nonnegative=True)
h, delta, epsilon, eta, K, K0, M, R = symbols("h delta epsilon eta K K_0 M R", positive=True)
i, j, m, n = symbols("i j m n", integer=True)
q, sigma, t = symbols("q sigma t", cls=Function)


def staircase(count: Expr) -> Expr:
    """The first steps of the staircase on the grid t(n, 0), …, t(n, n)."""
    return q(t(n, 0)) + Sum((q(t(n, j)) - q(t(n, j - 1))) * sigma(K * (s - t(n, j))), (j, 1, count))


def inside(point: Expr) -> list[Expr]:
    return [a <= point, point <= b]


def modulus(reach: Expr, bound: Expr) -> Boolean:
    """Over such a distance, q changes by no more than the bound."""
    return Every([y, z], Abs(q(z) - q(y)) <= bound, when=[*inside(y), *inside(z), Abs(z - y) <= reach])


def oscillation(bound: Expr) -> Boolean:
    return Every([y, z], Abs(q(z) - q(y)) <= bound, when=[*inside(y), *inside(z)])


def mesh(bound: Expr) -> Boolean:
    return Every(j, t(n, j) - t(n, j - 1) <= bound, when=[j >= 1, j <= n])


def rise_beyond(reach: Expr) -> Expr:
    """How much of its rise σ makes farther than this from 0."""
    return 1 - sigma(reach) + sigma(-reach)


ENDS = Every(n, And(Eq(t(n, 0), a), Eq(t(n, n), b)), when=[n >= 1])
ASCENDING = Every([n, i, j], t(n, i) <= t(n, j), when=[i >= 0, i <= j, j <= n, n >= 1])

ERROR = Abs(staircase(n) - q(s))
_SIZES = [n, K, s, h, delta, w, osc]
_SETTING = [n >= 1, *inside(s), mesh(h), modulus(h + delta, w), oscillation(osc)]
ERROR_BOUND = Every(_SIZES, ERROR <= w + osc * rise_beyond(K * delta), when=_SETTING)
CLOSE = Some([h, K0], Every([n, K, s], ERROR <= epsilon, when=[n >= 1, mesh(h), K >= K0, *inside(s)]))

theorem = Theorem(
    assume=[sigmoid(sigma), continuous_between(q, a, b), ENDS, ASCENDING],
    show=[Every(epsilon, CLOSE), ERROR_BOUND],
    model={
        sigma: Lambda(s, Piecewise((1, s >= 0), (0, True))),
        q: Lambda(s, 0),
        a: 0,
        b: 0,
        t: Lambda((n, j), 0),
    },
)


_HIGH, _LOW = sigma(K * delta), sigma(-K * delta)


def _level(index: Expr) -> Expr:
    """σ_j, which falls from σ_0 = 1 to σ_{n+1} = 0."""
    return Piecewise((1, index <= 0), (0, index > n), (sigma(K * (s - t(n, index))), True))


def _miss(index: Expr) -> Expr:
    return q(t(n, index)) - q(s)


def _weighted_miss(index: Expr) -> Expr:
    return (_level(index) - _level(index + 1)) * _miss(index)


def _allowed(level: Expr, high: Expr = _HIGH, low: Expr = _LOW) -> Expr:
    """The error that may gather while σ_j falls from 1 to this level: w for all of the fall, and osc for its tails."""
    return w * (1 - level) + osc * (1 - Max(level, high) + Max(low - level, 0))


_KNOT = [n >= 1, m >= 0, m <= n]
_AVERAGE = Sum(_weighted_miss(j), (j, 0, m))
_STEEP = Every(r, rise_beyond(r) <= eta, when=[r >= R])
_SHARE, _SMALL = epsilon / (4 * M), 4 * M * eta <= epsilon

steps: list[Step] = [
    supremum := analysis.SUPREMUM.at({"q": sigma, "a": 1}),
    infimum := analysis.INFIMUM.at({"q": sigma, "a": 0}),
    between := Have(
        "A sigmoid lies between 0 and 1",
        Every(z, And(sigma(z) >= 0, sigma(z) <= 1)),
        by=[supremum, infimum, sigmoid(sigma)],
    ),
    by_parts := Have(
        "Summed by parts, the error is an average of the errors q(tⱼ) − q(s)",
        Every([m, n, K, s], Eq(staircase(m) - q(s), _AVERAGE + _level(m + 1) * _miss(m)), when=_KNOT),
        induction=m,
        by=[ENDS(n)],
    ),
    falling := Have(
        "The weights σⱼ − σⱼ₊₁ are not negative",
        Every([m, n, K, s], _level(m + 1) <= _level(m), when=_KNOT),
        by=[ASCENDING(n, m, m + 1), nondecreasing(sigma), between],
    ),
    knots := Have(
        "The knots lie in the interval",
        Every([m, n], And(*inside(t(n, m))), when=_KNOT),
        by=[ENDS(n), ASCENDING(n, 0, m), ASCENDING(n, m, n)],
    ),
    three_kinds := Have(
        "A piece lies far to the left of s, or far to the right, or starts within h + δ of it",
        Every(
            [m, n, s, h, delta],
            Or(And(m < n, t(n, m + 1) <= s - delta), And(m > 0, t(n, m) >= s + delta), Abs(t(n, m) - s) <= h + delta),
            when=[*_KNOT, *inside(s), mesh(h)],
        ),
        by=[ENDS(n)],
    ),
    left := Have(
        "Far to the left, σⱼ is in the upper tail",
        Every([m, n, K, s, delta], _level(m) >= sigma(K * delta), when=[m >= 1, m <= n, t(n, m) <= s - delta]),
        by=[nondecreasing(sigma)],
    ),
    right := Have(
        "Far to the right, it is in the lower tail",
        Every([m, n, K, s, delta], _level(m) <= sigma(-K * delta), when=[m >= 1, m <= n, t(n, m) >= s + delta]),
        by=[nondecreasing(sigma)],
    ),
    tail_or_near := Have(
        "So a weight lies in a tail, or its error is at most w",
        Every(
            [m, *_SIZES],
            And(
                Or(_level(m + 1) >= sigma(K * delta), _level(m) <= sigma(-K * delta), Abs(_miss(m)) <= w),
                Abs(_miss(m)) <= osc,
            ),
            when=[*_KNOT, *_SETTING],
        ),
        by=[three_kinds(m, n, s, h, delta), left(m + 1, n, K, s, delta), right(m, n, K, s, delta), knots(m, n)],
    ),
    one_weight := Have(
        "Such a weight y − z adds no more than is allowed for the fall from y to z",
        Every(
            [y, z, e, top, bottom, w, osc],
            Abs((y - z) * e) <= _allowed(z, top, bottom) - _allowed(y, top, bottom),
            when=[z <= y, Or(z >= top, y <= bottom, Abs(e) <= w), Abs(e) <= osc],
        ),
    ),
    each_weight := Have(
        "That holds for each knot",
        Every(
            [m, *_SIZES],
            Abs(_weighted_miss(m)) <= _allowed(_level(m + 1)) - _allowed(_level(m)),
            when=[*_KNOT, *_SETTING],
        ),
        by=[
            one_weight(_level(m), _level(m + 1), _miss(m), sigma(K * delta), sigma(-K * delta), w, osc),
            tail_or_near(m, *_SIZES),
            falling(m, n, K, s),
        ],
    ),
    triangle := Have(
        "Errors add up, and so do their allowances",
        Every(
            [e, y, z, r, top, bottom],
            Abs(e) <= r,
            when=[Eq(e, y + z), Abs(y) <= top, Abs(z) <= bottom, Eq(r, top + bottom)],
        ),
    ),
    telescoped := Have(
        "The allowances telescope",
        Every([m, *_SIZES], Abs(_AVERAGE) <= _allowed(_level(m + 1)) - _allowed(1), when=[*_KNOT, *_SETTING]),
        induction=m,
        by=[
            each_weight(m + 1, *_SIZES),
            triangle(
                _AVERAGE.subs(m, m + 1),
                _AVERAGE,
                _weighted_miss(m + 1),
                _allowed(_level(m + 2)) - _allowed(1),
                _allowed(_level(m + 1)) - _allowed(1),
                _allowed(_level(m + 2)) - _allowed(_level(m + 1)),
            ),
        ],
    ),
    bounded := Have(
        "The whole fall, from 1 to 0, gives the bound",
        ERROR_BOUND,
        by=[by_parts(n, n, K, s), telescoped(n, *_SIZES), between(K * delta), between(-K * delta)],
    ),
    boundedness := analysis.BOUNDEDNESS.at({"q": q}),
    size := Obtain(
        "q has a bound M",
        Some(M, Every(s, Abs(q(s)) <= M, when=inside(s))),
        by=[boundedness, continuous_between(q, a, b)],
    ),
    swing := Have("So it oscillates by at most 2M", oscillation(2 * M), by=[size]),
    beyond := Have(
        "Beyond a point of each tail, σ has little left to rise",
        Every([eta, y, z], Some(R, _STEEP), when=[sigma(y) >= 1 - eta / 2, sigma(z) <= eta / 2]),
        witness=[Abs(y) + Abs(z) + 1],
        by=[nondecreasing(sigma)],
    ),
    high := Have("σ comes close to 1", Every(epsilon, Some(s, sigma(s) >= 1 - epsilon)), by=[supremum, sigmoid(sigma)]),
    low := Have("And to 0", Every(epsilon, Some(s, sigma(s) <= epsilon)), by=[infimum, sigmoid(sigma)]),
    steep := Have(
        "So the tails are as small as we please",
        Every(eta, Some(R, _STEEP)),
        by=[high(eta / 2), low(eta / 2), beyond(eta)],
    ),
    halves := Have(
        "Where each term of the bound is at most ε/2, the error is at most ε",
        Every(
            [epsilon, eta, delta, n, K, s],
            ERROR <= epsilon,
            when=[
                n >= 1,
                *inside(s),
                mesh(delta / 2),
                modulus(delta, epsilon / 2),
                rise_beyond(K * delta / 2) <= eta,
                _SMALL,
            ],
        ),
        by=[bounded(n, K, s, delta / 2, delta / 2, epsilon / 2, 2 * M), swing],
    ),
    choice := Have(
        "That is so for h = δ/2 and K ≥ 2R/δ",
        Every([epsilon, eta, delta, R], CLOSE, when=[modulus(delta, epsilon / 2), _STEEP, _SMALL]),
        witness=[delta / 2, 2 * R / delta],
        by=[halves(epsilon, eta, delta)],
    ),
    heine_cantor := analysis.HEINE_CANTOR.at({"q": q}),
    uniform := Have(
        "The modulus of continuity tends to 0",
        Every(epsilon, Some(delta, modulus(delta, epsilon))),
        by=[heine_cantor, continuous_between(q, a, b)],
    ),
    Have(
        "So a fine grid and a steep sigmoid reach any ε",
        Every(epsilon, CLOSE),
        by=[uniform(epsilon / 2), steep(_SHARE), choice(epsilon, _SHARE)],
    ),
]

false_steps: list[Step | Theorem] = [
    ForAll(
        "Only the upper tail matters",
        Abs((y - z) * e) <= _allowed(z, top, z) - _allowed(y, top, z),
        given=[z <= y, Abs(e) <= osc, Or(z >= top, y <= bottom, Abs(e) <= w)],
    ),
    Theorem(
        [],
        Every([m, n, K, s], Eq(staircase(m) - q(s), _AVERAGE), when=[Eq(m, 0), Eq(n, 1)]),
        title="Summing by parts leaves no last term",
        model={q: Lambda(s, s), t: Lambda((n, j), j), sigma: Lambda(s, 1)},
    ),
]

# The checks of the float code.

error, rounding = symbols("error rounding", real=True)

# With σ₊ = σ(Kδ) and σ₋ = σ(−Kδ).
BOUND = w + osc * (1 - top + bottom)
LOGISTIC = ACTIVATIONS["sigmoid"].formula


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
        w: 3 * (np.diff(knots).max() + margin),
        osc: min(2, 3 * np.ptp(knots)),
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
    statement=r"""Let $q$ be continuous on $[t_0, t_n]$ with modulus of continuity $w$, let the grid
        $t_0 \le \dots \le t_n$ have mesh $h$, and let $\sigma$ be any nondecreasing function with limits 0 and 1.
        Then for all $K, \delta > 0$,
        $$S(s) = q(t_0) + \sum_{j=1}^{n} (q(t_j) - q(t_{j-1}))\,\sigma(K(s - t_j))$$ is within
        $w(h + \delta) + \mathrm{osc}(q)\,(1 - \sigma(K\delta) + \sigma(-K\delta))$ of $q$. So it tends to $q$ uniformly
        as the grid refines and $K$ grows.""",
    argument=r"""Fix $s$, and write $Q = q(s)$, $\sigma_j = \sigma(K(s - t_j))$, $\sigma_0 = 1$ and $\sigma_{n+1} = 0$.
        Summing by parts makes $S(s)$ an average of the $q(t_j)$, with weights $\sigma_j - \sigma_{j+1} \ge 0$.
        The pieces that end left of $s - \delta$ weigh at most $1 - \sigma(K\delta)$ together, and those that start
        right of $s + \delta$ at most $\sigma(-K\delta)$; there $q$ is within its oscillation of $Q$.
        Every other knot is within $h + \delta$ of $s$. By the Heine–Cantor theorem a fine grid makes the first term
        small, and then a large $K$ the second.""",
    theorem=theorem,
    steps=steps,
    checks=[
        ForAll(
            "For the logistic function, only the modulus is left as K grows",
            Eq(
                Limit(BOUND.subs({top: LOGISTIC.subs(Z, K * delta), bottom: LOGISTIC.subs(Z, -K * delta)}), K, oo),
                w,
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
        *false_steps,
        ForAll(
            "The error is at most w(h) at K = 1: logistic, q(s) = s on [0, 1], h = 1/10",
            Abs(_logistic_staircase_of_the_identity(10, 1) - s) <= Rational(1, 10),
            given=[s >= 0, s <= 1],
        ),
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
