import pytest
from sympy import Abs, And, Eq, Implies, Lambda, Rational, Sum

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import Every, gradient, inner, norm
from theorems.classical import calculus as cited
from theorems.classical.calculus import a, b, delta, epsilon, f, f_slope, g, g_slope, h, j, n, offset, p, t, v, x, y
from theorems.symbolic.calculus import has_derivative


def concluding(citation, conclusion):
    return Implies(citation.statement.args[0], conclusion)


def composed(outer, slope):
    values = {f: Lambda(t, outer), g: Lambda(t, 2 * t), h: Lambda(t, outer.subs(t, 2 * t))}
    return Structure(1, {**values, x: 1, y: 2, a: 2, b: slope})


def products(count):
    """t + Σ (jt)·t² at t = 2."""
    values = {f: Lambda((j, t), j * t), g: Lambda((j, t), t**2), f_slope: Lambda(j, j), g_slope: Lambda(j, 4)}
    total = Lambda(t, t + sum(range(count + 1)) * t**3)
    return Structure(1, {**values, h: total, offset: Lambda(t, t), n: count, x: 2, a: 1})


CASES = [
    Case(
        cited.CONSTANT_RULE,
        twin=Implies(Eq(h(x), y), has_derivative(h, x, 0)),
        models=[Structure(1, {h: Lambda(t, value), x: 3, y: 3}) for value in (3, t)],
    ),
    Case(
        cited.CHAIN_RULE,
        twin=concluding(cited.CHAIN_RULE, has_derivative(h, x, b)),
        models=[composed(t**3, 12), composed(Abs(t), 1), composed(Abs(t - 2), 0)],
    ),
    Case(
        cited.SUM_AND_PRODUCT_RULES,
        twin=concluding(cited.SUM_AND_PRODUCT_RULES, has_derivative(h, x, a + Sum(f_slope(j) * g_slope(j), (j, 1, n)))),
        models=[products(0), products(1), products(3)],
    ),
    Case(
        cited.FIRST_ORDER_TAYLOR,
        twin=concluding(
            cited.FIRST_ORDER_TAYLOR, Every(v, Abs(f(p + v) - f(p) - inner(gradient(f, p), v)) <= epsilon * norm(v))
        ),
        models=[
            Structure(2, {f: Lambda(v, function), p: point, epsilon: Rational(1, 2)}, candidates={delta: [epsilon / 2]})
            for function, point in [(norm(v) ** 2, vector(1, 2)), (norm(v), vector(0, 0))]
        ],
    ),
    Case(
        cited.GRADIENT_OF_A_SUM,
        twin=Implies(And(n >= 0), cited.GRADIENT_OF_A_SUM.statement.args[1]),
        models=[
            Structure(2, {g: Lambda((j, v), j * norm(v) ** 2), n: 3, p: vector(1, -1)}),
            Structure(1, {g: Lambda((j, v), (-1) ** j * norm(v)), n: 2, p: vector(0)}),
        ],
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
