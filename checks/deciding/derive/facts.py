"""Formulas that follow from a sequent's hypotheses. Each is justified only if a proof comes to use it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeAlias

from checks.deciding.prove.direct import by_algebra, direct
from checks.deciding.prove.plans import DIRECT, Plan, Stuck, by, have, keeping, using
from checks.deciding.shapes import gap, has, rational_value
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, TESTS, TRUE, conjuncts, equal, folded, negation, unequal
from checks.kernel.normal import Forms, forms_with
from checks.kernel.rules import Sequent, cited
from checks.kernel.table import PI
from checks.kernel.terms import BINDERS, INTEGER, VECTOR, Term, outer_parts, parts, total

Justification: TypeAlias = tuple[Sequence["Fact"], Plan]
Method: TypeAlias = Callable[[Sequent], Proof | None]


class Fact:
    """`justify` gives the facts that it follows from, and how; or raises Stuck. A hypothesis has none."""

    def __init__(self, formula: Term, justify: Callable[[], Justification] | None = None) -> None:
        self.formula, self._justify = formula, justify

    @cached_property
    def justification(self) -> Justification | None:
        return self._justify() if self._justify else None

    @staticmethod
    def of(formula: Term, reasons: Sequence["Fact"], plan: Plan) -> "Fact":
        return Fact(formula, lambda: (reasons, plan))

    def gives(self, formula: Term, plan: Plan = DIRECT, *others: "Fact") -> "Fact":
        return Fact.of(formula, (self, *others), plan)


def only(facts: Iterable[Fact], then: Plan) -> Plan:
    """Forget every hypothesis but these, and the plain bounds on the variables of the goal's divisors."""
    kept = {part for fact in facts for part in conjuncts(fact.formula)}

    def plan(sequent: Sequent) -> Plan:
        dividing = {x for divisor in _divisors(sequent.goal) for x in divisor.free}
        bounds = (each for each in sequent.hypotheses if is_a_plain_bound(each) and each.free <= dividing)
        return keeping(kept.union(bounds).__contains__, then)

    return plan


def is_a_plain_bound(formula: Term) -> bool:
    return formula.op in TESTS and len(formula.free) == 1 and not atoms_in(formula)


def establishing(facts: Iterable[Fact], then: Plan) -> Plan:
    """Prove the facts, and those that they follow from; and go on from these facts alone."""
    wanted = list(facts)
    ordered: dict[Term, Justification | None] = {}

    def visit(fact: Fact) -> None:
        if fact.formula not in ordered:
            for parent in fact.justification[0] if fact.justification else ():
                visit(parent)
            ordered.setdefault(fact.formula, fact.justification)
            for part in conjuncts(fact.formula):
                ordered.setdefault(part, None)

    for fact in wanted:
        visit(fact)
    plan = only(wanted, then)
    for formula, justification in reversed(ordered.items()):
        plan = have(formula, only(*justification), plan) if justification else plan
    return plan


def is_symbolic_power(part: Term) -> bool:
    return is_applied(part, "power") and bool(part.args[1].free) and rational_value(part.args[1]) is None


def is_atom(part: Term) -> bool:
    """Whether arithmetic sees nothing of it but its value."""
    return part.op == "call" or part.op in BINDERS or is_symbolic_power(part)


@lru_cache(maxsize=2**14)
def atoms_in(term: Term) -> frozenset[Term]:
    return frozenset([term]) if is_atom(term) else frozenset().union(*map(atoms_in, term.args))


@lru_cache(maxsize=2**14)
def has_vectors(term: Term) -> bool:
    return has(term, lambda part: part.sort == VECTOR)


@lru_cache(maxsize=2**14)
def has_geometry(term: Term) -> bool:
    """Whether it holds a vector outside its atoms."""
    return term.sort == VECTOR or (not is_atom(term) and any(map(has_geometry, term.args)))


@lru_cache(maxsize=2**14)
def is_analytic(term: Term) -> bool:
    """Whether it holds a gamma value or a symbolic power of π, which slow z3 down and seldom bear on anything else."""
    return has(term, lambda part: is_applied(part, "gamma") or (is_symbolic_power(part) and PI in parts(part.args[0])))


def is_quantified(formula: Term) -> bool:
    return any(part.op == "every" for part in outer_parts(formula))


