"""The seminorm of a ridge function ψ(⟨x, b⟩ + c) is at most ‖b‖ times that of its profile, in any dimension."""

import numpy as np
from numpy.typing import ArrayLike
from sympy import Abs, Derivative, Eq, Expr, Integral, cos, exp, oo, pi, sinh, sqrt, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForRandom, inner, norm, vectors
from theorems.barron.gamma_ratios import RATIO_ERROR
from theorems.barron.gaussian_barron_norm import MEAN_NORM, d
from theorems.barron.measures import FourierMeasure, Waves, directions_and_lengths, gaussian_measure
from theorems.barron.targets import Target, t, waves_give_slope
from theorems.network.arguments import finite
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance
from theorems.symbolic.fourier import converges

__all__ = ["ridge_measure"]

a, c, theta, u, F = symbols("a c theta u F", real=True)
r, y, delta, K = symbols("r y delta K", positive=True)
x, b, w, xi = vectors("x b w xi")

# What the profile's wave a·cos(u·t + θ) adds to the seminorm of the ridge function, and to that of the profile.
RIDGE_SHARE = Abs(a) * norm(u * b)
PROFILE_SHARE = Abs(a) * Abs(u)

TRANSFORM_OF_SOFTPLUS_CURVATURE = r / (2 * sinh(pi * r))
SOFTPLUS_INTEGRAND = 1 / (pi * (y**2 - 1))


def ridge_measure(profile: FourierMeasure, weights: ArrayLike, shift: float, at_origin: float) -> FourierMeasure:
    """The measure of ψ(⟨x, weights⟩ + shift), from that of the profile ψ in one variable and `at_origin` = ψ(shift)."""
    weights = finite("the weights", weights)
    if weights.ndim != 1 or not weights.size:
        raise ValueError(f"the weights must have the shape (d,), not {weights.shape}")
    finite("the shift", shift)
    direction, (length,) = directions_and_lengths(weights[None])

    def draw(rng: np.random.Generator, n: int) -> Waves:
        signs, frequencies, phases = profile.draw(rng, n)
        if signs.shape != (n, 1):
            raise ValueError("the profile must be a function of one variable")
        return Waves(signs * direction, frequencies * length, phases + signs.ravel() * frequencies * shift)

    return FourierMeasure(profile.seminorm * float(length), at_origin, draw)


def _wave(position: Expr) -> Expr:
    return a * cos(u * position + theta)


def _float_seminorm(rng: np.random.Generator) -> Instance:
    """The seminorm of a ridge with a Gaussian profile, and whole weights in up to 100 dimensions."""
    weights = rng.integers(-9, 10, rng.integers(1, 101))
    true = MEAN_NORM.subs(d, 1) * sqrt(weights @ weights)
    return {
        computed: ridge_measure(gaussian_measure(1), weights, 0, 1).seminorm,
        exact: true,
        allowance: (RATIO_ERROR + rounding_error(2 * len(weights))) * true,
    }


SHIFTED_RIDGE = Target(
    "exp(−(2x₁ − x₂ + 2x₃ − 2)²/2)",
    exp(-((2 * t - 2) ** 2) / 2),
    np.array([1.0, 0, 0]),
    lambda: ridge_measure(gaussian_measure(1), [2, -1, 2], -2, np.exp(-2)),
    ceiling=3,
)

claim = Claim(
    id="ridge-bound",
    title="A ridge function's seminorm does not grow with the dimension",
    source=peyre("16.3.1"),
    uses=["barron-seminorm", "gaussian-barron-norm"],
    statement=r"""In any dimension, $f(x) = \psi(\langle x, b \rangle + c)$ has
        $$\|f\|_B \le \|b\| \int |u| |\hat\psi(u)| du.$$
        The integral is finite if $\psi$ has compact support and lies in $C^{2,\delta}$ for some $\delta > 0$.
        For $d \ge 2$, no ridge function but zero lies in any $H^s$.""",
    argument=r"""The profile's wave of frequency $u$ becomes a wave of frequency $ub$, which gives the bound. Two
        derivatives multiply the transform by $-u^2$. Half a period turns a wave into its negative, so the transform
        of $\psi''$ is an integral of differences across $\pi/u$, and decays like $u^{-\delta}$. Finally $f$ is
        unchanged by a shift along any $w$ orthogonal to $b$, so a transform that is a function must vanish off the
        hyperplane orthogonal to $w$, and so almost everywhere.""",
    steps=[
        Cited("Fourier inversion in one variable"),
        ForAll(
            "A wave of the profile is a wave of frequency u·b",
            Eq(_wave(inner(x, b) + c), a * cos(inner(u * b, x) + u * c + theta)),
        ),
        ForAll("It adds ‖b‖ times as much to the seminorm", Eq(RIDGE_SHARE, norm(b) * PROFILE_SHARE)),
        ForAll("Two derivatives multiply a wave by −u²", Eq(Derivative(_wave(t), t, 2), -(u**2) * _wave(t))),
        ForAll("Half a period negates it", Eq(_wave(t + pi / u), -_wave(t)), given=[u > 0]),
        Cited("The transform of an integrable function is bounded by its integral; a shift multiplies it by a phase"),
        ForAll(
            "So for a Hölder second derivative, |u ψ̂(u)| decays faster than 1/u",
            r * Abs(F) <= K * pi**delta * r ** (-1 - delta),
            given=[r**2 * Abs(F) <= K * (pi / r) ** delta],
        ),
        ForAll("That decay is integrable", Eq(Integral(r ** (-1 - delta), (r, 1, oo)), 1 / delta)),
        ForAll(
            "A ridge function is unchanged by a shift orthogonal to b",
            Eq(inner(x + t * w, b), inner(x, b)),
            given=[Eq(inner(w, b), 0)],
        ),
        ForAll(
            "A transform that such shifts leave unchanged vanishes wherever ⟨ξ, w⟩ is not zero",
            Eq(F, 0),
            given=[Eq(cos(t * inner(xi, w)) * F, F), Eq(t * inner(xi, w), pi)],
        ),
        Cited("For d ≥ 2 some nonzero vector is orthogonal to b, and a hyperplane has measure zero"),
        Cited("The Fourier pair 1/(4 cosh²(t/2)), which is softplus″, and u/(2 sinh πu)"),
        ForAll(
            "So y = exp(πr) turns the integrand for softplus at u = r into a rational function",
            Eq(
                TRANSFORM_OF_SOFTPLUS_CURVATURE / r,
                SOFTPLUS_INTEGRAND.subs(y, exp(pi * r)) * Derivative(exp(pi * r), r),
            ),
        ),
        ForRandom(
            "The float code scales the seminorm by ‖b‖",
            WITHIN_ALLOWANCE,
            cases=generators(),
            measure=_float_seminorm,
            count=15,
        ),
        waves_give_slope(SHIFTED_RIDGE),
    ],
    false_variants=[
        ForAll("The bound holds without ‖b‖", RIDGE_SHARE <= PROFILE_SHARE),
        ForAll(
            "Smoothness is enough: the integral is finite for softplus",
            converges(Integral(SOFTPLUS_INTEGRAND, (y, 1, oo))),
        ),
    ],
    benchmark=Benchmark(
        "10,000 waves of a ridge in dimension 100",
        lambda measure, rng: measure.draw(rng, 10_000),
        lambda rng: (ridge_measure(gaussian_measure(1), rng.normal(size=100), 0, 1), rng),
    ),
)
