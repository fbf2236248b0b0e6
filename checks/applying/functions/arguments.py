"""What a user gives to these commands, read within a limit of time and checked."""

from collections.abc import Callable, Collection
from typing import TypeVar

from sympy import Expr

from checks.deciding.budget import attempt
from checks.errors import BadInput
from checks.formats.formulas import Function, read_formula

Result = TypeVar("Result")
Progress = Callable[[int, int], None]

SMALLEST, LARGEST = 1e-100, 1e100

_SECONDS_TO_READ = 20


def no_progress(done: int, total: int) -> None:
    """What is told of progress when nobody is watching."""


def within_time(seconds: float, work: Callable[[], Result], failure: str) -> Result:
    """What the work returns or refuses. If SymPy overruns or breaks down on it, it is refused with the given words."""
    found = attempt(seconds, lambda: [work()])
    if found is None:
        raise BadInput(failure)
    return found[0]


def function_of(formula: str, variable: str | None = None) -> Function:
    """The function that a formula gives, in the usual variables or in the one that is named."""
    failure = "the formula is too involved to be read"
    return within_time(_SECONDS_TO_READ, lambda: read_formula(formula, variable), failure)


def number_of(name: str, given: str | float) -> Expr:
    """An exact number, from a float or from a formula such as 2*pi."""
    try:
        function = function_of(str(given))
    except BadInput as error:
        raise BadInput(f"{name} must be a finite number, such as 0.5 or 2*pi: {error}") from error
    if function.written.free_symbols or abs(function.expression) > LARGEST:
        raise BadInput(f"{name} must be a number of size at most {LARGEST:g}, not {function.text[:40]}")
    return function.expression


def require_among(name: str, given: str, known: Collection[str]) -> None:
    if given not in known:
        raise BadInput(f"{name} must be {' or '.join(known)}, not {given[:40]!r}")


def require_positive(name: str, value: float) -> None:
    if not SMALLEST <= value <= LARGEST:
        raise BadInput(f"{name} must be a positive number, from {SMALLEST:g} to {LARGEST:g}, not {value:g}")
