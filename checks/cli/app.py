"""The `shallowcheck` command. A command's module imports its work only when run, so that `--help` starts at once."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from checks import cli
from checks.cli.exits import ExitStatus
from checks.errors import BadInput
from checks.reporting.terminal import printable

app = typer.Typer(
    help="Check the theory of shallow neural networks, and code that implements it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


for found in iter_modules(cli.__path__):
    if found.name != "app" and hasattr(module := import_module(f"checks.cli.{found.name}"), "command"):
        app.command(found.name.replace("_", "-"), context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)


@app.callback()
def _group() -> None:
    pass


def run() -> None:
    """Run the command that the process's arguments name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="shallowcheck")
    except BadInput as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(ExitStatus.BAD_INPUT)
