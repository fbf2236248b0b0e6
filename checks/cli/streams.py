"""Standard output and standard error that never raise, so that a closed pipe changes no exit status."""

import errno
import io
import sys
from typing import Any, TextIO

# Windows reports a closed pipe as an invalid argument.
_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL)

_failures: list[OSError] = []


class _Forgiving(io.FileIO):
    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            if self.fileno() == 1 and error.errno not in _READER_HAS_LEFT:
                _failures.append(error)
            return len(content)


def prepare() -> None:
    """Make both streams UTF-8, and forgiving."""
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        # A Windows console is not written to as a file.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return stream
    buffer = io.BufferedWriter(_Forgiving(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, encoding="utf-8", errors="backslashreplace", line_buffering=True)


def take_failure() -> str | None:
    """Why something that was printed since the last call has been lost, if it has."""
    print(end="", flush=True)
    if not _failures:
        return None
    cause = _failures[0].strerror
    _failures.clear()
    return f"standard output cannot be written: {cause}"
