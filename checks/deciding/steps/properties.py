"""Deciding ForRandom and Agrees, with cases that Hypothesis draws."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from sympy.logic.boolalg import Boolean

from checks.deciding.steps.instances import entry_verdicts
from checks.deciding.verdicts import tested, undecided
from checks.results.verification import Status, Verdict
from theorems import Agrees, ForRandom
from theorems.proof.rounding import computed
from theorems.proof.steps import Instance

MOST_SHRINKS = 60


class _Failed(Exception):
    pass


class _Enough(BaseException):
    pass


def decide_for_random(step: ForRandom, seed: int) -> Verdict:
    def instance(case: Any) -> Instance:
        return {"case": case, **step.measure(case)}

    return _tested(step.statement, instance, step.cases, step.examples, step.count, seed)[0]


def decide_agrees(step: Agrees, seed: int) -> Verdict:
    groups = [key if isinstance(key, tuple) else (key,) for key in step.over]
    symbols = [symbol for group in groups for symbol in group]
    drawn = [cases if isinstance(key, tuple) else st.tuples(cases) for key, cases in step.over.items()]

    def instance(arguments: Sequence[Any]) -> Instance:
        values = np.asarray(step.implementation(*arguments))
        if values.shape != np.shape(arguments[0]):
            raise ValueError(f"the result has the shape {values.shape}, and the arguments {np.shape(arguments[0])}")
        return {**dict(zip(symbols, arguments, strict=True)), computed: values}

    cases = st.tuples(*drawn).map(lambda parts: sum(parts, ()))
    verdict, seen = _tested(step.agreement, instance, cases, step.examples, step.count, seed)
    if verdict.status != Status.VERIFIED:
        return verdict
    together = instance([np.array(column) for column in zip(*seen, strict=True)])
    return _first_fault(entry_verdicts(step.agreement, together, floats=True)) or verdict


def _first_fault(verdicts: Iterator[Verdict]) -> Verdict | None:
    return next((verdict for verdict in verdicts if verdict.status != Status.VERIFIED), None)


def _tested(
    statement: Boolean,
    instance: Callable[[Any], Instance],
    cases: st.SearchStrategy[Any],
    examples: Sequence[Any],
    count: int,
    seed: int,
) -> tuple[Verdict, list[Any]]:
    """The verdict, and the cases that passed."""
    passed: list[Any] = []
    faults: list[Verdict] = []
    calls_since_failure = 0

    def check(case: Any) -> None:
        nonlocal calls_since_failure
        calls_since_failure += bool(faults)
        if calls_since_failure > MOST_SHRINKS:
            raise _Enough
        verdicts = list(entry_verdicts(statement, instance(case), floats=True))
        if fault := _first_fault(iter(verdicts)):
            faults.append(fault)
            raise _Failed
        if verdicts:
            passed.append(case)

    with suppress(_Failed, _Enough):
        for example in examples:
            check(example)
        _draw(check, cases, count, seed)
    if faults:
        # The last is the smallest that shrinking reached.
        refutations = [fault for fault in faults if fault.status == Status.REFUTED]
        return (refutations or faults)[-1], passed
    if not passed:
        return undecided("No case had anything to check."), passed
    return tested(Status.VERIFIED, f"No fault in {len(passed):,} cases.", cases=len(passed)), passed


def _draw(check: Callable[[Any], None], cases: st.SearchStrategy[Any], count: int, seed: int) -> None:
    # Hypothesis would otherwise leave a folder in the user's own.
    set_hypothesis_home_dir(Path(tempfile.gettempdir(), "shallowcheck-hypothesis"))
    quiet = settings(
        settings.get_profile("default"),
        max_examples=count,
        deadline=None,
        database=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    with _without_local_literals():
        hypothesis.seed(seed)(quiet(hypothesis.given(cases)(check)))()


def _without_local_literals() -> AbstractContextManager[object]:
    """Hypothesis draws literals from every local module that is loaded, so the seed alone would not fix the cases.

    It has no setting for this.
    """
    return patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={})
