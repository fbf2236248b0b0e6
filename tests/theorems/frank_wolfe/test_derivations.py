import pytest
from sympy import Abs, Eq, S, sqrt

from tests.theorems.deriving import follows
from theorems import Every, dirac, integral, minimises, norm
from theorems.frank_wolfe import dirac_oracle as oracle
from theorems.frank_wolfe import first_variation as variation
from theorems.frank_wolfe import frank_wolfe_rate as rate
from theorems.frank_wolfe import greedy_network as greedy
from theorems.frank_wolfe import inexact_oracle as inexact
from theorems.frank_wolfe import quadratic_upper_bound as quadratic
from theorems.frank_wolfe.exact_runs import STEP_SIZE, k

z = oracle.z
greedy_error = norm(greedy.network(k) - greedy.g)

STRONGER = {
    "a flatter parabola": (quadratic, quadratic.FALSE_THEOREMS[0].show),
    "a quarter of the rate": (rate, rate.from_step_one(rate.RATE / 4)),
    "a recurrence without curvature": (rate, Every(k, rate.h(k + 1) <= (1 - STEP_SIZE) * rate.h(k))),
    "the exact oracle's rate": (inexact, rate.from_step_one(rate.RATE)),
    "a Dirac mass is strictly better": (
        oracle,
        Every(z, oracle._cost(dirac(z)) < oracle._cost(oracle.nu), when=[minimises(z, oracle.g)]),
    ),
    "one atom": (oracle, Every(k, Eq(oracle._tested(oracle.mu(k + 1)), oracle.test(oracle.chosen(k))))),
    "half the Lipschitz constant": (variation, variation.FALSE_THEOREMS[0].show),
    "half the diameter": (variation, Abs(integral(variation.test(variation.w), variation.w, variation.nu)) <= S.Half),
    "no distance": (greedy, greedy.FALSE_THEOREMS[0].show),
    "a quarter of the error": (greedy, Every(k, greedy_error <= greedy.DISTANCE + greedy.M / sqrt(k), when=[k >= 1])),
}


@pytest.mark.parametrize(
    "module", [quadratic, rate, inexact, oracle, variation, greedy], ids=lambda each: each.claim.id
)
def test_the_theorem_follows_from_its_steps(module):
    assert follows(module.claim, module.claim.theorem.show)


@pytest.mark.parametrize(("module", "show"), STRONGER.values(), ids=STRONGER)
def test_a_stronger_conclusion_does_not(module, show):
    assert not follows(module.claim, show)
