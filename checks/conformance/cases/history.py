"""Calls to make just before a case, each of which exposes one kind of state that is kept between calls."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from checks.conformance.case import Case
from checks.conformance.contract import ARGUMENTS
from checks.conformance.oracle.answers import expect

SAME_CALL = "the same call"
OTHER_VALUES = "a call with other values"
# Code that keeps what one of these computed may be tempted to use it in the other.
_SIMPLER = {"activation_derivative": "activation", "loss_gradient": "forward", "gradient_step": "loss_gradient"}


def alone(case: Case) -> Case:
    """The case with no call before it."""
    return replace(case, after="", layout="contiguous" if case.layout == "reused" else case.layout)


def earlier_calls(case: Case, functions: Collection[str]) -> dict[str, Case]:
    """Each call that may come before the case, by its description."""
    plain = alone(case)
    varied = {name: _varied(case, name, value) for name, value in case.arguments.items()}
    calls = {SAME_CALL: plain, OTHER_VALUES: plain.having(**{**varied, **_names(case)})}
    calls |= {f"a call that differs in {name}": plain.having(**{name: value}) for name, value in varied.items()}
    if (simpler := _SIMPLER.get(case.function, "")) in functions:
        arguments = {name: calls[OTHER_VALUES][name] for name in ARGUMENTS[simpler]}
        calls[f"a call of {simpler} with other values"] = replace(plain, function=simpler, arguments=arguments)
    return calls


def earlier_call(case: Case, functions: Collection[str]) -> Case | None:
    """The call that the case names, if the contract allows it."""
    call = earlier_calls(case, functions).get(case.after) if case.after else None
    return call if call and expect(call) else None


def with_histories(cases: Iterator[Case], functions: Collection[str]) -> Iterator[Case]:
    """Each history in turn, on a case of its own so that no cache has seen it; then arrays that are used again."""
    first = next(cases, None)
    if first is None:
        return
    for after, case in zip(earlier_calls(first, functions), cases, strict=False):
        yield replace(case, after=after, trap=f"State kept from {after}.")
    yield replace(first, after=OTHER_VALUES, layout="reused", trap="A cache that knows arrays by their identity.")


def _names(case: Case) -> dict[str, str]:
    return {name: value for name, value in case.arguments.items() if isinstance(value, str)}


def _varied(case: Case, name: str, value: Any) -> Any:
    if isinstance(value, str):
        return next((other for other in case.declared.activations if other != value), value)
    if isinstance(value, int):
        return value + 1
    if isinstance(value, float):
        return value * 2 if name == "s" else value / 2
    factor = -0.5 if name in ("biases", "y", "z", "target") else 0.5
    return case.mapped(lambda array: case.precision.round(np.multiply(array, factor)), name)[name]
