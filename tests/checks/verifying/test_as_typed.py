"""What is typed stays as typed, and what is computed is computed as ever."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
import sympy as sp

from checks.deciding.steps import decide
from checks.errors import BadInput
from checks.formats.typesetting import typeset
from checks.verifying.as_typed import as_typed
from checks.verifying.loading import claims_in

PRELUDE = """
import math
import numpy as np
from sympy import *
from sympy.logic.boolalg import Xnor
from theorems import *
x, y, t = symbols("x y t", real=True)
p, q = symbols("p q", positive=True)
i, j, k = symbols("i j k", integer=True)
n, m = symbols("n m", integer=True, positive=True)
c = Symbol("c", nonnegative=True)
z = Symbol("z")
f = Function("f")
u, v = vectors("u v")
"""
NAMES = {"__name__": "claims"}
exec(PRELUDE, NAMES)


def ordinary(source):
    return eval(source, dict(NAMES))


def typed(source):
    names = dict(NAMES)
    with as_typed():
        exec("from sympy import *", names)
        return eval(source, names)


def tree(expression):
    """The classes and atoms, read without any of SymPy's printers. Operands are in alphabetical order."""
    if not expression.args:
        return str(float(expression) if expression.is_Float else expression)
    parts = [tree(part) for part in expression.args]
    is_unordered = isinstance(expression, sp.Add | sp.Mul | sp.Max | sp.Min | sp.And | sp.Or | sp.Xor | sp.Equivalent)
    head = getattr(expression, "rel_op", "" if isinstance(expression, sp.Tuple) else type(expression).__name__)
    return f"{head}({' '.join(sorted(parts) if is_unordered else parts)})"


