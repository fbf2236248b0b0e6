import pytest
from sympy import Rational, S, oo, pi

from checks.applying.functions.domains import checked_domain
from checks.errors import BadInput
from checks.formats.formulas import read_formula


@pytest.mark.parametrize(
    ("formula", "low", "high"),
    [
        ("sqrt(x)", 0, 1),
        ("log(max(x, 0.5, -x))", -oo, oo),
        ("sqrt(x - 0.3)", Rational(3, 10), 1),
        ("sqrt(1 - x^2) + asin(x)", -1, 1),
        ("sqrt(x*(1 - x))", 0, 1),
        ("sqrt(x^2 - 2*x + 1)", 0, 3),
        ("sqrt(sin(x))", 0, pi),
        ("sqrt(1 - cos(x))", -7, 7),
        ("asin(sin(x)) + acosh(1 + x^2) + atanh(x/(1 + x^2))", -oo, oo),
        ("x^pi + (x + 1)^-pi + (x - 2)^-3", 0, 1),
        ("tan(x)", -1, Rational(157, 100)),
        ("1/(x^2 - x + 1) + log(2 + sin(x))", -oo, oo),
        ("1/(1 + x1^2 + x1*x2 + x2^2)", -oo, oo),
        ("log(1.5 + x1 + x2)", -1, 1),
    ],
)
def test_defined(formula, low, high):
    assert checked_domain(read_formula(formula), S(low), S(high)) is None


@pytest.mark.parametrize(
    ("formula", "low", "high", "place"),
    [
        ("x/x", -1, 2, "x = 0"),
        ("sqrt(x)^2", -1, 1, "x = -1"),
        ("exp(log(x))", 0, 1, "x = 0"),
        ("x^x", 0, 1, "x = 0"),
        ("1/(x - 1/3)^2", 0, 1, "x = 0.33333"),
        ("1/(x^2 - 2*x + 1)", 0, 3, "x = 1"),
        ("1/(cos(x) - x)", 0, 1, "x = 0.73908"),
        ("tan(x)", 0, pi / 2, "x = pi/2"),
        ("tan(x)", -oo, oo, "x = 1.5707"),
        ("sqrt((x - 0.3)^2 - 1e-20)", 0, 1, "x = 0.(3|29999)"),
        ("x^pi", -1, 1, "x = -1"),
        ("x^-pi", 0, 1, "x = 0"),
        ("atanh(x)", 0, 1, "x = 1: atanh needs 1 - x..2 to be positive"),
        ("acosh(x)", 0, 2, "x = 0: acosh needs x - 1 to be at least 0"),
        ("acos(x)", 0, 2, "x = 2"),
        ("1/(x - 1e9)", -oo, oo, "x = 1000000000"),
        ("log(1.4 + x1 + x2)", -1, 1, "x1 = .*x2 = "),
    ],
)
def test_undefined_and_where(formula, low, high, place):
    with pytest.raises(BadInput, match=f"is undefined at .*{place}"):
        checked_domain(read_formula(formula), S(low), S(high))
