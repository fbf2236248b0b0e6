"""The variables of a function: x or x1…xd, or whatever a heading such as `f(t) =` calls them."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sympy import Symbol

from checks.errors import BadInput
from checks.formats.formula_syntax import NAME

MOST_VARIABLES = 1000

_USUAL = re.compile(r"x(?:[1-9][0-9]{0,8})?")
_HEADING = re.compile(rf"\s*(?:[yfg]|(?P<name>{NAME})\s*\((?P<parameters>[^()]*)\))\s*:?=")


@dataclass(frozen=True)
class Heading:
    """What the left of the equals sign lists, which may be nothing. `sole` is the one variable, if that is fixed."""

    parameters: tuple[str, ...] = ()
    sole: str | None = None

    def of_one(self, variable: str) -> "Heading":
        if len(self.parameters) > 1:
            raise BadInput(f"the heading must list one variable, as f({variable}) = does")
        return Heading(self.parameters or (variable,), variable)

    @property
    def pattern(self) -> re.Pattern[str]:
        """Of a variable's name."""
        return _USUAL if self._is_usual else re.compile("|".join(self.parameters))

    @property
    def in_words(self) -> str:
        if self._is_usual:
            return "the variables are x, or x1, x2 and so on, or those that a heading such as f(t) = names"
        if self.parameters == (self.sole,):
            return f"the variable is {self.sole}"
        return f"the heading names only {', '.join(self.parameters)[:100]}"

    def symbols(self, used: Collection[str]) -> tuple[tuple[Symbol, ...], dict[str, Symbol]]:
        """All the variables, called x or x1…xd unless that is fixed, and the one that each name stands for."""
        if not self._is_usual:
            single = Symbol(self.sole or "x", real=True)
            variables = _numbered(len(self.parameters)) if len(self.parameters) > 1 else (single,)
            return variables, dict(zip(self.parameters, variables, strict=True))
        names = {name for name in used if _USUAL.fullmatch(name)}
        if "x" not in names:
            # In f(x) = x1 + x2, the x is the whole vector.
            names |= set(self.parameters) - {"x"}
        if "x" in names and len(names) > 1:
            raise BadInput("the formula has both x and numbered variables; use x alone, or x1, x2 and so on")
        variables = (Symbol("x", real=True),) if names <= {"x"} else _numbered(max(int(name[1:]) for name in names))
        return variables, {variable.name: variable for variable in variables}

    @property
    def _is_usual(self) -> bool:
        return not self.sole and all(map(_USUAL.fullmatch, self.parameters))


def split_heading(text: str, functions: Collection[str]) -> tuple[Heading, str]:
    """The heading, and the rest of the text."""
    match = _HEADING.match(text)
    if not match or (match["name"] or "").lower() in functions:
        return Heading(), text
    listed = (match["parameters"] or "").strip()
    parameters = tuple(name.strip() for name in listed.split(",")) if listed else ()
    are_names = all(re.fullmatch(NAME, name) and name.lower() not in functions for name in parameters)
    if not are_names or len(set(parameters)) < len(parameters):
        raise BadInput(f"the heading must list different variables, as f(s, t) = does, and not {listed[:40]}")
    return Heading(parameters), text[match.end() :]


def _numbered(count: int) -> tuple[Symbol, ...]:
    if count > MOST_VARIABLES:
        raise BadInput(f"the formula has x{count}, and the limit is {MOST_VARIABLES:,} variables")
    return tuple(Symbol(f"x{index + 1}", real=True) for index in range(count))
