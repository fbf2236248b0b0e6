"""Giving up on one attempt, so that the next has its turn.

Budgets count processor time, so that a verdict does not depend on how busy the machine is. Only the main thread can
be interrupted: on any other, an attempt has no limit.
"""

import _thread
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import TypeVar

Result = TypeVar("Result")

_POLLING_SECONDS = 0.02
_A_LONG_SEARCH = 3
# Only simulated, never sent. SIGABRT is for Windows alone, since Python cannot put back faulthandler's hook on it.
_SIGNAL = getattr(signal, "SIGVTALRM", signal.SIGABRT)
_FALLIBLE_LIBRARIES = frozenset({"sympy", "mpmath"})
# What these raise is the failure of whoever called them.
_BLAMELESS_LIBRARIES = sys.stdlib_module_names | {"flint", "gmpy2"}


@dataclass(slots=True)
class _Budget:
    """`deadline` is never later than that of an enclosing attempt. The watching thread alone sets `is_spent`."""

    deadline: float
    is_spent: bool = False
    interrupters: list[Callable[[], None]] = field(default_factory=list)


class _Spent(BaseException):
    """Not an Exception, which libraries would swallow."""


# One for each attempt under way on the main thread, outermost first.
_budgets: list[_Budget] = []
_interrupting = threading.Lock()
_patience = ContextVar("patience", default=1.0)
_overruns = ContextVar("overruns", default=0)


def attempt(seconds: float, work: Callable[[], Result], *, unless: tuple[type[Exception], ...] = ()) -> Result | None:
    """What the work returns, or None if it overruns, if SymPy or mpmath fails on it, or if it raises one of `unless`.

    Any other exception is a bug or a refusal, and propagates.
    """
    is_long = seconds >= _A_LONG_SEARCH
    seconds *= _patience.get() if is_long else 1
    try:
        if not _is_on_main_thread():
            return work()
        if _budgets:
            return _within(seconds, work, is_long=is_long)
        with _watching():
            return _within(seconds, work, is_long=is_long)
    except Exception as error:
        if isinstance(error, unless) or _is_a_librarys_failure(error):
            return None
        raise


def overruns() -> int:
    """How many long searches have been cut short so far. More patience would have let them go on."""
    return _overruns.get()


@contextmanager
def patience(factor: float) -> Iterator[None]:
    """Give each long search this many times its usual budget. Short ones are many, and more time seldom helps them."""
    token = _patience.set(factor)
    try:
        yield
    finally:
        _patience.reset(token)


@contextmanager
def interruptible(interrupt: Callable[[], None]) -> Iterator[None]:
    """Around a long call into a library that has its own way to be stopped from another thread.

    On an overrun the block is stopped by `interrupt` alone, and the attempt is given up when the block ends.
    """
    if not _budgets or not _is_on_main_thread():
        yield
        return
    budget = _budgets[-1]
    budget.interrupters.append(interrupt)
    try:
        yield
    finally:
        with _interrupting:
            budget.interrupters.pop()
    if budget.is_spent and not budget.interrupters:
        raise _Spent


def internal_error(error: Exception) -> str:
    """What a user is told of a bug of ours."""
    return f"An internal error stopped the work: {type(error).__name__}: {error}"


def _is_on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _within(seconds: float, work: Callable[[], Result], *, is_long: bool) -> Result | None:
    depth, deadline = len(_budgets), time.process_time() + seconds
    budget = _Budget(min(deadline, _budgets[-1].deadline) if depth else deadline)
    try:
        try:
            _budgets.append(budget)
            return work()
        finally:
            del _budgets[depth:]
    except (_Spent, Exception):
        # The interruption may have come just before the first deletion.
        del _budgets[depth:]
        # It may also arrive as another exception: ctypes wraps it, and z3 raises "canceled".
        if not budget.is_spent:
            raise
    if depth and _budgets[-1].is_spent and not _budgets[-1].interrupters:
        raise _Spent
    _overruns.set(overruns() + is_long)
    return None


def _is_a_librarys_failure(error: Exception) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    # A frame of Cython's has no module, but its function's name begins with the package.
    packages = ((frame.f_globals.get("__name__") or frame.f_code.co_name).partition(".")[0] for frame in frames[::-1])
    return next(package for package in packages if package not in _BLAMELESS_LIBRARIES) in _FALLIBLE_LIBRARIES


@contextmanager
def _watching() -> Iterator[None]:
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(finished,), daemon=True)
    callers_handler = signal.signal(_SIGNAL, _give_up)
    try:
        watcher.start()
        yield
    finally:
        finished.set()
        if watcher.is_alive():
            watcher.join()
        signal.signal(_SIGNAL, signal.SIG_DFL if callers_handler is None else callers_handler)


def _watch(finished: threading.Event) -> None:
    while not finished.wait(_POLLING_SECONDS):
        now = time.process_time()
        overdue = [budget for budget in _budgets.copy() if now > budget.deadline]
        # Innermost first, so that no attempt is seen to outlast one that encloses it.
        for budget in reversed(overdue):
            budget.is_spent = True
            with _interrupting:
                for interrupt in budget.interrupters.copy():
                    interrupt()
        if overdue:
            _thread.interrupt_main(_SIGNAL)


def _give_up(_: int, frame: FrameType | None) -> None:
    if not _budgets or not _budgets[-1].is_spent or _budgets[-1].interrupters:
        return
    while frame is not None and frame.f_code is not _within.__code__:
        # An import cut short would stay broken, and an exception in a garbage collection is only printed.
        if frame.f_code.co_name in ("<module>", "__del__", "gc_callback") or frame.f_globals is vars(weakref):
            return
        frame = frame.f_back
    raise _Spent
