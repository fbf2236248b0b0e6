"""Holding a closed form of a sum, product, integral or limit against the numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from checks.crosschecking.arithmetic import Doubt, Infinite, Undefined, known_sign, size
from checks.crosschecking.evaluation import Budget, Evaluation, holds
from checks.crosschecking.falsifying import as_number
from checks.crosschecking.hypotheses import conjuncts
from checks.crosschecking.places import Places, Values, parts_in
from checks.crosschecking.points import Point, Unknowns
from checks.crosschecking.trees import Node, Reader, name_of

AGREEING_BITS = 30
"""A relative tolerance of about 1e-9."""
CANDIDATES_FOR_EACH_PARAMETER = 400
FEWEST_POINTS = 6
MOST_POINTS = 120
OPERATIONS = 4_000_000
_NOT_NUMBERS = ("entry", "apply", "vector", "unknown")


def closed_form_agrees(operator: Expr, value: Expr, given: Sequence[Boolean] = ()) -> bool:
    """Whether the operator has the value at ordinary points, at the ends of the hypotheses, and where a part vanishes.

    False after one mismatch, or if one such place cannot be found or judged.
    """
    try:
        return _agrees(operator, sp.sympify(value), given)
    except (Doubt, Undefined):
        return False


def _agrees(operator: Expr, value: Expr, given: Sequence[Boolean]) -> bool:
    reader = Reader()
    sides = reader.read(operator), reader.read(value)
    if any(side.has(*_NOT_NUMBERS) for side in sides):
        return False
    names, relevant = _relevant(reader, sides[0].free | sides[1].free, given)
    expressions = [operator, value, *relevant]
    parameters = {symbol for part in expressions for symbol in part.atoms(Symbol) if name_of(symbol) in names}
    bound = operator.args[1] if isinstance(operator, sp.Limit) else operator.args[1][0]
    if bound in parameters:
        # Free outside the operator, so its places could not be told from the bound symbol's.
        renamed = sp.Dummy()
        expressions[0] = sp.Tuple(operator.args[0].xreplace({bound: renamed}), *operator.args[1:])
        bound = renamed
    places = Places(parts_in([*expressions, *_lengths(operator)], parameters, bound), parameters)
    hypotheses = list(conjuncts([reader.read(hypothesis) for hypothesis in relevant]))
    unknowns = Unknowns(reader, [*sides, *hypotheses])
    points = _one_of_each_kind(places, [reader.read(part) for part in places.parts], hypotheses, unknowns)
    budget = Budget(OPERATIONS)
    return 0 < len(points) <= MOST_POINTS and all(_agrees_at(point, *sides, budget) for point in points)


def _lengths(operator: Expr) -> Iterator[Basic]:
    """What vanishes where a range is empty or has one term, and what the body's parts are at the ends."""
    if isinstance(operator, sp.Limit):
        ranges = [(operator.args[1], operator.args[2])]
    else:
        ranges = [tuple(limit) for limit in operator.args[1:]]
    for variable, *ends in ranges:
        finite = [end for end in ends if not end.has(sp.oo, -sp.oo)]
        if len(finite) == 2:
            yield finite[1] - finite[0]
            if not isinstance(operator, sp.Integral):
                yield finite[1] - finite[0] + 1
        for part in sp.ordered(operator.args[0].atoms(sp.Add)):
            if part.is_polynomial(variable):
                yield from (part.xreplace({variable: end}) for end in finite)


def _relevant(reader: Reader, names: frozenset[str], given: Sequence[Boolean]) -> tuple[frozenset[str], list[Boolean]]:
    """The hypotheses that bear on the names, and all their symbols. Leaving one out only adds points to be tried."""
    read = [(hypothesis, reader.read(hypothesis)) for hypothesis in given]
    usable = [(hypothesis, node.free) for hypothesis, node in read if not node.has(*_NOT_NUMBERS)]
    for _ in usable:
        names = names.union(*(free for _, free in usable if free & names))
    return names, [hypothesis for hypothesis, free in usable if free & names]


def _one_of_each_kind(places: Places, parts: list[Node], hypotheses: list[Node], unknowns: Unknowns) -> list[Point]:
    """A point for each pattern of signs that the hypotheses allow, and further ones if those are few."""
    tried: set[tuple[Expr, ...]] = set()
    seen: Counter[tuple[int | None, ...]] = Counter()
    ranked = []
    for values in places.candidates(max(1, CANDIDATES_FOR_EACH_PARAMETER * len(places.parameters))):
        key = tuple(values[parameter] for parameter in places.parameters)
        if key in tried:
            continue
        tried.add(key)
        point = _point(values, unknowns)
        evaluation = Evaluation(point, Budget(OPERATIONS // 100))
        if not all(point.admits(*item) for item in point.values.items()):
            continue
        if all(_may_hold(evaluation, hypothesis) for hypothesis in hypotheses):
            pattern = tuple(_side(evaluation, part) for part in parts)
            ranked.append((seen[pattern], point))
            seen[pattern] += 1
    ranked.sort(key=lambda entry: entry[0])
    return [point for _, point in ranked[: len(seen) + FEWEST_POINTS]]


def _point(values: Values, unknowns: Unknowns) -> Point:
    point = Point(unknowns, None)
    point.values = {(name_of(symbol), ()): as_number(value) for symbol, value in values.items()}
    return point


def _side(evaluation: Evaluation, part: Node) -> int | None:
    with suppress(Doubt, Undefined):
        return known_sign(evaluation.number(part, {})) or 0
    return None


def _may_hold(evaluation: Evaluation, hypothesis: Node) -> bool:
    truth = holds(evaluation, hypothesis, {})
    if truth is None and hypothesis.kind == "compare":
        # At an irrational end, the two sides cannot be seen to be equal.
        return 0 in hypothesis.data or size(evaluation.differences(hypothesis, {})[0]) > -100
    return truth is not False


def _agrees_at(point: Point, operator: Node, closed_form: Node, budget: Budget) -> bool:
    # Where large terms cancel, they must be summed more finely than the tolerance.
    for spare_bits in (10, 30, 60):
        evaluation = Evaluation(point, budget, bits=AGREEING_BITS + spare_bits)
        claimed = evaluation.value(closed_form, {})
        computed = evaluation.value(operator, {})
        if type(claimed) is Infinite or type(computed) is Infinite:
            return bool(claimed == computed)
        if known_sign(gap := computed - claimed):
            return False
        if size(gap) <= (size(claimed) if known_sign(claimed) else evaluation.scale) - AGREEING_BITS:
            return True
    return False
