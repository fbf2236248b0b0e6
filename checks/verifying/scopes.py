"""The sentence beside a statement that says what its symbols range over."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from checks.deciding.theory import free_symbols
from checks.formats.ranges import by_kind
from checks.formats.spelling import name_as_text
from checks.formats.typesetting import typeset
from theorems.proof.statements import as_typed
from theorems.symbolic.logic import AppliedPredicate, Measure
from theorems.symbolic.measures import volume


def _name(constant: Any) -> str:
    return str((constant.base if isinstance(constant, sp.Indexed) else constant).name)


def parts_in_order(statement: sp.Basic) -> Iterator[sp.Basic]:
    """SymPy's own traversal takes the parts of `And` and `Or` in an order that changes from run to run."""
    yield statement
    for argument in statement.args:
        yield from parts_in_order(argument)


def constants(*statements: sp.Basic) -> list[Any]:
    """The free symbols, and one occurrence of each undefined function, predicate, array and measure."""
    occurrences = sp.Tuple(*statements).atoms(AppliedUndef, AppliedPredicate, sp.Indexed, Measure) - {volume}
    named = {(_name(each), isinstance(each, Measure)): each for each in sorted(occurrences, key=str)}
    return [*free_symbols(*statements), *named.values()]


def ranges(things: Sequence[Any]) -> str:
    groups = by_kind(things).items()
    return "; ".join(f"{kind} {', '.join(name_as_text(_name(each)) for each in group)}" for kind, group in groups)


def generality(*statements: sp.Basic) -> str:
    """For statements that hold whatever their constants are."""
    general = ranges(constants(*statements))
    scope = f"For all {general}." if general else ""
    return (scope + decimals(*statements)).strip()


def novelties(statement: sp.Basic, old: Sequence[Any]) -> str:
    """For a step that brings in constants of its own. A citation may tie them down, so they are not "for all"."""
    names = set(map(_name, old))
    new = ranges([each for each in constants(statement) if _name(each) not in names])
    scope = f"Constants: {new}." if new else ""
    return (scope + decimals(statement)).strip()


def decimals(*statements: sp.Basic) -> str:
    """A remark, with its leading space, if there are any."""
    if not (floats := sp.Tuple(*statements).atoms(sp.Float)):
        return ""
    example = min(floats, key=lambda number: (as_typed(number).is_Integer, as_typed(number).q, number))
    return f" Decimals are exact, so {sp.sstr(example, full_prec=False)} is {typeset(as_typed(example)).text}."
