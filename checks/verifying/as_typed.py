"""Keeping SymPy from rewriting a statement while its author builds it.

SymPy's automatic rewriting is sometimes wrong, forgets where an expression has no value, and trusts a symbol's
assumptions even where a sum or an integral takes the symbol beyond them. So its constructors are replaced while claims
load. Code that computes with SymPy gets the ordinary ones.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from traceback import walk_stack
from typing import Any

import sympy as sp
from sympy.concrete import expr_with_limits
from sympy.core.assumptions import _assume_defined
from sympy.core.function import DefinedFunction
from sympy.core.relational import _Inequality
from sympy.functions.elementary.miscellaneous import MinMaxBase
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Xnor
from sympy.utilities.iterables import flatten, is_sequence

from checks.verifying import typed_forms as forms
from checks.verifying.as_computed import computing_replacements, is_held, let_python_evaluate
from checks.verifying.captures import guarded_substitutions
from checks.verifying.typed_calls import Origin, ordinarily, origin, outer_frames
from theorems.proof.statements import MalformedClaim

_NUMERIC_RULES: dict[Any, forms.Rule] = {
    sp.Add: forms.sum_or_product,
    sp.Mul: forms.sum_or_product,
    sp.Pow: forms.power,
    DefinedFunction: forms.function,
    MinMaxBase: forms.extremum,
}
_LOGICAL_RULES: dict[Any, forms.Rule] = {
    **dict.fromkeys((sp.Eq, sp.Ne, _Inequality), forms.comparison),
    **dict.fromkeys((sp.And, sp.Or), forms.junction),
    **dict.fromkeys((sp.Nand, sp.Nor, Xnor), forms.negated_junction),
    sp.Implies: forms.implication,
    sp.Equivalent: forms.equivalence,
    sp.Xor: forms.exclusion,
    sp.ITE: forms.choice,
    sp.Piecewise: forms.piecewise,
    ExprCondPair: forms.piece,
}
# Between two numbers these bypass the constructors, and their rounding may leave no long float to be refused.
_ROUNDING = (
    *((sp.Float, f"__{name}__") for name in ("add", "sub", "mul", "truediv")),
    *((kind, f"__{name}__") for kind in (sp.Float, sp.Rational) for name in ("lt", "le", "gt", "ge")),
    (sp.Number, "__divmod__"),
)
_process_limits = expr_with_limits._process_limits


@contextmanager
def as_typed() -> Iterator[None]:
    """Inside this, SymPy keeps expressions as they are typed. It may be entered again from within."""
    with ExitStack() as stack:
        if not outer_frames:
            let_python_evaluate()
            outer_frames.update(frame for frame, _ in walk_stack(inspect.currentframe()))
            stack.callback(outer_frames.clear)
            for owner, name, replacement in _replacements():
                if name in vars(owner):
                    stack.callback(setattr, owner, name, vars(owner)[name])
                else:
                    stack.callback(delattr, owner, name)
                setattr(owner, name, replacement)
        yield


@cache
def _replacements() -> list[tuple[Any, str, Any]]:
    return [
        *((kind, "__new__", _constructor(kind, rule)) for kind, rule in (_NUMERIC_RULES | _LOGICAL_RULES).items()),
        *computing_replacements(),
        *guarded_substitutions(),
        (sp.Subs, "__new__", _distinct_substitution(sp.Subs.__new__)),
        # SymPy's cache would hand the one kind of caller what was built for the other.
        (sp.Basic, "_subs", _when_typed(sp.Basic._subs, lru_cache(1000, True)(inspect.unwrap(sp.Basic._subs)))),
        (expr_with_limits, "piecewise_fold", _when_typed(sp.piecewise_fold, lambda summand: summand)),
        (expr_with_limits, "_process_limits", _when_typed(expr_with_limits._process_limits, _plain_limits)),
        (sp.IndexedBase, "__new__", _array(sp.IndexedBase.__new__)),
        *((owner, name, _unrounded(name, getattr(owner, name))) for owner, name in _ROUNDING),
        (sp.Float, "_Frel", _float_comparison(sp.Float._Frel)),
        # To learn the sign of a constant integral, SymPy would start on a quadrature that need not end.
        (expr_with_limits.ExprWithLimits, "is_number", False),
    ]


def _constructor(owner: Any, rule: forms.Rule) -> Any:
    new = owner.__new__
    uncached = inspect.unwrap(new) if owner in (sp.Add, sp.Mul) else new

    def construct(kind: Any, *arguments: Any, **options: Any) -> Any:
        is_special = kind is not owner and owner in (sp.Add, sp.Mul, sp.Pow)
        # A connective or a Piecewise is rewritten even under evaluate=False.
        evaluate = options.get("evaluate")
        is_chosen = evaluate or (evaluate is False and owner in _NUMERIC_RULES) or options.keys() - {"evaluate"}
        if is_special or is_chosen or not sp.core.parameters.global_parameters.evaluate or origin() is Origin.COMPUTED:
            return ordinarily(new, kind, *arguments, **options)
        takes_text = owner in (DefinedFunction, MinMaxBase, sp.Piecewise)
        parts = [sp.sympify(argument, strict=not takes_text) for argument in arguments]
        if owner in _NUMERIC_RULES:
            return forms.numeric(rule, uncached, kind, parts)
        return rule(new, kind, parts)

    return staticmethod(construct)


def _when_typed(ordinary: Callable[..., Any], typed: Callable[..., Any]) -> Callable[..., Any]:
    def either(*arguments: Any, **options: Any) -> Any:
        if origin() is Origin.COMPUTED:
            return ordinarily(ordinary, *arguments, **options)
        return typed(*arguments, **options)

    return either


def _plain_limits(*typed: Any, **options: Any) -> Any:
    """SymPy puts a fourth entry for the variable, in the body alone. It makes one of a `Range` with a step."""
    typed = tuple(
        tuple(map(_plain_range, limit)) if isinstance(limit, tuple | list | sp.Tuple) else limit for limit in typed
    )
    for limit in typed:
        if is_sequence(limit) and not any(isinstance(each, sp.Set) for each in limit) and len(flatten(limit)) == 4:
            raise MalformedClaim(f"the range {limit} cannot have a step: write 2*k + 1, say, for k in the terms")
    limits, orientation = _process_limits(*typed, **options)
    for position, (symbol, *ends) in enumerate(limits):
        if len(ends) == 3 and any(inner.has(symbol) for inner in limits[:position]):
            raise MalformedClaim(f"{symbol} runs in steps, and an inner range holds it: nest one sum in the other")
    return limits, orientation


def _plain_range(part: Any) -> Any:
    """SymPy takes the members of a Python `range` for the ends, and may drop the last of a `Range` in symbols."""
    if isinstance(part, sp.Range) and part.free_symbols and part.step not in (1, -1):
        raise MalformedClaim(
            "a Range with symbols cannot have a step: write 2*k + 1, say, for k in the terms, and count k in ones"
        )
    return sp.Range(part.start, part.stop, part.step) if isinstance(part, range) else part


def _array(new: forms.Constructor) -> Any:
    """SymPy drops a word that it does not know, and leaves no trace for the translation to notice."""

    def construct(kind: Any, label: Any, *arguments: Any, **options: Any) -> Any:
        if unknown := sorted(options.keys() - _assume_defined - {"shape", "offset", "strides"}):
            raise MalformedClaim(f"{label} is declared {unknown[0]}, which is none of SymPy's assumptions")
        return new(kind, label, *arguments, **options)

    return staticmethod(construct)


def _unrounded(name: str, operate: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def operated(number: Any, other: Any) -> Any:
        has_float = number.is_Float or isinstance(other, float | sp.Float)
        if has_float and isinstance(other, int | float | sp.Rational | sp.Float) and origin() is Origin.TYPED:
            return ordinarily(forms.between_numbers, name, number, sp.sympify(other))
        return operate(number, other)

    return operated


def _distinct_substitution(new: forms.Constructor) -> Any:
    """SymPy compares two Subs with each variable named after its point, which confuses ∂₁f(0, 0) with ∂₂f(0, 0).

    It also rewrites their expressions first, which confuses x/x with 1.
    """

    def construct(kind: Any, expression: Any, variables: Any, point: Any, **options: Any) -> Any:
        inner = sp.sympify(expression)
        # Merged with an inner Subs, a variable could capture the inner point.
        is_nested = isinstance(inner, sp.Subs) and origin() is Origin.TYPED
        made = ordinarily(new, kind, sp.Dummy() if is_nested else inner, variables, point, **options)
        if not isinstance(made, sp.Subs):
            return inner
        if is_nested:
            made = sp.Expr.__new__(kind, inner, *made.args[1:])
        if len(set(made.point)) < len(made.point) or made.expr.has(sp.Subs) or is_held(made.expr):
            made._expr = sp.Symbol(sp.srepr(made.args, order="none"))
        return made

    return staticmethod(construct)


def _float_comparison(compare: Callable[..., Any]) -> Callable[..., Any]:
    """SymPy would round the other side to a float. None sends it on to the ordinary comparison."""

    def compared(number: sp.Float, other: Any, relation: Any) -> Any:
        is_kept = isinstance(other, sp.Expr) and not other.is_Number and origin() is not Origin.COMPUTED
        return None if is_kept else compare(number, other, relation)

    return compared
