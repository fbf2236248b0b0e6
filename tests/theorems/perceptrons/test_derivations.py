"""Each theorem follows from its steps, and a stronger or slightly wrong one does not."""

import pytest
from sympy import Eq, Sum

from tests.theorems.deriving import follows
from theorems import Every
from theorems.perceptrons import backpropagation as back
from theorems.perceptrons import gradient_descent as descent
from theorems.perceptrons import gradient_formulas as formulas
from theorems.perceptrons import identity_is_affine as affine
from theorems.perceptrons import polynomial_degree as degree
from theorems.perceptrons import relu, sigmoids
from theorems.perceptrons.matrices import depth, frobenius, s
from theorems.perceptrons.rates import has_rate
from theorems.symbolic.activations import increasing, sigmoid
from theorems.symbolic.polynomials import degree_at_most

MODULES = [sigmoids, relu, affine, formulas, back, descent, degree]

WITHOUT_SLOPES = frobenius(formulas.X @ (formulas.R.T @ formulas.U), formulas.D)
STRONGER = {
    "tanh is a sigmoid": (sigmoids, sigmoid(sigmoids.TANH)),
    "any factor passes through ReLU": (relu, Every([relu.c, relu.r], relu.HOMOGENEITY)),
    "the ramp increases strictly": (relu, increasing(relu.RAMP)),
    "biases leave no offset": (affine, Every([s, affine.i], Eq(affine.c(s, affine.i), 0), when=affine.UNIT)),
    "S is left out": (
        formulas,
        has_rate(formulas.E, frobenius(formulas.R @ formulas.Z.T, formulas.C) + WITHOUT_SLOPES),
    ),
    "the first layer has no share": (back, has_rate(back.E, Sum(back.SHARE, (s, 1, depth - 1)))),
    "every step descends": (
        descent,
        Every(descent.tau, descent.E(descent.theta - descent.tau * descent.slope) < descent.E(descent.theta)),
    ),
    "the batch needs no scaling": (descent, Eq(descent.UNBIASED.lhs, descent.FULL_GRADIENT / descent.N)),
    "every U is best": (descent, descent.BEST),
    "the degree stays below the bound": (
        degree,
        Every(degree.TOP_OF_X.bound, degree_at_most(degree.unit, degree.power(s) - 1), when=degree.UNIT),
    ),
    "every line attains the degree": (
        degree,
        Every(degree.GENERIC_Q.bound, degree.GENERIC_Q.statement, when=degree.LINEAR_UNIT),
    ),
    "slow waves are far too": (
        degree,
        Every(degree.FAR_FROM_THE_WAVE.bound, degree.FAR_FROM_THE_WAVE.statement, when=degree.LINEAR_UNIT),
    ),
}


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.claim.id)
def test_the_theorem_follows(module):
    assert follows(module.claim, module.claim.theorem.show)


@pytest.mark.parametrize("name", STRONGER)
def test_a_stronger_one_does_not(name):
    module, show = STRONGER[name]
    assert not follows(module.claim, show)
