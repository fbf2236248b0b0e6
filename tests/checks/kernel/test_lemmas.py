"""Each lemma's premise implies its conclusion, on instances and near misses, and when its data are spoilt."""

from contextlib import suppress
from itertools import product

import pytest

from checks.kernel.formulas import almost, at_most, below, choice, equal, unequal
from checks.kernel.lemmas import LEMMAS
from checks.kernel.rules import cited
from checks.kernel.table import HALF, PI, ROWS, absolute, cos, exp, floor, log, sin, sqrt
from checks.kernel.terms import (
    INTEGER,
    ONE,
    OPERATORS,
    ORIGIN,
    ZERO,
    Rejected,
    Term,
    apply,
    bind,
    infinity,
    node,
    number,
    variable,
)
from tests.checks.kernel.analysis import Analysis
from tests.checks.kernel.generated import SCALE, Terms, call, gradient, inner, measured, n, norm, u, v, w, x, y
from tests.checks.kernel.reference import Reference, Unjudged, mp

i = variable("i", INTEGER)
UP, DOWN, TWO, THREE = infinity(1), infinity(-1), number(2), number(3)
SIGNS = (1, -1)
POINT = {x: mp.mpf(0.75), y: mp.mpf(1.5), n: mp.mpf(3), i: mp.mpf(5), u: mp.matrix([1, 2, 0]), v: mp.matrix([2, -1, 3])}
POINT[w] = mp.matrix([-1, 1, 2])
STEP, RAMP = choice(below(x, 1), 0, 1), choice(below(x, 0), 0, x**2)


def integral(body, low=0, high=1):
    return bind("integral", x, body, low, high)


def limit(body, place=UP, side=0):
    return bind("limit", x, body, place, side=side)


def derivative(body, place=0):
    return bind("derivative", x, body, place)


def summed(body, low=1, high=n):
    return bind("sum", i, body, low, high)


def multiplied(body, low=1, high=n):
    return bind("product", i, body, low, high)


def each(*options):
    """All combinations, where a list gives alternatives."""
    return list(product(*(option if isinstance(option, list) else [option] for option in options)))


BOTH = list(SIGNS)
RANGES = [summed(i**2), multiplied(i + 1), summed(i, HALF, 4), summed(i, 3, 0), summed(i, 1, n + HALF)]
SERIES = [summed(i**-2, 1, UP), summed(1 / i, 1, UP), summed(-ONE, 0, UP)]
INTEGRALS = [integral(x, 0, 2), integral(x, 2, 0), integral(1 / x), integral(-1 / x), integral(exp(-x), 0, UP)]
ALMOST = [almost(x, ZERO, TWO, body) for body in (unequal(x, 1), below(x, 1), below(x, 3))]
KINKS = [derivative(body) for body in (RAMP, absolute(x), choice(below(x, 0), 1, x**2), choice(equal(x, 0), 1, x**2))]
SQUARE, LINEAR = inner(w, w), inner(w, v)
GROWING = exp(inner(w, node("axis", data=0)))
"""It is not integrable."""
COMPARED = [compare(*sides) for compare in (below, at_most, equal, unequal) for sides in ((x, y), (y, x), (2 * x, y))]

