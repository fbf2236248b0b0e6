"""An integrand as a linear combination of those that are known to be integrable."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from checks.deciding.derive.facts import Fact, establishing
from checks.deciding.derive.grounding import Grounding, Reach
from checks.deciding.derive.structure import assuming_premises
from checks.deciding.prove.plans import DIRECT, Plan, by, for_any, have, rewriting, using
from checks.deciding.shapes import has, in_order, operators_in, polynomial_of, variables_in
from checks.deciding.solving import simplified
from checks.kernel.formulas import at_most, converges, equal, folded, inside, is_finite_range, tends, unequal, with_body
from checks.kernel.polynomials import Monomial, Polynomial, term_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    ONE,
    ORIGIN,
    VECTOR,
    ZERO,
    Term,
    fresh,
    instance,
    node,
    opened,
    parts,
    replaced,
    total,
    variable,
)

MOST_SUBSTITUTIONS = 4

Key = TypeVar("Key")
Pointwise: TypeAlias = Callable[[Sequent], Plan]
"""The plan for a statement about every point."""


class Evaluation(NamedTuple):
    """The plan shows that the integral exists and has the value, which may be the integral itself."""

    integral: Term
    value: Term
    plan: Plan

    @property
    def formula(self) -> Term:
        return tends(self.integral, self.value)


Sums: TypeAlias = dict[Term, tuple[Sequent, Evaluation]]
"""The integrals of sums that have been worked out, each with the sequent in which it was."""


class Method(NamedTuple):
    reach: Reach
    pointwise: Pointwise
    sums: Sums


class _Row(NamedTuple):
    """An integrand by its monomials in the point, and as a sum of multiples of some integrands, by their integrals."""

    coefficients: dict[Monomial, Term]
    multiples: dict[Term, Term]

    def plus(self, factor: Term, other: "_Row") -> "_Row":
        return _Row(
            _plus(self.coefficients, factor, other.coefficients), _plus(self.multiples, factor, other.multiples)
        )


def _plus(first: dict[Key, Term], factor: Term, second: dict[Key, Term]) -> dict[Key, Term]:
    sums = dict(first)
    for key, value in second.items():
        sums[key] = simplified(sums[key] + factor * value if key in sums else factor * value)
    return {key: value for key, value in sums.items() if value not in (ZERO, ORIGIN)}


def integrals_in(*formulas: Term) -> list[Term]:
    return [operation for operation in operators_in(*formulas) if operation.op == "measured"]


def measure_of(integral: Term) -> Term:
    """The integral of 1 against the same measure, which is its mass."""
    return node("measured", ONE, *integral.args[1:], data=integral.data)


def is_integrability(formula: Term) -> bool:
    return formula.op == "tends" and formula.data.kind == "measured"


def is_about_laws(formula: Term) -> bool:
    """Whether it speaks of the chances of all events of some kind, as independence does. No search derives that."""
    return formula.op == "every" and has(formula, lambda part: part.op == "measured" and part.args[0].op == "if")


def _size(term: Term) -> tuple[int, int]:
    return len(list(parts(term))), term.key


class Integrands:
    """What a sequent says of the integrands against one measure, at one new point `x`.

    They are brought to echelon form, the simplest first, so that each other one is written in those.
    """

    def __init__(self, sequent: Sequent, wanted: Sequence[Term], method: Method, met: Collection[Term] = ()) -> None:
        """`met` are integrals that are being worked out further up, or have been, and are left alone."""
        self._sequent, self._method = sequent, method
        self.measure = measure_of(wanted[0])
        self.x = x = fresh(VECTOR, *sequent.formulas, *wanted)
        occurring = (node("=", body, body) for each in wanted for body in (each, instance(each, x)))
        self._grounding = Grounding(sequent.to_show(node("and", sequent.goal, *occurring)))
        self._grounding.extend(method.reach)
        facts = self._grounding.facts
        self.at_the_point = [fact for fact in facts if x in fact.formula.free]
        mentioned = integrals_in(*(fact.formula for fact in facts if x not in fact.formula.free))
        self.integrals = [each for each in dict.fromkeys([*wanted, *mentioned]) if measure_of(each) is self.measure]
        # No later step could put in the value of an integral that stands under a sum.
        self._as_given = self._at_its_value if met else self.as_known
        self._above = frozenset([*met, *self.integrals])
        self.known = sorted(
            filter(self._existence, self.integrals), key=lambda each: (not self.has_value(each), _size(each))
        )
        sides = (fact.formula.args for fact in self._equations())
        self._definitions = {pair[0]: pair[1] for pair in sides if _is_a_definition(pair)}
        self._evaluations: dict[Term, Evaluation] = {}
        self._pivots: dict[Monomial, _Row] = {}
        self._independent: set[Term] = set()
        self.mass = self._at_its_value(self.measure) if self.measure in self.known else None
        for equation in self._equations():
            self._enter(self._row(equation.formula.args[1] - equation.formula.args[0]))
        bodies = [instance(each, x) for each in self.integrals]
        atoms = (atom for body in bodies for monomial in self._row(body).coefficients for atom, _ in monomial)
        self._directions = in_order(atom for atom in atoms if atom.sort == VECTOR and x not in atom.free)
        self._met: set[Monomial] = set()
        if self.mass:
            self._generate(self.mass)
        self._derive_for(
            body for body, each in zip(bodies, self.integrals, strict=True) if each in wanted or each not in met
        )
        for integral in self.known:
            self._generate(self._as_given(integral))

    def integral(self, body: Term) -> Term:
        return with_body(self.measure, self.x, body)

    def evaluation(self, integral: Term) -> Evaluation | None:
        """In the simplest integrals that are known."""
        self._derive_for([instance(integral, self.x)])
        if integral in self._independent:
            return self._evaluations[integral]
        left = self._reduced(self._row(instance(integral, self.x)))
        if left.coefficients:
            return self._evaluations.get(integral)
        if multiples := [(simplified(-factor), self._evaluations[each]) for each, factor in left.multiples.items()]:
            return self._by_linearity(integral, multiples)
        zero = ORIGIN if integral.sort == VECTOR else ZERO
        return (
            self._by_linearity(integral, [(ONE, self.zero(zero))]) if integral.args[0] is not zero else self.zero(zero)
        )

    def zero(self, zero: Term = ZERO) -> Evaluation:
        return Evaluation(self.integral(zero), zero, using("zero_integrand", self.integral(zero), self.x))

    def as_known(self, integral: Term) -> Evaluation:
        return Evaluation(integral, integral, _from(self._grounding.context.facts[converges(integral)]))

    def has_value(self, integral: Term) -> bool:
        return self._at_its_value(integral).value is not integral

    def _existence(self, integral: Term) -> Fact | None:
        return self._grounding.context.facts.get(converges(integral))

    def _equations(self) -> list[Fact]:
        """Of numbers. The grounding solves those of vectors."""
        return [fact for fact in self.at_the_point if fact.formula.op == "=" and fact.formula.args[0].sort != VECTOR]

    def _at_its_value(self, integral: Term) -> Evaluation:
        """That which a fact gives it, if any."""
        for fact in self._grounding.facts:
            for side, value in (fact.formula.args, fact.formula.args[::-1]) if fact.formula.op == "=" else ():
                if side is integral and self.x not in value.free and self._is_a_value(value):
                    return Evaluation(side, value, _from(fact, self._grounding.context.facts[converges(side)]))
        return self.as_known(integral)

    def _is_a_value(self, term: Term) -> bool:
        return all(measure_of(each) is not self.measure for each in integrals_in(term))

    def _derive_for(self, bodies: Iterable[Term]) -> None:
        """Enter the finite sums in these, and their inner products with a fixed vector, where they are integrable."""
        monomials = sorted({each for body in bodies for each in self._row(body).coefficients} - self._met, key=_order)
        self._met.update(monomials)
        for evaluation in filter(None, map(self._through_a_sum, monomials)):
            self._generate(evaluation)
        products = in_order(atom for monomial in monomials for atom, _ in monomial if atom.op == "inner")
        for fixed in (side for product in products for side in product.args if self.x not in side.free):
            for integral in (each for each in self.known if each.sort == VECTOR):
                self._generate(self._through_an_inner_product(integral, fixed))

    def _generate(self, evaluation: Evaluation) -> None:
        """A number times a fixed vector is integrable too."""
        if (integral := evaluation.integral) in self._evaluations:
            return
        self._evaluations[integral], body = evaluation, instance(integral, self.x)
        if self._enter(self._row(body)._replace(multiples={integral: ONE})):
            self._independent.add(integral)
            for direction in self._directions if integral.sort != VECTOR else ():
                self._enter(self._row(body * direction)._replace(multiples={integral: direction}))

    def _row(self, body: Term) -> _Row:
        for _ in range(MOST_SUBSTITUTIONS):
            body = replaced(body, self._definitions)
        body = self._grounding.equations.solved(node("=", body, variable("\N{NULL}side", body.sort))).args[0]
        form = polynomial_of(body)
        coefficients: dict[Monomial, Polynomial] = {}
        for monomial, value in ({frozenset([(body, 1)]): ONE.data} if form is None else form).items():
            moving = frozenset(power for power in monomial if self.x in power[0].free or power[0].sort == VECTOR)
            coefficients.setdefault(moving, {})[monomial - moving] = value
        return _Row({moving: term_of(factor) for moving, factor in coefficients.items()}, {})

    def _reduced(self, row: _Row) -> _Row:
        for pivot, its_row in self._pivots.items():
            if pivot in row.coefficients:
                row = row.plus(-row.coefficients[pivot], its_row)
        return row

    def _enter(self, row: _Row) -> bool:
        """Whether it is no combination of the earlier ones."""
        row = self._reduced(row)
        by_size = sorted(row.coefficients, key=_order, reverse=True)
        for pivot in sorted(by_size, key=lambda monomial: row.coefficients[monomial].op != "number"):
            if (factor := row.coefficients[pivot]).op == "number" or self._grounding.context.shown(unequal(factor, 0)):
                self._pivots[pivot] = _Row({}, {}).plus(1 / factor, row)
                break
        return bool(row.coefficients)

    def _by_linearity(self, integral: Term, multiples: Sequence[tuple[Term, Evaluation]]) -> Evaluation:
        bodies = [(factor, instance(each.integral, self.x)) for factor, each in multiples]
        values = _values(each for _, each in multiples)
        combination = total(*(factor * each.integral for factor, each in multiples))
        concluded = have(tends(integral, combination), DIRECT, _with_values(values))
        plan = using("linearity", integral, self.x, *bodies, premise=self._method.pointwise, then=concluded)
        return Evaluation(integral, replaced(combination, values), given((each for _, each in multiples), plan))

    def _through_an_inner_product(self, integral: Term, fixed: Term) -> Evaluation:
        product = self.integral(node("inner", instance(integral, self.x), fixed))
        plan: Plan = using("inner_of_integral", integral, self.x, fixed, premise=self.as_known(integral).plan)
        known = self._as_given(integral)
        plan = given(
            [known], have(tends(product, node("inner", integral, fixed)), plan, _with_values(_values([known])))
        )
        return Evaluation(product, node("inner", known.value, fixed), plan)

    def _through_a_sum(self, monomial: Monomial) -> Evaluation | None:
        """The monomial as one sum, if each term of that is integrable."""
        sums = [power for power in monomial if self._is_a_sum(power[0]) and power[1] >= 1]
        if not sums:
            return None
        operation, exponent = min(sums, key=lambda power: power[0].key)
        rest = term_of({monomial - {(operation, exponent)}: ONE.data}) * operation ** int(exponent - 1)
        index, term = opened(operation, *self._sequent.formulas, *self.integrals, self.x)
        integral = self.integral(with_body(operation, index, rest * term))
        earlier = self._method.sums.get(integral)
        if earlier and _is_extended_by(earlier[0], self._sequent):
            return earlier[1]
        if evaluation := self._term_by_term(integral, index):
            self._method.sums[integral] = self._sequent, evaluation
        return evaluation

    def _term_by_term(self, integral: Term, index: Term) -> Evaluation | None:
        operation = instance(integral, self.x)
        within = self._sequent.assuming(at_most(operation.args[1], index), at_most(index, operation.args[2]))
        each = self.integral(instance(operation, index))
        of_a_term = Integrands(within.to_show(converges(each)), [each], self._method, self._above).evaluation(each)
        if of_a_term is None:
            return None
        exchanged, value = (with_body(operation, index, body) for body in (each, of_a_term.value))
        general = folded(inside(operation, index, of_a_term.formula))
        at_each_index = for_any(lambda place: by("instantiate", general, place, then=DIRECT))
        plan: Plan = DIRECT
        if value is not exchanged:
            rewritten = _with_values({exchanged: value})
            plan = using("same_body", exchanged, index, of_a_term.value, premise=at_each_index, then=rewritten)
        plan = using("integral_of_sum", integral, self.x, premise=at_each_index, then=plan)
        return Evaluation(
            integral, value, have(general, by("introduce", index, then=assuming_premises(of_a_term.plan)), plan)
        )

    def _is_a_sum(self, atom: Term) -> bool:
        is_finite = atom.op == "sum" and is_finite_range(atom)
        return is_finite and self.x in atom.free and all(self.x not in end.free for end in atom.args[1:])


def given(evaluations: Iterable[Evaluation], then: Plan) -> Plan:
    for evaluation in evaluations:
        then = have(evaluation.formula, evaluation.plan, then)
    return then


def _is_extended_by(earlier: Sequent, later: Sequent) -> bool:
    """So that a plan for the one serves the other: its hypotheses are there, and its new variables are still new."""
    has_no_more_variables = set(variables_in(*later.formulas)) <= set(variables_in(*earlier.formulas))
    return has_no_more_variables and set(earlier.hypotheses) <= set(later.hypotheses)


def _from(*facts: Fact) -> Plan:
    return lambda _: establishing(facts, DIRECT)


def _values(evaluations: Iterable[Evaluation]) -> dict[Term, Term]:
    return {each.integral: each.value for each in evaluations if each.value is not each.integral}


def _with_values(values: dict[Term, Term]) -> Plan:
    """The goal is a hypothesis, once these are put in."""
    return rewriting((equal(*pair) for pair in values.items()), DIRECT, DIRECT) if values else DIRECT


def _is_a_definition(sides: tuple[Term, ...]) -> bool:
    return sides[0].op == "call" and sides[0] not in parts(sides[1])


def _order(monomial: Monomial) -> tuple[int, int]:
    return _size(term_of({monomial: ONE.data}))
