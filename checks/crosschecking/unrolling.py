"""A theorem's constants, each solved for from an assumption that defines it, or else taken from the stock.

Which assumption defines what is a guess. It does no harm, as every assumption is evaluated afterwards.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from checks.crosschecking.arithmetic import ONE, ZERO, Doubt, Undefined, is_zero, over, standing
from checks.crosschecking.evaluation import Scope, Value
from checks.crosschecking.points import admits
from checks.crosschecking.satisfaction import Satisfaction, Truth
from checks.crosschecking.stock import CENTRE, Stock
from checks.crosschecking.structures import Interpreter, Structure, Variable, assumed_of
from checks.crosschecking.trees import Node
from theorems.symbolic.convexity import minimises, subgradient
from theorems.symbolic.logic import AppliedPredicate, Every, Measure, Property
from theorems.symbolic.vectors import Gradient, Vector, VectorCall, is_vector

DEEPEST_RECURSION = 24
_MASSES = (Fraction(1, 4), Fraction(3, 4))


class Term(NamedTuple):
    """The `data` of a node that stands for a constant, a call, or the point of one of a measure's masses."""

    constant: Any
    is_vector: bool


class Definition(NamedTuple):
    """The value of `unknown` at which `residual` vanishes, for the arguments that match and meet the conditions.

    Each of `places` is a bound symbol and a number to add to it, or None and a whole argument.
    """

    places: tuple[tuple[Node | None, Node], ...]
    facts: Mapping[str, Any]
    conditions: Node
    unknown: Node
    residual: Node


class Signature(Interpreter):
    """Reads statements once for all the choices from the stock."""

    def __init__(self, dimension: int, assumptions: Sequence[Any], others: Sequence[Any]) -> None:
        super().__init__(Structure(dimension))
        everything = sp.Tuple(*assumptions, *others)
        calls = everything.atoms(AppliedUndef, AppliedPredicate)
        # A bare 0 may stand for the origin.
        self.vector_places = {(x.func, at) for x in calls for at, part in enumerate(x.args) if is_vector(part)}
        for family, mass in product(everything.atoms(Measure), _MASSES):
            places = (at for at, part in enumerate(family.args[1:]) if is_vector(part))
            self.vector_places |= {((Measure(family.args[0]), mass), at) for at in places}
        functions = (x for each in everything.atoms(Property, Gradient) for x in each.args if isinstance(x, sp.Lambda))
        self._stocked = {x.expr.func for x in functions}
        self.definitions: dict[Any, list[Definition]] = {}
        for kinds in (sp.Eq, (sp.Le, sp.Ge)):
            for bound, conditions, relation in (each for part in assumptions for each in _relations(part, (), ())):
                if isinstance(relation, kinds):
                    self._define(bound, conditions, relation)

    def unspecified(self, constant: Any, arguments: tuple[Node, ...]) -> Node:
        if isinstance(constant, Measure):
            points = (Node("term", arguments, Term((constant, mass), True)) for mass in _MASSES)
            pairs = zip(_MASSES, map(self.integrand_at, points), strict=True)
            return Node("add", tuple(Node("multiply", (Node("number", data=mass), body)) for mass, body in pairs))
        bases = getattr(constant, "__mro__", (type(constant),))
        kind = "holds" if AppliedPredicate in bases else "term"
        return Node(kind, arguments, Term(constant, Vector in bases or VectorCall in bases))

    def _define(self, bound: Sequence[sp.Symbol], conditions: Sequence[Any], relation: Any) -> None:
        unknowns = [x for x in sp.ordered(relation.atoms(AppliedUndef, sp.Symbol)) if self._fits(x, bound, relation)]
        if not unknowns:
            return
        unknown = max(unknowns, key=lambda x: (_lead(x, bound), x == relation.lhs, x == relation.rhs, bool(x.args)))
        is_recursion = sum(x.func == unknown.func for x in unknowns) > 1 and bound
        if not isinstance(relation, sp.Eq) and not (is_recursion or unknown in relation.args):
            return
        stand_in = (Vector if is_vector(unknown) else sp.Symbol)("the unknown")
        meanings = {symbol: self.new(symbol) for symbol in (*bound, stand_in)}
        with sp.evaluate(False):
            left, right = (side.xreplace({unknown: stand_in}) for side in relation.args)
        places = (_place(argument, bound) for argument in unknown.args)
        definition = Definition(
            tuple((meanings.get(symbol), self.read(rest)) for symbol, rest in places),
            {meanings[symbol].data: assumed_of(symbol) for symbol in bound},
            Node("and", tuple(self.within(meanings, each) for each in conditions)),
            meanings[stand_in],
            Node("compare", (self.within(meanings, left), self.within(meanings, right))),
        )
        self.definitions.setdefault(unknown.func if unknown.args else unknown, []).append(definition)

    def _fits(self, unknown: Any, bound: Sequence[sp.Symbol], relation: Any) -> bool:
        """Whether the relation can give it one value at each of its arguments."""
        if unknown.func in self._stocked or is_vector(unknown) != any(map(is_vector, relation.args)):
            return False
        if not unknown.args:
            return not bound and isinstance(relation, sp.Eq) and unknown in relation.free_symbols
        places = [_place(argument, bound) for argument in unknown.args]
        symbols = [symbol for symbol, _ in places if symbol is not None]
        is_fixed = all(rest.is_number for _, rest in places) and (bound or not any(map(is_vector, unknown.args)))
        return bool(is_fixed) and len(symbols) == len(bound) and set(symbols) == set(bound)


