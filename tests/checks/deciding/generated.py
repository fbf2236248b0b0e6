"""Seeded statements from the whole language, none of them evaluated by SymPy.

Half are random. The others come from families of true statements, model-labelled, or are near misses of those.
A near miss is usually false, but need not be.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import sympy as sp
from sympy import Abs, Eq, Ge, Gt, Le, Lt, Ne, Rational, S, cos, exp, log, oo, pi, sin, sqrt
from sympy.core.parameters import evaluate
from sympy.functions.elementary.piecewise import ExprCondPair

from theorems.symbolic.vectors import Inner, Norm, vectors

x, y, z, t = sp.symbols("x y z t", real=True)
p, q = sp.symbols("p q", positive=True)
i, j, k, h = sp.symbols("i j k h", integer=True)
n, m = sp.symbols("n m", integer=True, positive=True)
W, X, Y = (sp.IndexedBase(name, real=True) for name in "WXY")
P = sp.IndexedBase("P", positive=True)
f, g = sp.Function("f", real=True), sp.Function("g", real=True)
slope = sp.Function("σ′")
activation = sp.Function("σ", fdiff=lambda applied, _: slope(*applied.args))
u, v, w = vectors("u v w")

POSITIVE = [*map(S, (1, 2, 3, 4, 5)), S.Half, Rational(1, 3), Rational(3, 2), Rational(2, 3), Rational(1, 4)]
NONZERO = [*POSITIVE, *(-number for number in POSITIVE)]
SMOOTH = [sin, cos, exp, sp.tanh, sp.atan, sp.sinh, sp.cosh, sp.erf]
TOTAL = [Abs, Abs, Abs, sp.sign, sp.Heaviside, sp.floor, sp.ceiling, sp.sinc, sp.sech, sp.asinh, sp.erfc, sp.Si]
PARTIAL = [log, log, sqrt, sqrt, sp.tan, sp.cot, sp.sec, sp.csc, sp.coth, sp.csch, sp.asin, sp.acos, sp.atanh]
PARTIAL += [sp.acosh, sp.gamma, sp.factorial, sp.loggamma, sp.zeta, sp.harmonic]


def _as_given(kind):
    """A constructor that skips the class's own, which sorts, merges or folds even when told not to evaluate."""

    def build(*args):
        node = sp.Basic.__new__(kind, *(sp.Tuple(*arg) if isinstance(arg, tuple) else S(arg) for arg in args))
        if kind in (sp.Sum, sp.Product, sp.Integral):
            node.is_commutative = True
        elif kind in (sp.And, sp.Or, sp.Equivalent, sp.Max, sp.Min):
            node._argset = frozenset(node._args)
        elif kind is sp.Subs:
            node._expr = sp.Tuple(*node.args)
        return node

    return build


Sum, Product, Integral, Max, Min = map(_as_given, (sp.Sum, sp.Product, sp.Integral, sp.Max, sp.Min))
And, Or, Not, Implies, Equivalent = map(_as_given, (sp.And, sp.Or, sp.Not, sp.Implies, sp.Equivalent))
BINARY = [Max, Min, Max, Min, sp.Mod, sp.Pow, sp.KroneckerDelta, sp.beta, sp.binomial, sp.RisingFactorial]


def Derivative(body, variable):
    return _as_given(sp.Derivative)(body, variable if isinstance(variable, tuple) else (variable, 1))


def Subs(body, variable, place):
    return _as_given(sp.Subs)(body, (variable,), (place,))


def Piecewise(*pieces):
    return _as_given(sp.Piecewise)(*(_as_given(ExprCondPair)(*piece) for piece in pieces))


def Limit(body, variable, place, direction="+"):
    return _as_given(sp.Limit)(body, variable, place, sp.Symbol("-" if place is oo else direction))


