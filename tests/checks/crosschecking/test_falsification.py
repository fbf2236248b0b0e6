"""The evaluator raises no alarm on what is true, and notices most of what is false."""

import os
import runpy
from itertools import islice
from pathlib import Path

import pytest
import sympy as sp
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Heaviside,
    Implies,
    Integral,
    Limit,
    Max,
    Ne,
    Not,
    Or,
    Piecewise,
    Rational,
    Subs,
    Sum,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from checks.crosschecking import falsification, falsified_at, induction_falsification
from checks.verifying.as_typed import as_typed
from checks.verifying.catalogue import built_in_claims
from tests.checks.deciding.generated import FAMILIES, cases, statements
from theorems import ForAll, Induction, inner, norm, vectors

ANY_SLOPE = sp.Function("σ′")
ANY_ACTIVATION = sp.Function("σ", fdiff=lambda applied, _: ANY_SLOPE(*applied.args))
x, y, z, t, c = sp.symbols("x y z t c", real=True)
p = sp.Symbol("p", positive=True)
i, j, k = sp.symbols("i j k", integer=True)
n, m = sp.symbols("n m", integer=True, positive=True)
W, X = sp.IndexedBase("W", real=True), sp.IndexedBase("X", real=True)
P = sp.IndexedBase("P", positive=True)
f, h, positive = sp.Function("f"), sp.Function("h"), sp.Function("g", positive=True)
u, v, w = vectors("u v w")
rows, columns = (i, 1, n), (j, 1, n)


class Smooth(sp.Function):
    def fdiff(self, argindex=1):
        return f(*self.args)


