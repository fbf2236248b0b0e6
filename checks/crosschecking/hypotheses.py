"""Moving a point, one unknown at a time, until it meets the hypotheses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from checks.crosschecking.arithmetic import (
    HALF,
    Doubt,
    Number,
    Rounded,
    Undefined,
    floor,
    is_exact,
    known_sign,
    nearby_fraction,
    over,
)
from checks.crosschecking.evaluation import Evaluation, Scope, holds
from checks.crosschecking.points import Cell
from checks.crosschecking.trees import Node

SWEEPS = 3
MOST_CELLS_TRIED = 4


def conjuncts(statements: Sequence[Node]) -> Iterator[Node]:
    for statement in statements:
        yield from conjuncts(statement.args) if statement.kind == "and" else [statement]


class Solver:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.point = evaluation, evaluation.point
        self.fixed: set[Cell] = set()
        """Unknowns that may no longer move."""
        self._defined: set[tuple[Node, int]] = set()

    def meet(self, hypotheses: Sequence[Node], scope: Scope, index: int = 0) -> bool:
        """Whether they all certainly hold in the end. `index` tells apart the uses of one hypothesis."""
        for sweep in range(SWEEPS + 1):
            has_moved = False
            for hypothesis in hypotheses:
                self.point.read = []
                if not self.is_met(hypothesis, scope, index):
                    if sweep == SWEEPS or not self._repair(hypothesis, scope, index, sweep):
                        return False
                    has_moved = True
            if not has_moved:
                break
        return True

    def is_met(self, hypothesis: Node, scope: Scope, index: int) -> bool:
        return (hypothesis, index) in self._defined or holds(self.evaluation, hypothesis, scope) is True

    def _repair(self, hypothesis: Node, scope: Scope, index: int, sweep: int) -> bool:
        read = set(self.point.read) - self.fixed
        cells = [cell for cell in reversed(self.point.values) if cell in read]
        if sweep:
            self.point.random.shuffle(cells)
        is_equation = hypothesis.kind == "compare" and hypothesis.data == (0,)
        if is_equation and self._define(hypothesis, scope, index):
            return True
        for cell in cells[:MOST_CELLS_TRIED]:
            before = self.point.values[cell]
            for value in self._candidates(hypothesis, scope, cell):
                self.point.values[cell] = value
                if self.point.admits(cell, value) and holds(self.evaluation, hypothesis, scope):
                    return True
            self.point.values[cell] = before
        return False

    def _define(self, equation: Node, scope: Scope, index: int) -> bool:
        """Where one side is a bare unknown that the other does not read, give it the other's value."""
        point = self.point
        for unknown, formula in (equation.args, equation.args[::-1]):
            if unknown.kind not in ("symbol", "vector", "entry", "apply") or unknown.data in point.unknowns.smooth:
                continue
            with suppress(Doubt, Undefined):
                point.read = []
                value = self.evaluation.value(formula, scope)
                self.evaluation.value(unknown, scope)
                values = value if type(value) is tuple else (value,)
                inputs, cells = set(point.read[: -len(values)]), point.read[-len(values) :]
                if (unknown.kind == "vector") != (type(value) is tuple) or not cells:
                    continue
                if point.repeats:
                    # These terms only show that a sequence goes on, and their error bounds would soon swamp them.
                    values = tuple(Rounded(x.middle) if type(x) is Rounded else x for x in values)
                pairs = list(zip(cells, values, strict=False))
                if all(cell[0] == unknown.data and self._may_take(cell, x, inputs) for cell, x in pairs):
                    point.values.update(pairs)
                    if not all(map(is_exact, values)):
                        # Rounded numbers cannot be seen to be equal: this holds by construction, while nothing moves.
                        self._defined.add((equation, index))
                        self.fixed |= {*inputs, *cells}
                    return True
        return False

    def _may_take(self, cell: Cell, value: Number, inputs: set[Cell]) -> bool:
        is_number = is_exact(value) or type(value) is Rounded
        return is_number and cell not in self.fixed and cell not in inputs and self.point.admits(cell, value)

    def _candidates(self, hypothesis: Node, scope: Scope, cell: Cell) -> Iterator[Number]:
        """The boundary, if the hypothesis is affine in the unknown, and values beside it; then any values."""
        comparisons = [part for part in hypothesis.walk() if part.kind == "compare"]
        if comparisons:
            comparison = hypothesis if hypothesis.kind == "compare" else self.point.random.choice(comparisons)
            with suppress(Doubt, Undefined):
                root = self._secant(comparison, scope, cell)
                steps = [Fraction(0), HALF, -HALF, Fraction(1, 8), Fraction(-1, 8), Fraction(1), Fraction(-1)]
                if not is_exact(root):
                    root = nearby_fraction(root, 24)
                    steps[:1] = [root / 2**20, -root / 2**20]
                if not self.point.repeats and self.point.random.random() < 0.4:
                    steps.reverse()
                yield from (root + step for step in steps)
                yield from (root / 2, floor(root), floor(root) + 1)
        with suppress(Doubt):
            yield from (self.point.drawn(cell) for _ in range(3))

    def _secant(self, comparison: Node, scope: Scope, cell: Cell) -> Number:
        start = self.point.values[cell]
        here = self.evaluation.differences(comparison, scope)
        self.point.values[cell] = start + 1
        there = self.evaluation.differences(comparison, scope)
        for a, b in zip(here, there, strict=True):
            if known_sign(b - a):
                return start - over(a, b - a)
        raise Doubt
