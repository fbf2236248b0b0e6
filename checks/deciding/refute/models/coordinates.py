"""Terms in coordinates: a vector becomes a tuple of numbers, and a gradient or an integral over masses a formula."""

from collections.abc import Sequence
from itertools import count
from typing import TypeAlias

from checks.deciding.refute.models.slopes import slope
from checks.deciding.solving import simplified
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import TESTS, TRUE, all_of, any_of, choice, compared, equal, every, negation
from checks.kernel.models import DIMENSION, VOLUME
from checks.kernel.table import absolute, row_of, sqrt
from checks.kernel.terms import (
    FORMULA,
    INTEGER,
    ONE,
    ORIGIN,
    REAL,
    UNDEFINED,
    VECTOR,
    ZERO,
    OutOfReach,
    Term,
    Unknown,
    bind,
    instance,
    node,
    number,
    product,
    replaced,
    total,
    variable,
)

Numbers: TypeAlias = tuple[Term, ...]
"""The coordinates of a vector; or one number, or one formula."""
Masses: TypeAlias = Sequence[tuple[Term, Numbers]]

UNSETTLED = node("call", data=Unknown("unsettled", FORMULA, ()))
"""Stands for a formula that floats say nothing of."""

FAR = number(10**14)

_names = count()


def axis(position: int) -> Term:
    return node("axis", data=position + 1)


