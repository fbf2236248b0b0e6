"""A ReLU network with one input and D hidden units has at most D joints, and so D + 1 linear regions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from sympy import Abs, And, Eq, Expr, Function, Lambda, Max, Min, Ne, Sum, symbols

from theorems import (
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Obtain,
    Series,
    Some,
    Theorem,
    indicator,
)
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance
from theorems.regions.arrangement import count_activation_regions
from theorems.regions.crossings import joints
from theorems.symbolic.continuity import affine_between, continuous

__all__ = ["joints"]

c, s, x, y = symbols("c s x y", real=True)
h, epsilon, delta = symbols("h epsilon delta", positive=True)
L = symbols("L", nonnegative=True)
d, j, D = symbols("d j D", integer=True)
n = symbols("n", integer=True, nonnegative=True)
f, u, v, b, p = symbols("f u v b p", cls=Function)


def unit(at: Expr) -> Expr:
    """What unit d adds to the output."""
    return u(d) * Max(v(d) * at + b(d), 0)


def total(term: Expr, width: Expr = D) -> Expr:
    """The sum over the units d."""
    return Sum(term, (d, 1, width))


def region(at: Expr, width: Expr = D) -> Expr:
    """The number of crossings below an input."""
    return total(indicator(p(d) < at), width)


WIDTH = D >= 0
UNITS = [d >= 1, d <= D]
NETWORK = Every(x, Eq(f(x), c + total(unit(x))))
# A unit with v = 0 is constant, so any point serves as its crossing.
CROSSINGS = Every(d, Eq(p(d), -b(d) / v(d)), when=[*UNITS, Ne(v(d), 0)])
OUTSIDE = (p(d) <= x) | (p(d) >= y)
NO_CROSSING = Every(d, OUTSIDE, when=UNITS)
RAMPS = Every(d, And(Eq(u(d), 1), Eq(v(d), 1), Eq(b(d), -d)), when=UNITS)

AFFINE = Every([x, y], affine_between(f, x, y), when=[NO_CROSSING])
FIRST_REGION, LAST_REGION = 0, D
NUMBERED = Every(x, And(region(x) >= FIRST_REGION, region(x) <= LAST_REGION))
IN_ORDER = Every([x, y], region(x) <= region(y), when=[x <= y])
AFFINE_IN_A_REGION = Every([x, y], affine_between(f, x, y), when=[Eq(region(x), region(y))])
ATTAINED = Every([j, h], ~affine_between(f, j - h, j + h), when=[RAMPS, j >= 1, j <= D])

theorem = Theorem(
    assume=[WIDTH, NETWORK, CROSSINGS],
    show=[
        continuous(f),
        AFFINE,
        NUMBERED,
        IN_ORDER,
        AFFINE_IN_A_REGION,
        ATTAINED,
    ],
    model={
        D: 1,
        c: 0,
        f: Lambda(x, Max(x - 1, 0)),
        u: Lambda(d, 1),
        v: Lambda(d, 1),
        b: Lambda(d, -1),
        p: Lambda(d, 1),
    },
)

_ACTIVE = indicator(v(d) * (x + y) / 2 + b(d) > 0)
_SLOPE, _INTERCEPT = total(_ACTIVE * u(d) * v(d)), total(_ACTIVE * u(d) * b(d))
_LIPSCHITZ = total(Abs(u(d) * v(d)))
_BETWEEN = [x <= s, s <= y]
_SECOND_DIFFERENCE = f(j + h) - 2 * f(j) + f(j - h)


def _bend_of_ramps(width: Expr) -> Expr:
    return total(Max(j + h - d, 0), width) - 2 * total(Max(j - d, 0), width) + total(Max(j - h - d, 0), width)


steps = [
    unit_is_lipschitz := Have(
        "A unit is Lipschitz", Every([x, y, d], Abs(unit(y) - unit(x)) <= Abs(u(d) * v(d)) * Abs(y - x))
    ),
    sum_is_lipschitz := Have(
        "So is their sum",
        Every([x, y], Abs(total(unit(y)) - total(unit(x))) <= _LIPSCHITZ * Abs(y - x)),
        by=[unit_is_lipschitz(x, y), WIDTH],
    ),
    lipschitz := Obtain(
        "So the network has a Lipschitz constant L",
        Some(L, Every([x, y], Abs(f(y) - f(x)) <= L * Abs(y - x))),
        witness=[_LIPSCHITZ],
        by=[sum_is_lipschitz, NETWORK, WIDTH],
    ),
    Have(
        "It is continuous, with δ = ε/(L + 1)",
        continuous(f),
        witness=[epsilon / (L + 1)],
        by=[lipschitz],
    ),
    unit_is_affine := Have(
        "On an interval without its crossing, a unit is active throughout or nowhere",
        Every([x, y, s, d], Eq(unit(s), _ACTIVE * u(d) * (v(d) * s + b(d))), when=[*UNITS, *_BETWEEN, OUTSIDE]),
        by=[CROSSINGS(d)],
    ),
    sum_is_affine := Have(
        "On an interval without any crossing, the active units add up to a line",
        Every([x, y, s], Eq(total(unit(s)), _SLOPE * s + _INTERCEPT), when=[NO_CROSSING, *_BETWEEN]),
        by=[unit_is_affine(x, y, s), WIDTH],
    ),
    affine := Have(
        "So the network is affine there",
        AFFINE,
        witness=[_SLOPE, c + _INTERCEPT],
        by=[sum_is_affine(x, y), NETWORK, WIDTH],
    ),
    Have("From 0 to D crossings lie below an input", NUMBERED, by=[WIDTH]),
    in_order := Have(
        "Their number grows with the input", Every([n, x, y], region(x, n) <= region(y, n), when=[x <= y]), by=[WIDTH]
    ),
    Have("In particular it does for all D units", IN_ORDER, by=[in_order(D, x, y), WIDTH]),
    rises := Have(
        "It rises strictly across a crossing",
        Every([n, x, y, j], region(x, n) < region(y, n), when=[j >= 1, j <= n, x < p(j), p(j) < y]),
        induction=n,
        by=[in_order(n, x, y)],
    ),
    no_crossing := Have(
        "So no crossing lies between two inputs with the same number",
        Every([x, y], NO_CROSSING, when=[Eq(region(x), region(y))]),
        by=[rises(D, x, y), WIDTH],
    ),
    Have("The network is affine between them", AFFINE_IN_A_REGION, by=[no_crossing(x, y), affine(x, y), WIDTH]),
    one_ramp_bends := Have(
        "Of the ramps relu(x − d), only the one with d = j bends at the integer j",
        Every([n, j, h], Eq(_bend_of_ramps(n), h * indicator(j <= n)), when=[j >= 1, h <= 1]),
        induction=n,
        by=[WIDTH],
    ),
    of_ramps := Have(
        "With u = v = 1 and b = −d, the units are those ramps",
        Every(x, Eq(total(unit(x)), total(Max(x - d, 0))), when=[RAMPS]),
        by=[WIDTH],
    ),
    bends := Have(
        "So that network bends at each of 1, …, D",
        Every([j, h], Eq(_SECOND_DIFFERENCE, h), when=[RAMPS, j >= 1, j <= D, h <= 1]),
        by=[one_ramp_bends(D, j, h), *(fact(at) for fact in (NETWORK, of_ramps) for at in (j - h, j, j + h))],
    ),
    Have("So each of 1, …, D is a joint", ATTAINED, by=[bends(j, Min(h, 1))]),
]

false_theorems = [
    Theorem(
        [WIDTH, NETWORK],
        Every([x, y], Eq(f(x) + f(y), 2 * f((x + y) / 2)), when=[NO_CROSSING, x <= y]),
        title="Any D points will do for the crossings",
        model={**theorem.model, p: Lambda(d, 3)},
    ),
    Theorem(
        [],
        Every([n, x, y, j], region(x, n) < region(y, n), when=[j >= 1, j <= n, x <= p(j), p(j) <= y]),
        title="The number rises on any interval that holds a crossing, even at its end",
        model={p: Lambda(d, 0)},
    ),
    Theorem(
        [],
        Every([n, j, h], Eq(_bend_of_ramps(n), h * indicator(j <= n)), when=[j >= 1, h <= 2]),
        title="Only one ramp bends within 2 of an integer",
    ),
]

# The size of a joint, and the checks of the float code.

U, V, B = symbols("u v b", real=True)
regions = symbols("regions", integer=True)

MOST_REGIONS = LAST_REGION - FIRST_REGION + 1
_AT_THE_CROSSING = [Eq(V * x + B, 0)]
_JUMP = U * (Max(V * (x + h) + B, 0) - 2 * Max(V * x + B, 0) + Max(V * (x - h) + B, 0)) / h


class _Unit(NamedTuple):
    inner: float
    bias: float
    outer: tuple[float, ...]


def _joints_by_evaluation(units: Sequence[_Unit]) -> tuple[list[Fraction], list[Fraction]]:
    """The crossings, and those at which the slopes on either side differ, from the network's values in rationals."""
    crossings = sorted({-Fraction(bias) / Fraction(inner) for inner, bias, _ in units if inner})
    if not crossings:
        return [], []
    points = [crossings[0] - 1, *crossings, crossings[-1] + 1]
    outer = np.array([list(map(Fraction, weights.outer)) for weights in units])
    hidden = np.array([[max(Fraction(inner) * at + Fraction(bias), 0) for inner, bias, _ in units] for at in points])
    slopes = np.diff(hidden @ outer, axis=0) / np.diff(np.array(points))[:, None]
    return crossings, [at for at, (left, right) in zip(crossings, pairwise(slopes), strict=True) if any(left != right)]


