"""Rewriting a goal, and splitting it into cases."""

from collections.abc import Callable, Iterator
from itertools import product

import sympy as sp
from sympy import Expr

from checks.deciding.budget import attempt
from checks.deciding.domain import BINDERS
from checks.deciding.kinks import first_kink
from checks.deciding.logic import (
    FALSE,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    AnyOf,
    Sign,
    assumed,
    has_sign,
    mirrored,
    negation,
    replaced,
    signs_in,
)
from checks.deciding.problem import Problem
from checks.deciding.search import is_ruled_out, looks_true
from checks.deciding.smt import follows
from theorems.symbolic.sums import normal_form

Plans = Iterator[list[Problem]]

_TRANSCENDENTAL = (sp.log, sp.atan, sp.asin, sp.erf)
_SIMPLIFICATIONS: tuple[Callable[[Expr], Expr], ...] = (
    sp.expand,
    lambda difference: sp.gammasimp(difference.rewrite(sp.gamma)),
    lambda difference: sp.simplify(difference, doit=False),
    lambda difference: sp.simplify(sp.expand(difference.rewrite(sp.exp)), doit=False),
)


def identity(problem: Problem) -> Plans:
    """SymPy simplifies the goal's expression to zero."""
    goal = problem.goal
    if (
        isinstance(goal, Sign)
        and ZERO <= goal.allowed
        and looks_true(Problem(Sign(goal.expression, ZERO), problem.hypotheses))
    ):
        # SymPy's simplify is not to be trusted with operators or kinks; other tactics take those apart.
        plain = not goal.expression.has(*BINDERS) and first_kink(goal.expression) is None
        for simplified in _SIMPLIFICATIONS if plain else _SIMPLIFICATIONS[:1]:
            if attempt(2, lambda simplified=simplified: simplified(goal.expression)) == 0:  # type: ignore[misc]
                yield []


def normalised_sums(problem: Problem) -> Plans:
    if problem.expressions.has(sp.Sum) and (normal := problem.rewritten(normal_form)) != problem:
        yield [normal]


def substitution(problem: Problem) -> Plans:
    """Use a hypothesis that is an equation to remove a symbol."""
    for hypothesis in problem.hypotheses:
        if isinstance(hypothesis, Sign) and hypothesis.allowed == ZERO and not problem.expressions.has(sp.Derivative):
            for symbol in sp.ordered(hypothesis.expression.free_symbols - _used_by_binders(problem)):
                if type(symbol) in (sp.Symbol, sp.Dummy) and hypothesis.expression.is_polynomial(symbol):
                    slope = hypothesis.expression.diff(symbol)
                    if not slope.has(symbol) and follows(has_sign(slope, NONZERO), problem.hypotheses):
                        value = {symbol: -hypothesis.expression.xreplace({symbol: 0}) / slope}
                        others = tuple(other for other in problem.hypotheses if other != hypothesis)
                        yield [Problem(problem.goal, others).replaced(value).assuming(replaced(assumed(symbol), value))]
                        return


def _used_by_binders(problem: Problem) -> set[Expr]:
    return {symbol for binder in problem.expressions.atoms(*BINDERS, sp.Indexed) for symbol in binder.free_symbols}


def cases(problem: Problem) -> Plans:
    """One case for each branch of a kink."""
    goal = problem.goal
    if isinstance(goal, Sign) and (kink := first_kink(goal.expression)):
        plan = []
        for branch in dict.fromkeys(kink.branches.values()):
            signs = frozenset(sign for sign, other in kink.branches.items() if other == branch)
            for where in (
                has_sign(kink.switch, side) for side in ([NEGATIVE, POSITIVE] if signs == NONZERO else [signs])
            ):
                if not is_ruled_out(problem.hypotheses, where):
                    plan.append(problem.to_show(FALSE if branch.has(sp.zoo) else has_sign(branch, goal.allowed), where))
        yield plan


def edge_cases(problem: Problem) -> Plans:
    """Treat apart the case in which the base of a power is zero, so that the rest may take logarithms."""
    for power in sp.ordered(sp.Tuple(*(sign.expression for sign in signs_in(problem.goal))).atoms(sp.Pow)):
        base = power.base
        if base.is_Symbol and base in problem.symbols and not power.exp.is_integer and not base.is_positive:
            if follows(has_sign(base, ZERO | POSITIVE), problem.hypotheses) and not problem.expressions.has(*BINDERS):
                positive = sp.Dummy(base.name, positive=True)
                yield [problem.replaced({base: positive}), problem.assuming(has_sign(base, ZERO))]
                return


def alternatives(problem: Problem) -> Plans:
    """Prove one part of a disjunction where the others fail, or one sign of what is to be nonzero."""
    goal = problem.goal
    if isinstance(goal, AnyOf):
        for part in reversed(goal.parts):
            yield [problem.to_show(part, *(negation(other) for other in goal.parts if other != part))]
    elif isinstance(goal, Sign) and goal.allowed == NONZERO:
        yield from ([problem.to_show(Sign(goal.expression, side))] for side in (POSITIVE, NEGATIVE))


