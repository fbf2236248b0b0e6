"""`shallowcheck init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.outputs import deliver, writable
from checks.errors import BadInput


def command(
    adapter: Annotated[Path, typer.Argument(metavar="[ADAPTER.py]", help="The file to write.")] = Path("adapter.py"),
    classifier: Annotated[bool, typer.Option("--classifier", help="For cross-entropy, softmax and Adam.")] = False,
) -> None:
    """Write a starter adapter for `conform`."""
    from importlib.resources import files

    from checks.formats.files import refusing
    from checks.reporting.terminal import printable

    with refusing("write", adapter):
        if adapter.exists():
            raise BadInput(f"{adapter} exists already, and is left as it is. Name another file")
    judge = shlex.join(["shallowcheck", "conform", str(adapter)])
    advice = printable(f"Wrote {adapter}. Make its functions call your own code, then run: {judge}")
    if not classifier:
        advice += "\nIt has a squared loss. For a classifier, use: shallowcheck init --classifier"
    starter = files("checks.conformance") / "starters" / f"{'classifier' if classifier else 'regression'}.py.txt"
    deliver(lambda: typer.echo(advice), (writable(adapter), starter.read_bytes))
    raise typer.Exit(ExitStatus.HOLDS)
