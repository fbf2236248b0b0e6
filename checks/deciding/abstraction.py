"""Turning conditions into polynomial ones, by giving each other function an unknown and some facts about it.

The true values always satisfy the facts, and a value that is undefined leaves its unknown free. So if the polynomial
conditions cannot hold, neither can the original ones; but a model of them is only a hint.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import sympy as sp
from flint import ctx
from sympy import Dummy, Expr

from checks.deciding import axioms, balls
from checks.deciding.evaluation import as_sympy
from checks.deciding.kinks import KINKED, opened
from checks.deciding.logic import (
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Condition,
    OutOfReach,
    all_of,
    assumed,
    at_most,
    below,
    equal,
    has_sign,
    implies,
    rewritten,
    signs_in,
)
from checks.deciding.unknowns import is_opaque, symbol_like

HIGHEST_ROOT = 12
BITS_OF_CONSTANTS = 80

_LIMIT_AND_STEEPEST_SLOPE = {sp.atan: (sp.pi / 2, 1), sp.tanh: (1, 1), sp.erf: (1, 2 / sp.sqrt(sp.pi))}


class Abstraction:
    def __init__(self) -> None:
        self._facts: list[tuple[int, Condition]] = []
        self._terms: dict[Any, Expr] = {}
        self._met: dict[Any, list[tuple[Expr, ...]]] = defaultdict(list)
        self._logarithms: dict[Expr, Expr] = {}
        self._exponentials: dict[Expr, Expr] = {}
        self._radicands: dict[Expr, tuple[Expr, int]] = {}

    def facts(self, strength: int) -> list[Condition]:
        return list(dict.fromkeys(fact for needed, fact in self._facts if needed <= strength))

    def condition(self, condition: Condition) -> Condition:
        polynomial = rewritten(condition, self.term)
        for sign in signs_in(polynomial):
            if sign.expression.is_Add and sign.expression.is_integer:
                self._know(axioms.integer(sign.expression))
        return polynomial

    def term(self, expression: Expr) -> Expr:
        """A rational function of the symbols and the unknowns that equals the expression wherever that is defined."""
        if expression.is_Rational:
            return expression
        key = expression.as_dummy() if isinstance(expression, sp.Sum | sp.Product | sp.Integral) else expression
        if key not in self._terms:
            self._terms[key] = self._translated(expression)
            if expression.is_number and not (expression.is_Add or expression.is_Mul):
                self._enclose(expression, self._terms[key])
        return self._terms[key]

    def _translated(self, expression: Expr) -> Expr:
        if expression.is_Add or expression.is_Mul:
            return expression.func(*map(self.term, expression.args))
        if expression.is_Symbol and not isinstance(expression, sp.Indexed):
            return self._symbol(expression)
        if is_opaque(expression):
            return self._symbol(symbol_like(expression))
        if isinstance(expression, KINKED):
            return self._kinked(expression)
        if expression.func in axioms.IN_OTHER_TERMS:
            return self.term(axioms.IN_OTHER_TERMS[expression.func](*expression.args))
        return self._transcendental(expression)

    def _transcendental(self, expression: Expr) -> Expr:
        if expression.is_Pow:
            return self._power(*expression.args)
        if expression == sp.E:
            return self._exp(sp.S.One)
        if expression.is_number and (expression.is_Atom or isinstance(expression, sp.zeta | sp.Si)):
            if balls.enclose(expression, {}).is_finite():
                return self._unknown(positive=expression.is_positive)
        elif expression.func in _LIMIT_AND_STEEPEST_SLOPE:
            return self._saturating(expression)
        elif isinstance(expression, sp.sin | sp.cos):
            return self._rotation(self._argument(expression.args[0]))[isinstance(expression, sp.cos)]
        elif translate := {sp.exp: self._exp, sp.log: self._log, sp.gamma: self._gamma, sp.floor: self._floor}.get(
            expression.func
        ):
            return translate(self._argument(expression.args[0]))
        raise OutOfReach(f"nothing is known of {expression}")

    def _know(self, facts: Iterable[tuple[int, Condition]]) -> None:
        self._facts.extend(facts)

    def _define(self, fact: Condition) -> None:
        self._facts.append((0, fact))

    def _meet(self, family: Any, member: tuple[Expr, ...], between: Callable[..., axioms.Facts]) -> bool:
        """Relate a new member of a family to each earlier one. False if it is not new."""
        if member in self._met[family]:
            return False
        for earlier in self._met[family]:
            self._know(between(*earlier, *member))
        self._met[family].append(member)
        return True

    def _symbol(self, symbol: Expr) -> Expr:
        self._define(assumed(symbol))
        if symbol.is_integer:
            self._know(axioms.integer(symbol))
        return symbol

    def _unknown(self, **known: bool | None) -> Expr:
        return self._symbol(Dummy(real=True, **{name: True for name, holds in known.items() if holds}))

    def _enclose(self, constant: Expr, term: Expr) -> None:
        with ctx.workprec(BITS_OF_CONSTANTS):
            ball = balls.enclose(constant, {})
            if ball.is_finite() and 2**-1000 < abs(ball) < 2**1000:
                low, high = (as_sympy(balls.midpoint(end)) for end in (ball.lower(), ball.upper()))
                self._define(all_of(at_most(low, term), at_most(term, high)))

    def _argument(self, expression: Expr) -> Expr:
        """A term that has a value everywhere, so that no fact about it can rule out a zero of its denominator."""
        term = self.term(expression)
        divisors = [part.base for part in sp.ordered(term.atoms(sp.Pow)) if part.exp < 0 and not part.base.is_positive]
        if not divisors:
            return term
        if ("quotient", term) not in self._terms:
            named = self._terms["quotient", term] = self._unknown()
            self._define(implies(all_of(*(has_sign(divisor, NONZERO) for divisor in divisors)), equal(named, term)))
        return self._terms["quotient", term]

    def _kinked(self, expression: Expr) -> Expr:
        kink, value = opened(expression), self._unknown()
        switch = self._argument(kink.switch)
        if switch.is_integer:
            self._know(axioms.integer(switch))
        for branch in dict.fromkeys(kink.branches.values()):
            if not branch.has(sp.nan, sp.zoo) or isinstance(branch, sp.Piecewise):
                signs = frozenset(sign for sign, other in kink.branches.items() if other == branch)
                self._define(implies(has_sign(switch, signs), equal(value, self._argument(branch))))
        return value

    def _floor(self, x: Expr) -> Expr:
        floor = self._unknown(integer=True)
        self._define(all_of(at_most(floor, x), below(x, floor + 1)))
        self._meet(sp.floor, (floor,), lambda first, second: axioms.integer(first - second))
        return floor

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_Integer:
            return self.term(base) ** exponent
        if exponent.is_Rational and exponent.q <= HIGHEST_ROOT:
            return self._root(self._argument(base), exponent.q) ** exponent.p
        b, e = self._argument(base), self._argument(exponent)
        size = self._exp(e * self._log(b))
        self._know(axioms.power(b, e, size))
        if b.is_positive:
            return size
        value = self._unknown()
        self._define(implies(has_sign(b, POSITIVE), equal(value, size)))
        self._define(implies(has_sign(b, NEGATIVE), equal(value, self._parity(e) * size)))
        self._define(implies(all_of(has_sign(b, ZERO), has_sign(e, POSITIVE)), equal(value, 0)))
        self._define(implies(has_sign(e, ZERO), equal(value, 1)))
        return value

    def _parity(self, exponent: Expr) -> Expr:
        """(−1)^exponent, where that is an integer."""
        if exponent.is_even or exponent.is_odd:
            return sp.Integer(1 if exponent.is_even else -1)
        shift, rest = exponent.as_coeff_Add()
        shift, rest = (shift, rest) if shift.is_Integer else (0, exponent)
        if ("parity", rest) not in self._terms:
            parity = self._terms["parity", rest] = self._unknown()
            self._define(equal(parity**2, 1))
        return (-1) ** (shift % 2) * self._terms["parity", rest]

    def _root(self, radicand: Expr, degree: int) -> Expr:
        if (radicand, degree) not in self._terms:
            root = self._terms[radicand, degree] = self._unknown(nonnegative=True, positive=radicand.is_positive)
            self._radicands[root] = radicand, degree
            self._define(implies(at_most(0, radicand), equal(root**degree, radicand)))
        return self._terms[radicand, degree]

    def _pair(self, t: Expr, value: Expr) -> None:
        if t != 0 and self._meet(sp.exp, (t, value), axioms.two_exponentials):
            self._know(axioms.exponential(t, value))

    def _exp(self, t: Expr) -> Expr:
        """As a product over the terms of t, so that exp(a + b) = exp(a)·exp(b) is plain algebra."""
        value = sp.Mul(*(self._exp_of_term(*term.as_coeff_Mul()) for term in sp.Add.make_args(t.expand()) if term != 0))
        self._pair(t, value)
        return value

    def _exp_of_term(self, factor: sp.Rational, monomial: Expr) -> Expr:
        if max(abs(factor.p), factor.q) > HIGHEST_ROOT:
            factor, monomial = sp.sign(factor), abs(factor) * monomial
        if monomial not in self._exponentials:
            value = self._exponentials[monomial] = self._unknown(positive=True)
            self._logarithms[value] = monomial
            self._pair(monomial, value)
            if monomial.is_number:
                self._enclose(sp.exp(monomial), value)
        whole = self._exponentials[monomial]
        return (whole if factor.q == 1 else self._root(whole, factor.q)) ** factor.p

    def _log(self, x: Expr) -> Expr:
        """log |x|, as a sum over the factors of x."""
        powers: dict[Expr, int] = defaultdict(int)
        for polynomial, direction in zip(sp.together(x).as_numer_denom(), (1, -1), strict=True):
            content, factors = sp.factor_list(polynomial)
            primes = sp.factorrat(abs(content), limit=100).items()
            for factor, power in [*factors, *((sp.Integer(prime), power) for prime, power in primes)]:
                powers[factor] += direction * power
        logarithms = {factor: self._log_of_factor(factor) for factor, power in powers.items() if power}
        total = sp.Add(*(powers[factor] * logarithm for factor, logarithm in logarithms.items()))
        sizes = (self._exp(logarithm) ** powers[factor] for factor, logarithm in logarithms.items())
        self._pair(total, sp.Mul(*sizes))
        return total

    def _log_of_factor(self, factor: Expr) -> Expr:
        if factor in self._radicands and factor.is_positive:
            radicand, degree = self._radicands[factor]
            return self._log(radicand) / degree
        if factor not in self._logarithms:
            logarithm = self._logarithms[factor] = self._unknown()
            size = self._exponentials[logarithm] = factor if factor.is_positive else self._unknown(positive=True)
            self._define(implies(has_sign(factor, POSITIVE), equal(size, factor)))
            self._define(implies(has_sign(factor, NEGATIVE), equal(size, -factor)))
            self._pair(logarithm, size)
            if factor.is_number:
                self._enclose(sp.log(factor), logarithm)
        return self._logarithms[factor]

    def _saturating(self, expression: Expr) -> Expr:
        limit, steepest = (self.term(sp.sympify(number)) for number in _LIMIT_AND_STEEPEST_SLOPE[expression.func])
        t = self._argument(expression.args[0])
        value = 1 - 2 / (self._exp(2 * t) + 1) if isinstance(expression, sp.tanh) else self._unknown()
        self._know(axioms.saturating(t, value, limit, steepest))
        if not isinstance(expression, sp.tanh):
            self._know(axioms.tail(t, value, limit, 3 if isinstance(expression, sp.erf) else 1))
        self._meet(expression.func, (t, value), partial(axioms.two_saturating, steepest=steepest))
        return value

    def _rotation(self, t: Expr) -> tuple[Expr, Expr]:
        """The sine and cosine, by the addition formulas over the terms of t."""
        sine, cosine = sp.S.Zero, sp.S.One
        for term in sp.Add.make_args(t.expand()):
            turns, angle = term.as_coeff_Mul()
            if not turns.is_Integer or abs(turns) > 4:
                turns, angle = sp.sign(turns), abs(turns) * angle
            if ("sine", angle) not in self._terms:
                self._terms["sine", angle], self._terms["cosine", angle] = self._unknown(), self._unknown()
            s, c = sp.sign(turns) * self._terms["sine", angle], self._terms["cosine", angle]
            self._turn(angle, self._terms["sine", angle], c)
            for _ in range(abs(turns)):
                sine, cosine = sine * c + cosine * s, cosine * c - sine * s
        self._turn(t, sine, cosine)
        return sine, cosine

    def _turn(self, t: Expr, sine: Expr, cosine: Expr) -> None:
        if self._meet(sp.sin, (t, sine, cosine), axioms.two_rotations):
            self._know(axioms.rotation(t, sine, cosine, self.term(sp.pi)))

    def _gamma(self, t: Expr) -> Expr:
        value = self._unknown()
        self._know(axioms.gamma(t, value))
        self._meet(sp.gamma, (t, value), axioms.two_gammas)
        return value
