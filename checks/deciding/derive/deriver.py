"""The search for a proof from facts about all values: instances first, then the methods that lead to more of them."""

from collections.abc import Iterator
from functools import partial

from checks.deciding.budget import attempt
from checks.deciding.derive import structure
from checks.deciding.derive.additions import Additions
from checks.deciding.derive.certificates import certificate
from checks.deciding.derive.chaining.search import chained
from checks.deciding.derive.entrywise import Entrywise
from checks.deciding.derive.facts import (
    Fact,
    atoms_in,
    establishing,
    has_geometry,
    has_vectors,
    is_a_plain_bound,
    is_quantified,
)
from checks.deciding.derive.grounding import FAR, NEAR, Grounding, Reach
from checks.deciding.derive.integrands import is_about_laws, is_integrability
from checks.deciding.derive.integration import Integration, by_coincidence
from checks.deciding.derive.needs import needed
from checks.deciding.prove.direct import by_logic, direct
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, Stuck, cases, keeping
from checks.deciding.prove.prover import Prover
from checks.deciding.prove.tactics.cases import alternatives, branches
from checks.deciding.prove.tactics.termwise import termwise
from checks.deciding.shapes import gap, has, has_unknowns, is_kink, polynomial_of, totals_in
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, TESTS, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, OutOfReach, Term, outer_parts

SECONDS_FOR_A_REACH = 6
SECONDS_TO_SPARE_A_FACT = 0.1
MOST_FACTS_FOR_Z3 = 40
MOST_SPLITS = 4


class Deriver(Prover):
    """It hands what is left, once no fact about all values is needed, to a plain prover."""

    def __init__(self, *, integrates: bool = True) -> None:
        super().__init__()
        self._integration = Integration(self.completed, Deriver(integrates=False).completed) if integrates else None
        self._plain = Prover()
        self._additions = Additions(self.completed, self._plain.workings)
        self._groundings: dict[Sequent, Grounding] = {}
        self._reached: dict[Sequent, dict[Reach, tuple[Fact, ...]]] = {}
        """The instances within each reach that has been tried."""

    def remaining(self, sequent: Sequent) -> Sequent:
        return self._plain.remaining(super().remaining(sequent))

    def _found(self, sequent: Sequent, depth: int) -> Proof | None:
        if proof := by_logic(sequent):
            return proof
        if not has_unknowns(*sequent.formulas) and not any(map(is_quantified, sequent.hypotheses)):
            return self._plain.completed(sequent, OPEN, depth)
        if proof := self._from_the_bounds_alone(sequent):
            return proof
        entrywise = Entrywise(self.completed)
        # Where a rule concludes the goal, chaining would first try its witnesses in vain.
        for backwards in (rules := entrywise.by_rules(sequent)):
            if proof := self.completed(sequent, backwards, depth):
                return proof
        # Chaining would spend the whole budget on the half-spaces that define independence.
        has_laws = any(has(each, is_about_laws) for each in sequent.hypotheses)
        if not depth and not has_laws and (proof := chained(sequent)):
            return proof
        for in_parts in () if rules else entrywise.plans(sequent):
            if proof := self.completed(sequent, in_parts, depth):
                return proof
        if (plan := structure.reduction(sequent) or by_coincidence(sequent.goal)) is not None:
            return self.completed(sequent, plan, depth, is_forced=True)
        proofs = (self.completed(sequent, plan, depth - cost) for cost, plan in self._plans_for(sequent, depth))
        return next(filter(None, proofs), None)

    def _from_the_bounds_alone(self, sequent: Sequent) -> Proof | None:
        """A statement about special functions often needs only the bounds on its own variables."""
        goal = sequent.goal
        if not has(goal, _is_special) or (has_unknowns(goal) and (goal.op != "=" or polynomial_of(gap(goal)) != {})):
            return None
        bounds = (each for each in sequent.hypotheses if each.op in ("<", "<=") and each.free <= goal.free)
        plain = {each for each in bounds if not atoms_in(each) and not has(each, _is_special)}
        return self._plain.completed(sequent, keeping(plain.__contains__, OPEN))

    def _plans_for(self, sequent: Sequent, depth: int) -> Iterator[tuple[int, Plan]]:
        """Each with the depth that it uses up."""
        for reach in (*NEAR, *FAR) if depth else NEAR:
            plan = attempt(SECONDS_FOR_A_REACH, partial(self._within, sequent, reach), unless=(Stuck, OutOfReach))
            yield from [(0, plan)] if plan is not None else ()
        if (grounding := self._groundings.get(sequent)) is None:
            return
        if self._integration:
            yield from _safely(0, self._integration.plans(sequent, grounding, depth))
        if addition := next(_safely(0, self._additions.plans(sequent, grounding, depth)), None):
            yield addition
            return
        yield from _safely(0, self._integration.pointwise(sequent, grounding, depth)) if self._integration else ()
        yield from _safely(0, self._as_a_plain_lemma(sequent, depth))
        if structure.is_existential(sequent.goal):
            yield from _safely(0, map(structure.with_witness, structure.witnesses(sequent)))
        yield from _safely(0, self.workings.of_the_goal(sequent))
        for tactic in (termwise, partial(_splits, grounding), branches, alternatives) if depth else ():
            yield from _safely(1, tactic(sequent))
        if depth and totals_in(sequent.goal) and not has_vectors(sequent.goal):
            # The plain prover has more ways with a sum, and takes a fact about all indices at those that it meets.
            proof = self._plain.completed(sequent, OPEN, depth)
            yield from [(0, proof)] if proof else ()

    def _within(self, sequent: Sequent, reach: Reach) -> Plan | None:
        """A plan from the instances within a reach, if they have not been tried."""
        if sequent not in self._groundings:
            self._groundings[sequent], self._reached[sequent] = Grounding(sequent), {}
        grounding, reached, goal = self._groundings[sequent], self._reached[sequent], sequent.goal
        if reach in reached:
            return None
        tried, reached[reach] = set(reached.values()), ()
        grounding.extend(reach)
        if fact := grounding.context.facts.get(FALSE) or grounding.context.facts.get(goal):
            return establishing([fact], DIRECT)
        facts = reached[reach] = _relevant(grounding)
        if facts in tried or is_integrability(goal):
            return None
        if (not has_vectors(goal) or any(map(is_kink, outer_parts(goal)))) and (fact := grounding.context.shown(goal)):
            return establishing([fact], DIRECT)
        if plan := certificate(grounding, partial(self._plain.completed, plan=OPEN, depth=1)):
            return plan
        # With inner products z3 is slow, and seldom does better than the programme.
        plain = [fact for fact in facts if not has_geometry(fact.formula)]
        if has_geometry(goal) or len(plain) > MOST_FACTS_FOR_Z3 or not direct(_from(plain, goal)):
            return None
        return establishing(_fewest(plain, goal), DIRECT)

    def _as_a_plain_lemma(self, sequent: Sequent, depth: int) -> Plans:
        """Hand the nearest instances to the prover of plain statements."""
        if has_geometry(sequent.goal) and not depth:
            return
        for reached in dict.fromkeys(self._reached[sequent].get(reach, ()) for reach in NEAR):
            facts = [fact for fact in reached if depth or not has_geometry(fact.formula)]
            lemma, plain = _from(facts, sequent.goal), self._plain
            if len(facts) <= MOST_FACTS_FOR_Z3 and (
                proof := plain.completed(lemma, plain.workings.of_the_hypotheses, depth)
            ):
                used = needed(lemma, proof)
                yield establishing((fact for fact in facts if fact.formula in used), proof)