def subscript(position: int) -> str:
    return str(position + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def vector(numbers: Numbers) -> Term:
    return total(*(each * axis(position) for position, each in enumerate(numbers)))


def unpacked(binder: Term) -> tuple[Term, Term]:
    """The body in a variable that no other term holds."""
    bound = variable(f"\N{NULL}bound {next(_names):09}", binder.data.sort)
    return bound, instance(binder, bound)


class Coordinates:
    """In a space of some dimension. A subclass gives constants, functions and measures a meaning."""

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self._known: dict[Term, Numbers] = {}
        self._components: dict[Term, Term] = {}

    def constant(self, x: Term) -> Numbers | None:
        return None

    def formula(self, function: Unknown) -> tuple[Numbers, Numbers] | None:
        """Its parameters and its value."""
        return None

    def masses(self, measure: str, arguments: Numbers) -> Masses:
        raise OutOfReach("the measure has no masses")

    def call(self, function: Unknown, arguments: Numbers) -> Term:
        """Of a function that has no formula."""
        return node("call", *(simplified(x) if x.args else x for x in arguments), data=function)

    def of(self, term: Term) -> Numbers:
        if term not in self._known:
            try:
                numbers = self._computed(term)
            except OutOfReach:
                if term.sort != FORMULA:
                    raise
                numbers = (UNSETTLED,)
            self._known[term] = numbers
        return self._known[term]

    def one(self, term: Term) -> Term:
        return self.of(term)[0]

    def flat(self, terms: Sequence[Term]) -> Numbers:
        return tuple(each for term in terms for each in self.of(term))

    def at(self, body: Numbers, parameters: Numbers, arguments: Numbers) -> Numbers:
        if len(parameters) != len(arguments):
            raise OutOfReach("a function takes both a number and a vector in one place")
        values = dict(zip(parameters, arguments, strict=True))
        return self.flat([replaced(each, values) for each in body])

    def in_space(self, term: Term) -> Term:
        """With ⟨x, e⟩ for each coordinate of a vector x."""
        return replaced(term, {x: self._components[x] for x in term.free if x in self._components})

    def components(self, x: Term) -> Numbers:
        """Variables for the coordinates of a variable."""
        if x.sort != VECTOR:
            return (x,)
        names = tuple(variable(f"{x.data[0]}\N{NULL}[{position}]") for position in range(self.dimension))
        self._components |= {name: node("inner", x, axis(position)) for position, name in enumerate(names)}
        return names

    def _computed(self, term: Term) -> Numbers:
        op = term.op
        if op == "variable":
            return self.constant(term) or self.components(term)
        if op in ("origin", "axis"):
            return tuple(ONE if term.data == position + 1 else ZERO for position in range(self.dimension))
        if term is DIMENSION:
            return (number(self.dimension),)
        if op == "call":
            return self._call(term)
        if term is UNDEFINED or op in ("number", "root", "infinity"):
            return (term,)
        if term.sort == FORMULA:
            return (self._statement(term),)
        if op in ("add", "multiply", "if", "inner", "norm", "apply"):
            return self._operation(term)
        return self._operator(term)

    def _call(self, call: Term) -> Numbers:
        arguments = self.flat(call.args)
        if (formula := self.formula(call.data.base)) is None:
            if call.sort == VECTOR or len(arguments) != len(call.args):
                raise OutOfReach("the function has no formula")
            return (self.call(call.data, arguments),)
        parameters, body = formula
        for x, order in zip(parameters, call.data.partials, strict=False):
            for _ in range(order):
                body = tuple(slope(each, x) for each in body)
        return self.at(body, parameters, arguments)

    def _statement(self, formula: Term) -> Term:
        op = formula.op
        if op in ("and", "or"):
            return (all_of if op == "and" else any_of)(*self.flat(formula.args))
        if op == "not":
            return negation(self.one(formula.args[0]))
        if op in TESTS:
            pairs = zip(*map(self.of, formula.args), strict=True)
            return (any_of if op == "!=" else all_of)(*(compared(op, *pair) for pair in pairs))
        if op == "every":
            bound, body = unpacked(formula)
            body = self.one(body)
            for x in reversed(self.components(bound)):
                body = every(x, body)
            return body
        if op == "tends" and formula.data.measure == VOLUME:
            # The kernel can show it of no other integrand.
            x, body = unpacked(formula)
            return self.one(every(x, equal(body, ORIGIN if body.sort == VECTOR else ZERO)))
        if op == "tends" and formula.data.kind == "measured":
            self.masses(formula.data.measure, self.flat(formula.args[1:]))
            return TRUE
        is_regular = op == "tends" and formula.data.kind in ("gradient", "derivative")
        return TRUE if is_regular or op == "smooth" else UNSETTLED

    def _operation(self, term: Term) -> Numbers:
        op = term.op
        if op == "if" and not (condition := self.one(term.args[0])).args and condition is not UNSETTLED:
            return self.of(term.args[1 if condition is TRUE else 2])
        if is_applied(term, "power") and term.args[0].op == "norm" and term.args[1] is number(2):
            return (total(*(self.one(each**2) for each in self.of(term.args[0].args[0]))),)
        args = list(map(self.of, term.args))
        if op == "if":
            return tuple(choice(args[0][0], *pair) for pair in zip(args[1], args[2], strict=True))
        if op == "add":
            return tuple(total(*column) for column in zip(*args, strict=True))
        if op == "multiply":
            size = max(map(len, args))
            return tuple(product(*(each[position % len(each)] for each in args)) for position in range(size))
        if op == "inner":
            return (total(*map(product, *args)),)
        if op == "norm":
            if self.dimension == 1:
                return (self.one(absolute(args[0][0])),)
            return (self.one(sqrt(total(*(each**2 for each in args[0])))),)
        return (_applied(term.data, [each for (each,) in args]),)

    def _operator(self, term: Term) -> Numbers:
        bound, body = unpacked(term)
        names, values, ends = self.components(bound), self.of(body), self.flat(term.args[1:])
        if term.op in ("gradient", "derivative"):
            return self.at(tuple(slope(values[0], x) for x in names), names, ends)
        if term.data.measure == VOLUME:
            return (ZERO,) * len(values)
        if term.op == "limit":
            # Only as a guess, which is right for what is constant near the place.
            place = FAR * ends[0].data if ends[0].sort > REAL else ends[0] + (term.data.side or 1) / FAR
            return self.at(values, names, (place,))
        if term.op == "measured":
            masses = self.masses(term.data.measure, ends)
            terms = [[self.one(absolute(w)) * each for each in self.at(values, names, point)] for w, point in masses]
            return tuple(total(*column) for column in zip(*terms, strict=True))
        if any(end.sort > REAL for end in ends):
            raise OutOfReach("floats do not reach infinity")
        is_zero = [each is ZERO and term.op != "product" for each in values]
        return tuple(
            ZERO if zero else bind(term.op, bound, each, *ends) for each, zero in zip(values, is_zero, strict=True)
        )


def _applied(function: str, arguments: list[Term]) -> Term:
    exact = row_of(function).exact
    is_definite = all(each.op == "number" for each in arguments)
    if exact and is_definite and (value := exact(*(each.data for each in arguments))) is not None:
        return number(value)
    if function == "floor" and arguments[0].sort == INTEGER:
        return arguments[0]
    if function == "power" and (arguments[0] is ONE or arguments[1] is ONE):
        return arguments[0]
    return node("apply", *arguments, data=function)
