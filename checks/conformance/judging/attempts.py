"""Putting one case to a running implementation."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import numpy as np

from checks.conformance.case import Case
from checks.conformance.cases.history import earlier_call
from checks.conformance.diagnosis.explanation import Observation
from checks.conformance.judging.faults import Fault, Judge
from checks.conformance.judging.unpacking import unpack
from checks.conformance.oracle.answers import expect
from checks.conformance.protocol.adapter import Adapter
from checks.conformance.protocol.messages import Refusal, Unsupported
from checks.results.conformance import FaultKind
from checks.running.conversation import Breakdown


class Pass(Enum):
    DECISIVE = auto()
    LOOSE = auto()


Outcome = Pass | Unsupported | Fault


def attempt(judge: Judge, case: Case, adapter: Adapter) -> Outcome:
    def ask(question: Case) -> Any:
        if earlier := earlier_call(question, adapter.offer.functions):
            with suppress(Unsupported, Refusal):
                adapter.ask(earlier)
        reply = adapter.ask(question)
        if reply.side_effect:
            raise Fault(FaultKind.SIDE_EFFECT, f"{question.function} {reply.side_effect}")
        return reply.result

    try:
        with np.errstate(all="ignore"):
            return Pass.DECISIVE if judge(case, ask) else Pass.LOOSE
    except (Fault, Unsupported) as outcome:
        return outcome
    except Refusal as error:
        if oddity := _refusable(case):
            return Unsupported(f"it raises an error on {oddity}")
        return Fault(FaultKind.ERROR, f"{case.function} raised an error: {error}")
    except Breakdown as error:
        return Fault(
            FaultKind.BREAKDOWN, f"in {case.function}, the {'adapter' if adapter.target.adapter else 'program'} {error}"
        )


def _refusable(case: Case) -> str | None:
    """What a sound library may refuse aloud in the case. To answer it wrongly is a fault all the same."""
    if case.layout == "reversed":
        return "arrays with negative strides"
    if case.arguments.get("step") == 0:
        return "a step of zero"
    return None


def observe(case: Case, adapter: Adapter, concerns: Callable[[str], bool] = lambda name: True) -> Observation | None:
    """The named parts of the answer, right or wrong, if there is one."""
    if expected := expect(case):
        with suppress(Fault, Unsupported, Refusal, Breakdown):
            return Observation(
                case, expected, unpack(case, adapter.ask(case).result, list(filter(concerns, expected.parts)))
            )
    return None
