"""With d inputs, D ReLU units make at most Σ_{j≤d} C(D, j) regions, and that many in general position."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from sympy import Eq, Expr, Function, Max, Sum, binomial, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Cited,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Series,
    Some,
    Theorem,
    indicator,
    inner,
    vector_functions,
    vectors,
)
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance
from theorems.regions.arrangement import count_activation_regions, region_bound
from theorems.regions.pencils import PRIME
from theorems.regions.slow_counts import count_by_euler, count_by_whitney

__all__ = ["count_activation_regions", "region_bound"]

d, D, j, m = symbols("d D j m", integer=True, nonnegative=True)
k = symbols("k", integer=True)
t = symbols("t", real=True)
u, b, lam = symbols("u b lambda", cls=Function)
v = vector_functions("v")
x, y = vectors("x y")


def unit_input(at: Expr, unit: Expr = k) -> Expr:
    return inner(v(unit), at) + b(unit)


def is_active(at: Expr, unit: Expr = k) -> Expr:
    return indicator(unit_input(at, unit) > 0)


def over_units(term: Expr) -> Expr:
    return Sum(term, (k, 1, D))


def same_region(first: Expr, second: Expr) -> Boolean:
    """The same units are active at both points."""
    return Every(k, Eq(is_active(first), is_active(second)), when=UNITS)


def most_regions(inputs: Expr, units: Expr) -> Expr:
    return Sum(binomial(units, j), (j, 0, inputs))


UNITS = [k >= 1, k <= D]
BETWEEN = (1 - t) * x + t * y
_SEGMENT = [t >= 0, t <= 1]
_NEW = D + 1
_TERM = u(k) * Max(unit_input(y), 0) - u(k) * Max(unit_input(x), 0)

CONVEX = Every([x, y, t], same_region(x, BETWEEN), when=[same_region(x, y), *_SEGMENT])
AFFINE = Every(
    [x, y], Eq(over_units(_TERM), over_units(is_active(x) * u(k) * inner(v(k), y - x))), when=[same_region(x, y)]
)
_ON_BOTH_SIDES = [unit_input(x, _NEW) > 0, unit_input(y, _NEW) < 0]
CUT = Every([x, y], Some(t, Eq(unit_input(BETWEEN, _NEW), 0), when=_SEGMENT), when=_ON_BOTH_SIDES)
# Any d + 1 normals are dependent, and −λ will do if λ has the wrong sign. So no d + 1 units take all patterns.
_DEPENDENT = [Every(x, Eq(over_units(lam(k) * inner(v(k), x)), 0)), over_units(lam(k) * b(k)) <= 0]
_SIGNS_OF_LAMBDA = Every(k, Eq(is_active(x), indicator(lam(k) > 0)), when=UNITS)
MISSING_PATTERN = Every([x, m], lam(m) <= 0, when=[*_DEPENDENT, _SIGNS_OF_LAMBDA, m >= 1, m <= D])
RECURRENCE = Every([d, m], Eq(most_regions(d + 1, m + 1), most_regions(d + 1, m) + most_regions(d, m)), when=[d < m])

theorem = Theorem(assume=[], show=[CONVEX, AFFINE, CUT, MISSING_PATTERN, RECURRENCE])

_WEIGHTED = lam(k) * unit_input(x)

steps = [
    one_unit := Have(
        "A unit that is active at both ends of a segment, or at neither, is so all along it",
        Every([x, y, t, k], Eq(is_active(x), is_active(BETWEEN)), when=[Eq(is_active(x), is_active(y)), *_SEGMENT]),
    ),
    Have("So regions are convex", CONVEX, by=[one_unit(x, y, t, k)]),
    rise := Have(
        "Within a region a unit rises only if it is active",
        Every([x, y, k], Eq(_TERM, is_active(x) * u(k) * inner(v(k), y - x)), when=[Eq(is_active(x), is_active(y))]),
    ),
    Have("So the network is affine on each region", AFFINE, by=[rise(x, y)]),
    Have(
        "A new hyperplane that separates two points meets the segment between them",
        CUT,
        witness=[unit_input(x, _NEW) / (unit_input(x, _NEW) - unit_input(y, _NEW))],
    ),
    signs := Have(
        "Where just the units with λ > 0 are active, no weighted input is negative",
        Every([x, k], _WEIGHTED >= 0, when=[Eq(is_active(x), indicator(lam(k) > 0))]),
    ),
    nonnegative := Have(
        "So neither is any sum of them",
        Every([j, x], Sum(_WEIGHTED, (k, 1, j)) >= 0, when=[_SIGNS_OF_LAMBDA, j <= D]),
        by=[signs(x)],
    ),
    positive := Have(
        "The sum is positive once it takes in a unit with λ > 0",
        Every([j, x, m], Sum(_WEIGHTED, (k, 1, j)) > 0, when=[_SIGNS_OF_LAMBDA, j <= D, m >= 1, m <= j, lam(m) > 0]),
        induction=j,
        by=[nonnegative(j, x), signs(x, j + 1)],
    ),
    Have(
        "But a dependence makes it at most 0, so that pattern does not occur", MISSING_PATTERN, by=[positive(D, x, m)]
    ),
    pascal := Have(
        "Pascal's rule",
        Every([j, m], Eq(binomial(m + 1, j + 1), binomial(m, j + 1) + binomial(m, j)), when=[j < m]),
    ),
    Have("Summed over j, it gives the bound's recurrence", RECURRENCE, induction=d, by=[pascal(d + 1, m)]),
]

false_theorems = [
    Theorem(
        [],
        Every([x, y, t], same_region(x, BETWEEN), when=[same_region(x, y)]),
        title="A region holds the whole line through two of its points",
    ),
    Theorem(
        [],
        Every([x, m], lam(m) <= 0, when=[_SIGNS_OF_LAMBDA, m >= 1, m <= D]),
        title="A pattern is missing without a dependence too",
    ),
]

# The checks of the float code.

regions = symbols("regions", integer=True)

MOST_REGIONS = most_regions(d, D)


def _count(rows: Any) -> int:
    """The float code's count for rows (w, b)."""
    rows = np.asarray(rows, dtype=np.float64)
    return count_activation_regions(rows[:, :-1], rows[:, -1])


