"""A worker process: it makes each call that it is sent, and sends back the result. Each is a pickle on one line."""

import gc
import os
import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

# The searches make many objects and little garbage, so Python's usual collections mostly waste time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
IMPORT_AHEAD = "SHALLOWCHECK_IMPORT_AHEAD"


@dataclass(frozen=True)
class Raised:
    """Stands for an exception, which need not survive pickling."""

    kind: str
    message: str


def as_line(value: object) -> bytes:
    return b64encode(pickle.dumps(value))


def from_line(line: bytes) -> Any:
    return pickle.loads(b64decode(line))


def reply_to(call: Callable[[], object]) -> bytes:
    try:
        return as_line(call())
    except BaseException as error:
        return as_line(Raised(type(error).__name__, str(error)))


def _called(request: bytes) -> object:
    return from_line(request)()


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's code may read and print.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    for module in os.environ.pop(IMPORT_AHEAD, "").split():
        import_module(module)
    for number, request in enumerate(requests):
        reply = reply_to(partial(_called, request))
        if number == 0:
            # The first call loads. A full collection of all that it loaded could use up a step's shorter budgets.
            gc.freeze()
        replies.write(reply + b"\n")
        replies.flush()
