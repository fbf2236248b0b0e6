"""The evaluator of the vocabulary of theorems, against values that calculus gives."""

import pytest
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Equivalent,
    Function,
    Implies,
    IndexedBase,
    Integral,
    Lambda,
    Limit,
    Max,
    Min,
    Not,
    Rational,
    Sum,
    Symbol,
    cos,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from checks.crosschecking.satisfaction import Truth, truth_in
from checks.crosschecking.structures import Structure, Unfit, vector
from theorems import Every, Some, convex, gradient, inner, norm, predicates, smooth, vector_functions, vectors
from theorems.symbolic.convexity import differentiable_at
from theorems.symbolic.measures import (
    dimension,
    dirac,
    independent,
    indicator,
    integrable,
    integral,
    measures,
    probability,
    same_law,
    volume,
)

u, v, w = vectors("u v w")
s, t = symbols("s t", real=True)
epsilon, delta = symbols("epsilon delta", positive=True)
k, n = symbols("k n", integer=True)
f, h = Function("f"), Function("h")
X, Y = vector_functions("X Y")
P, mu = measures("P mu")
C, A = predicates("C"), IndexedBase("A")
E1, E2 = vector(1, 0), vector(0, 1)

PLANE = Structure(
    2,
    {
        f: Lambda(u, inner(u, E1) ** 2 + 3 * inner(u, E2) ** 2),
        h: Lambda(t, t**3),
        X: Lambda(u, inner(u, E1) * E1),
        Y: Lambda(u, inner(u, E2) * E1),
        C: Lambda(u, norm(u) <= 1),
        A: Lambda((k, n), k + 10 * n),
        P: sum(dirac(vector(a, b)) for a in (0, 1) for b in (0, 1)) / 4,
        mu: Lambda(k, k * dirac(k * E1)),
        w: vector(3, 4),
    },
    candidates={delta: [epsilon / 1000]},
)


def holds(statement, structure=PLANE):
    truth, _ = truth_in(structure, statement)
    assert truth != Truth.UNKNOWN
    return truth > Truth.UNKNOWN


def assert_value(expression, value, structure=PLANE):
    assert holds(Eq(expression, value, evaluate=False), structure)
    assert not holds(Eq(expression, value * Rational(51, 50), evaluate=False), structure)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (norm(w) * dimension, 10),
        (gradient(f, w), vector(6, 24)),
        (gradient(Lambda(u, norm(u)), w), w / 5),
        (gradient(Lambda(u, norm(gradient(f, u)) ** 2), w), vector(24, 288)),
        (Sum(A[k, n], (k, 0, n), (n, 1, 2)), 84),
        (Sum(k * w, (k, 1, 3)), 6 * w),
        (Sum(1 / h(2) ** k, (k, 0, oo)), Rational(8, 7)),
        (Integral(f(t * w), (t, 0, 1)), 19),
        (Integral(Abs(h(t)), (t, -1, 2)), Rational(17, 4)),
        (Limit((h(1 + t) - 1) / t, t, 0), 3),
        (Limit(norm(w + E1 / n), n, oo), 5),
        (Derivative(h(t), t, 2).subs(t, 2), 12),
        (integral(u, u, P), (E1 + E2) / 2),
        (integral(f(u), u, 2 * P - Sum(mu(k), (k, 1, 2))), -5),
        (integral(integral(inner(u, v), v, P), u, P), Rational(1, 2)),
        (integral(indicator(C(u)), u, P), Rational(3, 4)),
    ],
    ids=str,
)
def test_values(expression, value):
    assert_value(expression, value)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (smooth(f, 6), smooth(f, Rational(59, 10))),
        (convex(f), convex(Lambda(u, f(u) - 2 * norm(u) ** 2))),
        (Every(u, f(u) <= 3, when=[C(u)]), Every(u, f(u) < 3, when=[C(u)])),
        (Some(u, Not(C(u))), Not(Every(u, f(u) >= 0))),
        (Every(u, Equivalent(C(u), C(-u))), Every(u, Equivalent(C(u), C(2 * u)))),
        (Every(epsilon, Some(delta, 500 * delta < epsilon)), Every(epsilon, Some(delta, 5000 * delta < epsilon))),
        (Every(t, Implies(t > 0, log(t) < t)), Every(t, log(t) < t)),
        (Every(w, Some(u, Eq(u, w))), Every(w, Eq(norm(w), 5))),
        (probability(P), probability(mu(2))),
        (independent(X, Y, P), independent(X, X, P)),
        (same_law(X, P, Y, P), same_law(X, P, X, mu(1))),
        (integrable(f(u), u, P), integrable(1 / norm(u - w), u, P)),
        (differentiable_at(Lambda(u, norm(u) ** 3), 0), differentiable_at(Lambda(u, norm(u)), 0)),
        (
            differentiable_at(Lambda(u, Abs(inner(u, E2))), w),
            differentiable_at(Lambda(u, Abs(inner(u, E2))), E1),
        ),
    ],
    ids=str,
)
def test_statements(true, false):
    assert holds(true)
    assert not holds(false)


