import numpy as np
import pytest

from theorems.barron.barron_theorem import barron_network
from theorems.barron.measures import cosine_measure
from theorems.frank_wolfe.greedy_network import greedy_bound, greedy_network
from theorems.network import ACTIVATIONS, ShallowNetwork

DICTIONARY = ShallowNetwork([[1], [2]], [0, 1], [1, -1], 3, ACTIVATIONS["sigmoid"])


def rms(values):
    return np.sqrt(np.mean(values**2))


@pytest.mark.parametrize("dimension", [1, 5, 100])
def test_it_fits_a_wave_at_fresh_points_with_few_bounded_neurons(dimension):
    rng = np.random.default_rng(dimension)
    frequency = np.full(dimension, 2.0)
    largest_norm = 2 * np.linalg.norm(frequency)
    points, fresh = rng.uniform(-1, 1, (2, 400, dimension)) / np.sqrt(dimension)
    dictionary = barron_network(cosine_measure([1], [frequency], [1]), 1, 1000, rng)

    network = greedy_network(dictionary, points, np.cos(points @ frequency + 1), 300)

    assert network.neurons <= 300
    assert np.abs(network.outer_weights).sum() <= largest_norm * (1 + 1e-12)
    assert network(np.zeros((1, dimension))) == pytest.approx(np.cos(1), abs=1e-12)
    wanted = np.cos(fresh @ frequency + 1)
    assert rms(network(fresh) - wanted) < np.std(wanted) / 3


def test_one_step_takes_one_neuron_at_its_mean_field_weight():
    points = np.array([[1.0], [2.0]])
    network = greedy_network(DICTIONARY, points, [-10, -10], 1)
    assert (network.inner_weights.tolist(), network.outer_weights.tolist()) == ([[2]], [-2])


@pytest.mark.parametrize(
    ("points", "values", "steps", "message"),
    [
        ([[1]], [1], 0, "must be positive"),
        ([[1]], [1], 2.5, "whole number"),
        ([[1, 2]], [1], 1, r"points must be \(N, 1\)"),
        ([1], [1], 1, r"points must be \(N, 1\)"),
        ([[1], [2]], [1], 1, r"values \(N,\)"),
        ([[np.inf]], [1], 1, "points must be finite"),
        ([[1]], [np.nan], 1, "values must be finite"),
    ],
)
def test_senseless_arguments_are_refused(points, values, steps, message):
    with pytest.raises(ValueError, match=message):
        greedy_network(DICTIONARY, points, values, steps)


def test_the_bound_broadcasts():
    assert greedy_bound([[1], [2]], [2, 14], 0).tolist() == [[2, 1], [4, 2]]
    assert greedy_bound(3, 14, distance=4) == 5


@pytest.mark.parametrize("arguments", [(-1, 1), (1, 0), (1, 1, -1)])
def test_the_bound_refuses_what_the_theorem_does_not_cover(arguments):
    with pytest.raises(ValueError, match="must"):
        greedy_bound(*arguments)
