"""On a ball about the origin, f − f(0) is an average of centred neurons of size at most M = 2R‖f‖_B."""

from collections.abc import Iterator

import numpy as np
from sympy import (
    Abs,
    And,
    Eq,
    Expr,
    Function,
    Implies,
    Integral,
    Lambda,
    Max,
    Min,
    Rational,
    S,
    Symbol,
    cos,
    pi,
    sin,
    symbols,
)
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    Expectation,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Series,
    Theorem,
    dirac,
    indicator,
    inner,
    integrable,
    integral,
    measures,
    norm,
    probability,
    unit_vector,
    vectors,
)
from theorems.approximation.saturation import threshold
from theorems.barron.mean_field import Neurons, centred_values
from theorems.barron.measures import FourierMeasure
from theorems.barron.targets import COSINES, POSITION, Target, gaussian, plane_wave, t
from theorems.classical import analysis
from theorems.classical import bounded_integrands as bounded
from theorems.network.activations import Floats
from theorems.network.arguments import counting, positive
from theorems.network.blocks import row_blocks
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.activations import sigmoid
from theorems.symbolic.calculus import has_derivative

__all__ = ["draw_neurons"]

a = Symbol("a", nonnegative=True)
R, B = symbols("R B", positive=True)  # The radius, and ‖f‖_B.
s, theta, u, b, z = symbols("s theta u b z", real=True)
xi, x, v, centre = vectors("xi x v c")
f, sigma = symbols("f sigma", cls=Function)
F, rho = measures("F rho")  # F is the size |f̂| of the Fourier measure.
Theta = Function("Theta")  # Its phase.

OUTER_BOUND = 2 * R * B


def centred_wave(position: Expr, phase: Expr) -> Expr:
    return cos(position + phase) - cos(phase)


def centred_step(position: Expr) -> Expr:
    return indicator(position >= s) - indicator(s <= 0)


def wave_as_steps(reach: Expr, position: Expr, phase: Expr) -> Boolean:
    mixture = Integral(-sin(s + phase) * centred_step(position), (s, -reach, reach))
    return Eq(mixture, centred_wave(position, phase))


def over_thresholds(quantity: Expr) -> Expr:
    return Integral(quantity, (s, -R * norm(xi), R * norm(xi)))


def average(quantity: Expr) -> Expr:
    """Under the law dF(ξ) ds / M, of the frequencies ξ and the thresholds s with |s| ≤ R‖ξ‖."""
    return integral(over_thresholds(quantity), xi, F) / OUTER_BOUND


weight = -sin(s + Theta(xi))  # The outer weight of a step is M times this.
neuron = u * (sigma(inner(v, x) + b) - sigma(b))
superposition = integral(centred_wave(inner(xi, x), Theta(xi)), xi, F)
average_step = OUTER_BOUND * average(weight * centred_step(inner(xi, x)))
in_the_ball = norm(x) <= R

inversion = Every(x, Eq(f(x) - f(0), superposition))
seminorm = Eq(integral(norm(xi), xi, F), B)

identity = Every([a, t, theta], wave_as_steps(a, t, theta), when=[Abs(t) <= a])
total_weight, length = Integral(Abs(sin(s + theta)), (s, -a, a)), 2 * a
variation = Every([a, theta], total_weight <= length)
is_a_law = Eq(average(1), 1)
is_an_average = Every(x, Eq(average_step, f(x) - f(0)), when=[in_the_ball])
small_weights = Every([xi, s], Abs(OUTER_BOUND * weight) <= OUTER_BOUND)
small_norms = Every([u, v, b], integral(neuron**2, x, rho) <= OUTER_BOUND**2, when=[Abs(u) <= OUTER_BOUND])

_ONE_WAVE = {
    F: dirac(unit_vector()),
    Theta: 0,
    f: Lambda(x, cos(inner(unit_vector(), x))),
    B: 1,
    R: 1,
    rho: dirac(unit_vector()),
}

