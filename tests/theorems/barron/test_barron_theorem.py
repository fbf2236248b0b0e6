import numpy as np
import pytest
from scipy.special import dawsn

from theorems.approximation.saturation import SIGMOIDS, threshold
from theorems.barron.barron_dictionary import draw_neurons
from theorems.barron.barron_theorem import barron_bound, barron_network
from theorems.barron.mean_field import centred_values, mean_field
from theorems.barron.measures import FourierMeasure, Waves, cosine_measure, gaussian_measure
from theorems.network import ACTIVATIONS

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def on_sphere(rng, count, dimension):
    points = rng.normal(size=(count, dimension))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("sigmoid", SIGMOIDS.values(), ids=SIGMOIDS)
def test_the_gaussian_in_dimension_100_meets_a_bound_that_no_constant_does(sigmoid, rng):
    points = on_sphere(rng, 50, 100) * np.linspace(0, 2, 50)[:, None]
    values = np.exp(-np.sum(points**2, axis=1) / 2)
    measure = gaussian_measure(100)
    network = barron_network(measure, 2, 30_000, rng, activation=sigmoid)
    error = np.sqrt(np.mean((network(points) - values) ** 2))
    assert error <= barron_bound(measure.seminorm, 2, 30_000) < values.std()
    assert np.abs(network.outer_weights).sum() <= 4 * measure.seminorm


def test_neurons_for_the_gaussian_in_dimension_100_have_the_exact_second_moment(rng):
    measure, radius = gaussian_measure(100), 2
    neurons = draw_neurons(measure, radius, 100_000, rng)
    squares = np.mean(centred_values(neurons, threshold, radius * on_sphere(rng, 50, 100)) ** 2, axis=1)
    # M·E|t/2 − sin(2t)/4|, for a normal t whose deviation is the radius.
    exact = 2 * radius * measure.seminorm * (radius / np.sqrt(2) - dawsn(np.sqrt(2) * radius) / 2) / np.sqrt(np.pi)
    assert abs(squares.mean() - exact) < 5 * squares.std() / np.sqrt(len(squares)) < 0.05 * exact


def test_a_linear_function_is_a_wave_of_frequency_zero(rng):
    def draw(_, n):
        return Waves(np.tile([0.6, 0.8], (n, 1)), np.zeros(n), np.full(n, -np.pi / 2))

    points = on_sphere(rng, 20, 2)
    network = barron_network(FourierMeasure(5, 7, draw), 1, 100_000, rng)
    # Five standard deviations, each of which is at most M/(2√n).
    np.testing.assert_allclose(network(points), 7 + points @ [3, 4], atol=2.5 * 10 / 100_000**0.5)


def test_a_constant_is_met_exactly(rng):
    network = barron_network(cosine_measure([5], [[0, 0]], [0]), 1, 3, rng)
    assert network(on_sphere(rng, 4, 2)).tolist() == [5] * 4
    assert barron_bound(0, 1, 3) == 0


@pytest.mark.parametrize("name", ["relu", "tanh", "identity", "softplus", "square"])
def test_an_activation_that_is_no_sigmoid_is_refused(name, rng):
    with pytest.raises(ValueError, match="sigmoid"):
        barron_network(gaussian_measure(1), 1, 1, rng, activation=ACTIVATIONS[name])


@pytest.mark.parametrize(("radius", "n", "sharpness"), [(0, 1, 1), (np.inf, 1, 1), (1, 0, 1), (1, 1.5, 1), (1, 1, 0)])
def test_senseless_sizes_are_refused(radius, n, sharpness, rng):
    with pytest.raises(ValueError, match="must be"):
        barron_network(gaussian_measure(1), radius, n, rng, sharpness=sharpness)


def test_each_neuron_needs_a_probability(rng):
    with pytest.raises(ValueError, match="one probability"):
        mean_field(draw_neurons(gaussian_measure(1), 1, 3, rng), [1], threshold)
