"""How each kind of expression is built when an author types it. All are SymPy's own classes, unevaluated.

Each rule takes SymPy's constructor, the class and the arguments.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

import sympy as sp
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import BooleanAtom, Xnor, as_Boolean

from checks.verifying.partial_terms import INFINITIES, is_plain_number, keeps_the_domain
from checks.verifying.typed_calls import Origin, ordinarily, origin
from theorems.proof.statements import as_typed as decimal_value
from theorems.proof.statements import is_rounded

Constructor = Callable[..., Any]
Arguments = Sequence[Any]
Rule = Callable[[Constructor, Any, Arguments], Any]

_SWITCHES = (sp.Abs, sp.sign, sp.Heaviside, sp.floor, sp.ceiling, sp.frac, sp.Mod, sp.KroneckerDelta)
# At negative numbers, SymPy's value of these may be one author's among several.
_CONVENTIONAL = (sp.binomial, sp.harmonic, sp.beta)


def comparison(new: Constructor, kind: Any, sides: Arguments) -> Any:
    if origin() is Origin.SUBSTITUTED and all(map(_is_fraction, sides)):
        return ordinarily(new, kind, *map(_exact, sides))
    return ordinarily(new, kind, *sides, evaluate=False)


def extremum(new: Constructor, kind: Any, values: Arguments) -> Any:
    values = [value for value in values if value is not kind.identity]
    return ordinarily(
        new, kind, *values, evaluate=not all(map(_is_scalar, values)) or all(value.is_Number for value in values)
    )


def function(new: Constructor, kind: Any, arguments: Arguments) -> Any:
    is_defined_by_author = not (kind.__module__ or "").startswith("sympy.")
    if is_defined_by_author or not _are_real(arguments):
        return ordinarily(new, kind, *arguments)
    # SymPy rewrites a logarithm to a base even under evaluate=False.
    has_base = kind is sp.log and len(arguments) == 2
    if has_base and not all(_is_fraction(part) and part.is_positive for part in arguments):
        return sp.log(arguments[0]) / sp.log(arguments[1])
    held = ordinarily(new, kind, *arguments, evaluate=False)
    if kind in _SWITCHES:
        return ordinarily(new, kind, *arguments) if all(map(_can_be_compared, arguments)) else held
    if kind in _CONVENTIONAL and any(is_plain_number(part) and part.is_negative for part in arguments):
        return held
    result = _rewritten(new, held, (sp.Add, sp.Mul))
    return held if result.has(sp.oo, -sp.oo, sp.nan) else result


def power(new: Constructor, kind: Any, arguments: Arguments) -> Any:
    base, exponent = arguments
    if not _are_real(arguments) or exponent is sp.S.One:
        return ordinarily(new, kind, base, exponent)
    if base is sp.E:
        return sp.exp(exponent)
    held = ordinarily(new, kind, base, exponent, evaluate=False)
    result = _rewritten(new, held, (sp.Add, sp.Mul, sp.Pow, sp.exp))
    # A product rebuilds a number's negative root until that evaluates, which a held one never does.
    if result is held and base.is_Number and exponent.is_Rational and exponent.is_negative and not exponent.is_Integer:
        return ordinarily(new, kind, ordinarily(new, kind, base, -exponent, evaluate=False), -1, evaluate=False)
    return result


def sum_or_product(new: Constructor, kind: Any, operands: Arguments) -> Any:
    if not all(map(_is_scalar, operands)):
        return ordinarily(new, kind, *operands)
    parts = _parts(kind, operands)
    # SymPy rebuilds each power and multiple among the parts, and makes one of a repeated part. These count as typed.
    builds_powers = any(map(_is_fragile, operands)) or len(set(parts)) < len(parts)
    result = new(kind, *operands) if builds_powers else ordinarily(new, kind, *operands)
    if _is_uncombined(result, kind, operands) or ordinarily(_is_safely_combined, kind, parts, result):
        return result
    fractions, others = sp.sift(parts, lambda part: bool(part.is_Rational), binary=True)
    kept = [part for part in (ordinarily(kind, *fractions), *others) if part is not kind.identity]
    return ordinarily(new, kind, *kept, evaluate=False)


def piecewise(new: Constructor, kind: Any, pieces: Arguments) -> Any:
    pairs = []
    for value, condition in pieces:
        condition = _with_fractions_compared(as_Boolean(condition))
        if condition is not sp.false:
            pairs.append(sp.Tuple.__new__(ExprCondPair, value, condition))
        if condition is sp.true:
            break
    if not pairs:
        return ordinarily(new, kind, *((value, False) for value, _ in pieces))
    return pairs[0].expr if pairs[0].cond is sp.true else sp.Basic.__new__(kind, *pairs)


def piece(_: Constructor, kind: Any, arguments: Arguments) -> Any:
    value, condition = arguments
    return sp.Tuple.__new__(kind, value, as_Boolean(condition))


def junction(_: Constructor, kind: Any, arguments: Arguments) -> Any:
    """And or Or, in which a comparison and its opposite do not cancel: both fail where a side has no value."""
    parts = {part for argument in arguments for part in kind.make_args(as_Boolean(argument))} - {kind.identity}
    if kind.zero in parts:
        return kind.zero
    return _of_set(kind, parts) if len(parts) > 1 else next(iter(parts), kind.identity)


def negated_junction(_: Constructor, kind: Any, arguments: Arguments) -> Any:
    return sp.Not({sp.Nand: sp.And, sp.Nor: sp.Or, Xnor: sp.Xor}[kind](*arguments))


def implication(new: Constructor, kind: Any, arguments: Arguments) -> Any:
    if len(arguments) != 2:
        return ordinarily(new, kind, *arguments)
    premise, conclusion = map(as_Boolean, arguments)
    if isinstance(premise, BooleanAtom):
        return conclusion if premise else sp.true
    return sp.Basic.__new__(kind, premise, conclusion)


def equivalence(_: Constructor, kind: Any, arguments: Arguments) -> Any:
    parts = list(map(as_Boolean, arguments))
    if len(set(parts)) > 1 and {sp.true, sp.false}.isdisjoint(parts):
        return _of_set(kind, set(parts))
    return sp.And(*(sp.Implies(first, second) for first, second in permutations(parts, 2) if second is not sp.true))


def exclusion(new: Constructor, kind: Any, arguments: Arguments) -> Any:
    parts = list(map(as_Boolean, arguments))
    if len(parts) < 2:
        return ordinarily(new, kind, *parts)
    if len(set(parts) - {sp.true, sp.false}) == len(parts):
        return _of_set(kind, set(parts))
    first, rest = parts[0], kind(*parts[1:])
    return sp.Or(sp.And(first, sp.Not(rest)), sp.And(sp.Not(first), rest))


def choice(_: Constructor, kind: Any, arguments: Arguments) -> Any:
    condition, then, otherwise = map(as_Boolean, arguments)
    if isinstance(condition, BooleanAtom):
        return then if condition else otherwise
    return sp.Basic.__new__(kind, condition, then, otherwise)


def numeric(rule: Rule, new: Constructor, kind: Any, arguments: Arguments) -> Any:
    """Apply a rule for numbers. Floats stay while they are the typed decimals, and turn exact before any rounding."""
    # The second argument of Heaviside is its value at 0, and matters nowhere else.
    if any(argument is sp.nan for argument in (arguments[:1] if kind is sp.Heaviside else arguments)):
        return sp.nan
    # To substitute ∞ is to ask SymPy for a limit.
    if any(map(_is_unbounded, arguments)) and origin() is Origin.SUBSTITUTED:
        return ordinarily(new, kind, *arguments)
    result = rule(new, kind, arguments)
    if not any(map(_has_float, arguments)) or _is_uncombined(result, kind, arguments):
        return result
    # A numerical iteration by `subs` would swell if it were exact, and a statement refuses the rounded float anyway.
    if _has_rounded(result) and (origin() is Origin.SUBSTITUTED or any(map(_has_rounded, arguments))):
        return result
    exact_result = rule(new, kind, [_exact(argument) for argument in arguments])
    return result if _exact(result) == exact_result else exact_result


def between_numbers(operation: str, first: Any, second: Any) -> Any:
    """The exact result, where that in floats is another and would not be refused as rounded."""
    result = getattr(first, operation)(second)
    if _has_rounded(first) or _has_rounded(second):
        return result
    exact_result = getattr(_exact(first), operation)(_exact(second))
    is_float = isinstance(result, sp.Float)
    return result if is_float and (is_rounded(result) or _exact(result) == exact_result) else exact_result


def _rewritten(new: Constructor, held: Any, open_kinds: tuple[type, ...]) -> Any:
    """What SymPy makes of a call, if that keeps the domain and assumes only that the arguments' parts are real."""
    if any(map(_is_delicate, held.args)):
        return held
    result = ordinarily(new, held.func, *held.args)
    if result == held or result.has(sp.I) or (_has_rounded(held) and not _has_rounded(result)):
        return held
    if all(map(is_plain_number, held.args)):
        return result
    if not ordinarily(keeps_the_domain, [held], result):
        return held
    masks: dict[Any, Any] = {}
    general = ordinarily(new, held.func, *(ordinarily(_masked, part, masks, open_kinds) for part in held.args))
    return result if ordinarily(result.xreplace, masks) == general else held


