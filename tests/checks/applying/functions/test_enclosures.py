import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx

from checks.applying.functions.floats import values_at
from checks.applying.functions.in_arb import term_of
from checks.applying.functions.intervals import Interval
from checks.applying.functions.jets import jet
from checks.formats.formulas import read_formula

FORMULAS = [
    "x^3 - 2*x^2 + 1/(x + 2)^3 - 1/(x - 2)^2",
    "sqrt(x + 1)*(x + 2)^-1.5 + (x + 2)^pi + 2^x",
    "sin(3*x)*cos(x^2) + tan(x)",
    "exp(-x)*log(2 + x) + sinh(x)/cosh(2*x) + tanh(3*x)",
    "atan(2*x) + asin(x)*acos(x) + atanh(x) + asinh(x) + acosh(2 + x) + erf(x)",
    "abs(x - 0.1)*max(x, x^2, -0.2) + min(x, 0.3)",
    "cbrt(x - 0.1)",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_jet_holds_the_values_and_derivatives_that_mpmath_finds(formula):
    function, rng = read_formula(formula), np.random.default_rng(0)
    exact = sp.lambdify(function.variables, function.expression, "mpmath")
    with ctx.workprec(128), mpmath.workdps(40):
        for width in (0.5, 0.1, 1e-3, 1e-6) * 4:
            low = rng.uniform(-0.9, 0.4)
            enclosures = jet(term_of(function.written), Interval(arb(low), arb(low + width)))
            place = low + width * rng.uniform(0.01, 0.99)
            for order, enclosure in enumerate(enclosures):
                value = float(mpmath.diff(exact, mpmath.mpf(place), order))
                assert float(enclosure.low) - 1e-20 <= value <= float(enclosure.high) + 1e-20
                assert width > 1e-6 or enclosure.width < 0.01 * (1 + abs(value))
            assert values_at(function, np.array([[place]]))[0] == pytest.approx(float(exact(place)), abs=1e-12)


def test_a_kink_has_both_slopes_and_no_curvature():
    _, slope, curvature = jet(term_of(read_formula("abs(x)").written), Interval(arb(-1), arb(2)))
    assert slope.ends == (-1, 1)
    assert not curvature.size.is_finite()


def test_a_steep_sigmoid_is_flat_far_from_its_step():
    value, *_ = jet(term_of(read_formula("sigmoid(1e6*x)").written), Interval(arb(-1), arb(-0.001)))
    assert 0 <= value.low <= value.high < 1e-300
