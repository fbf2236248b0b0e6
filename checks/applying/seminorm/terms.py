"""A function as a sum of terms, each a number times a real amplitude times a wave."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import sympy as sp
from sympy import Expr, I, S

from checks.applying.seminorm.exact import OutOfReach, is_zero
from checks.applying.seminorm.forms import constant_and_rest, degree

MOST_TERMS = 5000

_WAVES = {sp.cos: (S.Half, S.Half), sp.sin: (-I / 2, I / 2)}


class Term(NamedTuple):
    """coefficient · amplitude(x) · exp(i·phase(x)), where the phase has no constant term."""

    coefficient: Expr
    amplitude: Expr = S.One
    phase: Expr = S.Zero

    @property
    def envelope(self) -> Expr:
        return self.coefficient * self.amplitude

    @property
    def whole(self) -> Expr:
        return self.envelope * sp.exp(I * self.phase)


def with_fewer_kinks(expression: Expr) -> Expr:
    """The same function, with all kinks written with |·| so that they can cancel, and none that cos or cosh hides."""

    def smoothed(call: Expr) -> Expr:
        factors = sp.Mul.make_args(call.args[0])
        return call.func(sp.Mul(*(factor.args[0] if factor.func is sp.Abs else factor for factor in factors)))

    with_abs = expression.rewrite([sp.Max, sp.Min], sp.Abs)
    return with_abs.replace(lambda part: part.func in (sp.cos, sp.cosh), smoothed)


def terms_of(expression: Expr, *, chirps: bool = False) -> list[Term]:
    """The expression multiplied out, but for its polynomials. Phases are linear, unless `chirps` are allowed too."""
    expanded = partial(terms_of, chirps=chirps)
    if expression.is_number:
        return [Term(expression)]
    if expression.is_Mul:
        return reduce(_product, map(expanded, expression.args))
    if degree(expression) < np.inf:
        return [Term(S.One, expression)]
    if expression.is_Add:
        return collected(term for summand in expression.args for term in expanded(summand))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return reduce(_product, [expanded(expression.base)] * int(expression.exp))
    if expression.func in _WAVES and (chirps or degree(expression.args[0]) == 1):
        shift, phase = constant_and_rest(expression.args[0])
        weights = zip((1, -1), _WAVES[expression.func], strict=True)
        return [Term(weight * sp.exp(turn * I * shift), S.One, turn * phase) for turn, weight in weights]
    return [Term(S.One, expression)]


def collected(terms: Iterable[Term]) -> list[Term]:
    """The same sum, with like terms added and those that cancel dropped."""
    like = defaultdict(list)
    for term in terms:
        like[term.amplitude, term.phase].append(term.coefficient)
    if len(like) > MOST_TERMS:
        raise OutOfReach
    sums = (Term(sp.Add(*numbers).expand(), *shape) for shape, numbers in like.items())
    return [term for term in sums if not is_zero(term.coefficient)]


def _product(left: list[Term], right: list[Term]) -> list[Term]:
    return collected(_times(first, second) for first in left for second in right)


def _times(first: Term, second: Term) -> Term:
    # Exponents are added, so that a direction in which they cancel is not taken for one of the amplitude's.
    exponent, rest = exponent_and_rest(first.amplitude * second.amplitude)
    return Term(first.coefficient * second.coefficient, sp.exp(exponent) * rest, first.phase + second.phase)


def exponent_and_rest(amplitude: Expr) -> tuple[Expr, Expr]:
    """E and R in amplitude = exp(E)·R, where E gathers the exponents of degree 2 at most."""
    factors = sp.Mul.make_args(amplitude)
    exponentials, others = sp.sift(factors, lambda f: f.func is sp.exp and degree(f.args[0]) <= 2, binary=True)
    return sp.Add(*(factor.args[0] for factor in exponentials)), sp.Mul(*others)
