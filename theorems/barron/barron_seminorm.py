"""The Barron seminorm is the total variation of the transform of the gradient, and so bounds the gradient."""

from typing import Any

import numpy as np
from flint import acb, arb
from sympy import Abs, And, Derivative, Eq, Expr, Function, Integral, Lambda, Piecewise, cos, exp, oo, pi, sin, symbols

from theorems import (
    Benchmark,
    Cited,
    Claim,
    Every,
    ForAll,
    ForRandom,
    Have,
    Theorem,
    dirac,
    gradient,
    inner,
    integrable,
    integral,
    measures,
    norm,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.barron.measures import cosine_measure
from theorems.barron.targets import COSINES, gaussian, waves_give_slope
from theorems.classical import integration
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.fourier import converges, even_transform

__all__ = ["cosine_measure"]

c, theta = symbols("c theta", real=True)
xi, x, F = vectors("xi x F")
f, phase = Function("f"), Function("Theta")
# Two transforms, by their densities against m. A complex number is a vector of the plane.
f_hat, g_hat = vector_functions("f_hat g_hat")
m = measures("m")


def seminorm(transform: Expr, measure: Expr = m) -> Expr:
    return integral(norm(xi) * norm(transform), xi, measure)


def _integrable_norm(vector: Expr, **over: Any) -> Cited:
    return integration.NORM_OF_INTEGRAL.at({integration.X: Lambda(xi, vector), integration.mu: m}, **over)


wave_gradient = -norm(f_hat(xi)) * sin(inner(xi, x) + phase(xi)) * xi

f_is_barron, g_is_barron = (integrable(norm(xi) * transform(xi), xi, m) for transform in (f_hat, g_hat))
inversion = Every(x, Eq(gradient(f, x), integral(wave_gradient, xi, m)))

subadditive = seminorm(f_hat(xi) + g_hat(xi)) <= seminorm(f_hat(xi)) + seminorm(g_hat(xi))
homogeneous = Every(c, Eq(seminorm(c * f_hat(xi)), Abs(c) * seminorm(f_hat(xi))))
zero_on_constants = Every(x, Eq(seminorm(f_hat(xi), dirac(x)), 0), when=[Eq(norm(x), 0)])
bounds_the_gradient = Every(x, norm(gradient(f, x)) <= seminorm(f_hat(xi)))

theorem = Theorem(
    assume=[f_is_barron, g_is_barron, inversion],
    show=[subadditive, homogeneous, zero_on_constants, bounds_the_gradient],
    # The cosine of the first coordinate.
    model={
        m: dirac(unit_vector()),
        f: Lambda(x, cos(inner(unit_vector(), x))),
        f_hat: Lambda(xi, unit_vector()),
        g_hat: Lambda(xi, unit_vector()),
        phase: Lambda(xi, 0),
    },
)

_TRANSFORMS = (f_hat(xi), g_hat(xi), f_hat(xi) + g_hat(xi))
_MEASURABLE = [_integrable_norm(norm(xi) * transform) for transform in _TRANSFORMS]

steps: list[Step] = [
    *_MEASURABLE,
    finite := Have(
        "The three seminorms are finite",
        And(*(integrable(norm(xi) * norm(transform), xi, m) for transform in _TRANSFORMS)),
        by=[*_MEASURABLE, f_is_barron, g_is_barron],
    ),
    triangle := Have(
        "At each frequency, the size of the transform is subadditive",
        Every(xi, norm(f_hat(xi) + g_hat(xi)) <= norm(f_hat(xi)) + norm(g_hat(xi))),
        by=[f_is_barron],
    ),
    Have("So is the integral", subadditive, by=[finite, triangle]),
    Have("A factor comes out by its size", homogeneous, by=[finite]),
    Have("A constant, the wave of frequency zero, adds nothing", zero_on_constants, by=[finite]),
    inside := _integrable_norm(wave_gradient, every=[x]),
    sine := ForAll(
        "A sine is at most 1 in size", norm(-norm(F) * sin(inner(xi, x) + theta) * xi) <= norm(xi) * norm(F)
    ),
    amplitude := Have(
        "So a wave's gradient is at most what the wave adds to the seminorm",
        Every([x, xi], norm(wave_gradient) <= norm(xi) * norm(f_hat(xi))),
        by=[sine],
    ),
    moved := Have(
        "The gradient is at most the integral of its waves' gradients in norm",
        Every(x, norm(gradient(f, x)) <= integral(norm(wave_gradient), xi, m)),
        by=[inversion, inside],
    ),
    integrated := Have(
        "That is at most the seminorm",
        Every(x, integral(norm(wave_gradient), xi, m) <= seminorm(f_hat(xi))),
        by=[moved, amplitude, finite],
    ),
    Have("So the seminorm bounds the gradient", bounds_the_gradient, by=[moved, integrated]),
]

# The checks: the clauses that are left out, at one frequency; and the float code.

a, t, y, u = symbols("a t y u", real=True)
r, A, B = symbols("r A B", nonnegative=True)
value, at_origin = symbols("f(x) f(0)", real=True)
h = vectors("h")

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
    statement=r"""Let $f$ be continuous, as it is once changed on a null set if this integral is finite.
        $\|f\|_B = \int \|\xi\| |\hat f(\xi)| d\xi$ is a seminorm that is zero on constants, and
        $|f(0)| + \|f\|_B$ is a norm. It is the total variation of the transform of $\nabla f$, and
        $$\sup_x \|\nabla f(x)\| \le \|f\|_B.$$
        If it is finite and $f$ is integrable, then $\hat f$ is integrable.""",
    argument=r"""Each property holds at one frequency, and survives integration over $\xi$. The function is a
        superposition of waves $a \cos(\langle \xi, x \rangle + \theta)$, each of which adds $|a| \|\xi\|$ to the
        seminorm. That is also the amplitude of the wave's gradient, and it bounds how far the wave moves from its
        value at the origin. The transform of an integrable function is at most some $A$, which controls it on the
        unit ball; outside, the seminorm does.""",
    theorem=theorem,
    steps=steps,
    left_out=[
        "That the gradient is the integral of its waves' gradients, which the theorem assumes.",
        "That adding |f(0)| makes it a norm.",
        "That it is the total variation of the transform of the gradient.",
        "That the transform is integrable if f is.",
    ],
    checks=[
        ForAll(
            "Along any direction h, the slope of a wave is the inner product of h with −a sin(⟨ξ, x⟩ + θ) ξ",
            Eq(
                Derivative(a * cos(inner(xi, x) + t * inner(xi, h) + theta), t),
                inner(WAVE_GRADIENT.subs(theta, t * inner(xi, h) + theta), h),
            ),
        ),
        ForAll("So the gradient's amplitude is what the wave adds to the seminorm", Eq(norm(a * xi), WAVE_SEMINORM)),
        ForAll(
            "By the mean value inequality, only the zero function has both f(0) = 0 and seminorm 0",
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
