"""The semidefinite programme that asks for multiples of some facts which leave a sum of squares of the goal.

It is solved in floats, at a few values of the parameters, and only proposes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

NEGLIGIBLE = 1e-12
TOLERANCE = 3e-7
# A tight bound has no interior solution, so with many facts the solver stops well short of it.
ROUGH_TOLERANCE = 1e-4
LARGEST_MULTIPLE = 1e3
LEAST_STRICT_MULTIPLE = 1e-3
PRICE_OF_AN_ERROR = 1e4
REWEIGHTINGS = 4


class _Reduced(NamedTuple):
    """The rows that must cancel, the triangle of the matrix that is left, its size, and the facts that can be used."""

    equations: Floats
    triangle: Floats
    size: int
    is_usable: Flags


def _reduced(equations: Floats, triangle: Floats, size: int) -> _Reduced:
    """Facial reduction: where nothing can raise a diagonal entry from zero, its whole row must cancel."""
    columns, rows = np.tril_indices(size)
    is_usable, is_kept = np.ones(triangle.shape[1], dtype=bool), np.ones(size, dtype=bool)
    count = -1
    while count != (count := int(is_usable.sum() + is_kept.sum())):
        is_inside = is_kept[rows] & is_kept[columns]
        cancelled = np.vstack([equations, triangle[~is_inside]]) * is_usable
        has_positive, has_negative = (cancelled > NEGLIGIBLE).any(axis=1), (cancelled < -NEGLIGIBLE).any(axis=1)
        one_sided = cancelled[(has_positive != has_negative) & (np.abs(cancelled[:, -1]) <= NEGLIGIBLE)]
        is_usable &= ~(np.abs(one_sided) > NEGLIGIBLE).any(axis=0)
        diagonal = triangle[rows == columns] * is_usable
        is_kept &= (diagonal[:, :-1] < -NEGLIGIBLE).any(axis=1) | (np.abs(diagonal[:, -1]) > NEGLIGIBLE)
    cancelled = cancelled[has_positive | has_negative][:, is_usable]
    # Clarabel wants the entries off the diagonal scaled so.
    scaled = triangle * np.where(rows == columns, 1, np.sqrt(2))[:, None]
    return _Reduced(cancelled, scaled[is_inside][:, is_usable], int(is_kept.sum()), is_usable[:-1])


@dataclass(frozen=True)
class Programme:
    """Each column is a fact's gap, and the last the goal's, in the same rows.

    The first `linear` rows must cancel. The others are the upper triangle, by columns, of a matrix of that `size`,
    which must be left positive semidefinite. Where `strict` is not empty, those facts must take part.
    """

    columns: Floats
    linear: int
    size: int
    strict: Sequence[int]

    def solution(
        self,
        support: Sequence[int],
        cancelled: Sequence[Floats] = (),
        *,
        prices: Floats | None = None,
        tolerance: float = TOLERANCE,
    ) -> Floats | None:
        """Multiples of these facts alone that also cancel some more rows. With `prices`, cheap ones."""
        table = self.columns[:, [*support, -1]]
        scales = np.maximum(np.abs(table).max(axis=0, initial=0), NEGLIGIBLE)
        equations = np.vstack([table[: self.linear], *cancelled]) / scales
        problem = _reduced(equations, table[self.linear :] / scales, self.size)
        is_strict = np.isin(support, self.strict)[problem.is_usable] if len(self.strict) else None
        found = _solved(problem, is_strict, None if prices is None else prices[problem.is_usable])
        if found is None or found[-1] > tolerance:
            return None
        multiples = np.zeros(len(support))
        multiples[problem.is_usable] = found[:-1]
        return np.asarray(multiples * scales[-1] / scales[:-1])

    def sparse_support(self, prices: Floats) -> list[int] | None:
        """A few facts that will do, by reweighting their prices."""
        support = list(range(len(prices)))
        if self.solution(support, tolerance=ROUGH_TOLERANCE) is None:
            return None
        sizes, weights = np.abs(self.columns).max(axis=0), prices
        for _ in range(REWEIGHTINGS):
            if (multiples := self.solution(support, prices=weights, tolerance=np.inf)) is None:
                break
            shares = multiples * sizes[support] / max(sizes[-1], NEGLIGIBLE)
            smaller = (np.array(support, dtype=int)[shares > least].tolist() for least in (1e-2, 1e-4, 1e-6, 1e-9))
            chosen = next((each for each in smaller if self.solution(each) is not None), support)
            if chosen == support:
                break
            weights, support = prices[chosen] / (shares[np.isin(support, chosen)] + 0.05), chosen
        return support if self.solution(support) is not None else None


def _solved(problem: _Reduced, is_strict: Flags | None, prices: Floats | None) -> Floats | None:
    """The multiples, and last the error: what must be added to the diagonal."""
    equations, triangle, size, is_usable = problem
    count = int(is_usable.sum())
    columns, rows = np.tril_indices(size)
    strictness = np.zeros((1, count)) if is_strict is None else is_strict[None].astype(float)
    # In each block, the right side less the multiples' and the error's part lies in a cone.
    blocks: list[tuple[Floats, float | Floats, Floats]] = [
        (equations[:, :-1], 0, equations[:, -1]),
        (-np.eye(count), 0, np.zeros(count)),
        (np.eye(count), 0, np.full(count, LARGEST_MULTIPLE)),
        (np.zeros((1, count)), -1, np.zeros(1)),
        (-strictness, 0, np.array([1.0 if is_strict is None else -LEAST_STRICT_MULTIPLE])),
        (triangle[:, :-1], -(rows == columns).astype(float), triangle[:, -1]),
    ]
    matrix = np.vstack([np.column_stack([left, np.broadcast_to(error, len(left))]) for left, error, _ in blocks])
    bounds = np.concatenate([right for _, _, right in blocks])
    cones = [clarabel.ZeroConeT(len(equations)), clarabel.NonnegativeConeT(2 * count + 2)]
    cones += [clarabel.PSDTriangleConeT(size)] if size else []
    costs = np.append(np.zeros(count), 1.0) if prices is None else np.append(prices, PRICE_OF_AN_ERROR)
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    quadratic = sparse.csc_matrix((count + 1, count + 1))
    found = clarabel.DefaultSolver(quadratic, costs, sparse.csc_matrix(matrix), bounds, cones, settings).solve()
    return np.array(found.x) if str(found.status) in ("Solved", "AlmostSolved") else None


def support_for(programmes: Sequence[Programme], prices: Floats) -> list[int] | None:
    """Facts that will do in every programme, none of which can be left out."""
    support: list[int] = []
    for programme in programmes:
        if programme.solution(support) is None:
            is_chosen = np.isin(range(len(prices)), support)
            if (more := programme.sparse_support(np.where(is_chosen, 1e-2, prices))) is None:
                return None
            support = sorted({*support, *more})
    for fact in sorted(support, key=lambda j: -prices[j]):
        others = [j for j in support if j != fact]
        if all(programme.solution(others) is not None for programme in programmes):
            support = others
    return support
