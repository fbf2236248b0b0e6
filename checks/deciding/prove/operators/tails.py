"""Series with no closed form: whether they converge and, for a constant, how large it is."""

from functools import partial

from flint import arb, ctx, fmpq

from checks.deciding.prove.operators.derivation import Derivation, Known, Worker
from checks.deciding.prove.operators.limits import first_that_applies
from checks.deciding.prove.plans import DIRECT, Stuck
from checks.deciding.prove.tactics.estimates import direction_of
from checks.deciding.refute.sampling import Estimate
from checks.deciding.shapes import is_elementary, rational_value
from checks.kernel.evaluation import Unsure
from checks.kernel.formulas import all_of, at_most, converges, with_body
from checks.kernel.operators import over
from checks.kernel.rules import Sequent, cited
from checks.kernel.terms import (
    INFINITE,
    INTEGER,
    MINUS_ONE,
    REAL,
    Term,
    bind,
    fresh,
    instance,
    number,
    opened,
    replaced,
)

BITS = 64
DEPTH = 3
FEW_TERMS_SUMMED = 48
TERMS_SUMMED = 2000
TERMS_SKIPPED = (0, 2, 10)
ORDERS = (fmpq(4), fmpq(2), fmpq(3, 2), fmpq(9, 8))
SMALLEST_FACTOR = fmpq(1, 2**20)


class Tail:
    def __init__(self, worker: Worker, context: Sequent, series: Term) -> None:
        self._worker, self._context, self._series = worker, context, series
        self._index, self._body = opened(series, *context.formulas)
        self._x = fresh(REAL, *context.formulas, series, self._index)
        _, self._low, self._up = series.args

    def worked_out(self) -> Known:
        if self._series.op != "sum" or self._low.sort != INTEGER or not is_elementary(self._body):
            raise Stuck
        if self._series.free:
            return first_that_applies(*(partial(self._like_its_integral, n) for n in TERMS_SKIPPED), self._by_ratios)
        return first_that_applies(self._under_a_power, partial(self._like_its_integral, TERMS_SUMMED), self._by_ratios)

    def _split(self, count: int) -> tuple[Derivation, Term]:
        """A derivation that has set so many first terms apart, and the series of the others."""
        derivation, last = Derivation(self._worker, self._context), self._low + count - 1
        if count:
            derivation.lemma("series_tail", self._series, last, premise=DIRECT)
        return derivation, over(self._series, last + 1, self._up) if count else self._series

    def _like_its_integral(self, count: int) -> Known:
        function = replaced(self._body, {self._index: self._x})
        if not (sign := direction_of(self._context, function, self._x, self._low + count, self._up)):
            raise Stuck
        derivation, tail = self._split(count)
        known = derivation.learn(bind("integral", self._x, function, *tail.args[1:]))
        derivation.lemma("integral_test", tail, self._x, function, sign, depth=DEPTH)
        if known.value is not None and known.value.sort == INFINITE:
            return derivation.tends(self._series, known.value)
        if self._series.free or known.value is None:
            return derivation.converges(self._series)
        ends = (known.value, known.value + instance(tail, tail.args[1]))
        return self._enclosed(derivation, count, *ends[::sign])

    def _under_a_power(self) -> Known:
        """Far out, each term is at most a small multiple of a power of its index."""
        if (low := rational_value(self._low)) is None or low + FEW_TERMS_SUMMED < 1:
            raise Stuck
        count = FEW_TERMS_SUMMED if self._is_negligible_from(low + FEW_TERMS_SUMMED) else TERMS_SUMMED
        derivation, tail = self._split(count)
        majorant, i = self._majorant(low + count), self._index
        above, under = (with_body(tail, i, sign * replaced(majorant, {self._x: i})) for sign in (1, -1))
        derivation.lemma("integral_test", above, self._x, majorant, 1)
        size = derivation.value(bind("integral", self._x, majorant, *tail.args[1:])) + instance(above, tail.args[1])
        derivation.have(converges(above), DIRECT)
        derivation.lemma("domination", tail, i, instance(above, i), depth=DEPTH)
        derivation.lemma("linearity", under, i, (MINUS_ONE, instance(above, i)))
        derivation.have(all_of(converges(tail), converges(under)), DIRECT)
        derivation.lemma("comparison", tail, i, instance(above, i), depth=DEPTH)
        derivation.lemma("comparison", under, i, self._body, depth=DEPTH)
        return self._enclosed(derivation, count, -size, size)

    def _size_at(self, place: fmpq) -> float:
        with ctx.workprec(BITS):
            try:
                return abs(float(arb(Estimate({self._index: arb(place)}).value(self._body))))
            except Unsure:
                return 0.0

    def _is_negligible_from(self, start: fmpq) -> bool:
        return all(self._size_at(start + step) < 2**-40 for step in range(7))

    def _majorant(self, start: fmpq) -> Term:
        places = [start * 2**doublings + step for doublings in range(12) for step in range(7)]
        sizes = list(map(self._size_at, places))
        for order in ORDERS:
            scaled = [size * float(place) ** float(order) for size, place in zip(sizes, places, strict=True)]
            if max(scaled[-7:]) <= 2 * max(scaled[:7]):
                factor = SMALLEST_FACTOR * (1 + int(2 * max(scaled) / float(SMALLEST_FACTOR)))
                return number(factor) * self._x ** number(-order)
        raise Stuck

    def _enclosed(self, derivation: Derivation, count: int, least: Term, most: Term) -> Known:
        """The derivation has shown the tail to lie between two constants."""
        rounded = []
        for constant in (over(self._series, self._low, self._low + count - 1), least, most):
            if constant.op == "number":
                rounded.append((constant, constant))
                continue
            derivation.lemma(*(citation := ("constant_bounds", constant, BITS)), premise=DIRECT)
            lower, upper = cited(citation).conclusion.args
            rounded.append((lower.args[0], upper.args[1]))
        head, lowest, highest = rounded
        bounds = at_most(head[0] + lowest[0], self._series), at_most(self._series, head[1] + highest[1])
        return derivation.converges(self._series, *bounds)

    def _by_ratios(self) -> Known:
        i, derivation = self._index, Derivation(self._worker, self._context)
        derivation.lemma("ratio_test", self._series, i)
        return derivation.converges(self._series)