class Draw(Random):
    """Random parts of statements."""

    may_slip = False
    has_slipped = False

    def slip(self, right, *wrong):
        """The right thing, except at one place of a near miss."""
        if self.may_slip and not self.has_slipped and self.random() < 0.45:
            self.has_slipped = True
            return self.choice(wrong)
        return right

    def given(self, *hypotheses):
        return [hypothesis for hypothesis in hypotheses if self.slip(True, False)]

    def number(self):
        return self.choice(NONZERO)

    def positive(self):
        return self.choice([*POSITIVE, p, q, p, q])

    def parameter(self):
        return self.choice([self.number(), y, z, y - self.number(), self.number() * z])

    def polynomial(self, leaves, depth=1):
        if depth <= 0:
            leaf = self.choice(leaves)
            return self.choice([leaf, leaf, leaf + self.number(), self.number() * leaf])
        a, b = self.polynomial(leaves, depth - 1), self.polynomial(leaves, self.randrange(depth))
        return self.choice([a + b, a - b, a * b, a**2, a])

    def smooth(self, leaves):
        a = self.polynomial(leaves, self.randrange(2))
        return self.choice([a, a, a, self.choice(SMOOTH)(a), 1 / (self.choice(POSITIVE) + a**2)])

    def total(self, leaves=(x, y, z)):
        """Defined everywhere."""
        a = self.smooth(leaves)
        return self.choice([a, a, a, a, a, self.choice(TOTAL)(a), Max(a, self.polynomial(leaves, 0))])

    def shape(self, kind):
        """One random expression, as a function of its leaves."""
        seed = self.getrandbits(48)
        return lambda *leaves: kind(Draw(seed), leaves)

    def vector(self):
        a, b = self.sample([u, v, w], 2)
        return self.choice([a, a + b, a - b, self.parameter() * a, a + self.parameter() * b])

    def anything(self, leaves, depth):
        if depth <= 0:
            return self.choice([*leaves, self.choice([S.Zero, S.One, self.number(), self.number(), pi, sp.E])])

        def part():
            return self.anything(leaves, self.choice([0, depth - 1, depth - 1]))

        makers = [
            (5, lambda: part() + part()),
            (3, lambda: part() - part()),
            (5, lambda: part() * part()),
            (2, lambda: part() / part()),
            (3, lambda: part() ** self.choice([2, 2, 3, 0, -1, -2, S.Half, Rational(1, 3), n, k])),
            (5, lambda: self.choice(self.choice([SMOOTH, TOTAL, PARTIAL]))(part())),
            (3, lambda: self.choice(BINARY)(part(), part())),
            (1, lambda: Piecewise((part(), self.comparison(leaves, 0)), (part(), self.last_condition(leaves)))),
            (1, lambda: self.choice([f, g])(part())),
            (1, lambda: self.choice([Norm(self.vector()), Inner(self.vector(), self.vector())])),
            (3, lambda: self.finite_range(leaves, depth)),
            (3, lambda: self.calculus(leaves, depth)),
        ]
        weights, choices = zip(*makers, strict=True)
        return self.choices(choices, weights)[0]()

    def last_condition(self, leaves):
        return S.true if self.random() < 0.7 else self.comparison(leaves, 0)

    def finite_range(self, leaves, depth):
        index, other = self.sample([i, j], 2)
        entries = [index, X[index], Y[index], P[index], W[index, other], W[other, index], X[index + 1]]
        body = self.anything([*self.sample(entries, 2), self.choice(leaves)], depth - 1)
        ends = self.choice([0, 1, 1, 1, 2, other]), self.choice([n, n, n, m, n - 1, n + 1, 3, other, k])
        return self.choice([Sum, Sum, Sum, Product])(body, (index, *ends))

    def calculus(self, leaves, depth):
        def body(*bound):
            return self.anything([*bound, *bound, self.choice(leaves)], depth - 1 if depth > 1 else self.randrange(2))

        place = self.choice([0, 0, 1, *(leaf for leaf in leaves[-1:] if leaf is not t)])
        makers = [
            lambda: Derivative(body(x), (x, self.choice([1, 1, 1, 2]))),
            lambda: Derivative(body(X[i], X[j]), self.choice([X[i], X[j], X[1]])),
            # Hashing a Subs evaluates its body, which must not raise.
            lambda: Subs(Derivative(self.total([t, f(t), *leaves[-1:]]), t), t, place),
            lambda: Integral(body(t), (t, self.choice([0, 0, 1, -1, -oo]), self.choice([1, 2, oo, place]))),
            lambda: Limit(body(t), t, self.choice([place, oo, -oo]), self.choice(["+", "-", "+-"])),
            lambda: Limit(body(h), h, oo),
            lambda: Sum(body(h) * self.choice([1, S.Half**h, h**-2]), (h, self.randrange(2), oo)),
        ]
        return self.choice(makers)()

    def comparison(self, leaves, depth):
        relation = self.choice([Eq, Ne, Lt, Le, Le, Gt, Ge, Ge])
        left = self.anything(leaves, depth) if depth else self.choice(leaves)
        # A statement that holds wherever it is defined puts the prover's idea of "defined" to the test.
        if depth and self.random() < 0.35:
            return self.choice([Ge(left**2, 0), Eq(left, left), Lt(left, left + 1), Ge(Abs(left), left), Lt(left, oo)])
        return relation(left, self.anything(leaves, self.randrange(depth + 1)))

    def formula(self, leaves, depth):
        if depth <= 0 or self.random() < 0.7:
            return self.comparison(leaves, self.choice([1, 2, 2]))
        a, b = self.formula(leaves, depth - 1), self.comparison(leaves, self.randrange(2))
        return self.choice([And(a, b), Or(a, b), Not(a), Implies(a, b), Implies(b, a), Equivalent(a, b), Or(a, Not(a))])


