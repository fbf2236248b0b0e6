"""Conditions on the signs of expressions: the form in which statements are proved and searched.

Unlike SymPy's relations, these never rewrite themselves.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean, BooleanAtom, BooleanFunction

Signs: TypeAlias = frozenset[int]

NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE
ANY_SIGN = NONZERO | ZERO

RELATIONS = {"<": NEGATIVE, "<=": NONPOSITIVE, "==": ZERO, "!=": NONZERO, ">=": NONNEGATIVE, ">": POSITIVE}


class OutOfReach(Exception):
    """No way of deciding applies. The message says what stands in the way."""


@dataclass(frozen=True)
class Sign:
    """The sign of the expression is one of those allowed."""

    expression: Expr
    allowed: Signs


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


Condition: TypeAlias = Sign | AllOf | AnyOf

TRUE, FALSE = AllOf(()), AnyOf(())


def has_sign(expression: Expr, allowed: Signs) -> Condition:
    expression = sp.sympify(expression)
    if expression.is_Rational or expression in (sp.oo, -sp.oo):
        return TRUE if int(sp.sign(expression)) in allowed else FALSE
    return Sign(expression, allowed)


def below(smaller: Expr, larger: Expr) -> Condition:
    return has_sign(larger - smaller, POSITIVE)


def at_most(smaller: Expr, larger: Expr) -> Condition:
    return has_sign(larger - smaller, NONNEGATIVE)


def equal(left: Expr, right: Expr) -> Condition:
    return has_sign(left - right, ZERO)


def mirrored(allowed: Signs) -> Signs:
    """The signs allowed to −x."""
    return frozenset(-sign for sign in allowed)


def all_of(*parts: Condition) -> Condition:
    return _joined(AllOf, parts, absorbing=FALSE)


def any_of(*parts: Condition) -> Condition:
    return _joined(AnyOf, parts, absorbing=TRUE)


def _joined(kind: type[AllOf | AnyOf], parts: Iterable[Condition], absorbing: Condition) -> Condition:
    flat = dict.fromkeys(inner for part in parts for inner in (_parts(part) if isinstance(part, kind) else [part]))
    if absorbing in flat:
        return absorbing
    return next(iter(flat)) if len(flat) == 1 else kind(tuple(flat))


def _parts(condition: Condition) -> tuple[Condition, ...]:
    return () if isinstance(condition, Sign) else condition.parts


def negation(condition: Condition) -> Condition:
    if isinstance(condition, Sign):
        return Sign(condition.expression, ANY_SIGN - condition.allowed)
    return (any_of if isinstance(condition, AllOf) else all_of)(*map(negation, condition.parts))


def implies(premise: Condition, conclusion: Condition) -> Condition:
    return any_of(negation(premise), conclusion)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, AllOf) else (condition,)


def signs_in(condition: Condition) -> Iterator[Sign]:
    if isinstance(condition, Sign):
        yield condition
    for part in _parts(condition):
        yield from signs_in(part)


def expressions_in(*conditions: Condition) -> sp.Tuple:
    return sp.Tuple(*(sign.expression for condition in conditions for sign in signs_in(condition)))


def symbols_in(*conditions: Condition) -> list[Symbol]:
    return true_symbols(expressions_in(*conditions))


def true_symbols(expression: sp.Basic) -> list[Symbol]:
    """The free symbols, in a fixed order, without the arrays and entries that SymPy counts among them."""
    arrays = {array.label for array in expression.atoms(sp.IndexedBase)}
    return [symbol for symbol in sp.ordered(expression.free_symbols - arrays) if isinstance(symbol, Symbol)]


def rewritten(condition: Condition, rewrite: Callable[[Expr], Expr]) -> Condition:
    if isinstance(condition, Sign):
        return has_sign(rewrite(condition.expression), condition.allowed)
    return (all_of if isinstance(condition, AllOf) else any_of)(*(rewritten(part, rewrite) for part in condition.parts))


def replaced(condition: Condition, replacements: dict[Expr, Expr]) -> Condition:
    return rewritten(condition, lambda expression: expression.xreplace(replacements))


def for_every(condition: Condition, *bound: Symbol) -> Condition:
    """A condition on the inside of a sum or an integral, in symbols of its own that nothing else can bind."""
    return replaced(condition, {symbol: sp.Dummy(symbol.name, **symbol.assumptions0) for symbol in bound})


def comparison(left: Expr, right: Expr, allowed: Signs) -> Condition:
    """A condition on the sign of left − right, in which two equal infinities differ by zero."""
    return has_sign(0 if left == right else left - right, allowed)


def from_sympy(statement: Boolean, relation: Callable[[Expr, Expr, Signs], Condition] = comparison) -> Condition:
    """The statement with its negations moved inwards, and `relation` made of each comparison in it."""

    def convert(part: Boolean, affirmed: bool) -> Condition:
        if isinstance(part, BooleanAtom):
            return TRUE if bool(part) == affirmed else FALSE
        if part.is_Relational:
            allowed = RELATIONS[part.rel_op]
            return relation(part.lhs, part.rhs, allowed if affirmed else ANY_SIGN - allowed)
        if isinstance(part, sp.Not):
            return convert(part.args[0], not affirmed)
        if isinstance(part, sp.And | sp.Or):
            join = all_of if isinstance(part, sp.And) == affirmed else any_of
            return join(*(convert(argument, affirmed) for argument in part.args))
        if isinstance(part, sp.Implies):
            join = any_of if affirmed else all_of
            return join(convert(part.args[0], not affirmed), convert(part.args[1], affirmed))
        if isinstance(part, BooleanFunction):
            return convert(part.to_nnf(simplify=False), affirmed)
        raise OutOfReach(f"{part} is not a comparison of numbers")

    return convert(statement, True)


def assumed(unknown: Expr) -> Condition:
    """What SymPy's assumptions say of the sign of a symbol, or of an undefined function's value."""
    ruled_out = {-1: unknown.is_nonnegative, 0: unknown.is_zero is False, 1: unknown.is_nonpositive}
    allowed = frozenset(sign for sign, impossible in ruled_out.items() if not impossible)
    if unknown.is_integer and allowed == POSITIVE:
        return at_most(1, unknown)
    return TRUE if allowed == ANY_SIGN else Sign(unknown, allowed)
