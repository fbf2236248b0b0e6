"""Calculus along the segment between two vectors."""

from sympy import And, Eq, Function, Implies, Integral, Symbol
from sympy.logic.boolalg import Boolean

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Every
from theorems.symbolic.vectors import gradient, inner, vectors

f, bound = Function("f"), Function("bound")
t = Symbol("t", real=True)
x, y = vectors("x y")


def along(statement: Boolean, share: Symbol) -> Boolean:
    return Every(share, statement, when=[share >= 0, share <= 1])


_RISE = Integral(bound(t), (t, 0, 1))

MEAN_VALUE_INEQUALITY = Cited(
    "The mean value inequality: a function rises by at most the integral of a bound on its slope",
    Implies(
        # An equation says that both its sides are defined.
        And(along(inner(gradient(f, (1 - t) * x + t * y), y - x) <= bound(t), t), Eq(_RISE, _RISE, evaluate=False)),
        f(y) - f(x) <= _RISE,
    ),
    source="Dieudonné, Foundations of Modern Analysis",
)
