"""A model must exist, and it refutes only where all that is given holds and the conclusion does not."""

import pytest

from checks.kernel.checking import Proof, Statement, derives, proves, refutes
from checks.kernel.formulas import at_most, below, converges, equal, every
from checks.kernel.models import DIMENSION, VOLUME, Formula, Measure, Model, Recursion
from checks.kernel.rules import Sequent
from checks.kernel.table import HALF, absolute, log
from checks.kernel.terms import INTEGER, ONE, REAL, VECTOR, ZERO, Rejected, Unknown, bind, fresh, node, number, variable
from tests.checks.kernel.generated import call, inner, measured, n, norm, u, v, w, x, y
from tests.checks.kernel.reference import Reference, mp

FIRST, SECOND, THIRD = (node("axis", data=at) for at in (1, 2, 3))
POINT_MASS = Measure(masses=((ONE, u),))
i = variable("i", INTEGER)
F, A, B = (Unknown(name, REAL, (0,)) for name in "fab")
WHOLE = Unknown("k", INTEGER, (0,))
EVALUATE, ARITHMETIC = Proof("evaluate"), Proof("arithmetic", (frozenset(), (), False))


def a_is(later, first=(ONE,), index=i):
    return Recursion(A, 0, first, index, later)


def b_is(later):
    return Recursion(B, 0, (ONE,), i, later)


IMPOSSIBLE = {
    "a formula for the dimension": {"functions": {DIMENSION.data: Formula((), ONE)}},
    "masses for Lebesgue measure": {"measures": {VOLUME: POINT_MASS}},
    "a measure without a name": {"measures": {"": POINT_MASS}},
    "a measure that is nothing": {"measures": {"mu": Measure()}},
    "a measure that is two things": {"measures": {"mu": POINT_MASS._replace(name="nu")}},
    "a measure's parameter twice": {"measures": {"mu": POINT_MASS._replace(parameters=(x, x))}},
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
    with pytest.raises(Rejected):
        derives(statement.to_prove(), Proof("cases", (equal(u, axis),), (ARITHMETIC, ARITHMETIC)))


def test_a_derivation_certifies_its_own_sequent_alone():
    sequent = Sequent((below(1, x),), below(0, x))
    assert derives(sequent, ARITHMETIC).statement == sequent
    with pytest.raises(Rejected):
        derives(sequent._replace(hypotheses=()), ARITHMETIC)


def test_an_integral_against_masses_is_a_sum_with_their_sizes():
    model = Model(measures={"mu": Measure((x,), ((x, u), (-HALF, x * v)))})
    there = Reference({u: mp.matrix([1, 2, 0]), v: mp.matrix([0, 1, 1])})
    assert there(model.interpreted(measured(inner(w, w), number(-3)))) == 3 * 5 + 9
    assert there(model.interpreted(converges(measured(w, ONE))))


def test_a_measure_captures_nothing_and_leaves_the_others_alone():
    outside = fresh(VECTOR)
    model = Model(
        measures={"mu": Measure(masses=((ONE, outside),)), "nu": Measure((x,), name="mu", arguments=(2 * x,))}
    )
    assert outside in model.interpreted(every(u, below(0, measured(inner(w, u))))).free
    assert model.interpreted(measured(w, y, measure="nu")) is measured(w, 2 * y)
    for other in (measured(w, measure=VOLUME), bind("integral", x, 1 / x, 0, 1)):
        assert model.interpreted(converges(other)) is converges(other)


def test_a_dimension_is_that_of_the_axes():
    is_a_line = Statement((), node("=", DIMENSION, ONE))
    assert not refutes(is_a_line, Model(dimension=2), EVALUATE).holds
    for dimension in (1, 0, -1):
        with pytest.raises(Rejected):
            refutes(is_a_line, Model(dimension=dimension), EVALUATE)


@pytest.mark.parametrize(("dimension", "axis"), [(1, SECOND), (2, THIRD), (2, node("axis", data=0))])
def test_no_vector_lies_outside_the_dimension(dimension, axis):
    is_zero = Statement((), at_most(norm(u), 0))
    assert not refutes(is_zero, Model({u: FIRST}, dimension=dimension), ARITHMETIC).holds
    with pytest.raises(Rejected, match="no room"):
        refutes(is_zero, Model({u: axis}, dimension=dimension), ARITHMETIC)
