"""`shallowcheck init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.errors import BadInput


def command(
    adapter: Annotated[Path, typer.Argument(metavar="[ADAPTER.py]", help="The file to write.")] = Path("adapter.py"),
) -> None:
    """Write a starter adapter for `conform`."""
    from importlib.resources import files

    from checks.formats.files import write_bytes
    from checks.reporting.terminal import printable

    if adapter.exists():
        raise BadInput(f"{adapter} exists already, and is left as it is. Name another file")
    write_bytes(adapter, files("checks.conformance").joinpath("starter.py.txt").read_bytes())
    judge = shlex.join(["shallowcheck", "conform", str(adapter)])
    typer.echo(printable(f"Wrote {adapter}. Make its functions call your own code, then run: {judge}"))
    raise typer.Exit(ExitStatus.HOLDS)
