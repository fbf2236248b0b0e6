"""The values of a symbol to which an expression's own structure points: kinks, poles, vertices and boundaries."""

from collections.abc import Iterator
from functools import lru_cache

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding.domain import BINDERS
from checks.deciding.kinks import KINKED, STEPPED, opened
from checks.deciding.old_budget import attempt

HIGHEST_DEGREE = 12

_QUARTER_TURNS = tuple(sp.pi * turns / 2 for turns in (0, 1, -1, 2, -2, 3, 4, sp.S.Half, 5, -3, 6, 8))
_SPECIAL_ARGUMENTS: dict[type, tuple[Expr | int, ...]] = {
    **dict.fromkeys((sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc), _QUARTER_TURNS),
    **dict.fromkeys((*STEPPED, sp.gamma, sp.factorial), (0, 1, -1, 2, -2)),
    **dict.fromkeys((sp.log, sp.asin, sp.acos, sp.atanh, sp.acosh), (0, 1, -1)),
}


@lru_cache(maxsize=4096)
def landmarks(expression: Expr, symbol: Symbol, *, deep: bool = False) -> tuple[Expr, ...]:
    """Expressions in the other symbols. Only a `deep` look solves equations that are not linear or quadratic."""
    features = dict.fromkeys([expression, *_features(expression, symbol)])
    return tuple(dict.fromkeys(root for feature in features for root in zeros(feature, symbol, deep=deep)))


def _features(expression: Expr, symbol: Symbol) -> Iterator[Expr]:
    if not expression.has(symbol) or expression.is_Atom:
        return
    if isinstance(expression, KINKED):
        yield opened(expression).switch
    if expression.is_Relational:
        yield expression.lhs - expression.rhs
    elif expression.is_Add:
        yield expression
    elif expression.is_Pow:
        yield from (expression.base, expression.exp, expression.base - 1, expression.exp - 1)
    elif isinstance(expression, sp.Function) and not isinstance(expression, sp.Piecewise):
        yield from (expression.args[0] - special for special in _SPECIAL_ARGUMENTS.get(expression.func, (0,)))
    for part in expression.args[isinstance(expression, BINDERS) :]:
        yield from _features(part, symbol)


@lru_cache(maxsize=4096)
def zeros(expression: Expr, symbol: Symbol, *, deep: bool = False) -> tuple[Expr, ...]:
    """Some zeros and stationary points. They may be undefined, or not real, for some values of the other symbols."""
    if symbol not in expression.free_symbols:
        return ()
    found = attempt(0.5 if deep else 0.2, lambda: tuple(_zeros(expression, symbol, deep)))
    return tuple(root for root in found or () if not root.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo, sp.LambertW))


def _zeros(expression: Expr, symbol: Symbol, deep: bool) -> Iterator[Expr]:
    for factor in sp.Mul.make_args(expression.as_numer_denom()[0]):
        factor = factor.base if factor.is_Pow and not factor.exp.has(symbol) else factor
        if factor.is_polynomial(symbol):
            yield from _polynomial_zeros(factor, symbol, deep)
        elif deep and factor.count(symbol) <= 2 and not factor.has(*BINDERS):
            yield from sp.solve(factor, symbol, check=False, simplify=False)


def _polynomial_zeros(polynomial: Expr, symbol: Symbol, deep: bool) -> Iterator[Expr]:
    slope = polynomial.diff(symbol)
    constant = polynomial.xreplace({symbol: 0})
    if slope == 0:
        return
    if not slope.has(symbol):
        yield -constant / slope
    elif not (curvature := slope.diff(symbol)).has(symbol) and curvature != 0:
        vertex = -slope.xreplace({symbol: 0}) / curvature
        reach = sp.sqrt(vertex**2 - 2 * constant / curvature)
        yield from (vertex, vertex - reach, vertex + reach)
    elif deep and sp.degree(polynomial, symbol) <= HIGHEST_DEGREE:
        for factor, _ in sp.factor_list(polynomial * slope)[1]:
            if sp.degree(factor, symbol) <= 2:
                yield from _polynomial_zeros(factor, symbol, deep)
            elif factor.free_symbols == {symbol} and factor.as_poly(symbol).domain.is_ZZ:
                yield from sp.real_roots(factor)
