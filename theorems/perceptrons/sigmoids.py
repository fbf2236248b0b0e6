"""The logistic function and the scaled arctangent rise from 0 to 1."""

from collections.abc import Iterator

import numpy as np
from sympy import Derivative, Eq, Expr, Lambda, Limit, oo, pi

from theorems import Benchmark, Claim, Every, Figure, ForAll, Have, Series, Theorem
from theorems.network.activations import ACTIVATIONS, Z
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.proof.sources import peyre
from theorems.proof.steps import Step
from theorems.symbolic.activations import increasing, sigmoid

__all__ = ["ACTIVATIONS"]

LOGISTIC, ARCTAN, TANH = (Lambda(Z, ACTIVATIONS[name].formula) for name in ("sigmoid", "arctan", "tanh"))


def _has_the_logistic_slope(sigma: Lambda) -> Expr:
    return Eq(Derivative(sigma(Z), Z), sigma(Z) * (1 - sigma(Z)))


def _runs_from_zero_to_one(sigma: Lambda) -> Expr:
    return Eq(Limit(sigma(Z), Z, -oo), 0) & Eq(Limit(sigma(Z), Z, oo), 1)


THEOREM = Theorem(
    assume=[],
    show=[
        sigmoid(LOGISTIC),
        sigmoid(ARCTAN),
        increasing(LOGISTIC),
        increasing(ARCTAN),
        Every(Z, _has_the_logistic_slope(LOGISTIC)),
        Every(Z, Eq(Derivative(ARCTAN(Z), Z), 1 / (pi * (1 + Z**2)))),
    ],
)

STEPS: list[Step] = [
    Have("The logistic function increases", increasing(LOGISTIC)),
    Have("Its limits are 0 and 1", _runs_from_zero_to_one(LOGISTIC)),
    Have("The scaled arctangent increases", increasing(ARCTAN)),
    Have("Its limits are 0 and 1 too", _runs_from_zero_to_one(ARCTAN)),
]

FALSE_VARIANTS = [
    ForAll("tanh is such a sigmoid", _runs_from_zero_to_one(TANH)),
    ForAll("The arctangent's slope is σ(1 − σ) too", _has_the_logistic_slope(ARCTAN)),
]

# Examples, and checks of the float code.

CHECKS: list[Step] = [
    ForAll("Shifted and halved, tanh is a logistic function", Eq((1 + TANH(Z)) / 2, LOGISTIC(2 * Z))),
    *accuracy_steps("sigmoid"),
    *accuracy_steps("arctan"),
    *accuracy_steps("tanh"),
]


def _graphs(_: np.random.Generator) -> Iterator[Series]:
    z = np.linspace(-6, 6, 121)
    for label, name in [("logistic", "sigmoid"), ("atan(z)/π + ½", "arctan"), ("tanh", "tanh")]:
        yield Series(label, z, ACTIVATIONS[name](z))


claim = Claim(
    id="sigmoids",
    title="The logistic function and the scaled arctangent are sigmoids",
    source=peyre("16.1.1"),
    statement=(
        r"$\sigma(z) = e^z/(1 + e^z)$ and $\arctan(z)/\pi + \frac{1}{2}$ increase from 0 to 1. "
        r"Their derivatives are $\sigma(z)(1 - \sigma(z))$ and $1/(\pi(1 + z^2))$."
    ),
    argument=(
        r"Each increases, as exp and arctan do, and has the limits 0 and 1. "
        r"The hyperbolic tangent starts from $-1$, so it is a sigmoid only once it is shifted and halved."
    ),
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    figures=[Figure("Two sigmoids, and tanh", _graphs, x_label="z", y_label="σ(z)")],
    benchmark=Benchmark(
        "The logistic function at a million points", ACTIVATIONS["sigmoid"], lambda rng: (rng.normal(size=10**6),)
    ),
)
