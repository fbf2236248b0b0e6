"""Worker processes whose tasks may hang or crash without ending the run."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

Task = TypeVar("Task")
Result = TypeVar("Result")

# One thread each, since the workers share the cores; and sets that iterate alike in every run.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task that gave none. The reason is a sentence."""

    reason: str


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(prepare: Callable[[], object]) -> None:
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    prepare()
    # A full collection of all that was loaded could use up one of a step's shorter budgets.
    gc.freeze()


class Workers:
    """Each worker calls `prepare` first, which does not count towards a task's time limit. What they print is lost."""

    def __init__(self, count: int, timeout: float, prepare: Callable[[], object]) -> None:
        self._timeout = timeout
        context: Any = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(count, initializer=_start_worker, initargs=(prepare,), context=context)

    def results(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[tuple[Task, Result | Lost]]:
        """Each task with its result, as they finish."""
        added = {name: value for name, value in _ENVIRONMENT.items() if name not in os.environ}
        os.environ.update(added)
        try:
            futures: dict[Future[Result], Task] = {
                self._pool.schedule(work, [task], timeout=self._timeout): task for task in tasks
            }
            for future in as_completed(futures):
                yield futures[future], self._outcome(future.result)
        finally:
            for name in added:
                del os.environ[name]

    def _outcome(self, result: Callable[[], Result]) -> Result | Lost:
        try:
            return result()
        except TimeoutError:
            return Lost(f"It was stopped at the time limit of {self._timeout:g} seconds.")
        except ProcessExpired as crash:
            return Lost(f"Its process ended, with exit code {crash.exitcode}.")
        except (Exception, SystemExit) as error:
            return Lost(f"It raised {type(error).__name__}: {error}")

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()
