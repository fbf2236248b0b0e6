"""Ways to reduce a problem to others. Each yields plans: lists of problems that together imply the original.

A tactic may take for granted that the goal is defined wherever the hypotheses hold.
"""

from collections.abc import Callable, Iterator
from functools import wraps

from checks.deciding.logic import Sign
from checks.deciding.problem import Problem

Plans = Iterator[list[Problem]]


def on_a_sign(tactic: Callable[[Problem, Sign], Plans]) -> Callable[[Problem], Plans]:
    """For a tactic that applies only where the goal is a single comparison."""

    @wraps(tactic)
    def plans(problem: Problem) -> Plans:
        return tactic(problem, problem.goal) if isinstance(problem.goal, Sign) else iter(())

    return plans
