"""A goal with its hypotheses."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding.logic import Condition, all_of, conjuncts, expressions_in, rewritten, symbols_in
from checks.deciding.unknowns import congruences, symbol_like, unknown_values


@dataclass(frozen=True)
class Problem:
    """To show that the goal holds wherever all the hypotheses do."""

    goal: Condition
    hypotheses: tuple[Condition, ...] = ()

    def to_show(self, goal: Condition, *more: Condition) -> "Problem":
        """Another goal, under these hypotheses and some more."""
        return Problem(goal, conjuncts(all_of(*self.hypotheses, *more)))

    def assuming(self, *more: Condition) -> "Problem":
        return self.to_show(self.goal, *more)

    def without(self, hypothesis: Condition) -> "Problem":
        return Problem(self.goal, tuple(other for other in self.hypotheses if other != hypothesis))

    def rewritten(self, rewrite: Callable[[Expr], Expr]) -> "Problem":
        return Problem(rewritten(self.goal, rewrite)).assuming(*(rewritten(each, rewrite) for each in self.hypotheses))

    def replaced(self, replacements: dict[Expr, Expr]) -> "Problem":
        return self.rewritten(lambda expression: expression.xreplace(replacements))

    def parts(self) -> list["Problem"]:
        """One problem for each conjunct of the goal. Each may assume those before it, which say that it is defined."""
        goals = conjuncts(self.goal)
        return [self.to_show(goal, *goals[:position]) for position, goal in enumerate(goals)]

    def with_names(self) -> tuple["Problem", dict[Expr, Expr]]:
        """The same problem with a symbol for each value of an undefined function or array, and those symbols."""
        conditions = (self.goal, *self.hypotheses)
        names = {value: symbol_like(value) for value in unknown_values(*conditions)}
        return (self.assuming(*congruences(conditions)).replaced(names) if names else self), names

    @property
    def expressions(self) -> sp.Tuple:
        return expressions_in(self.goal, *self.hypotheses)

    @property
    def symbols(self) -> list[Symbol]:
        return symbols_in(self.goal, *self.hypotheses)
