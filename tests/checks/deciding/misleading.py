"""Statements on which SymPy's objects or answers mislead. Each comment gives the counterexample or the reason."""

from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Function,
    Ge,
    Heaviside,
    Implies,
    IndexedBase,
    Integral,
    KroneckerDelta,
    Limit,
    Lt,
    Max,
    Min,
    Mod,
    Or,
    Rational,
    Subs,
    Sum,
    Symbol,
    exp,
    floor,
    log,
    oo,
    sign,
    sqrt,
    symbols,
    tanh,
)

from theorems import Claim, ForAll, Induction, vectors

x, y, z, t, a, b, r, s = symbols("x y z t a b r s", real=True)
i, j, k = symbols("i j k", integer=True)
n, m = symbols("n m", integer=True, positive=True)
N = Symbol("N", integer=True, nonnegative=True)
p, q = symbols("p q", positive=True)
W, V, X, Y = (IndexedBase(name, real=True) for name in "WVXY")
f, g = Function("f", real=True), Function("g", real=True)
u, v, w = vectors("u v w")
R = Rational


def EQ(left, right):
    return Eq(left, right, evaluate=False)


def claim(id, statement, *given, kind=ForAll):
    return Claim(id=id, title=id, steps=[kind(id, statement, given)])


FALSE = [
    # n=2, W=[[1,1],[0,0]]: 4 vs 2.
    claim(
        "rows-columns", EQ(Sum(Sum(W[i, j], (j, 1, n)) ** 2, (i, 1, n)), Sum(Sum(W[j, i], (j, 1, n)) ** 2, (i, 1, n)))
    ),
    # n=2, W=[[1,1],[0,0]], X=(1,1): 4 vs 2.
    claim(
        "transpose-norm",
        EQ(Sum(Sum(W[i, j] * X[j], (j, 1, n)) ** 2, (i, 1, n)), Sum(Sum(W[j, i] * X[j], (j, 1, n)) ** 2, (i, 1, n))),
    ),
    # i=j (or the entry differentiated) and that entry 0: one-sided slopes differ, so no derivative.
    claim("relu-gradient-entry", EQ(Derivative(Max(0, X[i]), X[j]), Heaviside(X[i]) * KroneckerDelta(i, j))),
    # i=j (or the entry differentiated) and that entry 0: one-sided slopes differ, so no derivative.
    claim("l1-gradient-plain", EQ(Derivative(Sum(Abs(X[i]), (i, 1, n)), X[n]), sign(X[n]))),
    # x=5: the limit is 1.
    claim("limit-bump-5", EQ(Limit(1 / (1 + n * (x - 5) ** 2), n, oo), 0)),
    # x=3: the limit is 1.
    claim("limit-adam", EQ(Limit(p / (p + (x - 3) ** 2), p, 0), 0)),
    # p=2: every term is 0.
    claim("telescope-half", EQ(Sum((p / 2) ** k - (p / 2) ** (k + 1), (k, 0, oo)), 1), p <= 2),
    # a=r=1, b=0: pi/4*1e-12.
    claim("sympy-29081-small", EQ(Integral(R(1, 10**12) / (a * x**2 + b * x + r), (x, 0, 1)), 0), b**2 < 4 * a * r),
    # n=m=2: 1/2.
    claim("monotonic-sign", 2 / (n * m) > 1),
    # i=j=2: 3/4 vs 1.
    claim("product-of-counts-min", EQ(Min(1, 3 / (i * j)), 1), i >= 1, j >= 1),
    # n=2: 256 vs 156.
    claim("mod-squared", EQ(Mod(128 * Mod(n, 3), 356, evaluate=False), 4 * Mod(32 * Mod(n, 3) ** 2, 89))),
    # the argument is 1401.955.
    claim(
        "sympy-21039", EQ(floor(sqrt(2) / (541131238821888000 - 382637568482834149 * sqrt(2)), evaluate=False), 1402)
    ),
    # f(x,y)=x: 1 vs 0.
    claim(
        "subs-partials", EQ(Subs(Derivative(f(x, y), x), (x, y), (0, 0)), Subs(Derivative(f(x, y), y), (x, y), (0, 0)))
    ),
    # a=-1 or 0: the upper end is undefined.
    claim("integral-end-pole", Lt(Integral(exp(-x), (x, 0, 1 + log(a) ** 2)), oo, evaluate=False)),
    # x=1: the series diverges for x>1, so only a one-sided derivative exists.
    claim(
        "series-derivative-edge",
        EQ(Derivative(Sum((-1) ** (k + 1) * x**k / k, (k, 1, oo)), x), 1 / (1 + x)),
        x > 0,
        x <= 1,
    ),
    # a=z=0, f(x)=x: one part undefined, the other false.
    claim("congruence", Or(EQ(f(a / z), f(0)), EQ(f(0), f(1))), Eq(a, 0)),
    # both sides are oo-oo.
    claim("nan-nan", EQ(Limit(x**2, x, oo) - Limit(x, x, oo), Limit(x, x, oo) - Limit(x**3, x, oo))),
    # Z[i]=I; the docs leave a complex symbol undecided.
    claim("complex-array", Ge(IndexedBase("Z", complex=True)[i] ** 2, 0, evaluate=False)),
    # the integral is 1.
    claim("bound-positive-integral", EQ(Integral(Abs(p), (p, -1, 1)), 0)),
    # n=0: 2 vs 1.
    Claim(
        id="bound-positive-induction",
        title="bound-positive-induction",
        steps=[Induction("bound-positive-induction", Eq(Max(n, 1) + f(n), n + 1), on=n, start=0, given=[Eq(f(n), 1)])],
    ),
]

TRUE = [
    # n*m>=3; the witness n=3 satisfies it.
    claim("product-of-counts-true", 1 / (n * m) < R(1, 2), n >= 3),
    # 2*(k mod 3) is 0, 2 or 4.
    claim("mod-squared-true", Eq(Mod(2 * Mod(k, 3), 5), 2 * Mod(k, 3))),
    # 1-tanh(20)=8.5e-18.
    claim("float-tanh", tanh(20.0) < 1),
    # each Implies holds as the docs define it; the first is verified alone.
    claim("nested-implies", And(Implies(log(x) > 0, x > 1), Implies(sqrt(x) > 1, x > 1))),
]
