"""Lemmas about integrals, and the integrals that are known. `formulas.converges` says what an integral is."""

from checks.kernel.derivatives import continuous, derived
from checks.kernel.formulas import (
    TRUE,
    all_of,
    almost,
    any_of,
    at_most,
    below,
    between,
    body_of,
    converges,
    equal,
    equivalent,
    every,
    implies,
    negation,
    tends,
    unequal,
)
from checks.kernel.lemmas import Lemma, enclosed, lemma, require_sign
from checks.kernel.meaning import defined
from checks.kernel.operators import over
from checks.kernel.table import PI, absolute, cos, exp, gamma, sqrt
from checks.kernel.terms import INFINITE, ONE, REAL, Term, bind, fresh, infinity, instance, replaced, require

_UP = infinity(1)


def _ends(integral: Term) -> tuple[Term, Term]:
    require(integral.op == "integral", "it is no integral")
    return integral.args[1], integral.args[2]


def _finite_ends(integral: Term) -> tuple[Term, Term]:
    require(all(end.sort != INFINITE for end in _ends(integral)), "the range is not finite")
    return _ends(integral)


@lemma
def exceptions(formula: Term, x: Term, *places: Term) -> Lemma:
    """What holds at all but these places holds almost everywhere."""
    require(formula.op == "almost" and all(x not in place.free for place in places), "the places must not move")
    holds = any_of(*(equal(x, place) for place in places), body_of(formula, x))
    return Lemma(between(x, formula.args[1], formula.args[2], holds), formula)


@lemma
def failing_interval(formula: Term, x: Term, low: Term, high: Term) -> Lemma:
    """What fails on a whole interval of the range does not hold almost everywhere."""
    require(formula.op == "almost", "it is not about almost all points")
    first, second = formula.args[1:]
    within = any_of(*(all_of(at_most(a, low), at_most(high, b)) for a, b in ((first, second), (second, first))))
    fails = between(x, low, high, negation(body_of(formula, x)))
    return Lemma(all_of(below(low, high), within, fails), negation(almost(x, first, second, body_of(formula, x))))


@lemma
def reversal(integral: Term) -> Lemma:
    """Exchanging the ends changes the sign, and between equal ends there is nothing."""
    low, high = _ends(integral)
    backwards = over(integral, high, low)
    alike = (equivalent(converges(integral, sign), converges(backwards, -sign)) for sign in (0, 1, -1))
    opposite = implies(converges(integral), equal(integral, -backwards))
    return Lemma(TRUE, all_of(*alike, opposite, implies(equal(low, high), tends(integral, 0))))


@lemma
def split_integral(integral: Term, place: Term) -> Lemma:
    """The part up to a place in the range, and the part from it."""
    low, high = _ends(integral)
    require(place.sort <= REAL, "the place must be finite")
    first, second = over(integral, low, place), over(integral, place, high)
    both = all_of(converges(first), converges(second))
    conclusions = [equivalent(both, converges(integral)), implies(both, equal(integral, first + second))]
    for sign in (1, -1):
        harmless = (any_of(converges(part), converges(part, sign)) for part in (first, second))
        either = any_of(converges(first, sign), converges(second, sign))
        conclusions.append(equivalent(all_of(*harmless, either), converges(integral, sign)))
    return Lemma(all_of(at_most(low, place), at_most(place, high)), all_of(*conclusions))


@lemma
def proper(integral: Term, x: Term) -> Lemma:
    """A function that is continuous on a closed, finite range has an integral."""
    low, high = _finite_ends(integral)
    return Lemma(between(x, low, high, continuous(body_of(integral, x), x), closed=True), converges(integral))


@lemma
def quadrature(integral: Term, x: Term, bits: int) -> Lemma:
    """Bounds from Arb's quadrature."""
    low, high = _finite_ends(integral)
    bounds = enclosed(integral, lambda there: there.quadrature(integral), bits)
    return Lemma(between(x, low, high, defined(body_of(integral, x)), closed=True), all_of(converges(integral), bounds))


def _is_primitive(integral: Term, x: Term, primitive: Term) -> Term:
    slope, is_smooth = derived(primitive, x)
    return all_of(is_smooth, equal(slope, body_of(integral, x)))


@lemma
def fundamental_theorem(integral: Term, x: Term, primitive: Term) -> Lemma:
    """For a primitive that is smooth on the closed, finite range."""
    low, high = _finite_ends(integral)
    rise = replaced(primitive, {x: high}) - replaced(primitive, {x: low})
    return Lemma(between(x, low, high, _is_primitive(integral, x, primitive), closed=True), tends(integral, rise))


