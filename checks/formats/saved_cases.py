"""The file in which `shallowcheck conform` keeps the cases that have failed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import SoftFileLock, Timeout

from checks.errors import BadInput
from checks.formats.files import json_bytes, real_path, refusing, write_files
from checks.formats.stored import read_record

IF_DAMAGED = "Mend or delete that file, or run with --no-saved-cases"
_SECONDS_TO_WAIT = 10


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
    with refusing("read", path):
        if not path.exists():
            return []
    try:
        return read_record(path, lambda document: _SavedCases, "a file of saved cases").cases
    except BadInput as error:
        raise BadInput(f"{error}. {IF_DAMAGED}") from error


def update_saved_cases(path: Path, update: Callable[[list[SavedCase]], list[SavedCase]]) -> None:
    """Replace the cases with what `update` makes of them, while any other run that would do so waits."""
    lock = Path(f"{real_path(path)}.lock")
    with refusing("write", path):
        lock.parent.mkdir(parents=True, exist_ok=True)
        try:
            with SoftFileLock(lock, timeout=_SECONDS_TO_WAIT):
                write_files((path, json_bytes(_SavedCases(1, update(read_saved_cases(path))))))
        except Timeout as error:
            raise BadInput(f"another run holds {lock}. If none is running, delete that file") from error
