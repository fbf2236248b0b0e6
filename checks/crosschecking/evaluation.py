"""The value of a tree, and the truth of a statement, at one point."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from checks.crosschecking.arithmetic import (
    ONE,
    ZERO,
    Doubt,
    Dual,
    Infinite,
    Move,
    Number,
    Undefined,
    dot,
    integer,
    is_zero,
    known_sign,
    parts,
    product,
    sign,
    size,
    standing,
    total,
)
from checks.crosschecking.bodies import Body, moderate
from checks.crosschecking.functions import COSTS, FUNCTIONS, exp, log, sqrt
from checks.crosschecking.limits import limit
from checks.crosschecking.points import Cell, Point
from checks.crosschecking.quadrature import integral
from checks.crosschecking.series import series
from checks.crosschecking.trees import Node

HIGHEST_DERIVATIVE = 6
FARTHEST_END = 2**20

Value: TypeAlias = Any
"""A number, an `Infinite`, or a vector as a tuple of numbers."""

Scope: TypeAlias = Mapping[Cell, Number]
"""The values of the bound symbols, and of whatever a derivative has moved."""


@dataclass
class Budget:
    """The operations that are left."""

    left: int


class Evaluation:
    def __init__(self, point: Point, budget: Budget, bits: int = 20) -> None:
        self.point, self.budget, self.bits = point, budget, bits
        self.scale = 0.0
        """log₂ of the size of the terms of the last sum, integral or limit."""
        self._depth = 0

    def value(self, node: Node, scope: Scope) -> Value:
        self.budget.left -= 1
        if self.budget.left < 0:
            raise Doubt
        return node.data if node.kind == "number" else _RULES.get(node.kind, Evaluation._unknown)(self, node, scope)

    def number(self, node: Node, scope: Scope) -> Number:
        value = self.value(node, scope)
        if type(value) is tuple or type(value) is Infinite:
            raise Doubt
        return value

    def differences(self, comparison: Node, scope: Scope) -> list[Number]:
        """left − right, coordinate by coordinate. Of an infinite difference, only the sign."""
        left, right = (self.value(side, scope) for side in comparison.args)
        if type(left) is tuple or type(right) is tuple:
            return [x - y for x, y in zip(self._coordinates(left), self._coordinates(right), strict=True)]
        if type(left) is Infinite or type(right) is Infinite:
            return [Fraction(getattr(left, "sign", 0) - getattr(right, "sign", 0))]
        return [left - right]

    def cell(self, node: Node, scope: Scope) -> Cell:
        """The unknown that a symbol or an array's entry stands for."""
        if node.kind not in ("symbol", "entry"):
            raise Doubt
        return node.data, tuple(integer(self.number(index, scope)) for index in node.args)

    def _unknown(self, node: Node, scope: Scope) -> Value:
        raise Undefined if node.kind == "undefined" else Doubt

    def _symbol(self, node: Node, scope: Scope) -> Number:
        cell = self.cell(node, scope) if node.args else (node.data, ())
        if node.data in self.point.unknowns.unclear:
            raise Doubt
        return scope[cell] if cell in scope else self.point.value(cell)

    def _coordinates(self, value: Value) -> tuple[Number, ...]:
        if is_zero(value):
            return (ZERO,) * self.point.dimension
        if type(value) is not tuple:
            raise Doubt
        return value

    def _added(self, terms: list[Value]) -> Value:
        kinds = set(map(type, terms))
        if Infinite in kinds:
            raise Doubt
        if tuple in kinds:
            return tuple(map(total, zip(*map(self._coordinates, terms), strict=True)))
        return total(terms)

    def _add(self, node: Node, scope: Scope) -> Value:
        return self._added([self.value(term, scope) for term in node.args])

    def _multiply(self, node: Node, scope: Scope) -> Value:
        factors = [self.value(factor, scope) for factor in node.args]
        special: list[Value] = [factor for factor in factors if type(factor) is tuple or type(factor) is Infinite]
        if not special:
            return product(factors)
        scale = product(factor for factor in factors if type(factor) not in (tuple, Infinite))
        if len(special) == 1 and type(special[0]) is tuple:
            return tuple(scale * x for x in special[0])
        if len(special) > 1 or not sign(scale):
            raise Doubt
        return Infinite(special[0].sign * sign(scale))

    def _call(self, node: Node, scope: Scope) -> Number:
        self.budget.left -= COSTS.get(node.data, 2)
        return FUNCTIONS[node.data][1](*[self.number(argument, scope) for argument in node.args])

    def _apply(self, node: Node, scope: Scope) -> Number:
        values = [self.value(argument, scope) for argument in node.args]
        arguments = [x for value in values for x in (value if type(value) is tuple else (value,))]
        # An exact zero may stand for the zero vector, and a derivative in a vector has no place number.
        is_unclear = len(arguments) != len(values) and self.point.unknowns.slopes
        if is_unclear or any(type(x) is Infinite for x in arguments):
            raise Doubt
        if self.point.unknowns.arity.setdefault((node.data, self.point.dimension), len(arguments)) != len(arguments):
            raise Doubt
        self.budget.left -= 8
        return self.point.applied(node.data, arguments)

    def _inner(self, node: Node, scope: Scope) -> Number:
        vectors = [self._coordinates(self.value(vector, scope)) for vector in node.args]
        square = dot(vectors[0], vectors[-1])
        return sqrt(square) if node.kind == "norm" else square

    def _piecewise(self, node: Node, scope: Scope) -> Value:
        for piece, condition in zip(node.args[::2], node.args[1::2], strict=True):
            try:
                applies = self._condition(condition, scope)
            except Undefined:
                raise Doubt from None
            if applies:
                return self.value(piece, scope)
        raise Undefined

    def _condition(self, node: Node, scope: Scope) -> bool:
        if node.kind == "compare":
            return self.compare(node, scope)
        if node.kind not in ("and", "or", "not"):
            raise Doubt
        truths = [self._condition(part, scope) for part in node.args]
        return all(truths) if node.kind == "and" else any(truths) == (node.kind == "or")

    def compare(self, comparison: Node, scope: Scope) -> bool:
        sides = [known_sign(x) for x in self.differences(comparison, scope)]
        side = next(filter(None, sides), 0)
        if not side and None in sides:
            raise Doubt
        return side in comparison.data

    def _subs(self, node: Node, scope: Scope) -> Value:
        places = [self.number(place, scope) for place in node.args[1:]]
        return self.value(node.args[0], {**scope, **{(x, ()): at for x, at in zip(node.data[0], places, strict=True)}})

    def _derivative(self, node: Node, scope: Scope) -> Number:
        body, variable, order = node.args
        count = integer(self.number(order, scope))
        if not 0 <= count <= HIGHEST_DERIVATIVE:
            raise Doubt
        self.budget.left -= 3**count * sum(1 for _ in body.walk())
        return self._slope(body, self.cell(variable, scope), count, scope)

    def _slope(self, body: Node, cell: Cell, order: int, scope: Scope) -> Number:
        if not order:
            return self.number(body, scope)
        here = scope[cell] if cell in scope else self.point.value(cell)
        sides = []
        for direction in (ONE, -ONE):
            self._depth += 1
            move = Move(self._depth)
            with suppress(Doubt):
                moved = self._slope(body, cell, order - 1, {**scope, cell: Dual(move, here, direction)})
                value, slope = parts(moved, move)
                if not move.broke_a_tie:
                    return slope * direction
                sides.append((value, slope * direction))
        centre = self._slope(body, cell, order - 1, scope)
        gaps = [value - centre for value, _ in sides]
        if len(sides) == 2:
            gaps.append(sides[0][1] - sides[1][1])
        if any(map(known_sign, gaps)):
            raise Undefined
        if len(sides) < 2 or not all(map(is_zero, gaps)):
            raise Doubt
        return sides[0][1]

    def _range(self, node: Node, scope: Scope) -> Value:
        low, high = (self.value(end, scope) for end in node.args[1:])
        if type(low) is Infinite or type(high) is Infinite:
            return self._calculus(node, scope)
        first, last = integer(low), integer(high)
        if not -1 <= last - first < self.budget.left:
            raise Doubt
        index = (node.data[0][0], ())
        evaluate = self.value if node.kind == "sum" else self.number
        terms = [evaluate(node.args[0], {**scope, index: Fraction(k)}) for k in range(first, last + 1)]
        result = self._added(terms) if node.kind == "sum" else product(terms)
        self.scale = max((size(term) for term in terms if type(term) is not tuple), default=0)
        return result

    def _calculus(self, node: Node, scope: Scope) -> Value:
        variable = (node.data[0][0], ())
        ends = [self.value(end, scope) for end in node.args[1:]]
        body = Body(node.args[0], variable[0], lambda part, x: self._sample(part, {**scope, variable: x}), self.bits)
        moved = (name for (name, _), x in scope.items() if type(x) is Dual)
        is_moving = any(name in node.free or name.endswith("[]") for name in moved)
        is_proper = node.kind == "integral" and Infinite not in map(type, ends)
        # A derivative need not pass through a limit, a series or a jump.
        if tuple in map(type, ends) or (is_moving and (not is_proper or body.switches())):
            raise Doubt
        # Unknown functions and arrays are as integrable as the statement needs, which these may not be.
        must_converge = is_moving or node.has("apply", "entry")
        try:
            value, self.scale = _operated(node, body, ends)
        except Undefined:
            if must_converge:
                raise Doubt from None
            raise
        if must_converge and type(value) is Infinite:
            raise Doubt
        return value

    def _sample(self, node: Node, scope: Scope) -> Number:
        self.budget.left -= 3
        return self.number(node, scope)


