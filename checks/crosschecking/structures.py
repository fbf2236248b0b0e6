"""Definite values for the constants of a statement, and the tree that the statement becomes with them written in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from checks.crosschecking.trees import Facts, Node, Reader
from theorems.symbolic.logic import AppliedPredicate, EveryInteger, Measure, Property, Quantifier, Some, is_a_call
from theorems.symbolic.measures import Dimension, Dirac, Integrable, MeasureIntegral, volume
from theorems.symbolic.vectors import Gradient, Vector, VectorValued, is_vector

_RANGES = {sp.Sum: "sum", sp.Product: "product", sp.Integral: "integral"}
_OF_A_REAL = frozenset(sp.Dummy(real=True).assumptions0.items())
_OF_AN_INTEGER = frozenset(sp.Dummy(integer=True).assumptions0.items())


class Unfit(Exception):
    """A structure gives a constant no value, or one that the constant cannot have."""


class Coordinates(VectorValued):
    """A definite vector."""

    def _sympystr(self, printer: Any) -> str:
        return f"({', '.join(map(printer.doprint, self.args))})"


def vector(*coordinates: Any) -> sp.Expr:
    return Coordinates(*map(sp.sympify, coordinates))


@dataclass(frozen=True)
class Structure:
    """A Euclidean space, and a meaning in it for each constant.

    A symbol has a number or a `vector`; a function, a predicate or an array has a `Lambda`; a measure has a combination
    of `dirac`s and `volume`, and a family of measures a `Lambda`. One value may be written with other constants.
    `candidates` are further values to try for a bound symbol. They may hold the symbols that are bound before it.
    """

    dimension: int = 1
    values: Mapping[Any, Any] = field(default_factory=dict)
    candidates: Mapping[sp.Symbol, Sequence[Any]] = field(default_factory=dict)


class Variable(NamedTuple):
    """A quantifier's symbol, under a name that no other has."""

    name: str
    is_vector: bool
    facts: Facts
    candidates: tuple[Node, ...]


class _Closure(NamedTuple):
    """An expression, with the meanings that its symbols had where it was written."""

    parameters: tuple[sp.Symbol, ...]
    expression: sp.Basic
    meanings: Mapping[Any, Any]


def assumed_of(constant: Any) -> Facts:
    """What a symbol, an array or a function assumes beyond being real."""
    assumptions = constant.assumptions0 if isinstance(constant, sp.Basic) else constant.default_assumptions
    return frozenset((fact, holds) for fact, holds in assumptions.items() if holds is not None) - _OF_A_REAL


