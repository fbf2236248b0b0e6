"""Noticing that a rewriting has lost a place where an expression has no value, as in x/x or 0*log(x)."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

INFINITIES = frozenset({sp.oo, -sp.oo, sp.zoo, sp.nan})

_TOTAL = (
    *(sp.exp, sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.erf, sp.erfc),
    *(sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Heaviside, sp.KroneckerDelta, AppliedUndef),
)
_MAY_NOT_EXIST = (sp.Integral, sp.Limit, sp.Derivative, sp.Sum, sp.Product)


class Need(NamedTuple):
    """What a part must be for the whole to have a value: "nonzero", "nonnegative", "real" or "existent"."""

    quality: str
    part: sp.Basic
    unless_whole: sp.Expr | None = None


def loses_a_need(parts: Iterable[sp.Basic], result: sp.Basic) -> bool:
    """Whether the result may have a value where one of the parts has none."""
    lost = frozenset().union(*map(_needs, parts)) - _needs(result)
    return not all(map(_is_assumed, lost))


@lru_cache(maxsize=10_000)
def _needs(part: sp.Basic) -> frozenset[Need]:
    return frozenset(_own_needs(part)).union(*(_needs(inner) for inner in part.args if isinstance(inner, sp.Basic)))


def _own_needs(part: sp.Basic) -> Iterator[Need]:
    # A product drops a factor whose exponent is zero, be it only by an assumption, as sin(πk) is.
    if isinstance(part, sp.Pow | sp.exp) and part.exp.free_symbols and part.exp.is_zero:
        yield Need("existent", part)
    if isinstance(part, sp.Pow):
        base, exponent = part.args
        if exponent.is_Number and not exponent.is_Integer:
            yield Need("nonnegative", base)
        elif not exponent.is_integer:
            yield Need("nonnegative", base, -exponent if exponent.could_extract_minus_sign() else exponent)
        if not exponent.is_nonnegative:
            yield from (Need("nonzero", factor) for factor in _factors(base))
    elif isinstance(part, sp.Piecewise):
        if part.args[-1].cond is not sp.true:
            yield Need("existent", part)
    elif isinstance(part, sp.Function) and not isinstance(part, _TOTAL):
        yield Need("real", part)
    elif part is sp.zoo or (isinstance(part, _MAY_NOT_EXIST) and not _always_exists(part)):
        yield Need("existent", part)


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


def _is_assumed(need: Need) -> bool:
    return need.quality != "existent" and bool(getattr(need.part, f"is_{need.quality}"))
