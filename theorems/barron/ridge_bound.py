"""The seminorm of a ridge function ψ(⟨x, b⟩ + c) is at most ‖b‖ times that of its profile, in any dimension."""

import numpy as np
from numpy.typing import ArrayLike
from sympy import (
    Abs,
    Add,
    And,
    Derivative,
    Eq,
    Expr,
    Function,
    Integral,
    Lambda,
    cos,
    exp,
    oo,
    pi,
    sin,
    sinh,
    sqrt,
    symbols,
)
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    ForAll,
    ForRandom,
    Have,
    Obtain,
    Some,
    Theorem,
    dimension,
    dirac,
    euclidean,
    inner,
    integrable,
    integral,
    measures,
    norm,
    unit_vector,
    vectors,
)
from theorems.barron.gamma_ratios import RATIO_ERROR
from theorems.barron.gaussian_barron_norm import MEAN_NORM, d
from theorems.barron.measures import FourierMeasure, Waves, directions_and_lengths, gaussian_measure
from theorems.barron.targets import Target, t, waves_give_slope
from theorems.classical import fourier_measures
from theorems.network.arguments import finite
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.fourier import converges

__all__ = ["ridge_measure"]

c = symbols("c", real=True)
beta = symbols("beta", nonnegative=True)
x, z, b, w, xi = vectors("x z b w xi")
psi = Function("psi")
# A Fourier measure is its size, with a phase at each point. The profile's has the frequency u(w) at the point w.
F, nu = measures("F nu")
Theta, theta, u = symbols("Theta theta u", cls=Function)


def is_a_superposition(value: Expr, angle: Expr, point: Expr, size: Expr) -> list[Boolean]:
    """A real value is ∫ exp(i·angle), in its real and imaginary parts."""
    return [Eq(value, integral(cos(angle), point, size)), Eq(0, integral(sin(angle), point, size))]


ridge_angle = inner(xi, x) + Theta(xi)
profile_inversion = [Every(t, part) for part in is_a_superposition(psi(t), u(w) * t + theta(w), w, nu)]
ridge_inversion = [Every(x, part) for part in is_a_superposition(psi(inner(x, b) + c), ridge_angle, xi, F)]
has_a_mean, has_a_seminorm = integrable(u(w), w, nu), integrable(Abs(u(w)), w, nu)
RIDGE = [euclidean(d), *profile_inversion, *ridge_inversion, has_a_mean, has_a_seminorm]

ridge_seminorm, profile_seminorm = integral(norm(xi), xi, F), integral(Abs(u(w)), w, nu)

# The profile cos t, and the ridge function cos 2x on a line.
_UNIT = unit_vector()
_COSINE = {
    dimension: 1,
    d: 1,
    b: 2 * _UNIT,
    c: 0,
    psi: Lambda(t, cos(t)),
    nu: dirac(_UNIT) / 2 + dirac(-_UNIT) / 2,
    u: Lambda(w, inner(w, _UNIT)),
    theta: 0,
    F: dirac(2 * _UNIT) / 2 + dirac(-2 * _UNIT) / 2,
    Theta: 0,
}

theorem = Theorem(assume=RIDGE, show=ridge_seminorm <= norm(b) * profile_seminorm, model=_COSINE)

frequency, phase = u(w) * b, u(w) * c + theta(w)
image_angle = Add(inner(frequency, x), phase, evaluate=False)  # Kept apart, as the citation has them.
image_seminorm = integral(norm(frequency), w, nu)

same_transform = [
    Have(
        f"The profile's wave of frequency u is a wave of frequency u·b, in its {name} part",
        Every(x, Eq(integral(wave(ridge_angle), xi, F), integral(wave(image_angle), w, nu))),
        by=[of_the_profile(inner(x, b) + c), of_the_ridge(x)],
    )
    for name, wave, of_the_profile, of_the_ridge in zip(
        ["real", "imaginary"], [cos, sin], profile_inversion, ridge_inversion, strict=True
    )
]