FAMILIES = []


def family(make):
    """Each returns a statement and its hypotheses."""
    FAMILIES.append(make)
    return make


@family
def algebra(d):
    a, b, c = d.total(), d.total(), d.positive()
    return d.choice([
        lambda: (Eq((a + b) ** 2, a**2 + d.slip(2, 1, -2) * a * b + b**2), []),
        lambda: (d.slip(Le, Lt, Ge)(2 * a * b, c * a**2 + d.slip(b**2 / c, b**2 * c, b / c)), []),
        lambda: (Eq((a**2 - b**2) / (a - b), d.slip(a + b, a - b)), d.given(Ne(a, b))),
        lambda: (Eq(a / a, 1), d.given(Gt(a, 0))),
        lambda: (Lt(1 / (c + a), 1 / c), [d.slip(Gt, Ge, Lt)(a, 0)]),
        lambda: (Eq(t * c, a * c + d.slip(b * c, b)), d.given(Eq(t, a + b))),
    ])()  # fmt: skip


@family
def kinks(d):
    a, b, c = d.total(), d.total(), d.positive()
    return d.choice([
        lambda: (d.slip(Le, Lt, Eq)(Abs(a + b), d.slip(Abs(a) + Abs(b), Abs(a) - Abs(b))), []),
        lambda: (Eq(Max(a, b) + d.slip(Min, Max)(a, b), a + b), []),
        lambda: (Eq(Max(0, d.slip(c, t) * a), c * Max(0, a)), []),
        lambda: (Eq(a * sp.Heaviside(a), d.slip(Max, Min)(0, a)), []),
        lambda: (Eq(sp.sign(a), 2 * sp.Heaviside(a) - d.slip(1, 0)), []),
        lambda: (Eq(Piecewise((a, Gt(a, b)), (b, d.slip(Le, Lt, Ge)(a, b))), Max(a, b)), []),
        lambda: (Ge(Piecewise((c / a, d.slip(Gt, Ge, Ne)(a, 0)), (b**2, S.true)), 0), []),
    ])()  # fmt: skip


