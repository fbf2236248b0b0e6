"""What a reader is shown is the kernel's term: read again, it gives that term."""

import runpy
from pathlib import Path

import pytest
import sympy as sp
from sympy import Derivative, Eq, Equivalent, Function, IndexedBase, Integral, Limit, Piecewise, Subs, Sum, oo

from checks.deciding.expressions import as_checked
from checks.deciding.translate import Translation
from checks.formats.typesetting import typeset
from checks.kernel.terms import OutOfReach
from checks.verifying.as_typed import as_typed
from checks.verifying.describing import NOT_RUN, step_result
from checks.verifying.selection import named
from theorems import ForAll, inner, norm, vectors

HERE = Path(__file__).parent
x, y, t = sp.symbols("x y t", real=True)
i, j, k, n = sp.symbols("i j k n", integer=True)
A, W = IndexedBase("A"), IndexedBase("W")
f, g = Function("f"), Function("g")
u, v = vectors("u v")

with as_typed():
    AS_TYPED = [
        Sum(W[i, j], (j, 1, i), (i, 1, n)) >= 0,
        Sum(A[i] * Sum(W[i, j], (j, 1, n)), (i, 1, n)) >= 0,
        Sum(A[i], (i, 1, n)) >= A[i],
        sp.Product(1 + A[i], (i, 1, n)) >= 1,
        Integral(x * y, (x, 0, y), (y, 0, 1)) >= 0,
        Derivative(f(x), x, 3) >= 0,
        Derivative(g(x, y), x, y) >= Derivative(g(x, y), y, x),
        Subs(Derivative(f(x), x, 2), x, 0) >= 0,
        Subs(Derivative(sp.exp(x * y), x), x, y) >= 0,
        Derivative(Sum(A[i] ** 2, (i, 1, n)), A[k]) >= 0,
        Derivative(Sum(A[i] ** 3, (i, 1, n)), A[j], A[k]) >= 0,
        Derivative(A[k] ** 3, A[k], 2) >= 0,
        Derivative(Sum(W[i, j] * A[j], (j, 1, n)), W[i, k]) >= 0,
        Derivative(W[i, i], W[i, k]) >= 0,
        Derivative(f(x) ** 2, f(x)) >= 0,
        Equivalent(x > 0, x**3 > 0),
        Equivalent(x > 0, x**3 > 0, x**5 > 0),
        sp.Xor(x > 0, y > 0),
        sp.Implies(x > 0, sp.Implies(y > 0, x * y > 0)),
        sp.Not(sp.And(x > 0, y >= 1)),
        Sum(2**i, (i, -oo, 0)) >= 1,
        Sum(2**i, (i, -oo, n)) >= 1,
        Sum(sp.exp(-(i**2)), (i, -oo, oo)) >= 1,
        Sum(2**-i, (i, 1, oo)) >= 1,
        Limit(sp.sin(x) / x, x, 0, "+-") >= 1,
        Limit((1 + x / n) ** n, n, oo) >= 1,
        Limit(sp.exp(x), x, -oo) >= 0,
        Piecewise((x, x > 0), (-x, x < 0)) >= 0,
        sp.Max(x, y, 0) >= sp.Min(x, y),
        sp.Heaviside(x) >= sp.Heaviside(x, 0),
        norm(u - 2 * v) ** 2 >= inner(u, x * v - u),
        Eq(u - u, 0 * v),
        Eq(x / x, sp.sqrt(x) ** 2),
        sp.exp(1) + sp.pi > sp.EulerGamma,
        sp.And(x > 0, sp.Lt(0, y)),
    ]
    SPELT_OUT = [
        (sp.harmonic(n) >= 1, "Sum(1/i, (i, 1, n)) >= 1"),
        (sp.harmonic(i, 2) >= 1, "Sum(j**(-2), (j, 1, i)) >= 1"),
        (Derivative(Sum(A[i], (i, 1, n)), A[i]) >= 0, "Derivative(Sum(A[j], (j, 1, n)), A[i]) >= 0"),
        (x <= 0.25, "x <= 1/4"),
        (Subs(f(x) + y, x, 2) >= 0, "y + f(2) >= 0"),
        (Subs(Derivative(f(x), x), x, y) >= 0, "Derivative(f(y), y) >= 0"),
        (Subs(Derivative(f(x), x), x, x + 1) >= 0, "Subs(Derivative(f(t), t), t, x + 1) >= 0"),
        (Integral(f(x), (x, 0, x)) >= 0, "Integral(f(t), (t, 0, x)) >= 0"),
    ]
    CORPUS, MISLEADING = (runpy.run_path(str(HERE / name)) for name in ("corpus.py", "misleading.py"))


def term_of(statement):
    return Translation(statement).statement(statement)


def statements_of(claims):
    steps = [step for claim in claims for step in (*claim.steps, *claim.false_variants) if hasattr(step, "statement")]
    return [each for step in steps for each in (step.statement, *getattr(step, "given", ()))]


def loaded(*names):
    return statements_of(address.claim for address in named([str(HERE.parents[2] / name) for name in names]))


SOURCES = {
    "awkward": lambda: [*AS_TYPED, *(statement for statement, _ in SPELT_OUT)],
    "corpus": lambda: [each for kind in ("TRUE", "FALSE") for lemma in CORPUS[kind].values() for each in lemma],
    "misleading": lambda: statements_of([*MISLEADING["TRUE"], *MISLEADING["FALSE"]]),
    "built in": loaded,
    "examples": lambda: loaded("examples/lemmas.py", "examples/gradient_methods.py"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_what_is_shown_translates_to_the_same_term(source):
    statements = SOURCES[source]()
    assert statements
    for statement, shown in zip(statements, as_checked(*statements), strict=True):
        try:
            term = term_of(statement)
        except OutOfReach:
            # The kernel has no term for it, so there is nothing to show but what was typed.
            assert shown is statement
        else:
            assert term_of(shown) is term, statement


@pytest.mark.parametrize("statement", AS_TYPED, ids=str)
def test_it_reads_as_it_was_typed(statement):
    assert typeset(*as_checked(statement)) == typeset(statement)


@pytest.mark.parametrize(("statement", "expected"), SPELT_OUT, ids=str)
def test_an_abbreviation_is_spelt_out(statement, expected):
    assert typeset(*as_checked(statement)).text == expected


def test_the_scope_says_what_became_of_a_decimal():
    assert step_result(ForAll("t", x <= 0.1), NOT_RUN).scope == "For all real x. Decimals are exact, so 0.1 is 1/10."
