"""Refusing a substitution that would put a free symbol under a sum, a quantifier or the like that binds it.

SymPy lets the binder capture the symbol, so that ∫₀¹ x·t dt at x = t becomes ∫₀¹ t² dt. Some authors mean just that,
and others mean t/2, so neither is guessed.
"""

from collections.abc import Callable, Iterator, Mapping
from traceback import walk_stack
from typing import Any

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits, _common_new

from checks.verifying.typed_calls import Origin, ordinarily, origin
from theorems.proof.statements import MalformedClaim
from theorems.symbolic.logic import Binder, Quantifier
from theorems.symbolic.vectors import Vector


def guarded_substitutions() -> list[tuple[Any, str, Any]]:
    """Each owner, the name of its attribute, and what stands in for that while claims load."""
    binders = (ExprWithLimits, sp.Limit, sp.Subs, sp.Lambda)
    # `subs` keeps clear of what a derivative or a `Binder` binds by itself. A call of a Lambda is an `xreplace`.
    every_kind = (*binders, sp.Derivative, Binder)
    return [
        *((kind, "_eval_subs", _guarded_subs(kind._eval_subs)) for kind in binders),
        *((kind, "_xreplace", _guarded_xreplace(kind._xreplace)) for kind in every_kind),
        (sp.Derivative, "_eval_subs", _subs_after_deriving(sp.Derivative._eval_subs)),
        (sp.Basic, "replace", _guarded_replace(sp.Basic.replace, every_kind)),
    ]