class Interpreter(Reader):
    """Writes in each value and each definition. Every binder gets a new name, so none captures another's symbol."""

    def __init__(self, structure: Structure) -> None:
        super().__init__()
        self.structure = structure
        self._meanings: Mapping[Any, Any] = {}
        self._integrand: _Closure | None = None
        self._numbers = count()

    def read(self, expression: Any) -> Node:
        for kinds, rule in _RULES:
            if isinstance(expression, kinds):
                return rule(self, expression)
        if isinstance(expression.func, sp.FunctionClass) and expression.func in self.structure.values:
            return self._application(expression)
        return super().read(expression)

    def within(self, meanings: Mapping[Any, Any], expression: Any) -> Node:
        outer, self._meanings = self._meanings, meanings
        try:
            return self.read(expression)
        finally:
            self._meanings = outer

    def new(self, symbol: sp.Symbol) -> Node:
        return Node("vector" if isinstance(symbol, Vector) else "symbol", data=f"{symbol.name}#{next(self._numbers)}")

    def unspecified(self, constant: Any, arguments: tuple[Node, ...]) -> Node:
        raise Unfit(f"{constant} has no value")

    def _called(self, closure: _Closure, arguments: Sequence[Node]) -> Node:
        if len(arguments) != len(closure.parameters):
            raise Unfit(f"{closure.expression} is no function of {len(arguments)} arguments")
        given = dict(zip(closure.parameters, arguments, strict=True))
        return self.within({**closure.meanings, **given}, closure.expression)

    def _constant(self, constant: Any, arguments: tuple[Node, ...] = ()) -> Node:
        if (meaning := self._meanings.get(constant)) is not None:
            return meaning if isinstance(meaning, Node) else self._called(meaning, arguments)
        if constant not in self.structure.values:
            return self.unspecified(constant, arguments)
        value = self._called(_closure(sp.sympify(self.structure.values[constant]), {}), arguments)
        is_numerical = isinstance(constant, sp.Symbol | sp.IndexedBase) or hasattr(constant, "_eval_evalf")
        facts = assumed_of(constant) if is_numerical and not isinstance(constant, Measure) else frozenset()
        return Node("assumed", (value,), (constant, facts)) if facts else value

    def _application(self, call: Any) -> Node:
        if isinstance(call, sp.Indexed):
            return self._constant(call.base, self._all(call.indices))
        return self._constant(call.func, self._all(call.args))

    def _coordinates(self, literal: Coordinates) -> Node:
        if len(literal.args) != self.structure.dimension:
            raise Unfit(f"{literal} is no vector of dimension {self.structure.dimension}")
        return Node("coordinates", self._all(literal.args))

    def _property(self, named: Property) -> Node:
        meanings: dict[Any, Any] = {}
        for parameter, argument in zip(named.parameters, named.args, strict=True):
            if is_a_call(parameter) or isinstance(parameter, Measure):
                meanings[parameter.func if is_a_call(parameter) else parameter] = _closure(argument, self._meanings)
            else:
                meanings[parameter] = self.read(argument)
        # It fails wherever its definition is not defined and true, and that is when an implication needs nothing.
        fails = Node("implies", (self.within(meanings, named.definition), Node("or")))
        return Node("not", (fails,))

    def _quantifier(self, quantifier: Quantifier) -> Node:
        meanings, variables = dict(self._meanings), []
        for symbol in quantifier.bound:
            candidates = self._candidates(symbol, meanings)
            meanings[symbol] = self.new(symbol)
            facts = _OF_AN_INTEGER if isinstance(quantifier, EveryInteger) else assumed_of(symbol)
            variables.append(Variable(meanings[symbol].data, isinstance(symbol, Vector), facts, candidates))
        conditions = Node("and", tuple(self.within(meanings, each) for each in quantifier.when))
        kind = "some" if isinstance(quantifier, Some) else "every"
        return _quantified(kind, variables, conditions, self.within(meanings, quantifier.statement))

    def _candidates(self, symbol: sp.Symbol, meanings: Mapping[Any, Any]) -> tuple[Node, ...]:
        """A symbol may be bound in several places. A candidate is for those where its own symbols have values."""
        candidates = map(sp.sympify, self.structure.candidates.get(symbol, ()))
        known = {*meanings, *self.structure.values}
        return tuple(self.within(meanings, each) for each in candidates if each.free_symbols <= known)

    def _gradient(self, gradient: Gradient) -> Node:
        function, point = gradient.args
        x = self.new(function.variables[0])
        return Node("gradient", (self._called(_closure(function, self._meanings), [x]), self.read(point)), ((x.data,),))

    def _against(self, point: Vector, integrand: sp.Expr, measure: sp.Expr) -> Node:
        """An integral is linear in its measure, so it is the measure's formula with an integral for each term."""
        outer, self._integrand = self._integrand, _Closure((point,), integrand, self._meanings)
        try:
            return self.read(measure)
        finally:
            self._integrand = outer

    def integrand_at(self, point: Node) -> Node:
        assert self._integrand is not None
        return self._called(self._integrand, [point])

    def _measure(self, measure: Measure | Dirac) -> Node:
        if (integrand := self._integrand) is None:
            raise Unfit(f"{measure} stands outside an integral")
        if isinstance(measure, Dirac):
            return self.integrand_at(self.read(measure.args[0]))
        if measure != volume:
            return self._constant(Measure(measure.args[0]), self._all(measure.args[1:]))
        x = self.new(integrand.parameters[0])
        return Node("volume", (self._called(integrand, [x]),), ((x.data,), is_vector(integrand.expression)))

    def _integrable(self, statement: Integrable) -> Node:
        point, integrand, measure = statement.args
        x = self.new(point)
        there = Node("defined", (self.within({**self._meanings, point: x}, integrand),))
        everywhere = _quantified("every", [Variable(x.data, True, frozenset(), ())], Node("and"), there)
        return Node("and", (everywhere, Node("defined", (self._against(point, integrand, measure),))))

    def _range(self, operator: Any) -> Node:
        body, *inner, (symbol, *ends) = operator.args
        if len(ends) != 2:
            return Node("unknown")
        x = self.new(symbol)
        body = sp.Basic.__new__(operator.func, body, *inner) if inner else body
        within = self.within({**self._meanings, symbol: x}, body)
        return Node(_RANGES[operator.func], (within, *self._all(ends)), ((x.data,),))

    def _limit(self, limit: sp.Limit) -> Node:
        body, symbol, place, direction = limit.args
        x = self.new(symbol)
        within = self.within({**self._meanings, symbol: x}, body)
        return Node("limit", (within, self.read(place)), ((x.data,), direction.name, bool(symbol.is_integer)))

    def _derivative(self, derivative: sp.Derivative) -> Node:
        body, *orders = derivative.args
        if not all(isinstance(symbol, sp.Symbol) for symbol, _ in orders):
            return Node("unknown")
        moved = {symbol: self.new(symbol) for symbol, _ in orders}
        slope = self.within({**self._meanings, **moved}, body)
        for symbol, order in orders:
            slope = Node("derivative", (slope, moved[symbol], self.read(order)))
        return Node("subs", (slope, *self._all(moved)), (tuple(x.data for x in moved.values()),))

    def _subs(self, subs: sp.Subs) -> Node:
        body, symbols, places = subs.args
        return self._called(_Closure(tuple(symbols), body, self._meanings), self._all(places))


def _closure(value: sp.Basic, meanings: Mapping[Any, Any]) -> _Closure:
    if isinstance(value, sp.Lambda):
        return _Closure(tuple(value.variables), value.expr, meanings)
    return _Closure((), value, meanings)


def _quantified(kind: str, variables: Sequence[Variable], conditions: Node, statement: Node) -> Node:
    return Node(kind, (Node("pair", (conditions, statement)),), (tuple(x.name for x in variables), tuple(variables)))


_RULES: list[tuple[Any, Callable[[Interpreter, Any], Node]]] = [
    (sp.Symbol, Interpreter._constant),
    ((AppliedUndef, AppliedPredicate, sp.Indexed), Interpreter._application),
    (Coordinates, Interpreter._coordinates),
    (Gradient, Interpreter._gradient),
    (Property, Interpreter._property),
    (Quantifier, Interpreter._quantifier),
    ((Measure, Dirac), Interpreter._measure),
    (MeasureIntegral, lambda reader, integral: reader._against(*integral.args)),
    (Integrable, Interpreter._integrable),
    (Dimension, lambda reader, _: Node("number", data=Fraction(reader.structure.dimension))),
    (tuple(_RANGES), Interpreter._range),
    (sp.Limit, Interpreter._limit),
    (sp.Derivative, Interpreter._derivative),
    (sp.Subs, Interpreter._subs),
]
