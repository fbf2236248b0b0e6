"""Verifying claims, step by step, in worker processes."""

import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from importlib.metadata import version
from typing import Any

from checks.deciding.verdicts import undecided
from checks.errors import BadInput
from checks.results.verification import ClaimResult, Derivation, Evidence, Status, StepResult, Timing, Verification
from checks.running.forks import Forks
from checks.running.pool import Lost, NotPrepared, NotStarted, Workers
from checks.verifying.describing import claim_result, step_result
from checks.verifying.loading import source_of
from checks.verifying.selection import DECIDED_PARTS, Address, Part, subjects, with_lemmas
from checks.verifying.tasks import Task, fingerprints_in, load, perform
from theorems import Apply
from theorems.symbolic.logic import Specialised

_PACKAGES = ("shallowcheck", "sympy", "z3-solver", "python-flint", "mpmath", "numpy", "scipy", "hypothesis")
_DERIVED = (Derivation.DERIVED, Derivation.PARTLY_DERIVED)

Progress = Callable[[int, int], None]


class Verifier:
    """Verifies each claim once, however often it is asked about or used."""

    def __init__(self, addresses: Sequence[Address], *, seed: int, jobs: int, timeout: float, figures: bool) -> None:
        self._addresses, self._seed, self._timeout = with_lemmas(addresses), seed, timeout
        self._parts: tuple[Part, ...] = (*DECIDED_PARTS, "figures") if figures else DECIDED_PARTS
        count = sum(len(self._tasks(address, part)) for address in self._addresses for part in self._parts)
        self._files = list(dict.fromkeys(address.file for address in self._addresses if address.file))
        sources = {file: source_of(file) for file in self._files}
        shown = {file: fingerprints_in(file) for file in self._files}
        self._workers: Workers | Forks = Forks(timeout)
        if not any(address.held for address in self._addresses):
            self._workers = Workers(min(jobs, count), timeout, partial(load, self._addresses, sources, shown))
        self._results: dict[str, ClaimResult] = {}

    def results(self, addresses: Sequence[Address], progress: Progress = lambda *_: None) -> list[ClaimResult]:
        """Of these claims and all that they use."""
        wanted = with_lemmas(addresses, self._addresses)
        new = {address.id: address for address in wanted if address.id not in self._results}
        tasks = [task for address in new.values() for part in self._parts for task in self._tasks(address, part)]
        done: dict[Task, Any] = {}
        progress(0, len(tasks))
        for task, outcome in self._outcomes(tasks):
            done[task] = outcome
            progress(len(done), len(tasks))
        for claim_id in TopologicalSorter({name: address.claim.uses for name, address in new.items()}).static_order():
            if address := new.get(claim_id):
                lemmas = [self._results[used] for used in address.claim.uses]
                self._results[claim_id] = claim_result(address, self._settled(address, done), lemmas)
        return [self._results[address.id] for address in wanted]

    def _settled(self, address: Address, done: Mapping[Task, Any]) -> dict[Part, list[Any]]:
        """The outcomes of a claim's parts, none of which rests on a step that is not established.

        So that they can run side by side, the steps first take all the earlier ones for granted.
        """
        outcomes: dict[Part, list[Any]] = {part: [] for part in self._parts}
        doubtful: set[int] = set()
        for task in (task for part in self._parts for task in self._tasks(address, part)):
            outcome = done[task]
            if task.part != "figures" and not doubtful.isdisjoint(_relied_on(task, outcome)):
                outcome = self._without(task, doubtful, outcome)
            lemma = self._results[task.subject.claim_id] if isinstance(task.subject, Apply) else None
            if lemma and lemma.derivation not in _DERIVED and outcome.status == Status.VERIFIED:
                outcome = step_result(task.subject, undecided(f"The theorem of {lemma.id} is not derived."))
            if task.part == "steps" and (outcome.status != Status.VERIFIED or outcome.evidence == Evidence.TESTED):
                doubtful.add(task.position)
            outcomes[task.part].append(outcome)
        return outcomes

    def _without(self, task: Task, doubtful: set[int], first: StepResult) -> StepResult:
        """The step decided again. If it is then undecided, it names the steps that it had followed from."""
        ((_, again),) = self._outcomes([replace(task, doubtful=frozenset(doubtful))])
        outcome: StepResult = again
        titles = [f"“{task.address.claim.steps[at].title}”" for at in first.from_steps if at in doubtful]
        if outcome.status == Status.UNDECIDED and titles:
            return replace(
                outcome, detail=f"{outcome.detail} It may not use {' or '.join(titles)}, which is not proved."
            )
        return outcome

    def _outcomes(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Any]]:
        try:
            for task, outcome in self._workers.results(perform, tasks):
                yield task, _in_place_of(task, outcome) if isinstance(outcome, Lost) else outcome
        except NotPrepared as error:
            raise BadInput(str(error)) from error
        except NotStarted as error:
            loaded = " and ".join(map(str, self._files)) or "the built-in claims"
            raise BadInput(f"while it loaded {loaded}, a worker process {error}") from error

    def _tasks(self, address: Address, part: Part) -> list[Task]:
        lemmas = tuple(each for each in self._addresses if each.id in address.claim.uses)
        positions = range(len(subjects(address.claim, part)))
        return [Task(address, part, at, self._seed, lemmas, timeout=self._timeout) for at in positions]

    def close(self) -> None:
        self._workers.close()


def _relied_on(task: Task, outcome: StepResult) -> set[int]:
    """The positions of the steps that its proof uses, or that its `by` names."""
    named = [fact.general if isinstance(fact, Specialised) else fact for fact in getattr(task.subject, "by", ())]
    steps = enumerate(task.address.claim.steps)
    return {*outcome.from_steps, *(position for position, step in steps if any(step is fact for fact in named))}


def _in_place_of(task: Task, lost: Lost) -> object:
    if task.part == "figures":
        from checks.verifying.figures import plot

        return plot(task.subject, [], f"This figure could not be computed. {lost.reason}")
    return step_result(task.subject, undecided(lost.reason))


def verify(
    addresses: Sequence[Address],
    *,
    seed: int,
    timeout: float,
    command: str,
    jobs: int = 1,
    figures: bool = False,
    benchmarks: tuple[Timing, ...] = (),
    progress: Progress = lambda *_: None,
) -> Verification:
    with closing(Verifier(addresses, seed=seed, jobs=jobs, timeout=timeout, figures=figures)) as verifier:
        claims = tuple(verifier.results(addresses, progress))
    statuses = {claim.status for claim in claims}
    return Verification(
        status=next(status for status in (Status.REFUTED, Status.UNDECIDED, Status.VERIFIED) if status in statuses),
        seed=seed,
        command=command,
        versions={"Python": platform.python_version()} | {package: version(package) for package in _PACKAGES},
        false_alarm_rate=sum(
            step.false_alarm_rate or 0.0 for claim in claims for step in claim.steps + claim.false_variants
        ),
        claims=claims,
        benchmarks=benchmarks,
    )
