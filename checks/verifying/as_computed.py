"""Giving code that computes, be it `solve`, `==`, `if` or `range`, what SymPy would ordinarily have built."""

import operator
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from typing import Any

import sympy as sp
from sympy.core.function import Application
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom, BooleanFunction
from sympy.utilities.iterables import flatten, is_sequence

from checks.verifying.partial_terms import keeps_the_domain
from checks.verifying.typed_calls import Origin, caller, ordinarily, origin
from theorems.proof.statements import MalformedClaim

# These would misread a held expression. The rest of SymPy rebuilds it, or treats it as an unknown of the same value.
_FUNCTIONS = (
    *("solve", "solveset", "linsolve", "nonlinsolve", "nsolve", "dsolve", "rsolve", "reduce_inequalities"),
    *("satisfiable", "diff", "collect", "fraction", "numer", "denom"),
)
_OF_POLYNOMIALS = ("gcd", "lcm", "gcd_list", "lcm_list", "gcdex", "rem", "quo", "div")
_METHODS = ("expand", "coeff", "as_numer_denom", "__float__")
_REWRITTEN = (sp.Add, sp.Mul, sp.Pow, Application, Relational)


def computing_replacements() -> list[tuple[Any, str, Any]]:
    """Each owner, the name of its attribute, and what stands in for that while claims load."""
    return [
        *((sp, name, _on_evaluated(getattr(sp, name))) for name in _FUNCTIONS),
        *((sp, name, _not_of_integers(getattr(sp, name))) for name in _OF_POLYNOMIALS),
        *((sp.Expr, name, _on_evaluated(getattr(sp.Expr, name))) for name in _METHODS),
        (sp.Rational, "__new__", staticmethod(_on_evaluated(sp.Rational.__new__))),
        *((kind, "__eq__", _equality(kind.__eq__)) for kind in (sp.Basic, sp.Rational, sp.Integer, sp.NumberSymbol)),
    ]


@cache
def let_python_evaluate() -> None:
    """Let `if` and `range` take what was kept as typed. This stays, for a file's functions also run later."""
    refuse = Relational.__bool__

    def truth(statement: Any) -> bool:
        is_authors = origin() is not Origin.COMPUTED and not caller().startswith("checks.")
        is_typed = is_authors and not caller().startswith("sympy.")
        if is_typed and not ordinarily(_is_safely_evaluated, statement):
            return bool(refuse(statement))
        value = ordinarily(_evaluated, statement) if is_authors else statement
        if isinstance(value, BooleanAtom):
            return bool(value)
        # SymPy takes any connective for true, so that `And(p, q) and r` would be r alone.
        return bool(refuse(value)) if is_typed or isinstance(statement, Relational) else True

    def index(expression: sp.Expr) -> int:
        value = ordinarily(_evaluated, expression) if expression.is_number else expression
        if not isinstance(value, sp.Integer):
            raise TypeError(f"'{type(expression).__name__}' object cannot be interpreted as an integer")
        return operator.index(value)

    Relational.__bool__ = BooleanFunction.__bool__ = truth
    sp.Expr.__index__ = index


def _is_safely_evaluated(statement: sp.Basic) -> bool:
    """Whether its sides in symbols evidently have values. SymPy takes x/x = 1 for true, and 2/(nm) > 1 too."""
    sides = (side for comparison in statement.atoms(Relational) for side in comparison.args)
    return keeps_the_domain((side for side in sides if side.free_symbols), sp.S.Zero)


def is_held(expression: sp.Basic) -> bool:
    """Whether SymPy would ordinarily have built something else."""
    return bool(ordinarily(_evaluated, expression) != expression)


def _evaluated(part: Any) -> Any:
    if type(part) in (list, tuple, set):
        return type(part)(map(_evaluated, part))
    return _rebuilt(part) if isinstance(part, sp.Basic) and part.args else part


@lru_cache(maxsize=10_000)
def _rebuilt(part: sp.Basic) -> Any:
    arguments = tuple(map(_evaluated, part.args))
    return part.func(*arguments) if isinstance(part, _REWRITTEN) or arguments != part.args else part


def _on_evaluated(compute: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(compute)
    def call(*arguments: Any, **options: Any) -> Any:
        return ordinarily(compute, *ordinarily(_evaluated, arguments), **options)

    return call


def _not_of_integers(compute: Callable[..., Any]) -> Callable[..., Any]:
    """SymPy takes symbols for the variables of polynomials, so that gcd(n, m) is 1 and rem(n, 2) is 0."""

    @wraps(compute)
    def call(*arguments: Any, **options: Any) -> Any:
        count = 1 if arguments and is_sequence(arguments[0]) else 2
        operands = [each for each in flatten(arguments[:count]) if isinstance(each, sp.Expr)]
        symbols = set().union(*(each.free_symbols for each in operands))
        may_be_whole = any(x.is_integer for x in symbols) or all(each.is_Atom for each in operands)
        has_variable = arguments[count:] or "gens" in options
        if symbols and may_be_whole and not has_variable and not caller().startswith(("sympy.", "checks.")):
            raise MalformedClaim(
                f"SymPy's {compute.__name__} takes {min(map(str, symbols))} for the variable of a polynomial, and not "
                "for a number. For integers, write Mod(a, b) or floor(a / b), or compute each value in a ForEach. "
                "For polynomials, name the variable, as in gcd(p, q, x)"
            )
        return compute(*arguments, **options)

    return call


def _equality(equals: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def is_equal(left: Any, right: Any) -> Any:
        answer = equals(left, right)
        if answer is True or caller().startswith(("sympy.", "checks.", "theorems.")):
            return answer
        return ordinarily(_evaluated, left) == ordinarily(_evaluated, right)

    return is_equal
