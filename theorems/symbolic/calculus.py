"""Derivatives of a real function of one number, which need exist only at one point."""

from sympy import Derivative, Eq, Function, Subs, symbols

from theorems.symbolic.logic import definition

f = Function("f")
t, x, a = symbols("t x a", real=True)

has_derivative = definition(
    "has_derivative", [f(t), x, a], Eq(Subs(Derivative(f(t), t), t, x), a), "{0} has at {1} the derivative {2}"
)