with as_typed():
    CORPUS = runpy.run_path(str(Path(__file__).parents[1] / "deciding" / "corpus.py"))

    # True, or without an agreed meaning.
    NO_ALARM = {
        "a narrow bump": (
            Integral(1 + exp(-(10**12) * (x - Rational(3, 7)) ** 2), (x, 0, 1)) > 1 + Rational(1, 10**6),
        ),
        "a distant bump": (
            Integral(exp(-(x**2)) + exp(-64 * (x - 50) ** 2), (x, -oo, oo)) > sqrt(pi) + Rational(1, 9),
        ),
        "a narrow window": (
            Integral(Piecewise((1, Abs(x - Rational(3, 7)) < Rational(1, 99)), (0, True)), (x, 0, 9)) > 0,
        ),
        "a window without a kink": (Integral(Heaviside(Rational(1, 100) - (x - 50) ** 2), (x, 0, oo)) > 0,),
        "a removable pole": (Integral(sin(x) / x, (x, -1, 1)) > 0,),
        "an integrable pole": (Eq(Integral(1 / sqrt(Abs(x)), (x, -1, 1)), 4),),
        "a slow integral": (Integral(log(x) ** 3 / x ** Rational(101, 100), (x, 1, oo)) < oo,),
        "a slower one": (Integral(1 / (x * log(x) ** 2), (x, 2, oo)) < oo,),
        "a slow series": (Sum(log(k) / k ** Rational(101, 100), (k, 1, oo)) < oo,),
        "a slow divergence": (Eq(Sum(1 / (k * log(k)), (k, 2, oo)), oo),),
        "a late term": (Eq(Sum(sp.KroneckerDelta(k, 90), (k, 0, oo)), 1),),
        "late growth": (Eq(Sum(Max(0, log(log(k)) - 5), (k, 2, oo)), oo),),
        "a late switch": (Eq(Limit(Max(log(log(x)), 5), x, oo), oo),),
        "a late step": (Eq(Limit(sp.floor(log(log(x)) / 9), x, oo), oo),),
        "a late domain": (Eq(Limit(sqrt(log(log(x)) - 5), x, oo), oo),),
        "a late turn": (Eq(Limit(log(x) ** 3 / x ** Rational(1, 100), x, oo), 0),),
        "a late rise": (Eq(Limit(exp(-exp(100 - log(x))) + 1, x, oo), 2),),
        "a late sigmoid": (Eq(Limit(sp.tanh(log(x) - 120), x, oo), 1),),
        "a late erf": (Eq(Limit(sp.erf(log(log(x)) - 20), x, oo), 1),),
        "a place beside a pole": (Limit(1 / x, x, exp(-200)) < oo,),
        "an end beside a pole": (Integral(1 / x, (x, exp(-2000), 1)) < oo,),
        "a phase with no value elsewhere": (Integral(sin(sqrt(x - 5)) / x**2, (x, 6, oo)) < oo,),
        "a constant fdiff": (Eq(Derivative(sp.Function("line", fdiff=lambda *_: 1)(x), x), 1),),
        "a slow limit": (Eq(Limit(1 / log(x), x, oo), 0),),
        "a limit over the integers": (Eq(Limit(sin(pi * n), n, oo), 0),),
        "a near kink": (Eq(Subs(Derivative(Max(x, exp(-900)), x), x, 0), 0),),
        "a smooth join": (Eq(Derivative(x * Abs(x), x), 2 * Abs(x)),),
        "a wild join": (Eq(Subs(Derivative(Piecewise((x**2 * sin(1 / x), Ne(x, 0)), (0, True)), x), x, 0), 0),),
        "a moving jump": (Eq(Derivative(Integral(Heaviside(x - t), (t, -9, 9)), x), 1), Abs(x) < 9),
        "a moving end": (Eq(Derivative(Integral(exp(-(t**2)), (t, 0, x)), x), exp(-(x**2))),),
        "an fdiff": (Eq(Derivative(ANY_ACTIVATION(x**2), x), 2 * x * ANY_SLOPE(x**2)),),
        "a subclass's fdiff": (Eq(Derivative(Smooth(x), (x, 2)), Derivative(f(x), x)),),
        "one function at equal irrationals": (Eq(f(log(4)), f(log(2) + log(6) - log(3))),),
        "an integrable function": (Integral(f(x) ** 2, (x, -oo, oo)) < oo,),
        "a summable array": (Sum(X[i] ** 2, (i, 1, oo)) >= 0,),
        "assumptions": (And(P[i] > 0, positive(x) > 0, Integral(positive(t), (t, 0, 1)) > 0),),
        "a backward sum": (Eq(Sum(i, (i, 1, k)), k * (k + 1) / 2),),
        "an undefined condition": (Piecewise((1, log(x) > 0), (2, True)) > 0,),
        "an undefined premise": (And(Implies(log(x) > 0, x > 1), Implies(sqrt(x) > 1, x > 1)),),
        "infinite arithmetic": (Eq(Limit(x**2, x, oo) - Limit(x, x, oo), 0),),
        "a binomial elsewhere": (sp.binomial(n, -p) > 5, p >= 1),
        "a complex symbol": (Eq(sqrt(sp.Symbol("s", complex=True)) ** 4, 7),),
        "an unknown construct": (sp.besselj(0, x) > 2,),
        "hypotheses that nothing meets": (x > x, Eq(y, sqrt(2)), Eq(y, sqrt(2) + exp(-900))),
    }

    FALSE = {
        "rows for columns": (Eq(Sum(Sum(W[i, j], columns) ** 2, rows), Sum(Sum(W[j, i], columns) ** 2, rows)),),
        "a kink in an entry": (Eq(Derivative(Max(0, X[i]), X[j]), Heaviside(X[i]) * sp.KroneckerDelta(i, j)),),
        "a kink at a jump": (Eq(Derivative(sp.floor(x), x), 0),),
        "one side only": (Derivative(sqrt(x) ** 3, x) >= 0, x >= 0),
        "no curvature": (Derivative(Max(0, x) ** 2, (x, 2)) >= 0,),
        "a limit at one point": (Eq(Limit(1 / (1 + n * (x - 5) ** 2), n, oo), 0),),
        "two sides that differ": (Eq(Limit(Abs(x) / x, x, 0, "+-"), 1),),
        "a limit over the reals": (Eq(Limit((-1) ** (2 * x), x, oo), 1),),
        "a series at the end": (Eq(Sum((p / 2) ** k - (p / 2) ** (k + 1), (k, 0, oo)), 1), p <= 2),
        "a divergent series": (Sum(1 / k, (k, 1, oo)) < oo,),
        "a divergent integral": (Integral(1 / x, (x, 0, 1)) < oo,),
        "a small integral": (Eq(Integral(Rational(1, 10**12) / (x**2 + p), (x, 0, 1)), 0),),
        "a bound symbol's range": (Eq(Integral(Abs(p), (p, -1, 1)), 0),),
        "partial derivatives": (
            Eq(Subs(Derivative(f(x, y), x), (x, y), (0, 0)), Subs(Derivative(f(x, y), y), (x, y), (0, 0))),
        ),
        "a wrong fdiff": (Eq(Derivative(ANY_ACTIVATION(2 * x), x), ANY_SLOPE(2 * x)),),
        "a subclass's wrong fdiff": (Eq(Derivative(Smooth(2 * x), x), f(2 * x)),),
        "an undefined part": (Or(Eq(f(x / z), f(0)), Eq(f(0), f(1))), Eq(x, 0)),
        "an undefined negation": (Not(sqrt(x) < 0),),
        "sizes": (2 / (n * m) > 1,),
        "under an irrational equation": (y < t, Eq(y, (1 + sqrt(1 + 4 * t**2)) / 2)),
        "under an equation of vectors": (norm(w) <= norm(u), Eq(w, u - v / p)),
        "under orthogonality": (Eq(norm(u + v), norm(u) + norm(v)), Eq(inner(u, v), 0)),
        "under a recurrence": (f(k + 2) <= f(k), f(k + 1) <= f(k)),
    }

    # Each is (statement, start, *given).
    TRUE_INDUCTIONS = {
        "a fall that cannot last": (c <= 0, 0, h(k) >= 0, h(k + 1) <= h(k) - c / 1000),
        "a bound on the index": (h(k) > h(k), 0, k <= 1000),
        "a bound that a sum will pass": (c <= 0, 0, Eq(h(0), 0), Eq(h(k + 1), h(k) + c), h(k) <= 1000),
    }
    FALSE_INDUCTIONS = {
        "a wrong sum": (Eq(h(k), k**2), 0, Eq(h(0), 0), Eq(h(k + 1), h(k) + k + 1)),
        "too fast a rate": (h(k) <= p / k**2, 1, h(1) <= p, h(k) >= 0, h(k + 1) <= h(k) / 2),
        "an irrational recurrence": (h(k) >= k, 1, Eq(h(1), 1), Eq(h(k + 1), (1 + sqrt(1 + 4 * h(k) ** 2)) / 2)),
    }
    BELOW_ITS_ASSUMPTION = Eq(Max(n, 1) + f(n), n + 1)


