"""Child processes that end with this one, however it ends."""

import atexit
import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any

import psutil

from checks.running.guard import descendants_of, kill_family

# Apart from the terminal's group, so that Ctrl-C reaches only the command, which then ends its children.
_APART: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

_guard_lock = Lock()


def python_command(module: str) -> list[str]:
    """Calls the module's `main` in a new Python that finds what this one finds.

    The standard library comes first, so that a user's own signal.py or random.py cannot take its place.
    """
    path = [sysconfig.get_path("stdlib"), *map(str, sys.path)]
    program = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-P", "-c", program, *path]


class Child:
    """A program with a pipe on each stream, and all that it starts."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self._descendants: set[psutil.Process] = set()
        with _guard_lock:
            self._guard = _started_guard()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **_APART)
        _tell(self._guard, f"watch {self.process.pid}")

    def note_descendants(self) -> None:
        """Remember the processes that the program has started, since none can be traced once it has died."""
        if self.process.poll() is None:
            self._descendants |= descendants_of(self.process.pid)

    def kill(self) -> None:
        self.note_descendants()
        kill_family(self.process.pid, self._descendants)
        self.process.kill()
        _tell(self._guard, f"forget {self.process.pid}")
        self.process.wait()


@cache
def _started_guard() -> subprocess.Popen[bytes]:
    nowhere = subprocess.DEVNULL
    command = python_command("checks.running.guard")
    guard = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, **_APART)
    _tell(guard, f"parent {os.getpid()}")
    atexit.register(guard.communicate, b"end 0\n")
    return guard


def _tell(guard: subprocess.Popen[bytes], order: str) -> None:
    assert guard.stdin is not None
    # The guard may have been killed, or dismissed as Python exits.
    with suppress(OSError, ValueError):
        guard.stdin.write(f"{order}\n".encode())