def _degenerate(rng: np.random.Generator) -> Instance:
    """The count beside that sum, for up to seven units in up to four inputs, often parallel, concurrent or constant."""
    inputs, units = rng.integers(2, 5), rng.integers(1, 8)
    rows = rng.choice([0, 0, 1, -1, 2, 0.1, 1 + 2**-52], (units, inputs + 1)) * 2.0 ** rng.integers(-9, 9, (units, 1))
    return {computed: _count(rows), exact: count_by_whitney(rows.tolist())}


def _crowded_plane(case: tuple[np.random.Generator, int]) -> Instance:
    """The count beside Euler's, for thirty lines of small coefficients, some moved by the code's filtering prime."""
    rng, shift = case
    rows = rng.integers(-2, 3, (30, 3)) + shift * (rng.random((30, 3)) < 0.15)
    rows[:2] = np.eye(2, 3)  # The code then works in these very coordinates.
    return {computed: _count(rows), exact: count_by_euler(rows.tolist())}


def _on_the_moment_curve() -> Iterator[Instance]:
    """The units Σ kʲ⁻¹xⱼ + kᵈ for k = 1, …, D, at sizes up to (d, D) = (2, 300), (4, 14) and (10, 12)."""
    small = [(inputs, units) for inputs in range(1, 5) for units in range(6)]
    for inputs, units in [*small, (2, 300), (3, 20), (4, 14), (10, 8), (10, 12)]:
        yield {d: inputs, D: units, regions: _count(np.vander(np.arange(1, units + 1), inputs + 1, increasing=True))}


def _bounds() -> Iterator[Instance]:
    """The code's bound for d and D up to 5, and the known values at (2, 3), (10, 8) and (10, 50)."""
    for inputs, units in np.ndindex(6, 6):
        yield {d: inputs, D: units, regions: region_bound(inputs, units)}
    for inputs, units, known in [(2, 3, 7), (10, 8, 256), (10, 50, 13_432_735_556)]:
        yield {d: inputs, D: units, regions: [known, region_bound(inputs, units)]}


def _grids() -> Iterator[Instance]:
    """Grids of 150 by 140 lines and of 6 by 5 by 4 planes, against their boxes; the first again, with a free axis."""
    for sizes in [(150, 140), (6, 5, 4), (150, 140, 1), (150, 140, 0)]:
        rows = [[*np.eye(len(sizes))[axis], offset] for axis, size in enumerate(sizes) for offset in range(size)]
        yield {computed: _count(rows), exact: int(np.prod(np.add(sizes, 1)))}


