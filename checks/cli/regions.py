"""`shallowcheck regions`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.options import JsonFile, ReportFile
from checks.cli.outputs import deliver, require_harmless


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
    from checks.formats.files import json_bytes
    from checks.formats.models.load import files_of
    from checks.reporting.regions import print_regions
    from checks.reporting.terminal import progress

    require_harmless(json, report, inputs=files_of(model) if json or report else ())
    with progress("Counting regions") as advance:
        count = count_regions(model, max_seconds=max_seconds, progress=advance)

    def page() -> bytes:
        from checks.reporting.html.regions import regions_page

        return regions_page(count).encode()

    deliver(lambda: print_regions(count), (json, lambda: json_bytes(count)), (report, page))
    raise typer.Exit(ExitStatus.HOLDS)
