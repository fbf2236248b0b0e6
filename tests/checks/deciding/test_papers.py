"""Theorems of first-order optimisation, with a paper's steps. They are model-written and model-labelled."""

from pathlib import Path

import pytest

from checks.results.verification import Derivation, Status
from checks.running import STEP_SECONDS
from checks.verifying.selection import named
from checks.verifying.verifier import Verifier

PAPERS = Path(__file__).with_name("papers")


def cases(name):
    return pytest.mark.parametrize("address", named([str(PAPERS / name)]), ids=lambda address: address.id)


@pytest.fixture(scope="module")
def result_of():
    verifiers = {}

    def result(address):
        if address.file not in verifiers:
            verifiers[address.file] = Verifier(
                named([str(address.file)]), seed=0, jobs=1, timeout=STEP_SECONDS, figures=False
            )
        (found,) = (each for each in verifiers[address.file].results([address]) if each.id == address.id)
        assert not [step.detail for step in found.steps if "internal error" in step.detail]
        return found

    yield result
    for verifier in verifiers.values():
        verifier.close()


@cases("derivable.py")
def test_a_true_theorem_is_derived(address, result_of):
    result = result_of(address)
    assert (result.status, result.derivation) == (Status.VERIFIED, Derivation.DERIVED), result.reason


@cases("refutable.py")
def test_a_false_theorem_is_refuted_by_a_model(address, result_of):
    result = result_of(address)
    assert result.status == Status.REFUTED, result.reason
    assert any(step.counterexample for step in result.steps)


@cases("tempting.py")
def test_an_unsound_step_is_never_taken(address, result_of):
    is_a_true_lemma = address.id.startswith("lemma-")
    assert (result_of(address).status == Status.VERIFIED) == is_a_true_lemma


@cases("careless.py")
def test_a_careless_author_gets_no_wrong_verdict(address, result_of):
    wrong = Status.REFUTED if address.id.startswith("true-") else Status.VERIFIED
    assert result_of(address).status != wrong
