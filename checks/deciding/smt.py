"""Proof by z3, of conditions in which everything but arithmetic is abstracted."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from checks.deciding.abstraction import Abstraction
from checks.deciding.axioms import STRONGEST
from checks.deciding.logic import (
    TRUE,
    Condition,
    OutOfReach,
    negation,
    symbols_in,
)
from checks.deciding.old_budget import attempt
from checks.deciding.polynomials import Answer, solve
from checks.deciding.unknowns import congruences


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
