"""Splitting a problem into cases."""

import sympy as sp

from checks.deciding.domain import BINDERS
from checks.deciding.kinks import first_kink
from checks.deciding.logic import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    AnyOf,
    Sign,
    has_sign,
    negation,
    symbols_in,
)
from checks.deciding.problem import Problem
from checks.deciding.search import is_ruled_out
from checks.deciding.smt import follows
from checks.deciding.tactics import Plans, on_a_sign


@on_a_sign
def branches(problem: Problem, goal: Sign) -> Plans:
    """One case for each branch of a kink."""
    if kink := first_kink(goal.expression):
        plan = []
        for branch in dict.fromkeys(kink.branches.values()):
            signs = frozenset(sign for sign, other in kink.branches.items() if other == branch)
            there = FALSE if branch.has(sp.zoo) else has_sign(branch, goal.allowed)
            places = (has_sign(kink.switch, side) for side in ([NEGATIVE, POSITIVE] if signs == NONZERO else [signs]))
            plan += [problem.to_show(there, where) for where in places if not is_ruled_out(problem.hypotheses, where)]
        yield plan


@on_a_sign
def zero_base(problem: Problem, goal: Sign) -> Plans:
    """Treat apart the case in which the base of a power is zero, so that the rest may take logarithms."""
    bases = {power.base for power in goal.expression.atoms(sp.Pow) if not (power.exp.is_integer or power.exp.is_number)}
    for symbol in () if problem.expressions.has(*BINDERS) else symbols_in(goal):
        if (
            symbol in bases
            and not (symbol.is_positive or symbol.is_integer)
            and follows(has_sign(symbol, NONNEGATIVE), problem.hypotheses)
        ):
            positive = sp.Dummy(symbol.name, positive=True)
            yield [problem.replaced({symbol: positive}), problem.assuming(has_sign(symbol, ZERO))]
            return


def alternatives(problem: Problem) -> Plans:
    """Prove one part of a disjunction where the others fail, or one sign of what is to be nonzero."""
    goal = problem.goal
    if isinstance(goal, AnyOf):
        for part in reversed(goal.parts):
            yield [problem.to_show(part, *(negation(other) for other in goal.parts if other != part))]
    elif isinstance(goal, Sign) and goal.allowed == NONZERO:
        yield from ([problem.to_show(Sign(goal.expression, side))] for side in (POSITIVE, NEGATIVE))


def split_hypothesis(problem: Problem) -> Plans:
    """One case for each part of a hypothesis that is a disjunction, or that has a kink."""
    for hypothesis in problem.hypotheses:
        others = problem.without(hypothesis)
        if isinstance(hypothesis, AnyOf) and not follows(hypothesis, others.hypotheses):
            yield [others.assuming(part) for part in hypothesis.parts]
            return
        if isinstance(hypothesis, Sign) and (kink := first_kink(hypothesis.expression)):
            yield [
                others.assuming(has_sign(kink.switch, frozenset({sign})), has_sign(branch, hypothesis.allowed))
                for sign, branch in kink.branches.items()
            ]
            return