theorem = Theorem(
    assume=[inversion, seminorm, sigmoid(sigma), probability(rho)],
    show=[identity, variation, is_a_law, is_an_average, small_weights, small_norms],
    model={**_ONE_WAVE, sigma: Lambda(z, indicator(z >= 0))},
)

# The range splits at 0 and at t, so each order of those and its ends is a case.
_CASES = [
    ForAll(f"{where}, the steps select the thresholds from 0 to t", wave_as_steps(a, t, theta), given=given)
    for where, given in {
        "For 0 < t < a": [t > 0, t < a],
        "For −a < t < 0": [t > -a, t < 0],
        "At t = 0": [Eq(t, 0)],
        "At t = a": [Eq(t, a), a > 0],
        "At t = −a": [Eq(t, -a), a > 0],
    }.items()
]
_SINE = Lambda(s, sin(s + theta))

steps: list[Step] = [
    *_CASES,
    mixture := Have("So a centred wave is a mixture of centred steps", identity, by=_CASES),
    slope := ForAll("Their weight is differentiable", has_derivative(_SINE, z, cos(z + theta))),
    at_most_one := ForAll("It is at most 1 in size", Abs(sin(s + theta)) <= 1),
    estimate := bounded.LENGTH_TIMES_BOUND.at(
        {bounded.g: _SINE, bounded.slope: Lambda(s, cos(s + theta)), bounded.low: -a, bounded.high: a, bounded.m: 1},
        every=[a, theta],
    ),
    Have("So the mixture has a variation of at most 2a", variation, by=[estimate(a, theta), slope, at_most_one]),
    within := ForAll(
        "On the ball, a wave's argument stays within a = R‖ξ‖", Abs(inner(xi, x)) <= R * norm(xi), given=[in_the_ball]
    ),
    each_wave := Have(
        "So there the identity holds for every wave of f",
        Every([x, xi], wave_as_steps(R * norm(xi), inner(xi, x), Theta(xi)), when=[in_the_ball]),
        by=[within, mixture(R * norm(xi), inner(xi, x), Theta(xi))],
    ),
    Have("Integrating over ξ gives f − f(0)", is_an_average, by=[each_wave, inversion(x)]),
    share := ForAll("The thresholds of one frequency fill a length 2R‖ξ‖", Eq(over_thresholds(1), 2 * R * norm(xi))),
    Have("So the whole mass is 1", is_a_law, by=[share, seminorm]),
    supremum := analysis.SUPREMUM.at({"q": sigma, "a": 1}),
    infimum := analysis.INFIMUM.at({"q": sigma, "a": 0}),
    between := Have(
        "A sigmoid lies between 0 and 1",
        Every(z, And(sigma(z) >= 0, sigma(z) <= 1)),
        by=[supremum, infimum, sigmoid(sigma)],
    ),
    pointwise := Have(
        "So a centred neuron is at most M at every point",
        Every([u, v, b, x], neuron**2 <= OUTER_BOUND**2, when=[Abs(u) <= OUTER_BOUND]),
        by=[between(b), between(inner(v, x) + b)],
    ),
    measurable := bounded.MONOTONE_IS_MEASURABLE.at(
        {bounded.g: sigma, "P": rho, bounded.m: 1, bounded.v: v, bounded.b: b}, every=[v, b]
    ),
    moments := Have(
        "Its activation is square integrable",
        Every([v, b], And(*(integrable(sigma(inner(v, x) + b) ** power, x, rho) for power in (1, 2)))),
        by=[measurable, between, sigmoid(sigma), probability(rho)],
    ),
    Have("So its norm is at most M", small_norms, by=[pointwise, moments(v, b), probability(rho)]),
]


def _beyond() -> Iterator[Instance]:
    """The phase 1, with a = 2 and t = 3."""
    yield {a: 2, t: 3, theta: 1}


