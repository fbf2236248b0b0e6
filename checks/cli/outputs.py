"""A command's output files: refused before the work starts if they would destroy something, and written after it."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from itertools import combinations, product
from pathlib import Path
from typing import TYPE_CHECKING

from checks.cli import streams
from checks.errors import BadInput

if TYPE_CHECKING:
    from checks.results.verification import Verification

_SOURCES = {
    *(".py", ".pyi", ".pyw", ".pyx", ".ipynb", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu", ".rs", ".go", ".zig"),
    *(".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".scala", ".cs", ".swift", ".jl", ".r", ".m", ".f", ".f90"),
    *(".hs", ".ml", ".lean", ".rb", ".pl", ".php", ".lua", ".sh", ".bat", ".ps1", ".tex", ".md", ".rst", ".toml"),
}
_MODELS = {".onnx", ".safetensors", ".npz", ".pt", ".pth"}


def writable(path: Path | None) -> Path | None:
    """Refuse an output that cannot be written before the work starts, rather than after it."""
    from checks.formats.files import is_stream, real_path, refusing

    if path is None:
        return None
    with refusing("write", path):
        if path.is_dir():
            raise BadInput(f"cannot write {path}: it is a folder")
        if is_stream(path):
            return path
        target = real_path(path)
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise BadInput(f"cannot write {path}: {folder} is not a writable folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise BadInput(f"cannot write {path}: it is read-only")
    return path


def require_harmless(*outputs: Path | None, network: Path | None = None, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse to write over another output, an input, a source file or a model. Only `network` may replace a model."""
    from checks.formats.files import is_stream, real_path

    files = [path for path in (network, *outputs) if path and not is_stream(path)]
    for output, other in (*combinations(files, 2), *product(files, filter(None, inputs))):
        try:
            is_same = output.samefile(other)
        except OSError:
            is_same = real_path(output) == real_path(other)
        if is_same:
            raise BadInput(f"{output.name} is named for two purposes, and one would overwrite the other")
    for output in filter(Path.exists, files):
        # A forgotten name, as in `verify --report lemmas.py`, makes an output of what was meant as the input.
        suffixes = {output.suffix.lower(), real_path(output).suffix.lower()}
        models = _MODELS - {".onnx"} if output is network else _MODELS
        if suffixes & (_SOURCES | models):
            kind = "a source file" if suffixes & _SOURCES else "a model"
            raise BadInput(f"cannot write {output}: it is {kind}, and would be lost. Name another file for the output")


def deliver(show: Callable[[], object], *outputs: tuple[Path | None, Callable[[], bytes]]) -> None:
    """Make and write each output that has a path, and only then show the results, which a reader may cut short."""
    from checks.formats.files import is_standard_output, write_files

    contents = [(path, make()) for path, make in outputs if path]
    write_files(*contents)
    # A file that is sent to standard output has it to itself.
    with redirect_stdout(sys.stderr if any(is_standard_output(path) for path, _ in contents) else sys.stdout):
        show()
    # Status 2 promises that no file was replaced.
    if contents and (failure := streams.take_failure()):
        print(f"warning: the files are written, but {failure}", file=sys.stderr)


def deliver_verification(
    verification: "Verification", show: Callable[[], object], json: Path | None, report: Path | None
) -> None:
    from checks.formats.files import json_bytes

    def page() -> bytes:
        from checks.reporting.html.verification import verification_page

        return verification_page(verification).encode()

    deliver(show, (json, lambda: json_bytes(verification)), (report, page))
