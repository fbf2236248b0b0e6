"""`shallowcheck show`"""

from typing import Annotated

import typer


def command(name: Annotated[str, typer.Argument(metavar="ID | FILE.py")]) -> None:
    """Show a claim's statement, theorem, argument and steps, without checking them."""
    from checks.reporting.claims import print_outline
    from checks.verifying.describing import outline
    from checks.verifying.selection import named

    for address in named([name]):
        print_outline(outline(address))
