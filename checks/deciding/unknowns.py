"""Values of which nothing is known: of undefined functions, of arrays, and of sums and integrals with no formula."""

from collections.abc import Sequence
from itertools import combinations

import sympy as sp
from sympy import Dummy, Expr
from sympy.core.assumptions import assumptions
from sympy.core.function import AppliedUndef

from checks.deciding.logic import TRUE, Condition, all_of, equal, expressions_in, implies
from theorems.symbolic.vectors import Norm, is_vector


def is_opaque(expression: Expr) -> bool:
    """Whether the expression stands for a real number of which nothing is known."""
    if isinstance(expression, sp.Derivative | sp.Subs):
        return bool(expression.has(AppliedUndef))
    return isinstance(expression, AppliedUndef | sp.Indexed | sp.Sum | sp.Product | sp.Integral)


def symbol_like(opaque: Expr) -> Expr:
    """A fresh real symbol, with the assumptions that an undefined function or an array was declared with."""
    declared = assumptions(opaque) if isinstance(opaque, AppliedUndef | sp.Indexed) else {}
    return Dummy(**{name: True for name, holds in declared.items() if holds} | {"real": True})


def unknown_values(*conditions: Condition) -> list[Expr]:
    """The values of undefined functions and the entries of arrays that occur outside sums and derivatives."""
    walk = sp.preorder_traversal(expressions_in(*conditions))
    found: dict[Expr, None] = {}
    for part in walk:
        if isinstance(part, sp.Sum | sp.Product | sp.Integral | sp.Derivative | sp.Subs):
            walk.skip()
        elif isinstance(part, AppliedUndef | sp.Indexed):
            found[part] = None
    return list(found)


def congruences(conditions: Sequence[Condition]) -> list[Condition]:
    """An undefined function, or an array, has equal values at equal arguments."""
    facts = []
    for first, second in combinations(unknown_values(*conditions), 2):
        if first.func == second.func and len(first.args) == len(second.args):
            pairs = list(zip(first.args, second.args, strict=True))
            if not isinstance(first, sp.Indexed) or first.base == second.base:
                same = all_of(*(equal(Norm(x - y) ** 2 if is_vector(x - y) else x - y, 0) for x, y in pairs if x != y))
                facts.append(implies(same, equal(first, second)))
    return [fact for fact in facts if fact != TRUE]
