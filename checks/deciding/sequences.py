"""Showing that some sequences meet an induction's hypotheses at every index.

A finite stretch is not enough: h(k+1) ≤ h(k) − 1 and h(k) ≥ 0 can hold for as long as one likes, but not for ever.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding.abstraction import Abstraction
from checks.deciding.domain import BINDERS, defined, whole
from checks.deciding.landmarks import zeros
from checks.deciding.logic import ZERO, Sign, all_of, assumed, conjuncts, replaced, symbols_in
from checks.deciding.old_budget import attempt
from checks.deciding.polynomials import always_solvable
from checks.deciding.problem import Problem
from checks.deciding.proving import proved
from checks.deciding.reading import read
from checks.deciding.search import looks_true
from checks.deciding.witnesses import Witnesses

SECONDS = 6


def at_index(statement: Boolean, k: Expr, index: Expr) -> Boolean:
    """Poles are kept, but the arguments of the sequences are worked out, so that h(1 + 1) is h(2)."""
    terms = {term: term.xreplace({k: index}) for term in statement.atoms(AppliedUndef) if term.has(k)}
    with sp.evaluate(False):
        return statement.xreplace({k: index, **terms})


def sequences_exist(statement: Boolean, given: Sequence[Boolean], k: Symbol, start: sp.Integer) -> bool:
    ways = (
        lambda: _can_be_continued(given, k, start),
        lambda: _can_be_continued([*given, statement], k, start),
        lambda: _a_formula_fits(given, k, start),
    )
    return not given or any(attempt(SECONDS, way) for way in ways)


def _can_be_continued(given: Sequence[Boolean], k: Symbol, start: sp.Integer) -> bool:
    """A first stretch exists, and whatever meets the hypotheses so far has next terms that do."""
    everything = sp.Tuple(*given)
    terms = everything.atoms(AppliedUndef)
    offsets = {term: term.args[0] - k for term in terms if term.has(k)}
    fixed = [term.args[0] for term in terms - offsets.keys()]
    if everything.has(*BINDERS, sp.Derivative, sp.Indexed) or any(len(term.args) != 1 for term in terms):
        return False
    if not all(number.is_Integer for number in (*offsets.values(), *fixed)):
        return False
    horizon = {term.func: max(offsets[other] for other in offsets if other.func == term.func) for term in offsets}
    # Each hypothesis is taken as far ahead as it goes, so that it binds the newest terms when they are chosen.
    leads = {each: min((horizon[t.func] - offsets[t] for t in offsets if each.has(t)), default=0) for each in given}
    last = max([start + 1, *(index - min(horizon.values(), default=0) for index in fixed)])
    stretch = [at_index(each, k, sp.Integer(i)) for each in given for i in range(start, last + leads[each] + 1)]
    parameters = Witnesses(sp.false, stretch).place_of_hypotheses()
    if parameters is None:
        return False

    def stage(ahead: int) -> list[Boolean]:
        return [at_index(each, k, k + ahead + leads[each]) for each in given]

    for values in ({}, parameters):
        wanted = sp.And(*stage(1), evaluate=False)
        problem, names = read(wanted, [k >= last, *stage(-1), *stage(0)], values)[0].with_names()
        newest = [names[term] for f, offset in horizon.items() if (term := f(k + offset + 1)) in names]
        if _solvable(problem, newest):
            return True
    return False


def _solvable(problem: Problem, unknowns: Sequence[Symbol]) -> bool:
    """Whether, wherever the hypotheses hold, some values of the unknowns meet the goal."""
    # The hypotheses that mention a new term only say that it equals an old one at an equal index, which it is not.
    old = Problem(
        problem.goal, tuple(each for each in problem.hypotheses if set(unknowns).isdisjoint(symbols_in(each)))
    )
    if not unknowns:
        return looks_true(old) and proved(old) is not None
    for unknown, value in _solutions(old, unknowns):
        suits = all_of(assumed(unknown), *([whole(value)] if unknown.is_integer else []))
        goal = all_of(defined(value), replaced(all_of(suits, old.goal), {unknown: value}))
        if _solvable(old.to_show(goal), [other for other in unknowns if other != unknown]):
            return True
    return _solvable_by_z3(old, unknowns)


def _solutions(problem: Problem, unknowns: Sequence[Symbol]) -> Iterator[tuple[Symbol, Expr]]:
    """Values to try for one unknown: those that an equation allows or, for the last unknown, that any bound allows."""
    signs = [part for part in conjuncts(problem.goal) if isinstance(part, Sign)]
    for sign in signs:
        present = [unknown for unknown in unknowns if sign.expression.has(unknown)]
        if sign.allowed == ZERO and len(present) == 1:
            yield from ((present[0], value) for value in reversed(zeros(sign.expression, present[0], deep=True)))
            return
    if len(unknowns) == 1 and not _is_rational_in(problem, unknowns):
        yield from ((unknowns[0], value) for sign in signs for value in zeros(sign.expression, unknowns[0], deep=True))


def _is_rational_in(problem: Problem, unknowns: Sequence[Symbol]) -> bool:
    rational = all(expression.is_rational_function(*unknowns) for expression in problem.expressions)
    return rational and not any(unknown.is_integer for unknown in unknowns)


def _solvable_by_z3(problem: Problem, unknowns: Sequence[Symbol]) -> bool:
    if not _is_rational_in(problem, unknowns):
        return False
    abstraction = Abstraction()
    wanted = abstraction.condition(all_of(problem.goal, *map(assumed, unknowns)))
    premises = [abstraction.condition(hypothesis) for hypothesis in problem.hypotheses]
    return always_solvable([*premises, *abstraction.facts(1)], unknowns, wanted, 2)


def _a_formula_fits(given: Sequence[Boolean], k: Symbol, start: sp.Integer) -> bool:
    terms = sp.Tuple(*given).atoms(AppliedUndef)
    functions = list(sp.ordered({term.func for term in terms}))
    formulas: tuple[Callable[..., Expr], ...] = (
        lambda *_: sp.S.Zero,
        lambda *_: sp.S.One,
        lambda i, *_: i,
        lambda i, *_: 1 / (i - start + 1),
    )
    for choice in islice(product(formulas, repeat=len(functions)), 16):
        if not all(_suits(term.func, choice[functions.index(term.func)](*term.args)) for term in terms):
            continue
        instances = list(given)
        for function, formula in zip(functions, choice, strict=True):
            instances = [each.replace(function, formula) for each in instances]
        stretch = [at_index(each, k, start + i) for each in instances for i in range(3)]
        parameters = Witnesses(sp.false, stretch).place_of_hypotheses()
        if parameters is not None:
            problem = read(sp.And(*instances, evaluate=False), [k >= start], parameters)[0]
            if looks_true(problem) and proved(problem) is not None:
                return True
    return False


def _suits(function: type[AppliedUndef], value: Expr) -> bool:
    return all(getattr(value, f"is_{name}") is holds for name, holds in function.default_assumptions.items())
