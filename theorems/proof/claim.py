"""A claim: a statement in prose, and the steps that argue it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from theorems.proof.exhibits import Benchmark, Figure
from theorems.proof.statements import MalformedClaim, check_title
from theorems.proof.steps import Step


@dataclass(frozen=True)
class Claim:
    """A theorem, verified when its `steps` are, its `false_variants` are refuted and the claims it `uses` are verified.

    `statement` and `argument` are prose, with LaTeX between $ and $, or $$ and $$ for a display.
    `uses` holds ids. `not_checked` lists what the source asserts nearby and no step covers.
    """

    id: str
    title: str
    steps: Sequence[Step]
    _: KW_ONLY
    false_variants: Sequence[Step] = ()
    uses: Sequence[str] = ()
    source: str = ""
    statement: str = ""
    argument: str = ""
    not_checked: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    benchmark: Benchmark | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.search(r"\S", self.id):
            raise MalformedClaim(f'a claim\'s id must be text, such as "step-size", not {self.id!r}')
        check_title(self.title)
        for name in ("source", "statement", "argument"):
            if not isinstance(getattr(self, name), str):
                raise MalformedClaim(f"the {name} of claim {self.id} must be text; what is to be checked goes in steps")
        self._freeze("steps", Step, "steps, such as ForAll(title, statement)")
        self._freeze("false_variants", Step, "steps, such as ForAll(title, statement)")
        self._freeze("uses", str, "ids")
        self._freeze("not_checked", str, "sentences")
        self._freeze("figures", Figure, "figures")
        if not self.steps:
            raise MalformedClaim(f"claim {self.id} has no steps, so there is nothing to check")

    def _freeze(self, name: str, kind: Any, kind_in_words: str) -> None:
        listed = getattr(self, name)
        items = tuple(listed) if isinstance(listed, Iterable) and not isinstance(listed, str) else None
        if items is None or not all(isinstance(item, kind) for item in items):
            raise MalformedClaim(f"the {name} of claim {self.id} must be a list of {kind_in_words}")
        object.__setattr__(self, name, items)
