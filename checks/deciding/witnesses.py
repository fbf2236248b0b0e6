"""Finding points of a statement as it was written, and confirming them there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding import search
from checks.deciding.domain import BINDERS
from checks.deciding.evaluation import Evaluation, as_sympy, unsimplified
from checks.deciding.logic import ANY_SIGN, FALSE, Sign, all_of, negation, true_symbols
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.replay import Replay
from checks.deciding.sampling import Sampler
from checks.deciding.smt import answers, follows
from checks.deciding.verdicts import by_evaluation, refuted
from checks.deciding.views import Point, View, views
from checks.results.verification import Verdict

SECONDS = 5
MOST_REPLAYS = 25


class Witnesses:
    """Each way of looking gives a refutation, or None. None says nothing of the statement."""

    def __init__(self, statement: Boolean, given: Sequence[Boolean]) -> None:
        self.statement, self.given = statement, tuple(given)
        self._whole = sp.Tuple(statement, *given)
        # A hypothesis about f(k) or a[i] is often meant for every index, but binds only one.
        self.can_refute = not self._whole.has(AppliedUndef) and not sp.Tuple(*given).has(sp.Indexed)
        self.has_operators = self._whole.has(*BINDERS, sp.harmonic)

    @cached_property
    def _views(self) -> list[View]:
        return list(views(self.statement, self.given)) if self.can_refute else []

    def at_a_glance(self) -> Verdict | None:
        """In the smallest view alone, since most statements that come here are true."""
        smallest = islice(views(self.statement, self.given), int(self.can_refute))
        return self._among(smallest, partial(search.simplest_violations, draws=30))

    def by_a_short_search(self) -> Verdict | None:
        return self._among(
            self._views, lambda problem: chain(search.simplest_violations(problem, 60), _models(problem, 0.5))
        )

    def by_a_long_search(self) -> Verdict | None:
        def suspects(problem: Problem) -> Iterator[Point]:
            for part in problem.parts():
                if not follows(part.goal, part.hypotheses, 0.1):
                    yield from islice(search.suspects(problem.to_show(part.goal), 300), MOST_REPLAYS // 2)

        return self._among(self._views, suspects, SECONDS / max(len(self._views), 1))

    def by_z3_at_length(self) -> Verdict | None:
        return self._among(self._views[-1:], partial(_models, seconds=SECONDS - 1))

    def at_simple_points(self) -> Verdict | None:
        """For operators with no general formula, which can still be worked out at numbers."""
        if not (self.can_refute and self.has_operators):
            return None
        mentions = [Sign(symbol, ANY_SIGN) for symbol in true_symbols(self._whole)]
        points = Sampler(list(map(unsimplified, self.given)), mentions).points(20, moderate=True)
        return attempt(2 * SECONDS, partial(self._first_confirmed, islice(points, MOST_REPLAYS // 2)))

    def _among(
        self, some_views: Iterable[View], suspects: Callable[[Problem], Iterable[Point]], seconds: float = SECONDS
    ) -> Verdict | None:
        def look(view: View) -> Verdict | None:
            return self._first_confirmed(map(view.lifted, islice(suspects(view.problem), MOST_REPLAYS)))

        looks = (attempt(seconds * (1 + self.has_operators), partial(look, view)) for view in some_views)
        return next(filter(None, looks), None)

    def _first_confirmed(self, points: Iterable[Point | None]) -> Verdict | None:
        for point in points:
            if point is not None and _hold(self.given, point):
                there = Replay(point, thorough=True)
                if there.settled(unsimplified(self.statement)) is False:
                    fault = "It is false" if there.undefined_part is None else f"{there.undefined_part} is undefined"
                    detail = f"{fault} at the witness." if point else f"{fault}."
                    return refuted(by_evaluation(there.used_balls), detail, _in_words(point))
        return None

    def place_of_hypotheses(self) -> Point | None:
        """Values of the symbols at which the hypotheses hold, for some choice of the undefined functions."""

        def candidates(problem: Problem) -> Iterator[Point]:
            yield from islice(Sampler(problem.hypotheses).points(0), 5)
            yield from _models(problem, 1)
            yield from Sampler(problem.hypotheses, deep=True).points(300)

        # Undefined functions cannot be replayed, so then the hypotheses are asserted as well as presumed.
        asserted = sp.And(*(each for each in self.given if each.has(AppliedUndef)), evaluate=False)
        certain = (
            View(view.problem.to_show(FALSE, view.problem.goal), view.lifted) for view in views(asserted, self.given)
        )
        points = ((view, point) for view in certain for point in candidates(view.problem))
        places = (view.lifted(point) for view, point in points if self._satisfies(view, point))
        return attempt(2 * SECONDS, partial(next, places, None))

    def _satisfies(self, view: View, point: Point) -> bool:
        replayable = [each for each in self.given if not each.has(AppliedUndef)]
        if (lifted := view.lifted(point)) is None or not _hold(replayable, lifted):
            return False
        there = Evaluation(point, thorough=True)
        return len(replayable) == len(self.given) or bool(there.settled(all_of(*view.problem.hypotheses)))


def _hold(hypotheses: Sequence[Boolean], point: Point) -> bool:
    return bool(Replay(point, thorough=True).settled(all_of(*map(unsimplified, hypotheses))))


def _models(problem: Problem, seconds: float) -> Iterator[Point]:
    """Points that z3 offers against the goal. With functions abstracted, they may be no counterexamples."""
    for answer in answers([*problem.hypotheses, negation(problem.goal)], seconds):
        if answer.possible is False:
            return
        if answer.model:
            point = {symbol: answer.model[symbol] for symbol in problem.symbols if symbol in answer.model}
            yield point
            if any(symbol.is_integer and not value.is_Integer for symbol, value in point.items()):
                yield {symbol: sp.ceiling(value) if symbol.is_integer else value for symbol, value in point.items()}


def _in_words(point: Point) -> dict[str, str]:
    """Each symbol's name, with its exact value."""

    def text(value: Any) -> str:
        return f"[{', '.join(map(text, value))}]" if isinstance(value, tuple) else str(as_sympy(value))

    return {str(getattr(symbol, "name", symbol)): text(value) for symbol, value in point.items()}
