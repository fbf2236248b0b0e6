"""The sign of a derivative, and one value."""

from collections.abc import Iterator
from functools import cache

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding.closed_forms import closed_form
from checks.deciding.derivatives import smooth_derivative
from checks.deciding.domain import defined, has_known_functions, smooth
from checks.deciding.kinks import STEPPED, first_kink
from checks.deciding.landmarks import zeros
from checks.deciding.logic import (
    FALSE,
    NONZERO,
    POSITIVE,
    ZERO,
    Condition,
    Sign,
    Signs,
    all_of,
    any_of,
    assumed,
    below,
    expressions_in,
    has_sign,
    mirrored,
    replaced,
    symbols_in,
)
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.search import is_ruled_out, looks_true
from checks.deciding.smt import follows
from checks.deciding.tactics import Plans, on_a_sign


@cache
def _unrestricted(name: str) -> Symbol:
    return sp.Dummy(name, real=True)


def in_a_real_variable(problem: Problem, symbol: Symbol) -> tuple[Problem, Symbol]:
    """The problem with the symbol's sign as a hypothesis, and nothing else assumed of it."""
    if symbol.assumptions0 == _unrestricted("").assumptions0:
        return problem, symbol
    variable = _unrestricted(sp.srepr(symbol))
    return problem.assuming(assumed(symbol)).replaced({symbol: variable}), variable


def is_elementary(expression: Expr) -> bool:
    """Whether it is made of known functions, none of which has steps."""
    return has_known_functions(expression) and not expression.has(*STEPPED, sp.Indexed)


@on_a_sign
def monotonicity(problem: Problem, goal: Sign) -> Plans:
    """The goal holds at an anchor, and its expression moves the right way from there."""
    for symbol in symbols_in(goal) if goal.allowed != NONZERO and is_elementary(goal.expression) else ():
        relaxed, variable = in_a_real_variable(problem, symbol)
        if isinstance(relaxed.goal, Sign) and first_kink(relaxed.goal.expression, variable) is None:
            for anchor in anchors(relaxed, variable):
                yield from _from_anchor(relaxed, relaxed.goal, variable, anchor)


def anchors(problem: Problem, variable: Symbol) -> Iterator[Expr]:
    """Places where the goal may be tight: the ends of the range, simple values, stationary points and infinity."""
    expression = expressions_in(problem.goal)[0]

    def candidates() -> Iterator[Expr]:
        for boundary in expressions_in(*problem.hypotheses):
            yield from zeros(boundary, variable)
        yield from (sp.S.Zero, sp.S.One, *(other for other in symbols_in(problem.goal) if other != variable))
        for function in sp.ordered(expression.atoms(sp.Function)):
            yield from zeros(function.args[0], variable)
        yield from zeros(sp.factor_terms(smooth_derivative(expression, variable)), variable, deep=True)
        yield from (sp.oo, -sp.oo)

    seen = set()
    for candidate in candidates():
        if candidate not in seen and has_known_functions(candidate):
            seen.add(candidate)
            yield candidate


def _from_anchor(problem: Problem, goal: Sign, x: Symbol, anchor: Expr) -> Plans:
    sides = [side for side in (1, -1) if not is_ruled_out(problem.hypotheses, below(side * anchor, side * x))]
    if not sides or not looks_true(problem.to_show(defined(anchor))):
        return
    slope, weak = smooth_derivative(goal.expression, x), goal.allowed | ZERO
    if not all(
        looks_true(problem.to_show(_moving(slope, weak, side), below(side * anchor, side * x))) for side in sides
    ):
        return
    if (start := _value_at(problem, goal.expression, x, anchor, sides)) is None:
        return
    value, is_that_value = start
    rays = {side: _ray(problem, x, anchor, side) for side in sides}
    regular = [problem.to_show(all_of(defined(anchor), is_that_value, _continuous(goal.expression, x)))]

    def slopes(allowed: Signs) -> list[Problem]:
        return [
            Problem(all_of(smooth(goal.expression, x), defined(slope), _moving(slope, allowed, side)), ray)
            for side, ray in rays.items()
        ]

    yield [*regular, problem.to_show(has_sign(value, goal.allowed)), *slopes(weak)]
    if weak != goal.allowed:
        apart = has_sign(x - anchor, NONZERO)
        yield [*regular, problem.to_show(all_of(has_sign(value, weak), apart)), *slopes(goal.allowed)]


def _moving(slope: Expr, allowed: Signs, side: int) -> Condition:
    return has_sign(slope, allowed if side > 0 else mirrored(allowed))


def _continuous(expression: Expr, x: Symbol) -> Condition:
    """Every function without kinks is continuous wherever it is defined, but for a power at 0⁰."""
    powers = (power for power in sp.ordered(expression.atoms(sp.Pow)) if power.has(x) and not power.exp.is_number)
    return all_of(*(any_of(has_sign(power.base, POSITIVE), has_sign(power.exp, POSITIVE)) for power in powers))


def _value_at(problem: Problem, f: Expr, x: Symbol, anchor: Expr, sides: list[int]) -> tuple[Expr, Condition] | None:
    """The limit at the anchor, and the condition under which it is that."""
    if not anchor.is_infinite:
        value, there = f.xreplace({x: anchor}), replaced(all_of(defined(f), _continuous(f, x)), {x: anchor})
        if not value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I) and looks_true(problem.to_show(there)):
            return value, there
    if len(sides) == 1:
        context = tuple(hypothesis for hypothesis in problem.hypotheses if x not in symbols_in(hypothesis))
        if limit := attempt(1.5, lambda: closed_form(sp.Limit(f, x, anchor, "+" if sides[0] > 0 else "-"), context)):
            return limit.value, all_of(limit.caveat, has_sign(x - anchor, NONZERO))
    return None


def _ray(problem: Problem, x: Symbol, anchor: Expr, side: int) -> tuple[Condition, ...]:
    """Conditions that hold at every place strictly between the anchor and an x that meets the hypotheses."""
    place = _unrestricted("place")
    on_the_way = [*problem.hypotheses, below(side * anchor, side * place), below(side * place, side * x)]
    kept = []
    for hypothesis in problem.hypotheses:
        strict = (
            [Sign(hypothesis.expression, hypothesis.allowed - ZERO)]
            if isinstance(hypothesis, Sign) and hypothesis.allowed > ZERO
            else []
        )
        if x not in symbols_in(hypothesis):
            kept.append(hypothesis)
        else:
            kept += [form for form in (*strict, hypothesis) if follows(replaced(form, {x: place}), on_the_way, 0.2)][:1]
    return Problem(FALSE).assuming(*kept, below(side * anchor, side * x)).hypotheses
