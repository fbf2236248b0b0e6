"""Deciding ForAll and Exists."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding import search
from checks.deciding.budget import attempt
from checks.deciding.domain import BINDERS
from checks.deciding.evaluation import unsimplified
from checks.deciding.logic import FALSE, TRUE, OutOfReach, Sign, all_of, negation
from checks.deciding.problem import Problem
from checks.deciding.proving import ARB, Methods, Prover
from checks.deciding.replay import Replay
from checks.deciding.sampling import Sampler
from checks.deciding.smt import follows
from checks.deciding.verdicts import by_evaluation, refuted, undecided, verified
from checks.deciding.witnesses import Point, View, holds_at, in_words, models, read, symbols_of, views
from checks.results.verification import Evidence, Verdict
from theorems import Exists, ForAll

SECONDS_TO_SEARCH = 5
SECONDS_TO_PROVE = 10
SECONDS_FOR_Z3_ALONE = 4
MOST_REPLAYS = 25

_CLOSED_FORMS = "closed forms of its sums, integrals or limits"


def decide_for_all(step: ForAll) -> Verdict:
    return for_all(step.statement, step.given)


def for_all(statement: Boolean, given: Sequence[Boolean]) -> Verdict:
    """The verdict on a statement for all values of its symbols at which the hypotheses hold."""
    while isinstance(statement, sp.Implies):
        statement, given = statement.args[1], (*given, statement.args[0])
    question = _Question(statement, tuple(given))
    try:
        return question.verdict()
    except OutOfReach as obstacle:
        return question.refuted_at_a_simple_point() or undecided(f"It is out of reach: {obstacle}.")


def decide_exists(step: Exists) -> Verdict:
    conditions = (*step.given, step.statement)
    denial = _Question(sp.false, conditions)
    try:
        if found := denial.refutation(denial.quick_suspects):
            return _example(found)
        *others, last = denial.problem.hypotheses or [TRUE]
        proof = proved(Problem(negation(last), tuple(others)))
        if proof is not None:
            return refuted(
                _evidence(proof), f"No values satisfy it: {_proof_in_words(proof)}", {"example": "there is none"}
            )
        if found := denial.refutation(denial.deep_suspects):
            return _example(found)
    except OutOfReach as obstacle:
        return undecided(f"It is out of reach: {obstacle}.")
    return undecided("No example was found, and no proof that there is none.")


def _example(found: Verdict) -> Verdict:
    place = ", ".join(f"{name} = {value}" for name, value in (found.counterexample or {}).items())
    return verified(found.evidence or Evidence.EXACT, f"It holds at {place}." if place else "It holds.")


def proved(problem: Problem, *, effort: bool = True) -> Methods | None:
    """A proof: a quick one or, with `effort`, one that takes all the time that a step is given."""
    prover = Prover()
    proof = prover.quickly(problem)
    return _with_effort(prover, problem) if proof is None and effort else proof


def _with_effort(prover: Prover, problem: Problem) -> Methods | None:
    proof = prover.at_length(problem, SECONDS_TO_PROVE)
    return (
        proof
        if proof is not None
        else attempt(2 * SECONDS_FOR_Z3_ALONE, lambda: prover.patiently(problem, SECONDS_FOR_Z3_ALONE))
    )


def _evidence(proof: Methods) -> Evidence:
    return Evidence.CERTIFIED if ARB in proof else Evidence.PROVED


def _proof_in_words(proof: Methods) -> str:
    *others, last = sorted(proof, key=str.lower) or ["SymPy's own evaluation"]
    return f"{', '.join(others)}{' and ' if others else ''}{last}."


def proof_verdict(proof: Methods, lead: str = "By") -> Verdict:
    return verified(_evidence(proof), f"{lead} {_proof_in_words(proof)}")


def can_hold(given: Sequence[Boolean]) -> Point | None:
    """A point of the plain form of the hypotheses at which they all hold, if one is found."""
    return _Question(sp.false, tuple(given)).place_of_hypotheses()


class _Question:
    def __init__(self, statement: Boolean, given: tuple[Boolean, ...]) -> None:
        self._statement, self._given = statement, given
        whole = sp.Tuple(statement, *given)
        # A hypothesis about f(k) or a[i] is often meant for every index, but binds only one.
        self._refutable = not whole.has(AppliedUndef) and not sp.Tuple(*given).has(sp.Indexed)
        self._has_operators = whole.has(*BINDERS, sp.harmonic)

    @cached_property
    def problem(self) -> Problem:
        return read(self._statement, self._given)[0]

    @cached_property
    def _views(self) -> list[View]:
        return list(views(self._statement, self._given))

    def verdict(self) -> Verdict:
        parts = self.problem.parts()
        # Arrays are slow to search, so for them a quick proof is tried first.
        has_arrays = self.problem.expressions.has(sp.Indexed)
        if not has_arrays and (found := self.refutation(self.plain_suspects)):
            return found
        prover = Prover()
        proofs = {part: prover.quickly(part) for part in parts}
        if None in proofs.values() and (
            found := self.refutation(self.quick_suspects) or self.refutation(self.deep_suspects)
        ):
            return found
        if self._given and self.place_of_hypotheses() is None:
            if self._is_vacuous():
                return undecided("Nothing satisfies the hypotheses, so the statement says nothing.")
            return undecided("No values were found that satisfy the hypotheses.")
        for part in (part for part in parts if proofs[part] is None):
            if (proof := _with_effort(prover, part)) is None:
                return self.refutation(lambda problem: models(problem, SECONDS_FOR_Z3_ALONE)) or self._failure(
                    part, parts
                )
            proofs[part] = proof
        worked_out = self._has_operators and not self.problem.expressions.has(*BINDERS)
        return proof_verdict(frozenset([_CLOSED_FORMS] * worked_out).union(*filter(None, proofs.values())))

    def _is_vacuous(self) -> bool:
        return Prover().quickly(self.problem.to_show(FALSE)) is not None

    def _failure(self, part: Problem, parts: list[Problem]) -> Verdict:
        if found := self.refuted_at_a_simple_point():
            return found
        if part is not parts[-1] and not isinstance(self._statement, sp.And):
            return undecided(
                "It could not be shown to be defined wherever the hypotheses hold. A sum needs integer limits that "
                "do not run backwards, a derivative must exist, and an integral must converge."
            )
        if not self._refutable:
            return undecided("No proof was found. A statement about an undefined function or array is never refuted.")
        return undecided("Neither a proof nor a counterexample was found.")

    @staticmethod
    def plain_suspects(problem: Problem) -> Iterator[Point]:
        """From a short search, the simplest first."""
        yield from sorted(search.glance(problem, 30), key=lambda point: len(str(list(point.values()))) // 4)

    @staticmethod
    def quick_suspects(problem: Problem) -> Iterator[Point]:
        return chain(search.glance(problem, 60), models(problem, 0.5))

    @staticmethod
    def deep_suspects(problem: Problem) -> Iterator[Point]:
        for part in problem.parts():
            if not follows(part.goal, part.hypotheses, 0.1):
                yield from islice(search.suspects(Problem(part.goal, problem.hypotheses), 300), MOST_REPLAYS // 2)

    def refutation(self, suspects: Callable[[Problem], Iterable[Point]]) -> Verdict | None:
        """The first suspect that is confirmed on the statement as it was written."""
        for view in self._views if self._refutable else ():
            points = (view.lifted(point) for point in islice(suspects(view.problem), MOST_REPLAYS))
            if found := attempt(SECONDS_TO_SEARCH * (1 + self._has_operators), partial(self._first_confirmed, points)):
                return found
        return None

    def refuted_at_a_simple_point(self) -> Verdict | None:
        """For operators with no general formula, which can still be worked out at numbers."""
        if not (self._refutable and self._has_operators):
            return None
        simple = [unsimplified(hypothesis) for hypothesis in self._given]
        mentions = [Sign(symbol, frozenset()) for symbol in symbols_of(self._statement, *self._given)]
        points = islice(Sampler(simple, mentions).points(20, moderate=True), 12)
        return attempt(2 * SECONDS_TO_SEARCH, lambda: self._first_confirmed(points))

    def _first_confirmed(self, points: Iterable[Point | None]) -> Verdict | None:
        verdicts = (self._confirmed(point) for point in points if point is not None)
        return next(filter(None, verdicts), None)

    def _confirmed(self, point: Point) -> Verdict | None:
        if not self._hypotheses_hold(point):
            return None
        there = Replay(point, thorough=True)
        if there.settled(unsimplified(self._statement)) is not False:
            return None
        part = there.undefined_part
        detail = "It is false at the witness." if part is None else f"{part} is undefined at the witness."
        return refuted(by_evaluation(there.used_balls), detail, in_words(point))

    def _hypotheses_hold(self, point: Point) -> bool:
        return bool(Replay(point, thorough=True).settled(all_of(*map(unsimplified, self._given))))

    def place_of_hypotheses(self) -> Point | None:
        def found() -> Point | None:
            for view in views(sp.false, self._given):
                hypotheses = view.problem.hypotheses
                early = islice(Sampler(hypotheses).points(20), 5)
                for point in chain(early, models(view.problem, 1), Sampler(hypotheses, deep=True).points(300)):
                    if self._satisfies(view, point):
                        return view.lifted(point) or {}
            return None

        return attempt(2 * SECONDS_TO_SEARCH, found)

    def _satisfies(self, view: View, point: Point) -> bool:
        if sp.Tuple(*self._given).has(AppliedUndef):
            return holds_at(view.problem.hypotheses, point)
        lifted = view.lifted(point)
        return lifted is not None and self._hypotheses_hold(lifted)