KEPT = {
    "x**2 >= 0": ">=(Pow(x 2) 0)",
    "2/(n*m) > 1": ">(Mul(2 Pow(m -1) Pow(n -1)) 1)",
    "3 < pi": ">(pi 3)",
    "Integer(3) < pi": "<(3 pi)",
    "Eq(x, x)": "==(x x)",
    "Eq(binomial(4, 2), 6)": "==(6 6)",
    "Ne(p, 0)": "!=(p 0)",
    "Integral(exp(-x), (x, 0, 1)) < oo": "<(Integral(exp(Mul(-1 x)) (x 0 1)) oo)",
    "Max(n, 1)": "Max(1 n)",
    "Min(1, 3/(n*m))": "Min(1 Mul(3 Pow(m -1) Pow(n -1)))",
    "abs(p)": "Abs(p)",
    "1/sign(p)**2": "Pow(Pow(sign(p) 2) -1)",
    "Heaviside(p)": "Heaviside(p 1/2)",
    "2*k // 2": "floor(k)",
    "ceiling(k)": "ceiling(k)",
    "floor(sqrt(10))": "floor(Pow(10 1/2))",
    "2*(k % 3) % 5": "Mod(Mul(2 Mod(k 3)) 5)",
    "KroneckerDelta(n, 0)": "KroneckerDelta(n 0)",
    "Piecewise((1, p > 0), (1, True))": "Piecewise((1 >(p 0)) (1 True))",
    "Piecewise((1, Piecewise((x, y > 0)) > 0))": "Piecewise((1 >(Piecewise((x >(y 0))) 0)))",
    "(1/x > 0) | (1/x <= 0)": "Or(<=(Pow(x -1) 0) >(Pow(x -1) 0))",
    "And(x > 0, x <= 0)": "And(<=(x 0) >(x 0))",
    "Not(p > 0)": "<=(p 0)",
    "(x > 0) >> (x > 0)": "Implies(>(x 0) >(x 0))",
    "Equivalent(x > 0, 0 < x + y, x <= 0)": "Equivalent(<=(x 0) >(Add(x y) 0) >(x 0))",
    "Equivalent(x > 0, x > 0)": "Implies(>(x 0) >(x 0))",
    "Xor(x > 0, x <= 0)": "Xor(<=(x 0) >(x 0))",
    "Xor(x > 0, x > 0)": "And(<=(x 0) >(x 0))",
    "Nand(x > 0, x <= 0)": "Not(And(<=(x 0) >(x 0)))",
    "ITE(Eq(x, 0), y > 0, y < 0)": "ITE(==(x 0) >(y 0) <(y 0))",
    # Assumptions that a binder may take the symbol beyond.
    "Integral(Abs(p), (p, -1, 1))": "Integral(Abs(p) (p -1 1))",
    "Integral(2*sqrt(p**2), (p, -1, 1))": "Integral(Mul(2 Pow(Pow(p 2) 1/2)) (p -1 1))",
    "Integral(3*sin(pi*k), (k, 0, 1))": "Integral(Mul(3 sin(Mul(k pi))) (k 0 1))",
    "2*(-1)**(2*k)": "Mul(2 Pow(-1 Mul(2 k)))",
    "2*0**n": "Mul(2 Pow(0 n))",
    "(p**3)**Rational(1, 3)": "Pow(Pow(p 3) 1/3)",
    "binomial(n, -n)": "binomial(n Mul(-1 n))",
    "Sum(k*Piecewise((1, k > 0), (0, True)), (k, -1, 1))": "Sum(Mul(Piecewise((1 >(k 0)) (0 True)) k) (k -1 1))",
    "p/p": "Mul(Pow(p -1) p)",
    "sqrt(p*x)": "Pow(Mul(p x) 1/2)",
    # Poles and domains.
    "x/x": "Mul(Pow(x -1) x)",
    "2*(x/x) + 1": "Add(1 Mul(2 Pow(x -1) x))",
    "1/(1/x)": "Pow(Pow(x -1) -1)",
    "3*sqrt(x)**2": "Mul(3 Pow(Pow(x 1/2) 2))",
    "sqrt(x)*sqrt(x)": "Mul(Pow(x 1/2) Pow(x 1/2))",
    "2*exp(log(x)) + 1": "Add(1 Mul(2 exp(log(x))))",
    "1/x**-n": "Pow(Pow(x Mul(-1 n)) -1)",
    "2*(sqrt(p**2) + 1)": "Add(2 Mul(2 Pow(Pow(p 2) 1/2)))",
    "x*exp(2*sqrt(p**2))": "Mul(exp(Mul(2 Pow(Pow(p 2) 1/2))) x)",
    "exp(sin(pi*k))*atan(exp(sin(pi*k)))": "Mul(atan(exp(sin(Mul(k pi)))) exp(sin(Mul(k pi))))",
    "sign(n)*sign(n)": "Pow(sign(n) 2)",
    "0/sin(pi*k)": "Mul(0 Pow(sin(Mul(k pi)) -1))",
    "x*(-2)**Rational(-1, 2)": "Mul(Pow(Pow(-2 1/2) -1) x)",
    "x*oo**Rational(-1, 2)": "Mul(Pow(Pow(oo 1/2) -1) x)",
    "sqrt(-2)**2": "Pow(Pow(-2 1/2) 2)",
    "x*exp(sin(pi*k))": "Mul(exp(sin(Mul(k pi))) x)",
    "2*(oo + x)": "Add(Mul(2 x) oo)",
    "Sum(Abs(n)*Max(n, 1), (n, -2, 2))": "Sum(Mul(Abs(n) Max(1 n)) (n -2 2))",
    "(x**y)**2": "Pow(Pow(x y) 2)",
    "-1/(pi*(x/y))": "Mul(-1 Pow(Mul(Pow(y -1) pi x) -1))",
    "Abs(log(0))**0": "Pow(Abs(zoo) 0)",
    "sin(asin(x))": "sin(asin(x))",
    "0*log(x)": "Mul(0 log(x))",
    "log(x)**0": "Pow(log(x) 0)",
    "1/x - 1/x": "Add(Mul(-1 Pow(x -1)) Pow(x -1))",
    "1/gamma(0)": "Pow(zoo -1)",
    "exp(log(-1))": "exp(log(-1))",
    "(1/(1 + 1/x)).subs(x, 0)": "Pow(zoo -1)",
    "Limit(x, x, oo) - Limit(x, x, oo)": "Add(Limit(x x oo -) Mul(-1 Limit(x x oo -)))",
    # Infinity.
    "atan(oo)": "atan(oo)",
    "oo + x": "Add(oo x)",
    "p*oo": "Mul(oo p)",
    "Rational(1, 2)**oo": "Pow(1/2 oo)",
    # Decimals.
    "tanh(20.0) < 1": "<(tanh(20) 1)",
    "Float(1) > tanh(20.0)": ">(1.0 tanh(20))",
    "tanh(x).subs(x, 20.0)": "tanh(20)",
    "sqrt(2.0)": "Pow(2 1/2)",
    "0.1*x*3": "Mul(3/10 x)",
    "x + 1.0 + 1e-20": "Add(100000000000000000001/100000000000000000000 x)",
    "0.1*x <= 0.5": "<=(Mul(0.1 x) 0.5)",
    # Other ways to write it.
    "(Abs(x) >= 0).subs(x, p)": ">=(Abs(p) 0)",
    "And(x > 0, y > 0).subs(x, p)": "And(>(p 0) >(y 0))",
    "Max(x, 0).xreplace({x: p})": "Max(0 p)",
    "Abs(x).replace(x, p)": "Abs(p)",
    "Lambda(x, Abs(x))(p)": "Abs(p)",
    "Matrix([x]).applyfunc(Abs).subs(x, p)[0]": "Abs(p)",
    "Sum(Abs(x), (k, 1, n)).subs(x, p)": "Sum(Abs(p) (k 1 n))",
    "sympify('Abs(p) > 0', {'p': p})": ">(Abs(p) 0)",
    "Subs(Subs(f(x), x, y), y, 0)": "Subs(Subs(f(x) (x) (y)) (y) (0))",
}


@pytest.mark.parametrize("source", KEPT)
def test_it_is_kept_as_typed(source):
    assert tree(typed(source)) == KEPT[source]


