"""What an undecided step says."""

import re
import time
from fractions import Fraction

import pytest
from sympy import (
    Abs,
    And,
    Derivative,
    E,
    Eq,
    Function,
    IndexedBase,
    Integral,
    Sum,
    gamma,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from checks.deciding.budget import attempt, patience
from checks.deciding.prove import prover
from checks.deciding.refute import witnesses
from checks.deciding.steps import decide
from checks.deciding.steps.setting import Setting
from theorems import Claim, Every, ForAll, Have, Induction, Theorem

x, y = symbols("x y", real=True)
i, k, n = symbols("i k n", integer=True)
g, h = Function("g"), Function("h")
a = IndexedBase("a")
STIRLING = gamma(x + 1) >= sqrt(2 * pi * x) * (x / E) ** x
ALTERNATING = [Eq(h(1), 0), Eq(h(k + 1), -h(k))]


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(prover, "SECONDS_FOR_TACTICS", 1)
    monkeypatch.setattr(prover, "SECONDS_FOR_Z3_ALONE", 0.2)


def undecided(step):
    verdict = decide(step)
    assert verdict.status == "undecided", verdict
    return verdict.detail


def test_only_the_part_that_is_left_is_shown():
    with patience(0.1):
        detail = undecided(ForAll("lemma", And(log(x) <= x, STIRLING), given=[x > 0]))
    left = re.search(r"Left to prove: (.*?)\. The", detail)[1]
    assert "Γ(x + 1)" in left
    assert "log" not in left
    assert "a longer --timeout may help" in detail
    assert "Try a Have" in detail


def test_the_tightest_point_comes_with_its_margin(hurried):
    detail = undecided(ForAll("lemma", STIRLING, given=[x >= 1, x <= 2, y > 0]))
    place, margin = re.search(r"tightest point seen was x = ([\d/]+),.* with a margin of (\S+)\. ", detail).groups()
    # The relative error of Stirling's formula falls, and at 2 the formula gives 8√π/e².
    assert place == "2"
    assert float(margin) == pytest.approx(2 - 8 * 3.14159265**0.5 / 2.71828183**2, rel=0.01)


def test_a_search_that_has_ended_does_not_ask_for_time():
    detail = undecided(ForAll("lemma", Sum(h(i) ** 2, (i, 1, n)) >= 0))
    assert "Left to prove: 0 ≤ n." in detail
    assert "more time will not help" in detail
    assert "Try adding that to `given`" in detail


def test_a_search_for_a_counterexample_that_was_cut_short_asks_for_time(monkeypatch):
    def endless(_):
        while True:
            pass

    monkeypatch.setattr(witnesses, "_short_search", endless)
    with patience(0.1):
        assert "a longer --timeout may help" in undecided(ForAll("lemma", Sum(h(i) ** 2, (i, 1, n)) >= 0))


def test_a_condition_on_the_index_of_a_sum_is_not_offered_as_a_hypothesis():
    detail = undecided(ForAll("lemma", Sum(sqrt(3000 - i) / i**4, (i, 1, oo)) <= x**2 + 100))
    assert "Left to prove: 0 ≤ 3000 − i" in detail
    assert "adding that to `given`" not in detail


@pytest.mark.parametrize("statement", [Eq(x, 0), x <= 0])
def test_a_failure_that_was_seen_but_not_confirmed_is_shown(hurried, statement):
    detail = undecided(ForAll("lemma", statement, given=[Sum(x * sin(i) / i, (i, 1, oo)) >= 0]))
    margin, place = re.search(r"seems to fail by (\S+) at x = ([-\d/]+),", detail).groups()
    assert float(margin) == pytest.approx(abs(Fraction(place)), rel=0.01)
    assert "agreed" not in detail


def test_an_integral_that_was_not_shown_to_converge_is_named(hurried):
    detail = undecided(ForAll("lemma", Eq(Integral(log(sin(x)), (x, 0, pi)), -pi * log(2))))
    assert "log(sin(t)) dt converges" in detail


@pytest.mark.parametrize(
    "step",
    [
        Induction("lemma", h(k) <= 1, on=k, given=ALTERNATING),
        Have("lemma", Every(k, h(k) <= 1, when=[k >= 1]), induction=k),
    ],
    ids=["Induction", "Have"],
)
def test_an_induction_shows_a_state_from_which_its_step_fails(step):
    theorem = Theorem([ALTERNATING[0], Every(k, ALTERNATING[1], when=[k >= 1])], h(1) <= 1)
    detail = decide(step, setting=Setting(Claim("c", "c", [step], theorem=theorem), 0)).detail
    state = dict(re.findall(r"(k|h\(\d+\)) = ([-\d/]+)", detail.partition("It fails from the state")[2]))
    here, following = (Fraction(state[f"h({int(state['k']) + step})"]) for step in (0, 1))
    assert here <= 1 < following == -here
    assert "Try a stronger statement" in detail


@pytest.mark.parametrize(("entry", "written"), [(h(i), "h(i)"), (a[i], "a[i]")])
def test_a_hypothesis_on_one_index_comes_with_the_every_that_was_meant(entry, written):
    statement = Sum(entry, (i, 1, n)) <= n
    detail = undecided(ForAll("lemma", statement, given=[n >= 1, entry <= 1]))
    assert f"write Every(i, {written} <= 1, when=[1 <= i, i <= n])" in detail
    meant = Every(i, entry <= 1, when=[i >= 1, i <= n])
    assert decide(ForAll("lemma", statement, given=[n >= 1, meant])).status == "verified"


def test_a_recursion_at_one_index_is_not_held_against_the_author():
    detail = undecided(ForAll("lemma", h(k + 2) <= h(k), given=[h(k + 1) <= h(k)]))
    assert "write Every(k, h(k + 1) <= h(k))" in detail


@pytest.mark.parametrize(
    ("step", "symbol"),
    [
        (ForAll("lemma", h(1) >= h(0), [Derivative(h(x), x) >= 0]), "x"),
        (ForAll("lemma", (x + 1) * h(x + 1) >= x * h(x), [Derivative(x * h(x), x) >= 0]), "x"),
        (Induction("lemma", h(k) >= h(0), on=k, start=0, given=[Derivative(h(x), x) >= 0]), "x"),
        (ForAll("lemma", Abs(h(x + 1) - h(0)) <= Abs(x + 1), [Abs(h(x) - h(y)) <= Abs(x - y)]), "y"),
        (ForAll("lemma", h(k + 2) <= h(k), [h(k + 1) <= h(k), g(y) >= 0]), "k"),
        (ForAll("lemma", h(k + 2) <= h(k), [h(k + 1) <= h(k), Every(i, g(i) >= 0)]), "k"),
        (ForAll("lemma", a[k] <= Sum(a[i], (i, k, k + 1)), [a[k] >= 0, Sum(a[i], (i, 1, 2)) >= 0]), "k"),
    ],
    ids=["slope", "slope of a product", "induction", "two symbols", "a stray one", "beside an Every", "another sum"],
)
def test_what_is_true_of_a_hypothesis_at_all_values_is_not_refuted(hurried, step, symbol):
    assert f"speaks of one value of {symbol}," in undecided(step)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (x < y, [h(x) < h(y)]),
        (h(k + 2) < h(k), [h(k + 1) <= h(k)]),
        (Sum(a[i], (i, 1, 3)) <= 2, [a[i] <= 1]),
        (h(1) > h(0), [Derivative(h(x), x) >= 0]),
        (h(x) < h(0), [Every(y, h(y) >= h(x))]),
    ],
)
def test_what_is_false_under_either_reading_is_refuted(statement, given):
    assert decide(ForAll("lemma", statement, given)).status == "refuted"


def test_a_longer_time_limit_lengthens_the_long_searches_alone():
    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass
        return True

    with patience(0.01):
        assert attempt(3, lambda: spin(1)) is None
        assert attempt(2, lambda: spin(0.1))
