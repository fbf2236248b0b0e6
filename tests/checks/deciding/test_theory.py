"""What becomes known in a theorem, and under which names."""

import pytest
from sympy import Eq, Lambda, Ne, Symbol, sqrt

from checks.deciding.theory import Theory
from checks.kernel.formulas import negation
from checks.kernel.meaning import granted
from theorems import (
    Apply,
    Cited,
    Claim,
    Have,
    Obtain,
    Some,
    Theorem,
    dirac,
    independent,
    measures,
    minimises,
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
