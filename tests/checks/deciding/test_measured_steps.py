from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import strategies as st
from sympy import (
    Abs,
    Derivative,
    Eq,
    Function,
    Gt,
    IndexedBase,
    Integral,
    Lambda,
    Limit,
    Rational,
    Subs,
    Sum,
    Symbol,
    exp,
    oo,
    sqrt,
    symbols,
)

from checks.deciding.steps import decide
from theorems import Agrees, Cited, Expectation, ForEach, ForRandom, norm, vectors
from theorems.proof.rounding import UNIT_ROUNDOFF

x, y, z, mean = symbols("x y z mean")


def each(statement, *instances):
    return decide(ForEach("instances", statement, lambda: instances))


def test_every_entry_of_every_instance_is_checked():
    found = each(Eq(x**2, y), {x: [1, 2], y: [1, 4]}, {x: Fraction(1, 3), y: Rational(1, 9)})
    assert (found.status, found.evidence, found.cases) == ("verified", "exact", 3)
    wrong = each(Eq(x**2, y), {x: [1, 2], y: [1, 5], "name": "second"})
    assert wrong.counterexample == {"name": "second", "entry": "[1]", "x": "2", "y": "5"}


def test_balls_certify():
    assert each(exp(x) < 3, {x: arb(1, 0.01)}).evidence == "certified"


def test_symbols_that_remain_are_universal():
    assert each(Eq(x**2, y), {x: z + 1, y: z**2 + 2 * z + 1}).status == "verified"
    assert each(Eq(x**2, y), {x: z + 1, y: z**2 + 1}).status == "refuted"
    assert each(Eq(x * y, 1), {x: z, y: 1 / z}).status == "refuted"


ENTRY, CALL = IndexedBase("a")[1], Function("f")(x)


@pytest.mark.parametrize(
    ("operator", "instance", "right", "if_constant"),
    [
        (Derivative(y, x), {y: x**2}, 2 * x, 0),
        (Derivative(y**2, x), {y: x**2 + z}, 4 * x * (x**2 + z), 0),
        (Derivative(y, ENTRY), {y: ENTRY**2}, 2 * ENTRY, 0),
        (Derivative(ENTRY, x), {ENTRY: x**3}, 3 * x**2, 0),
        (Derivative(CALL, x), {CALL: x**3}, 3 * x**2, 0),
        (Integral(y * z, (x, -1, 1)), {y: x, z: 3 * x}, 2, None),
        (Integral(y * Derivative(y, x), (x, 0, 1)), {y: x**2}, Rational(1, 2), 0),
        (Sum(y, (x, 1, 3)), {y: x**2}, 1 + 4 + 9, None),
        (Limit(y, x, 0), {y: (x**2 + x) / x}, 1, None),
        (Subs(y, x, 3), {y: x**2}, 9, x**2),
    ],
    ids=str,
)
def test_a_value_is_read_where_its_key_stands(operator, instance, right, if_constant):
    assert each(Eq(operator, right, evaluate=False), instance).status == "verified"
    wrong = right + 1 if if_constant is None else if_constant
    assert each(Eq(operator, wrong, evaluate=False), instance).status == "refuted"


@pytest.mark.parametrize(
    ("statement", "instance"),
    [
        (Eq(Integral(x * y, (x, 0, 1)), x / 2), {y: x}),
        (Eq(Integral(x * y, (x, 0, 1)), z), {y: x, z: x / 2}),
        (Eq(Integral(y, (x, 0, 1)), Rational(1, 2)), {y: x, x: 2}),
        (Eq(Integral(y, (x, 0, 1)), Rational(1, 2)), {y: Symbol("x", real=True)}),
        (Eq(Derivative(Sum(ENTRY.base[z], (z, 1, 1)), x), 0), {ENTRY: x}),
        (Eq(Derivative(y, x), ENTRY), {y: x * ENTRY, ENTRY: ENTRY + 1}),
    ],
    ids=str,
)
def test_a_value_whose_symbol_may_be_free_or_bound_is_undecided(statement, instance):
    assert each(statement, instance).status == "undecided"


@pytest.mark.parametrize("instances", [[], [{x: []}], [{x: 0.5}], [{x: arb(1, 1)}], [{x: None}]], ids=str)
def test_no_instance_a_float_or_a_wide_ball_is_no_evidence(instances):
    assert each(x < 1, *instances).status == "undecided"