def _is_special(term: Term) -> bool:
    return is_applied(term, "exp", "gamma") or (is_applied(term, "power") and term.args[1].sort != INTEGER)


def _splits(grounding: Grounding, sequent: Sequent) -> Plans:
    """Tell apart the cases in which a fact's condition holds and fails."""
    conditions = (fact.formula.args[0] for fact in _relevant(grounding) if fact.formula in grounding.open_clauses)
    plain = (each for each in dict.fromkeys(conditions) if not is_quantified(each))
    undecided = [each for each in plain if {each, negation(each)}.isdisjoint(sequent.hypotheses)]
    yield from map(cases, undecided[:MOST_SPLITS])


def _safely(cost: int, plans: Plans) -> Iterator[tuple[int, Plan]]:
    while (plan := attempt(SECONDS_FOR_A_REACH, partial(next, plans, None), unless=(Stuck, OutOfReach))) is not None:
        yield cost, plan


def _from(facts: list[Fact], goal: Term) -> Sequent:
    return Sequent(tuple(fact.formula for fact in facts), goal)


def _relevant(grounding: Grounding) -> tuple[Fact, ...]:
    """Without those that say only that a gradient exists, unless the goal is of that kind."""

    def is_about_a_gradient(formula: Term) -> bool:
        plain = formula.args[0] if formula.op == "not" else formula
        return plain.op == "tends" and plain.data.kind == "gradient"

    def is_idle(formula: Term) -> bool:
        return is_about_a_gradient(formula.args[0] if formula.op == "or" and formula.args else formula)

    return tuple(fact for fact in grounding.facts if grounding.goal.op not in TESTS or not is_idle(fact.formula))


def _fewest(facts: list[Fact], goal: Term) -> list[Fact]:
    """Leave out each fact that z3 does as well without."""
    for fact in reversed(facts):
        others = [other for other in facts if other is not fact]
        if not is_a_plain_bound(fact.formula) and direct(_from(others, goal), SECONDS_TO_SPARE_A_FACT):
            facts = others
    return facts
