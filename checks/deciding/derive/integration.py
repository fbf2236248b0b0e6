"""Tactics for integrals against a measure: what is true at every point may be integrated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TypeAlias

from checks.deciding.derive.facts import Fact, atoms_in, establishing
from checks.deciding.derive.grounding import Grounding, Reach
from checks.deciding.derive.integrands import (
    Evaluation,
    Integrands,
    Method,
    Sums,
    given,
    integrals_in,
    is_integrability,
    measure_of,
)
from checks.deciding.derive.needs import needed
from checks.deciding.prove.plans import (
    DIRECT,
    OPEN,
    Plan,
    Plans,
    Stuck,
    by,
    cases,
    for_any,
    have,
    keeping,
    rewriting,
    using,
)
from checks.deciding.shapes import gap, has_unknowns, polynomial_of, totals_in
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, TESTS, all_of, at_most, conjuncts, equal, folded, tends
from checks.kernel.normal import Forms, forms_with
from checks.kernel.polynomials import Monomial, term_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    VECTOR,
    ZERO,
    Term,
    instance,
    number,
    opened,
    outer_parts,
    parts,
    replaced,
    total,
)

MOST_COMPARISONS = 4
DEEPEST_AT_A_POINT = 2

Completed: TypeAlias = Callable[[Sequent, Plan, int], Proof | None]


class Integration:
    """`completed` is the whole search. `plainly` is one without these tactics, for what holds at a point."""

    def __init__(self, completed: Completed, plainly: Completed) -> None:
        self._completed, self._plainly = completed, plainly
        self._integrands: dict[tuple[Sequent, int], list[Integrands]] = {}
        self._superseded: set[tuple[Sequent, int]] = set()
        """Those that were split or given more facts, and so are not compared pointwise as they stand."""
        self._sums: Sums = {}
        self._related: set[tuple[Sequent, int]] = set()
        self._sources: dict[Term, Term] = {}
        """For each fact that was proposed, the integral that it was worked out for."""

    def plans(self, sequent: Sequent, grounding: Grounding, depth: int) -> Plans:
        yield from self._as_they_stand(sequent)
        if sequent.goal.op == "not" and is_integrability(sequent.goal.args[0]):
            yield by("alternative", FALSE)
        elif (split := by_coincidence(sequent.goal, grounding.open_clauses)) is not None:
            self._superseded.add((sequent, depth))
            yield split
        elif (sequent, depth) not in self._related and (plan := self._with_relations(sequent, grounding, depth)):
            self._superseded.add((sequent, depth))
            yield plan
        else:
            yield from self._by_values(sequent, grounding, depth)

    def _as_they_stand(self, sequent: Sequent) -> Plans:
        """One integral below another, by their integrands as they are written, which a normal form would obscure."""
        if sequent.goal.op == "<=" and all(side.op == "measured" for side in sequent.goal.args):
            smaller, larger = sequent.goal.args
            x, bound = opened(larger, *sequent.formulas)
            if measure_of(smaller) is measure_of(larger):
                plan = using("comparison", smaller, x, bound, premise=OPEN, then=OPEN)
                yield from filter(None, [self._plainly(sequent, plan, 0)])

    def _with_relations(self, sequent: Sequent, grounding: Grounding, depth: int) -> Plan | None:
        """Add what linearity says of the integrals that occur, and the integrals of the pointwise inequalities."""
        done = {self._sources.get(each) for each in sequent.hypotheses}
        facts = {}
        for integrands in self._by_measure(sequent, grounding, depth):
            for source, formula, plan in (*_relations(integrands), *_integrated(integrands)):
                new = [each for each in conjuncts(formula) if each not in sequent.hypotheses]
                if source not in done and any(each not in grounding.context.facts for each in new):
                    facts[formula] = plan
                    self._sources |= {each: source for each in new if each.op != "tends"}
        return partial(self._with_those_needed, facts, depth) if facts else None

    def pointwise(self, sequent: Sequent, grounding: Grounding, depth: int) -> Plans:
        """Compare the integrands, for a goal that is linear in integrals or says that one exists."""
        goal = sequent.goal
        if (sequent, depth) in self._superseded:
            return
        for integrands in self._by_measure(sequent, grounding, depth) if integrals_in(goal) else ():
            if goal.op in ("<=", "=") and goal.args[0].sort != VECTOR:
                yield from islice(self._by_comparison(sequent, integrands, depth), MOST_COMPARISONS if depth else 1)
            if goal.op in ("tends", "=") or depth:
                yield from islice(self._by_equal_integrands(sequent, integrands, depth), MOST_COMPARISONS)

    def _by_measure(self, sequent: Sequent, grounding: Grounding, depth: int) -> list[Integrands]:
        depth = min(depth, 1)
        if (sequent, depth) not in self._integrands:
            wanted: dict[Term, list[Term]] = {}
            for integral in integrals_in(sequent.goal, *grounding.open_clauses, *sequent.hypotheses):
                wanted.setdefault(measure_of(integral), []).append(integral)
            at_a_point = partial(self._at_a_point, depth=depth)
            self._integrands[sequent, depth] = [
                Integrands(sequent, each, Method(Reach(depth), at_a_point, self._sums)) for each in wanted.values()
            ]
        return self._integrands[sequent, depth]

    def _at_a_point(self, sequent: Sequent, depth: int) -> Plan:
        """By algebra alone, if that will do. An inner integral that moves with the point needs the whole search."""
        if sequent.goal.op == "every":
            return for_any(partial(self._at, depth=depth))
        return self._at(ZERO, depth)

    def _at(self, x: Term, depth: int) -> Plan:
        def plan(sequent: Sequent) -> Plan:
            if sequent.goal.op == "=" and polynomial_of(difference := Forms.gap(sequent.goal)) == {}:
                conditions = all_of(*forms_with().form(difference)[1])
                by_algebra = keeping(conjuncts(conditions).__contains__, Proof("arithmetic", (frozenset(), (), False)))
                if proof := self._plainly(sequent, have(conditions, OPEN, by_algebra), 0):
                    return proof
            is_iterated = any(x in each.free for each in integrals_in(sequent.goal))
            return _or_stuck((self._completed if is_iterated else self._plainly)(sequent, OPEN, depth))

        return plan

    def _with_those_needed(self, facts: dict[Term, Plan], depth: int, sequent: Sequent) -> Plan:
        """A fact is proved only once the goal is found to use it, so that no assumption counts as used in vain."""
        facts = dict(facts)
        while True:
            self._related.add((onward := sequent.assuming(*facts), depth))
            proof = _or_stuck(self._completed(onward, OPEN, depth))
            used = set(needed(onward, proof))
            plan = keeping(used.__contains__, proof)
            for formula, its_plan in list(facts.items()):
                if used.intersection(conjuncts(formula)).issubset(sequent.hypotheses):
                    continue
                if (its_proof := self._completed(sequent.to_show(formula), its_plan, 0)) is None:
                    break
                plan = have(formula, keeping(sequent.hypotheses.__contains__, its_proof), plan)
            else:
                return plan
            del facts[formula]
            if not facts or not depth:
                raise Stuck

    def _by_values(self, sequent: Sequent, grounding: Grounding, depth: int) -> Plans:
        """Put in the value of each integral, if that leaves none against its measure."""
        facts = (fact for fact in grounding.facts if fact.formula.op == "=")
        by_preference = sorted(facts, key=lambda fact: -len(integrals_in(fact.formula.args[1])))
        equations = {fact.formula.args[0]: fact for fact in by_preference}
        goal, used = sequent.goal, []
        while goal.op in TESTS and (valued := [each for each in integrals_in(goal) if each in equations]):
            used.append(fact := equations.pop(valued[-1]))
            goal = folded(replaced(goal, {valued[-1]: fact.formula.args[1]}))
        if not used or {measure_of(fact.formula.args[0]) for fact in used} & set(map(measure_of, integrals_in(goal))):
            return
        rewritten: Plan = DIRECT
        for position, fact in reversed(list(enumerate(used))):
            rewritten = _after_rewriting(fact.formula, used[:position], rewritten)
        if has_unknowns(goal):
            plan = keeping(lambda each: _is_simple(each) or (each.op == "=" and bool(totals_in(each))), DIRECT)
        else:
            plan = keeping(_is_simple, OPEN)
        yield have(goal, partial(self._without_integration, plan, depth), establishing([Fact(goal), *used], rewritten))

    def _without_integration(self, plan: Plan, depth: int, sequent: Sequent) -> Plan:
        return _or_stuck(self._plainly(sequent, plan, depth))

    def _by_comparison(self, sequent: Sequent, integrands: Integrands, depth: int) -> Plans:
        """The goal's gap, or its excess over that of a hypothesis, is the integral of what is nonnegative."""
        goal = sequent.goal
        bounds = [each for each in sequent.hypotheses if each.op in ("<", "<=", "=") and each.args[0].sort != VECTOR]
        gaps = [gap(each) for each in bounds if {*integrals_in(each)} - {integrands.measure}]
        signs = (1, -1) if goal.op == "=" else (1,)
        for excess in (gap(goal), *(gap(goal) - each for each in gaps)):
            body = _as_an_integrand(excess, integrands)
            evaluations = [
                integrands.evaluation(integrands.integral(sign * body)) for sign in signs if body is not ZERO
            ]
            if not evaluations or None in evaluations:
                continue
            plan: Plan = partial(self._without_integration, OPEN, 0)
            for each in filter(None, evaluations):
                why = _nonnegative(each, integrands, partial(self._at_a_point, depth=min(depth, DEEPEST_AT_A_POINT)))
                plan = have(at_most(0, each.value), why, plan)
            yield plan

    def _by_equal_integrands(self, sequent: Sequent, integrands: Integrands, depth: int) -> Plans:
        in_the_goal = [each for each in integrals_in(sequent.goal) if measure_of(each) is integrands.measure]
        others = sorted(integrands.known, key=lambda each: each not in in_the_goal)
        others = [each for each in others if each is not integrands.measure or each in in_the_goal]
        for integral in in_the_goal:
            for other in (each for each in others if each is not integral and each.sort == integral.sort):
                is_new = {equal(integral, other), equal(other, integral)}.isdisjoint(sequent.hypotheses)
                is_settled = (
                    integral in integrands.known and integrands.has_value(integral) and integrands.has_value(other)
                )
                if is_new and not is_settled and not (_is_polynomial(integral) and _is_polynomial(other)):
                    citation = ("same_body", integral, integrands.x, instance(other, integrands.x))
                    why = using(*citation, premise=partial(self._at_a_point, depth=min(depth, 1)))
                    yield have(tends(integral, other), given([integrands.as_known(other)], why), OPEN)