def _parts(kind: Any, operands: Arguments) -> list[Any]:
    return [part for operand in operands for part in kind.make_args(operand) if part is not kind.identity]


def _is_safely_combined(kind: Any, parts: Arguments, result: Any) -> bool:
    """Whether SymPy's sum or product may stand for that of these parts."""
    if not INFINITIES.isdisjoint(parts):
        # An infinity absorbs what stands beside it.
        is_of_numbers = all(part.is_Atom and part.is_number for part in parts)
        return result is sp.nan or (is_of_numbers and keeps_the_domain(parts, result))
    # 2 S − S is not S where S diverges.
    if sum(map(_may_be_infinite, parts)) > 1:
        return False
    # Only an assumption, such as makes sin(πk) zero, leads SymPy to nan here, or to drop a power from a product.
    if result is sp.nan or (kind is sp.Mul and any(_is_power(part) and part.exp.is_zero for part in parts)):
        return False
    return not _hides_rounding(kind, parts, result) and keeps_the_domain(parts, result)


def _hides_rounding(kind: Any, parts: Arguments, result: Any) -> bool:
    """Whether a rounded float has vanished into a short one, as exp(−50.0) does in 1 + exp(−50.0)."""
    return kind is sp.Add and sum(map(_has_rounded, parts)) == 1 and _has_float(result) and not _has_rounded(result)


