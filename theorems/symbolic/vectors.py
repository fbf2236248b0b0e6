"""Vectors of any real Hilbert space. They add and scale; `inner` and `norm` make numbers of them."""

from typing import Any

from sympy import Add, Basic, Expr, Mul, Piecewise, Sum, Symbol, symbols, sympify
from sympy.core.function import AppliedUndef, UndefinedFunction

from theorems.symbolic.logic import Sealed, Statement, as_lambda, briefly


class NotAVector(ValueError):
    """An expression stands where a linear combination of vectors must."""


class Vector(Symbol):  # type: ignore[misc]
    """A named vector."""


class VectorCall(AppliedUndef):  # type: ignore[misc]
    """A value of an undefined function whose values are vectors."""


class VectorValued(Expr):  # type: ignore[misc]
    """An operator that knows whether its value is a vector."""

    is_commutative = True

    @property
    def has_vector_values(self) -> bool:
        return True


class Gradient(Sealed, VectorValued):
    """Of a `Lambda` of one vector, at a point."""

    def _sympystr(self, printer: Any) -> str:
        return "gradient({}, {})".format(*(printer.doprint(briefly(part)) for part in self.args))


class UnitVector(VectorValued):
    """One of the orthonormal vectors that span a model's space."""

    def _sympystr(self, _: Any) -> str:
        return f"unit_vector({self.args[0]})"

    def _latex(self, _: Any) -> str:
        return f"e_{{{self.args[0]}}}"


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


def vector_functions(names: str) -> Any:
    """Undefined functions of numbers or vectors whose values are vectors, named as `vectors` names vectors."""

    def function(name: str) -> Any:
        return UndefinedFunction(name, bases=(VectorCall,), has_vector_values=True)

    return symbols(names, cls=function)


def unit_vector(position: int = 1) -> Expr:
    """The first, second or a later vector of an orthonormal basis. It may stand only in `Theorem(model=...)`."""
    if not (index := sympify(position, strict=True)).is_Integer or index < 1:
        raise TypeError(f"unit vectors are counted from 1, so there is no unit_vector({position})")
    return UnitVector(index)


def gradient(function: Any, point: Expr) -> Expr:
    """Of a real `Function` or `Lambda` of one vector. It is defined where the function is differentiable."""
    return Gradient(as_lambda(function, [Vector("x")]), checked(point))


def inner(x: Expr, y: Expr) -> Expr:
    """The inner product of two linear combinations of vectors."""
    return Inner(checked(x), checked(y))


def norm(x: Expr) -> Expr:
    """The norm of a linear combination of vectors."""
    return Norm(checked(x))


def is_vector(expression: Basic) -> bool:
    """Whether a vector occurs in the expression outside every inner product, norm, real function and condition."""
    if isinstance(expression, Vector | VectorCall | VectorValued):
        return not isinstance(expression, VectorValued) or expression.has_vector_values
    if isinstance(expression, Piecewise):
        return any(is_vector(piece.args[0]) for piece in expression.args)
    return not isinstance(expression, Inner | Norm | AppliedUndef | Statement) and any(map(is_vector, expression.args))


def check_is_vector(combination: Expr) -> None:
    """Refuse what is no linear combination of vectors."""
    is_named = isinstance(combination, Vector | VectorCall | VectorValued)
    if is_named if is_vector(combination) else combination.is_zero:
        return
    if isinstance(combination, Add):
        terms = combination.args
    elif isinstance(combination, Piecewise):
        terms = [piece.args[0] for piece in combination.args]
    elif isinstance(combination, Sum):
        terms = [combination.function]
    elif not isinstance(combination, Mul) or len(terms := list(filter(is_vector, combination.args))) != 1:
        raise NotAVector(f"{combination} is not a vector: vectors come from vectors(...), and only add and scale")
    for term in terms:
        check_is_vector(term)


def checked(combination: Expr) -> Expr:
    """The expression, if it is a linear combination of vectors."""
    combination = sympify(combination, strict=True)
    check_is_vector(combination)
    return combination
