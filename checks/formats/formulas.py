"""Formulas as SymPy expressions, built from an allow-list of syntax and within limits of size."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Rational, S, Symbol

from checks.errors import BadInput
from checks.formats.formula_characters import plain
from checks.formats.formula_syntax import Vocabulary, arities, parse, run
from checks.formats.formula_variables import split_heading

LONGEST_FORMULA = 20_000
DEEPEST_NESTING = 40
LARGEST_EXPONENT = 10_000
MOST_DIGITS = 2000
LARGEST_NUMBER = 10**308

_TOO_LARGE = f"a number in the formula is too large: the limits are 1e308 and {MOST_DIGITS:,} exact digits"


@dataclass(frozen=True)
class Function:
    """A user's function, twice. SymPy has simplified `expression`, and may have lost a pole in doing so (x/x is 1).

    `written` keeps every operation that was typed.
    """

    text: str
    variables: tuple[Symbol, ...]
    expression: Expr
    written: Expr


class _Part(NamedTuple):
    expression: Expr
    written: Expr


def read_formula(text: str, variable: str | None = None) -> Function:
    """The function of x, or of x1…xd with d the highest index that occurs. A heading may give them other names.

    With a `variable`, it is a function of that one alone.
    """
    if len(text) > LONGEST_FORMULA:
        raise BadInput(f"the formula has {len(text):,} characters, and the limit is {LONGEST_FORMULA:,}")
    heading, body = split_heading(plain(text), _FUNCTIONS)
    if variable:
        heading = heading.of_one(variable)
    tree = parse(body, Vocabulary(arities(_FUNCTIONS), _CONSTANTS, heading.pattern, heading.in_words))
    variables, symbols = heading.symbols({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)})
    return Function(" ".join(text.split()), variables, *_build(tree, _CONSTANTS | symbols, DEEPEST_NESTING))


def _build(node: ast.expr, names: Mapping[str, Expr], depth_left: int) -> _Part:
    if not depth_left:
        raise BadInput(f"the formula is nested more deeply than the limit of {DEEPEST_NESTING} levels")
    build = partial(_build, names=names, depth_left=depth_left - 1)
    match node:
        case ast.Constant(str(digits)):
            return _atom(decimal(digits))
        case ast.Name(name):
            return _atom(names[name])
        case ast.UnaryOp(sign, operand):
            return _negative(build(operand)) if isinstance(sign, ast.USub) else build(operand)
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(build(base), build(exponent))
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _apply(
                sp.Add, *(_negative(build(part)) if is_inverse else build(part) for is_inverse, part in run(node))
            )
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            return _apply(
                sp.Mul, *(_reciprocal(build(part)) if is_inverse else build(part) for is_inverse, part in run(node))
            )
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(build, arguments))
        case ast.Tuple([_, *_]):
            raise BadInput("the formula has a comma outside a function's arguments; write decimals with a point: 0.5")
    raise BadInput("cannot read the formula: an operand is missing")


def decimal(digits: str) -> Rational:
    """The decimal as typed, so that 0.1 is exactly a tenth."""
    if len(digits) > MOST_DIGITS or len(digits.lower().partition("e")[2].lstrip("+-0")) > 3:
        raise BadInput(f"the number {digits[:20]} is beyond the limits of size: 1e308 and {MOST_DIGITS:,} digits")
    return _within_limits(Rational(*Decimal(digits).as_integer_ratio()))


def _atom(value: Expr) -> _Part:
    return _Part(value, value)


def _apply(operation: type[Expr], *operands: _Part) -> _Part:
    expressions, written = zip(*operands, strict=True)
    as_written = operation(*written, evaluate=False)
    try:
        value = operation(*expressions)
    except (ValueError, TypeError) as error:
        raise BadInput(f"the function is undefined everywhere: {as_written} is not a real number") from error
    if value.has(S.NaN, S.ComplexInfinity, S.Infinity, S.NegativeInfinity) or (
        value.is_number and value.is_real is False
    ):
        raise BadInput(f"the function is undefined everywhere: {as_written} is not a real number")
    is_plain_number = value.is_Rational and not as_written.free_symbols
    return _Part(_within_limits(value), value if is_plain_number else as_written)


def _within_limits(value: Expr) -> Expr:
    if _digits(value) > MOST_DIGITS or (value.is_number and abs(value.evalf(5)) > LARGEST_NUMBER):
        raise BadInput(_TOO_LARGE)
    return value


def _digits(value: Expr) -> int:
    """About how many digits the longest numerator or denominator in it has."""
    return int(max((max(abs(number.p), number.q).bit_length() for number in value.atoms(Rational)), default=0) * 0.3)


def _require_small_exponent(exponent: Expr) -> None:
    if abs(exponent.evalf(5)) > LARGEST_EXPONENT:
        raise BadInput(f"an exponent in the formula is too large: the limit is {LARGEST_EXPONENT:,}")


def _power(base: _Part, exponent: _Part) -> _Part:
    if base.expression is S.Exp1:
        return _exp(exponent)
    if exponent.written.free_symbols:
        return _exp(_apply(sp.Mul, exponent, _apply(sp.log, base)))
    _require_small_exponent(exponent.expression)
    # SymPy would work out millions of digits before the result could be refused.
    if _digits(base.expression.as_coeff_Mul()[0]) * abs(exponent.expression) > 2 * MOST_DIGITS:
        raise BadInput(_TOO_LARGE)
    return _apply(sp.Pow, base, exponent)


def _exp(argument: _Part) -> _Part:
    # SymPy turns exp(c·log b) into the power b^c, and works it out.
    for term in sp.Add.make_args(argument.expression):
        if term.is_number and term.has(sp.log):
            _require_small_exponent(term)
            _require_small_exponent(term.as_coeff_Mul()[0])
    return _apply(sp.exp, argument)


def _negative(part: _Part) -> _Part:
    return _apply(sp.Mul, _atom(S.NegativeOne), part)


def _reciprocal(part: _Part) -> _Part:
    return _apply(sp.Pow, part, _atom(S.NegativeOne))


def _quotient(numerator: _Part, denominator: _Part) -> _Part:
    return _apply(sp.Mul, numerator, _reciprocal(denominator))


def _one_plus(part: _Part) -> _Part:
    return _apply(sp.Add, _atom(S.One), part)


def _log(argument: _Part, base: _Part | None = None) -> _Part:
    return _apply(sp.log, argument) if base is None else _quotient(_log(argument), _log(base))


def _of_one(function: type[Expr]) -> Callable[[_Part], _Part]:
    return lambda argument: _apply(function, argument)


_CONSTANTS = {"pi": sp.pi, "Pi": sp.pi, "PI": sp.pi, "e": sp.E, "E": sp.E}

_INVERSES = (sp.asin, sp.acos, sp.atan, sp.asinh, sp.acosh, sp.atanh)

# All else is written in terms of a few functions, so that every pole is a negative power.
_FUNCTIONS: dict[str, Callable[..., _Part]] = {
    **{f.__name__.lower(): _of_one(f) for f in (sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.erf, sp.Abs, *_INVERSES)},
    **{f"arc{f.__name__[1:]}": _of_one(f) for f in _INVERSES},
    "exp": _exp,
    "log": _log,
    "ln": _of_one(sp.log),
    "log2": lambda u: _log(u, _atom(S(2))),
    "log10": lambda u: _log(u, _atom(S(10))),
    "pow": _power,
    "sqrt": lambda u: _power(u, _atom(S.Half)),
    "cbrt": lambda u: _apply(sp.Mul, _apply(sp.sign, u), _power(_apply(sp.Abs, u), _atom(Rational(1, 3)))),
    "tan": lambda u: _quotient(_apply(sp.sin, u), _apply(sp.cos, u)),
    "cot": lambda u: _quotient(_apply(sp.cos, u), _apply(sp.sin, u)),
    "sec": lambda u: _reciprocal(_apply(sp.cos, u)),
    "csc": lambda u: _reciprocal(_apply(sp.sin, u)),
    "sech": lambda u: _reciprocal(_apply(sp.cosh, u)),
    "csch": lambda u: _reciprocal(_apply(sp.sinh, u)),
    "coth": lambda u: _reciprocal(_apply(sp.tanh, u)),
    "erfc": lambda u: _one_plus(_negative(_apply(sp.erf, u))),
    "max": lambda first, second, *others: _apply(sp.Max, first, second, *others),
    "min": lambda first, second, *others: _apply(sp.Min, first, second, *others),
    "relu": lambda u: _apply(sp.Max, u, _atom(S.Zero)),
    "softplus": lambda u: _log(_one_plus(_exp(u))),
    **dict.fromkeys(("sigmoid", "logistic"), lambda u: _reciprocal(_one_plus(_exp(_negative(u))))),
}
