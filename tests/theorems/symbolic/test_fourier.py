from sympy import Integral, Lt, exp, oo, pi, symbols

from theorems.symbolic.fourier import converges, even_transform, radial_integral

x, r = symbols("x r", positive=True)


def test_the_transform_at_zero_is_the_integral_over_two_pi():
    assert even_transform(exp(-x), x, 0).doit() == 2 / (2 * pi)


def test_the_radial_integral_carries_the_volume_element():
    assert radial_integral(exp(-r), r, 4).doit() == 6


def test_convergence_is_stated_and_not_decided():
    assert isinstance(converges(Integral(exp(-x), (x, 0, oo))), Lt)