def _operated(node: Node, body: Body, ends: list[Value]) -> tuple[Value, float]:
    for end in ends:
        if type(end) is not Infinite:
            moderate(standing(end), FARTHEST_END)
    if node.kind == "integral":
        return integral(body, *ends)
    if node.kind == "limit":
        return limit(body, ends[0], *node.data[1:])
    if any(type(end) is Infinite and end.sign != side for end, side in zip(ends, (-1, 1), strict=True)):
        raise Doubt
    if node.kind == "product":
        return _endless_product(body, ends)
    halves = []
    if type(ends[1]) is Infinite:
        halves.append(series(body, 0 if type(ends[0]) is Infinite else integer(ends[0])))
    if type(ends[0]) is Infinite:
        mirrored = Body(body.node, body.variable, lambda part, k: body.evaluate(part, k and -k), body.bits)
        halves.append(series(mirrored, 1 if type(ends[1]) is Infinite else -integer(ends[1])))
    values, scales = zip(*halves, strict=True)
    if len(values) > 1 and Infinite in map(type, values):
        raise Doubt
    return values[0] if len(values) == 1 else total(values), max(scales)


def _endless_product(body: Body, ends: list[Value]) -> tuple[Value, float]:
    def logarithm(part: Node, k: Number) -> Number:
        value = body.evaluate(part, k)
        if part is not body.node or k is None:
            return value
        if sign(value) <= 0:
            raise Doubt
        return log(value)

    value, _ = series(Body(body.node, body.variable, logarithm, body.bits), integer(ends[0]))
    if type(value) is Infinite:
        raise Doubt
    return exp(value), size(exp(value))


