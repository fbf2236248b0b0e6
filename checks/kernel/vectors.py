"""Lemmas about inner products and norms."""

from checks.kernel.formulas import TRUE, all_of, at_most, equal
from checks.kernel.lemmas import Lemma, lemma, squared
from checks.kernel.terms import VECTOR, Term, node, require, total


@lemma
def gram(*vectors: Term) -> Lemma:
    """The determinant of a Gram matrix is nonnegative. For two vectors this is the Cauchy–Schwarz inequality."""
    require(1 <= len(vectors) <= 4, "it takes one to four vectors")

    def determinant(rows: tuple[Term, ...], columns: tuple[Term, ...]) -> Term:
        if len(rows) == 1:
            return node("inner", rows[0], columns[0])
        minors = (determinant(rows[1:], columns[:at] + columns[at + 1 :]) for at in range(len(columns)))
        return total(*((-1) ** at * node("inner", rows[0], columns[at]) * minor for at, minor in enumerate(minors)))

    return Lemma(TRUE, at_most(0, determinant(vectors, vectors)))


@lemma
def square(root: Term) -> Lemma:
    """The square of a number or of a vector is nonnegative."""
    return Lemma(TRUE, at_most(0, node("inner", root, root) if root.sort == VECTOR else root * root))


@lemma
def norm(vector: Term) -> Lemma:
    """The norm is the nonnegative root of the square."""
    size = node("norm", vector)
    return Lemma(TRUE, all_of(at_most(0, size), equal(size * size, squared(size))))


@lemma
def cauchy_schwarz(first: Term, second: Term) -> Lemma:
    """|⟨u, v⟩| ≤ ‖u‖‖v‖."""
    inner, bound = node("inner", first, second), node("norm", first) * node("norm", second)
    return Lemma(TRUE, all_of(at_most(inner, bound), at_most(-inner, bound)))


@lemma
def triangle(whole: Term, *pieces: tuple[Term, Term, Term]) -> Lemma:
    """‖Σ c·u‖ ≤ Σ s·‖u‖ where |c| ≤ s. Each piece is c, s and u."""
    require(pieces, "there is nothing to add")
    sizes = (at_most(sign * factor, size) for factor, size, _ in pieces for sign in (1, -1))
    premise = all_of(equal(whole, total(*(factor * vector for factor, _, vector in pieces))), *sizes)
    bound = total(*(size * node("norm", vector) for _, size, vector in pieces))
    return Lemma(premise, at_most(node("norm", whole), bound))
