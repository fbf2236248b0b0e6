"""Goals about an integer, and about sums and integrals that have no closed form."""

from itertools import permutations

from checks.deciding.prove.direct import follows, hints_for, tidied, unproved_conditions
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    OPEN,
    Plan,
    Plans,
    Step,
    by,
    cases,
    for_any,
    have,
    introducing,
    keeping,
    on_a_comparison,
    rewriting,
    suffices,
    using,
)
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import (
    gap,
    has_unknowns,
    outer_parts,
    polynomial_of,
    rational_value,
    variables_in,
)
from checks.deciding.solving import simplified, zeros
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import (
    all_of,
    any_of,
    at_most,
    below,
    choice,
    converges,
    equal,
    every,
    folded,
    implies,
    is_finite_range,
    with_body,
)
from checks.kernel.meaning import defined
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
    parts,
    product,
    replaced,
    total,
)

_STARTS = (10, 8, 6, 5, 4, 3, 2, 1, 0, -1)


def _totals(*formulas: Term) -> list[Term]:
    return [part for part in outer_parts(*formulas) if part.op in ("sum", "product", "integral")]


def conditions(sequent: Sequent) -> Plans:
    """Prove what the normal forms of the sums need, so that they are no longer left as they are."""
    ranges = list(filter(is_finite_range, _totals(*sequent.formulas)))
    if len(ranges) > 1:
        hints = hints_for(sequent).difference(ranges)
        if needed := [each for part in ranges for each in unproved_conditions(sequent, part, hints)]:
            yield have(all_of(*needed), EASY, DIRECT)


def aligned_ranges(sequent: Sequent) -> Plans:
    """Write a sum to n + 1 as the same sum to n and its last term."""
    for longer, shorter in permutations(filter(is_finite_range, _totals(*sequent.formulas)), 2):
        if (longer.op, *longer.args[:2]) == (shorter.op, *shorter.args[:2]) and shorter.args[2].sort == INTEGER:
            extra = rational_value(longer.args[2] - shorter.args[2])
            if extra is not None and 0 < extra < 10:
                last_terms = (instance(longer, shorter.args[2] + step) for step in range(1, int(extra) + 1))
                whole = (total if longer.op == "sum" else product)(shorter, *last_terms)
                yield rewriting([node("=", longer, whole)], using("split_range", longer, shorter.args[2]))
                return


def _place_of_delta(operation: Term, sequent: Sequent) -> tuple[Term, Term, Term] | None:
    index, body = opened(operation, *sequent.formulas)
    for part in parts(body):
        if (is_applied(part, "delta") or part.op == "=") and index in part.free and not part.loose:
            for place in zeros(part.args[0] - part.args[1], index):
                if place.sort == INTEGER:
                    return index, body, place
    return None


def deltas(sequent: Sequent) -> Plans:
    """Take the one term that a Kronecker delta picks out of a sum, inner sums first."""
    for operation in _totals(sequent.goal):
        if operation.op == "sum" and is_finite_range(operation):
            contracted = _contracted(operation, sequent)
            if contracted is not None:
                yield rewriting([node("=", operation, contracted[0])], contracted[1])
                return


def _contracted(operation: Term, sequent: Sequent) -> tuple[Term, Plan] | None:
    """The sum with one delta fewer, and the plan that they are equal."""
    index, body = opened(operation, *sequent.formulas)
    for inner in _totals(body):
        if inner.op == "sum" and (
            found := _contracted(inner, sequent.assuming(equal(index, index + 0 * body)).to_show(equal(body, 0)))
        ):
            other = replaced(body, {inner: found[0]})
            return with_body(operation, index, other), using("same_body", operation, index, other)
    if (picked := _place_of_delta(operation, sequent)) is None:
        return None
    _, low, high = operation.args
    place = picked[2]
    switches = {
        part: ZERO
        for part in parts(body)
        if is_applied(part, "delta") and not part.loose and place in zeros(part.args[0] - part.args[1], index)
    }
    elsewhere = simplified(replaced(body, switches)) if switches else ZERO
    at_place = instance(operation, place) - replaced(elsewhere, {index: place})
    within = all_of(at_most(low, place), at_most(place, high))
    spike = with_body(operation, index, body - elsewhere)
    value = at_place if follows(sequent, within) else choice(within, at_place, 0)
    return value + (ZERO if elsewhere is ZERO else with_body(operation, index, elsewhere)), using(
        "single_term", spike, index, place
    )


