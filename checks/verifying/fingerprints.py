"""Telling whether two runs of a file, in two processes, gave the same claim."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from hashlib import sha256

from sympy import Basic, Dummy, Symbol, srepr
from sympy.core.function import FunctionClass

_ORDERLESS = ("given", "uses", "not_checked")
# Test data, which no report shows.
_IGNORED = ("examples",)


def fingerprint(part: object) -> str:
    """A digest of the words, numbers and formulas in a claim, or in a part of one. Python functions are opaque."""
    return sha256(ascii(list(_content(part))).encode()).hexdigest()


def _content(part: object) -> Iterator[object]:
    if isinstance(part, Basic):
        yield from _nodes(part)
    elif isinstance(part, str | int | float):
        yield part
    elif isinstance(part, FunctionClass):
        yield part.__name__, [base.__name__ for base in part.__bases__], sorted(getattr(part, "_kwargs", {}).items())
    elif isinstance(part, dict):
        yield from sorted(map(fingerprint, part.items()))
    elif isinstance(part, list | tuple):
        yield from map(fingerprint, part)
    elif is_dataclass(part):
        yield type(part).__name__
        for name in (field.name for field in fields(part) if field.name not in _IGNORED):
            value = getattr(part, name)
            is_orderless = name in _ORDERLESS and isinstance(value, list | tuple)
            yield sorted(map(fingerprint, value)) if is_orderless else fingerprint(value)


def _nodes(formula: Basic) -> Iterator[object]:
    dummies: dict[Dummy, int] = {}
    pending = [formula]
    while pending:
        node = pending.pop()
        if isinstance(node, Dummy):
            # SymPy numbers its dummies through the life of a process.
            name = re.sub(r"^Dummy_\d+$", "", node.name)
            yield name, dummies.setdefault(node, len(dummies)), sorted(node.assumptions0.items())
        elif isinstance(node, Symbol):
            yield type(node).__name__, node.name, sorted(node.assumptions0.items())
        elif arguments := getattr(node, "args", ()):
            yield type(node).__name__, list(_content(type(node))), len(arguments)
            pending += arguments
        else:
            yield srepr(node)
