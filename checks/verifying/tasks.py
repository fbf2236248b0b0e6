"""What a worker does: decide one step, or compute one figure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from checks.deciding.budget import patience
from checks.deciding.steps import decide
from checks.deciding.steps.setting import Setting
from checks.errors import BadInput
from checks.results.figures import Plot
from checks.results.verification import StepResult
from checks.running import STEP_SECONDS
from checks.verifying.describing import step_result
from checks.verifying.fingerprints import fingerprint
from checks.verifying.loading import Source, adopt, claims_in
from checks.verifying.selection import Address, Part, subjects


@dataclass(frozen=True)
class Task:
    """`lemmas` are the claims that this one uses. The earlier steps at the positions `doubtful` must not be used."""

    address: Address
    part: Part
    position: int
    seed: int
    lemmas: tuple[Address, ...] = ()
    doubtful: frozenset[int] = frozenset()
    timeout: float = STEP_SECONDS

    @property
    def subject(self) -> Any:
        return subjects(self.address.claim, self.part)[self.position]

    @property
    def own_seed(self) -> int:
        """Independent between tasks, and of what else is in the run."""
        return int.from_bytes(
            sha256(repr((self.seed, self.address.id, self.part, self.position)).encode()).digest()[:8]
        )


def fingerprints_in(file: Path) -> dict[str, str]:
    return {claim.id: fingerprint(claim) for claim in claims_in(file)}


def load(addresses: Iterable[Address], sources: Mapping[Path, Source], shown: Mapping[Path, dict[str, str]]) -> None:
    """Get the claims. Those in files must be the very ones that the command will show beside the verdicts."""
    adopt(sources)
    for file, expected in shown.items():
        try:
            found = fingerprints_in(file)
        except BadInput as error:
            raise BadInput(f"{error} (when a worker process ran the file again)") from error
        if differing := [name for name in expected | found if expected.get(name) != found.get(name)]:
            raise BadInput(
                f"{file} gives different claims each time it is run: {differing[0]} was not the same in a worker "
                "process. Loop over a list or sorted(...) rather than a set, seed what is random, and change nothing "
                "that it reads during a run"
            )
    for address in addresses:
        _ = address.claim


def perform(task: Task) -> StepResult | Plot:
    if task.part == "figures":
        # It brings NumPy, which a plain lemma need not wait for.
        from checks.verifying.figures import computed_plot

        return computed_plot(task.subject, task.own_seed)
    claim, lemmas = task.address.claim, {lemma.id: lemma.claim.theorem for lemma in task.lemmas}
    setting = Setting(claim, task.position if task.part == "steps" else len(claim.steps), task.doubtful, lemmas)
    with patience(max(task.timeout / STEP_SECONDS, 1)):
        return step_result(task.subject, decide(task.subject, task.own_seed, setting))
