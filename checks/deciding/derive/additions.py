"""Facts that take a proof of their own, and that lose nothing once they are added to the hypotheses."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TypeAlias

from checks.deciding.derive.facts import establishing, has_geometry, has_vectors, is_quantified
from checks.deciding.derive.grounding import Grounding
from checks.deciding.derive.integrands import is_about_laws
from checks.deciding.derive.structure import is_existential
from checks.deciding.prove.operators.working_out import Workings
from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Plan, Plans, Stuck, generalised, have, keeping, using
from checks.deciding.prove.tactics.termwise import nonnegative
from checks.deciding.shapes import has_unknowns, operators_in, totals_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import TRUE, at_most, below, conjuncts, converges, is_finite_range, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import REAL, Term, fresh, opened, parts, rebuilt, replaced

MOST_PREMISES = 6

Completed: TypeAlias = Callable[[Sequent, Plan], Proof | None]


class Additions:
    """`completed` is a search with no depth. While it seeks one addition, no other of that kind is sought."""

    def __init__(self, completed: Completed, workings: Workings) -> None:
        self._completed, self._workings = completed, workings
        self._under_way: set[str] = set()

    def plans(self, sequent: Sequent, grounding: Grounding, depth: int) -> Plans:
        yield from _examples(sequent, grounding)
        yield from self._worked_out(sequent, grounding)
        for kind, candidates in (("premise", _premises), ("sign", _signs)):
            for formula, plan in candidates(sequent, grounding, depth) if kind not in self._under_way else ():
                self._under_way.add(kind)
                try:
                    proof = self._completed(sequent.to_show(formula), plan)
                finally:
                    self._under_way.remove(kind)
                if proof:
                    yield have(formula, proof, OPEN)

    def _worked_out(self, sequent: Sequent, grounding: Grounding) -> Plans:
        """The value of an integral, a limit or a series in an instance, if no unknown function moves in it."""
        for operation in operators_in(*(formula for formula in grounding.context.facts if formula.op != "every")):
            bound, body = opened(operation)
            is_definite = not any(part.op == "call" and bound in part.free for part in parts(body))
            is_new = not is_finite_range(operation) and converges(operation) not in sequent.hypotheses
            if is_new and is_definite and operation.op in ("integral", "limit", "sum"):
                with suppress(Stuck):
                    formula, plan = self._value(sequent, operation)
                    if not set(conjuncts(formula)) <= set(sequent.hypotheses):
                        yield have(formula, plan, OPEN)

    def _value(self, sequent: Sequent, operation: Term) -> tuple[Term, Plan]:
        """The methods of calculus know nothing of vectors, so they get a variable for each number made of them."""
        values: dict[Term, Term] = {}

        def named(part: Term, _: int) -> Term | None:
            if part.op not in ("inner", "norm", "call") or part.sort != REAL or part.loose or not has_vectors(part):
                return None
            name = fresh(REAL, *sequent.formulas, *values)
            values[name] = part
            return name

        general = rebuilt(operation, named)
        context = Sequent((), TRUE) if values else sequent
        known = self._workings.known(context, general)
        if not values:
            return known.formula, known.within(sequent)
        return replaced(known.formula, values), generalised(
            context.to_show(known.formula), values, known.within(context)
        )


def _examples(sequent: Sequent, grounding: Grounding) -> Plans:
    """Bring out an instance which says that something exists, so that it gets a name."""
    for formula, fact in grounding.context.facts.items():
        if is_existential(formula) and formula not in sequent.hypotheses:
            with suppress(Stuck):
                yield have(formula, establishing([fact], DIRECT), OPEN)


def _premises(sequent: Sequent, grounding: Grounding, depth: int) -> Iterator[tuple[Term, Plan]]:
    """The conditions of what is known that are about all values or, with depth, about vectors."""

    def is_worth_a_search(premise: Term) -> bool:
        is_new = premise is not sequent.goal and not set(conjuncts(premise)) <= set(sequent.hypotheses)
        is_hard = is_quantified(premise) or (depth > 0 and has_geometry(premise))
        return is_new and is_hard and not is_about_laws(premise)

    premises = (negation(clause.args[0]) for clause in grounding.open_clauses)
    for premise in islice(filter(is_worth_a_search, dict.fromkeys(premises)), MOST_PREMISES):
        yield premise, keeping(partial(_does_not_wait_for, premise), OPEN)


def _does_not_wait_for(premise: Term, hypothesis: Term) -> bool:
    return hypothesis.op != "or" or negation(premise) not in hypothesis.args


def _signs(sequent: Sequent, grounding: Grounding, depth: int) -> Iterator[tuple[Term, Plan]]:
    """A sum or a product of what is positive is positive, and a sum of what is nonnegative is nonnegative."""
    if not depth and (has_geometry(sequent.goal) or sequent.goal.op == "="):
        return
    for operation in totals_in(sequent.goal, *(fact.formula for fact in grounding.facts if depth)):
        if operation.sort <= REAL and operation.op != "measured" and has_unknowns(operation):
            is_positive, is_nonnegative = below(0, operation), at_most(0, operation)
            if {is_positive, is_nonnegative}.isdisjoint(sequent.hypotheses):
                index = fresh(operation.data.sort, *sequent.formulas)
                yield is_positive, using("positivity", operation, index)
                if operation.op != "product":
                    yield is_nonnegative, nonnegative(operation, index, EASY)
