"""The program to be judged, as the user names it."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from shutil import which

from checks.errors import BadInput
from checks.formats.files import read_python, refusing

WORKER = Path(__file__).with_name("worker.py")
_LARGEST_ADAPTER = 500_000_000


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
        return Target(str(command), ("--command", str(command)), _command(str(command)))
    _require_adapter(adapter)
    words = (str(adapter), "--python", python) if python else (str(adapter),)
    return Target(
        str(adapter), words, (_program(python or sys.executable), str(WORKER), str(adapter.absolute())), adapter
    )


def submission_target(submission: Path, adapter: Path | None, python: str | None) -> Target:
    """The submission as an adapter, or behind one."""
    _require_adapter(submission)
    files = [str(path.absolute()) for path in (adapter or submission, submission)]
    return Target(str(submission), (), (_program(python or sys.executable), str(WORKER), *files), adapter or submission)


def _require_adapter(adapter: Path) -> None:
    with refusing("read the adapter", adapter):
        if adapter.is_file():
            read_python(adapter, _LARGEST_ADAPTER)
            return
        if Path(f"{adapter}.py").is_file():
            problem = f"there is no such file. Did you mean {adapter}.py?"
        else:
            problem = (
                "it is not a file" if adapter.exists() else "there is no such file. `shallowcheck init` writes one"
            )
    raise BadInput(f"cannot read the adapter {adapter}: {problem}")


def _command(command: str) -> tuple[str, ...]:
    program, *arguments = split_command(command)
    return _program(program), *arguments


def split_command(command: str) -> list[str]:
    """Split at spaces outside quotes. A backslash is kept, since Windows paths are made of them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise BadInput(f"cannot split --command into words: {str(error).lower()}") from error
    if not words:
        raise BadInput("--command is empty")
    return words


def _program(name: str) -> str:
    if found := which(name):
        return str(Path(found).absolute())
    with refusing("start", Path(name)):
        if not Path(name).exists():
            raise BadInput(f"cannot start {name}: the program was not found")
    if Path(name).is_file() and which(f"./{name}"):
        raise BadInput(f"cannot start {name}: it is not on the PATH. Write ./{name}")
    raise BadInput(f"cannot start {name}: it is not an executable file")
