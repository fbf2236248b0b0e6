"""The properties of sets, and of real functions of one vector, that first-order optimisation assumes."""

from sympy import And, Eq, Function, Lambda, symbols

from theorems.symbolic.logic import Every, definition, predicates
from theorems.symbolic.vectors import gradient, inner, norm, vectors

f = Function("f")
C = predicates("C")
t, L, mu, D = symbols("t L mu D", real=True)
x, y, z, g = vectors("x y z g")

convex = definition(
    "convex",
    [f(x)],
    Every([x, y, t], f((1 - t) * x + t * y) <= (1 - t) * f(x) + t * f(y), when=[t >= 0, t <= 1]),
    "{0} is convex",
)

strongly_convex = definition(
    "strongly_convex", [f(x), mu], convex(Lambda(x, f(x) - mu / 2 * norm(x) ** 2)), "{0} is {1}-strongly convex"
)

# An equation says that both its sides are defined.
differentiable_at = definition(
    "differentiable_at", [f(x), x], Eq(gradient(f, x), gradient(f, x), evaluate=False), "{0} is differentiable at {1}"
)

differentiable = definition("differentiable", [f(x)], Every(x, differentiable_at(f, x)), "{0} is differentiable")

smooth = definition(
    "smooth",
    [f(x), L],
    And(differentiable(f), Every([x, y], norm(gradient(f, x) - gradient(f, y)) <= L * norm(x - y))),
    "{0} is {1}-smooth",
)

subgradient = definition(
    "subgradient", [f(x), x, g], Every(z, f(z) >= f(x) + inner(g, z - x)), "{2} is a subgradient of {0} at {1}"
)

minimises = definition("minimises", [x, f(x)], Every(z, f(x) <= f(z)), "{0} minimises {1}")

convex_set = definition(
    "convex_set",
    [C(x)],
    Every([x, y, t], C((1 - t) * x + t * y), when=[C(x), C(y), t >= 0, t <= 1]),
    "the set {0} is convex",
)

diameter_at_most = definition(
    "diameter_at_most",
    [C(x), D],
    Every([x, y], norm(x - y) <= D, when=[C(x), C(y)]),
    "the set {0} has a diameter of at most {1}",
)

smooth_on = definition(
    "smooth_on",
    [f(x), L, C(x)],
    Every([x, y], norm(gradient(f, x) - gradient(f, y)) <= L * norm(x - y), when=[C(x), C(y)]),
    "{0} has a {1}-Lipschitz gradient on the set {2}",
)