@family
def integers(d):
    a, c = d.total(), d.randint(2, 9)
    whole = d.randint(1, 9) * d.choice([k, n, k * n, k**2]) + d.randint(-9, 9)
    return d.choice([
        lambda: (And(d.slip(Le, Lt)(sp.floor(a), a), Lt(a, sp.floor(a) + d.slip(1, S.Half))), []),
        lambda: (Eq(sp.ceiling(a + d.slip(whole, t)), sp.ceiling(a) + whole), []),
        lambda: (Eq(sp.Mod(whole, c) + c * d.slip(sp.floor, sp.ceiling)(whole / c), whole), []),
        lambda: (Ge(d.slip(whole, a) ** 2, whole), []),
        lambda: (Eq((-1) ** (d.slip(2, 1, S.Half) * whole), 1), []),
        lambda: (Le(c / (n * m), d.slip(c, c - 1)), []),
    ])()  # fmt: skip


@family
def transcendental(d):
    a, b = d.polynomial([x, y]), d.polynomial([x, y, z], 0)
    return d.choice([
        lambda: (d.slip(Ge, Gt)(exp(a), 1 + d.slip(a, Abs(a), 2 * a)), []),
        lambda: (Le(log(1 + a), a), [d.slip(Gt, Ge, Lt)(a, -1)]),
        lambda: (Eq(log(a * b), log(a) + log(b)), d.given(Gt(a, 0), Gt(b, 0))),
        lambda: (Eq(sqrt(a**2), d.slip(Abs(a), a)), []),
        lambda: (Eq(sqrt(a) ** 2, a), d.given(Ge(a, 0))),
        lambda: (Eq(exp(a) * exp(b), exp(d.slip(a + b, a * b, a - b))), []),
        lambda: (Eq(cos(a + b), cos(a) * cos(b) + d.slip(-1, 1) * sin(a) * sin(b)), []),
        lambda: (Eq(sp.cosh(a) ** 2 + d.slip(-1, 1) * sp.sinh(a) ** 2, 1), []),
        lambda: (Eq(sp.tanh(a), d.slip(2, 1) / (1 + exp(-2 * a)) - 1), []),
        lambda: (Eq(sp.erf(a) + sp.erfc(d.slip(a, -a)), 1), []),
        lambda: (Eq(sin(sp.asin(a)), a), [Le(Abs(a), d.slip(1, 2))]),
        lambda: (Eq(sp.gamma(a + 1), d.slip(a, a + 1) * sp.gamma(a)), d.given(Gt(a, 0))),
        lambda: (Eq(a ** (b + 1), a * a**b), [d.slip(Gt, Ge, Ne)(a, 0)]),
    ])()  # fmt: skip


@family
def connectives(d):
    a, b, c = d.total(), d.total(), d.choice(POSITIVE)
    return d.choice([
        lambda: (d.slip(Or, And)(Eq(a, 0), Gt(c / a ** d.slip(2, 1), 0)), []),
        lambda: (And(Implies(Gt(log(a), 0), Gt(a, d.slip(1, 2))), Implies(Gt(sqrt(b), c), Gt(b, 0))), []),
        lambda: (Equivalent(Gt(a, b), Not(d.slip(Le, Lt)(a, b))), []),
        lambda: (Equivalent(Ge(sqrt(a), 0), d.slip(Ge, Gt)(a, 0)), []),
        lambda: (Not(Lt(sqrt(a), -c)), d.given(Ge(a, 0))),
        lambda: (Implies(Eq(a, b), Eq(f(a), d.slip(f, g)(b))), []),
    ])()  # fmt: skip


@family
def nested_sums(d):
    term, c = d.shape(Draw.total), d.positive()
    a, b = term(W[i, j]) * X[j], term(W[j, i]) * X[i]
    rows, columns = (i, 1, n), (j, 1, n)
    renamed = d.slip(b, term(W[i, j]) * X[i], term(W[j, i]) * X[j])
    return d.choice([
        lambda: (Eq(Sum(Sum(a, columns) ** 2, rows), Sum(Sum(renamed, rows) ** 2, columns)), []),
        lambda: (Eq(Sum(a, (j, 1, m), rows), Sum(Sum(a, (i, 1, d.slip(n, m))), (j, d.slip(1, 0, 2), m))), []),
        lambda: (Eq(Sum(Sum(a, (j, 1, i)), rows), Sum(Sum(a, (i, d.slip(j, j + 1, 1), n)), columns)), []),
        lambda: (Eq(Sum(X[i], rows) * Sum(c * Y[i], rows), Sum(c * X[i] * Y[d.slip(j, i)], rows, columns)), []),
        lambda: (Eq(Product(Sum(a, columns), rows), Product(Sum(renamed, rows), columns)), []),
    ])()  # fmt: skip


