"""Looking for points at which the hypotheses hold and a goal does not. What is found is a suspect, to be replayed."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise, takewhile
from random import Random
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Symbol

from checks.deciding.evaluation import PRECISIONS, Evaluation, Undefined, Unsure, as_sympy
from checks.deciding.logic import NONZERO, ZERO, AllOf, Condition, Sign, all_of, negation, signs_in
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.sampling import MAGNITUDES, SIMPLE, Sampler, admits, approximately
from checks.deciding.smt import follows

Point = dict[Symbol, Any]

NARROWINGS = 130
DIPS_ON_A_LINE = 5
MOST_UNSURE_POINTS = 40

_OUTSIDE = arb("inf")
_GRID = sorted(
    {fmpq(step, 4) for step in range(-40, 41)}
    | {factor * fmpq(10) ** power for power in MAGNITUDES for factor in (1, 3, -1, -3)}
)
# A number found to many digits may be f(a simple fraction): each f, with its inverse.
_SHAPES: tuple[tuple[Callable[[Any], Any], Callable[[arb], arb]], ...] = (
    (lambda q: q, lambda x: x),
    (lambda q: q * sp.pi, lambda x: x / arb.pi()),
    (sp.log, arb.exp),
    (sp.exp, arb.log),
    (lambda q: sp.sign(q) * sp.sqrt(abs(q)), lambda x: x * abs(x)),
)


def _violates(problem: Problem, point: Point) -> bool:
    with ctx.workprec(PRECISIONS[0]):
        there = Evaluation(point)
        return there.truth(problem.goal) is False and bool(there.truth(all_of(*problem.hypotheses)))


def glance(problem: Problem, draws: int) -> Iterator[Point]:
    """From a short look: points that certainly violate the goal."""
    return (point for point in Sampler(problem.hypotheses, [problem.goal]).points(draws) if _violates(problem, point))


def simplest_violations(problem: Problem, draws: int) -> Iterator[Point]:
    """Those of a short look, each with as many of its values made simple as will still violate the goal."""
    for point in glance(problem, draws):
        for symbol, value in point.items():
            candidates = (*SIMPLE, *sorted(_GRID, key=fmpq.height_bits))
            simpler = takewhile(partial(_is_simpler, than=value), candidates)
            trials = ({**point, symbol: other} for other in simpler if admits(symbol, other))
            point = next((trial for trial in trials if _violates(problem, trial)), point)
        yield point


def _is_simpler(value: fmpq, than: Any) -> bool:
    return value != than and (not isinstance(than, fmpq) or value in SIMPLE or value.height_bits() < than.height_bits())


@lru_cache(maxsize=4096)
def looks_true(problem: Problem) -> bool:
    """False spares the effort of a proof. True is no evidence."""
    return attempt(1, lambda: next(glance(problem, 24), None)) is None


def is_ruled_out(hypotheses: Sequence[Condition], case: Condition) -> bool:
    """Whether the case is proved not to arise."""
    return looks_true(Problem(negation(case), tuple(hypotheses))) and follows(negation(case), hypotheses)


def suspects(problem: Problem, draws: int) -> Iterator[Point]:
    """From a long look: points that violate the goal, and some that lie on its very edge."""
    goal = problem.goal
    hunt = _Hunt(goal, Sampler(problem.hypotheses, [goal], deep=True))
    zero_may_violate = any(0 not in sign.allowed for sign in signs_in(goal))
    unsure = 0
    for point in hunt.candidates(draws):
        with ctx.workprec(PRECISIONS[0]):
            truth = Evaluation(point).truth(goal)
        if truth is None and unsure < MOST_UNSURE_POINTS:
            unsure += 1
            truth = Evaluation(point, thorough=zero_may_violate).settled(goal)
        if truth is False:
            yield point


def margin(condition: Condition, there: Evaluation) -> arb:
    """How comfortably the condition holds, relative to the size of its terms. It is negative where it fails."""
    if not isinstance(condition, Sign):
        margins = [margin(part, there) for part in condition.parts]
        return min(margins, default=arb(1)) if isinstance(condition, AllOf) else max(margins, default=arb(-1))
    try:
        terms = [arb(there.value(term)) for term in sp.Add.make_args(condition.expression)]
    except (Undefined, Unsure):
        return _OUTSIDE
    relative = sum(terms, arb(0)) / (sum(map(abs, terms)) + (len(terms) == 1))
    relative = relative.mid() if relative.is_finite() else arb(0)
    if condition.allowed in (ZERO, NONZERO):
        return abs(relative) if condition.allowed == NONZERO else -abs(relative)
    return relative if 1 in condition.allowed else -relative


class _Hunt:
    def __init__(self, goal: Condition, sampler: Sampler) -> None:
        self._goal, self._sampler, self._random = goal, sampler, Random(0)

    def candidates(self, draws: int) -> Iterator[Point]:
        """Random points, then the dips of the margin along lines through the tightest of them."""
        single = len(self._sampler.symbols) == 1
        drawn = []
        for point in self._sampler.points(0 if single else draws):
            drawn.append(point)
            yield point
        starts = [{}] if single else [*drawn[-2:], *sorted(drawn, key=self._margin)[:2]]
        for start in starts:
            for symbol in self._sampler.symbols:
                yield from self._along(start, symbol)
            if not single:
                yield self._descended(start)

    def _margin(self, point: Point) -> arb:
        if not all(admits(*entry) for entry in point.items()) or not self._sampler.allows(point):
            return _OUTSIDE
        with ctx.workprec(PRECISIONS[0]):
            return margin(self._goal, Evaluation(point))

    def _along(self, start: Point, symbol: Symbol) -> Iterator[Point]:
        def at(value: Any) -> arb:
            return self._margin({**start, symbol: value})

        def allowed(values: Sequence[Any]) -> list[Point]:
            points = ({**start, symbol: value} for value in values if admits(symbol, value))
            return [point for point in points if self._sampler.allows(point)]

        marks = self._sampler.marks_at(start, symbol)
        yield from allowed(marks)
        grid = _grid_about(marks, whole=bool(symbol.is_integer))
        margins = list(map(at, grid))
        inside = [value for value, size in zip(grid, margins, strict=True) if size < _OUTSIDE]
        tight = [value for value, size in zip(grid, margins, strict=True) if size < 1e-50]
        yield from allowed(sorted(tight, key=fmpq.height_bits) + inside[:1] + inside[-1:])
        dips = [i for i in range(1, len(grid) - 1) if margins[i - 1] > margins[i] <= margins[i + 1]]
        # A dip that is nearly zero is often where the statement is tight and true, so the others get a turn too.
        dips.sort(key=lambda i: (not margins[i] > 1e-25, margins[i]))
        for i in dips[: DIPS_ON_A_LINE if not start else 2]:
            lowest = _lowest(at, grid[i - 1], grid[i], grid[i + 1], whole=bool(symbol.is_integer))
            yield from allowed(list(_simplifications(lowest)))

    def _descended(self, point: Point) -> Point:
        """A random descent in all the symbols at once, with a step that adapts."""
        best, step = self._margin(point), 0.5
        for _ in range(300):
            moved = {symbol: self._nudged(symbol, value, step) for symbol, value in point.items()}
            if (size := self._margin(moved)) < best:
                point, best, step = moved, size, min(2 * step, 2.0)
            else:
                step *= 0.9
        return point

    def _nudged(self, symbol: Symbol, value: Any, step: float) -> Any:
        if (number := approximately(value)) is None or self._random.random() < 0.3:
            return value
        moved = Fraction(self._random.gauss(0, step)).limit_denominator(round(100 / step)).as_integer_ratio()
        number += fmpq(*moved) * (fmpq(2) ** (abs(number.p).bit_length() - number.q.bit_length()) if number else 1)
        return fmpq(number.round()) if symbol.is_integer else approximately(arb(number)) or number


def _grid_about(marks: Sequence[Any], *, whole: bool) -> list[fmpq]:
    with ctx.workprec(PRECISIONS[0]):
        centres = sorted({centre for mark in marks if (centre := approximately(mark)) is not None})
    offsets = [direction * fmpq(10) ** -power for power in (0, 1, 3, 6, 9, 12, 20, 30) for direction in (1, -1)]
    between = [low + (high - low) * fmpq(k, 8) for low, high in pairwise(centres) for k in range(8)]
    grid = {*_GRID, *centres, *between, *(centre + offset for centre in centres for offset in offsets)}
    return sorted({fmpq(value.floor()) for value in grid} | set(map(fmpq, range(50))) if whole else grid)


def _lowest(margin_at: Callable[[fmpq], arb], low: fmpq, best: fmpq, high: fmpq, *, whole: bool) -> fmpq:
    """Narrow a bracket about its lowest point. No derivative is used, since a dip can be a kink."""
    least = margin_at(best)
    for _ in range(NARROWINGS):
        trial = (best + (high if high - best > best - low else low)) / 2
        trial = fmpq(trial.floor()) if whole else trial
        if trial in (low, best, high):
            break
        if (size := margin_at(trial)) < least:
            low, high = (best, high) if trial > best else (low, best)
            best, least = trial, size
        else:
            low, high = (low, trial) if trial > best else (trial, high)
    return best


def _simplifications(value: fmpq) -> Iterator[Any]:
    """Closed forms that the value may stand for, then its roundings, and itself."""
    for shape, inverse in _SHAPES:
        with ctx.workprec(PRECISIONS[0]):
            inner = approximately(inverse(arb(value)))
        if inner is not None:
            simple = as_sympy(inner).limit_denominator(10**5)
            if abs(simple - as_sympy(inner)) < 1e-16 and abs(simple) < 10**6 and (exact := shape(simple)).is_real:
                yield exact
    yield from (fmpq((value * 10**digits).round(), 10**digits) for digits in (2, 4, 8, 12, 16))
    yield value
