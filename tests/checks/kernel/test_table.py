"""Every column of every row agrees with mpmath, and every fact holds."""

from inspect import signature
from random import Random

import pytest
from flint import acb, arb, ctx, fmpq

from checks.kernel.evaluation import Unsure, applied
from checks.kernel.table import ROWS
from checks.kernel.terms import INTEGER, apply, number, variable
from tests.checks.kernel.generated import SCALE
from tests.checks.kernel.reference import FUNCTIONS, Reference, agree, encloses, grid, mp, real

EDGES = [fmpq(step, 2) for step in range(-6, 9)] + [fmpq(-1, 64), fmpq(1, 3), fmpq(63, 64), fmpq(65, 64), fmpq(9, 4)]
TURNS = [step * mp.pi / 2 for step in (-2, -1, 1, 2, 4)]
NAMES = tuple(map(variable, "rst"))
STEP = mp.mpf(10) ** -25


def having(column):
    return [name for name, row in ROWS.items() if getattr(row, column)]


def points(name):
    """Arguments as variables, the reference there, and whether that is in the domain."""
    arity, domain, _ = FUNCTIONS[name]
    for values in grid([*map(real, EDGES), *TURNS[: 5 if arity == 1 else 1]], arity):
        yield NAMES[:arity], Reference(dict(zip(NAMES, values, strict=False))), bool(domain(*values))


def value_of(name, *values):
    _, domain, function = FUNCTIONS[name]
    return function(*values) if domain(*values) else None


def test_every_row_has_a_reference():
    assert ROWS.keys() == FUNCTIONS.keys()


def test_every_column_is_tested_here():
    columns = "domain disputed definition derivative interior jumps exact ball holomorphic limits is_odd facts"
    assert set(vars(ROWS["exp"])) == set(columns.split())


@pytest.mark.parametrize("name", ROWS)
def test_domain(name):
    for names, there, inside in points(name):
        assert there(ROWS[name].domain(*names)) == inside, there.point
    arity, domain, _ = FUNCTIONS[name]
    for values in grid(EDGES[:15], arity):
        assert Reference({})(ROWS[name].domain(*map(number, values))) == bool(domain(*map(real, values))), values


def test_domain_of_an_integer_power():
    base, exponent = NAMES[0], variable("k", INTEGER)
    for values in grid([mp.mpf(each) for each in (-2, 0, 1)], 2):
        there = Reference(dict(zip((base, exponent), values, strict=True)))
        assert there(ROWS["power"].domain(base, exponent)) == (values != (0, -2))


@pytest.mark.parametrize("name", ["beta", "rising", "binomial", "zeta"])
def test_where_mpmath_goes_beyond_the_domain_it_is_disputed(name):
    outside = [(names, there) for names, there, inside in points(name) if not inside]
    assert outside
    assert all(there(ROWS[name].disputed(*names)) for names, there in outside)


@pytest.mark.parametrize("name", having("definition"))
def test_definition(name):
    for names, there, inside in points(name):
        if inside:
            assert agree(there(ROWS[name].definition(*names)), there(apply(name, *names))), there.point
            assert not there.strayed


@pytest.mark.parametrize("name", having("derivative"))
def test_derivative_from_both_sides_throughout_the_interior(name):
    row = ROWS[name]
    for (x,), there, _ in points(name):
        if there((row.interior or row.domain)(x)):
            at = there.point[x]
            for step in (STEP, -STEP):
                assert agree((value_of(name, at + step) - value_of(name, at)) / step, there(row.derivative(x)), 15), at


@pytest.mark.parametrize("name", [name for name in ROWS if ROWS[name].ball or not ROWS[name].definition])
def test_continuity(name):
    row = ROWS[name]
    for names, there, inside in points(name):
        if not inside or (row.jumps and not there(row.interior(*names))):
            continue
        values = list(there.point.values())
        # A power's exponent is held still: `continuous` has a clause for one that moves.
        for at in range(1 if name == "power" else len(names)):
            for step in (STEP**4, -(STEP**4)):
                moved = value_of(name, *values[:at], values[at] + step, *values[at + 1 :])
                assert moved is None or agree(moved, value_of(name, *values), 1), values