@family
def single_sums(d):
    term, c, r = d.shape(Draw.total), d.parameter(), d.polynomial([x, y], 0)
    each = (i, 1, n)

    def a(index):
        return term(X[index], Y[index], index)

    return d.choice([
        lambda: (Eq(Sum(a(i + 1) - a(i), each), a(d.slip(n + 1, n)) - a(d.slip(S.One, S.Zero))), []),
        lambda: (Eq(Sum(a(i), (i, 1, n + 1)), Sum(a(i), each) + a(d.slip(n + 1, n))), []),
        lambda: (Eq(Sum(a(i) + c, each), Sum(a(j), (j, 1, n)) + d.slip(n, 1, n - 1) * c), []),
        lambda: (Eq(Sum(a(i) * sp.KroneckerDelta(i, k), each), a(k)), d.given(Ge(k, 1), Le(k, n))),
        lambda: (Le(Sum(a(i), each) ** 2, d.slip(n, 1, 2) * Sum(a(i) ** 2, each)), []),
        lambda: (d.slip(Gt, Lt)(Sum(P[i] + a(i) ** 2, (i, d.slip(1, 2), n)), 0), []),
        lambda: (Eq(Product(c * a(i), each), d.slip(c**n, c) * Product(a(i), each)), []),
        lambda: (Eq(Sum(c * r**i, (i, 0, n)), c * (1 - r ** d.slip(n + 1, n)) / (1 - r)), d.given(Ne(r, 1))),
        lambda: (Eq(Sum(c * i + r, each), c * n * (n + d.slip(1, -1)) / 2 + n * r), []),
        lambda: (Eq(Sum(sp.binomial(n, i) * r**i * c, (i, d.slip(0, 1), n)), c * (1 + r) ** n), []),
        lambda: (Eq(Sum(r * c / i, each), r * c * sp.harmonic(d.slip(n, n + 1))), []),
    ])()  # fmt: skip


@family
def derivatives(d):
    a, b, c, s = d.smooth([x, x, y]), d.smooth([x, z]), d.parameter(), d.parameter()
    line = c * x + s

    def D(expression):
        return Derivative(expression, x)

    return d.choice([
        lambda: (Eq(D(a * b), D(a) * b + d.slip(a * D(b), -a * D(b), D(a) * D(b))), []),
        lambda: (Eq(D(f(x) * a), D(f(x)) * a + d.slip(f, g)(x) * D(a)), []),
        lambda: (Eq(D(activation(a)), d.slip(slope, activation)(a) * d.slip(D(a), 1)), []),
        lambda: (Eq(D(Abs(line) + b), c * sp.sign(line) + D(b)), d.given(Ne(line, 0))),
        lambda: (Eq(D(Max(0, line) ** d.slip(2, 1) + b), 2 * c * Max(0, line) + D(b)), []),
        lambda: (Eq(D(Max(0, x - s) * b), D((x - s) * b)), [d.slip(Gt, Ge)(x, s)]),
        lambda: (Eq(D(Piecewise(((x - s) ** 2 * b, Gt(x, s)), (d.slip(0, 1, x - s), S.true))), 0), [Eq(x, s)]),
        lambda: (Eq(D(sqrt(line)) * sqrt(line), c / d.slip(2, 1)), [d.slip(Gt, Ge)(line, 0)]),
        lambda: (Eq(Derivative(sin(line), (x, 2)), d.slip(-1, 1) * c**2 * sin(line)), []),
        lambda: (Eq(Subs(D(f(c * x)), x, 0), d.slip(c, 1) * Subs(Derivative(f(t), t), t, 0)), []),
    ])()  # fmt: skip


