"""Finding what a test file names: beside it, and then in the current folder."""

import inspect
import os
from pathlib import Path


def calling_file() -> Path:
    """The file that called the function that calls this one."""
    return Path(inspect.stack(0)[2].filename)


def located(name: str | os.PathLike[str], caller: Path) -> Path:
    """The path, as short as it can be written from the current folder."""
    beside = (caller.parent / name).absolute()
    if Path(name).is_absolute() or not os.path.exists(beside):  # noqa: PTH110 (Path.exists raises on a long name)
        return Path(name)
    return beside.relative_to(Path.cwd()) if beside.is_relative_to(Path.cwd()) else beside
