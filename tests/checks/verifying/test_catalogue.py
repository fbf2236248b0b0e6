"""The standard that every built-in claim is held to."""

import sys

import pytest

from checks.deciding.steps.statistics import FALSE_ALARM_RATE
from checks.verifying.catalogue import built_in_claims
from theorems import Agrees, Cited, Expectation, ForAll, ForRandom, Induction

CLAIMS = built_in_claims()


def test_there_are_27():
    assert len({claim.id for claim in CLAIMS}) == 27


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_claim_is_whole(claim):
    kinds = {type(step) for step in claim.steps}
    assert kinds & {ForAll, Induction}
    assert kinds & {Agrees, ForRandom}
    assert all([claim.false_variants, claim.benchmark, claim.source, claim.statement, claim.argument])
    (module,) = (
        module
        for name, module in sys.modules.copy().items()
        if name.startswith("theorems.") and vars(module).get("claim") is claim
    )
    assert module.__all__
    for step in (*claim.steps, *claim.false_variants):
        assert isinstance(step, Cited | Agrees) or step.statement.args, f"{step.title} has collapsed"


def test_a_whole_run_raises_a_false_alarm_less_than_once_in_a_million():
    statistical = sum(
        isinstance(step, Expectation) for claim in CLAIMS for step in (*claim.steps, *claim.false_variants)
    )
    assert 0 < statistical * FALSE_ALARM_RATE < 1e-6
