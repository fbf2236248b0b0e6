import json
import re

import pytest

from checks.errors import BadInput
from checks.reporting.html.stored import stored_page

LEMMA = """
from sympy import Symbol
from theorems import Claim, Figure, ForAll, Series

x = Symbol("x")
gaps = lambda rng: [Series("1/x", [0, 1, float("inf")], [float("nan"), 1, 0])]
claim = Claim(
    id="squares",
    title="Squares are large",
    steps=[ForAll("A square is larger", x**2 >= x)],
    figures=[Figure("A pole", gaps, x_label="x", y_label="y")],
)
"""
EMPTY_RUN = {
    "format": 1,
    "status": "undecided",
    "seed": 7,
    "command": "shallowcheck verify",
    "versions": {},
    "false_alarm_rate": 0,
    "claims": [],
}


def test_stored_results_give_the_page_of_the_run(shallowcheck, tmp_path):
    (tmp_path / "lemma.py").write_text(LEMMA)
    assert (
        shallowcheck("verify", "lemma.py", "--jobs", 1, "--json", "run.json", "--report", "live.html").returncode == 1
    )
    (tmp_path / "lemma.py").unlink()
    redrawn = shallowcheck("report", "run.json")
    assert (redrawn.returncode, redrawn.stdout) == (0, "Wrote run.html\n")
    assert (tmp_path / "run.html").read_bytes() == (tmp_path / "live.html").read_bytes()


@pytest.mark.parametrize(
    ("content", "report", "message"),
    [("{}", "old.html", "is not a file of results"), (json.dumps(EMPTY_RUN), "run.json", "two purposes")],
)
def test_bad_input_gets_one_line_and_loses_nothing(shallowcheck, tmp_path, content, report, message):
    files = {tmp_path / "run.json": content, tmp_path / "old.html": "an earlier page"}
    for path, text in files.items():
        path.write_text(text)
    refused = shallowcheck("report", "run.json", "--report", report)
    assert refused.returncode == 2
    assert re.fullmatch(f"error: .*{message}.*\n", refused.stderr)
    assert {path: path.read_text() for path in files} == files


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be read as JSON"),
        (b"<!DOCTYPE html>", "cannot be read as JSON"),
        (b"\x89PNG\xff", "cannot be read as JSON"),
        (b"[" * 100_000, "cannot be read as JSON"),
        (b"[1]", "Expected `object`, got `array`"),
        (b'{"benchmarks": []}', 'it has no "format"'),
        (b'{"format": 2, "claims": []}', "it has format 2, and this release reads format 1"),
        (b'{"format": 1}', "none of the keys claims"),
        (json.dumps(EMPTY_RUN | {"claims": [{"id": "a"}]}).encode(), r"missing required field `title`.*claims\[0\]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(tmp_path, content, cause):
    (tmp_path / "run.json").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        stored_page(tmp_path / "run.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_may_be_saved_again_and_gain_keys(tmp_path, encoding):
    (tmp_path / "run.json").write_text(json.dumps(EMPTY_RUN | {"note": "mine"}, indent=2), encoding=encoding)
    assert "<dt>Seed</dt><dd>7</dd>" in stored_page(tmp_path / "run.json")
