"""Barron's theorem: n sigmoid neurons and a constant come within 2R‖f‖_B/√n of f, in any dimension."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Abs, Add, And, Eq, Expr, Function, Integral, Rational, Sum, cos, sin, sqrt, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Agrees,
    Apply,
    Benchmark,
    Claim,
    Every,
    Exists,
    Expectation,
    Figure,
    ForAll,
    ForRandom,
    Have,
    Obtain,
    Series,
    Some,
    Theorem,
    norm,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.approximation.saturation import SIGMOIDS, Sigmoid, threshold
from theorems.barron import sampling_variance as sampling
from theorems.barron.barron_dictionary import OUTER_BOUND, SHARPNESS, B, R, draw_neurons
from theorems.barron.mean_field import centred_values, empirical_neurons, mean_field
from theorems.barron.measures import FourierMeasure
from theorems.barron.sampling_variance import SAMPLING_ERROR, G, M, Q, drawn, epsilon, i, n, phi, u, w
from theorems.barron.targets import CONSTANT, COSINES, gaussian, plane_wave, t
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.network.arguments import counting, nonnegative, positive
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["barron_bound", "barron_network"]

# The target, the constant function 1 and the units σ(⟨v, ·⟩ + b) are vectors of L²(ρ).
f, one = vectors("f one")
unit = vector_functions("sigma")  # Of the neuron with the parameter ω.
unit_at_origin = Function("sigma_0")  # That is σ(b).
f_0, c_0 = symbols("f_0 c_0", real=True)
outcome, good = sampling.s, sampling.good

BOUND = OUTER_BOUND / sqrt(n)


def _over_the_draw(quantity: Expr, draw: Expr = good) -> Expr:
    """The sum over the n parameters ω that are drawn."""
    return Sum(quantity.subs(w, drawn(i, draw)), (i, 1, n))


def network(constant: Expr, draw: Expr) -> Expr:
    """With the n neurons of that draw, and the outer weights u/n."""
    return constant * one + _over_the_draw(u(w) * unit(w), draw) / n


centred_neuron = u(w) * (unit(w) - unit_at_origin(w) * one)
is_centred = Every(w, Eq(phi(w), centred_neuron))
near_the_hull = norm(sampling.g - (f - f_0 * one)) <= epsilon
SAMPLED = [Eq(M, OUTER_BOUND), is_centred, sampling.bounded_weights, *sampling.INDEPENDENT_DRAWS]


def some_network(error: Expr, weights: Expr = M) -> Boolean:
    is_close = norm(network(c_0, outcome) - f) <= error
    return Some([c_0, outcome], And(is_close, sampling.outer_weights(outcome) <= weights))


_TWO_COINS = {**sampling.TWO_COINS, R: Rational(1, 2), B: 1, one: unit_vector(2), unit_at_origin: 0}
_TWO_COINS |= {unit: _TWO_COINS[phi], f: unit_vector(2), f_0: 1, epsilon: Rational(1, 10)}

theorem = Theorem(assume=[*SAMPLED, near_the_hull], show=some_network(BOUND + epsilon), model=_TWO_COINS)

built, sample, average = vectors("built sample average")
offset = f_0 - _over_the_draw(u(w) * unit_at_origin(w)) / n

steps: list[Step] = [
    sampled := Apply("Sample n neurons from the average g", "sampling-variance"),
    chosen := Obtain(
        "Some draw does at least as well as the mean, and its outer weights sum to at most M",
        Some(
            good,
            And(norm(sampling.g_n(good) - sampling.g) ** 2 <= sampling.variance, sampling.outer_weights(good) <= M),
        ),
        by=[sampling.some_draw],
    ),
    close := Have(
        "Its mean is within M/√n of g",
        norm(sampling.g_n(good) - sampling.g) <= BOUND,
        by=[chosen, sampling.small_error, Eq(M, OUTER_BOUND)],
    ),
    summed := Have(
        "Each of its neurons is centred",
        Eq(_over_the_draw(phi(w)), _over_the_draw(centred_neuron)),
        by=[is_centred],
    ),
    collected := Have(
        "With f(0) added, and the centring terms collected in c₀, it is a network",
        Eq(network(offset, good), f_0 * one + sampling.g_n(good)),
        by=[summed],
    ),
    triangle := Have(
        "The errors of the sample and of the average add up",
        Every(
            [built, sample, average],
            norm(built - f) <= norm(sample - average) + norm(average - (f - f_0 * one)),
            when=[Eq(built, f_0 * one + sample)],
        ),
        by=[Eq(M, OUTER_BOUND)],
    ),
    near := Have(
        "So the network is within M/√n + ε of f",
        norm(network(offset, good) - f) <= BOUND + epsilon,
        by=[triangle(network(offset, good), sampling.g_n(good), sampling.g), collected, close, near_the_hull],
    ),
    Have("So it has both properties", some_network(BOUND + epsilon), witness=[offset, good], by=[near, chosen]),
]

# The float code, and its checks.

c, s, outer_weight, activation = symbols("c s u sigma", real=True)
error, chance, outer_sum, asked = symbols("error chance outer_sum asked", real=True)


def barron_bound(seminorm: ArrayLike, radius: ArrayLike, n: ArrayLike) -> Floats:
    """M/√n with M = 2R‖f‖_B: the L² error that n neurons can reach on the ball of radius R about the origin."""
    return 2 * positive("the radius", radius) * nonnegative("the seminorm", seminorm) / np.sqrt(counting("n", n))


def barron_network(
    measure: FourierMeasure,
    radius: float,
    n: int,
    rng: np.random.Generator,
    *,
    activation: Sigmoid = ACTIVATIONS["sigmoid"],
    sharpness: float = SHARPNESS,
) -> ShallowNetwork:
    """A random network of n neurons that approximates f on the ball of that radius about the origin.

    The activation is any sigmoid: a nondecreasing function with limits 0 and 1, continuous or not. The outer weights
    sum to at most M in size. Under any law on the ball, the squared error is at most M²/n on average over the draws,
    apart from the bias that `draw_neurons` states for a finite `sharpness`. A single draw can be worse.
    """
    neurons = draw_neurons(measure, radius, n, rng, sharpness=sharpness)
    low, high = np.asarray(activation(np.array([-sharpness, sharpness], dtype=np.float64)))
    if not 0 <= low < high <= 1:
        raise ValueError("the activation must be a sigmoid, which rises from 0 to 1")
    return mean_field(neurons, np.full_like(neurons.biases, 1 / n), activation, measure.at_origin)


# The test case: f = cos(2t + 1) along a line, with ρ uniform on three points of that line in the unit ball.
WAVE = plane_wave(100)
POSITIONS = [-1, Rational(1, 2), 1]
SIZES = {R: 1, B: 2}
ENOUGH_NEURONS = 100


def _over_rho(function: Expr) -> Expr:
    return Add(*(function.subs(t, position) for position in POSITIONS)) / len(POSITIONS)


# A step counts at t when its threshold s, which is uniform in [−2, 2], lies between 0 and 2t.
SECOND_MOMENT = OUTER_BOUND**2 * Abs(Integral(sin(s + 1) ** 2, (s, 0, 2 * t))) / 4
EXACT_ERROR = SAMPLING_ERROR.subs(
    {Q: _over_rho(SECOND_MOMENT), G: _over_rho((WAVE.formula - WAVE.formula.subs(t, 0)) ** 2)}
)
CONSTANT_ERROR = _over_rho((WAVE.formula - c) ** 2)


def _distance(outputs: Floats, values: Floats) -> Floats:
    """In L²(ρ), for a uniform law ρ on the points that the last axis runs over."""
    distances: Floats = np.sqrt(np.mean((outputs - values) ** 2, axis=-1))
    return distances


def _errors_of_pairs(rng: np.random.Generator, count: int) -> ArrayLike:
    """The squared error of two neurons of a built network, for the cosine in dimension 4."""
    wave = plane_wave(4)
    network = barron_network(wave.measure(), 1, 2 * count, rng, activation=threshold)
    values = centred_values(empirical_neurons(network), threshold, wave.points(POSITIONS))
    outputs = network(wave.points(0)) + values.reshape(count, 2, -1).mean(axis=1)
    return _distance(outputs, wave.values(POSITIONS)) ** 2


def _mostly_meets_bound(sigmoid: str) -> Expectation:
    def successes(rng: np.random.Generator, count: int) -> ArrayLike:
        """Whether a network of 100 neurons meets the bound for the cosine in dimension 100."""
        measure, points, values = WAVE.measure(), WAVE.points(POSITIONS), WAVE.values(POSITIONS)
        bound = float(BOUND.subs({n: ENOUGH_NEURONS, **SIZES}))
        networks = (barron_network(measure, 1, ENOUGH_NEURONS, rng, activation=SIGMOIDS[sigmoid]) for _ in range(count))
        return [_distance(network(points), values) <= bound for network in networks]

    return Expectation(
        f"There, most networks built with the {sigmoid} sigmoid meet the bound",
        chance > Rational(1, 2),
        mean=chance,
        draw=successes,
        between=(0, 1),
        draws=200,
        resolution=0.45,
    )


def _float_weights(rng: np.random.Generator) -> Instance:
    """The sum of the sizes of the outer weights, for up to 50 neurons and the cosine in dimension 100."""
    count, radius = int(rng.integers(1, 51)), 2 ** rng.uniform(-3, 3)
    network = barron_network(WAVE.measure(), radius, count, rng)
    return {outer_sum: np.abs(network.outer_weights).sum(), n: network.neurons, asked: count, R: radius, B: SIZES[B]}


def _float_origin(rng: np.random.Generator) -> Instance:
    """Networks of one neuron at the origin, for a Gaussian, a sum of cosines and a constant."""
    targets = [gaussian(2), COSINES, CONSTANT]
    return {
        computed: [barron_network(target.measure(), 1, 1, rng)(target.points([0])).item() for target in targets],
        exact: [target.formula.subs(t, 0) for target in targets],
        # The amplitudes and M sum to less than 16. A cosine is taken to be within 32 roundings, and fewer surround it.
        allowance: 16 * rounding_error(64),
    }


def _gaussian_errors(rng: np.random.Generator) -> Iterator[Series]:
    target, counts, positions = gaussian(100), np.geomspace(16, 65_536, 7).round().astype(int), np.linspace(-2, 2, 9)
    measure, points, values = target.measure(), target.points(positions), target.values(positions)
    networks = (barron_network(measure, 2, count, rng) for count in counts.tolist())
    yield Series("M/√n", counts, barron_bound(measure.seminorm, 2, counts), "bound")
    yield Series("the best constant", counts, np.full(len(counts), values.std()))
    yield Series("a drawn network", counts, [_distance(f(points), values) for f in networks], "points")


claim = Claim(
    id="barron-theorem",
    title="Barron's theorem: n neurons come within M/√n in any dimension",
    source=peyre("16.3.2"),
    uses=["barron-dictionary", "sampling-variance", "mean-field"],
    statement=r"""Let $f$ be continuous, with the Barron seminorm $\|f\|_B$. Let $\sigma$ be any sigmoid, $\rho$ a law
        on the ball of radius $R$ about the origin, and $M = 2R\|f\|_B$. Over constants $c_0$ and networks
        $f_\theta(x) = \sum_{k=1}^n u_k\,\sigma(\langle v_k, x \rangle + b_k)$ with $\sum_k |u_k| \le M$,
        $$\inf \|c_0 + f_\theta - f\|_{L^2(\rho)} \le \frac{M}{\sqrt{n}}.$$""",
    argument=r"""The centred target $f - f(0)$ is within any $\epsilon$ of an average $g$ of centred neurons of size
        at most $M$. Some mean $g_n$ of $n$ neurons sampled from $g$ is within $M/\sqrt{n}$ of $g$. Adding $f(0)$ and
        collecting the centring terms in $c_0$ makes it a network, and $\epsilon$ is arbitrary. The bound is loose,
        so the construction is tested on a case where no constant meets it, and against its exact mean error.""",
    theorem=theorem,
    steps=steps,
    left_out=[
        "That a finite seminorm gives, for every ε, an average of centred neurons with weights and norms of at most M "
        "within ε of f − f(0). The theorem starts from such an average, and from n independent draws of its neurons."
    ],
    checks=[
        Agrees(
            "The float code computes the bound",
            barron_bound,
            BOUND,
            over={B: st.floats(1e-9, 1e9), R: st.floats(1e-9, 1e9), n: st.integers(1, 10**12)},
            within=rounding_error(3) * BOUND,
            count=20,
        ),
        ForRandom(
            "A built network has n neurons, whose outer weights sum to at most M up to rounding",
            # The seminorm passes through two roundings for each of the 100 coordinates, and the sums through 2n more.
            And(Eq(n, asked), outer_sum <= (1 + rounding_error(2 * n + 256)) * OUTER_BOUND),
            cases=generators(),
            measure=_float_weights,
            count=15,
        ),
        ForRandom(
            "Its constant makes it exact at the origin",
            WITHIN_ALLOWANCE,
            cases=generators(),
            measure=_float_origin,
            count=5,
        ),
        Expectation(
            "The mean squared error of built networks is the exact variance over n",
            Eq(error, EXACT_ERROR),
            mean=error,
            draw=_errors_of_pairs,
            between=(0, 36),
            draws=200_000,
            resolution=0.03,
            where=lambda: {n: 2, **SIZES},
        ),
        ForAll(
            "For cos(2t + 1) on three points of the unit ball, every constant violates the bound for 100 neurons",
            CONSTANT_ERROR > BOUND.subs({n: ENOUGH_NEURONS, **SIZES}) ** 2,
        ),
        *map(_mostly_meets_bound, SIGMOIDS),
    ],
    false_variants=[
        Exists(
            "Without c₀, one neuron comes within the bound of 10 + cos t somewhere on the unit ball",
            Abs(outer_weight * activation - (10 + cos(t))) <= BOUND.subs({R: 1, B: 1, n: 1}),
            given=[Abs(outer_weight) <= OUTER_BOUND.subs({R: 1, B: 1}), activation >= 0, activation <= 1, Abs(t) <= 1],
        ),
        ForAll("Sampling reaches M/n", EXACT_ERROR.subs(SIZES) <= (OUTER_BOUND.subs(SIZES) / n) ** 2),
    ],
    not_checked=["No rate of approximation holds for all continuous functions."],
    figures=[
        Figure(
            "Networks for the Gaussian in dimension 100",
            _gaussian_errors,
            x_label="neurons n",
            y_label="L² error",
            caption="The law ρ is uniform on nine points of a diameter of the ball of radius 2. "
            "The bound says more than a constant does only from about 16,000 neurons.",
            log_x=True,
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "10,000 neurons for the Gaussian in dimension 100",
        barron_network,
        lambda rng: (gaussian(100).measure(), 1, 10_000, rng),
    ),
)
