"""Options that several commands share."""

import math
import os
from pathlib import Path
from typing import Annotated

import typer

from checks.errors import BadInput

LONGEST_TIMEOUT = 1e6


def writable(path: Path | None) -> Path | None:
    """Refuse an output file before the work starts, rather than after it."""
    if path is None:
        return None
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"cannot write {path}: {folder} is not a writable folder")
    return path


def _duration(seconds: float) -> float:
    if math.isnan(seconds) or not 0 < seconds <= LONGEST_TIMEOUT:
        raise BadInput(f"--timeout must be above 0 and at most {LONGEST_TIMEOUT:.0f} seconds, not {seconds:g}")
    return seconds


def require_distinct(*paths: Path | None) -> None:
    """Refuse to write one of a command's files over another of its inputs or outputs."""
    named = [path.resolve() for path in paths if path is not None]
    for path in named:
        if named.count(path) > 1:
            raise BadInput(f"{path.name} is named for two purposes, and one would overwrite the other")


JsonFile = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", callback=writable, help="Write the results as JSON.")
]
ReportFile = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", callback=writable, help="Write a self-contained HTML report."),
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="Seed of everything that is drawn at random.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", callback=_duration, help="Time limit for one step or one call.")
]
