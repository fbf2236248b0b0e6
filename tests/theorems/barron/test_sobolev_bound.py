from fractions import Fraction

import mpmath
import numpy as np
import pytest
from sympy import lambdify

from theorems.barron.sobolev_bound import SOBOLEV_CONSTANT, d, log_sobolev_constant, s, sobolev_constant

pytestmark = pytest.mark.filterwarnings("error")

REFERENCE = [
    (1, "2", "1.25331413731550025120788264241"),
    (1, "1501/1000", "31.6130801603684977361767130321"),
    (2, "3", "1.25331413731550025120788264241"),
    (2, "2000001/1000000", "1772.45296467925524418035205901"),
    (3, "3", "2.72069904635132677589111738646"),
    (10, "7", "1.45778486063540523718856847332"),
    (100, "52", "1.52373448033172695585894408941e-20"),
    (1000, "600", "9.16367225198248939290056875645e-501"),
]
TINY = np.finfo(float).tiny

formula = lambdify((d, s), SOBOLEV_CONSTANT, "mpmath")


def assert_accurate(dimensions, smoothness):
    """Judges the float code at its float arguments, which beside the threshold differ from the decimal ones."""
    with mpmath.workdps(40 + int(np.log10(np.max(smoothness)))):
        exact = [formula(*map(mpmath.mpf, case)) for case in zip(dimensions, smoothness, strict=True)]
        logarithms = [float(mpmath.log(value)) for value in exact]
    np.testing.assert_allclose(
        sobolev_constant(dimensions, smoothness), np.array(exact, float), rtol=1e-13, atol=TINY * 1e-13
    )
    np.testing.assert_allclose(log_sobolev_constant(dimensions, smoothness), logarithms, rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize(("dimension", "smoothness", "value"), REFERENCE)
def test_reference_values(dimension, smoothness, value):
    with mpmath.workdps(50):
        exact = formula(mpmath.mpf(dimension), mpmath.mpf(smoothness))
        assert mpmath.nstr(exact, 30, strip_zeros=False) == value
    assert_accurate([dimension], [float(Fraction(smoothness))])


@pytest.mark.parametrize(("dimension", "smoothness"), [(1, 1.5), (2, 2), (3, 2.25), (10, 4), (1, -3), (10**6, 1000)])
def test_it_is_infinite_at_and_below_the_threshold(dimension, smoothness):
    assert sobolev_constant(dimension, smoothness) == log_sobolev_constant(dimension, smoothness) == np.inf


def test_one_float_above_the_threshold():
    dimensions = np.r_[1:800:7, 10**6 - 1, 10**6].astype(float)
    assert_accurate(dimensions, np.nextafter(dimensions / 2 + 1, np.inf))


@pytest.mark.parametrize("largest", [20, 800, 10**6])
def test_every_magnitude_of_margin(largest):
    rng = np.random.default_rng(largest)
    dimensions = rng.integers(1, largest, 400).astype(float)
    assert_accurate(dimensions, dimensions / 2 + 1 + 10 ** rng.uniform(-9, 12, 400))


def test_the_largest_smoothness():
    assert_accurate([1, 2, 3, 1000], [1e300, 1e300, 1e200, 1.7e308])


def test_arguments_broadcast():
    assert isinstance(sobolev_constant(1, 2), float)
    assert isinstance(log_sobolev_constant(1, 2), float)
    table = sobolev_constant([[1], [4], [9]], [3, 7])
    assert table.tolist() == [[sobolev_constant(dimension, order) for order in (3, 7)] for dimension in (1, 4, 9)]


@pytest.mark.parametrize("function", [sobolev_constant, log_sobolev_constant])
@pytest.mark.parametrize("arguments", [(0, 3), (1.5, 3), (1, np.nan), (1, np.inf)])
def test_senseless_arguments_are_refused(function, arguments):
    with pytest.raises(ValueError, match="must be"):
        function(*arguments)
