"""Substituting for a family of measures."""

import pytest
from sympy import Lambda, symbols

from theorems import Every, dirac, expectation, measures, norm, probability, vectors

P, Q = measures("P Q")
i, k = symbols("i k", integer=True)
u, v = vectors("u v")


@pytest.mark.parametrize(("new", "member"), [(Q, Q(k)), (Q(0), Q(0, k)), (Lambda(i, dirac(i * v)), dirac(k * v))])
def test_a_substitution_reaches_the_members(new, member):
    assert expectation(norm(u), u, P(k)).subs(P, new) == expectation(norm(u), u, member)


def test_one_member_leaves_the_others():
    assert (P(0) + P(1)).subs(P(0), dirac(v)) == dirac(v) + P(1)


def test_a_parameter_is_not_captured():
    assert Every(k, probability(P(k))).subs(P, Q(k)).free_symbols == {k}


@pytest.mark.parametrize(("rule", "simultaneous"), [({P: dirac(v)}, False), ({P: Q, Q: P}, True)])
def test_what_is_no_family_is_refused(rule, simultaneous):
    with pytest.raises(TypeError, match="P is a family"):
        probability(P(k)).subs(rule, simultaneous=simultaneous)
