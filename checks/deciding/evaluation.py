"""The value of an expression and the truth of a condition at one point: in rationals if possible, else in Arb."""

from collections.abc import Mapping
from math import prod
from typing import Any, TypeAlias

import sympy as sp
from flint import arb, ctx, fmpq
from sympy import Expr
from sympy.logic.boolalg import Boolean

from checks.deciding import balls
from checks.deciding.arithmetic import (
    FUNCTIONS,
    LARGEST_EXACT_ARGUMENT,
    Value,
    applied,
    is_whole,
    real_root,
    sign_of,
    sum_of_powers,
)
from checks.deciding.domain import requirement
from checks.deciding.logic import ANY_SIGN, ZERO, AllOf, Condition, Sign, Signs, from_sympy
from checks.deciding.old_budget import attempt
from theorems.proof.statements import as_typed
from theorems.symbolic.vectors import Inner, Norm, Vector, coefficients, in_coordinates, is_vector

Point: TypeAlias = Mapping[Expr, Any]
"""A `Value` or a SymPy number for each symbol, and a tuple of SymPy numbers for each vector."""

PRECISIONS = (192, 1536, 8192)

_JUMPING = (sp.sign, sp.Heaviside, sp.floor, sp.ceiling)
_FAST_GROWING = (sp.Pow, sp.exp, sp.gamma, sp.loggamma, sp.factorial, sp.binomial, sp.RisingFactorial, sp.harmonic)


class Undefined(Exception):
    """The expression certainly has no real value at the point."""


class Unsure(Exception):
    """The value could not be enclosed."""


def as_sympy(value: Any) -> Expr:
    """An exact value as a SymPy number."""
    if isinstance(value, arb):
        raise Unsure
    return sp.Rational(int(value.p), int(value.q)) if isinstance(value, fmpq) else value


def unsimplified(statement: Boolean) -> Condition:
    """The statement as a condition in which nothing has cancelled, so that it is undefined where the statement is."""

    def relation(left: Expr, right: Expr, allowed: Signs) -> Sign:
        difference = sp.Add(left, sp.Mul(-1, right, evaluate=False), evaluate=False)
        return Sign(Norm(difference) ** 2 if is_vector(difference) else difference, allowed)

    return from_sympy(statement, relation)


