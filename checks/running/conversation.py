"""A program that is asked one line at a time, and may do anything at all in return."""

import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import IO, cast

from checks.running.children import Child

LONGEST_LINE = 16 * 2**20
_KEPT_ERROR_BYTES = 2000
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0


class Breakdown(Exception):
    """The program cannot be asked any more. The message says why, as a clause that follows its name."""


class Silence(Breakdown):
    """The time ran out."""


class Conversation:
    """Each pipe has a thread, so that a program that stops reading, or floods either stream, blocks nothing."""

    def __init__(
        self, command: Sequence[str], *, environment: Mapping[str, str] | None = None, longest_line: int = LONGEST_LINE
    ) -> None:
        self._child = Child(command, environment)
        self._process, self._longest_line = self._child.process, longest_line
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = Semaphore(0)
        self._errors = b""
        _serve(self._write, self._process.stdin)
        _serve(self._read, self._process.stdout)
        _serve(self._read_errors, self._process.stderr)

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Send a line, and return the next line of output."""
        self._outgoing.put(line + b"\n")
        self._wanted.release()
        reply = self._await_line(time.monotonic() + timeout)
        if reply is None:
            raise Silence(f"gave no answer in {timeout:g} seconds")
        if len(reply) > self._longest_line:
            raise Breakdown(f"wrote a line longer than the limit of {self._longest_line // 2**20} MiB")
        if not reply:
            raise Breakdown(self._ending())
        return reply

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def forget_errors(self) -> None:
        self._errors = b""

    def errors(self) -> str:
        """The end of what was written to standard error since it was last forgotten."""
        # It travels through a pipe of its own, and so may arrive after the reply.
        time.sleep(_POLL_SECONDS / 2)
        return self._errors.decode(errors="replace").replace("\r\n", "\n").strip()

    def note_descendants(self) -> None:
        self._child.note_descendants()

    def end(self, *, politely: bool) -> None:
        """End the program and all that it started. Politely, it first gets a moment to notice the end of its input."""
        self.note_descendants()
        self._outgoing.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS if politely else 0)
        finally:
            self._child.kill()
            self._wanted.release()

    def _await_line(self, deadline: float) -> bytes | None:
        """The next line; empty once the program has ended, even if a child of it keeps the pipe open."""
        while time.monotonic() < deadline:
            has_ended = self._process.poll() is not None
            with suppress(Empty):
                return self._incoming.get(timeout=_GRACE_SECONDS if has_ended else _POLL_SECONDS)
            if has_ended:
                return b""
        # The time may have passed while this process was suspended.
        return None if self._incoming.empty() else self._incoming.get()

    def _ending(self) -> str:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        if status >= 0:
            return f"exited with status {status}"
        names = {known.value: known.name for known in signal.Signals}
        return f"crashed with signal {names.get(-status, -status)} ({signal.strsignal(-status)})"

    def _write(self, pipe: IO[bytes]) -> None:
        for line in iter(self._outgoing.get, b""):
            pipe.write(line)
            pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        """One line for each request, so that a flood waits in the pipe rather than in memory."""
        while self._wanted.acquire():
            line = pipe.readline(self._longest_line + 1)
            self._incoming.put(line)
            if not line.endswith(b"\n") or self._process.returncode is not None:
                return

    def _read_errors(self, pipe: IO[bytes]) -> None:
        for chunk in iter(cast(BufferedReader, pipe).read1, b""):
            self._errors = (self._errors + chunk)[-_KEPT_ERROR_BYTES:]


def _serve(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> None:
    def run() -> None:
        assert pipe is not None
        with suppress(OSError), pipe:
            work(pipe)

    Thread(target=run, daemon=True).start()
