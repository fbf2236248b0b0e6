"""`shallowcheck barron`."""

from typing import Annotated

import typer

from checks.cli import formula_argument
from checks.cli.exits import ExitStatus
from checks.cli.formula_argument import FormulaText
from checks.cli.options import JsonFile, ReportFile
from checks.cli.outputs import deliver, require_harmless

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
    from checks.formats.files import json_bytes
    from checks.reporting.functions import print_seminorm
    from checks.reporting.terminal import progress

    require_harmless(json, report)
    with progress("Integrating the Fourier measure") as advance:
        seminorm = barron_seminorm(formula, radius=radius, error=error, progress=advance)

    def page() -> bytes:
        from checks.reporting.html.functions import seminorm_page

        return seminorm_page(seminorm).encode()

    deliver(lambda: print_seminorm(seminorm), (json, lambda: json_bytes(seminorm)), (report, page))
    raise typer.Exit(ExitStatus.HOLDS if seminorm.barron_norm else ExitStatus.UNDECIDED)
