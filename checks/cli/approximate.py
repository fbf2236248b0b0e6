"""`shallowcheck approximate`."""

from pathlib import Path
from typing import Annotated

import typer

from checks.cli import formula_argument
from checks.cli.exits import ExitStatus
from checks.cli.formula_argument import FormulaText
from checks.cli.options import JsonFile, ReportFile, Seed, output
from checks.cli.outputs import deliver, require_harmless
from checks.errors import BadInput

CONTEXT_SETTINGS = formula_argument.CONTEXT_SETTINGS


def command(
    formula: FormulaText,
    out: Annotated[Path, output(metavar="NET.onnx", help="Where to save the network.")],
    on: Annotated[
        tuple[str, str] | None, typer.Option(metavar="LOW HIGH", help="The interval, such as -1 1 or 0 2*pi.")
    ] = None,
    error: Annotated[float | None, typer.Option(metavar="EPS", help="The largest error on the interval.")] = None,
    activation: Annotated[
        str | None, typer.Option(metavar="NAME", help="On an interval: relu (the default) or sigmoid.")
    ] = None,
    radius: Annotated[float | None, typer.Option(metavar="R", help="Radius of a ball about the origin.")] = None,
    neurons: Annotated[int | None, typer.Option(metavar="N", help="The most neurons to use on the ball.")] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="On a ball: sampling (the default) or frank-wolfe.")
    ] = None,
    seed: Seed = 0,
    json: JsonFile = None,
    report: ReportFile = None,
) -> None:
    """Build a network for a formula, on an interval (--on, --error) or on a ball (--radius, --neurons)."""
    from checks.formats.files import json_bytes
    from checks.formats.onnx_writing import onnx_bytes, require_onnx
    from checks.reporting.functions import print_approximation
    from checks.reporting.terminal import progress

    require_harmless(json, report, network=out)
    require_onnx()
    with progress("Building the network") as advance:
        match on, error, activation, radius, neurons, method:
            case (low, high), float(), _, None, None, None:
                from checks.applying.approximation.on_interval import approximate_on_interval

                fitted = approximate_on_interval(
                    formula, low, high, error, activation=activation or "relu", progress=advance
                )
            case None, None, None | "sigmoid", float(), int(), _:
                from checks.applying.approximation.on_ball import approximate_on_ball

                fitted = approximate_on_ball(
                    formula, radius, neurons, method=method or "sampling", seed=seed, progress=advance
                )
            case _:
                raise BadInput(
                    "give either --on LOW HIGH --error EPS [--activation NAME], "
                    "or --radius R --neurons N [--method NAME]"
                )

    def page() -> bytes:
        from checks.reporting.html.functions import approximation_page

        return approximation_page(fitted.result).encode()

    deliver(
        lambda: print_approximation(fitted.result, out),
        (out, lambda: onnx_bytes(fitted.network)),
        (json, lambda: json_bytes(fitted.result)),
        (report, page),
    )
    raise typer.Exit(ExitStatus.UNDECIDED if fitted.result.error_bound is None else ExitStatus.HOLDS)
