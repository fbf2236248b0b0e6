"""The standard that every built-in claim is held to."""

import sys

import pytest

from checks.deciding.steps.statistics import FALSE_ALARM_RATE
from checks.verifying.catalogue import built_in_claims
from theorems import Agrees, Apply, Cited, Expectation, ForAll, ForRandom, Have, Induction, Obtain, Theorem

CLAIMS = built_in_claims()


def test_there_are_27():
    assert len({claim.id for claim in CLAIMS}) == 27


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_claim_is_whole(claim):
    assert claim.theorem
    assert {type(step) for step in claim.steps} <= {Have, Obtain, Apply, Cited, ForAll, Induction}
    assert {type(step) for step in claim.checks} & {Agrees, ForRandom}
    assert all([claim.false_variants, claim.benchmark, claim.source, claim.statement, claim.argument])
    (module,) = (
        module
        for name, module in sys.modules.copy().items()
        if name.startswith("theorems.") and vars(module).get("claim") is claim
    )
    assert module.__all__
    for step in (*claim.steps, *claim.checks, *claim.false_variants):
        assert isinstance(step, Cited | Agrees | Apply | Theorem) or step.statement.args, f"{step.title} has collapsed"


def test_each_citation_is_a_formula_with_a_source():
    citations = [step for claim in CLAIMS for step in claim.steps if isinstance(step, Cited)]
    assert [step.title for step in citations if step.statement is None or not step.source] == []


def test_the_headline_claims_and_20_in_all_leave_nothing_out():
    whole = {claim.id for claim in CLAIMS if not claim.left_out}
    assert len(whole) >= 20
    assert whole >= {
        *("polynomial-degree", "gradient-formulas", "gaussian-barron-norm", "sobolev-bound", "sampling-variance"),
        *("frank-wolfe-rate", "linear-regions"),
    }


def test_a_whole_run_raises_a_false_alarm_less_than_once_in_a_million():
    statistical = sum(
        isinstance(step, Expectation) for claim in CLAIMS for step in (*claim.checks, *claim.false_variants)
    )
    assert 0 < statistical * FALSE_ALARM_RATE < 1e-6
