"""Definite values and functions, at which a statement can be judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from checks.kernel.derivatives import derived
from checks.kernel.formulas import all_of, at_most, equal, every, folded, implies
from checks.kernel.meaning import defined
from checks.kernel.terms import (
    INTEGER,
    REAL,
    VECTOR,
    Sort,
    Term,
    Unknown,
    applied_to,
    apply,
    instance,
    node,
    number,
    parts,
    replaced,
    require,
    total,
    transformed,
    variable,
)


class Formula(NamedTuple):
    """A function, by its parameters and its value."""

    parameters: tuple[Term, ...]
    body: Term


class Recursion(NamedTuple):
    """A sequence: its first values from the index `start`, and a formula in the index `counter` for each later one."""

    sequence: Unknown
    start: int
    first_values: tuple[Term, ...]
    counter: Term
    later: Term


class Measure(NamedTuple):
    """A measure with parameters: another by its name and `arguments`, or else masses of the size |w| at points p."""

    parameters: tuple[Term, ...] = ()
    masses: tuple[tuple[Term, Term], ...] = ()
    name: str = ""
    arguments: tuple[Term, ...] = ()


DIMENSION = node("call", data=Unknown("dimension", INTEGER, ()))
"""That of the space of vectors, or 0 if it is infinite."""
VOLUME = "volume"
"""The name of Lebesgue measure, which no model can choose."""


def _fits(value: Term, sort: Sort) -> bool:
    return not value.loose and (value.sort == sort or (value.sort, sort) == (INTEGER, REAL))


def _are_variables(parameters: tuple[Term, ...]) -> bool:
    return all(x.op == "variable" for x in parameters) and len(set(parameters)) == len(parameters)


@dataclass(frozen=True)
class Model:
    """What it leaves out stays arbitrary.

    Vectors are combinations of orthonormal axes. If it has a `dimension`, the first so many axes span the space.
    """

    values: Mapping[Term, Term] = field(default_factory=dict)
    functions: Mapping[Unknown, Formula] = field(default_factory=dict)
    recursions: tuple[Recursion, ...] = ()
    dimension: int = 0
    measures: Mapping[str, Measure] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(DIMENSION.data not in self.functions and VOLUME not in self.measures, "that has a meaning already")
        require(all(self.measures), "a measure has a name, which the convergence of other operators lacks")
        for parameters, masses, name, _ in self.measures.values():
            require(_are_variables(parameters) and bool(masses) != bool(name), "it is no measure")
        require(all(x.op == "variable" and _fits(value, x.sort) for x, value in self.values.items()), "a value's sort")
        for function, (parameters, body) in self.functions.items():
            require(function == function.base and _are_variables(parameters) and _fits(body, function.sort), "a sort")
        sequences = [recursion.sequence for recursion in self.recursions]
        require(len({*sequences, *self.functions}) == len(sequences) + len(self.functions), "one is defined twice")
        for position, recursion in enumerate(self.recursions):
            _require_well_founded(recursion, sequences, sequences[:position])

    def with_values(self, statement: Term) -> Term:
        return replaced(statement, self.values)

    def is_defined(self) -> Term:
        return all_of(*map(defined, self.values.values()))

    def with_functions(self, formula: Term) -> Term:
        """The formula in the model's functions. Their own values are total, so it must have been read already."""
        return folded(self.interpreted(formula))

    def interpreted(self, term: Term) -> Term:
        bodies = [each for parameters, body in self.functions.values() for each in (*parameters, body)]
        for parameters, masses, _, arguments in self.measures.values():
            bodies += [*parameters, *arguments, *(each for mass in masses for each in mass)]
        return transformed(term, self._value, *bodies) if bodies or self.measures or self.dimension else term

    def _integral(self, part: Term) -> Term:
        parameters, masses, name, arguments = self.measures[part.data.measure]
        at = partial(applied_to, parameters, arguments=part.args[1:])
        if name:
            return node(part.op, part.args[0], *map(at, arguments), data=part.data._replace(measure=name))
        if part.op == "tends":
            return all_of()
        return total(*(apply("abs", at(weight)) * instance(part, at(point)) for weight, point in masses))

    def _value(self, part: Term) -> Term:
        if part is DIMENSION and self.dimension:
            return number(self.dimension)
        if part.op in ("measured", "tends") and part.data.measure in self.measures:
            return self._integral(part)
        if part.op not in ("call", "smooth") or part.data.base not in self.functions:
            return part
        parameters, body = self.functions[part.data.base]
        if part.op == "smooth":
            # Only a formula that is evidently smooth counts, so that the predicate is never wrongly denied.
            conditions = all_of(*(derived(body, x)[1] for x in parameters if x.sort == REAL))
            require(conditions is all_of() and all(x.sort != INTEGER for x in parameters), "it may not be smooth")
            return conditions
        for x, count in zip(parameters, part.data.partials, strict=True):
            for _ in range(count):
                body, is_smooth = derived(body, x)
                require(is_smooth is all_of(), "it may not be smooth")
        return applied_to(parameters, body, part.args)

    def definitions(self) -> list[Term]:
        """What the recursions and the dimension say. Some sequences always satisfy it."""
        y, axes = variable("y", VECTOR), [node("axis", data=at + 1) for at in range(self.dimension)]
        said = [every(y, equal(y, total(*(node("inner", y, axis) * axis for axis in axes))))] if axes else []
        for sequence, start, first_values, index, later in self.recursions:
            places = (number(start + offset) for offset in range(len(first_values)))
            said += [
                equal(node("call", at, data=sequence), value) for at, value in zip(places, first_values, strict=True)
            ]
            onward = at_most(start + len(first_values), index)
            said.append(every(index, implies(onward, equal(node("call", index, data=sequence), later))))
        return said


def _require_well_founded(recursion: Recursion, sequences: list[Unknown], earlier: list[Unknown]) -> None:
    """A value may depend on values at lower indices, and on earlier sequences at its own."""
    sequence, start, first_values, index, later = recursion
    require(sequence.partials == (0,) and index.op == "variable" and index.sort == INTEGER, "it is no sequence")
    require(all(_fits(value, sequence.sort) for value in (*first_values, later)), "a value's sort")
    for part in parts(*first_values, later):
        require(part.op != "smooth" and (part.op != "call" or part.data == part.data.base), "it holds a derivative")
    require(not any(part.op == "call" and part.data in sequences for part in parts(*first_values)), "it is circular")
    require(all(index not in value.free for value in first_values), "a first value depends on the index")
    for part in parts(later):
        if part.op == "call" and part.data in sequences:
            (place,) = part.args
            is_fixed = place.op == "number" and place.data < start + len(first_values)
            lags = (
                place.op == "add" and len(place.args) == 2 and place.args[0] is index and place.args[1].op == "number"
            )
            is_before = lags and place.args[1].sort == INTEGER and place.args[1].data < 0
            require(is_fixed or is_before or (place is index and part.data in earlier), "it is circular")
