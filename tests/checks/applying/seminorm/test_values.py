"""Seminorms against closed forms, and against mpmath's quadrature of transforms that are written out by hand."""

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx
from scipy.special import erfcx

from checks.applying.functions.arguments import no_progress
from checks.applying.seminorm.analysis import analyse
from checks.formats.formulas import read_formula

pi, exp, sqrt = mp.pi, mp.exp, mp.sqrt


def analysis(formula):
    return analyse(read_formula(formula), no_progress)


def gauss(xi, a=1):
    """The transform of exp(−a·x²)."""
    return exp(-(xi**2) / (4 * a)) / sqrt(4 * pi * a)


def tanh_slope(xi):
    """The transform of sech²."""
    return xi / (2 * mp.sinh(pi * xi / 2))


def on_line(transform, *breaks):
    """∫|ξ||f̂| for a real function, given where |f̂| has kinks for ξ > 0."""
    return 2 * mp.quad(lambda xi: xi * abs(transform(xi)), [0, *breaks, mp.inf])


def with_normal(s, variance):
    """E√(s² + Z²) for a centred normal Z."""
    with ctx.workprec(128):
        u = arb(str(s**2 / (4 * variance)))
        bessels = mp.mpf((u.bessel_k(0, scaled=True) + u.bessel_k(1, scaled=True)).mid().str(30, radius=False))
    return s**2 * bessels / sqrt(8 * pi * variance)


def ellipse(first, second):
    """E‖Z‖ in the plane, for the two variances."""
    return sqrt(2 * first / pi) * mp.ellipe(1 - mp.mpf(second) / first)


def two_lorentzians():
    return mp.quad(lambda angle: 2 / (mp.cos(angle) + mp.sin(angle)) ** 3, [0, pi / 2])


def mean_norm(d):
    return sqrt(2) * mp.gamma(mp.mpf(d + 1) / 2) / mp.gamma(mp.mpf(d) / 2)


def squares(d):
    return "+".join(f"x{k}^2" for k in range(1, d + 1))