def _relations(statement: Any, bound: tuple[Any, ...], conditions: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    if isinstance(statement, Every) and set(bound).isdisjoint(statement.bound):
        yield from _relations(statement.statement, (*bound, *statement.bound), (*conditions, *statement.when))
    elif isinstance(statement, sp.And):
        yield from (each for part in statement.args for each in _relations(part, bound, conditions))
    elif isinstance(statement, subgradient):
        yield bound, conditions, sp.Eq(statement.args[2], Gradient(*statement.args[:2]), evaluate=False)
    elif isinstance(statement, minimises):
        yield bound, conditions, sp.Eq(Gradient(*statement.args[::-1]), 0, evaluate=False)
    else:
        yield bound, conditions, statement


def _place(argument: sp.Expr, bound: Sequence[sp.Symbol]) -> tuple[Any, sp.Expr]:
    shift, rest = argument.as_coeff_Add()
    return (rest, shift) if rest in bound else (None, argument)


def _lead(unknown: Any, bound: Sequence[sp.Symbol]) -> Any:
    return sum(_place(argument, bound)[1] for argument in unknown.args) if bound else 0


class Unrolled(Satisfaction):
    """`seeds` choose from the stock. Those that it lacks are 0."""

    widest_tie = -100

    def __init__(self, signature: Signature, seeds: Mapping[Any, int], *, samples: int, operations: int) -> None:
        super().__init__(signature, samples=samples, operations=operations)
        self.signature, self.seeds = signature, seeds
        self.terms: dict[tuple[Any, tuple[Value, ...]], Value] = {}
        self._stock: dict[Any, Stock] = {}
        self._pending: set[tuple[Any, ...]] = set()

    def stock(self, constant: Any) -> Stock:
        if constant not in self._stock:
            seed = f"{constant} {self.dimension} {self.seeds.get(constant, 0)}"
            self._stock[constant] = Stock(seed, self.dimension, _facts(constant))
        return self._stock[constant]

    def pool(self, variable: Variable) -> list[Value]:
        usual = super().pool(variable)
        return [CENTRE[: self.dimension], *usual] if variable.is_vector else usual

    def truth(self, node: Node, scope: Scope, wanted: bool = True) -> Truth:
        if node.kind != "holds":
            return super().truth(node, scope, wanted)
        try:
            holds = self.stock(node.data.constant).truth(self._arguments(node, scope))
        except (Doubt, Undefined):
            return Truth.UNKNOWN
        return Truth.TRUE if holds == wanted else Truth.FALSE

    def _arguments(self, node: Node, scope: Scope) -> tuple[Value, ...]:
        takes_vector = self.signature.vector_places.__contains__
        values = enumerate(self.value(argument, scope) for argument in node.args)
        return tuple(self._coordinates(x) if takes_vector((node.data.constant, at)) else x for at, x in values)

    def _value(self, node: Node, scope: Scope) -> Value:
        if node.kind == "gradient" and self.is_stocked(body := node.args[0], node.data[0][0]):
            return self.stock(body.data.constant).slope(self._coordinates(self.value(node.args[1], scope)))
        if node.kind != "term":
            return super()._value(node, scope)
        key = node.data.constant, self._arguments(node, scope)
        if key not in self.terms:
            self.budget.left -= 8
            self.terms[key] = self._term(node.data, key[1])
        return self.terms[key]

    def is_stocked(self, call: Node, point: str) -> bool:
        """Whether it is a function from the stock at just this vector."""
        is_plain = call.kind == "term" and [argument.data for argument in call.args] == [point]
        return is_plain and call.data.constant not in self.signature.definitions

    def _term(self, term: Term, arguments: tuple[Value, ...]) -> Value:
        if (key := (term, arguments)) in self._pending or len(self._pending) > DEEPEST_RECURSION:
            raise Doubt
        self._pending.add(key)
        try:
            for definition in self.signature.definitions.get(term.constant, ()):
                if (scope := self._matched(definition, arguments)) is not None:
                    value = self._solved(definition, scope, term.is_vector)
                    if not term.is_vector and not admits(_facts(term.constant), standing(value)):
                        raise Doubt
                    return value
        except Undefined:
            # The term has a value all the same, which this equation does not give.
            raise Doubt from None
        finally:
            self._pending.remove(key)
        stock = self.stock(term.constant)
        return stock.vector(arguments) if term.is_vector else stock.number(arguments)

    def _matched(self, definition: Definition, arguments: tuple[Value, ...]) -> Scope | None:
        scope: dict[Any, Any] = {}
        for (symbol, rest), argument in zip(definition.places, arguments, strict=True):
            if type(argument) is tuple and symbol is None:
                raise Doubt
            value = argument if type(argument) is tuple else argument - self.number(rest, {})
            if symbol is not None and type(value) is tuple:
                scope |= self.cells(symbol.data, value)
            elif type(value) is not Fraction:
                raise Doubt
            elif not (is_zero(value) if symbol is None else admits(definition.facts[symbol.data], value)):
                return None
            elif symbol is not None:
                scope |= self.cells(symbol.data, value)
        if abs(applies := self.truth(definition.conditions, scope)) < Truth.TRUE:
            raise Doubt
        return scope if applies == Truth.TRUE else None

    def _solved(self, definition: Definition, scope: Scope, is_vector: bool) -> Value:
        """By a secant in each coordinate, which is exact if the residual is affine and keeps them apart."""
        residuals = []
        for trial in (ZERO, ONE):
            cells = self.cells(definition.unknown.data, (trial,) * self.dimension if is_vector else trial)
            residuals.append(self.differences(definition.residual, {**scope, **cells}))
        roots = [ONE if is_zero(low - high) else over(low, low - high) for low, high in zip(*residuals, strict=True)]
        return tuple(roots) if is_vector else roots[0]


def _facts(constant: Any) -> Any:
    is_numerical = isinstance(constant, sp.Symbol | sp.IndexedBase | sp.FunctionClass)
    return assumed_of(constant) if is_numerical and hasattr(constant, "default_assumptions") else frozenset()
