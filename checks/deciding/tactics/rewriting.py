"""Putting a problem in an equivalent form."""

from collections.abc import Callable
from functools import partial
from itertools import product

import sympy as sp
from sympy import Expr

from checks.deciding.domain import BINDERS
from checks.deciding.kinks import KINKED, first_kink
from checks.deciding.logic import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Sign,
    assumed,
    has_sign,
    mirrored,
    negation,
    replaced,
    symbols_in,
)
from checks.deciding.old_budget import attempt
from checks.deciding.problem import Problem
from checks.deciding.search import looks_true
from checks.deciding.smt import follows
from checks.deciding.tactics import Plans, on_a_sign
from theorems.symbolic.sums import normal_form

HIGHEST_POWER = 8

_SIMPLIFICATIONS: tuple[Callable[[Expr], Expr], ...] = (
    sp.expand,
    lambda difference: sp.gammasimp(difference.rewrite(sp.gamma)),
    lambda difference: sp.simplify(difference, doit=False),
    lambda difference: sp.simplify(sp.expand(difference.rewrite(sp.exp)), doit=False),
)


@on_a_sign
def identity(problem: Problem, goal: Sign) -> Plans:
    """SymPy simplifies the goal's expression to zero."""
    if 0 in goal.allowed and looks_true(problem.to_show(Sign(goal.expression, ZERO))):
        # SymPy's simplify is not to be trusted with operators or kinks; other tactics take those apart.
        plain = not goal.expression.has(*BINDERS) and first_kink(goal.expression) is None
        forms = _SIMPLIFICATIONS if plain else _SIMPLIFICATIONS[:1]
        if any(attempt(2, partial(simplified, goal.expression)) == 0 for simplified in forms):
            yield []


def normalised_sums(problem: Problem) -> Plans:
    if problem.expressions.has(sp.Sum) and (normal := problem.rewritten(normal_form)) != problem:
        yield [normal]


def substitution(problem: Problem) -> Plans:
    """Use a hypothesis that is an equation to remove a symbol."""
    held = sp.Tuple(*problem.expressions.atoms(*BINDERS, sp.Indexed, sp.Derivative))
    equations = (each for each in problem.hypotheses if isinstance(each, Sign) and each.allowed == ZERO)
    for equation in equations:
        numerator = equation.expression
        numerator = sp.numer(sp.together(numerator)) if numerator.is_rational_function() else numerator
        for symbol in symbols_in(equation):
            if held.has(symbol) or not numerator.is_polynomial(symbol):
                continue
            slope = numerator.diff(symbol)
            if not slope.has(symbol) and follows(has_sign(slope, NONZERO), problem.hypotheses):
                value = {symbol: -numerator.xreplace({symbol: 0}) / slope}
                yield [problem.without(equation).replaced(value).assuming(replaced(assumed(symbol), value))]
                return


@on_a_sign
def change_of_variable(problem: Problem, goal: Sign) -> Plans:
    """Make a symbol of an argument such as x + t, if x is in no other, so that facts about the function are simple."""
    functions = goal.expression.atoms(sp.Function) - goal.expression.atoms(*KINKED)
    arguments = list(sp.ordered({argument for function in functions for argument in function.args}))
    for argument, x in product(arguments if not problem.expressions.has(*BINDERS) else (), symbols_in(goal)):
        is_alone = argument.is_Add and [other for other in arguments if other.has(x)] == [argument]
        if (
            is_alone
            and not x.is_integer
            and argument.is_polynomial()
            and (slope := argument.diff(x)).is_Rational
            and slope
        ):
            value = {x: sp.expand(x + (sp.Dummy(real=True) - argument) / slope)}
            yield [problem.assuming(assumed(x)).replaced(value)]
            return


