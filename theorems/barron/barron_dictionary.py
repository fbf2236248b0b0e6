"""On a ball about the origin, f − f(0) is an average of centred neurons of size at most M = 2R‖f‖_B."""

from collections.abc import Iterator

import numpy as np
from sympy import (
    Abs,
    And,
    Eq,
    Expr,
    Implies,
    Integral,
    Max,
    Min,
    Piecewise,
    Rational,
    cos,
    piecewise_fold,
    sin,
    symbols,
)
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Cited,
    Claim,
    Expectation,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Series,
    inner,
    norm,
    vectors,
)
from theorems.approximation.saturation import threshold
from theorems.barron.mean_field import Neurons, centred_values
from theorems.barron.measures import FourierMeasure
from theorems.barron.targets import COSINES, POSITION, Target, gaussian, plane_wave, t
from theorems.network.activations import Floats
from theorems.network.arguments import counting, positive
from theorems.network.blocks import row_blocks
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["draw_neurons"]

a, r, delta, R, B, F = symbols("a r delta R B F", positive=True)
s, theta, u, z, mean = symbols("s theta u z mean", real=True)
sigma_z, sigma_b, sigma_left, sigma_right = symbols("sigma_z sigma_b sigma_left sigma_right", real=True)
xi, x, centre = vectors("xi x c")

OUTER_BOUND = 2 * R * B

SHARPNESS = 1e6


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


def _indicator(condition: Boolean) -> Expr:
    return Piecewise((1, condition), (0, True), evaluate=True)


CENTRED_STEP = _indicator(t >= s) - _indicator(s <= 0)
CENTRED_WAVE = cos(t + theta) - cos(theta)
WAVE_AS_STEPS = Eq(CENTRED_WAVE, -Integral(piecewise_fold(sin(s + theta) * CENTRED_STEP), (s, -a, a)))
OUTER_WEIGHT = -OUTER_BOUND * sin(s + theta)
RADIUS = 1.5


def _inside() -> Iterator[Instance]:
    """The phase 1, with a = 2 and t = −2 or 1."""
    return ({a: 2, t: position, theta: 1} for position in (-2, 1))


def _beyond() -> Iterator[Instance]:
    """The phase 1, with a = 2 and t = 3."""
    yield {a: 2, t: 3, theta: 1}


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
        a mixture of centred steps of total variation at most $2a$. So for any sigmoid and any law $\rho$ on the ball
        of radius $R$ about the origin, $f - f(0)$ lies in the closed convex hull in $L^2(\rho)$ of the centred
        neurons with $|u| \le M = 2R\|f\|_B$, each of which has norm at most $M$.""",
    argument=r"""Write $f$ as a superposition of waves with amplitudes $F = |\hat f(\xi)|$, and apply the identity to
        each, with $t = \langle \xi, x \rangle$ and $a = Rr$ for $r = \|\xi\|$. Draw $\xi$ with density $rF/B$, where
        $B = \|f\|_B$, then $s$ uniformly from $[-a, a]$: the step with outer weight $-M \sin(s + \theta)$ has mean
        $f - f(0)$. A sharpened sigmoid is close to the step outside a window about the threshold. The threshold is
        uniform, so it seldom falls in that window, even if $\rho$ has atoms.""",
    steps=[
        Cited("Fourier inversion, and Fubini's theorem"),
        ForAll(
            "On the ball, a wave's argument stays within a = R‖ξ‖",
            Abs(inner(xi, x)) <= R * norm(xi),
            given=[norm(x) <= R],
        ),
        ForAll(
            "There, a centred step on [−a, a] selects the thresholds from 0 to t, with the sign of t",
            Eq(_indicator(Abs(s) <= a) * CENTRED_STEP, _indicator((s > 0) & (s <= t)) - _indicator((s > t) & (s <= 0))),
            given=[Abs(t) <= a],
        ),
        ForAll("The integral over those is the centred wave", Eq(CENTRED_WAVE, -Integral(sin(s + theta), (s, 0, t)))),
        ForEach("The identity as a whole holds on either side of 0", WAVE_AS_STEPS, _inside),
        ForAll(
            "The density of the draw times the outer weight is the weight in that mixture",
            Eq((r * F / B) / Integral(1, (s, -R * r, R * r)) * OUTER_WEIGHT, -F * sin(s + theta)),
        ),
        ForAll("The outer weight is at most M, as the variation is at most 2a", Abs(OUTER_WEIGHT) <= OUTER_BOUND),
        ForAll(
            "A centred neuron is at most M at every point, and so in norm",
            Abs(u * (sigma_z - sigma_b)) <= OUTER_BOUND,
            given=[Abs(u) <= OUTER_BOUND, sigma_z >= 0, sigma_z <= 1, sigma_b >= 0, sigma_b <= 1],
        ),
        ForAll(
            "Outside a window of half-width δ, a sigmoid σ(Kz) differs from the step by no more than its tails",
            Abs(sigma_z - _indicator(z >= 0)) <= _indicator(Abs(z) < delta) + 1 - sigma_right + sigma_left,
            given=[
                *(And(sigma >= 0, sigma <= 1) for sigma in (sigma_z, sigma_left, sigma_right)),
                Implies(z >= delta, sigma_z >= sigma_right),
                Implies(z <= -delta, sigma_z <= sigma_left),
            ],
        ),
        ForAll(
            "A uniform threshold in [−1, 1] falls in that window with probability at most δ",
            (Min(z + delta, 1) - Max(z - delta, -1)) / 2 <= delta,
        ),
        Cited("The mean of a bounded random vector of a Hilbert space lies in the closed convex hull of its values"),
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
    false_variants=[
        ForEach("The identity holds beyond a", WAVE_AS_STEPS, _beyond),
        ForAll(
            "Any ball of radius R will do: there too, f = ⟨ξ, x⟩ is at most M like every average of neurons",
            Abs(inner(xi, x)) <= OUTER_BOUND.subs(B, norm(xi)),
            given=[norm(x - centre) <= R],
        ),
    ],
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