class Context:
    """The facts at hand, from which side conditions are proved with as few as will do."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.facts = {fact.formula: fact for fact in facts}

    def assuming(self, formula: Term) -> "Context":
        return Context([*self.facts.values(), *map(Fact, conjuncts(formula))])

    def shown(self, formula: Term, harder: Method | None = None) -> Fact | None:
        """`harder` is tried where z3 alone fails."""
        if formula in self.facts or formula is FALSE:
            return self.facts.get(formula)
        if formula.op == "and":
            each = []
            for part in formula.args:
                if (fact := self.shown(part, harder)) is None:
                    return None
                each.append(fact)
            return Fact.of(formula, each, DIRECT)
        for part in formula.args if formula.op == "or" else ():
            if fact := self.facts.get(part):
                return fact.gives(formula, by("alternative", part))
        if negation(formula) in self.facts or not _is_of_comparisons(formula):
            return None
        for facts, method in self._tries(formula, harder):
            if proof := method(Sequent(tuple(fact.formula for fact in facts), formula)):
                return Fact.of(formula, facts, proof)
        return None

    def _tries(self, formula: Term, harder: Method | None) -> Iterator[tuple[tuple[Fact, ...], Method]]:
        selections = self._selections(formula)
        yield from ((facts, by_algebra) for facts in selections)
        is_discrete = any(part.sort == INTEGER and part.op != "number" for part in _outside_atoms(formula))
        for facts in selections:
            if is_discrete or not all(map(_is_rational, (formula, *(fact.formula for fact in facts)))):
                yield facts, direct
                if harder and facts is selections[-1]:
                    yield facts, harder

    def required(self, formula: Term) -> Fact:
        if (fact := self.shown(formula)) is None:
            raise Stuck
        return fact

    def divisors(self, formula: Term) -> list[Fact]:
        """That its divisors are not zero, without which z3 is told nothing of a comparison."""
        return list(filter(None, (self.shown(unequal(each, 0)) for each in _divisors(formula))))

    def _selections(self, formula: Term) -> list[tuple[Fact, ...]]:
        """Those about its own variables and atoms alone, then about other variables too, then about any numbers."""
        atoms = atoms_in(formula)

        def is_near(fact: Term) -> bool:
            return atoms_in(fact) <= atoms and not any(x.sort == VECTOR for x in fact.free - formula.free)

        plain = [fact for each, fact in self.facts.items() if _is_of_comparisons(each)]
        plain = plain if is_analytic(formula) else [fact for fact in plain if not is_analytic(fact.formula)]
        near = tuple(fact for fact in plain if is_near(fact.formula))
        closest = tuple(fact for fact in near if fact.formula.free <= formula.free)
        if not atoms and all(x.sort == INTEGER for x in formula.free):
            return list(dict.fromkeys([closest, near]))
        numeric = tuple(fact for fact in plain if not has_vectors(fact.formula) or is_near(fact.formula))
        if all(x.sort == INTEGER for x in (*atoms, *formula.free)):
            # The range of an index may end at an unknown size, on which facts about real values seldom bear.
            numeric = tuple(fact for fact in numeric if all(x.sort == INTEGER for x in atoms_in(fact.formula)))
        return list(dict.fromkeys([closest, near, numeric]))


def _outside_atoms(term: Term) -> list[Term]:
    return [term] if is_atom(term) else [term, *(part for each in term.args for part in _outside_atoms(each))]


def _divisors(formula: Term) -> list[Term]:
    powers = (part.args for part in outer_parts(formula) if is_applied(part, "power"))
    return [base for base, exponent in powers if exponent.op == "number" and exponent.data < 0]


@lru_cache(maxsize=2**14)
def _is_rational(term: Term) -> bool:
    """Whether it is made of atoms by the four operations, so that no fact about a function can help with it."""
    if is_atom(term) and not is_symbolic_power(term):
        return True
    is_a_whole_power = is_applied(term, "power") and term.args[1].op == "number" and term.args[1].sort == INTEGER
    is_plain = is_a_whole_power or term.op in ("number", "variable", "add", "multiply", "and", "or", *TESTS)
    return is_plain and term.sort != VECTOR and all(map(_is_rational, term.args))


@lru_cache(maxsize=2**14)
def _is_of_comparisons(formula: Term) -> bool:
    return all(map(_is_of_comparisons, formula.args)) if formula.op in ("and", "or") else formula.op in TESTS


def by_lemma(conclusion: Term, citation: tuple[object, ...], context: Context, *more: Fact) -> Fact:
    """A lemma's conclusion, or what plainly follows from it and some more facts."""

    def justify() -> Justification:
        premise = folded(cited(citation).premise)
        reason = Context([*context.facts.values(), *more]).required(premise)
        return (reason, *more, *context.divisors(conclusion)), using(*citation, premise=DIRECT)

    return Fact(conclusion, justify)


def side_conditions(comparison: Term, multiples: Sequence[tuple[Term, Fact]]) -> tuple[list[Term], Term]:
    """What must hold of the factors and denominators for a comparison to be this combination; and the identity."""
    pairs = [(factor, fact.formula) for factor, fact in multiples]
    premises = conjuncts(folded(cited(("combination", comparison, *pairs)).premise))
    identity = folded(equal(gap(comparison), total(*(factor * gap(each) for factor, each in pairs))))
    needed = [] if identity is TRUE else forms_with(_opaque(identity)).form(Forms.gap(identity))[1]
    given = {identity, *(formula for _, formula in pairs)}
    return list(dict.fromkeys([*needed, *(each for each in premises if each not in given)])), identity


def _opaque(identity: Term) -> frozenset[Term]:
    return frozenset(atom for atom in atoms_in(identity) if atom.op in ("sum", "product"))


def combined(comparison: Term, multiples: Sequence[tuple[Term, Fact]], shown: Callable[[Term], Fact]) -> Fact:
    """The comparison, as a sum of multiples of facts. `shown` proves each side condition, or raises Stuck."""

    def justify() -> Justification:
        conditions, identity = side_conditions(comparison, multiples)
        sides = list(map(shown, conditions))
        citation = ("combination", comparison, *((factor, fact.formula) for factor, fact in multiples))
        expanded = only(sides, Proof("arithmetic", (_opaque(identity), (), False)))
        return [*sides, *(fact for _, fact in multiples)], have(identity, expanded, using(*citation, premise=DIRECT))

    return Fact(folded(comparison), justify)