def _parallel() -> Iterator[Instance]:
    """Three parallel lines in the plane."""
    yield {d: 2, D: 3, regions: _count([[1, 1, 0], [1, 1, 1], [1, 1, 2]])}


def _without_biases() -> Iterator[Instance]:
    """Three lines through the origin of the plane."""
    yield {d: 2, D: 3, regions: _count([[1, 0, 0], [0, 1, 0], [1, 1, 0]])}


def _counts_and_bounds(rng: np.random.Generator) -> Iterator[Series]:
    widths = np.arange(1, 15)
    for inputs in (1, 2, 4):
        rows = rng.normal(size=(len(widths), inputs + 1))
        yield Series(
            f"bound, d = {inputs}", widths, [region_bound(inputs, width) for width in widths.tolist()], "bound"
        )
        yield Series(f"random units, d = {inputs}", widths, [_count(rows[:width]) for width in widths], "points")


claim = Claim(
    id="regions-in-higher-dimension",
    title="With d inputs, D units make at most Σ C(D, j) regions",
    source=f"Beyond {PRINCE}",
    statement=r"""$D$ ReLU units cut a space of $d$ inputs into at most $$B(d, D) = \sum_{j=0}^{d} \binom{D}{j}$$
        activation regions, and into that many if they are in general position: 7 for $(d, D) = (2, 3)$,
        256 for $(10, 8)$ and 13,432,735,556 for $(10, 50)$. Each region is convex, and the network is affine on it.
        If $\sum_k \lambda_k v_k = 0$ for the normals $v_k$, with $\sum_k \lambda_k b_k \le 0$ and some $\lambda_k > 0$,
        then nowhere are just the units with $\lambda_k > 0$ active.""",
    argument=r"""Regions are convex, so a new hyperplane cuts a region in two exactly if it passes through it. The
        regions that it passes through are those that the earlier hyperplanes make inside it, in one dimension fewer.
        So the greatest count $R$ obeys $R(d+1, D+1) \le R(d+1, D) + R(d, D)$, with equality in general position,
        which the traces inherit. By Pascal's rule $B$ obeys the same recurrence,
        and both are 1 where $d$ or $D$ is 0. Where just the units with $\lambda_k > 0$ were active, the sum of the
        inputs with the weights $\lambda_k$ would be positive.""",
    theorem=theorem,
    left_out=[
        "That there are at most B(d, D) regions: neither they nor those inside a new hyperplane are counted.",
        "That units in general position make that many.",
    ],
    steps=steps,
    checks=[
        Cited("Vandermonde's determinant: units on the moment curve are in general position"),
        ForEach("The code computes the bound", Eq(regions, MOST_REGIONS), _bounds),
        ForEach("Units in general position attain it", Eq(regions, MOST_REGIONS), _on_the_moment_curve),
        ForEach("The float code counts the boxes of a grid", Eq(computed, exact), _grids),
        Cited("The theorems of Whitney and Zaslavsky: the number of regions is an alternating sum over intersections"),
        ForRandom(
            "It agrees with that sum on degenerate units",
            Eq(computed, exact),
            cases=generators(),
            measure=_degenerate,
            count=60,
        ),
        ForRandom(
            "It agrees with Euler's count where many lines meet",
            Eq(computed, exact),
            cases=st.tuples(generators(), st.sampled_from([0, PRIME])),
            measure=_crowded_plane,
            count=30,
        ),
    ],
    false_variants=[
        *false_theorems,
        ForAll(
            "The bound's recurrence holds without its last term",
            Eq(most_regions(d + 1, m + 1), most_regions(d + 1, m)),
            given=[d < m],
        ),
        ForEach("Parallel units attain the bound", Eq(regions, MOST_REGIONS), _parallel),
        ForEach("Units without biases attain the bound", Eq(regions, MOST_REGIONS), _without_biases),
        ForEach("Every pattern of active units occurs", Eq(regions, 2**D), _bounds),
    ],
    figures=[
        Figure(
            "Exact counts against the bound",
            _counts_and_bounds,
            x_label="hidden units D",
            y_label="activation regions",
            caption="Random units are in general position. The count doubles with each unit only while D ≤ d.",
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "The exact regions of 100 units with three inputs",
        count_activation_regions,
        lambda rng: (rng.normal(size=(100, 3)), rng.normal(size=100)),
    ),
)