def test_partial_derivatives_alone_are_no_gradient():
    flat_on_the_axes = Max(Min(inner(u, E1), -inner(u, E2)), -inner(u, E1) / 2 - Abs(inner(u, E2)) * 2)
    assert truth_in(PLANE, differentiable_at(Lambda(u, flat_on_the_axes), 0))[0] <= Truth.UNKNOWN


def test_a_property_fails_where_its_definition_has_no_value():
    assert truth_in(Structure(), Not(differentiable_at(Lambda(u, norm(u)), 0)))[0] == Truth.TRUE


def test_a_value_captures_no_bound_symbol():
    structure = Structure(1, {h: Lambda(t, Sum(t * k, (k, 1, 2)))})
    assert_value(Sum(h(k), (k, 1, 3)), 18, structure)


GAUSSIAN = exp(-(norm(u) ** 2) / 2)


@pytest.mark.parametrize(
    ("size", "integrand", "value"),
    [
        *((size, GAUSSIAN, (2 * pi) ** Rational(size, 2)) for size in (1, 2, 3)),
        (1, 1 / (1 + norm(u) ** 2), pi),
        (1, (1 + norm(u)) ** Rational(-11, 10), 20),
        (1, exp(-norm(u)) / sqrt(norm(u)), 2 * sqrt(pi)),
        (1, cos(inner(u, vector(1))) / (1 + norm(u) ** 2) ** 2, pi / exp(1)),
        (1, integral(exp(-(norm(u - v) ** 2) - norm(v) ** 2), v, volume), pi),
        (1, Integral(t * GAUSSIAN, (t, 0, norm(u))), sqrt(pi / 2)),
        (2, (1 + norm(u) ** 2) ** Rational(-3, 2), 2 * pi),
        (2, cos(inner(u, vector(1, 1))) * GAUSSIAN, 2 * pi / exp(1)),
        (2, u * exp(-(norm(u - E1) ** 2)), pi * E1),
        (2, Sum(k * GAUSSIAN, (k, 1, 2)), 6 * pi),
        (2, norm(gradient(Lambda(u, GAUSSIAN), u)) ** 2, pi),
        (3, 1 / (1 + norm(u) ** 2) ** 2, pi**2),
        (3, indicator(norm(u) <= 2), 32 * pi / 3),
    ],
    ids=str,
)
def test_integrals_against_volume(size, integrand, value):
    assert_value(integral(integrand, u, volume), value, Structure(size))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_divergence_is_recognised(size):
    space, r = Structure(size), norm(u)
    assert holds(integrable((1 + r) ** (-size - Rational(1, 4)), u, volume), space)
    assert holds(integrable(exp(r) * GAUSSIAN, u, volume), space)
    for integrand in (1, exp(r), (1 + r) ** -size, u / (1 + r) ** (size + 1), indicator(r > 0) * GAUSSIAN / r**size):
        assert not holds(integrable(integrand, u, volume), space)
    for integrand in (1 / ((2 + r) ** size * log(2 + r)), sin(r) / (1 + r) ** size):
        assert truth_in(space, integrable(integrand, u, volume))[0] <= Truth.UNKNOWN


def test_only_a_definite_instance_is_certain():
    assert truth_in(PLANE, Every(k, h(k) < 100)) == (Truth.FALSE, {"k": "5"})
    assert truth_in(PLANE, Every(k, h(k) < 10**6))[0] == Truth.LIKELY
    assert truth_in(PLANE, And(f(w) > 0, Some(k, h(k) > 100)))[0] == Truth.TRUE
    assert truth_in(PLANE, Some(k, h(k) > 10**6))[0] == Truth.UNLIKELY
    assert truth_in(PLANE, sqrt(f(w)) * sqrt(f(w) + 1) > sqrt(57 * 58))[0] == Truth.UNLIKELY


@pytest.mark.parametrize("values", [{}, {epsilon: 0}, {epsilon: norm(vector(1, 1))}, {Symbol("epsilon"): 1}], ids=str)
def test_a_missing_or_impossible_value_is_refused(values):
    with pytest.raises(Unfit):
        truth_in(Structure(1, values), epsilon < 5)
