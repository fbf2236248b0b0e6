"""Exact multiples of a few facts, as formulas in the parameters, and the squares that they leave of the goal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, ctx, fmpq

from checks.deciding.derive.programme import Floats, Programme
from checks.deciding.prove.plans import Stuck
from checks.deciding.refute.sampling import Point, at
from checks.deciding.shapes import factors_of, polynomial_of
from checks.deciding.solving import coefficients, simplified
from checks.kernel.derivatives import derived
from checks.kernel.evaluation import Unsure
from checks.kernel.polynomials import term_of
from checks.kernel.terms import ONE, ZERO, Term, number, parts, total, variable

BITS = 256
NEGLIGIBLE = 1e-40

Matrix = dict[tuple[int, int], Term]
Row = Sequence[Term]
"""An entry for each fact, and last the goal's. The multiples leave the last less theirs."""


class Values:
    """Terms at the samples."""

    def __init__(self, points: Sequence[Point]) -> None:
        with ctx.workprec(BITS):
            self._evaluations = [at(point) for point in points]

    def of(self, term: Term) -> list[float]:
        try:
            with ctx.workprec(BITS):
                return [float(arb(there.value(term))) for there in self._evaluations]
        except Unsure:
            raise Stuck from None

    def is_zero(self, term: Term) -> bool:
        return term is ZERO or all(abs(value) < NEGLIGIBLE for value in self.of(term))


def _size(term: Term) -> tuple[bool, int]:
    return term.op != "number", len(list(parts(term)))


@dataclass
class Multipliers:
    """`linear` and `matrix` are the exact rows of the programmes, in the columns of the `support` and the goal."""

    linear: Sequence[Row]
    matrix: Mapping[tuple[int, int], Row]
    programmes: Sequence[Programme]
    support: Sequence[int]
    values: Values

    def found(self) -> list[Term]:
        """Those that cancel as many entries of the matrix as can be. They are fixed by linear equations."""
        self._unknowns = [variable(f"\N{NULL}multiple {at}") for at in range(len(self.support))]
        self._cancelled: list[Row] = []
        self._solved: dict[int, list[Term]] = {}
        for row in self.linear:
            self._cancel(row)
        indices = sorted({index for pair in self.matrix for index in pair})
        lines = ([row for pair, row in self.matrix.items() if index in pair] for index in indices)
        for rows in (*lines, *([row] for row in self.matrix.values())):
            self._try(rows)
        while self._free():
            if not any(self._try([row]) for row in self._curved_candidates()) and not any(
                self._try([row]) for row in self._rounded_candidates()
            ):
                raise Stuck
        return [self._solved[column][-1] for column in range(len(self.support))]

    def _free(self) -> list[int]:
        return [column for column in range(len(self.support)) if column not in self._solved]

    def _reduced(self, row: Row) -> list[Term]:
        entries = list(row)
        for column, solved in self._solved.items():
            entries = _minus(entries, entries[column], solved)
        return entries

    def _cancel(self, row: Row) -> None:
        entries = self._reduced(row)
        columns = [column for column in self._free() if not self.values.is_zero(entries[column])]
        if columns:
            column = min(columns, key=lambda at: _size(entries[at]))
            entries = [ZERO if self.values.is_zero(entry) else simplified(entry / entries[column]) for entry in entries]
            self._solved = {at: _minus(solved, solved[column], entries) for at, solved in self._solved.items()}
            self._solved[column] = entries

    def _try(self, rows: Sequence[Row]) -> bool:
        """Cancel these rows too, if that fixes more and every programme can still be solved."""
        if not any(
            not self.values.is_zero(self._reduced(row)[column])
            for row in rows
            if self._free()
            for column in self._free()
        ):
            return False
        numeric = np.array([[self.values.of(entry) for entry in row] for row in (*self._cancelled, *rows)])
        if any(self._solution(sample, numeric) is None for sample in range(len(self.programmes))):
            return False
        self._cancelled += rows
        for row in rows:
            self._cancel(row)
        return True

    def _solution(self, sample: int, numeric: Floats) -> Floats | None:
        return self.programmes[sample].solution(self.support, [row[:, sample] for row in numeric])

    def _family(self) -> list[Term]:
        free = self._free()
        return [
            self._unknowns[column]
            if column in free
            else self._solved[column][-1] - total(*(self._solved[column][at] * self._unknowns[at] for at in free))
            for column in range(len(self.support))
        ]

    def _curved_candidates(self) -> Iterator[Row]:
        """Where a pivot of the matrix vanishes, or is largest, as it is at the one solution of a tight bound."""
        unknowns, family = [self._unknowns[at] for at in self._free()], self._family()
        left = {pair: left_of(row, family) for pair, row in self.matrix.items()}
        pivots = [pivot for pivot, _ in squares(left, lambda term: term is ZERO)[0]]
        slopes = [derived(pivot, x)[0] for pivot in pivots for x in unknowns]
        for factor in dict.fromkeys(
            factor for term in (*reversed(pivots), *reversed(slopes)) for factor in factors_of(term)
        ):
            rest, entries = polynomial_of(factor) or {}, []
            for x in self._unknowns:
                by_exponent = coefficients(rest, x)
                entries.append(term_of(by_exponent.get(1, {})))
                rest = by_exponent.get(0, {})
            row = [*entries, -term_of(rest)]
            is_linear = simplified(factor + left_of(row, self._unknowns)) is ZERO
            if is_linear and all(entry.free.isdisjoint(unknowns) for entry in row):
                yield row

    def _rounded_candidates(self) -> Iterator[Row]:
        numeric = np.array([[self.values.of(entry) for entry in row] for row in self._cancelled])
        if (multiples := self._solution(0, numeric)) is None:
            return
        for largest in (4, 100, 10_000):
            for column in self._free():
                value = Fraction(multiples[column]).limit_denominator(largest)
                yield [
                    *(ONE if at == column else ZERO for at in range(len(self.support))),
                    number(fmpq(*value.as_integer_ratio())),
                ]


def _minus(row: Sequence[Term], factor: Term, other: Sequence[Term]) -> list[Term]:
    if factor is ZERO:
        return list(row)
    return [a if b is ZERO else simplified(a - factor * b) for a, b in zip(row, other, strict=True)]


def left_of(row: Row, multiples: Sequence[Term]) -> Term:
    return simplified(row[-1] - total(*(entry * multiple for entry, multiple in zip(row, multiples, strict=False))))


def squares(matrix: Matrix, is_zero: Callable[[Term], bool]) -> tuple[list[tuple[Term, dict[int, Term]]], Matrix]:
    """The quadratic form as multiples of squares of linear forms; and the entries left, which seem to be zero."""
    found: list[tuple[Term, dict[int, Term]]] = []
    entries = {pair: entry for pair, entry in matrix.items() if entry is not ZERO}

    def line(index: int) -> dict[int, Term]:
        return {a + b - index: entry for (a, b), entry in entries.items() if index in (a, b) and not is_zero(entry)}

    while diagonal := [a for (a, b), entry in entries.items() if a == b and not is_zero(entry)]:
        index = min(diagonal, key=lambda at: (len(line(at)) > 1, _size(entries[at, at])))
        pivot, row = entries[index, index], line(index)
        form = {at: ONE if at == index else simplified(entry / pivot) for at, entry in row.items()}
        found.append((pivot, form))
        for a, b in ((a, b) for a in row for b in row if a <= b):
            entries[a, b] = ZERO if index in (a, b) else simplified(entries.get((a, b), ZERO) - row[a] * form[b])
        entries = {pair: entry for pair, entry in entries.items() if entry is not ZERO}
    return found, entries
