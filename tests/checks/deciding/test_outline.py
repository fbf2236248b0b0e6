"""Proofs and witnesses in words."""

import pytest
import sympy as sp

from checks.deciding.outline import MOST_LINES, outline
from checks.deciding.steps import decide
from checks.deciding.term_text import LONGEST_FORMULA, Writer
from checks.deciding.translate import Translation
from checks.kernel.checking import Proof
from checks.kernel.formulas import at_most
from checks.kernel.rules import Sequent
from checks.kernel.terms import apply, variable
from checks.verifying.as_typed import as_typed
from theorems import ForAll, Induction, Some, Theorem, inner, norm, vectors

x, y, t = sp.symbols("x y t", real=True)
i, k = sp.symbols("i k", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
A, f = sp.IndexedBase("A"), sp.Function("f")
u, v = vectors("u v")

with as_typed():
    WRITTEN = [
        (x / (2 * y) <= 1 - x, "x/(2·y) ≤ 1 − x"),
        (-x / y**2 < (-x) ** y, "−x/y^2 < (−x)^y"),
        (x - 2 * y * (x - y) <= 1 / sp.sqrt(x + 1), "x − 2·y·(x − y) ≤ 1/√(x + 1)"),
        (sp.Eq((x**y) ** t, x ** (y**t)), "(x^y)^t = x^(y^t)"),
        (sp.Eq(sp.Rational(1, 2) ** x, (-2) ** k), "(1/2)^x = (−2)^k"),
        (sp.Sum(A[k] + i, (k, 1, n)) + 1 <= 0, "1 + ∑[j = 1..n] (i + A(j)) ≤ 0"),
        (x * sp.Integral(t * y, (y, 0, sp.oo)) < 1, "x·(∫[0, ∞] t·s ds) < 1"),
        (sp.Derivative(x**2, x) < sp.Limit(1 / y, y, 0, "-"), "d/dx [x^2] < lim[t → 0 from below] 1/t"),
        (sp.Abs(inner(u, v)) <= norm(u) ** 2, "|⟨u, v⟩| ≤ ‖u‖^2"),
        (sp.And(x < 0, sp.Or(y < 0, t < 0)), "x < 0 and (t < 0 or y < 0)"),
    ]
    INDUCTION = Induction("t", f(k) <= k, on=k, start=0, given=[sp.Eq(f(0), 0), f(k + 1) <= f(k) + 1])
    INTEGRAL = ForAll("t", sp.Integral(x**2, (x, 0, 1)) < y, given=[y > 1])


@pytest.mark.parametrize(("statement", "expected"), WRITTEN, ids=[text for _, text in WRITTEN])
def test_a_term_is_written_as_on_a_board(statement, expected):
    term = Translation(statement).statement(statement)
    assert Writer(term).text(term) == expected


def test_a_small_term_with_an_endless_text_is_cut_off():
    term = variable("x")
    for _ in range(60):
        term = apply("max", term, apply("sin", term))
    assert len(Writer(term).text(term)) <= LONGEST_FORMULA + 1


def test_an_induction_shows_its_base_and_its_step():
    verdict = decide(INDUCTION)
    assert verdict.detail == "By induction and algebra."
    claims = [line.goal for line in verdict.proof if line.depth == 1]
    assert claims == ["f(0) ≤ 0", "for all i: 0 ≤ i and f(i) ≤ i ⇒ f(i + 1) ≤ i + 1"]


def test_an_integral_shows_its_value_and_no_routine_side_goal():
    lines = decide(INTEGRAL).proof
    assert [line.goal for line in lines] == ["", "∫[0, 1] t^2 dt = 1/3", "1/3 < y"]
    assert "a primitive" in lines[1].reason


def test_a_line_that_follows_from_an_absurd_supposition_stands_after_it():
    no_value = Theorem([x > 0], Some(y, sp.Eq(y, sp.Integral(x / t, (t, 1, sp.oo)))))
    verdict = decide(no_value)
    assert verdict.status == "refuted"
    goals = [line.goal for line in verdict.proof]
    first_supposition = next(at for at, goal in enumerate(goals) if goal.startswith("Suppose"))
    assert not [goal for goal in goals[:first_supposition] if goal.endswith("= −∞")]
    assert "∫[1, ∞] 1/s ds = ∞" in goals


def test_a_long_outline_says_that_it_stops():
    z, proof = variable("z"), Proof("arithmetic", (frozenset(), (), False))
    for offset in range(2, MOST_LINES + 10):
        proof = Proof("cut", (at_most(-offset, z**2 + z),), (Proof("arithmetic", (frozenset(), (), False)), proof))
    lines = outline(Sequent((), at_most(0, z**2)), proof)
    assert len(lines) == MOST_LINES + 1
    assert "stops" in lines[-1].reason


def test_an_array_is_given_by_its_entries():
    witness = decide(ForAll("t", sp.Sum(A[i], (i, 1, n)) ** 2 <= sp.Sum(A[i] ** 2, (i, 1, n)))).counterexample
    entries = [sp.Rational(witness[f"A[{at}]"]) for at in range(1, int(witness["n"]) + 1)]
    assert sum(entries) ** 2 > sum(entry**2 for entry in entries)


def test_an_entry_is_listed_even_if_it_has_the_value_of_the_rest():
    assert decide(ForAll("t", A[1] > A[2])).counterexample == {"A[1]": "0", "A[2]": "0", "A elsewhere": "0"}


def test_a_functions_parameter_is_named_apart_from_the_symbols():
    witness = decide(ForAll("t", sp.Derivative(f(t), t) <= 0)).counterexample
    assert set(witness) == {"t", "f(s)"}
    assert sp.sympify(witness["f(s)"]).diff("s").subs("s", witness["t"]) > 0
