"""Closed forms from the textbooks agree with the numbers, and those that are wrong somewhere do not."""

import pytest
import sympy as sp
from sympy import Abs, Integral, Limit, Max, Ne, Product, Rational, Sum, cos, exp, factorial, log, oo, pi, sin, sqrt

from checks.crosschecking import closed_form_agrees

x, t, a, b, r = sp.symbols("x t a b r", real=True)
p, q = sp.symbols("p q", positive=True)
k = sp.Symbol("k", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
LINE, HALF_LINE, UNIT = (x, -oo, oo), (x, 0, oo), (x, 0, 1)
tiny = Rational(1, 10**12)

RIGHT = {
    "cauchy's transform": (Integral(cos(t * x) / (1 + x**2), LINE), pi * exp(-Abs(t))),
    "exponential series": (Sum(x**k / factorial(k), (k, 0, oo)), exp(x)),
    "weighted geometric series": (Sum(k * x**k, (k, 0, oo)), x / (1 - x) ** 2, Abs(x) < 1),
    "dirichlet": (Integral(sin(x) / x, HALF_LINE), pi / 2),
    "squared sinc": (Integral(sin(x) ** 2 / x**2, HALF_LINE), pi / 2),
    "beta": (Integral(x**a * (1 - x) ** b, UNIT), sp.beta(a + 1, b + 1), a > -1, b > -1),
    "compound interest": (Limit((1 + a / n) ** n, n, oo), exp(a)),
    "alternating harmonic series": (Sum((-1) ** (k + 1) / k, (k, 1, oo)), log(2)),
    "shifted gaussian": (Integral(exp(-(x**2) + b * x), LINE), sqrt(pi) * exp(b**2 / 4)),
    "gaussian": (Integral(exp(-p * x**2), LINE), sqrt(pi / p)),
    "gamma": (Integral(x ** (p - 1) * exp(-x), HALF_LINE), sp.gamma(p)),
    "moments": (Integral(x**n * exp(-p * x), HALF_LINE), factorial(n) / p ** (n + 1)),
    "damped wave": (Integral(exp(-p * x) * cos(t * x), HALF_LINE), p / (p**2 + t**2)),
    "basel": (Sum(1 / k**2, (k, 1, oo)), pi**2 / 6),
    "zeta": (Sum(k**-a, (k, 1, oo)), sp.zeta(a), a > 1),
    "logarithm's series": (Sum((-1) ** (k + 1) * x**k / k, (k, 1, oo)), log(1 + x), x > -1, x <= 1),
    "sine's series": (Sum((-1) ** k * x ** (2 * k + 1) / factorial(2 * k + 1), (k, 0, oo)), sin(x)),
    "wallis": (Product(4 * k**2 / (4 * k**2 - 1), (k, 1, oo)), pi / 2),
    "cubes": (Sum(k**3, (k, 1, n)), n**2 * (n + 1) ** 2 / 4),
    "geometric sum": (Sum(x**k, (k, 0, n)), (1 - x ** (n + 1)) / (1 - x), Ne(x, 1)),
    "factorial": (Product(k, (k, 1, n)), factorial(n)),
    "a wave on a range": (Integral(cos(t * x), UNIT), sin(t) / t, Ne(t, 0)),
    "kinks": (Integral(Abs(sin(x)), (x, -10, 10)), 14 + 2 * cos(10)),
    "relu": (Integral(Max(x, 0), (x, 0, t)), Max(t, 0) ** 2 / 2),
    "an odd integrand": (Integral(tiny * x * exp(-(x**2)), LINE), 0),
    "a logarithm": (Integral(log(x), UNIT), -1),
    "a divergent integral": (Integral(x**-a, (x, 1, oo)), oo, a <= 1),
    "the harmonic series": (Sum(1 / k, (k, 1, oo)), oo),
    "a limit of zero": (Limit(1 / (1 + n * (x - 5) ** 2), n, oo), 0, Ne(x, 5)),
    "x log x": (Limit(x * log(x), x, 0), 0),
    "a power against the exponential": (Limit(x**p * exp(-x), x, oo), 0),
    "a difference quotient": (Limit((1 - cos(a * x)) / x**2, x, 0), a**2 / 2),
    "between repeating zeros": (Limit(1 / (1 + x * (1 - cos(pi * n / 7))), x, oo), 0, n > 56, n < 70),
    "a binomial that does not vanish": (Limit(1 / (1 + x * sp.binomial(9, n)), x, oo), 0, n <= 9),
    "the root of n": (Limit(n ** (1 / n), n, oo), 1),
}

WRONG = {
    "at x = 5": (Limit(1 / (1 + n * (x - 5) ** 2), n, oo), 0),
    "at x = 3": (Limit(p / (p + (x - 3) ** 2), p, 0), 0),
    "at an irrational": (Limit(1 / (1 + n * (x**2 - 2) ** 2), n, oo), 0),
    "at one point of the plane": (Limit(1 / (1 + n * ((a**2 - 12 * a + 36) / 9 + (b - 7) ** 2 / 9)), n, oo), 0),
    "where two lines cross": (Limit(1 / (1 + n * Abs(a + b - 30) + n * Abs(a - b - 7)), n, oo), 0),
    "where coefficients cancel": (Limit((a * x - 17 * x + 1) / (a * x - 17 * x + 2), x, oo), 1),
    "at the end of the hypothesis": (Sum((p / 2) ** k - (p / 2) ** (k + 1), (k, 0, oo)), 1, p <= 2),
    "where the base is −1": (Limit((x / 9) ** (2 * n), n, oo), 0, x >= -9, x < 9),
    "a small value for zero": (Integral(tiny / (a * x**2 + b * x + r), UNIT), 0, b**2 < 4 * a * r),
    "a small limit for zero": (Limit(tiny + 1 / n, n, oo), 0),
    "by a millionth": (Integral(p * x**3, UNIT), p / 4 + Rational(1, 10**6)),
    "by a hundred-millionth": (Sum(1 / k**2, (k, 1, oo)), pi**2 / 6 + Rational(1, 10**8)),
    "a wrong rate": (Integral(p * exp(-3 * x), HALF_LINE), p / 2),
    "the leading term only": (Sum(k**3, (k, 1, n)), n**4 / 4),
    "a near constant": (Sum(p / k**3, (k, 1, oo)), 6 * p / 5),
    "a wrong limit": (Limit(p * sin(x) / x, x, 0), 2 * p),
    "kinks overlooked": (Integral(Abs(sin(x)), (x, -10, 10)), 4),
    "for negative frequencies": (Integral(cos(t * x) / (1 + x**2), LINE), pi * exp(-t)),
    "a transform that does not exist": (Integral(cos(x) * cos(p * x), LINE), 0, p > 2),
    "a divergent integral": (Integral(x**-t, (x, 1, oo)), 1 / (t - 1), t < 1),
    "a divergent series": (Sum(p**k, (k, 0, oo)), 1 / (1 - p), p > 1),
    "grandi": (Sum((-1) ** k, (k, 0, oo)), Rational(1, 2)),
    "across a pole": (Integral(1 / x**2, (x, -1, 1)), -2),
    "a principal value": (Integral(1 / x, (x, -1, 2)), log(2)),
    "an undefined end": (Integral(exp(-x), (x, 0, 1 + log(a) ** 2)), 1 - exp(-1 - log(a) ** 2)),
    "at frequency zero": (Integral(cos(t * x), UNIT), sin(t) / t),
    "where frequencies meet": (Integral(sin(n * x) * sin(11 * x), (x, 0, pi)), 0),
    "at ratio one": (Sum(x**k, (k, 0, n)), (1 - x ** (n + 1)) / (1 - x)),
    "a range that runs backwards": (Sum(1, (n, 1, k)), k),
    "a narrow bump": (Integral(1 + exp(-(10**12) * (x - Rational(3, 7)) ** 2), UNIT), 1),
    "many periods from 0": (Limit(1 / (1 + x * (1 - cos(pi * n / 7))), x, oo), 0, n > 60, n < 80),
    "at every eleventh integer": (Limit(1 / (1 + x * sin(6 * pi * n / 11) ** 2), x, oo), 0),
    "where a binomial vanishes": (Limit(1 / (1 + x * sp.binomial(9, n)), x, oo), 0),
    "places that cannot be found": (Limit(1 / (1 + n * (cos(x) - x) ** 2), n, oo), 0),
    "hypotheses that nothing meets": (Integral(a * x, UNIT), a, a > 1, a < 0),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_closed_form_agrees(name):
    operator, value, *given = RIGHT[name]
    assert closed_form_agrees(operator, value, given)


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_closed_form_does_not(name):
    operator, value, *given = WRONG[name]
    assert not closed_form_agrees(operator, value, given)
