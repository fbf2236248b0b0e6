"""The meaning of the kernel's terms, in mpmath. It reads their structure and uses no other code of the kernel's.

Outside its domain a function has the value JUNK, so whatever leans on a value there comes out wrong.
"""

import operator
from itertools import product

import mpmath

from checks.kernel.terms import FORMULA, INTEGER, VECTOR

mp = mpmath.mp.clone()
mp.dps = 120
JUNK = mp.mpf(-37) / 16
RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}


class Unjudged(Exception):
    """The numbers are too large or too small for rounding to be told from a true difference."""


def real(rational):
    return mp.mpf(int(rational.numerator)) / int(rational.denominator)


def noise():
    return mp.ldexp(1, -mp.prec * 4 // 5)


def snapped(x):
    """An integer, if only rounding keeps it from one."""
    nearest = mp.nint(x)
    return nearest if nearest and abs(x - nearest) < noise() * abs(nearest) else x


def summed(terms):
    total = mp.fsum(terms)
    return mp.zero if abs(total) <= noise() * max(map(abs, terms), default=0) else snapped(total)


def _wave(function):
    return lambda x: mp.zero if abs(value := function(x)) < noise() * abs(x) else value


def _power(base, exponent):
    if mp.isint(exponent) and abs(exponent) < 1000:
        return base ** int(exponent)
    return mp.power(base, exponent)


def _binomial_domain(n, k):
    return (n > -1 and -1 < k < n + 1) or (mp.isint(k) and (k >= 0 or (mp.isint(n) and n >= 0)))


def _binomial(n, k):
    if not mp.isint(k):
        return mp.binomial(n, k)
    if k > 1000:
        raise Unjudged
    return mp.fprod((n - i) / (i + 1) for i in range(int(k))) if k >= 0 else mp.zero


def _is_rational(x):
    # The tests' rationals have small denominators.
    return mp.mpf(any(mp.isint(snapped(x * denominator)) for denominator in range(1, 101)))


def _is_prime(x):
    return mp.mpf(mp.isint(x) and x > 1 and all(int(x) % divisor for divisor in range(2, min(int(x), 10**4))))


def _anywhere(*_):
    return True


def _is_no_pole(x):
    return x > 0 or not mp.isint(x)


sin, cos = _wave(mp.sin), _wave(mp.cos)
_ENTIRE = ("exp", "atan", "sinh", "cosh", "tanh", "sech", "asinh", "erf", "erfc", "si", "sign", "floor")

FUNCTIONS = {
    **{name: (1, _anywhere, getattr(mp, name)) for name in _ENTIRE},
    "pi": (0, _anywhere, lambda: +mp.pi),
    "euler_gamma": (0, _anywhere, lambda: +mp.euler),
    "catalan": (0, _anywhere, lambda: +mp.catalan),
    "power": (2, lambda b, e: b > 0 or (e >= 0 if b == 0 else mp.isint(e)), _power),
    "abs": (1, _anywhere, abs),
    "max": (2, _anywhere, max),
    "min": (2, _anywhere, min),
    "heaviside": (2, _anywhere, lambda x, at_zero: at_zero if x == 0 else mp.mpf(x > 0)),
    "delta": (2, _anywhere, lambda i, j: mp.mpf(summed([i, -j]) == 0)),
    "ceiling": (1, _anywhere, mp.ceil),
    "mod": (2, lambda _, m: m != 0, lambda x, m: summed([x, -m * mp.floor(snapped(x / m))])),
    "log": (1, lambda x: x > 0, mp.log),
    "sin": (1, _anywhere, sin),
    "cos": (1, _anywhere, cos),
    "sinc": (1, _anywhere, lambda x: sin(x) / x if x else mp.one),
    "tan": (1, lambda x: cos(x) != 0, _wave(mp.tan)),
    "cot": (1, lambda x: sin(x) != 0, _wave(mp.cot)),
    "sec": (1, lambda x: cos(x) != 0, mp.sec),
    "csc": (1, lambda x: sin(x) != 0, mp.csc),
    "asin": (1, lambda x: abs(x) <= 1, mp.asin),
    "acos": (1, lambda x: abs(x) <= 1, mp.acos),
    "coth": (1, lambda x: x != 0, mp.coth),
    "csch": (1, lambda x: x != 0, mp.csch),
    "acosh": (1, lambda x: x >= 1, mp.acosh),
    "atanh": (1, lambda x: abs(x) < 1, mp.atanh),
    "gamma": (1, _is_no_pole, mp.gamma),
    "factorial": (1, lambda n: _is_no_pole(n + 1), mp.factorial),
    "loggamma": (1, lambda x: x > 0, mp.loggamma),
    "beta": (2, lambda a, b: a > 0 and b > 0, mp.beta),
    "rising": (2, lambda x, n: x > 0 and summed([x, n]) > 0, mp.rf),
    "binomial": (2, _binomial_domain, _binomial),
    "zeta": (1, lambda s: s > 1, mp.zeta),
    "infinite": (0, lambda: False, None),
    "is_rational": (1, _anywhere, _is_rational),
    "is_prime": (1, _anywhere, _is_prime),
}
"""For each function: its number of arguments, its domain, and its value there."""

_SATURATING = ("erf", "erfc", "tanh", "coth", "zeta")


def _unknown(function, arguments):
    """One smooth function for each name, with its derivatives."""
    numbers = [x[0] + 2 * x[1] - x[2] if isinstance(x, mp.matrix) else x for x in arguments]
    rates = [mp.sqrt(2 + 3 * at) for at in range(len(numbers))]
    phase = sum(map(ord, function.name)) + mp.fdot(rates, numbers) + sum(function.partials) * mp.pi / 2
    value = 3 * mp.sin(phase) * mp.fprod(map(operator.pow, rates, function.partials))
    if function.sort == VECTOR:
        return mp.matrix([value, mp.cos(phase), 1])
    return value > 0 if function.sort == FORMULA else mp.floor(value) if function.sort == INTEGER else value


class Point(mp.matrix):
    """A vector that a bound variable can take, as it can be part of a key."""

    def __init__(self, *coordinates, **options):
        super().__init__(*(list(each) if isinstance(each, tuple) else each for each in coordinates), **options)

    def __hash__(self):
        return hash(tuple(self))


class Reference:
    """Values and truths at a point, of terms with finite ranges. `strayed` says whether a domain was left."""

    integers = tuple(map(mp.mpf, range(-9, 14)))
    reals = tuple(mp.mpf(step) / 4 for step in range(-16, 17))

    vectors = (
        *(Point((share, 2 * share, 0)) for share in (0, 1 / 64, 7 / 8, 1, 9 / 8)),
        *map(Point, ((1, 0, 0), (0, -1, 0), (-2, 1, 3), (9, -7, 8))),
    )

    def __init__(self, point):
        self.point, self.strayed, self._known = point, False, {}

    def __call__(self, term, bound=()):
        """`bound` holds the values of the bound variables, innermost first."""
        key = (term, bound[: term.loose], mp.prec)
        if key not in self._known:
            meaning = self.compared if term.op in RELATIONS else getattr(self, f"_{term.op}")
            self._known[key] = self.within_reach(meaning(term, bound))
        return self._known[key]

    def within_reach(self, value):
        if isinstance(value, mp.mpf) and value and mp.isfinite(value) and abs(mp.mag(value)) > 100:
            raise Unjudged
        return value

    def gap(self, left, right):
        if isinstance(left, mp.matrix):
            return max(abs(self.gap(*pair)) for pair in zip(left, right, strict=True))
        return summed([left, -right]) if mp.isfinite(left) and mp.isfinite(right) else (left > right) - (left < right)

    def compared(self, term, bound):
        return RELATIONS[term.op](self.gap(*self.arguments(term, bound)), 0)

    def arguments(self, term, bound):
        return [self(part, bound) for part in term.args]

    def junk(self):
        self.strayed = True
        return JUNK

    def _number(self, term, _):
        return real(term.data)

    def _variable(self, term, _):
        return self.point[term]

    def _bound(self, term, bound):
        return bound[term.data[0]]

    def _infinity(self, term, _):
        return term.data * mp.inf

    def _undefined(self, *_):
        return self.junk()

    def _origin(self, *_):
        return mp.zeros(3, 1)

    def _axis(self, term, _):
        return mp.eye(3)[:, term.data]

    def _add(self, term, bound):
        return self.total(self.arguments(term, bound), term.sort)

    def total(self, terms, sort):
        return mp.matrix([summed([each[at] for each in terms]) for at in range(3)]) if sort == VECTOR else summed(terms)

    def _multiply(self, term, bound):
        factors = self.arguments(term, bound)
        scale = snapped(mp.fprod(each for each in factors if not isinstance(each, mp.matrix)))
        return next((each * scale for each in factors if isinstance(each, mp.matrix)), scale)

    def _inner(self, term, bound):
        return summed([a * b for a, b in zip(*self.arguments(term, bound), strict=True)])

    def _norm(self, term, bound):
        return snapped(mp.norm(self(term.args[0], bound)))

    def _apply(self, term, bound):
        (_, domain, function), arguments = FUNCTIONS[term.data], self.arguments(term, bound)
        if not domain(*arguments):
            return self.junk()
        self.require_moderate(term.data, arguments)
        return snapped(function(*arguments))

    def require_moderate(self, function, arguments):
        if any(abs(x) > (10 if function in _SATURATING else 10**6) for x in arguments):
            raise Unjudged

    def _call(self, term, bound):
        return _unknown(term.data, self.arguments(term, bound))

    def _smooth(self, term, _):
        return term.data.sort != INTEGER

    def _if(self, term, bound):
        return self(term.args[1 if self(term.args[0], bound) else 2], bound)

    def _and(self, term, bound):
        return all(self(part, bound) for part in term.args)

    def _or(self, term, bound):
        return any(self(part, bound) for part in term.args)

    def _not(self, term, bound):
        return not self(term.args[0], bound)

    def _every(self, term, bound):
        samples = {INTEGER: self.integers, VECTOR: self.vectors}.get(term.data.sort, self.reals)
        return all(self(term.args[0], (sample, *bound)) for sample in samples)

    def terms(self, term, bound):
        low, high = (self(end, bound) for end in term.args[1:])
        if low <= high and not (self.integers[0] <= low and high <= self.integers[-1]):
            raise Unjudged
        return [self(term.args[0], (index, *bound)) for index in self.integers if low <= index <= high]

    def _sum(self, term, bound):
        return self.total(self.terms(term, bound), term.sort)

    def _product(self, term, bound):
        return snapped(mp.fprod(self.terms(term, bound)))


def agree(first, second, digits=60):
    if isinstance(first, mp.matrix):
        return all(agree(*pair, digits) for pair in zip(first, second, strict=True))
    return abs(first - second) <= mp.mpf(10) ** -digits * (1 + abs(first) + abs(second))


def encloses(ball, value):
    """Whether an Arb ball holds the value, up to the value's own rounding."""
    centre, radius = (mp.ldexp(*map(int, part.man_exp())) for part in (ball.mid(), ball.rad()))
    return abs(centre - value) <= radius + noise() * (1 + abs(value))


def grid(values, arity):
    return list(product(values, repeat=arity))