false_variants: list[Step | Theorem] = [
    ForEach("The identity holds beyond a", wave_as_steps(a, t, theta), _beyond),
    ForAll(
        "Any ball of radius R will do: there too, f = ⟨ξ, x⟩ is at most M like every average of neurons",
        Abs(inner(xi, x)) <= OUTER_BOUND.subs(B, norm(xi)),
        given=[norm(x - centre) <= R],
    ),
    ForAll(
        "For a = ½ and θ = π/2, the variation is at most 9/10 of that bound",
        10 * total_weight <= 9 * length,
        given=[Eq(a, S.Half), Eq(theta, pi / 2)],
    ),
    Theorem(
        [inversion, seminorm, probability(rho)],
        small_norms,
        title="The norm is at most M for any activation",
        model={**_ONE_WAVE, sigma: Lambda(z, z)},
    ),
]

# The float code, and its checks.

delta = Symbol("delta", positive=True)
mean, sigma_z, sigma_left, sigma_right = symbols("mean sigma_z sigma_left sigma_right", real=True)

SHARPNESS = 1e6
RADIUS = 1.5


def draw_neurons(
    measure: FourierMeasure, radius: float, n: int, rng: np.random.Generator, *, sharpness: float = SHARPNESS
) -> Neurons:
    """n independent neurons with |u| ≤ M whose centred mean is f − f(0) on the ball of that radius about the origin.

    That is exact for the unit step. Another sigmoid σ imitates the step by growing its argument by K = `sharpness`
    over one radius, which moves the mean by at most 2M·(δ + 1 − σ(Kδ) + σ(−Kδ)) for every δ > 0.
    """
    positive("the radius", radius)
    positive("the sharpness", sharpness)
    waves = measure.draw(rng, int(counting("n", n)))
    thresholds = rng.uniform(-1, 1, waves.phases.shape)
    outer_weights = -2 * radius * measure.seminorm * np.sin(waves.frequencies * radius * thresholds + waves.phases)
    return Neurons(outer_weights, sharpness / radius * waves.directions, -sharpness * thresholds)


def _neurons_give_target(target: Target, draws: int, resolution: float) -> Expectation:
    def values(rng: np.random.Generator, count: int) -> Floats:
        """A drawn neuron with the unit step, at one point of the ball of radius 3/2."""
        measure, point = target.measure(), target.points(POSITION)
        sizes = (len(range(count)[block]) for block in row_blocks(count, point.size))
        drawn = (draw_neurons(measure, RADIUS, size, rng) for size in sizes)
        return np.concatenate([centred_values(neurons, threshold, point).ravel() for neurons in drawn])

    ceiling = float(OUTER_BOUND.subs({R: RADIUS, B: target.ceiling}))
    return Expectation(
        f"The neurons drawn for {target.name} average to f − f(0)",
        Eq(mean, target.formula - target.formula.subs(t, 0)),
        mean=mean,
        draw=values,
        between=(-ceiling, ceiling),
        draws=draws,
        resolution=resolution,
        where=lambda: {t: POSITION},
    )


def _float_sizes(rng: np.random.Generator) -> Instance:
    """The length ‖v‖ of the inner weights of five neurons, for a radius and a sharpness from 1/8 to 8."""
    radius, sharpness = 2 ** rng.uniform(-3, 3, 2)
    neurons = draw_neurons(COSINES.measure(), radius, 5, rng, sharpness=sharpness)
    length = Rational(sharpness) / Rational(radius)
    return {
        computed: np.linalg.norm(neurons.inner_weights, axis=1),
        exact: length,
        allowance: rounding_error(8) * length,
    }


def _partial_averages(rng: np.random.Generator) -> Iterator[Series]:
    wave, positions = plane_wave(1), np.linspace(-RADIUS, RADIUS, 151)
    yield Series("f − f(0)", positions, wave.values(positions) - wave.values(0), "bound")
    for count in (50, 5000):
        values = centred_values(draw_neurons(wave.measure(), RADIUS, count, rng), threshold, wave.points(positions))
        yield Series(f"{count:,} steps", positions, values.mean(axis=0))


