"""Functions whose values along one line are known exactly, on which the claims test what is drawn from a measure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sympy import Derivative, Eq, Expr, Integer, Rational, Symbol, cos, exp, lambdify

from theorems import Expectation
from theorems.barron.measures import FourierMeasure, cosine_measure, gaussian_measure
from theorems.network.activations import Floats

t = Symbol("t", real=True)
slope = Symbol("slope", real=True)

POSITION = Rational(5, 4)


@dataclass(frozen=True)
class Target:
    """A function f with f(t · `direction`) = `formula`. The direction has length 1, and ‖f‖_B ≤ `ceiling`."""

    name: str
    formula: Expr
    direction: Floats
    measure: Callable[[], FourierMeasure]
    ceiling: float

    def points(self, positions: ArrayLike) -> Floats:
        """The points at these values of t, as rows."""
        return np.outer(np.asarray(positions, dtype=np.float64), self.direction)

    def values(self, positions: ArrayLike) -> Floats:
        """f at those points."""
        return np.asarray(lambdify(t, self.formula)(np.asarray(positions, dtype=np.float64)))


def _diagonal(dimension: int) -> Floats:
    return np.full(dimension, dimension**-0.5)


def gaussian(dimension: int) -> Target:
    """exp(−‖x‖²/2), along the diagonal."""
    diagonal = _diagonal(dimension)
    name = f"the Gaussian in dimension {dimension}"
    return Target(name, exp(-(t**2) / 2), diagonal, lambda: gaussian_measure(dimension), np.sqrt(dimension))


def plane_wave(dimension: int) -> Target:
    """cos(⟨ξ, x⟩ + 1) along ξ, which is the diagonal of length 2."""
    diagonal = _diagonal(dimension)
    name = f"a cosine in dimension {dimension}"
    return Target(name, cos(2 * t + 1), diagonal, lambda: cosine_measure([1], [2 * diagonal], [1]), 2)


COSINES = Target(
    "a sum of cosines in the plane",
    cos(-t + 1) + cos(t + 2) / 2 - 2 * cos(-t / 2 - 1) + 3 * cos(1),
    np.array([0.6, 0.8]),
    lambda: cosine_measure([1, 0.5, -2, 3], np.array([[1, -2], [-1, 2], [0, -0.625], [0, 0]]), [1, 2, -1, 1]),
    ceiling=4.7,
)
CONSTANT = Target("a constant", Integer(3), np.ones(1), lambda: cosine_measure([3], [[0]], [0]), ceiling=0)


def waves_give_slope(target: Target) -> Expectation:
    """The step that the waves drawn from the target's measure average to its gradient."""

    def slopes(rng: np.random.Generator, count: int) -> Floats:
        """The slope of a drawn wave along the line, weighted by the seminorm over its frequency."""
        measure = target.measure()
        waves = measure.draw(rng, count)
        cosines = waves.directions @ target.direction
        return -measure.seminorm * cosines * np.sin(waves.frequencies * cosines * float(POSITION) + waves.phases)

    return Expectation(
        f"The waves of {target.name} average to its gradient",
        Eq(slope, Derivative(target.formula, t)),
        mean=slope,
        draw=slopes,
        between=(-target.ceiling, target.ceiling),
        draws=200_000,
        resolution=target.ceiling / 150,
        where=lambda: {t: POSITION},
    )