def _or_stuck(proof: Proof | None) -> Proof:
    if proof is None:
        raise Stuck
    return proof


def _is_simple(hypothesis: Term) -> bool:
    return hypothesis.op in TESTS and not atoms_in(hypothesis)


def _is_polynomial(integral: Term) -> bool:
    """Linear algebra has already compared such integrands."""
    functions = (part for part in parts(integral.args[0]) if part.op in ("apply", "if"))
    return all(is_applied(part, "power") and part.args[1] is number(2) for part in functions)


def by_coincidence(goal: Term, clauses: Iterable[Term] = ()) -> Plan | None:
    """Whether two indices of a goal about integrals are equal, where the goal or one of the clauses depends on that."""
    choices = [part for part in outer_parts(goal) if part.op == "if"]
    for condition in (each.args[0] for each in (*choices, *clauses) if integrals_in(goal)):
        if condition.op == "=" and all(x.sort == INTEGER and x in goal.free for x in condition.args):
            return cases(condition, by("propagate"), by("propagate"))
    return None


def _after_rewriting(equation: Term, earlier: Sequence[Fact], then: Plan) -> Plan:
    """The earlier equations have rewritten this one too."""
    for fact in earlier:
        equation = replaced(equation, {fact.formula.args[0]: fact.formula.args[1]})
    return rewriting([equation], DIRECT, then)


