"""Bounded functions have integrals, if they are continuous or monotone."""

from sympy import Abs, And, Function, Implies, Integral, symbols

from theorems.proof.derivation import Cited
from theorems.symbolic.activations import nondecreasing
from theorems.symbolic.calculus import has_derivative
from theorems.symbolic.logic import Every
from theorems.symbolic.measures import P, integrable, probability
from theorems.symbolic.vectors import inner, vectors

g, slope = symbols("g slope", cls=Function)
s, low, high, m, b = symbols("s low high m b", real=True)
x, v = vectors("x v")

IS_BOUNDED = Every(s, Abs(g(s)) <= m)
HAS_A_SLOPE = Every(s, has_derivative(g, s, slope(s)))
SMALL_INTEGRAL = Integral(Abs(g(s)), (s, low, high)) <= m * (high - low)

LENGTH_TIMES_BOUND = Cited(
    "The integral of the size of a differentiable function is at most its bound times the length of the interval",
    Implies(And(low <= high, HAS_A_SLOPE, IS_BOUNDED), SMALL_INTEGRAL),
    source="Rudin, Principles of Mathematical Analysis",
)

HAS_TWO_MOMENTS = And(*(integrable(g(inner(v, x) + b) ** power, x, P) for power in (1, 2)))

MONOTONE_IS_MEASURABLE = Cited(
    "A monotone function of an affine one is measurable, so if it is bounded it has a mean and a second moment",
    Implies(And(probability(P), nondecreasing(g), IS_BOUNDED), HAS_TWO_MOMENTS),
    source="Folland, Real Analysis",
)