# Each fails only where a side has no value, which is named beside it.
UNDEFINED_SOMEWHERE = [
    "Eq(x**(2*k)/x**k, x**k), [k >= 1]",  # x = 0
    "Eq(c**(2*y)/c**y, c**y), [y > 0]",  # c = 0
    "Eq(1/x**k, x**-k), [k < 0]",  # x = 0
    "Eq(1/(1/x**k), x**k), [k >= 1]",  # x = 0
    "Eq((1 - x)**(2*k)/(1 - x)**k, (1 - x)**k), [k >= 1, x >= 0, x <= 1]",  # x = 1
    "Eq(Piecewise((1/x, x > 0), (1, True))*x/x, Piecewise((1/x, x > 0), (1, True)))",  # x = 0
    "Eq(Limit(sin(x)/x, x, 0) + 1/x - 1/x, 1)",  # x = 0
    "Integral(log(x), (x, 1, 2)) + log(x) - log(x) > 0",  # x = 0
    "Sum(1/k, (k, 1, n))*k/k > 0",  # k = 0
    "Eq(Subs(1/x, x, 1) + 1/x - 1/x, 1)",  # x = 0
    "Eq(log(x, x), 1)",  # x = 1
    "Eq(log(p, p), 1)",  # p = 1
    "Eq(log(1, x), 0)",  # x = 1
    "Eq(log(x, 0), 0), [x > 0]",  # everywhere
    "Eq(log(2, 0), 0)",  # everywhere
    "Eq(log(-2, -2), 1)",  # everywhere
    "Eq(sqrt(2/(n*m) - 1)**2, 2/(n*m) - 1)",  # n = m = 2
    "Eq((2/(n*m) - 1)/(2/(n*m) - 1), 1)",  # n = 2, m = 1
    "Eq(1/(1/(3/(n*m) - 1)), 3/(n*m) - 1)",  # n = 3, m = 1
    "Eq(im(1/x), 0)",  # x = 0
    "Eq(re(log(x)), log(Abs(x))), [x < 0]",  # everywhere
    "Eq(x**2.0 + sqrt(x) - sqrt(x), x**2)",  # x = -1
    "Eq(1/x**0*x/x, 1)",  # x = 0
    "Eq(Derivative(f(Abs(x)), x) - Derivative(f(Abs(x)), x), 0)",  # f(t) = t, x = 0
    "Eq(0*Derivative(f(floor(x)), x), 0)",  # f(t) = t, x = 0
    "Eq(Sum(1/n, (n, 0, 3)) - Sum(1/n, (n, 0, 3)), 0)",  # n = 0
    "Eq(Sum(n/n, (n, 0, 3)), 4)",  # n = 0
    "Eq(Integral(sqrt(p)**2, (p, -1, 1)), 0)",  # p < 0
    "Eq(Integral(exp(log(p)), (p, -1, 1)), 0)",  # p < 0
    "Eq((sqrt(1 - x)**2).subs(x, 3), -2)",  # everywhere
    "Eq(cbrt(-8)**3, -8)",  # everywhere
    "Eq(1/(1/((1 + sqrt(2))**2 - 3 - 2*sqrt(2))), 0)",  # everywhere
    "Eq(2*Sum(1/k, (k, 1, oo)) - Sum(1/k, (k, 1, oo)), oo)",  # ∞ − ∞
    "Eq((1 + (x + I)**2)/(1 + (x + I)**2), 1)",  # x = 0
    "Eq(Subs(x, x, -1) + Subs(sqrt(x)**2, x, -1), -2)",  # everywhere
    "Eq(Subs(x, x, -1) + Subs(exp(log(x)), x, -1), -2)",  # everywhere
    "Eq(Heaviside(c, nan), 1)",  # c = 0
    "Eq(prod([x, 1/x]), 1)",  # x = 0
    "Eq(Add.fromiter([log(x), -log(x)]), 0)",  # x = 0
]


@pytest.mark.parametrize("source", UNDEFINED_SOMEWHERE)
def test_a_statement_that_is_undefined_somewhere_is_not_verified(source):
    assert decide(typed(f"ForAll('It', {source})")).status in ("refuted", "undecided")


@pytest.mark.parametrize(
    "source",
    [
        "Equivalent(log(x) > 0, log(x) > 0)",
        "Equivalent(x**2 >= 0, True)",
        "Eq(p/p + n/n, 2)",
        "Eq(1/n - 1/n, 0)",
        "Eq(sinc(x) - sinc(x) + sech(x) - sech(x) + Si(x) - Si(x) + x**2, x**2)",
        "Eq(sqrt(p)**2, p)",
        "Eq(sqrt(x**2), Abs(x))",
        "Eq(sqrt(4*p*q), 2*sqrt(p)*sqrt(q))",
        "Eq(exp(log(p)) + log(exp(x)), p + x)",
        "Eq(p**x*p**x/p**x, p**x)",
        "Eq(x**(2*k)/x**k, x**k), [x > 0]",
        "Eq(log(x, x), 1), [x > 1]",
        "Eq(tan(-x), -tan(x)), [x > 0, x < 1]",
        "Eq(log(2)/log(2), 1)",
        "Eq(Heaviside(p, nan), 1)",
        "Eq(binomial(-1, 2) + binomial(5, -1) + harmonic(3, -1), 1 + 0 + 6)",
        "Eq(Sum(1/n, (n, 1, m)) - Sum(1/n, (n, 1, m)), 0)",
        "Eq(Derivative(f(x), x) - Derivative(f(x), x), 0)",
    ],
)
def test_a_true_statement_is_verified_as_it_is_held(source):
    assert decide(typed(f"ForAll('It', {source})")).status == "verified"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("p/2*norm(u - v)**2 >= 0", "p*norm(u - v)**2/2"),
        ("(1 - q/p)**n <= 1, [q <= p]", "(1 - q/p)**n"),
        ("Eq(n*(n + 1)/(n + 1), n)", "n*(n + 1)/(n + 1)"),
        ("Eq(1/p*p, 1)", "p/p"),
        ("Eq(p/p**2, 1/p)", "1/p"),
        ("Eq(norm(u - p*(v/p)), norm(u - v))", "norm(u - p*v/p)"),
        ("Eq(p/sqrt(2*n)*sqrt(2*n), p)", "p*sqrt(2*n)/sqrt(2*n)"),
    ],
)
def test_a_formula_of_optimisation_is_proved_and_reads_naturally(source, text):
    step = typed(f"ForAll('It', {source})")
    assert decide(step).status == "verified"
    assert typeset(step.statement.lhs).text == text


