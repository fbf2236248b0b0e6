"""`shallowcheck test-vectors`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus
from checks.cli.outputs import writable


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the corpus.")],
    activation: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this activation. Repeatable.")
    ] = None,
    dtype: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this dtype. Repeatable.")] = None,
    loss: Annotated[str, typer.Option(metavar="NAME", help="The loss convention.")] = "half_sum",
    no_biases: Annotated[bool, typer.Option("--no-biases", help="Every bias is zero, and none is judged.")] = False,
    activate_output: Annotated[
        bool, typer.Option("--activate-output", help="The last layer is activated too.")
    ] = False,
) -> None:
    """Write test cases with their right answers as JSON, for any language's own tests."""
    from importlib.metadata import version

    from checks.conformance.contract import ACTIVATION_NAMES, read_declarations
    from checks.conformance.precision import PRECISIONS
    from checks.conformance.vectors import vector_files
    from checks.formats.vectors import NOT_EXPRESSED, write_vectors
    from checks.reporting.terminal import printable, progress

    writable(folder / "index.json")
    stated = {"activations": activation or list(ACTIVATION_NAMES), "dtypes": dtype or list(PRECISIONS), "loss": loss}
    declared = read_declarations({**stated, "use_biases": not no_biases, "activate_output": activate_output})
    with progress("Computing") as advance:
        cases, size = write_vectors(folder, vector_files(declared, advance), version("shallowcheck"))
    typer.echo(printable(f"Wrote {cases:,} cases to {folder} ({size / 1e6:.1f} MB). Start from index.json."))
    typer.echo(
        "\n  ".join(["Vectors cannot express these checks, which `shallowcheck conform` makes:", *NOT_EXPRESSED])
    )
    raise typer.Exit(ExitStatus.HOLDS)
