"""Covering a box with smaller ones, on each of which Arb settles a goal or rules out a hypothesis."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx, fmpq

from checks.kernel.derivatives import derived
from checks.kernel.evaluation import Evaluation, Unsure
from checks.kernel.formulas import all_of
from checks.kernel.terms import OutOfReach, Term

Box: TypeAlias = tuple[tuple[Term, fmpq, fmpq], ...]

BITS = 128
MOST_BOXES = 6000
NARROWEST = fmpq(1, 2**70)


def _holds_by_its_slopes(goal: Term, balls: dict[Term, arb]) -> bool:
    """By the mean value theorem, which is far tighter on a small box than a direct enclosure."""
    if goal.op not in ("<", "<="):
        return False
    gap, there = goal.args[1] - goal.args[0], Evaluation(balls)
    with suppress(Unsure, OutOfReach):
        slopes = {x: derived(gap, x) for x in balls}
        if there.truth(all_of(*(is_smooth for _, is_smooth in slopes.values()))):
            centre = {x: ball.mid() for x, ball in balls.items()}
            change = sum(arb(there.value(slopes[x][0])) * (balls[x] - centre[x]) for x in balls)
            return bool(Evaluation(centre).value(gap) + change > 0)
    return False


@lru_cache(maxsize=256)
def covers(box: Box, goal: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether the goal is shown to hold wherever in the box the hypotheses do."""
    waiting = [box]
    with ctx.workprec(BITS):
        for _ in range(MOST_BOXES):
            cell = waiting.pop()
            balls = {x: arb(low).union(arb(high)) for x, low, high in cell}
            there = Evaluation(balls)
            truth = there.truth(goal)
            if not (truth or there.truth(all_of(*hypotheses)) is False or _holds_by_its_slopes(goal, balls)):
                widest = max(range(len(cell)), key=lambda at: cell[at][2] - cell[at][1])
                x, low, high = cell[widest]
                if high - low < NARROWEST or (truth is False and there.truth(all_of(*hypotheses))):
                    return False
                halves = ((x, low, (low + high) / 2), (x, (low + high) / 2, high))
                waiting += [(*cell[:widest], half, *cell[widest + 1 :]) for half in halves]
            if not waiting:
                return True
    return False
