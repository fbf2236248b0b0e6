"""A ReLU network with one input and D hidden units has at most D joints, and so D + 1 linear regions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from sympy import Abs, Eq, Expr, Function, IndexedBase, Max, Ne, Piecewise, Sum, symbols

from theorems import Benchmark, Claim, Figure, ForAll, ForEach, ForRandom, Induction, Series
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance
from theorems.regions.arrangement import count_activation_regions
from theorems.regions.crossings import joints

__all__ = ["joints"]

u, w, b, c, t, x, y = symbols("u w b c t x y", real=True)
h = symbols("h", positive=True)
j, k, regions = symbols("j k regions", integer=True)
D = symbols("D", integer=True, nonnegative=True)
slope, intercept = IndexedBase("alpha", real=True), IndexedBase("beta", real=True)
J = Function("J")

MOST_REGIONS = D + 1


def unit(at: Expr, outer: Expr = u, inner: Expr = w, bias: Expr = b) -> Expr:
    """What one hidden unit adds to the output."""
    return outer * Max(inner * at + bias, 0)


def _bend(at: Expr, reach: Expr, *weights: Expr) -> Expr:
    """A unit's second difference, which is zero wherever it is affine."""
    return unit(at + reach, *weights) - 2 * unit(at, *weights) + unit(at - reach, *weights)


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
    statement=r"""The network $f(x) = c + \sum_{k=1}^{D} u_k \max(w_k x + b_k, 0)$ is continuous and piecewise affine.
        It has at most $D$ joints, and so at most $D + 1$ linear regions. Some network of each width has that many.""",
    argument=r"""A unit is continuous, and it is affine on any interval that does not have its crossing $-b_k/w_k$
        inside. A sum of affine functions is affine, so each further unit adds one joint at most. The slope jumps by
        $u_k |w_k|$ at a crossing, and by the sum of these where units cross together, which may be zero.
        In $\sum_k \max(x - k, 0)$ each unit bends at its own integer, so all $D$ joints are real.""",
    steps=[
        ForAll("A unit is Lipschitz, and so continuous", Abs(unit(x) - unit(y)) <= Abs(u * w) * Abs(x - y)),
        ForAll(
            "A unit is affine between two points at which its input has the same sign",
            Eq(unit((1 - t) * x + t * y), (1 - t) * unit(x) + t * unit(y)),
            given=[(w * x + b) * (w * y + b) >= 0, t >= 0, t <= 1],
        ),
        ForAll(
            "Its input changes sign only across the one point −b/w",
            (x < -b / w) & (-b / w < y),
            given=[(w * x + b) * (w * y + b) < 0, x < y],
        ),
        ForAll(
            "At any width, a sum of affine units is affine",
            Eq(
                Sum(slope[k] * x + intercept[k], (k, 1, D)),
                Sum(slope[k], (k, 1, D)) * x + Sum(intercept[k], (k, 1, D)),
            ),
        ),
        Induction(
            "So the J(D) joints leave at most D + 1 regions",
            J(D) + 1 <= MOST_REGIONS,
            on=D,
            start=0,
            given=[Eq(J(0), 0), J(D + 1) <= J(D) + 1],
        ),
        ForAll("At a crossing the slope jumps by u|w|", Eq(_bend(c, h) / h, u * Abs(w)), given=[Eq(w * c + b, 0)]),
        ForAll(
            "The unit relu(x − k) bends at the integer k and at no other",
            Eq(_bend(j, 1, 1, 1, -k), Piecewise((0, Ne(j, k)), (1, True))),
        ),
        ForEach("The float code finds that those networks attain the bound", Eq(regions, MOST_REGIONS), _ramps),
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
        ForEach("There are at most D regions", regions <= MOST_REGIONS - 1, _ramps),
        ForEach("There are always D + 1 regions", Eq(regions, MOST_REGIONS), _absolute_value),
        ForEach("The same bound holds for two inputs", regions <= MOST_REGIONS, _quadrants),
        ForAll("At a crossing the slope jumps by uw", Eq(_bend(c, h) / h, u * w), given=[Eq(w * c + b, 0)]),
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
