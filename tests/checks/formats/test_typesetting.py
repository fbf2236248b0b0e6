import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import (
    Add,
    And,
    Derivative,
    Dummy,
    E,
    Eq,
    Expr,
    Function,
    Implies,
    IndexedBase,
    Integer,
    Integral,
    Limit,
    Or,
    Piecewise,
    Pow,
    Rational,
    Subs,
    Sum,
    Symbol,
    exp,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from checks.formats.spelling import name_as_text
from checks.formats.typesetting import typeset
from checks.reporting.latex import read_latex
from theorems.symbolic.vectors import inner, norm, vectors

a, b, d, k, n, t, x = symbols("a b d k n t x")
f, g = symbols("f g", cls=Function)
u, v = vectors("u v")
w = IndexedBase("w")


def written(expression):
    """The LaTeX, without what does not show."""
    latex = typeset(expression).latex
    for unseen in (r"\left", r"\right", r"\enspace", r"\limits", r"\,", " ", "{", "}"):
        latex = latex.replace(unseen, "")
    return latex


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (b - a, "b-a"),
        (-a - b, "-a-b"),
        (exp(-(x**2) / 2), r"\mathrme^-x^2/2"),
        (pi ** (d / 2), r"\pi^d/2"),
        (x ** ((a + b) / n), "x^(a+b)/n"),
        (x ** (a / (2 * n)), r"x^\fraca2n"),
        (Eq(E, Symbol("e")), r"\mathrme=e"),
        (Integral(f(x), (x, 0, d)) / 2, r"\frac12\int_0^df(x)\mathrmdx"),
        (-Sum(w[k], (k, 1, n)) / 2, r"-\frac12\sum_k=1^nw_k"),
        (
            Pow(Piecewise((a, x > 0), (b, True)), t, evaluate=False),
            r"(\begincasesa&\textfor\:x>0\\b&\textotherwise\endcases)^t",
        ),
        (Sum(3, (k, 1, n)) + 1, r"1+\sum_k=1^n3"),
        (Sum(w[k] + 1, (k, 1, t), (t, 1, n)), r"\sum_t=1^n\sum_k=1^t(w_k+1)"),
        (Sum(w[k], (k, 1, n)) ** 2, r"(\sum_k=1^nw_k)^2"),
        (f(x) ** 2, "f(x)^2"),
        (Derivative(f(x), x, 2), "f''(x)"),
        (Subs(Derivative(f(x), x), x, a + b), "f'(a+b)"),
        (Subs(x + t, t, 0), "[t+x]_t=0"),
        (Limit(f(x), x, oo) * Limit(g(x), x, oo), r"(\lim_x\to\inftyf(x))\lim_x\to\inftyg(x)"),
        (And(x > 0, x <= 1), r"0<x\leq1"),
        (And(a >= x, x > b), r"b<x\leqa"),
        (Implies(Or(a > 0, b > 0), x > 0), r"(a>0\textorb>0)\Rightarrowx>0"),
        (norm((1 - t) * u) <= inner(u, v), r"\|(1-t)u\|\leq\langleu,v\rangle"),
        (Symbol("osc") * (a + b), r"\textosc\cdot(a+b)"),
        (x / 2**53, r"\fracx2^53"),
        (Rational(-3, 10**12), r"-\frac310^12"),
        (Pow(3 * 10**6, x), r"(3\cdot10^6)^x"),
        (Integer(1000001), "1000001"),
        (7 * x / (2**53 - 7), r"\frac7x(2^53-7)"),
    ],
)
def test_notation(expression, expected):
    assert written(expression) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("theta_10", r"\theta_{10}"),
        ("x1", "x_{1}"),
        (r"\alpha", r"\alpha"),
        ("x_{k+1}", "x_{k+1}"),
        ("sigma_+", r"\sigma_{+}"),
        ("f_hat", r"\hat{f}"),
        ("h_next", r"h_{\text{next}}"),
        ("mean_error", r"\text{mean error}"),
        ("term", r"\text{term}"),
        ("gradnorm", r"\text{gradnorm}"),
        ("pi", r"\text{pi}"),
    ],
)
def test_names(name, expected):
    assert typeset(Symbol(name)).latex == expected


def test_names_in_sentences():
    texts = {"theta_{k+1}": "θₖ₊₁", r"\lambda": "λ", "h_mu": "h_μ", "x_star": "x*", "mean_beta": "mean_beta"}
    assert {name: name_as_text(name) for name in texts} == texts


@given(st.text(r"\{}$&#^_%~<>;/ x1é", max_size=12))
def test_an_odd_name_reads_back_letter_for_letter(characters):
    name = f"<{characters}>"
    for expression in (Symbol(name) ** 2, Function(name)(x), IndexedBase(name)[k]):
        shown = "".join(read_latex(typeset(expression).latex, display=True).itertext())
        assert name in shown.replace("\xa0", " ")


@pytest.mark.parametrize("pair", [symbols("x1 x_1"), (Dummy("x"), Dummy("x")), (Dummy("x"), x)])
def test_two_symbols_never_look_like_one(pair):
    left, right = typeset(pair[0] <= pair[1]).latex.split(r" \leq ")
    assert left != right


def test_the_text_is_sympys():
    assert typeset(sqrt(2) * x / 3 <= Rational(11, 21)).text == "sqrt(2)*x/3 <= 11/21"
    assert typeset(x / 2**53 + Rational(1, 2**1022)).text == "x/(2**53) + 1/(2**1022)"


def test_printing_evaluates_no_constant(monkeypatch):
    statement = Eq(Add(x, sin(Integral(exp(-(t**4)), (t, 0, oo)), evaluate=False), evaluate=False), 0, evaluate=False)
    monkeypatch.setattr(Expr, "__complex__", lambda _: pytest.fail("a constant was evaluated"))
    assert r"\int" in typeset(statement).latex


def test_a_long_integer_is_shortened_in_latex_alone():
    formula = typeset(Integer("123456" + "7" * 50 + "654321"))
    assert (len(formula.text), formula.latex) == (62, r"\text{(62 digits: 123456…654321)}")


def test_an_enormous_integer_is_described():
    formula = typeset(x + 10**5000 + 42)
    assert "about 5000 digits that ends in 000042" in formula.text
    assert "000042" in formula.latex


def test_a_tree_of_exponential_size_is_not_walked():
    tree = x
    for _ in range(60):
        tree = Expr.__new__(f, tree, tree)
    assert "too long to show" in typeset(tree).text


def test_a_failing_printer_gives_a_remark():
    class Unprintable(Expr):
        def _latex(self, printer):
            raise KeyError

    formula = typeset(Unprintable())
    assert (formula.text, formula.latex) == ("(an expression that SymPy cannot print: KeyError)", "")
