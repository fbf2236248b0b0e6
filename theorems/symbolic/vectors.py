"""Vectors of any real inner-product space. They add and scale; `inner` and `norm` make numbers of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sympy import Add, Basic, Expr, Mul, S, Symbol, sqrt, symbols, sympify
from sympy.core.function import AppliedUndef


class NotAVector(ValueError):
    """An expression stands where a linear combination of vectors must."""


class Vector(Symbol):  # type: ignore[misc]
    """A named vector."""


class Inner(Expr):  # type: ignore[misc]
    """⟨x, y⟩, kept as written so that a report shows it so."""

    is_commutative = True
    is_real = True

    def _sympystr(self, printer: Any) -> str:
        return "inner({}, {})".format(*map(printer.doprint, self.args))

    def _latex(self, printer: Any) -> str:
        return r"\left\langle {}, {} \right\rangle".format(*map(printer._print, self.args))


class Norm(Expr):  # type: ignore[misc]
    """‖x‖, kept as written."""

    is_commutative = True
    is_real = True

    def _sympystr(self, printer: Any) -> str:
        return f"norm({printer.doprint(self.args[0])})"

    def _latex(self, printer: Any) -> str:
        return rf"\left\| {printer._print(self.args[0])} \right\|"


def vectors(names: str) -> Any:
    """Vectors named as `sympy.symbols` names symbols: `x, y = vectors("x y")`, or `x = vectors("x")`."""
    return symbols(names, cls=Vector)


def inner(x: Expr, y: Expr) -> Expr:
    """The inner product of two linear combinations of vectors."""
    return Inner(_checked(x), _checked(y))


def norm(x: Expr) -> Expr:
    """The norm of a linear combination of vectors."""
    return Norm(_checked(x))


def is_vector(expression: Basic) -> bool:
    """Whether a vector occurs in the expression outside every inner product, norm and undefined function."""
    if isinstance(expression, Inner | Norm | AppliedUndef):
        return False
    return isinstance(expression, Vector) or any(map(is_vector, expression.args))


def coefficients(combination: Expr) -> dict[Vector, Expr]:
    """The factor of each vector in a linear combination."""
    if isinstance(combination, Vector):
        return {combination: S.One}
    if combination.is_zero:
        return {}
    if isinstance(combination, Add):
        total: dict[Vector, Expr] = {}
        for term in combination.args:
            for vector, factor in coefficients(term).items():
                total[vector] = total.get(vector, S.Zero) + factor
        return total
    if isinstance(combination, Mul):
        directions = [factor for factor in combination.args if is_vector(factor)]
        if len(directions) == 1:
            scale = Mul(*(factor for factor in combination.args if not is_vector(factor)))
            return {vector: scale * factor for vector, factor in coefficients(directions[0]).items()}
    raise NotAVector(f"{combination} is not a vector: vectors come from vectors(...), and only add and scale")


def in_coordinates(product: Inner | Norm, coordinates: Mapping[Vector, Sequence[Expr]]) -> Expr:
    """An inner product or a norm, written out in orthonormal coordinates."""

    def entries(combination: Expr) -> list[Expr]:
        scaled = ([factor * x for x in coordinates[vector]] for vector, factor in coefficients(combination).items())
        return [Add(*terms) for terms in zip(*scaled, strict=True)]

    total = Add(*(x * y for x, y in zip(entries(product.args[0]), entries(product.args[-1]), strict=False)))
    return total if isinstance(product, Inner) else sqrt(total)


def _checked(combination: Expr) -> Expr:
    combination = sympify(combination, strict=True)
    coefficients(combination)
    return combination
