import pytest
import sympy as sp

from checks.errors import BadInput
from checks.formats.formulas import read_formula

x, x1, x2, x3 = sp.symbols("x x1 x2 x3", real=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -(x**2)),
        ("−x**2", -(x**2)),
        ("x²−x⁻¹", x**2 - 1 / x),
        ("2^-x", sp.exp(-x * sp.log(2))),
        ("2^3^2", 512),
        ("e^x + E**(-x)", sp.exp(x) + sp.exp(-x)),
        ("ln(x) - log(x, 2)", sp.log(x) - sp.log(x) / sp.log(2)),
        ("Abs(x) + abs(x)", 2 * abs(x)),
        ("max(x, 0) + Max(x, 1, 2) - MIN(x, 0)", sp.Max(x, 0) + sp.Max(x, 2) - sp.Min(x, 0)),
        ("0.1*x + .5 - 1e-3 + 007", x / 10 + sp.Rational(7499, 1000)),
        ("2×π·x", 2 * sp.pi * x),
        ("x - x/2/4 - 1 - 2", 7 * x / 8 - 3),
        ("f(x) = np.sin(x)", sp.sin(x)),
        ("\ufeff e^{-x}\u00a0\r\n", sp.exp(-x)),
        ("x_1 + x₂", x1 + x2),
        ("sigmoid(x)", 1 / (1 + sp.exp(-x))),
        ("sech(x) + arctan(x)", 1 / sp.cosh(x) + sp.atan(x)),
    ],
)
def test_formulas_as_people_type_them(text, expected):
    assert read_formula(text).expression == expected


def test_the_dimension_is_the_highest_index():
    assert read_formula("x3").variables == (x1, x2, x3)
    assert read_formula("7").variables == (x,)


def test_a_long_sum_is_one_level():
    assert len(read_formula("+".join(f"x{k}^2" for k in range(1, 1001))).expression.args) == 1000


def test_what_was_written_keeps_a_pole_that_sympy_cancels():
    function = read_formula("x/x")
    assert function.expression == 1
    assert function.written.has(sp.Pow(x, -1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("2x", r"2\*x"),
        ("x(1-x)", r"x\*\("),
        ("xe^x", r"x\*e"),
        ("x1x2", r"x1\*x2"),
        ("sin(pix)", r"pi\*x"),
        ("xsin(x)", r"x\*sin"),
        ("(x+1)(x-1)", r"\)\*\("),
        ("sin x", r"sin\(x\)"),
        ("sin^2(x)", r"sin\(x\)\^2"),
        ("|x|", r"abs\(x\)"),
        ("0,5*x", "point"),
        ("sin(x", "opens 1 parentheses and closes 0"),
        ("x+", "ends with"),
        ("x*/2", "operand"),
        ("()", "operand"),
        ("sin(*x)", "operand"),
        ("sin(x, 2)", "cannot take 2"),
        ("max(x)", "cannot take 1"),
        ("tanhh(x)", "Did you mean tanh"),
        ("y", "variables are x"),
        ("x0", "variables are x"),
        ("x + x1", "both"),
        ("x1001", "limit"),
        ("__import__('os')", "character"),
        ("x.real", "character"),
        ("x if x else 1", "not known"),
        ("x//2", "operand"),
        ("1/0", "undefined"),
        ("x/(x-x)", "undefined"),
        ("sqrt(-1)", "undefined"),
        ("log(0)*0", "undefined"),
        ("9^9^9^9", "too large"),
        ("(9^999)^999", "too large"),
        ("(1+1e-900)^10000", "too large"),
        ("((2*x)^5000)^5000", "too large"),
        ("9^(x-x+9^9)", "too large"),
        ("exp(exp(exp(exp(9))))", "too large"),
        ("exp(x+1e300*log(2))", "too large"),
        ("1e999999999", "limits"),
        ("sin(" * 50 + "x" + ")" * 50, "nested"),
        ("(" * 5000 + "x" + ")" * 5000, "nested"),
        ("-" * 9000 + "x", "nested"),
        ("x+" * 10_000 + "x", "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        read_formula(text)
