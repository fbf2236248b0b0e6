"""Taking the facts about all values at the terms that occur, and at their neighbours."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, islice, product
from math import inf
from typing import NamedTuple

from checks.deciding.derive.equations import Equations, components
from checks.deciding.derive.facts import Context, Fact, atoms_in, by_lemma, is_quantified
from checks.deciding.derive.gradients import quadratic_gradients
from checks.deciding.derive.matching import Rule, Values, applications, arguments, head
from checks.deciding.derive.powers import power_relations
from checks.deciding.derive.totals import finiteness, relations
from checks.deciding.prove.plans import DIRECT, Plan, Step, by
from checks.deciding.shapes import gap, has_unknowns, polynomial_of, variables_in
from checks.deciding.solving import simplified
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, TESTS, TRUE, all_of, any_of, compared, folded, negation
from checks.kernel.rules import Sequent, cited
from checks.kernel.terms import BINDERS, INTEGER, ONE, REAL, VECTOR, ZERO, Term, instance, outer_parts, parts, replaced

MOST_ROUNDS = 8
MOST_POINTS_MIXED = 7
MOST_INSTANCES = 400
"""Of one fact."""


class Reach(NamedTuple):
    """How many steps an index or a point may lie from those that occur, and whether to try the goal's vectors too.

    Facts about pairs of vectors have many instances, which would bury an author's own steps, so at first they wait.
    """

    steps: int
    is_wide: bool = False
    most_vectors: float = inf


NEAR = (Reach(0, most_vectors=1), Reach(0), Reach(1, most_vectors=0), Reach(1))
FAR = (Reach(1, is_wide=True), Reach(2, is_wide=True))

_SOURCES = (relations, finiteness, power_relations, quadratic_gradients)
"""Each gives what the kernel knows of some of the terms that occur."""


@lru_cache(maxsize=2**14)
def untidy_indices(formula: Term) -> dict[Term, Term]:
    """Such as k + 1 − 1, each with its normal form."""
    indices = (x for part in applications(formula) for x in arguments(part) if x.sort == INTEGER)
    plain = (x for x in indices if all(part.op in ("number", "variable", "add", "multiply") for part in parts(x)))
    return {index: simplified(index) for index in plain if simplified(index) is not index}


def tidying(indices: Iterable[Term], then: Plan) -> Plan:
    return Step("normalise", (frozenset(), *indices), (DIRECT, then))


def _is_simple(point: Term) -> bool:
    """A named vector, or an entry of a sequence."""
    return not point.args or (point.op == "call" and all(x.sort != VECTOR for x in point.args))


class Grounding:
    """What follows from a sequent's hypotheses at the terms within some reach. The reach may be extended."""

    def __init__(self, sequent: Sequent) -> None:
        self.goal, self.context = sequent.goal, Context()
        self.equations = Equations(self.context)
        self.open_clauses: dict[Term, Fact] = {}
        """The disjunctions that are not settled."""
        self._rules: list[Rule] = []
        self._conditions = {part for each in sequent.hypotheses if each.op == "or" for part in each.args}
        self._present: dict[tuple[object, ...], dict[Term, None]] = {}
        self._distances: dict[Term, int] = {}
        self._distance_of: dict[Fact, int] = {}
        self._taken: set[tuple[object, ...]] = set()
        self._last_states: dict[Rule, tuple[object, ...]] = {}
        """What each rule had to go on when it was last instantiated."""
        self._compounds: list[Term] = []
        self._unsolved: list[Fact] = []
        self._note(sequent.goal, 0)
        self._goals_vectors = [x for x in outer_parts(sequent.goal) if x.sort == VECTOR and _is_simple(x)]
        stated = (part for each in sequent.formulas if not is_quantified(each) for part in applications(each))
        self._stated_geometry: dict[tuple[object, ...], dict[Term, None]] = {
            ("inner", None, 2): {},
            ("norm", None, 1): {},
        }
        """Only these are matched, since each instance brings new inner products."""
        for part in (each for each in stated if each.op in ("inner", "norm") and not each.loose):
            self._stated_geometry[head(part)][part] = None
        for hypothesis in sequent.hypotheses:
            self._add(Fact(hypothesis), 0)

    @property
    def facts(self) -> list[Fact]:
        """Those with no quantifier, and of the disjunctions only the open ones."""
        listed = (fact for each, fact in self.context.facts.items() if each.op != "or" or each in self.open_clauses)
        return [fact for fact in listed if not is_quantified(fact.formula)]

    def extend(self, reach: Reach) -> None:
        for _ in range(MOST_ROUNDS):
            size = len(self.context.facts)
            self._settle()
            if self.goal in self.context.facts or FALSE in self.context.facts:
                return
            for rule in list(self._rules):
                state = (
                    reach,
                    len(self._compounds),
                    self.equations.count,
                    *(len(self._present.get(head(each), ())) for each in rule.patterns),
                )
                if rule.vectors <= reach.most_vectors and self._last_states.get(rule) != state:
                    self._last_states[rule] = state
                    self._instantiate(rule, reach)
            if len(self.context.facts) == size:
                return
        self._settle()

    def _add(self, fact: Fact, distance: int) -> None:
        formula = fact.formula
        if formula is TRUE or formula in self.context.facts or _is_an_identity(self.equations.names.named(formula)):
            return
        if untidy := untidy_indices(formula):
            self._add(fact.gives(folded(replaced(formula, untidy)), tidying(untidy, DIRECT)), distance)
            return
        if formula.op == "and":
            for part in formula.args:
                self._add(fact.gives(part), distance)
            return
        self.context.facts[formula], self._distance_of[fact] = fact, distance
        if formula.op == "or" and formula is not FALSE:
            self.open_clauses[formula] = fact
            # What its conditions speak of may let another fact meet them.
            self._note(all_of(*(part for part in formula.args[:-1] if not is_quantified(part))), distance)
            return
        self._note(formula, distance)
        if formula.op == "every":
            self._add_rule(fact)
        elif formula.op == "=":
            self._unsolved.append(fact)
            self._compounds += (side for side in formula.args if side.op == "add" and side.sort == VECTOR)
        elif formula.op in ("<", "<=") and is_applied(formula.args[0], "abs"):
            for sign in (1, -1):
                self._add(fact.gives(compared(formula.op, sign * formula.args[0].args[0], formula.args[1])), distance)

    def _add_rule(self, fact: Fact) -> None:
        # A plain statement that was proved as a premise has done its work, and its instances would only be noise.
        if has_unknowns(fact.formula) or negation(fact.formula) not in self._conditions:
            self._rules.append(Rule(fact))

    def _note(self, formula: Term, distance: int) -> None:
        for application in (each for each in applications(formula) if not each.loose):
            self._present.setdefault(head(application), {})[application] = None
            for argument in arguments(application):
                if argument not in self._distances:
                    self._distances[argument] = distance
                    if argument.sort == VECTOR and not _is_simple(argument):
                        self._compounds.append(argument)

    def _settle(self) -> None:
        """Draw what follows with no new instance."""
        size = -1
        while size != len(self.context.facts):
            size = len(self.context.facts)
            for clause in list(self.open_clauses.values()):
                self._detach(clause)
            while self._unsolved:
                self.equations.add(self._unsolved.pop(0))
            present = [application for each in self._present.values() for application in each]
            drawn = [fact for source in _SOURCES for fact in source(present, self.context)]
            for fact in (*drawn, *self._congruences(present)):
                self._add(fact, self._farthest(fact.formula))

    def _farthest(self, formula: Term) -> int:
        return max((self._distances.get(x, 0) for part in applications(formula) for x in arguments(part)), default=0)

    def _detach(self, clause: Fact) -> None:
        """Strike out the alternatives that fail."""
        *conditions, last = clause.formula.args
        # Such as that a power or a gamma value is defined, where its argument is positive.
        if (
            conditions[0].op == "<"
            and conditions[0].args[0] is ZERO
            and _is_a_domain(clause.formula)
            and self.context.shown(conditions[0])
        ):
            del self.open_clauses[clause.formula]
            return
        denials = {part: self.context.shown(negation(part)) for part in conditions}
        if negation(last) in self.context.facts:
            denials[last] = self.context.facts[negation(last)]
        left = [part for part in clause.formula.args if not denials.get(part)]
        is_idle = any(
            part in self.context.facts or (part is not last and _is_of_indices(part) and self.context.shown(part))
            for part in left
        )
        if is_idle or len(left) < len(clause.formula.args):
            del self.open_clauses[clause.formula]
        if not is_idle and len(left) < len(clause.formula.args):
            struck = [fact for fact in denials.values() if fact]
            self._add(clause.gives(any_of(*left), DIRECT, *struck), self._distance_of[clause])

    def _congruences(self, present: list[Term]) -> Iterator[Fact]:
        """An unknown function has one value at points that the equations make equal."""
        tends = [part for part in outer_parts(self.goal, *self.context.facts) if part.op == "tends"]
        alike: dict[tuple[object, ...], Term] = {}
        for term in dict.fromkeys([*present, *tends]):
            if term.op == "call" or (term.op in BINDERS and len(arguments(term)) == len(term.args) - 1):
                key = (
                    head(term),
                    term.args[0] if term.op != "call" else None,
                    *map(self.equations.key, arguments(term)),
                )
                if (first := alike.setdefault(key, term)) is not term and (first, term) not in self._taken:
                    self._taken.add((first, term))
                    yield self._congruence(term, first)

    def _congruence(self, first: Term, second: Term) -> Fact:
        pairs = zip(arguments(first), arguments(second), strict=True)
        equalities = [self.equations.equality(a, b) for a, b in pairs if a is not b and a.sort == VECTOR]
        citation = ("congruence", first, second)
        return by_lemma(folded(cited(citation).conclusion), citation, self.context, *equalities)

    def _instantiate(self, rule: Rule, reach: Reach) -> None:
        points = {self.equations.key(x): distance for x, distance in reversed(self._distances.items())}
        assignments = ((values, reach.steps) for values in self._assignments(rule, reach))
        decompositions = ((values, -1) for values in (*self._decompositions(rule), *self._mixtures(rule)))
        for values, newest in islice((*assignments, *decompositions), MOST_INSTANCES):
            if (rule, *values.values()) in self._taken or rule.mixes_a_point_with_itself(values):
                continue
            distance, is_new = self._distance(rule, values, points)
            if is_new:
                distance += 1
            if distance <= reach.steps and not (is_new and newest < 0):
                self._taken.add((rule, *values.values()))
                formula = rule.fact.formula
                for value in values.values():
                    formula = instance(formula, value)
                plan = by("instantiate", rule.fact.formula, *values.values(), then=DIRECT)
                self._add(rule.fact.gives(folded(formula), plan), distance)

    def _distance(self, rule: Rule, values: Values, points: dict[Term, int]) -> tuple[int, bool]:
        """How far the instance's indices and points lie from those that occur, and whether one of them is new."""
        known, is_new = [self._distance_of[rule.fact]], False
        for pattern in rule.arguments:
            argument = _tidily(pattern, tuple((x, value) for x, value in values.items() if x in pattern.free))
            if (distance := points.get(self.equations.key(argument))) is not None:
                known.append(distance)
            else:
                # Only a fact about all vectors could make ever longer expressions of them.
                is_new |= argument.sort != VECTOR or (rule.vectors > 0 and not _is_simple(argument))
        of_points = sum(self._farthest(value) for value in set(values.values()) if value.sort == VECTOR)
        return max(*known, of_points), is_new

    def _assignments(self, rule: Rule, reach: Reach) -> Iterator[Values]:
        pools: dict[Term, dict[Term, Term]] = {x: {} for x in rule.variables}
        for values in rule.matches(self._present | self._stated_geometry):
            for x, value in values.items():
                pools[x].setdefault(self.equations.key(value), value)
        for x, pool in pools.items():
            if reach.is_wide or x.sort == INTEGER or (not pool and x.sort == VECTOR):
                for value in self._goals_vectors if x.sort == VECTOR else self._goals_numbers(x):
                    pool.setdefault(self.equations.key(value), value)
        for chosen in islice(product(*(pool.values() for pool in pools.values())), MOST_INSTANCES):
            yield dict(zip(rule.variables, chosen, strict=True))

    def _goals_numbers(self, x: Term) -> list[Term]:
        return [
            each
            for each in variables_in(self.goal)
            if each.sort == x.sort == INTEGER or (x.sort == REAL == each.sort and each.data[0].count("\N{NULL}"))
        ]

    def _decompositions(self, rule: Rule) -> Iterator[Values]:
        """For a fact about a point such as (1 − t)x + ty: the vectors and the factors of a combination that occurs."""
        if not any(
            x.sort == VECTOR and len(x.free & set(rule.variables)) > 1 and not _is_simple(x) for x in rule.arguments
        ):
            return
        names = self.equations.names
        for compound in dict.fromkeys(self._compounds):
            factors = components(names.named(compound))
            pools = {VECTOR: list(map(names.meant, factors)), REAL: list(map(names.meant, factors.values()))}
            pools[INTEGER] = [x for x in self._distances if x.sort == INTEGER and x in parts(compound)]
            for chosen in product(*(pools[x.sort] for x in rule.variables)) if len(factors) <= 3 else ():
                if len(set(vectors := [x for x in chosen if x.sort == VECTOR])) == len(vectors):
                    yield dict(zip(rule.variables, chosen, strict=True))

    def _mixtures(self, rule: Rule) -> Iterator[Values]:
        """For a fact about a point such as (1 − t)x + ty: two points that occur, and the t that gives a third."""
        if sorted(x.sort for x in rule.variables) != [REAL, VECTOR, VECTOR]:
            return
        share, first, second = sorted(rule.variables, key=lambda x: x.sort)
        key, meant = self.equations.key, self.equations.names.meant
        for pattern in (each for each in rule.patterns if each.op == "call" and {share, first, second} <= each.free):
            present = (x for each in self._present.get(head(pattern), ()) for x in each.args if x.sort == VECTOR)
            points = list({key(x): x for x in present}.values())[:MOST_POINTS_MIXED]
            for mixed in (x for x in pattern.args if x.sort == VECTOR and share in x.free):
                for one, other in combinations(points, 2):
                    start, stop = (
                        key(_tidily(mixed, ((first, one), (second, other), (share, t)))) for t in (ZERO, ONE)
                    )
                    for point in (x for x in points if x is not one and x is not other):
                        if (ratio := _ratio(key(point) - start, stop - start)) is not None:
                            values = {first: one, second: other, share: meant(ratio)}
                            yield {x: values[x] for x in rule.variables}


@lru_cache(maxsize=2**14)
def _tidily(pattern: Term, values: tuple[tuple[Term, Term], ...]) -> Term:
    term = replaced(pattern, dict(values))
    return replaced(term, untidy_indices(term))


@lru_cache(maxsize=2**14)
def _ratio(vector: Term, unit: Term) -> Term | None:
    """The multiple that one linear combination is of another."""
    tops, bottoms = components(vector), components(unit)
    ratios = {simplified(tops[x] / bottoms[x]) for x in tops} if tops.keys() == bottoms.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def _is_an_identity(formula: Term) -> bool:
    return formula.op in ("<=", "=") and polynomial_of(gap(formula)) == {}


def _is_a_domain(clause: Term) -> bool:
    return not atoms_in(clause) and any(is_applied(part, "floor") for part in parts(clause))


def _is_of_indices(formula: Term) -> bool:
    return formula.op in TESTS and all(part.sort == INTEGER and part.op != "call" for part in parts(*formula.args))
