"""Noticing that a rewriting has lost a place where an expression has no value, as in x/x or 0*log(x)."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef

INFINITIES = (sp.oo, -sp.oo, sp.zoo, sp.nan)

_TOTAL = (
    *(sp.exp, sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.erf, sp.erfc),
    *(sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Heaviside, sp.KroneckerDelta, AppliedUndef),
)
_MAY_NOT_EXIST = (sp.Integral, sp.Limit, sp.Derivative, sp.Sum, sp.Product)

Need = tuple[str, sp.Basic]
"""What a part must be for the whole to have a value: "nonzero", "nonnegative", "real" or "existent"."""


def loses_a_need(parts: Iterable[sp.Basic], result: sp.Basic) -> bool:
    """Whether the result may have a value where one of the parts has none."""
    lost = frozenset().union(*map(_needs, parts)) - _needs(result)
    return not all(_is_assumed(*need) for need in lost)


@lru_cache(maxsize=10_000)
def _needs(part: sp.Basic) -> frozenset[Need]:
    return frozenset(_own_needs(part)).union(*(_needs(inner) for inner in part.args if isinstance(inner, sp.Basic)))


def _own_needs(part: sp.Basic) -> Iterator[Need]:
    if isinstance(part, sp.Pow):
        if not part.exp.is_Integer and not (part.exp.is_Symbol and part.exp.is_integer):
            yield "nonnegative", part.base
        if not (part.exp.is_Number and part.exp.is_nonnegative):
            yield from (("nonzero", factor) for factor in _factors(part.base))
    elif isinstance(part, sp.Piecewise):
        if part.args[-1].cond is not sp.true:
            yield "existent", part
    elif isinstance(part, sp.Function) and not isinstance(part, _TOTAL):
        yield "real", part
    elif isinstance(part, _MAY_NOT_EXIST) and not _always_exists(part):
        yield "existent", part


def _always_exists(part: sp.Basic) -> bool:
    if isinstance(part, sp.Derivative):
        return isinstance(part.expr, AppliedUndef)
    return isinstance(part, sp.Sum | sp.Product) and not part.has(*INFINITIES)


def _factors(product: sp.Expr) -> Iterator[sp.Expr]:
    for factor in sp.Mul.make_args(product):
        if factor.is_Pow:
            yield from _factors(factor.base)
        elif not isinstance(factor, sp.exp):
            yield factor


def _is_assumed(quality: str, part: sp.Basic) -> bool:
    return quality != "existent" and bool(getattr(part, f"is_{quality}"))