INSTANCES = {
    "combination": [
        *((goal, (factor, known)) for goal, factor, known in each(COMPARED, [ONE, -ONE, ZERO], COMPARED)),
        *each([below(x, n), at_most(x, n)], (ONE, at_most(x, y)), [(ONE, below(y, n)), (TWO, below(x, y))]),
        (equal(2 * x * u, y * u), (u, equal(2 * x, y))),
        (equal(y * u, 2 * x * u), (-ONE, equal(2 * x * u, y * u))),
    ],
    "squares": [
        *each([*COMPARED, below(-y, x), at_most(x, -y), below(x, -y)]),
        *each([at_most(norm(u), factor * norm(v)) for factor in (x, -y, x - y, HALF)]),
    ],
    "square": each([x - y, u - v, ZERO, ORIGIN]),
    "norm": each([u, u - u, x * u - v]),
    "cauchy_schwarz": each([u, -u, ORIGIN], [u + v, 2 * u]),
    "triangle": [
        *each([-2 * u, 3 * u], [(-TWO, size, u) for size in (TWO, ONE, -TWO)]),
        *each([x * u - v, x * u + 9 * v], (x, x, u), [(-ONE, ONE, v), (-ONE, -ONE, v)]),
    ],
    "tangent_plane": [
        *each([gradient(SQUARE, u), gradient(-SQUARE, u)], w, [2 * u, -2 * u, u, u + w], [ONE, ZERO, -ONE]),
        *each([gradient(norm(w), ORIGIN), gradient(absolute(LINEAR), ORIGIN)], w, ORIGIN, [ONE / 4, 1 / norm(w)]),
        *each(gradient(LINEAR, u), w, [v, u], [ZERO]),
    ],
    "zero_integrand": each([measured(ZERO), measured(ORIGIN, y), measured(ONE), gradient(ZERO, u)], w),
    "inner_of_integral": each([measured(w), measured(GROWING * w), measured(LINEAR * u, y)], w, [v, w]),
    "integral_of_sum": each(
        [
            measured(summed(GROWING * i)),
            measured(summed(LINEAR, 1, floor(apply("min", norm(w), 3)))),
            measured(multiplied(LINEAR + i, 1, 2)),
            measured(summed(i * w), i),
            measured(summed(i * LINEAR)),
        ],
        w,
    ),
    "fact": each("exp", "tangents", [y, ZERO]),
    "integer_gap": each([n, n - 3, y - 1, HALF]),
    "congruence": [
        *each(call("f", y), [call("f", n / 2), call("f", n), call("g", y), exp(y)]),
        *each(summed(i), [summed(i, 1, 2 * y), summed(i**2), summed(i, 1, y)]),
        (below(y, 2), below(n / 2, 2)),
        *each(gradient(SQUARE, u), [gradient(SQUARE, 2 * u - u), gradient(SQUARE, v), gradient(LINEAR, u)]),
        *each(measured(SQUARE, y), [measured(SQUARE, n / 2), measured(SQUARE, n), measured(SQUARE, y, measure="nu")]),
    ],
    "constant_bounds": each([PI, exp(-3), sqrt(2) - 2, log(ZERO), y], [8, 64]),
    "gram": [(u, v), (u,), (u, v, u + v), (u, v, node("axis", data=0)), (u, v, node("axis", data=0), u)],
    "induction": each(i, [at_most(0, i), below(i, 5), at_most(2, i), unequal(i, 1)], [ZERO, TWO, n]),
    "one_value": each([*SERIES, limit(sin(x)), summed(i), measured(GROWING), gradient(norm(w), ORIGIN)]),
    "differentiation": [
        *each(
            [derivative(body, at) for body in (x**3 * y, absolute(x), sqrt(x), floor(x), log(x)) for at in (1, 0, -1)],
            x,
        ),
        *each(KINKS, x),
        (derivative(bind("integral", y, x * y**2, x, x**2), 2), x),
        (derivative(bind("derivative", y, x * y**3, 2 * x), 1), x),
        (derivative(bind("derivative", y, absolute(y), x)), x),
    ],
    "touching_branches": each(KINKS, x, [ZERO, ONE], [ZERO, ONE, -x], [x**2, x]),
    "one_sided_slope": each([*KINKS, derivative(x**2)], x, BOTH, [x**2, x, -x, ZERO]),
    "monotonicity": [
        *each(
            x, [x**2, -x, -1 / x, floor(-x) + x, ONE, x**3], [ZERO, -ONE], [TWO, -TWO], BOTH, ["<", "<="], [False, True]
        ),
        *each(x, [exp(-x), exp(x)], [UP, DOWN], ONE, BOTH, "<", [True, False]),
    ],
    "taylor": [
        *each(x, [exp(x), -exp(x), cos(x), absolute(x - 1), x**2], ZERO, [y, -y], BOTH, [1, 2, 3]),
        (x, bind("integral", y, ONE, 0, x), ZERO, ONE, 1, 1),
    ],
    "exceptions": each(ALMOST, x, [ONE, ZERO]),
    "failing_interval": each(ALMOST, x, [ONE, ZERO, THREE], [TWO, ONE, number(4)]),
    "reversal": each([*INTEGRALS, integral(x, y, y)]),
    "split_integral": each(INTEGRALS, [HALF, ZERO, -ONE, THREE]),
    "proper": each([*INTEGRALS, integral(sqrt(x)), integral(1 / x, 1, 0)], x),
    "quadrature": each(
        [*INTEGRALS, integral(STEP, 0, 2), integral(sqrt(x), 1, 2), integral(absolute(x), -1, 2)], x, 20
    ),
    "fundamental_theorem": [
        *each([*INTEGRALS, integral(1 / x, 1, 2)], x, [x**2 / 2, x**2, log(x)]),
        (integral(ZERO, 0, 2), x, STEP),
    ],
    "improper": [
        *each(INTEGRALS, x, [x**2 / 2, log(x), -log(x), -exp(-x)]),
        (integral(ZERO, 0, 2), x, STEP),
        (integral(x, DOWN, UP), x, x**2 / 2),
        (integral(1 / x, 0, UP), x, log(x)),
    ],
    "affine_substitution": each(INTEGRALS, [TWO, -TWO, ZERO], [ZERO], BOTH) + each(INTEGRALS[0], [y, -y], ONE, BOTH),
    "order_at_an_end": [
        *each([integral(x**-HALF), integral(1 / x), integral(-(x**-2))], x, BOTH, [-HALF, -ONE, -TWO, ZERO]),
        *each([integral(body, 1, UP) for body in (x**-2, 1 / x, -ONE)], x, BOTH, [-HALF, -ONE, -TWO]),
    ],
    "gamma_integral": each([y, ZERO, -ONE], [TWO, ZERO], [THREE, -ONE]),
    "beta_integral": each([y, ZERO], [TWO, ZERO], [THREE, -ONE], [TWO, HALF, ZERO]),
    "euler_integral": each([y, TWO, ZERO], [THREE, -ONE]),
    "gaussian_transform": each([y, ZERO], [TWO, ZERO]),
    "approach": each([limit(x), limit(x, DOWN), limit(y, 1), limit(x, y, 1)], x),
    "both_sides": each([limit(body, 0) for body in (x + 1, 1 / x, x**-2, absolute(x) / x)], x),
    "continuity": [
        *each(
            [limit(body, 0, side) for body in (exp(x), sqrt(x), floor(x), 1 / x, ZERO**x) for side in SIGNS],
            x,
            [(x, ZERO), (x, ONE)],
        ),
        *each([limit(exp(1 / x)), limit(x * (1 / x)), limit(apply("sign", 1 / x))], x, (1 / x, ZERO)),
    ],
    "composition": [
        *each(
            limit(floor(1 / x)), x, [1 / x, -1 / x], [bind("limit", y, floor(y), 0, side=side) for side in (1, -1, 0)]
        ),
        (limit(apply("delta", 0, 0)), x, ZERO, bind("limit", y, apply("delta", y, 0), 0)),
    ],
    "limit_at_infinity": each([name for name in ROWS if name not in ("gamma", "erf")], BOTH),
    "elementary_limits": [()],
    "eventually": each([limit(x), limit(1 / x), limit(-x), limit(sin(x))], x, [ONE, ZERO, -ONE], BOTH),
    "lhopital": [
        (limit(top / bottom, place, 1), x, top, bottom)
        for top, bottom in each([sin(x), x + 1, log(x)], [x, x + 2, x**2, 1 / x])
        for place in (0, UP)
        if place == 0 or top is not sin(x)
    ],
    "same_body": [
        *each([measured(norm(w) ** 2), gradient(SQUARE, ORIGIN)], w, [SQUARE, LINEAR]),
        *each([summed(absolute(i)), summed(absolute(i), -1), multiplied(absolute(i))], i, [i, -i]),
        *each([integral(absolute(x), *ends) for ends in ((0, 1), (0, -1))], x, [x, -x]),
        *each([limit(absolute(x) / x, 0, side) for side in (1, 0, -1)], x, ONE),
    ],
    "linearity": [
        *each([measured(2 * LINEAR), gradient(2 * LINEAR, u)], w, [(TWO, LINEAR), (LINEAR, TWO)]),
        *each(measured(LINEAR * u + w), w, (u, LINEAR), (ONE, w)),
        *each(measured(GROWING), w, (TWO, GROWING), (-ONE, GROWING)),
        *each([summed(2 * i + y), multiplied(2 * i + y)], i, [(TWO, i), (i, TWO), (ONE, i)], (y, ONE)),
        *each(integral(1 / x), x, (TWO, 1 / x), (-ONE, 1 / x)),
        *each([limit(2 * x + 1), limit(1 - 2 * x)], x, [(TWO, x), (-TWO, x), (TWO, -x)], (ONE, ONE)),
        *each(limit(ONE), x, (ZERO, x), (ONE, ONE)),
    ],
    "comparison": [
        *each([measured(-SQUARE), measured(GROWING), gradient(ZERO, u)], w, [ZERO, 2 * GROWING, -2 * SQUARE]),
        *each([*RANGES[:2], multiplied(-i, 1, 2), *SERIES], i, [i**2 + 1, ZERO, 2 / i]),
        *each([*INTEGRALS, limit(x), limit(1 / x)], x, [x + 1, 2 / x, ZERO]),
    ],
    "positivity": [
        *each([*RANGES, *SERIES, summed(i, HALF, HALF), multiplied(i, 0), multiplied(1 / i, 1, UP)], i),
        *each([*INTEGRALS, integral(ONE, 1, 1), limit(1 / x)], x),
    ],
    "domination": [
        *each(SERIES, i, [2 / i**2, 1 / i]),
        *each([limit(sin(x) / x), limit(sin(x)), integral(-1 / x), integral(-(x**-HALF))], x, [1 / x, ONE, x**-HALF]),
    ],
    "split_range": each(RANGES, [ONE, ZERO, -ONE, y, number(5)]),
    "empty_range": each([*RANGES, summed(i, 2, 2), multiplied(i, 2, 1), SERIES[0]]),
    "shift_range": each([*RANGES, SERIES[0]], [ONE, n, HALF], BOTH),
    "single_term": each(
        [summed(apply("delta", i, at) * (i + 1)) for at in (2, 0, 4)] + RANGES, i, [TWO, ZERO, number(4)]
    ),
    "telescope": [
        *each([summed(2 * i - 1, *ends) for ends in ((2, n), (3, 0), (HALF, n), (1, y))], i, [i**2, i**2 + 1, i]),
        *each(multiplied((i + 1) / i, 2), i, [i + 1, i]),
    ],
    "exponents_add": each([multiplied(exp(i)), multiplied(exp(i), 3, 0), summed(exp(i))], i, [i, 2 * i]),
    "integral_test": [
        *each([summed(i**-2, *ends) for ends in ((1, n), (-1, n), (3, 1), (HALF, n))], x, [x**-2, 1 / x], BOTH),
        *each([summed(i**2), summed(i**2, -1), summed(i**2, 1, y)], x, x**2, BOTH),
        *each(summed(sin(PI * i) ** 2), x, [sin(PI * x) ** 2, ZERO], BOTH),
        *each(summed(exp(-i), 0, UP), x, exp(-x), BOTH),
        # It falls between the ends, but jumps at the first.
        (summed(choice(at_most(i, 1), 0, 1 / i)), x, choice(at_most(x, 1), 0, 1 / x), 1),
    ],
    "ratio_test": [
        *each([summed(i * HALF**i, 1, UP), summed(1 / i, 1, UP), summed(TWO**i, 0, UP), summed(HALF**i)], i),
        # Every other term is zero, or the ratios have no limit.
        *each([summed(apply("mod", i + 1, 2) / i, 1, UP), summed(1 + apply("mod", i, 2), 1, UP)], i),
    ],
    "partial_sums": each([summed(i, 1, n), summed(HALF**i, 0, UP)]),
    "series_tail": each(SERIES, [TWO, ZERO, -TWO, y]),
    "binomial_theorem": each([n, ZERO, -ONE, y], [y, ZERO], [-TWO, ZERO]),
    "zeta_series": each([TWO, ONE, -y]),
    "exponential_series": each([y, ZERO, -TWO]),
}


