"""Each claim's own conclusion follows from its steps, and a stronger one does not."""

import pytest
from sympy import Eq, Not, Rational, sqrt

from tests.theorems.deriving import follows
from theorems import Every, Some, gradient, integrable, norm, volume
from theorems.barron import barron_seminorm as barron
from theorems.barron import gaussian_barron_norm as gaussian
from theorems.barron import mean_field as field
from theorems.barron import sampling_variance as sampling
from theorems.barron import sobolev_bound as sobolev

NEARLY = Rational(99, 100)

STRONGER = {
    "a smaller variance": (sampling, sampling.variance <= NEARLY * sampling.SQUARED_BOUND),
    "every draw": (sampling, Every(sampling.s, sampling.squared_error <= sampling.variance)),
    "smaller outer weights": (sampling, Some(sampling.s, sampling.outer_weights() <= NEARLY * sampling.M)),
    "a smaller upper bound": (gaussian, gaussian.barron_seminorm <= sqrt(gaussian.d - Rational(1, 2))),
    "a smaller Sobolev constant": (sobolev, sobolev.bound.lhs <= NEARLY * sobolev.bound.rhs),
    "divergence above the threshold": (
        sobolev,
        Not(integrable(sobolev.integrand(norm(sobolev.xi), sobolev.THRESHOLD + 1), sobolev.xi, volume)),
    ),
    "no centring": (field, Every(field.x, Eq(field.f_at_x, field.average(field.empirical)))),
    "additivity": (barron, Eq(barron.subadditive.lhs, barron.subadditive.rhs)),
    "a smaller gradient": (
        barron,
        Every(barron.x, norm(gradient(barron.f, barron.x)) <= NEARLY * barron.seminorm(barron.f_hat(barron.xi))),
    ),
}


@pytest.mark.parametrize("module", [sampling, gaussian, sobolev, field, barron], ids=lambda module: module.claim.id)
def test_its_conclusion_follows(module):
    assert follows(module.claim, module.claim.theorem.show)


@pytest.mark.parametrize("name", STRONGER)
def test_a_stronger_one_does_not(name):
    module, stronger = STRONGER[name]
    assert not follows(module.claim, stronger)
