"""Comparing sums, products and integrals term by term."""

from itertools import permutations

from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    cases,
    for_any,
    have,
    on_a_comparison,
    rewriting,
    using,
    without_other_totals,
)
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import gap, has_unknowns, new_variables, polynomial_of, totals_in
from checks.kernel.formulas import (
    TRUE,
    all_of,
    at_most,
    below,
    converges,
    equal,
    folded,
    is_finite_range,
    with_body,
)
from checks.kernel.operators import over
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INFINITE,
    INTEGER,
    REAL,
    ZERO,
    Term,
    fresh,
    infinity,
    instance,
    node,
    number,
    opened,
    outer_parts,
    product,
    replaced,
    total,
)


def signs(sequent: Sequent) -> Plans:
    """A sum, product or integral of what is positive is positive, and likewise for nonnegative."""
    plan: Plan = OPEN
    for operation in (each for each in totals_in(*sequent.formulas) if each.sort <= REAL):
        if {below(0, operation), at_most(0, operation)}.isdisjoint(sequent.hypotheses):
            index, sign = fresh(operation.data.sort, *sequent.formulas), _sign_of(sequent, operation)
            if sign is not TRUE:
                why = using("positivity", operation, index) if sign.op == "<" else nonnegative(operation, index, EASY)
                plan = have(sign, without_other_totals(why), plan)
    if plan is not OPEN:
        yield plan


def _sign_of(sequent: Sequent, operation: Term) -> Term:
    """That it is positive or nonnegative, if its body is. Otherwise TRUE."""
    _, low, high = operation.args
    is_an_integral = operation.op == "integral"
    if operation.sort > REAL or not follows(
        sequent, all_of(converges(operation), at_most(low, high) if is_an_integral else TRUE)
    ):
        return TRUE
    index, body = opened(operation, *sequent.formulas)
    within = within_the_range(sequent, operation, index)
    if operation.op == "product":
        is_positive = is_finite_range(operation) and follows(within, below(0, body))
        return below(0, operation) if is_positive else TRUE
    is_nonempty = follows(sequent, (below if is_an_integral else at_most)(low, high))
    if is_nonempty and (low.sort == INTEGER or is_an_integral) and follows(within, below(0, body)):
        return below(0, operation)
    return at_most(0, operation) if follows(within, at_most(0, body)) else TRUE


def within_the_range(sequent: Sequent, operation: Term, index: Term) -> Sequent:
    """With what the prover will come to know at a new index: of the functions there, and the signs of inner totals."""
    body = instance(operation, index)
    within = sequent.assuming(at_most(operation.args[1], index), at_most(index, operation.args[2]))
    places = dict.fromkeys(call.args[0] for call in outer_parts(body) if call.op == "call" and len(call.args) == 1)
    for universal in (each for each in sequent.hypotheses if each.op == "every" and has_unknowns(each)):
        fitting = (place for place in places if place.sort <= universal.data.sort <= REAL)
        within = within.assuming(*(folded(instance(universal, place)) for place in fitting))
    for inner in totals_in(body):
        within = within.assuming(_sign_of(within, inner))
    return within


def nonnegative(operation: Term, index: Term, why: Plan) -> Plan:
    """A sum or integral is nonnegative, by comparison with that of zero."""
    zero = with_body(operation, index, ZERO)
    is_zero = ("linearity", zero, index, (ZERO, instance(operation, index)))
    return using(*is_zero, then=using("comparison", zero, index, instance(operation, index), premise=why))


@on_a_comparison
def termwise(sequent: Sequent) -> Plans:
    """Compare sums, or integrals, over one range term by term. A product of two is a double one, made symmetric."""
    goal = sequent.goal
    totals = [part for part in totals_in(goal) if part.op != "product" and part.sort <= REAL]
    if goal.op == "!=" or len({(each.op, *each.args[1:]) for each in totals}) != 1:
        yield from _factorwise(sequent)
        return
    names = new_variables([REAL] * len(totals), *sequent.formulas)
    form = polynomial_of(replaced(gap(goal), dict(zip(totals, names, strict=True)))) or {}
    monomials = []
    for monomial, value in form.items():
        chosen = [(totals[names.index(atom)], power) for atom, power in monomial if atom in names]
        factor = term_of({frozenset(pair for pair in monomial if pair[0] not in names): value})
        if not factor.free.isdisjoint(names) or any(power not in (1, 2) for _, power in chosen):
            return
        monomials.append(
            (factor, sorted((each for each, power in chosen for _ in range(int(power))), key=lambda x: x.key))
        )
    degree = max((len(chosen) for _, chosen in monomials), default=0)
    if degree == 1:
        yield from _linear(sequent, totals[0], monomials)
    elif degree == 2 and is_finite_range(totals[0]):
        yield from _quadratic(sequent, totals[0], monomials)