PRINTED = {
    "x**2 >= 0": ("x**2 >= 0", r"x^{2} \geq 0"),
    "-Abs(p)/2": ("-Abs(p)/2", r"- \frac{\left|{p}\right|}{2}"),
    "x/x": ("x/x", r"\frac{x}{x}"),
    "sqrt(x)**2": ("(sqrt(x))**2", r"{\left(\sqrt{x}\right)}^{2}"),
    "y/sign(p)**2": ("y/sign(p)**2", r"\frac{y}{\operatorname{sign}^{2}{\left(p \right)}}"),
    "y/sqrt(x)**2": ("y/(sqrt(x))**2", r"\frac{y}{{\left(\sqrt{x}\right)}^{2}}"),
    "-2/(1/x)": ("-2/(1/x)", r"- \frac{2}{\frac{1}{x}}"),
    "y - 2*(x/x)": ("y - 2*x/x", r"y - \frac{2 x}{x}"),
    "1/x - 1/x": ("-1/x + 1/x", r"\frac{1}{x} - \frac{1}{x}"),
    "0*log(x)": ("0*log(x)", r"0 \log{\left(x \right)}"),
    "1 - 2*exp(log(x))": ("1 - 2*exp(log(x))", r"1 - 2 \mathrm{e}^{\log{\left(x \right)}}"),
}


@pytest.mark.parametrize("source", PRINTED)
def test_it_is_printed_as_typed(source):
    formula = typeset(typed(source))
    assert (formula.text, formula.latex.replace("{x}^", "x^")) == PRINTED[source]


@pytest.mark.parametrize("source", KEPT)
@pytest.mark.parametrize("context", ["{}", "1 - 2*({})", "y/({})", "exp(-({})*3)", "({})*Sum(f(j), (j, 1, 3))"])
def test_the_printed_text_reads_back_as_the_same_tree(source, context):
    if not isinstance(typed(source), sp.Expr):
        context = "{}"
    expression = typed(context.format(source))
    formula = typeset(expression)
    with as_typed():
        again = sp.sympify(formula.text, dict(NAMES), convert_xor=False)
    assert formula.latex
    assert tree(again) == tree(expression)


@pytest.mark.parametrize(
    "source",
    [
        "Subs(Derivative(f(x, y), x), (x, y), (0, 0)) - Subs(Derivative(f(x, y), y), (x, y), (0, 0))",
        "Subs(2*Subs(f(x, y).diff(x), x, 0), y, 0) - Subs(2*Subs(f(x, y).diff(y), y, 0), x, 0)",
    ],
)
def test_two_partial_derivatives_at_a_point_do_not_cancel(source):
    first, second = typed(source).args
    assert first != -second


