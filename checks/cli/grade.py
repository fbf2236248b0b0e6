"""`shallowcheck grade`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus, exit_on_signals
from checks.cli.options import Jobs, JsonFile, OnlyChecks, Python, Timeout, output
from checks.cli.outputs import deliver, require_harmless
from checks.conformance import CALL_SECONDS


def command(
    submissions: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION...", help="Python files, or folders of them.")
    ],
    adapter: Annotated[
        Path | None, typer.Option(metavar="ADAPTER.py", help="An adapter that finds each with `import submission`.")
    ] = None,
    python: Python = None,
    only: OnlyChecks = None,
    timeout: Timeout = CALL_SECONDS,
    jobs: Jobs = None,
    csv: Annotated[Path | None, output(metavar="FILE", help="Write the table as CSV.")] = None,
    json_file: JsonFile = None,
) -> None:
    """Judge many submissions strictly, with one line of feedback each. It runs their code, and is no sandbox."""
    from checks.conformance.grading import Course, find_submissions, grade
    from checks.formats.files import json_bytes
    from checks.reporting.grades import grades_csv, grades_text
    from checks.reporting.terminal import progress
    from checks.running.pool import available_cores

    course = Course(adapter=adapter, python=python, only=tuple(only or ()), timeout=timeout)
    files = find_submissions(submissions, course)
    require_harmless(csv, json_file, inputs=[adapter, *files])
    exit_on_signals()
    with progress("Grading") as advance:
        grades = grade(files, course, jobs or available_cores(), advance)
    deliver(
        lambda: typer.echo(grades_text(grades)),
        (csv, lambda: grades_csv(grades)),
        (json_file, lambda: json_bytes(grades)),
    )
    raise typer.Exit(
        ExitStatus.HOLDS if all(row.status == "passed" for row in grades.submissions) else ExitStatus.FAILED
    )
