"""Random terms of the whole language, and points that favour the edges of domains."""

import os
from random import Random

from flint import fmpq

from checks.kernel.terms import FORMULA, INTEGER, REAL, VECTOR, Unknown, apply, bind, node, number, variable
from tests.checks.kernel.reference import FUNCTIONS, mp, real

SCALE = 40 if os.environ.get("SHALLOWCHECK_LONG") else 1

x, y = variable("x"), variable("y")
n, m = variable("n", INTEGER), variable("m", INTEGER)
u, v, w = (variable(name, VECTOR) for name in "uvw")

RATIONALS = [
    fmpq(*pair) for pair in ((0, 1), (1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2), (-1, 2), (3, 1), (-5, 4), (7, 3))
]
_EXPONENTS = [
    fmpq(*pair) for pair in ((-1, 1), (-1, 1), (2, 1), (-2, 1), (3, 1), (0, 1), (1, 2), (-1, 2), (3, 2), (2, 3))
]
_REWRITTEN = ("exp", "log", "abs", "sin", "cos", "floor", "gamma")
_ANY = [name for name in FUNCTIONS if name not in ("is_rational", "is_prime", "infinite")]


def call(name, *arguments, sort=REAL):
    return node("call", *arguments, data=Unknown(name, sort, (0,) * len(arguments)))


def inner(first, second):
    return node("inner", first, second)


def norm(vector):
    return node("norm", vector)


def gradient(body, place):
    """Of the body as a function of w."""
    return bind("gradient", w, body, place)


def measured(body, *parameters, measure="mu"):
    return bind("measured", w, body, *parameters, measure=measure)


class Terms:
    """Parts recur, so that things cancel. `closed` leaves out vectors and unknown functions."""

    def __init__(self, seed, *, closed=False):
        self.random, self.closed = Random(seed), closed
        self.indices, self.made = [], []

    def pick(self, *options):
        return self.random.choice(options)

    def integer(self):
        base = self.pick(n, m, number(1), number(0), *self.indices, *self.indices)
        return self.pick(base, base, base + self.pick(1, -1, 2))

    def leaf(self):
        usable = [term for term in self.made if term.free <= {x, y, n, m, u, v, *self.indices}]
        constant = self.pick(number(self.pick(*RATIONALS)), apply("pi") * self.pick(*RATIONALS[1:]))
        entry = x if self.closed else self.pick(call("a", self.integer()), call("w", self.integer(), self.integer()))
        return self.pick(x, x, y, self.integer(), constant, self.pick(x, *usable), entry if self.indices else y)

    def number(self, depth):
        if depth <= 0:
            return self.leaf()
        kinds = [self.added, self.added, self.multiplied, self.multiplied, self.raised, self.raised, self.applied]
        kinds += [self.applied, self.chosen, self.ranged, *([] if self.closed else [self.unknown])]
        self.made.append(self.pick(*kinds)(depth - self.pick(1, 1, 2)))
        return self.made[-1]

    def added(self, depth):
        return node("add", self.number(depth), self.pick(1, -1) * self.number(depth))

    def multiplied(self, depth):
        return node("multiply", self.number(depth), self.number(depth))

    def raised(self, depth):
        exponent = self.number(depth - 1) if self.random.random() < 0.25 else number(self.pick(*_EXPONENTS))
        return apply("power", self.number(depth), exponent)

    def applied(self, depth):
        name = self.pick(*self.pick(_REWRITTEN, _ANY))
        return apply(name, *(self.number(depth) for _ in range(FUNCTIONS[name][0])))

    def condition(self, depth):
        def comparison():
            return node(self.pick("<", "<=", "=", "!="), self.number(depth), self.leaf())

        if self.random.random() < 0.7:
            return comparison()
        other = comparison() if self.closed else call("p", self.leaf(), sort=FORMULA)
        return node(self.pick("and", "or"), comparison(), node("not", self.pick(other, comparison())))

    def chosen(self, depth):
        return node("if", self.condition(depth - 1), self.number(depth), self.number(depth))

    def ranged(self, depth, body=None):
        low = self.pick(number(1), number(1), number(0), self.integer(), self.pick(number(1), y))
        high = self.pick(n, n, m, self.integer(), self.pick(low + 1, y))
        self.indices.append(variable(f"i{len(self.indices)}", INTEGER))
        inner = (body or self.number)(depth)
        op = "sum" if body else self.pick("sum", "sum", "sum", "product")
        return bind(op, self.indices.pop(), inner, low, high)

    def sums(self, depth):
        """Sums of products of sums of array entries."""
        if depth <= 0:
            return call("w", self.integer(), self.integer()) * self.leaf()
        return self.pick(
            lambda: self.ranged(depth - 1, self.sums),
            lambda: self.ranged(depth - 1, self.sums),
            lambda: self.sums(depth - 1) * self.sums(depth - 2),
            lambda: self.sums(depth - 1) ** 2,
            lambda: self.sums(depth - 1) - self.sums(depth - 1),
        )()

    def unknown(self, depth):
        return self.pick(
            lambda: call("f", self.number(depth)),
            lambda: call("g", self.number(depth), self.leaf()),
            lambda: node("inner", self.vector(depth), self.vector(depth)),
            lambda: node("norm", self.vector(depth)),
        )()

    def vector(self, depth):
        if depth <= 0:
            return self.pick(u, v, u, call("e", self.integer(), sort=VECTOR), node("axis", data=self.pick(0, 1)))
        return self.pick(
            lambda: self.vector(depth - 1) - self.vector(depth - 1),
            lambda: node("multiply", self.number(depth - 1), self.vector(depth - 1)),
            lambda: node("if", self.condition(depth - 2), self.vector(depth - 1), self.vector(depth - 1)),
            lambda: self.ranged(depth - 1, self.vector),
        )()

    def rationals(self):
        return {x: self.pick(*RATIONALS), y: self.pick(*RATIONALS)} | {
            each: fmpq(self.pick(-1, 0, 1, 2, 2, 3)) for each in (n, m)
        }

    def point(self):
        vectors = {each: mp.matrix([self.pick(0, 0, 1, -2) for _ in range(3)]) for each in (u, v)}
        return {each: real(value) for each, value in self.rationals().items()} | vectors
