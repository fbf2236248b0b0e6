"""Runs the examples in the README and the docs.

A fenced block with title="NAME" is saved as that file, any other python block is run, and in a console block each
`$ shallowcheck` line is run and must print the lines shown below it.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, shallowcheck, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, title, body in FENCE.findall(page.read_text("utf-8")):
        if title:
            (tmp_path / title).write_text(body, encoding="utf-8")
        elif language == "python":
            (tmp_path / "example.py").write_text(body, encoding="utf-8")
            subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)
        elif language == "console":
            for command, *shown in (call.splitlines() for call in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]):
                program, *arguments = shlex.split(command, comments=True)
                if program == "shallowcheck":
                    done = shallowcheck(*arguments)
                    assert done.returncode != 2, done.stderr
                    assert "Traceback" not in done.stderr
                    for line in shown:
                        assert squeezed(line.strip().removesuffix("...")) in squeezed(done.stdout + done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", FENCE.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_trusted_code_has_the_sizes_that_are_stated():
    rows = re.findall(r"^\| the [^|]+ \| (`[^|]+) \| ([\d,]+) \|", (ROOT / "docs/evidence.md").read_text("utf-8"), re.M)
    assert len(rows) == 4
    for names, stated in rows:
        matches = [list((ROOT / "checks").glob(pattern)) for pattern in re.findall("`([^`]+)`", names)]
        assert all(matches), names
        lines = sum(len(path.read_bytes().splitlines()) for paths in matches for path in paths)
        assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.03), f"{names} have {lines} lines"
