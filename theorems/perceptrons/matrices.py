"""Matrices of symbolic size in index notation. They have NumPy's operators, so one formula serves both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from sympy import Derivative, Eq, Expr, Function, IndexedBase, Lambda, Subs, Sum, Symbol, symbols
from sympy.logic.boolalg import Boolean

from theorems import Every

AnyMatrix: TypeAlias = Any
"""An `IndexMatrix`, or a NumPy array of exact numbers."""

d, n, outputs, N = symbols("d n d′ N", integer=True, positive=True)
j, k, a, i, r, s = symbols("j k a i r s", integer=True)
t = Symbol("t", real=True)

depth = Symbol("S", integer=True, positive=True)
width = Function("n", integer=True, positive=True)
"""The number of units after s layers, so that the inputs number width(0)."""

INDEX_UP_TO = {d: j, n: k, outputs: a, N: i, width(0): a, width(r): j, width(s): j, width(s + 1): k, width(depth): k}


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

    @property
    def indices(self) -> tuple[Symbol, Symbol]:
        return INDEX_UP_TO[self.rows], INDEX_UP_TO[self.columns]

    @property
    def ranges(self) -> list[Boolean]:
        """That the `indices` are those of an entry."""
        return [*in_range(self.rows), *in_range(self.columns)]

    @property
    def typical(self) -> Expr:
        """The entry at the `indices`."""
        return self.entry(*self.indices)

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
        i, j = self.indices
        return Sum(self.entry(i, j), (i, 1, self.rows), (j, 1, self.columns))

    def _with(self, entry: Callable[[Expr, Expr], Expr]) -> "IndexMatrix":
        return IndexMatrix(entry, self.rows, self.columns)


def in_range(size: Expr) -> list[Boolean]:
    """That the size's index letter runs from 1 up to it."""
    return [INDEX_UP_TO[size] >= 1, INDEX_UP_TO[size] <= size]


def any_matrix(name: str, rows: Expr, columns: Expr, *layer: Expr) -> IndexMatrix:
    """A matrix of unknown real entries. With a layer, it is one of a family."""
    return IndexMatrix(lambda i, j: IndexedBase(name, real=True)[*layer, i, j], rows, columns)


def any_biases(name: str, rows: Expr, columns: Expr, *layer: Expr) -> IndexMatrix:
    """An unknown vector, repeated as a column for each sample."""
    return IndexMatrix(lambda i, _: IndexedBase(name, real=True)[*layer, i], rows, columns)


def constant_entries(indices: int = 2, /, **values: Expr | int) -> dict[IndexedBase, Lambda]:
    """For a model: each named array, with so many indices, has one value everywhere."""
    return {IndexedBase(name, real=True): Lambda((s, k, i)[-indices:], value) for name, value in values.items()}


def same_entries(
    left: IndexMatrix, right: IndexMatrix, every: Sequence[Symbol] = (), when: Sequence[Boolean] = ()
) -> Boolean:
    """The two are equal, for every value of some further symbols at which all of `when` holds."""
    equal = Eq(left.typical, right.entry(*left.indices))
    return Every([*every, *left.indices], equal, when=[*when, *left.ranges])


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
