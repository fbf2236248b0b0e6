"""`shallowcheck report`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.options import ReportFile
from checks.cli.outputs import deliver, require_harmless, writable


def command(
    results: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="A file that --json wrote.")],
    report: ReportFile = None,
) -> None:
    """Draw the HTML report of stored results, without running anything.

    Without --report, the page is written beside the results, as RESULTS.html.
    """
    from checks.reporting.html.stored import stored_page
    from checks.reporting.terminal import printable

    page = stored_page(results)
    report = report or results.with_suffix(".html")
    require_harmless(writable(report), inputs=[results])
    deliver(lambda: typer.echo(printable(f"Wrote {report}")), (report, page.encode))
    raise typer.Exit(ExitStatus.HOLDS)
