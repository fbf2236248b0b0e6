from operator import attrgetter
from pathlib import Path

import pytest

from tests.checks.conformance.zoo.correct import CORRECT
from tests.checks.conformance.zoo.faulty import FAULTY
from tests.checks.conformance.zoo.specimens import failures, judge
from tests.thinning import thinned

# Each attempt to shrink these repeats thousands of steps of Frank–Wolfe.
SLOW = {"tiny weights pruned", "steps too short"}


@pytest.mark.parametrize("specimen", thinned(FAULTY, 4, attrgetter("name"), SLOW))
def test_a_fault_is_caught_shrunk_and_explained(specimen, tmp_path):
    check = specimen.first_failure(tmp_path)
    assert check is not None
    assert "NameError" not in check.counterexample.message
    if specimen.smallest:
        assert check.counterexample.summary.startswith(specimen.smallest), check.counterexample.message
    if specimen.cause:
        assert specimen.cause in str(check.diagnosis), check.counterexample.message
    if specimen.cause == "":
        assert check.diagnosis is None


@pytest.mark.parametrize("specimen", thinned(CORRECT, 3, attrgetter("name")))
def test_correct_code_raises_no_alarm(specimen, tmp_path):
    run = specimen.judged(tmp_path, random_cases=2)
    assert [(check.id, check.counterexample.message) for check in failures(run)] == []
    assert run.status == "passed"


@pytest.mark.slow
def test_plain_python_raises_no_alarm():
    run = judge(Path(__file__).with_name("zoo") / "plain_python.py")
    assert [(check.id, check.counterexample.message) for check in failures(run)] == []
    assert all(check.status == "passed" for check in run.checks)
