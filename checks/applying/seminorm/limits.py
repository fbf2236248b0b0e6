"""Limits along a path of one real variable, which SymPy proposes and Arb cross-checks."""

from functools import lru_cache
from typing import NamedTuple

import sympy as sp
from sympy import Dummy, Expr, oo

from checks.applying.seminorm.exact import OutOfReach, sign
from checks.applying.seminorm.profiles.transform import T
from checks.deciding.crosschecks import limit_is
from checks.deciding.kinks import first_kink

_FAR = Dummy("w", positive=True)


class Approach(NamedTuple):
    """T tends to `point`, which may be ±∞, from the left (−1) or from the right (1)."""

    point: Expr
    side: int

    @property
    def path(self) -> Expr:
        return -self.side * _FAR if self.point.is_infinite else self.point + self.side / _FAR


def limit(expression: Expr, approach: Approach) -> Expr:
    """The limit, finite or not, of a real expression that has no kink on the way and does not oscillate for ever."""
    if any(limit(wave.args[0], approach).is_infinite for wave in expression.atoms(sp.sin, sp.cos) if wave.has(T)):
        raise OutOfReach
    # The waves of a real function come in pairs, whose factors differ by a sign, and several tests ask for each.
    factor, rest = sp.factor_terms(expression).as_coeff_Mul()
    return factor * _checked_limit(rest, approach)


@lru_cache(maxsize=256)
def _checked_limit(expression: Expr, approach: Approach) -> Expr:
    unevaluated = sp.Limit(expression.xreplace({T: approach.path}), _FAR, oo)
    value = unevaluated.doit()
    if value.has(sp.Limit, sp.AccumBounds) or not (value.is_number and value.is_extended_real):
        raise OutOfReach
    if expression.has(T) and not limit_is(value, unevaluated):
        raise OutOfReach
    return value


def without_kinks(expression: Expr, approach: Approach, others: dict[Dummy, Expr]) -> Expr:
    """The smooth formula that holds near the end of the approach, when the other variables have the given values."""
    while kink := first_kink(expression):
        switch = kink.switch.xreplace(others)
        # Where the switch tends to 0, its reciprocal shows from which side.
        value = limit(switch, approach) or limit(1 / switch, approach)
        if not (side := int(sp.sign(value)) if value.is_infinite else sign(value)):
            raise OutOfReach
        expression = kink.branches[side]
    return expression
