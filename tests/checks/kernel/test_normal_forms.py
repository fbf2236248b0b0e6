"""A normal form equals its term wherever its conditions hold, and z3 is told nothing false."""

from contextlib import contextmanager, suppress
from itertools import product
from threading import Timer

import pytest

from checks.kernel.arithmetic import Problem
from checks.kernel.formulas import all_of, at_most, below, equal, negation
from checks.kernel.normal import Forms
from checks.kernel.terms import INTEGER, OutOfReach, apply, bind, node, number, parts, variable
from tests.checks.kernel.generated import RATIONALS, SCALE, Terms, call, m, n, u, v, x, y
from tests.checks.kernel.reference import Reference, Unjudged, agree, real


class Asking(Forms):
    """Notes each factor whose sign would help."""

    def __init__(self):
        super().__init__(frozenset())
        self.asked = {}

    def sign(self, factor, *, strictly):
        self.asked[factor] = None
        return super().sign(factor, strictly=strictly)


def hints_for(term, terms):
    """Signs that are guessed blindly, for a wrong hint must do no harm."""
    forms = Asking()
    forms.term(term)
    hints = [terms.pick(below, at_most)(*terms.pick((0, factor), (0, factor), (factor, 0))) for factor in forms.asked]
    gammas = [part for part in parts(forms.term(term)) if part.op == "apply" and part.data == "gamma"]
    hints += [apply("gamma", forms.term(part.args[0] - terms.pick(1, 2))) for part in gammas if not part.loose]
    hints += [part for part in parts(term) if part.op in ("sum", "product") and terms.pick(True, False, False)]
    return frozenset(hint for hint in hints if terms.random.random() < 0.7)


def times_compared(term, terms):
    compared = 0
    for hints in dict.fromkeys([frozenset(), hints_for(term, terms)]):
        forms = Forms(hints)
        normal, conditions = forms.apart(lambda forms=forms: forms.term(term))
        for _ in range(4):
            there = Reference(terms.point())
            with suppress(Unjudged):
                if all(map(there, conditions)):
                    assert agree(there(term), there(normal)), (term, hints, normal, conditions, there.point)
                    compared += 1
    return compared


@pytest.mark.parametrize(
    ("kind", "depth", "count"), [("number", 2, 400), ("number", 4, 250), ("vector", 3, 60), ("sums", 3, 60)]
)
def test_a_normal_form_equals_its_term_where_its_conditions_hold(kind, depth, count):
    compared = 0
    for seed in range(count * SCALE):
        terms = Terms(seed)
        with suppress(OutOfReach):
            compared += times_compared(getattr(terms, kind)(depth), terms)
    assert compared > 2 * count * SCALE


@contextmanager
def briefly(interrupt):
    """A few random problems are too hard for z3."""
    timer = Timer(2, interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def test_what_holds_at_a_point_is_not_found_impossible():
    judged = 0
    for seed in range(120 * SCALE):
        terms = Terms(seed)
        rationals = terms.rationals()
        there = Reference(terms.point() | {each: real(value) for each, value in rationals.items()})
        formulas = [terms.condition(2), terms.condition(2), below(terms.leaf() / (x - terms.leaf() + 1), y)]
        with suppress(Unjudged, OutOfReach):
            true = [formula if there(formula) else negation(formula) for formula in formulas]
            pinned = [equal(each, value) for each, value in rationals.items()]
            hints = hints_for(node("if", all_of(*formulas), x, y), terms)
            possible, _ = Problem([*true, *pinned], Forms(hints)).solved(integers=seed % 2 == 0, watch=briefly)
            assert possible is not False, (true, hints, rationals)
            judged += possible is True
    assert judged > 90 * SCALE


i, j, k = (variable(name, INTEGER) for name in "ijk")


def over(index, body, high=n):
    return bind("sum", index, body, 1, high)


def squared_image(entry):
    return over(i, over(j, entry * call("a", j)) ** 2)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (over(i, over(j, call("w", i, j), m)), over(j, over(i, call("w", i, j)), m)),
        (over(i, call("a", i)) ** 2, over(j, over(k, call("a", j) * call("a", k)))),
        (apply("sin", x + y), apply("sin", x) * apply("cos", y) + apply("cos", x) * apply("sin", y)),
        (node("inner", u + v, u + v), node("inner", u, u) + 2 * node("inner", v, u) + node("inner", v, v)),
        ((x**2 - 1) / (x - 1), x + 1),
    ],
)
def test_equal_terms_meet(first, second):
    assert Forms(frozenset()).term(first - second) is number(0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (squared_image(call("w", i, j)), squared_image(call("w", j, i))),
        (over(i, over(j, call("w", i, j), i)), over(i, over(j, call("w", j, i), i))),
        (over(i, over(j, call("w", i, j), m)), over(i, over(j, call("w", j, i), m))),
        (apply("power", x**2, RATIONALS[5]), x),
    ],
)
def test_near_misses_stay_apart(first, second):
    assert Forms(frozenset()).term(first - second) is not number(0)


def test_sums_whose_ends_are_indices_keep_their_values():
    compared = 0
    for first, second, third in product((i, n), (i, j, m), (i, j)):
        inner = bind("sum", k, call("w", k, third), second, n)
        term = over(i, call("a", i) * over(j, call("w", j, i) * inner, first), m)
        compared += times_compared(term, Terms(compared))
    assert compared > 40


def test_an_exponent_in_partial_fractions_keeps_its_value():
    compared = 0
    for top, bottom in product((x, y, x * y, x**2 + y), (2 * x - 1, 3 * y + x, (x - 3) * (2 * y + x + 1) ** 2)):
        compared += times_compared(apply("exp", top / bottom), Terms(compared))
    assert compared > 30
