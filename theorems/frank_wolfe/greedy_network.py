"""After k ≥ 1 Frank–Wolfe steps over neurons, the squared error is at most dist² + 16M²/(k+2)."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import And, Eq, Expr, Lambda, Min, Piecewise, Rational, Sum, sqrt, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Agrees,
    Apply,
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Series,
    Theorem,
    inner,
    integrable,
    measures,
    norm,
    probability,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.approximation.saturation import threshold
from theorems.barron.barron_theorem import barron_network
from theorems.barron.mean_field import Neurons, centred_values, empirical_neurons, mean_field
from theorems.barron.targets import gaussian
from theorems.classical.integration import NORM_OF_INTEGRAL
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.exact_runs import SOLVED, STEP_SIZE, LeastSquares, k
from theorems.frank_wolfe.first_variation import Phi, energy, g, phi, w
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats
from theorems.network.arguments import counting, finite, nonnegative
from theorems.perceptrons.integer_networks import small_integers
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rationals, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["greedy_bound", "greedy_network"]

M = symbols("M", positive=True)
a, b = symbols("a b", real=True)
j = symbols("j", integer=True, nonnegative=True)
network, chosen = vector_functions("Phi z")
start, u = vectors("z_start u")
nu = measures("nu")

# ν is any mixture of neurons, so this comes as close as one likes to the distance from g to their hull.
DISTANCE = norm(Phi(nu) - g)
SQUARED_EXCESS, EXCESS = 16 * M**2 / (k + 2), 4 * M / sqrt(k)


def _is_no_better(step: Expr, point: Expr) -> Boolean:
    """Than the chosen neuron, for the first variation at that step."""
    return inner(network(step) - g, phi(chosen(step))) <= inner(network(step) - g, point)


def _squared_error_within(excess: Expr, distance: Expr = DISTANCE) -> Boolean:
    return Every(k, norm(network(k) - g) ** 2 <= distance**2 + excess, when=[k >= 1])


METHOD = [
    Every(w, norm(phi(w)) <= M),
    probability(nu),
    integrable(phi(w), w, nu),
    Eq(network(0), phi(start)),
    Every([k, w], _is_no_better(k, phi(w))),
    Every(k, Eq(network(k + 1), (1 - STEP_SIZE) * network(k) + STEP_SIZE * phi(chosen(k)))),
]
HAS_K_NEURONS = Every(
    k, Eq(network(k), 2 / (k * (k + 1)) * Sum((j + 1) * phi(chosen(j)), (j, 0, k - 1))), when=[k >= 1]
)

THEOREM = Theorem(
    assume=METHOD,
    show=[
        HAS_K_NEURONS,
        _squared_error_within(SQUARED_EXCESS),
        Every(k, norm(network(k) - g) <= DISTANCE + EXCESS, when=[k >= 1]),
    ],
)

# A convex set that holds every mixture of neurons, and over which the chosen neurons are still the best.
HULL = Lambda(u, And(norm(u) <= M, Every(j, _is_no_better(j, u))))

STEPS: list[Step] = [
    Have("Each step mixes in one neuron, and the first forgets the start", HAS_K_NEURONS, induction=k),
    NORM_OF_INTEGRAL.at({"X": phi, "mu": nu}),
    Have("A mixture of neurons has a norm of at most M", norm(Phi(nu)) <= M),
    Have("No mixture beats the best neuron", Every(k, _is_no_better(k, Phi(nu)))),
    Apply(
        "The Frank–Wolfe rate in L²(ρ), with L = 1 and D = 2M",
        "frank-wolfe-rate",
        where={
            "E": Lambda(u, energy(u)),
            "C": HULL,
            "L": 1,
            "D": 2 * M,
            "mu": network,
            "nu": Lambda(k, phi(chosen(k))),
            "mu_star": Phi(nu),
        },
    ),
    SQUARED := Have("That bounds the squared error", THEOREM.show[1]),
    ROOTS := Have(
        "The root of a sum is at most the sum of the roots",
        Every([k, a, b], a <= b + EXCESS, when=[k >= 1, b >= 0, a**2 <= b**2 + SQUARED_EXCESS]),
    ),
    Have("So it bounds the error", THEOREM.show[2], by=[SQUARED(k), ROOTS(k, norm(network(k) - g), DISTANCE)]),
]

AXIS = unit_vector(1)
TWO_OPPOSITE_NEURONS = {
    M: 1,
    g: AXIS,
    start: AXIS,
    phi: Lambda(w, Piecewise((AXIS, inner(AXIS, w) >= 0), (-AXIS, True))),
    chosen: Lambda(k, Piecewise((-AXIS, k < 1), (AXIS, True))),
}

FALSE_THEOREMS = [
    Theorem(METHOD, _squared_error_within(SQUARED_EXCESS, distance=0 * M), title="The distance can be left out"),
    Theorem(
        METHOD,
        Every(k, energy(network(k + 1)) <= energy(network(k))),
        title="The objective falls at every step",
        model=TWO_OPPOSITE_NEURONS,
    ),
]


# The float code, examples, and their checks.

error, distance, constant_error, zero_error = symbols("error dist error_constant error_zero", nonnegative=True)
before, after, neuron_count, atom_count = symbols("E_k E_{k+1} neurons atoms", real=True)

SQUARED_BOUND = distance**2 + SQUARED_EXCESS


def greedy_network(dictionary: ShallowNetwork, points: ArrayLike, values: ArrayLike, steps: int) -> ShallowNetwork:
    """At most `steps` of a wide network's neurons, weighted by Frank–Wolfe to fit `values` (N,) at `points` (N, d).

    `dictionary` is read as its value at the origin plus a mean of centred neurons, as `barron_network` builds it.
    The result keeps that value. It takes memory for a few arrays of all neurons by all points.
    """
    counting("the number of steps", steps)
    points, values = finite("the points", points), finite("the values", values)
    if points.shape != (values.size, dictionary.inputs):
        raise ValueError(f"points must be (N, {dictionary.inputs}) and values (N,), not {points.shape}, {values.shape}")
    neurons, activation = empirical_neurons(dictionary), dictionary.activation
    (at_origin,) = dictionary(np.zeros((1, dictionary.inputs)))
    weights = frank_wolfe(centred_values(neurons, activation, points), values - at_origin, steps)
    used = np.flatnonzero(weights)
    return mean_field(Neurons(*(parameters[used] for parameters in neurons)), weights[used], activation, at_origin)


def greedy_bound(largest_norm: ArrayLike, steps: ArrayLike, distance: ArrayLike = 0) -> Floats:
    """√(distance² + 16M²/(steps + 2)), which bounds the root-mean-square error of `greedy_network` at its points.

    M is the largest norm of a centred neuron, and `distance` is from the target to the neurons' convex hull.
    """
    excess = nonnegative("the norm", largest_norm) * (4 / np.sqrt(counting("the number of steps", steps) + 2))
    return np.hypot(nonnegative("the distance", distance), excess)


def _root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def _greedy_error(dictionary: ShallowNetwork, points: Floats, values: Floats, steps: int) -> float:
    return _root_mean_square(greedy_network(dictionary, points, values, steps)(points) - values)


def _exact_errors() -> Iterator[Instance]:
    """Steps 1 to 10 on four problems, one of them with its target outside the hull."""
    for problem in SOLVED:
        hull = {M: sqrt(max(np.mean(problem.atoms**2, axis=1))), distance: problem.error(problem.minimiser)}
        _, *run = problem.iterates(10)
        for step, weights in enumerate(run, start=1):
            yield {k: step, error: problem.error(weights), **hull}


def _distances() -> Iterator[Instance]:
    """From the target to the hull in four problems: −2 to [0, 1], 0 to two intervals around it, and 0 to a simplex."""
    for problem, length in zip(SOLVED, (2, 0, 0, Rational(1, 10)), strict=True):
        yield {distance: problem.error(problem.minimiser), exact: length}


def _overshoot() -> Iterator[Instance]:
    """The first steps from 1 towards ½, with the atoms 1 and −1."""
    problem = LeastSquares([[1], [-1]], ["1/2"])
    for weights, next_weights in pairwise(problem.iterates(3)):
        yield {before: problem.objective(weights), after: problem.objective(next_weights)}


def _built_network(case: tuple[np.random.Generator, int]) -> Instance:
    """The network's outputs and width against a run in rationals, with small integer weights and a threshold for σ."""
    rng, steps = case
    width, inputs, samples = 6, 2, 4
    v, (b, u), x = (small_integers(rng, *shape) for shape in [(width, inputs), (2, width), (samples, inputs)])
    y, at_origin = small_integers(rng, samples), int(small_integers(rng))
    network = greedy_network(ShallowNetwork(v, b, u, at_origin - u @ threshold(b), threshold), x, y, steps)
    problem = LeastSquares((width * u * (threshold(x @ v.T + b) - threshold(b))).T, y - at_origin)
    weights = problem.iterates(steps).pop()
    return {
        computed: network(x),
        exact: at_origin + weights @ problem.atoms,
        # A weight takes 9 roundings, and the sums over the six neurons 7 more. The offset holds each weight again.
        allowance: rounding_error(16) * (abs(at_origin) + 2 * weights @ rationals(abs(width * u))),
        neuron_count: network.neurons,
        atom_count: np.count_nonzero(weights),
    }


