"""The checks of the float code that builds approximating networks, and its figure."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from sympy import Eq, Rational, ceiling, symbols

from theorems import Benchmark, Figure, ForEach, ForRandom, Series
from theorems.approximation.construction import Target, cosine_approximation, replace_cosines, universal_network
from theorems.approximation.interpolants import relu_interpolant
from theorems.approximation.saturation import SIGMOIDS
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.steps import Instance, Step

t, error, curvature = symbols("t error f''", real=True)
h, epsilon = symbols("h epsilon", positive=True)

# Cauchy's remainder at a + t, where f″ is taken at some point of the piece [a, a + h].
REMAINDER = curvature * t * (t - h) / 2

_TARGETS: dict[str, tuple[Target, list[float], list[float], float]] = {
    "|x − 1|": (lambda p: np.abs(p[:, 0] - 1), [-1], [2], 0.1),
    "1 − |x|": (lambda p: 1 - np.abs(p[:, 0]), [-1], [1], 0.1),
    "a bump that the first samples miss": (lambda p: np.maximum(1 - 8 * np.abs(p[:, 0] - 0.25), 0), [0], [1], 0.3),
    "max(x₁, x₂)": (lambda p: p.max(axis=1), [0, -1], [1, 1], 0.4),
    "(x₁x₂, x₁ − x₂)": (lambda p: np.column_stack([p.prod(axis=1), p[:, 0] - p[:, 1]]), [0, 0], [1, 1], 0.4),
}


def _cosines_of_a_cosine(rng: np.random.Generator) -> Instance:
    """The sum built for 1 + Π cos(πk·x) on a random box, with two outputs, against what the fading keeps of it."""
    inputs, degree = rng.integers(1, 3), int(rng.integers(1, 5))
    low, sides, frequencies = (
        rng.integers(-2, 3, inputs),
        rng.integers(1, 4, inputs),
        rng.integers(0, 2 * degree + 1, inputs),
    )

    def wave(points: Floats) -> Floats:
        return np.outer(np.cos(np.pi * frequencies * (points - low) / sides).prod(axis=1), [1, -0.5])

    points = low + sides * rng.random((3, inputs))
    built = cosine_approximation(lambda points: 1 + wave(points), low, low + sides, degree)
    kept = np.interp(frequencies, [degree, 2 * degree], [1, 0]).prod()
    # Each amplitude is a mean of samples below 2, whose angles are below 256 and take a few roundings.
    return {
        computed: built(points),
        exact: 1 + kept * wave(points),
        allowance: (built.neurons + 2) * rounding_error(4096),
    }


def _random_cosines(rng: np.random.Generator) -> ShallowNetwork:
    """Three cosines with two inputs and two outputs."""
    frequencies, phases, amplitudes, offset = (rng.uniform(-1, 1, shape) for shape in ((3, 2), 3, (3, 2), 2))
    return ShallowNetwork(frequencies, phases, amplitudes, offset, np.cos)


def _staircases_for_cosines(case: tuple[np.random.Generator, str]) -> Instance:
    """The greatest error at 100 points of a random box, for three random cosines with two inputs and two outputs."""
    rng, name = case
    cosines, low, allowed = _random_cosines(rng), rng.uniform(-3, 3, 2), rng.uniform(0.01, 0.05)
    high = low + rng.uniform(0.5, 2, 2)
    built, points = replace_cosines(cosines, low, high, allowed, SIGMOIDS[name]), rng.uniform(low, high, (100, 2))
    return {error: np.abs(built(points) - cosines(points)).max(), epsilon: allowed}


def _budgets() -> Iterator[Instance]:
    """The number of logistic neurons for cos x − 4 cos 4x on [0, 1], and the last of them, at four errors ε."""
    cosines = ShallowNetwork([[1], [4]], [0, 0], [1, -4], 0, np.cos)
    for allowed in (Rational(1, 2), Rational(1, 8), Rational(3, 128), Rational(5, 256)):
        built = replace_cosines(cosines, 0, 1, float(allowed))
        # The least n₁ + n₂ with 1/n₁ + 4·4/n₂ = ε/3 has n₂ = 4n₁. The logistic tails are 2/(1 + exp(Kh)).
        steps = ceiling(15 / allowed)
        reach = next(2**power for power in range(9) if 2 * 5 * 2 / (1 + np.exp(2**power)) <= allowed / 3)
        last = Fraction(built.inner_weights[-1, 0]), Fraction(built.biases[-1])
        yield {computed: [built.neurons, *last], exact: [5 * steps, reach * 4 * steps, -reach * 4 * steps]}


def _degrees() -> Iterator[Instance]:
    """The sizes for cos πkx on [−1, 0], whose first stage errs by the share of it that fades, for k = 1 and 3."""
    for frequency, allowed, degree in [(1, 0.1, 1), (3, 1.1, 2), (3, 0.9, 4)]:
        wave = ShallowNetwork([[np.pi * frequency]], [0], [1], 0, np.cos)
        cosines = cosine_approximation(wave, -1, 0, degree)
        yield {
            computed: [cosines.neurons, universal_network(wave, -1, 0, allowed).neurons],
            exact: [2 * degree - 1, replace_cosines(cosines, -1, 0, allowed / 2).neurons],
        }


def _reached(case: tuple[str, str]) -> Instance:
    """The greatest error of the built network at 300 fixed points of the box, with one or two inputs and outputs."""
    target, name = case
    function, low, high, allowed = _TARGETS[target]
    fractions = np.outer(np.arange(300), np.sqrt([2, 3][: len(low)])) % 1
    points = np.asarray(low + np.subtract(high, low) * fractions, dtype=np.float64)
    built = universal_network(function, low, high, allowed, SIGMOIDS[name])
    return {error: np.abs(built(points) - np.asarray(function(points))).max(), epsilon: allowed}


def _interpolated(rng: np.random.Generator) -> Instance:
    """The interpolant of (s², 1 − 3s²) on uneven dyadic knots, a quarter and half way along each piece."""
    widths = 2.0 ** rng.integers(-3, 2, rng.integers(1, 6))
    knots = np.append(0, widths.cumsum()) - 2
    fractions = np.array([[0.25], [0.5]])
    points = (knots[:-1] + fractions * widths).reshape(-1, 1)
    built = relu_interpolant(knots, np.column_stack([knots**2, 1 - 3 * knots**2]))
    return {
        error: np.hstack([points**2, 1 - 3 * points**2]) - built(points),
        curvature: [2, -6],
        t: (fractions * widths).reshape(-1, 1),
        h: np.tile(widths, 2)[:, None],
    }


def _two_stages(_: np.random.Generator) -> Iterator[Series]:
    function, low, high, _allowed = _TARGETS["|x − 1|"]
    points = np.linspace(low, high, 400)
    cosines = cosine_approximation(function, low, high, 2)
    built = replace_cosines(cosines, low, high, 0.8, SIGMOIDS["threshold"])
    yield Series("f(x) = |x − 1|", points[:, 0], function(points), "bound")
    yield Series(f"{cosines.neurons} cosines", points[:, 0], cosines(points))
    yield Series(f"{built.neurons} threshold neurons", points[:, 0], built(points))


CHECKS: list[Step] = [
    ForRandom(
        "The built ReLU interpolant of a parabola errs by exactly that remainder",
        Eq(error, REMAINDER),
        cases=generators(),
        measure=_interpolated,
        count=10,
    ),
    ForRandom(
        "The first stage keeps low frequencies and fades the others",
        WITHIN_ALLOWANCE,
        cases=generators(),
        measure=_cosines_of_a_cosine,
        count=25,
    ),
    ForEach("The second stage spends its error as the argument does", Eq(computed, exact), _budgets),
    ForRandom(
        "It stays within that error for every kind of sigmoid",
        error <= epsilon,
        cases=st.tuples(generators(), st.sampled_from(list(SIGMOIDS))),
        measure=_staircases_for_cosines,
        count=15,
    ),
    ForEach("The degree doubles until the first stage is within ε/2", Eq(computed, exact), _degrees),
    ForRandom(
        "Both stages together reach ε, with a discontinuous sigmoid, several inputs and several outputs too",
        error <= epsilon,
        cases=st.tuples(st.sampled_from(list(_TARGETS)), st.sampled_from(list(SIGMOIDS))),
        measure=_reached,
        examples=[(target, "threshold") for target in _TARGETS],
        count=6,
    ),
]

FIGURES = [
    Figure(
        "Cosines, then staircases",
        _two_stages,
        x_label="x",
        y_label="value",
        caption="A few cosines follow the function, and a staircase of discontinuous neurons replaces each cosine.",
    )
]

BENCHMARK = Benchmark(
    "A network within 0.1 of max(x₁, x₂)", universal_network, lambda _: (*_TARGETS["max(x₁, x₂)"][:3], 0.1)
)
