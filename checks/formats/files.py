"""Reading and writing whole files, so that a failure is one message and loses nothing."""

import os
from pathlib import Path

import msgspec

from checks.errors import BadInput


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    if len(content) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes")
    return content


def write_bytes(path: Path, content: bytes) -> None:
    """Replace the file in one move, so that an existing one survives a failure."""
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must be written to and never replaced.
            path.write_bytes(content)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".shallowcheck-{os.getpid()}.tmp")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def write_json(path: Path, record: object) -> None:
    """Write a result record as strict JSON, in which a float that is not finite is null."""
    write_bytes(path, msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")
