"""Worker processes whose tasks may hang or crash without ending the run."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Any, TypeVar

import psutil

from checks.running.children import python_command
from checks.running.conversation import Breakdown, Conversation, Silence
from checks.running.worker import IMPORT_AHEAD, Raised, as_line, from_line

Task = TypeVar("Task")
Result = TypeVar("Result")

# One thread each, since the workers share the cores; and sets that iterate alike in every run.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
# z3 takes and frees megabytes for each question. glibc would hand them back, and fault them in again for the next.
_ENVIRONMENT |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
_LONGEST_RESULT = 2**30
_LEAST_STARTING_SECONDS = 30.0

_ahead: list[Conversation] = []


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task that gave none. The reason is a sentence."""

    reason: str


def timed_out(timeout: float) -> Lost:
    return Lost(f"It was stopped at the time limit of {timeout:g} seconds, so a longer --timeout may help.")


def outcome_of(reply: Any) -> Any:
    return Lost(f"It raised {reply.kind}: {reply.message}") if isinstance(reply, Raised) else reply


class NotPrepared(Exception):
    """A worker's `prepare` raised an error, whose message this is."""


class NotStarted(Exception):
    """A worker crashed or hung before it was ready. The message says which, as a clause that follows its name."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _starting_seconds(count: int) -> int:
    """A worker loads no more than this process has loaded so far, so ten times as long is ample."""
    age = time.time() - psutil.Process().create_time()
    return round(max(_LEAST_STARTING_SECONDS, 10 * age)) * math.ceil(count / available_cores())


def start_ahead(*modules: str) -> None:
    """Start the first worker now, so that it imports those modules while this process imports its own."""
    # If it cannot start, that is said when a worker is needed, after any fault in the command's input.
    with suppress(OSError):
        _ahead.append(_started(*modules))


def _started(*ahead: str) -> Conversation:
    environment = _ENVIRONMENT | os.environ | {IMPORT_AHEAD: " ".join(ahead)}
    return Conversation(python_command("checks.running.worker"), environment=environment, longest_line=_LONGEST_RESULT)


class Workers:
    """Each worker calls `prepare` first, which does not count towards a task's time limit. What they print is lost."""

    def __init__(self, count: int, timeout: float, prepare: Callable[[], object]) -> None:
        self._count, self._timeout, self._prepare = count, timeout, prepare
        self._starting_seconds = _starting_seconds(count)
        self._idle: SimpleQueue[Conversation] = SimpleQueue()
        self._living: set[Conversation] = set()
        self._is_closed = False
        self._lock = Lock()

    def results(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Result | Lost]]:
        """Each task with its result, as they finish. Raises NotPrepared or NotStarted if any worker is unfit."""
        if self._is_closed:
            self._is_closed, self._idle = False, SimpleQueue()
        with ThreadPoolExecutor(self._count) as threads:
            try:
                futures = {threads.submit(self.outcome, partial(work, task)): task for task in tasks}
                for future in as_completed(futures):
                    yield futures[future], future.result()
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._living.copy():
            self._end(worker)

    def outcome(self, call: Callable[[], object]) -> Any:
        """What the call returns in an idle worker, or in a new one; or else Lost."""
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = self._new_worker()
        try:
            outcome = _called(worker, call, self._timeout)
        except Breakdown as breakdown:
            status = worker.exit_status
            self._end(worker)
            if isinstance(breakdown, Silence):
                return timed_out(self._timeout)
            return Lost(f"Its process {breakdown if status is None else f'ended, with exit code {status}'}.")
        self._idle.put(worker)
        return outcome_of(outcome)

    def _new_worker(self) -> Conversation:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            worker = _ahead.pop() if _ahead else _started()
            self._living.add(worker)
        try:
            outcome = _called(worker, self._prepare, self._starting_seconds)
        except Breakdown as breakdown:
            last_words = worker.errors().splitlines()[-1:]
            raise NotStarted(": ".join([str(breakdown), *last_words])) from breakdown
        if isinstance(outcome, Raised):
            raise NotPrepared(outcome.message)
        return worker

    def _end(self, worker: Conversation) -> None:
        with self._lock:
            if worker in self._living:
                worker.end(politely=False)
                self._living.remove(worker)


def _called(worker: Conversation, call: Callable[[], object], timeout: float) -> Any:
    reply = worker.exchange(as_line(call), timeout)
    if not reply.endswith(b"\n"):
        raise Breakdown("ended in the middle of a reply")
    return from_line(reply)
