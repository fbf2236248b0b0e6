"""Lemmas about integrals against a measure, beside the linearity and order that they share with sums."""

from checks.kernel.formulas import TRUE, body_of, converges, inside, is_finite_range, tends, with_body
from checks.kernel.lemmas import Lemma, lemma
from checks.kernel.terms import ORIGIN, ZERO, Term, node, opened, require


def _integrand(integral: Term, x: Term) -> Term:
    require(integral.op == "measured", "it is no integral against a measure")
    return body_of(integral, x)


@lemma
def zero_integrand(integral: Term, x: Term) -> Lemma:
    """Zero has the integral zero, against any measure."""
    require(_integrand(integral, x) in (ZERO, ORIGIN), "the integrand is not zero")
    return Lemma(TRUE, tends(integral, body_of(integral, x)))


@lemma
def inner_of_integral(integral: Term, x: Term, fixed: Term) -> Lemma:
    """∫ ⟨u, v⟩ = ⟨∫ u, v⟩, for a fixed v."""
    require(x not in fixed.free, "the vector must not move")
    of_products = with_body(integral, x, node("inner", _integrand(integral, x), fixed))
    return Lemma(converges(integral), tends(of_products, node("inner", integral, fixed)))


@lemma
def integral_of_sum(integral: Term, x: Term) -> Lemma:
    """The integral of a finite sum, whose ends do not move, is the sum of the integrals."""
    terms = _integrand(integral, x)
    require(terms.op == "sum" and is_finite_range(terms), "the integrand is no finite sum")
    require(all(x not in end.free for end in terms.args[1:]), "the ends must not move")
    index, term = opened(terms, integral, x)
    each = with_body(integral, x, term)
    return Lemma(inside(terms, index, converges(each)), tends(integral, with_body(terms, index, each)))
