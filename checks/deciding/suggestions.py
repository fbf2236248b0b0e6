"""Reading `Theorem(model=...)`. Nothing here is trusted, for the kernel checks every model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef, FunctionClass

from checks.deciding.substitution import Slip, Substitution
from checks.deciding.translate import Scope, Translation, fitted
from checks.kernel import models
from checks.kernel.models import Formula, Model
from checks.kernel.terms import VECTOR, Sort, Term, Unknown, node, parts, variable
from theorems.symbolic.logic import Measure
from theorems.symbolic.measures import Dirac, dimension
from theorems.symbolic.vectors import UnitVector, Vector


@dataclass(frozen=True)
class Suggestion:
    """A part of a model, and equations for single values such as the start of a recursion."""

    model: Model = field(default_factory=Model)
    equations: tuple[Term, ...] = ()

    def __bool__(self) -> bool:
        return self.model != Model() or bool(self.equations)


def suggestion(hint: Mapping[Any, Any], translation: Translation, statements: Sequence[Term]) -> Suggestion:
    """For what these statements leave undefined."""
    expressions = sp.Tuple(*(value for value in hint.values() if isinstance(value, sp.Basic)))
    names = {unit: Vector(f"\N{NULL}{unit}") for unit in expressions.atoms(UnitVector)}
    scope = Scope({name: node("axis", data=int(unit.args[0])) for unit, name in names.items()})
    hint = {key: value.xreplace(names) if isinstance(value, sp.Basic) else value for key, value in hint.items()}
    if dimension in hint and not (getattr(hint[dimension], "is_Integer", False) and hint[dimension] >= 1):
        raise Slip(f"The dimension of a model is a positive integer, and not {hint[dimension]}.")
    size = int(hint.pop(dimension, 0))
    single = {key: hint.pop(key) for key in list(hint) if isinstance(key, AppliedUndef | sp.Indexed)}
    had_truth_values = translation.has_truth_values
    equations = tuple(translation.statement(sp.Eq(*pair, evaluate=False), scope) for pair in single.items())
    model = _Reader(translation, scope, hint).model(translation, statements)
    translation.has_truth_values = had_truth_values
    return Suggestion(replace(model, dimension=size), equations)


class _Reader(Substitution):
    """A function may also be one value, and a measure any masses, or a `Lambda` of a family's parameters."""

    def _function(self, declared: Any, function: Unknown, value: Any, statements: Sequence[Term]) -> Formula:
        if not isinstance(value, FunctionClass | sp.Lambda | sp.IndexedBase):
            calls = (part for part in parts(*statements) if part.op == "call" and part.data.base == function)
            value = sp.Lambda(_names([x.sort for call in list(calls)[:1] for x in call.args]), value)
        return super()._function(declared, function, value, statements)

    def _measure(self, name: str, sorts: Sequence[Sort], value: Any) -> models.Measure:
        if isinstance(value, Measure):
            return super()._measure(name, sorts, value)
        names, value = value.args if isinstance(value, sp.Lambda) else (_names(sorts), value)
        if len(names) != len(sorts):
            raise Slip(f"{name} has {len(sorts)} parameter(s), and its hint {len(names)}.")
        parameters = tuple(variable(f"\N{NULL}parameter {at}", sort) for at, sort in enumerate(sorts))
        scope = Scope({**self._scope.meanings, **dict(zip(names, parameters, strict=True))})
        masses = tuple(
            (self._ours.term(weight, scope), fitted(self._ours.term(point, scope), VECTOR, point))
            for weight, point in _masses(name, value)
        )
        return models.Measure(parameters, masses)


def _names(sorts: Sequence[Sort]) -> tuple[sp.Symbol, ...]:
    return tuple((Vector if sort == VECTOR else sp.Symbol)(f"\N{NULL}{at}") for at, sort in enumerate(sorts))


def _masses(name: str, measure: Any) -> list[tuple[Any, Any]]:
    """Each weight, with its point."""
    if isinstance(measure, Dirac) or measure == 0:
        return [(sp.S.One, measure.args[0])] if measure.args else [(sp.S.Zero, sp.S.Zero)]
    if isinstance(measure, sp.Add):
        return [mass for summand in measure.args for mass in _masses(name, summand)]
    if isinstance(measure, sp.Mul) and len(inner := [each for each in measure.args if each.has(Dirac)]) == 1:
        factor = sp.Mul(*(each for each in measure.args if each is not inner[0]))
        if not factor.is_negative:
            return [(factor * weight, point) for weight, point in _masses(name, inner[0])]
    if isinstance(measure, sp.Sum) and all(end.is_Integer for end in measure.limits[-1][1:]):
        *others, (index, low, high) = measure.limits
        body = sp.Sum(measure.function, *others) if others else measure.function
        return _masses(name, sp.Add(*(body.subs(index, each) for each in range(low, high + 1))))
    raise Slip(
        f"{name} is a measure, and cannot stand for {measure}: a hint is a sum of positive multiples of dirac(...)."
    )
