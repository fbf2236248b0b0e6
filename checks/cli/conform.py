"""`shallowcheck conform`."""

import hashlib
from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus, exit_on_signals
from checks.cli.options import JsonFile, OnlyChecks, Python, ReportFile, Seed, Timeout, output
from checks.cli.outputs import deliver, require_harmless
from checks.conformance import CALL_SECONDS, RANDOM_CASES
from checks.errors import BadInput

_EXITS = {"passed": ExitStatus.HOLDS, "failed": ExitStatus.FAILED, "undecided": ExitStatus.UNDECIDED}


def command(
    adapter: Annotated[Path | None, typer.Argument(metavar="[ADAPTER.py]", help="A Python adapter.")] = None,
    python: Python = None,
    program: Annotated[
        str | None, typer.Option("--command", metavar='"PROGRAM ARGS"', help="A program that speaks the protocol.")
    ] = None,
    only: OnlyChecks = None,
    cases: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**6, help="Random cases for each check.")
    ] = RANDOM_CASES,
    strict: Annotated[bool, typer.Option("--strict", help="A case that the adapter declines fails.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Ask a dozen shapes, for code that compiles each.")] = False,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=1024, help="Copies of the code to ask at once.")] = 1,
    expected_failures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Checks that are known to fail, one to a line.")
    ] = None,
    saved_cases: Annotated[
        Path | None,
        output(metavar="FILE", help="Where failing cases are kept.  [default: in .shallowcheck/]"),
    ] = None,
    no_saved_cases: Annotated[
        bool, typer.Option("--no-saved-cases", help="Neither try nor keep failing cases.")
    ] = False,
    seed: Seed = 0,
    timeout: Timeout = CALL_SECONDS,
    json_file: JsonFile = None,
    junit: Annotated[Path | None, output(metavar="FILE", help="Write JUnit XML.")] = None,
    report: ReportFile = None,
) -> None:
    """Find the smallest input on which an implementation is wrong."""
    from checks.conformance.jobs import run_shared
    from checks.conformance.protocol.process import Process
    from checks.conformance.protocol.target import choose_target
    from checks.conformance.runner import Runner, Settings
    from checks.formats.files import json_bytes
    from checks.reporting.conformance import conformance_text
    from checks.reporting.junit import junit_xml
    from checks.reporting.terminal import printable, progress

    target = choose_target(adapter, python, program)
    cases_file = None if no_saved_cases else saved_cases or _usual_saved_cases(adapter, target.name)
    require_harmless(cases_file, json_file, junit, report, inputs=[expected_failures, *map(Path, target.command)])
    settings = Settings(
        seed=seed,
        random_cases=cases,
        only=tuple(only or ()),
        is_strict=strict,
        is_quick=quick,
        expected_failures=expected_failures,
        saved_cases=cases_file,
    )
    exit_on_signals()
    with Process(target, timeout) as running, progress("Judging") as advance:
        runner = Runner(running, settings)
        run = run_shared(runner, target, jobs, advance)

    def page() -> bytes:
        from checks.reporting.html.conformance import conformance_page

        return conformance_page(run).encode()

    def save_cases_and_show() -> None:
        try:
            runner.save_failing_cases()
        except BadInput as error:
            typer.echo(printable(f"warning: the failing cases are not saved: {error}"), err=True)
        typer.echo(conformance_text(run))

    deliver(save_cases_and_show, (json_file, lambda: json_bytes(run)), (junit, lambda: junit_xml(run)), (report, page))
    raise typer.Exit(_EXITS[run.status])


def _usual_saved_cases(adapter: Path | None, name: str) -> Path:
    """A file for each adapter or command, in the current folder."""
    digest = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
    return Path(".shallowcheck", f"{adapter.stem[:100] if adapter else 'command'}-{digest}.json")
