from operator import attrgetter
from pathlib import Path

import pytest

from checks.conformance.runner import Runner, Settings
from checks.conformance.runs import run_checks
from tests.checks.conformance.zoo.correct import CORRECT
from tests.checks.conformance.zoo.correct_training import CORRECT_TRAINING
from tests.checks.conformance.zoo.faulty import FAULTY
from tests.checks.conformance.zoo.faulty_training import FAULTY_TRAINING
from tests.checks.conformance.zoo.variants import alarms, in_process


@pytest.mark.parametrize("adapter", FAULTY + FAULTY_TRAINING, ids=attrgetter("name"))
def test_a_fault_is_caught_shrunk_and_explained(adapter):
    check = adapter.first_failure()
    assert check is not None
    found = f"{check.id}: {check.counterexample.message}; {check.counterexample.summary}; {check.diagnosis}"
    assert "NameError" not in found
    if adapter.smallest:
        assert check.counterexample.summary.startswith(adapter.smallest), found
    if adapter.cause:
        assert adapter.cause in str(check.diagnosis), found
    if adapter.cause == "":
        assert check.diagnosis is None


@pytest.mark.parametrize("adapter", CORRECT + CORRECT_TRAINING, ids=attrgetter("name"))
def test_correct_code_raises_no_alarm(adapter):
    run = adapter.judged(random_cases=2)
    assert alarms(run) == []
    assert run.status == "passed"


def test_plain_python_raises_no_alarm():
    source = (Path(__file__).with_name("zoo") / "plain_python.py").read_text("utf-8")
    run = run_checks(Runner(in_process(source), Settings()))
    assert alarms(run) == []
    assert all(check.status == "passed" for check in run.checks)
