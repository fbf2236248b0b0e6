"""Quantifiers, undefined predicates, and properties that have a name and a definition."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sympy import Basic, Expr, Lambda, Piecewise, Symbol, Tuple, symbols, sympify
from sympy.core.function import Application, FunctionClass, UndefinedFunction
from sympy.logic.boolalg import Boolean


class Statement(Boolean):  # type: ignore[misc]
    """A statement that SymPy knows nothing of, and so leaves as it is."""

    def __bool__(self) -> bool:
        raise TypeError(f"{self} has no truth value in Python: join statements with &, | and ~")

    @property
    def binary_symbols(self) -> set[Basic]:
        return set()


def listed(items: Any) -> tuple[Any, ...]:
    """One thing, or several."""
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _statement(statement: object) -> Basic:
    if not isinstance(statement, Boolean) or isinstance(statement, Symbol):
        hint = "Eq(a, b) for a == b" if isinstance(statement, bool) else "a relation, such as a <= b or Eq(a, b)"
        raise TypeError(f"{statement!r} is not a statement: write {hint}")
    return statement


class General:
    """A statement about all values, or a step that makes one known. A call gives its first bound symbols values."""

    def __call__(self, *values: Any) -> "Specialised":
        return Specialised(self, tuple(sympify(value, strict=True) for value in values))


@dataclass(frozen=True)
class Specialised:
    general: General
    values: tuple[Basic, ...]


class Sealed(Basic):  # type: ignore[misc]
    """An expression that binds a symbol, and so must keep the cases inside it.

    A `Sum` moves each `Piecewise` that it is told of to the top of its terms, which would free the bound symbol.
    """

    def has(self, *patterns: Any) -> bool:
        return patterns != (Piecewise,) and bool(super().has(*patterns))


class Binder(Sealed):
    """An expression with bound symbols, which a substitution neither replaces nor captures."""

    @property
    def bound(self) -> tuple[Symbol, ...]:
        raise NotImplementedError

    def _eval_subs(self, old: Basic, new: Basic) -> Basic | None:
        if not old.free_symbols.isdisjoint(self.bound):
            return self
        if captured := new.free_symbols.intersection(self.bound):
            return self.xreplace({symbol: _renamed(symbol, self, new) for symbol in captured})._subs(old, new)
        return None


def _renamed(symbol: Symbol, *others: Basic) -> Symbol:
    taken, name = {each.name for other in others for each in other.atoms(Symbol)}, symbol.name
    while name in taken:
        name += "'"
    return type(symbol)(name, **symbol._assumptions_orig)


class Measure(Expr):  # type: ignore[misc]
    """An undefined measure: its name, and its parameters if it is one of a family."""

    is_commutative = True

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    def __call__(self, *parameters: Any) -> "Measure":
        return Measure(*self.args, *(sympify(each, strict=True) for each in parameters))

    def _eval_subs(self, old: Basic, new: Basic) -> Basic | None:
        """What is put for P is put in P(k) too, as it is for a function."""
        if not isinstance(old, Measure) or old.args != self.args[: len(old.args)]:
            return None
        if not isinstance(new, Measure | Lambda):
            raise TypeError(f"{old} is a family in {self}: put another family or a Lambda for it, not simultaneously")
        return new(*(each._subs(old, new) for each in self.args[len(old.args) :]))

    def _sympystr(self, printer: Any) -> str:
        arguments = ", ".join(map(printer.doprint, self.args[1:]))
        return f"{self.name}({arguments})" if arguments else self.name


class Quantifier(Binder, Statement):
    """Its arguments are the bound symbols, the statement, and the conditions on them."""

    def __new__(cls, bound: Symbol | Sequence[Symbol], statement: Boolean, when: Sequence[Boolean] = ()) -> Any:
        names = listed(bound)
        if not all(isinstance(name, Symbol) for name in names) or len(set(names)) < len(names):
            raise TypeError(f"{cls.__name__} binds symbols or vectors, each once, not {bound!r}")
        return Basic.__new__(cls, Tuple(*names), _statement(statement), Tuple(*map(_statement, listed(when))))

    @property
    def bound(self) -> tuple[Symbol, ...]:
        return tuple(self.args[0])

    @property
    def statement(self) -> Boolean:
        return self.args[1]

    @property
    def when(self) -> tuple[Boolean, ...]:
        return tuple(self.args[2])

    @property
    def free_symbols(self) -> set[Basic]:
        return set(Tuple(self.statement, *self.when).free_symbols) - set(self.bound)


class Every(Quantifier, General):
    """The statement holds for all values of the bound symbols at which all of `when` does.

    A bound symbol ranges over what it assumes, and shadows a constant of its name.
    """

    def _sympystr(self, printer: Any) -> str:
        return _quantified("for all", self, printer.doprint)


class EveryInteger(Every):
    """The index of an `Induction`, which takes every integer whatever its symbol assumes."""


class Some(Quantifier):
    """The statement and all of `when` hold for some values of the bound symbols."""

    def _sympystr(self, printer: Any) -> str:
        return _quantified("for some", self, printer.doprint)


def _quantified(words: str, quantifier: Quantifier, text: Callable[[Basic], str]) -> str:
    conditions = f" with {', '.join(map(text, quantifier.when))}" if quantifier.when else ""
    return f"({words} {', '.join(map(text, quantifier.bound))}{conditions}: {text(quantifier.statement)})"


class AppliedPredicate(Application, Statement):  # type: ignore[misc]
    """An undefined property of some numbers and vectors."""

    name: str

    def _sympystr(self, printer: Any) -> str:
        return f"{self.name}({', '.join(map(printer.doprint, self.args))})"


def predicates(names: str) -> Any:
    """Undefined properties, named as `sympy.symbols` names symbols. With `C = predicates("C")`, C(x) is a statement."""

    def predicate(name: str) -> Any:
        return UndefinedFunction(name, bases=(AppliedPredicate,), is_a_predicate=True)

    return symbols(names, cls=predicate)


class Property(Sealed, Statement, General):
    """A statement with a name, which stands for its `definition` with these arguments for the `parameters`.

    A parameter is a symbol, a vector, a measure, or a call such as f(x), for a function like that.
    `wording` is a format of the arguments, such as "{0} is convex".
    """

    parameters: ClassVar[tuple[Basic, ...]]
    definition: ClassVar[Boolean]
    wording: ClassVar[str]

    def __new__(cls, *arguments: Any) -> Any:
        if len(arguments) != len(cls.parameters):
            names = (str(x.func if is_a_call(x) else x) for x in cls.parameters)
            raise TypeError(f"{cls.__name__} takes ({', '.join(names)})")
        pairs = zip(cls.parameters, arguments, strict=True)
        return Basic.__new__(cls, *(as_lambda(given, x.args) if is_a_call(x) else _value(given) for x, given in pairs))

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(printer.doprint(briefly(each)) for each in self.args)})"


def is_a_call(parameter: Basic) -> bool:
    return isinstance(parameter, Application)


def definition(name: str, parameters: Sequence[Basic], statement: Boolean, wording: str) -> Any:
    """A new kind of `Property`. The statement must hold no symbol or function but the parameters."""
    if foreign := statement.free_symbols - {part for x in parameters for part in (x, *x.args)}:
        raise TypeError(f"the definition of {name} holds {foreign.pop()}, which is no parameter")
    members = {"parameters": tuple(parameters), "definition": _statement(statement), "wording": wording}
    return type(name, (Property,), members)


def _value(argument: Any) -> Basic:
    if isinstance(argument, Lambda | UndefinedFunction):
        raise TypeError(f"a number or a vector must stand here, not the function {argument}")
    return sympify(argument, strict=True)


def as_lambda(function: Any, like: Sequence[Symbol]) -> Lambda:
    """A `Function` or a `Lambda` that takes as many arguments as these."""
    if isinstance(function, Lambda) and len(function.variables) == len(like):
        return function
    if not isinstance(function, FunctionClass):
        example = f"Lambda({like[0] if len(like) == 1 else tuple(like)}, ...)"
        raise TypeError(f"a Function or a {example} must stand here, not {function!r}")
    if isinstance(function, UndefinedFunction):
        # The author sees no bound symbol here, so a substitution for x or for f(x) must not find one.
        dots = ("\N{MIDDLE DOT}" * count for count in range(1, len(like) + 1))
        like = [type(each)(name, **each._assumptions_orig) for each, name in zip(like, dots, strict=True)]
    return Lambda(tuple(like), function(*like))


def briefly(argument: Basic) -> Basic:
    """The name f for Lambda(x, f(x)). Anything else is as it was."""
    is_named = isinstance(argument, Lambda) and isinstance(argument.expr.func, UndefinedFunction)
    return Symbol(argument.expr.name) if is_named and argument.expr.args == argument.variables else argument
