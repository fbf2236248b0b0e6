"""Sums and products: by a telescope or the table, and a series as the limit of its partial sums."""

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.branches import followed
from checks.deciding.prove.operators.derivation import Derivation, Known, Worker, sign_of, truth_of
from checks.deciding.prove.operators.limits import first_that_applies
from checks.deciding.prove.operators.proposals import partial_total
from checks.deciding.prove.operators.tails import Tail
from checks.deciding.prove.plans import DIRECT, Stuck
from checks.deciding.prove.tactics.rewriting import powers_of
from checks.deciding.shapes import has_unknowns, rational_value
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import at_most, below, conjuncts, is_finite_range, with_body
from checks.kernel.meaning import defined
from checks.kernel.normal import MOST_TERMS_WRITTEN_OUT
from checks.kernel.operators import over
from checks.kernel.rules import Sequent
from checks.kernel.table import binomial, exp
from checks.kernel.terms import (
    INFINITE,
    INTEGER,
    REAL,
    ZERO,
    Term,
    apply,
    bind,
    infinity,
    instance,
    number,
    opened,
    outer_parts,
    product,
    replaced,
    total,
)


class Series:
    def __init__(self, worker: Worker, context: Sequent, operation: Term) -> None:
        self._worker, self._context, self._operation = worker, context, operation
        self._index, self._body = opened(operation, *context.formulas)
        _, self._low, self._high = operation.args
        self._within = context.assuming(at_most(self._low, self._index), at_most(self._index, self._high))

    def worked_out(self) -> Known:
        if self._operation.sort > REAL:
            raise Stuck
        if not is_finite_range(self._operation):
            closed_forms = (self._with_plain_terms, self._of_powers, self._exponential, self._as_a_limit)
            return first_that_applies(*closed_forms, Tail(self._worker, self._context, self._operation).worked_out)
        span = rational_value(self._high - self._low)
        if span is not None and span < MOST_TERMS_WRITTEN_OUT:
            return self._written_out(int(span.floor()) + 1)
        return first_that_applies(self._with_plain_terms, self._binomial, self._telescoped)

    def _derivation(self) -> Derivation:
        return Derivation(self._worker, self._context)

    def _written_out(self, count: int) -> Known:
        if self._low.sort != INTEGER:
            raise Stuck
        terms = (instance(self._operation, self._low + step) for step in range(count))
        return self._derivation().tends(self._operation, (total if self._operation.op == "sum" else product)(*terms))

    def _with_plain_terms(self) -> Known:
        if (plain := followed(self._worker, self._within, self._body, self._index)) is self._body:
            raise Stuck
        derivation, other = self._derivation(), with_body(self._operation, self._index, plain)
        derivation.lemma("same_body", self._operation, self._index, plain)
        return derivation.tends(self._operation, other if is_finite_range(other) else derivation.value(other))

    def _telescoped(self) -> Known:
        if self._index not in self._body.free and self._operation.op == "sum":
            raise Stuck
        if (partial := partial_total(self._within, self._operation, self._index)) is None:
            raise Stuck
        for condition in conjuncts(defined(partial)):
            if self._index not in condition.free and not truth_of(self._context, condition):
                raise Stuck
        derivation = self._derivation()
        derivation.lemma("telescope", self._operation, self._index, partial)
        first, last = (replaced(partial, {self._index: end}) for end in (self._low - 1, self._high))
        return first_that_applies(
            lambda: derivation.tends(self._operation, last),
            lambda: derivation.tends(self._operation, last - first if self._operation.op == "sum" else last / first),
        )

    def _ratio(self, *, falling: bool = False) -> Term:
        """The product of the bases whose exponent is the index, or its negative, and a constant."""
        slope = -1 if falling else 1
        powers = [(base, exponent) for base, exponent in powers_of(self._body) if self._index not in base.free]
        rates = ((base, rational_value(replaced(e, {self._index: self._index + 1}) - e)) for base, e in powers)
        return product(*(base ** number(slope * rate) for base, rate in rates if rate is not None and slope * rate > 0))

    def _multiple_of(self, derivation: Derivation, body: Term, value: Term) -> Known:
        """The body is a multiple of one whose total has this value."""
        factor = tidied(self._within, self._body / body, together=True)
        factor = replaced(factor, {self._index: self._low})
        derivation.lemma("linearity", self._operation, self._index, (factor, body))
        if value.sort == INFINITE:
            return derivation.tends(self._operation, infinity(sign_of(self._context, factor) or 1))
        return derivation.tends(self._operation, factor * value)

    def _binomial(self) -> Known:
        i, n = self._index, self._high
        if self._operation.op != "sum" or self._low is not ZERO or binomial(n, i) not in outer_parts(self._body):
            raise Stuck
        a, b = self._ratio(), self._ratio(falling=True)
        derivation = self._derivation()
        derivation.lemma("binomial_theorem", n, a, b, premise=DIRECT)
        return self._multiple_of(derivation, binomial(n, i) * a**i * b ** (n - i), (a + b) ** n)

    def _from(self, start: int, citation: tuple[object, ...], body: Term, value: Term) -> Known:
        """A multiple of a known series, less its first terms."""
        skipped = rational_value(self._low - start)
        if self._operation.op != "sum" or skipped is None or not 0 <= skipped < MOST_TERMS_WRITTEN_OUT:
            raise Stuck
        derivation = self._derivation()
        derivation.lemma(*citation, premise=DIRECT)
        if skipped:
            whole = bind("sum", self._index, body, start, infinity(1))
            derivation.lemma("series_tail", whole, self._low - 1, premise=DIRECT)
            if value.sort != INFINITE:
                value -= total(*(instance(whole, start + step) for step in range(int(skipped))))
        return self._multiple_of(derivation, body, value)

    def _of_powers(self) -> Known:
        i = self._index
        moving = [(base, exponent) for base, exponent in powers_of(self._body) if i in base.free | exponent.free]
        if not moving or any(base is not i or i in exponent.free for base, exponent in moving):
            raise Stuck
        order = -total(*(exponent for _, exponent in moving))
        value = apply("zeta", order) if truth_of(self._context, below(1, order)) else infinity(1)
        return self._from(1, ("zeta_series", order), i**-order, value)

    def _exponential(self) -> Known:
        factorial = apply("factorial", self._index)
        if not any(is_applied(part, "factorial", "gamma") for part in outer_parts(self._body)):
            raise Stuck
        x = self._ratio() / self._ratio(falling=True)
        return self._from(0, ("exponential_series", x), x**self._index / factorial, exp(x))

    def _as_a_limit(self) -> Known:
        if has_unknowns(self._body) or not follows(self._within, defined(self._body)):
            raise Stuck
        derivation = self._derivation()
        derivation.lemma("partial_sums", self._operation, premise=DIRECT)
        limit = bind("limit", self._index, over(self._operation, self._low, self._index), self._high)
        return derivation.tends(self._operation, derivation.value(limit))