def _is_uncombined(result: Any, kind: Any, operands: Arguments) -> bool:
    """Whether this is a sum or product of the very terms or factors that it was made from."""
    if kind not in (sp.Add, sp.Mul) or type(result) is not kind:
        return False
    parts = _parts(kind, operands)
    return len(parts) == len(result.args) and set(parts) == set(result.args)


def _is_unbounded(part: Any) -> bool:
    if isinstance(part, sp.Add | sp.Mul):
        return any(map(_is_unbounded, part.args))
    return part is sp.oo or part is sp.S.NegativeInfinity


def _is_delicate(part: Any) -> bool:
    """Whether SymPy would take a limit in this argument, or move a power into its pieces."""
    if part.is_Add or part.is_Mul:
        return any(map(_is_delicate, part.args))
    return part in INFINITIES or isinstance(part, sp.Piecewise)


def _masked(part: Any, masks: dict[Any, Any], open_kinds: tuple[type, ...]) -> Any:
    if is_plain_number(part):
        return part
    if type(part) in open_kinds:
        return part.func(*(_masked(inner, masks, open_kinds) for inner in part.args))
    if part not in masks:
        masks[part] = _mask(len(masks))
    return masks[part]


@lru_cache(maxsize=1000)
def _mask(position: int) -> sp.Dummy:
    """The same symbols each time, so that SymPy's cache serves."""
    return sp.Dummy(f"mask{position}", real=True)


def _of_set(kind: Any, parts: set[Any]) -> Any:
    connective = sp.Basic.__new__(kind, *sp.ordered(parts))
    connective._argset = frozenset(parts)
    return connective


def _with_fractions_compared(condition: Any) -> Any:
    if isinstance(condition, Relational):
        are_fractions = all(map(_can_be_compared, condition.args))
        return ordinarily(condition.func, *map(_exact, condition.args)) if are_fractions else condition
    return condition.func(*map(_with_fractions_compared, condition.args)) if condition.args else condition


def _exact(expression: Any) -> Any:
    return _with_fractions(expression) if _has_float(expression) else expression


@lru_cache(maxsize=10_000)
def _with_fractions(part: sp.Basic) -> Any:
    if part.is_Float:
        return part if is_rounded(part) else decimal_value(part)
    return part.func(*map(_exact, part.args))


def _is_fraction(part: Any) -> bool:
    return isinstance(part, sp.Rational | sp.Float)


def _can_be_compared(part: Any) -> bool:
    """A typed float that Python has rounded must stay in sight, to be refused: 0.3/0.1 is below 3."""
    return _is_fraction(part) and (not _has_rounded(part) or origin() is Origin.SUBSTITUTED)


def _is_power(part: Any) -> bool:
    return isinstance(part, sp.Pow | sp.exp)


def _is_scalar(part: Any) -> bool:
    # SymPy does not know that a Limit commutes.
    return isinstance(part, sp.Expr) and not part.is_Matrix and (part.is_commutative or part.has(sp.Limit))


def _are_real(arguments: Arguments) -> bool:
    """Whether these are scalars, in which nothing is written or declared to be complex."""
    return all(_is_scalar(argument) and not _has_complex(argument) for argument in arguments)


def _occurs(test: Callable[[Any], object]) -> Callable[[Any], bool]:
    """A search for a part that passes the test. It remembers, since an expression grows by one operation at a time."""

    @lru_cache(maxsize=10_000)
    def search(part: sp.Basic) -> bool:
        return bool(test(part)) or any(map(in_anything, part.args))

    def in_anything(part: Any) -> bool:
        return isinstance(part, sp.Basic) and search(part)

    return in_anything


_is_fragile = _occurs(lambda part: _is_power(part) or part in INFINITIES)
_may_be_infinite = _occurs(lambda part: isinstance(part, sp.Integral | sp.Limit | sp.Derivative) or part in INFINITIES)
_has_float = _occurs(lambda part: part.is_Float)
_has_rounded = _occurs(lambda part: part.is_Float and is_rounded(part))
_has_complex = _occurs(lambda part: part is sp.I or (part.is_Symbol and part.is_complex and not part.is_real))