def _guarded_subs(substitute: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(binder: Any, old: Any, new: Any) -> Any:
        if origin() is not Origin.COMPUTED:
            if _changes_the_approach(binder, old, new):
                return binder
            _refuse_capture(binder, {old: new}, renames=isinstance(binder, sp.Limit | sp.Lambda))
        return substitute(binder, old, new)

    return guarded


def _subs_after_deriving(substitute: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(derivative: Any, old: Any, new: Any) -> Any:
        if _moves_other_entries(derivative, old, new) and origin() is not Origin.COMPUTED:
            return sp.Subs(derivative, old, new)
        return substitute(derivative, old, new)

    return guarded


def _changes_the_approach(binder: Any, old: Any, new: Any) -> bool:
    """Whether it may turn the limit of a function into that of a sequence, or the reverse.

    A simultaneous `subs` puts a product of dummies first, and the new symbol later.
    """
    if not (isinstance(binder, sp.Limit) and old == binder.args[1] and binder.args[2].is_infinite):
        return False
    return not isinstance(new, sp.Symbol) or bool(old.is_integer) != bool(new.is_integer)


def _moves_other_entries(binder: Any, old: Any, new: Any) -> bool:
    """Whether a derivative in x would become one in a[j], and so move an a[i] that was constant."""
    if not (isinstance(binder, sp.Derivative) and isinstance(old, sp.Symbol) and isinstance(new, sp.Indexed)):
        return False
    return any(old == symbol for symbol, _ in binder.variable_count) and bool(binder.has(new.base))


def _guarded_xreplace(replace: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(binder: Any, rule: Mapping[Any, Any]) -> Any:
        if origin() is not Origin.COMPUTED and binder not in rule and not _is_unmasking(rule):
            if isinstance(binder, sp.Limit) and _changes_the_approach(binder, x := binder.args[1], rule.get(x, x)):
                rule = {old: new for old, new in rule.items() if old != x}
            _refuse_capture(binder, rule, renames=True)
        return replace(binder, rule)

    return guarded


def _is_unmasking(rule: Mapping[Any, Any]) -> bool:
    """As it makes a sum, SymPy hides some cases behind dummies, and then puts them back where they were."""
    are_masks = all(isinstance(old, sp.Dummy) and isinstance(new, sp.Piecewise) for old, new in rule.items())
    return are_masks and any(frame.f_code is _common_new.__code__ for frame, _ in walk_stack(None))


def _guarded_replace(replace: Callable[..., Any], binders: tuple[type, ...]) -> Callable[..., Any]:
    def guarded(expression: Any, query: Any, value: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(query, sp.Basic | sp.FunctionClass) and origin() is not Origin.COMPUTED:
            for binder in sp.ordered(expression.atoms(*binders) - {query}):
                _refuse_capture(binder, {query: value}, renames=True)
        return replace(expression, query, value, *arguments, **options)

    return guarded


def _refuse_capture(binder: Any, rule: Mapping[Any, Any], *, renames: bool) -> None:
    """`renames` says whether the rule applies to the bound symbols too."""
    for symbol in binder.bound if isinstance(binder, Quantifier) else ():
        if isinstance(new := rule.get(symbol, symbol), sp.Symbol) and _range(new) != _range(symbol):
            raise MalformedClaim(
                f"the substitution in {binder} would bind {new}, which has another range than {symbol}. "
                "Bind another symbol there, such as a Dummy, or write out the result that is meant"
            )
    for bound, inside in _scopes(binder):
        for old in (symbol for symbol in bound if symbol in rule):
            if _changes_the_approach(binder, old, rule[old]) or _moves_other_entries(binder, old, rule[old]):
                raise MalformedClaim(
                    f"the substitution in {binder} would change its meaning, by putting {rule[old]} for {old}. "
                    "Use subs, or write out the result that is meant"
                )
        if _is_a_blank(binder, inside):
            continue
        free = _symbols(inside) - bound
        # To replace f(k), where k is bound, is to speak of that very k.
        olds = [old for old in rule if not isinstance(old, sp.Symbol) and not _symbols(old) & bound and inside.has(old)]
        olds = [old for old in olds if not (old in bound and _is_like_a_symbol(old, inside))]
        incoming = set().union(*(_symbols(rule.get(old, old)) for old in (*free, *olds)))
        if captured := incoming & {rule.get(symbol, symbol) if renames else symbol for symbol in bound}:
            raise MalformedClaim(
                f"the substitution in {binder} would make the free symbol {min(map(str, captured))} a bound one. "
                "Bind another symbol there, such as a Dummy, or write out the result that is meant"
            )


def _is_like_a_symbol(entry: Any, inside: sp.Basic) -> bool:
    """Whether an entry, or a function's value, evidently occurs only as it is written and under no binder."""

    def may_coincide(other: Any) -> bool:
        pairs = zip(entry.args, other.args, strict=False)
        return not any(x != y and all(z.is_Rational or isinstance(z, sp.IndexedBase) for z in (x, y)) for x, y in pairs)

    binders = inside.atoms(ExprWithLimits, sp.Limit, sp.Subs, sp.Derivative, Binder)
    return not any(map(may_coincide, inside.atoms(entry.func) - {entry})) and not any(x.has(entry) for x in binders)


def _range(symbol: sp.Symbol) -> tuple[bool, dict[str, bool]]:
    return isinstance(symbol, Vector), symbol.assumptions0


def _is_a_blank(binder: Any, inside: sp.Basic) -> bool:
    """Whether all that is bound is one other symbol, as y in ∫₀¹ y dx, which is there only to be filled in."""
    # Lambda(x, x) has no arguments.
    body = next(iter(binder.args), None)
    if not isinstance(body, sp.Symbol) or any(body in bound for bound, _ in _scopes(binder)):
        return False
    return bool(_symbols(inside) <= {body}.union(*(bound for bound, _ in _scopes(binder))))


def _scopes(binder: Any) -> Iterator[tuple[set[Any], sp.Basic]]:
    """Some symbols, and the part in which they are bound."""
    if isinstance(binder, sp.Limit):
        yield {binder.args[1]}, binder.args[0]
    elif isinstance(binder, Quantifier):
        yield set(binder.bound), sp.Tuple(binder.statement, *binder.when)
    elif isinstance(binder, Binder):
        yield set(binder.bound), binder.args[1]
    elif isinstance(binder, sp.Subs | sp.Lambda):
        yield set(binder.variables), binder.expr
    elif isinstance(binder, sp.Derivative):
        yield {symbol for symbol, _ in binder.variable_count}, binder.expr
    else:
        for position, (symbol, *ends) in enumerate(binder.limits):
            if ends:
                inner = binder.limits[:position]
                yield {symbol}, ordinarily(binder.func, binder.function, *inner) if inner else binder.function


def _symbols(part: Any) -> set[Any]:
    return {x for x in part.free_symbols if isinstance(x, sp.Symbol)} if isinstance(part, sp.Basic) else set()
