"""Jensen's way with a sum or product over arbitrary sequences: bound each term by the tangent at the means."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    Plan,
    Plans,
    Stuck,
    cases,
    for_any,
    generalised,
    have,
    on_a_comparison,
    using,
)
from checks.deciding.prove.tactics.bounding import compared_with, is_bounded_by
from checks.deciding.prove.tactics.naming import in_plain_numbers, looks_true_in_plain_numbers, signs_known
from checks.deciding.prove.tactics.termwise import size_of, within_the_range
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import has_unknowns, is_elementary, new_variables, totals_in
from checks.deciding.solving import zeros
from checks.kernel.derivatives import derived
from checks.kernel.formulas import TRUE, below, equal, is_finite_range, with_body
from checks.kernel.rules import Sequent
from checks.kernel.table import exp, log
from checks.kernel.terms import INTEGER, ONE, REAL, Term, bind, fresh, instance, outer_parts, replaced, total

MOST_SEQUENCES = 3


class _Tangent(NamedTuple):
    """A term's value and slopes, as a function of the terms of some other sums, where each of those is its mean."""

    value: Term
    slopes: tuple[Term, ...]
    means: tuple[Term, ...]

    def at(self, terms: Sequence[Term]) -> Term:
        rises = (slope * (term - mean) for slope, term, mean in zip(self.slopes, terms, self.means, strict=True))
        return total(self.value, *rises)


@on_a_comparison
def tangent_line(sequent: Sequent) -> Plans:
    """Bound one total by a function of the means of others over its range, and go on from that bound alone."""
    totals = [x for x in totals_in(*sequent.formulas) if is_finite_range(x) and x.sort <= REAL and has_unknowns(x)]
    index = fresh(INTEGER, *sequent.formulas)
    for main in totals:
        sums = [each for each in totals if each is not main and each.op == "sum" and each.args[1:] == main.args[1:]]
        calls = [part for part in outer_parts(instance(main, index)) if part.op == "call" and index in part.free]
        if sums and 0 < len(calls) <= MOST_SEQUENCES and all(call.sort == REAL for call in calls):
            if not follows(sequent, below(0, size_of(main))):
                yield cases(below(0, size_of(main)))
                return
            for others in combinations(sums, len(calls)):
                yield from _at_the_means(sequent, index, calls, main, others)


def _inverse(
    context: Sequent, terms: Sequence[Term], entries: Sequence[Term], means: Sequence[Term]
) -> dict[Term, Term]:
    """The entries at which the terms have these values."""
    solved: dict[Term, Term] = {}
    for term, mean in sorted(zip(terms, means, strict=True), key=lambda pair: len(pair[0].free)):
        left = replaced(term, solved)
        roots = ((x, root) for x in entries if x not in solved for root in reversed(zeros(left - mean, x, deep=True)))
        for x, root in roots:
            if follows(context, equal(replaced(left, {x: root}), mean), 0.1):
                solved = {other: replaced(value, {x: root}) for other, value in solved.items()} | {x: root}
                break
        else:
            raise Stuck
    return solved


def _at_the_means(
    sequent: Sequent, index: Term, calls: list[Term], main: Term, others: Sequence[Term]
) -> Iterator[Plan]:
    names = new_variables([REAL] * 2 * len(calls), *sequent.formulas, index)
    entries, means = names[: len(calls)], names[len(calls) :]
    body, *terms = (replaced(instance(x, index), dict(zip(calls, entries, strict=True))) for x in (main, *others))
    if not all(is_elementary(each) and index not in each.free for each in (body, *terms)):
        return
    actual_means = dict(zip(means, (each / size_of(main) for each in others), strict=True))
    meanings = dict(zip(entries, calls, strict=True)) | actual_means
    plain = [each for each in sequent.hypotheses if is_elementary(each) and each.free <= body.free]
    context = Sequent((), TRUE).assuming(*plain, *signs_known(within_the_range(sequent, main, index), meanings))
    try:
        at_the_means = replaced(body, _inverse(context, terms, entries, means))
    except Stuck:
        return
    value = tidied(context, at_the_means if main.op == "sum" else log(at_the_means))
    tangent = _Tangent(value, tuple(tidied(context, derived(value, mean)[0]) for mean in means), tuple(means))
    line = tangent.at(terms) if main.op == "sum" else exp(tangent.at(terms))
    bound = replaced(size_of(main) * value if main.op == "sum" else exp(size_of(main) * value), actual_means)
    for side in (1, -1):
        general = context.to_show(is_bounded_by(side, body, line))
        is_enough = looks_true_in_plain_numbers(sequent.assuming(is_bounded_by(side, main, bound)))
        if is_enough and looks_true(general) and not looks_true(context.to_show(equal(body, line))):
            actual = _Tangent(
                replaced(value, actual_means),
                tuple(replaced(slope, actual_means) for slope in tangent.slopes),
                tuple(actual_means.values()),
            )
            each_term = for_any(lambda place: _for_one_term(general, meanings, index, place))  # noqa: B023
            yield _summed(main, others, index, side, actual, each_term)


def _for_one_term(general: Sequent, meanings: dict[Term, Term], index: Term, place: Term) -> Plan:
    there = {name: replaced(part, {index: place}) for name, part in meanings.items()}
    return generalised(general, there, closing=EASY)


def _summed(main: Term, others: Sequence[Term], index: Term, side: int, tangent: _Tangent, each_term: Plan) -> Plan:
    """Summed over the range, the tangent's rises cancel."""
    terms = [instance(each, index) for each in others]
    line, size = tangent.at(terms), size_of(main)
    of_the_line, count = (bind("sum", index, body, *main.args[1:]) for body in (line, ONE))
    multiples = ((tangent.at([0 * term for term in terms]), ONE), *zip(tangent.slopes, terms, strict=True))
    cancelling = using("linearity", of_the_line, index, *multiples, then=in_plain_numbers(DIRECT))
    bound, plan = size * tangent.value, in_plain_numbers(DIRECT)
    if main.op == "product":
        plan = using("exponents_add", with_body(main, index, exp(line)), index, line, then=plan)
        bound, line = exp(bound), exp(line)
    ordered = compared_with(main, index, side, line, premise=each_term, then=plan)
    why = have(equal(count, size), DIRECT, have(equal(of_the_line, size * tangent.value), cancelling, ordered))
    return have(is_bounded_by(side, main, bound), why, in_plain_numbers())
