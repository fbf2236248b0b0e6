"""A function with an L-Lipschitz gradient lies below its tangent plus (L/2)‖ν − μ‖²."""

from typing import Literal

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Abs, Derivative, Eq, Expr, Integral, Matrix, Rational, Symbol, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForRandom, inner, norm, vectors
from theorems.network.activations import Floats
from theorems.network.arguments import finite, nonnegative
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["quadratic_upper_bound"]

L, r = symbols("L r", nonnegative=True)
t, x, y, slope = symbols("t x y slope", real=True)
value = Symbol("E", real=True)
mu, nu, gradient, later_gradient = vectors("mu nu g_0 g_t")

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


def quadratic_model(value: Expr, slope: Expr, distance: Expr, lipschitz: Expr = L) -> Expr:
    """The bound on E(ν), from E(μ), the slope ⟨∇E(μ), ν − μ⟩ and the distance ‖ν − μ‖."""
    return value + slope + lipschitz * distance**2 / 2


def _bowl(point: Expr) -> Expr:
    return L * norm(point) ** 2 / 2


def _above_bowl(lipschitz: Expr) -> Expr:
    return quadratic_model(_bowl(mu), inner(L * mu, nu - mu), norm(nu - mu), lipschitz)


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
        computed: quadratic_upper_bound(start, slopes, moves, lipschitz, order),
        exact: model(start, slopes, moves),
        allowance: [rounding_error(2 * size + 4) * total for total in model(abs(start), abs(slopes), abs(moves))],
    }


claim = Claim(
    id="quadratic-upper-bound",
    title="A Lipschitz gradient gives a quadratic upper bound",
    source=peyre("16.3.5"),
    statement=r"""If $\nabla E$ is $L$-Lipschitz on a convex set, then for $\mu$ and $\nu$ in that set
        $$E(\nu) \le E(\mu) + \langle \nabla E(\mu), \nu-\mu \rangle + \frac{L}{2}\,\|\nu-\mu\|^2.$$
        $E$ need not be convex, and the constant is sharp.""",
    argument=r"""A fraction $t$ of the way from $\mu$ to $\nu$, the gradient has moved by at most $Lt\|\nu-\mu\|$, so
        the slope along the segment has grown by at most $Lt\|\nu-\mu\|^2$. Integrate that from 0 to 1. In a space with
        no inner product, the definition of the dual norm takes the place of Cauchy–Schwarz.""",
    steps=[
        ForAll(
            "Along the segment, the slope grows by at most Lt‖ν − μ‖²",
            inner(later_gradient, nu - mu) <= inner(gradient, nu - mu) + L * t * norm(nu - mu) ** 2,
            given=[norm(later_gradient - gradient) <= L * norm(t * (nu - mu)), t >= 0],
        ),
        Cited("The fundamental theorem of calculus, along the segment from μ to ν"),
        ForAll(
            "The integral of that slope is the bound",
            Eq(value + Integral(slope + L * t * r**2, (t, 0, 1)), quadratic_model(value, slope, r)),
        ),
        ForAll("(L/2)‖μ‖², whose gradient is Lμ, attains it", Eq(_bowl(nu), _above_bowl(L))),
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
        ForAll("L/4 will do for L/2", _bowl(nu) <= _above_bowl(L / 2)),
        ForAll("Without convexity, the tangent is still a lower bound", BUMP.subs(x, y) >= _above_bump(0)),
    ],
    benchmark=Benchmark(
        "1,000 moves in dimension 1,000",
        quadratic_upper_bound,
        lambda rng: (0, rng.normal(size=1000), rng.normal(size=(1000, 1000)), 1),
    ),
)
