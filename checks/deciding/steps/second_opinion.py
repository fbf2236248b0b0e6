"""Trying a derived step in definite models of its theorem's assumptions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sympy import Eq

from checks.crosschecking.consequences import consequence_falsification
from checks.deciding.steps.universal import disagreement
from checks.results.verification import Status, Verdict
from theorems import Apply, Cited, Have, Obtain, Some, Theorem
from theorems.proof.steps import Step
from theorems.symbolic.logic import Specialised


def crosschecked(verdict: Verdict, step: Theorem | Have, assume: Sequence[Any], earlier: Mapping[int, Step]) -> Verdict:
    """`earlier` has the steps that it could use, by their positions."""
    if verdict.status != Status.VERIFIED or (trusted := _taken_on_trust(list(earlier.values()))) is None:
        return verdict
    lemmas = [used.statement for at in verdict.from_steps if type(used := earlier[at]) is Have]
    if isinstance(step, Have):
        # The values at which the author takes a fact tell how far the proof reaches.
        values = (value for fact in step.by if isinstance(fact, Specialised) for value in fact.values)
        lemmas += [Eq(value, value, evaluate=False) for value in values]
    conclusions = step.show if isinstance(step, Theorem) else [step.statement]
    if (place := consequence_falsification([*assume, *trusted], conclusions, lemmas)) is None:
        return verdict
    # If one of those steps turns out not to be established, this one is decided again without it.
    return replace(disagreement(place), from_steps=verdict.from_steps)


def _taken_on_trust(steps: Sequence[Step]) -> list[Any] | None:
    """What a model must meet beside the assumptions. None after a theorem in other symbols, which may be at fault."""
    statements = []
    for step in steps:
        if isinstance(step, Apply) or (isinstance(step, Cited) and step.where):
            return None
        if isinstance(step, Obtain) and isinstance(step.statement, Some):
            statements += [*step.statement.when, step.statement.statement]
        elif isinstance(step, Cited) and step.statement is not None:
            statements.append(step.statement)
    return statements
