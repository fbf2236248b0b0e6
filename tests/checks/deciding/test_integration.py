"""Integrals against a measure: what follows from the pointwise facts, and near misses that must not."""

import pytest
from sympy import Abs, Eq, Function, Max, Not, Sum, exp, symbols

from tests.theorems.deriving import follows
from theorems import (
    Claim,
    Every,
    Theorem,
    inner,
    integrable,
    integral,
    measures,
    norm,
    probability,
    vector_functions,
    vectors,
)

mu, nu = measures("mu nu")
w, v, z = vectors("w v z")
X, Y, Z = vector_functions("X Y Z")
f, g, h = symbols("f g h", cls=Function)
a, b = symbols("a b", real=True)
i, j, k = symbols("i j k", integer=True)
n = symbols("n", integer=True, positive=True)


def mean(body, measure=mu):
    return integral(body, w, measure)


def exist(*bodies, measure=mu):
    return [integrable(body, w, measure) for body in bodies]


def each(statement, *indices):
    return Every(indices, statement, when=[bound for index in indices for bound in (index >= 1, index <= n)])


def total(term, *indices):
    return Sum(term, *((index, 1, n) for index in indices))


LAW = probability(mu)
F, G, H = f(w), g(w), h(w)
MOMENTS = [LAW, *exist(X(w), norm(X(w)) ** 2)]
TERMS = [each(*exist(f(i, w)), i)]
PRODUCTS = [each(*exist(inner(X(i, w), X(j, w))), i, j)]
NOISY_STEP = [
    LAW,
    Every([k, w], Eq(Z(k + 1, w), Z(k, w) - a * Y(k, w))),
    *(Every(k, exists) for exists in exist(norm(Z(k, w)) ** 2, norm(Y(k, w)) ** 2, inner(Z(k, w), Y(k, w)))),
    Every(k, mean(inner(Z(k, w), Y(k, w))) >= 0),
    Every(k, mean(norm(Y(k, w)) ** 2) <= b),
    a >= 0,
]

TRUE = {
    "a combination exists": (exist(F, G), *exist(a * F - G / 2)),
    "a constant exists under a finite mass": (exist(F, 1), *exist(F + a)),
    "a part exists": (exist(F + G, G), *exist(F)),
    "a multiple can be divided": ([*exist(a * F), a > 0], *exist(F)),
    "a multiple does not exist either": ([Not(*exist(F))], Not(*exist(2 * F))),
    "linearity": (exist(F, G), Eq(mean(a * F + b * G), a * mean(F) + b * mean(G))),
    "linearity in vectors": (exist(X(w), Y(w)), Eq(mean(a * X(w) - Y(w)), a * mean(X(w)) - mean(Y(w)))),
    "a constant vector": ([LAW, *exist(X(w), F)], Eq(mean(X(w) + v + F * z), mean(X(w)) + v + mean(F) * z)),
    "zero": ([], Eq(mean(0), 0)),
    "an inner product": (exist(X(w)), Eq(mean(inner(v + z, X(w))), inner(mean(X(w)), v + z))),
    "the variance": (MOMENTS, Eq(mean(norm(X(w) - mean(X(w))) ** 2), mean(norm(X(w)) ** 2) - norm(mean(X(w))) ** 2)),
    "the second moment from the variance": (
        [LAW, *exist(X(w)), Eq(mean(X(w)), v), mean(norm(X(w) - v) ** 2) <= a],
        mean(norm(X(w)) ** 2) <= a + norm(v) ** 2,
    ),
    "a sum": (TERMS, Eq(mean(total(f(i, w), i) / n), total(mean(f(i, w)), i) / n)),
    "a sum with a constant": ([LAW, *TERMS], Eq(mean(total(f(i, w) + a, i)), total(mean(f(i, w)), i) + n * a)),
    "a sum of vectors": ([each(Eq(mean(X(i, w)), v), i)], Eq(mean(total(X(i, w), i) / n), v)),
    "a double sum": (PRODUCTS, Eq(mean(norm(total(X(i, w), i)) ** 2), total(mean(inner(X(i, w), X(j, w))), i, j))),
    "the square of a sum": ([each(*exist(f(i, w) * f(j, w)), i, j)], *exist(total(f(i, w), i) ** 2)),
    "a definition": ([*exist(F, G), Every(w, Eq(H, F + 2 * G))], Eq(mean(H), mean(F) + 2 * mean(G))),
    "a definition in a square": ([LAW, *exist(F, F**2), Every(w, Eq(H, F + 1))], *exist(H**2)),
    "equal by a sign": ([*exist(F), Every(w, F >= 0)], Eq(mean(Abs(F)), mean(F))),
    "equal by cases": ([*exist(F), Every(w, F >= G)], *exist(Max(F, G))),
    "order": ([*exist(F, G), Every(w, F <= G)], mean(F) <= mean(G)),
    "order, onward": ([*exist(F), mean(G) <= a, Every(w, F <= 2 * G)], mean(F) <= 2 * a),
    "order that is derived, onward": ([*exist(F * G), mean(F**2 + G**2) <= a], 2 * mean(F * G) <= a),
    "a square": (exist(F**2), mean(F**2) >= 0),
    "a bound": ([*MOMENTS, Every(w, norm(X(w)) <= a)], mean(norm(X(w)) ** 2) <= a**2),
    "a bound over a mass": ([Eq(mean(1), 2), *exist(F), Every(w, Abs(F) <= 1)], mean(F) <= 2),
    "a tangent": ([LAW, *exist(F, exp(F))], mean(exp(F)) >= 1 + mean(F)),
    "an inner product in a bound": (MOMENTS, 2 * inner(mean(X(w)), v) <= mean(norm(X(w)) ** 2) + norm(v) ** 2),
    "a family of measures": (
        [Every(k, each_one) for each_one in exist(F, G, measure=mu(k))],
        Eq(mean(F + G, mu(n)), mean(F, mu(n)) + mean(G, mu(n))),
    ),
    "a noisy step": (NOISY_STEP, Every(k, mean(norm(Z(k + 1, w)) ** 2) <= mean(norm(Z(k, w)) ** 2) + a**2 * b)),
}

