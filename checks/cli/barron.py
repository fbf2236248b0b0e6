"""`shallowcheck barron`."""

from typing import Annotated

import typer

from checks.cli import formula_argument
from checks.cli.exits import ExitStatus
from checks.cli.formula_argument import FormulaText
from checks.cli.options import JsonFile, ReportFile, require_distinct

CONTEXT_SETTINGS = formula_argument.CONTEXT_SETTINGS


def command(
    formula: FormulaText,
    radius: Annotated[float | None, typer.Option(metavar="R", help="Radius of a ball about the origin.")] = None,
    error: Annotated[
        float | None, typer.Option(metavar="EPS", help="Say how many neurons suffice for this L² error on the ball.")
    ] = None,
    json: JsonFile = None,
    report: ReportFile = None,
) -> None:
    """Give the Barron seminorm of a formula to 15 digits, or show that it is infinite."""
    from checks.applying.seminorm.measuring import barron_seminorm
    from checks.formats.files import write_bytes, write_json
    from checks.reporting.functions import print_seminorm
    from checks.reporting.terminal import progress

    require_distinct(json, report)
    with progress("Integrating the Fourier measure") as advance:
        seminorm = barron_seminorm(formula, radius=radius, error=error, progress=advance)
    print_seminorm(seminorm)
    if json:
        write_json(json, seminorm)
    if report:
        from checks.reporting.html.functions import seminorm_page

        write_bytes(report, seminorm_page(seminorm).encode())
    raise typer.Exit(ExitStatus.HOLDS if seminorm.barron_norm else ExitStatus.UNDECIDED)
