"""Telling what an author types from what SymPy builds for itself, by the frames that lead to a constructor.

SymPy's algorithms rely on its automatic rewriting. So a call counts as typed only if every frame of SymPy's between it
and the author is known to do no more than pass it on.
"""

import inspect
import sys
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from types import FrameType
from typing import Any

from sympy import Add, Heaviside, Integral, Mul, Product, Sum
from sympy.concrete.expr_with_limits import AddWithLimits, ExprWithLimits, _common_new


class Origin(Enum):
    TYPED = auto()
    SUBSTITUTED = auto()
    COMPUTED = auto()


_ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "divmod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
)
_OPERATORS = {f"__{side}{name}__" for name in _ARITHMETIC for side in ("", "r")} | {
    f"__{name}__" for name in ("neg", "abs", "invert", "lt", "le", "gt", "ge", "floor", "ceil", "call")
}
_DECORATORS = {"_func", "__sympifyit_wrapper", "binary_op_wrapper", "wrapper"}
_SPELLINGS = {"_pow", "sqrt", "cbrt", "root", "prod", "fromiter", "applyfunc", "_eval_applyfunc"}
_COLLECTING = {"_keep_coeff", "_gather"}
_ANONYMOUS = {"<lambda>", "<listcomp>", "<dictcomp>", "<genexpr>"}
_PASSING = _OPERATORS | _DECORATORS | _SPELLINGS | _COLLECTING | _ANONYMOUS
_SUBSTITUTING = {"subs", "_subs", "_eval_subs", "fallback", "xreplace", "_xreplace", "replace", "rec_replace", "walk"}
_CONSTRUCTORS = {
    inspect.unwrap(constructor).__code__
    for constructor in (
        *(kind.__new__ for kind in (Add, Heaviside, Sum, Product, Integral, AddWithLimits, ExprWithLimits)),
        Add.flatten,
        Mul.flatten,
        _common_new,
    )
}
_OWN_MODULES = {
    f"{__package__}.{name}" for name in ("as_computed", "as_typed", "captures", "typed_calls", "typed_forms")
}

outer_frames: set[FrameType] = set()
"""The frames that were on the stack when loading began. It is empty when nothing is loading."""


def ordinarily(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call the function with SymPy as it ordinarily is. This frame on the stack is the signal."""
    return function(*arguments, **options)


def origin() -> Origin:
    """Where the call of the function that asks comes from."""
    found = Origin.TYPED
    frame: FrameType | None = sys._getframe(2)
    while frame:
        code, module = frame.f_code, _module(frame)
        if module.startswith("sympy."):
            if code.co_name in _SUBSTITUTING:
                found = Origin.SUBSTITUTED
            elif code.co_name not in _PASSING and code not in _CONSTRUCTORS:
                return Origin.COMPUTED
        elif code is ordinarily.__code__:
            return Origin.COMPUTED
        elif module not in _OWN_MODULES:
            return Origin.COMPUTED if outer_frames and _imports_a_library(frame) else found
        frame = frame.f_back
    return found


def caller() -> str:
    """The module from which the function that asks was called. A != counts as the == that it calls."""
    frame = sys._getframe(2)
    return _module(frame.f_back if frame.f_code.co_name == "__ne__" and frame.f_back else frame)


def _module(frame: FrameType) -> str:
    return frame.f_globals.get("__name__") or ""


def _imports_a_library(frame: FrameType | None) -> bool:
    while frame and frame not in outer_frames and not (frame.f_code.co_name == "<module>" and _module(frame)):
        frame = frame.f_back
    # A claims file is run, not imported, so it has no spec.
    if frame is None or frame in outer_frames or frame.f_globals.get("__spec__") is None:
        return False
    package = _module(frame).partition(".")[0]
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(frame.f_code.co_filename).parts)
    return package == "checks" or (is_installed and package != "theorems")