COMPUTED = [
    "Abs(p).doit()",
    "Sum(Max(k, 2), (k, 1, 4)).doit()",
    "Sum(k*Piecewise((1, k > 2), (0, True)), (k, 1, 4)).doit()",
    "Sum(KroneckerDelta(i, 2)*i, (i, 1, 3)).doit()",
    "Integral(x*Piecewise((1, x > 0), (0, True)), (x, -1, 1)).doit()",
    "diff(Abs(p)*p, p)",
    "diff(x**5, x, floor(pi))",
    "diff(Max(0, x)**2, x)",
    "diff(x**2/x, x)",
    "diff(log(1 + exp(x)), x, 2)",
    "simplify(x/x + sqrt(p**2) + sin(pi*k))",
    "simplify(Eq((x + 1)**2, x**2 + 2*x + 1))",
    "expand((Abs(x) + 1)**2)",
    "expand(x*(1 + 1/x) + log(x) - log(x))",
    "factor(x**3/x - 1)",
    "cancel((x**2 - 1)/(x - 1))",
    "gcd(12, 18) + lcm([4, 6]) + gcd(x**2 - 1, x - 1) + rem(n**2 + 1, n + 1, n)",
    "gcd(Poly(n**2 - 1, n), Poly(n - 1, n))",
    "Poly(Abs(p)**3 + p, p).all_coeffs()",
    "integrate(Abs(x), (x, -1, 2))",
    "integrate(exp(-x**2/(2*p**2))/sqrt(2*pi*p**2), (x, -oo, oo))",
    "integrate(x*Heaviside(x - 1), (x, 0, 2))",
    "limit(sin(x)/x, x, 0)",
    "limit(Abs(p)/p + atan(p), p, oo)",
    "series(exp(sin(x)), x, 0, 4)",
    "summation(1/k**2, (k, 1, oo))",
    "solve(Eq(x**2, 4), x)",
    "solve([Eq(x + y, 3), Eq(x - y, 1)], [x, y])",
    "solve([Eq(x + y, 2), Eq(1, 1), Eq(x, y)], [x, y])",
    "solve(Abs(x) - 2, x)",
    "satisfiable(And(x > 0, x <= 0))",
    "(x**3/x).coeff(x, 2)",
    "fraction(x**2/x)",
    "Rational(floor(sqrt(10)), 2)",
    "float(KroneckerDelta(pi, pi) + Mod(pi, 1))",
    "(atan(x) + 1/x + exp(-p*x)).subs(x, oo)",
    "solve(x**2 < 4, x)",
    "solve(Eq(x**2/x, 3), x)",
    "solveset(x**2 > 1, x, Reals)",
    "dsolve(Eq(f(x).diff(x), f(x)))",
    "Max(x, 0).subs(x, -3)",
    "Piecewise((1/x, x > 0), (0, True)).subs(x, 0)",
    "Piecewise((1, And(x > 0, x < 3)), (0, True)).subs(x, 2)",
    "[Piecewise((1, Eq(a, 1)), (0, True)) for a in range(3)]",
    "(x > 0).subs(x, 2) is S.true",
    "(cos(x) - x).subs(x, 0.5)",
    "(x**2).subs(x, 1.5)",
    "(sign(x) + Piecewise((1, x > 0), (0, True))).subs(x, 1/3)",
    "int(floor(10/3))",
    "(sin(x) + Abs(x)).subs(x, 0)",
    "f(x).diff(x).subs(x, 0)",
    "lambdify(x, Max(0, x) + Abs(x) + Piecewise((1, x > 0), (0, True)))(2.0)",
    "float(tanh(0.5))",
    "float(atan(oo))",
    "N(Max(pi, 3))",
    "int(floor(sqrt(10)))",
    "math.floor(sqrt(10))",
    "round(Abs(-pi), 2)",
    "float((1/(1 + exp(-x))).subs(x, 50.0))",
    "Matrix([[2, 1], [1, 2]]).eigenvals()",
    "Matrix([[x, 1], [1, p]]).inv()",
    "Matrix([[0.5, 1], [1, 3]]).det()",
    "Matrix([3, 4*p]).norm()",
    "Matrix([x*y, exp(x)]).jacobian([x, y])",
    "MatrixSymbol('A', 2, 2)*2 + MatrixSymbol('B', 2, 2)**2",
    "1 if p > 0 else 0",
    "1 if (pi > 3) & (E > 3) else 0",
    "1 if Eq(2, 3) else 0",
    "1 if Not(Or(pi > 3, E > 3)) else 0",
    "sorted([pi, 3, sqrt(2), E])",
    "max(pi, sqrt(10))",
    "list(range(Max(2, floor(pi))))",
    "[0]*ceiling(sqrt(5))",
    "zeros(ceiling(sqrt(2)))",
    "(pi > 3) == True",
    "(pi > 3) != True",
    "(x > 3) == True",
    "Integer(3) == floor(pi)",
    "x/x == 1",
    "Abs(p) in [q, p]",
    "Abs(3 + 4*I) + re(z) + exp(I*pi) + conjugate(exp(I*x))",
    "legendre(2, x) + gamma(5) + sin(pi/6) + sqrt(8) + log(E)",
    "sin(-x) + sin(y - x) + cos(y - x) + sqrt(x**2) + cos(x + pi)",
    "(2*x*p)**2/q + exp(x)*exp(-x) + x - x",
    "1/(2*x*y) + x/x**3 + 1/sqrt(x) + 2**k/2**k + log(x) + log(x)",
    "1/(-2*x) + (1 + x**2)**y/(1 + x**2)**y + sqrt(1 + Abs(x))**2 + sqrt(pi - 3)**2",
    "simplify(sqrt(-4) + 1)",
    "log(8, 2) + log(x, 2) + ff(x, 2) + binomial(n, 1) + re(x) + conjugate(2*x)",
    "simplify((2*x*p)**2/p + sqrt(4*p*q) + sqrt(x**2))",
    "Interval(0, pi).contains(3)",
    "And(x > 0, x < 1).as_set()",
    "Max(-oo, x)",
    "Gt(p, 0, evaluate=True)",
]


@pytest.mark.parametrize("source", COMPUTED)
def test_it_is_computed_as_ever(source):
    assert sp.srepr(typed(source)) == sp.srepr(ordinary(source))


def test_a_long_sum_keeps_its_decimals():
    total = typed("sum(0.1*w for w in symbols('w:100'))")
    assert [term.args[0] for term in total.args] == [sp.Float(0.1)] * 100


def test_an_iteration_in_floats_stays_in_floats():
    x = NAMES["x"]
    with as_typed():
        step, root = x - (sp.cos(x) - x) / (-sp.sin(x) - 1), 1.0
        for _ in range(50):
            root = step.subs(x, root)
    assert root.is_Float
    assert float(root) == pytest.approx(0.7390851332151607)


def test_sympy_is_ordinary_again_after_the_outermost_exit():
    p = NAMES["p"]
    with as_typed():
        with pytest.raises(ZeroDivisionError), as_typed():
            _ = 1 / 0
        assert tree(2 * sp.sqrt(p**2)) == "Mul(2 Pow(Pow(p 2) 1/2))"
    assert tree(2 * sp.sqrt(p**2)) == "Mul(2 p)"
    assert (p > 0) is sp.true


def loaded(folder, source):
    path = folder / "claims.py"
    path.write_text(PRELUDE + dedent(source), encoding="utf-8")
    return claims_in(path)[0].steps[0]


