"""A size as the cause: unremarkable cases fail with it, and pass with its neighbour."""

from checks.conformance.diagnosis.inquiry import Inquiry
from checks.conformance.judging.attempts import Pass
from checks.conformance.judging.faults import Fault
from checks.conformance.subject import Sizes, counted
from checks.results.conformance import FaultKind

_DRAWS = 2
_VERBS = {
    FaultKind.ERROR: "raises an error",
    FaultKind.DECLINED: "declines",
    FaultKind.SHAPE: "gives the wrong shape",
    FaultKind.BREAKDOWN: "breaks down",
}


def triggering_size(inquiry: Inquiry) -> str | None:
    subject = inquiry.case.subject
    plain = {**subject.plain_sizes, **subject.pins(inquiry.case.declared)}
    if inquiry.fault.kind is FaultKind.DECLINED and _fails(inquiry, plain):
        return f"{subject.function} is not implemented for this case"
    if not _passes(inquiry, plain):
        return None
    triggers = []
    for axis, size in subject.sizes(inquiry.case).items():
        neighbour = size - 1 if size > 1 else 2
        if axis in plain and _fails(inquiry, {**plain, axis: size}) and _passes(inquiry, {**plain, axis: neighbour}):
            triggers.append(f"with {counted(size, axis)}, and is right with {neighbour}")
    verb = _VERBS.get(inquiry.fault.kind, "is wrong")
    return f"a size triggers it: it {verb} {'; also '.join(triggers)}" if triggers else None


def _fails(inquiry: Inquiry, sizes: Sizes) -> bool:
    outcomes = (_outcome(inquiry, sizes, draw) for draw in range(_DRAWS))
    return all(isinstance(outcome, Fault) and outcome.kind is inquiry.fault.kind for outcome in outcomes)


def _passes(inquiry: Inquiry, sizes: Sizes) -> bool:
    return all(_outcome(inquiry, sizes, draw) is Pass.DECISIVE for draw in range(_DRAWS))


def _outcome(inquiry: Inquiry, sizes: Sizes, draw: int) -> object:
    subject = inquiry.case.subject
    case = subject.drawn(inquiry.plan, f"sized-{draw}", sizes)
    return inquiry.outcome_of(case) if case and subject.sizes(case) == sizes else None
