import csv
import json
from pathlib import Path

import pytest

from checks.reporting.grades import grades_csv, grades_text
from checks.results.conformance import Grades, Submission

COURSE = Path(__file__).parents[3] / "examples" / "course"
RELU = "def activation(name, z):\n    return z * (z > 0)\n"


def rows(tmp_path):
    return {row["name"]: row for row in json.loads((tmp_path / "out.json").read_text("utf-8"))["submissions"]}


def write(tmp_path, files):
    for name, source in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")


def test_the_example_class(shallowcheck, tmp_path):
    arguments = COURSE / "submissions", "--adapter", COURSE / "adapter.py", "--csv", "out.csv", "--json", "out.json"
    finished = shallowcheck("grade", *arguments)
    assert finished.returncode == 1
    assert "5 submissions: 1 passed, 3 failed, 1 not loaded." in finished.stdout
    expected = {
        "complete": ("passed", "no fault in row_function, output_loss"),
        "missing_import": ("not loaded", "No module named 'my_notes' (line 2 of missing_import.py)"),
        "no_shift": ("failed", "maximum is not subtracted"),
        "not_averaged": ("failed", "different conventions"),
        "unfinished": ("failed", "not implemented"),
    }
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        table = {row["name"]: row for row in csv.DictReader(file)}
    for found in (rows(tmp_path), table):
        assert list(found) == list(expected)
        for name, (status, words) in expected.items():
            assert (found[name]["status"], words in found[name]["feedback"]) == (status, True)
    assert not list(COURSE.rglob("__pycache__"))


def test_every_submission_gets_its_row_whatever_it_does(shallowcheck, tmp_path):
    files = {
        "right.py": "import random\nrandom.random()\n" + RELU,
        "random.py": "raise ImportError('not the library')",
        "hangs.py": "def activation(name, z):\n    while True: pass",
        "crashes.py": "import os\ndef activation(name, z):\n    os.abort()",
        "exits.py": "import sys\nsys.exit(0)",
        "asks.py": "input('name?')",
        "syntax.py": "def activation(:",
        "binary.py": "\0",
        "empty.py": "",
        "shouts.py": "def activation(name, z):\n    raise ValueError('one\\ntwo\\x1b[2J')",
        "._right.py": "\0",
        "notes.txt": "",
    }
    write(tmp_path, {f"class/{name}": source for name, source in files.items()})
    finished = shallowcheck("grade", "class", "--timeout", 2, "--json", "out.json", "--jobs", 2)
    assert (finished.returncode, finished.stderr) == (1, "")
    assert "\x1b" not in finished.stdout
    assert {name: row["status"] for name, row in rows(tmp_path).items()} == {
        "right": "passed",
        **dict.fromkeys(("hangs", "crashes", "empty", "shouts"), "failed"),
        **dict.fromkeys(("random", "exits", "asks", "syntax", "binary"), "not loaded"),
    }
    assert "no answer in 2 seconds" in rows(tmp_path)["hangs"]["feedback"]
    assert all(len(row["feedback"].splitlines()) == 1 for row in rows(tmp_path).values())


def test_stems_that_repeat_are_paths_and_all_passing_is_success(shallowcheck, tmp_path):
    write(tmp_path, dict.fromkeys(("a/net.py", "b/net.py", "b/other.py"), RELU))
    assert shallowcheck("grade", "a", "b", "a/net.py", "--json", "out.json", "--only", "ordinary").returncode == 0
    assert list(rows(tmp_path)) == ["a/net.py", "b/net.py", "other"]


def test_a_submission_without_the_chosen_function_fails(shallowcheck, tmp_path):
    write(tmp_path, {"net.py": RELU})
    assert shallowcheck("grade", "net.py", "--only", "loss-gradient", "--json", "out.json").returncode == 1
    assert rows(tmp_path)["net"]["feedback"] == "it defines or declares nothing for loss-gradient"


def test_the_adapter_in_the_same_folder_is_no_submission(shallowcheck, tmp_path):
    adapter = "def activation(name, z):\n    import submission\n    return submission.relu(z)"
    write(tmp_path, {"c/adapter.py": adapter, "c/a b.py": "relu = lambda z: z * (z > 0)", "c/bad.py": "relu = ("})
    shallowcheck("grade", "c", "--adapter", "c/adapter.py", "--json", "out.json")
    assert {name: row["status"] for name, row in rows(tmp_path).items()} == {"a b": "passed", "bad": "not loaded"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing", "no such file or folder"),
        ("empty", "holds no .py file"),
        ("net.py --adapter missing.py", "no such file"),
        ("net.py --adapter other.py", "import submission"),
        ("net.py --adapter broken.py", "not valid Python"),
        ("net.py --only activaton", "Did you mean activation?"),
        ("net.py --python no-such-python", "not found"),
        ("net.py --csv net.py", "two purposes"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(shallowcheck, tmp_path, arguments, cause):
    write(
        tmp_path,
        {"net.py": RELU, "other.py": RELU, "broken.py": "import submission(", "empty/a": "", "out.json": "kept"},
    )
    finished = shallowcheck("grade", *arguments.split(), "--json", "out.json")
    assert (finished.returncode, cause in finished.stderr) == (2, True), finished.stderr
    assert (tmp_path / "out.json").read_text() == "kept"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *(
            (text, f"'{text}")
            for text in ("=1+1", "+A1", "-2", "@SUM(A1)", " =A1", "007", "1e5", "2026-01-02", "mar1", "TRUE")
        ),
        ("a;=1+1", "a;'=1+1"),
        ("\t=A1", "\\t=A1"),
        ("a\r=A1", "a\\r=A1"),
        *((text, text) for text in ("marta", "01_lab", 'says "no", twice')),
    ],
)
def test_names_and_messages_stay_text_in_a_spreadsheet(text, cell):
    grades = Grades(submissions=(Submission(name=text, status="failed", feedback=text, file=""),))
    _, row = csv.reader(grades_csv(grades).decode().splitlines())
    assert row[:3] == [cell, "failed", cell]
    assert len(grades_text(grades).splitlines()) == 4


def test_a_pass_says_what_was_not_judged_and_a_required_function_must_be(shallowcheck, tmp_path):
    files = {
        "no_loss.py": "def output_loss(outputs, y):\n    return None, outputs - y\n",
        "idle.py": "dtypes = ['bfloat16']\noptimisers = {'adam': {'beta2': 0.999}}\n"
        "def optimise(name, parameter, gradients, settings):\n    return parameter\n" + RELU,
    }
    write(tmp_path, files)
    assert shallowcheck("grade", *files, "--json", "out.json").returncode == 0
    assert "the loss is None in output_loss" in rows(tmp_path)["no_loss"]["feedback"]
    assert rows(tmp_path)["idle"]["feedback"] == "no fault in activation; not judged: optimise"
    required = "--only", "activation", "--only", "optimise"
    assert shallowcheck("grade", "idle.py", *required, "--json", "out.json").returncode == 1
    assert rows(tmp_path)["idle"]["feedback"].startswith("nothing could be judged in optimise")