@pytest.mark.parametrize(
    "statement",
    [
        "x/3 <= x*(1/3)",
        "tanh(100/3) < 1",
        "Eq(Rational(1, 3), 1/3)",
        "sqrt(1/3) < x",
        "(1/(1 + exp(-x))).subs(x, 50.0) < 1",
        "Eq(floor(0.3/0.1), 2)",
        "Eq(sign(0.1 + 0.2 - 0.3), 1)",
        "Eq(KroneckerDelta(0.1 + 0.2, 0.3), 0)",
        "Eq(Piecewise((1, Eq(0.1 + 0.2, 0.3)), (x, True)), x)",
    ],
)
def test_a_rounded_float_is_refused(tmp_path, statement):
    with pytest.raises(BadInput, match="has been rounded"):
        loaded(tmp_path, f"claim = Claim('a', 'A', [ForAll('It', {statement})])")


@pytest.mark.parametrize("source", ["Eq('x', 1)", "Add(x, 'y')", "Max([1, 2])", "sin(1, 2)", "And(x > 0, x + 1)"])
def test_what_sympy_refuses_is_refused_alike(source):
    with pytest.raises((TypeError, ValueError)) as expected:
        ordinary(source)
    with pytest.raises(expected.type):
        typed(source)


def test_a_chained_comparison_of_symbols_is_refused(tmp_path):
    with pytest.raises(BadInput, match="chained comparison"):
        loaded(tmp_path, "claim = Claim('a', 'A', [ForAll('It', 0 < x < 1)])")


def test_a_function_that_runs_later_can_use_what_was_kept(tmp_path):
    source = """
        SIZE, IS_LARGE = floor(sqrt(10)), pi > 3

        def among():
            return [{k: size} for size in range(SIZE) if IS_LARGE]

        claim = Claim('a', 'A', [ForEach('It', k >= 0, among)])
    """
    assert [instance[NAMES["k"]] for instance in loaded(tmp_path, source).among()] == [0, 1, 2]


@pytest.mark.parametrize(("folder", "expected"), [("neighbours", "Abs(p)"), ("site-packages", "p")])
def test_a_neighbour_is_typed_and_a_library_is_left_alone(tmp_path, monkeypatch, folder, expected):
    (tmp_path / folder).mkdir()
    name = folder.replace("-", "_")
    (tmp_path / folder / f"{name}.py").write_text(PRELUDE + "SIZE = (lambda: Abs(p))()", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path / folder)
    assert tree(typed(f"__import__('{name}').SIZE")) == expected


LISTING = """
import contextlib, sys
from sympy import Expr, srepr
from sympy.logic.boolalg import BooleanAtom
from checks.verifying import catalogue
from theorems import Cited, Have, Theorem

def meaning(part):
    "The connectives and comparisons as they stand, around sides that SymPy has tidied."
    if not isinstance(part, Expr):
        return f"{type(part).__name__}{(list if part.is_Relational else sorted)(map(meaning, part.args))}"
    return srepr(tidied(part), order="none")

def tidied(part):
    return part.func(*map(tidied, part.args)) if part.args else part

def skeleton(part):
    "How many comparisons and properties a statement joins. SymPy may turn one round, but must drop none."
    if isinstance(part, BooleanAtom):
        sys.exit(f"{claim.id}: {step.title} has collapsed")
    if isinstance(part, Expr):
        return 0
    return sum(map(skeleton, part.args)) + (not part.args or any(isinstance(each, Expr) for each in part.args))

if sys.argv[1] == "outside":
    catalogue.as_typed = contextlib.nullcontext
for claim in catalogue.built_in_claims():
    for step in (claim.theorem, *claim.steps, *claim.checks, *claim.false_variants):
        if isinstance(step, Theorem):
            print(claim.id, step.title, *map(skeleton, (*step.assume, *step.show)))
        elif isinstance(step, Have | Cited):
            print(claim.id, step.title, step.statement is None or skeleton(step.statement))
        else:
            parts = [getattr(step, name) for name in ("statement", "formula", "within") if hasattr(step, name)]
            print(claim.id, step.title, *map(meaning, [*parts, *getattr(step, "given", ())]))
"""


def test_the_built_in_claims_say_the_same_if_imported_outside_the_catalogue():
    inside, outside = (
        subprocess.check_output([sys.executable, "-c", LISTING, way], cwd=Path(__file__).parents[3], text=True)
        for way in ("inside", "outside")
    )
    assert inside.count("\n") > 300
    assert inside.splitlines() == outside.splitlines()
    assert "BooleanTrue[" not in outside
    assert "BooleanFalse[" not in outside


@pytest.mark.parametrize("value", [0, 1])
def test_a_number_on_which_authors_differ_is_undecided(value):
    """C(−1, −1) is 0 to those who put 0 below every negative index, and 1 to those who keep C(n, n) = 1."""
    assert decide(typed(f"ForAll('It', Eq(binomial(-1, -1), {value}))")).status == "undecided"


def test_an_empty_harmonic_sum_still_needs_its_order():
    assert decide(typed("ForAll('It', Eq(harmonic(0, 1/x), 0))")).counterexample == {"x": "0"}


