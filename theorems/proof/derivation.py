"""A theorem, and the steps that derive it from its assumptions."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, is_dataclass, replace
from typing import Any

from sympy import And, Basic, Eq, Expr, Implies, Indexed, Lambda, Symbol, Tuple, sympify
from sympy.core.function import AppliedUndef, FunctionClass
from sympy.logic.boolalg import Boolean

from theorems.proof.statements import MalformedClaim, check_expressions, check_statements
from theorems.symbolic.logic import Every, General, Specialised, listed


def _freeze(step: Any, *names: str) -> None:
    for name in names:
        object.__setattr__(step, name, listed(getattr(step, name)))


def _freeze_mapping(step: Any, name: str) -> None:
    """Each key is a symbol, a function or a name. Each value becomes a SymPy expression, a function or a `Lambda`."""
    mapping = getattr(step, name)
    if not isinstance(mapping, Mapping) or any(isinstance(value, str) for value in mapping.values()):
        raise MalformedClaim(f'in "{step.title}": {name} must map symbols and functions to expressions and functions')
    values = {key: value if isinstance(value, FunctionClass) else sympify(value) for key, value in mapping.items()}
    for key, value in values.items():
        if not isinstance(value, Basic | FunctionClass):
            raise MalformedClaim(
                f'in "{step.title}": {name} must put an expression or a function for {key}, not {value}'
            )
    check_expressions(step.title, [value for value in values.values() if isinstance(value, Basic)])
    object.__setattr__(step, name, values)


def _freeze_range(step: "Apply | Cited") -> None:
    _freeze(step, "every", "when")
    check_statements(step.title, step.when)
    if not all(isinstance(symbol, Symbol) for symbol in step.every) or len(set(step.every)) < len(step.every):
        raise MalformedClaim(f'in "{step.title}": every must list symbols or vectors, each once, not {step.every!r}')


def _check_single_values(theorem: "Theorem") -> None:
    """A hint for one value, such as x(0), is an equation."""
    for key, value in theorem.model.items():
        if isinstance(key, AppliedUndef | Indexed):
            if not isinstance(value, Expr) or isinstance(value, Lambda):
                raise MalformedClaim(
                    f'in "{theorem.title}": model must put a number or a vector for {key}, not {value}'
                )
            check_statements(theorem.title, [Eq(key, value, evaluate=False)])


@dataclass(frozen=True)
class Theorem:
    """`show`, one statement or several, follows from all of `assume`. Their free symbols are its constants.

    `model` suggests values for some constants and functions that meet the assumptions or, in a false variant, that
    refute it. It is a hint, which is checked. A function or a predicate gets a `Lambda` or one value; a measure gets
    multiples of `dirac`, in a `Lambda` if it is a family; a vector gets multiples of `unit_vector`. A key may also be
    `dimension`, or a single value such as x(0).
    """

    assume: Sequence[Boolean]
    show: Any
    _: KW_ONLY
    title: str = "The theorem"
    model: Mapping[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _freeze(self, "assume", "show")
        check_statements(self.title, [*self.assume, *self.show])
        _freeze_mapping(self, "model")
        _check_single_values(self)
        if not self.show:
            raise MalformedClaim(f'in "{self.title}": show is empty, so there is nothing to derive')


@dataclass(frozen=True)
class Have(General):
    """The statement follows from what is known so far or, with `by`, from those facts alone.

    `induction` is an integer that the statement's `Every` binds. `witness` gives values for its `Some`.
    """

    title: str
    statement: Boolean
    _: KW_ONLY
    induction: Symbol | None = None
    by: Sequence[Any] = ()
    witness: Sequence[Any] = ()

    def __post_init__(self) -> None:
        _freeze(self, "by")
        object.__setattr__(self, "witness", tuple(sympify(value, strict=True) for value in listed(self.witness)))
        check_statements(self.title, [self.statement])
        for fact in self.by:
            if not (isinstance(fact, Boolean) or is_dataclass(fact)):
                raise MalformedClaim(f'in "{self.title}": by must list assumptions and steps themselves, not {fact!r}')
        values = (value for fact in self.by if isinstance(fact, Specialised) for value in fact.values)
        check_expressions(self.title, [*self.witness, *values])
        if not isinstance(self.induction, Symbol | None):
            raise MalformedClaim(
                f'in "{self.title}": induction must be the symbol of the index, not {self.induction!r}'
            )


@dataclass(frozen=True)
class Obtain(Have):
    """A `Some` follows from what is known, and its bound symbols now name such values. They must be new."""


@dataclass(frozen=True)
class Apply(General):
    """Another claim's `show` becomes known, once its `assume` is derived here.

    `where` maps its constants and functions to ours, all at once. The others keep their names. It is applied for
    `every` value of some symbols of `where`, at which all of `when` holds.
    """

    title: str
    claim_id: str
    where: Mapping[Any, Any] = field(default_factory=dict)
    _: KW_ONLY
    every: Sequence[Symbol] = ()
    when: Sequence[Boolean] = ()

    def __post_init__(self) -> None:
        _freeze_range(self)
        if not isinstance(self.claim_id, str):
            raise MalformedClaim(f'in "{self.title}": the id of a claim must come second, not {self.claim_id!r:.60}')
        _freeze_mapping(self, "where")


@dataclass(frozen=True)
class Cited(General):
    """A classical theorem, taken on trust. Its statement, if it has one, becomes known.

    Without `where` the statement is in our own symbols, so `every` and `when` become part of it.
    """

    title: str
    statement: Boolean | None = None
    _: KW_ONLY
    source: str = ""
    where: Mapping[Any, Any] = field(default_factory=dict)
    every: Sequence[Symbol] = ()
    when: Sequence[Boolean] = ()

    def __post_init__(self) -> None:
        _freeze_range(self)
        check_statements(self.title, [] if self.statement is None else [self.statement])
        _freeze_mapping(self, "where")
        if not isinstance(self.source, str):
            raise MalformedClaim(f'in "{self.title}": source must be text, not {self.source!r}')
        if self.statement is not None and not self.where and (self.every or self.when):
            whole = (
                Every(self.every, self.statement, self.when)
                if self.every
                else Implies(And(*self.when, evaluate=False), self.statement, evaluate=False)
            )
            check_statements(self.title, [whole])
            for name, value in (("statement", whole), ("every", ()), ("when", ())):
                object.__setattr__(self, name, value)

    def at(self, where: Mapping[Any, Any], *, every: Sequence[Symbol] = (), when: Sequence[Boolean] = ()) -> "Cited":
        """The citation with our expressions and functions for its constants and functions, as in `Apply`."""
        return replace(self, where=where, every=every, when=when)


def mentioned(step: object) -> list[Any]:
    """The expressions of a step whose free symbols are constants of the theorem."""
    found = []
    if isinstance(step, Apply | Cited):
        values = (value for value in step.where.values() if isinstance(value, Basic))
        found.append(Basic.__new__(Every, Tuple(*step.every), Tuple(*values), Tuple(*step.when)))
    if isinstance(step, Have) or (isinstance(step, Cited) and step.statement is not None and not step.where):
        found.append(step.statement)
    return found
