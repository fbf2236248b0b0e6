"""`derived` and `continuous` against difference quotients, on random terms."""

from contextlib import suppress

import pytest

from checks.kernel.derivatives import continuous, derived
from checks.kernel.meaning import defined
from checks.kernel.terms import OutOfReach, Rejected, apply
from tests.checks.kernel.generated import SCALE, Terms, n, u, x, y
from tests.checks.kernel.reference import Reference, Unjudged, agree, mp

STEP = mp.mpf(2) ** -70


class Close(Reference):
    def within_reach(self, value):
        is_huge = isinstance(value, mp.mpf) and abs(value) > 2**100
        return super().within_reach(value) if is_huge else value


def beside(point, *moving):
    return [(step, Close(point | {each: point[each] + step for each in moving})) for step in (STEP, -STEP)]


def moving_terms(count):
    for seed in range(count * SCALE):
        terms = Terms(seed)
        term = terms.vector(3) if seed % 10 == 0 else terms.number(2 + seed % 2)
        if x in term.free:
            yield from ((term, terms.point()) for _ in range(3))


def test_the_derivative_is_the_slope_on_both_sides_and_its_condition_is_open():
    compared = 0
    for term, point in moving_terms(600):
        with suppress(OutOfReach, Unjudged):
            (slope, is_smooth), there = derived(term, x), Reference(point)
            for step, moved in beside(point, x) if there(is_smooth) else ():
                assert agree((moved(term) - there(term)) / step, there(slope), 8), (term, point)
                assert moved(is_smooth), (term, point)
                assert moved(defined(term)) or not there(defined(term)), (term, point)
                compared += 1
    assert compared > 1000 * SCALE


@pytest.mark.parametrize("moving", [(x,), (x, y)], ids=["one variable", "two"])
def test_a_term_does_not_jump_within_the_set_where_it_is_called_continuous(moving):
    compared = 0
    for term, point in moving_terms(400):
        with suppress(Unjudged):
            condition, there = continuous(term, *moving), Reference(point)
            for _, moved in beside(point, *moving) if there(condition) else ():
                if moved(condition):
                    assert agree(moved(term), there(term), 2), (term, point)
                    compared += 1
    assert compared > 700 * SCALE


@pytest.mark.parametrize("term", [apply("power", 0, x), apply("floor", x), apply("sign", x), apply("mod", x, 1), 1 / x])
def test_a_jump_at_zero_is_seen(term):
    assert not Reference({x: mp.zero})(continuous(term, x))


@pytest.mark.parametrize("other", [n, u, x + 1])
def test_a_derivative_is_only_in_a_real_variable(other):
    with pytest.raises(Rejected):
        derived(other, other)
