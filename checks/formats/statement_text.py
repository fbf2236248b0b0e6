"""Statements that are typed as text, as SymPy trees in which nothing has been simplified."""

import ast
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy.functions.elementary.miscellaneous import MinMaxBase
from sympy.logic.boolalg import Boolean

from checks.errors import BadInput
from checks.formats.formula_characters import library_names, plain
from checks.formats.formula_syntax import STATEMENT_NAME, Vocabulary, arities, parse, run
from checks.formats.formulas import DEEPEST_NESTING, LONGEST_FORMULA, decimal
from checks.sympy_functions import OF_ONE_ARGUMENT, OF_TWO_ARGUMENTS

_RELATIONS = {ast.Lt: sp.Lt, ast.LtE: sp.Le, ast.Gt: sp.Gt, ast.GtE: sp.Ge, ast.Eq: sp.Eq, ast.NotEq: sp.Ne}
_CONSTANTS = {"pi": sp.pi, "e": sp.E, "oo": sp.oo}
_BINDERS = ("sum", "product", "integral", "limit", "derivative")
_SPELLINGS_OF_INFINITY = ("inf", "infty", "infinity")


def name_in_text(name: str) -> str:
    """As a statement knows it, so that k₁ and k_1 are one name."""
    return plain(name).strip()


def spelling_in_text(name: str) -> str:
    """The name with the typefaces of its letters, so that ℓ and l are two spellings."""
    return plain(name, keeps_typefaces=True).strip()


class StatementText:
    """One statement, parsed. Its names get their symbols later, since several statements share them."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_FORMULA:
            raise BadInput(f"the statement has {len(text):,} characters, and the limit is {LONGEST_FORMULA:,}")
        _require_one_reading(text)
        typed, text = text, plain(text)
        if signs := re.search(r"\+-|-\+", text):
            raise BadInput(f"{signs[0]} may mean either sign: write one sign, or join the two cases with `or`")
        self._tree = parse(text, _VOCABULARY)
        self.names: set[str] = set()
        self.constants: set[str] = set()
        self._note_names()
        words = re.findall(STATEMENT_NAME, spelling_in_text(typed))
        self.spellings = {word for word in words if name_in_text(word) in self.names}

    def _note_names(self) -> None:
        waiting: list[tuple[ast.AST, frozenset[str]]] = [(self._tree, frozenset())]
        while waiting:
            node, bound = waiting.pop()
            match node:
                case ast.Name(name) if name in _CONSTANTS:
                    self.constants.add(name)
                case ast.Name(name):
                    self.names.add(name)
                    if name not in bound:
                        _require_one_number(name, bound)
                case ast.Call(ast.Name(function), [body, ast.Name(name), *ends]) if function in _BINDERS:
                    self.names.add(name)
                    waiting += [(body, bound | {name}), *((end, bound) for end in ends)]
                case ast.Call(_, arguments):
                    waiting += ((argument, bound) for argument in arguments)
                case _:
                    waiting += ((child, bound) for child in ast.iter_child_nodes(node))

    def statement(self, symbols: Mapping[str, sp.Symbol]) -> Boolean:
        return _statement(self._tree, {**symbols, **_CONSTANTS}, DEEPEST_NESTING)


def _require_one_reading(text: str) -> None:
    """Of the text as it was typed, before its prefixes go and ≠ becomes !=."""
    if number := re.search(r"(?:^|\b(?:and|or|not)\b|[∧∨¬])[\s(]*([0-9]+)!=", text):
        digits = number[1][:20]
        raise BadInput(f"{digits}!= may hold a factorial: write factorial({digits}) =, or {digits} != with a space")
    for name in library_names(text):
        if name == "sinc":
            raise BadInput("a library's sinc(x) is sinc(pi*x) here: write that, without the prefix")
        if name.lower() not in (*_FUNCTIONS, *_SPELLINGS_OF_INFINITY) and name not in _CONSTANTS:
            raise BadInput(f"the library's {name[:40]} is not known: the constants are e, pi and oo")


def _require_one_number(name: str, bound: frozenset[str]) -> None:
    """A free name is one real number, which is not what a reader takes x_i for under a sum over i."""
    if name.lower() in _SPELLINGS_OF_INFINITY:
        raise BadInput(f"{name} would be the name of a real number: write oo for infinity")
    if name.lower() == "pi":
        raise BadInput(
            f"{name} would be the name of any real number: write pi for the constant, or choose another name"
        )
    lowered = "".join(each for each in name if unicodedata.decomposition(each).startswith("<sub>"))
    for subscript in (*name.split("_")[1:], unicodedata.normalize("NFKC", lowered)):
        # Letters side by side are indices in a_ij, and a word in x_min.
        letters = set(subscript) if len(subscript) <= 2 or set(subscript) <= bound else set()
        if moving := bound & {subscript, *letters}:
            raise BadInput(
                f"{name} would be one number, which does not vary with {min(moving)}. Give a constant another name, "
                "and write a sequence or a function in a claims file, with IndexedBase or Function"
            )


def _deeper(depth_left: int) -> int:
    if not depth_left:
        raise BadInput(f"the statement is nested more deeply than the limit of {DEEPEST_NESTING} levels")
    return depth_left - 1


def _statement(node: ast.expr, names: Mapping[str, Any], depth_left: int) -> Boolean:
    statement = partial(_statement, names=names, depth_left=_deeper(depth_left))
    match node:
        case ast.BoolOp(connective, parts):
            return _joined(sp.And if isinstance(connective, ast.And) else sp.Or, list(map(statement, parts)))
        case ast.UnaryOp(ast.Not(), part):
            return sp.Basic.__new__(sp.Not, statement(part))
        case ast.Compare(first, signs, others):
            if len(signs) > 1 and any(isinstance(sign, ast.NotEq) for sign in signs):
                raise BadInput("a chain with != has two readings: join its comparisons with `and`")
            sides = pairwise(_term(side, names, depth_left - 1) for side in (first, *others))
            links = [_RELATIONS[type(sign)](*pair, evaluate=False) for sign, pair in zip(signs, sides, strict=True)]
            return _joined(sp.And, links)
    _term(node, names, depth_left)
    raise BadInput("a statement must compare something, with <, <=, =, !=, >= or >")


def _joined(kind: Any, parts: Sequence[Boolean]) -> Boolean:
    """SymPy's own constructor would cancel a comparison against its opposite, though both may be undefined."""
    if len(parts := list(dict.fromkeys(parts))) == 1:
        return parts[0]
    joined = sp.Basic.__new__(kind, *parts)
    joined._argset = frozenset(parts)
    return joined


