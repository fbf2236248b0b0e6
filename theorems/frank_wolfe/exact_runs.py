"""Frank–Wolfe in rationals, written as it is defined, for claims to measure and to hold the float code to."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.typing import NDArray
from sympy import Expr, S, Symbol, sqrt

from theorems.frank_wolfe.quadratic_upper_bound import L
from theorems.proof.rounding import rationals
from theorems.proof.steps import Instance

Rationals: TypeAlias = NDArray[Any]

k = Symbol("k", integer=True, nonnegative=True)
D = Symbol("D", positive=True)
gap = Symbol("h_k", real=True)

STEP_SIZE = 2 / (k + 2)


class LeastSquares:
    """E(w) = ½·mean((w @ atoms − target)²) on the simplex."""

    def __init__(self, atoms: Any, target: Any) -> None:
        self.atoms, self.target = rationals(atoms), rationals(target)
        self.diracs = rationals(np.eye(len(self.atoms)))

    def __repr__(self) -> str:
        return f"atoms {self.atoms.astype(float).tolist()}, target {self.target.astype(float).tolist()}"

    def objective(self, weights: Rationals) -> Any:
        """E(w), for each row of weights."""
        return np.sum((weights @ self.atoms - self.target) ** 2, axis=-1) / (2 * len(self.target))

    def error(self, weights: Rationals) -> Expr:
        """The root-mean-square error, √(2E(w))."""
        return sqrt(2 * self.objective(weights))

    def gradient(self, weights: Rationals) -> Any:
        """∇E(w), for each row of weights."""
        return (weights @ self.atoms - self.target) @ self.atoms.T / len(self.target)

    def iterates(self, steps: int, step_size: Expr = STEP_SIZE, oracle_error: Expr = S.Zero) -> list[Rationals]:
        """The weights after 0, ..., `steps` steps. The oracle gives the first of the worst atoms that it may."""
        run = [self.diracs[0]]
        for step in range(steps):
            tau, error = (Fraction(rule.subs(k, step)) for rule in (step_size, oracle_error))
            costs = list(self.gradient(run[-1]))
            ceiling = min(costs) + error
            choice = costs.index(max(cost for cost in costs if cost <= ceiling))
            run.append((1 - tau) * run[-1] + tau * self.diracs[choice])
        return run


class Solved(LeastSquares):
    """A problem whose minimiser is known."""

    def __init__(self, atoms: Any, target: Any, minimiser: Any) -> None:
        super().__init__(atoms, target)
        self.minimiser = rationals(minimiser)

    @cached_property
    def diameter(self) -> Expr:
        return sqrt(max(np.mean((one - other) ** 2) for one, other in combinations(self.atoms, 2)))

    def gaps(self, steps: Sequence[int], **rules: Expr) -> Iterator[Instance]:
        """The gap after each of these numbers of steps, with L and D in the root-mean-square norm of w @ atoms."""
        run, least = self.iterates(max(steps), **rules), self.objective(self.minimiser)
        for step in steps:
            yield {k: step, gap: self.objective(run[step]) - least, L: 1, D: self.diameter}


# ½x² + 2x on [0, 1] from 1, up to a constant.
TILTED = Solved([[1], [0]], [-2], minimiser=[0, 1])
# ½x² on [0, 1] from 1.
HALF_BOWL = Solved([[1], [0]], [0], minimiser=[0, 1])
# ½x² on [−1, 1] from ⅓.
BOWL = Solved([["1/3"], [-1], [1]], [0], minimiser=[0, "1/2", "1/2"])
# ½‖x‖² on the simplex with ten vertices, up to a factor.
SIMPLEX = Solved(np.eye(10), np.zeros(10), minimiser=["1/10"] * 10)

SOLVED = [TILTED, HALF_BOWL, BOWL, SIMPLEX]


@st.composite
def integer_problems(draw: st.DrawFn) -> LeastSquares:
    """Problems in single digits, on which the float code's choices involve no rounding and ties are common."""
    target, *atoms = draw(arrays(int, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.integers(-9, 9)))
    return LeastSquares(atoms, target)