def _found(units: Sequence[_Unit]) -> Instance:
    """The numbers of activation regions and of joints, then each joint rounded once, against values in rationals."""
    inner, biases, outer = zip(*units, strict=True)
    found, (crossings, true_joints) = joints(inner, biases, outer), _joints_by_evaluation(units)
    padding = [0.0] * len(units)
    return {
        computed: [count_activation_regions(inner, biases), len(found), *[*found, *padding][: len(units)]],
        exact: [len(crossings) + 1, len(true_joints), *[*map(float, true_joints), *padding][: len(units)]],
    }


def _networks() -> st.SearchStrategy[list[_Unit]]:
    """Weights so few that units coincide and cancel, or so close that only their last bit tells them apart."""
    weights = st.integers(-3, 3).map(float) | st.sampled_from([0.1, 0.3, 1 / 3, 1 + 2**-52, -1e-100, 1e100])
    return st.lists(st.builds(_Unit, weights, weights, st.tuples(weights, weights)), min_size=1, max_size=8)


_AWKWARD_NETWORKS = [
    [_Unit(inner, bias, tuple(outer)) for inner, bias, *outer in units]
    for units in (
        [(0, 1, 1)],
        [(1, 0, 1), (-1, 0, -1), (1, -1, 0)],  # relu(x) − relu(−x) is x.
        [(1, 1, -1), (2, 2, -1)],  # Two units that bend down together.
        [(1, 0, 1), (-1, 0, 1), (0.25, 0, -1), (1, 5, 1)],
        [(1, 1, 15), (3, 3, -1), (-6, -6, -2), (1, 2, 1), (2, 4, 1), (1, -1, 2)],
        [(3, 1, 1), (1, 1 / 3, -3), (6, 2, 1), (2, 2 / 3, 1.5), (-9, -3, -1)],  # ⅓ and its float, interleaved.
        [(1, 1, 1e100), (1, 1, 1e-100), (1, 1, -1e100)],
        [(1 + 2**-52, 0, 1 + 2**-52), (1 + 2**-51, 0, -1)],  # The first product rounds to the second.
        [(1, 1, 1, 1), (1, 1, 1, -1), (1, 2, 1, 1), (1, 2, -1, 1), (1, 3, 0, 1), (1, 4, 1, 0), (1, 5, 0, 0)],
        [(1e300, 1e-300, 1), (1e300, 2e-300, -1), (1e300, -1e-300, 1), (1e300, 0, 1)],  # Every crossing underflows.
    )
]