@pytest.mark.parametrize("name", NO_ALARM)
def test_no_alarm_where_samples_mislead(name):
    statement, *given = NO_ALARM[name]
    assert statement.args
    assert falsification(statement, given, points=200) is None


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_falsified(name):
    statement, *given = FALSE[name]
    assert statement.args
    assert falsification(statement, given) is not None


def test_no_alarm_on_the_true_lemmas():
    assert [name for name, (claim, *given) in CORPUS["TRUE"].items() if falsification(claim, given) is not None] == []


def found(step):
    if isinstance(step, Induction):
        return induction_falsification(step.statement, step.given, step.on, step.start)
    return falsification(step.statement, step.given)


def test_no_alarm_on_the_built_in_steps_and_many_on_their_false_variants():
    def decided(steps):
        return [step for step in steps if isinstance(step, ForAll | Induction)]

    steps = decided(step for claim in built_in_claims() for step in claim.steps)
    variants = decided(step for claim in built_in_claims() for step in claim.false_variants)
    assert [step.title for step in steps if found(step) is not None] == []
    assert sum(found(step) is not None for step in variants) >= 0.75 * len(variants) > 0


@pytest.mark.parametrize("count", [100_000 if os.environ.get("SHALLOWCHECK_LONG") else 1500])
def test_generated_truths_pass_and_near_misses_of_every_family_are_caught(count):
    outcomes = [(case, falsification(case.statement, case.given)) for case in islice(cases(0), count)]
    assert [(case, values) for case, values in outcomes if case.label == "true" and values is not None] == []
    for family in FAMILIES:
        misses = [values for case, values in outcomes if (case.label, case.family) == ("near miss", family.__name__)]
        assert sum(values is not None for values in misses) > len(misses) / 2, family.__name__


def test_the_generator_repeats_itself_and_little_else():
    def spelled(part):
        return (part.func, *map(spelled, part.args)) if part.args else part

    first, again = (
        [tuple(map(spelled, (statement, *given))) for statement, given in islice(statements(1), 1000)] for _ in range(2)
    )
    assert first == again
    assert len(set(first)) > 950


@pytest.mark.parametrize("name", [*TRUE_INDUCTIONS, *FALSE_INDUCTIONS])
def test_inductions(name):
    statement, start, *given = (TRUE_INDUCTIONS | FALSE_INDUCTIONS)[name]
    assert (induction_falsification(statement, given, k, start, points=60) is None) == (name in TRUE_INDUCTIONS)


def test_an_inductions_index_takes_its_whole_range():
    assert induction_falsification(BELOW_ITS_ASSUMPTION, [Eq(f(n), 1)], n, 0)["n"] == "0"


def test_the_work_is_bounded():
    assert falsification(sp.Lt(Sum(W[i, j], (i, 1, 10**4), (j, 1, 10**4)) ** 2, 0, evaluate=False)) is None
    assert falsification(sp.Lt(sp.Pow(9, sp.Pow(9, 9**9 * n)), 0, evaluate=False)) is None


@pytest.mark.parametrize(
    ("statement", "given", "values", "expected"),
    [
        (x > 1, [], {"x": sp.S.One}, True),
        (x > 1, [], {"x": sqrt(2)}, False),
        (x > 1, [x > 0], {"x": sp.S.Zero}, False),
        (p > 1, [], {"p": sp.S.Zero}, False),
        (log(x) > 1, [], {"x": -pi}, True),
        (x > 2, [], {"x": sp.CRootOf(x**5 - x - 1, 0)}, True),
        (Ne(x**2, 2), [], {"x": sqrt(2)}, None),
        (x > y, [], {"x": sp.S.One}, None),
        (Sum(X[i], rows) > 0, [], {"n": sp.S(2), "X[1]": sp.S.One, "X[2]": -sp.S.One}, True),
        (inner(u, v) > 0, [], {"u": (1,), "v": (0, 0, 1)}, True),
    ],
)
def test_one_point(statement, given, values, expected):
    assert falsified_at(statement, given, values) is expected
