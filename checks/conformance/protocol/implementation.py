"""Something that answers cases: a program, or Python code in this process."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from checks.conformance import CALL_SECONDS
from checks.conformance.case import Case

if TYPE_CHECKING:
    from checks.conformance.protocol.handshake import Offer

# The rest of the restarts is kept for the checks that have not run yet.
_STRAIN_FOR_INVESTIGATING = 0.5


class Refusal(Exception):
    """The implementation raised an error."""


@dataclass(frozen=True)
class Reply:
    result: Any
    side_effect: str = ""


class Implementation(ABC):
    """Use it as a context manager, so that no process is left behind.

    `words` name it on the command line, and `file` is its Python adapter, where it has those.
    `calls` counts those that it has been asked since it last started.
    `without_loss` names the functions that have answered with a gradient alone.
    """

    name: str
    kind: Literal["adapter", "program", "function"]
    offer: "Offer"
    words: tuple[str, ...] = ()
    file: Path | None = None
    timeout = CALL_SECONDS
    calls = 0
    without_loss: frozenset[str] = frozenset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        self.stop(politely=exception_type is None)

    @abstractmethod
    def ask(self, case: Case) -> Reply:
        """The reply to a case. Raises Declined, Refusal or Breakdown where there is none."""

    @abstractmethod
    def stop(self, *, politely: bool = False) -> None:
        """The next call, if there is one, is the first after a fresh start."""

    def strain(self, function: str, variant: str | None) -> float:
        """The share that has been used of the restarts allowed for such calls."""
        return 0.0

    def can_afford(self, case: Case) -> bool:
        """Whether a case may be asked that serves only to shrink or explain a failure."""
        return self.strain(case.function, case.variant) < _STRAIN_FOR_INVESTIGATING

    def errors(self) -> str:
        """What it wrote to standard error during the last call."""
        return ""
