"""Matrices that move with t, and the rules of differentiation at t = 0, cited for each of their entries.

In each, `every` lists further symbols, such as the layer, and `when` the conditions on them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sympy import Expr, Lambda, Rational, Sum, Symbol
from sympy.logic.boolalg import Boolean

from theorems import Cited, Every, Have
from theorems.classical import calculus
from theorems.perceptrons.matrices import INDEX_UP_TO, IndexMatrix, entrywise, half_square, in_range, t
from theorems.symbolic.calculus import has_derivative


class Moving(NamedTuple):
    """A matrix that depends on t, and what its derivative at t = 0 is said to be."""

    matrix: IndexMatrix
    rate: IndexMatrix


def along(start: IndexMatrix, direction: IndexMatrix) -> Moving:
    return Moving(start + direction * t, direction)


def at_zero(matrix: IndexMatrix) -> IndexMatrix:
    return entrywise(lambda entry: entry.subs(t, 0), matrix)  # type: ignore[no-any-return]


def has_rate(quantity: Expr, rate: Expr) -> Boolean:
    """Its derivative in t exists at t = 0, and is this."""
    return has_derivative(Lambda(t, quantity), 0, rate)


def moves(moving: Moving, every: Sequence[Symbol] = (), when: Sequence[Boolean] = ()) -> Boolean:
    """Each entry has its rate."""
    matrix, rate = moving
    return Every([*every, *matrix.indices], has_rate(matrix.typical, rate.typical), when=[*when, *matrix.ranges])


def chain_rule(
    result: IndexMatrix,
    sigma: Any,
    inside: Moving,
    slopes: IndexMatrix,
    every: Sequence[Symbol] = (),
    when: Sequence[Boolean] = (),
) -> Cited:
    """For result = σ(inside), where σ has these slopes at t = 0."""
    where = {
        calculus.h: Lambda(t, result.typical),
        calculus.f: sigma,
        calculus.g: Lambda(t, inside.matrix.typical),
        calculus.x: 0,
        calculus.y: at_zero(inside.matrix).typical,
        calculus.a: inside.rate.typical,
        calculus.b: slopes.typical,
    }
    return calculus.CHAIN_RULE.at(where, every=[*every, *result.indices], when=[*when, *result.ranges])


def product_rule(
    left: Moving, right: Moving, offset: Moving, every: Sequence[Symbol] = (), when: Sequence[Boolean] = ()
) -> Cited:
    """For left @ right + offset."""
    result = left.matrix @ right.matrix + offset.matrix
    (row, column), inner = result.indices, INDEX_UP_TO[left.matrix.columns]
    where = _sum_of_products(
        result.typical,
        left.matrix.columns,
        [each.entry(row, inner) for each in left],
        [each.entry(inner, column) for each in right],
        [each.typical for each in offset],
    )
    return calculus.SUM_AND_PRODUCT_RULES.at(where, every=[*every, row, column], when=[*when, *result.ranges])


def squared_loss_rules(residual: Moving) -> list[Cited | Have]:
    """Steps after which ½‖R‖² has the rate ⟨R, R′⟩, once R is known to have the rate R′."""
    matrix, rate = residual
    row, column = matrix.indices
    entry, samples = [matrix.typical, rate.typical], in_range(matrix.columns)
    square = Sum(matrix.typical**2, (row, 1, matrix.rows))
    its_rate = Sum(2 * at_zero(matrix).typical * rate.typical, (row, 1, matrix.rows))
    over_units = _sum_of_products(square, matrix.rows, entry, entry)
    over_samples = _sum_of_products(half_square(matrix), matrix.columns, [Rational(1, 2), 0], [square, its_rate])
    return [
        calculus.SUM_AND_PRODUCT_RULES.at(over_units, every=[column], when=samples),
        Have(
            "One sample's squared error moves at twice the inner product of its residual with the residual's rate",
            Every(column, has_rate(square, its_rate), when=samples),
        ),
        calculus.SUM_AND_PRODUCT_RULES.at(over_samples),
    ]


def _sum_of_products(
    result: Expr, size: Expr, first: Sequence[Expr], second: Sequence[Expr], offset: Sequence[Expr] = (0, 0)
) -> dict[Any, Any]:
    """For result = offset + Σ first·second, over the size's index. Each of the three comes with its rate."""
    index = INDEX_UP_TO[size]
    return {
        calculus.h: Lambda(t, result),
        calculus.n: size,
        calculus.x: 0,
        calculus.f: Lambda((index, t), first[0]),
        calculus.f_slope: Lambda(index, first[1]),
        calculus.g: Lambda((index, t), second[0]),
        calculus.g_slope: Lambda(index, second[1]),
        calculus.offset: Lambda(t, offset[0]),
        calculus.a: offset[1],
    }
