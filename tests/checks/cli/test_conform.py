import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

from checks.conformance.protocol.process import Process
from checks.conformance.protocol.target import choose_target
from checks.conformance.runner import Runner, Settings
from checks.conformance.runs import run_checks

SOFTPLUS = """
import numpy as np
activations = ["softplus"]
dtypes = ["float32"]
def activation(name, z):
    return {}
"""
FAULTY, REPAIRED = SOFTPLUS.format("np.log1p(np.exp(z))"), SOFTPLUS.format("np.logaddexp(0, z)")
EXTREME = "activation/softplus/float32/extreme"
STORED = Path(__file__).with_name("saved_cases.json")


def results(tmp_path):
    return json.loads((tmp_path / "out.json").read_text("utf-8"), parse_constant=pytest.fail)


def test_the_starter_passes_and_is_never_overwritten(shallowcheck, tmp_path):
    assert shallowcheck("init").returncode == 0
    finished = shallowcheck("conform", "adapter.py", "--only", "loss_gradient", "--python", sys.executable)
    assert finished.returncode == 0, finished.stdout
    assert "Not tested" in finished.stdout
    (tmp_path / "adapter.py").write_text("mine")
    assert shallowcheck("init").returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failure_is_reported_in_every_format_and_its_code_runs(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(FAULTY.replace("    return", "    print('<b>\\x1b[2J&')\n    return"))
    finished = shallowcheck("conform", "net.py", "--json", "out.json", "--junit", "out.xml", "--report", "out.html")
    assert finished.returncode == 1
    for line in (
        "FAILED  activation  softplus  float32",
        "is inf; it should be 88.7228",
        "likely cause: overflow",
        f"--only {EXTREME}",
    ):
        assert line in finished.stdout
    assert "\x1b" not in finished.stdout
    passed, failed = results(tmp_path)["checks"]
    assert (passed["status"], passed["counterexample"], failed["id"]) == ("passed", None, EXTREME)
    pasted = subprocess.run(
        [sys.executable, "-c", failed["counterexample"]["code"]], cwd=tmp_path, capture_output=True, text=True
    )
    assert "[inf]" in pasted.stdout
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert "&lt;b&gt;" in page
    assert page.count("<figure") == 2


def test_expected_failures_and_saved_cases_follow_a_repair(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(FAULTY)
    (tmp_path / "known.txt").write_bytes(f"\ufeff# accepted\r\n\r\n {EXTREME}  # overflow\r\n".encode())
    arguments = "conform", "net.py", "--expected-failures", "known.txt", "--json", "out.json"
    for found_by in ("hundreds", "saved"):
        assert shallowcheck(*arguments).returncode == 0
        check = results(tmp_path)["checks"][1]
        assert check["status"] == "expected_failure"
        assert check["counterexample"]["found_by"].startswith(found_by)
    (tmp_path / "net.py").write_text(REPAIRED)
    finished = shallowcheck(*arguments)
    assert finished.returncode == 1
    assert f"UNEXPECTED PASS  {EXTREME}" in finished.stdout


def test_cases_saved_by_the_first_release_are_still_tried(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(SOFTPLUS.format("np.logaddexp(0, z) * (z != 1.2345)"))
    (tmp_path / "saved.json").write_bytes(STORED.read_bytes())
    assert "z = 1.2345" in shallowcheck("conform", "net.py", "--saved-cases", "saved.json").stdout


def test_a_larger_budget_asks_more_cases(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(REPAIRED)
    shallowcheck("conform", "net.py", "--cases", 200, "--only", "ordinary", "--json", "out.json")
    assert results(tmp_path)["checks"][0]["cases"] > 200


def test_an_adapter_with_nothing_to_judge_is_undecided(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text("")
    finished = shallowcheck("conform", "net.py", "--junit", "out.xml")
    assert finished.returncode == 3
    assert "Nothing could be judged" in finished.stdout
    assert ElementTree.parse(tmp_path / "out.xml").find("testsuite").get("errors") == "1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("conform", "either an adapter file or --command"),
        ("conform missing.py", "no such file"),
        ("conform net.py --python no-such-python", "not found"),
        ("conform net.py --only softpuls", "Did you mean softplus?"),
        ("conform net.py --expected-failures bad.json", "bad.json, line 1"),
        ("conform net.py --saved-cases net.py", "two purposes"),
        ("conform net.py --saved-cases bad.json", f"malformed case for {EXTREME}"),
        ("test-vectors net.py", "not a writable folder"),
        ("test-vectors out --loss means", "Did you mean mean?"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(shallowcheck, tmp_path, arguments, cause):
    (tmp_path / "net.py").write_text(FAULTY)
    (tmp_path / "out.json").write_text("kept")
    (tmp_path / "bad.json").write_text(
        json.dumps({"format": 1, "cases": [{"check": EXTREME, "arguments": {"name": "softplus", "z": []}}]})
    )
    finished = shallowcheck(*arguments.split(), *["--json", "out.json"] * arguments.startswith("conform"))
    assert finished.returncode == 2
    assert cause in finished.stderr
    assert "Traceback" not in finished.stderr
    assert (tmp_path / "out.json").read_text() == "kept"


@pytest.mark.parametrize("name", ["code/net.py", "code/my net.v2.py", "code/os.py", "net"])
def test_a_pasted_case_runs_from_the_folder_of_the_command(shallowcheck, tmp_path, name):
    adapter = tmp_path / name
    adapter.parent.mkdir(exist_ok=True)
    adapter.write_text(f"import neighbour\n{FAULTY}")
    adapter.with_name("neighbour.py").touch()
    shallowcheck("conform", name, "--only", "extreme", "--json", "out.json")
    code = results(tmp_path)["checks"][0]["counterexample"]["code"]
    pasted = subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "[inf]" in pasted.stdout, pasted.stderr


def test_two_runs_at_once_keep_each_others_cases(tmp_path):
    (tmp_path / "net.py").write_text(SOFTPLUS.format("z + 1"))
    with Process(choose_target(tmp_path / "net.py", None, None)) as adapter:
        runs = [
            Runner(adapter, Settings(only=(only,), saved_cases=tmp_path / "saved.json"))
            for only in ("ordinary", "extreme")
        ]
        for run in runs:
            run_checks(run)
    with ThreadPoolExecutor() as threads:
        list(threads.map(Runner.save_failing_cases, runs))
    saved = json.loads((tmp_path / "saved.json").read_text())["cases"]
    assert [case["check"] for case in saved] == [EXTREME, EXTREME.replace("extreme", "ordinary")]
    assert {path.name for path in tmp_path.iterdir()} == {"net.py", "saved.json"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: f"<<<<<<< HEAD\n{text}",
        lambda text: text.replace("1.2345", '"one"'),
        lambda text: text.replace("1.2345", "1" * 400),
    ],
    ids=["cut short", "merge conflict", "wrong type", "huge"],
)
def test_a_damaged_file_of_saved_cases_is_named_with_the_way_out(shallowcheck, tmp_path, damage):
    (tmp_path / "net.py").write_text(FAULTY)
    (tmp_path / "saved.json").write_text(damage(STORED.read_text()))
    finished = shallowcheck("conform", "net.py", "--saved-cases", "saved.json")
    assert finished.returncode == 2
    assert finished.stderr.startswith("error: saved.json ")
    assert "delete that file, or run with --no-saved-cases" in finished.stderr
