"""The first-order methods that the true and the false theorems are about."""

from sympy import Eq, Function, Sum, Symbol, symbols

from theorems import (
    Every,
    convex,
    gradient,
    inner,
    minimises,
    norm,
    predicates,
    smooth,
    strongly_convex,
    subgradient,
    vector_functions,
    vectors,
)

L, mu, eta, rho, theta, q, G, D, b, c = symbols("L mu eta rho theta q G D b c", positive=True)
beta = Symbol("beta", nonnegative=True)
i, k = symbols("i k", integer=True)
t = Symbol("t", real=True)
f, h, a, step, loss = symbols("f h a step loss", cls=Function)
x, y, z, g, s, P, T, F = vector_functions("x y z g s P T F")
u, v, star = vectors("u v x_star")
C = predicates("C")


def sq(vector):
    return norm(vector) ** 2


def grad(point):
    return gradient(f, point)


def gap(index):
    return f(x(index)) - f(star)


def dist(index):
    """The squared distance from an iterate to the solution."""
    return sq(x(index) - star)


def residual(index):
    return x(index) - T(x(index))


def always(statement, start=0):
    return Every(k, statement, when=[k >= start])


def descent(size):
    return always(Eq(x(k + 1), x(k) - size * grad(x(k))))


def regret(start):
    return Sum(loss(i, x(i)) - loss(i, u), (i, start, k))


smooth_convex = [convex(f), smooth(f, L), minimises(star, f)]
smooth_strongly_convex = [strongly_convex(f, mu), smooth(f, L), mu < L, minimises(star, f)]
bounded_subgradients = [convex(f), always(subgradient(f, x(k), g(k))), always(norm(g(k)) <= G)]
subgradient_step = always(Eq(x(k + 1), x(k) - eta * g(k)))
proximal_step = always(subgradient(f, x(k + 1), (x(k) - x(k + 1)) / eta))
proximal_gradient_step = always(subgradient(h, x(k + 1), L * (x(k) - x(k + 1)) - grad(x(k))))
projection = [Every(u, C(P(u))), Every([u, v], inner(u - P(u), v - P(u)) <= 0, when=[C(v)])]
projected_gradient = [C(x(0)), always(Eq(x(k + 1), P(x(k) - grad(x(k)) / L)))]
constrained_minimum = [C(star), Every(u, f(star) <= f(u), when=[C(u)])]
momentum = [Eq(y(0), x(0)), always(Eq(y(k + 1), x(k + 1) + k / (k + 3) * (x(k + 1) - x(k))))]
heavy_ball = [
    Eq(x(1), x(0)),
    always(Eq(x(k + 1), x(k) - eta * grad(x(k)) + beta * (x(k) - x(k - 1))), 1),
    eta * L < 2 * (1 - beta),
]
frank_wolfe = [
    Every([u, v, t], C((1 - t) * u + t * v), when=[C(u), C(v), t >= 0, t <= 1]),
    Every([u, v], norm(u - v) <= D, when=[C(u), C(v)]),
    C(x(0)),
    always(C(s(k))),
    Every([k, u], inner(grad(x(k)), s(k) - u) <= 0, when=[k >= 0, C(u)]),
    always(Eq(x(k + 1), (1 - 2 / (k + 2)) * x(k) + 2 / (k + 2) * s(k))),
]
nonexpansive = [Every([u, v], norm(T(u) - T(v)) <= norm(u - v)), Eq(T(star), star)]
picard = always(Eq(x(k + 1), T(x(k))))
halpern = always(Eq(x(k + 1), x(0) / (k + 2) + (k + 1) / (k + 2) * T(x(k))))
lipschitz_operator = [Every([u, v], norm(F(u) - F(v)) <= L * norm(u - v)), Eq(F(star), 0)]
monotone = Every([u, v], inner(F(u) - F(v), u - v) >= 0)
forward_step = always(Eq(x(k + 1), x(k) - eta * F(x(k))))
extragradient = [always(Eq(y(k), x(k) - eta * F(x(k)))), always(Eq(x(k + 1), x(k) - eta * F(y(k))))]
online_descent = [
    *projection,
    C(x(0)),
    Every([k, u], loss(k, u) >= loss(k, x(k)) + inner(g(k), u - x(k)), when=[k >= 0]),
    always(norm(g(k)) <= G),
    always(Eq(x(k + 1), P(x(k) - eta * g(k)))),
]
