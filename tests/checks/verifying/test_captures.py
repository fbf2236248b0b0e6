"""A substitution does not change what a limit or a derivative means."""

import pytest

from checks.deciding.steps import decide
from checks.errors import BadInput
from checks.verifying.loading import claims_in

PRELUDE = """
from sympy import *
from shallowcheck import Claim, ForAll
x = Symbol("x", real=True)
i, j, n = symbols("i j n", integer=True)
a, f = IndexedBase("a"), Function("f")
sawtooth = Limit(x - floor(x), x, oo)
slope = Derivative(x * a[i], x)
"""


@pytest.fixture
def status(tmp_path):
    def of(statement):
        (path := tmp_path / "claims.py").write_text(f'{PRELUDE}claim = Claim("c", "C", [ForAll("S", {statement})])\n')
        return decide(claims_in(path)[0].steps[0]).status

    return of


@pytest.mark.parametrize(
    "side", ["(x * sawtooth).subs(x, n)", "sawtooth.subs({x: n}, simultaneous=True)", "Lambda(x, x * sawtooth)(n)"]
)
def test_the_limit_of_a_function_does_not_become_that_of_a_sequence(status, side):
    # x − ⌊x⌋ is 0 at the integers and ½ between them, so it has no limit.
    assert status(f"Eq({side}, 0)") != "verified"


@pytest.mark.parametrize(
    "statement",
    [
        "Eq((x + Limit(1 / x, x, oo)).subs(x, n), n)",
        "Eq((n + Limit(n - floor(n), n, oo)).subs(n, x), x)",
        "Eq(slope.subs(x, a[j]), a[i])",
        "Eq(Derivative(a[1] ** 2 * a[2], a[1]).subs(a[1], 3), 6 * a[2])",
        "Eq(Derivative(f(x) ** 2, f(x)).subs(f(x), 3), 6)",
        "Eq(Derivative(f(x) ** 2, x).subs(f, Lambda(x, x)), 2 * x)",
    ],
)
def test_only_the_free_symbol_is_replaced(status, statement):
    assert status(statement) == "verified"


@pytest.mark.parametrize("side", ["sawtooth.replace(x, n)", "slope.xreplace({x: a[j]})"])
def test_a_literal_replacement_that_changes_the_meaning_is_refused(status, side):
    with pytest.raises(BadInput, match="would change its meaning"):
        status(f"Eq({side}, 0)")


@pytest.mark.parametrize("body", ["a[i] * a[j]", "Sum(a[j] ** 2, (j, 1, 2))"])
def test_an_entry_that_may_occur_in_another_form_gets_no_value_under_its_derivative(status, body):
    with pytest.raises(BadInput, match="substitution"):
        status(f"Eq(Derivative({body}, a[j]).subs(a[j], 3), 0)")