@family
def gradients(d):
    c, s, each = d.parameter(), d.parameter(), (i, 1, n)
    inside = [Ge(k, 1), Le(k, n)]
    loss = Sum(Sum(c * W[i, j] * X[j], (j, 1, n)) * (Y[i] + s), each)
    return d.choice([
        lambda: (Eq(Derivative(Sum((c * X[i] - s) ** 2, each), X[k]), 2 * c * (c * X[k] - s)), d.given(*inside)),
        lambda: (Eq(Derivative(c * X[i] ** 2 + s, X[j]), 2 * c * X[i] * d.slip(sp.KroneckerDelta(i, j), 0, 1)), []),
        lambda: (Eq(Derivative(loss, X[k]), Sum(c * d.slip(W[i, k], W[k, i]) * (Y[i] + s), each)), inside),
        lambda: (Eq(Derivative(Sum(c * Abs(X[i] - s), each), X[n]), c * sp.sign(X[n] - s)), d.given(Ne(X[n], s))),
        lambda: (Eq(Derivative(Max(s, X[i]) * c, X[j]), c * sp.KroneckerDelta(i, j)), [d.slip(Gt, Ge)(X[i], s)]),
    ])()  # fmt: skip


@family
def integrals(d):
    c, r, s, e = d.parameter(), d.positive(), d.parameter(), d.choice([y, y + d.number(), d.number() * y])
    F = d.shape(Draw.polynomial)
    return d.choice([
        lambda: (Eq(Integral(Derivative(F(t, z), t), (t, s, x)), F(x, z) + d.slip(-1, 1) * F(s, z)), []),
        lambda: (Eq(Integral(c * exp(-e * r * t), (t, 0, oo)), c / (e * r)), [d.slip(Gt, Ne, Ge)(e, 0)]),
        lambda: (Eq(Integral(c * r * t**e, (t, 0, 1)), c * r / (e + 1)), [Gt(e, d.slip(-1, -3))]),
        lambda: (Lt(Integral(r * t**-e, (t, d.choice(POSITIVE), oo)), oo), [d.slip(Gt, Ge)(e, 1)]),
        lambda: (Eq(Integral(c * cos(e * t), (t, 0, r)), c * sin(e * r) / e), d.given(Ne(e, 0))),
        lambda: (Eq(Integral(c * Abs(t - s), (t, s - r, s + r)), d.slip(c * r**2, 0)), []),
        lambda: (Eq(Integral(c * exp(-r * (t - s) ** 2), (t, d.slip(-oo, s), oo)), c * sqrt(pi / r)), []),
        lambda: (Ge(Integral(r * F(t, z) ** 2, (t, s, x)), 0), d.given(Ge(x, s))),
        lambda: (Eq(Integral(c / t**2, (t, e, r)), c / e - c / r), d.given(Gt(e, 0))),
        lambda: (Eq(Integral(c * f(t) + s, (t, 0, r)), c * Integral(f(x), (x, 0, r)) + d.slip(r, 1) * s), []),
    ])()  # fmt: skip


@family
def limits(d):
    c, s, r, e = d.parameter(), d.parameter(), d.positive(), d.polynomial([x, y], 0)
    return d.choice([
        lambda: (Eq(Limit(s + r / (1 + h * e**2), h, oo), s), d.given(Ne(e, 0))),
        lambda: (Eq(Limit(s + sin(c * t) / (r * t), t, 0, "+-"), s + d.slip(c / r, c, 0)), []),
        lambda: (Eq(Limit(c * Abs(t - e) / (t - e), t, e, d.slip("+", "-", "+-")), c), []),
        lambda: (Eq(Limit(s + r / (1 + exp(-e * t)), t, oo), s + r), [d.slip(Gt, Ge, Ne)(e, 0)]),
        lambda: (Eq(Limit(s + r * e**h, h, oo), s), [d.slip(Lt, Le)(Abs(e), 1)]),
        lambda: (Eq(Limit(r * (1 + e / h) ** h, h, oo), r * exp(d.slip(e, -e, S.One))), []),
        lambda: (Eq(Limit((c * t + s) / (e * t + r), t, oo), d.slip(c, s) / e), d.given(Ne(e, 0))),
        lambda: (Eq(Limit(e * t**2 + c * t, t, oo), oo), [d.slip(Gt, Ge)(e, 0)]),
    ])()  # fmt: skip


