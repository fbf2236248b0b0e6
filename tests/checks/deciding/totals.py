"""Lemmas about sums, products and integrals, model-labelled as true or false. Each is (statement, *given)."""

from sympy import (
    Abs,
    Derivative,
    E,
    Eq,
    Function,
    Heaviside,
    IndexedBase,
    Integral,
    Lt,
    Max,
    Min,
    Product,
    Rational,
    Subs,
    Sum,
    binomial,
    cos,
    erf,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from theorems import Every

a, b, c, t, u, x, y, z, M = symbols("a b c t u x y z M", real=True)
i, j, k, m, n = symbols("i j k m n", integer=True)
eps = symbols("epsilon", positive=True)
h, phi = symbols("h phi", cls=Function)
A, B, p, q = symbols("A B p q", cls=Function, positive=True)
G = Function("G", nonnegative=True)
X = IndexedBase("X", positive=True)
half = Rational(1, 2)


def total(term):
    return Sum(term, (i, 1, n))


def so_far(function):
    return Sum(function(j), (j, 1, i))


def slope(function, place, order=1):
    return Subs(Derivative(function(z), (z, order)), z, place)


def is_below(smaller, larger):
    """SymPy would compare two constants itself."""
    return Lt(smaller, larger, evaluate=False)


some = n >= 1
in_range = (k >= 1, k <= n)
sums_to_one = Eq(total(p(i)), 1)

TRUE = {
    # By induction on the number of terms.
    "AdaGrad, with a root": (total(A(i) / sqrt(so_far(A))) <= 2 * sqrt(total(A(i))), some),
    "AdaGrad, from below": (sqrt(total(A(i))) <= total(A(i) / sqrt(so_far(A))), some),
    "AdaGrad, with a logarithm": (total(G(i) / (eps + so_far(G))) <= log(1 + total(G(i)) / eps), some),
    "AdaGrad, of squares": (
        total(h(i) ** 2 / sqrt(eps + Sum(h(j) ** 2, (j, 1, i)))) <= 2 * sqrt(eps + total(h(i) ** 2)),
        some,
    ),
    "AdaGrad, with a square": (total(G(i) / (1 + so_far(G)) ** 2) <= 1 - 1 / (1 + total(G(i))), some),
    "a root is subadditive": (sqrt(total(G(i))) <= total(sqrt(G(i))), some),
    "the 2-norm is below the 1-norm": (total(h(i) ** 2) <= total(Abs(h(i))) ** 2, some),
    "Weierstrass's product": (1 + total(G(i)) <= Product(1 + G(i), (i, 1, n)), some),
    "a product below an exponential": (Product(1 + G(i), (i, 1, n)) <= exp(total(G(i))), some),
    "the logarithm of a product": (Eq(log(Product(A(i), (i, 1, n))), total(log(A(i)))), some),
    "the triangle inequality": (Abs(total(h(i))) <= total(Abs(h(i))), some),
    # By a tangent line.
    "log-sum": (total(A(i) * log(A(i) / B(i))) >= total(A(i)) * log(total(A(i)) / total(B(i))), some),
    "Gibbs": (total(p(i) * log(p(i) / q(i))) >= 0, some, sums_to_one, Eq(total(q(i)), 1)),
    "entropy is at most log n": (-total(p(i) * log(p(i))) <= log(n), some, sums_to_one),
    "Jensen, for exp": (exp(total(h(i)) / n) <= total(exp(h(i))) / n, some),
    "Jensen, for log": (total(log(A(i))) / n <= log(total(A(i)) / n), some),
    "Jensen, for a root": (total(sqrt(A(i))) <= sqrt(n * total(A(i))), some),
    "Jensen, with weights": (exp(total(p(i) * h(i))) <= total(p(i) * exp(h(i))), some, sums_to_one),
    "Jensen, for a fourth power": ((total(h(i)) / n) ** 4 <= total(h(i) ** 4) / n, some),
    "the harmonic mean": (total(A(i)) * total(1 / A(i)) >= n**2, some),
    "Engel's form": (total(h(i) ** 2 / A(i)) >= total(h(i)) ** 2 / total(A(i)), some),
    "AM-GM": (Product(A(i), (i, 1, n)) <= (total(A(i)) / n) ** n, some),
    "AM-GM, with a root": (Product(X[i], (i, 1, n)) ** (1 / n) <= total(X[i]) / n, some),
    "AM-GM, of a given sum": (Product(G(i), (i, 0, n - 1)) <= 1, some, Eq(Sum(G(i), (i, 0, n - 1)), n)),
    "AM-GM, of a given product": (total(A(i)) >= n, some, Eq(Product(A(i), (i, 1, n)), 1)),
    "log-sum-exp is above the mean": (log(total(exp(h(i)))) >= log(n) + total(h(i)) / n, some),
    "a geometric sum of roots": (
        Sum(a**i * sqrt(i + 1), (i, 0, n - 1)) <= 2 / (1 - a) ** (3 * half),
        *(a > 0, a < 1, some),
    ),
    # By one term, or by a bound on each.
    "log-sum-exp is above each": (log(total(exp(t * h(i)))) / t >= h(k), t > 0, *in_range),
    "log-sum-exp is near the largest": (
        log(total(exp(t * h(i)))) / t <= M + log(n) / t,
        *(t > 0, some, Every(i, h(i) <= M, when=[i >= 1, i <= n])),
    ),
    "softmax is at most one": (exp(h(k)) / total(exp(h(i))) <= 1, *in_range),
    "cross-entropy is nonnegative": (log(total(exp(h(i)))) - h(k) >= 0, *in_range),
    "an entry is below the norm": (Abs(h(k)) <= sqrt(total(h(i) ** 2)), *in_range),
    "entropy is nonnegative": (total(p(i) * log(p(i))) <= 0, some, sums_to_one),
    "log-sum-exp of sines": (log(total(exp(sin(h(i))))) <= 1 + log(n), some),
    "a binomial coefficient and the entropy": (
        binomial(n, k) <= exp(-k * log(k / n) - (n - k) * log(1 - k / n)),
        *(k >= 1, k < n),
    ),
    "a binomial coefficient and e": (binomial(n, k) <= (E * n / k) ** k, *in_range),
    "Sauer's bound": (Sum(binomial(m, i), (i, 0, n)) <= (E * m / n) ** n, some, n <= m - 2),
    # By a tail bound, or by an integral.
    "a Gaussian series": (is_below(Sum(i * exp(-((i - 1) ** 2)), (i, 1, oo)), 2),),
    "a theta series": (is_below(Sum(exp(-(i**2)), (i, 0, oo)), Rational(139, 100)),),
    "a series of self-powers": (is_below(Sum(i**-i, (i, 1, oo)), Rational(13, 10)),),
    "a series with a logarithm": (is_below(Sum(1 / (i * log(i) ** 2), (i, 2, oo)), Rational(11, 5)),),
    "a series with a root": (is_below(Sum(1 / (sqrt(i) * (i + 1)), (i, 1, oo)), 2),),
    "the tail of squares": (Sum(1 / i**2, (i, n + 1, oo)) <= 1 / n, some),
    "a zeta series": (Sum(i**-a, (i, 1, oo)) <= a / (a - 1), a > 1),
    "a theta series with a width": (Sum(exp(-a * i**2), (i, 1, oo)) <= 1 + sqrt(pi / a) / 2, a > 0),
    "a series below its integral": (Sum(exp(-a * i**2), (i, 1, oo)) <= Integral(exp(-a * x**2), (x, 0, oo)), a > 0),
    "a power sum below its integral": (total(i**-a) <= 1 + (n ** (1 - a) - 1) / (1 - a), a > 0, a < 1, some),
    "a stretch of the harmonic series": (Sum(1 / i, (i, k + 1, n)) <= log(n / k), *in_range),
    "a sum of logarithms": (total(log(i)) >= n * log(n) - n + 1, some),
    "a sum of log i over i": (total(log(i) / i) <= log(n) ** 2 / 2 + 1, some),
    "ten thousand roots": (is_below(Sum(1 / sqrt(i), (i, 2, 10000)), 198),),
    # By a name for a common part, or a split.
    "x against a log x": (x >= a * log(x), a > 0, x > 0, x >= 2 * a * log(a)),
    "x against a log x + b": (x >= a * log(x) + b, a >= 1, b > 0, x >= 4 * a * log(2 * a) + 2 * b),
    "a function of a ratio": (log(1 + x / y) >= 2 * (x / y) / (2 + x / y), x > 0, y > 0),
    "a function of a product": (exp(-x * y * z) <= 1 - x * y * z / 2, x * y * z >= 0, x * y * z <= 1),
    "Bennett's function": (
        (1 + a * t / c) * log(1 + a * t / c) - a * t / c >= (a * t / c) ** 2 / (2 + 2 * a * t / (3 * c)),
        *(a > 0, t > 0, c > 0),
    ),
    "a function of a value": (exp(h(x)) <= 1 + h(x) + h(x) ** 2, h(x) <= 1),
    "a function of a sum": (log(1 + total(G(i))) <= sqrt(total(G(i))), some),
    "the logarithmic mean": ((x - y) / (log(x) - log(y)) >= sqrt(x * y), x > y, y > 0),
    "an exponential below a parabola": (exp(x) <= x + exp(x**2),),
    # Integrals.
    "the arc-cosine kernel": (
        Eq(Integral(Max(cos(x), 0) * Max(cos(x - t), 0), (x, -pi, pi)), (sin(t) + (pi - t) * cos(t)) / 2),
        *(t >= 0, t <= pi),
    ),
    "the kernel of steps": (
        Eq(Integral(Heaviside(cos(x)) * Heaviside(cos(x - t)), (x, -pi, pi)), pi - t),
        t >= 0,
        t <= pi,
    ),
    "a square from ReLUs": (Eq(Integral(2 * Max(x - b, 0), (b, 0, 1)), x**2), x >= 0, x <= 1),
    "the Brownian kernel": (
        Eq(Integral(Heaviside(x - b) * Heaviside(y - b), (b, 0, 1)), Min(x, y)),
        *(x >= 0, x <= 1, y >= 0, y <= 1),
    ),
    "the ReLU kernel on a line": (
        Eq(Integral(Max(x - b, 0) * Max(y - b, 0), (b, -1, 1)), (x + 1) ** 2 * (3 * y - x + 2) / 6),
        *(x >= -1, x <= y, y <= 1),
    ),
    "a mean distance": (Integral(Abs(x - t), (x, 0, 1)) >= Rational(1, 4),),
    "a Gaussian ReLU": (Eq(Integral(Max(a * x, 0) ** 2 * exp(-(x**2) / 2), (x, -oo, oo)), a**2 * sqrt(pi / 2)),),
    "a shifted Gaussian ReLU": (
        Eq(
            Integral(Max(x, 0) * exp(-((x - a) ** 2)), (x, -oo, oo)),
            exp(-(a**2)) / 2 + a * sqrt(pi) * (1 + erf(a)) / 2,
        ),
    ),
    "a wave from ReLUs": (Eq(Integral(Max(x - b, 0) * cos(b), (b, 0, c)), 1 - cos(x)), x >= 0, x <= c),
    "the fundamental theorem": (Eq(Integral(Derivative(phi(t), t), (t, 0, 1)), phi(1) - phi(0)),),
    "up to a positive end": (Eq(Integral(Derivative(phi(t), t), (t, 0, x)), phi(x) - phi(0)), x > 0),
    "along a segment": (Eq(Integral(slope(phi, x + t * (y - x)) * (y - x), (t, 0, 1)), phi(y) - phi(x)),),
    "Taylor's remainder": (Eq(Integral((1 - t) * slope(phi, t, 2), (t, 0, 1)), phi(1) - phi(0) - slope(phi, 0)),),
    "a function from steps": (
        Eq(phi(0) + Integral(Heaviside(x - b) * slope(phi, b), (b, 0, 1)), phi(x)),
        *(x >= 0, x <= 1),
    ),
    "a function from ReLUs": (
        Eq(phi(0) + slope(phi, 0) * x + Integral(Max(x - b, 0) * slope(phi, b, 2), (b, 0, 1)), phi(x)),
        *(x >= 0, x <= 1),
    ),
    "an energy": (Eq(Integral(2 * phi(t) * slope(phi, t), (t, a, b)), phi(b) ** 2 - phi(a) ** 2),),
}

FALSE = {
    "AdaGrad, with too small a factor": (total(A(i) / sqrt(so_far(A))) <= 3 * sqrt(total(A(i))) / 2, some),
    "AdaGrad, one term behind": (total(G(i) / (1 + Sum(G(j), (j, 1, i - 1)))) <= log(1 + total(G(i))), some),
    "log-sum, reversed": (total(A(i) * log(A(i) / B(i))) <= total(A(i)) * log(total(A(i)) / total(B(i))), some),
    "Gibbs, for any q": (total(p(i) * log(p(i) / q(i))) >= 0, some, sums_to_one),
    "entropy is at most 1": (-total(p(i) * log(p(i))) <= 1, some, sums_to_one),
    "Jensen, without the mean": (exp(total(h(i))) <= total(exp(h(i))), some),
    "Jensen, for a cube": ((total(h(i)) / n) ** 3 <= total(h(i) ** 3) / n, some),
    "AM-GM, of any signs": (Product(h(i), (i, 1, n)) <= 1, some, Eq(total(h(i)), n)),
    "log-sum-exp is above each, far off": (log(total(exp(h(i)))) >= h(k), some, k >= 1),
    "log-sum-exp is below the largest": (log(total(exp(h(i)))) <= M, some, Every(i, h(i) <= M, when=[i >= 1, i <= n])),
    "half a bound on each": (total(h(i)) <= n / 2, some, h(i) <= 1),
    "Sauer's bound, without e": (Sum(binomial(m, i), (i, 0, n)) <= (2 * m / n) ** n, some, n <= m - 2),
    "a Gaussian series is smaller": (is_below(Sum(i * exp(-((i - 1) ** 2)), (i, 1, oo)), Rational(179, 100)),),
    "a series below the wrong integral": (
        Sum((i + c) * exp(-((i - 1 + c) ** 2)), (i, 1, oo)) <= Integral(x * exp(-((x - 1) ** 2)), (x, 1 + c, oo)),
        c >= 1,
    ),
    "the tail of squares, from n": (Sum(1 / i**2, (i, n, oo)) <= 1 / n, some),
    "a series with one logarithm converges": (is_below(Sum(1 / (i * log(i)), (i, 2, oo)), oo),),
    "the arc-cosine kernel, at any angle": (
        Eq(Integral(Max(cos(x), 0) * Max(cos(x - t), 0), (x, -pi, pi)), (sin(t) + (pi - t) * cos(t)) / 2),
    ),
    "Taylor's remainder, without its weight": (
        Eq(Integral(slope(phi, t, 2), (t, 0, 1)), phi(1) - phi(0) - slope(phi, 0)),
    ),
}
