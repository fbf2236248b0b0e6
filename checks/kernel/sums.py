"""Lemmas about the ranges of sums and products, and the sums that are known."""

from checks.kernel.derivatives import continuous, derived
from checks.kernel.formulas import (
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    body_of,
    choice,
    converges,
    equal,
    implies,
    inherits,
    inside,
    is_finite_range,
    tends,
    throughout,
    unequal,
    whole,
)
from checks.kernel.lemmas import Lemma, lemma, require_sign
from checks.kernel.operators import over
from checks.kernel.table import absolute, binomial, exp
from checks.kernel.terms import (
    INFINITE,
    INTEGER,
    ORIGIN,
    REAL,
    VECTOR,
    ZERO,
    Term,
    apply,
    bind,
    fresh,
    infinity,
    instance,
    replaced,
    require,
)


def _ends(operation: Term) -> tuple[Term, Term]:
    require(operation.op in ("sum", "product"), "it is no sum or product")
    return operation.args[1], operation.args[2]


def _zero(operation: Term) -> Term:
    return ORIGIN if operation.sort == VECTOR else ZERO


@lemma
def split_range(operation: Term, last: Term) -> Lemma:
    """The terms up to `last`, and the rest."""
    low, high = _ends(operation)
    require(is_finite_range(operation) and last.sort != INFINITE, "only a finite range is split")
    head, tail = over(operation, low, last), over(operation, last + 1, high)
    premise = all_of(whole(last), at_most(low - 1, last), at_most(last, high))
    return Lemma(premise, equal(operation, head + tail if operation.op == "sum" else head * tail))


@lemma
def empty_range(operation: Term) -> Lemma:
    """No term."""
    low, high = _ends(operation)
    return Lemma(below(high, low), equal(operation, _zero(operation) if operation.op == "sum" else 1))


@lemma
def shift_range(operation: Term, offset: Term, sign: int) -> Lemma:
    """Put offset ± i for the index i."""
    require_sign(sign)
    require(offset.sort == INTEGER and (sign == 1 or is_finite_range(operation)), "the new index must be an integer")
    index = fresh(INTEGER, operation, offset)
    ends = [end if end.sort == INFINITE else sign * (end - offset) for end in _ends(operation)[::sign]]
    moved = bind(operation.op, index, instance(operation, offset + sign * index), *ends)
    return Lemma(TRUE, all_of(inherits(operation, moved), inherits(moved, operation)))


@lemma
def single_term(operation: Term, index: Term, place: Term) -> Lemma:
    """A sum whose terms vanish at all but one place."""
    low, high = _ends(operation)
    require(operation.op == "sum" and place.sort == INTEGER and index not in place.free, "the place is a fixed integer")
    elsewhere = inside(
        operation, index, any_of(equal(index, place), equal(body_of(operation, index), _zero(operation)))
    )
    within = all_of(at_most(low, place), at_most(place, high))
    return Lemma(elsewhere, tends(operation, choice(within, instance(operation, place), _zero(operation))))


@lemma
def telescope(operation: Term, index: Term, partial: Term) -> Lemma:
    """Each term takes `partial` from the index before to its own."""
    low, high = _ends(operation)
    require(is_finite_range(operation), "a series is the limit of a telescope")
    term = body_of(operation, index)
    before, first, last = (replaced(partial, {index: place}) for place in (index - 1, low - 1, high))
    is_sum = operation.op == "sum"
    steps = inside(operation, index, equal(before + term if is_sum else before * term, partial))
    premise = all_of(whole(low), whole(high), at_most(low - 1, high), steps)
    return Lemma(premise, equal(first + operation if is_sum else first * operation, last))


@lemma
def exponents_add(operation: Term, index: Term, exponent: Term) -> Lemma:
    """A finite product of exponentials is the exponential of a sum."""
    require(operation.op == "product" and is_finite_range(operation), "it is no finite product")
    factors = inside(operation, index, equal(body_of(operation, index), exp(exponent)))
    return Lemma(factors, equal(operation, exp(bind("sum", index, exponent, *_ends(operation)))))


