"""The Barron seminorm is the total variation of the transform of the gradient, and so bounds the gradient."""

import numpy as np
from flint import acb, arb
from sympy import Abs, Derivative, Eq, Integral, Piecewise, cos, exp, oo, pi, sin, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForRandom, inner, norm, vectors
from theorems.barron.measures import cosine_measure
from theorems.barron.targets import COSINES, gaussian, waves_give_slope
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance
from theorems.symbolic.fourier import converges, even_transform

__all__ = ["cosine_measure"]

a, c, t, y, theta, u = symbols("a c t y theta u", real=True)
r, A, B = symbols("r A B", nonnegative=True)
value, at_origin = symbols("f(x) f(0)", real=True)
xi, x, h = vectors("xi x h")
F, G = vectors("F G")  # Two transforms at a frequency of length r: complex numbers, as vectors of the plane.

WAVE = a * cos(inner(xi, x) + theta)
WAVE_SEMINORM = Abs(a) * norm(xi)
WAVE_GRADIENT = -a * sin(inner(xi, x) + theta) * xi
TRANSFORM_OF_CUSP = 1 / (pi * (1 + u**2))


def _float_seminorm(rng: np.random.Generator) -> Instance:
    """The seminorm and f(0) of up to eight cosines, whose frequencies often coincide, are opposite or vanish."""
    terms, dimension = rng.integers(1, 9), rng.integers(1, 4)
    amplitudes, phases = rng.uniform(-4, 4, (2, terms))
    frequencies = rng.integers(-1, 2, (terms, dimension)) / 2
    transform: dict[tuple[float, ...], acb] = {}
    for amplitude, frequency, phase in zip(amplitudes, frequencies, phases, strict=True):
        for sign in (1, -1):
            key = tuple(sign * frequency)
            transform[key] = transform.get(key, 0) + acb(0, sign * phase).exp() * amplitude / 2
    measure = cosine_measure(amplitudes, frequencies, phases)
    return {
        computed: [measure.seminorm, measure.at_origin],
        exact: [
            sum(arb(np.dot(key, key)).sqrt() * abs(mass) for key, mass in transform.items()),
            sum(transform.values(), acb()).real,
        ],
        # No frequency is longer than 1. An exponential is taken to be within 32 roundings, and fewer surround it.
        allowance: rounding_error(64) * 4 * terms,
    }


claim = Claim(
    id="barron-seminorm",
    title="The Barron seminorm is a seminorm that bounds the gradient",
    source=peyre("16.3.1"),
    statement=r"""$\|f\|_B = \int \|\xi\| |\hat f(\xi)| d\xi$ is a seminorm that is zero on constants, and
        $|f(0)| + \|f\|_B$ is a norm. It is the total variation of the transform of $\nabla f$, and
        $$\sup_x \|\nabla f(x)\| \le \|f\|_B.$$
        If it is finite and $f$ is integrable, then $\hat f$ is integrable.""",
    argument=r"""Each property holds at one frequency, and survives integration over $\xi$. The function is a
        superposition of waves $a \cos(\langle \xi, x \rangle + \theta)$, each of which adds $|a| \|\xi\|$ to the
        seminorm. That is also the amplitude of the wave's gradient, and it bounds how far the wave moves from its
        value at the origin. The transform of an integrable function is at most some $A$, which controls it on the
        unit ball; outside, the seminorm does.""",
    steps=[
        Cited("Fourier inversion, and differentiation under the integral sign"),
        Cited("The integral is linear and monotone, and ‖∫ F‖ ≤ ∫ ‖F‖"),
        ForAll("The integrand is subadditive", r * norm(F + G) <= r * norm(F) + r * norm(G)),
        ForAll("It is absolutely homogeneous", Eq(r * norm(c * F), Abs(c) * r * norm(F))),
        ForAll("A constant, the wave of frequency zero, adds nothing", Eq(WAVE_SEMINORM, 0), given=[Eq(norm(xi), 0)]),
        ForAll(
            "Along any direction h, the slope of a wave is the inner product of h with −a sin(⟨ξ, x⟩ + θ) ξ",
            Eq(
                Derivative(a * cos(inner(xi, x) + t * inner(xi, h) + theta), t),
                inner(WAVE_GRADIENT.subs(theta, t * inner(xi, h) + theta), h),
            ),
        ),
        ForAll("So the gradient's amplitude is what the wave adds to the seminorm", Eq(norm(a * xi), WAVE_SEMINORM)),
        ForAll("That amplitude bounds the gradient", norm(WAVE_GRADIENT) <= WAVE_SEMINORM),
        Cited("The mean value inequality: |f(x) − f(0)| ≤ ‖x‖ sup ‖∇f‖"),
        ForAll(
            "So only the zero function has both f(0) = 0 and seminorm 0",
            Eq(value, 0),
            given=[Abs(value - at_origin) <= B * norm(x), Eq(Abs(at_origin) + B, 0)],
        ),
        ForAll(
            "A bounded transform is at most its bound on the unit ball plus the seminorm's integrand",
            norm(F) <= Piecewise((A, r <= 1), (0, True)) + r * norm(F),
            given=[norm(F) <= A],
        ),
        ForAll(
            "The transform of exp(−|y|) decays only like 1/u²",
            Eq(even_transform(exp(-Abs(y)), y, u), TRANSFORM_OF_CUSP),
        ),
        ForRandom(
            "The float code computes the seminorm of a sum of cosines",
            WITHIN_ALLOWANCE,
            cases=generators(),
            measure=_float_seminorm,
        ),
        waves_give_slope(COSINES),
        waves_give_slope(gaussian(3)),
    ],
    false_variants=[
        ForAll("It is a norm", Eq(WAVE, 0), given=[Eq(WAVE_SEMINORM, 0)]),
        ForAll("It is finite for exp(−|y|)", converges(2 * Integral(u * TRANSFORM_OF_CUSP, (u, 0, oo)))),
        ForAll("Half of it bounds the gradient", norm(WAVE_GRADIENT) <= WAVE_SEMINORM / 2),
    ],
    not_checked=["The partial sums of the Fourier series of a continuous function can diverge."],
    benchmark=Benchmark(
        "The measure of 10,000 cosines in dimension 10",
        cosine_measure,
        lambda rng: (rng.normal(size=10_000), rng.normal(size=(10_000, 10)), rng.normal(size=10_000)),
    ),
)
