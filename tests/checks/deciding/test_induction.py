import pytest
from sympy import And, Eq, Function, IndexedBase, Sum, Symbol, sqrt, symbols

from checks.deciding.steps import decide
from theorems import Every, ForAll, Induction

k, i = symbols("k i", integer=True)
C, q = symbols("C q", positive=True)
h, t, g = symbols("h t g", cls=Function)
tau = 2 / (k + 2)

TRUE = {
    "frank-wolfe": (
        h(k) <= 2 * C / (k + 2),
        1,
        [h(1) <= C / 2, h(k + 1) <= (1 - tau) * h(k) + C * tau**2 / 2, h(k) >= 0],
    ),
    "linear rate": (h(k) <= q**k * h(0), 0, [h(k + 1) <= q * h(k), h(k) >= 0, q < 1]),
    "quadratic decrease": (h(k) <= C / k, 1, [h(k + 1) <= h(k) - h(k) ** 2 / C, h(k) >= 0]),
    "implicit momentum": (t(k) >= (k + 1) / 2, 1, [Eq(t(1), 1), Eq(t(k + 1) ** 2 - t(k + 1), t(k) ** 2), t(k + 1) > 0]),
    "nested roots": (And(t(k) >= 0, t(k) < 2), 0, [Eq(t(0), 0), Eq(t(k + 1), sqrt(2 + t(k)))]),
    "second order": (And(t(k) >= 1, t(k + 1) >= 1), 1, [Eq(t(1), 1), Eq(t(2), 1), Eq(t(k + 2), t(k + 1) + t(k))]),
    "telescoping": (Sum(g(i), (i, 1, k)) <= h(1) - h(k + 1), 1, [g(k) <= h(k) - h(k + 1)]),
    "named steps": (h(k) > 0, 1, [Eq(t(k), 1 / (k + 1)), Eq(h(k + 1), (1 - t(k)) * h(k)), h(1) > 0]),
    "no sequence": (2**k >= k + 1, 0, []),
    "an index that is any symbol": (h(k) >= k, 1, [Eq(h(1), 1), h(k + 1) >= h(k) + 1]),
}

# Each with the first index at which it fails, where the hypotheses fix that.
FALSE = {
    "the base fails": (h(k) <= 1, 1, [Eq(h(1), 2), h(k + 1) <= h(k)], 1),
    "the step fails": (h(k) <= 1, 1, [Eq(h(1), 0), Eq(h(k + 1), h(k) + 1)], 3),
    "the hypotheses before the start": (h(k) <= 1, 1, [h(k + 1) <= 1], 1),
    "a value before the start says nothing": (h(k) <= k, 1, [Eq(h(0), 0), h(k + 1) <= h(k) + 1], 1),
    "it fails late": (h(k) <= 200, 0, [Eq(h(0), 0), Eq(h(k + 1), h(k) + 1)], 201),
    "a sum fails late": (Sum(h(i), (i, 1, k)) <= 5, 1, [Eq(h(k), 1 / k)], 83),
}

NOT_SHOWN = {
    "true, but not by this induction": (h(k) <= 1, 1, [Eq(h(1), 0), Eq(h(k + 1), -h(k))]),
    "nothing meets the hypotheses": (h(k) <= 1, 1, [Eq(h(1), 1), Eq(h(1), 0), h(k + 1) <= h(k)]),
    "nothing meets them for long": (h(k) <= 50, 1, [Eq(h(1), 50), Eq(h(k + 1), h(k) - 1), h(k) >= 0]),
    "nothing meets them for ever": (h(k) <= h(1), 1, [h(k + 1) <= h(k) - 1, h(k) >= 0]),
    "a bound on the index": (h(k) <= 1, 1, [Eq(h(1), 1), h(k + 1) <= h(k), k <= 100]),
    "a pole on the way": (h(k) >= 0, 1, [Eq(h(1), 0), Eq(h(k + 1), h(k) + 1 / (k - 30) ** 2)]),
}


def verdict(statement, start, given):
    return decide(Induction("lemma", statement, on=k, start=start, given=given))


@pytest.mark.parametrize("name", TRUE)
def test_a_sound_induction_is_verified(name):
    found = verdict(*TRUE[name])
    assert found.status == "verified", found.detail


@pytest.mark.parametrize("name", FALSE)
def test_a_false_induction_is_refuted_where_it_first_fails(name):
    *induction, index = FALSE[name]
    found = verdict(*induction)
    assert found.status == "refuted", found.detail
    assert found.counterexample["k"] == str(index)


@pytest.mark.parametrize("name", NOT_SHOWN)
def test_any_other_is_undecided(name):
    assert verdict(*NOT_SHOWN[name]).status == "undecided"


def test_a_false_base_without_sequences_is_refuted():
    assert verdict(2**k > k + 1, 1, []).counterexample == {"k": "1"}


def test_the_index_need_not_be_declared_an_integer():
    m = Symbol("m")
    assert decide(Induction("lemma", h(m) >= m, on=m, given=[Eq(h(1), 1), h(m + 1) >= h(m) + 1])).status == "verified"


@pytest.mark.parametrize(
    ("statement", "given", "failing"),
    [
        (h(k) <= 1, [Eq(h(9), 0), h(k) <= h(k + 1), h(k + 1) <= h(k)], "The base, k = 1,"),
        (h(k) <= 1, [Eq(h(1), 0), Eq(h(k + 1), -h(k))], "The step from k to k + 1"),
    ],
)
def test_the_part_that_was_not_proved_is_named(statement, given, failing):
    assert verdict(statement, 1, given).detail.startswith(f"{failing} was not proved.")


def test_a_hypothesis_that_may_be_meant_for_all_values_is_not_held_against_the_author():
    index, place = Symbol("k", integer=True), Symbol("i", integer=True)
    total, entries = Function("total"), IndexedBase("A")
    given = [Eq(total(0), 0), Eq(total(index + 1), total(index) + entries[index]), entries[place] >= 0]
    found = decide(Induction("A sum", total(index) >= 0, on=index, start=0, given=given))
    assert found.status == "undecided"
    assert "Every(i, A[i] >= 0)" in found.detail


def test_the_same_advice_for_a_sum():
    count, place = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
    term = Function("f")(place)
    bound = Sum(term, (place, 1, count)) <= count
    assert "Every(i, f(i) <= 1, " in decide(ForAll("A sum", bound, given=[term <= 1])).detail
    assert decide(ForAll("A sum", bound, given=[Every(place, term <= 1)])).status == "verified"
