"""Arguments of the form "for every ε there is", and sums whose terms need cases.

Their difficulty is in the logic, not in the arithmetic. So each fact about all values is taken at the arguments that
occur, whatever is said to exist gets a name, and z3 alone sees to what is left.
"""

from collections.abc import Iterator
from functools import partial

from checks.deciding.budget import attempt
from checks.deciding.derive.chaining.candidates import as_a_rule, taken_at, witnesses
from checks.deciding.derive.chaining.chain import Chain, gives_an_example
from checks.deciding.derive.chaining.ground import by_z3, is_a_wave, is_long
from checks.deciding.derive.facts import atoms_in, is_quantified
from checks.deciding.derive.matching import applications
from checks.deciding.derive.structure import assuming_premises, is_existential, with_witness
from checks.deciding.prove.direct import by_logic
from checks.deciding.prove.plans import (
    DIRECT,
    OPEN,
    Plan,
    Stuck,
    by,
    for_any,
    have,
    keeping,
)
from checks.deciding.prove.prover import Prover
from checks.deciding.prove.tactics.termwise import termwise
from checks.deciding.shapes import totals_in
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.formulas import (
    FALSE,
    all_of,
    compared,
)
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    REAL,
    VECTOR,
    OutOfReach,
    Term,
    outer_parts,
    parts,
)

SECONDS = 3
MOST_GENERAL_FACTS = 8
MOST_ROUNDS = 3
MOST_NESTING = 2
"""Of the searches for witnesses and for premises."""


def chained(sequent: Sequent) -> Proof | None:
    """A proof, if the sequent is of this kind and one comes easily."""
    if not _is_of_this_kind(sequent):
        return None
    # Among many facts an author names the few that are needed, so a step that names none may need none.
    is_crowded = sum(map(is_quantified, sequent.hypotheses)) > MOST_GENERAL_FACTS
    plan = keeping(lambda each: not is_quantified(each) or _is_local(each), OPEN) if is_crowded else OPEN
    return attempt(SECONDS, partial(_Chainer(MOST_NESTING).completed, sequent, plan), unless=(Stuck, OutOfReach))


def restated(sequent: Sequent) -> Proof | None:
    """For a goal that an earlier step has stated. The two formulas differ where a premise may be undefined."""
    if not is_quantified(sequent.goal) or not (terms := set(applications(sequent.goal))):
        return None
    twins = (each for each in sequent.hypotheses if each.op == sequent.goal.op and set(applications(each)) == terms)
    if (twin := next(twins, None)) is None:
        return None

    def alike(fact: Term, rest: Sequent) -> Plan:
        if fact.op == rest.goal.op == "every" and fact.data.sort == rest.goal.data.sort:
            return for_any(
                lambda x: by("instantiate", fact, x, then=by("forget", fact, then=partial(alike, taken_at(fact, (x,)))))
            )
        return OPEN

    plan = keeping(lambda each: each is twin or not (atoms_in(each) or is_quantified(each)), partial(alike, twin))
    return attempt(SECONDS, partial(_Chainer(MOST_NESTING).completed, sequent, plan), unless=(Stuck, OutOfReach))


def _is_of_this_kind(sequent: Sequent) -> bool:
    """A goal that can be taken apart is left until it has been, so that no part is tried twice."""
    if sequent.goal.op in ("and", "every") or (sequent.goal.op == "or" and sequent.goal.args):
        return False
    within = list(parts(*sequent.formulas))
    if any(part.op == "gradient" for part in within):
        return False
    if any(map(is_existential, within)):
        return True
    plain = parts(sequent.goal, *(each for each in sequent.hypotheses if not is_quantified(each)))
    is_algebraic = not any(x.op in ("if", "sum") or (x.op == "apply" and x.data != "power") for x in plain)
    return not is_algebraic and not any(
        part.op == "measured" or (part.op == "=" and part.args[0].sort == VECTOR) for part in within
    )


def _is_local(formula: Term) -> bool:
    """Whether it speaks of a variable that the goal bound, as the goal's own premises do."""
    return any("\N{NULL}" in x.data[0] or x.data[0].startswith("·") for x in formula.free)


