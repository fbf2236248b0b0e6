"""Goals about an integer, and about sums and integrals that have no closed form."""

from functools import partial
from itertools import permutations, product

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding.closed_forms import closed_form
from checks.deciding.domain import defined
from checks.deciding.logic import (
    NONNEGATIVE,
    NONZERO,
    ZERO,
    Condition,
    Sign,
    all_of,
    assumed,
    at_most,
    below,
    equal,
    has_sign,
    replaced,
    symbols_in,
)
from checks.deciding.problem import Problem
from checks.deciding.smt import follows
from checks.deciding.tactics import Plans, on_a_sign

_WITHOUT_GAPS = [sp.Dummy(integer=True, **{sign: True}).assumptions0 for sign in ("real", "nonnegative", "positive")]
_STARTS = (10, 8, 6, 5, 4, 3, 2, 1, 0, -1)


def _outermost(expression: Expr, *kinds: type) -> list[Expr]:
    if isinstance(expression, kinds):
        return [expression]
    return list(dict.fromkeys(found for part in expression.args for found in _outermost(part, *kinds)))


def _body(operator: Expr) -> Expr:
    return operator.func(operator.function, *operator.limits[:-1]) if len(operator.limits) > 1 else operator.function


def _at(expression: Expr, n: Symbol, value: Expr) -> Expr:
    """The expression at another n, with the last terms of each sum or product that ends at n written out."""

    def moved(series: Expr) -> Expr:
        index, low, high = series.limits[-1]
        body, low, end = (part.xreplace({n: value}) for part in (_body(series), low, high))
        join = sp.Add if isinstance(series, sp.Sum) else sp.Mul
        if (end - low).is_Integer and -1 <= end - low < 100:
            return join(*(body.xreplace({index: low + step}) for step in range(end - low + 1)))
        if (end - high).is_Integer and end - high > 0:
            last_terms = (body.xreplace({index: high + step}) for step in range(1, end - high + 1))
            return join(series.func(body, (index, low, high)), *last_terms)
        return series.xreplace({n: value})

    replacements = {series: moved(series) for series in _outermost(expression, sp.Sum, sp.Product)}
    return expression.xreplace({n: value, **replacements})


def aligned_ranges(problem: Problem) -> Plans:
    """Write a sum to n + 1 as the same sum to n and its last term."""
    for longer, shorter in permutations(_outermost(problem.expressions, sp.Sum, sp.Product), 2):
        (index, low, high), (other_index, other_low, other_high) = longer.limits[-1], shorter.limits[-1]
        same_terms = _body(longer) == _body(shorter).xreplace({other_index: index}) and longer.func == shorter.func
        if same_terms and low == other_low and (extra := high - other_high).is_Integer and 0 < extra < 10:
            last_terms = (_body(longer).xreplace({index: high - step}) for step in range(extra))
            whole = (sp.Add if isinstance(longer, sp.Sum) else sp.Mul)(shorter, *last_terms)
            yield [problem.to_show(at_most(low - 1, other_high)), problem.replaced({longer: whole})]
            return


def _goal_at(goal: Sign, n: Symbol, value: Expr) -> Condition:
    return has_sign(_at(goal.expression, n, value), goal.allowed)


@on_a_sign
def induction(problem: Problem, goal: Sign) -> Plans:
    """Induction on an integer that is bounded below, after as many first values as it takes."""
    for n in (symbol for symbol in symbols_in(goal) if symbol.assumptions0 in _WITHOUT_GAPS):
        start = next((sp.Integer(low) for low in _STARTS if follows(at_most(low, n), problem.hypotheses, 0.1)), None)
        if start is None:
            continue
        # The hypotheses about n are dropped, so it must be shown again that the goal is defined.
        others = Problem(goal, tuple(each for each in problem.hypotheses if n not in symbols_in(each)))
        ranges = (series.limits[-1] for series in _outermost(goal.expression, sp.Sum, sp.Product))
        sound = all_of(defined(goal.expression), *(at_most(low - 1, high) for _, low, high in ranges))
        for count in (1, 2, 4, 8):
            firsts = [others.to_show(_goal_at(goal, n, start + offset)) for offset in range(count)]
            base = [others.to_show(sound, at_most(start, n)), *firsts]
            later = others.assuming(at_most(start + count - 1, n))
            yield [*base, later.to_show(_goal_at(goal, n, n + 1), goal)]
            if goal.allowed not in (ZERO, NONZERO):
                rise = _at(goal.expression, n, n + 1) - goal.expression
                yield [*base, later.to_show(has_sign(sp.expand_mul(rise), goal.allowed | ZERO))]
            if count > 1:
                yield [*base, later.assuming(at_most(start + count, n))]


