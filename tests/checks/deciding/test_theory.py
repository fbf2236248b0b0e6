"""What becomes known in a theorem, and under which names."""

import pytest
from sympy import Eq, Function, Lambda, Ne, Symbol, exp, log, sqrt

from checks.deciding.theory import Theory
from checks.kernel.formulas import negation
from checks.kernel.meaning import granted
from checks.kernel.terms import OutOfReach
from theorems import (
    Apply,
    Cited,
    Claim,
    Every,
    Have,
    Obtain,
    Some,
    Theorem,
    dirac,
    gradient,
    independent,
    measures,
    minimises,
    smooth,
    strongly_convex,
    vector_functions,
    vectors,
)
from theorems.proof.statements import MalformedClaim

c, positive_c = Symbol("c", real=True), Symbol("c", positive=True)
r = Symbol("r", real=True)
u, v = vectors("u v")
X, Y = vector_functions("X Y")
P = measures("P")
f = Function("f")
log_f = Lambda(u, log(f(u)))


@pytest.mark.parametrize(
    "naming",
    [
        Obtain("Below r", Some(positive_c, positive_c < r)),
        Cited("A root", Eq(positive_c, sqrt(2))),
        Cited("A root", Eq(r, sqrt(2))).at({r: positive_c}),
    ],
)
def test_a_namesake_of_a_new_constant_is_refused(naming):
    with pytest.raises(MalformedClaim, match="two different symbols are named c"):
        Claim("a", "A", [naming, Have("It is small", c < r)], theorem=Theorem([r > 2], r > 0))


def test_a_consequence_does_not_give_its_point_a_value():
    flat = Lambda(u, 1)
    theory = Theory([minimises(v / c, flat), strongly_convex(flat, 0)], [Ne(c, 0)])
    has_no_value = negation(granted(theory.goals[0].statement))
    about_the_point = [x.formula for x in theory.known() if x.origin.kind == "consequence" and x.formula.free]
    assert about_the_point
    assert all(formula.op == "or" and has_no_value in formula.args for formula in about_the_point)


def test_point_masses_may_stand_for_the_measure_of_a_property():
    step = Apply("At a point", "lemma", {P: dirac(v)})
    theory = Theory([], [r > 0], [step], {"lemma": Theorem([independent(X, Y, P)], r > 0)})
    theory.learn(0, step, is_established=True)
    assert [each.origin.kind for each in theory.known()] == ["symbols", "step"]


def test_an_assumed_gradient_does_not_give_its_function_values_far_away():
    with pytest.raises(OutOfReach, match="may lack a value"):
        Theory([f(v) > 0, Eq(gradient(log_f, v), 0)], [f(u) > 0])


@pytest.mark.parametrize(
    ("function", "others"),
    [
        (log_f, [Every(u, f(u) > 0)]),
        (log_f, [smooth(log_f, 1)]),
        (Lambda(u, log(1 + exp(f(u)))), []),
        (Lambda(u, f(u) / c), []),
    ],
)
def test_the_gradient_of_a_function_with_values_everywhere_may_be_assumed(function, others):
    theory = Theory([*others, Eq(gradient(function, v), 0)], [r > 0])
    assert sum(each.origin.kind == "assumption" for each in theory.known()) == len(others) + 1
