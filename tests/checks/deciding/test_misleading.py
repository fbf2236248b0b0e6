import runpy
from pathlib import Path

import pytest
from sympy import Eq, Function, Integral, Sum, Symbol

from checks.deciding.steps import decide
from checks.verifying.as_typed import as_typed
from theorems import ForAll, Induction

with as_typed():
    CLAIMS = runpy.run_path(str(Path(__file__).with_name("misleading.py")))

# Each is out of the kernel's reach, or has no agreed meaning.
UNDECIDED = {"series-derivative-edge", "nan-nan", "complex-array"}


@pytest.mark.parametrize("claim", CLAIMS["FALSE"], ids=lambda claim: claim.id)
def test_a_false_one_is_refuted_or_left_undecided(claim):
    assert decide(claim.steps[0]).status == ("undecided" if claim.id in UNDECIDED else "refuted")


@pytest.mark.parametrize("claim", CLAIMS["TRUE"], ids=lambda claim: claim.id)
def test_a_true_one_is_verified(claim):
    assert decide(claim.steps[0]).status == "verified"


p, x = Symbol("p", positive=True), Symbol("x", real=True)
n, m = (Symbol(name, integer=True, positive=True) for name in "nm")
with as_typed():
    BEYOND = [
        ForAll("integral", Eq(Integral(p, (p, -1, 1)), 0)),
        ForAll("an end of either sign", Integral(p**3, (p, 0, x)) >= 0),
        ForAll("sum", Eq(Sum(n, (n, -m, m)), 0)),
        ForAll("an integer under an integral", Eq(Integral(2 * n, (n, 1, 2)), 3)),
        Induction("induction", 2**n >= n + 1, on=n, start=0),
    ]
    WITHIN = [
        ForAll("integral", Eq(Integral(2 * p, (p, 0, 1)), 1)),
        ForAll("an end that is given a sign", Integral(p**3, (p, 0, x)) >= 0, given=[x > 0]),
        ForAll("sum", Sum(n, (n, 1, m)) >= 1),
        Induction("induction", Function("h")(n) <= 0, on=n, given=[Function("h")(n) <= 0]),
    ]


@pytest.mark.parametrize("step", BEYOND, ids=lambda step: step.title)
def test_a_bound_symbol_takes_its_whole_range_with_a_warning(step):
    verdict = decide(step)
    assert verdict.status == "verified"
    assert "takes its whole range" in verdict.warnings[0]


@pytest.mark.parametrize("step", WITHIN, ids=lambda step: step.title)
def test_there_is_no_warning_where_the_range_keeps_to_the_assumptions(step):
    verdict = decide(step)
    assert (verdict.status, verdict.warnings) == ("verified", ())