def test_code_that_raises_is_undecided():
    found = decide(ForEach("instances", x < 1, lambda: [{x: 1 // 0}]))
    assert found.status == "undecided"
    assert "ZeroDivisionError" in found.detail


def test_a_random_test_shrinks_its_counterexample():
    step = ForRandom("small", x < 100, cases=st.integers(0, 1000), measure=lambda case: {x: case})
    assert decide(step).counterexample == {"case": "100", "x": "100"}


def test_a_float_that_is_not_finite_fails():
    for value in (np.nan, np.inf):
        step = ForRandom("near", Abs(x - 1) < 1, cases=st.just(value), measure=lambda case: {x: case})
        assert decide(step).status == "refuted"


def root_step(implementation):
    return Agrees("root", implementation, sqrt(x), over={x: st.floats(0, 1e300)}, within=UNIT_ROUNDOFF * sqrt(x))


def test_agreement_is_judged_to_the_last_bit():
    assert decide(root_step(np.sqrt)).evidence == "tested"
    assert decide(root_step(lambda values: np.sqrt(values) * (1 + 1e-15))).status == "refuted"


def test_agreement_is_judged_on_arrays_too():
    assert decide(root_step(lambda values: np.sqrt(np.flip(values)))).status == "refuted"


def uniform(statement, draws=100_000, between=(0, 1)):
    def draw(rng, count):
        return rng.random(count)

    return decide(Expectation("mean", statement, mean=mean, draw=draw, between=between, draws=draws, resolution=0.01))


def test_an_expectation_is_held_to_its_confidence_interval():
    assert uniform(Eq(mean, Rational(1, 2))).false_alarm_rate == 1e-9
    assert uniform(Eq(mean, Rational(1, 2))).status == "verified"
    assert uniform(mean <= Rational(3, 5)).status == "verified"
    assert uniform(Eq(mean, Rational(52, 100))).status == "refuted"
    assert uniform(mean < Rational(1, 2)).status == "undecided"


@pytest.mark.parametrize(("value", "expected"), [(1, "between 0.74 and 1,"), (0, "between 0 and 0.26,")])
def test_an_interval_is_stated_within_the_range_of_the_draws(value, expected):
    def draw(rng, count):
        return [value] * count

    step = Expectation("chance", mean < 2, mean=mean, draw=draw, between=(0, 1), draws=200, resolution=0.45)
    assert f"is {value}, so the true mean is {expected}" in decide(step).detail


def test_too_few_draws_or_a_wrong_range_is_no_evidence():
    assert uniform(Eq(mean, Rational(1, 2)), draws=100).status == "undecided"
    assert uniform(Eq(mean, Rational(1, 2)), between=(0, 0.5)).status == "undecided"


def test_a_citation_is_labelled():
    assert decide(Cited("Jensen's inequality")).evidence == "cited"


def test_an_entry_keeps_its_value_under_another_index():
    entries, i = IndexedBase("X", real=True), symbols("i", integer=True)
    both = {entries[1]: 1, entries[2]: 2}
    assert each(Eq(Sum(entries[i], (i, 1, 2)), 3), both).status == "verified"
    assert each(Eq(entries[x], 2), {**both, x: 2}).status == "verified"
    assert each(Eq(entries[1], 2), both).status == "refuted"
    assert each(Eq(entries[3], 2), both).status == "undecided"


def test_a_symbol_in_a_value_keeps_its_assumptions():
    p = symbols("p", positive=True)
    assert each(Gt(p, 0, evaluate=False), {p: 2 * p}).status == "verified"
    assert each(Gt(p, 0, evaluate=False), {p: p - 1}).status == "refuted"


def test_a_value_that_holds_another_key_is_not_refuted():
    assert each(Eq(x, y**2), {x: y**2, y: sqrt(2)}).status == "undecided"


def test_arithmetic_on_infinity_is_left_undecided():
    assert each(exp(-x) >= 0, {x: oo}).status == "undecided"
    assert each(x > 5, {x: oo}).status == "verified"


@pytest.mark.parametrize(
    ("statement", "instance"),
    [
        (x > 0, {Symbol("x", real=True): 1}),
        (Eq(y, x + 1), {y: Symbol("x", real=True) + 1}),
        (IndexedBase("A")[0] > 0, {IndexedBase("A", real=True)[0]: 1}),
        (Function("f")(0) > 0, {Function("f", real=True)(0): 1}),
    ],
    ids=str,
)
def test_a_namesake_in_an_instance_refutes_nothing(statement, instance):
    found = each(statement, instance)
    assert found.status == "undecided"
    assert "make it once" in found.detail


def test_a_value_may_narrow_the_symbol_that_it_replaces():
    assert each(x > 0, {x: Symbol("x", positive=True)}).status == "verified"


def test_an_instance_gives_only_numbers():
    f, (u, v) = Function("f"), vectors("u v")
    for statement, instance in [(norm(u) > 0, {u: v}), (x > 0, {x: u}), (f(1) > 0, {f: Lambda(x, x)})]:
        assert "out of reach" in each(statement, instance).detail
