"""A statement with some of its symbols or entries left open, to be judged at many values of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, product
from math import copysign, isnan
from typing import Any

import sympy as sp
from flint import arb
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding.prove.prover import Prover
from checks.deciding.steps.universal import Question, decided, presumptions
from checks.deciding.translate import BARE_TRUTH_VALUE, Scope, Translation
from checks.deciding.verdicts import certified, undecided
from checks.kernel.checking import Statement, judges, proves
from checks.kernel.terms import (
    COMPARISONS,
    INFINITE,
    UNDEFINED,
    VECTOR,
    OutOfReach,
    Sort,
    Term,
    apply,
    as_term,
    infinity,
    node,
    parts,
    rebuilt,
    replaced,
    variable,
)
from checks.results.verification import Evidence, Verdict
from theorems.symbolic.vectors import Vector


class _InPlace(Translation):
    """Reads a key's value where the key stands, if the value holds something that is bound or moved there."""

    def __init__(self, statement: Boolean, meanings: Mapping[Any, Term], values: Mapping[Any, sp.Expr]) -> None:
        super().__init__(statement, meanings=meanings)
        self._values = values
        self.all_bound: set[Any] = set()
        self.running: set[Any] = set()
        """The variables of sums, products, integrals and limits. That of a derivative is also the free symbol."""
        self.captured: set[Any] = set()
        self.read_in_place: list[sp.Expr] = []

    def bound(self, symbol: Any, sort: Sort, scope: Scope, within: Callable[[Term], Term]) -> tuple[Term, Scope]:
        self.running.add(symbol)
        return super().bound(symbol, sort, scope, within)

    def side(self, expression: Any, scope: Scope | None = None) -> Term:
        if scope is None or scope is self.top:
            return super().side(expression, scope)
        bound = {symbol: x for symbol, x in scope.meanings.items() if x is not self.top.meanings.get(symbol)}
        self.all_bound.update(bound)
        if expression in bound or (value := self._values.get(expression)) is None:
            return super().side(expression, scope)
        _refuse_lookalikes(product(value.free_symbols, bound))
        captured = value.free_symbols & bound.keys()
        if not captured and not (scope.moves and value.has(sp.Indexed, AppliedUndef)):
            return super().side(expression, scope)
        if scope.moves and not isinstance(expression, sp.Symbol):
            raise OutOfReach(f"{expression} has the value {value} under a derivative that may move it")
        self.captured |= captured
        self.read_in_place.append(value)
        return self.apart(value, Scope(bound, scope.ranges, scope.moves))

    def apart(self, value: sp.Expr, scope: Scope) -> Term:
        """A value, in which no key is replaced in turn."""
        values, self._values = self._values, {}
        term = self.side(value, scope)
        self._values = values
        return term