@on_a_sign
def factors(problem: Problem, goal: Sign) -> Plans:
    """Clear denominators, and divide by each factor whose sign is known."""
    if goal.expression.has(*BINDERS):
        return
    kept, allowed, changed = [], goal.allowed, False
    for factor in sp.Mul.make_args(sp.factor_terms(sp.together(goal.expression))):
        sides = (side for side in (POSITIVE, NEGATIVE) if follows(has_sign(factor, side), problem.hypotheses, 0.1))
        side = next(sides, None)
        kept += [] if side else [factor]
        allowed = mirrored(allowed) if side == NEGATIVE else allowed
        changed |= bool(side and factor.free_symbols)
    if changed:
        yield [problem.to_show(has_sign(sp.Mul(*kept), allowed))]
    if len(kept) == 2 and allowed != ZERO:
        for first, second in product((allowed, mirrored(allowed)), repeat=2):
            if (first == second) == (1 in allowed):
                yield [problem.to_show(has_sign(kept[0], first)), problem.to_show(has_sign(kept[1], second))]


@on_a_sign
def isolation(problem: Problem, goal: Sign) -> Plans:
    """Divide by the factor of a logarithm or its like, so that a derivative removes it."""
    functions = () if goal.expression.has(*BINDERS) else goal.expression.atoms(sp.log, sp.atan, sp.asin, sp.erf)
    for function in sp.ordered(functions):
        stand_in = sp.Dummy(real=True)
        named = goal.expression.xreplace({function: stand_in})
        factor = named.diff(stand_in)
        if named.is_polynomial(stand_in) and not factor.has(stand_in) and factor.free_symbols & function.free_symbols:
            rest = named.xreplace({stand_in: 0})
            yield [
                problem.to_show(Sign(function + rest / factor, goal.allowed), has_sign(factor, POSITIVE)),
                problem.to_show(Sign(function + rest / factor, mirrored(goal.allowed)), has_sign(factor, NEGATIVE)),
                problem.to_show(has_sign(rest, goal.allowed), has_sign(factor, ZERO)),
            ]


@on_a_sign
def exponentials(problem: Problem, goal: Sign) -> Plans:
    """Take the exponential of a sum of logarithms."""
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(goal.expression))]
    counts = [count for count, rest in terms if isinstance(rest, sp.log)]
    if counts and (scale := 1 / abs(sp.gcd_list(counts))) * max(map(abs, counts)) <= HIGHEST_POWER:
        powers = (sp.exp(rest) ** (scale * count) for count, rest in terms)
        yield [problem.to_show(has_sign(sp.Mul(*powers) - 1, goal.allowed))]


def _sides(goal: Sign) -> tuple[Expr, Expr]:
    """The terms that are added, and those that are taken away."""
    minus, plus = sp.sift(sp.Add.make_args(goal.expression), lambda term: term.could_extract_minus_sign(), binary=True)
    return sp.Add(*plus), -sp.Add(*minus)


@on_a_sign
def squares(problem: Problem, goal: Sign) -> Plans:
    """Compare the squares of two nonnegative sides, if that removes a root."""
    larger, smaller = _sides(goal)
    factors = (factor for side in (larger, smaller) for factor in sp.Mul.make_args(side))
    if any(factor.is_Pow and factor.exp in (sp.S.Half, -sp.S.Half) for factor in factors):
        signs = (problem.to_show(has_sign(side, NONNEGATIVE)) for side in (larger, smaller))
        total = has_sign(larger**2 - smaller**2, goal.allowed)
        yield [*signs, problem.to_show(total)]


@on_a_sign
def logarithms(problem: Problem, goal: Sign) -> Plans:
    """Compare the logarithms of the two sides."""
    plus, minus = _sides(goal)
    sides = [[factor.as_base_exp() for factor in sp.Mul.make_args(side)] for side in (plus, minus)]
    if (
        plus
        and minus
        and not goal.expression.has(*BINDERS)
        and any(not e.is_Integer for side in sides for _, e in side)
    ):
        larger, smaller = (sp.Add(*(exponent * sp.log(base) for base, exponent in side)) for side in sides)
        bases = [has_sign(base, POSITIVE) for side in sides for base, _ in side]
        doubtful = [problem.assuming(negation(base)) for base in bases if not follows(base, problem.hypotheses)]
        yield [problem.to_show(has_sign(larger - smaller, goal.allowed), *bases), *doubtful]