REFERENCES = {
    "exp(-x**2)": lambda: mp.mpf("1.12837916709551257389615890312"),
    "1/(1 + x**2)": lambda: 1,
    "x*exp(-x**2/2)": lambda: 1,
    "(1 + Abs(x))*exp(-Abs(x))": lambda: mp.mpf("0.636619772367581343075535053490"),
    "cos(3*x)": lambda: 3,
    "1/(1 + exp(-x))": lambda: 0.25,
    "exp(-(x1**2 + x2**2 + x3**2)/2)": lambda: mp.mpf("1.59576912160573071175978423974"),
    "exp(-(3*x1 + 4*x2)**2/2)": lambda: mp.mpf("3.98942280401432677939946059934"),
}
ATOMS = {
    "3*x1 - 4*x2 + 7": lambda: 5,
    "sin(x) + cos(x)": lambda: sqrt(2),
    "sin(x)^3 + cos(sqrt(2)*x)": lambda: 1.5 + sqrt(2),
    "cos(x) - cos(x + 1e-9)": lambda: 2 * mp.sin(mp.mpf("5e-10")),
    "cos(log(4)*x) - cos(2*log(2)*x) + x": lambda: 1,
    "2*cos(x1)*cos(x2) - cos(x1 + x2)": lambda: sqrt(2),
    "cos(3*abs(x - 1))": lambda: 3,
    "relu(2*x) - abs(x)": lambda: 1,
    "exp(cos(2*x))": lambda: 4 * sum(k * mp.besseli(k, 1) for k in range(30)),
    "1/(2 + sin(x))": lambda: 1 / sqrt(3),
}
LINES = {
    "-3*exp(-1e6*(x - 1000)^2)": lambda: 6000 / sqrt(pi),
    "2^(-x^2)": lambda: 2 * sqrt(mp.log(2) / pi),
    "exp(-(9*x1^2 + 24*x1*x2 + 16*x2^2))": lambda: 10 / sqrt(pi),
    "exp(-x^2)*cos(5*x)": lambda: on_line(lambda xi: (gauss(xi - 5) + gauss(xi + 5)) / 2, 5),
    "exp(-x^2)*sin(x + 1)": lambda: on_line(
        lambda xi: (mp.expj(1) * gauss(xi - 1) - mp.expj(-1) * gauss(xi + 1)) / 2, 1, 4
    ),
    "exp(-x^2) - exp(-2*x^2)": lambda: on_line(lambda xi: gauss(xi) - gauss(xi, 2), sqrt(4 * mp.log(2))),
    "exp(-x^2) + exp(-(x - 3)^2)": lambda: on_line(
        lambda xi: 2 * gauss(xi) * mp.cos(1.5 * xi), *(k * pi / 3 for k in range(1, 17, 2))
    ),
    "exp(-x^2) - exp(-(x - 1e-12)^2)": lambda: on_line(lambda xi: 2 * gauss(xi) * mp.sin(xi * mp.mpf("5e-13")), 4),
    "exp(-x^2)*cos(x^2)": lambda: on_line(
        lambda xi: gauss(xi, 1 + 1j).real, *(sqrt(8 * (k * pi + 5 * pi / 8)) for k in range(16))
    ),
    "1/(1 + x^4)": lambda: on_line(
        lambda xi: exp(-xi / sqrt(2)) * mp.sin(xi / sqrt(2) + pi / 4) / 2,
        *(sqrt(2) * (k - 0.25) * pi for k in range(1, 18)),
    ),
    "1/(1 + x^2)^3": lambda: on_line(lambda xi: exp(-xi) * (3 + 3 * xi + xi**2) / 16),
    "1/(pi + (x - sqrt(2))^2)": lambda: pi**-1.5,
    "x^3/(1 + x^2)": lambda: 2,
    "cos(2*x)/(1 + x^2)": lambda: on_line(lambda xi: (exp(-abs(xi - 2)) + exp(-xi - 2)) / 4, 2),
    "x^2*cos(2*x)/(1 + x^2)": lambda: 2 + on_line(lambda xi: (exp(-abs(xi - 2)) + exp(-xi - 2)) / 4, 2),
    "exp(-x^2) - 1/(1 + x^2)": lambda: on_line(
        difference := lambda xi: gauss(xi) - exp(-xi) / 2, *(mp.findroot(difference, start) for start in (0.7, 3.3))
    ),
    "sech(max(x, -x))": lambda: 8 * mp.catalan / pi**2,
    "sech(x)": lambda: 8 * mp.catalan / pi**2,
    "tanh(3*x1 + 4*x2 + 1) + atan(x2) + erf(x1)": lambda: 6 + 2 / sqrt(pi),
    "tanh(x) - atan(x)": lambda: on_line(
        difference := lambda xi: (tanh_slope(xi) - exp(-xi) / 2) / xi,
        *(mp.findroot(difference, at) for at in (0.6, 3.3)),
    ),
    "softplus(x + 1) - softplus(x - 1)": lambda: on_line(
        lambda xi: mp.sin(xi) / (xi * mp.sinh(pi * xi)), *(k * pi for k in range(1, 6))
    ),
    "log(1 + x^2)": lambda: 2,
    "(x - 1)/(2 + abs(x - 1))": lambda: 0.5,
    "x/sqrt(4 + x^2)": lambda: 0.5,
    "1/sqrt(1 + x^2)": lambda: 2 / pi,
    "2*exp(-abs(x - 1)) - exp(-2*abs(x - 1))": lambda: on_line(lambda xi: 2 / pi * (1 / (1 + xi**2) - 1 / (4 + xi**2))),
}
SPACES = {
    "exp(-4*(x1 - 1)^2 - x2^2)": lambda: ellipse(8, 2),
    "exp(-x1^2 - x1*x2 - x2^2) + exp(-x1^2 - x2^2)": lambda: ellipse(3, 1) + ellipse(2, 2),
    "exp(-(x1 + x2)^2 - x3^2)": lambda: ellipse(4, 2),
    f"exp(-({squares(100)})/2)": lambda: mean_norm(100),
    "exp(-x1^2)*sin(3*x2)": lambda: with_normal(mp.mpf(3), 2),
    "x1*exp(-(x1^2 + x2^2)/2)": lambda: 4 / pi,
    "exp(-x1^2 - x2^2)*sin(3*x1 + 4*x2 + 1)": lambda: mp.quad(
        lambda s: with_normal(s, 2) * abs(mp.expj(1) * gauss(s - 5) - mp.expj(-1) * gauss(s + 5)), [0, 1, 5, 20]
    ),
    # It is a derivative along x2 of a shifted Gaussian, so this is e^⅓·E‖ξ‖|ξ₂| in polar coordinates.
    "(x1 + 2*x2)*exp(x1 - x1^2 - x1*x2 - x2^2)": lambda: (
        mp.cbrt(mp.e)
        * mp.quad(lambda angle: 18 * mp.sin(angle) / (2 - mp.sin(2 * angle)) ** 2, [0, pi])
        / (pi * sqrt(3))
    ),
    "1/((1 + x1^2)*(1 + x2^2))": two_lorentzians,
    "exp(-x1^2 - x2^2)*exp(x2^2) - 2*exp(-x1^2)": lambda: 2 / sqrt(pi),
    "1/(1 + x1^2 + x2^2)": lambda: pi / 2,
    "exp(-x1^2 - x2^2) - exp(-2*x1^2 - 2*x2^2)": lambda: mp.quad(
        lambda r: 2 * pi * r**2 * abs(gauss(r) * gauss(0) - gauss(r, 2) * gauss(0, 2)), [0, sqrt(8 * mp.log(2)), mp.inf]
    ),
    "(1 - (x1 - 1)^2 - x2^2)*exp(-((x1 - 1)^2 + x2^2)/2)": lambda: mp.quad(
        lambda r: r**2 * abs(r**2 - 1) * exp(-(r**2) / 2), [0, 1, mp.inf]
    ),
    "exp(-x1^2 - x2^2) - exp(-x1^2) + cos(x2) + x1": lambda: sqrt(pi) + 2 / sqrt(pi) + 2,
}
KNOWN = REFERENCES | ATOMS | LINES | SPACES


