"""The rules of degree for polynomials in a number, and what holds of polynomials in a vector."""

from sympy import And, Eq, Function, Implies, Lambda, Ne, Sum, symbols
from sympy.logic.boolalg import Boolean

from theorems.proof.derivation import Cited
from theorems.symbolic.logic import Every, Some
from theorems.symbolic.measures import euclidean, indicator, integral, volume
from theorems.symbolic.polynomials import degree_at_most, polynomial, top_coefficient
from theorems.symbolic.vectors import inner, vectors

_LANG = "Lang, Algebra"

f, g, h, weight, top = symbols("f g h weight top", cls=Function)
t, a, b, c = symbols("t a b c", real=True)
d, j, k, m, n = symbols("d j k m n", integer=True)
u, v = vectors("u v")


def _cited(title: str, premises: list[Boolean], conclusion: Boolean, source: str = _LANG) -> Cited:
    return Cited(title, Implies(And(*premises), conclusion), source=source)


def _each(statement: Boolean) -> Boolean:
    return Every(j, statement, when=[j >= 1, j <= n])


DEGREE_OF_A_LINE = _cited(
    "An affine function has degree at most 1, and its slope is its top coefficient",
    [Eq(k, 1), Every(t, Eq(h(t), b + c * t))],
    top_coefficient(h, k, c),
)

DEGREE_OF_A_SUM = _cited(
    "A linear combination raises no degree, and combines the top coefficients",
    [
        k >= 1,
        n >= 0,
        Every(t, Eq(h(t), b + Sum(weight(j) * f(j, t), (j, 1, n)))),
        _each(top_coefficient(Lambda(t, f(j, t)), k, top(j))),
        Eq(c, Sum(weight(j) * top(j), (j, 1, n))),
    ],
    top_coefficient(h, k, c),
)

DEGREE_OF_A_COMPOSITION = _cited(
    "Composition multiplies degrees",
    [
        m >= 1,
        n >= 1,
        Every(t, Eq(h(t), f(g(t)))),
        top_coefficient(f, m, a),
        top_coefficient(g, n, b),
        Eq(k, m * n),
        Eq(c, a * b**m),
    ],
    top_coefficient(h, k, c),
)

DEGREE_OF_THE_TOP_TERM = _cited(
    "A multiple of a power, plus terms of lower degree, has at most that power's degree",
    [k >= 0, top_coefficient(h, k, c)],
    degree_at_most(h, k),
)

CHANGES_OF_SIGN = _cited(
    "A polynomial changes sign at most as often as its degree",
    [k >= 0, k < n, degree_at_most(h, k)],
    Some(j, (-1) ** j * h(j * a) <= 0, when=[j >= 0, j <= n]),
    "Cheney, Introduction to Approximation Theory",
)

AFFINE_FUNCTIONS = _cited("An affine function is a polynomial", [Every(u, Eq(h(u), b + inner(v, u)))], polynomial(h))

SUMS_OF_PRODUCTS = _cited(
    "Sums and products of polynomials are polynomials",
    [
        n >= 0,
        Every(u, Eq(h(u), Sum(f(j, u) * g(j, u), (j, 1, n)))),
        _each(polynomial(Lambda(u, f(j, u)))),
        _each(polynomial(Lambda(u, g(j, u)))),
    ],
    polynomial(h),
)

POWERS = _cited(
    "A multiple of a power of a polynomial is a polynomial",
    [m >= 1, Every(u, Eq(h(u), a * f(u) ** m)), polynomial(f)],
    polynomial(h),
)

NULL_ZERO_SET = _cited(
    "A nonzero polynomial vanishes only on a null set",
    [euclidean(d), polynomial(h), Ne(h(v), 0)],
    Eq(integral(indicator(Eq(h(u), 0)), u, volume), 0),
    "Caron and Traynor, The zero set of a polynomial",
)
