"""Judging one function in the caller's own process, with no adapter file."""

from collections.abc import Callable, Iterable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from checks.conformance.contract import every_variant, read_declarations
from checks.conformance.declared_values import one_of
from checks.conformance.protocol.handshake import Offer
from checks.conformance.protocol.in_process import InProcess
from checks.conformance.protocol.worker import declared as as_declared
from checks.conformance.runner import Runner, Settings
from checks.conformance.runs import run_checks
from checks.errors import BadInput
from checks.reporting.conformance import failure_blocks, readings
from checks.results.conformance import CheckStatus
from checks.testing.frameworks import FRAMEWORKS, Framework

_FORMULA = "formula"


def assert_conforms(
    function: Callable[..., Any],
    like: str,
    *,
    framework: str = "numpy",
    dtypes: Iterable[Any] = ("float64",),
    backward: Callable[..., Any] | None = None,
) -> None:
    """Raise an AssertionError, with the smallest failing case, unless `function(z)` computes what `like` says.

    `like` names an activation or a row function, or is a formula in z. With `framework="torch"` or `"jax"`, the
    function gets that library's arrays, and its automatic gradient is judged too. `backward(z, upstream)` gives a
    gradient to judge in place of that.
    """
    __tracebackhide__ = True
    for name, given in (("function", function), ("backward", backward or function)):
        if not callable(given):
            raise BadInput(f"{name} must be callable, and {given!r:.60} is not")
    library = FRAMEWORKS[one_of("framework", framework, FRAMEWORKS)]()
    stated = _stated(like) | {
        "dtypes": as_declared(dtypes if isinstance(dtypes, str) or not isinstance(dtypes, Iterable) else list(dtypes))
    }
    declared, _ = read_declarations(stated, is_deliberate=True)
    functions = {"row_function" if "row_functions" in stated else "activation": function}
    if gradient := backward or (library.gradient and partial(library.gradient, function)):
        functions["backward"] = gradient
    adapter = SimpleNamespace(**{name: partial(_called, library, each) for name, each in functions.items()})
    implementation = InProcess(
        getattr(function, "__name__", "the function"), Offer(tuple(functions), declared), lambda: adapter
    )
    with library.settings(), np.errstate(all="ignore"):
        run = run_checks(Runner(implementation, Settings(is_strict=True)))
    if run.status == "failed":
        raise AssertionError(
            "\n\n".join([f"{run.adapter} does not conform to {like}", *failure_blocks(run), *readings(run)])
        )
    if unjudged := set(functions) - {check.function for check in run.having(CheckStatus.PASSED)}:
        reason = next((check.note for check in run.checks if check.function in unjudged), "no dtype is given")
        raise AssertionError(f"{' and '.join(sorted(unjudged))} of {run.adapter} could not be judged: {reason}")


def _stated(like: object) -> dict[str, Any]:
    """The declarations of an adapter for that one function."""
    known = {kind: every_variant()[kind] for kind in ("activations", "row_functions")}
    if isinstance(like, str) and (like.strip() == "z" or not like.strip().isidentifier()):
        return {"activations": [_FORMULA], "formulas": {_FORMULA: like}}
    name = one_of("like, unless it is a formula in z", like, [name for names in known.values() for name in names])
    return {kind: [name] for kind, names in known.items() if name in names}


def _called(library: Framework, function: Callable[..., Any], name: str, *arrays: Any) -> Any:
    return library.result(function(*map(library.array, arrays)))
