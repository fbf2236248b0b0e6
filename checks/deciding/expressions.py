"""From the kernel's terms to SymPy's trees: as they stand, to be shown, or evaluated, for SymPy to work on."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from checks.deciding.term_text import letters
from checks.deciding.translate import CONSTANTS, Translation, name_of
from checks.kernel.formulas import TESTS, body_of
from checks.kernel.terms import (
    BINDERS,
    INFINITE,
    INTEGER,
    MINUS_ONE,
    ONE,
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
    replaced,
)
from checks.sympy_functions import FUNCTIONS
from theorems.symbolic.logic import Measure, Statement
from theorems.symbolic.measures import MeasureIntegral
from theorems.symbolic.vectors import Gradient, Inner, Norm, Vector

_CLASSES = {name: kind for kind, name in FUNCTIONS.items()}
_CONSTANTS = {term: constant for constant, term in CONSTANTS.items() if constant is not sp.zoo}
_RELATIONS = {"<": sp.Lt, "<=": sp.Le, "=": sp.Eq, "!=": sp.Ne}
_JOINED = {"add": sp.Add, "multiply": sp.Mul, "and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies}
_RANGES = {"sum": sp.Sum, "product": sp.Product, "integral": sp.Integral}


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
            name = next(letter for letter in letters(variable.sort) if letter not in taken)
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
            return kind(*(reversed(args) if is_turned else args), evaluate=False)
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

    def _opened(self, binder: Term) -> tuple[Term, Term]:
        original = self._bound.get(binder)
        return opened(binder) if original is None or original in binder.free else (original, body_of(binder, original))

    def _binder(self, term: Term) -> Any:
        if term.op == "tends":
            operation = self.of(node(term.data.kind, *term.args, data=term.data._replace(kind="", sign=0)))
            is_finite = not term.data.sign
            return (
                _named("exists", operation) if is_finite else sp.Eq(operation, term.data.sign * sp.oo, evaluate=False)
            )
        bound, body = self._opened(term)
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
    if term.op == "gradient":
        return Gradient(sp.Lambda(symbol, inside), *ends)
    if term.op == "measured":
        return MeasureIntegral(symbol, inside, Measure(Str(term.data.measure.partition("\N{NULL}")[0]), *ends))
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


class _Abbreviations(Expressions):
    """Also guesses where a term spells out something shorter. A guess may be wrong, so its result must be read back."""

    def __init__(self, translation: Translation) -> None:
        super().__init__(translation)
        self._shown_as: dict[Term, Term] = {}
        self._amounts: set[Term] = set()

    def of(self, term: Term) -> Any:
        if term in self._shown_as:
            return super().of(self._shown_as[term])
        if _amount_of(term) in self._amounts:
            return self.of(term.args[0])
        guesses = (guess(term) for guess in (self._connective, self._from_below, self._in_an_entry))
        found = next((each for each in guesses if each is not None), None)
        return super().of(term) if found is None else found

    def _connective(self, term: Term) -> Any:
        if term.op == "and" and len(term.args) > 1 and all(part.op == "implies" for part in term.args):
            pairs = [part.args for part in term.args]
            if all(pair[::-1] in pairs for pair in pairs):
                return sp.Equivalent(*(self.of(premise) for premise, _ in pairs))
        if term.op == "or" and len(term.args) == 2 and term.args[0].op == "and" and len(term.args[0].args) == 2:
            first, denial = term.args[0].args
            if denial.op == "not" and term.args[1] is node("and", node("not", first), denial.args[0]):
                return sp.Xor(self.of(first), self.of(denial.args[0]))
        return None

    def _from_below(self, term: Term) -> Any:
        """A range from −∞ is one in the negated index. A range over all integers is that and one from 0."""
        if term.op in ("add", "multiply") and len(term.args) == 2 and all(map(_is_series, term.args)):
            downwards, upwards = term.args
            if (downwards.args[1], upwards.args[1]) == (ONE, ZERO) and _has_negated_index(downwards):
                whole = self.of(upwards)
                *inside, (index, _, _) = whole.args
                return _unevaluated(whole.func, *inside, sp.Tuple(index, -sp.oo, sp.oo))
        if not _is_series(term) or not _has_negated_index(term):
            return None
        low = term.args[1]
        if low.op != "multiply" or low.args[:-1] != (MINUS_ONE,):
            return None
        index, body = self._opened(term)
        symbol, negated = self.declare(index, body, term), node("multiply", MINUS_ONE, index)
        self._shown_as[negated] = index
        inside = self.of(body)
        del self._shown_as[negated]
        return _bound_expression(term, symbol, inside, [-sp.oo, self.of(low.args[1])], is_at_itself=False)

    def _in_an_entry(self, term: Term) -> Any:
        """The derivative in A[k] is that of A[i] + t·δ(i, k), in t at 0. A δ whose two indices are one is left out."""
        if term.op != "derivative" or term.args[1] is not ZERO:
            return None
        amount, body = self._opened(term)
        if not (moves := [part for part in parts(body) if _amount_of(part) is amount]):
            return None
        entry, change = max(moves, key=lambda move: len(move.args[1].args)).args
        while _amount_of(entry) is not None:
            entry = entry.args[0]
        deltas = [delta.args for delta in change.args[1:] if delta.data == "delta"]
        place = [deltas.pop()[1] if deltas and deltas[-1][0] is index else index for index in reversed(entry.args)]
        if entry.op != "call" or any(index.loose for index in place):
            return None
        self._amounts.add(amount)
        inside = self.of(body)
        self._amounts.remove(amount)
        return sp.Derivative(inside, self.of(node("call", *reversed(place), data=entry.data)), evaluate=False)


def _amount_of(term: Term) -> Term | None:
    """The t of a term of the form value + t·…"""
    is_moved = term.op == "add" and len(term.args) == 2 and term.args[1].op == "multiply"
    return term.args[1].args[0] if is_moved else None


def _is_series(term: Term) -> bool:
    return term.op in ("sum", "product") and term.args[2].sort == INFINITE


def _has_negated_index(series: Term) -> bool:
    """Whether the index occurs, and only as its negative."""
    index, body = opened(series)
    return index in body.free and index not in replaced(body, {node("multiply", MINUS_ONE, index): ZERO}).free


def as_checked(*statements: Any) -> list[Any]:
    """Each statement as the kernel has it. One that it cannot read, or that holds a bare truth value, is as it was."""
    return list(map(_as_checked, statements))


def _as_checked(statement: Any) -> Any:
    if statement.has(Statement, MeasureIntegral):
        return statement
    try:
        translation = Translation(statement)
        term = translation.statement(statement)
        if translation.has_truth_values:
            return statement
        with suppress(Rejected):
            short = _Abbreviations(translation).of(term)
            if Translation(short).statement(short) is term:
                return short
        return Expressions(translation).of(term)
    except (Rejected, RecursionError):
        return statement


def proposed(expression: Any, expressions: Expressions) -> Term | None:
    """SymPy's answer as a term in the same variables, if it is made of the table's functions."""
    translation = Translation(expression, meanings=expressions.symbols)
    try:
        term = translation.side(expression)
    except OutOfReach:
        return None
    is_plain = not any(part.op in (*BINDERS, "call", "undefined") or part.data == "infinite" for part in parts(term))
    return term if is_plain and not translation.symbols else None
