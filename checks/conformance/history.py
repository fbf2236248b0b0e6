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


def narrower_calls(case: Case) -> dict[str, Case]:
    """The same call in each declared dtype that has fewer bits, the narrowest first."""
    declared = (PRECISIONS[name] for name in case.declared.dtypes) if case.subject.takes_dtypes else ()
    narrower = sorted((each for each in declared if each.bits < case.precision.bits), key=attrgetter("bits"))
    calls = (replace(alone(case), dtype=each.name).mapped(each.round) for each in narrower)
    finite = (call for call in calls if all(np.isfinite(array).all() for array in call.arrays()))
    return {f"a call in {call.dtype}": call for call in finite if expect(call)}


def earlier_call(case: Case, offered: Collection[str]) -> Case | None:
    """The call that the case names, if the contract allows it."""
    if not case.after:
        return None
    call = earlier_calls(case, offered).get(case.after) or narrower_calls(case).get(case.after)
    return call if call and expect(call) else None


def with_histories(cases: Iterator[Case], offered: Collection[str]) -> Iterator[Case]:
    """Each history in turn, on a case of its own so that no cache has seen it; then arrays that are used again."""
    first = next(cases, None)
    if first is None:
        return
    for after, case in zip(earlier_calls(first, offered), cases, strict=False):
        yield replace(case, after=after, trap=f"State kept from {after}.")
    yield replace(first, after=OTHER_VALUES, layout="reused", trap="A cache that knows arrays by their identity.")