claim = Claim(
    id="barron-dictionary",
    title="On a ball about the origin, f − f(0) is in the closed convex hull of bounded neurons",
    source=peyre("16.3.3"),
    uses=["barron-seminorm", "mean-field"],
    statement=r"""For $|t| \le a$,
        $$\cos(t + \theta) - \cos\theta = -\int_{-a}^{a} \sin(s + \theta)\,(1_{t \ge s} - 1_{0 \ge s})\,ds,$$
        a mixture of centred steps of total variation at most $2a$. Let $f$ be the continuous function that Fourier
        inversion gives at every point, with $0 < \|f\|_B < \infty$, and let $M = 2R\|f\|_B$. On the ball of radius $R$
        about the origin, $f - f(0)$ is an average of centred steps with outer weights $|u| \le M$. So for any sigmoid
        and any law $\rho$ on that ball, it lies in the closed convex hull in $L^2(\rho)$ of the centred neurons with
        $|u| \le M$, each of which has norm at most $M$.""",
    argument=r"""Write $f$ as a superposition of waves with amplitudes $F = |\hat f|$ and phases $\Theta$, and apply the
        identity to each, with $t = \langle \xi, x \rangle$ and $a = R\|\xi\|$. The measure $dF(\xi)\,ds/M$ on
        $|s| \le R\|\xi\|$ has mass 1, and under it the step with outer weight $-M \sin(s + \Theta(\xi))$ has mean
        $f - f(0)$. A sharpened sigmoid is close to the step outside a window about the threshold. The threshold is
        uniform, so it seldom falls in that window, even if $\rho$ has atoms.""",
    theorem=theorem,
    steps=steps,
    left_out=[
        "That f − f(0) lies in the closed convex hull of the sigmoid's neurons. It is derived to be an average of "
        "steps at each point of the ball, but not that sharpened sigmoids approach the steps on average, nor that "
        "such an average is a limit in L²(ρ) of finite ones."
    ],
    checks=[
        ForAll(
            "Outside a window of half-width δ, a sigmoid σ(Kz) differs from the step by no more than its tails",
            Abs(sigma_z - indicator(z >= 0)) <= indicator(Abs(z) < delta) + 1 - sigma_right + sigma_left,
            given=[
                *(And(value >= 0, value <= 1) for value in (sigma_z, sigma_left, sigma_right)),
                Implies(z >= delta, sigma_z >= sigma_right),
                Implies(z <= -delta, sigma_z <= sigma_left),
            ],
        ),
        ForAll(
            "A uniform threshold in [−1, 1] falls in that window with probability at most δ",
            (Min(z + delta, 1) - Max(z - delta, -1)) / 2 <= delta,
        ),
        _neurons_give_target(COSINES, draws=400_000, resolution=0.04),
        _neurons_give_target(gaussian(2), draws=400_000, resolution=0.015),
        _neurons_give_target(gaussian(100), draws=200_000, resolution=0.08),
        ForRandom(
            "The float code makes each neuron as sharp as it is asked to",
            WITHIN_ALLOWANCE,
            cases=generators(),
            measure=_float_sizes,
            count=10,
        ),
    ],
    false_variants=false_variants,
    figures=[
        Figure(
            "A wave as an average of steps",
            _partial_averages,
            x_label="x",
            y_label="value",
            caption="Averages of drawn steps close in on cos(2x + 1) − cos 1 over the ball of radius 3/2.",
        )
    ],
    benchmark=Benchmark(
        "10,000 neurons for the Gaussian in dimension 100",
        draw_neurons,
        lambda rng: (gaussian(100).measure(), 1, 10_000, rng),
    ),
)
