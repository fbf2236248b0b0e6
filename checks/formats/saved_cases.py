"""The file in which `shallowcheck conform` keeps the cases that have failed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from checks.formats.files import write_json
from checks.formats.stored import read_record


@dataclass(frozen=True)
class SavedCase:
    check: str
    arguments: dict[str, Any]
    layout: str = "contiguous"
    after: str = ""
    seeds: tuple[int, ...] = ()


@dataclass(frozen=True)
class _SavedCases:
    format: Literal[1]
    cases: list[SavedCase]


def read_saved_cases(path: Path) -> list[SavedCase]:
    """None at all, until a run has written the file."""
    return read_record(path, lambda document: _SavedCases, "a file of saved cases").cases if path.exists() else []


def write_saved_cases(path: Path, cases: list[SavedCase]) -> None:
    write_json(path, _SavedCases(1, cases))