def _ramps() -> Iterator[Instance]:
    """The networks Σ relu(x − k) over k = 1, …, D, for D up to 12 and for D = 10,000."""
    for width in [*range(13), 10_000]:
        ones = np.ones(width)
        yield {D: width, regions: len(joints(ones, -np.cumsum(ones), ones)) + 1}


def _absolute_value() -> Iterator[Instance]:
    """The network relu(x) + relu(−x)."""
    yield {D: 2, regions: len(joints([1, -1], [0, 0], [1, 1])) + 1}


def _quadrants() -> Iterator[Instance]:
    """The network relu(x₁) + relu(x₂), whose gradient differs in each quadrant."""
    yield {D: 2, regions: count_activation_regions(np.eye(2), [0, 0])}


def _network_and_joints(rng: np.random.Generator) -> Iterator[Series]:
    crossings = np.linspace(-2, 2, 6) + rng.uniform(-0.25, 0.25, 6)
    inner, outer = rng.choice([-1.0, 1.0], 6), rng.uniform(1, 2, 6) * (-1) ** np.arange(6)
    network = ShallowNetwork(inner[:, None], -inner * crossings, outer, 0, ACTIVATIONS["relu"])
    found = joints(network.inner_weights, network.biases, network.outer_weights)
    points = np.union1d(np.linspace(-3, 3, 61), found)
    yield Series("network with 6 units", points, network(points[:, None]))
    yield Series(f"its {len(found)} joints", found, network(found[:, None]), "points")


