"""Sorts are checked and true, and substitution never captures."""

from contextlib import suppress

import pytest

from checks.kernel.formulas import below, between, equal, every, folded, negation, throughout
from checks.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    Rejected,
    applied_to,
    apply,
    bind,
    fresh,
    infinity,
    instance,
    node,
    opened,
    parts,
    replaced,
    transformed,
    variable,
)
from tests.checks.kernel.generated import SCALE, Terms, call, m, n, u, v, x, y
from tests.checks.kernel.reference import Reference, Unjudged, agree, mp

i, j = variable("i0", INTEGER), variable("i1", INTEGER)


def test_substituting_a_term_is_giving_the_variable_its_value():
    compared = 0
    for seed in range(300 * SCALE):
        terms = Terms(seed)
        term = terms.sums(3) if seed % 2 else terms.number(3)
        # These are the names that the term's own indices were made with, and that the kernel would choose.
        names = (i, j, fresh(INTEGER))
        point = terms.point() | {name: mp.mpf(2) for name in names}
        replacements = {x: terms.pick(*names) + y, y: x, n: terms.pick(m, *names)}
        with suppress(Unjudged):
            there = Reference(point)
            moved = Reference(point | {old: there(new) for old, new in replacements.items()})
            assert agree(there(replaced(term, replacements)), moved(term)), term
            compared += 1
    assert compared > 250 * SCALE


def test_a_term_of_integer_sort_has_an_integer_value():
    compared = 0
    for seed in range(600 * SCALE):
        terms = Terms(seed)
        term, there = terms.number(3), Reference(terms.point())
        for part in parts(term):
            with suppress(Unjudged):
                if part.sort == INTEGER and part.args and not part.loose:
                    assert mp.isint(there(part)), part
                    compared += 1
    assert compared > 100 * SCALE


@pytest.mark.parametrize("term", [n**-1, n**m, n / 2, apply("max", n, x), bind("sum", i, i, 1, infinity(1))])
def test_what_may_be_a_fraction_is_real(term):
    assert term.sort == REAL


def test_a_bound_name_does_not_matter():
    assert bind("sum", i, i * x, 1, n) is bind("sum", j, j * x, 1, n)
    assert bind("sum", i, i * j, 1, n) is not bind("sum", j, j * j, 1, n)


def test_an_end_is_outside_the_binder():
    assert instance(bind("sum", i, bind("sum", i, i, 1, i), 1, n), m) is bind("sum", j, j, 1, m)


def test_an_opened_variable_is_new():
    first = fresh(INTEGER)
    second = fresh(INTEGER, first)
    bound, body = opened(bind("sum", i, i * first, 1, n), second)
    assert bound not in (first, second)
    assert body is bound * first


def test_a_transformation_does_not_capture_what_it_brings_in():
    brought = fresh(INTEGER)
    changed = transformed(bind("sum", i, i * x, 1, n), lambda part: brought if part is x else part, brought)
    assert changed is bind("sum", i, i * brought, 1, n)


def test_negating_and_folding_keep_the_meaning():
    compared = 0
    for seed in range(200 * SCALE):
        terms = Terms(seed)
        formula, there = node("not", node("or", terms.condition(1), terms.condition(1))), Reference(terms.point())
        with suppress(Unjudged):
            plain = [part for part in parts(formula) if part.op in ("<", "=") and not part.loose]
            known = frozenset(part if there(part) else negation(part) for part in plain)
            assert there(folded(formula, known)) == there(formula) != there(negation(formula))
            compared += 1
    assert compared > 150 * SCALE


LOOSE = bind("sum", i, i, 1, n).args[0]

ILL_FORMED = {
    "a number plus a vector": lambda: node("add", x, u),
    "a product of vectors": lambda: u * v,
    "an order of vectors": lambda: below(u, v),
    "a function of a vector": lambda: apply("exp", u),
    "a number for a formula": lambda: node("and", x, below(x, 1)),
    "a formula for a number": lambda: apply("abs", below(x, 1)),
    "arithmetic with infinity": lambda: infinity(1) + x,
    "a real index": lambda: bind("sum", x, x, 1, n),
    "an integral over the integers": lambda: bind("integral", i, i, 0, 1),
    "a limit over the integers at a finite place": lambda: bind("limit", i, i, 0),
    "a series from infinity": lambda: bind("sum", i, i, infinity(-1), 0),
    "a series downwards": lambda: bind("sum", i, i, 0, infinity(-1)),
    "a derivative at infinity": lambda: bind("derivative", x, x, infinity(1)),
    "a bound term": lambda: bind("integral", x + 1, x, 0, 1),
    "a real for an integer": lambda: instance(every(i, below(i, n)), x),
    "infinity for a real": lambda: instance(every(x, below(x, y)), infinity(1)),
    "a real argument for an integer": lambda: applied_to((i,), call("a", i), (x,)),
    "a loose replacement": lambda: replaced(x, {x: LOOSE}),
    "a loose instance": lambda: instance(every(i, equal(i, n)), LOOSE),
    "an end that moves": lambda: throughout(i, ONE, i, below(0, i)),
    "a real end that moves": lambda: between(x, ONE, x, below(0, x)),
}


@pytest.mark.parametrize("build", ILL_FORMED.values(), ids=ILL_FORMED)
def test_refused(build):
    with pytest.raises(Rejected):
        build()