@lemma
def partial_sums(series: Term) -> Lemma:
    """A series or infinite product is the limit of its finite ones."""
    low, high = _ends(series)
    require(high.sort == INFINITE, "it is finite")
    count = fresh(INTEGER, series)
    limit = bind("limit", count, over(series, low, count), high)
    return Lemma(TRUE, all_of(inherits(series, limit), inherits(limit, series)))


@lemma
def series_tail(series: Term, last: Term) -> Lemma:
    """A series is its terms up to `last`, and its tail."""
    low, high = _ends(series)
    require(series.op == "sum" and high.sort == INFINITE and last.sort != INFINITE, "it is no series")
    head, tail = over(series, low, last), over(series, last + 1, high)
    finite = implies(any_of(converges(tail), converges(series)), all_of(converges(tail), tends(series, head + tail)))
    infinite = (implies(converges(tail, sign), converges(series, sign)) for sign in (1, -1))
    return Lemma(all_of(whole(last), at_most(low - 1, last)), all_of(finite, *infinite))


@lemma
def integral_test(operation: Term, x: Term, function: Term, sign: int) -> Lemma:
    """The sum of a function of x that falls (or rises, for sign −1) is its integral, to within an end term."""
    require_sign(sign)
    low, high = _ends(operation)
    require(operation.op == "sum" and operation.sort <= REAL and low.sort == INTEGER, "it is no sum of numbers")
    require(x.sort == REAL and x not in operation.free and high.sort != REAL, "the variable must be new and real")
    index, integral = fresh(INTEGER, operation, x, function), bind("integral", x, function, low, high)
    slope, is_smooth = derived(function, x)
    premise = all_of(
        at_most(low, high),
        inside(operation, index, equal(body_of(operation, index), replaced(function, {x: index}))),
        throughout(x, low, high, continuous(function, x)),
        inside(integral, x, all_of(is_smooth, at_most(sign * slope, 0))),
    )
    # If a series has a finite integral, its function tends to 0.
    first, last = (ZERO if end.sort == INFINITE else replaced(function, {x: end}) for end in (low, high))
    excess = sign * (operation - integral)
    bounds = all_of(converges(operation), at_most(sign * last, excess), at_most(excess, sign * first))
    if is_finite_range(operation):
        return Lemma(premise, all_of(converges(integral), bounds))
    infinite = (implies(converges(integral, each), converges(operation, each)) for each in (1, -1))
    return Lemma(premise, all_of(implies(converges(integral), bounds), *infinite))


@lemma
def ratio_test(series: Term, index: Term) -> Lemma:
    """A series converges if the size of each term over that of the one before tends to less than 1."""
    require(series.op == "sum" and not is_finite_range(series), "it is no series")
    term = body_of(series, index)
    ratio = bind("limit", index, absolute(replaced(term, {index: index + 1}) / term), infinity(1))
    premise = all_of(inside(ratio, index, unequal(term, 0)), converges(ratio), below(ratio, 1))
    return Lemma(premise, converges(series))


@lemma
def binomial_theorem(count: Term, a: Term, b: Term) -> Lemma:
    """Σ C(n, i) aⁱ bⁿ⁻ⁱ = (a + b)ⁿ."""
    i = fresh(INTEGER, count, a, b)
    expansion = bind("sum", i, binomial(count, i) * a**i * b ** (count - i), 0, count)
    return Lemma(all_of(whole(count), at_most(0, count)), equal(expansion, (a + b) ** count))


@lemma
def zeta_series(s: Term) -> Lemma:
    """Σ i⁻ˢ is ζ(s) for s > 1, and otherwise infinite."""
    i = fresh(INTEGER, s)
    series = bind("sum", i, i**-s, 1, infinity(1))
    finite = implies(below(1, s), tends(series, apply("zeta", s)))
    return Lemma(TRUE, all_of(finite, implies(at_most(s, 1), converges(series, 1))))


@lemma
def exponential_series(x: Term) -> Lemma:
    """Σ xⁱ/i! = eˣ."""
    i = fresh(INTEGER, x)
    return Lemma(TRUE, tends(bind("sum", i, x**i / apply("factorial", i), 0, infinity(1)), exp(x)))
