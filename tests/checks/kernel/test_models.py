"""A model must exist, and it refutes only where all that is given holds and the conclusion does not."""

import pytest

from checks.kernel.checking import Proof, Statement, proves, refutes
from checks.kernel.formulas import at_most, below, equal, every
from checks.kernel.models import Formula, Model, Recursion
from checks.kernel.table import HALF, absolute, log
from checks.kernel.terms import INTEGER, ONE, REAL, ZERO, Rejected, Unknown, bind, fresh, node, number, variable
from tests.checks.kernel.generated import call, n, u, x, y

i = variable("i", INTEGER)
F, A, B = (Unknown(name, REAL, (0,)) for name in "fab")
WHOLE = Unknown("k", INTEGER, (0,))
EVALUATE, ARITHMETIC = Proof("evaluate"), Proof("arithmetic", (frozenset(), (), False))


def a_is(later, first=(ONE,), index=i):
    return Recursion(A, 0, first, index, later)


def b_is(later):
    return Recursion(B, 0, (ONE,), i, later)


IMPOSSIBLE = {
    "a fraction for an integer": {"values": {n: HALF}},
    "a number for a vector": {"values": {u: ONE}},
    "a value for a term": {"values": {x + 1: ONE}},
    "a real function for an integer one": {"functions": {WHOLE: Formula((x,), x)}},
    "a derivative on its own": {"functions": {F._replace(partials=(1,)): Formula((x,), x)}},
    "a parameter twice": {"functions": {Unknown("g", REAL, (0, 0)): Formula((x, x), x)}},
    "a formula and a recursion": {"functions": {A: Formula((x,), x)}, "recursions": (a_is(ONE),)},
    "two recursions": {"recursions": (a_is(ONE), a_is(ZERO))},
    "itself": {"recursions": (a_is(call("a", i) + 1),)},
    "the next": {"recursions": (a_is(call("a", i + 1)),)},
    "a fixed later one": {"recursions": (a_is(call("a", ONE) + 1),)},
    "an unknown lag": {"recursions": (a_is(call("a", i - n) + 1),)},
    "a sum up to itself": {"recursions": (a_is(bind("sum", n, call("a", n), 0, i) + 1),)},
    "each other": {"recursions": (a_is(call("b", i) + 1), b_is(call("a", i)))},
    "a circular first value": {"recursions": (a_is(ONE, (call("a", ZERO) + 1,)),)},
    "a real index": {"recursions": (a_is(ONE, index=x),)},
    "a fraction in an integer sequence": {"recursions": (Recursion(WHOLE, 0, (ONE,), i, i / 2),)},
}


@pytest.mark.parametrize("fields", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_refused(fields):
    with pytest.raises(Rejected):
        Model(**fields)


def test_a_recursion_says_only_its_first_values_and_its_step():
    model = Model(recursions=(a_is(call("b", i - 1), (ONE, HALF)), b_is(call("a", i))))
    first, second, step, *_ = model.definitions()
    assert (first, second) == (equal(call("a", ZERO), 1), equal(call("a", ONE), HALF))
    assert step is every(i, node("or", below(i, 2), equal(call("a", i), call("b", i - 1))))


SQUARE_IS_LARGER = Statement((below(0, x),), at_most(x, x**2))


@pytest.mark.parametrize(
    ("statement", "value"),
    [(SQUARE_IS_LARGER, HALF), (Statement((), node("=", x / x, ONE)), ZERO)],
    ids=["false", "undefined"],
)
def test_a_counterexample(statement, value):
    assert not refutes(statement, Model({x: value}), EVALUATE).holds


@pytest.mark.parametrize(
    ("statement", "model"),
    [
        (SQUARE_IS_LARGER, Model({x: number(2)})),
        (SQUARE_IS_LARGER, Model()),
        (Statement((below(1, x),), below(1, x**2)), Model({x: HALF})),
        (Statement((), node("=", x, x)), Model({x: log(ZERO)})),
        (Statement((), node("<", bind("sum", i, ONE, 1, n), ZERO)), Model({n: number(-2)})),
        (Statement((at_most(bind("sum", i, ONE, 1, n), 0),), at_most(0, n)), Model({n: number(-2)})),
    ],
    ids=["true there", "no value", "not given", "undefined value", "disputed conclusion", "disputed hypothesis"],
)
@pytest.mark.parametrize("proof", [EVALUATE, ARITHMETIC], ids=["evaluate", "arithmetic"])
def test_no_counterexample(statement, model, proof):
    with pytest.raises(Rejected):
        refutes(statement, model, proof)


def test_a_function_has_its_derivatives_and_captures_nothing():
    outside = fresh(REAL)
    model = Model(functions={F: Formula((x,), x * outside)})
    slope = node("call", y, data=F._replace(partials=(1,)))
    assert model.with_functions(every(y, below(slope, call("f", y)))) is every(y, below(outside, y * outside))


@pytest.mark.parametrize(
    "formula", [node("smooth", data=F), below(0, node("call", ZERO, data=F._replace(partials=(1,))))]
)
def test_a_kink_is_not_smooth(formula):
    with pytest.raises(Rejected):
        Model(functions={F: Formula((x,), absolute(x))}).with_functions(formula)


def test_a_proof_may_not_bring_in_an_axis():
    axis = node("axis", data=0)
    statement = Statement((), at_most(0, x**2))
    assert proves(statement, Proof("cases", (equal(u, u),), (ARITHMETIC, ARITHMETIC))).holds
    with pytest.raises(Rejected):
        proves(statement, Proof("cases", (equal(u, axis),), (ARITHMETIC, ARITHMETIC)))
