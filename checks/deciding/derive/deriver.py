"""The search for a proof from facts about all values: instances first, then the methods that lead to more of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from checks.deciding.budget import attempt
from checks.deciding.derive import structure
from checks.deciding.derive.certificates import certificate
from checks.deciding.derive.facts import Fact, atoms_in, establishing, has_geometry, has_vectors, is_quantified
from checks.deciding.derive.grounding import FAR, NEAR, Grounding, Reach
from checks.deciding.derive.needs import needed
from checks.deciding.prove.direct import direct
from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Plan, Plans, Stuck, cases, have, keeping, using
from checks.deciding.prove.prover import Prover
from checks.deciding.prove.tactics import termwise
from checks.deciding.prove.tactics.cases import alternatives, branches
from checks.deciding.shapes import gap, has_unknowns, polynomial_of, totals_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, TESTS, at_most, below, conjuncts, folded, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import REAL, OutOfReach, Term, fresh

SECONDS_FOR_A_REACH = 6
MOST_FACTS_FOR_Z3 = 40
MOST_SPLITS = 4


class Deriver(Prover):
    """It hands what is left, once no fact about all values is needed, to a plain prover."""

    def __init__(self) -> None:
        super().__init__()
        self._plain = Prover()
        self._groundings: dict[Sequent, tuple[Grounding, dict[Reach, list[Fact] | None]]] = {}

    def _direct(self, sequent: Sequent) -> Proof | None:
        """What logic alone settles, or else z3. A hypothesis that it does not need would count as used."""
        return structure.by_logic(sequent) or direct(sequent)

    def _found(self, sequent: Sequent, depth: int) -> Proof | None:
        if proof := structure.by_logic(sequent):
            return proof
        if not has_unknowns(*sequent.formulas) and not any(map(is_quantified, sequent.hypotheses)):
            return self._plain.completed(sequent, OPEN, depth)
        if (plan := structure.reduction(sequent)) is not None:
            return self.completed(sequent, plan, depth)
        proofs = (self.completed(sequent, plan, depth - cost) for cost, plan in self._plans_for(sequent, depth))
        return next(filter(None, proofs), None)

    def _plans_for(self, sequent: Sequent, depth: int) -> Iterator[tuple[int, Plan]]:
        """Each with the depth that it uses up."""
        for reach in (*NEAR, *FAR) if depth else NEAR:
            if (
                plan := attempt(SECONDS_FOR_A_REACH, partial(self._within, sequent, reach), unless=(Stuck, OutOfReach))
            ) is not None:
                yield 0, plan
        if sequent not in self._groundings:
            return
        for addition in (self._with_an_example, self._with_a_conclusion, self._with_signs):
            if (plan := next(addition(sequent), None)) is not None:
                yield 0, plan
                return
        yield from ((0, plan) for plan in _safely(self._as_a_plain_lemma(sequent, depth)))
        if structure.is_existential(sequent.goal):
            yield from ((0, structure.with_witness(values)) for values in structure.witnesses(sequent))
        yield from ((0, plan) for plan in _safely(self.workings.of_the_goal(sequent)))
        for tactic in (termwise.termwise, self._splits, branches, alternatives) if depth else ():
            yield from ((1, plan) for plan in _safely(tactic(sequent)))

    def _within(self, sequent: Sequent, reach: Reach) -> Plan | None:
        """A plan from the instances within a reach, if it has not been tried."""
        if sequent not in self._groundings:
            self._groundings[sequent] = Grounding(sequent), {}
        grounding, tried = self._groundings[sequent]
        if reach in tried:
            return None
        tried[reach], before = None, grounding.facts if tried else None
        grounding.extend(reach)
        if fact := grounding.context.facts.get(FALSE) or grounding.context.facts.get(sequent.goal):
            return establishing([fact], DIRECT)
        if grounding.facts == before:
            return None
        if not has_vectors(sequent.goal) and (fact := grounding.context.shown(sequent.goal)):
            return establishing([fact], DIRECT)
        if plan := certificate(grounding, partial(self._plain.completed, plan=OPEN, depth=1)):
            return plan
        tried[reach] = _relevant(grounding)
        # With inner products z3 is slow, and seldom does better than the programme.
        facts = [fact for fact in _relevant(grounding) if not has_geometry(fact.formula)]
        if has_geometry(sequent.goal) or len(facts) > MOST_FACTS_FOR_Z3:
            return None
        if not direct(Sequent(tuple(fact.formula for fact in facts), sequent.goal)):
            return None
        return establishing(_fewest(facts, sequent.goal), DIRECT)

    def _as_a_plain_lemma(self, sequent: Sequent, depth: int) -> Plans:
        """Hand the nearest instances to the prover of plain statements."""
        for found in dict.fromkeys(
            tuple(each) for each in list(self._groundings[sequent][1].values())[: len(NEAR)] if each is not None
        ):
            facts = [fact for fact in found if depth or not has_geometry(fact.formula)]
            if len(facts) <= MOST_FACTS_FOR_Z3 and (depth or not has_geometry(sequent.goal)):
                plain = Sequent(tuple(fact.formula for fact in facts), sequent.goal)
                if proof := self._plain.completed(plain, self._plain.workings.of_the_hypotheses, depth):
                    used = needed(plain, proof)
                    yield establishing((fact for fact in facts if fact.formula in used), proof)

    def _with_an_example(self, sequent: Sequent) -> Plans:
        """Bring out an instance which says that something exists, so that it gets a name."""
        grounding, _ = self._groundings[sequent]
        for formula, fact in grounding.context.facts.items():
            if structure.is_existential(formula) and formula not in sequent.hypotheses:
                with suppress(Stuck):
                    yield have(formula, establishing([fact], DIRECT), OPEN)

    def _with_a_conclusion(self, sequent: Sequent) -> Plans:
        """Derive a premise about all values, so that what it implies is known."""
        grounding, _ = self._groundings[sequent]
        for clause in list(grounding.open_clauses):
            premise = negation(clause.args[0])
            if is_quantified(premise) and clause in sequent.hypotheses:
                others = keeping(lambda each: each is not clause, OPEN)  # noqa: B023
                kept = Sequent(tuple(each for each in sequent.hypotheses if not _has_a_general_premise(each)), premise)
                if proof := self._searched(kept, 0, OPEN):
                    rest = folded(clause, frozenset(conjuncts(premise)))
                    yield have(premise, keeping(kept.hypotheses.__contains__, proof), have(rest, DIRECT, others))

    def _with_signs(self, sequent: Sequent) -> Plans:
        """A sum or a product of what is positive is positive, and a sum of what is nonnegative is nonnegative."""
        grounding, _ = self._groundings[sequent]
        for operation in totals_in(sequent.goal, *(fact.formula for fact in grounding.facts)):
            signs = (below(0, operation), at_most(0, operation)) if operation.sort <= REAL else ()
            if not signs or not has_unknowns(operation) or any(sign in sequent.hypotheses for sign in signs):
                continue
            index = fresh(operation.data.sort, *sequent.formulas)
            plans = (using("positivity", operation, index), termwise.nonnegative(operation, index, EASY))
            is_within_one = any(index.data[0] > x.data[0] >= "·" for x in sequent.goal.free if x not in operation.free)
            for sign, plan in zip(signs, plans[: 1 + (operation.op != "product")], strict=False):
                if not is_within_one and (proof := self.completed(sequent.to_show(sign), plan)):
                    yield have(sign, proof, OPEN)
                    return

    def _splits(self, sequent: Sequent) -> Plans:
        """Tell apart the cases in which a fact's condition holds and fails."""
        grounding, _ = self._groundings[sequent]
        conditions = (clause.args[0] for clause in grounding.open_clauses if not is_quantified(clause.args[0]))
        undecided = [each for each in dict.fromkeys(conditions) if not {each, negation(each)} & set(sequent.hypotheses)]
        yield from map(cases, undecided[:MOST_SPLITS])


def _has_a_general_premise(formula: Term) -> bool:
    return formula.op == "or" and any(map(is_quantified, formula.args[:-1]))


def _safely(plans: Plans) -> Plans:
    while (plan := attempt(SECONDS_FOR_A_REACH, partial(next, plans, None), unless=(Stuck, OutOfReach))) is not None:
        yield plan


def _relevant(grounding: Grounding) -> list[Fact]:
    """Without those that say only that a gradient exists."""
    is_about_existence = grounding.goal.op not in TESTS
    return [
        fact
        for fact in grounding.facts
        if (is_about_existence or fact.formula.op != "tends" or fact.formula.data.kind != "gradient")
    ]


def _fewest(facts: list[Fact], goal: Term) -> list[Fact]:
    """Leave out each fact that z3 does as well without."""
    for fact in reversed(facts):
        others = [other for other in facts if other is not fact]
        if (atoms_in(fact.formula) or len(fact.formula.free) > 1) and direct(
            Sequent(tuple(each.formula for each in others), goal), 0.1
        ):
            facts = others
    return facts