def split_hypothesis(problem: Problem) -> Plans:
    """One case for each part of a hypothesis that is a disjunction, or that has a kink."""
    for hypothesis in problem.hypotheses:
        others = Problem(problem.goal, tuple(other for other in problem.hypotheses if other != hypothesis))
        if isinstance(hypothesis, AnyOf) and not follows(hypothesis, others.hypotheses):
            yield [others.assuming(part) for part in hypothesis.parts]
            return
        if isinstance(hypothesis, Sign) and (kink := first_kink(hypothesis.expression)):
            yield [
                others.assuming(has_sign(kink.switch, frozenset({sign})), has_sign(branch, hypothesis.allowed))
                for sign, branch in kink.branches.items()
            ]
            return


def factors(problem: Problem) -> Plans:
    """Clear denominators, and divide by each factor whose sign is known."""
    goal = problem.goal
    if isinstance(goal, Sign) and not goal.expression.has(*BINDERS):
        kept, allowed = [], goal.allowed
        for factor in sp.Mul.make_args(sp.factor_terms(sp.together(goal.expression))):
            if follows(has_sign(factor, NEGATIVE), problem.hypotheses, 0.1):
                allowed = mirrored(allowed)
            elif not follows(has_sign(factor, POSITIVE), problem.hypotheses, 0.1):
                kept.append(factor)
        rest = sp.Mul(*kept)
        if sp.count_ops(sp.denom(sp.together(goal.expression))) or rest.count_ops() < goal.expression.count_ops():
            if not (rest / goal.expression).is_number and rest != -goal.expression:
                yield [problem.to_show(has_sign(rest, allowed))]
        if len(kept) == 2 and allowed != ZERO:
            for first, second in product((allowed, mirrored(allowed)), repeat=2):
                if (first == second) == (1 in allowed):
                    yield [problem.to_show(has_sign(kept[0], first)), problem.to_show(has_sign(kept[1], second))]


def isolation(problem: Problem) -> Plans:
    """Divide by the factor of a logarithm or its like, so that a derivative removes it."""
    goal = problem.goal
    if isinstance(goal, Sign) and not goal.expression.has(*BINDERS):
        for function in sp.ordered(goal.expression.atoms(*_TRANSCENDENTAL)):
            stand_in = sp.Dummy(real=True)
            named = goal.expression.xreplace({function: stand_in})
            factor = named.diff(stand_in)
            if (
                named.is_polynomial(stand_in)
                and factor.free_symbols & function.free_symbols
                and not factor.has(stand_in)
            ):
                isolated = function + named.xreplace({stand_in: 0}) / factor
                sides = {POSITIVE: goal.allowed, NEGATIVE: mirrored(goal.allowed)}
                yield [
                    *(
                        problem.to_show(Sign(isolated, allowed), has_sign(factor, side))
                        for side, allowed in sides.items()
                    ),
                    problem.to_show(has_sign(named.xreplace({stand_in: 0}), goal.allowed), has_sign(factor, ZERO)),
                ]


def exponentials(problem: Problem) -> Plans:
    """Take the exponential of a sum of logarithms."""
    goal = problem.goal
    if isinstance(goal, Sign):
        terms = [term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(goal.expression))]
        factors = [factor for factor, rest in terms if isinstance(rest, sp.log)]
        if factors and (scale := 1 / abs(sp.gcd_list(factors))) * max(map(abs, factors)) <= 8:
            powers = (
                rest.args[0] ** (scale * c) if isinstance(rest, sp.log) else sp.exp(scale * c * rest)
                for c, rest in terms
            )
            yield [problem.to_show(has_sign(sp.Mul(*powers) - 1, goal.allowed))]


def logarithms(problem: Problem) -> Plans:
    """Compare the logarithms of the positive and the negative terms."""
    goal = problem.goal
    if isinstance(goal, Sign) and goal.expression.is_Add and not goal.expression.has(*BINDERS):
        minus, plus = sp.sift(goal.expression.args, lambda term: term.could_extract_minus_sign(), binary=True)
        sides = sp.Add(*plus), -sp.Add(*minus)
        powers = [[factor.as_base_exp() for factor in sp.Mul.make_args(side)] for side in sides]
        if all(sides) and any(not exponent.is_Integer for side in powers for _, exponent in side):
            larger, smaller = (sp.Add(*(exponent * sp.log(base) for base, exponent in side)) for side in powers)
            bases = [has_sign(base, POSITIVE) for side in powers for base, _ in side]
            compared = problem.to_show(has_sign(larger - smaller, goal.allowed), *bases)
            yield [
                compared,
                *(problem.assuming(negation(base)) for base in bases if not follows(base, problem.hypotheses)),
            ]
