"""Guesses at what a model's sequences keep to for ever: those that floats find true of a long first stretch."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import ceil, floor

from checks.deciding.refute.models.coordinates import UNSETTLED, Coordinates
from checks.deciding.refute.models.floats import Floats, rational
from checks.deciding.refute.models.rules import clauses_of
from checks.deciding.refute.models.samples import FAULTS
from checks.deciding.shapes import has
from checks.kernel.formulas import TESTS, at_most, below, conjuncts
from checks.kernel.models import Model
from checks.kernel.terms import BINDERS, INTEGER, OutOfReach, Term, node, parts, replaced

STRETCH = 120
MOST_GUESSES = 24


def _stretch(floats: Floats, term: Term, k: Term, start: int) -> list[float]:
    """Its values until they are too large."""
    values: list[float] = []
    with suppress(OutOfReach, OverflowError):
        value = floats.value(term, k)
        for index in range(start, start + STRETCH):
            values.append(value(index))
    return values


def _bounds(term: Term, values: Sequence[float], critical_values: Sequence[float]) -> Iterator[Term]:
    """From below: its sign, its least value, and the nearest round number and critical value."""
    least = min(values)
    if least > 0:
        yield below(0, term)
    if least > -1e6:
        marks = [each for each in critical_values if each <= least + 1e-12]
        ends = {floor(least + 1e-12), *([max(marks)] if marks else []), -ceil(max(map(abs, values[:8])))}
        ends |= {least} if abs(float(rational(least).data) - least) < 1e-13 and rational(least).data.q < 1000 else set()
        yield from (at_most(rational(end), term) for end in sorted(ends))


def guesses(
    model: Model, k: Term, start: int, statements: Sequence[Term], critical_values: Sequence[float]
) -> list[Term]:
    """Formulas in k, for k from `start`: the statements that are about each index, and bounds on each sequence."""
    floats, plain = Floats([], model.recursions), Coordinates(model.dimension or 1)
    terms = [node("call", k, data=each.sequence) for each in model.recursions]
    found = []
    for statement in statements:
        for variables, _, comparison in clauses_of(statement):
            if len(variables) == 1 and variables[0].sort == INTEGER:
                said = plain.one(model.interpreted(model.with_values(replaced(comparison, {variables[0]: k}))))
                found += [each for each in conjuncts(said) if _is_about(each, terms)]
    measured = [*terms, *(first**2 + second**2 for first, second in combinations(terms, 2) if len(terms) == 2)]
    for term in measured:
        with suppress(*FAULTS):
            values = _stretch(floats, term, k, start)
            found += _bounds(term, values, critical_values) if term in terms else ()
            found += _bounds(-term, [-each for each in values], critical_values)

    def holds(guess: Term) -> bool:
        with suppress(*FAULTS):
            return max(_stretch(floats, guess, k, start)) <= 0
        return False

    return list(filter(holds, dict.fromkeys(found)))[:MOST_GUESSES]


def _is_about(formula: Term, terms: Sequence[Term]) -> bool:
    calls = {part for part in parts(formula) if part.op == "call"}
    is_plain = formula.op in TESTS and not has(formula, lambda part: part.op in BINDERS or part is UNSETTLED)
    return is_plain and bool(calls) and calls <= set(terms)
