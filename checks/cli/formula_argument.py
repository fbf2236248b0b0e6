"""The argument of the commands that take a formula."""

from typing import Annotated

import typer

from checks.errors import BadInput

# So that -x^2 is taken for the formula, and not for an option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def not_an_option(formula: str) -> str:
    if formula.startswith("--") and formula[2:].replace("-", "").isalpha():
        raise BadInput(f"there is no option {formula}")
    return formula


FormulaText = Annotated[
    str,
    typer.Argument(
        metavar="FORMULA", callback=not_an_option, help="A function of x, or of x1, x2 and so on, in quotes."
    ),
]
