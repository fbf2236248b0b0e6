"""Measures on the space of vectors, and integrals against them. An outcome of chance is a vector too."""

from typing import Any

from sympy import And, Basic, Eq, Expr, Piecewise, Symbol, symbols, sympify
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from theorems.symbolic.logic import Binder, Every, Measure, Statement, definition
from theorems.symbolic.vectors import Vector, VectorValued, checked, inner, is_vector, vector_functions, vectors


class Dirac(Expr):  # type: ignore[misc]
    """A mass of 1 at a point."""

    is_commutative = True

    def _sympystr(self, printer: Any) -> str:
        return f"dirac({printer.doprint(self.args[0])})"


class Dimension(Expr):  # type: ignore[misc]
    """That of the space of vectors, or 0 if it is infinite."""

    is_commutative = True
    is_integer = True

    def _sympystr(self, _: Any) -> str:
        return "dimension"


class _Against(Binder):
    """Its arguments are the bound vector, the integrand and the measure."""

    word: str

    def __new__(cls, point: Vector, integrand: Expr, measure: Expr) -> Any:
        if not isinstance(point, Vector):
            raise TypeError(f"{cls.word} binds a vector, from vectors(...), not {point!r}")
        if not (isinstance(measure, Expr) and measure.has(Measure, Dirac)):
            raise TypeError(f"{measure!r} is no measure: take one from measures(...), or dirac(point)")
        return Basic.__new__(cls, point, sympify(integrand, strict=True), measure)

    @property
    def bound(self) -> tuple[Symbol, ...]:
        return (self.args[0],)

    @property
    def free_symbols(self) -> set[Basic]:
        point, integrand, measure = self.args
        return set(integrand.free_symbols - {point} | measure.free_symbols)

    def _eval_subs(self, old: Basic, new: Basic) -> Basic:
        point, integrand, measure = self.args
        inside = Basic.__new__(type(self), point, integrand, volume)
        if (guarded := Binder._eval_subs(inside, old, new)) is None:
            return type(self)(point, integrand._subs(old, new), measure._subs(old, new))
        return type(self)(guarded.args[0], guarded.args[1], measure._subs(old, new))

    def _sympystr(self, printer: Any) -> str:
        point, integrand, measure = map(printer.doprint, self.args)
        return f"{self.word}({integrand}, {point}, {measure})"


class MeasureIntegral(_Against, VectorValued):
    word = "integral"

    @property
    def has_vector_values(self) -> bool:
        return is_vector(self.args[1])


class Expected(MeasureIntegral):
    word = "expectation"


class Integrable(_Against, Statement):
    word = "integrable"


def measures(names: str) -> Any:
    """Undefined nonnegative measures, named as `vectors` names vectors. `mu(k)` is one of a family."""
    return symbols(names, cls=lambda name: Measure(Str(name)))


def dirac(point: Expr) -> Expr:
    """The measure with a mass of 1 at a vector."""
    return Dirac(checked(point))


def integral(integrand: Expr, point: Vector, measure: Expr) -> Expr:
    """Lebesgue's integral of a number or a vector. The measure may be a linear combination, with finite `Sum`s too."""
    return MeasureIntegral(point, integrand, measure)


def expectation(quantity: Expr, outcome: Vector, law: Expr) -> Expr:
    """The same as `integral`, written as an expectation."""
    return Expected(outcome, quantity, law)


def integrable(integrand: Expr, point: Vector, measure: Measure) -> Boolean:
    """The integrand is defined everywhere and measurable, and the integral of its size is finite."""
    return Integrable(point, integrand, measure)


def indicator(condition: Any) -> Expr:
    """1 where the condition holds, and 0 elsewhere."""
    return Piecewise((1, condition), (0, True))


volume = Measure(Str("volume"))
"""Lebesgue measure, where the space has a finite dimension."""
dimension = Dimension()

P, Q = measures("P Q")
X, Y = vector_functions("X Y")
s, u, v = vectors("s u v")
a, b, d = symbols("a b d", real=True)


def _chance(condition: Any, law: Measure) -> Expr:
    return expectation(indicator(condition), s, law)


euclidean = definition("euclidean", [d], And(Eq(dimension, d), d >= 1), "the space has dimension {0}")

probability = definition("probability", [P], Eq(integral(1, s, P), 1), "{0} is a probability measure")

# The half-spaces determine a law, by the theorem of Cramér and Wold.
_X_IS_LOW, _Y_IS_LOW = inner(u, X(s)) <= a, inner(v, Y(s)) <= b

independent = definition(
    "independent",
    [X(s), Y(s), P],
    Every([u, v, a, b], Eq(_chance(And(_X_IS_LOW, _Y_IS_LOW), P), _chance(_X_IS_LOW, P) * _chance(_Y_IS_LOW, P))),
    "{0} and {1} are independent under {2}",
)

same_law = definition(
    "same_law",
    [X(s), P, Y(s), Q],
    Every([u, a], Eq(_chance(_X_IS_LOW, P), _chance(inner(u, Y(s)) <= a, Q))),
    "{0} has under {1} the law that {2} has under {3}",
)
