"""Equations, solved for some of their atoms: linear ones between vectors, and those that define numbers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache, reduce

from checks.deciding.derive.facts import Context, Fact, atoms_in, combined, establishing, has_vectors, is_atom
from checks.deciding.prove.plans import DIRECT, Plan, Step, by, have
from checks.deciding.shapes import gap, in_order, polynomial_of
from checks.deciding.solving import simplified
from checks.kernel.formulas import folded, unequal
from checks.kernel.polynomials import Polynomial, term_of
from checks.kernel.terms import (
    INTEGER,
    ONE,
    ORIGIN,
    VECTOR,
    ZERO,
    Term,
    node,
    parts,
    rebuilt,
    replaced,
    total,
    variable,
)


class Names:
    """A variable for each atom, so that algebra does not look inside it."""

    def __init__(self) -> None:
        self.meanings: dict[Term, Term] = {}
        self._names: dict[Term, Term] = {}
        self._named: dict[Term, Term] = {}

    def name(self, atom: Term) -> Term:
        if atom not in self._names:
            self._names[atom] = variable(f"\N{NULL}atom {len(self._names)}", atom.sort)
            self.meanings[self._names[atom]] = atom
        return self._names[atom]

    def named(self, term: Term) -> Term:
        if term not in self._named:
            if term.sort <= VECTOR and (is_atom(term) or (term.op == "if" and term.sort == VECTOR)):
                self._named[term] = self.name(term)
            else:
                is_open = term.args and not is_atom(term)
                self._named[term] = node(term.op, *map(self.named, term.args), data=term.data) if is_open else term
        return self._named[term]

    def meant(self, term: Term) -> Term:
        return rebuilt(term, lambda part, _: self.meanings.get(part))


@lru_cache(maxsize=2**14)
def components(vector: Term) -> dict[Term, Term]:
    """The factor of each vector atom in a linear combination."""
    factors: dict[Term, Polynomial] = {}
    for monomial, value in (polynomial_of(vector) or {}).items():
        direction = next(atom for atom, _ in monomial if atom.sort == VECTOR)
        factors.setdefault(direction, {})[monomial - {(direction, 1)}] = value
    found = {direction: simplified(term_of(factors[direction])) for direction in sorted(factors, key=lambda x: x.key)}
    return {direction: factor for direction, factor in found.items() if factor is not ZERO}


def _collected(vector: Term) -> Term:
    return total(ORIGIN, *(factor * direction for direction, factor in components(vector).items()))


@dataclass(frozen=True)
class _Row:
    """A vector that is zero, as a sum of multiples of the gaps of some equations."""

    vector: Term
    multiples: dict[Fact, Term]

    def plus(self, factor: Term, other: "_Row") -> "_Row":
        facts = dict.fromkeys([*self.multiples, *other.multiples])
        added = {
            fact: simplified(self.multiples.get(fact, ZERO) + factor * other.multiples.get(fact, ZERO))
            for fact in facts
        }
        return _Row(_collected(self.vector + factor * other.vector), added)


class Elimination(ABC):
    """Puts values for some atoms and variables, its pivots, wherever they are not inside an atom."""

    names: Names

    @abstractmethod
    def _values(self, named: Term) -> dict[Term, Term]:
        """Of the pivots that occur, in names."""

    @abstractmethod
    def _equalities(self, formula: Term) -> list[Fact]:
        """Each pivot that occurs, equal to its value."""

    def within(self, term: Term) -> Term:
        named = self.names.named(term)
        return self.names.meant(replaced(named, values)) if (values := self._values(named)) else term

    def solved(self, formula: Term) -> Term:
        return folded(self.within(formula))

    def _rewriting(self, formula: Term) -> tuple[list[Fact], Plan]:
        """The facts and the plan that turn a hypothesis or a goal into its solved form."""
        facts = self._equalities(formula)
        pivots = {fact.formula.args[0] for fact in facts}
        # An atom that is rewritten to itself keeps what is inside it.
        atoms = in_order(atoms_in(formula).union(*(atoms_in(fact.formula) for fact in facts)))
        kept = [node("=", x, x) for x in atoms if x not in pivots and x.sort <= VECTOR and pivots & set(parts(x))]
        plans: tuple[Plan, ...] = (*[DIRECT] * len(facts), *[by("propagate")] * len(kept), DIRECT)
        return facts, Step("rewrite", (*(fact.formula for fact in facts), *kept), plans)

    def solved_fact(self, fact: Fact) -> Fact:
        if (formula := self.solved(fact.formula)) is fact.formula:
            return fact

        def justify() -> tuple[list[Fact], Plan]:
            facts, plan = self._rewriting(fact.formula)
            return [fact, *facts], plan

        return Fact(formula, justify)

    def unsolved_fact(self, formula: Term, solved: Fact) -> Fact:
        if solved.formula is formula:
            return solved
        facts, plan = self._rewriting(formula)
        return solved.gives(formula, plan, *facts)

    def from_the_solved_form(self, goal: Term, plan: Plan) -> Plan:
        """A plan for the goal, given one for its solved form."""
        if (solved := self.solved(goal)) is goal:
            return plan
        facts, rewriting = self._rewriting(goal)
        return have(solved, plan, establishing([Fact(solved), *facts], rewriting))


class Equations(Elimination):
    """Each row has one pivot, with the factor −1, that is in no other row.

    All are written in names, and with its value for each number that has a definition.
    """

    def __init__(self, context: Context) -> None:
        self.names, self._context = Names(), context
        self._definitions: list[Definition] = []
        self._of_vectors: list[Fact] = []
        self._rows: dict[Term, _Row] = {}
        self._keys: dict[Term, Term] = {}

    @property
    def count(self) -> int:
        return len(self._rows) + len(self._definitions)

    def add(self, equation: Fact) -> None:
        """Of numbers or of vectors."""
        if equation.formula.args[0].sort == VECTOR:
            self._of_vectors.append(equation)
            self._add_row(self._by_the_definitions(equation))
        elif not has_vectors(equation.formula):
            equation = self._by_the_definitions(equation)
            if Definition.is_one(equation.formula, self.names):
                self._definitions.append(Definition(equation, self.names))
                self._rows, self._keys = {}, {}
                for each in self._of_vectors:
                    self._add_row(self._by_the_definitions(each))

    def _by_the_definitions(self, fact: Fact) -> Fact:
        for definition in self._definitions:
            fact = definition.solved_fact(fact)
        return fact

    def _add_row(self, equation: Fact) -> None:
        if equation.formula.op != "=":
            return
        row = self._reduced(_Row(self.names.named(gap(equation.formula)), {equation: ONE}))
        factors, left = components(row.vector), self.names.named(equation.formula.args[0])
        for pivot in sorted(factors, key=lambda atom: (factors[atom].op != "number", atom not in left.free)):
            if self._context.shown(unequal(self.names.meant(factors[pivot]), 0)):
                row = _Row(ORIGIN, {}).plus(-1 / factors[pivot], row)
                for other, its in self._rows.items():
                    if pivot in its.vector.free:
                        self._rows[other] = its.plus(components(its.vector).get(pivot, ZERO), row)
                self._rows[pivot] = row
                self._keys.clear()
                return

    def _reduced(self, row: _Row) -> _Row:
        for pivot, factor in components(row.vector).items():
            row = row.plus(factor, self._rows[pivot]) if pivot in self._rows else row
        return row

    def _values(self, named: Term) -> dict[Term, Term]:
        return {pivot: _collected(row.vector + pivot) for pivot, row in self._rows.items() if pivot in named.free}

    def key(self, term: Term) -> Term:
        """The same for two numbers or vectors that the equations make equal."""
        if term not in self._keys:
            defined = reduce(lambda each, definition: definition.within(each), self._definitions, term)
            named = self.names.named(defined)
            solved = replaced(named, self._values(named))
            self._keys[term] = _collected(solved) if term.sort == VECTOR else simplified(solved)
        return self._keys[term]

    def equality(self, first: Term, second: Term) -> Fact:
        """Of two vectors with the same key."""
        stages = [node("=", first, second)]
        for definition in self._definitions:
            stages.append(definition.within(stages[-1]))
        fact = self._by_the_rows(*stages.pop().args)
        for definition, stage in zip(reversed(self._definitions), reversed(stages), strict=True):
            fact = definition.unsolved_fact(folded(stage), fact)
        return fact

    def _by_the_rows(self, first: Term, second: Term) -> Fact:
        multiples = self._reduced(_Row(self.names.named(first - second), {})).multiples
        listed = [(self.names.meant(factor), fact) for fact, factor in multiples.items() if factor is not ZERO]
        equation = node("=", first, second)
        if not listed:
            return Fact(folded(equation), lambda: (self._context.divisors(equation), DIRECT))
        return combined(equation, listed, self._context.required)

    def _equalities(self, formula: Term) -> list[Fact]:
        values = self._values(self.names.named(formula))
        return [self._by_the_rows(self.names.meant(pivot), self.names.meant(value)) for pivot, value in values.items()]


class Definition(Elimination):
    """An equation that gives a number as a rational function of others, such as a step size."""

    def __init__(self, equation: Fact, names: Names) -> None:
        self.names, self._equation = names, equation

    @staticmethod
    def is_one(formula: Term, names: Names) -> bool:
        if formula.op != "=" or has_vectors(formula):
            return False
        pivot, value = map(names.named, formula.args)
        is_rational = all(
            part.op in ("number", "variable", "add", "multiply")
            or (part.data == "power" and part.args[1].sort == INTEGER)
            for part in parts(value)
        )
        return pivot.op == "variable" and pivot not in value.free and is_rational

    def _values(self, named: Term) -> dict[Term, Term]:
        pivot, value = map(self.names.named, self._equation.formula.args)
        return {pivot: value} if pivot in named.free else {}

    def _equalities(self, formula: Term) -> list[Fact]:
        return [self._equation] if self._values(self.names.named(formula)) else []
