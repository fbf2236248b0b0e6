"""Sharing a run's checks between this process and workers, each of which starts the program for itself."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import cache, partial
from itertools import chain
from queue import Empty, SimpleQueue

from checks.conformance.catalogue import Check
from checks.conformance.protocol.process import Process
from checks.conformance.protocol.target import Target
from checks.conformance.runner import Runner, Settings
from checks.conformance.runs import conformance_of
from checks.formats.saved_cases import SavedCase
from checks.results.conformance import CheckResult, Conformance
from checks.running import LONGEST_TIMEOUT
from checks.running.pool import Lost, NotPrepared, NotStarted, Workers

Batch = list[Check]

_POLL_SECONDS = 0.05


def run_shared(runner: Runner, target: Target, jobs: int, advance: Callable[[int, int], None]) -> Conformance:
    """What a worker fails to finish is run here, so that its loss costs time and no verdict."""
    run = _SharedRun(runner, advance)
    others = min(jobs, run.waiting.qsize()) - 1
    with ThreadPoolExecutor(max(others, 1)) as threads, closing(Workers(others, LONGEST_TIMEOUT, tuple)) as workers:
        busy = [threads.submit(run.in_a_worker, workers, target) for _ in range(others)]
        for batch in run.taken():
            run.here(batch)
        while run.unfinished() and wait(busy, timeout=_POLL_SECONDS).not_done:
            advance(len(run.results), len(runner.checks))
    run.here(run.unfinished())
    return conformance_of(runner, [run.results[check.id] for check in runner.checks])


class _SharedRun:
    def __init__(self, runner: Runner, advance: Callable[[int, int], None]) -> None:
        self._runner, self._advance = runner, advance
        self.results: dict[str, CheckResult] = {}
        self.waiting: SimpleQueue[Batch] = SimpleQueue()
        for batch in runner.batches:
            self.waiting.put(batch)

    def taken(self) -> Iterator[Batch]:
        with suppress(Empty):
            while True:
                yield self.waiting.get_nowait()

    def unfinished(self) -> Batch:
        return [check for check in self._runner.running_order if check.id not in self.results]

    def here(self, batch: Batch) -> None:
        for check in batch:
            self._advance(len(self.results), len(self._runner.checks))
            self.results[check.id] = self._runner.run(check)

    def in_a_worker(self, workers: Workers, target: Target) -> None:
        work = partial(_run_there, target, self._runner.implementation.timeout, self._runner.settings)
        with suppress(NotPrepared, NotStarted, CancelledError):
            # It takes no checks until its program has loaded, so that a short run does not wait for that.
            for batch in chain([[]], self.taken()):
                outcome = workers.outcome(partial(work, [check.id for check in batch]))
                if isinstance(outcome, Lost):
                    return
                results, failing = outcome
                self._runner.failing.update(failing)
                self.results.update(results)


@cache
def _runner(target: Target, timeout: float, settings: Settings) -> Runner:
    return Runner(Process(target, timeout), settings)


def _run_there(
    target: Target, timeout: float, settings: Settings, batch: list[str]
) -> tuple[dict[str, CheckResult], dict[str, SavedCase]]:
    runner = _runner(target, timeout, settings)
    results = {check.id: runner.run(check) for check in runner.running_order if check.id in batch}
    return results, {name: runner.failing[name] for name in batch if name in runner.failing}
