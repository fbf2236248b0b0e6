"""Plans for a goal about a model's sequences at any index: from their recursions, and from an invariant."""

from collections.abc import Sequence
from functools import cached_property, partial

from checks.deciding.prove.plans import Plan, Stuck, by, cases, have, keeping, rewriting, using
from checks.deciding.refute.models.invariants import guesses
from checks.deciding.refute.models.leaves import (
    BY_COUNTING,
    by_algebra,
    first_of,
    is_about_integers,
    is_quantified,
    proof_by,
)
from checks.deciding.refute.models.unrolling import ASSUMED, Unrolling
from checks.deciding.shapes import rational_value
from checks.kernel.checking import Proof
from checks.kernel.formulas import all_of, at_most, equal, every, folded, implies
from checks.kernel.models import Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, Term, number, outer_parts, replaced, variable

MOST_EXPANSIONS = 16
K = variable("k\N{NULL}of the invariant", INTEGER)


class Recursions:
    """`statements` hold in the model, and `critical_values` are numbers in it: both suggest invariants."""

    def __init__(self, model: Model, statements: Sequence[Term], critical_values: Sequence[float]) -> None:
        self._model, self._statements, self._critical_values = model, statements, critical_values
        self._unrolling = unrolling = Unrolling(model)
        self.facts = (
            Sequent((), all_of()).assuming(*map(folded, Model(recursions=model.recursions).definitions())).hypotheses
        )
        self._starts = {each.sequence: each.start + len(each.first_values) for each in model.recursions}
        self._lags = {
            each.sequence: max(
                (int(rational_value(each.counter - call.args[0]) or 0) for call in unrolling.calls_in(each.later)),
                default=0,
            )
            for each in model.recursions
        }
        self.settled_from = max(self._starts.values(), default=0)
        """The index from which every sequence follows its recursion."""

    def calls(self, sequent: Sequent) -> list[Term]:
        own = (each for each in sequent.hypotheses if each not in self.facts and not is_quantified(each))
        return self._unrolling.calls_in(sequent.goal, *own)

    def plan(self, sequent: Sequent) -> Plan:
        """For a goal without quantifiers."""
        if all(not call.free for call in self.calls(sequent)):
            return self._at_numbers
        for part in outer_parts(sequent.goal):
            # A sequence that also takes real arguments follows its recursion only from its start.
            is_guard = part.op == "if" and is_about_integers(part.args[0]) and self._unrolling.calls_in(part)
            if is_guard and any(x.sort > INTEGER for x in part.args[0].free):
                holds = folded(part.args[0])
                return cases(
                    holds,
                    *(
                        rewriting([equal(part, branch)], by("propagate", then=ASSUMED), self.plan)
                        for branch in part.args[1:]
                    ),
                )
        return first_of(
            partial(self._expanded, self._at_numbers, False),
            self._with_the_invariant,
            partial(self._expanded, self._at_numbers, True),
        )

    def _at_numbers(self, sequent: Sequent) -> Plan:
        alone = keeping(lambda each: each not in self.facts and not is_quantified(each), by_algebra)

        def valued(tidy: Sequent) -> Plan:
            wanted = [call for call in self.calls(tidy) if call.args[0].op == "number"]
            return self._unrolling.with_values(wanted, alone) if wanted else alone

        return self._unrolling.tidying(self.calls(sequent), valued)

    def _expanded(self, then: Plan, even_the_oldest: bool, sequent: Sequent, left: int = MOST_EXPANSIONS) -> Plan:
        """Put its recursion for each term, the newest first, down to the oldest index that occurs."""

        def onward(tidy: Sequent) -> Plan:
            calls = [call for call in self.calls(tidy) if call.free]

            def age(call: Term) -> int:
                return max(int(rational_value(call.args[0] - other.args[0]) or 0) for other in calls)

            for call in sorted(calls, key=age, reverse=True) if left else ():
                is_due = age(call) >= self._lags[call.data] or even_the_oldest
                if is_due and (
                    plan := self._by_recursion(tidy, call, partial(self._expanded, then, False, left=left - 1))
                ):
                    return plan
            return then

        return self._unrolling.tidying(self.calls(sequent), onward)

    def _by_recursion(self, sequent: Sequent, call: Term, then: Plan) -> Plan | None:
        recursion, index = self._unrolling.recursions[call.data], call.args[0]
        equation = equal(call, replaced(recursion.later, {recursion.counter: index}))
        taken = _taken(sequent, self._unrolling.definitions[call.data], self._starts[call.data], index, equation)
        return None if taken is None else rewriting([equation], taken, then)

    def _with_the_invariant(self, sequent: Sequent) -> Plan:
        if self._invariant is None:
            raise Stuck
        formula, proof = self._invariant
        start = self.settled_from - 1
        general = every(K, implies(at_most(start, K), formula))

        def instances(expanded: Sequent) -> Plan:
            plan: Plan = self._at_numbers
            for index in dict.fromkeys(call.args[0] for call in self.calls(expanded) if call.free):
                there = folded(replaced(formula, {K: index}))
                if (taken := _taken(expanded, general, start, index, there)) is not None:
                    plan = have(there, taken, plan)
            return plan

        onward = first_of(instances, partial(self._expanded, instances, False))
        return have(general, keeping(self.facts.__contains__, proof), onward)

    @cached_property
    def _invariant(self) -> tuple[Term, Proof] | None:
        """The most of the guesses that together pass from each index to the next, and the proof by induction."""
        start, window = self.settled_from - 1, max(1, *self._lags.values())
        first = max(start - window + 1, *(each.start for each in self._model.recursions))
        kept = guesses(self._model, K, first, self._statements, self._critical_values)

        def over_the_window(formulas: Sequence[Term]) -> Term:
            return all_of(*(replaced(each, {K: K - lag}) for lag in range(window) for each in formulas))

        def passes_on(known: Term, goal: Term) -> bool:
            sequent = Sequent(self.facts, goal).assuming(at_most(start, K), known)
            try:
                proof_by(sequent, partial(self._expanded, self._at_numbers, False))
            except Stuck:
                return False
            return True

        count = None
        while count != (count := len(kept)):
            kept = [each for each in kept if passes_on(over_the_window(kept), replaced(each, {K: K + 1}))]
        if not kept:
            return None
        formula = over_the_window(kept)
        following = folded(replaced(formula, {K: K + 1}))

        def each_part(plan: Plan, sequent: Sequent) -> Plan:
            return by("parts", then=keeping(sequent.hypotheses.__contains__, plan))

        def step(sequent: Sequent) -> Plan:
            stepped = have(following, partial(each_part, partial(self._expanded, self._at_numbers, False)), by("logic"))
            return by("introduce", K, then=by("alternative", following, then=stepped))

        def premise(sequent: Sequent) -> Plan:
            return step if sequent.goal.op == "every" else self._at_numbers

        general = every(K, implies(at_most(start, K), formula))
        plan = using("induction", K, formula, number(start), premise=partial(each_part, premise), then=ASSUMED)
        try:
            return formula, proof_by(Sequent(self.facts, general), plan)
        except Stuck:
            return None


def _taken(sequent: Sequent, general: Term, start: int, index: Term, conclusion: Term) -> Plan | None:
    """A plan for what a hypothesis about all indices from the start says at one, if that is so late."""
    is_late = at_most(start, index)
    try:
        proof = proof_by(sequent.to_show(is_late), BY_COUNTING)
    except Stuck:
        return None
    return have(is_late, proof, by("instantiate", general, index, then=by("logic"))) if conclusion.args else None
