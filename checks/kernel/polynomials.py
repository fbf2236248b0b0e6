"""Sparse polynomials whose unknowns are terms, called atoms. An exponent may be negative or a fraction."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from checks.kernel.terms import ORIGIN, VECTOR, ZERO, OutOfReach, Sort, Term, apply, number, product, total

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = frozenset[tuple[Term, Exponent]]
Polynomial: TypeAlias = dict[Monomial, fmpq]

MOST_PRODUCTS = 400_000
HIGHEST_DEGREE_FACTORED = 64
MOST_MONOMIALS_FACTORED = 2000

UNIT: Monomial = frozenset()


def as_exponent(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def as_rational(exponent: Exponent) -> fmpq:
    return fmpq(exponent.numerator, exponent.denominator)


def constant(value: fmpq | int) -> Polynomial:
    return {UNIT: fmpq(value)} if value else {}


def constant_of(polynomial: Polynomial) -> fmpq | None:
    return polynomial.get(UNIT, fmpq(0)) if polynomial.keys() <= {UNIT} else None


def of_atom(atom: Term, exponent: Exponent = 1) -> Polynomial:
    return {frozenset([(atom, exponent)]) if exponent else UNIT: fmpq(1)}


def atoms_of(polynomial: Polynomial) -> list[Term]:
    return sorted({atom for monomial in polynomial for atom, _ in monomial}, key=lambda atom: atom.key)


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(polynomial: Polynomial, factor: fmpq | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()} if factor else {}


def _merged(first: Monomial, second: Monomial) -> Monomial:
    if not (first and second):
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return frozenset(pair for pair in exponents.items() if pair[1])


def multiplied(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > MOST_PRODUCTS:
        raise OutOfReach("it is too large to multiply out")
    return added({_merged(one, other): a * b for other, b in second.items()} for one, a in first.items())


def _rank(monomial: Monomial) -> tuple[int, list[tuple[int, Exponent]]]:
    return -len(monomial), sorted((atom.key, -exponent) for atom, exponent in monomial)


def leading_coefficient(polynomial: Polynomial) -> fmpq:
    return polynomial[min(polynomial, key=_rank)]


def power_term(atom: Term, exponent: Exponent) -> Term:
    if atom.op == "apply" and atom.data == "exp":
        return apply("exp", atom.args[0] * as_rational(exponent))
    return atom ** number(as_rational(exponent))


def term_of(polynomial: Polynomial, sort: Sort | None = None) -> Term:
    """The polynomial as a term, in a fixed order."""
    if not polynomial:
        return ORIGIN if sort == VECTOR else ZERO
    summands = []
    for monomial in sorted(polynomial, key=_rank):
        factors = sorted(monomial, key=lambda pair: pair[0].key)
        summands.append(product(number(polynomial[monomial]), *(power_term(*factor) for factor in factors)))
    return total(*summands)


def lowest_exponents(polynomial: Polynomial) -> dict[Term, Exponent]:
    """The greatest monomial that divides all of the polynomial's."""
    tables = [dict(monomial) for monomial in polynomial]
    lowest = {atom: min(table.get(atom, 0) for table in tables) for atom in atoms_of(polynomial)}
    return {atom: exponent for atom, exponent in lowest.items() if exponent}


def divided(polynomial: Polynomial, exponents: Mapping[Term, Exponent]) -> Polynomial:
    return multiplied({frozenset((atom, -power) for atom, power in exponents.items() if power): fmpq(1)}, polynomial)


def irreducible_factors(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """Of a sum with no negative exponent. Each factor has coprime integer coefficients, the leading one positive."""
    atoms, tables = atoms_of(polynomial), [dict(monomial) for monomial in polynomial]
    steps = [lcm(*(table.get(atom, 0).denominator for table in tables)) for atom in atoms]
    rows = [tuple(int(table.get(atom, 0) * step) for atom, step in zip(atoms, steps, strict=True)) for table in tables]
    content, factors = fmpq(1), [(polynomial, 1)]
    if (
        len(rows) <= MOST_MONOMIALS_FACTORED
        and 1 < max(map(sum, rows))
        and max(map(max, rows)) <= HIGHEST_DEGREE_FACTORED
    ):
        ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
        content, found = ring.from_dict(dict(zip(rows, polynomial.values(), strict=True))).factor()

        def monomial(row: tuple[int, ...]) -> Monomial:
            powers = zip(atoms, row, steps, strict=True)
            return frozenset((atom, as_exponent(fmpq(power, step))) for atom, power, step in powers if power)

        factors = [({monomial(row): value for row, value in factor.terms()}, int(times)) for factor, times in found]
    primitive = []
    for factor, times in factors:
        common = fmpq(0)
        for coefficient in factor.values():
            common = common.gcd(coefficient)
        common = common if leading_coefficient(factor) > 0 else -common
        content *= common**times
        primitive.append((scaled(factor, 1 / common), times))
    return content, primitive
