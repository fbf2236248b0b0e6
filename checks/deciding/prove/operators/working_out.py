"""Putting its value in the place of each operator of a sequent, and proving what holds near a place."""

from collections.abc import Callable
from functools import partial

from checks.deciding.budget import attempt
from checks.deciding.prove.direct import follows
from checks.deciding.prove.operators.derivation import Known
from checks.deciding.prove.operators.derivatives import Derivative
from checks.deciding.prove.operators.integrals import Integral, almost_everywhere
from checks.deciding.prove.operators.limits import Limit
from checks.deciding.prove.operators.neighbourhoods import proof_near, proof_not_near
from checks.deciding.prove.operators.series import Series
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, Stuck, by, cases, have, rewriting
from checks.deciding.shapes import has, has_unknowns, operators_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import TRUE, conjuncts, converges, is_finite_range, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, INFINITE, OutOfReach, Term, node, outer_parts

DEEPEST = 40
MOST_PARTS = 400
SECONDS = 10

_WORKERS = {"limit": Limit, "derivative": Derivative, "integral": Integral, "sum": Series, "product": Series}


def _bearing_on(operation: Term, sequent: Sequent) -> tuple[Term, ...]:
    """The hypotheses that may help, without what earlier workings added, so that the same working is used again."""
    plain = [
        each for each in sequent.hypotheses if has_unknowns(each) or not has(each, lambda part: part.op in BINDERS)
    ]
    reached, size = set(operation.free), -1
    while len(reached) != size:
        size = len(reached)
        reached.update(*(each.free for each in plain if each.free & reached))
    is_of_unknowns = has_unknowns(operation)
    return tuple(each for each in plain if each.free & reached or (is_of_unknowns and has_unknowns(each)))


class Workings:
    """Remembers each operator that it has worked out, or failed to."""

    def __init__(self, completed: Callable[..., Proof | None]) -> None:
        self._completed = completed
        self._outcomes: dict[tuple[tuple[Term, ...], Term], Known | Stuck] = {}
        self._values: dict[Term, list[Known]] = {}
        self._under_way: list[Term] = []
        self._parts = 0

    def completed(self, sequent: Sequent, plan: Plan, depth: int = 0) -> Proof | None:
        return self._completed(sequent, plan, depth)

    def known(self, context: Sequent, operation: Term) -> Known:
        """Raises Stuck if nothing is found."""
        key = (_bearing_on(operation, context), operation)
        if operation.op not in _WORKERS:
            raise Stuck
        # A value found before the cases were told apart holds in each of them.
        for valued in self._values.get(operation, ()):
            if set(valued.hypotheses) <= set(key[0]):
                return valued
        if key not in self._outcomes:
            self._parts = self._parts + 1 if self._under_way else 0
            if operation in self._under_way or len(self._under_way) > DEEPEST or self._parts > MOST_PARTS:
                raise Stuck
            depth = len(self._under_way)
            try:
                self._under_way.append(operation)
                work = partial(self._outcome, Sequent(key[0], TRUE), operation)
                self._outcomes[key] = (work() if depth else attempt(SECONDS, work, unless=(RecursionError,))) or Stuck()
            finally:
                del self._under_way[depth:]
        if isinstance(outcome := self._outcomes[key], Stuck):
            raise Stuck(outcome.undetermined)
        if outcome.value is not None and not operators_in(outcome.value):
            self._values.setdefault(operation, []).append(outcome)
        return outcome

    def _outcome(self, context: Sequent, operation: Term) -> Known | Stuck:
        try:
            return _WORKERS[operation.op](self, context, operation).worked_out()  # type: ignore[attr-defined, no-any-return]
        except Stuck as stuck:
            return Stuck(stuck.undetermined)
        except OutOfReach:
            return Stuck()

    def _next(self, sequent: Sequent, formulas: tuple[Term, ...], then: Plan) -> Plan | None:
        """A plan that settles one more operator of these formulas, or tells apart the cases on which it depends."""
        questions = []
        for operation in operators_in(*formulas):
            is_done = any(converges(operation, sign) in sequent.hypotheses for sign in (0, 1, -1))
            if operation in self._under_way or (
                is_done and (self._under_way or operation not in outer_parts(*formulas))
            ):
                continue
            try:
                known = self.known(sequent, operation)
            except Stuck as stuck:
                questions += [] if stuck.undetermined is None else [stuck.undetermined]
                continue
            onward: Plan = by("propagate", then=then)
            if known.value is not None and known.value.sort != INFINITE and operation in outer_parts(*formulas):
                return have(
                    known.formula, known.within(sequent), rewriting([node("=", operation, known.value)], DIRECT, onward)
                )
            if not is_finite_range(operation) and not set(conjuncts(known.formula)) <= set(sequent.hypotheses):
                return have(known.formula, known.within(sequent), onward)
        for question in questions:
            is_about_these = question.free and question.free <= frozenset().union(
                *(each.free for each in sequent.formulas)
            )
            if is_about_these and not any(
                each in sequent.hypotheses or follows(sequent, each) for each in (question, negation(question))
            ):
                return cases(question, then, then)
        return None

    def of_the_hypotheses(self, sequent: Sequent) -> Plan:
        return self._next(sequent, sequent.hypotheses, self.of_the_hypotheses) or OPEN

    def of_the_goal(self, sequent: Sequent) -> Plans:
        goal = sequent.goal
        plain = goal.args[0] if goal.op == "not" else goal
        if plain.op == "near":
            yield (proof_near if plain is goal else proof_not_near)(self, sequent)
        elif plain.op == "almost":
            yield from almost_everywhere(sequent)
        elif (plan := self._next(sequent, (goal,), OPEN)) is not None:
            yield plan
