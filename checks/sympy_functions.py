"""SymPy's class for each function in the kernel's table. A row that has the name of its class needs no entry here."""

from typing import Any

import sympy as sp

from checks.kernel.table import ROWS, everywhere
from checks.kernel.terms import ARITIES

_NAMED_OTHERWISE = {
    "abs": sp.Abs,
    "delta": sp.KroneckerDelta,
    "heaviside": sp.Heaviside,
    "max": sp.Max,
    "min": sp.Min,
    "mod": sp.Mod,
    "power": sp.Pow,
    "rising": sp.RisingFactorial,
    "si": sp.Si,
}
# To SymPy these are assumptions on a symbol.
_PREDICATES = ("is_rational", "is_prime")


def _arity(name: str) -> int:
    return ARITIES[f"apply {name}"]


FUNCTIONS: dict[Any, str] = {
    _NAMED_OTHERWISE.get(name) or getattr(sp, name): name for name in ROWS if _arity(name) and name not in _PREDICATES
}
"""The row for each class."""

OF_ONE_ARGUMENT = tuple(kind for kind, name in FUNCTIONS.items() if _arity(name) == 1)
OF_TWO_ARGUMENTS = tuple(kind for kind, name in FUNCTIONS.items() if _arity(name) == 2)
DEFINED_EVERYWHERE = tuple(kind for kind, name in FUNCTIONS.items() if ROWS[name].domain is everywhere)
