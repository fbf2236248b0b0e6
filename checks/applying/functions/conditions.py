"""What the kernel's table asks of each function's argument, as comparisons of parts of a formula with 0."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import sympy as sp
from flint import fmpq
from sympy import Expr

from checks.applying.functions.in_arb import term_of
from checks.kernel.evaluation import Evaluation
from checks.kernel.formulas import TRUE, conjuncts
from checks.kernel.table import row_of
from checks.kernel.terms import Term, variable
from checks.sympy_functions import FUNCTIONS

Relation = Literal["!=", ">", ">="]

_ARGUMENT = variable("the argument")
_RELATIONS: dict[str, Relation] = {"<": ">", "<=": ">=", "!=": "!="}
_IN_WORDS = {">": "to be positive", ">=": "to be at least 0", "!=": "not to be 0"}
_OPERATIONS = {"add": sp.Add, "multiply": sp.Mul, "power": sp.Pow}


class Condition(NamedTuple):
    """`subject`, a part of a formula as written, must stand in that relation to 0 for the sake of an operation."""

    subject: Expr
    relation: Relation
    operation: str

    @property
    def fault(self) -> str:
        text = str(self.subject.doit())
        return f"{self.operation} needs {text if len(text) <= 60 else text[:59] + '…'} {_IN_WORDS[self.relation]}"


def conditions(written: Expr) -> Iterator[Condition]:
    """Those of a formula's domain. Inner parts come first, so that each subject is known to be defined."""
    for part in sp.postorder_traversal(written):
        if part.is_Pow:
            yield from _of_power(*part.args)
        elif not (part.is_Atom or part.is_Add or part.is_Mul):
            name = FUNCTIONS[part.func]
            operation = "a logarithm, or a power with a variable exponent," if name == "log" else name
            # A maximum of many is one of two, repeated.
            domain = row_of(name).domain(*[_ARGUMENT] * len(part.args[:2]))
            yield from (Condition(*comparison, operation) for comparison in _comparisons(domain, part.args[0]))


def edges(call: Expr) -> list[Expr]:
    """What vanishes where a function is defined and not smooth, if its row says."""
    row = row_of(FUNCTIONS[call.func])
    interior = row.interior(_ARGUMENT) if row.interior else TRUE
    return [subject.doit() for subject, _ in _comparisons(interior, call.args[0])]


def _of_power(base: Expr, exponent: Expr) -> Iterator[Condition]:
    """A formula's exponents are constants, so the domain depends on the sign of the base alone."""
    domain = row_of("power").domain(_ARGUMENT, term_of(exponent))
    allows_negative, allows_zero = (Evaluation({_ARGUMENT: fmpq(sign)}).truth(domain) for sign in (-1, 0))
    if not allows_negative:
        operation = "a root or a fractional power" if allows_zero else "a negative fractional power"
        yield Condition(base, ">=" if allows_zero else ">", operation)
    elif not allows_zero:
        yield from (Condition(factor, "!=", "a division") for factor in _factors(base))


def _factors(written: Expr) -> Iterator[Expr]:
    """Parts that vanish where the whole does. They change sign there more often than it does, which shows the place."""
    if written.is_Mul:
        for factor in written.args:
            yield from _factors(factor)
    elif written.func is sp.Abs or (written.is_Pow and written.exp.is_positive):
        yield from _factors(written.args[0])
    else:
        yield written


def _comparisons(formula: Term, argument: Expr) -> Iterator[tuple[Expr, Relation]]:
    for comparison in conjuncts(formula):
        smaller, larger = comparison.args
        yield _written(larger - smaller, argument), _RELATIONS[comparison.op]


def _written(polynomial: Term, argument: Expr) -> Expr:
    if polynomial is _ARGUMENT:
        return argument
    if polynomial.op == "number":
        return sp.Rational(int(polynomial.data.p), int(polynomial.data.q))
    operation = _OPERATIONS[polynomial.data if polynomial.op == "apply" else polynomial.op]
    return operation(*(_written(part, argument) for part in polynomial.args), evaluate=False)
