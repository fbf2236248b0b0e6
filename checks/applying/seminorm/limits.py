"""Limits along a path of one real variable, which SymPy proposes and Arb cross-checks."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import sympy as sp
from flint import arb, ctx
from sympy import Dummy, Expr, S, oo

from checks.applying.functions.in_arb import enclose
from checks.applying.seminorm.exact import OutOfReach, sign
from checks.applying.seminorm.profiles.transform import T
from checks.sympy_functions import FUNCTIONS

_FAR = Dummy("w", positive=True)
# The path's parameter is tried near these powers of 2, with so many bits. The last is for what moves like a logarithm.
_STOPS = ((4, 224), (8, 248), (24, 344), (64, 584), (1024, 6344), (16384, 200))

BRANCHES: dict[str, Callable[..., tuple[Expr, Expr, Expr]]] = {
    "abs": lambda u: (u, -u, u),
    "sign": lambda u: (u, S.NegativeOne, S.One),
    "max": lambda u, v, *others: (u - v, sp.Max(v, *others), sp.Max(u, *others)),
    "min": lambda u, v, *others: (u - v, sp.Min(u, *others), sp.Min(v, *others)),
}
"""For each row of the kernel's table with a kink: a switch, and the function where that is negative and positive."""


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
    on_the_path = expression.xreplace({T: approach.path})
    value = sp.limit(on_the_path, _FAR, oo)
    if value.has(sp.Limit, sp.AccumBounds) or not (value.is_number and value.is_extended_real):
        raise OutOfReach
    if expression.has(T) and not _closes_in(on_the_path, value):
        raise OutOfReach
    return value


def _closes_in(on_the_path: Expr, claimed: Expr) -> bool:
    """Whether values ever farther along come near to the claimed limit. That is evidence, and no proof."""
    distances = []
    for power, precision in _STOPS:
        with ctx.workprec(precision):
            value = enclose(on_the_path, {_FAR: 3 * arb(2) ** power})
            if not value.is_finite():
                continue
            if claimed.is_infinite:
                distance = 1 / abs(value) if not value * int(sp.sign(claimed)) <= 0 else arb("inf")
            else:
                distance = abs(value - enclose(claimed, {}))
        if distance.rad() < 1e-9 or distance > 1:
            distances.append(distance.mid())
    if len(distances) > 1 and distances[-1] < min(1e-3, distances[-2] / 2):
        return True
    return bool(distances) and distances[-1] < 1e-10


def without_kinks(expression: Expr, approach: Approach, others: dict[Dummy, Expr]) -> Expr:
    """The smooth formula that holds near the end of the approach, when the other variables have the given values."""
    while kinks := [part for part in sp.postorder_traversal(expression) if FUNCTIONS.get(part.func) in BRANCHES]:
        switch, below, above = BRANCHES[FUNCTIONS[kinks[0].func]](*kinks[0].args)
        switch = switch.xreplace(others)
        # Where the switch tends to 0, its reciprocal shows from which side.
        value = limit(switch, approach) or limit(1 / switch, approach)
        if not (side := int(sp.sign(value)) if value.is_infinite else sign(value)):
            raise OutOfReach
        expression = expression.xreplace({kinks[0]: above if side > 0 else below})
    return expression
