"""Calls to make just before a case, each of which exposes one kind of state that is kept between calls."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from operator import attrgetter

import numpy as np

from checks.conformance.case import Case
from checks.conformance.expected import expect
from checks.conformance.precision import PRECISIONS

SAME_CALL = "the same call"
OTHER_VALUES = "a call with other values"
NARROWER = "a call in a narrower dtype"


def alone(case: Case) -> Case:
    """The case with no call before it."""
    return replace(case, after="", layout="contiguous" if case.layout == "reused" else case.layout)


def earlier_calls(case: Case, offered: Collection[str]) -> dict[str, Case]:
    """Each call that may come before the case, by its description."""
    plain = alone(case)
    varied = {argument.name: argument.varied(case) for argument in case.subject.arguments}
    other_values = plain.having(**{name: value for name, value in varied.items() if not isinstance(value, str)})
    calls = {SAME_CALL: plain, OTHER_VALUES: other_values}
    calls |= {f"a call that differs in {name}": plain.having(**{name: value}) for name, value in varied.items()}
    simpler = case.subject.simpler
    if simpler and simpler.function in offered:
        calls[f"a call of {simpler.function} with other values"] = other_values.asked_of(simpler)
    return calls


def earlier_call(case: Case, offered: Collection[str]) -> Case | None:
    """The call that the case names, if the contract allows it."""
    if not case.after:
        return None
    call = _in_the_narrowest_dtype(case) if case.after == NARROWER else earlier_calls(case, offered).get(case.after)
    return call if call and expect(call) else None


def _in_the_narrowest_dtype(case: Case) -> Case | None:
    narrowest = min((PRECISIONS[name] for name in case.declared.dtypes), key=attrgetter("bits"))
    if not case.subject.takes_dtypes or narrowest.bits >= case.precision.bits:
        return None
    call = replace(alone(case), dtype=narrowest.name).mapped(narrowest.round)
    return call if all(np.isfinite(array).all() for array in call.arrays()) else None


def with_histories(cases: Iterator[Case], offered: Collection[str]) -> Iterator[Case]:
    """Each history in turn, on a case of its own so that no cache has seen it; then arrays that are used again."""
    first = next(cases, None)
    if first is None:
        return
    for after, case in zip(earlier_calls(first, offered), cases, strict=False):
        yield replace(case, after=after, trap=f"State kept from {after}.")
    yield replace(first, after=OTHER_VALUES, layout="reused", trap="A cache that knows arrays by their identity.")
