"""Python code that is asked in this process, through the worker's own checks of each call."""

import warnings
from collections.abc import Callable

import numpy as np

from checks.conformance.case import Case
from checks.conformance.judging.faults import Declined
from checks.conformance.protocol.handshake import Offer
from checks.conformance.protocol.implementation import Implementation, Refusal, Reply
from checks.conformance.protocol.messages import writable_names
from checks.conformance.protocol.worker import Caller, error_in_words


class InProcess(Implementation):
    """`load` gives an object with the offered functions, afresh if it can. Nothing limits the time of a call."""

    kind = "function"

    def __init__(self, name: str, offer: Offer, load: Callable[[], object]) -> None:
        self.name, self.offer, self._load = name, offer, load
        self._caller: Caller | None = None

    def ask(self, case: Case) -> Reply:
        if self._caller is None:
            self._caller, self.calls = Caller(self._load()), 0
        self.calls += 1
        arguments = {name: _in_dtype(value, case) for name, value in case.sent.items()}
        try:
            # The caller's own filters could turn a harmless overflow into an error.
            with warnings.catch_warnings(action="ignore"):
                return Reply(*self._caller.call(case.function, arguments, case.layout, writable_names(case)))
        except NotImplementedError as error:
            raise Declined(str(error)) from error
        except Exception as error:
            raise Refusal(error_in_words(error)) from error

    def stop(self, *, politely: bool = False) -> None:
        self._caller = None


def _in_dtype(value: object, case: Case) -> object:
    if isinstance(value, list):
        return [_in_dtype(layer, case) for layer in value]
    return value.astype(case.precision.dtype) if isinstance(value, np.ndarray) and value.dtype.kind == "f" else value
