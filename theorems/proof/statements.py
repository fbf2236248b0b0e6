"""Refusing the Python slips that would silently change what a statement says."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from sympy import Basic, Dummy, Eq, Float, Id, Indexed, IndexedBase, Lambda, Ne, Rational, Symbol, srepr
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from theorems.symbolic.logic import Binder, Measure, Property, Quantifier, Statement
from theorems.symbolic.vectors import check_is_vector, is_vector

FEWEST_DIGITS_OF_A_ROUNDED_FLOAT = 15
DEEPEST_NESTING = 100


class MalformedClaim(ValueError):
    """A claim or step cannot mean what its author wants. The message shows the fix."""


def as_typed(number: Float) -> Rational:
    """A short float as the decimal that was typed: 0.1 is 1/10."""
    return Rational(*_decimal(number).as_integer_ratio())


def is_rounded(number: Float) -> bool:
    """Whether a float has too many digits to have been typed."""
    digits = "".join(map(str, _decimal(number).as_tuple().digits)).strip("0")
    return len(digits) >= FEWEST_DIGITS_OF_A_ROUNDED_FLOAT


def check_title(title: object) -> None:
    """Refuse a title that is not text, as happens when it is left out."""
    if not isinstance(title, str) or not title.strip():
        raise MalformedClaim(f"a title in words must come first, not {title!r}")


def check_statements(title: str, statements: Sequence[Any]) -> None:
    """Refuse what is no statement about real numbers, or is not the statement that was meant."""
    check_title(title)
    with _blaming(title):
        for statement in statements:
            _check_is_statement(statement)
    check_expressions(title, statements)


def check_expressions(title: str, expressions: Iterable[Basic]) -> None:
    """Refuse rounded floats, vectors that are compared, and two symbols of one name."""
    check_title(title)
    named: dict[str, Basic] = {}
    with _blaming(title):
        for expression in expressions:
            _check_parts(expression, named)


@contextmanager
def _blaming(title: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise MalformedClaim(f'in "{title}": {error}') from None


def _check_is_statement(statement: object) -> None:
    if isinstance(statement, bool) or str(getattr(statement, "dtype", "")) == "bool":
        raise ValueError(
            f"got the Python bool {statement}. Python's == and != compare how expressions are written: "
            "write Eq(a, b) for a == b, and Ne(a, b) for a != b"
        )
    if isinstance(statement, BooleanFunction):
        for part in statement.args:
            _check_is_statement(part)
    elif isinstance(statement, Quantifier):
        for part in (statement.statement, *statement.when):
            _check_is_statement(part)
    elif not isinstance(statement, Relational | BooleanAtom | Statement):
        raise ValueError(f"{statement!r} is not a statement: write a relation, such as a <= b or Eq(a, b)")


def _check_parts(part: Basic, named: dict[str, Basic], depth: int = 0) -> None:
    if depth > DEEPEST_NESTING:
        raise ValueError(f"the statement is nested more than {DEEPEST_NESTING} deep")
    if isinstance(part, Float):
        _check_float(part)
    elif isinstance(part, Relational) and is_vector(part):
        _check_relation_of_vectors(part)
    elif isinstance(part, Property):
        _check_arguments(part)
    elif isinstance(part, Binder | Lambda):
        bound = {symbol.name: symbol for symbol in (part.bound if isinstance(part, Binder) else part.variables)}
        inside = named | bound
        for argument in part.args:
            _check_parts(argument, inside, depth + 1)
        named.update({name: symbol for name, symbol in inside.items() if name not in bound})
        return
    elif isinstance(part, AppliedUndef):
        _check_call(part, named)
    elif isinstance(part, Symbol | IndexedBase) and not isinstance(part, Dummy):
        _check_name(part, named)
        return
    for argument in part.args:
        _check_parts(argument, named, depth + 1)


def _check_relation_of_vectors(relation: Relational) -> None:
    if not isinstance(relation, Eq | Ne):
        raise ValueError(f"{relation} compares vectors: compare norm(...) or inner(...) instead")
    for side in relation.args:
        check_is_vector(side)


def _check_arguments(statement: Property) -> None:
    for parameter, argument in zip(statement.parameters, statement.args, strict=True):
        value = argument.expr if isinstance(argument, Lambda) else argument
        # SymPy gives every Lambda(x, x) a real symbol of its own.
        if isinstance(parameter, Measure) or value == 0 or argument is Id:
            continue
        if is_vector(value) != is_vector(parameter):
            raise ValueError(f"in {statement}, {value} must be a {'vector' if is_vector(parameter) else 'number'}")


def _check_name(symbol: Symbol | Indexed, named: dict[str, Basic]) -> None:
    if (namesake := named.setdefault(symbol.name, symbol)) != symbol:
        raise ValueError(
            f"two different symbols are named {symbol.name}: {srepr(namesake)} and {srepr(symbol)}. "
            "Make the symbol once and use it throughout"
        )


def _check_call(call: AppliedUndef, named: dict[str, Basic]) -> None:
    if named.setdefault(f"{call.name}(…)", call).func != call.func:
        raise ValueError(f"two different functions are named {call.name}. Make the function once and use it throughout")
    for argument in filter(is_vector, call.args):
        check_is_vector(argument)


def _check_float(number: Float) -> None:
    if is_rounded(number):
        raise ValueError(
            f"the float {_decimal(number)} has been rounded by Python. "
            f"Write the exact number, such as Rational(1, 3) for 1/3 or sqrt(2) for 2**0.5"
        )


def _decimal(number: Float) -> Decimal:
    # SymPy prints a double to 15 digits, which would hide the rounding in 0.1 + 0.2.
    is_double = Float(float(number)) == number
    return Decimal(repr(float(number)) if is_double else str(number))