@lemma
def improper(integral: Term, x: Term, primitive: Term) -> Lemma:
    """For a primitive that is smooth inside the range, and has limits at the ends."""
    low, high = _ends(integral)
    start, stop = bind("limit", x, primitive, low, side=1), bind("limit", x, primitive, high, side=-1)
    both = all_of(converges(start), converges(stop))
    conclusions = [equivalent(both, converges(integral)), implies(both, equal(integral, stop - start))]
    for sign in (1, -1):
        harmless = (any_of(converges(start), converges(start, -sign)), any_of(converges(stop), converges(stop, sign)))
        conclusions.append(implies(all_of(*harmless, negation(both)), converges(integral, sign)))
    return Lemma(
        all_of(below(low, high), between(x, low, high, _is_primitive(integral, x, primitive))), all_of(*conclusions)
    )


@lemma
def affine_substitution(integral: Term, slope: Term, offset: Term, sign: int) -> Lemma:
    """Put offset + slope·x for the variable x. The slope has the given sign."""
    require_sign(sign)
    x = fresh(REAL, integral, slope, offset)
    ends = [infinity(sign * end.data) if end.sort == INFINITE else (end - offset) / slope for end in _ends(integral)]
    moved = bind("integral", x, sign * slope * instance(integral, offset + slope * x), *ends[::sign])
    alike = (equivalent(converges(integral, each), converges(moved, each)) for each in (0, 1, -1))
    return Lemma(below(0, sign * slope), all_of(*alike, implies(converges(moved), equal(integral, moved))))


@lemma
def order_at_an_end(integral: Term, x: Term, side: int, order: Term) -> Lemma:
    """Convergence, by the limit of the integrand over a power of the distance from one end. The other is harmless.

    The end is the lower for side 1, and the upper for −1. At an infinite end the distance is that from 0.
    """
    require_sign(side)
    require(x not in order.free, "the order must not move")
    (low, high), body = _ends(integral), body_of(integral, x)
    end, other = (low, high)[::side]
    require(other.sort != INFINITE, "the other end must be finite")
    distance = absolute(x if end.sort == INFINITE else x - end)
    ratio = bind("limit", x, body * distance**-order, end, side=side)
    is_integrable = below(order, -1) if end.sort == INFINITE else below(-1, order)
    within = all_of(at_most(low, x), at_most(x, high), unequal(x, end))
    premise = all_of(below(low, high), every(x, implies(within, continuous(body, x))))
    conclusions = [implies(all_of(is_integrable, converges(ratio)), converges(integral))]
    for sign in (1, -1):
        is_large = any_of(converges(ratio, sign), all_of(converges(ratio), below(0, sign * ratio)))
        conclusions.append(implies(all_of(negation(is_integrable), is_large), converges(integral, sign)))
    require(x not in low.free | high.free, "the ends must not move")
    return Lemma(premise, all_of(*conclusions))


def _known_integral(x: Term, integrand: Term, is_finite: Term, value: Term, high: Term = _UP) -> Term:
    integral = bind("integral", x, integrand, 0, high)
    return all_of(implies(is_finite, tends(integral, value)), any_of(is_finite, converges(integral, 1)))


@lemma
def gamma_integral(a: Term, b: Term, c: Term) -> Lemma:
    """∫₀^∞ x^(a−1) exp(−b·x^c) dx, for positive b and c."""
    x = fresh(REAL, a, b, c)
    known = _known_integral(x, x ** (a - 1) * exp(-b * x**c), below(0, a), gamma(a / c) / (c * b ** (a / c)))
    return Lemma(all_of(below(0, b), below(0, c)), known)


@lemma
def beta_integral(a: Term, b: Term, c: Term, s: Term) -> Lemma:
    """∫₀^∞ x^(a−1) (1 + b·x^c)^(−s) dx, for positive b and c."""
    x = fresh(REAL, a, b, c, s)
    value = gamma(a / c) * gamma(s - a / c) / (c * gamma(s) * b ** (a / c))
    known = _known_integral(x, x ** (a - 1) * (1 + b * x**c) ** -s, all_of(below(0, a), below(a / c, s)), value)
    return Lemma(all_of(below(0, b), below(0, c)), known)


@lemma
def euler_integral(a: Term, b: Term) -> Lemma:
    """∫₀¹ x^(a−1) (1 − x)^(b−1) dx."""
    x = fresh(REAL, a, b)
    integrand, value = x ** (a - 1) * (1 - x) ** (b - 1), gamma(a) * gamma(b) / gamma(a + b)
    return Lemma(TRUE, _known_integral(x, integrand, all_of(below(0, a), below(0, b)), value, ONE))


@lemma
def gaussian_transform(b: Term, frequency: Term) -> Lemma:
    """∫₀^∞ exp(−b·x²) cos(ωx) dx, for positive b."""
    x = fresh(REAL, b, frequency)
    value = sqrt(PI / b) / 2 * exp(-(frequency**2) / (4 * b))
    return Lemma(below(0, b), _known_integral(x, exp(-b * x**2) * cos(frequency * x), TRUE, value))