class Template:
    """All the keys get their values at once.

    A symbol in a value is the bound one, if it is bound where the key stands. Otherwise it is a new one, which ranges
    over what it assumes. `formulas` are the values to be read in that way.
    """

    def __init__(self, statement: Boolean, keys: Sequence[Any], formulas: Mapping[Any, sp.Expr] | None = None) -> None:
        if not all(
            isinstance(key, sp.Symbol | sp.Indexed | AppliedUndef) and not isinstance(key, Vector) for key in keys
        ):
            raise OutOfReach("an instance gives numbers to symbols, entries of arrays and values of functions")
        self._statement, self._keys, self._formulas = statement, list(keys), formulas or {}
        # The mark keeps these apart from the symbols that a value may bring in.
        self._slots = [variable(f"{key}\N{NULL}value {position}") for position, key in enumerate(keys)]
        pairs = list(zip(keys, self._slots, strict=True))
        meanings = {key: x for key, x in pairs if isinstance(key, sp.Symbol)}
        self._translation = _InPlace(statement, meanings, self._formulas)
        entries = {self._translation.term(key): slot for key, slot in pairs if not isinstance(key, sp.Symbol)}
        conclusion = self._translation.statement(statement)
        self._left_open = list(self._translation.symbols)
        self._refuse_namesakes(*self._translation.top.meanings)
        self._conclusion = replaced(conclusion, entries) if entries else conclusion
        # An entry may also occur under another index, and is then known only by an equation.
        left = {part.data.base for part in parts(self._conclusion) if part.op == "call"}
        self._equations = tuple(node("=", *pair) for pair in entries.items() if pair[0].data in left)
        known_by_equations = {equation.args[1] for equation in self._equations}
        for key, slot in pairs:
            symbols = self._formulas.get(key, sp.S.Zero).free_symbols
            if slot in known_by_equations and symbols & self._translation.all_bound:
                raise OutOfReach(f"the value of {key} holds a bound symbol, and {key} may also occur in another form")
            if not isinstance(key, sp.Symbol) and any(value.has(key) for value in self._translation.read_in_place):
                raise OutOfReach(f"{key} has a value, and also stands in one that holds a bound symbol")

    def verdict_at(self, values: Sequence[Any]) -> Verdict:
        """Each value is a rational, a ball, a SymPy expression, or a float that is not finite."""
        pairs = zip(self._keys, values, strict=True)
        formulas = {key: value for key, value in pairs if isinstance(value, sp.Expr) and _varies(value)}
        needs_rereading = formulas and self._translation.all_bound
        return (Template(self._statement, self._keys, formulas) if needs_rereading else self)._verdict_at(values)

    def _verdict_at(self, values: Sequence[Any]) -> Verdict:
        if self._translation.has_truth_values:
            return undecided(BARE_TRUTH_VALUE)
        point = dict(zip(self._slots, values, strict=True))
        numbers = {slot: value for slot, value in point.items() if not isinstance(value, sp.Expr | float)}
        terms = {slot: self._term(value) for slot, value in point.items() if slot not in numbers}
        # Arithmetic on an infinite float gives no real number. On SymPy's infinity, authors differ.
        in_arithmetic = {slot: UNDEFINED if isinstance(point[slot], float) else apply("infinite") for slot in terms}
        conclusion = _with_terms(self._conclusion, terms, in_arithmetic)
        for symbol in sp.ordered(self._translation.captured & self._translation.running):
            if symbol in self._keys or self._translation.symbols.get(symbol) in conclusion.free:
                raise OutOfReach(f"{symbol} is both free and bound, and a value may mean either, so bind a Dummy")
        if conclusion.free <= numbers.keys() and (certificate := judges(conclusion, numbers)):
            return certified(certificate, "", at_a_point=True)
        exact = {slot: as_term(value) for slot, value in numbers.items() if not isinstance(value, arb)}
        conclusion, *equations = (
            _with_terms(each, exact | terms, in_arithmetic) for each in (self._conclusion, *self._equations)
        )
        if not numbers.keys().isdisjoint(node("and", conclusion, *equations).free):
            return undecided("")
        # A value that holds another key may be meant to be worked out first.
        pairs = zip(self._keys, values, strict=True)
        is_chained = any(isinstance(value, sp.Expr) and value.has(*(set(self._keys) - {key})) for key, value in pairs)
        return self._for_all_that_remain(conclusion, equations, can_refute=not (equations or is_chained))

    def _term(self, value: Any) -> Term:
        if isinstance(value, float):
            return UNDEFINED if isnan(value) else infinity(int(copysign(1, value)))
        term = self._translation.apart(value, Scope({}))
        if term.sort == VECTOR:
            raise OutOfReach(f"{value} is not a number")
        self._refuse_namesakes(*value.free_symbols & self._translation.symbols.keys())
        return term

    def _refuse_namesakes(self, *symbols: sp.Symbol) -> None:
        """An instance's symbol or function that only looks like the statement's would leave that one universal."""
        functions = {declared for declared, _ in self._translation.functions}
        _refuse_lookalikes(chain(product(symbols, self._left_open), combinations(functions, 2)))

    def _for_all_that_remain(self, conclusion: Term, equations: Sequence[Term], *, can_refute: bool) -> Verdict:
        free = node("and", conclusion, *equations).free
        assumed = tuple(each for each in presumptions(self._translation, conclusion) if each.free <= free)
        statement = Statement((*assumed, *equations), conclusion)
        is_plain = not equations and not self._translation.regularity
        if is_plain and (proof := Prover().proof(statement.to_prove(), effort=0)):
            return certified(proves(statement, proof), "", at_a_point=True)
        verdict = replace(decided(Question(statement, self._translation, tuple(equations), can_refute)), proof=())
        return replace(verdict, evidence=Evidence.EXACT) if verdict.evidence == Evidence.PROVED else verdict


def _varies(value: sp.Expr) -> bool:
    return bool(value.free_symbols or value.has(AppliedUndef))


def _refuse_lookalikes(pairs: Iterable[tuple[Any, Any]]) -> None:
    for first, second in pairs:
        if type(first) is type(second) is not sp.Dummy and first.name == second.name and first != second:
            raise OutOfReach(f"{first.name} is not the same in the instance as in the statement, so make it once")


def _with_terms(formula: Term, values: Mapping[Term, Term], in_arithmetic: Mapping[Term, Term]) -> Term:
    """An infinite value compares as such where it is a whole side."""

    def change(part: Term, _: int) -> Term | None:
        if part.op in COMPARISONS and any(side in values and values[side].sort == INFINITE for side in part.args):
            return node(part.op, *(values[side] if side in values else rebuilt(side, change) for side in part.args))
        if part not in values:
            return None
        return in_arithmetic[part] if values[part].sort == INFINITE else values[part]

    return rebuilt(formula, change) if values else formula
