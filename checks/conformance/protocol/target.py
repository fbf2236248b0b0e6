"""The program to be judged, as the user names it."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from shutil import which

from checks.errors import BadInput

WORKER = Path(__file__).with_name("worker.py")


@dataclass(frozen=True)
class Target:
    """`words` name it on the command line. `adapter` is the Python file, where there is one."""

    name: str
    words: tuple[str, ...]
    command: tuple[str, ...]
    adapter: Path | None = None


def choose_target(adapter: Path | None, python: str | None, command: str | None) -> Target:
    if (adapter is None) == (command is None):
        raise BadInput('name either an adapter file or --command "PROGRAM ARGS", and not both')
    if adapter is None:
        if python is not None:
            raise BadInput("--python is for an adapter file, and has no meaning with --command")
        return Target(str(command), ("--command", str(command)), _split(str(command)))
    if not adapter.is_file():
        problem = "it is not a file" if adapter.exists() else "there is no such file. `shallowcheck init` writes one"
        raise BadInput(f"cannot read the adapter {adapter}: {problem}")
    words = (str(adapter), "--python", python) if python else (str(adapter),)
    return Target(
        str(adapter), words, (_program(python or sys.executable), str(WORKER), str(adapter.absolute())), adapter
    )


def _split(command: str) -> tuple[str, ...]:
    """Split at spaces outside quotes. A backslash is kept, since Windows paths are made of them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise BadInput(f"cannot split --command into words: {str(error).lower()}") from error
    if not words:
        raise BadInput("--command is empty")
    return _program(words[0]), *words[1:]


def _program(name: str) -> str:
    if found := which(name):
        return str(Path(found).absolute())
    if not Path(name).exists():
        raise BadInput(f"cannot start {name}: the program was not found")
    if Path(name).is_file() and which(f"./{name}"):
        raise BadInput(f"cannot start {name}: it is not on the PATH. Write ./{name}")
    raise BadInput(f"cannot start {name}: it is not an executable file")
