"""A function with an L-Lipschitz gradient lies below its tangent plus (L/2)‖ν − μ‖²."""

from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Abs, Derivative, Eq, Expr, Function, Lambda, Matrix, Rational, Symbol, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    ForAll,
    ForRandom,
    Have,
    Theorem,
    gradient,
    inner,
    norm,
    predicates,
    vectors,
)
from theorems.classical.segments import MEAN_VALUE_INEQUALITY, along
from theorems.network.activations import Floats
from theorems.network.arguments import finite, nonnegative
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.convexity import convex_set, smooth_on

__all__ = ["quadratic_upper_bound"]

L = Symbol("L", nonnegative=True)
t = Symbol("t", real=True)
E, C = Function("E"), predicates("C")
mu, nu, u = vectors("mu nu u")


def quadratic_model(value: Expr, slope: Expr, distance: Expr, lipschitz: Expr = L) -> Expr:
    """The bound on E(ν), from E(μ), the slope ⟨∇E(μ), ν − μ⟩ and the distance ‖ν − μ‖."""
    return value + slope + lipschitz * distance**2 / 2


def _model_of(function: Function, lipschitz: Expr = L) -> Expr:
    return quadratic_model(function(mu), inner(gradient(function, mu), nu - mu), norm(nu - mu), lipschitz)


def _in_the_set(statement: Boolean) -> Boolean:
    return Every([mu, nu], statement, when=[C(mu), C(nu)])


BOWL = Lambda(u, L * norm(u) ** 2 / 2)
SLOPE_BOUND = inner(gradient(E, mu), nu - mu) + L * t * norm(nu - mu) ** 2

THEOREM = Theorem(
    assume=[convex_set(C), smooth_on(E, L, C)],
    show=[_in_the_set(E(nu) <= _model_of(E)), Every([mu, nu], Eq(BOWL(nu), _model_of(BOWL)))],
)

STEPS: list[Step] = [
    Have(
        "Along the segment, the slope grows by at most Lt‖ν − μ‖²",
        _in_the_set(along(inner(gradient(E, (1 - t) * mu + t * nu), nu - mu) <= SLOPE_BOUND, t)),
    ),
    MEAN_VALUE_INEQUALITY.at(
        {"f": E, "x": mu, "y": nu, "bound": Lambda(t, SLOPE_BOUND)}, every=[mu, nu], when=[C(mu), C(nu)]
    ),
]

FALSE_THEOREMS = [
    Theorem(THEOREM.assume, _in_the_set(E(nu) <= _model_of(E, L / 2)), title="L/4 will do for L/2"),
]


# The float code, examples, and their checks.

x, y = symbols("x y", real=True)
BUMP = 1 / (1 + x**2)


def quadratic_upper_bound(
    value: ArrayLike, gradient: ArrayLike, move: ArrayLike, lipschitz: ArrayLike, order: float = 2
) -> Floats:
    """value + ⟨gradient, move⟩ + (lipschitz/2)·‖move‖², for vectors along the last axis; the other axes broadcast.

    `order` picks the norm, as in `numpy.linalg.norm`: 1 is total variation, for weights on atoms.
    """
    move = finite("the move", move)
    tangent = finite("the value", value) + np.vecdot(finite("the gradient", gradient), move)
    length = np.linalg.norm(move, ord=order, axis=-1)
    return np.asarray(tangent + nonnegative("the Lipschitz constant", lipschitz) * length**2 / 2)


def _above_bump(lipschitz: int) -> Expr:
    return quadratic_model(BUMP, Derivative(BUMP, x) * (y - x), y - x, lipschitz)


def _float_bound(case: tuple[np.random.Generator, int, Literal[1, 2]]) -> Instance:
    """The bound after each of three normal moves, in the 1-norm or the 2-norm."""
    rng, size, order = case
    start, lipschitz, slopes, moves = rng.normal(), rng.exponential(), rng.normal(size=size), rng.normal(size=(3, size))

    def model(start: float, slopes: Floats, moves: Floats) -> list[Expr]:
        row, *columns = (Matrix([*map(Rational, vector)]) for vector in (slopes, *moves))
        return [
            quadratic_model(Rational(start), row.dot(column), column.norm(order), Rational(lipschitz))
            for column in columns
        ]

    return {
        computed: quadratic_upper_bound(start, slopes, [moves], lipschitz, order)[0],
        exact: model(start, slopes, moves),
        allowance: [rounding_error(2 * size + 4) * total for total in model(abs(start), abs(slopes), abs(moves))],
    }


claim = Claim(
    id="quadratic-upper-bound",
    title="A Lipschitz gradient gives a quadratic upper bound",
    source=peyre("16.3.5"),
    statement=r"""If $\nabla E$ is $L$-Lipschitz on a convex set, then for $\mu$ and $\nu$ in that set
        $$E(\nu) \le E(\mu) + \langle \nabla E(\mu), \nu-\mu \rangle + \frac{L}{2}\,\|\nu-\mu\|^2.$$
        $E$ need not be convex, and the constant is sharp: $\frac{L}{2}\|\mu\|^2$ gives equality.""",
    argument=r"""A fraction $t$ of the way from $\mu$ to $\nu$, the gradient has moved by at most $Lt\|\nu-\mu\|$, so
        the slope along the segment has grown by at most $Lt\|\nu-\mu\|^2$. Integrate that from 0 to 1.""",
    theorem=THEOREM,
    steps=STEPS,
    checks=[
        ForAll("1/(1 + x²), which is not convex, has a 2-Lipschitz slope", Abs(Derivative(BUMP, x, 2)) <= 2),
        ForAll("It obeys the bound with L = 2", BUMP.subs(x, y) <= _above_bump(2)),
        ForRandom(
            "The float code computes the bound",
            WITHIN_ALLOWANCE,
            cases=st.tuples(generators(), st.integers(1, 5), st.sampled_from([1, 2])),
            measure=_float_bound,
            count=20,
        ),
    ],
    false_variants=[
        *FALSE_THEOREMS,
        ForAll("Without convexity, the tangent is still a lower bound", BUMP.subs(x, y) >= _above_bump(0)),
    ],
    benchmark=Benchmark(
        "1,000 moves in dimension 1,000",
        quadratic_upper_bound,
        lambda rng: (0, rng.normal(size=1000), rng.normal(size=(1000, 1000)), 1),
    ),
)
