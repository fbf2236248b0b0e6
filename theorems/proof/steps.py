"""The kinds of step. Each holds a SymPy statement and says what its symbols range over; none holds a verdict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from sympy import Abs, Eq, Expr, Integer, Le, Or, Symbol, nan, oo, sympify
from sympy.logic.boolalg import Boolean

from theorems.proof.derivation import Apply, Cited, Have
from theorems.proof.rounding import computed
from theorems.proof.statements import MalformedClaim, check_expressions, check_statements

if TYPE_CHECKING:
    import numpy as np
    from hypothesis.strategies import SearchStrategy
    from numpy.typing import ArrayLike

Instance: TypeAlias = Mapping[Any, Any]
"""A value for each symbol of a statement.

A value is an int, a `Fraction`, a SymPy expression or an Arb ball. Arrays, lists and matrices of them broadcast,
and the statement must hold entry by entry. A key that is a string is a label, shown only in a counterexample.
"""


@dataclass(frozen=True)
class _Quantified:
    title: str
    statement: Boolean
    given: Sequence[Boolean] = ()

    def __post_init__(self) -> None:
        given = tuple(self.given) if isinstance(self.given, Iterable) else (self.given,)
        object.__setattr__(self, "given", given)
        check_statements(self.title, [self.statement, *given])


@dataclass(frozen=True)
class ForAll(_Quantified):
    """The statement is defined and true for all values of its symbols at which everything in `given` holds.

    Symbols range over the reals, unless their SymPy assumptions narrow them.
    """


@dataclass(frozen=True)
class Exists(_Quantified):
    """Some values of the symbols satisfy `given` and the statement. Only a proof that none do refutes this."""


@dataclass(frozen=True, kw_only=True)
class Induction(_Quantified):
    """The statement holds for every integer `on` from `start`, of sequences written as SymPy `Function`s.

    Everything in `given` holds at every such index.
    """

    on: Symbol
    start: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.on, Symbol):
            raise MalformedClaim(f'in "{self.title}": on must be the symbol of the index, not {self.on!r}')
        if not isinstance(self.start, int | Integer):
            raise MalformedClaim(f'in "{self.title}": start must be an integer, not {self.start!r}')
        check_expressions(self.title, [self.statement, *self.given, self.on])


@dataclass(frozen=True)
class _Measured:
    title: str
    statement: Boolean

    def __post_init__(self) -> None:
        check_statements(self.title, [self.statement])


@dataclass(frozen=True)
class ForEach(_Measured):
    """The statement holds, without rounding, for each instance that `among()` yields. Floats are refused.

    Symbols that an instance leaves or brings in are universal, so an instance can be an identity of polynomials.
    The first line of `among`'s docstring tells a reader what the instances are.
    """

    among: Callable[[], Iterable[Instance]]


@dataclass(frozen=True)
class ForRandom(_Measured):
    """The statement holds for the instance that `measure` makes of each of `examples` and of `count` drawn `cases`.

    Floats are read as the exact numbers they are. The first line of `measure`'s docstring says what is measured.
    """

    _: KW_ONLY
    cases: "SearchStrategy[Any]"
    measure: Callable[[Any], Instance]
    examples: Sequence[Any] = ()
    count: int = 40


@dataclass(frozen=True)
class Agrees:
    """Vectorised float code is within an allowed error of a formula, one case at a time and on all of them at once.

    `over` gives a strategy for each argument in order, or one strategy of tuples for a tuple of arguments.
    `within` is the absolute error allowed, as an expression in the arguments. `examples` are tuples of arguments.
    """

    title: str
    implementation: "Callable[..., ArrayLike]"
    formula: Expr
    _: KW_ONLY
    over: Mapping[Any, "SearchStrategy[Any]"]
    within: Expr
    examples: Sequence[tuple[float, ...]] = ()
    count: int = 100

    def __post_init__(self) -> None:
        check_expressions(self.title, [sympify(self.formula), sympify(self.within)])

    @property
    def agreement(self) -> Boolean:
        """The statement that it makes of the computed value."""
        # No float is close to an infinite value.
        finite = self.formula.xreplace({oo: nan}) if self.formula.has(oo) else self.formula
        close = Le(Abs(computed - finite, evaluate=False), self.within, evaluate=False)
        return Or(Eq(computed, self.formula, evaluate=False), close) if self.formula.has(oo) else close


@dataclass(frozen=True, kw_only=True)
class Expectation(_Measured):
    """The statement holds when `mean` is the expectation of what `draw(rng, count)` returns `count` copies of.

    The copies must be independent and lie `between` two bounds known beforehand, which gives a rigorous confidence
    interval. One wider than ±`resolution` is no evidence. `where()` gives the values of the other symbols.
    The first line of `draw`'s docstring says what is drawn.
    """

    mean: Symbol
    draw: "Callable[[np.random.Generator, int], ArrayLike]"
    between: tuple[float, float]
    draws: int
    resolution: float
    where: Callable[[], Instance] = dict


Step: TypeAlias = ForAll | Exists | Induction | ForEach | ForRandom | Agrees | Expectation | Cited | Have | Apply
