"""Reading and writing whole files, so that a failure is one message and loses nothing."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from checks.errors import BadInput

LARGEST_PYTHON_FILE = 5_000_000


@contextmanager
def refusing(action: str, path: Path) -> Iterator[None]:
    """Turn what the system says of a path into one message, such as "cannot read x: Permission denied"."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot {action} {path}: {error.strerror or error}") from error


def real_path(path: Path) -> Path:
    """With its links followed. Unlike `Path.resolve`, it leaves a loop of links for `open` to report."""
    with refusing("find", path):
        return Path(os.path.realpath(path))


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes."""
    with refusing("read", path), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes")
    return content


def read_python(path: Path, limit: int = LARGEST_PYTHON_FILE) -> bytes:
    """The source in a Python file."""
    source = read_bytes(path, limit)
    # Python itself would speak only of null bytes.
    if b"\0" in source:
        raise BadInput(f"{path} is UTF-16, or is not text, and Python cannot read it: save it as UTF-8")
    return source


def json_bytes(record: object) -> bytes:
    """A result record as strict JSON, in which a float that is not finite is null."""
    return msgspec.json.format(msgspec.json.encode(_encodable(msgspec.to_builtins(record))), indent=1) + b"\n"


def _encodable(value: object) -> object:
    """A file name can hold a lone surrogate, which UTF-8 cannot. It is spelt out, as in the terminal."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {_encodable(key): _encodable(entry) for key, entry in value.items()}
    return list(map(_encodable, value)) if isinstance(value, list | tuple) else value


def write_files(*contents: tuple[Path, bytes]) -> None:
    """Write them all, or leave every existing file as it was: none is replaced until all are safely on the disk."""
    with ExitStack() as drafts:
        moves, streams = [], []
        for path, content in contents:
            with refusing("write", path):
                if is_stream(path):
                    streams.append((path, content))
                else:
                    moves.append((path, drafts.enter_context(_draft(real_path(path), content))))
        for path, content in streams:
            # A reader that has had enough, such as head, is no failure.
            with refusing("write", path), suppress(BrokenPipeError):
                _write_stream(path, content)
        for path, draft in moves:
            with refusing("write", path):
                draft.replace(real_path(path))


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or an open descriptor, which is written to and never replaced."""
    return path.exists() and not path.is_dir() and (not path.is_file() or _descriptor(path) is not None)


def is_standard_output(path: Path) -> bool:
    return _descriptor(path) == 1


def _descriptor(path: Path) -> int | None:
    """The descriptor that the shell has opened on the file, as in `--json /dev/stdout >> log`."""
    if path.name.isdecimal() and real_path(path.parent) == real_path(Path("/dev/fd")):
        return int(path.name)
    for standard in (1, 2):
        with suppress(OSError):
            # On Windows, every pipe and device has the number 0.
            if os.path.samestat(path.stat(), os.fstat(standard)) and path.stat().st_ino:
                return standard
    return None


def _write_stream(path: Path, content: bytes) -> None:
    # Opening the path again would empty a log, and is not allowed on another user's pipe.
    descriptor = _descriptor(path)
    with path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
        stream.write(content)


@contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    """A file beside the target, with the target's permissions, which is removed unless it has been moved."""
    if target.is_dir():
        raise IsADirectoryError("it is a folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".shallowcheck-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(mode=0o600 if target.exists() else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            _copy_permissions(target, draft)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, copy: Path) -> None:
    # Only root may give a file away, and some file systems have no permissions.
    if sys.platform != "win32":
        for owner, group in ((-1, source.stat().st_gid), (source.stat().st_uid, -1)):
            with suppress(OSError):
                os.chown(copy, owner, group)
    with suppress(OSError):
        shutil.copymode(source, copy)