claim = Claim(
    id="linear-regions",
    title="D ReLU units make at most D + 1 linear regions of one input",
    source=PRINCE,
    statement=r"""The network $f(x) = c + \sum_{d=1}^{D} u_d \max(v_d x + b_d, 0)$ is continuous, and affine on every
        interval that has none of the crossings $p_d = -b_d/v_d$ inside. So it has at most $D$ joints, and at most
        $D + 1$ linear regions: the number of crossings below $x$ runs from 0 to $D$, never falls, and $f$ is affine
        between two inputs with the same number. The network $\sum_d \max(x - d, 0)$ has a joint at each of
        $1, \dots, D$, and so that many regions.""",
    argument=r"""Each unit is Lipschitz, and so is their sum. On an interval without its crossing a unit is active
        throughout or nowhere, so it is affine, and a sum of affine functions is affine. The number of crossings below
        $x$ rises across each of them. The slope jumps by $u_d |v_d|$ at a crossing, and by the sum of these where units
        cross together, which may be zero. In $\sum_d \max(x - d, 0)$ each unit bends at its own integer, so all $D$
        joints are real.""",
    theorem=theorem,
    steps=steps,
    checks=[
        ForAll("At a crossing the slope jumps by u|v|", Eq(_JUMP, U * Abs(V)), given=_AT_THE_CROSSING),
        ForEach("The float code finds that the sums of ramps attain the bound", Eq(regions, MOST_REGIONS), _ramps),
        ForRandom(
            "The float code finds exactly the true joints, where units coincide or cancel too",
            Eq(computed, exact),
            cases=_networks(),
            measure=_found,
            examples=_AWKWARD_NETWORKS,
            count=60,
        ),
    ],
    false_variants=[
        *false_theorems,
        ForEach("There are at most D regions", regions <= MOST_REGIONS - 1, _ramps),
        ForEach("There are always D + 1 regions", Eq(regions, MOST_REGIONS), _absolute_value),
        ForEach("The same bound holds for two inputs", regions <= MOST_REGIONS, _quadrants),
        ForAll("At a crossing the slope jumps by uv", Eq(_JUMP, U * V), given=_AT_THE_CROSSING),
    ],
    figures=[
        Figure(
            "A ReLU network with its joints",
            _network_and_joints,
            x_label="input x",
            y_label="output f(x)",
            caption="Each unit bends the graph once, where its input crosses zero.",
        )
    ],
    benchmark=Benchmark("The exact joints of a million units", joints, lambda rng: tuple(rng.normal(size=(3, 10**6)))),
)
