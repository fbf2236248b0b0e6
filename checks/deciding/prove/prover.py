"""The search for a proof: z3 first, then each tactic, to ever greater depth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from checks.deciding.budget import attempt, overruns
from checks.deciding.prove.direct import direct
from checks.deciding.prove.operators import working_out
from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Gap, Plan, Plans, Step, Stuck
from checks.deciding.prove.tactics import (
    calculus,
    cases,
    enclosure,
    estimates,
    integers,
    logic,
    naming,
    rewriting,
    single_terms,
    sums,
    tangents,
    termwise,
    vectors,
)
from checks.deciding.refute.search import looks_true
from checks.kernel.checking import Proof, premises_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import OutOfReach

DEEPEST = 6
SECONDS_FOR_TACTICS = 16
SECONDS_FOR_A_PLAN = 6
SECONDS_FOR_Z3_ALONE = 4


@dataclass(frozen=True)
class _Tactic:
    """`cost` is the depth that it uses up. A `decisive` one loses nothing, so no other is tried once it applies."""

    plans: Callable[[Sequent], Plans]
    cost: int = 1
    decisive: bool = False


_BEFORE_Z3 = (
    _Tactic(logic.structure, cost=0, decisive=True),
    _Tactic(logic.definitions, cost=0, decisive=True),
    _Tactic(vectors.fewer_vectors, cost=0),
)
_AFTER_Z3 = (
    _Tactic(logic.conclusion, cost=0, decisive=True),
    _Tactic(logic.instances, cost=0, decisive=True),
    _Tactic(sums.conditions, cost=0),
    _Tactic(sums.aligned_ranges, cost=0),
    _Tactic(sums.deltas, cost=0),
    _Tactic(rewriting.substitution, cost=0, decisive=True),
    _Tactic(rewriting.change_of_variable, cost=0),
    _Tactic(cases.branches, cost=0, decisive=True),
    _Tactic(cases.zero_base, cost=0, decisive=True),
    _Tactic(termwise.signs, cost=0, decisive=True),
    _Tactic(single_terms.one_term, cost=0, decisive=True),
    _Tactic(naming.opaque_parts, cost=0),
    _Tactic(cases.alternatives),
    _Tactic(tangents.tangent_line),
    _Tactic(integers.one_more_term),
    _Tactic(single_terms.binomial_terms),
    _Tactic(termwise.termwise),
    _Tactic(single_terms.threshold),
    _Tactic(single_terms.products_as_sums),
    _Tactic(estimates.estimates),
    _Tactic(naming.common_part),
    _Tactic(rewriting.exponentials),
    _Tactic(rewriting.logarithms),
    _Tactic(rewriting.squares),
    _Tactic(calculus.monotonicity),
    _Tactic(rewriting.isolation),
    _Tactic(rewriting.factors),
    _Tactic(integers.induction, cost=2),
    _Tactic(termwise.bounded_sums, cost=2),
    _Tactic(calculus.lowest_point, cost=2),
    _Tactic(integers.few_values, cost=2),
    _Tactic(cases.split_hypothesis, cost=2),
    _Tactic(enclosure.subdivision, cost=2),
)


class Prover:
    """Remembers what it has tried, so that a deeper search does not repeat a shallow one's work."""

    def __init__(self) -> None:
        self._proved: dict[Sequent, Proof] = {}
        self._failed_to: dict[Sequent, int] = {}
        self._plans: dict[tuple[Sequent, _Tactic], tuple[list[Plan], Plans]] = {}
        self._reduces_to: dict[Sequent, list[Sequent]] = {}
        self._earlier_overruns = overruns()
        self.workings = working_out.Workings(self.completed)
        self._operators = _Tactic(self.workings.of_the_goal, cost=0, decisive=True)

    def proof(self, sequent: Sequent, plan: Plan | None = None, *, effort: int) -> Proof | None:
        """With effort 0, what needs no search. With 1, ever deeper searches, and then z3 alone with more time."""
        is_free, plan = plan is None, plan or self.workings.of_the_hypotheses

        def search() -> Proof | None:
            depths = range(DEEPEST + 1 if effort else 1)
            return next(filter(None, (self.completed(sequent, plan, each, is_forced=True) for each in depths)), None)

        found = attempt(SECONDS_FOR_TACTICS, search, unless=(RecursionError,))
        if found is None and effort and is_free:
            longer = partial(self.completed, sequent, logic.by_z3_alone(SECONDS_FOR_Z3_ALONE))
            return attempt(2 * SECONDS_FOR_Z3_ALONE, longer, unless=(RecursionError,))
        return found

    @property
    def ran_out_of_time(self) -> bool:
        """Whether a long search, for a proof or a counterexample, has been cut short since this prover was made."""
        return overruns() > self._earlier_overruns

    def remaining(self, sequent: Sequent) -> Sequent:
        """The smallest unproved part to which a failed search brought the sequent without loss."""
        seen = {sequent}
        while left := [x for x in self._reduces_to.get(sequent, ()) if x not in seen and x not in self._proved]:
            seen.add(sequent := left[0])
        return sequent

    def completed(self, sequent: Sequent, plan: Plan, depth: int = 0, *, is_forced: bool = False) -> Proof | None:
        """The plan with its gaps filled. If it `is_forced`, no other will be tried, so its gaps are what remains."""
        gaps: list[tuple[Sequent, Gap]] = []
        try:
            build = self._laid_out(sequent, plan, gaps)
        except (Stuck, OutOfReach):
            return None
        if is_forced and plan is not OPEN and (opened := [goal for goal, gap in gaps if gap is OPEN]) != [sequent]:
            self._reduces_to[sequent] = opened
        if not all(looks_true(goal) for goal, gap in gaps if gap is OPEN and depth):
            return None
        filled: dict[tuple[Sequent, Gap], Proof] = {}
        for goal, gap in sorted(gaps, key=lambda pair: pair[1] is OPEN):
            proof = self._direct(goal) if gap is DIRECT else None
            if (proof := proof or self._searched(goal, depth if gap is OPEN else 0, gap)) is None:
                return None
            filled[goal, gap] = proof
        return build(filled)

    def _laid_out(
        self, sequent: Sequent, plan: Plan, gaps: list[tuple[Sequent, Gap]]
    ) -> Callable[[dict[tuple[Sequent, Gap], Proof]], Proof]:
        """Apply the plan's rules and list its gaps. The result builds the proof from those of the gaps."""
        plan = logic.assumed(sequent) or plan
        while not isinstance(plan, Step | Gap | Proof):
            plan = plan(sequent)
        if isinstance(plan, Proof):
            return lambda _: plan
        if isinstance(plan, Gap):
            gaps.append((sequent, plan))
            return lambda filled: filled[sequent, plan]
        remaining = premises_of(sequent, plan.rule, plan.data)
        plans = [*plan.plans, *plan.plans[-1:] * len(remaining)]
        builders = [
            self._laid_out(premise, its_plan, gaps) for premise, its_plan in zip(remaining, plans, strict=False)
        ]
        return lambda filled: Proof(plan.rule, plan.data, tuple(build(filled) for build in builders))

    def _searched(self, sequent: Sequent, depth: int, gap: Gap = EASY) -> Proof | None:
        if gap is DIRECT:
            # z3 may fail on the whole of what it can do in parts.
            return (
                self.completed(sequent, Step("parts", (), (DIRECT,)))
                if len(sequent.goal.args) > 1 and sequent.goal.op == "and"
                else None
            )
        if sequent in self._proved or self._failed_to.get(sequent, -1) >= depth:
            return self._proved.get(sequent)
        # Marked beforehand, so that a circle of tactics ends.
        self._failed_to[sequent] = depth
        if (proof := logic.assumed(sequent) or self._found(sequent, depth)) is not None:
            self._proved[sequent] = proof
        return proof

    def _direct(self, sequent: Sequent) -> Proof | None:
        return direct(sequent)

    def _found(self, sequent: Sequent, depth: int) -> Proof | None:
        proof, is_final = self._by_tactics(sequent, depth, (self._operators, *_BEFORE_Z3))
        return proof if is_final else direct(sequent) or self._by_tactics(sequent, depth, _AFTER_Z3)[0]

    def _by_tactics(self, sequent: Sequent, depth: int, tactics: tuple[_Tactic, ...]) -> tuple[Proof | None, bool]:
        """A proof, and whether there is no use in trying on."""
        for tactic in tactics:
            if tactic.cost <= depth:
                if (proof := self._by(tactic, sequent, depth)) is not None:
                    return proof, True
                if tactic.decisive and self._plans[sequent, tactic][0]:
                    return None, True
        return None, False

    def _by(self, tactic: _Tactic, sequent: Sequent, depth: int) -> Proof | None:
        known, more = self._plans.setdefault((sequent, tactic), ([], tactic.plans(sequent)))
        position = 0
        while True:
            if position == len(known):
                # A plan that is being made may lead back here.
                if more.gi_running:  # type: ignore[attr-defined]
                    return None
                if (plan := attempt(SECONDS_FOR_A_PLAN, partial(next, more, None), unless=(Stuck, OutOfReach))) is None:
                    return None
                known.append(plan)
            # What is left after a substitution would no longer look like the author's statement.
            is_forced = tactic.decisive and not position and tactic.plans is not rewriting.substitution
            if proof := self.completed(sequent, known[position], depth - tactic.cost, is_forced=is_forced):
                return proof
            position += 1
