"""Exact numbers, and the comparisons of them on which it depends whether two transforms overlap."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from math import prod

import sympy as sp
from flint import acb
from sympy import Expr, S

from checks.applying.functions.in_arb import enclose
from checks.kernel.table import row_of
from checks.sympy_functions import FUNCTIONS

Analytic = Callable[[acb], acb]

_UNKNOWN = acb("nan")

_OPERATIONS: dict[type, Callable[..., acb]] = {
    sp.Add: lambda *terms: sum(terms, acb(0)),
    sp.Mul: lambda *factors: prod(factors, start=acb(1)),
    sp.Pow: partial(acb.pow, analytic=True),
}


class OutOfReach(Exception):
    """A method does not apply. That says nothing of the seminorm."""


def analytic(expression: Expr) -> Analytic:
    """The expression as a function of a complex ball, which stands for its one variable."""
    if expression.is_Symbol:
        return lambda z: z
    if expression.is_number and not expression.has(S.ImaginaryUnit):
        constant = acb(enclose(expression, {}))
        return lambda _: constant
    if expression is S.ImaginaryUnit:
        return lambda _: acb(0, 1)
    if expression.is_Pow and expression.exp.is_Integer:
        base, count = analytic(expression.base), int(expression.exp)
        # A power of a wide ball may hold 0 where the ball does not, so the division comes first.
        return (lambda z: base(z) ** count) if count > 0 else (lambda z: (1 / base(z)) ** -count)
    function = _OPERATIONS.get(expression.func) or _continuation(expression.func)
    arguments = list(map(analytic, expression.args))
    return lambda z: _if_finite(function, [argument(z) for argument in arguments])


def _continuation(function: type) -> Analytic:
    """A ball that may touch a branch cut gives no value, so a finite value shows the function to be analytic there."""
    row = row_of(FUNCTIONS[function]) if function in FUNCTIONS else None
    # The continuation of one with a kink is not what SymPy means by it at a complex number.
    if row is None or row.interior or not (holomorphic := row.holomorphic):
        raise OutOfReach
    return lambda z: holomorphic(z, True)


def _if_finite(function: Callable[..., acb], arguments: list[acb]) -> acb:
    return function(*arguments) if all(argument.is_finite() for argument in arguments) else _UNKNOWN


def ball(number: Expr) -> acb:
    """An enclosure of a complex number."""
    value = analytic(number)(_UNKNOWN)
    if not value.is_finite():
        raise OutOfReach
    return value


def is_zero(number: Expr) -> bool:
    """Whether the number is 0. It takes Arb to say no and SymPy to say yes."""
    if number.is_Rational:
        return bool(number == 0)
    if not ball(number).contains(0):
        return False
    if number.expand() == 0 or sp.simplify(number) == 0:
        return True
    raise OutOfReach


def sign(number: Expr) -> int:
    """The sign of a real number."""
    return 0 if is_zero(number) else 1 if ball(number).real > 0 else -1


def representatives(numbers: Iterable[Expr]) -> dict[Expr, Expr]:
    """One spelling for each value among some real numbers, as for log(4) and 2·log(2)."""
    chosen: dict[Expr, Expr] = {}
    neighbours: dict[float, list[Expr]] = defaultdict(list)
    for number in sorted(set(numbers), key=lambda number: (not number.is_Rational, sp.default_sort_key(number))):
        value = ball(number).real
        if float(value.lower()) != float(value.upper()):
            raise OutOfReach
        near = neighbours[float(value)]
        chosen[number] = next((known for known in near if is_zero(known - number)), number)
        near.append(chosen[number])
    return chosen
