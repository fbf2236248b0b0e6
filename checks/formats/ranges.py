"""What symbols and functions range over, in words."""

from collections.abc import Iterable
from typing import Any

from sympy import Indexed, Symbol

from theorems.symbolic.logic import AppliedPredicate, Measure
from theorems.symbolic.vectors import Vector, VectorCall

_ADJECTIVES = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
_NOUNS = ("prime", "even", "odd", "integer", "rational")
_PLURALS = ((Vector, "vectors"), (VectorCall, "vector functions"), (AppliedPredicate, "predicates"))


def kind_of(thing: Any) -> str:
    """Of a symbol, a measure, or a value of a function or array: the words between "for all" and its name."""
    for kind, plural in (*_PLURALS, (Measure, "measures")):
        if isinstance(thing, kind):
            return plural
    adjective = next((name for name in _ADJECTIVES if getattr(thing, f"is_{name}")), "")
    noun = next((name for name in _NOUNS if getattr(thing, f"is_{name}")), "real")
    values = f"{adjective} {noun}".strip()
    return (
        values if isinstance(thing, Symbol) else f"{values} {'arrays' if isinstance(thing, Indexed) else 'functions'}"
    )


def by_kind(things: Iterable[Any]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for thing in things:
        groups.setdefault(kind_of(thing), []).append(thing)
    return groups
