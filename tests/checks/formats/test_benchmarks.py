import subprocess
import sys

import pytest

from checks.errors import BadInput
from checks.formats.benchmarks import read_benchmarks

BENCHMARKS = """
def test_labelled(benchmark):
    benchmark.extra_info.update(name="relu", description="A million values", threads=1)
    benchmark.pedantic(sum, ([1, 2],), rounds=3)

def test_bare(benchmark):
    benchmark.pedantic(sum, ([1, 2],), rounds=2)
"""


def test_reads_what_pytest_benchmark_writes(tmp_path, monkeypatch):
    # pytest-benchmark times nothing where it sees this.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    (tmp_path / "test_speed.py").write_text(BENCHMARKS)
    subprocess.run([sys.executable, "-m", "pytest", "--benchmark-json", "out.json"], cwd=tmp_path, check=True)
    timings = read_benchmarks(tmp_path / "out.json")
    assert [(timing.name, timing.description, timing.rounds) for timing in timings] == [
        ("relu", "A million values", 3),
        ("test_bare", "", 2),
    ]
    assert all(timing.median_seconds > 0 for timing in timings)


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"benchmarks": [{"name": "a"}]}'])
def test_refuses_other_files(tmp_path, content):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(BadInput, match=r"other\.json is not the output of pytest --benchmark-json"):
        read_benchmarks(tmp_path / "other.json")
