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
        ("(1+x²)^-½", 1 / sp.sqrt(1 + x**2)),
        ("x^½ + x^1⁄3 + x¹ᐟ⁴", sp.sqrt(x) + sp.cbrt(x) + sp.root(x, 4)),
        ("x/¾ + ¹⁄₂", 4 * x / 3 + sp.Rational(1, 2)),
        ("1½*x - 2 ¼ + x^1 1⁄2", 3 * x / 2 - sp.Rational(9, 4) + sp.sqrt(x) ** 3),
        ("e⁻ˣ + e²ˣ⁺¹ + 2⁽ˣ⁻¹⁾", sp.exp(-x) + sp.exp(2 * x + 1) + sp.exp((x - 1) * sp.log(2))),
        ("x²⁻¹", x),
        ("e^-x² + (x²)^3", sp.exp(-(x**2)) + x**6),
        ("x₁²·3 + x2·2 + log₂(8)*0", 3 * x1**2 + 2 * x2),
        ("2·10⁻³ + 1.5·2 + 2 · 3", sp.Rational(9002, 1000)),
        ("𝑒^（𝟤＊𝑥）", sp.exp(2 * x)),
        ("max(0,1-x) + pow(x+1,2) + max(0.5,1,x)", sp.Max(0, 1 - x) + (x + 1) ** 2 + sp.Max(1, x)),
        ("log(x+1, 2) - log(x,2)", sp.log(x + 1) / sp.log(2) - sp.log(x) / sp.log(2)),
        ("f(t) = t^2", x**2),
        ("φ(θ) := cos(θ)", sp.cos(x)),
        ("g(lambda, e) = lambda - e^2", x1 - x2**2),
        ("f(y, x) = y - 2*x", x1 - 2 * x2),
        ("f(t₁, t_2) = t1 - t₂", x1 - x2),
        ("f(x) = x1 - x2", x1 - x2),
        ("y = x", x),
        ("sigmoid(x)", 1 / (1 + sp.exp(-x))),
        ("sech(x) + arctan(x)", 1 / sp.cosh(x) + sp.atan(x)),
    ],
)
def test_formulas_as_people_type_them(text, expected):
    assert read_formula(text).expression == expected


def test_the_dimension_is_the_highest_index():
    assert read_formula("x3").variables == (x1, x2, x3)
    assert read_formula("f(s, t, u) = s").variables == read_formula("f(x1, x2, x3) = x1").variables == (x1, x2, x3)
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
        ("log(1,5+cos(x)^2/2)", "decimal comma"),
        ("max(x,0,5)", r"write 0\.5 with a point, or 0, 5"),
        ("log(1,5e3+x)", "decimal comma"),
        ("sin(0,5*x)", "if 0,5 is a decimal"),
        ("0·5*x", r"0\.5 or 0\*5"),
        ("x^2⋅5", r"2\.5 or 2\*5"),
        ("x²^3", r"\(x\^2\)\^3 or"),
        ("x² ** 3", "two readings"),
        ("x² ³", "two readings"),
        ("e⁻ˣ²", "two readings"),
        ("e¹ᐟ²ˣ", "two readings"),
        ("2¹⁄₂", "power or a mixed number"),
        ("1.5½", "operator is missing"),
        ("x1½", "operator is missing"),
        ("sin⁻¹(x)", r"asin\(x\)"),
        ("10₂", "character '₂'"),
        ("x₁₊₁", "character '₊'"),
        ("1①", "character '①'"),
        ("f(t) = x", "names only t"),
        ("f(s, t) = st", r"s\*t"),
        ("f(t, t) = t", "different variables"),
        ("f(2*x) = x", "different variables"),
        ("sin(x) = x", "character '='"),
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
