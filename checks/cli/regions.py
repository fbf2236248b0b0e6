"""`shallowcheck regions`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.options import JsonFile, ReportFile, require_distinct


def command(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="An ONNX model, or a state dict in safetensors or .npz.")
    ],
    json: JsonFile = None,
    report: ReportFile = None,
    max_seconds: Annotated[
        float, typer.Option(metavar="SECONDS", help="Refuse a count that is estimated to take longer than this.")
    ] = 120,
) -> None:
    """Count exactly the activation regions of a ReLU network with one hidden layer."""
    from checks.applying.regions import count_regions
    from checks.formats.files import write_bytes, write_json
    from checks.reporting.regions import print_regions
    from checks.reporting.terminal import progress

    require_distinct(model, json, report)
    with progress("Counting regions") as advance:
        count = count_regions(model, max_seconds=max_seconds, progress=advance)
    print_regions(count)
    if json:
        write_json(json, count)
    if report:
        from checks.reporting.html.regions import regions_page

        write_bytes(report, regions_page(count).encode())
    raise typer.Exit(ExitStatus.HOLDS)
