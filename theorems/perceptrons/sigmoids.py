"""The logistic function and the scaled arctangent rise from 0 to 1."""

from collections.abc import Iterator

import numpy as np
from sympy import Derivative, Eq, Expr, Limit, oo, pi

from theorems import Benchmark, Cited, Claim, Figure, ForAll, Series
from theorems.network.activations import ACTIVATIONS, Z
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.proof.sources import peyre

__all__ = ["ACTIVATIONS"]

LOGISTIC, ARCTAN, TANH = (ACTIVATIONS[name].formula for name in ("sigmoid", "arctan", "tanh"))


def _runs_from_zero_to_one(sigma: Expr) -> Expr:
    return Eq(Limit(sigma, Z, -oo), 0) & Eq(Limit(sigma, Z, oo), 1)


def _logistic_slope(sigma: Expr) -> Expr:
    return sigma * (1 - sigma)


def _is_sigmoid(name: str, sigma: Expr, slope: Expr) -> list[ForAll]:
    return [
        ForAll(f"The slope of {name}", Eq(Derivative(sigma, Z), slope)),
        ForAll(f"The slope of {name} is positive", Derivative(sigma, Z) > 0),
        ForAll(f"The limits of {name} are 0 and 1", _runs_from_zero_to_one(sigma)),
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
        r"Each has a positive slope everywhere, and the limits 0 and 1. "
        r"The hyperbolic tangent starts from $-1$, so it is a sigmoid only once it is shifted and halved."
    ),
    steps=[
        *_is_sigmoid("the logistic function", LOGISTIC, _logistic_slope(LOGISTIC)),
        *_is_sigmoid("the scaled arctangent", ARCTAN, 1 / (pi * (1 + Z**2))),
        Cited("The mean value theorem: a function with a positive slope increases"),
        ForAll("Shifted and halved, tanh is a logistic function", Eq((1 + TANH) / 2, LOGISTIC.subs(Z, 2 * Z))),
        *accuracy_steps("sigmoid"),
        *accuracy_steps("arctan"),
        *accuracy_steps("tanh"),
    ],
    false_variants=[
        ForAll("tanh is such a sigmoid", _runs_from_zero_to_one(TANH)),
        ForAll("The arctangent's slope is σ(1 − σ) too", Eq(Derivative(ARCTAN, Z), _logistic_slope(ARCTAN))),
    ],
    figures=[Figure("Two sigmoids, and tanh", _graphs, x_label="z", y_label="σ(z)")],
    benchmark=Benchmark(
        "The logistic function at a million points", ACTIVATIONS["sigmoid"], lambda rng: (rng.normal(size=10**6),)
    ),
)