@pytest.mark.parametrize(
    "expression",
    [
        "Integral(x*t, (t, 0, 1)).subs(x, t)",
        "Lambda(x, Integral(x*t, (t, 0, 1)))(t)",
        "Sum(f(i, j), (j, 1, n)).subs({i: j, j: i}, simultaneous=True)",
        "Sum(k*f(0), (k, 1, 3)).subs(f(0), k)",
        "Sum(1, (i, 1, n), (j, 1, 3)).subs(n, j)",
        "Sum(y, (i, 1, n), (j, 1, 3)).subs(n, j)",
        "Sum(j*k, (k, 1, 3)).xreplace({k: j})",
        "Integral(f(t), (t, 0, 1)).replace(f, Lambda(y, y*t))",
        "Limit(x + y, x, 0).subs(y, x)",
        "Limit(x + y, x, 0).subs(x, y)",
        "Subs(x + y, x, 0).subs(y, x)",
        "Lambda(y, Derivative(x*y, x))(x)",
        "Lambda(v, integral(inner(u, v), u, volume))(u)",
        "Lambda(v, norm(gradient(Lambda(u, inner(u, v)), v)))(u)",
        "norm(gradient(Lambda(u, inner(u, v)), u)).subs(v, u)",
    ],
)
def test_a_substitution_that_captures_a_symbol_is_refused(tmp_path, expression):
    with pytest.raises(BadInput, match="a bound one"):
        loaded(tmp_path, f"claim = Claim('a', 'A', [ForAll('It', {expression} > 0)])")


@pytest.mark.parametrize(
    "statement",
    [
        "Lambda(j, Every(k, f(k) <= f(j)))(k)",
        "Lambda(x, Some(t, t > x))(t)",
        "Lambda(t, And(t**2 >= 0, Every(t, t > 0)))(p)",
        "Every(k, f(k) <= f(j)).xreplace({j: k})",
        "Every(k, f(k) <= 0, when=[k >= j]).subs({j: k}, simultaneous=True)",
        "Every(k, f(0) <= k).replace(f, Lambda(t, k))",
        "minimises(u, Lambda(u, norm(u - v))).subs(v, u)",
    ],
)
def test_a_substitution_that_changes_what_a_statement_binds_is_refused(tmp_path, statement):
    with pytest.raises(BadInput, match="Bind another symbol"):
        loaded(tmp_path, f"claim = Claim('a', 'A', theorem=Theorem([], {statement}))")


@pytest.mark.parametrize(
    ("statement", "meant"),
    [
        ("Lambda(x, Some(t, t > x))(y)", "Some(t, t > y)"),
        ("Lambda(k, Every(k, f(k) > 0))(j)", "Every(j, f(j) > 0)"),
        ("Every(k, f(k) <= f(j)).subs(j, k).free_symbols", "{k}"),
        ("gradient(f, u).subs(u, vectors('x'))", "gradient(f, vectors('x'))"),
    ],
)
def test_a_substitution_that_keeps_what_a_statement_binds_is_made(statement, meant):
    assert typed(statement) == typed(meant)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("Integral(t, (t, 0, x)).subs(x, t)", "t**2/2"),
        ("Integral(x*t, (t, 0, 1)).subs(x, y)", "y/2"),
        ("Sum(f(k), (k, 1, 3)).subs(f(k), k**2)", "14"),
        ("Sum(f(k), (k, 1, 3)).replace(f, Lambda(k, k**2))", "14"),
        ("Sum(j*k, (k, 1, 3)).subs(k, j)", "6*j"),
        ("Sum(j*k, (k, 1, 3)).xreplace({k: j, j: k})", "6*k"),
        ("Sum(i*j, (i, 1, 2), (j, 1, 3)).subs(i, j)", "18"),
        ("Derivative(x*y, x).subs(y, x)", "x"),
        ("Sum(y, (k, 1, 3)).subs(y, k**2)", "14"),
        ("Lambda(y, Integral(y, (x, 0, 1), (t, 0, 2)))(x*t)", "1"),
        ("Limit(y, x, 0).subs(y, sin(x)/x)", "1"),
        ("Lambda(y, Derivative(y, x))(x**2)", "2*x"),
    ],
)
def test_a_substitution_that_captures_nothing_is_made(expression, value):
    assert decide(typed(f"ForAll('It', Eq({expression}, {value}))")).status == "verified"


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("", "And(x > -5, *[x != root for root in range(2)])"),
        ("", "Piecewise(*((1, x == root) for root in range(2)), (0, True)) < 1"),
        ("", "Piecewise((1, x in (0, 1)), (0, True)) < 1"),
        ("", "Piecewise((x, not x == 0), (1, True)) < 1"),
        ("", "Implies(x != 0 and y != 0, x**2*y**2 > 0)"),
        ("", "Implies(x != 0 and y > 0, x**2*y > 0)"),
        ("both = x != 0 and y > 0", "Implies(both, x**2*y > 0)"),
        ("nonzero = x != 0", "Implies(nonzero, x**2 > 0)"),
        ("first, second = x != 0, y > 0", "first & second"),
        ("def is_zero(a): return a == 0", "Piecewise((1, is_zero(x)), (0, True)) < 1"),
        ("is_zero = lambda a: a == 0", "Piecewise((1, is_zero(x)), (0, True)) < 1"),
    ],
)
def test_a_python_bool_of_a_symbol_is_refused_however_it_reaches_a_connective(tmp_path, before, statement):
    with pytest.raises(BadInput, match="gives a Python bool"):
        loaded(tmp_path, f"{before}\nclaim = Claim('a', 'A', [ForAll('It', {statement})])")


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("ok = x + x == 2*x\nassert ok\ndef both(ok, other): return And(ok, other)", "both(x > 0, y > 0)"),
        ("first = x == y\nassert not first\nfirst = x > 0", "first & (y > 0)"),
        ("first, is_same = x > 0, x == y", "And(first, y > 0)"),
        ("def lemma(a): return a > 0, a == y", "And(lemma(x)[0], y > 0)"),
        (
            "def signs():\n def other(a): return a != t and a != z\n return [a > 0 for a in (x, y, t) if other(a)]",
            "And(*signs())",
        ),
        ("", "And(x in S.Reals, x > 0, y > 0)"),
        ("assert (x in (x*y).free_symbols) & (t not in (x*y).free_symbols)", "And(x > 0, y > 0)"),
        ("", "And(Abs(-pi) in (pi,), x > 0, y > 0)"),
    ],
)
def test_a_python_bool_that_drops_no_condition_is_allowed(tmp_path, before, statement):
    step = loaded(tmp_path, f"{before}\nclaim = Claim('a', 'A', [ForAll('It', {statement})])")
    assert tree(step.statement) == "And(>(x 0) >(y 0))"


