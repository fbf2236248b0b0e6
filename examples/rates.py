"""Three rates of convergence, derived from their assumptions: shallowcheck verify examples/rates.py"""

from sympy import Eq, Function, Sum, sqrt, symbols

from theorems import (
    Claim,
    Every,
    Have,
    Theorem,
    convex,
    dirac,
    expectation,
    gradient,
    integrable,
    measures,
    minimises,
    norm,
    probability,
    smooth,
    vector_functions,
    vectors,
)

L, B, eta = symbols("L B eta", positive=True)
i, k = symbols("i k", integer=True)
f, t = Function("f"), Function("t")
x, y = vector_functions("x y")
star = vectors("x_star")

PROBLEM = [convex(f), smooth(f, L), minimises(star, f)]
gap = f(x(k)) - f(star)
R2 = norm(x(0) - star) ** 2


def onward(start, statement):
    return Every(k, statement, when=[k >= start])


DESCENT = onward(0, Eq(x(k + 1), x(k) - gradient(f, x(k)) / L))

descent = Claim(
    id="gradient-descent-rate",
    title="Gradient descent closes the gap like 1/k",
    theorem=Theorem(assume=[*PROBLEM, DESCENT], show=onward(1, gap <= L * R2 / (2 * k))),
    steps=[
        Have(
            "The energy never rises",
            onward(0, k * gap + L / 2 * norm(x(k) - star) ** 2 <= L / 2 * R2),
            induction=k,
        ),
    ],
    false_variants=[
        Theorem([*PROBLEM, DESCENT], onward(1, gap <= L * R2 / (2 * k**2)), title="It closes the gap like 1/k²"),
    ],
)

MOMENTUM = [
    Eq(t(1), 1),
    onward(1, Eq(t(k + 1), (1 + sqrt(1 + 4 * t(k) ** 2)) / 2)),
    Eq(y(1), x(0)),
    onward(1, Eq(x(k), y(k) - gradient(f, y(k)) / L)),
    onward(1, Eq(y(k + 1), x(k) + (t(k) - 1) / t(k + 1) * (x(k) - x(k - 1)))),
]
energy = 2 / L * t(k) ** 2 * gap + norm(t(k) * x(k) - (t(k) - 1) * x(k - 1) - star) ** 2

nesterov = Claim(
    id="nesterov-rate",
    title="Nesterov's method closes the gap like 1/k²",
    theorem=Theorem(assume=[*PROBLEM, *MOMENTUM], show=onward(1, gap <= 2 * L * R2 / (k + 1) ** 2)),
    steps=[
        Have("The weights grow linearly", onward(1, t(k) >= (k + 1) / 2), induction=k),
        Have("The weights telescope", onward(1, Eq(t(k + 1) ** 2 - t(k + 1), t(k) ** 2))),
        Have("The energy never rises", onward(1, energy <= R2), induction=k),
    ],
)

# G(u, ξ) is the stochastic gradient at u, a sample ξ has the law Q, and the iterate after k steps has the law P(k).
G = vector_functions("G")
u, xi, start = vectors("u xi x_0")
P, Q = measures("P Q")


def after(steps, quantity):
    return expectation(quantity, u, P(steps))


distance = norm(u - star) ** 2
next_distance = expectation(norm(u - eta * G(u, xi) - star) ** 2, xi, Q)
excess = f(u) - f(star)
mean_gaps = Sum(after(i, excess), (i, 0, k - 1))

stochastic = Claim(
    id="sgd-rate",
    title="Stochastic gradient descent closes the mean gap, up to its noise",
    theorem=Theorem(
        assume=[
            convex(f),
            probability(Q),
            Every(u, Eq(expectation(G(u, xi), xi, Q), gradient(f, u))),
            Every(u, expectation(norm(G(u, xi)) ** 2, xi, Q) <= B**2),
            onward(0, probability(P(k))),
            onward(0, integrable(f(u), u, P(k))),
            Eq(after(0, distance), expectation(distance, u, dirac(start))),
            # Each step draws a new sample.
            onward(0, Eq(after(k + 1, distance), after(k, next_distance))),
        ],
        show=onward(1, mean_gaps / k <= norm(start - star) ** 2 / (2 * eta * k) + eta * B**2 / 2),
    ),
    steps=[
        Have("One step from any point", Every(u, next_distance <= distance - 2 * eta * excess + eta**2 * B**2)),
        Have("The distance has a mean", onward(0, integrable(distance, u, P(k))), induction=k),
        Have("That mean is not negative", onward(0, after(k, distance) >= 0)),
        Have(
            "One step, on average",
            onward(0, after(k + 1, distance) <= after(k, distance) - 2 * eta * after(k, excess) + eta**2 * B**2),
        ),
        Have(
            "The steps telescope",
            onward(0, 2 * eta * mean_gaps + after(k, distance) <= norm(start - star) ** 2 + k * eta**2 * B**2),
            induction=k,
        ),
    ],
)
