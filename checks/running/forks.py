"""Copies of this process, for tasks that only this one has, such as a claim made at a prompt."""

import gc
import os
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from checks.running.pool import Lost, Result, Task, outcome_of, timed_out
from checks.running.worker import from_line, reply_to


class Forks:
    """One task at a time, each in a copy that the system ends at the time limit. What it prints is lost.

    Windows cannot copy a process. There a task runs in this one, and only the deciders' own budgets limit it.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout

    def results(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Result | Lost]]:
        for task in tasks:
            call = partial(work, task)
            yield task, self._in_a_copy(call) if hasattr(os, "fork") else outcome_of(from_line(reply_to(call)))

    def close(self) -> None:
        """No copy outlives its task."""

    def _in_a_copy(self, call: Callable[[], object]) -> Any:
        reading, writing = os.pipe()
        # A notebook has threads, of which Python warns. The copy uses nothing of theirs.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if not child:
            self._serve(call, writing)
        os.close(writing)
        try:
            with os.fdopen(reading, "rb") as pipe:
                reply = pipe.readline()
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if reply.endswith(b"\n"):
            return outcome_of(from_line(reply))
        if status == -signal.SIGALRM:
            return timed_out(self._timeout)
        return Lost(f"Its process ended, with exit code {status}.")

    def _serve(self, call: Callable[[], object], writing: int) -> NoReturn:
        try:
            # The default action needs no Python, so it ends a long call into a library, and a copy that is orphaned.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, self._timeout)
            gc.freeze()
            with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
                reply = reply_to(call)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(reply + b"\n")
        finally:
            os._exit(0)
