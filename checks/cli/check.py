"""`shallowcheck check`"""

from typing import Annotated

import typer

from checks.cli.exits import ExitStatus, exit_on_signals
from checks.cli.formula_argument import CONTEXT_SETTINGS, not_an_option
from checks.cli.options import JsonFile, ReportFile, Seed, Timeout
from checks.cli.outputs import deliver_verification, require_harmless
from checks.running import STEP_SECONDS

__all__ = ["CONTEXT_SETTINGS", "command"]

Statement = Annotated[
    str, typer.Argument(metavar="STATEMENT", callback=not_an_option, help='In quotes, such as "exp(x) >= 1 + x".')
]
Given = Annotated[list[str] | None, typer.Option(metavar="STATEMENT", help="A hypothesis. Repeat it for more.")]
Integer = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A name that is an integer. All others are real.")
]
Steps = Annotated[bool, typer.Option("--steps", help="Show an outline of the proof.")]


def command(
    statement: Statement,
    given: Given = None,
    integer: Integer = None,
    timeout: Timeout = STEP_SECONDS,
    seed: Seed = 0,
    json: JsonFile = None,
    report: ReportFile = None,
    steps: Steps = False,
) -> None:
    """Prove or refute one statement, for all values at which its hypotheses hold."""
    from checks.asking import check
    from checks.reporting.answers import print_answer

    require_harmless(json, report)
    exit_on_signals()
    answer = check(statement, given or (), integers=integer or (), timeout=timeout, seed=seed)
    deliver_verification(answer.verification, lambda: print_answer(answer.claim, with_proof=steps), json, report)
    raise typer.Exit(ExitStatus.of(answer.status))