steps: list[Step] = [
    *same_transform,
    measurable := Have("The map from u to u·b is integrable", integrable(frequency, w, nu), by=[has_a_mean]),
    length := Obtain("Write β for ‖b‖", Some(beta, Eq(beta, norm(b))), witness=[norm(b)]),
    stretched := Have(
        "The map stretches each frequency by β", Every(w, Eq(norm(frequency), beta * Abs(u(w)))), by=[length]
    ),
    scaled := Have(
        "So it scales the integral by β", Eq(image_seminorm, beta * profile_seminorm), by=[stretched, has_a_seminorm]
    ),
    lipschitz := Have(
        "The length of a frequency is a nonnegative Lipschitz weight",
        And(Every(x, norm(x) >= 0), Every([x, z], norm(x) - norm(z) <= norm(x - z))),
        by=[euclidean(d)],
    ),
    unique := fourier_measures.UNIQUENESS.at(
        {
            fourier_measures.X: Lambda(w, frequency),
            fourier_measures.theta: Lambda(w, phase),
            fourier_measures.h: Lambda(x, norm(x)),
        }
    ),
    Have(
        "So the Fourier measure of f is the image of the profile's, and weighs no more",
        ridge_seminorm <= image_seminorm,
        by=[unique, euclidean(d), *same_transform, measurable, scaled, lipschitz],
    ),
]

r, y, delta = symbols("r y delta", positive=True)

TRANSFORM_OF_SOFTPLUS_CURVATURE = r / (2 * sinh(pi * r))  # Of softplus″ = 1/(4 cosh²(t/2)), from the tables.
SOFTPLUS_INTEGRAND = 1 / (pi * (y**2 - 1))

false_variants: list[Step | Theorem] = [
    Theorem(RIDGE, ridge_seminorm <= profile_seminorm, title="The bound holds without ‖b‖", model=_COSINE),
    ForAll(
        "Smoothness is enough: the integral is finite for softplus",
        converges(Integral(SOFTPLUS_INTEGRAND, (y, 1, oo))),
    ),
]

# The float code, and its checks.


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
    return cos(r * position + c)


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
    title="For a fixed ‖b‖, a ridge function's seminorm does not grow with the dimension",
    source=peyre("16.3.1"),
    uses=["barron-seminorm"],
    statement=r"""In any dimension, $f(x) = \psi(\langle x, b \rangle + c)$ has
        $$\|f\|_B \le \|b\| \int |u| |\hat\psi(u)| du.$$
        The integral is finite if $\psi$ has compact support and lies in $C^{2,\delta}$ for some $\delta > 0$.
        For $d \ge 2$, no ridge function but zero lies in any $H^s$.""",
    argument=r"""The profile's wave of frequency $u$ becomes a wave of frequency $ub$. A measure is determined by its
        transform, so the Fourier measure of $f$ is the image of the profile's, which gives the bound. Two derivatives
        multiply the transform by $-u^2$. Half a period turns a wave into its negative, so the transform of $\psi''$
        is an integral of differences across $\pi/u$, and decays like $u^{-\delta}$. Finally $f$ is unchanged by a
        shift along any $w$ orthogonal to $b$, so a transform that is a function must vanish off the hyperplane
        orthogonal to $w$, and so almost everywhere.""",
    theorem=theorem,
    steps=steps,
    left_out=[
        "That the integral is finite for a compactly supported profile with a Hölder second derivative.",
        "That for d ≥ 2 no ridge function but zero lies in a Sobolev space.",
    ],
    checks=[
        ForAll("Two derivatives multiply a wave by −r²", Eq(Derivative(_wave(t), t, 2), -(r**2) * _wave(t))),
        ForAll("Half a period negates it", Eq(_wave(t + pi / r), -_wave(t))),
        ForAll("A decay faster than 1/r is integrable", Eq(Integral(r ** (-1 - delta), (r, 1, oo)), 1 / delta)),
        ForAll(
            "A ridge function is unchanged by a shift orthogonal to b",
            Eq(psi(inner(x + t * w, b) + c), psi(inner(x, b) + c)),
            given=[Eq(inner(w, b), 0)],
        ),
        ForAll(
            "The substitution y = exp(πr) turns the integrand for softplus at u = r into a rational function",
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
    false_variants=false_variants,
    benchmark=Benchmark(
        "10,000 waves of a ridge in dimension 100",
        lambda measure, rng: measure.draw(rng, 10_000),
        lambda rng: (ridge_measure(gaussian_measure(1), rng.normal(size=100), 0, 1), rng),
    ),
)