@pytest.mark.parametrize("name", ROWS)
def test_values_at_rationals(name):
    found = 0
    for values in grid(EDGES, FUNCTIONS[name][0]):
        expected = value_of(name, *map(real, values))
        try:
            with ctx.workprec(100):
                value = applied(name, list(values))
        except Unsure:
            continue
        assert expected is not None, values
        assert agree(real(value), expected) if isinstance(value, fmpq) else encloses(value, expected), values
        found += 1
    assert found or name == "infinite"


@pytest.mark.parametrize("name", having("ball"))
def test_a_finite_ball_lies_in_the_domain_and_holds_every_value(name):
    arity = FUNCTIONS[name][0]
    spans = [(centre, radius) for centre in EDGES[2:12] for radius in (fmpq(0), fmpq(1, 8), fmpq(3, 4))]
    for box in grid(spans, arity):
        ball = ROWS[name].ball(*(arb(centre, radius) for centre, radius in box))
        for offsets in grid((-1, 0, 1), arity) if ball.is_finite() else ():
            values = (real(centre + offset * radius) for (centre, radius), offset in zip(box, offsets, strict=True))
            expected = value_of(name, *values)
            assert expected is not None, box
            assert encloses(ball, expected), box


def _continuation(name, z):
    piecewise = {"abs": z * mp.sign(z.real), "floor": mp.floor(z.real)}
    return piecewise[name] if name in piecewise else getattr(mp, name)(z)


@pytest.mark.parametrize("name", having("holomorphic"))
def test_continuation(name):
    for a, b in grid((-1.25, -0.5, 0.25, 2.5), 2):
        ball, expected = ROWS[name].holomorphic(acb(a, b), True), mp.mpc(_continuation(name, mp.mpc(a, b)))
        assert encloses(ball.real, expected.real), (a, b)
        assert encloses(ball.imag, expected.imag), (a, b)
    assert not ROWS[name].holomorphic(acb("nan"), True).is_finite()


SINGULARITIES = {
    "abs": [(0, 0), (0, 2)],
    "floor": [(1, 0), (-2, 1)],
    "log": [(0, 0), (-2, 0)],
    "atan": [(0, 1), (0, -1), (0, 3)],
    "tanh": [(0, 1.57)],
    "gamma": [(0, 0), (-2, 0)],
    **{name: [] for name in ("exp", "sin", "cos", "sinc", "sinh", "cosh", "erf", "si")},
}


@pytest.mark.parametrize("name", having("holomorphic"))
def test_a_continuation_is_not_finite_on_a_cut_or_a_pole(name):
    for a, b in SINGULARITIES[name]:
        assert not ROWS[name].holomorphic(acb(arb(a, 0.1), arb(b, 0.1)), True).is_finite()


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.limits != (None, None)])
def test_limits(name):
    for sign, limit in zip((-1, 1), ROWS[name].limits, strict=True):
        if limit is not None:
            far, farther = (value_of(name, sign * mp.mpf(10) ** digits) for digits in (12, 24))
            expected = Reference({})(limit)
            assert (
                agree(farther, expected, 20) if mp.isfinite(expected) else 20 < mp.sign(expected) * far < abs(farther)
            )


@pytest.mark.parametrize("name", having("is_odd"))
def test_oddness(name):
    assert all(agree(value_of(name, -real(x)), -value_of(name, real(x))) for x in EDGES)


@pytest.mark.parametrize(("name", "title"), [(name, title) for name, row in ROWS.items() for title in row.facts])
def test_fact(name, title):
    _, statement = ROWS[name].facts[title]
    names, random = NAMES[: len(signature(statement).parameters)], Random(0)
    edges = [*map(real, EDGES), *TURNS]
    samples = grid(edges if len(names) == 1 else edges[2:-2] if len(names) == 2 else edges[4:11], len(names))
    samples += [[mp.mpf(random.uniform(-7, 7)) for _ in names] for _ in range(40 * SCALE)]
    fact = statement(*names)
    for values in samples:
        assert Reference(dict(zip(names, values, strict=True)))(fact), values
    # A number for an argument takes other paths through the constructors.
    for values in grid(EDGES[4:11], len(names)):
        assert Reference({})(statement(*map(number, values))), values
