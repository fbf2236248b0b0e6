"""Rules used backwards and sums compared term by term, with near misses that must not follow."""

import pytest
from sympy import Eq, Function, Lambda, Sum, symbols

from tests.theorems.deriving import follows
from theorems import Claim, Every, Theorem, indicator, vector_functions
from theorems.symbolic.calculus import has_derivative

f, g, h = symbols("f g h", cls=Function)
X = vector_functions("X")
t = symbols("t", real=True)
i, j, k = symbols("i j k", integer=True)
n = symbols("n", integer=True, positive=True)


def total(term, index=i):
    return Sum(term, (index, 1, n))


def each(statement, start=1):
    return Every(i, statement, when=[i >= start, i <= n])


def rate(function, index, slope):
    return has_derivative(Lambda(t, function(index, t)), 0, slope)


RULE = Every(k, rate(g, k + 1, 2 * k), when=[k >= 0, rate(f, k, k)])
PICKED = Eq(X(k), total(indicator(Eq(k, i)) * X(i)))

# Each has its assumptions, weaker ones, and a conclusion that follows only from the first.
CASES = {
    "a rule, backwards": ([RULE, each(rate(f, i, i))], [RULE, each(rate(f, i, i), 2)], rate(g, n + 1, 2 * n)),
    "equal terms": ([each(Eq(f(i), g(i)))], [each(Eq(f(i), g(i)), 2)], Eq(total(f(i) * h(i)), total(g(i) * h(i)))),
    "smaller terms": ([each(f(i) <= g(i))], [each(f(i) <= g(i), 2)], total(f(i)) <= total(g(i))),
    "zero terms": ([each(Eq(f(i), 0))], [each(Eq(f(i), 0), 2)], Eq(total(f(i) * h(i)), 0)),
    "squares of sums": ([each(h(i) >= 0)], [each(h(i) >= -1)], total(h(i) * total(f(i, j), j) ** 2) >= 0),
    "one term": ([k >= 1, k <= n], [k >= 0, k <= n], PICKED),
}


def is_derived(assume, show):
    return follows(Claim("case", "A case", theorem=Theorem(assume, show)), show)


@pytest.mark.parametrize("name", CASES)
def test_it_follows(name):
    assume, _, show = CASES[name]
    assert is_derived(assume, show)


@pytest.mark.parametrize("name", CASES)
def test_it_does_not_follow_from_less(name):
    _, assume, show = CASES[name]
    assert not is_derived(assume, show)