def _relations(integrands: Integrands) -> Iterator[tuple[Term, Term, Plan]]:
    for integral in integrands.integrals:
        if evaluation := integrands.evaluation(integral):
            yield integral, evaluation.formula, evaluation.plan


def _integrated(integrands: Integrands) -> Iterator[tuple[Term, Term, Plan]]:
    for fact in (each for each in integrands.at_the_point if each.formula.op in ("<", "<=")):
        evaluation = integrands.evaluation(integrands.integral(gap(fact.formula)))
        if evaluation and integrals_in(evaluation.value):
            with suppress(Stuck):
                at_the_point = by("introduce", integrands.x, then=establishing([fact], DIRECT))
                yield (
                    evaluation.integral,
                    at_most(0, evaluation.value),
                    _nonnegative(evaluation, integrands, at_the_point),
                )


def _nonnegative(evaluation: Evaluation, integrands: Integrands, at_every_point: Plan) -> Plan:
    """The value is nonnegative, by comparison with the integral of zero."""
    zero, integral = integrands.zero(), evaluation.integral
    ordered = at_most(zero.integral, integral)
    used = conjuncts(all_of(ordered, zero.formula, evaluation.formula))
    concluded = have(ordered, DIRECT, keeping(used.__contains__, DIRECT))
    citation = ("comparison", zero.integral, integrands.x, instance(integral, integrands.x))
    return given([zero, evaluation], using(*citation, premise=at_every_point, then=concluded))


def _as_an_integrand(term: Term, integrands: Integrands) -> Term:
    """What it is the integral of, if it is linear in integrals. A constant is spread over the mass, or left out."""
    moving, constant = [], []
    for monomial, value in (polynomial_of(term) or {}).items():
        whole = term_of({monomial: value})
        if (integral := _only_integral(monomial, integrands.measure)) is None:
            constant.append(whole)
        else:
            moving.append(_opened_at(whole, integral, instance(integral, integrands.x)))
    mass = integrands.mass
    if moving and mass and mass.value is not mass.integral and mass.value is not ZERO:
        moving.append(total(*constant) / mass.value)
    return total(*moving)


def _opened_at(product: Term, integral: Term, integrand: Term) -> Term:
    """Other integrals may hold this one, and keep it."""
    return replaced(product, {each: each for each in integrals_in(product)} | {integral: integrand})


def _only_integral(monomial: Monomial, measure: Term) -> Term | None:
    """The one integral in the monomial, if that is linear in it."""
    found = [
        (factor, exponent)
        for atom, exponent in monomial
        for factor in (atom.args if atom.op == "inner" else [atom])
        if factor.op == "measured" and measure_of(factor) is measure
    ]
    return found[0][0] if len(found) == 1 and found[0][1] == 1 else None
