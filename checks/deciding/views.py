"""Instances of a statement in plain numbers, which can be searched."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding import gram
from checks.deciding.evaluation import Evaluation, Undefined, Unsure
from checks.deciding.logic import true_symbols
from checks.deciding.problem import Problem
from checks.deciding.reading import Reading, read
from checks.deciding.sampling import SIMPLE, admits
from theorems.symbolic.vectors import Vector

Point = dict[Expr, Any]

SMALL_SIZES = (1, 2, 3, 8)


@dataclass(frozen=True)
class View:
    """A problem in plain numbers, and the way from one of its points to a point of the original statement."""

    problem: Problem
    lifted: Callable[[Point], Point | None]


def views(statement: Boolean, given: Sequence[Boolean]) -> Iterator[View]:
    """The statement in a few dimensions, and with arrays of a few sizes, the smallest first."""
    whole = sp.Tuple(statement, *given)
    symbols = true_symbols(whole)
    ranges = [series.limits for series in whole.atoms(sp.Sum, sp.Product) if series.has(sp.Indexed, AppliedUndef)]
    sizes = [symbol for symbol in symbols if sp.Tuple(*ranges).has(symbol)]
    for size in SMALL_SIZES[: {0: 1, 1: 4}.get(len(sizes), 3)]:
        fixed = dict.fromkeys(sizes, sp.Integer(size))
        if all(admits(*entry) for entry in fixed.items()):
            problem, reading = read(statement, given, fixed)
            problem, names = problem.with_names()
            for dimension in (1, 2, None) if problem.expressions.has(Vector) else (None,):
                placed, coordinates = gram.with_coordinates(problem, dimension)
                yield View(placed, _lifter(symbols, reading, names, coordinates))


def _lifter(
    symbols: Sequence[Symbol], reading: Reading, names: dict[Expr, Expr], coordinates: gram.Coordinates
) -> Callable[[Point], Point | None]:
    numbers = {symbol: reading.plain(symbol) for symbol in symbols if not isinstance(symbol, Vector)}
    origin = (sp.S.Zero,) * max(map(len, coordinates.values()), default=1)
    needed = sp.Tuple(*numbers.values(), *names.values(), *coordinates.values()).free_symbols

    def lifted(point: Point) -> Point | None:
        # A symbol that has cancelled out of the problem may take any value.
        idle = {symbol: next((x for x in SIMPLE if admits(symbol, x)), sp.pi) for symbol in needed - point.keys()}
        there = Evaluation(point | idle)
        try:
            values = {symbol: there.exactly(plain) for symbol, plain in numbers.items()}
            entries = {
                entry.base[tuple(map(there.exactly, entry.indices))]: there.exactly(name)
                for entry, name in names.items()
                if isinstance(entry, sp.Indexed)
            }
            vectors = {
                vector: tuple(map(there.exactly, coordinates.get(vector, origin)))
                for vector in symbols
                if isinstance(vector, Vector)
            }
        except (Undefined, Unsure):
            return None
        typed = (*values.items(), *((name, there.exactly(name)) for name in names.values()))
        return values | entries | vectors if all(admits(*entry) for entry in typed) else None

    return lifted