NOT_TRUE = {
    "a constant under any mass": (exist(F), *exist(F + 1)),
    "the parts of a sum": (exist(F + G), Eq(mean(F + G), mean(F) + mean(G))),
    "a multiple by what may be zero": (exist(a * F), *exist(F)),
    "a sum of two that do not exist": ([Not(*exist(F)), Not(*exist(G))], Not(*exist(F + G))),
    "a product": (exist(F, G), *exist(F * G)),
    "another measure": (exist(F), *exist(2 * F, measure=nu)),
    "another measure of the family": (exist(F, measure=mu(1)), *exist(2 * F, measure=mu(2))),
    "what is bounded but may not be measurable": ([LAW, Every(w, Abs(F) <= 1)], mean(F) <= 1),
    "what is undefined somewhere": (exist(F), *exist(F + 1 / G - (1 + G) / G + 1)),
    "a constant under a mass that is not 1": (exist(F, 1), Eq(mean(F + 1), mean(F) + 1)),
    "a bound under a mass of 2": ([Eq(mean(1), 2), *exist(F), Every(w, Abs(F) <= 1)], mean(F) <= 1),
    "a strict order under no mass": ([*exist(F, G), Every(w, F < G)], mean(F) < mean(G)),
    "order at one point": ([*exist(F, G), f(v) <= g(v)], mean(F) <= mean(G)),
    "a term beyond the range": (TERMS, *exist(Sum(f(i, w), (i, 1, n + 1)))),
    "the mean of a square": ([LAW, *exist(F, F**2)], Eq(mean(F**2), mean(F) ** 2)),
    "a moving vector": (exist(X(w), Y(w)), *exist(inner(X(w), Y(w)))),
    "no sign": (exist(F), Eq(mean(Abs(F)), mean(F))),
    "a step with no noise": (NOISY_STEP, Every(k, mean(norm(Z(k + 1, w)) ** 2) <= mean(norm(Z(k, w)) ** 2))),
}


def is_derived(assume, show):
    return follows(Claim("case", "A case", theorem=Theorem(assume, show)), show)


@pytest.mark.parametrize("name", TRUE)
def test_it_is_derived(name):
    assert is_derived(*TRUE[name])


@pytest.mark.parametrize("name", NOT_TRUE)
def test_a_near_miss_is_not(name):
    assert not is_derived(*NOT_TRUE[name])
