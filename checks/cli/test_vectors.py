"""`shallowcheck test-vectors`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from checks.cli.exits import ExitStatus
from checks.cli.outputs import writable
from checks.errors import BadInput

_USUAL_DTYPES = ["float64", "float32", "float16"]


def _repeatable(help: str, metavar: str = "NAME") -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeatable.")


def _named(help: str) -> Any:
    return typer.Option(metavar="NAME", help=help)


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the corpus.")],
    function: Annotated[list[str] | None, _repeatable("Only this function, with all its cases.")] = None,
    activation: Annotated[list[str] | None, _repeatable("Only this activation.")] = None,
    formula: Annotated[list[str] | None, _repeatable("An activation of your own, in z.", "NAME=FORMULA")] = None,
    dtype: Annotated[list[str] | None, _repeatable("Only this dtype; bfloat16 only if it is named.")] = None,
    promise: Annotated[list[str] | None, _repeatable("Add the cases of this promise.")] = None,
    loss: Annotated[str, _named("The loss convention.")] = "half_sum",
    reduction: Annotated[str | None, _named("For a cross-entropy: mean, sum or batch_mean.")] = None,
    labels: Annotated[str | None, _named("For a cross-entropy: one_hot, probabilities or indices.")] = None,
    l2: Annotated[float, typer.Option(metavar="NUMBER", help="The weight of the L2 penalty.")] = 0.0,
    no_biases: Annotated[bool, typer.Option("--no-biases", help="Every bias is zero, and none is judged.")] = False,
    activate_output: Annotated[
        bool, typer.Option("--activate-output", help="The last layer is activated too.")
    ] = False,
    output_activation: Annotated[str | None, _named("What follows the last layer.")] = None,
    weight_layout: Annotated[str | None, _named("out_in or in_out.")] = None,
    epsilon_at: Annotated[str | None, _named("after_root, inside_root or before_correction.")] = None,
) -> None:
    """Write test cases with their right answers as JSON, for any language's own tests."""
    from importlib.metadata import version

    from checks.conformance.contract import SIGNATURES, every_variant, read_declarations
    from checks.conformance.declared_values import some_of
    from checks.conformance.subjects.activations.catalogue import readings_of
    from checks.conformance.vectors import vector_files
    from checks.formats.vectors import NOT_EXPRESSED, write_vectors
    from checks.reporting.terminal import printable, progress

    writable(folder / "index.json")
    functions = some_of("--function", [name.replace("-", "_") for name in function or ()], SIGNATURES)
    formulas = dict(map(_name_and_formula, formula or ()))
    stated = every_variant() | {
        "dtypes": dtype or _USUAL_DTYPES,
        "formulas": formulas,
        "promises": [name.replace("-", "_") for name in promise or ()],
        "loss": loss,
        "reduction": reduction,
        "labels": labels,
        "l2": l2,
        "use_biases": not no_biases,
        "activate_output": activate_output,
        "output_activation": output_activation,
        "weight_layout": weight_layout,
        "epsilon_at": epsilon_at,
    }
    if activation or formulas:
        stated["activations"] = [*(activation or ()), *formulas]
    declared, ignored = read_declarations(stated, is_deliberate=True)
    if ignored:
        raise BadInput(f"cannot use {ignored[0].replace(', which is ignored', '')}")
    with progress("Computing") as advance:
        cases, size = write_vectors(folder, vector_files(declared, advance, functions), version("shallowcheck"))
    for name, reading in readings_of(declared).items():
        typer.echo(printable(f"{name} is read as {reading}"))
    typer.echo(printable(f"Wrote {cases:,} cases to {folder} ({size / 1e6:.1f} MB). Start from index.json."))
    typer.echo(
        "\n  ".join(["Vectors cannot express these checks, which `shallowcheck conform` makes:", *NOT_EXPRESSED])
    )
    raise typer.Exit(ExitStatus.HOLDS)


def _name_and_formula(given: str) -> tuple[str, str]:
    name, sign, text = given.partition("=")
    if not sign:
        raise BadInput(f'--formula needs a name, as in "leaky=max(z, 0.2*z)", and not {given!r:.60}')
    return name.strip(), text
