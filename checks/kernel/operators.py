"""Lemmas that sums, series, integrals and limits share: equal bodies, linearity and order.

Each takes a variable that is new to the operators, in which their bodies are compared.
"""

from checks.kernel.derivatives import continuous
from checks.kernel.formulas import (
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    body_of,
    converges,
    equal,
    implies,
    inherits,
    inside,
    is_finite_range,
    tends,
    with_body,
)
from checks.kernel.lemmas import Lemma, lemma
from checks.kernel.table import absolute
from checks.kernel.terms import INTEGER, Term, node, require, total


def _is_regular(operation: Term, x: Term, *bodies: Term) -> Term:
    """An integral says nothing of a function that is not locally integrable."""
    if operation.op != "integral":
        return TRUE
    return inside(operation, x, all_of(*(continuous(body, x) for body in bodies)))


def _runs_forwards(operation: Term) -> Term:
    return at_most(operation.args[1], operation.args[2]) if operation.op == "integral" else TRUE


@lemma
def same_body(operation: Term, x: Term, other: Term) -> Lemma:
    """The body may be replaced by one that equals it wherever it matters."""
    twin = with_body(operation, x, other)
    premise = inside(operation, x, equal(body_of(operation, x), other))
    return Lemma(premise, all_of(inherits(operation, twin), inherits(twin, operation)))


@lemma
def linearity(operation: Term, x: Term, *multiples: tuple[Term, Term]) -> Lemma:
    """The body is a sum of multiples of others. Each is given as a factor that is free of x, and a body."""
    require(operation.op != "product" and multiples, "a product is not linear")
    require(all(x not in factor.free for factor, _ in multiples), "a factor must not move")
    premise = inside(operation, x, equal(body_of(operation, x), total(*(factor * body for factor, body in multiples))))
    parts = [(factor, with_body(operation, x, body)) for factor, body in multiples]
    value = total(*(factor * part for factor, part in parts))
    conclusions = [implies(all_of(*(converges(part) for _, part in parts)), tends(operation, value))]
    for sign in (1, -1) if operation.op != "measured" else ():
        infinite = [
            any_of(all_of(below(0, factor), converges(part, sign)), all_of(below(factor, 0), converges(part, -sign)))
            for factor, part in parts
        ]
        harmless = (any_of(converges(part), that) for (_, part), that in zip(parts, infinite, strict=True))
        conclusions.append(implies(all_of(*harmless, any_of(*infinite)), converges(operation, sign)))
    return Lemma(premise, all_of(*conclusions))


@lemma
def comparison(operation: Term, x: Term, larger: Term) -> Lemma:
    """A larger body gives a larger value, finite or not. The factors of a product must be nonnegative."""
    body, above = body_of(operation, x), with_body(operation, x, larger)
    ordered = all_of(at_most(0, body) if operation.op == "product" else TRUE, at_most(body, larger))
    finite = implies(all_of(converges(operation), converges(above)), at_most(operation, above))
    upwards = implies(converges(operation, 1), converges(above, 1))
    downwards = implies(converges(above, -1), converges(operation, -1))
    infinite = implies(_is_regular(operation, x, body, larger), all_of(upwards, downwards))
    return Lemma(all_of(_runs_forwards(operation), inside(operation, x, ordered)), all_of(finite, infinite))


@lemma
def positivity(operation: Term, x: Term) -> Lemma:
    """A sum, product or integral of what is positive, over a range that is not empty, is positive."""
    require(operation.op in ("sum", "integral") or is_finite_range(operation), "a limit may be zero")
    _, low, high = operation.args
    nonempty = below(low, high) if operation.op == "integral" else at_most(low, high)
    require(operation.op != "sum" or low.sort == INTEGER, "a sum must start at an integer")
    premise = all_of(TRUE if operation.op == "product" else nonempty, converges(operation))
    return Lemma(all_of(premise, inside(operation, x, below(0, body_of(operation, x)))), below(0, operation))


@lemma
def domination(operation: Term, x: Term, bound: Term) -> Lemma:
    """A series or integral converges if a bound on its body's size does. A limit is zero if such a bound's is."""
    require(operation.op not in ("product", "measured"), "a product is not dominated, nor what may not be measurable")
    body, above = body_of(operation, x), with_body(operation, x, bound)
    premise = all_of(_is_regular(operation, x, body), inside(operation, x, at_most(absolute(body), bound)))
    if operation.op == "limit":
        return Lemma(all_of(premise, tends(above, 0)), tends(operation, 0))
    return Lemma(all_of(premise, converges(above)), converges(operation))


def over(operation: Term, *ends: Term) -> Term:
    """The same operator and body with other ends."""
    return node(operation.op, operation.args[0], *ends, data=operation.data)
