"""The normal form of sums, against direct summation at small sizes."""

import itertools
import random

import pytest
from sympy import (
    Abs,
    Add,
    Derivative,
    Function,
    Idx,
    Indexed,
    IndexedBase,
    Integer,
    Integral,
    KroneckerDelta,
    Piecewise,
    Product,
    Rational,
    S,
    Sum,
    Symbol,
    exp,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from theorems.symbolic.sums import normal_form

i, j, k, any_size = symbols("i j k p", integer=True)
m, n = symbols("m n", integer=True, positive=True)
maybe_empty = Symbol("q", integer=True, nonnegative=True)
c, t = symbols("c t")
x, y, a = symbols("x y a", cls=IndexedBase)
f = Function("f")


def total(summand, *indices, size=n):
    return Sum(summand, *((index, 1, size) for index in indices))


MEAN = total(x[j], j) / n

IDENTITIES = {
    "linearity": (total(c * x[i] + y[i], i), c * total(x[j], j) + total(y[k], k)),
    "linearity at any size": (total(x[i] / c, i, size=any_size), total(x[j], j, size=any_size) / c),
    "square of a sum": (total(x[i], i) ** 2, total(x[i] * x[j], i, j)),
    "exchange": (Sum(a[i, j], (i, 1, m), (j, 1, n)), Sum(a[j, i], (i, 1, n), (j, 1, m))),
    "transposition": (total(a[i, j] * x[i] * x[j], i, j), total(a[j, i] * x[i] * x[j], i, j)),
    "constant": (Sum(c, (i, 0, n)), c * (n + 1)),
    "constant, perhaps empty": (total(c, i, size=maybe_empty), c * maybe_empty),
    "variance": (total((x[i] - MEAN) ** 2, i), total(x[i] ** 2, i) - n * MEAN**2),
    "weighted mean": (total(y[i] * (x[i] - total(y[j] * x[j], j) / total(y[j], j)), i), S.Zero),
    "softmax": (total(exp(x[i]) / total(exp(x[j]), j), i), S.One),
    "Lagrange": (
        total((x[i] * y[j] - x[j] * y[i]) ** 2, i, j) / 2,
        total(x[i] ** 2, i) * total(y[i] ** 2, i) - total(x[i] * y[i], i) ** 2,
    ),
    "trace": (total(KroneckerDelta(i, j) * a[i, j], i, j), total(a[k, k], k)),
    "delta at an end": (total(KroneckerDelta(i, n) * x[i], i), x[n]),
    "delta of a part": (Sum(KroneckerDelta(i, j) * x[i], (i, 0, n + m), (j, 1, n)), total(x[i], i)),
    "Gram entries": (total(c + (t - c) * KroneckerDelta(i, j), i, j) / n**2, c + (t - c) / n),
    "inside a function": (
        total(f(total(a[i, j] * a[j, k] * x[k], j, k)), i),
        total(f(total(a[k, j] * total(a[j, i] * x[i], i), j)), k),
    ),
    "dependent limits": (Sum(x[i] * y[j], (j, 1, i), (i, 1, n)), total(x[k] * Sum(y[i], (i, 1, k)), k)),
    "shadowed index": (total(x[i] * total(y[i], i), i), total(x[i], i) * total(y[i], i)),
    "rational factors": (total(c * x[i] / (c - 1), i) - total(x[i] / (c - 1), i), total(x[i], i)),
    "Idx": (total(x[Idx("r")], Idx("r")), total(x[i], i)),
    "plain symbol": (total(x[t], t), total(x[i], i)),
    "cases": (total(Piecewise((x[i], x[i] > 0), (0, True)), i), total(Piecewise((x[j], x[j] > 0), (0, True)), j)),
}

TRAPS = {
    "free index": (total(a[i, j], i), total(a[j, j], j)),
    "free index outside": (x[i] * total(y[i], i), total(x[i] * y[i], i)),
    "square of a sum": (total(x[i], i) ** 2, total(x[i] ** 2, i)),
    "other size": (total(x[i], i), total(x[i], i, size=m)),
    "transposed rectangle": (Sum(a[i, j], (i, 1, m), (j, 1, n)), Sum(a[j, i], (i, 1, m), (j, 1, n))),
    "triangles": (Sum(a[i, j], (j, 1, i), (i, 1, n)), Sum(a[j, i], (j, 1, i), (i, 1, n))),
    "backwards constant": (total(c, i, size=any_size), c * any_size),
    "empty mean": (total(1 / maybe_empty, i, size=maybe_empty), S.One),
    "delta out of range": (total(KroneckerDelta(i, m) * x[i], i), x[m]),
    "delta at a fraction": (Sum(KroneckerDelta(i, n / 2) * x[i], (i, 0, n)), x[n / 2]),
    "delta in an empty sum": (total(KroneckerDelta(i, 1) * x[i], i, size=maybe_empty), x[1]),
    "delta of a rectangle": (Sum(KroneckerDelta(i, j), (i, 1, m), (j, 1, n)), n),
    "delta backwards": (total(KroneckerDelta(i, j) * x[i], i, j, size=any_size), total(x[i], i, size=any_size)),
    "divergent parts": (Sum(1 / i - 1 / (i + 1), (i, 1, oo)), Sum(1 / i, (i, 1, oo)) - Sum(1 / (i + 1), (i, 1, oo))),
    "index in an integral": (total(Integral(sin(pi * t), (t, 0, 1)), t), S.Zero),
    "index in a derivative": (total(Derivative(sin(pi * t), t), t), S.Zero),
    "capture by a product": (total(KroneckerDelta(i, n) * Product(a[i, n], (n, 1, 2)), i), Product(a[n, n], (n, 1, 2))),
    "half-integers": (Sum(sin(pi * t), (t, S.Half, n + S.Half)), S.Zero),
    "root of a square": (sqrt(total(x[i], i) ** 2), total(x[i], i)),
    "rounded floats": (total(1e20 * x[i] + x[i] * (1 + y[i]), i), total(1e20 * x[j] + x[j] * y[j], j)),
}


@pytest.mark.parametrize(("left", "right"), IDENTITIES.values(), ids=IDENTITIES)
def test_an_identity_reduces_to_zero(left, right):
    assert left - right != 0
    assert normal_form(left - right) == 0


@pytest.mark.parametrize(("left", "right"), TRAPS.values(), ids=TRAPS)
def test_a_false_identity_does_not(left, right):
    assert normal_form(left - right) != 0


class Undefined(Exception):
    pass


def value_of(expression, values, negate_backwards):
    """The value by direct summation, with arbitrary fixed integers for the entries of arrays and for f."""
    if expression in values:
        return values[expression]
    if isinstance(expression, Sum):
        *inner, (index, first, last) = expression.limits
        summand = Sum(expression.function, *inner) if inner else expression.function
        first, last = (value_of(limit, values, negate_backwards) for limit in (first, last))
        sign, indices = (
            (-1, range(last + 1, first)) if negate_backwards and last < first else (1, range(first, last + 1))
        )
        return sign * Add(*(value_of(summand, values | {index: Integer(at)}, negate_backwards) for at in indices))
    parts = expression.indices if isinstance(expression, Indexed) else expression.args
    arguments = [value_of(part, values, negate_backwards) for part in parts]
    if isinstance(expression, Indexed | f):
        return Integer(random.Random(f"{getattr(expression, 'base', f)}{arguments}").randint(-9, 9))
    value = expression.func(*arguments) if arguments else expression
    if not value.is_Rational:
        raise Undefined
    return value


def random_expression(rng, depth):
    def index():
        return rng.choice([i, i, j, j, k, n, S.One])

    def part():
        return random_expression(rng, depth - 1)

    def limits():
        last = rng.choice([n, n, n, m, maybe_empty, maybe_empty, any_size, i, j])
        return rng.choice([i, j, k]), rng.choice([1, 1, 1, 1, 0, 2, j]), last

    leaves = [lambda: x[index()], lambda: a[index(), index()], index, lambda: c, lambda: 1 / maybe_empty]
    branches = [
        lambda: part() + part(),
        lambda: part() * part(),
        lambda: part() ** 2,
        lambda: rng.choice([f, Abs])(part()),
        lambda: 1 / (f(part()) + x[index()]),
        lambda: Sum(part(), limits()),
        lambda: Sum(part() * part(), limits(), limits()),
        lambda: Sum(KroneckerDelta(index(), index()) * part(), limits(), limits()),
    ]
    return rng.choice(branches if depth else leaves)()


@pytest.mark.parametrize("seed", range(60))
def test_the_value_is_kept_on_both_readings_of_a_backwards_range(seed):
    rng = random.Random(seed)
    expression = random_expression(rng, rng.choice([1, 2, 2, 3]))
    normal = normal_form(expression)
    for empty, signed, negate_backwards in itertools.product([0, 2], [-2, 0, 2], [False, True]):
        values = {symbol: Integer(rng.randint(-1, 3)) for symbol in (i, j, k)}
        values |= {m: Integer(rng.randint(1, 3)), n: Integer(rng.randint(1, 3)), c: Rational(rng.randint(-3, 3), 2)}
        values |= {maybe_empty: Integer(empty), any_size: Integer(signed)}
        try:
            expected = value_of(expression, values, negate_backwards)
        except Undefined:
            continue
        assert value_of(normal, values, negate_backwards) == expected
