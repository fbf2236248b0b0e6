"""The Barron seminorm of the standard Gaussian is E‖Z‖, which lies between d/√(d+1) and √d."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import And, Eq, Expr, Rational, Symbol, exp, gamma, lambdify, pi, sqrt, symbols
from sympy.logic.boolalg import Boolean

from theorems import Agrees, Benchmark, Cited, Claim, Figure, ForAll, ForEach, Series
from theorems.barron.gamma_ratios import RATIO_ERROR, half_step_ratio
from theorems.network.activations import Floats
from theorems.network.arguments import counting
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance
from theorems.symbolic.fourier import even_transform, radial_integral

__all__ = ["MEAN_NORM", "gaussian_barron_norm"]

d = Symbol("d", integer=True, positive=True)
r, m, m_next = symbols("r m m_{d+1}", positive=True)
x, xi = symbols("x xi", real=True)

MEAN_NORM = sqrt(2) * gamma((d + 1) / 2) / gamma(d / 2)
LOWER_BOUND, UPPER_BOUND = d / sqrt(d + 1), sqrt(d)
ROUGH_VALUE = sqrt(d - Rational(1, 2))


def gaussian_barron_norm(dimension: ArrayLike) -> Floats:
    """The Barron seminorm of exp(−‖x‖²/2), which is E‖Z‖ for a standard normal Z, in each of the given dimensions."""
    return half_step_ratio(counting("the dimension", dimension) / 2) * 2**0.5


def _moment(power: int) -> Expr:
    """E‖Z‖^power, in polar coordinates."""
    density = exp(-(r**2) / 2)
    return radial_integral(r**power * density, r, d) / radial_integral(density, r, d)


def _between_bounds(mean: Expr) -> Boolean:
    return And(LOWER_BOUND <= mean, mean <= UPPER_BOUND)


def _dimensions() -> Iterator[Instance]:
    """The dimensions 1 to 10, 100 and 1,000."""
    return ({d: dimension} for dimension in [*range(1, 11), 100, 1000])


def _mean_and_bounds(_: np.random.Generator) -> Iterator[Series]:
    dimensions = np.arange(1, 13)
    yield Series("√d", dimensions, lambdify(d, UPPER_BOUND)(dimensions), "bound")
    yield Series("E‖Z‖", dimensions, gaussian_barron_norm(dimensions), "points")
    yield Series("d/√(d+1)", dimensions, lambdify(d, LOWER_BOUND)(dimensions), "bound")


claim = Claim(
    id="gaussian-barron-norm",
    title="The Gaussian's Barron seminorm grows like √d",
    source=peyre("16.3.1"),
    statement=r"""For $f(x) = e^{-\|x\|^2/2}$ on $\mathbb{R}^d$ and a standard normal vector $Z$,
        $$\|f\|_B = \mathbb{E}\|Z\| = \sqrt{2}\,\frac{\Gamma((d+1)/2)}{\Gamma(d/2)},$$
        which lies between $d/\sqrt{d+1}$ and $\sqrt{d}$.""",
    argument=r"""The transform of $f$ is the density of $Z$, one coordinate at a time, so the seminorm is the mean
        $m_d$ of $\|Z\|$. Polar coordinates give that mean and the mean square, which is $d$. Jensen's inequality
        then bounds $m_d$ from above, and $m_d\,m_{d+1} = d$ turns the upper bound in dimension $d+1$ into a lower
        bound in dimension $d$.""",
    steps=[
        ForAll(
            "In one variable, the transform is the normal density",
            Eq(even_transform(exp(-(x**2) / 2), x, xi), exp(-(xi**2) / 2) / sqrt(2 * pi)),
        ),
        Cited("Fubini's theorem: a product over coordinates is transformed factor by factor"),
        Cited("Integration in polar coordinates"),
        ForAll("The mean norm is a ratio of gamma values", Eq(_moment(1), MEAN_NORM)),
        ForAll("The mean squared norm is d", Eq(_moment(2), d)),
        Cited("Jensen's inequality: (E Y)² ≤ E Y²"),
        ForAll("The means in dimensions d and d + 1 multiply to d", Eq(MEAN_NORM * MEAN_NORM.subs(d, d + 1), d)),
        ForAll(
            "Jensen's inequality in those two dimensions gives both bounds",
            _between_bounds(m),
            given=[m**2 <= d, m_next**2 <= d + 1, Eq(m * m_next, d)],
        ),
        ForEach(
            "The ratio of gamma values obeys them, and just exceeds √(d − ½)",
            And(_between_bounds(MEAN_NORM), ROUGH_VALUE < MEAN_NORM, MEAN_NORM**2 < ROUGH_VALUE**2 + 1 / d),
            _dimensions,
        ),
        Agrees(
            "The float code computes it",
            gaussian_barron_norm,
            MEAN_NORM,
            over={d: st.integers(1, 400) | st.integers(1, 10**6)},
            within=RATIO_ERROR * MEAN_NORM,
            examples=[(1,), (198,), (199,), (200,), (343,), (19_000,), (10**6,), (10**15,)],
        ),
    ],
    false_variants=[
        ForAll("The upper bound is attained", Eq(MEAN_NORM, UPPER_BOUND)),
        ForAll("The upper bound can be lowered to √(d − ½)", MEAN_NORM <= ROUGH_VALUE),
    ],
    figures=[
        Figure(
            "E‖Z‖ between its bounds",
            _mean_and_bounds,
            x_label="dimension d",
            y_label="Barron seminorm of the Gaussian",
            caption="The two bounds close in on the seminorm as the dimension grows.",
        )
    ],
    benchmark=Benchmark(
        "E‖Z‖ in every dimension up to 100,000", gaussian_barron_norm, lambda _: (np.arange(1, 100_001),)
    ),
)
