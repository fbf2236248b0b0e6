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
from checks.reporting.conformance import conformance_text
from tests.checks.conformance.zoo.variants import NAMES, TRAINING, failures, variant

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


UNFINISHED = """
import numpy as np
def activation(name, z):
    return np.maximum(z, 0)
def loss_gradient(weights, biases, activation, x, y):
    raise NotImplementedError
"""


def test_a_function_that_declines_is_named_and_fails_only_a_strict_run(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(UNFINISHED)
    lenient, strict = shallowcheck("conform", "net.py"), shallowcheck("conform", "net.py", "--strict")
    assert lenient.returncode == 0
    assert lenient.stdout.startswith("loss_gradient declined most of its cases")
    assert strict.returncode == 1
    assert strict.stdout.count("FAILED") == 1
    assert "loss_gradient is not implemented" in strict.stdout
    assert "conform net.py --strict --only" in strict.stdout


def test_a_strict_run_excuses_negative_strides_a_step_of_zero_and_no_loss():
    refusal = "    if step == 0 or x.strides[0] < 0:\n        raise NotImplementedError\n    _, dw, db ="
    adapter = variant("", "gradient-step loss", "    _, dw, db =", refusal, "return total,", "return None,")
    run = adapter.judged(is_strict=True)
    assert run.status == "passed"
    assert [check.unsupported_cases for check in run.checks if check.id.startswith("gradient")] == [2, 0]


@pytest.mark.parametrize(
    ("result", "lines", "status"),
    [
        ("np.logaddexp(0, z) + 1e-4", "ordinary <= 1e-3", 0),
        ("np.logaddexp(0, z) + 1e-4", "ordinary ≤ 0.00001  # too tight", 1),
        ("np.logaddexp(0, z) + 1e-4", "ordinary\nsoftplus/ordinary<=1e-5", 1),
        ("np.logaddexp(0, z) + 1e-4 + (z == 7)", "ordinary <= 1e-3", 1),
        ("np.where(z == 7, np.nan, np.logaddexp(0, z) + 1e-4)", "ordinary <= 1e30", 1),
        ("np.where(z == 7, np.nan, np.logaddexp(0, z) + 1e-4)", "ordinary", 0),
        ("np.logaddexp(0, z)", "ordinary <= 1e-3", 1),
        ("z", "ordinary <= 0,001", 2),
        ("z", "ordinary < 1e-3", 2),
        ("z", "ordinary <= -1", 2),
        ("z", "ordinary <= inf", 2),
        ("z", "<= 1", 2),
    ],
)
def test_an_expected_failure_excuses_no_more_than_its_bound(shallowcheck, tmp_path, result, lines, status):
    (tmp_path / "net.py").write_text(SOFTPLUS.format(result))
    (tmp_path / "known.txt").write_text(lines, encoding="utf-8")
    finished = shallowcheck("conform", "net.py", "--only", "ordinary", "--expected-failures", "known.txt")
    assert finished.returncode == status, finished.stdout + finished.stderr


def test_three_faults_make_three_blocks():
    edits = "np.logaddexp(0, z)", "np.log1p(np.exp(z))", "1 - np.tanh(z) ** 2", "1 - z**2", "**2) / 2\n", "**2)\n"
    only = "activation activation-derivative forward loss/relu loss-gradient gradient-step"
    declares = {"activations": ["relu", "tanh", "softplus"], "dtypes": ["float64", "float32"]}
    run = variant("", only, *edits, **declares).judged(random_cases=0)
    text = conformance_text(run)
    assert text.count("FAILED") == text.count("likely cause") == 3
    assert all(check.id in text for check in failures(run))
    assert len(failures(run)) > 16


def test_the_starter_for_a_classifier_passes(shallowcheck, tmp_path):
    assert "--classifier" in shallowcheck("init").stdout
    assert shallowcheck("init", "mine.py", "--classifier").returncode == 0
    assert shallowcheck("conform", "mine.py", "--strict", "--json", "out.json", "--report", "out.html").returncode == 0
    assert {check["function"] for check in results(tmp_path)["checks"]} >= {"output_loss", "optimise", "row_function"}


@pytest.mark.parametrize(
    "declares",
    [
        {"dtypes": ["bfloat16"], "labels": "indices"},
        {"weight_layout": "in_out", "sizes": {"inputs": 2, "hidden": 3}},
        {"promises": ["nan"], "optimisers": ["adam"]},
    ],
    ids=str,
)
def test_a_later_case_can_be_pasted_and_is_saved(shallowcheck, tmp_path, declares):
    edits = "error / count", "error * 0", "return p\n", "return -p\n", "ROWS[name](z)", "np.nan_to_num(ROWS[name](z))"
    variant("", "", *edits, base=TRAINING, **declares).write(tmp_path)
    only = "--only loss-gradient/ordinary --only optimise/ordinary --only row-function"
    for was_saved in (False, True):
        shallowcheck("conform", "variant.py", *only.split(), "--json", "out.json")
        examples = [check["counterexample"] for check in results(tmp_path)["checks"] if check["counterexample"]]
        assert [example["found_by"].startswith("saved") for example in examples] == [was_saved] * (
            2 + ("promises" in declares)
        )
    for example in examples:
        subprocess.run([sys.executable, "-c", example["code"]], cwd=tmp_path, check=True, capture_output=True)


def test_two_jobs_give_the_results_of_one_and_save_the_same_cases(shallowcheck, tmp_path):
    log = (
        "import os, time\ndef activation(name, z):\n    time.sleep(0.01)\n    open(f'{os.getpid()}.pid', 'w').close()\n"
    )
    edits = "def activation(name, z):\n", log, "np.logaddexp(0, z)", "np.log1p(np.exp(z))"
    variant("", "", *edits, activations=NAMES["activations"], dtypes=["float64", "float32"]).write(tmp_path)
    outputs = []
    for jobs in (1, 2):
        arguments = "--only", "activation", "--jobs", jobs, "--json", "out.json", "--saved-cases", f"{jobs}.json"
        assert shallowcheck("conform", "variant.py", *arguments).returncode == 1
        outputs.append((results(tmp_path), (tmp_path / f"{jobs}.json").read_text()))
    assert outputs[0] == outputs[1]
    # Each run starts the adapter again after its first failure, and the second has a worker's too.
    assert len(list(tmp_path.glob("*.pid"))) > 4


COUNTING_TANH = """
import numpy as np
activations, dtypes, calls = ["tanh"], ["float64", "float16"], []
def activation(name, z):
    calls.append(z.dtype)
    return np.tanh(z) + ({is_wrong})
"""


def test_a_wrong_first_call_in_one_dtype_fails_that_dtype_alone(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(COUNTING_TANH.format(is_wrong="z.dtype == 'f2' and calls.count('f2') == 1"))
    assert shallowcheck("conform", "net.py", "--only", "ordinary", "--json", "out.json").returncode == 1
    checks = json.loads((tmp_path / "out.json").read_text("utf-8"))["checks"]
    assert {check["dtype"]: check["status"] for check in checks} == {"float64": "passed", "float16": "failed"}


def test_a_failure_that_needs_other_checks_calls_is_run_again_with_them(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(COUNTING_TANH.format(is_wrong="z.dtype == 'f8' and calls.count('f2') > 3"))
    finished = shallowcheck("conform", "net.py", "--no-saved-cases")
    assert "asked alone, it was right" in finished.stdout
    assert "run it again: shallowcheck conform net.py\n" in finished.stdout


def test_a_plain_fault_in_one_dtype_does_not_hide_the_state_that_spoils_another(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text(COUNTING_TANH.format(is_wrong="calls[0] == 'f2'"))
    finished = shallowcheck("conform", "net.py", "--only", "ordinary")
    assert "right when asked first, and wrong after a call in float16" in finished.stdout


def test_a_limit_kept_from_a_wide_call_shows_in_the_other_order(shallowcheck, tmp_path):
    overflows = "np.isinf(np.exp(np.minimum(z, float(np.log(np.finfo(calls[0]).max)) - 1)))"
    (tmp_path / "net.py").write_text(COUNTING_TANH.format(is_wrong=overflows))
    finished = shallowcheck("conform", "net.py", "--only", "float64/ordinary", "--only", "float16/extreme")
    assert "[activation/tanh/float16/extreme]" in finished.stdout
    assert "run it again: shallowcheck conform net.py --only float64/ordinary --only float16/extreme" in finished.stdout


def test_code_that_cannot_run_twice_at_once_is_still_judged_whole(shallowcheck, tmp_path):
    (tmp_path / "net.py").write_text("open('lock', 'x')\n" + REPAIRED)
    finished = shallowcheck("conform", "net.py", "--jobs", 2, "--cases", 3000)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "2 passed" in finished.stdout


@pytest.mark.parametrize("only", ["loss-gradient", "backward/softmax", "output-loss", "optimise", "activation"])
def test_a_quick_run_asks_about_a_dozen_shapes(only):
    runner = variant("", only, base=TRAINING).runner(is_quick=True)
    shapes = {tuple(array.shape for array in case.arrays()) for check in runner.checks for case in check.cases()}
    assert 5 <= len(shapes) <= 13
    assert "--quick" in run_checks(runner).not_tested[-2]


def test_a_quick_run_does_not_call_an_expected_failure_stale(tmp_path):
    (tmp_path / "known.txt").write_text("forward/ordinary")
    adapter = variant("", "forward/ordinary", "[x], []", "[x * (1 + (x.shape[1] == 33))], []")
    statuses = [adapter.judged(expected_failures=tmp_path / "known.txt", is_quick=quick) for quick in (False, True)]
    assert [(run.status, run.checks[0].status) for run in statuses] == [
        ("passed", "expected_failure"),
        ("passed", "passed"),
    ]


def test_one_fault_in_every_function_of_the_starter_makes_one_block(shallowcheck, tmp_path):
    shallowcheck("init", "--classifier", "net.py")
    source = (tmp_path / "net.py").read_text("utf-8")
    (tmp_path / "net.py").write_text(source.replace("z - z.max(axis=1, keepdims=True)", "z"), encoding="utf-8")
    text = shallowcheck("conform", "net.py").stdout
    assert text.count("FAILED") == text.count("maximum is not subtracted") == 1
    assert "no cause found" not in text