class AtThePoint(Analysis):
    def terms(self, term, bound):
        """A far end stands for a limit of partial sums, and the series here have converged long before it."""
        low, high = (self(end, bound) for end in term.args[1:])
        indices = range(int(mp.ceil(low)), int(min(mp.floor(high), 100)) + 1)
        return [self(term.args[0], (mp.mpf(index), *bound)) for index in indices]


THERE = AtThePoint(POINT)


def applies(name, data):
    """Whether the lemma takes the data and its premise holds. If so, its conclusion must hold."""
    try:
        premise, conclusion = cited((name, *data))
    except Rejected:
        return False
    if THERE(premise):
        assert THERE(conclusion), data
    return THERE(premise)


def test_every_lemma_has_instances():
    assert INSTANCES.keys() == LEMMAS.keys()


@pytest.mark.parametrize("name", INSTANCES)
def test_the_premise_implies_the_conclusion(name):
    assert sum(applies(name, data) for data in INSTANCES[name])


@pytest.mark.parametrize("operation", [gradient(SQUARE + 1, u), measured(SQUARE + 1), measured(w, y, n)], ids=repr)
def test_only_the_lemmas_meant_for_them_take_a_gradient_or_a_measure(operation):
    """Each lemma's instances are tried with this operator and its variable in place of their own."""
    taking = set()
    for name, instances in INSTANCES.items():
        for data in instances:
            if data and isinstance(data[0], Term) and data[0].op in OPERATORS:
                with suppress(Rejected):
                    cited((name, operation, *(w if item in (x, i) else item for item in data[1:])))
                    taking.add(name)
    shared = {"same_body", "linearity", "comparison", "inner_of_integral"}
    assert "one_value" in taking
    assert taking <= {"one_value", "congruence", *(shared if operation.op == "measured" else ["tangent_plane"])}


