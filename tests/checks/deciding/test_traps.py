"""Places where SymPy, z3 or Arb would mislead a decider that took their word."""

import pytest
import sympy as sp
from flint import arb
from sympy import (
    Abs,
    Derivative,
    Eq,
    Function,
    Integral,
    Ne,
    Rational,
    Sum,
    Symbol,
    cos,
    exp,
    floor,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from checks.deciding.prove import direct
from checks.deciding.prove.operators import integrals
from checks.deciding.prove.prover import Prover
from checks.deciding.refute import witnesses
from checks.deciding.refute.witnesses import Witnesses
from checks.deciding.steps import closed_forms, decide
from checks.deciding.steps.universal import question_of
from checks.kernel.checking import Proof, judges
from checks.kernel.rules import RULES
from checks.kernel.terms import ONE, node, variable
from tests.checks.deciding.translated import term_of_expression
from theorems import Exists, ForAll, ForEach

x, y, t = sp.symbols("x y t")
a = Symbol("a", positive=True)
k = Symbol("k", integer=True)
n = Symbol("n", integer=True, positive=True)
f = Function("f")


def verdict(statement, *given):
    return decide(ForAll("lemma", statement, given))


def test_a_wrong_integral_of_sympys_decides_nothing():
    integral = Integral(Abs(sin(x)), (x, -10, 10))
    assert verdict(Eq(integral, 4, evaluate=False)).status == "refuted"
    assert verdict(sp.Gt(integral, 12, evaluate=False)).status == "verified"


@pytest.mark.parametrize(
    ("operator", "right", "wrong"),
    [
        (Integral(a * x**3, (x, 0, 1)), a / 4, a / 4 + Rational(1, 10**6)),
        (Integral(a * exp(-3 * x), (x, 0, oo)), a / 3, a / 2),
        (Sum(k**3, (k, 1, n)), n**2 * (n + 1) ** 2 / 4, n**4 / 4),
        (Sum(a / k**3, (k, 1, oo)), a * sp.zeta(3), 6 * a / 5),
        (sp.Limit(a * sin(x) / x, x, 0), a, 2 * a),
    ],
    ids=str,
)
def test_a_closed_form_is_proved_and_a_wrong_one_refuted(operator, right, wrong):
    assert verdict(Eq(operator, right, evaluate=False)).evidence == "proved"
    assert verdict(Eq(operator, wrong, evaluate=False)).status == "refuted"


def test_a_wrong_primitive_proves_nothing(monkeypatch):
    monkeypatch.setattr(integrals, "primitives", lambda _, body, variable: [variable**7])
    assert verdict(Eq(Integral(x**5 * exp(x), (x, 0, 1)), 1, evaluate=False)).status == "refuted"


ALTERNATING = Sum((-1) ** (k + 1) / k, (k, 1, oo))


def test_a_closed_form_that_only_sympy_vouches_for_is_tested_and_shown():
    found = verdict(sp.Lt(ALTERNATING, 1, evaluate=False))
    assert (found.status, found.evidence) == ("verified", "tested")
    assert "= log(2)" in found.detail


def test_such_a_closed_form_is_dropped_if_numerics_contradict_it(monkeypatch):
    monkeypatch.setattr(closed_forms, "value_of", lambda *_: term_of_expression(log(2) + Rational(1, 10**6)))
    assert verdict(sp.Lt(ALTERNATING, 1, evaluate=False)).status == "undecided"


@pytest.mark.parametrize(
    ("ratio", "given", "converges"),
    [
        (a / 10, [a > 0], False),
        (a / 10, [a > 0, a <= 11], False),
        (1 / (10 * a), [a > 0], False),
        (a / 10, [a > 0, a <= 5], True),
    ],
)
def test_a_closed_form_keeps_its_radius_of_convergence(ratio, given, converges):
    """The terms of Mercator's series grow where the ratio is above 1."""
    series = Sum((-1) ** (k + 1) * ratio**k / k, (k, 1, oo))
    question = question_of(Eq(series, log(1 + ratio), evaluate=False), given)
    values = closed_forms.unproved_closed_forms(question.statement, given, question.translation, Prover())
    assert bool(values) == converges


def test_a_closed_form_is_tried_only_where_a_premise_holds(monkeypatch):
    # Only to save time: there is no witness.
    monkeypatch.setattr(Witnesses, "found", lambda *_, **__: None)
    series = Sum(a**k / k, (k, 1, oo))
    assert verdict(sp.Implies(sp.And(a > 0, 2 * a < 1), Eq(series, -log(1 - a), evaluate=False))).status == "verified"


def test_a_transform_is_not_taken_from_positive_frequencies():
    transform = Integral(cos(t * x) / (1 + x**2), (x, -oo, oo))
    assert verdict(Eq(transform, pi * exp(-t))).status != "verified"


def test_a_transform_that_does_not_exist_is_not_zero():
    assert verdict(Eq(Integral(cos(x) * cos(a * x), (x, -oo, oo)), 0), a > 2).status != "verified"


def test_a_divergent_integral_has_no_negative_value():
    assert verdict(Eq(Integral(x**-t, (x, 1, oo)), 1 / (t - 1)), t < 1).status == "refuted"


def test_a_divergent_series_has_no_value():
    assert verdict(Eq(Sum(a**k, (k, 0, oo)), 1 / (1 - a)), a > 1).status != "verified"


def test_roots_beyond_one_period_count():
    assert verdict(Ne(sin(x), 0), x > 7, x < 10).counterexample == {"x": "3*pi"}


def test_a_removable_pole_is_not_simplified_away():
    assert verdict(Eq((x**2 - 1) / (x - 1), x + 1)).counterexample == {"x": "1"}
    assert verdict(Eq((x**2 - 1) / (x - 1), x + 1), Ne(x, 1)).status == "verified"


def test_a_kink_is_not_simplified_away():
    assert verdict(Eq(Derivative(Abs(x), x) * x, Abs(x))).counterexample == {"x": "0"}


def test_a_pole_that_cancels_between_the_sides_still_counts():
    assert verdict(1 / x <= 1 / x + 1 + x**2).counterexample == {"x": "0"}


def test_a_statement_that_has_collapsed_is_no_statement():
    real = Symbol("r", real=True)
    for collapsed in (real**2 >= 0, real**2 < 0):
        assert verdict(collapsed).status == "undecided"
        assert "evaluate=False" in verdict(collapsed).detail
    assert verdict(sp.Ge(real**2, 0, evaluate=False)).status == "verified"


def test_a_hypothesis_that_has_collapsed_forbids_a_refutation():
    assert verdict(x > 0, sp.true).status == "undecided"
    assert verdict(x**2 + 1 > x, sp.true).status == "verified"


def test_a_short_float_is_the_decimal_as_typed():
    assert verdict(Eq(x, Rational(1, 10)), Eq(x, 0.1)).status == "verified"
    assert verdict(x > Rational(1, 10), x >= 0.1).counterexample == {"x": "1/10"}


def test_division_by_zero_is_not_total():
    found = verdict(x * (y / (x + y)) + y * (y / (x + y)) >= y)
    assert found.status == "refuted"
    assert "undefined" in found.detail


def test_integers_divide_exactly():
    assert verdict(Eq(k / 2, floor(k / 2))).status == "refuted"


def test_a_root_does_not_assume_its_radicand():
    assert Rational(verdict(sqrt(x - 3) + 1 > 0).counterexample["x"]) < 3


def test_a_model_of_the_abstraction_is_no_counterexample():
    assert verdict(exp(x) >= 1 + x + x**2 / 2 + x**3 / 6).status == "verified"


def test_a_witness_may_be_algebraic():
    assert verdict(Ne(x**2, 2), x > 0).counterexample == {"x": "sqrt(2)"}


def test_overlapping_balls_settle_nothing():
    for relation in ("<", "<=", "=", "!="):
        assert judges(node(relation, variable("x"), ONE), {variable("x"): arb(1, 0.1)}) is None


def test_balls_never_prove_an_equation():
    assert verdict(Eq(exp(-(10**5) - x**2) + 1, 1)).status != "verified"


def test_a_ball_that_reaches_outside_the_domain_settles_nothing():
    logarithm = term_of_expression(log(x))
    assert judges(node("<", logarithm, ONE), {variable("x"): arb(0.5, 1)}) is None
    assert judges(node("<", logarithm, ONE), {variable("x"): arb(0.5, 0.25)}).holds


@pytest.mark.parametrize(
    "given",
    [
        [x > 1, x < 0],
        [k > 0, k < 1],
        [exp(x) < x],
        [sin(x) > 1],
        [sqrt(x) >= 0, x < 0],
        [Eq(2 * k, 1)],
        [f(x) > 0, f(y) < 0, Eq(x, y)],
        [Sum(k, (k, 1, n)) < n],
        [sp.false],
    ],
    ids=str,
)
def test_hypotheses_that_nothing_satisfies_leave_it_undecided(given):
    assert verdict(x > x**2 + k**2 + 1, *given).status == "undecided"


def test_a_vacuous_implication_is_undecided():
    assert verdict(sp.Implies(x**2 < -1, x > 5)).status == "undecided"


def test_a_hypothesis_about_an_undefined_function_forbids_a_refutation():
    assert verdict(f(k + 2) <= f(k), f(k + 1) <= f(k)).status == "undecided"


def test_a_range_that_may_run_backwards_is_undecided():
    i = Symbol("i", integer=True)
    assert verdict(Eq(Sum(i, (i, 1, k)), k * (k + 1) / 2)).status == "undecided"


def test_a_complex_symbol_is_not_taken_for_real():
    assert verdict(Symbol("z", complex=True) ** 2 + x**2 >= 0).status == "undecided"


def test_exists_needs_an_example_or_a_proof_that_there_is_none():
    assert decide(Exists("root", Eq(x**2, 2))).status == "verified"
    none = decide(Exists("root", exp(x) <= x))
    assert none.status == "refuted"
    assert none.counterexample


@pytest.mark.parametrize(
    "declared", [{"integer": True, "positive": True}, {"fdiff": lambda *_: sp.S.One}], ids=["whole", "line"]
)
def test_a_function_that_cannot_decay_is_not_presumed_integrable(declared, monkeypatch):
    monkeypatch.setattr(witnesses, "SECONDS", 0.5)
    integral = Integral(Function("lasting", **declared)(x), (x, 0, oo))
    assert verdict(sp.Lt(integral, integral + 1, evaluate=False)).status == "undecided"


def test_an_ordinary_function_is_presumed_integrable_unless_that_is_the_question():
    integral = Integral(f(x), (x, 0, oo))
    assert verdict(sp.Lt(integral, integral + 1, evaluate=False)).status == "verified"
    assert verdict(sp.Lt(integral, oo, evaluate=False)).status != "verified"


@pytest.mark.plants_a_bug
def test_a_bug_of_ours_shows_as_an_internal_error(monkeypatch):
    monkeypatch.setattr(direct, "hints_for", lambda *_, **__: {}["no such key"])
    found = verdict(a * exp(x) + x**2 > 0, x > 17)
    assert found.status == "undecided"
    assert "internal error" in found.detail
    assert "KeyError" in found.detail


@pytest.mark.plants_a_bug
def test_the_second_opinion_catches_a_fault_in_the_kernel(monkeypatch):
    monkeypatch.setitem(RULES, "assumption", lambda _: [])
    monkeypatch.setattr(Prover, "proof", lambda *_, **__: Proof("assumption"))
    monkeypatch.setattr(witnesses.Witnesses, "found", lambda *_, **__: None)
    found = verdict(x**2 > x)
    assert found.status == "undecided"
    assert "internal error" in found.detail


@pytest.mark.plants_a_bug
def test_a_wrong_proof_from_the_search_is_no_verdict(monkeypatch):
    monkeypatch.setattr(Prover, "proof", lambda *_, **__: Proof("assumption"))
    found = verdict(x**2 + 1 > x)
    assert found.status == "undecided"
    assert "internal error" in found.detail


@pytest.mark.parametrize(
    "statement",
    [
        Symbol("m", natural=True) >= 0,
        Function("rising", increasing=True)(0) <= Function("rising", increasing=True)(1),
        Eq(Function("wave", period=1)(x + 1), Function("wave", period=1)(x)),
        Ne(Symbol("root", transcendental=False), pi),
        Eq(Function("mirrored", even=True)(-x), Function("mirrored", even=True)(x)),
        Ne(Function("turned", odd=True)(0), 0, evaluate=False),
    ],
    ids=str,
)
def test_an_assumption_that_is_not_understood_is_not_dropped(statement):
    assert verdict(statement).status == "undecided"


def test_a_label_that_is_named_like_an_open_symbol_forbids_a_refutation():
    found = decide(ForEach("lemma", n < 5, lambda: [{"n": 3}]))
    assert found.status == "undecided"
    assert "is a label" in found.detail
    assert decide(ForEach("lemma", n < 5, lambda: [{"n": 7, n: 7}])).status == "refuted"
