"""Polynomials and their degrees, said of a function's values alone."""

from sympy import Eq, Function, Lambda, Product, Sum, symbols

from theorems.symbolic.logic import Every, Some, definition
from theorems.symbolic.vectors import vectors

f = Function("f")
t, c = symbols("t c", real=True)
i, j, k = symbols("i j k", integer=True)
u, v = vectors("u v")

# Lagrange's formula: the factor of f(j) has degree k in t, is 1 at t = j, and is 0 at the other integers from 0 to k.
_BASIS = Product((t - i) / (j - i), (i, 0, j - 1)) * Product((t - i) / (j - i), (i, j + 1, k))

degree_at_most = definition(
    "degree_at_most",
    [f(t), k],
    Every(t, Eq(f(t), Sum(_BASIS * f(j), (j, 0, k)))),
    "{0} is a polynomial of degree at most {1}",
)

top_coefficient = definition(
    "top_coefficient",
    [f(t), k, c],
    degree_at_most(Lambda(t, f(t) - c * t**k), k - 1),
    "{0} is {2} times the power {1}, plus a polynomial of lower degree",
)

# In a Euclidean space, a function whose degree along every line is at most k is a polynomial in the coordinates.
polynomial = definition(
    "polynomial",
    [f(u)],
    Some(k, Every([u, v], degree_at_most(Lambda(t, f(u + t * v)), k)), when=[k >= 0]),
    "{0} is a polynomial",
)
