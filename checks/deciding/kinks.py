"""Taking apart Abs, Max, Min, Piecewise and their like."""

from dataclasses import dataclass

import sympy as sp
from sympy import Expr

from checks.deciding.domain import BINDERS
from checks.deciding.logic import RELATIONS

KINKED = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.Heaviside, sp.KroneckerDelta, sp.Piecewise)
STEPPED = (sp.floor, sp.ceiling, sp.Mod)


@dataclass(frozen=True)
class Kink:
    """An expression is `branches[s]` wherever the sign of `switch` is s."""

    switch: Expr
    branches: dict[int, Expr]


def first_kink(expression: Expr, variable: Expr | None = None) -> Kink | None:
    """A kink that depends on the variable, if one is named, and whose switch has no such kink of its own."""
    if isinstance(expression, BINDERS) or (variable is not None and not expression.has(variable)):
        return None
    # The conditions of a Piecewise come first, since a piece need not be defined where it does not apply.
    for part in _first_relation(expression).args if isinstance(expression, sp.Piecewise) else expression.args:
        if kink := first_kink(part, variable):
            branches = {sign: expression.xreplace({part: branch}) for sign, branch in kink.branches.items()}
            return Kink(kink.switch, branches)
    return opened(expression) if isinstance(expression, KINKED) else None


def _first_relation(pieces: sp.Piecewise) -> sp.Rel:
    return next(part for part in sp.preorder_traversal(pieces.args[0].cond) if part.is_Relational)


def opened(kinked: Expr) -> Kink:
    """The kink that the outermost function makes."""
    first, *rest = kinked.args
    if isinstance(kinked, sp.Piecewise):
        relation = _first_relation(kinked)
        holds = {sign: sp.sympify(sign in RELATIONS[relation.rel_op]) for sign in (-1, 0, 1)}
        return Kink(relation.lhs - relation.rhs, {sign: kinked.xreplace({relation: holds[sign]}) for sign in holds})
    if isinstance(kinked, sp.Max | sp.Min):
        second, *others = rest
        larger, smaller = kinked.func(first, *others), kinked.func(second, *others)
        switch = first - second if isinstance(kinked, sp.Max) else second - first
        return Kink(switch, {-1: smaller, 0: larger, 1: larger})
    if isinstance(kinked, sp.KroneckerDelta):
        return Kink(first - rest[0], {-1: sp.S.Zero, 0: sp.S.One, 1: sp.S.Zero})
    if isinstance(kinked, sp.Heaviside):
        return Kink(first, {-1: sp.S.Zero, 0: rest[0], 1: sp.S.One})
    if isinstance(kinked, sp.sign):
        return Kink(first, {sign: sp.Integer(sign) for sign in (-1, 0, 1)})
    return Kink(first, {-1: -first, 0: first, 1: first})
