import mpmath
import numpy as np
import pytest
from sympy import lambdify

from theorems.barron.gaussian_barron_norm import MEAN_NORM, d, gaussian_barron_norm

pytestmark = pytest.mark.filterwarnings("error")

REFERENCE = [
    (1, "0.797884560802865355879892119869"),
    (2, "1.25331413731550025120788264241"),
    (3, "1.59576912160573071175978423974"),
    (10, "3.08432775979986389945689869029"),
    (100, "9.97503163955105087208526355002"),
    (343, "18.5067653835497041971828188467"),
    (1000, "31.6148718969800800884974847503"),
    (1000000, "999.999750000031250039062489746"),
]


@pytest.mark.parametrize(("dimension", "value"), REFERENCE)
def test_reference_values(dimension, value):
    with mpmath.workdps(50):
        assert mpmath.nstr(lambdify(d, MEAN_NORM, "mpmath")(mpmath.mpf(dimension)), 30, strip_zeros=False) == value
    assert gaussian_barron_norm(dimension) == pytest.approx(float(value), rel=1e-13, abs=0)


def test_every_magnitude_of_dimension():
    dimensions = np.r_[1:500, np.geomspace(500, 1e15, 300).round()]
    with mpmath.workdps(50):
        expected = [float(mpmath.sqrt(2) * mpmath.rf(dimension / 2, 0.5)) for dimension in dimensions]
    np.testing.assert_allclose(gaussian_barron_norm(dimensions), expected, rtol=1e-13)


def test_the_result_has_the_shape_of_the_argument():
    assert isinstance(gaussian_barron_norm(3), float)
    assert gaussian_barron_norm([[1, 2, 3]]).shape == (1, 3)
    assert gaussian_barron_norm([]).shape == (0,)


def test_a_narrow_integer_type_does_not_wrap():
    assert gaussian_barron_norm(np.uint8(255)) == gaussian_barron_norm(255)


@pytest.mark.parametrize("dimension", [0, -1, 2.5, np.nan, np.inf, [1, 0]])
def test_a_senseless_dimension_is_refused(dimension):
    with pytest.raises(ValueError, match="the dimension must be"):
        gaussian_barron_norm(dimension)
