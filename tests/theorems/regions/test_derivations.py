import pytest
from sympy import Implies

from checks.verifying.selection import Address
from tests.theorems.deriving import follows
from theorems import Every, Some
from theorems.regions import linear_regions as line
from theorems.regions import regions_in_higher_dimension as space
from theorems.regions import ten_parameter_network as ten
from theorems.symbolic.continuity import affine_between

x, y, D = line.x, line.y, line.D

STRONGER = {
    "linear-regions": {
        "affine everywhere": Every([x, y], affine_between(line.f, x, y)),
        "D regions": Every(x, line.region(x) <= D - 1),
        "the number always rises": Every([x, y], line.region(x) < line.region(y), when=[x < y]),
        "a joint more": Every(line.h, ~affine_between(line.f, -line.h, line.h), when=[line.RAMPS]),
    },
    "ten-parameter-network": {
        "a shorter list": Every([ten.d, ten.r], 3 * ten.d - ten.r < 3 * ten.D, when=ten.WITHIN_THE_LIST.when),
        "one slope everywhere": Every([ten.s, ten.z], ten.ON_A_REGION.statement),
        "every fit is orthogonal": ten.ORTHOGONAL,
        "strictly best": Implies(ten.ORTHOGONAL, ten.LOSS < ten.OTHER_LOSS),
    },
    "regions-in-higher-dimension": {
        "whole lines": Every(space.CONVEX.bound, space.CONVEX.statement, when=[space.same_region(space.x, space.y)]),
        "affine everywhere": Every(space.AFFINE.bound, space.AFFINE.statement),
        "a cut in the first half": Every(
            space.CUT.bound,
            Some(space.t, space.CUT.statement.statement, when=[space.t >= 0, 2 * space.t <= 1]),
            when=space.CUT.when,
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
