"""Putting one case to a running implementation."""

from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any

from checks.conformance.case import Case
from checks.conformance.diagnosis.mistakes import Observation
from checks.conformance.expected import expect
from checks.conformance.history import earlier_call
from checks.conformance.judging.faults import Declined, Fault, Judge, Unsupported
from checks.conformance.judging.unpacking import lacks_optional_part, parts_in, unpack
from checks.conformance.protocol.implementation import Implementation, Refusal
from checks.results.conformance import FaultKind
from checks.running.conversation import Breakdown


class Pass(Enum):
    DECISIVE = auto()
    LOOSE = auto()


Outcome = Pass | Unsupported | Fault


def attempt(judge: Judge, case: Case, implementation: Implementation, *, is_strict: bool = False) -> Outcome:
    """Strictly, to decline a case is a fault."""
    oddity = case.subject.may_refuse(case)
    try:
        return Pass.DECISIVE if judge(case, partial(_result, implementation)) else Pass.LOOSE
    except Declined as declined:
        if oddity:
            return Unsupported(str(declined))
        reason = f": {declined}" if str(declined) else ""
        return Fault(FaultKind.DECLINED, f"{case.function} declined the case{reason}") if is_strict else declined
    except (Fault, Unsupported) as outcome:
        return outcome
    except Refusal as error:
        if oddity:
            return Unsupported(f"it raises an error on {oddity}")
        return Fault(FaultKind.ERROR, f"{case.function} raised an error: {error}")
    except Breakdown as error:
        return Fault(FaultKind.BREAKDOWN, f"in {case.function}, the {implementation.kind} {error}")


def _result(implementation: Implementation, question: Case) -> Any:
    if earlier := earlier_call(question, implementation.offer.functions):
        with suppress(Unsupported, Refusal):
            implementation.ask(earlier)
    reply = implementation.ask(question)
    if reply.side_effect:
        cause = "it writes to an array that is not its own: work on a copy"
        raise Fault(FaultKind.SIDE_EFFECT, f"{question.function} {reply.side_effect}", cause=cause)
    if lacks_optional_part(question, reply.result):
        implementation.without_loss |= {question.function}
    return reply.result


def observe(case: Case, implementation: Implementation, aspect: str | None = None) -> Observation | None:
    """The answer, or one aspect of it, right or wrong, if there is one."""
    if expected := expect(case):
        names = parts_in(case, expected.parts, aspect)
        with suppress(Fault, Unsupported, Refusal, Breakdown):
            return Observation(case, expected, unpack(case, implementation.ask(case).result, names))
    return None
