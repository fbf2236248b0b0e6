"""Matrices of symbolic size in index notation. They have NumPy's operators, so one formula serves both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from sympy import Derivative, Expr, Function, IndexedBase, Subs, Sum, Symbol, symbols

AnyMatrix: TypeAlias = Any
"""An `IndexMatrix`, or a NumPy array of exact numbers."""

d, n, outputs, N = symbols("d n d′ N", integer=True, positive=True)
INDEX_UP_TO = dict(zip((d, n, outputs, N), symbols("j k a i", integer=True), strict=True))
t = Symbol("t", real=True)

ANY_SLOPE = Function("σ′")
ANY_ACTIVATION = Function("σ", fdiff=lambda applied, _: ANY_SLOPE(*applied.args))


@dataclass(frozen=True)
class IndexMatrix:
    """A matrix given by its entry at a row and a column, both counted from 1.

    Each size has one index letter, so the sizes that meet in a product must differ, or an index would be captured.
    """

    entry: Callable[[Expr, Expr], Expr]
    rows: Expr
    columns: Expr

    @property
    def T(self) -> "IndexMatrix":
        return IndexMatrix(lambda i, j: self.entry(j, i), self.columns, self.rows)

    def __add__(self, other: "IndexMatrix") -> "IndexMatrix":
        return self._with(lambda i, j: self.entry(i, j) + other.entry(i, j))

    def __sub__(self, other: "IndexMatrix") -> "IndexMatrix":
        return self._with(lambda i, j: self.entry(i, j) - other.entry(i, j))

    def __mul__(self, other: "IndexMatrix | Expr | int") -> "IndexMatrix":
        return self._with(
            lambda i, j: self.entry(i, j) * (other.entry(i, j) if isinstance(other, IndexMatrix) else other)
        )

    def __matmul__(self, other: "IndexMatrix") -> "IndexMatrix":
        k = INDEX_UP_TO[self.columns]
        return IndexMatrix(
            lambda i, j: Sum(self.entry(i, k) * other.entry(k, j), (k, 1, self.columns)), self.rows, other.columns
        )

    def sum(self) -> Expr:
        i, j = INDEX_UP_TO[self.rows], INDEX_UP_TO[self.columns]
        return Sum(self.entry(i, j), (i, 1, self.rows), (j, 1, self.columns))

    def _with(self, entry: Callable[[Expr, Expr], Expr]) -> "IndexMatrix":
        return IndexMatrix(entry, self.rows, self.columns)


def any_matrix(name: str, rows: Expr, columns: Expr) -> IndexMatrix:
    """A matrix of unknown real entries."""
    return IndexMatrix(lambda i, j: IndexedBase(name, real=True)[i, j], rows, columns)


def any_biases(name: str, rows: Expr, columns: Expr) -> IndexMatrix:
    """An unknown vector, repeated as a column for each sample."""
    return IndexMatrix(lambda i, _: IndexedBase(name, real=True)[i], rows, columns)


def entrywise(function: Callable[[Any], Any], matrix: AnyMatrix) -> AnyMatrix:
    """The function of each entry."""
    if isinstance(matrix, IndexMatrix):
        return matrix._with(lambda i, j: function(matrix.entry(i, j)))
    return np.frompyfunc(function, 1, 1)(matrix)


def frobenius(left: AnyMatrix, right: AnyMatrix) -> Any:
    """The inner product ⟨left, right⟩."""
    return (left * right).sum()


def half_square(matrix: AnyMatrix) -> Any:
    """½‖matrix‖²."""
    return frobenius(matrix, matrix) / 2


def rate_at_zero(expression: Expr) -> Expr:
    """The derivative in `t` at t = 0, not yet worked out."""
    return Subs(Derivative(expression, t), t, 0)
