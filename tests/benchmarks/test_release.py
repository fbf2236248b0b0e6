"""The commands beside those of release b0aa051, which is taken from git and run by the same Python."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ADAPTERS = ROOT / "examples" / "adapters"
RELEASE = "b0aa051"
LARGE_NETWORK = '\nsizes = {"inputs": 784, "hidden": 256, "outputs": 10}\nmax_layers = 2\n'
LEMMA = """
from sympy import Symbol
from theorems import Claim, ForAll

k = Symbol("k", integer=True)
claim = Claim("step-size", "Open-loop steps are at most one", [ForAll("The step", 2 / (k + 2) <= 1, given=[k >= 0])])
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return folder


@pytest.fixture
def beside_release(race, shallowcheck, source, tmp_path):
    """Races one command, which may have further options today. Both runs must succeed."""

    def released(*arguments):
        command = [sys.executable, "-P", "-c", "from shallowcheck_launcher import main; main()", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(source)}, capture_output=True)

    def run(work, *arguments, today=(), target, rounds=3):
        ours, theirs = lambda: shallowcheck(*arguments, *today), lambda: released(*arguments)
        finished = race(work, ours, RELEASE, theirs, target=target, rounds=rounds)
        assert [each.returncode for each in finished] == [0, 0]

    return run


def test_a_large_network(beside_release, tmp_path):
    starter = (ROOT / "checks" / "conformance" / "starters" / "regression.py.txt").read_text("utf-8")
    (tmp_path / "net.py").write_text(starter + LARGE_NETWORK, encoding="utf-8")
    beside_release(
        "conform, a gradient of 784-256-10", "conform", "net.py", "--only", "loss-gradient/ordinary", target=4
    )


def test_the_released_checks_on_two_cores(beside_release):
    beside_release(
        "conform builtin.py --jobs 2", "conform", ADAPTERS / "builtin.py", today=("--jobs", 2), target=1.8, rounds=1
    )


def test_a_quick_run_of_jax(beside_release, tmp_path):
    pytest.importorskip("jax")
    arguments = "conform", ADAPTERS / "with_jax.py", "--only", "tanh"
    beside_release("conform with_jax.py --quick, tanh", *arguments, today=["--quick"], target=None, rounds=1)


def test_one_easy_lemma(beside_release, tmp_path):
    (tmp_path / "lemma.py").write_text(LEMMA, encoding="utf-8")
    beside_release("verify, one easy lemma", "verify", "lemma.py", target=1.8, rounds=9)


def test_the_chapter(beside_release):
    beside_release("verify, the chapter", "verify", target=1 / 2.5, rounds=1)