def test_the_lemmas_of_vectors_hold_on_random_data():
    judged = 0
    for seed in range(150 * SCALE):
        terms = Terms(seed)
        first, second, a, b = terms.vector(2), terms.vector(1), terms.number(1), terms.number(1)
        known = node(terms.pick("<", "<=", "="), terms.leaf(), terms.leaf())
        gap = a * (known.args[1] - known.args[0])
        there = Reference(terms.point())
        for citation in (
            ("square", terms.pick(first, a)),
            ("norm", first),
            ("cauchy_schwarz", first, second),
            ("triangle", a * first - second, (a, terms.pick(b, absolute(a)), first), (-ONE, ONE, second)),
            ("squares", node(terms.pick("<", "<="), a * norm(first), b * norm(second))),
            ("combination", node(terms.pick("<", "<=", known.op), ZERO, gap), (a, known)),
        ):
            with suppress(Unjudged):
                premise, conclusion = cited(citation)
                assert not there(premise) or there(conclusion), citation
                judged += there(premise)
    assert judged > 450 * SCALE


def spoilt(data):
    """The data with one item of another sort, or moving with the variable, or no sign."""
    for at, item in enumerate(data):
        if isinstance(item, tuple):
            others = spoilt(item)
        elif isinstance(item, Term):
            others = (UP, DOWN, u, below(0, y), x, i, y)
        else:
            others = (0, 2) if item in SIGNS else ()
        yield from ((*data[:at], other, *data[at + 1 :]) for other in others)


@pytest.mark.parametrize("name", [name for name in INSTANCES if name != "elementary_limits"])
def test_spoilt_data_are_refused_or_harmless(name):
    good = [data for data in INSTANCES[name] if applies(name, data)]
    for data in dict.fromkeys([good[0], *good[-3 * SCALE :]]):
        for other in spoilt(data):
            with suppress(Unjudged):
                applies(name, other)
