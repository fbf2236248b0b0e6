"""Activations that are given by a formula."""

import mpmath
import numpy as np
import pytest

from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.precision import FLOAT32, FLOAT64
from checks.conformance.subjects.activations.formula import Formula
from checks.errors import BadInput

REFERENCES = {
    "z*tanh(softplus(z))": lambda z: z * mpmath.tanh(mpmath.log1p(mpmath.exp(z))),
    "z*sigmoid(1.702*z)": lambda z: z / (1 + mpmath.exp(-mpmath.mpf("1.702") * z)),
    "z*erfc(-z/sqrt(2))/2": lambda z: z * mpmath.ncdf(z),
    "sin(z)*cos(2*z) + atan(z)": lambda z: mpmath.sin(z) * mpmath.cos(2 * z) + mpmath.atan(z),
    "asinh(z) - sinh(z)/cosh(z)^2": lambda z: mpmath.asinh(z) - mpmath.sinh(z) / mpmath.cosh(z) ** 2,
    "asin(tanh(z)) + acos(tanh(z)/2)": lambda z: mpmath.asin(mpmath.tanh(z)) + mpmath.acos(mpmath.tanh(z) / 2),
    "acosh(2 + z^2) + atanh(sin(z)/2)": lambda z: mpmath.acosh(2 + z * z) + mpmath.atanh(mpmath.sin(z) / 2),
    "2^z/(1 + z^2)^1.5 + log10(1 + z^4)": lambda z: 2**z / (1 + z * z) ** 1.5 + mpmath.log10(1 + z**4),
    "min(abs(z), 2, 3 - z) + cbrt(z)*pi": lambda z: (
        min(abs(z), 2, 3 - z) + mpmath.sign(z) * mpmath.cbrt(abs(z)) * mpmath.pi
    ),
    "f(t) = e^-t²": lambda z: mpmath.exp(-z * z),
    "y = 3": lambda z: 3 + 0 * z,
}


@pytest.mark.parametrize("text", REFERENCES)
def test_values_and_slopes_agree_with_mpmath(text):
    z = np.array([-7.25, -0.5, 0.125, 3.0])
    values, slopes = Formula.read(text).values_and_slopes(z)
    with mpmath.workdps(40):
        assert values == pytest.approx([float(REFERENCES[text](mpmath.mpf(t))) for t in z], rel=1e-14)
        assert slopes == pytest.approx([float(mpmath.diff(REFERENCES[text], t)) for t in z], rel=1e-14, abs=1e-18)


@pytest.mark.parametrize("text", REFERENCES)
@pytest.mark.parametrize("radius", [1e-5, 0.05])
def test_an_uncertain_argument_is_enclosed_at_every_point(text, radius):
    formula, z = Formula.read(text), np.linspace(-6, 6, 40)
    value, slope, _ = formula.enclose(Bounded(z, np.full(z.shape, radius)), FLOAT64)
    assert np.isfinite(value.radius).mean() > 0.5
    for shift in np.linspace(-radius, radius, 5):
        values, slopes = formula.values_and_slopes(z + shift)
        assert not np.any(np.abs(values - value.value) > value.radius)
        assert not np.any(np.abs(slopes - slope.value) > slope.radius)


@pytest.mark.parametrize(
    ("text", "z", "truth"),
    [
        ("log(1 + exp(z))", 1e300, 1e300),
        ("exp(z)/(1 + exp(z))", 1e300, 1),
        ("z/sqrt(1 + z^2)", -1e200, -1),
        ("log(cosh(z))", 1e5, 1e5 - np.log(2)),
        ("z - tanh(z)", 1e-30, 1e-90 / 3),
    ],
)
def test_the_true_value_is_the_exact_one_where_floats_overflow_or_cancel(text, z, truth):
    value, _, _ = Formula.read(text).enclose(Bounded.exactly(np.array([z])), FLOAT64)
    assert value.value == pytest.approx([truth], rel=1e-15)
    assert value.radius < 1e-12 * max(1, abs(truth))


@pytest.mark.parametrize(
    ("text", "z", "sides"),
    [
        ("max(z, 0.2*z)", 0, (0.2, 1)),
        ("relu(z) - 0.2*relu(-z)", 0, (0.2, 1)),
        ("max(z, 0) + min(0, exp(z) - 1)", 0, (1, 1)),
        ("min(max(z/6 + 0.5, 0), 1)", -3, (0, 1 / 6)),
    ],
)
def test_at_a_kink_the_slopes_between_the_two_sides_are_allowed_and_no_others(text, z, sides):
    _, (middle, radius), _ = Formula.read(text).enclose(Bounded.exactly(np.array([float(z)])), FLOAT32)
    assert (middle[0] - radius[0], middle[0] + radius[0]) == pytest.approx(sides, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("z/(1 + abs(z))", (-1, 1)),
        ("min(relu(z), 6)", (0, 6)),
        ("exp(-z^2)", (0, 1)),
        ("z*tanh(softplus(z))", (-np.inf, np.inf)),
    ],
)
def test_the_ends_of_the_range_are_found_where_a_float_can_hold_them(text, bounds):
    assert Formula.read(text).bounds == bounds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max(x, 0)", "the variable is z"),
        ("log(z)", "undefined at z = 0"),
        ("1/(z - 0.3)", "undefined at"),
        ("2z", "operator is missing"),
        ("f(s, t) = s*t", "one variable"),
        ("__import__('os')", "cannot hold"),
        (" + ".join(f"sin({k}*z)" for k in range(2, 300)), "limit of 500"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_that_cannot_serve_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        Formula.read(text)


@pytest.mark.parametrize(
    ("text", "kinks"),
    [
        ("min(max(z, 0), 6)", [6]),
        ("max(0, 1 - abs(z - 333))", [333]),
        ("abs(z^2 - 2)", [-(2**0.5), 2**0.5]),
        ("max(z, 0.2*z) + max(z, z)", []),
        ("tanh(z)", []),
    ],
)
def test_kinks_are_found(text, kinks):
    assert sorted(Formula.read(text).kinks_off_zero) == pytest.approx(kinks, rel=1e-15)
