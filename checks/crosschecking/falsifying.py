"""Looking for values at which the hypotheses certainly hold, and a statement is certainly false or undefined."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from checks.crosschecking.arithmetic import (
    PRECISION,
    Doubt,
    Number,
    Rounded,
    Undefined,
    is_exact,
    known_sign,
    widened,
)
from checks.crosschecking.evaluation import Budget, Evaluation, Scope, every, holds, opposite
from checks.crosschecking.functions import absolute
from checks.crosschecking.hypotheses import Solver, conjuncts
from checks.crosschecking.points import Cell, Point, Unknowns
from checks.crosschecking.trees import Node, Reader, name_of

POINTS = 16
OPERATIONS_FOR_EACH_POINT = 200
"""No further point is begun once this many have been used for each point asked for."""
OVERRUN = 6
"""A point that was begun is given up when the whole search has used this many times its operations."""
OPERATIONS_AT_A_WITNESS = 300_000
INDICES_TRIED = 4
STRETCH = 24


def _read(statement: Boolean, given: Sequence[Boolean]) -> tuple[Node, list[Node], Unknowns]:
    reader = Reader()
    goal, *hypotheses = (reader.read(sp.sympify(part)) for part in (statement, *given))
    return goal, list(conjuncts(hypotheses)), Unknowns(reader, [goal, *hypotheses])


def _evaluations(unknowns: Unknowns, points: int) -> Iterator[Evaluation]:
    allowed = points * OPERATIONS_FOR_EACH_POINT
    budget = Budget(OVERRUN * allowed)
    for number in range(points if unknowns.facts else min(points, 1)):
        if budget.left > (OVERRUN - 1) * allowed:
            yield Evaluation(Point(unknowns, number), budget)


def _completed(point: Point, statements: Sequence[Node], bound: str = "") -> bool:
    """Give a value to each symbol that evaluation has passed over, for its assumptions may allow none."""
    try:
        vectors = {part.data for statement in statements for part in statement.walk() if part.kind == "vector"}
        for name in sorted({name for statement in statements for name in statement.free} - {bound}):
            if name in vectors:
                point.vector(name)
            else:
                point.value((name, ()))
    except Doubt:
        return False
    return True


def falsification(statement: Boolean, given: Sequence[Boolean] = (), *, points: int = POINTS) -> dict[str, str] | None:
    """Values that falsify the statement, if a few points hold any. The work is bounded in proportion to `points`.

    The result is empty, not None, for a false statement without symbols.
    """
    goal, hypotheses, unknowns = _read(statement, given)
    for evaluation in _evaluations(unknowns, points):
        is_false = Solver(evaluation).meet(hypotheses, {}) and holds(evaluation, goal, {}) is False
        if is_false and _completed(evaluation.point, [goal, *hypotheses]):
            return evaluation.point.shown()
    return None


def induction_falsification(
    statement: Boolean, given: Sequence[Boolean], on: sp.Symbol, start: int, *, points: int = POINTS
) -> dict[str, str] | None:
    """The first terms of sequences that falsify the statement at an early index.

    They meet the hypotheses on a much longer stretch, at whose end no inequality is running out of room.
    """
    goal, hypotheses, unknowns = _read(statement, given)
    scopes = [{(name_of(on), ()): Fraction(int(start) + step)} for step in range(STRETCH + 1)]
    for evaluation in _evaluations(unknowns, points):
        solver, point = Solver(evaluation), evaluation.point
        if not _extend(solver, hypotheses, scopes, range(INDICES_TRIED + 1)):
            continue
        failing = next((scope for scope in scopes[:INDICES_TRIED] if holds(evaluation, goal, scope) is False), None)
        if failing is None or not _completed(point, [goal, *hypotheses], name_of(on)):
            continue
        shown = {name_of(on): str(*failing.values()), **point.shown()}
        solver.fixed |= set(point.values)
        point.repeats = True
        goes_on = _extend(solver, hypotheses, scopes, range(INDICES_TRIED + 1, STRETCH + 1))
        if goes_on and all(_has_room(evaluation, hypothesis, scopes) for hypothesis in hypotheses):
            return shown
    return None


def _extend(solver: Solver, hypotheses: Sequence[Node], scopes: Sequence[Scope], steps: range) -> bool:
    """Meet the hypotheses at further indices. The terms that one index reads may still be moved by the next."""
    for step in steps:
        earlier = set(solver.point.values)
        if not solver.meet(hypotheses, scopes[step], step):
            return False
        if step and not all(solver.is_met(hypothesis, scopes[step - 1], step - 1) for hypothesis in hypotheses):
            both = (solver.meet(hypotheses, scopes[index], index) for index in (step - 1, step))
            if not all(both):
                return False
        solver.fixed |= earlier
    return all(solver.is_met(part, scopes[step], step) for step in range(steps.stop) for part in hypotheses)


def _has_room(evaluation: Evaluation, hypothesis: Node, scopes: Sequence[Scope]) -> bool:
    """Whether the slack in each inequality is not falling, or falls no faster than geometrically."""
    for comparison in (part for part in hypothesis.walk() if part.kind == "compare"):
        try:
            a, b, c = (absolute(evaluation.differences(comparison, scope)[0]) for scope in scopes[-13::6])
        except (Doubt, Undefined):
            return False
        if known_sign(c - b) == -1 and (known_sign(a * c - b * b) == -1 or not known_sign(c)):
            return False
    return True


def as_number(value: sp.Expr) -> Number:
    """A SymPy number as one of ours."""
    reader = Reader()
    node = reader.read(sp.sympify(value, strict=True))
    if not node.has("unknown"):
        return Evaluation(Point(Unknowns(reader, [node]), None), Budget(OPERATIONS_AT_A_WITNESS)).number(node, {})
    if not isinstance(value, sp.CRootOf) or not value.is_real:
        raise Doubt
    root = Rounded(value.evalf(PRECISION // 3)._mpf_)
    return widened(root, root.size - PRECISION // 2)


def _cells(name: str, value: Any) -> dict[Cell, Number]:
    if isinstance(value, Sequence | sp.Tuple | sp.MatrixBase):
        return {(name, (axis,)): as_number(x) for axis, x in enumerate(value)}
    for brackets in ("[]", "()"):
        head, opens, place = name.removesuffix(brackets[1]).partition(brackets[0])
        if opens:
            try:
                return {(head + brackets, tuple(map(Fraction, place.split(",")))): as_number(value)}
            except ValueError:
                raise Doubt from None
    return {(name, ()): as_number(value)}


def falsified_at(statement: Boolean, given: Sequence[Boolean], values: Mapping[str, Any]) -> bool | None:
    """Whether the assumptions and hypotheses hold at the values, and the statement does not. None is doubt.

    Names are as in "x", "X[1, 2]" and "f(0)". A vector is a tuple, and a shorter one ends in zeros.
    """
    goal, hypotheses, unknowns = _read(statement, given)
    point = Point(unknowns, None)
    try:
        for name, value in values.items():
            point.values |= _cells(name, value)
    except (Doubt, Undefined):
        return None
    axes = [(name, place[0]) for name, place in point.values if place and not name.endswith(("[]", "()"))]
    point.dimension = 1 + max((axis for _, axis in axes), default=1)
    zeros = {(name, (axis,)): Fraction(0) for name, _ in axes for axis in range(point.dimension)}
    point.values = zeros | point.values
    evaluation = Evaluation(point, Budget(OPERATIONS_AT_A_WITNESS), bits=40)
    admitted = (point.admits(cell, x) or (False if is_exact(x) else None) for cell, x in point.values.items())
    conditions = [*admitted, *(holds(evaluation, hypothesis, {}) for hypothesis in hypotheses)]
    return every([*conditions, opposite(holds(evaluation, goal, {}))])
