"""Proof by z3, of conditions in which everything but arithmetic is abstracted."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef

from checks.deciding.abstraction import Abstraction, symbol_like
from checks.deciding.axioms import STRONGEST
from checks.deciding.budget import attempt
from checks.deciding.logic import (
    TRUE,
    Condition,
    OutOfReach,
    all_of,
    equal,
    expressions_in,
    implies,
    negation,
    symbols_in,
)
from checks.deciding.polynomials import Answer, solve
from theorems.symbolic.vectors import Norm, is_vector


def follows(goal: Condition, hypotheses: Sequence[Condition], seconds: float = 0.5) -> bool:
    """Whether z3 proves the goal from the hypotheses."""
    return goal == TRUE or goal in hypotheses or _contradictory((*hypotheses, negation(goal)), seconds)


@lru_cache(maxsize=4096)
def _contradictory(conditions: tuple[Condition, ...], seconds: float) -> bool:
    return any(answer.possible is False for answer in answers(conditions, seconds))


def answers(conditions: Sequence[Condition], seconds: float) -> Iterator[Answer]:
    """Whether the conditions can hold together, by z3, with ever more facts. Each question gets so many seconds."""
    abstraction = Abstraction()
    polynomial = attempt(2 + seconds, lambda: _abstracted(abstraction, [*conditions, *congruences(conditions)]))
    if polynomial is None:
        return
    told = None
    for strength in range(STRONGEST + 1):
        if (facts := abstraction.facts(strength)) != told:
            told = facts
            yield (answer := solve([*polynomial, *facts], seconds))
            if answer.possible is None:
                break
    whole = [symbol for symbol in symbols_in(*polynomial) if symbol.is_integer]
    if answer.model and not all(answer.model[symbol].is_Integer for symbol in whole):
        yield solve([*polynomial, *abstraction.facts(0)], seconds, integers=True)


def _abstracted(abstraction: Abstraction, conditions: Sequence[Condition]) -> list[Condition]:
    polynomial = []
    for condition in conditions:
        try:
            polynomial.append(abstraction.condition(condition))
        except OutOfReach:
            # Conditions that cannot hold without this one cannot hold with it.
            continue
    return polynomial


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


def names_for(values: Sequence[Expr]) -> dict[Expr, Expr]:
    """A symbol for each unknown value, with its assumptions."""
    return {value: symbol_like(value) for value in values}