def _factorwise(sequent: Sequent) -> Plans:
    """A product against another over the same range, or against 1."""
    products = [part for part in totals_in(sequent.goal) if part.op == "product" and is_finite_range(part)]
    for first, second in permutations(products, 2):
        if first.args[1:] == second.args[1:]:
            index, larger = opened(second, *sequent.formulas)
            yield using("comparison", first, index, larger, premise=OPEN)
            yield using("same_body", first, index, larger, premise=OPEN)


def size_of(operation: Term) -> Term:
    return operation.args[2] - operation.args[1] + int(operation.op != "integral")


def _linear(sequent: Sequent, sample: Term, monomials: list[tuple[Term, list[Term]]]) -> Plans:
    goal = sequent.goal
    x = fresh(sample.data.sort, *sequent.formulas)
    constant = total(*(factor for factor, chosen in monomials if not chosen))
    multiples = [(factor, instance(chosen[0], x)) for factor, chosen in monomials if chosen]
    is_finite = INFINITE not in (end.sort for end in sample.args[1:])
    spread = is_finite and constant is not ZERO
    for with_constant in [True, False] if spread else [False]:
        listed = [*multiples, (constant / size_of(sample), number(1))] if with_constant else multiples
        body = total(*(factor * each for factor, each in listed))
        whole, unit = with_body(sample, x, body), with_body(sample, x, number(1))
        if goal.op == "=" and sample.op == "integral" and constant is not ZERO and not with_constant:
            ordered: Plan = have(all_of(converges(whole), equal(whole, -constant)), EASY, DIRECT)
        elif goal.op == "=":
            ordered = using("linearity", whole, x, (ZERO, body), premise=OPEN, then=DIRECT)
        elif goal.op == "<" and (with_constant or constant is ZERO):
            ordered = using("positivity", whole, x, premise=OPEN)
        else:
            ordered = nonnegative(whole, x, OPEN)
        plan: Plan = using("linearity", whole, x, *listed, then=ordered)
        if with_constant:
            plan = have(all_of(converges(unit), equal(unit, size_of(sample))), EASY, plan)
        yield _unless_empty(sequent, sample, plan) if is_finite else plan


def _unless_empty(sequent: Sequent, sample: Term, otherwise: Plan) -> Plan:
    if follows(sequent, below(0, size_of(sample))):
        return otherwise
    plan: Plan = OPEN
    for operation in totals_in(sequent.goal):
        lemma = "reversal" if operation.op == "integral" else "empty_range"
        plan = rewriting([node("=", operation, number(int(operation.op == "product")))], using(lemma, operation), plan)
    return cases(equal(size_of(sample), 0), plan, otherwise)


def _quadratic(sequent: Sequent, sample: Term, monomials: list[tuple[Term, list[Term]]]) -> Plans:
    if sequent.goal.op != "<=":
        return
    i = fresh(INTEGER, *sequent.formulas)
    j = fresh(INTEGER, *sequent.formulas, i)
    summands = []
    for factor, chosen in monomials:
        for order in ((i, j), (j, i)):
            bodies = (instance(each, index) for each, index in zip(chosen, order, strict=False))
            summands.append(product(factor, *bodies, size_of(sample) ** len(chosen)))
    inner = with_body(sample, j, total(*summands))
    outer = with_body(sample, i, inner)

    def each_row(asked: Sequent) -> Plan:
        return nonnegative(totals_in(asked.goal)[-1], fresh(INTEGER, *asked.formulas), OPEN)

    plan = have(at_most(0, outer), nonnegative(outer, i, for_any(lambda _: each_row)), DIRECT)
    yield _unless_empty(sequent, sample, plan)


def bounded_sums(sequent: Sequent) -> Plans:
    """A sum of nonnegative terms is at most the whole series."""
    for operation in totals_in(sequent.goal):
        if operation.op == "sum" and is_finite_range(operation) and not has_unknowns(operation):
            series = over(operation, operation.args[1], infinity(1))
            tail = over(operation, operation.args[2] + 1, infinity(1))
            index, body = opened(operation, *sequent.formulas)
            if converges(series) not in sequent.hypotheses and looks_true(
                sequent.to_show(at_most(0, body), at_most(operation.args[1], index))
            ):
                bounded = using("series_tail", series, operation.args[2], then=nonnegative(tail, index, EASY))
                wanted = all_of(converges(series), replaced(sequent.goal, {operation: series}))
                yield have(
                    wanted,
                    OPEN,
                    have(at_most(operation, series), bounded, DIRECT),
                )
