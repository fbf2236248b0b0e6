"""Finding points of a statement as it was written, and confirming them there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from checks.deciding import gram
from checks.deciding.evaluation import Evaluation, Undefined, Unsure, as_sympy
from checks.deciding.logic import Condition, all_of, conjuncts, negation, true_symbols
from checks.deciding.problem import Problem
from checks.deciding.reading import Reading, signed_symbols
from checks.deciding.sampling import SIMPLE, admits
from checks.deciding.smt import answers
from theorems.symbolic.vectors import Vector

Point = dict[Expr, Any]

SMALL_SIZES = (1, 2, 3)


@dataclass(frozen=True)
class View:
    """A problem in plain numbers, and the way from one of its points to a point of the original statement."""

    problem: Problem
    lifted: Callable[[Point], Point | None]


def symbols_of(*statements: Boolean) -> list[Symbol]:
    return true_symbols(sp.Tuple(*statements))


def read(statement: Boolean, given: Sequence[Boolean], fixed: Point | None = None) -> tuple[Problem, Reading]:
    """A problem that implies the statement, and the reading that made it."""
    symbols = signed_symbols(statement, given) | (fixed or {})
    context: list[Condition] = []
    # Closed forms may depend on the simple hypotheses, so those are read first.
    for hypothesis in sorted(given, key=lambda each: each.has(sp.Sum, sp.Product, sp.Integral, sp.Limit)):
        context += conjuncts(Reading(symbols, context).presumed(hypothesis))
    reading = Reading(symbols, context)
    return Problem(reading.asserted(statement)).assuming(*context), reading


def views(statement: Boolean, given: Sequence[Boolean]) -> Iterator[View]:
    """Instances of the statement that can be searched: in a few dimensions, and with arrays of a few sizes."""
    series = sp.Tuple(statement, *given).atoms(sp.Sum, sp.Product)
    abstract = [each for each in series if each.has(sp.Indexed, sp.core.function.AppliedUndef)]
    sizes = [
        symbol
        for symbol in symbols_of(statement, *given)
        if any(sp.Tuple(*each.limits).has(symbol) for each in abstract)
    ]
    for shift in range(len(SMALL_SIZES) if sizes else 1):
        fixed = {size: sp.Integer(SMALL_SIZES[shift]) for size in sizes}
        if all(admits(*entry) for entry in fixed.items()):
            problem, reading = read(statement, given, fixed)
            problem, names = problem.with_names()
            for dimension in (1, 2, None) if problem.expressions.has(Vector) else (None,):
                placed, coordinates = gram.with_coordinates(problem, dimension)
                yield View(placed, _lifter(symbols_of(statement, *given), reading, names, coordinates))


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
        return values | entries | vectors if all(admits(*entry) for entry in values.items()) else None

    return lifted


def models(problem: Problem, seconds: float) -> Iterator[Point]:
    """Points that z3 offers against the goal. With functions abstracted, they may be no counterexamples."""
    for answer in answers([*problem.hypotheses, negation(problem.goal)], seconds):
        if answer.possible is False:
            return
        if answer.model:
            point = {symbol: value for symbol, value in answer.model.items() if symbol in problem.symbols}
            yield point
            if any(symbol.is_integer and not value.is_Integer for symbol, value in point.items()):
                yield {symbol: sp.ceiling(value) if symbol.is_integer else value for symbol, value in point.items()}


def holds_at(hypotheses: Sequence[Condition], point: Point) -> bool:
    typed = all(admits(*entry) for entry in point.items())
    return typed and bool(Evaluation(point, thorough=True).settled(all_of(*hypotheses)))


def in_words(point: Point) -> dict[str, str]:
    """Each symbol's name, with its exact value."""

    def text(value: Any) -> str:
        return f"[{', '.join(map(text, value))}]" if isinstance(value, tuple) else str(as_sympy(value))

    return {str(getattr(symbol, "name", symbol)): text(value) for symbol, value in point.items()}
