"""With d inputs, D ReLU units make at most Σ_{j≤d} C(D, j) regions, and that many in general position."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st
from sympy import And, Eq, Expr, Function, Sum, binomial, symbols

from theorems import Benchmark, Cited, Claim, Figure, ForAll, ForEach, ForRandom, Induction, Series, inner, vectors
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance
from theorems.regions.arrangement import count_activation_regions, region_bound
from theorems.regions.pencils import PRIME
from theorems.regions.slow_counts import count_by_euler, count_by_whitney

__all__ = ["count_activation_regions", "region_bound"]

d, D, j = symbols("d D j", integer=True, nonnegative=True)
regions = symbols("regions", integer=True)
b, t = symbols("b t", real=True)
w, x, y = vectors("w x y")
B, C, R = Function("B"), Function("C"), Function("R")

MOST_REGIONS = Sum(binomial(D, j), (j, 0, d))


def _input_at(point: Expr) -> Expr:
    return inner(w, point) + b


def _pascal(choose: Any, index: Expr) -> Expr:
    return Eq(choose(D + 1, index + 1), choose(D, index + 1) + choose(D, index))


def _sum_of_binomials(units: Expr) -> list[Expr]:
    """B(d, D) as the running sum of the binomial coefficients C(D, j)."""
    return [Eq(B(0, units), C(units, 0)), Eq(B(d + 1, units), B(d, units) + C(units, d + 1))]


_BOUND_RECURRENCE = Eq(B(d + 1, D + 1), B(d + 1, D) + B(d, D))


def _count(rows: Any) -> int:
    """The float code's count for rows (w, b)."""
    rows = np.asarray(rows, dtype=np.float64)
    return count_activation_regions(rows[:, :-1], rows[:, -1])


def _degenerate(rng: np.random.Generator) -> Instance:
    """Up to seven units with up to four inputs, so alike that many are parallel, concurrent, repeated or constant."""
    inputs, units = rng.integers(2, 5), rng.integers(1, 8)
    rows = rng.choice([0, 0, 1, -1, 2, 0.1, 1 + 2**-52], (units, inputs + 1)) * 2.0 ** rng.integers(-9, 9, (units, 1))
    return {computed: _count(rows), exact: count_by_whitney(rows.tolist())}


def _crowded_plane(case: tuple[np.random.Generator, int]) -> Instance:
    """Thirty lines with small coefficients, some moved by the prime that the float code filters with."""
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
    uses=["linear-regions"],
    statement=r"""$D$ ReLU units cut a space of $d$ inputs into at most $$B(d, D) = \sum_{j=0}^{d} \binom{D}{j}$$
        activation regions, and into that many if they are in general position: 7 for $(d, D) = (2, 3)$,
        256 for $(10, 8)$ and 13,432,735,556 for $(10, 50)$.""",
    argument=r"""Regions are convex, so a new hyperplane cuts a region in two exactly if it passes through it. The
        regions that it passes through are those that the earlier hyperplanes make inside it, in one dimension fewer.
        So the greatest count $R$ obeys $R(d+1, D+1) \le R(d+1, D) + R(d, D)$, with equality in general position,
        which the traces inherit. By Pascal's rule $B$ obeys the same recurrence,
        and both are 1 where $d$ or $D$ is 0.""",
    steps=[
        ForAll(
            "A unit keeps its sign along a segment, so regions are convex",
            _input_at((1 - t) * x + t * y) > 0,
            given=[_input_at(x) > 0, _input_at(y) > 0, t >= 0, t <= 1],
        ),
        ForAll(
            "A hyperplane that separates two points of a region passes through the region",
            And(t > 0, t < 1, Eq(_input_at((1 - t) * x + t * y), 0)),
            given=[_input_at(x) > 0, _input_at(y) < 0, Eq(t * inner(w, x - y), _input_at(x))],
        ),
        ForAll("Pascal's rule", _pascal(binomial, j), given=[j < D]),
        Induction(
            "Summed over j, it gives the bound's recurrence",
            _BOUND_RECURRENCE,
            on=d,
            start=0,
            given=[*_sum_of_binomials(D), *_sum_of_binomials(D + 1), _pascal(C, d), Eq(C(D + 1, 0), C(D, 0))],
        ),
        Induction(
            "If the bound holds in dimension d, it holds in dimension d + 1 for any number of units",
            R(d + 1, D) <= B(d + 1, D),
            on=D,
            start=0,
            given=[
                Eq(R(d + 1, 0), B(d + 1, 0)),
                R(d + 1, D + 1) <= R(d + 1, D) + R(d, D),
                R(d, D) <= B(d, D),
                _BOUND_RECURRENCE,
            ],
        ),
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
