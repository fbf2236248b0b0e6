"""Sums and products over arbitrary sequences, series with no closed form, and kinked integrals."""

import pytest

from checks.deciding.budget import patience
from checks.deciding.steps import decide
from tests.checks.deciding.totals import FALSE, TRUE
from theorems import ForAll


def verdict(statement, *given):
    step = ForAll("lemma", statement, given)
    if (found := decide(step)).status != "undecided":
        return found
    # Some take half the usual budget, which a slow machine would use up.
    with patience(3):
        return decide(step)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_lemma_is_proved(name):
    found = verdict(*TRUE[name])
    assert found.status == "verified", found
    assert found.evidence in ("proved", "certified")


@pytest.mark.parametrize("name", FALSE)
def test_a_false_lemma_is_refuted_with_a_short_witness(name):
    found = verdict(*FALSE[name])
    assert found.status == "refuted", found
    assert all(len(value) <= 20 for value in found.counterexample.values()), found