def short(formula):
    return formula[:50]


@pytest.mark.parametrize("formula", [*REFERENCES, *ATOMS, *LINES, *SPACES], ids=short)
def test_fifteen_digits_and_the_waves(formula):
    found = analysis(formula)
    assert found.evidence == "certified"
    with mp.workdps(25):
        expected = KNOWN[formula]()
        last_digit = 10 ** (mp.floor(mp.log10(mp.mpf(found.value))) - 14)
        assert abs(mp.mpf(found.value) - expected) <= 0.51 * last_digit
    assert_waves_average_to_the_gradient(formula, found.measure)


def assert_waves_average_to_the_gradient(formula, measure):
    function, rng = read_formula(formula), np.random.default_rng(0)
    directions, frequencies, phases = measure.draw(rng, 20_000)
    point = rng.uniform(-0.7, 0.7, len(function.variables)) / np.sqrt(len(function.variables))
    place = dict(zip(function.variables, map(sp.Rational, point), strict=True))
    gradient = [
        float(function.expression.diff(variable).xreplace(place).evalf(30)) for variable in function.variables[:3]
    ]
    mean = -np.sin(frequencies * (directions @ point) + phases) @ directions[:, :3] / len(phases)
    # Six standard deviations of a mean of 20,000 numbers of size at most 1.
    np.testing.assert_allclose(mean, np.divide(gradient, float(measure.seminorm)), rtol=0, atol=0.043)


