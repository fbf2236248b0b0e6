"""A sigmoid network for a function on a ball about the origin, by the constructions of Barron's theorem."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from checks.applying.approximation.figures import ball_plots
from checks.applying.approximation.fitted import Fitted
from checks.applying.functions.arguments import (
    Progress,
    function_of,
    no_progress,
    number_of,
    require_among,
    require_positive,
)
from checks.applying.functions.domains import checked_domain
from checks.applying.functions.floats import values_at
from checks.applying.seminorm.analysis import Analysis, analyse
from checks.errors import BadInput
from checks.formats.formulas import Function
from checks.formats.typesetting import typeset
from checks.results.functions import Approximation, OnBall
from checks.results.verification import Evidence
from theorems.barron.barron_theorem import barron_bound, barron_network
from theorems.barron.measures import FourierMeasure, Waves, directions_and_lengths
from theorems.frank_wolfe.greedy_network import greedy_bound, greedy_network
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats

MOST_NEURONS = 100_000
MOST_WEIGHTS = 5_000_000
FRESH_POINTS = 16_384

_TRAINING_POINTS = 2048
_DICTIONARY = 4096
_DRAWS = 4
_SIZES_PLOTTED = 5
# A sigmoid this soft, per radius, fits better than a step. Its bias shows in the distance that the bound includes.
_GREEDY_SHARPNESS = 16


@dataclass(frozen=True)
class _Problem:
    measure: FourierMeasure
    radius: float
    points: Floats
    values: Floats
    rng: np.random.Generator

    def error(self, network: ShallowNetwork) -> float:
        return _root_mean_square(network(self.points) - self.values)

    def levelled(self, network: ShallowNetwork) -> ShallowNetwork:
        """The theorem leaves the constant free, so it is fitted."""
        return replace(network, offset=network.offset + np.mean(self.values - network(self.points)))


# From a number of neurons to a network and the theorem's bound.
_Builder = Callable[[int], tuple[ShallowNetwork, float]]


def _sampling(problem: _Problem) -> _Builder:
    def build(n: int) -> tuple[ShallowNetwork, float]:
        # The bound holds on average over draws, so the best of a few is kept.
        draws = (
            problem.levelled(barron_network(problem.measure, problem.radius, n, problem.rng)) for _ in range(_DRAWS)
        )
        return min(draws, key=problem.error), float(barron_bound(problem.measure.seminorm, problem.radius, n))

    return build


def _frank_wolfe(problem: _Problem) -> _Builder:
    dictionary = barron_network(problem.measure, problem.radius, _DICTIONARY, problem.rng, sharpness=_GREEDY_SHARPNESS)
    largest_norm, distance = 2 * problem.radius * problem.measure.seminorm, problem.error(dictionary)

    def build(n: int) -> tuple[ShallowNetwork, float]:
        network = greedy_network(dictionary, problem.points, problem.values, n)
        return problem.levelled(network), float(greedy_bound(largest_norm, n, distance))

    return build


_METHODS = {"sampling": _sampling, "frank-wolfe": _frank_wolfe}
_BOUNDS = {
    "sampling": "The bound is Barron's, M/√n with M = 2R‖f‖_B.",
    "frank-wolfe": "The bound is √(δ² + 16M²/(n + 2)) after n steps, with M = 2R‖f‖_B and δ the dictionary's error.",
}


def approximate_on_ball(
    formula: str,
    radius: float,
    neurons: int,
    *,
    method: str = "sampling",
    seed: int = 0,
    progress: Progress = no_progress,
) -> Fitted:
    """A sigmoid network of at most so many neurons, by "sampling" or "frank-wolfe", with its L² error on the ball.

    Sampling needs the function's Fourier measure. Frank–Wolfe does without, and then has no bound.
    """
    require_among("the method", method, _METHODS)
    require_positive("the radius", radius)
    function = function_of(formula)
    dimension, rng = len(function.variables), np.random.default_rng(seed)
    most = min(MOST_NEURONS, MOST_WEIGHTS // dimension)
    if not 1 <= neurons <= most:
        raise BadInput(f"the number of neurons must be from 1 to {most:,}, not {neurons}")
    reach = number_of("the radius", radius)
    checked_domain(function, -reach, reach)
    points, fresh = (_in_ball(count, dimension, radius, rng) for count in (_TRAINING_POINTS, FRESH_POINTS))
    values, truth = values_at(function, points), values_at(function, fresh)
    analysis = _analysis(function, progress)
    if analysis.measure is None and method == "sampling":
        raise BadInput(f"sampling needs the function's Fourier measure; frank-wolfe does not. {analysis.reason}")
    build = _METHODS[method](_Problem(_measure(function, analysis, radius, values), radius, points, values, rng))
    sizes = np.unique(np.geomspace(1, neurons, _SIZES_PLOTTED).round().astype(int)).tolist()
    errors, bounds = [], []
    for size in sizes:
        progress(size, neurons)
        network, bound = build(size)
        errors.append(_root_mean_square(network(fresh) - truth))
        bounds.append(bound if analysis.measure else None)
    constant_error = _root_mean_square(truth - truth.mean())
    ball = OnBall(
        radius=radius,
        method=method,
        seed=seed,
        points=len(fresh),
        constant_error=constant_error,
        barron_norm=analysis.value,
    )
    result = Approximation(
        formula=function.text,
        function=typeset(function.expression),
        dimension=dimension,
        activation="sigmoid",
        neurons=network.neurons,
        error_bound=bounds[-1],
        measured_error=errors[-1],
        evidence=Evidence.TESTED,
        reason=_reason(method, analysis),
        ball=ball,
        plots=ball_plots(function, network, ball, sizes, errors, bounds),
    )
    return Fitted(network, result)


def _analysis(function: Function, progress: Progress) -> Analysis:
    try:
        return analyse(function, progress)
    except BadInput as error:
        return Analysis(None, None, f"Beyond the ball, {error}.")


def _measure(function: Function, analysis: Analysis, radius: float, values: Floats) -> FourierMeasure:
    """The function's measure or, for want of it, one that draws steps of either sign in every direction."""
    dimension = len(function.variables)
    at_origin = float(values_at(function, np.zeros((1, dimension)))[0])

    def draw_steps(rng: np.random.Generator, n: int) -> Waves:
        directions, _ = directions_and_lengths(rng.standard_normal((n, dimension)))
        return Waves(directions, np.zeros(n), rng.choice([-np.pi / 2, np.pi / 2], n))

    seminorm = float(analysis.measure.seminorm) if analysis.measure else np.sqrt(dimension) * np.ptp(values) / radius
    if not radius * seminorm < 1e150:
        raise BadInput("the weights of a network for this function would overflow float64")
    return FourierMeasure(seminorm, at_origin, analysis.measure.draw if analysis.measure and seminorm else draw_steps)


def _reason(method: str, analysis: Analysis) -> str:
    if analysis.measure is None:
        return f"The theorem gives no bound without a finite seminorm. {analysis.reason}"
    return _BOUNDS[method] + ("" if analysis.value else " An upper bound stands for the seminorm, which is undecided.")


def _in_ball(count: int, dimension: int, radius: float, rng: np.random.Generator) -> Floats:
    """Uniform points, as rows."""
    points = rng.standard_normal((count, dimension))
    points *= (radius * rng.random(count) ** (1 / dimension) / np.linalg.norm(points, axis=1))[:, None]
    return points


def _root_mean_square(values: Floats) -> float:
    return float(np.hypot.reduce(np.abs(values)) / np.sqrt(len(values)))
