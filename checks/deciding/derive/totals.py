"""What the kernel knows of the sums, products and integrals that occur."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from checks.deciding.derive.facts import Context, Fact, by_lemma
from checks.deciding.prove.plans import DIRECT, Step
from checks.deciding.shapes import has, rational_value
from checks.kernel.formulas import all_of, at_most, converges, equal, is_finite_range, negation
from checks.kernel.normal import forms_with
from checks.kernel.operators import over
from checks.kernel.terms import INTEGER, OutOfReach, Term

MOST_TERMS_PEELED = 3


def relations(present: Sequence[Term], context: Context) -> Iterator[Fact]:
    """Each in its normal form, and each as a shorter one and its last or first terms."""
    totals = [term for term in present if is_finite_range(term) and term.args[1].sort == term.args[2].sort == INTEGER]
    holders = [term for term in present if term.op == "inner" and any(has(x, is_finite_range) for x in term.args)]
    for term in (*totals, *holders):
        yield from _normal_form(term, context)
    for longer, shorter in permutations(totals, 2):
        if (longer.op, longer.args[0]) == (shorter.op, shorter.args[0]):
            yield from _peeled(longer, shorter, context)


def finiteness(present: Sequence[Term], context: Context) -> Iterator[Fact]:
    """What converges is not infinite, as a comparison with it would also allow."""
    for operation in (term for term in present if term.op in ("sum", "product", "integral", "limit")):
        if fact := context.facts.get(converges(operation)):
            is_finite = all_of(*(negation(converges(operation, sign)) for sign in (1, -1)))
            yield by_lemma(is_finite, ("one_value", operation), context, fact)


def _normal_form(term: Term, context: Context) -> Iterator[Fact]:
    forms = forms_with()
    try:
        normal, conditions = forms.apart(lambda: forms.term(term))
    except OutOfReach:
        return
    if (
        normal is not term
        and equal(term, normal) not in context.facts
        and (shown := context.shown(all_of(*conditions)))
    ):
        yield shown.gives(equal(term, normal), Step("normalise", (frozenset(), term), (DIRECT, DIRECT)))


def _peeled(longer: Term, shorter: Term, context: Context) -> Iterator[Fact]:
    (_, low, high), (_, start, stop) = longer.args, shorter.args
    later, earlier = rational_value(start - low), rational_value(high - stop)
    if later == 0 and earlier is not None and 0 < earlier <= MOST_TERMS_PEELED:
        last = stop
    elif later is not None and 0 < later <= MOST_TERMS_PEELED and earlier is not None:
        last = start - 1
    else:
        return
    pieces = over(longer, low, last), over(longer, last + 1, high)
    equation = equal(longer, pieces[0] + pieces[1] if longer.op == "sum" else pieces[0] * pieces[1])
    if equation not in context.facts and context.shown(all_of(at_most(low - 1, last), at_most(last, high))):
        yield by_lemma(equation, ("split_range", longer, last), context)
