"""Arithmetic on normal forms: products, factors, powers and logarithms, with the conditions that each step needs.

A normal form is a polynomial in atoms. Three kinds of atom have their exponents reduced. A sum f that stands in a
denominator has only negative ones. |f| has exponents in [0, 2), or in [0, 1) if the sign of f is known. A sine has none
above 1. Where the conditions hold, no atom with a negative exponent or under a logarithm is zero.
"""

from collections.abc import Iterable
from functools import reduce
from weakref import WeakKeyDictionary

from flint import fmpq

from checks.kernel import polynomials
from checks.kernel.formulas import FALSE, TRUE, at_most, below, unequal
from checks.kernel.polynomials import Exponent, Monomial, Polynomial, added, constant, of_atom, scaled, term_of
from checks.kernel.table import MOST_EXACT_BITS, PI, absolute, cos, exp, log
from checks.kernel.terms import OutOfReach, Term, number

HIGHEST_EXPANDED_POWER = 64

Factors = dict[Term, Exponent]

# The polynomial of each sum that has been met as a factor.
_SUMS: WeakKeyDictionary[Term, Polynomial] = WeakKeyDictionary()


def is_applied(term: Term, *functions: str) -> bool:
    return term.op == "apply" and term.data in functions


def is_positive_atom(atom: Term) -> bool:
    return is_applied(atom, "exp") or atom is PI or (is_applied(atom, "abs") and atom.args[0].op == "number")


def is_nonnegative_atom(atom: Term) -> bool:
    return is_positive_atom(atom) or is_applied(atom, "abs") or (atom.op == "inner" and atom.args[0] is atom.args[1])


