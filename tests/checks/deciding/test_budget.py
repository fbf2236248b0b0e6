import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
import sympy as sp
import z3
from flint import fmpq, fmpq_poly

from checks.deciding import budget
from checks.deciding.budget import attempt, interruptible

x = sp.Symbol("x")


def for_ever():
    while True:
        time.process_time()


def until(event):
    while not event.is_set():
        time.process_time()


def bug(*_):
    raise KeyError("ours")


def handlers_and_threads():
    return {number: signal.getsignal(number) for number in signal.valid_signals()}, set(threading.enumerate())


def test_an_overrun_is_given_up():
    assert attempt(100, lambda: 7) == 7
    assert attempt(0.02, for_ever) is None


def test_each_overrun_ends_its_own_attempt():
    assert attempt(100, lambda: attempt(0.02, for_ever) or "the outer went on") == "the outer went on"
    assert attempt(0.02, lambda: attempt(100, for_ever) or "the outer went on") is None


def test_waiting_costs_nothing():
    assert attempt(0.1, lambda: time.sleep(0.3) or "done") == "done"


def test_an_overrun_that_a_library_turns_into_its_own_error_is_an_overrun():
    def wrapping():
        try:
            for_ever()
        except BaseException as error:
            raise RuntimeError from error

    assert attempt(0.02, wrapping) is None


@pytest.mark.parametrize("work", [lambda: sp.Poly(sp.sin(x), x), lambda: mpmath.gamma(0)])
def test_a_librarys_failure_is_swallowed(work):
    assert attempt(100, work) is None


@pytest.mark.parametrize(
    ("work", "error"),
    [
        (bug, KeyError),
        (lambda: x.no_such_attribute, AttributeError),
        (lambda: (x + 1).replace(bug, bug), KeyError),
        (lambda: Fraction(1, 0), ZeroDivisionError),
        (lambda: fmpq(1, 0), ZeroDivisionError),
        (lambda: attempt(100, bug), KeyError),
    ],
)
def test_a_bug_of_ours_propagates(work, error):
    with pytest.raises(error):
        attempt(100, work)


def test_only_the_expected_exceptions_are_swallowed():
    assert attempt(100, bug, unless=(LookupError,)) is None
    with pytest.raises(KeyError):
        attempt(100, bug, unless=(ValueError,))


def test_another_thread_tells_failures_apart_too():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(attempt, 100, lambda: mpmath.gamma(0)).result() is None
        assert isinstance(pool.submit(attempt, 100, bug).exception(), KeyError)


@pytest.mark.parametrize("work", [int, for_ever, bug, lambda: attempt(100, for_ever)])
def test_nothing_is_left_behind(work):
    calls = []
    original = signal.signal(budget._SIGNAL, lambda *_: calls.append("called"))
    try:
        before = handlers_and_threads()
        attempt(0.02, work, unless=(KeyError,))
        assert handlers_and_threads() == before
        assert not calls
    finally:
        signal.signal(budget._SIGNAL, original)


def test_a_nested_attempt_starts_no_thread():
    outer, inner = attempt(100, lambda: (handlers_and_threads(), attempt(100, handlers_and_threads)))
    assert inner == outer


def test_z3_is_stopped_and_its_answer_dropped():
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    pigeons = [z3.Int(f"p{index}", context) for index in range(40)]
    solver.add(*(z3.And(0 < pigeon, pigeon < len(pigeons)) for pigeon in pigeons))
    solver.add(*(first != second for index, first in enumerate(pigeons) for second in pigeons[:index]))

    def work():
        with interruptible(context.interrupt):
            return solver.check()

    assert attempt(0.05, work) is None


def test_an_inner_block_leaves_the_outer_one_interruptible():
    outer, inner = threading.Event(), threading.Event()

    def work():
        with interruptible(outer.set):
            with interruptible(inner.set):
                pass
            until(outer)
        return "went on"

    assert attempt(0.05, work) is None
    assert (outer.is_set(), inner.is_set()) == (True, False)


def test_an_attempt_inside_a_block_does_not_interrupt_the_block():
    stopped = threading.Event()

    def work():
        with interruptible(stopped.set):
            return attempt(0.02, for_ever) or "went on"

    assert attempt(100, work) == "went on"
    assert not stopped.is_set()


def test_a_block_outside_any_attempt_is_never_interrupted():
    stopped = threading.Event()
    with interruptible(stopped.set):
        assert attempt(0.02, for_ever) is None
    assert not stopped.is_set()


def test_a_failure_in_compiled_code_is_that_of_its_caller():
    assert attempt(5, lambda: sp.Poly(x, x, domain="QQ").exquo_ground(0)) is None
    with pytest.raises(ZeroDivisionError):
        attempt(5, lambda: divmod(fmpq_poly([0, 1]), 0))
