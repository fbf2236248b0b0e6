"""Reading the JSON that pytest-benchmark writes."""

from dataclasses import dataclass, field
from pathlib import Path

from checks.formats.stored import read_record
from checks.results.verification import Timing


@dataclass(frozen=True)
class _Statistics:
    median: float
    rounds: int


@dataclass(frozen=True)
class _Labels:
    name: str = ""
    description: str = ""


@dataclass(frozen=True)
class _Benchmark:
    name: str
    stats: _Statistics
    extra_info: _Labels = field(default_factory=_Labels)


@dataclass(frozen=True)
class _Session:
    benchmarks: tuple[_Benchmark, ...]


def read_benchmarks(path: Path) -> tuple[Timing, ...]:
    """The timings in a file from `pytest --benchmark-json`. One with no name in `extra_info` has its test's."""
    session = read_record(path, lambda _: _Session, "the output of pytest --benchmark-json")
    return tuple(
        Timing(
            name=benchmark.extra_info.name or benchmark.name,
            description=benchmark.extra_info.description,
            median_seconds=benchmark.stats.median,
            rounds=benchmark.stats.rounds,
        )
        for benchmark in session.benchmarks
    )
