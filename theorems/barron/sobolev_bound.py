"""Beyond d/2 + 1 derivatives, the Sobolev norm bounds the Barron seminorm, with a sharp constant."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray
from sympy import And, Eq, Equivalent, Expr, Integral, Rational, Symbol, exp, gamma, log, oo, pi, sqrt, symbols

from theorems import Agrees, Benchmark, Cited, Claim, Figure, ForAll, ForRandom, Series
from theorems.barron.gamma_ratios import RATIO_ERROR, half_step_ratio, log_ratio_correction
from theorems.network.activations import Floats
from theorems.network.arguments import counting, finite
from theorems.proof.rounding import SMALLEST_NORMAL, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance
from theorems.symbolic.fourier import converges, radial_integral

__all__ = ["SOBOLEV_CONSTANT", "THRESHOLD", "log_sobolev_constant", "sobolev_constant"]

d = Symbol("d", integer=True, positive=True)
s, t = symbols("s t", real=True)
r, epsilon, C = symbols("r epsilon C", positive=True)
F, B, H = symbols("F B H", nonnegative=True)  # |f̂| at a frequency of length r, ‖f‖_B and the Sobolev norm of f
infinite_values, infinite_logarithms, cases = symbols("infinite_values infinite_logarithms cases")

THRESHOLD = d / 2 + 1


def _constant(smoothness: Expr) -> Expr:
    return sqrt(pi ** (d / 2) * (d / 2) * gamma(smoothness - THRESHOLD) / gamma(smoothness), evaluate=True)


SOBOLEV_CONSTANT = _constant(s)
SPHERE_AREA = 2 * pi ** (d / 2) / gamma(d / 2)
WEIGHT = (1 + r**2) ** s
INTEGRAND = r**2 / WEIGHT
EXTREMAL = r / WEIGHT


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


def _over_space(profile: Expr, smoothness: Expr = THRESHOLD + epsilon) -> Expr:
    """The integral over ξ of a function of r = ‖ξ‖ and s."""
    return SPHERE_AREA * radial_integral(profile.subs(s, smoothness), r, d)


CONSTANT_ABOVE = _constant(THRESHOLD + epsilon)
EXTREMAL_SEMINORM = _over_space(r * EXTREMAL)
EXTREMAL_BOUND = CONSTANT_ABOVE * sqrt(_over_space(WEIGHT * EXTREMAL**2), evaluate=True)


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
        No smaller constant will do, and for every other $s$ the integral diverges.""",
    argument=r"""Write $r = \|\xi\|$, $F = |\hat f(\xi)|$ and $s = d/2 + 1 + \epsilon$. In polar coordinates the
        constant is a beta integral. Integrating a weighted square over $\xi$ shows that $C^2 t^2 - 2Bt + H^2$ is
        never negative, where $B$ is the seminorm and $H$ the Sobolev norm; its minimum over $t$ gives the bound.
        The square vanishes for $F = r (1+r^2)^{-s}$, which gives equality. At or below the threshold, the radial
        integrand decays no faster than $1/r$.""",
    steps=[
        Cited("Integration in polar coordinates"),
        ForAll(
            "The sphere has the area that makes the Gaussian integral a product over coordinates",
            Eq(_over_space(exp(-(r**2))), Integral(exp(-(t**2)), (t, -oo, oo)) ** d),
        ),
        ForAll("Above the threshold, the integral is C(d, s)²", Eq(_over_space(INTEGRAND), CONSTANT_ABOVE**2)),
        ForAll(
            "The integrands of C², B and H² combine into a square",
            Eq(t**2 * INTEGRAND - 2 * t * r * F + WEIGHT * F**2, WEIGHT * (t * EXTREMAL - F) ** 2),
        ),
        ForAll(
            "So their integrals obey the Cauchy–Schwarz inequality",
            B <= C * H,
            given=[t**2 * C**2 - 2 * t * B + H**2 >= 0, Eq(t, B / C**2)],
        ),
        ForAll("The transform r/(1 + r²)ˢ gives equality", Eq(EXTREMAL_SEMINORM, EXTREMAL_BOUND)),
        ForAll(
            "The integral converges above the threshold, and nowhere else",
            Equivalent(converges(_over_space(INTEGRAND, s)), s > THRESHOLD),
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
    false_variants=[
        ForAll("The integral is finite at s = d/2 + 1", converges(_over_space(INTEGRAND, THRESHOLD))),
        ForAll("Any s above d/2 is enough", converges(_over_space(INTEGRAND, THRESHOLD - 1 + epsilon))),
        ForAll(
            "The constant can be lowered by a thousandth",
            EXTREMAL_SEMINORM <= Rational(999, 1000) * EXTREMAL_BOUND,
        ),
    ],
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