def test_a_python_bool_that_only_chooses_what_to_write_is_allowed(tmp_path):
    source = """
        is_same = x == y
        others = [a > 0 for a in (x, y) if a != x]
        claim = Claim('a', 'A', [ForAll('It', And(*others, t > 0 if is_same else t < 0, len(others) == 1))])
    """
    assert tree(loaded(tmp_path, source).statement) == "And(<(t 0) >(y 0))"


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [("Eq(f(x), Function('f', real=True)(x))", "two different functions"), ("f(u + 1) > 0", "not a vector")],
)
def test_a_slip_in_a_call_is_refused(tmp_path, statement, complaint):
    with pytest.raises(BadInput, match=complaint):
        loaded(tmp_path, f"claim = Claim('a', 'A', [ForAll('It', {statement})])")


def test_a_function_of_both_vectors_and_numbers_is_out_of_reach():
    assert "out of reach" in decide(typed("ForAll('It', Eq(f(u), f(x)))")).detail


@pytest.mark.parametrize(
    "statement",
    [
        "And(x > 0, x < 1) and x**2 >= 0",
        "Or(x > 0, x < 0) or Eq(x, 0)",
        "Implies(x > 0, x > 1) and Implies(x > 1, x > 0)",
        "Eq(1 if (x > 0) & (x < 1) else 0, 1)",
        "And(x**2 >= 0, all([Or(x > 1, x < -1)]))",
        "Eq(x/x, 1) and x**2 >= 0",
        "Eq(sqrt(x)**2, x) and x**2 >= 0",
        "1 < 2/(n*m) <= 2",
    ],
)
def test_python_drops_no_part_of_a_statement_that_may_fail(tmp_path, statement):
    with pytest.raises(BadInput, match="Python cannot decide"):
        loaded(tmp_path, f"claim = Claim('a', 'A', [ForAll('It', {statement})])")


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        ("Sum(k, (k, 1, 9, 2))", "cannot have a step"),
        ("Product(k, (k, 9, 1, -1))", "cannot have a step"),
        ("Sum(1, (i, 1, k), (k, Range(0, 5, 2)))", "runs in steps"),
        ("Sum(k, (k, Range(1, 2*n, 2)))", "cannot have a step"),
        ("Product(k, (k, Range(n + 5, n, -2)))", "cannot have a step"),
        ("gcd(n, n + 2)", "variable of a polynomial"),
        ("gcd([n, m, 6])", "variable of a polynomial"),
        ("gcd(x, y)", "variable of a polynomial"),
        ("lcm(n, m)", "variable of a polynomial"),
        ("rem(n, 2)", "variable of a polynomial"),
        ("quo(n, 2)", "variable of a polynomial"),
        ("IndexedBase('A', symmetric=True)[i, j]", "declared symmetric"),
        ("IndexedBase('a', postive=True)[i]", "declared postive"),
    ],
)
def test_what_sympy_would_misread_or_ignore_is_refused(tmp_path, expression, complaint):
    with pytest.raises(BadInput, match=complaint):
        loaded(tmp_path, f"claim = Claim('a', 'A', [ForAll('It', {expression} > 0)])")


@pytest.mark.parametrize(
    "statement",
    [
        "Eq(Sum(k, (k, Range(1, 10, 2))), 25)",
        "Eq(Sum(Sum(1, (i, 1, k)), (k, Range(0, 5, 2))), 6)",
        "IndexedBase('a', shape=(n,), positive=True)[i] > 0",
        "Eq(Sum(k, (k, range(1, 4, 2))), 4)",
        "Eq(Sum(k, (k, range(1, 5))), 10)",
        "Eq(Sum(k, (k, Range(n, 0, -1))), n*(n + 1)/2)",
        "Eq(S(1)//0.1, 10)",
        "Gt(1.0 + Rational(1, 10**20), 1)",
        "Lt(1.0 - Rational(1, 2)**60, 1)",
        "Lt(Float(1) - 1e-20, 1)",
        "Lt(0.5*(2 - Rational(1, 2)**60), 1)",
        "Lt((1 - Rational(1, 2)**60)/0.5, 2)",
        "And(Rational(1, 10) >= 0.1, Float(0.1) <= Rational(1, 10), x**2 >= 0)",
    ],
)
def test_ranges_arrays_and_decimals_keep_their_values(statement):
    assert decide(typed(f"ForAll('It', {statement})")).status == "verified"


def test_a_fraction_is_not_below_its_own_decimal():
    assert typed("Rational(1, 10) < 0.1") is sp.false
