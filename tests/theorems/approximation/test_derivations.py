import pytest
from sympy import Abs

from checks.verifying.selection import Address
from tests.theorems.deriving import follows
from theorems import Every, Some
from theorems.approximation import staircase as stairs
from theorems.approximation import universal_approximation as universal
from theorems.symbolic.continuity import epsilon, f, g, is_a_member, p, x

STRONGER = {
    "staircase": {
        "no tails": Every(stairs.ERROR_BOUND.bound, stairs.ERROR <= stairs.w, when=stairs.ERROR_BOUND.when),
        "any steepness": Every(
            stairs.epsilon,
            Some(
                stairs.h,
                Every(
                    [stairs.n, stairs.K, stairs.s],
                    stairs.ERROR <= stairs.epsilon,
                    when=[stairs.n >= 1, stairs.mesh(stairs.h), *stairs.inside(stairs.s)],
                ),
            ),
        ),
    },
    "cosine-algebra": {
        "exactly": is_a_member(f(x)),
        "off the set": Every(epsilon, Some(p, Every(x, Abs(g(p, x) - f(x)) <= epsilon))),
    },
    "universal-approximation": {
        "off the set": Every(
            epsilon,
            Some(
                universal.theta,
                Every(
                    [universal.j, x],
                    Abs(universal.NETWORK - universal.f(universal.j, x)) <= epsilon,
                    when=universal.OUTPUTS,
                ),
            ),
        ),
        "a ninth": Every(
            universal.INTERPOLATION.bound,
            universal.INTERPOLATION.statement.lhs <= universal.h**2 * universal.M / 9,
            when=universal.INTERPOLATION.when,
        ),
    },
}


@pytest.mark.parametrize("claim_id", STRONGER)
def test_its_own_conclusion_follows(claim_id):
    claim = Address(claim_id).claim
    assert follows(claim, claim.theorem.show)


@pytest.mark.parametrize(("claim_id", "name"), [(each, name) for each in STRONGER for name in STRONGER[each]])
def test_a_stronger_conclusion_does_not(claim_id, name):
    assert not follows(Address(claim_id).claim, STRONGER[claim_id][name])