class _Chainer(Prover):
    """A hasty one tells z3 nothing of the functions, so that it gives up on a wrong witness soon."""

    def __init__(self, nesting: int, *, is_hasty: bool = False) -> None:
        super().__init__()
        self._nesting, self._is_hasty = nesting, is_hasty

    def _direct(self, sequent: Sequent) -> Proof | None:
        return by_logic(sequent) or by_z3(sequent)

    def _found(self, sequent: Sequent, depth: int) -> Proof | None:
        goal = sequent.goal
        if proof := by_logic(sequent):
            return proof
        if goal.op == "every":
            return self.completed(sequent, for_any(lambda _: OPEN))
        if goal.op == "and":
            return self.completed(sequent, by("parts"))
        if goal.op == "or" and goal.args:
            return self.completed(sequent, assuming_premises(OPEN))
        # The denial of a plain example is a fact about all values, so several candidates can be weighed at once.
        is_plain = is_existential(goal) and not is_quantified(as_a_rule(goal.args[0]).body)
        if is_plain and (proof := self.completed(sequent, by("alternative", FALSE))):
            return proof
        chain = Chain(sequent)
        if is_existential(goal):
            proofs = self._with_witnesses(chain)
        else:
            proofs = (by_logic(reached) or self._plainly(reached) for reached in self._rounds(chain))
        proof = next(filter(None, proofs), None)
        return self.completed(sequent, chain.leading_to(proof)) if proof else None

    def _rounds(self, chain: Chain) -> Iterator[Sequent]:
        """The sequent as it grows. A premise is searched for only when those at hand are spent."""
        chain.take_instances(only_of_the_goal=True)
        chain.clear_denominators()
        has_conclusions = chain.draw_conclusions(self._plain_premise) | chain.draw_conclusions(self._premise)
        chain.split_sums()
        # Often the instances that the author gave are enough.
        if has_conclusions and not is_existential(chain.sequent.goal):
            yield chain.sequent
        for count in range(MOST_ROUNDS):
            before = chain.sequent
            chain.take_instances()
            chain.clear_denominators()
            chain.split_sums()
            chain.draw_conclusions(self._plain_premise)
            if chain.sequent != before or not count:
                yield chain.sequent
            if chain.draw_conclusions(self._premise):
                yield chain.sequent
            if chain.sequent == before:
                return

    def _plainly(self, sequent: Sequent) -> Proof | None:
        """By z3, or term by term. Where no fact speaks of a sum, only its terms can tell."""
        sums = set(filter(is_long, totals_in(sequent.goal)))
        is_unknown = sums and sums.isdisjoint(totals_in(*(x for x in sequent.hypotheses if not is_quantified(x))))
        directly = partial(by_z3, is_hasty=self._is_hasty)
        methods = (self._termwise, directly) if is_unknown else (directly, self._termwise)
        return next(filter(None, (method(sequent) for method in methods)), None)

    def _termwise(self, sequent: Sequent) -> Proof | None:
        goal = sequent.goal
        if not self._nesting or not any(map(is_long, totals_in(goal))):
            return None
        if any(
            (part.op == "call" and part.sort == REAL and bool(part.free)) or is_a_wave(part)
            for part in outer_parts(goal)
        ):
            return None
        inner = _Chainer(self._nesting - 1)
        if goal.op == "<=" and is_applied(goal.args[0], "abs"):
            both = all_of(*(compared("<=", sign * goal.args[0].args[0], goal.args[1]) for sign in (1, -1)))
            return self.completed(sequent, have(both, OPEN, keeping(both.args.__contains__, DIRECT)))
        return next(filter(None, (inner.completed(sequent, plan) for plan in termwise(sequent))), None)

    def _plain_premise(self, sequent: Sequent) -> Proof | None:
        return by_logic(sequent) or (
            restated(sequent) if is_quantified(sequent.goal) else by_z3(sequent, is_hasty=True)
        )

    def _premise(self, sequent: Sequent) -> Proof | None:
        if not (self._nesting and is_quantified(sequent.goal)):
            return self._direct(sequent)
        return _Chainer(self._nesting - 1).completed(sequent, OPEN)

    def _with_witnesses(self, chain: Chain) -> Iterator[Proof | None]:
        """Each candidate in haste as it turns up, and in the end each with care. Nothing more is named for it."""
        tried: list[tuple[Term, ...]] = []

        def proof_with(values: tuple[Term, ...], *, is_hasty: bool) -> Proof | None:
            strangers = chain.unrelated_to(values) if is_hasty else set()
            rest = keeping(lambda each: not gives_an_example(each) and each.free.isdisjoint(strangers), OPEN)
            return _Chainer(self._nesting - 1, is_hasty=is_hasty).completed(chain.sequent, with_witness(values, rest))

        for reached in self._rounds(chain):
            yield by_logic(reached)
            for values in witnesses(reached, list(chain.examples)) if self._nesting else ():
                if values not in tried:
                    tried.append(values)
                    yield proof_with(values, is_hasty=True)
        yield from (proof_with(values, is_hasty=False) for values in tried)
