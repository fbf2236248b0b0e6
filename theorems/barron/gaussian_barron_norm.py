"""The Barron seminorm of the standard Gaussian is E‖Z‖, which lies between d/√(d+1) and √d."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import And, Eq, Expr, Rational, Symbol, cos, exp, gamma, lambdify, pi, sin, sqrt, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Agrees,
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    Have,
    Series,
    Theorem,
    euclidean,
    integral,
    norm,
    vectors,
    volume,
)
from theorems.barron.gamma_ratios import RATIO_ERROR, half_step_ratio
from theorems.classical import fourier, integration
from theorems.network.activations import Floats
from theorems.network.arguments import counting
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.fourier import even_transform, modulus, radial_integral, seminorm, size_of_transform

__all__ = ["MEAN_NORM", "gaussian_barron_norm"]

d = Symbol("d", integer=True, positive=True)
r = Symbol("r", positive=True)
x, xi, z = vectors("x xi z")

MEAN_NORM = sqrt(2) * gamma((d + 1) / 2) / gamma(d / 2)
LOWER_BOUND, UPPER_BOUND = d / sqrt(d + 1), sqrt(d)
ROUGH_VALUE = sqrt(d - Rational(1, 2))


def density(length: Expr) -> Expr:
    """That of a standard normal vector, at a point of this length."""
    return exp(-(length**2) / 2) / (2 * pi) ** (d / 2)


def _between_bounds(mean: Expr) -> Boolean:
    return And(LOWER_BOUND <= mean, mean <= UPPER_BOUND)


transform = size_of_transform(exp(-(norm(x) ** 2) / 2), x, xi, d)
barron_seminorm = seminorm(transform, xi)
expected_norm = integral(norm(z) * density(norm(z)), z, volume)

theorem = Theorem(
    assume=[euclidean(d)],
    show=[Eq(barron_seminorm, expected_norm), Eq(barron_seminorm, MEAN_NORM), _between_bounds(barron_seminorm)],
)

steps: list[Step] = [
    transformed := fourier.GAUSSIAN_TRANSFORM.at({fourier.a: Rational(1, 2)}),
    normal := Have(
        "The transform is the normal density, so the seminorm has the integrand of E‖Z‖",
        Every(xi, Eq(norm(xi) * transform, norm(xi) * density(norm(xi)))),
        by=[transformed, euclidean(d)],
    ),
    moment := ForAll(
        "Over the radius, the mean norm is a ratio of gamma values",
        Eq(integration.SPHERE_AREA * radial_integral(r * density(r), r, d), MEAN_NORM),
    ),
    polar := integration.POLAR_COORDINATES.at({**integration.radial(r * density(r)), integration.value: MEAN_NORM}),
    mean := Have("So that ratio is E‖Z‖", Eq(expected_norm, MEAN_NORM), by=[moment, polar, euclidean(d)]),
    same := Have("So it is the seminorm too", Eq(barron_seminorm, MEAN_NORM), by=[normal, mean]),
    Have("The two are equal", Eq(barron_seminorm, expected_norm), by=[same, mean]),
    gautschi := ForAll("Gautschi's inequality bounds the ratio", _between_bounds(MEAN_NORM)),
    Have("So it bounds the seminorm", _between_bounds(barron_seminorm), by=[same, gautschi]),
]

false_variants = [
    ForAll("The upper bound is attained", Eq(MEAN_NORM, UPPER_BOUND)),
    ForAll("The upper bound can be lowered to √(d − ½)", MEAN_NORM <= ROUGH_VALUE),
    ForAll("Half the mean lies between the bounds too", _between_bounds(MEAN_NORM / 2)),
    ForAll("So does twice the mean", _between_bounds(2 * MEAN_NORM)),
]

# The float code, and the checks.

t, frequency = symbols("t xi", real=True)


def gaussian_barron_norm(dimension: ArrayLike) -> Floats:
    """The Barron seminorm of exp(−‖x‖²/2), which is E‖Z‖ for a standard normal Z, in each of the given dimensions."""
    return half_step_ratio(counting("the dimension", dimension) / 2) * 2**0.5


def _moment(power: int) -> Expr:
    """E‖Z‖^power, in polar coordinates."""
    return integration.SPHERE_AREA * radial_integral(r**power * density(r), r, d)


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
    argument=r"""The transform of $f$ is the density of $Z$, so the seminorm is the mean $m_d$ of $\|Z\|$. Polar
        coordinates give that mean, and Gautschi's inequality for the gamma function bounds it. The two bounds are
        one: $m_d\,m_{d+1} = d$ turns the upper bound in dimension $d+1$ into the lower bound in dimension $d$.""",
    theorem=theorem,
    steps=steps,
    checks=[
        ForAll(
            "In one variable, direct integration gives the same transform",
            Eq(even_transform(exp(-(t**2) / 2), t, frequency), exp(-(frequency**2) / 2) / sqrt(2 * pi)),
        ),
        ForAll("The size of a transform does not depend on its phase", Eq(modulus(r * cos(t), r * sin(t)), r)),
        ForAll("The density has mass 1, and the mean squared norm is d", And(Eq(_moment(0), 1), Eq(_moment(2), d))),
        ForAll("The means in dimensions d and d + 1 multiply to d", Eq(MEAN_NORM * MEAN_NORM.subs(d, d + 1), d)),
        ForAll(
            "The lower bound in d is d over the upper bound in d + 1",
            Eq(LOWER_BOUND, d / UPPER_BOUND.subs(d, d + 1), evaluate=False),
        ),
        ForEach(
            "The ratio of gamma values obeys the bounds, and just exceeds √(d − ½)",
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
    false_variants=false_variants,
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