class Evaluation:
    """Values at one point. If `thorough`, SymPy is asked whether a ball about zero is exactly zero."""

    most_terms = 200
    seconds_for_exactness = 0.5

    def __init__(self, point: Point, *, thorough: bool = False) -> None:
        self.point = point
        self.thorough = thorough
        self.undefined_part: Expr | None = None
        self.used_balls = False
        self._values: dict[Expr, Value] = {}
        self._exactness: dict[tuple[Expr, fmpq], bool] = {}

    def settled(self, condition: Condition) -> bool | None:
        """The truth of the condition, with as much precision as it takes."""
        thorough = self.thorough
        # SymPy is asked last, since more digits cost far less.
        for bits, self.thorough in [*((bits, False) for bits in PRECISIONS), *[(PRECISIONS[0], True)] * thorough]:
            self._values.clear()
            with ctx.workprec(bits):
                if (truth := self.truth(condition)) is not None:
                    break
        self.thorough = thorough
        return truth

    def truth(self, condition: Condition) -> bool | None:
        """Whether the condition is defined and true, or None if that is not settled."""
        if isinstance(condition, Sign):
            try:
                return self._compares(condition)
            except Undefined:
                return False
            except Unsure:
                return None
        decisive = not isinstance(condition, AllOf)
        unsure = False
        for part in condition.parts:
            if (truth := self.truth(part)) is decisive:
                return decisive
            unsure |= truth is None
        return None if unsure else not decisive

    def _compares(self, sign: Sign) -> bool:
        possible = self.signs(sign.expression)
        if possible <= sign.allowed or not possible & sign.allowed:
            return possible <= sign.allowed
        raise Unsure

    def signs(self, expression: Expr) -> Signs:
        """The signs that the value may have."""
        value = self.value(expression)
        if isinstance(value, fmpq):
            return frozenset({sign_of(value)})
        self.used_balls = True
        possible = ANY_SIGN - {sign for sign, out in ((-1, value >= 0), (0, value != 0), (1, value <= 0)) if out}
        return ZERO if possible > ZERO and self._is_exactly(expression, fmpq(0)) else possible

    def value(self, expression: Expr) -> Value:
        """Raises Undefined or Unsure if there is none to give."""
        if (known := self._values.get(expression)) is None:
            known = self._values[expression] = self._computed(expression)
        return known

    def exactly(self, expression: Expr) -> Expr:
        """The value as a SymPy number."""
        value = self.value(expression)
        if isinstance(value, fmpq):
            return as_sympy(value)
        if expression in self.point:
            return as_sympy(self.point[expression])
        if not expression.args or isinstance(expression, sp.CRootOf):
            return expression
        if isinstance(expression, sp.Piecewise):
            return self.exactly(self._chosen_piece(expression))
        if isinstance(expression, Inner | Norm):
            return self.exactly(self._in_coordinates(expression))
        if expression.func not in FUNCTIONS:
            return self._operator_exactly(expression)
        arguments = list(map(self.exactly, expression.args))
        # SymPy would multiply out 2**(10**30) or 3**(1 + 1/10**30), and could not be stopped.
        growth = arguments[-1].as_coeff_Mul()[0] if arguments[-1].has(sp.log) or expression.is_Pow else sp.S.One
        is_modest = growth.q < LARGEST_EXACT_ARGUMENT and abs(self.value(expression.args[-1])) < LARGEST_EXACT_ARGUMENT
        if isinstance(expression, _FAST_GROWING) and not is_modest:
            raise Unsure
        return expression.func(*arguments)

    def _operator_exactly(self, expression: Expr) -> Expr:
        raise Unsure

    def _is_exactly(self, expression: Expr, number: fmpq) -> bool:
        def is_zero() -> bool:
            difference = self.exactly(expression) - as_sympy(number)
            forms = (sp.expand, sp.simplify, lambda form: sp.simplify(form.rewrite(sp.exp)))
            return difference == 0 or any(simplified(difference) == 0 for simplified in forms)

        if self.thorough and (expression, number) not in self._exactness:
            self._exactness[expression, number] = bool(attempt(self.seconds_for_exactness, is_zero))
        return self.thorough and self._exactness[expression, number]

    def _computed(self, expression: Expr) -> Value:
        if expression.is_Rational:
            return fmpq(expression.p, expression.q)
        if (given := self.point.get(expression)) is not None:
            return self.value(given) if isinstance(given, Expr) else given
        if isinstance(expression, sp.Indexed):
            entry = expression.base[tuple(map(self.exactly, expression.indices))]
            return self.value(entry) if entry in self.point else self._operator(entry)
        if expression.is_Atom or isinstance(expression, sp.CRootOf):
            return self._constant(expression)
        if isinstance(expression, sp.Piecewise):
            return self.value(self._chosen_piece(expression))
        if isinstance(expression, Inner | Norm):
            return self.value(self._in_coordinates(expression))
        if expression.func in FUNCTIONS:
            return self._applied(expression)
        if isinstance(expression, sp.Sum | sp.Product) and not expression.limits[-1].has(sp.oo, -sp.oo):
            return self._term_by_term(expression)
        return self._operator(expression)

    def _operator(self, expression: Expr) -> Value:
        raise Unsure

    def _constant(self, atom: Expr) -> Value:
        if atom.is_Float:
            return self.value(as_typed(atom))
        if atom in (sp.oo, -sp.oo):
            return arb("inf") * int(sp.sign(atom))
        if atom in (sp.zoo, sp.nan):
            self.undefined_part = atom
            raise Undefined
        if atom in balls.CONSTANTS:
            return balls.CONSTANTS[atom]()
        if isinstance(atom, sp.CRootOf) and atom.is_real:
            return real_root(atom)
        raise Unsure

    def _arguments(self, expression: Expr) -> list[Value]:
        values, unsure = [], False
        for argument in expression.args:
            # A later argument may be undefined, which settles more than an unsure one does.
            try:
                values.append(self.value(argument))
            except Unsure:
                unsure = True
        if unsure:
            raise Unsure
        return values

    def _applied(self, expression: Expr) -> Value:
        arguments = self._arguments(expression)
        value = applied(expression.func, arguments)
        straddles_a_jump = isinstance(value, arb) and isinstance(expression, _JUMPING)
        if value is not None and not straddles_a_jump:
            return value
        sharpened = list(map(self._sharpened, expression.args, arguments))
        if (value := applied(expression.func, sharpened)) is not None:
            return value
        if self.truth(requirement(expression.func, expression.args)) is False:
            self.undefined_part = expression
            raise Undefined
        raise Unsure

    def _sharpened(self, expression: Expr, value: Value) -> Value:
        """The integer that a ball stands for, if it does: poles, jumps and the edges of domains lie on integers."""
        whole = value.unique_fmpz() if isinstance(value, arb) else None
        if whole is not None and (value.is_exact() or self._is_exactly(expression, fmpq(whole))):
            return fmpq(whole)
        return value

    def _chosen_piece(self, pieces: sp.Piecewise) -> Expr:
        for piece, condition in pieces.args:
            before = self.undefined_part
            applies = self.truth(unsimplified(condition))
            if applies is None or self.undefined_part is not before:
                raise Unsure
            if applies:
                return piece
        self.undefined_part = pieces
        raise Undefined

    def _in_coordinates(self, expression: Inner | Norm) -> Expr:
        if not expression.atoms(Vector) <= self.point.keys():
            raise Unsure
        for side in expression.args:
            # A factor must be defined even if its vector is zero.
            for factor in coefficients(side).values():
                self.value(factor)
        return in_coordinates(expression, self.point)

    def _term_by_term(self, expression: sp.Sum | sp.Product) -> Value:
        *inner, (index, first, last) = expression.limits
        term = expression.func(expression.function, *inner) if inner else expression.function
        first, last = self.value(first), self.value(last)
        # A range that runs backwards is empty to some authors, and negated by SymPy.
        if not (is_whole(first) and is_whole(last) and first - 1 <= last):
            raise Unsure
        if last - first >= self.most_terms and (ball := self._sum_of_powers(expression, first, last)) is not None:
            return ball
        if last - first >= self.most_terms:
            return self._operator(expression)
        terms = []
        for position in range(int(first), int(last) + 1):
            there = type(self)({**self.point, index: fmpq(position)})
            try:
                terms.append(there.value(term))
            finally:
                self.undefined_part = there.undefined_part or self.undefined_part
        return sum(terms, fmpq(0)) if isinstance(expression, sp.Sum) else prod(terms, start=fmpq(1))

    def _sum_of_powers(self, series: sp.Sum | sp.Product, first: fmpq, last: fmpq) -> arb | None:
        """Σ c·(a·i + b)^p, however long."""
        index = series.limits[-1][0]
        factor, power = series.function.as_independent(index, as_Add=False)
        base, exponent = power.as_base_exp()
        line = base.as_poly(index)
        if series.func is not sp.Sum or len(series.limits) > 1 or exponent.has(index) or not line or line.degree() != 1:
            return None
        slope, offset, order = (arb(self.value(part)) for part in (*line.all_coeffs(), -exponent))
        start, stop = first + offset / slope, last + offset / slope
        if slope > 0 and start > 0 and order > 0 and (total := sum_of_powers(start, stop, order)).is_finite():
            return self.value(factor) * slope**-order * total
        return None