def signs(sequent: Sequent) -> Plans:
    """A sum, product or integral of what is positive is positive, and likewise for nonnegative."""
    plan: Plan = OPEN
    for operation in _totals(*sequent.formulas):
        if operation.sort <= REAL and not {below(0, operation), at_most(0, operation)} & set(sequent.hypotheses):
            index, body = opened(operation, *sequent.formulas)
            _, low, high = operation.args
            within = sequent.assuming(at_most(low, index), at_most(index, high), *_instances(sequent, body))
            if not follows(
                sequent, all_of(converges(operation), at_most(low, high) if operation.op == "integral" else equal(0, 0))
            ):
                continue
            is_nonempty = operation.op == "product" or follows(
                sequent, (below if operation.op == "integral" else at_most)(low, high)
            )
            if is_nonempty and follows(within, below(0, body)) and (low.sort == INTEGER or operation.op == "integral"):
                if operation.op != "product" or high.sort != INFINITE:
                    plan = have(below(0, operation), using("positivity", operation, index), plan)
            elif operation.op != "product" and follows(within, at_most(0, body)):
                plan = have(at_most(0, operation), _at_least(operation, index, ZERO, EASY), plan)
    if plan is not OPEN:
        yield plan


def _instances(sequent: Sequent, body: Term) -> list[Term]:
    """What the functions in a body assume of their values there."""
    calls = [part for part in outer_parts(body) if part.op == "call" and len(part.args) == 1]
    universal = [each for each in sequent.hypotheses if each.op == "every" and each.data.sort == REAL and not each.free]
    return [instance(each, call.args[0]) for each in universal for call in calls if call.args[0].sort <= REAL]


def _at_least(operation: Term, index: Term, smaller: Term, why: Plan) -> Plan:
    """A sum or integral is nonnegative, by comparison with that of a smaller body, which is zero."""
    zero = with_body(operation, index, smaller)
    is_zero = ("linearity", zero, index, (ZERO, instance(operation, index)))
    return using(*is_zero, then=using("comparison", zero, index, instance(operation, index), premise=why))


@on_a_comparison
def induction(sequent: Sequent) -> Plans:
    """Induction on an integer that is bounded below, after as many first values as it takes."""
    goal = sequent.goal
    for n in (x for x in variables_in(goal) if x.sort == INTEGER):
        start = next((low for low in _STARTS if follows(sequent, at_most(low, n), 0.1)), None)
        for count in (0, 1, 3, 7) if start is not None else ():
            assert start is not None
            rises = [False, True] if goal.op in ("<", "<=") else [False]
            for plan in [
                *(_by_induction(sequent, n, start + count, by_its_rise=rise) for rise in rises),
                *[OPEN] * bool(count),
            ]:
                yield _first_values(n, range(start, start + count), cases(at_most(start + count, n), plan, DIRECT))


def _first_values(n: Term, values: range, then: Plan) -> Plan:
    for value in reversed(values):
        then = cases(equal(n, value), OPEN, keeping(lambda _: True, then))
    return then


def _by_induction(sequent: Sequent, n: Term, start: int, *, by_its_rise: bool) -> Plan:
    goal = sequent.goal
    # The hypotheses about n are dropped, so it must be shown again that the goal is defined.
    is_defined = all_of(*map(defined, goal.args))
    following = replaced(goal, {n: n + 1})
    step: Plan = OPEN
    if by_its_rise:
        peeled = {
            longer: total(shorter, instance(longer, longer.args[2]))
            for longer, shorter in zip(_totals(following), _totals(goal), strict=False)
            if longer.op == "sum"
            and longer.args[:2] == shorter.args[:2]
            and rational_value(longer.args[2] - shorter.args[2]) == 1
        }
        others = Sequent(tuple(each for each in sequent.hypotheses if n not in each.free), goal).assuming(
            at_most(start, n)
        )
        step = suffices(
            at_most(0, tidied(others, replaced(gap(following), peeled) - gap(goal))),
            keeping(lambda each: each is not goal, OPEN),
        )
    step = cases(
        at_most(start, n),
        cases(goal, have(replaced(is_defined, {n: n + 1}), EASY, have(following, step, DIRECT)), DIRECT),
        DIRECT,
    )

    def premise(asked: Sequent) -> Plan:
        if asked.goal.op == "and":
            return by("parts", then=premise)
        return (
            keeping(lambda each: n not in each.free and each is not base, introducing(n, step))
            if asked.goal.op == "every"
            else OPEN
        )

    base = folded(replaced(goal, {n: number(start)}))
    general = folded(every(n, implies(at_most(start, n), goal)))
    alone = keeping(lambda each: n not in each.free, premise)
    return using(
        "induction",
        n,
        goal,
        number(start),
        premise=alone,
        then=by("instantiate", general, n, then=DIRECT) if general.op == "every" else DIRECT,
    )


def few_values(sequent: Sequent) -> Plans:
    """Try each value of an integer whose range is short."""
    for n in (x for x in variables_in(sequent.goal) if x.sort == INTEGER):
        reach = next((size for size in (4, 16, 128) if follows(sequent, at_most(n**2, size**2), 0.1)), None)
        if reach is not None:
            yield _each_value(n, -reach, reach)
            return


def _each_value(n: Term, low: int, high: int) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        if follows(sequent, any_of()):
            return DIRECT
        if low == high:
            return rewriting([node("=", n, number(low))])
        middle = (low + high) // 2
        return cases(at_most(n, middle), _each_value(n, low, middle), _each_value(n, middle + 1, high))

    return plan


