"""The proof that a statement fails in a definite model: its quantifiers, gradients and sums are taken apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, product

from checks.deciding.budget import attempt
from checks.deciding.derive.deriver import Deriver
from checks.deciding.prove.plans import Plan, Step, Stuck, by, cases, have, keeping, rewriting, using
from checks.deciding.refute.models.coordinates import UNSETTLED, Coordinates, axis, unpacked, vector
from checks.deciding.refute.models.equations import solution
from checks.deciding.refute.models.floats import Floats, rational
from checks.deciding.refute.models.leaves import (
    BY_COUNTING,
    SECONDS_AT_FIRST,
    by_tactics,
    by_z3,
    first_of,
    is_quantified,
    proof_by,
    stuck,
)
from checks.deciding.refute.models.recursions import Recursions
from checks.deciding.refute.models.samples import FAULTS, POINTS
from checks.deciding.refute.models.unrolling import ASSUMED
from checks.deciding.refute.witnesses import Witness
from checks.deciding.shapes import gap, has, operator_of, rational_value, variables_in
from checks.kernel.checking import Proof, Statement, refutes
from checks.kernel.formulas import (
    FALSE,
    at_most,
    conjuncts,
    equal,
    every,
    folded,
    is_finite_range,
    negation,
    tends,
    with_body,
)
from checks.kernel.models import Model
from checks.kernel.normal import MOST_TERMS_WRITTEN_OUT
from checks.kernel.rules import Sequent, cited
from checks.kernel.table import absolute, floor
from checks.kernel.terms import (
    INTEGER,
    ONE,
    ORIGIN,
    VECTOR,
    ZERO,
    OutOfReach,
    Term,
    fresh,
    instance,
    node,
    number,
    outer_parts,
    parts,
    total,
    variable,
)

CURVATURE = 10**6
"""The lemma `tangent_plane` is content with any bound on it."""
SHORT_RANGE, LONGEST_RANGE = 3, 64
MOST_WITNESSES = 24
HORIZON = 300
SECONDS_FOR_FLOATS = 0.2
SECONDS_FOR_THE_DERIVER = 1.5

_PLACE, _NEARBY = variable("x\N{NULL}place", VECTOR), variable("y\N{NULL}nearby", VECTOR)


def confirmed(
    statement: Statement, model: Model, invariants: Sequence[Term] = (), critical_values: Sequence[float] = POINTS
) -> Witness | None:
    """The model as a counterexample, if the kernel agrees. `critical_values` are the numbers to try as witnesses."""
    sequent = statement.to_refute(model)
    confirmation = _Confirmation(model, [*statement.given, *invariants], critical_values)
    # A wrong suspect mostly goes wrong in its last part, which is the failure of the conclusion.
    plan: Plan = ASSUMED
    for part in conjuncts(sequent.goal):
        plan = have(part, keeping(sequent.hypotheses.__contains__, confirmation.plan), plan)
    try:
        proof = proof_by(sequent, plan)
    except Stuck:
        return None
    return Witness(model, proof, refutes(statement, model, proof))


def confirmed_if_likely(statement: Statement, model: Model) -> Witness | None:
    """No time is spent on a proof where floats find that the model is no counterexample."""
    goal = Coordinates(model.dimension or 1).one(statement.to_refute(model).goal)
    if has(goal, lambda part: part is UNSETTLED):
        return None

    def is_likely() -> bool:
        return Floats([], model.recursions).example(variables_in(goal), goal)() <= 0

    if not attempt(SECONDS_FOR_FLOATS, is_likely, unless=(OutOfReach, *FAULTS)):
        return None
    return confirmed(statement, replace(model, dimension=model.dimension or 1))


def _prefix(universal: Term) -> tuple[list[Term], Term]:
    variables = []
    while universal.op == "every":
        bound, universal = unpacked(universal)
        variables.append(bound)
    return variables, universal


class _Confirmation:
    def __init__(self, model: Model, statements: Sequence[Term], critical_values: Sequence[float]) -> None:
        self._model, self._critical_values = model, critical_values
        self._plain = Coordinates(model.dimension)
        (self._spanning,) = Model(dimension=model.dimension).definitions()
        self._recursions = Recursions(model, statements, critical_values)
        self._gradients: dict[Term, Proof] = {}

    def plan(self, sequent: Sequent) -> Plan:
        goal = sequent.goal
        if goal.op == "and":
            return by("parts", then=keeping(sequent.hypotheses.__contains__, self.plan))
        if goal.op == "every":
            bound = fresh(goal.data.sort, *sequent.formulas)
            return by("introduce", bound, then=partial(self._in_coordinates, bound))
        if (plan := self._without_an_operator(sequent)) is not None:
            return plan
        if goal.op == "or" and goal.args:
            return first_of(
                *(by("alternative", each, then=self.plan) for each in self._alternatives(goal)), self._derived
            )
        if goal.op == "not" and goal.args[0].op == "every":
            plans = (self._with_witness(values, goal) for values in self._witnesses(sequent))
            return first_of(*islice(plans, MOST_WITNESSES), self._by_contradiction)
        return self._by_indices(sequent, self._recursions.settled_from + 2)

    def _in_coordinates(self, x: Term, sequent: Sequent) -> Plan:
        if x.sort != VECTOR:
            return self.plan
        equation = instance(self._spanning, x)
        return rewriting([equation], by("instantiate", self._spanning, x, then=ASSUMED), self.plan)

    def _without_an_operator(self, sequent: Sequent) -> Plan | None:
        """Work out a gradient, or write out a sum that has definite ends."""
        options = sequent.goal.args if sequent.goal.op == "or" else (sequent.goal,)
        for part in parts(*(each for each in options if not is_quantified(each))):
            if part.loose or (operation := operator_of(part)) is None:
                continue
            if operation.op == "gradient":
                return self._with_the_gradient(operation, sequent)
            if operation.op == "measured" and (plan := self._of_zero(operation, sequent)) is not None:
                return plan
            if operation.op in ("sum", "limit", "integral") and not is_finite_range(operation):
                if not self._recursions.calls(sequent) and (proof := by_tactics(sequent)) is not None:
                    return proof
                continue
            ends = [rational_value(end) for end in operation.args[1:]] if is_finite_range(operation) else [None]
            if None not in ends and all(end.q == 1 for end in ends if end is not None):
                return self._written_out(operation, *map(int, ends))  # type: ignore[arg-type]
        return None

    def _written_out(self, operation: Term, low: int, high: int) -> Plan:
        if high - low < MOST_TERMS_WRITTEN_OUT:
            return Step("normalise", (frozenset(), operation), (self.plan, self.plan))
        citation = ("split_range", operation, number((low + high) // 2))
        return rewriting([cited(citation).conclusion], using(*citation, premise=self.plan, then=ASSUMED), self.plan)

    def _with_the_gradient(self, gradient: Term, sequent: Sequent) -> Plan:
        general = node("gradient", gradient.args[0], _PLACE, data=gradient.data)
        value = self._plain.in_space(vector(self._plain.of(general)))
        lemma = every(_PLACE, tends(general, value))
        if lemma not in self._gradients:
            sizes = (self._plain.in_space(x) ** 2 for x in self._plain.flat(variables_in(gradient.args[0])))
            citation = ("tangent_plane", general, _NEARBY, value, CURVATURE * total(1, *sizes))
            premise = partial(self._in_coordinates, _PLACE)
            plan = by("introduce", _PLACE, then=using(*citation, premise=premise, then=ASSUMED))
            self._gradients[lemma] = proof_by(Sequent((self._spanning,), lemma), plan)
        proved = keeping(lambda each: each is self._spanning, self._gradients[lemma])
        taken = have(lemma, proved, by("instantiate", lemma, gradient.args[1], then=ASSUMED))
        return self._with_the_value(instance(lemma, gradient.args[1]), taken)

    def _with_the_value(self, has_it: Term, why: Plan) -> Plan:
        """Put its value for an operator, and strike out the condition that it exists."""
        exists, equation = has_it.args
        onward = by("propagate", then=by("forget", exists, then=self.plan))
        return have(has_it, why, rewriting([equation], ASSUMED, onward))

    def _of_zero(self, integral: Term, sequent: Sequent) -> Plan | None:
        """No model chooses Lebesgue measure, and the kernel knows only the integral of zero against it."""
        x, zero = fresh(VECTOR, *sequent.formulas), ORIGIN if integral.sort == VECTOR else ZERO
        nothing = with_body(integral, x, zero)
        why: Plan = using("zero_integrand", nothing, x, then=ASSUMED)
        if nothing is not integral:
            same = using("linearity", integral, x, (ONE, zero), premise=self.plan, then=by_z3(SECONDS_AT_FIRST))
            why = have(tends(nothing, zero), why, same)
        with suppress(Stuck):
            return self._with_the_value(tends(integral, zero), proof_by(sequent.to_show(tends(integral, zero)), why))
        return None

    def _floats(self) -> Floats:
        floats = Floats([], self._model.recursions)
        floats.samples.points, floats.samples.count = self._critical_values, 300
        return floats

    def _alternatives(self, goal: Term) -> list[Term]:
        """The conclusion of an implication, and the premises with quantifiers; but none that floats find false."""
        options = [goal.args[-1], *(each for each in goal.args[-2::-1] if is_quantified(each) or _has_a_limit(each))]
        if len(options) == 1 and not is_quantified(options[0]):
            return options

        def seems_true(option: Term) -> bool:
            with suppress(OutOfReach, *FAULTS):
                return self._floats().value(self._plain.one(option))() <= 0
            return True

        if goal.free:
            return [each for each in options if each.free or seems_true(each)] or [FALSE]
        return list(filter(seems_true, reversed(goal.args))) or [FALSE]

    def _witnesses(self, sequent: Sequent) -> Iterator[Sequence[Term]]:
        """Values that floats find; solutions of the goal's equations; and the terms that are at hand."""
        plain = self._plain
        variables, body = _prefix(sequent.goal.args[0])
        wanted, unknowns = plain.one(negation(folded(body))), plain.flat(variables)

        def joined(values: dict[Term, Term]) -> list[Term]:
            columns = ([plain.in_space(values[each]) for each in plain.of(x)] for x in variables)
            return [
                vector(tuple(each)) if x.sort == VECTOR else each[0] for x, each in zip(variables, columns, strict=True)
            ]

        if not sequent.goal.free:
            with suppress(OutOfReach, *FAULTS):
                floats = self._floats()
                floats.samples.horizon = HORIZON
                if floats.example(unknowns, wanted)() <= 0:
                    yield joined({x: rational(value) for x, value in floats.found(unknowns).items()})
                    return
        if gaps := [gap(each) for each in conjuncts(wanted) if each.op == "="]:
            with suppress(OutOfReach):
                yield joined(dict(zip(unknowns, solution(gaps, unknowns), strict=True)))
        near = [x for x in outer_parts(body) if x.free and x.free.isdisjoint(variables) and x.sort <= VECTOR]
        at_hand = variables_in(*sequent.formulas)
        pairs = [(x, y) for x, y in combinations(at_hand, 2) if (x.sort == VECTOR) == (y.sort == VECTOR)]
        near = [*at_hand, *(each for x, y in pairs for each in (x + y, x - y, y - x)), *near]
        near = list(dict.fromkeys([*near, ZERO, ONE, ORIGIN, axis(0), *(each for x in near for each in _related(x))]))
        yield from product(
            *(
                [x for x in near if x.sort <= each.sort and (x.sort == VECTOR) == (each.sort == VECTOR)]
                for each in variables
            )
        )

    def _with_witness(self, values: Sequence[Term], goal: Term) -> Plan:
        fails = nothing = goal.args[0]
        for value in values:
            if value.sort > fails.data.sort:
                return stuck
            fails = instance(fails, value)
        absurd = by("alternative", FALSE, then=by("instantiate", nothing, *values, then=by("logic")))
        return have(negation(folded(fails)), self.plan, absurd)

    def _by_contradiction(self, sequent: Sequent) -> Plan:
        return first_of(have(FALSE, self.plan, ASSUMED), self._derived)

    def _derived(self, sequent: Sequent) -> Plan:
        """The general search, for a goal that needs a premise about all values."""
        facts = {self._spanning, *self._recursions.facts}
        own = Sequent(tuple(each for each in sequent.hypotheses if each not in facts), sequent.goal)
        premises = own.goal.args[:-1] if own.goal.op == "or" else ()
        if not any(map(is_quantified, (*own.hypotheses, *premises))):
            raise Stuck
        proof = attempt(SECONDS_FOR_THE_DERIVER, partial(Deriver().proof, own, effort=0))
        return keeping(own.hypotheses.__contains__, proof or stuck)

    def _by_indices(self, sequent: Sequent, peels: int) -> Plan:
        """For all values of the integers at once; or else with the least value of one taken apart from the rest."""
        at_once = self._recursions.plan
        ranges = [(k, *_range(k, sequent)) for k in variables_in(*sequent.formulas) if k.sort == INTEGER]
        spans = [
            (LONGEST_RANGE + 1 if high is None else high - low, k, low) for k, low, high in ranges if low is not None
        ]
        if not spans:
            return at_once
        span, k, low = min(spans, key=lambda each: each[0])
        if span < 0:
            return have(FALSE, BY_COUNTING, ASSUMED)
        is_irregular = self._recursions.calls(sequent) or any(part.op == "if" for part in parts(sequent.goal))
        if span > LONGEST_RANGE and not (is_irregular and peels > max(low, 0)):
            return at_once
        later = have(at_most(low + 1, k), BY_COUNTING, lambda rest: self._by_indices(rest, peels))
        apart = cases(at_most(k, low), rewriting([equal(k, low)], BY_COUNTING, self.plan), later)
        is_short = span <= SHORT_RANGE and (is_irregular or any(map(is_finite_range, parts(sequent.goal))))
        return apart if is_short else first_of(at_once, apart)


def _has_a_limit(formula: Term) -> bool:
    return any(part.op == "tends" for part in outer_parts(formula))


def _related(x: Term) -> list[Term]:
    if x.sort == VECTOR:
        return [absolute(node("inner", x, axis(0))), x + axis(0), x - axis(0), -x, x / 2]
    return [x + 1, x - 1, -x, x / 2, floor(absolute(x)) + 1]


def _range(k: Term, sequent: Sequent) -> tuple[int | None, int | None]:
    """The definite bounds that the hypotheses put on an integer."""
    lows, highs = [], []
    for bound in sequent.hypotheses:
        if bound.op in ("<", "<=") and bound.free == {k}:
            if (excess := rational_value(gap(bound) - k)) is not None:
                lows.append(int((-excess).floor()) + 1 if bound.op == "<" else int((-excess).ceil()))
            elif (room := rational_value(gap(bound) + k)) is not None:
                highs.append(int(room.ceil()) - 1 if bound.op == "<" else int(room.floor()))
    return max(lows, default=None), min(highs, default=None)
