"""The search for a proof: z3 first, then each tactic, to ever greater depth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flint import ctx

from checks.deciding import gram
from checks.deciding.evaluation import PRECISIONS
from checks.deciding.logic import FALSE, TRUE, AllOf, symbols_in
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.replay import Replay
from checks.deciding.search import looks_true
from checks.deciding.smt import follows
from checks.deciding.tactics import Plans, calculus, cases, enclosure, rewriting, sums
from theorems.symbolic.vectors import Vector

Methods = frozenset[str]
"""What a proof rests on, in words."""

Z3, ARB = "z3", "enclosures in Arb"
DEEPEST = 6
SECONDS_FOR_Z3 = 0.25
SECONDS_FOR_TACTICS = 12
SECONDS_FOR_Z3_ALONE = 4


def _as_numbers(problem: Problem) -> Plans:
    problem = problem.with_names()[0]
    relaxations = gram.relaxations(problem)
    yield [next(relaxations)]
    exact = gram.with_coordinates(problem)[0]
    if len(exact.symbols) <= 5:
        yield [exact]
    yield from ([relaxation] for relaxation in relaxations)
    yield [exact]


@dataclass(frozen=True)
class _Tactic:
    """`cost` is the depth that it uses up. A `decisive` one loses nothing, so no other is tried once it applies."""

    plans: Callable[[Problem], Plans]
    method: str = ""
    cost: int = 1
    decisive: bool = False


_VECTORS = _Tactic(_as_numbers, "a Gram matrix", cost=0)
_TACTICS = (
    _Tactic(sums.aligned_ranges, cost=0),
    _Tactic(rewriting.normalised_sums, "the normal form of sums", cost=0),
    _Tactic(rewriting.identity, "SymPy's simplification", cost=0),
    _Tactic(rewriting.substitution, cost=0, decisive=True),
    _Tactic(rewriting.change_of_variable, cost=0),
    _Tactic(cases.branches, "cases", cost=0, decisive=True),
    _Tactic(cases.zero_base, "cases", cost=0, decisive=True),
    _Tactic(cases.alternatives, "cases"),
    _Tactic(sums.termwise, "comparison term by term"),
    _Tactic(rewriting.exponentials),
    _Tactic(calculus.monotonicity, "the sign of a derivative"),
    _Tactic(sums.induction, "induction", cost=2),
    _Tactic(rewriting.logarithms),
    _Tactic(rewriting.squares),
    _Tactic(rewriting.isolation),
    _Tactic(rewriting.factors),
    _Tactic(sums.bounded_sums, "comparison term by term", cost=2),
    _Tactic(sums.few_values, "cases", cost=2),
    _Tactic(cases.split_hypothesis, "cases", cost=2),
    _Tactic(enclosure.subdivision, ARB, cost=2),
)


class Prover:
    """Remembers what it has tried, so that a deeper search does not repeat a shallow one's work."""

    def __init__(self) -> None:
        self._proved: dict[Problem, Methods] = {}
        self._failed_to: dict[Problem, int] = {}
        self._plans: dict[tuple[Problem, _Tactic], tuple[list[list[Problem]], Plans]] = {}

    def quickly(self, problem: Problem) -> Methods | None:
        return attempt(SECONDS_FOR_TACTICS, lambda: self._proof(problem, 0))

    def at_length(self, problem: Problem) -> Methods | None:
        """Ever deeper, and then by z3 alone with more time."""
        proofs = (self._proof(problem, depth) for depth in range(1, DEEPEST + 1))
        proof = attempt(SECONDS_FOR_TACTICS, partial(next, (proof for proof in proofs if proof is not None), None))
        return proof if proof is not None else attempt(2 * SECONDS_FOR_Z3_ALONE, partial(_patiently, problem))

    def _proof(self, problem: Problem, depth: int) -> Methods | None:
        if problem in self._proved or self._failed_to.get(problem, -1) >= depth:
            return self._proved.get(problem)
        first_visit = problem not in self._failed_to
        # Marked beforehand, so that a circle of tactics ends.
        self._failed_to[problem] = depth
        if isinstance(problem.goal, AllOf):
            proof = self._all(problem.parts(), depth)
        elif problem.expressions.has(Vector):
            proof = self._by(_VECTORS, problem, depth)
        else:
            proof = _direct(problem) if first_visit else None
            proof = proof if proof is not None else self._by_tactics(problem, depth)
        if proof is not None:
            self._proved[problem] = proof
        return proof

    def _by_tactics(self, problem: Problem, depth: int) -> Methods | None:
        for tactic in _TACTICS:
            if tactic.cost <= depth:
                if (proof := self._by(tactic, problem, depth)) is not None:
                    return proof
                if tactic.decisive and self._plans[problem, tactic][0]:
                    break
        return None

    def _by(self, tactic: _Tactic, problem: Problem, depth: int) -> Methods | None:
        known, more = self._plans.setdefault((problem, tactic), ([], tactic.plans(problem)))
        position = 0
        while True:
            if position == len(known):
                if (plan := attempt(6, partial(next, more, None))) is None:
                    return None
                known.append(plan)
            plan, position = known[position], position + 1
            if all(map(looks_true, plan)) and (proof := self._all(plan, depth - tactic.cost)) is not None:
                return proof | {tactic.method} - {""}

    def _all(self, problems: list[Problem], depth: int) -> Methods | None:
        methods: Methods = frozenset()
        for problem in problems:
            if (proof := self._proof(problem, depth)) is None:
                return None
            methods |= proof
        return methods


def proved(problem: Problem, *, effort: bool = True) -> Methods | None:
    """A proof: a quick one or, with `effort`, one that takes all the time that a step is given."""
    prover = Prover()
    proof = prover.quickly(problem)
    return prover.at_length(problem) if proof is None and effort else proof


def _patiently(problem: Problem) -> Methods | None:
    forms = [plan[0] for plan in _as_numbers(problem)] if problem.expressions.has(Vector) else [problem]
    seconds = SECONDS_FOR_Z3_ALONE / len(forms)
    return frozenset({Z3}) if any(follows(form.goal, form.hypotheses, seconds) for form in forms) else None


def _direct(problem: Problem) -> Methods | None:
    if problem.goal == TRUE or problem.goal in problem.hypotheses or FALSE in problem.hypotheses:
        return frozenset()
    if follows(problem.goal, problem.hypotheses, SECONDS_FOR_Z3):
        return frozenset({Z3})
    if not symbols_in(problem.goal):
        there = Replay({})
        with ctx.workprec(PRECISIONS[0]):
            if there.truth(problem.goal):
                return frozenset({ARB if there.used_balls else "exact arithmetic"})
    return None
