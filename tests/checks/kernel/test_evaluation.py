"""The kernel's enclosures and truths against the reference."""

from contextlib import suppress

import pytest
from flint import arb, ctx, fmpq

from checks.kernel.boxes import covers
from checks.kernel.evaluation import Evaluation, Unsure, real_root, settled
from checks.kernel.formulas import at_most, below, choice, equal, throughout, unequal
from checks.kernel.table import HALF, PI, absolute, cos, exp, floor, log, sin, sqrt
from checks.kernel.terms import INTEGER, ONE, Rejected, apply, bind, number, variable
from tests.checks.kernel.generated import SCALE, Terms, x, y
from tests.checks.kernel.reference import Reference, Unjudged, agree, encloses, mp, real

i = variable("i", INTEGER)


def holds(value, expected):
    return agree(real(value), expected) if isinstance(value, fmpq) else encloses(value, expected)


@pytest.mark.parametrize("radius", [fmpq(0), fmpq(1, 8)], ids=["at a point", "on a ball"])
def test_a_value_holds_the_true_one(radius):
    compared = 0
    for seed in range(700 * SCALE):
        terms = Terms(seed, closed=True)
        term, point = terms.number(3), terms.rationals()
        with suppress(Unsure, Unjudged), ctx.workprec(80):
            references = [
                {each: real(at + offset * radius * (each is x)) for each, at in point.items()} for offset in (-1, 0, 1)
            ]
            expected = [Reference(each)(term) for each in references]
            value = Evaluation(point | {x: arb(point[x], radius)} if radius else point).value(term)
            assert all(holds(value, each) for each in expected), (term, point)
            compared += 1
    assert compared > 300 * SCALE


def test_a_settled_formula_is_settled_rightly():
    compared = 0
    for seed in range(400 * SCALE):
        terms = Terms(seed, closed=True)
        formula, point = terms.condition(2), terms.rationals()
        with suppress(Unjudged):
            expected = Reference({each: real(at) for each, at in point.items()})(formula)
            truth, _ = settled(formula, point)
            assert truth in (None, expected), (formula, point)
            compared += truth is not None
    assert compared > 200 * SCALE


@pytest.mark.parametrize("relation", [equal, unequal, below, at_most])
def test_overlapping_balls_settle_nothing(relation):
    assert settled(relation(sin(PI), 0), {})[0] is None


def test_only_rationals_are_called_exact():
    assert settled(below(sqrt(4), 3), {}) == (True, False)
    assert settled(below(sqrt(2), 3), {}) == (True, True)
    assert settled(equal(floor(PI), 3), {}) == (True, True)


@pytest.mark.parametrize(("low", "high", "truth"), [(1, 5, True), (0, 5, False), (HALF, 5, True), (0, -1, True)])
def test_a_range_takes_the_integers_between_its_ends(low, high, truth):
    assert settled(throughout(i, ONE * low, ONE * high, below(0, i)), {})[0] is truth


@pytest.mark.parametrize(
    "body",
    [
        absolute(x - HALF),
        floor(3 * x) * x,
        sin(choice(below(x, HALF), x, 2)),
        apply("max", x, 1 - x) ** 3,
        sqrt(x + 1) * log(x + 2),
        apply("atan", 30 * x - 15) * x,
        (x + 1) ** x,
        apply("sign", x - HALF) * exp(x),
    ],
)
def test_quadrature_across_kinks_and_jumps(body):
    with ctx.workprec(40):
        ball = Evaluation({}).value(bind("integral", x, body, 1, 0))
    with mp.workdps(25):
        expected = -mp.quad(lambda at: Reference({x: at})(body), [0, mp.one / 3, 0.5, mp.mpf(2) / 3, 1])
        assert encloses(ball, expected)
    assert ball.rad() < 1e-6


@pytest.mark.parametrize("body", [1 / x, log(x), sqrt(x), apply("tan", 2 * x), y])
def test_an_integrand_with_no_value_somewhere_has_no_enclosure(body):
    with pytest.raises(Unsure):
        Evaluation({}).value(bind("integral", x, body, -1, 1))


@pytest.mark.parametrize("exponent", [-ONE, number(-2), -HALF])
def test_a_long_sum_of_powers(exponent):
    power = float(exponent.data)
    expected = mp.fsum((2 * index + 1) ** power for index in range(3, 30_001)) * 5
    value = Evaluation({}).value(bind("sum", i, 5 * (2 * i + 1) ** exponent, 3, 30_000))
    assert abs(float(value) / expected - 1) < 1e-11


def test_real_roots_are_counted_upwards():
    for position, expected in enumerate((-mp.sqrt(2), mp.zero, mp.sqrt(2))):
        assert holds(Evaluation({}).value(real_root((0, -2, 0, 1), position)), expected)
    with pytest.raises(Rejected):
        real_root((1, 0, 1), 0)


@pytest.mark.parametrize(
    ("goal", "hypotheses", "is_true"),
    [
        (below(x * (1 - x), ONE * 251 / 1000), (), True),
        (below(x * (1 - x), ONE * 249 / 1000), (), False),
        (below(x * (1 - x), ONE / 4), (), False),
        (below(0, x), (), False),
        (below(x, 1), (), False),
        (below(0, log(x + HALF)), (below(ONE * 3 / 4, x),), True),
        (below(0, log(x + HALF)), (below(ONE / 4, x),), False),
        (below(floor(x + ONE / 4), HALF), (), False),
        (below(cos(x), y), (), False),
    ],
)
def test_a_box_is_covered_only_if_the_goal_holds_throughout(goal, hypotheses, is_true):
    assert covers(((x, fmpq(0), fmpq(1)),), goal, hypotheses) is is_true


def test_a_derivative_has_a_value_only_where_its_body_is_smooth():
    assert Evaluation({x: fmpq(2)}).value(bind("derivative", y, x * y**3, x + 1)) == 54
    with pytest.raises(Unsure):
        Evaluation({}).value(bind("derivative", x, choice(below(x, 0), 0, x), 0))
