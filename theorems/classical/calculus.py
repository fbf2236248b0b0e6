"""The rules of differentiation, for functions that need be differentiable only at one point."""

from sympy import Abs, And, Eq, Function, Implies, Lambda, Sum, Symbol, symbols

from theorems.proof.derivation import Cited
from theorems.symbolic.calculus import has_derivative
from theorems.symbolic.convexity import differentiable_at
from theorems.symbolic.logic import Every, Some
from theorems.symbolic.vectors import gradient, inner, norm, vectors

_RUDIN = "Rudin, Principles of Mathematical Analysis"

f, g, h, offset, f_slope, g_slope = symbols("f g h offset f_slope g_slope", cls=Function)
t, x, y, a, b = symbols("t x y a b", real=True)
j, n = symbols("j n", integer=True)
epsilon, delta = Symbol("epsilon", real=True), Symbol("delta", positive=True)
p, v = vectors("p v")

CONSTANT_RULE = Cited(
    "A constant has the derivative zero", Implies(Every(t, Eq(h(t), y)), has_derivative(h, x, 0)), source=_RUDIN
)

CHAIN_RULE = Cited(
    "The chain rule",
    Implies(
        And(Every(t, Eq(h(t), f(g(t)))), Eq(g(x), y), has_derivative(g, x, a), has_derivative(f, y, b)),
        has_derivative(h, x, b * a),
    ),
    source=_RUDIN,
)

SUM_AND_PRODUCT_RULES = Cited(
    "The rules for the derivative of a sum and of a product",
    Implies(
        And(
            n >= 0,
            Every(t, Eq(h(t), offset(t) + Sum(f(j, t) * g(j, t), (j, 1, n)))),
            has_derivative(offset, x, a),
            Every(j, has_derivative(Lambda(t, f(j, t)), x, f_slope(j)), when=[j >= 1, j <= n]),
            Every(j, has_derivative(Lambda(t, g(j, t)), x, g_slope(j)), when=[j >= 1, j <= n]),
        ),
        has_derivative(h, x, a + Sum(f_slope(j) * g(j, x) + f(j, x) * g_slope(j), (j, 1, n))),
    ),
    source=_RUDIN,
)

FIRST_ORDER_TAYLOR = Cited(
    "Taylor's theorem: the remainder of first order is o(‖step‖)",
    Implies(
        And(differentiable_at(f, p), epsilon > 0),
        Some(
            delta,
            Every(v, Abs(f(p + v) - f(p) - inner(gradient(f, p), v)) <= epsilon * norm(v), when=[norm(v) < delta]),
        ),
    ),
    source=_RUDIN,
)

GRADIENT_OF_A_SUM = Cited(
    "The gradient of a sum is the sum of the gradients",
    Implies(
        And(n >= 0, Every(j, differentiable_at(Lambda(v, g(j, v)), p), when=[j >= 1, j <= n])),
        Eq(gradient(Lambda(v, Sum(g(j, v), (j, 1, n))), p), Sum(gradient(Lambda(v, g(j, v)), p), (j, 1, n))),
    ),
    source=_RUDIN,
)