def few_values(problem: Problem) -> Plans:
    """Try each value of an integer whose range is short."""
    for n in (symbol for symbol in symbols_in(problem.goal) if symbol.is_integer):
        reach = next((size for size in (4, 16, 128) if follows(at_most(n**2, size**2), problem.hypotheses, 0.1)), None)
        if reach is not None:
            values = map(sp.Integer, range(-reach, reach + 1))
            yield [problem.assuming(assumed(n)).rewritten(partial(_at, n=n, value=value)) for value in values]
            return


@on_a_sign
def termwise(problem: Problem, goal: Sign) -> Plans:
    """Compare sums, or integrals, over one range term by term. A product of two is a double one, made symmetric."""
    totals = _outermost(goal.expression, sp.Sum, sp.Integral)
    if goal.allowed == NONZERO or len({(total.func, *total.limits[-1][1:]) for total in totals}) != 1:
        return
    _, low, high = totals[0].limits[-1]
    discrete = isinstance(totals[0], sp.Sum)
    size = high - low + int(discrete)
    stand_ins = [sp.Dummy(real=True) for _ in totals]
    polynomial = goal.expression.xreplace(dict(zip(totals, stand_ins, strict=True))).as_poly(*stand_ins)
    if polynomial is None or (degree := polynomial.total_degree()) > 2 or size.is_infinite:
        return
    places = [sp.Dummy(integer=True) if discrete else sp.Dummy(real=True) for _ in range(degree)]
    term = sp.S.Zero
    for (powers, factor), order in product(polynomial.terms(), permutations(places)):
        chosen = [total for total, power in zip(totals, powers, strict=True) for _ in range(power)]
        bodies = (_body(total).xreplace({total.limits[-1][0]: at}) for total, at in zip(chosen, order, strict=False))
        term += factor * sp.Mul(*bodies) * size ** len(chosen)
    before = at_most if discrete else below
    within = [bound for place in places for bound in (before(low, place), before(place, high))]
    yield [
        problem.to_show(at_most(0, size)),
        problem.to_show(has_sign(polynomial.coeff_monomial(1), goal.allowed), equal(size, 0)),
        problem.to_show(has_sign(term, goal.allowed), *within),
    ]


def bounded_sums(problem: Problem) -> Plans:
    """A sum of nonnegative terms lies between zero and the whole series."""
    for series in _outermost(problem.expressions, sp.Sum):
        index, low, _ = series.limits[-1]
        fresh = sp.Dummy(integer=True)
        nonnegative = all_of(defined(_body(series)), has_sign(_body(series), NONNEGATIVE))
        if has_sign(series, NONNEGATIVE) not in problem.hypotheses:
            terms = problem.to_show(replaced(nonnegative, {index: fresh}), at_most(low, fresh))
            ordered = problem.to_show(at_most(low - 1, series.limits[-1][2]))
            whole = None if series.has(sp.Indexed) else closed_form(sp.Sum(_body(series), (index, low, sp.oo)))
            bounds = [at_most(series, whole.value)] if whole else []
            caveats = [problem.to_show(whole.caveat)] if whole else []
            yield [terms, ordered, *caveats, problem.assuming(has_sign(series, NONNEGATIVE), *bounds)]
