"""`shallowcheck report`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.options import ReportFile, require_distinct, writable


def command(
    results: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="A file that --json wrote.")],
    report: ReportFile = None,
) -> None:
    """Draw the HTML report of stored results, without running anything.

    Without --report, the page is written beside the results, as RESULTS.html.
    """
    from checks.formats.files import write_bytes
    from checks.reporting.html.stored import stored_page
    from checks.reporting.terminal import printable

    page = stored_page(results)
    report = report or results.with_suffix(".html")
    require_distinct(results, writable(report))
    write_bytes(report, page.encode())
    typer.echo(printable(f"Wrote {report}"))
    raise typer.Exit(ExitStatus.HOLDS)
