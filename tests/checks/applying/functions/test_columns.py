"""The columns that are kept outside the kernel's table, against its rows."""

import numpy as np
import pytest
from flint import arb, fmpq

from checks.applying.functions.floats import IN_FLOATS
from checks.applying.functions.in_arb import term_of
from checks.applying.functions.intervals import ON_INTERVALS, Interval, Monotone
from checks.applying.functions.jets import OWN_RULES
from checks.applying.seminorm.limits import BRANCHES
from checks.formats import formulas
from checks.formats.formula_syntax import arities
from checks.kernel.evaluation import Evaluation, applied
from checks.kernel.table import ROWS, everywhere
from checks.kernel.terms import number, parts


def rows_in_formulas():
    """With the number of arguments of each."""
    calls = [f"{name}({', '.join(['x', '3'][: arity.start])})" for name, arity in arities(formulas._FUNCTIONS).items()]
    terms = [term_of(formulas.read_formula(text).written) for text in (*calls, *formulas._CONSTANTS)]
    return {part.data: len(part.args) for part in parts(*terms) if part.op == "apply"}


ARITIES = rows_in_formulas()
FUNCTIONS = sorted(name for name, arity in ARITIES.items() if arity)


def in_domain(name, *arguments):
    return Evaluation({}).truth(ROWS[name].domain(*map(number, arguments)))


def test_the_columns_have_just_the_rows_that_formulas_hold():
    assert set(ON_INTERVALS) == set(ARITIES)
    assert set(IN_FLOATS) == set(FUNCTIONS)


def test_every_kink_has_its_rules():
    def has_a_kink(row):
        return not row.derivative or (row.interior and row.domain is everywhere)

    kinked = {name for name in FUNCTIONS if name != "power" and has_a_kink(ROWS[name])}
    assert set(BRANCHES) == kinked
    assert set(OWN_RULES) == kinked | {"power"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_intervals_and_floats_agree_with_the_row(name):
    rng, compared = np.random.default_rng(0), 0
    for _ in range(200):
        point = [fmpq(int(steps), 16) for steps in rng.integers(-48, 49, ARITIES[name])]
        if in_domain(name, *point):
            value = arb(applied(name, point))
            spans = [Interval(arb(x) - rng.integers(3) / 2, arb(x) + rng.integers(3) / 2) for x in point]
            # A formula's exponents are constants.
            spans[1:] = [Interval(arb(point[1]), arb(point[1]))] if name == "power" else spans[1:]
            found = ON_INTERVALS[name](*spans)
            assert not value < found.low
            assert not value > found.high
            assert IN_FLOATS[name](*map(float, point)) == pytest.approx(float(value), rel=1e-14)
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("name", [name for name, rule in ON_INTERVALS.items() if isinstance(rule, Monotone)])
def test_an_argument_is_clipped_to_the_rows_domain(name):
    reach = ON_INTERVALS[name].reach
    for x in (centre + fmpq(side, 2**30) for centre in (-1000, -1, 0, 1, 1000) for side in (-1, 1)):
        assert in_domain(name, x) == (reach.low < x < reach.high)
