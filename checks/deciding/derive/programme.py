"""The semidefinite programme that asks for multiples of some facts which leave a sum of squares of the goal.

It is solved in floats, at a few values of the parameters, and only proposes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]

TOLERANCE = 3e-7
LARGEST_MULTIPLE = 1e3
LEAST_STRICT_MULTIPLE = 1e-3
PRICE_OF_AN_ERROR = 1e4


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
        self, support: Sequence[int], cancelled: Sequence[Floats] = (), prices: Floats | None = None
    ) -> Floats | None:
        """Multiples of these facts alone that also cancel some more rows. With `prices`, cheap ones, and less exact."""
        table = self.columns[:, [*support, -1]]
        scales = np.maximum(np.abs(table).max(axis=0), 1e-12)
        equations = np.vstack([table[: self.linear], *cancelled]) / scales
        equations = equations[np.abs(equations).max(axis=1) > 1e-12]
        squares, size = self._occupied(table[self.linear :] / scales)
        count = len(support)
        is_strict = np.isin(support, self.strict).astype(float)
        blocks: list[tuple[Floats, float | Floats, Floats]] = [
            (equations[:, :-1], 0, equations[:, -1]),
            (-np.eye(count), 0, np.zeros(count)),
            (np.eye(count), 0, np.full(count, LARGEST_MULTIPLE)),
            (np.zeros((1, count)), -1, np.zeros(1)),
            (-is_strict[None], 0, np.array([-LEAST_STRICT_MULTIPLE if len(self.strict) else 1.0])),
            (squares[:, :-1], -_is_diagonal(size), squares[:, -1]),
        ]
        matrix = np.vstack([np.column_stack([left, np.broadcast_to(error, len(left))]) for left, error, _ in blocks])
        cones = [clarabel.ZeroConeT(len(equations)), clarabel.NonnegativeConeT(2 * count + 2)]
        cones += [clarabel.PSDTriangleConeT(size)] * bool(size)
        costs = np.append(np.zeros(count), 1.0) if prices is None else np.append(prices, PRICE_OF_AN_ERROR)
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        bounds = np.concatenate([right for _, _, right in blocks])
        quadratic = sparse.csc_matrix((count + 1, count + 1))
        found = clarabel.DefaultSolver(quadratic, costs, sparse.csc_matrix(matrix), bounds, cones, settings).solve()
        values = np.array(found.x)
        is_solved = str(found.status) in ("Solved", "AlmostSolved") and (prices is not None or values[-1] < TOLERANCE)
        return values[:-1] * scales[-1] / scales[:-1] if is_solved else None

    def _occupied(self, triangle: Floats) -> tuple[Floats, int]:
        """Without the rows and columns of the matrix that nothing is in, and scaled as Clarabel wants it."""
        columns, rows = np.tril_indices(self.size)
        is_filled = np.abs(triangle).max(axis=1, initial=0) > 1e-12
        kept = np.union1d(rows[is_filled], columns[is_filled])
        is_kept = np.isin(rows, kept) & np.isin(columns, kept)
        return (triangle * np.where(rows == columns, 1, np.sqrt(2))[:, None])[is_kept], len(kept)

    def sparse_support(self, prices: Floats) -> list[int] | None:
        """A few facts that will do, by reweighting their prices."""
        support = list(range(len(prices)))
        if self.solution(support) is None:
            return None
        sizes = np.abs(self.columns).max(axis=0)
        weights = prices
        for _ in range(3):
            if (multiples := self.solution(support, prices=weights)) is None:
                break
            shares = multiples * sizes[support] / max(sizes[-1], 1e-12)
            smaller = (
                [j for j, share in zip(support, shares, strict=True) if share > least] for least in (1e-2, 1e-4, 1e-6)
            )
            chosen = next((each for each in smaller if self.solution(each) is not None), support)
            weights = prices[chosen] / (shares[np.isin(support, chosen)] + 0.05)
            if chosen == support:
                break
            support = chosen
        return support


def _is_diagonal(size: int) -> Floats:
    columns, rows = np.tril_indices(size)
    return np.asarray(rows == columns, dtype=float)


def support_for(programmes: Sequence[Programme], prices: Floats) -> list[int] | None:
    """Facts that will do in every programme, none of which can be left out."""
    support: list[int] = []
    for programme in programmes:
        if programme.solution(support) is None:
            if (more := programme.sparse_support(np.where(np.isin(range(len(prices)), support), 1e-2, prices))) is None:
                return None
            support = sorted({*support, *more})
    for fact in sorted(support, key=lambda j: -prices[j]):
        others = [j for j in support if j != fact]
        if all(programme.solution(others) is not None for programme in programmes):
            support = others
    return support
