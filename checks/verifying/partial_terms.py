"""Noticing that a rewriting may change where an expression has a value, as in x/x or 0*log(x).

Of what a symbol assumes, only that it is real is believed: a sum or an integral may yet take it beyond the rest.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.functions.special.polynomials import OrthogonalPolynomial

from checks.sympy_functions import DEFINED_EVERYWHERE
from theorems.symbolic.vectors import Inner, Norm

INFINITIES = frozenset({sp.oo, -sp.oo, sp.zoo, sp.nan})

_TOTAL = (
    *(sp.Add, sp.Mul, sp.Max, sp.Min, sp.Indexed, sp.IndexedBase, sp.Idx, AppliedUndef, Inner, Norm),
    *DEFINED_EVERYWHERE,
    *(sp.KroneckerDelta, sp.re, sp.im, sp.conjugate, sp.adjoint, sp.transpose),
)

Need = tuple[str, sp.Basic]
"""A part, and what it must be for the whole to have a value: "nonzero", "nonnegative" or "defined"."""


def keeps_the_domain(parts: Iterable[sp.Basic], result: sp.Basic) -> bool:
    """Whether it is evident that the result has a value just where all the parts have."""
    return frozenset().union(*map(_needs, parts)) == _needs(result)


@lru_cache(maxsize=10_000, typed=True)
def is_plain_number(part: Any) -> bool:
    """Whether it is arithmetic on numbers that evidently has a real value."""
    if part.is_Add or part.is_Mul or part.is_Pow:
        return all(map(is_plain_number, part.args)) and not any(_own_needs(part))
    return bool(part.is_Number or part.is_NumberSymbol)


@lru_cache(maxsize=10_000)
def _needs(part: Any) -> frozenset[Need]:
    """The part has a value if and only if all of these hold."""
    own = frozenset(_own_needs(part))
    # The inside of an unknown part may be bound, or lie in a piece that is not taken, so it says nothing of the whole.
    return own if ("defined", part) in own else own.union(*map(_needs, part.args))


def _own_needs(part: Any) -> Iterator[Need]:
    """What it needs besides that its arguments have values."""
    if part.is_Pow and part.exp.is_Rational:
        if not part.exp.is_Integer and not _is_nonnegative(part.base):
            yield "nonnegative", part.base
        if part.exp.is_negative:
            yield from (("nonzero", factor) for factor in _vanishing_factors(part.base))
    elif not _is_total(part):
        yield "defined", part


def _is_total(part: Any) -> bool:
    """Whether it has a value wherever its arguments have."""
    if part.is_Pow:
        return _is_positive(part.base)
    if isinstance(part, OrthogonalPolynomial | sp.binomial | sp.RisingFactorial | sp.FallingFactorial):
        degree = part.args[0 if isinstance(part, OrthogonalPolynomial) else 1]
        return bool(degree.is_Integer and degree.is_nonnegative)
    return isinstance(part, _TOTAL) if part.args else part is not sp.zoo


def _vanishing_factors(product: Any) -> Iterator[sp.Expr]:
    for factor in sp.Mul.make_args(product):
        if factor.is_Pow and factor.exp.is_Rational and factor.exp is not sp.S.Zero:
            yield from _vanishing_factors(factor.base)
        elif not _is_positive(factor) and not (is_plain_number(factor) and factor.is_negative):
            yield factor


def _is_positive(part: Any) -> bool:
    """Whether its form alone makes it so wherever it has a value, as that of 1 + x² does."""
    if is_plain_number(part):
        return bool(part.is_positive)
    if part.is_Add:
        return all(map(_is_nonnegative, part.args)) and any(map(_is_positive, part.args))
    if part.is_Mul:
        return all(map(_is_positive, part.args))
    is_exponential = isinstance(part, sp.exp) or (part.is_Pow and _is_positive(part.base))
    return is_exponential and bool(part.exp.is_real)


def _is_nonnegative(part: Any) -> bool:
    if part.is_Add or part.is_Mul:
        return all(map(_is_nonnegative, part.args)) or (is_plain_number(part) and bool(part.is_positive))
    is_square = part.is_Pow and part.exp.is_Integer and part.exp.is_even and part.base.is_real
    return is_square or part is sp.S.Zero or isinstance(part, sp.Abs | Norm) or _is_positive(part)
