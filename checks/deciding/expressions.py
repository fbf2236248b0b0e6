"""From the kernel's terms to SymPy's trees: as they stand, to be shown, or evaluated, for SymPy to work on."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

import sympy as sp

from checks.deciding.translate import CONSTANTS, FUNCTIONS, Translation, name_of
from checks.kernel.formulas import TESTS, body_of
from checks.kernel.terms import (
    BINDERS,
    INFINITE,
    INTEGER,
    UNDEFINED,
    VECTOR,
    ZERO,
    OutOfReach,
    Rejected,
    Term,
    Unknown,
    node,
    opened,
    parts,
)
from theorems.symbolic.vectors import Inner, Norm, Vector

_CLASSES = {name: kind for kind, name in FUNCTIONS.items()}
_CONSTANTS = {term: constant for constant, term in CONSTANTS.items() if constant is not sp.zoo}
_RELATIONS = {"<": sp.Lt, "<=": sp.Le, "=": sp.Eq, "!=": sp.Ne}
_JOINED = {"add": sp.Add, "multiply": sp.Mul, "and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies}
_RANGES = {"sum": sp.Sum, "product": sp.Product, "integral": sp.Integral}


def _letters(is_integer: bool) -> Iterator[str]:
    letters = "ijkl" if is_integer else "tsyz"
    yield from letters
    yield from (f"{letters[0]}{position}" for position in count(1))


class Expressions:
    """Variables keep the symbols that a translation made them from. `symbols` maps back from every symbol used."""

    def __init__(self, translation: Translation | None = None, *, evaluate: bool = False) -> None:
        self._evaluate = evaluate
        self._bound = translation.bound_variables if translation else {}
        self._is_typed, self._turned = translation is not None, translation.turned if translation else set()
        self._functions: dict[Unknown, Any] = {}
        self._of_variable: dict[Term, Any] = {}
        if translation:
            self._functions = {function: declared for (declared, _), function in translation.functions.items()}
            self._of_variable = {term: symbol for symbol, term in translation.symbols.items()}

    @property
    def symbols(self) -> Mapping[Any, Term]:
        return {symbol: term for term, symbol in self._of_variable.items()}

    def declare(self, variable: Term, *around: Term, **assumptions: bool) -> Any:
        """A symbol for the variable, named apart from those of the terms around it."""
        taken = {self.of(other).name for term in around for other in term.free if other is not variable}
        name = name_of(variable)
        if not name or name.startswith("·") or name in taken:
            taken |= set() if around else {symbol.name for symbol in self._of_variable.values()}
            name = next(letter for letter in _letters(variable.sort == INTEGER) if letter not in taken)
        kind = {"integer": True} if variable.sort == INTEGER else {"real": True}
        self._of_variable[variable] = (
            Vector(name) if variable.sort == VECTOR else sp.Symbol(name, **kind, **assumptions)
        )
        return self._of_variable[variable]

    def of(self, term: Term) -> Any:
        if term.op == "variable":
            return self._of_variable[term] if term in self._of_variable else self.declare(term)
        if term in _CONSTANTS:
            return _CONSTANTS[term]
        if term.op in ("number", "origin"):
            return sp.Rational(int(term.data.p), int(term.data.q)) if term.op == "number" else sp.S.Zero
        if term.op == "root":
            return sp.CRootOf(sp.Poly(reversed(term.data[0]), sp.Symbol("x")), term.data[1], radicals=True)
        if term.op in BINDERS:
            return self._binder(term)
        if term.op == "if":
            return self._piecewise(term)
        if term.op in ("axis", "smooth"):
            return Vector(f"e{term.data}") if term.op == "axis" else _named("smooth", sp.Symbol(name_of(term.data)))
        return self._application(term)

    def _application(self, term: Term) -> Any:
        args = list(map(self.of, term.args))
        if term.op in _JOINED:
            kind: Any = _JOINED[term.op]
            return kind(*args, evaluate=self._evaluate) if len(args) != 1 or kind is sp.Not else args[0]
        if term.op in TESTS:
            is_turned = term.op in ("<", "<=") and (
                term in self._turned or (not self._is_typed and term.args[0] is ZERO)
            )
            kind = {"<": sp.Gt, "<=": sp.Ge}[term.op] if is_turned else _RELATIONS[term.op]
            return kind(*args[:: -1 if is_turned else 1], evaluate=False)
        if term.op in ("inner", "norm"):
            return (Inner if term.op == "inner" else Norm)(*args)
        if term.op == "call":
            return self._call(term.data, args)
        if term.data not in _CLASSES:
            return sp.oo if term.data == "infinite" else _named(term.data, *args)
        kind = _CLASSES[term.data]
        if kind in (sp.Max, sp.Min):
            args = [part for each in args for part in (each.args if isinstance(each, kind) else [each])]
        return kind(*args, evaluate=self._evaluate)

    def _call(self, function: Unknown, args: list[Any]) -> Any:
        declared = self._functions.get(function.base)
        if isinstance(declared, sp.IndexedBase):
            return declared[tuple(args)]
        if any(function.partials):
            orders = function.partials
            return _named(name_of(function) + ("′" * orders[0] if len(orders) == 1 else f"∂{orders}"), *args)
        return _named(name_of(function), *args) if declared is None else declared(*args)

    def _piecewise(self, term: Term) -> Any:
        pieces = []
        while term.op == "if":
            pieces.append((self.of(term.args[1]), self.of(term.args[0])))
            term = term.args[2]
        last = [] if term is UNDEFINED else [(self.of(term), sp.true)]
        return sp.Piecewise(*pieces, *last, evaluate=self._evaluate)

    def _binder(self, term: Term) -> Any:
        if term.op == "tends":
            operation = self.of(node(term.data.kind, *term.args, data=term.data._replace(kind="", sign=0)))
            is_finite = not term.data.sign
            return (
                _named("exists", operation) if is_finite else sp.Eq(operation, term.data.sign * sp.oo, evaluate=False)
            )
        original = self._bound.get(term)
        bound, body = opened(term) if original is None or original in term.free else (original, body_of(term, original))
        ends, outer = list(map(self.of, term.args[1:])), self._of_variable.get(bound)
        is_at_itself = term.op == "derivative" and term.args[1].op == "variable" and term.args[1] not in body.free
        symbol = self._of_variable[bound] = ends[0] if is_at_itself else self.declare(bound, body, term)
        inside = self.of(body)
        del self._of_variable[bound]
        if outer is not None:
            self._of_variable[bound] = outer
        return _bound_expression(term, symbol, inside, ends, is_at_itself=is_at_itself)


def _bound_expression(term: Term, symbol: Any, inside: Any, ends: list[Any], *, is_at_itself: bool) -> Any:
    # The classes' own constructors would move pieces and merge ranges.
    if term.op in _RANGES:
        kind = _RANGES[term.op]
        is_nested = isinstance(inside, kind)
        return _unevaluated(kind, *(inside.args if is_nested else [inside]), sp.Tuple(symbol, *ends))
    if term.op == "limit":
        return sp.Limit(inside, symbol, ends[0], {-1: "-", 0: "+-", 1: "+"}[term.data.side])
    if term.op == "derivative":
        derivative = sp.Derivative(inside, symbol, evaluate=False)
        return derivative if is_at_itself else sp.Subs(derivative, symbol, ends[0])
    side = (
        []
        if term.op != "near" or term.args[1].sort == INFINITE
        else [sp.Symbol("above" if term.data.side > 0 else "below")]
    )
    return _named({"almost": "almost_every"}.get(term.op, term.op), symbol, *ends, *side, inside)


def _unevaluated(kind: Any, *args: Any) -> Any:
    expression = sp.Expr.__new__(kind, *args)
    expression.is_commutative = True
    return expression


class Predicate(sp.logic.boolalg.BooleanFunction):  # type: ignore[misc]
    """A formula of the kernel's for which SymPy has no class."""


def _named(name: str, *args: Any) -> Any:
    if name in ("smooth", "exists", "every", "near", "almost_every"):
        return sp.Basic.__new__(type(name, (Predicate,), {}), *args)
    return sp.Function(name)(*args)


def as_checked(*statements: Any) -> list[Any]:
    """Each statement as the kernel has it. One that it cannot read, or that holds a bare truth value, is as it was."""
    shown = []
    for statement in statements:
        try:
            translation = Translation(statement)
            term = translation.statement(statement)
            shown.append(statement if translation.has_truth_values else Expressions(translation).of(term))
        except (Rejected, RecursionError):
            shown.append(statement)
    return shown


def proposed(expression: Any, expressions: Expressions) -> Term | None:
    """SymPy's answer as a term in the same variables, if it is made of the table's functions."""
    translation = Translation(expression, meanings=expressions.symbols)
    try:
        term = translation.side(expression)
    except OutOfReach:
        return None
    is_plain = not any(part.op in (*BINDERS, "call", "undefined") or part.data == "infinite" for part in parts(term))
    return term if is_plain and not translation.symbols else None
