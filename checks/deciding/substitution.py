"""Putting our expressions for another theorem's constants, functions and measures. It is trusted."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp
from sympy.core.function import FunctionClass
from sympy.core.symbol import Str
from sympy.tensor.indexed import IndexException

from checks.deciding.translate import Scope, Translation, fitted
from checks.kernel import models
from checks.kernel.meaning import granted
from checks.kernel.models import Formula, Model
from checks.kernel.terms import FORMULA, VECTOR, Sort, Term, Unknown, parts, variable
from theorems.symbolic.logic import Measure
from theorems.symbolic.measures import Dirac
from theorems.symbolic.vectors import Vector


class Slip(Exception):
    """A step cannot be taken as it is written. The message is a sentence that says why."""


class Substitution:
    """What `where` maps is read by `ours`, in this scope. With `namesakes`, the rest keep their names too."""

    def __init__(
        self, ours: Translation, scope: Scope, where: Mapping[Any, Any], namesakes: Sequence[Any] | None = None
    ) -> None:
        self._ours, self._scope, self._namesakes = ours, scope, namesakes
        self._where, self._unused = where, dict(where)

    def model(self, theirs: Translation, statements: Sequence[Term]) -> Model:
        """Our terms for what these statements of theirs leave undefined."""
        values, functions, measures = {}, {}, {}
        for symbol, x in list(theirs.symbols.items()):
            if (value := self._meaning(symbol)) is not None:
                values[x] = self._constant(symbol, x.sort, value)
        for (declared, _), function in list(theirs.functions.items()):
            if (value := self._meaning(declared)) is not None:
                functions[function] = self._function(declared, function, value, statements)
        for (name, sorts), measure in list(theirs.measures.items()):
            if (value := self._meaning(Measure(Str(name)))) is not None:
                measures[measure] = self._measure(name, sorts, value)
        for key in self._unused:
            raise Slip(f"{key} is no constant or function of that theorem, so nothing can be put for it.")
        return Model(values, functions, measures=measures)

    def _meaning(self, declared: Any) -> Any:
        for key, value in self._where.items():
            if key == declared.name if isinstance(key, str) else _are_namesakes(key, declared):
                self._unused.pop(key, None)
                return value
        if self._namesakes is None:
            return None
        return next((each for each in self._namesakes if _are_namesakes(each, declared)), declared)

    def _constant(self, symbol: Any, sort: Sort, value: Any) -> Term:
        if _is_function(value):
            raise Slip(f"{symbol} is a constant, and cannot stand for the function {value}.")
        return fitted(self._ours.term(value, self._scope), sort, f"{value}, put for {symbol},")

    def _function(self, declared: Any, function: Unknown, value: Any, statements: Sequence[Term]) -> Formula:
        calls = [part for part in parts(*statements) if part.op == "call" and part.data.base == function]
        places = [{argument.sort for argument in each} for each in zip(*(call.args for call in calls), strict=True)]
        if any(VECTOR in sorts and len(sorts) > 1 for sorts in places):
            raise Slip(f"{declared} takes both a number and a vector in one place.")
        sorts = list(map(max, places))
        if isinstance(value, FunctionClass | sp.IndexedBase):
            value = _called(value, _parameters(sorts))
        if not isinstance(value, sp.Lambda) or len(value.variables) != len(sorts):
            raise Slip(f"{declared} is a function of {len(sorts)} argument(s), and cannot stand for {value}.")
        parameters, body = self._ours.function(value, sorts, self._scope)
        body = fitted(body, function.sort, f"{value.expr}, put for a value of {declared},")
        return Formula(parameters, granted(body) if body.sort == FORMULA else body)

    def _measure(self, name: str, sorts: Sequence[Sort], value: Any) -> models.Measure:
        """Another of ours, which also takes its parameters; or masses of fixed sizes."""
        names = _parameters(sorts)
        parameters = tuple(variable(f"\N{NULL}parameter {at}", sort) for at, sort in enumerate(sorts))
        if isinstance(value, Measure):
            inside = Scope({**self._scope.meanings, **dict(zip(names, parameters, strict=True))}, self._scope.ranges)
            ours = self._ours.measure(value(*names), inside)
            return models.Measure(parameters, name=ours.data.measure, arguments=ours.args[1:])
        masses = []
        for summand in sp.Add.make_args(value):
            weight, mass = summand.as_coeff_Mul() if isinstance(summand, sp.Expr) else (sp.S.One, summand)
            if not (isinstance(mass, Dirac) and weight.is_positive):
                raise Slip(f"{name} is a measure, and cannot stand for {value}.")
            masses.append((self._ours.term(weight), self._constant(name, VECTOR, mass.args[0])))
        return models.Measure(parameters, tuple(masses))


def _parameters(sorts: Sequence[Sort]) -> tuple[sp.Symbol, ...]:
    """With names that no author can give."""
    return tuple((Vector if sort == VECTOR else sp.Symbol)(f"\N{NULL}{at}") for at, sort in enumerate(sorts))


def _called(function: Any, names: tuple[sp.Symbol, ...]) -> Any:
    """As a `Lambda` of these parameters. One that does not take them, as exp does not take two, is left as it is."""
    try:
        return sp.Lambda(names, function[names] if isinstance(function, sp.IndexedBase) else function(*names))
    except (TypeError, ValueError, IndexException):
        return function


def _is_function(value: Any) -> bool:
    return isinstance(value, FunctionClass | sp.Lambda | sp.IndexedBase)


def _are_namesakes(first: Any, second: Any) -> bool:
    def identity(thing: Any) -> tuple[object, ...]:
        return getattr(thing, "name", None), _is_function(thing), isinstance(thing, Measure)

    return identity(first) == identity(second)
