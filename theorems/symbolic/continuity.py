"""Continuous and affine functions, and compact sets. A set is a predicate of one vector."""

from sympy import Abs, And, Eq, Expr, Function, Integer, Ne, symbols
from sympy.logic.boolalg import Boolean

from theorems.symbolic.logic import Every, Some, definition, predicates
from theorems.symbolic.measures import dimension
from theorems.symbolic.vectors import norm, vectors

f, q = Function("f"), Function("q")
X = predicates("X")
a, b, s, t, alpha, beta = symbols("a b s t alpha beta", real=True)
epsilon, delta, R = symbols("epsilon delta R", positive=True)
x, y = vectors("x y")

continuous = definition(
    "continuous",
    [q(s)],
    Every([s, epsilon], Some(delta, Every(t, Abs(q(t) - q(s)) <= epsilon, when=[Abs(t - s) <= delta]))),
    "{0} is continuous",
)

continuous_between = definition(
    "continuous_between",
    [q(s), a, b],
    Every(
        [s, epsilon],
        Some(delta, Every(t, Abs(q(t) - q(s)) <= epsilon, when=[a <= t, t <= b, Abs(t - s) <= delta])),
        when=[a <= s, s <= b],
    ),
    "{0} is continuous from {1} to {2}",
)

affine_between = definition(
    "affine_between",
    [q(s), a, b],
    Some([alpha, beta], Every(s, Eq(q(s), alpha * s + beta), when=[a <= s, s <= b])),
    "{0} is affine from {1} to {2}",
)

continuous_on = definition(
    "continuous_on",
    [f(x), X(x)],
    Every(
        [x, epsilon],
        Some(delta, Every(y, Abs(f(y) - f(x)) <= epsilon, when=[X(y), norm(y - x) <= delta])),
        when=[X(x)],
    ),
    "{0} is continuous on {1}",
)

_BOUNDED = Some(R, Every(x, norm(x) <= R, when=[X(x)]))
_CLOSED = Every(x, Some(delta, Every(y, norm(y - x) >= delta, when=[X(y)])), when=[~X(x)])

# By the theorem of Heine and Borel, which needs a finite dimension.
compact = definition("compact", [X(x)], And(dimension >= 1, _BOUNDED, _CLOSED), "{0} is compact, in a finite dimension")

# A family of functions g(p, ·) has a real parameter p, which is enough for any set of continuous functions.
g = Function("g")
p, r = symbols("p r", real=True)


def is_a_member(value: Expr) -> Boolean:
    """Some g(r, ·) has this value at every x in X."""
    return Some(r, Every(x, Eq(g(r, x), value), when=[X(x)]))


algebra_on = definition(
    "algebra_on",
    [g(p, x), X(x)],
    And(
        is_a_member(Integer(1)),
        Every([a, p, t], is_a_member(g(t, x) + a * g(p, x))),
        Every([p, t], is_a_member(g(p, x) * g(t, x))),
    ),
    "on {1}, the family {0} is an algebra that holds the constants",
)

separates_points = definition(
    "separates_points",
    [g(p, x), X(x)],
    Every([x, y], Some(r, Ne(g(r, x), g(r, y))), when=[X(x), X(y), norm(x - y) > 0]),
    "the family {0} separates the points of {1}",
)

approximates = definition(
    "approximates",
    [g(p, x), f(x), X(x)],
    Every(epsilon, Some(p, Every(x, Abs(g(p, x) - f(x)) <= epsilon, when=[X(x)]))),
    "the family {0} comes uniformly close to {1} on {2}",
)
