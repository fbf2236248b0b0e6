"""What stands around a step of a theorem."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from theorems import Claim, Theorem


@dataclass(frozen=True)
class Setting:
    """A step's claim, how many steps come before it, which of them must not be used, and the theorems it may apply."""

    claim: Claim
    earlier: int
    doubtful: frozenset[int] = frozenset()
    lemmas: Mapping[str, Theorem | None] = field(default_factory=dict)
