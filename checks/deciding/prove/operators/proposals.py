"""What SymPy proposes for a primitive, a partial sum or a value. None of it is believed."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp

from checks.deciding.budget import attempt
from checks.deciding.expressions import Expressions, proposed
from checks.deciding.prove.direct import follows
from checks.deciding.shapes import has_unknowns, new_variables, variables_in
from checks.deciding.solving import simplified, zeros
from checks.deciding.translate import Translation
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import derived
from checks.kernel.formulas import at_most, below
from checks.kernel.meaning import asserted
from checks.kernel.rules import Sequent
from checks.kernel.table import absolute, log
from checks.kernel.terms import (
    INFINITE,
    REAL,
    ZERO,
    OutOfReach,
    Term,
    fresh,
    instance,
    node,
    outer_parts,
    parts,
    replaced,
    transformed,
)

SECONDS = 2
MOST_PARTS = 8

Signs = tuple[tuple[Term, str], ...]


def signs_of(context: Sequent, *terms: Term) -> Signs:
    """SymPy heeds the assumptions of symbols, and no hypothesis."""
    found = []
    for x in (x for x in variables_in(*terms) if x.sort <= REAL):
        kinds = (("positive", below(0, x)), ("negative", below(x, 0)), ("nonnegative", at_most(0, x)))
        found.append((x, next((name for name, holds in kinds if follows(context, holds, 0.1)), "finite")))
    return tuple(found)


def expressions_with(signs: Signs) -> Expressions:
    expressions = Expressions(evaluate=True)
    for x, sign in signs:
        expressions.declare(x, **{sign: True})
    return expressions


def _generic(expression: Any) -> Any:
    """Each choice between cases replaced by its ordinary one. The kernel then asks for what that needs."""

    def ordinary(*pieces: Any) -> Any:
        usable = [piece for piece in pieces if not isinstance(piece.cond, sp.Eq)]
        return next((piece.expr for piece in usable if not piece.expr.has(sp.Integral, sp.Sum)), pieces[0].expr)

    return expression.replace(sp.Piecewise, ordinary)


def _answer(signs: Signs, question: Callable[[Callable[[Term], Any]], Any]) -> Term | None:
    def answer() -> Term | None:
        expressions = expressions_with(signs)
        return proposed(_generic(sp.sympify(question(expressions.of))), expressions)

    return attempt(SECONDS, answer)


@lru_cache(maxsize=1024)
def _primitive(signs: Signs, body: Term, x: Term, *, in_exponentials: bool = False) -> Term | None:
    def question(of: Callable[[Term], Any]) -> Any:
        if in_exponentials:
            return sp.integrate(sp.expand(of(body).rewrite(sp.exp)), of(x), meijerg=False)
        return sp.factor_terms(sp.integrate(of(body), of(x), meijerg=False))

    found = _answer(signs, question)
    if found is None or found.sort == INFINITE:
        return None
    # SymPy's logarithms are complex ones.
    return transformed(
        found, lambda part: log(absolute(part.args[0])) if is_applied(part, "log") and x in part.free else part
    )


def primitives(within: Sequent, body: Term, x: Term) -> Iterator[Term]:
    if any(part.op == "call" and x in part.free for part in parts(body)):
        yield from _by_parts(within, body, x, MOST_PARTS)
        return
    if (centre := _centre_of_a_gaussian(body, x)) is not ZERO:
        # SymPy finds the primitive of x exp(−x²), but not that of x exp(−(x − 1)²).
        centred = simplified(replaced(body, {x: x + centre}))
        signs = tuple(pair for pair in signs_of(within, centred) if pair[0] is not x)
        if (found := _primitive(signs, centred, x)) is not None:
            yield replaced(found, {x: x - centre})
            return
    if has_unknowns(body):
        return
    signs = signs_of(within, body, x)
    found = _primitive(signs, body, x)
    if found is None and any(is_applied(part, "sin", "cos", "sinh", "cosh", "tanh", "sech") for part in parts(body)):
        found = _primitive(signs, body, x, in_exponentials=True)
    if found is not None:
        yield found


def _centre_of_a_gaussian(body: Term, x: Term) -> Term:
    for exponent in (part.args[0] for part in outer_parts(body) if is_applied(part, "exp") and x in part.free):
        slope = derived(exponent, x)[0]
        if x not in simplified(derived(slope, x)[0]).free and (centres := zeros(slope, x)):
            return centres[0]
    return ZERO


def _by_parts(within: Sequent, body: Term, x: Term, times: int) -> Iterator[Term]:
    """Of a body that is a derivative whatever its unknown functions are. The highest derivative is integrated first."""
    calls = [part for part in outer_parts(body) if part.op == "call" and x in part.free]
    if not calls:
        yield from [ZERO] if body is ZERO else primitives(within, body, x)
        return
    highest = max(calls, key=lambda call: sum(call.data.partials))
    if not times or len(highest.args) != 1 or not highest.data.partials[0] or highest.sort != REAL:
        return
    lower = node("call", *highest.args, data=highest.data._replace(partials=(highest.data.partials[0] - 1,)))
    others = [call for call in calls if call not in (highest, lower)]
    top, value, *names = new_variables([REAL] * (2 + len(others)), *within.formulas, body, x)
    plain = replaced(body, {highest: top, lower: value, **dict(zip(others, names, strict=True))})
    factor = simplified(derived(plain, top)[0] / derived(highest.args[0], x)[0])
    for first in () if top in factor.free else primitives(within, factor, value):
        first = replaced(first, {value: lower, **dict(zip(names, others, strict=True))})
        yield from (first + rest for rest in _by_parts(within, simplified(body - derived(first, x)[0]), x, times - 1))


@lru_cache(maxsize=1024)
def _partial(signs: Signs, operation: Term, last: Term) -> Term | None:
    index = fresh(operation.data.sort, operation, last)

    def question(of: Callable[[Term], Any]) -> Any:
        span = (of(index), of(operation.args[1]), of(last))
        if operation.op == "product":
            return sp.combsimp(sp.product(of(instance(operation, index)), span))
        return sp.summation(of(instance(operation, index)), span)

    found = _answer(signs, question)
    return None if found is None or found.sort == INFINITE else found


def partial_total(context: Sequent, operation: Term, last: Term) -> Term | None:
    """The sum or product up to the variable `last`."""
    body = instance(operation, last)
    return None if has_unknowns(body) else _partial(signs_of(context, body, operation.args[1]), operation, last)


def value_of(context: Sequent, operation: Term) -> Term | None:
    """No rule checks this value, so a condition that SymPy puts on it is dropped only where it is shown to hold."""
    if has_unknowns(operation):
        return None
    expressions = expressions_with(signs_of(context, operation))

    def is_shown(condition: Any, *, holds: bool) -> bool:
        translation = Translation(condition, meanings=expressions.symbols)
        try:
            statement = translation.statement(condition)
            return not translation.symbols and follows(
                context, asserted(statement if holds else node("not", statement))
            )
        except OutOfReach:
            return False

    def possible(*pieces: Any) -> Any:
        kept: list[Any] = []
        for value, condition in (piece.args for piece in pieces):
            if is_shown(condition, holds=True):
                return sp.Piecewise(*kept, (value, True))
            if not is_shown(condition, holds=False):
                kept.append((value, condition))
        return sp.Piecewise(*kept) if kept else sp.nan

    def answer() -> Term | None:
        value = sp.sympify(expressions.of(operation).doit())
        return proposed(sp.simplify(value.replace(sp.Piecewise, possible)), expressions)

    return attempt(2 * SECONDS, answer)
