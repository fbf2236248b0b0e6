"""Options that several commands share."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from checks.cli.outputs import writable
from checks.errors import BadInput
from checks.running import LONGEST_TIMEOUT


def _duration(seconds: float) -> float:
    if math.isnan(seconds) or not 0 < seconds <= LONGEST_TIMEOUT:
        raise BadInput(f"--timeout must be above 0 and at most {LONGEST_TIMEOUT:.0f} seconds, not {seconds:g}")
    return seconds


def output(*flags: str, metavar: str, help: str) -> Any:
    """An option that names an output. It need not be readable, as another user's /dev/stdout is not."""
    return typer.Option(*flags, metavar=metavar, help=help, callback=writable, readable=False)


JsonFile = Annotated[Path | None, output("--json", metavar="FILE", help="Write the results as JSON.")]
ReportFile = Annotated[Path | None, output("--report", metavar="FILE.html", help="Write a self-contained HTML report.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="Seed of everything that is drawn at random.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", callback=_duration, help="Time limit for one step or one call.")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=1024, help="Worker processes. One a core if not given.")
]
Python = Annotated[str | None, typer.Option(metavar="PATH", help="The Python that runs the adapter.")]
OnlyChecks = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Run the checks whose ids have these parts. Repeatable.")
]
