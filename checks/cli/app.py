"""The `shallowcheck` command. A command's module imports its work only when run, so that `--help` starts at once."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from checks.cli import (
    approximate,
    barron,
    check,
    conform,
    grade,
    init,
    regions,
    report,
    show,
    streams,
    test_vectors,
    verify,
)
from checks.cli import list as listing
from checks.cli.exits import ExitStatus
from checks.errors import BadInput
from checks.reporting.terminal import printable

app = typer.Typer(
    help="Check the theory of shallow neural networks, and code that implements it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"shallowcheck {version('shallowcheck')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    pass


for module in (check, verify, listing, show, report, conform, grade, init, test_vectors, regions, barron, approximate):
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)


def run() -> None:
    """Run the command that the process's arguments name."""
    streams.prepare()
    try:
        _require_current_folder()
        if sys.argv[1:2] == ["verify"]:
            verify.start_a_worker()
        app(prog_name="shallowcheck")
    except BadInput as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))))
    except SystemExit:
        if failure := streams.take_failure():
            _refuse(failure)
        raise
    except Exception as error:
        from checks.deciding.budget import internal_error

        print(printable(internal_error(error)), file=sys.stderr)
        sys.exit(ExitStatus.UNDECIDED)


def _require_current_folder() -> None:
    try:
        Path.cwd()
    except FileNotFoundError:
        raise BadInput("the current folder has been deleted") from None


def _refuse(cause: str) -> NoReturn:
    print(f"error: {printable(cause)}", file=sys.stderr)
    sys.exit(ExitStatus.BAD_INPUT)
