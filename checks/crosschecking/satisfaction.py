"""Whether a statement of the vocabulary of theorems holds in a structure. Quantifiers range over samples."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import islice, product
from math import prod
from random import Random
from typing import Any

import sympy as sp

from checks.crosschecking.arithmetic import (
    ONE,
    ZERO,
    Doubt,
    Dual,
    Infinite,
    Number,
    Rounded,
    Undefined,
    dot,
    is_zero,
    known_sign,
    parts,
    size,
    standing,
)
from checks.crosschecking.evaluation import Budget, Evaluation, Scope, Value
from checks.crosschecking.functions import sqrt
from checks.crosschecking.lebesgue import lebesgue_integral
from checks.crosschecking.points import Point, Unknowns, admits
from checks.crosschecking.structures import Coordinates, Interpreter, Structure, Unfit, Variable
from checks.crosschecking.trees import Node

_INTEGERS = tuple(map(Fraction, (0, 1, 2, 3, 4, 5, 6, -1, -2)))
_REALS = tuple(map(Fraction, ("0", "1", "1/2", "-1", "2", "1/4", "3/4", "-1/2", "3", "-2", "1/16", "8", "-8")))
_SCALES = tuple(map(Fraction, ("1/4", "1/4", "1/4", "1/64", "1")))
# Of length 1, and along no axis or diagonal.
_OBLIQUE = {2: (Fraction(3, 5), Fraction(-4, 5)), 3: (Fraction(2, 7), Fraction(-3, 7), Fraction(6, 7))}


class Truth(IntEnum):
    """`LIKELY` and `UNLIKELY` rest on a sample, or on a tie within the error bounds."""

    FALSE = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    TRUE = 2

    @property
    def opposite(self) -> "Truth":
        return Truth(-self)


class Satisfaction(Evaluation):
    widest_tie = -9
    """log₂ of the largest error, relative to numbers above 1, within which two count as equal and not as unknown."""

    def __init__(self, interpreter: Interpreter, *, samples: int = 100, operations: int = 10**8) -> None:
        super().__init__(Point(Unknowns(interpreter, ()), None), Budget(operations))
        self.interpreter, self.samples = interpreter, samples
        self.dimension = self.point.dimension = interpreter.structure.dimension
        self.integers: Sequence[Fraction] = _INTEGERS
        self.witness: dict[str, Value] = {}
        """The values that decided the last quantifier that any decided."""
        self._truths: dict[tuple[Any, ...], Truth] = {}
        self._values: dict[tuple[Any, ...], Value] = {}
        self._pools: dict[tuple[Any, ...], list[Value]] = {}

    def truth(self, node: Node, scope: Scope, wanted: bool = True) -> Truth:
        """Whether the statement is defined and true or, if `wanted` is False, defined and false."""
        if node.kind in ("compare", "defined"):
            return self._atom(node, scope, wanted)
        if node.kind == "not":
            return self.truth(node.args[0], scope, not wanted)
        if node.kind in ("and", "or"):
            truths = (self.truth(part, scope, wanted) for part in node.args)
            return _all(truths) if (node.kind == "and") == wanted else _all(x.opposite for x in truths).opposite
        if node.kind == "implies":
            return self._implication(*node.args, scope=scope, wanted=wanted)
        if node.kind == "equivalent":
            each = [self.truth(part, scope) for part in node.args]
            agree = max(min(each), max(each).opposite)
            return agree if wanted else agree.opposite
        if node.kind not in ("every", "some"):
            return Truth.UNKNOWN
        key = (node, wanted, *(item for item in scope.items() if item[0][0] in node.free))
        if key not in self._truths:
            self._truths[key] = self._quantifier(node, scope, wanted)
        return self._truths[key]

    def _atom(self, node: Node, scope: Scope, wanted: bool) -> Truth:
        try:
            if node.kind == "defined":
                is_finite = type(self.value(node.args[0], scope)) is not Infinite
                return Truth.TRUE if is_finite == wanted else Truth.FALSE
            gaps = self.differences(node, scope)
        except Undefined:
            return Truth.TRUE if node.kind == "defined" and not wanted else Truth.FALSE
        except Doubt:
            return Truth.UNKNOWN
        sides = list(map(known_sign, gaps))
        side = next(filter(None, sides), 0)
        holds = (side in node.data) == wanted
        if side or None not in sides:
            return Truth.TRUE if holds else Truth.FALSE
        left = self.value(node.args[0], scope)
        scale = max([0, *map(size, left if type(left) is tuple else [left])])
        if any(type(gap) is Rounded and gap.error > self.widest_tie + scale for gap in gaps):
            return Truth.UNKNOWN
        return Truth.LIKELY if holds else Truth.UNLIKELY

    def _implication(self, *sides: Node, scope: Scope, wanted: bool) -> Truth:
        premise = self.truth(sides[0], scope)
        if premise < Truth.UNKNOWN:
            return premise.opposite if wanted else premise
        conclusion = self.truth(sides[1], scope, wanted)
        return max(premise.opposite, conclusion) if wanted else min(premise, conclusion)

    def _quantifier(self, node: Node, scope: Scope, wanted: bool) -> Truth:
        """A search for values that meet the conditions and settle the matter: a witness, or a counterexample."""
        conditions, statement = node.args[0].args
        is_universal = (node.kind == "every") == wanted
        # Under another quantifier it is asked many times.
        samples = self.samples // 4 if node.free and len(node.data[0]) > 1 else self.samples
        tried = doubtful = 0
        for values, inner in islice(self._assignments(node.data[1], scope, samples), 8 * samples):
            if (applies := self.truth(conditions, inner)) < Truth.UNKNOWN:
                continue
            holds = self.truth(statement, inner, wanted)
            settles = min(applies, holds.opposite if is_universal else holds)
            if settles > Truth.UNKNOWN:
                self.witness = {**self.witness, **values}
                return settles.opposite if is_universal else settles
            tried += 1
            if settles == Truth.UNKNOWN:
                doubtful += 1
            if tried == samples or self.budget.left < 0:
                break
        if self.budget.left < 0 or not self.is_enough(node.data[1], tried, doubtful):
            return Truth.UNKNOWN
        return Truth.LIKELY if is_universal else Truth.UNLIKELY

    def is_enough(self, variables: Sequence[Variable], tried: int, doubtful: int) -> bool:
        """Whether such a sample counts. A few points fall on a kink or a tie, where rounding leaves them in doubt."""
        return 4 * doubtful <= tried

    def _assignments(
        self, variables: Sequence[Variable], scope: Scope, samples: int
    ) -> Iterator[tuple[dict[str, Value], Scope]]:
        for choice in self._choices(variables, samples):
            values, inner = {}, dict(scope)
            for variable, chosen in zip(variables, choice, strict=True):
                try:
                    value = self.value(chosen, inner) if isinstance(chosen, Node) else chosen
                except (Doubt, Undefined):
                    break
                if isinstance(chosen, Node) and not variable.is_vector and not admits(variable.facts, value):
                    break
                values[variable.name] = value
                inner.update(self.cells(variable.name, self._coordinates(value) if variable.is_vector else value))
            else:
                yield values, inner

    def _choices(self, variables: Sequence[Variable], samples: int) -> Iterator[Sequence[Any]]:
        """The whole grid if it is small. Otherwise its corner, and then points at random."""
        pools = [[*variable.candidates, *self.pool(variable)] for variable in variables]
        if prod(map(len, pools)) <= samples or len(pools) == 1:
            yield from product(*pools)
            return
        corner = (variable.candidates or pool[:2] for variable, pool in zip(variables, pools, strict=True))
        yield from islice(product(*corner), samples // 2)
        random = Random(len(variables))
        favoured = [x.candidates or pool[:6] for x, pool in zip(variables, pools, strict=True)]
        while True:
            yield [random.choice(random.choice(both)) for both in zip(favoured, pools, strict=True)]

    def pool(self, variable: Variable) -> list[Value]:
        """The values to try, the simplest first."""
        key = variable.is_vector, variable.facts
        if key not in self._pools:
            random = Random(0)
            if variable.is_vector:
                self._pools[key] = self._vectors(random)
            else:
                reals = [*_REALS, *(random.randint(-15, 15) * random.choice(_SCALES) for _ in range(16))]
                numbers = self.integers if ("integer", True) in variable.facts else dict.fromkeys(reals)
                self._pools[key] = [x for x in numbers if admits(variable.facts, x)]
        return self._pools[key]

    def _vectors(self, random: Random) -> list[Value]:
        """The origin, those that the structure names, the axes, and others of several sizes."""
        written = sp.Tuple(*self.interpreter.structure.values.values()).atoms(Coordinates)
        named = [self.value(self.interpreter.read(each), {}) for each in sp.ordered(written) if not each.free_symbols]
        axes = range(self.dimension)
        units = [tuple(side * Fraction(axis == other) for other in axes) for side in (1, -1) for axis in axes]
        others = [tuple(random.randint(-12, 12) * scale for _ in axes) for scale in _SCALES * 6]
        return list(dict.fromkeys([(ZERO,) * self.dimension, *named, *units, *others]))

    def place(self) -> dict[str, str]:
        return {name.partition("#")[0]: text_of(value) for name, value in self.witness.items()}

    def cells(self, name: str, value: Value) -> Scope:
        return {(name, (axis,)): x for axis, x in enumerate(value)} if type(value) is tuple else {(name, ()): value}

    def value(self, node: Node, scope: Scope) -> Value:
        if node.kind == "number":
            return node.data
        if node.free:
            return self._value(node, scope)
        if (node,) not in self._values:
            self._values[node,] = self._value(node, scope)
        return self._values[node,]

    def _value(self, node: Node, scope: Scope) -> Value:
        if node.kind not in _RULES:
            return super().value(node, scope)
        self.budget.left -= 1
        return _RULES[node.kind](self, node, scope)

    def _vector(self, node: Node, scope: Scope) -> Value:
        return tuple(scope[node.data, (axis,)] for axis in range(self.dimension))

    def _assumed(self, node: Node, scope: Scope) -> Value:
        value, (constant, facts) = self.value(node.args[0], scope), node.data
        if not admits(facts, standing(value)):
            raise Unfit(f"a value of {constant} breaks what it assumes")
        return value

    def _product(self, node: Node, scope: Scope) -> Number:
        left = self._coordinates(self.value(node.args[0], scope))
        return dot(left, left if node.args[0] is node.args[1] else self._coordinates(self.value(node.args[1], scope)))

    def _norm(self, node: Node, scope: Scope) -> Number:
        return _length(self._coordinates(self.value(node.args[0], scope)))

    def _gradient(self, node: Node, scope: Scope) -> Value:
        (body, place), ((name,),) = node.args, node.data
        point = self._coordinates(self.value(place, scope))
        key = (body, point, *(item for item in scope.items() if item[0][0] in body.free))
        if key not in self._values:
            self._values[key] = self._slopes(body, name, {**scope, **self.cells(name, point)})
        return self._values[key]

    def _slopes(self, body: Node, name: str, scope: Scope) -> Value:
        """The partial derivatives, if the slope in one more direction agrees with them."""
        slopes = []
        for axis in range(self.dimension):
            try:
                slopes.append(self._slope(body, (name, (axis,)), 1, scope))
            except Doubt:
                # Along a kink nothing can be said, but the next axis may cross it.
                continue
        if len(slopes) < self.dimension:
            raise Doubt
        if self.dimension in _OBLIQUE and any(map(_may_have_a_kink, body.walk())):
            step = (f"{name} step", ())
            oblique = self._slope(Node("along", (body,), (name, step)), step, 1, {**scope, step: ZERO})
            if known_sign(oblique - dot(slopes, _OBLIQUE[self.dimension])):
                raise Undefined
        return tuple(slopes)

    def _along(self, node: Node, scope: Scope) -> Value:
        name, step = node.data
        point = tuple(scope[name, (axis,)] + scope[step] * x for axis, x in enumerate(_OBLIQUE[self.dimension]))
        return self.value(node.args[0], {**scope, **self.cells(name, point)})

    def _volume(self, node: Node, scope: Scope) -> Value:
        if any(type(x) is Dual for (name, _), x in scope.items() if name in node.free):
            raise Doubt
        self.budget.left -= 10**4
        return lebesgue_integral(node, self.dimension, lambda part: self.value(part, scope))

    def _condition(self, node: Node, scope: Scope) -> bool:
        if node.kind in ("compare", "and", "or", "not"):
            return super()._condition(node, scope)
        if abs(truth := self.truth(node, scope)) < Truth.TRUE:
            raise Doubt
        return truth == Truth.TRUE


def _all(truths: Iterator[Truth]) -> Truth:
    least = Truth.TRUE
    for truth in truths:
        if (least := min(least, truth)) == Truth.FALSE:
            break
    return least


def _length(coordinates: Sequence[Number]) -> Number:
    moving = [x for x in coordinates if type(x) is Dual]
    if not moving or not all(is_zero(x.value if type(x) is Dual else x) for x in coordinates):
        return sqrt(dot(coordinates, coordinates))
    # From the origin the length grows alike in a direction and in its opposite.
    move = max((x.move for x in moving), key=lambda each: each.depth)
    move.broke_a_tie = True
    return Dual(move, ZERO, _length([parts(x, move)[1] for x in coordinates]))


def _may_have_a_kink(node: Node) -> bool:
    if node.kind == "call" and node.data is sp.Pow:
        return node.args[1].kind != "number" or node.args[1].data % ONE != 0
    return node.kind in ("piecewise", "norm") or (node.kind == "call" and node.data in (sp.Abs, sp.Max, sp.Min))


_RULES: dict[str, Callable[[Satisfaction, Node, Scope], Value]] = {
    "vector": Satisfaction._vector,
    "coordinates": lambda evaluation, node, scope: tuple(evaluation.number(x, scope) for x in node.args),
    "assumed": Satisfaction._assumed,
    "inner": Satisfaction._product,
    "norm": Satisfaction._norm,
    "gradient": Satisfaction._gradient,
    "along": Satisfaction._along,
    "volume": Satisfaction._volume,
}


def truth_in(structure: Structure, statement: Any, *, samples: int = 100) -> tuple[Truth, dict[str, str]]:
    """Its truth, and the values of bound symbols that settled it. A constant that has no value raises `Unfit`."""
    interpreter = Interpreter(structure)
    evaluation = Satisfaction(interpreter, samples=samples)
    return evaluation.truth(interpreter.read(statement), {}), evaluation.place()


def text_of(value: Value) -> str:
    if type(value) is tuple:
        return f"({', '.join(map(text_of, value))})"
    return str(sp.Float._new(value.middle, 30) if type(value) is Rounded else value)