def _term(node: ast.expr, names: Mapping[str, Any], depth_left: int) -> Any:
    term = partial(_term, names=names, depth_left=_deeper(depth_left))
    match node:
        case ast.Constant(str(digits)):
            return decimal(digits)
        case ast.Name(name):
            return names[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _negative(term(operand)) if isinstance(sign, ast.USub) else term(operand)
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(term(base), term(exponent))
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _sum(*(_negative(term(part)) if is_inverse else term(part) for is_inverse, part in run(node)))
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            return _product(*(_reciprocal(term(part)) if is_inverse else term(part) for is_inverse, part in run(node)))
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(term, arguments))
        case ast.Tuple([_, *_]):
            raise BadInput("the statement has a comma outside a function's arguments: write 0.5, or join with `and`")
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp():
            raise BadInput("a comparison stands where a number must")
    raise BadInput("cannot read the statement: an operand is missing")


def _held(kind: Any, *arguments: Any) -> Any:
    """Of SymPy's class, but without its constructor, which may rewrite the arguments even if told not to."""
    expression = sp.Expr.__new__(kind, *arguments)
    if issubclass(kind, sp.Sum | sp.Product | sp.Integral):
        expression.is_commutative = True
    if issubclass(kind, MinMaxBase):
        expression._argset = frozenset(arguments)
    return expression


def _sum(*terms: Any) -> Any:
    return sp.Add._from_args(terms, is_commutative=True)


