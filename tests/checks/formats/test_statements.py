"""The vocabulary of theorems, typeset and then put on one line."""

import pytest
from sympy import And, Eq, Function, Implies, Lambda, Not, Or, Sum, Symbol, symbols

from checks.formats.typesetting import typeset
from checks.reporting.html.mathematics import formula_html
from checks.reporting.plain_math import plain_formula
from theorems import (
    Every,
    Some,
    convex,
    dirac,
    expectation,
    gradient,
    indicator,
    integrable,
    integral,
    measures,
    norm,
    predicates,
    smooth,
    subgradient,
    vector_functions,
    vectors,
    volume,
)
from theorems.symbolic.logic import definition

a, t = symbols("a t", real=True)
k, n = Symbol("k", integer=True), Symbol("n", integer=True, positive=True)
f, x = Function("f"), vector_functions("x")
u, v = vectors("u v")
C, beta = predicates("C beta")
mu, nu = measures("mu nu")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (Every(k, Eq(x(k + 1), x(k)), when=[k >= 0]), "for all integers k ≥ 0: x(k + 1) = x(k)"),
        (Every([u, v, t], C(u), when=[C(v), t > 0]), "for all vectors u, v and real t with C(v), t > 0: C(u)"),
        (Every(t, t > 0, when=[t > t**2]), "for all real t with t > t²: t > 0"),
        (Every(t, Some(n, n > t)), "for all real t: for some positive integer n: n > t"),
        (Every(t, t > a, when=[Every(u, f(u) < t)]), "for all real t such that (for all vectors u: f(u) < t): t > a"),
        (Or(Every(t, f(t) > 0), a > 0), "a > 0 or (for all real t: f(t) > 0)"),
        (Not(convex(f)), "not (f is convex)"),
        (Not(beta(a, u)), "not β(a, u)"),
        (Implies(And(convex(f), a > 0), C(u)), "if a > 0 and f is convex, then C(u)"),
        (Implies(Implies(C(u), C(v)), a > 0), "if (if C(u), then C(v)), then a > 0"),
        (smooth(f, a), "f is a-smooth"),
        (smooth(Lambda(u, norm(u) ** 2), a + 1), "(u ↦ ‖u‖²) is (a + 1)-smooth"),
        (subgradient(f, u, v), "v is a subgradient of f at u"),
        (Eq(gradient(f, x(k)) / a, 0), "∇f(x(k))/a = 0"),
        (a * norm(u - v) ** 2 / (2 * k) > 0, "a‖u − v‖²/(2k) > 0"),
        ((norm(u) + norm(v)) / k > 0, "(‖u‖ + ‖v‖)/k > 0"),
        (Eq(gradient(f, u), gradient(f, u), evaluate=False), "∇f(u) exists"),
        (integrable(f(u), u, mu(k)), "∫ f(u) dμₖ(u) exists"),
        (integral(f(u) + 1, u, volume) ** 2, "(∫(f(u) + 1) du)²"),
        (integral(f(u), u, mu - nu), "∫ f(u) d(μ − ν)(u)"),
        (integral(f(u), u, Sum(dirac(x(k)), (k, 1, n))), "∫ f(u) d(∑ₖ₌₁ⁿ δ_(x(k)))(u)"),
        (expectation(indicator(f(u) > 0), u, mu), "𝔼_(u~μ)[𝟏[f(u) > 0]]"),
    ],
    ids=str,
)
def test_a_statement_reads_as_a_mathematician_writes_it(statement, expected):
    assert plain_formula(typeset(statement)) == expected


def test_a_propertys_wording_is_text_and_its_name_chooses_no_printer():
    awkward = definition("gamma", [a, t], a > t, r"{} beats <b>{}</b> by 5% & $\alpha$ {{sic}}")
    formula = typeset(awkward(k, 2))
    assert plain_formula(formula).replace(" ", "") == r"kbeats<b>2</b>by5%&$\alpha${sic}"
    assert "<b>" not in formula_html(formula)


def test_a_long_statement_can_break_between_its_words():
    html = formula_html(typeset(Every([u, v, k, t], C(u), when=[subgradient(f, u, v)])))
    assert all(piece.count("<mtext>") <= 3 for piece in html.split("<wbr>"))
