"""A claim: a statement in prose, and the steps that argue it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from theorems.proof.derivation import Apply, Obtain, Theorem, mentioned
from theorems.proof.exhibits import Benchmark, Figure
from theorems.proof.statements import MalformedClaim, check_expressions, check_title
from theorems.proof.steps import Step
from theorems.symbolic.logic import Some


@dataclass(frozen=True)
class Claim:
    """A theorem, verified when its `steps` are, its `false_variants` are refuted and the claims it `uses` are verified.

    `statement` and `argument` are prose, with LaTeX between $ and $, or $$ and $$ for a display.
    `uses` holds ids. `not_checked` lists what the source asserts nearby and no step covers.

    With a `theorem`, that must be derived too. `left_out` lists the clauses of the prose that it does not say.
    `checks` are steps that are no part of the proof: examples, and tests of the float code.
    """

    id: str
    title: str
    steps: Sequence[Step] = ()
    _: KW_ONLY
    theorem: Theorem | None = None
    left_out: Sequence[str] = ()
    checks: Sequence[Step] = ()
    false_variants: Sequence[Step | Theorem] = ()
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
        self._freeze("checks", Step, "steps, such as ForAll(title, statement)")
        self._freeze("false_variants", Step | Theorem, "steps, such as ForAll(title, statement)")
        self._freeze("uses", str, "ids")
        self._freeze("left_out", str, "sentences")
        self._freeze("not_checked", str, "sentences")
        self._freeze("figures", Figure, "figures")
        if not isinstance(self.theorem, Theorem | None):
            raise MalformedClaim(f"the theorem of claim {self.id} must be a Theorem(assume=[...], show=...)")
        if self.left_out and not self.theorem:
            raise MalformedClaim(f"claim {self.id} has no theorem to leave anything out of: use not_checked")
        if not (self.steps or self.checks or self.theorem):
            raise MalformedClaim(f"claim {self.id} has no steps, so there is nothing to check")
        applied = (
            step.claim_id for step in (*self.steps, *self.checks, *self.false_variants) if isinstance(step, Apply)
        )
        object.__setattr__(
            self, "uses", (*self.uses, *(each for each in dict.fromkeys(applied) if each not in self.uses))
        )
        if self.theorem:
            said = (each for step in self.steps for each in (*mentioned(step), *_obtained(step)))
            check_expressions(self.title, [*self.theorem.assume, *self.theorem.show, *said])

    def _freeze(self, name: str, kind: Any, kind_in_words: str) -> None:
        listed = getattr(self, name)
        items = tuple(listed) if isinstance(listed, Iterable) and not isinstance(listed, str) else None
        if items is None or not all(isinstance(item, kind) for item in items):
            raise MalformedClaim(f"the {name} of claim {self.id} must be a list of {kind_in_words}")
        object.__setattr__(self, name, items)


def _obtained(step: Step) -> tuple[Any, ...]:
    return step.statement.bound if isinstance(step, Obtain) and isinstance(step.statement, Some) else ()