def test_a_modulated_gaussian_whose_axes_are_oblique_to_the_wave():
    formula = "exp(-x1^2 - x1*x2 - x2^2)*cos(x1)"
    found = analysis(formula)
    # The transform is the mean of two normal laws, about ±(1, 0). Along each ray the integral has a closed form.
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    rays, inverse = np.array([np.cos(angles), np.sin(angles)]), np.linalg.inv([[2, 1], [1, 2]])
    a, b = np.sum(rays * (inverse @ rays), axis=0), inverse[0] @ rays
    moments = b / a**2 + (a + b**2) / a**2.5 * np.sqrt(np.pi / 2) * erfcx(-b / np.sqrt(2 * a))
    assert float(found.value) == pytest.approx(moments.mean() * np.exp(-inverse[0, 0] / 2) / np.sqrt(3), rel=1e-14)
    assert_waves_average_to_the_gradient(formula, found.measure)


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("1/(3+exp(-x^2)*(sin(x)-cos(x)))", lambda x: 1 / (3 + np.exp(-(x**2)) * (np.sin(x) - np.cos(x)))),
        ("1/(4+sech(x)*(sin(x)-sin(2*x)))", lambda x: 1 / (4 + (np.sin(x) - np.sin(2 * x)) / np.cosh(x))),
        ("1/(3+sin(x)-cos(2*x))", lambda x: 1 / (3 + np.sin(x) - np.cos(2 * x))),
    ],
)
def test_waves_that_differ_do_not_cancel(formula, function):
    points, periods = 2**16, 2**6
    values = function((np.arange(points) / points - 0.5) * 2 * np.pi * periods)
    expected = np.sum(np.arange(points // 2 + 1) / periods * np.abs(np.fft.rfft(values))) * 2 / points
    # This is a trapezoidal rule across the kinks of |ξ||f̂|, which errs by the order of its step squared.
    assert float(analysis(formula).value) == pytest.approx(expected, rel=periods**-2)


def test_overlapping_terms_give_only_an_upper_bound():
    formula = "exp(-x1^2 - x2^2) - exp(-2*(x1 - 1)^2 - 3*x2^2)"
    found = analysis(formula)
    assert found.value is None
    assert float(found.measure.seminorm) == pytest.approx(float(ellipse(2, 2) + ellipse(6, 4)))
    assert_waves_average_to_the_gradient(formula, found.measure)


@pytest.mark.parametrize("formula", ["7", "sin(x)^2 + cos(x)^2", "tanh(x) - 2*sigmoid(2*x)"])
def test_constants_in_disguise(formula):
    assert analysis(formula).value == "0"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("exp(-Abs(x))", "jumps from 1 to -1 at x = 0"),
        ("sin(x**2)", "unbounded"),
        ("x^2", "unbounded"),
        ("x*sin(x)", "unbounded"),
        ("sin(exp(x))", "unbounded"),
        ("tanh(x*(sin(x)-cos(x)))", "unbounded as x → +∞ in steps of 2*pi"),
        ("atan(x*cos(3*x))", "unbounded"),
        ("exp(-x1^2*sin(x2)^2)*sin(x1*sin(x2))", "unbounded"),
        ("cbrt(x - 2)", "unbounded near x = 2"),
        ("max(0, 1 - x^2)", "jumps"),
        ("softplus(x)", "mean 0 towards −∞ and 1 towards"),
        ("sqrt(1 + x^2)", "mean"),
        ("atan(x)*cos(x)", "mean"),
        ("x1*x2", "unbounded"),
        ("x1*exp(-x2^2)", "unbounded"),
        ("tanh(x1)*exp(-x2^2)", "mean"),
        ("exp(-sqrt(x1^2 + x2^2))", "jumps"),
    ],
)
def test_infinite_with_the_reason(formula, reason):
    found = analysis(formula)
    assert (found.value, found.evidence) == ("inf", "proved")
    assert reason in found.reason


def test_a_limit_along_astronomical_values_gives_no_finite_seminorm():
    assert analysis("max((x - 1)^2*exp(-(x - 1)^2), exp(-x^2))").value in (None, "inf")


@pytest.mark.parametrize(
    "formula", ["max(0, 1 - x^2)^2", "abs(x)^1.5*exp(-x^2)", "sin(x^2)/(1 + x^2)^2", "abs(sin(x))^3", "exp(-exp(-x))"]
)
def test_a_finite_seminorm_that_is_out_of_reach_is_not_called_infinite(formula):
    assert analysis(formula).value is None
