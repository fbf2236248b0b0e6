"""The normal form of a term, with the conditions under which the two are equal."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, islice, permutations, product
from typing import TypeAlias, TypeVar

from flint import fmpq

from checks.kernel import polynomials
from checks.kernel.algebra import HIGHEST_EXPANDED_POWER, Algebra, is_applied
from checks.kernel.formulas import (
    FALSE,
    TESTS,
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    choice,
    compared,
    implies,
    is_finite_range,
    negation,
    throughout,
)
from checks.kernel.polynomials import UNIT, Monomial, Polynomial, added, constant, constant_of, of_atom, scaled, term_of
from checks.kernel.table import HALF, PI, cos, floor, gamma, row_of, sin, sqrt
from checks.kernel.terms import (
    INTEGER,
    ONE,
    VECTOR,
    ZERO,
    Term,
    apply,
    bind,
    fresh,
    instance,
    node,
    number,
    opened,
    replaced,
)

MOST_TERMS_WRITTEN_OUT = 64
MOST_ORDERS_TRIED = 720
MOST_TURNS = 8

Result = TypeVar("Result")
Range: TypeAlias = tuple[Term, Term, Term]

# The sine and cosine of π over each of these numbers.
_SPECIAL_ANGLES = {
    1: (ZERO, -ONE),
    2: (ONE, ZERO),
    3: (sqrt(3) / 2, HALF),
    4: (sqrt(2) / 2, sqrt(2) / 2),
    6: (HALF, sqrt(3) / 2),
}


class Forms(Algebra):
    """A hint may also be gamma(u), to which gamma(u + 1), gamma(u + 2) and so on are then brought down.

    Or it may be a sum or product, which is then left as it is.
    """

    def __init__(self, hints: frozenset[Term]) -> None:
        super().__init__(hints)
        self._known: dict[Term, tuple[Polynomial, tuple[Term, ...]]] = {}

    def apart(self, work: Callable[[], Result]) -> tuple[Result, tuple[Term, ...]]:
        """What the work returns, and the conditions that it needed."""
        outer, self._conditions = self._conditions, {}
        try:
            return work(), tuple(self._conditions)
        finally:
            self._conditions = outer

    def form(self, term: Term) -> tuple[Polynomial, tuple[Term, ...]]:
        if term not in self._known:
            self._known[term] = self.apart(lambda: self._computed(term))
        return self._known[term]

    def of(self, term: Term) -> Polynomial:
        polynomial, conditions = self.form(term)
        self.need(*conditions)
        return polynomial

    def term(self, term: Term) -> Term:
        """The normal form as a term, in lowest terms."""
        return term_of(self.canonical(self.of(term)), term.sort)

    def formula(self, formula: Term) -> Term:
        """The formula with each comparison made one of a normal form with zero."""
        if formula.op in ("and", "or"):
            return (all_of if formula.op == "and" else any_of)(*map(self.formula, formula.args))
        if formula.op == "not":
            return negation(self.formula(formula.args[0]))
        if formula.op == "call":
            return node("call", *map(self.term, formula.args), data=formula.data)
        if formula.op not in TESTS:
            return formula
        gap = self.canonical(self.of(self.gap(formula)))
        lead = polynomials.leading_coefficient(gap) if gap else fmpq(1)
        return compared(formula.op, 0, term_of(scaled(gap, 1 / (lead if formula.op in ("=", "!=") else abs(lead)))))

    @staticmethod
    def gap(comparison: Term) -> Term:
        """What 0 stands in this relation to."""
        difference = comparison.args[1] - comparison.args[0]
        return node("inner", difference, difference) if difference.sort == VECTOR else difference

    def _computed(self, term: Term) -> Polynomial:
        if term.op in ("number", "origin"):
            return constant(term.data or 0)
        if term.op in ("add", "multiply"):
            forms = [self.of(part) for part in term.args]
            return added(forms) if term.op == "add" else self.times(*forms)
        if term.op == "apply":
            return self._power(*term.args) if term.data == "power" else self._applied(term)
        if term.op == "call":
            return of_atom(node("call", *map(self.term, term.args), data=term.data))
        if term.op == "gradient":
            return of_atom(node("gradient", term.args[0], self.term(term.args[1]), data=term.data))
        if term.op == "if":
            return self._choice(*term.args)
        if term.op in ("inner", "norm"):
            inner = self._inner(term.args[0], term.args[-1])
            return (
                inner if term.op == "inner" else self.size_to(*self.factors(inner), polynomials.as_exponent(HALF.data))
            )
        return self._finite_range(term) if is_finite_range(term) and term not in self.hints else of_atom(term)

    def _power(self, base: Term, exponent: Term) -> Polynomial:
        if base.op == "norm" and exponent is number(2):
            return self._inner(*base.args, *base.args)
        form, order = self.of(base), constant_of(self.of(exponent))
        if order is not None and order.q == 1 and (len(form) == 1 or abs(order) <= HIGHEST_EXPANDED_POWER):
            return self.power(form, int(order))
        content, factors = self.factors(form)
        if order is not None and order.q > 1:
            if self.sign_of_product(content, factors, strictly=False) != 1:
                self.need(at_most(0, base))
            return self.size_to(content, factors, polynomials.as_exponent(order))
        # The hints that this asks for are needed only if they settle the sign.
        sign, conditions = self.apart(lambda: self.sign_of_product(content, factors, strictly=True))
        if sign != 1:
            return of_atom(apply("power", self.term(base), self.term(exponent)))
        self.need(*conditions)
        return self.exponential(self.times(self.of(exponent), self.of(apply("log", base))))

    def _applied(self, term: Term) -> Polynomial:
        function, row = term.data, row_of(term.data)
        forms = [self.of(part) for part in term.args]
        numbers = [constant_of(form) for form in forms]
        if row.exact and None not in numbers and (value := row.exact(*numbers)) is not None:
            return constant(value)
        if row.definition:
            self.need(row.domain(*term.args))
            return self.of(row.definition(*term.args))
        special: dict[str, Callable[[Polynomial], Polynomial]] = {
            "exp": self.exponential,
            "log": lambda form: self._log(term.args[0], form),
            "abs": lambda form: self.size_to(*self.factors(form), 1),
            "sin": lambda form: self._rotation(form)[0],
            "cos": lambda form: self._rotation(form)[1],
            "floor": self._floor,
            "gamma": self._gamma,
        }
        if function in special:
            return special[function](forms[0])
        forms = [self.canonical(form) for form in forms]
        if row.is_odd and not forms[0]:
            return {}
        sign = -1 if row.is_odd and polynomials.leading_coefficient(forms[0]) < 0 else 1
        return scaled(of_atom(apply(function, *(term_of(scaled(form, sign)) for form in forms))), sign)

    def _log(self, argument: Term, form: Polynomial) -> Polynomial:
        content, factors = self.factors(form)
        if self.sign_of_product(content, factors, strictly=False) != 1:
            self.need(below(0, argument))
        logarithms = self.log_of_size(content, factors)
        return added(scaled(of_atom(term) if is_applied(term, "log") else self.of(term), c) for term, c in logarithms)

    def _rotation(self, angle: Polynomial) -> tuple[Polynomial, Polynomial]:
        """The sine and the cosine, by the addition formulas over the monomials."""
        sine, cosine = constant(0), constant(1)
        if len(angle := self.canonical(angle)) > MOST_TURNS:
            return of_atom(sin(term_of(angle))), of_atom(cos(term_of(angle)))
        for monomial, multiple in angle.items():
            is_of_pi = monomial == frozenset([(PI, 1)])
            multiple -= 2 * (multiple / 2).round() if is_of_pi else 0
            turns = abs(int(multiple.p))
            if is_of_pi and int(multiple.q) in _SPECIAL_ANGLES:
                step_sine, step_cosine = map(self.of, _SPECIAL_ANGLES[int(multiple.q)])
            else:
                turns = turns if turns <= MOST_TURNS else 1
                step = term_of({monomial: abs(multiple) / turns})
                step_sine, step_cosine = of_atom(sin(step)), of_atom(cos(step))
            step_sine = scaled(step_sine, 1 if multiple > 0 else -1)
            for _ in range(turns):
                sine, cosine = (
                    added([self.times(sine, step_cosine), self.times(cosine, step_sine)]),
                    added([self.times(cosine, step_cosine), scaled(self.times(sine, step_sine), -1)]),
                )
        return sine, cosine

    def _floor(self, form: Polynomial) -> Polynomial:
        form = self.canonical(form)
        integer = {each: value for each, value in form.items() if term_of({each: value}).sort == INTEGER}
        integer = added([integer | {UNIT: fmpq(form.get(UNIT, fmpq(0)).floor())}])
        rest = added([form, scaled(integer, -1)])
        return added([integer, of_atom(floor(term_of(rest)))]) if constant_of(rest) is None else integer

    def _gamma(self, form: Polynomial) -> Polynomial:
        form = self.canonical(form)
        for shift in range(MOST_TERMS_WRITTEN_OUT, 0, -1) if any(hint.op == "apply" for hint in self.hints) else ():
            if gamma(lowest := term_of(added([form, constant(-shift)]))) in self.hints:
                self.need(below(0, lowest))
                rising = (added([form, constant(-step)]) for step in range(1, shift + 1))
                return self.times(of_atom(gamma(lowest)), *rising)
        return of_atom(gamma(term_of(form)))

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Polynomial:
        holds = self.formula(condition)
        if holds in (TRUE, FALSE):
            return self.of(then if holds is TRUE else otherwise)
        first, needed_then = self.apart(lambda: self.term(then))
        second, needed_otherwise = self.apart(lambda: self.term(otherwise))
        self.need(implies(holds, all_of(*needed_then)), any_of(holds, all_of(*needed_otherwise)))
        return self.of(first) if first is second else of_atom(choice(holds, first, second))

    def _inner(self, left: Term, right: Term) -> Polynomial:
        """Each monomial of a vector has just one atom that is a vector."""
        summands = []
        for (one, a), (other, b) in product(self.of(left).items(), self.of(right).items()):
            vectors = sorted((atom for atom, _ in (*one, *other) if atom.sort == VECTOR), key=lambda atom: atom.key)
            scalars = (
                {frozenset(power for power in each if power[0].sort != VECTOR): fmpq(1)} for each in (one, other)
            )
            summands.append(scaled(self.times(*scalars, self._inner_of_atoms(*vectors)), a * b))
        return added(summands)

    def _inner_of_atoms(self, first: Term, second: Term) -> Polynomial:
        if first.op == second.op == "axis":
            return constant(int(first is second))
        for vector, other in ((first, second), (second, first)):
            if vector.op == "sum":
                index, body = opened(vector, other)
                return self.of(bind("sum", index, node("inner", body, other), *vector.args[1:]))
        return of_atom(node("inner", first, second))

    def _finite_range(self, operation: Term) -> Polynomial:
        low, high = map(self.term, operation.args[1:])
        span = constant_of(self.of(high - low))
        if low.sort == INTEGER and span is not None and span < MOST_TERMS_WRITTEN_OUT:
            terms = [self.of(instance(operation, low + step)) for step in range(int(span.floor()) + 1)]
            return added(terms) if operation.op == "sum" else self.times(*terms)
        index, body = opened(operation)
        form = self._within([(index, low, high)], *self.form(body))
        if operation.op == "product":
            return of_atom(bind("product", index, term_of(form), low, high))
        summands = []
        for monomial, coefficient in form.items():
            moving = frozenset(power for power in monomial if index in power[0].free)
            summands.append(self.times({monomial - moving: coefficient}, self._summed((index, low, high), moving)))
        return added(summands)

    def _within(self, ranges: list[Range], form: Polynomial, conditions: tuple[Term, ...]) -> Polynomial:
        """A condition that no index occurs in is needed even of an empty sum, as its factor may be taken outside."""
        for condition in conditions:
            for index, low, high in reversed(ranges):
                condition = throughout(index, low, high, condition) if index in condition.free else condition
            self.need(condition)
        return form

    def _summed(self, outermost: Range, monomial: Monomial) -> Polynomial:
        """The sum of a monomial, with its inner sums brought outside and the indices in the least of their orders."""
        _, low, high = outermost
        if not monomial and low.sort == high.sort == INTEGER:
            self.need(at_most(low - 1, high))
            return self.of(high - low + 1)
        ranges, body = _flattened(outermost, term_of({monomial: fmpq(1)}))
        closed = _nested(ranges, body)
        names: list[Term] = []
        for _ in ranges:
            names.append(fresh(INTEGER, closed, *names))

        def ends(span: Range) -> tuple[int, int]:
            return span[1].key, span[2].key

        candidates = []
        alike = (permutations(group) for _, group in groupby(sorted(ranges, key=ends), key=ends))
        for groups in islice(product(*alike), MOST_ORDERS_TRIED):
            order = [span for group in groups for span in group]
            renamed = [(name, *span[1:]) for name, span in zip(names, order, strict=True)]
            form, conditions = self.form(
                replaced(body, {span[0]: name for name, span in zip(names, order, strict=True)})
            )
            scale = polynomials.leading_coefficient(form) if form else fmpq(1)
            candidates.append(
                (_nested(renamed, term_of(scaled(form, 1 / scale), body.sort)), scale, renamed, conditions)
            )
        atom, scale, renamed, conditions = min(candidates, key=lambda candidate: candidate[0].key)
        return self._within(renamed, scaled(of_atom(atom), scale), conditions)


def _flattened(outermost: Range, body: Term) -> tuple[list[Range], Term]:
    """The ranges of a sum and of the sums that are factors of its body, if no end depends on an index."""
    ranges, waiting, factors = [outermost], [body], []
    while waiting:
        factor = waiting.pop()
        indices = [index for index, _, _ in ranges]
        if factor.op == "multiply":
            waiting += factor.args
        elif is_applied(factor, "power") and factor.args[0].op == "sum" and factor.args[1] in map(number, (2, 3, 4)):
            waiting += [factor.args[0]] * int(factor.args[1].data)
        elif (
            factor.op == "sum"
            and is_finite_range(factor)
            and all(end.free.isdisjoint(indices) for end in factor.args[1:])
        ):
            index, inner = opened(factor, body, *outermost, *indices)
            ranges.append((index, factor.args[1], factor.args[2]))
            waiting.append(inner)
        else:
            factors.append(factor)
    return ranges, node("multiply", ONE, *factors)


def _nested(ranges: list[Range], body: Term) -> Term:
    for index, low, high in reversed(ranges):
        body = bind("sum", index, body, low, high)
    return body


@lru_cache(maxsize=64)
def forms_with(hints: frozenset[Term] = frozenset()) -> Forms:
    return Forms(hints)