class Algebra:
    """`hints` are comparisons of a factor with 0 that the proposer expects to hold. Each one used is a condition."""

    def __init__(self, hints: frozenset[Term]) -> None:
        self.hints = hints
        self._conditions: dict[Term, None] = {}

    def need(self, *conditions: Term) -> None:
        self._conditions.update(dict.fromkeys(condition for condition in conditions if condition is not TRUE))

    def expanded(self, factor: Term) -> Polynomial:
        """The polynomial that a factor stands for."""
        if factor.op == "number":
            return constant(factor.data)
        return _SUMS[factor] if factor.op == "add" else of_atom(factor)

    def sign(self, factor: Term, *, strictly: bool) -> int:
        """1 or −1 if the factor is known to have that sign, or to be zero unless `strictly`. Otherwise 0."""
        monomials = self.expanded(factor)
        if all(value > 0 and all(_is_nonnegative(*power) for power in each) for each, value in monomials.items()) and (
            not strictly or any(all(is_positive_atom(atom) for atom, _ in each) for each in monomials)
        ):
            return 1
        for order in (below,) if strictly else (below, at_most):
            for sign, hint in ((1, order(0, factor)), (-1, order(factor, 0))):
                if hint in self.hints:
                    self.need(hint)
                    return sign
        return 0

    def _need_nonzero(self, factor: Term) -> None:
        factor = factor.args[0] if is_applied(factor, "abs") else factor
        if not self.sign(factor, strictly=True):
            self.need(unequal(factor, 0))

    def times(self, *forms: Polynomial) -> Polynomial:
        return reduce(lambda first, second: self.reduced(polynomials.multiplied(first, second)), forms, constant(1))

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        if not any(_may_reduce(*power) for monomial in polynomial for power in monomial):
            return polynomial
        return added(self._reduced_monomial(monomial, value) for monomial, value in polynomial.items())

    def _reduced_monomial(self, monomial: Monomial, coefficient: fmpq) -> Polynomial:
        for atom, exponent in sorted((power for power in monomial if _may_reduce(*power)), key=lambda p: p[0].key):
            if atom.op == "add":
                period, value = 1, _SUMS[atom]
            elif atom.data == "sin":
                period, value = 2, added([constant(1), scaled(of_atom(cos(atom.args[0]), 2), -1)])
            elif sign := self.sign(atom.args[0], strictly=False):
                period, value = 1, scaled(self.expanded(atom.args[0]), sign)
            else:
                period, value = 2, self.expanded(atom.args[0])
            turns = int(exponent // period)
            if turns:
                rest = polynomials.divided({monomial: coefficient}, {atom: turns * period})
                is_squared = period == 2 and atom.data == "abs"
                return self.times(self.reduced(rest), self.power(value, turns * 2 if is_squared else turns))
        return {monomial: coefficient}

    def power(self, form: Polynomial, exponent: int) -> Polynomial:
        if exponent < 0:
            content, factors = self.factors(form)
            if not content:
                self.need(FALSE)
                return {}
            for factor, times in factors.items():
                if times > 0:
                    self._need_nonzero(factor)
            form, exponent = {frozenset((factor, -times) for factor, times in factors.items()): 1 / content}, -exponent
        if len(form) == 1 and exponent:
            ((monomial, coefficient),) = form.items()
            if abs(coefficient) == 1:
                coefficient = coefficient ** (exponent % 2)
            elif coefficient.height_bits() * exponent > MOST_EXACT_BITS:
                raise OutOfReach("a power is too large to work out")
            else:
                coefficient = coefficient**exponent
            return self.reduced({frozenset((atom, times * exponent) for atom, times in monomial): coefficient})
        if exponent > HIGHEST_EXPANDED_POWER:
            raise OutOfReach("a power is too high to multiply out")
        return self.times(*[form] * exponent)

    def fraction(self, form: Polynomial) -> tuple[Polynomial, Factors]:
        """A numerator with no negative exponent, and the atoms and sums that divide it."""
        lowest = polynomials.lowest_exponents(form)
        negative = {atom: exponent for atom, exponent in lowest.items() if exponent < 0}
        numerator = self.reduced(polynomials.divided(form, negative))
        return numerator, {atom: -exponent for atom, exponent in negative.items()}

    def factors(self, form: Polynomial) -> tuple[fmpq, Factors]:
        """A rational, and the exponent of each atom and irreducible sum whose product is the form."""
        numerator, denominator = self.fraction(form)
        if not numerator:
            return fmpq(0), {}
        found = polynomials.lowest_exponents(numerator)
        numerator = polynomials.divided(numerator, found)
        content, sums = polynomials.irreducible_factors(numerator) if len(numerator) > 1 else (*numerator.values(), [])
        powers: list[tuple[Term, Exponent]] = [(atom, -exponent) for atom, exponent in denominator.items()]
        for polynomial, times in sums:
            _SUMS[factor := term_of(polynomial)] = polynomial
            powers.append((factor, times))
        for factor, exponent in powers:
            found[factor] = found.get(factor, 0) + exponent
        return content, {factor: found[factor] for factor in sorted(found, key=lambda each: each.key) if found[factor]}

    def canonical(self, form: Polynomial) -> Polynomial:
        """The form over one denominator, in lowest terms."""
        if not any(atom.op == "add" for monomial in form for atom, _ in monomial):
            return form
        content, factors = self.factors(form)
        return self.reduced(scaled({frozenset(factors.items()): fmpq(1)}, content))

    def sign_of_product(self, content: fmpq, factors: Factors, *, strictly: bool) -> int:
        sign = int(content > 0) - int(content < 0)
        for factor, exponent in factors.items():
            if strictly or exponent % 2:
                own = self.sign(factor, strictly=strictly)
                sign *= own if exponent % 2 else abs(own)
        return sign

    def size_to(self, content: fmpq, factors: Factors, exponent: Exponent) -> Polynomial:
        """The absolute value of a product, to a rational power."""
        if not content:
            self.need(TRUE if exponent > 0 else FALSE)
            return {}
        powers = []
        for factor, times in (*_primes(content), *factors.items()):
            if times * exponent < 0:
                self._need_nonzero(factor)
            powers.append(of_atom(factor if is_applied(factor, "exp", "abs") else absolute(factor), times * exponent))
        return self.times(*powers)

    def log_of_size(self, content: fmpq, factors: Factors) -> list[tuple[Term, fmpq]]:
        """The logarithm of a product's absolute value, as terms with their coefficients."""
        self.need(TRUE if content else FALSE)
        logarithms = []
        for factor, times in (*_primes(content or fmpq(1)), *factors.items()):
            self._need_nonzero(factor)
            size = factor if is_applied(factor, "abs") else absolute(factor)
            logarithms.append((factor.args[0] if is_applied(factor, "exp") else log(size), times))
        return [(term, polynomials.as_rational(times)) for term, times in logarithms]

    def exponential(self, form: Polynomial) -> Polynomial:
        """A product over the monomials, in which exp(q·log|f|) is |f|^q."""
        powers = []
        for monomial, coefficient in added(map(_in_partial_fractions, form.items())).items():
            argument = term_of({monomial: fmpq(1)})
            atom = argument.args[0] if is_applied(argument, "log") else exp(argument)
            powers.append(of_atom(atom, polynomials.as_exponent(coefficient)))
        return self.times(*powers)


def _in_partial_fractions(summand: tuple[Monomial, fmpq]) -> Polynomial:
    """p/(p − 1) is 1 + 1/(p − 1), where the divisor is linear in its last atom."""
    monomial, coefficient = summand
    exponents = dict(monomial)
    for divisor in sorted((atom for atom in exponents if atom.op == "add"), key=lambda atom: atom.key):
        last = polynomials.atoms_of(_SUMS[divisor])[-1]
        rest = {each: value for each, value in _SUMS[divisor].items() if last not in dict(each)}
        slope = _SUMS[divisor].get(frozenset([(last, 1)]))
        if slope and len(rest) == len(_SUMS[divisor]) - 1 and last.op == "variable" and exponents.get(last, 0) > 0:
            solved = scaled(added([of_atom(divisor), scaled(rest, -1)]), coefficient / slope)
            others = polynomials.divided({monomial: fmpq(1)}, {last: 1})
            return added(map(_in_partial_fractions, polynomials.multiplied(others, solved).items()))
    return {monomial: coefficient}


def _is_nonnegative(atom: Term, exponent: Exponent) -> bool:
    return exponent % 2 == 0 or is_nonnegative_atom(atom)


def _may_reduce(atom: Term, exponent: Exponent) -> bool:
    if atom.op != "apply":
        return atom.op == "add" and exponent > 0
    return (atom.data == "abs" and not 0 < exponent < 1) or (atom.data == "sin" and exponent > 1)


def _primes(content: fmpq) -> Iterable[tuple[Term, int]]:
    for integer, direction in ((abs(content.p), 1), (content.q, -1)):
        for prime, times in integer.factor() if integer.bit_length() < 80 else integer.factor_smooth(10, 0):
            yield number(prime), direction * int(times)