def _fitted_wave(case: tuple[float, float, int]) -> Instance:
    """The errors on 33 points of [−1, 1] for a sine wave, with thresholds ±M between each point and the next."""
    frequency, phase, steps = case
    grid, size = np.linspace(-1, 1, 33), 2 * frequency
    u, b = np.array([(outer, np.mean(cell)) for outer in (size, -size) for cell in pairwise(grid)]).T
    dictionary = mean_field(Neurons(u, np.ones((len(u), 1)), b), np.ones_like(u) / len(u), threshold, np.sin(phase))
    points, values = grid[:, np.newaxis], np.sin(frequency * grid + phase)
    return {
        k: steps,
        M: size,
        error: _greedy_error(dictionary, points, values, steps),
        constant_error: np.std(values),
        zero_error: _root_mean_square(values),
    }


def _gaussian_problem(rng: np.random.Generator, width: int, samples: int) -> tuple[ShallowNetwork, Floats, Floats]:
    """A dictionary for the Gaussian on a disc, with points of a diameter and their values."""
    target, radius = gaussian(2), 3
    positions = np.linspace(-radius, radius, samples)
    return barron_network(target.measure(), radius, width, rng), target.points(positions), target.values(positions)


def _error_and_bound(rng: np.random.Generator) -> Iterator[Series]:
    dictionary, points, values = _gaussian_problem(rng, 512, 200)
    steps = np.geomspace(1, 30_000, 12).astype(int)
    errors = [_greedy_error(dictionary, points, values, count) for count in steps]
    largest_norm = np.abs(empirical_neurons(dictionary).outer_weights).max()
    yield Series("4M/√(k+2)", steps, greedy_bound(largest_norm, steps), "bound")
    yield Series("greedy network", steps, errors)
    yield Series("best constant", steps, np.full(len(steps), np.std(values)))


