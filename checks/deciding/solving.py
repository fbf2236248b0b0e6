"""Places to which a term's own structure points: zeros, vertices, kinks and poles. They are only candidates."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

from flint import fmpq, fmpq_poly

from checks.deciding.budget import attempt
from checks.deciding.shapes import STEPPED, gap, polynomial_of, unfolded_parts
from checks.kernel.algebra import is_applied
from checks.kernel.evaluation import real_root
from checks.kernel.formulas import TESTS
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import Polynomial, added, as_rational, atoms_of, constant_of, term_of
from checks.kernel.table import PI, absolute, exp, log, sqrt
from checks.kernel.terms import (
    BINDERS,
    INFINITE,
    ONE,
    REAL,
    ZERO,
    OutOfReach,
    Term,
    apply,
    instance,
    number,
    parts,
    rebuilt,
    replaced,
)

HIGHEST_DEGREE = 12

_QUARTER_TURNS = tuple(PI * fmpq(turns) / 2 for turns in (0, 1, -1, 2, -2, 3, 4, "1/2", 5, -3, 6, 8))
_SMALL = tuple(map(number, (0, 1, -1, 2, -2)))
_SPECIAL_ARGUMENTS = {
    **dict.fromkeys(("sin", "cos"), _QUARTER_TURNS),
    **dict.fromkeys((*STEPPED, "gamma"), _SMALL),
    **dict.fromkeys(("log", "asin", "acos", "atanh", "acosh"), _SMALL[:3]),
}


@lru_cache(maxsize=2**14)
def simplified(term: Term) -> Term:
    """The normal form, with no bars round a number. It need not equal the term where that is undefined."""
    forms = forms_with()
    try:
        normal = forms.apart(lambda: forms.term(term))[0]
    except OutOfReach:
        return term
    return rebuilt(
        normal, lambda part, _: part.args[0] if is_applied(part, "abs") and part.args[0].op == "number" else None
    )


@lru_cache(maxsize=4096)
def critical_values(term: Term, x: Term, *, deep: bool = False) -> tuple[Term, ...]:
    """Terms in the other variables. Only a `deep` look solves equations that are not linear or quadratic."""
    features = dict.fromkeys(_features(term, x))
    return tuple(dict.fromkeys(root for feature in features for root in zeros(feature, x, deep=deep)))


def _features(term: Term, x: Term) -> Iterator[Term]:
    for part in reversed(unfolded_parts(term)):
        if x not in part.free or any(argument.sort > REAL for argument in part.args if part.op in TESTS):
            continue
        if part.op in TESTS or part.op == "add":
            yield gap(part) if part.op in TESTS else part
        elif is_applied(part, "power"):
            yield from (side - shift for shift in (0, 1) for side in part.args)
        elif part.op == "apply":
            yield from (part.args[0] - special for special in _SPECIAL_ARGUMENTS.get(part.data, (ZERO,)))
        elif part.op in BINDERS:
            yield from _features_inside(part, x)


def _features_inside(binder: Term, x: Term) -> Iterator[Term]:
    ends = [end for end in binder.args[1:] if end.sort != INFINITE and end.sort <= binder.data.sort]
    yield from (end for end in binder.args[1:] if end.sort != INFINITE)
    for place in [*ends, ONE] if binder.data.sort <= REAL else ():
        yield from _features(instance(binder, place), x)


@lru_cache(maxsize=4096)
def zeros(term: Term, x: Term, *, deep: bool = False) -> tuple[Term, ...]:
    """Some zeros and stationary points. They may be undefined for some values of the other variables."""
    if x not in term.free or term.sort > REAL:
        return ()

    def found() -> tuple[Term, ...]:
        return tuple(dict.fromkeys(root if root.op == "root" else _tidied(root) for root in _zeros(term, x, deep, 5)))

    return attempt(0.5, found, unless=(OutOfReach,)) or ()


def _tidied(root: Term) -> Term:
    """Roots and logarithms stay as they are, since their normal forms have lost their domains."""
    is_rational = not any(
        part.op == "apply" and (part.data != "power" or part.args[1].sort == REAL) for part in parts(root)
    )
    return simplified(root) if is_rational else root


def _zeros(term: Term, x: Term, deep: bool, depth: int) -> Iterator[Term]:
    forms = forms_with()
    if not depth or not (polynomial := polynomial_of(term)):
        return
    for factor, exponent in forms.apart(lambda: forms.factors(polynomial))[0][1].items():
        if exponent > 0 and x in factor.free:
            yield from _zeros_of_factor(forms.expanded(factor), x, deep, depth)


def _zeros_of_factor(polynomial: Polynomial, x: Term, deep: bool, depth: int) -> Iterator[Term]:
    moving = [atom for atom in atoms_of(polynomial) if x in atom.free]
    if len(moving) == 1 and (deep or moving[0] is x or len(polynomial) <= 2):
        for value in _values_of_atom(polynomial, moving[0], deep):
            yield from _inverted(moving[0], value, x, deep, depth - 1)
    elif bars := [atom for atom in moving if is_applied(atom, "abs") and _has_whole_exponents(polynomial, atom)]:
        for sign in (1, -1):
            yield from _zeros(replaced(term_of(polynomial), {bars[0]: sign * bars[0].args[0]}), x, deep, depth - 1)
    elif deep and all(is_applied(atom, "log") for atom in moving):
        yield from _zeros(exp(term_of(polynomial)) - 1, x, deep, depth - 1)
    elif deep and len(polynomial) == 2:
        first, second = (term_of({monomial: value}) for monomial, value in polynomial.items())
        yield from _zeros(log(absolute(first / second)), x, deep, depth - 1)


def _has_whole_exponents(polynomial: Polynomial, atom: Term) -> bool:
    return all(dict(monomial).get(atom, 0).denominator == 1 for monomial in polynomial)


def coefficients(polynomial: Polynomial, atom: Term) -> dict[int | Fraction, Polynomial]:
    """By the exponent of one atom."""
    found: dict[int | Fraction, Polynomial] = {}
    for monomial, value in polynomial.items():
        exponent = dict(monomial).get(atom, 0)
        found[exponent] = added([found.get(exponent, {}), {monomial - {(atom, exponent)}: value}])
    return found


def _values_of_atom(polynomial: Polynomial, atom: Term, deep: bool) -> Iterator[Term]:
    by_exponent = coefficients(polynomial, atom)
    unit = Fraction(gcd(*(e.numerator for e in by_exponent)), lcm(*(e.denominator for e in by_exponent)))
    unit = unit if is_applied(atom, "exp", "abs") else Fraction(1)
    if (degree := int(max(by_exponent) / unit)) <= HIGHEST_DEGREE:
        for root in _roots([by_exponent.get(power * unit, {}) for power in range(degree + 1)], deep):
            yield root ** number(as_rational(1 / unit))


def _roots(ascending: list[Polynomial], deep: bool) -> Iterator[Term]:
    terms = [term_of(coefficient) for coefficient in ascending]
    numbers = [constant_of(coefficient) for coefficient in ascending]
    if len(terms) == 2:
        yield -terms[0] / terms[1]
    elif len(terms) == 3:
        vertex = -terms[1] / (2 * terms[2])
        square = simplified(vertex**2 - terms[0] / terms[2])
        is_real = square.op != "number" or square.data > 0
        yield from (vertex, vertex - sqrt(square), vertex + sqrt(square)) if is_real else (vertex,)
    elif deep and None not in numbers:
        whole = fmpq_poly(numbers)
        for factor, _ in (whole * whole.derivative()).factor()[1]:
            integers = factor.numer()
            if factor.degree() <= 2:
                yield from _roots([{frozenset(): c} if c else {} for c in factor.coeffs()], deep)
            else:
                count = sum(root.imag == 0 for root, _ in integers.complex_roots())
                yield from (real_root(tuple(map(int, integers.coeffs())), position) for position in range(count))
    elif deep and not any(ascending[1:-1]):
        yield (-terms[0] / terms[-1]) ** (ONE / (len(terms) - 1))


def _inverted(atom: Term, value: Term, x: Term, deep: bool, depth: int) -> Iterator[Term]:
    """Places at which an atom has a value."""
    if atom is x:
        yield value
    elif atom.op == "apply" and len(atom.args) == 1:
        is_positive = value.op != "number" or value.data > 0
        arguments = {
            "exp": [log(value)] if is_positive else [],
            "log": [exp(value)],
            "abs": [value, -value],
            "sin": [apply("asin", value)],
            "cos": [apply("acos", value)],
            "atan": [apply("tan", value)],
        }
        for argument in arguments.get(atom.data, [ZERO] if value is ZERO else []):
            yield from _zeros(atom.args[0] - argument, x, deep, depth)
