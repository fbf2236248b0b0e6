"""The values of a model's sequences at definite indices, proved one after another from their recursions."""

from collections.abc import Iterable, Sequence

from flint import arb, ctx, fmpq

from checks.deciding.prove.plans import Plan, Step, Stuck, by, keeping, rewriting
from checks.deciding.refute.models.coordinates import Coordinates
from checks.deciding.refute.models.leaves import by_algebra, proof_by
from checks.deciding.shapes import has_unknowns, rational_value
from checks.deciding.solving import simplified
from checks.kernel.checking import Proof, premises_of
from checks.kernel.evaluation import Evaluation, Unsure, midpoint
from checks.kernel.formulas import all_of, at_most, conjuncts, equal, folded
from checks.kernel.models import Model, Recursion
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term, Unknown, node, number, parts, replaced

# A value that is longer than this is only enclosed.
MOST_BITS, MOST_PARTS = 4000, 30
BITS = 100

ASSUMED = Proof("assumption")


def term_at(sequence: Unknown, index: int) -> Term:
    return node("call", number(index), data=sequence)


class Unrolling:
    def __init__(self, model: Model) -> None:
        self.recursions = {each.sequence: each for each in model.recursions}
        self.definitions = {
            each.sequence: folded(Model(recursions=(each,)).definitions()[-1]) for each in model.recursions
        }
        self._first = {
            term_at(each.sequence, each.start + at): value
            for each in model.recursions
            for at, value in enumerate(each.first_values)
        }
        self._values = dict(self._first)
        self._enclosures: dict[Term, tuple[fmpq, fmpq]] = {}
        self._steps: dict[Term, tuple[list[Term], Proof]] = {}
        self._plain = Coordinates(1)

    def calls_in(self, *terms: Term) -> list[Term]:
        return [part for part in parts(*terms) if part.op == "call" and part.data in self.recursions and not part.loose]

    def tidying(self, terms: Iterable[Term], then: Plan) -> Plan:
        """Put the indices of the sequences in these terms in their normal forms."""
        untidy = [call for call in self.calls_in(*terms) if simplified(call) is not call]
        return Step("normalise", (frozenset(), *untidy), (by_algebra, then)) if untidy else then

    def _needs(self, call: Term) -> tuple[Term, list[Term]]:
        """The recursion's formula at the call's index, and the earlier terms in it."""
        recursion: Recursion = self.recursions[call.data]
        if call.args[0].data < recursion.start:
            raise Stuck
        formula = replaced(recursion.later, {recursion.counter: call.args[0]})
        return formula, list(dict.fromkeys(map(simplified, self.calls_in(formula))))

    def _order(self, wanted: Sequence[Term]) -> list[Term]:
        """The terms that have to be worked out, each after those that it needs."""
        needed, waiting = set(), list(wanted)
        while waiting:
            if (call := waiting.pop()) not in needed and call not in self._first:
                needed.add(call)
                waiting += self._needs(call)[1]
        ranks = {sequence: rank for rank, sequence in enumerate(self.recursions)}
        return sorted(needed, key=lambda call: (call.args[0].data, ranks[call.data]))

    def _fact(self, call: Term) -> Term:
        if call in self._enclosures:
            low, high = self._enclosures[call]
            return all_of(at_most(low, call), at_most(call, high))
        return equal(call, self._values[call])

    def _exactly(self, closed: Term) -> Term | None:
        """The value, unless it is too long to write out."""
        value = self._plain.one(closed)
        if value.op == "number":
            return value if value.data.height_bits() <= MOST_BITS else None
        if has_unknowns(value) or len(list(parts(value))) > MOST_PARTS:
            return None
        return closed if (exact := rational_value(value)) is None else number(exact)

    def _enclosed(self, closed: Term) -> tuple[fmpq, fmpq]:
        with ctx.workprec(2 * BITS):
            ends = {call: self._enclosures[simplified(call)] for call in self.calls_in(closed)}
            try:
                ball = arb(
                    Evaluation({call: arb(low).union(arb(high)) for call, (low, high) in ends.items()}).value(closed)
                )
            except Unsure:
                raise Stuck from None
        with ctx.workprec(BITS):
            return midpoint(ball.lower()), midpoint(ball.upper())

    def _step(self, call: Term) -> tuple[list[Term], Proof]:
        """What the proof of one value uses, and that proof."""
        if call not in self._steps:
            formula, earlier = self._needs(call)
            exact = [each for each in earlier if each in self._values]
            values = {each: self._values.get(simplified(each), simplified(each)) for each in self.calls_in(formula)}
            closed = replaced(formula, values)
            if (value := self._exactly(closed)) is None:
                self._enclosures[call] = self._enclosed(closed)
            else:
                self._values[call] = value
            definition = self.definitions[call.data]
            plan: Plan = rewriting([equal(call, closed)], ASSUMED, by_algebra)
            plan = self.tidying([formula], rewriting(map(self._fact, exact), ASSUMED, plan))
            plan = by("instantiate", definition, call.args[0], then=by("forget", definition, then=plan))
            used = [definition, *self._facts(earlier)]
            self._steps[call] = used, proof_by(Sequent(tuple(used), self._fact(call)), plan)
        return self._steps[call]

    def _facts(self, calls: Iterable[Term]) -> list[Term]:
        return [each for call in calls for each in conjuncts(self._fact(call))]

    def value(self, call: Term) -> Term | None:
        """None if it is only enclosed."""
        for each in self._order([call]):
            self._step(each)
        return self._values.get(call)

    def with_values(self, wanted: Sequence[Term], then: Plan) -> Plan:
        """Put their values for some terms. The chain is built in a loop, as it may be hundreds of steps long."""

        def plan(sequent: Sequent) -> Plan:
            order = self._order(wanted)
            last_use = {each: position for position, call in enumerate(order) for each in self._step(call)[0]}
            kept = {*sequent.hypotheses, *self._facts(wanted)}
            chain = []
            for position, call in enumerate(order):
                used, proof = self._step(call)
                if not set(used) <= set(sequent.hypotheses):
                    raise Stuck
                proof = Proof("forget", tuple(each for each in sequent.hypotheses if each not in used), (proof,))
                spent = tuple(each for each in used if each not in kept and last_use[each] == position)
                chain.append((self._fact(call), proof, spent))
                (sequent,) = premises_of(sequent.assuming(self._fact(call)), "forget", spent)
            unneeded = {*self.definitions.values(), *self._facts(self._first)} - {*self._facts(wanted)}
            equations = self._facts(call for call in wanted if call in self._values)
            onward = keeping(lambda each: each not in unneeded, rewriting(equations, ASSUMED, then))
            whole = proof_by(sequent, onward)
            for fact, proof, spent in reversed(chain):
                whole = Proof("cut", (fact,), (proof, Proof("forget", spent, (whole,))))
            return whole

        return plan