def _product(*factors: Any) -> Any:
    """Only the fractions among the factors are multiplied out, so that 2/3*x has one coefficient."""
    flat = [part for factor in factors for part in sp.Mul.make_args(factor)]
    fractions, others = sp.sift(flat, lambda part: bool(part.is_Rational), binary=True)
    coefficient = sp.Mul(*fractions)
    return sp.Mul._from_args(others if coefficient == 1 else [coefficient, *others], is_commutative=True)


def _negative(term: Any) -> Any:
    return -term if term.is_Number else _product(sp.S.NegativeOne, term)


def _reciprocal(term: Any) -> Any:
    return 1 / term if term.is_Integer and term else _power(term, sp.S.NegativeOne)


def _power(base: Any, exponent: Any) -> Any:
    return _call(sp.exp, exponent) if base is sp.E else sp.Pow(base, exponent, evaluate=False)


def _call(kind: Any, *arguments: Any) -> Any:
    return kind(*arguments, evaluate=False)


def _log(argument: Any, base: Any = None) -> Any:
    return _call(sp.log, argument) if base is None else _product(_log(argument), _reciprocal(_log(base)))


def _bound(function: str, symbol: Any) -> Any:
    if not isinstance(symbol, sp.Symbol):
        raise BadInput(f"the second argument of {function} must be the name of its variable, and not {symbol}")
    return symbol


def _over_a_range(kind: Any) -> Callable[..., Any]:
    def operator(term: Any, symbol: Any, low: Any, high: Any) -> Any:
        return _held(kind, term, sp.Tuple(_bound(kind.__name__.lower(), symbol), low, high))

    return operator


def _derivative(term: Any, symbol: Any) -> Any:
    return _held(sp.Derivative, term, sp.Tuple(_bound("derivative", symbol), 1))


def _limit(term: Any, symbol: Any, point: Any) -> Any:
    side = {sp.oo: "-", -sp.oo: "+"}.get(point, "+-")
    return _held(sp.Limit, term, _bound("limit", symbol), point, sp.Symbol(side))


def _of_one(kind: Any) -> Callable[..., Any]:
    return lambda argument: _call(kind, argument)


def _of_two(kind: Any) -> Callable[..., Any]:
    return lambda first, second: _call(kind, first, second)


_INVERSES = (sp.asin, sp.acos, sp.atan, sp.asinh, sp.acosh, sp.atanh)

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    # A later entry takes the place of an earlier one of the same name.
    **{kind.__name__.lower(): _of_two(kind) for kind in OF_TWO_ARGUMENTS},
    **{kind.__name__.lower(): _of_one(kind) for kind in (*OF_ONE_ARGUMENT, sp.Heaviside, sp.harmonic)},
    **{f"arc{kind.__name__[1:]}": _of_one(kind) for kind in _INVERSES},
    **{kind.__name__.lower(): _over_a_range(kind) for kind in (sp.Sum, sp.Product, sp.Integral)},
    "ceil": _of_one(sp.ceiling),
    "log": _log,
    "ln": _of_one(sp.log),
    "log2": lambda u: _log(u, sp.S(2)),
    "log10": lambda u: _log(u, sp.S(10)),
    "pow": _power,
    "sqrt": lambda u: _power(u, sp.S.Half),
    "cbrt": lambda u: _product(_call(sp.sign, u), _power(_call(sp.Abs, u), sp.Rational(1, 3))),
    "max": lambda first, second, *others: _held(sp.Max, first, second, *others),
    "min": lambda first, second, *others: _held(sp.Min, first, second, *others),
    "relu": lambda u: _held(sp.Max, u, sp.S.Zero),
    "softplus": lambda u: _log(_sum(sp.S.One, _call(sp.exp, u))),
    **dict.fromkeys(("sigmoid", "logistic"), lambda u: _reciprocal(_sum(sp.S.One, _call(sp.exp, _negative(u))))),
    "derivative": _derivative,
    "limit": _limit,
}

_VOCABULARY = Vocabulary(arities(_FUNCTIONS), _CONSTANTS, re.compile(STATEMENT_NAME), "", is_of_statements=True)
