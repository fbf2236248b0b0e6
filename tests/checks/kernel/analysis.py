"""The reference, extended to limits, series, integrals, derivatives and gradients of tame bodies.

It judges by samples: a body must be eventually monotone or evidently oscillate, and be singular only at a range's ends.
Every measure has the mass 2⁻ⁿ at the nth point of a ray, so a polynomial is integrable and a fast exponential is not.
"""

from functools import cache

from checks.kernel.formulas import is_finite_range
from checks.kernel.terms import VECTOR
from tests.checks.kernel.reference import JUNK, Point, Reference, agree, mp

FAR = (mp.mpf(10) ** 20 + 1, mp.mpf(10) ** 30, mp.mpf(10) ** 40)
CLOSE = (mp.mpf(10) ** 11, mp.mpf(10) ** 12, mp.mpf(10) ** 13)
NONE = mp.nan


def _is_finite(value):
    return isinstance(value, mp.matrix) or bool(mp.isfinite(value))


def _limit(values):
    if all(agree(value, values[-1], 8) for value in values):
        return mp.chop(values[-1], 1e-10)
    sign = mp.sign(values[0])
    return sign * mp.inf if 20 < sign * values[0] < sign * values[1] < sign * values[2] else NONE


def _common(values):
    first, last = values[0], values[-1]
    return first if first == last or (mp.isfinite(first + last) and agree(first, last, 8)) else NONE


def _towards(place, side, distances):
    return [-side * far if mp.isinf(place) else place + side / far for far in distances]


def _excess(function, place, side):
    """The infinity that an end contributes to an integral or a series, or 0."""
    sizes = [function(x) * abs(x if mp.isinf(place) else x - place) for x in _towards(place, side, FAR)]
    if abs(sizes[-1]) < 1e-8:
        return mp.zero
    return mp.sign(sizes[0]) * mp.inf if len(set(map(mp.sign, sizes))) == 1 else NONE


class Analysis(Reference):
    def within_reach(self, value):
        return value

    def require_moderate(self, function, arguments):
        pass

    def compared(self, term, bound):
        """Where an operator was worked out numerically, sides that agree to a few digits are equal."""
        sides = self.arguments(term, bound)
        if _holds_an_operator(term) and all(map(_is_finite, sides)) and agree(*sides, 6):
            return term.op in ("=", "<=")
        return super().compared(term, bound)

    def body(self, term, bound):
        return lambda x: self(term.args[0], (x, *bound))

    def outcome(self, kind, term, bound):
        """A number, an infinity, or NONE."""
        key = (kind, term.args, term.data.side, term.data.measure, bound[: term.loose])
        if key not in self._known:
            ends = [self(end, bound) for end in term.args[1:]]
            detail = term.data.measure if kind == "measured" else term.data.side
            self._known[key] = getattr(self, f"of_{kind}")(self.body(term, bound), detail, *ends)
        return self._known[key]

    @staticmethod
    def of_limit(body, side, place):
        return _common(
            [_limit([body(x) for x in _towards(place, each, FAR)]) for each in ((side,) if side else (-1, 1))]
        )

    def of_derivative(self, body, _, place):
        sides = (_towards(place, side, CLOSE) for side in (-1, 1))
        slope = _common([_limit([(body(x) - body(place)) / (x - place) for x in side]) for side in sides])
        return slope if mp.isfinite(slope) else NONE

    def of_gradient(self, body, _, place):
        def slope(direction):
            return self.of_derivative(lambda t: body(Point(place + t * mp.matrix(direction))), 0, mp.zero)

        slopes = [slope(axis) for axis in ([1, 0, 0], [0, 1, 0], [0, 0, 1])]
        is_linear = all(map(mp.isfinite, slopes)) and agree(slope([1, -2, 3]), mp.fdot(slopes, [1, -2, 3]), 8)
        return mp.matrix(slopes) if is_linear else NONE

    @staticmethod
    def of_measured(body, name, *parameters):
        shift = sum(map(ord, name)) % 3 + sum(mp.norm(each) for each in parameters)
        terms = [body(Point((n, 1 - n, shift))) * mp.ldexp(1, -n) for n in range(50)]
        return sum(terms[1:], terms[0]) if mp.norm(terms[-1]) < 1e-8 else NONE

    def of_integral(self, body, _, low, high):
        if low >= high:
            return -self.of_integral(body, 0, high, low) if low > high else mp.zero
        if excess := _excess(body, low, 1) + _excess(body, high, -1):
            return excess
        with mp.workdps(28):
            return mp.quad(body, [low, *(x for x in (0, 1) if low < x < high), high], maxdegree=5)

    @staticmethod
    def of_sum(body, _, low, high):
        if excess := _excess(body, high, -1):
            return excess
        # Beyond 200 terms, the midpoint rule is good to more digits than are compared.
        head = mp.fsum(body(mp.ceil(low) + step) for step in range(200))
        if abs(body(mp.ceil(low) + 200)) < 1e-30:
            return head
        with mp.workdps(20):
            return head + mp.quad(body, [mp.ceil(low) + 199.5, high], maxdegree=5)

    def _value(self, term, bound):
        outcome = self.outcome(term.op, term, bound)
        return outcome if _is_finite(outcome) else mp.ones(3, 1) * JUNK if term.sort == VECTOR else JUNK

    _limit = _derivative = _integral = _gradient = _measured = _value

    def _sum(self, term, bound):
        return super()._sum(term, bound) if is_finite_range(term) else self._value(term, bound)

    def _tends(self, term, bound):
        outcome = self.outcome(term.data.kind, term, bound)
        return outcome == term.data.sign * mp.inf if term.data.sign else _is_finite(outcome)

    def _near(self, term, bound):
        places = _towards(self(term.args[1], bound), term.data.side, (mp.mpf(1000), mp.mpf(100_001)))
        return all(map(self.body(term, bound), places))

    def _almost(self, term, bound):
        low, high = sorted(self(end, bound) for end in term.args[1:])
        # Irrational samples miss the finitely many exceptions.
        samples = (x + mp.sqrt(2) / 100 for x in self.reals)
        return all(self.body(term, bound)(x) for x in samples if low < x < high)


@cache
def _holds_an_operator(term):
    is_operator = term.op in ("limit", "derivative", "integral", "sum", "gradient", "measured")
    is_operator = is_operator and not is_finite_range(term)
    return is_operator or any(map(_holds_an_operator, term.args))