@on_a_comparison
def termwise(sequent: Sequent) -> Plans:
    """Compare sums, or integrals, over one range term by term. A product of two is a double one, made symmetric."""
    goal = sequent.goal
    totals = [part for part in _totals(goal) if part.op != "product" and part.sort <= REAL]
    if goal.op == "!=" or len({(each.op, *each.args[1:]) for each in totals}) != 1:
        yield from _factorwise(sequent)
        return
    names: list[Term] = []
    for _ in totals:
        names.append(fresh(REAL, *sequent.formulas, *names))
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
    products = [part for part in _totals(sequent.goal) if part.op == "product" and is_finite_range(part)]
    for first, second in permutations(products, 2):
        if first.args[1:] == second.args[1:]:
            index, larger = opened(second, *sequent.formulas)
            yield using("comparison", first, index, larger, premise=OPEN)
            yield using("same_body", first, index, larger, premise=OPEN)


def _size(operation: Term) -> Term:
    return operation.args[2] - operation.args[1] + int(operation.op == "sum")


def _linear(sequent: Sequent, sample: Term, monomials: list[tuple[Term, list[Term]]]) -> Plans:
    goal = sequent.goal
    x = fresh(sample.data.sort, *sequent.formulas)
    constant = total(*(factor for factor, chosen in monomials if not chosen))
    multiples = [(factor, instance(chosen[0], x)) for factor, chosen in monomials if chosen]
    is_finite = INFINITE not in (end.sort for end in sample.args[1:])
    spread = is_finite and constant is not ZERO
    plans = []
    for with_constant in [True, False] if spread else [False]:
        listed = [*multiples, (constant / _size(sample), number(1))] if with_constant else multiples
        body = total(*(factor * each for factor, each in listed))
        whole, unit = with_body(sample, x, body), with_body(sample, x, number(1))
        if goal.op == "=":
            ordered: Plan = using("linearity", whole, x, (ZERO, body), premise=OPEN, then=DIRECT)
        elif goal.op == "<" and (with_constant or constant is ZERO):
            ordered = using("positivity", whole, x, premise=OPEN)
        else:
            ordered = _at_least(whole, x, ZERO, OPEN)
        plan: Plan = using("linearity", whole, x, *listed, then=ordered)
        if with_constant:
            plan = have(all_of(converges(unit), equal(unit, _size(sample))), EASY, plan)
        plans.append(
            cases(equal(_size(sample), 0), _when_empty(sequent), plan)
            if is_finite and not follows(sequent, below(0, _size(sample)))
            else plan
        )
    yield from plans


def _when_empty(sequent: Sequent) -> Plan:
    plan: Plan = OPEN
    for operation in _totals(sequent.goal):
        lemma = "reversal" if operation.op == "integral" else "empty_range"
        plan = rewriting([node("=", operation, number(int(operation.op == "product")))], using(lemma, operation), plan)
    return plan


def _quadratic(sequent: Sequent, sample: Term, monomials: list[tuple[Term, list[Term]]]) -> Plans:
    if sequent.goal.op != "<=":
        return
    i = fresh(INTEGER, *sequent.formulas)
    j = fresh(INTEGER, *sequent.formulas, i)
    summands = []
    for factor, chosen in monomials:
        for order in ((i, j), (j, i)):
            bodies = (instance(each, index) for each, index in zip(chosen, order, strict=False))
            summands.append(product(factor, *bodies, _size(sample) ** len(chosen)))
    inner = with_body(sample, j, total(*summands))
    outer = with_body(sample, i, inner)

    def each_row(_: Term) -> Plan:
        def plan(asked: Sequent) -> Plan:
            row = _totals(asked.goal)[-1]
            return _at_least(row, fresh(INTEGER, *asked.formulas), ZERO, OPEN)

        return plan

    plan = have(at_most(0, outer), _at_least(outer, i, ZERO, for_any(each_row)), DIRECT)
    yield (
        plan
        if follows(sequent, below(0, _size(sample)))
        else cases(equal(_size(sample), 0), _when_empty(sequent), plan)
    )


def bounded_sums(sequent: Sequent) -> Plans:
    """A sum of nonnegative terms is at most the whole series."""
    for operation in _totals(sequent.goal):
        if operation.op == "sum" and is_finite_range(operation) and not has_unknowns(operation):
            series = over(operation, operation.args[1], infinity(1))
            tail = over(operation, operation.args[2] + 1, infinity(1))
            index, body = opened(operation, *sequent.formulas)
            if converges(series) not in sequent.hypotheses and looks_true(
                sequent.to_show(at_most(0, body), at_most(operation.args[1], index))
            ):
                bounded = using("series_tail", series, operation.args[2], then=_at_least(tail, index, ZERO, EASY))
                wanted = all_of(converges(series), replaced(sequent.goal, {operation: series}))
                yield have(
                    wanted,
                    OPEN,
                    have(at_most(operation, series), Step("cut", (converges(series),), (DIRECT, bounded)), DIRECT),
                )