@family
def series(d):
    c, r, e, first = d.parameter(), d.positive(), d.polynomial([x, y], 0), d.randrange(4)
    return d.choice([
        lambda: (Eq(Sum(c * e**h, (h, first, oo)), c * e ** d.slip(first, first + 1) / (1 - e)), [Lt(Abs(e), 1)]),
        lambda: (Eq(Sum(r * e**h, (h, 0, oo)), r / (1 - e)), d.given(Gt(e, -1), Lt(e, 1))),
        lambda: (Eq(Sum(c * (e**h - e ** (h + 1)), (h, 0, oo)), c), [Ge(e, 0), d.slip(Lt, Le)(e, 1)]),
        lambda: (Eq(Sum(c * e**h / sp.factorial(h), (h, d.slip(0, 1), oo)), c * exp(e)), []),
        lambda: (Eq(Sum(c * e / ((h + r) * (h + r + 1)), (h, first, oo)), c * e / (r + d.slip(first, first + 1))), []),
        lambda: (Lt(Sum(r * h**-e, (h, first + 1, oo)), oo), [d.slip(Gt, Ge)(e, 1)]),
    ])()  # fmt: skip


@family
def geometry(d):
    a, b, c = d.vector(), d.vector(), d.parameter()
    return d.choice([
        lambda: (d.slip(Le, Lt, Eq)(Inner(a, b), Norm(a) * Norm(b)), []),
        lambda: (Le(Norm(a + b), Norm(a) + d.slip(1, S.Half, -1) * Norm(b)), []),
        lambda: (Eq(Norm(a - b) ** 2, Norm(a) ** 2 + d.slip(-2, 2, -1) * Inner(a, b) + Norm(b) ** 2), []),
        lambda: (Eq(Norm(c * a), d.slip(Abs(c), c) * Norm(a)), []),
        lambda: (Eq(Norm(a + b) ** 2, Norm(a) ** 2 + Norm(b) ** 2), d.given(Eq(Inner(a, b), 0))),
        lambda: (Eq(Inner(w, a), Inner(u, a) + d.slip(-c, c) * Inner(v, a)), d.given(Eq(w, u - c * v))),
        lambda: (Eq(Norm(a / Norm(a)), 1), d.given(Gt(Norm(a), 0))),
        lambda: (Eq(Derivative(Norm(a + t * b) ** 2, t), d.slip(2, 1) * Inner(a + t * b, b)), []),
    ])()  # fmt: skip


class Case(NamedTuple):
    statement: sp.Basic
    given: tuple[sp.Basic, ...]
    label: str
    """ "true", "near miss" or "random"."""
    family: str


def _case(d):
    if d.random() < 0.5:
        leaves = d.sample([x, x, y, z, p, q, k, n], d.randint(1, 3))
        given = [d.comparison(leaves, d.choice([0, 0, 1])) for _ in range(d.choice([0, 0, 1, 1, 2]))]
        return Case(d.formula(leaves, 2), tuple(given), "random", "")
    d.may_slip, d.has_slipped = d.random() < 0.75, False
    make = d.choice(FAMILIES)
    statement, given = make(d)
    return Case(statement, tuple(given), "near miss" if d.has_slipped else "true", make.__name__)


def cases(seed) -> Iterator[Case]:
    """An endless stream of statements, with where each comes from."""
    draw = Draw(seed)
    while True:
        # In batches, since SymPy empties its cache at each change of this setting.
        with evaluate(False):
            batch = [_case(draw) for _ in range(50)]
        yield from batch


def statements(seed) -> Iterator[tuple[sp.Basic, tuple[sp.Basic, ...]]]:
    """An endless stream of statements, each with its hypotheses."""
    return ((case.statement, case.given) for case in cases(seed))
