import runpy
from pathlib import Path

import pytest
from sympy import sympify

from checks.deciding.steps import decide
from checks.verifying.as_typed import as_typed
from theorems import ForAll

with as_typed():
    CORPUS = runpy.run_path(str(Path(__file__).with_name("corpus.py")))


def step(statement, *given):
    assert statement.args, "the statement has collapsed to true or false"
    return ForAll("lemma", statement, given)


@pytest.mark.parametrize("name", CORPUS["TRUE"])
def test_a_true_lemma_is_verified(name):
    verdict = decide(step(*CORPUS["TRUE"][name]))
    assert verdict.status == "verified", verdict
    assert verdict.evidence in ("proved", "certified")


@pytest.mark.parametrize("name", CORPUS["FALSE"])
def test_a_false_lemma_is_refuted_with_an_exact_witness(name):
    statement, *given = CORPUS["FALSE"][name]
    verdict = decide(step(statement, *given))
    assert verdict.status == "refuted", verdict
    assert {symbol.name for symbol in statement.free_symbols if symbol.name.islower()} <= verdict.counterexample.keys()
    for value in verdict.counterexample.values():
        assert "." not in value
        assert value.startswith("[") or sympify(value).is_real