claim = Claim(
    id="greedy-network",
    title="Frank–Wolfe builds a network at Barron's rate",
    source=peyre("16.3.5"),
    statement=r"""Take a dictionary of neurons of norm at most $M$ in $L^2(\rho)$, whose convex hull is at the distance
        $\mathrm{dist}$ from $g$. After $k \ge 1$ Frank–Wolfe steps the network $\Phi_k$ has at most $k$ neurons, and
        $$\|\Phi_k - g\|^2 \le \mathrm{dist}^2 + \frac{16M^2}{k+2}.$$
        So the error is at most $\mathrm{dist} + 4M/\sqrt{k}$. Where the distance is 0, as it is over all centred
        neurons, that is Barron's exponent with a constant four times as large.""",
    argument=r"""The objective is half the squared error. In $L^2(\rho)$ its gradient is 1-Lipschitz, and the hull has
        a diameter of at most $2M$, so the Frank–Wolfe rate applies against any mixture $\Phi(\nu)$ of neurons. The
        claim barron-dictionary puts $g$ in the closure of the hull of all neurons; where no neuron attains the
        oracle's minimum, an inexact oracle costs as little as one likes.""",
    not_checked=[
        "Chizat and Bach's results on the global convergence of gradient descent on the neurons' own parameters",
        "That the oracle over all neurons is computationally hard in high dimension",
    ],
    theorem=THEOREM,
    steps=STEPS,
    checks=[
        ForAll(
            "At distance 0, it lies between 2M/√k and 4M/√k",
            And(EXCESS / 2 <= error, error <= EXCESS),
            given=[Eq(error**2, SQUARED_BOUND), Eq(distance, 0), k >= 1],
        ),
        ForEach("The examples' distances are right", Eq(distance, exact), _distances),
        ForEach("Runs in rationals meet the bound", error**2 <= SQUARED_BOUND, _exact_errors),
        ForRandom(
            "The float code builds the network of the exact run",
            And(WITHIN_ALLOWANCE, Eq(neuron_count, atom_count)),
            cases=st.tuples(generators(), st.integers(1, 12)),
            measure=_built_network,
        ),
        ForRandom(
            "It meets the bound where neither the best constant nor the zero network does",
            And(error**2 <= SQUARED_BOUND, SQUARED_BOUND < Min(constant_error, zero_error) ** 2).subs(distance, 0),
            cases=st.tuples(st.floats(2, 3), st.floats(-np.pi, np.pi), st.integers(4000, 6000)),
            measure=_fitted_wave,
            count=10,
        ),
        Agrees(
            "The float code computes the bound",
            greedy_bound,
            sqrt(SQUARED_BOUND),
            over={M: st.floats(1e-300, 1e300), k: st.integers(1, 1_000_000_000), distance: st.floats(0, 1e300)},
            within=rounding_error(5) * sqrt(SQUARED_BOUND),
            examples=[(1, 1, 0), (1, 2, 1)],
        ),
        Agrees(
            "Given no distance, it takes 0",
            greedy_bound,
            sqrt(SQUARED_EXCESS),
            over={M: st.floats(0.1, 10), k: st.integers(1, 100)},
            within=rounding_error(5) * sqrt(SQUARED_EXCESS),
            count=5,
        ),
    ],
    false_variants=[
        *FALSE_THEOREMS,
        ForEach("In a run from 1 towards ½, the objective falls at every step", after <= before, _overshoot),
        ForEach("Runs meet the bound without the distance", error**2 <= SQUARED_BOUND.subs(distance, 0), _exact_errors),
    ],
    figures=[
        Figure(
            "The greedy network's error against its bound",
            _error_and_bound,
            x_label="steps k",
            y_label="root-mean-square error",
            caption="A Gaussian on a diameter of a disc, with a dictionary of 512 neurons drawn from its "
            "Fourier measure. The bound is so loose that a constant meets it for thousands of steps.",
            log_x=True,
            log_y=True,
        )
    ],
    benchmark=Benchmark(
        "200 steps over 1,024 neurons at 512 points",
        greedy_network,
        lambda rng: (*_gaussian_problem(rng, 1024, 512), 200),
    ),
)
