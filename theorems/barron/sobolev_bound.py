"""Beyond d/2 + 1 derivatives, the Sobolev norm bounds the Barron seminorm, with a sharp constant."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray
from sympy import (
    And,
    Eq,
    Expr,
    Function,
    Integral,
    Lambda,
    Not,
    Rational,
    Symbol,
    exp,
    gamma,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)

from theorems import (
    Agrees,
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForRandom,
    Have,
    Series,
    Theorem,
    euclidean,
    integrable,
    integral,
    norm,
    vectors,
    volume,
)
from theorems.barron.gamma_ratios import RATIO_ERROR, half_step_ratio, log_ratio_correction
from theorems.classical import integration
from theorems.classical.integration import SPHERE_AREA, radial
from theorems.network.activations import Floats
from theorems.network.arguments import counting, finite
from theorems.proof.rounding import SMALLEST_NORMAL, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.fourier import converges, radial_integral, seminorm

__all__ = ["SOBOLEV_CONSTANT", "THRESHOLD", "log_sobolev_constant", "sobolev_constant"]

d = Symbol("d", integer=True, positive=True)
s, t, c = symbols("s t c", real=True)
r, epsilon, C = symbols("r epsilon C", positive=True)
xi = vectors("xi")
F = Function("F")  # |f̂|, on which alone both norms depend.

THRESHOLD = d / 2 + 1


def _squared_constant(smoothness: Expr) -> Expr:
    return pi ** (d / 2) * (d / 2) * gamma(smoothness - THRESHOLD) / gamma(smoothness)


def weight(length: Expr, smoothness: Expr = s) -> Expr:
    return (1 + length**2) ** smoothness


def sobolev_norm(size: Expr) -> Expr:
    return sqrt(integral(weight(norm(xi)) * size**2, xi, volume))


def integrand(length: Expr, smoothness: Expr = s) -> Expr:
    return length**2 / weight(length, smoothness)


SOBOLEV_CONSTANT = sqrt(_squared_constant(s), evaluate=True)
extremal = norm(xi) / weight(norm(xi))

is_smooth_enough = s > THRESHOLD
is_the_constant = Eq(C**2, _squared_constant(s))
is_a_size = Every(xi, F(xi) >= 0)
has_a_sobolev_norm = integrable(weight(norm(xi)) * F(xi) ** 2, xi, volume)

bound = seminorm(F(xi), xi) <= C * sobolev_norm(F(xi))
constant = Eq(integral(integrand(norm(xi)), xi, volume), C**2)
equality = Eq(seminorm(extremal, xi), C * sobolev_norm(extremal))
sharpness = Every(c, seminorm(extremal, xi) > c * sobolev_norm(extremal), when=[c < C])
divergence = Every(t, Not(integrable(integrand(norm(xi), t), xi, volume)), when=[t <= THRESHOLD])

theorem = Theorem(
    assume=[euclidean(d), is_smooth_enough, is_the_constant, is_a_size, has_a_sobolev_norm],
    show=[bound, constant, equality, sharpness, divergence],
    model={d: 1, s: 2, C: sqrt(pi / 2), F: Lambda(xi, 0)},
)

steps: list[Step] = [
    beta := Have(
        "Over the radius, the constant is a beta integral",
        Eq(SPHERE_AREA * radial_integral(integrand(r), r, d), C**2),
        by=[is_smooth_enough, is_the_constant],
    ),
    polar := integration.POLAR_COORDINATES.at({**radial(integrand(r)), integration.value: C**2}),
    value := Have("So the integral is C²", constant, by=[beta, polar, euclidean(d)]),
    schwarz := integration.CAUCHY_SCHWARZ.at(
        {
            integration.f: Lambda(xi, integrand(norm(xi))),
            integration.g: Lambda(xi, weight(norm(xi)) * F(xi) ** 2),
            integration.h: Lambda(xi, norm(xi) * F(xi)),
            integration.mu: volume,
        }
    ),
    nonnegative := Have("The seminorm's integrand is nonnegative", Every(xi, norm(xi) * F(xi) >= 0), by=[is_a_size]),
    Have(
        "The weights cancel in the product, which gives the bound",
        bound,
        by=[schwarz, value, nonnegative, has_a_sobolev_norm],
    ),
    its_seminorm := Have(
        "For the transform ‖ξ‖/(1 + ‖ξ‖²)ˢ, the seminorm is that same integral",
        Eq(seminorm(extremal, xi), C**2),
        by=[value],
    ),
    its_norm := Have("So is the squared Sobolev norm", Eq(sobolev_norm(extremal) ** 2, C**2), by=[value]),
    Have("So it gives equality", equality, by=[its_seminorm, its_norm]),
    Have("And no smaller constant will do", sharpness, by=[its_seminorm, its_norm]),
    slow := ForAll(
        "At or below the threshold, the integral over the radius is infinite",
        Eq(radial_integral(integrand(r, t), r, d), oo, evaluate=False),
        given=[t <= THRESHOLD],
    ),
    infinite := integration.POLAR_DIVERGENCE.at(radial(integrand(r, t)), every=[t]),
    Have("So the integral over the space diverges", divergence, by=[slow, infinite, euclidean(d)]),
]


def _over_space(profile: Expr, smoothness: Expr = THRESHOLD + epsilon) -> Expr:
    """The integral over ξ of a function of r = ‖ξ‖ and s."""
    return SPHERE_AREA * radial_integral(profile.subs(s, smoothness), r, d)


_EXTREMAL_INTEGRAL = _over_space(integrand(r))
_CONSTANT_ABOVE = sqrt(_squared_constant(THRESHOLD + epsilon), evaluate=True)

false_variants = [
    ForAll("The integral is finite at s = d/2 + 1", converges(_over_space(integrand(r), THRESHOLD))),
    ForAll("Any s above d/2 is enough", converges(_over_space(integrand(r), THRESHOLD - 1 + epsilon))),
    ForAll(
        "The constant can be lowered by a thousandth",
        _EXTREMAL_INTEGRAL <= Rational(999, 1000) * _CONSTANT_ABOVE * sqrt(_EXTREMAL_INTEGRAL, evaluate=True),
    ),
]

# The float code, and the checks.

infinite_values, infinite_logarithms, cases = symbols("infinite_values infinite_logarithms cases")


def sobolev_constant(dimension: ArrayLike, smoothness: ArrayLike) -> Floats:
    """C(d, s), the least C with ‖f‖_B ≤ C ‖f‖_{H^s}. It is `inf` for s ≤ d/2 + 1. The arguments broadcast.

    In several hundred dimensions it underflows to zero: use `log_sobolev_constant` there.
    """
    half, margin, converges = _above_threshold(dimension, smoothness)
    # Γ(s)/Γ(margin) is a half step if d is odd, then whole steps. A product keeps digits that exp(log C) would lose.
    level = margin + half % 1
    constant = np.sqrt(half / np.where(half % 1, half_step_ratio(margin) / np.sqrt(np.pi), 1)) / np.sqrt(level)
    step = 1
    # The factors decrease, so a product that has underflowed is finished.
    while np.any(unfinished := (step <= half) & (constant > 0)):
        constant = constant * np.where(unfinished, np.sqrt(np.pi / (level + step)), 1)
        step += 1
    return np.where(converges, constant, np.inf)[()]


def log_sobolev_constant(dimension: ArrayLike, smoothness: ArrayLike) -> Floats:
    """The natural logarithm of `sobolev_constant`, which floats hold in any dimension."""
    half, margin, converges = _above_threshold(dimension, smoothness)
    log_ratio = (half + 1) * np.log(margin + half + 1) + log_ratio_correction(margin, half + 1)
    return np.where(converges, (half * np.log(np.pi) + np.log(half) - log_ratio) / 2, np.inf)[()]


def _above_threshold(dimension: ArrayLike, smoothness: ArrayLike) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """d/2; the margin s − d/2 − 1, with a stand-in where it is not positive; and where it is positive."""
    half = counting("the dimension", dimension) / 2
    margin = finite("the smoothness", smoothness) - (half + 1)
    converges = margin > 0
    return half, np.where(converges, margin, half), converges


def _threshold(dimension: int) -> float:
    return float(THRESHOLD.subs(d, dimension))


def _convergent(dimensions: st.SearchStrategy[int]) -> st.SearchStrategy[tuple[int, float]]:
    margins = st.floats(-30, 30).map(lambda exponent: 2**exponent)
    return st.builds(lambda dimension, margin: (dimension, _threshold(dimension) + margin), dimensions, margins)


def _count_infinite(case: tuple[int, float]) -> Instance:
    """How many results are +∞, at the threshold and at some distance below it."""
    dimension, shortfall = case
    smoothness = _threshold(dimension) - np.array([0, shortfall])
    return {
        infinite_values: int(np.isposinf(sobolev_constant(dimension, smoothness)).sum()),
        infinite_logarithms: int(np.isposinf(log_sobolev_constant(dimension, smoothness)).sum()),
        cases: len(smoothness),
    }


def _blow_up(_: np.random.Generator) -> Iterator[Series]:
    for dimension in (1, 2, 4):
        smoothness = _threshold(dimension) + np.geomspace(0.005, 2.5, 80)
        yield Series(f"d = {dimension}", smoothness, sobolev_constant(dimension, smoothness))


claim = Claim(
    id="sobolev-bound",
    title="Sobolev smoothness beyond d/2 + 1 bounds the Barron seminorm",
    source=peyre("16.3.1"),
    statement=r"""Let $\|f\|_{H^s}^2 = \int (1+\|\xi\|^2)^s |\hat f|^2 d\xi$. If $s > d/2 + 1$, then
        $\|f\|_B \le C(d,s) \|f\|_{H^s}$, where
        $$C(d,s)^2 = \int \frac{\|\xi\|^2 d\xi}{(1+\|\xi\|^2)^s}
        = \pi^{d/2}\,\frac{d}{2}\,\frac{\Gamma(s - d/2 - 1)}{\Gamma(s)}.$$
        Equality holds if $|\hat f| = \|\xi\| (1+\|\xi\|^2)^{-s}$, so no smaller constant will do. For every other
        $s$ the integral diverges.""",
    argument=r"""Both norms depend only on $F = |\hat f|$. Write $r = \|\xi\|$. In polar coordinates the constant is a
        beta integral. The Cauchy–Schwarz inequality for $r (1+r^2)^{-s/2}$ and $(1+r^2)^{s/2} F$ gives the bound.
        Those two are equal for $F = r (1+r^2)^{-s}$, which gives equality. At or below the threshold, the radial
        integrand decays no faster than $1/r$.""",
    theorem=theorem,
    steps=steps,
    checks=[
        ForAll("Above the threshold there is such a constant", _squared_constant(s) > 0, given=[is_smooth_enough]),
        ForAll(
            "The sphere has the area that makes the Gaussian integral a product over coordinates",
            Eq(_over_space(exp(-(r**2))), Integral(exp(-(t**2)), (t, -oo, oo)) ** d),
        ),
        Agrees(
            "The float code computes the constant",
            sobolev_constant,
            SOBOLEV_CONSTANT,
            over={(d, s): _convergent(st.integers(1, 12) | st.integers(1, 800))},
            # Each of the d/2 whole steps makes at most four roundings.
            within=(RATIO_ERROR + rounding_error(2 * d)) * SOBOLEV_CONSTANT + SMALLEST_NORMAL,
            examples=[(1, 1.5 + 2**-52), (2, 3.0), (3, 102.5), (100, 52.0), (700, 351.001), (1, 1e300), (10**6, 1e6)],
            count=60,
        ),
        Agrees(
            "It computes the logarithm where the constant underflows too",
            log_sobolev_constant,
            log(SOBOLEV_CONSTANT),
            over={(d, s): _convergent(st.integers(1, 12) | st.integers(1, 10**6))},
            # No term of the sum is larger than this, and none passes through more than 16 roundings.
            within=RATIO_ERROR + rounding_error(16) * (THRESHOLD * (log(s) + 2) + abs(log(s - THRESHOLD))),
            examples=[(1, 1.5 + 2**-52), (1000, 600.0), (10**6, 500_001.001), (3, 1e300)],
            count=60,
        ),
        ForRandom(
            "Both are infinite where the integral diverges",
            And(Eq(infinite_values, cases), Eq(infinite_logarithms, cases)),
            cases=st.tuples(st.integers(1, 10**6), st.floats(0, 1e7)),
            measure=_count_infinite,
            examples=[(1, 0.5), (2, 2**-52)],
            count=10,
        ),
    ],
    false_variants=false_variants,
    not_checked=["For whole s, the Sobolev norm is equivalent to the norm by weak derivatives of order up to s."],
    figures=[
        Figure(
            "C(d, s) blows up at the threshold",
            _blow_up,
            x_label="smoothness s",
            y_label="C(d, s)",
            caption="Each curve rises without bound as s comes down to d/2 + 1.",
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "C(d, s) for 100 dimensions by 100 orders",
        sobolev_constant,
        lambda _: (np.arange(1, 101)[:, None], np.linspace(52, 200, 100)),
    ),
)
