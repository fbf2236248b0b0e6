"""What a judge says of a wrong answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from checks.conformance.case import Case
from checks.conformance.precision import Floats
from checks.results.conformance import Discrepancy, FaultKind

Ask = Callable[[Case], Any]
# A judge raises a Fault, or else returns whether the case could have told right from wrong.
Judge = Callable[[Case, Ask], bool]


@dataclass(eq=False)
class Fault(Exception):
    """`answer` holds the parts that are to be explained, and `entry` the part and index of the worst error.

    `recheck` repeats the verdict in Arb. It returns the fault to report, or None if Arb does not bear it out.
    `cause` is given where it was seen at first hand.
    """

    kind: FaultKind
    message: str
    answer: Mapping[str, Floats] = field(default_factory=dict)
    entry: tuple[str, tuple[int, ...]] | None = None
    discrepancy: Discrepancy | None = None
    recheck: Callable[[], "Fault | None"] | None = None
    cause: str | None = None

    def confirmed(self) -> "Fault | None":
        return self.recheck() if self.recheck else self


class Unsupported(Exception):
    """The case is not judged. The message says why."""


class Declined(Unsupported):
    """The implementation declined the case."""
