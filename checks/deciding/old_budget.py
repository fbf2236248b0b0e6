"""Giving up on one attempt, so that the next has its turn.

Budgets count processor time, so that a verdict does not depend on how busy the machine is.
"""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import FrameType
from typing import TypeVar

Result = TypeVar("Result")

_POLLING_SECONDS = 0.02
# Only simulated, never sent. It is one of the few that every platform has.
_SIGNAL = signal.SIGABRT

_deadlines: list[float] = []
_interrupters: list[Callable[[], None]] = []


class _Spent(BaseException):
    """Not an Exception, which libraries would swallow."""


def attempt(seconds: float, work: Callable[[], Result]) -> Result | None:
    """What the work returns, or None if it overruns or fails, as SymPy does on what is out of its reach."""
    if threading.current_thread() is not threading.main_thread():
        # Only the main thread can be interrupted.
        with suppress(Exception):
            return work()
        return None
    _start_watching()
    depth = len(_deadlines)
    try:
        try:
            _deadlines.append(time.process_time() + seconds)
            return work()
        finally:
            del _deadlines[depth:]
    except (_Spent, Exception):
        del _deadlines[depth:]
        if _overdue():
            raise _Spent from None
        return None


@contextmanager
def interruptible(interrupt: Callable[[], None]) -> Iterator[None]:
    """Around a long call into a library that has its own way to be stopped from another thread."""
    _interrupters.append(interrupt)
    try:
        yield
    finally:
        _interrupters.clear()


def _overdue() -> bool:
    return time.process_time() > min(_deadlines.copy(), default=float("inf"))


def _give_up(_: int, frame: FrameType | None) -> None:
    if _interrupters or not _overdue():
        return
    while frame is not None and frame.f_code is not attempt.__code__:
        # An import cut short would stay broken, and an exception in a garbage collection is only printed.
        if frame.f_code.co_name in ("<module>", "__del__", "gc_callback"):
            return
        frame = frame.f_back
    raise _Spent


def _watch() -> None:
    while True:
        time.sleep(_POLLING_SECONDS)
        if _overdue():
            for interrupt in _interrupters.copy():
                interrupt()
            _thread.interrupt_main(_SIGNAL)


@cache
def _start_watching() -> None:
    signal.signal(_SIGNAL, _give_up)
    threading.Thread(target=_watch, daemon=True).start()