_RULES = {
    "symbol": Evaluation._symbol,
    "entry": Evaluation._symbol,
    "vector": lambda evaluation, node, _: evaluation.point.vector(node.data),
    "add": Evaluation._add,
    "multiply": Evaluation._multiply,
    "call": Evaluation._call,
    "apply": Evaluation._apply,
    "inner": Evaluation._inner,
    "norm": Evaluation._inner,
    "piecewise": Evaluation._piecewise,
    "subs": Evaluation._subs,
    "derivative": Evaluation._derivative,
    "sum": Evaluation._range,
    "product": Evaluation._range,
    "integral": Evaluation._calculus,
    "limit": Evaluation._calculus,
}


def every(truths: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result


def opposite(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def some(truths: Iterable[bool | None]) -> bool | None:
    return opposite(every(map(opposite, truths)))


def holds(evaluation: Evaluation, node: Node, scope: Scope, wanted: bool = True) -> bool | None:
    """Whether the statement is defined and true or, if `wanted` is False, defined and false. None is doubt."""
    if node.kind == "compare":
        try:
            return evaluation.compare(node, scope) == wanted
        except Undefined:
            return False
        except Doubt:
            return None
    if node.kind == "not":
        return holds(evaluation, node.args[0], scope, not wanted)
    if node.kind in ("and", "or"):
        combine = every if (node.kind == "and") == wanted else some
        return combine(holds(evaluation, part, scope, wanted) for part in node.args)
    if node.kind == "equivalent":
        truths = [holds(evaluation, part, scope) for part in node.args]
        differ = every([some(truths), some(map(opposite, truths))])
        failing = node.args
    elif node.kind == "implies":
        premise = holds(evaluation, node.args[0], scope)
        differ = False if premise is False else every([premise, opposite(holds(evaluation, node.args[1], scope))])
        failing = node.args[1:]
    else:
        return None
    if wanted or not differ:
        return opposite(differ) if wanted else differ
    # Where an implication fails only for an undefined conclusion, its negation has no agreed meaning.
    return some(holds(evaluation, part, scope, False) for part in failing) or None
