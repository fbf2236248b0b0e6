import tracemalloc

import numpy as np
import pytest

from theorems.network import ACTIVATIONS, ShallowNetwork

RELU = ACTIVATIONS["relu"]


def test_a_discontinuous_activation_and_several_outputs():
    network = ShallowNetwork([[1, 0], [0, 1]], [0, -1], [[1, 10], [2, 20]], [0.5, 0], lambda z: z >= 0)
    assert network([[-1, 0], [0, 0], [0, 1]]).tolist() == [[0.5, 0], [1.5, 10], [3.5, 30]]


def test_no_neurons_give_the_offset():
    assert ShallowNetwork(np.zeros((0, 2)), [], [], 3, RELU)([[1, 2]]).tolist() == [3]


def test_it_keeps_read_only_copies():
    biases = np.zeros(1)
    network = ShallowNetwork([[1]], biases, [1], 0, RELU)
    biases += 1
    assert network([[2]]) == [2]
    with pytest.raises(ValueError, match="read-only"):
        network.biases[0] = 1


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (([1], [0], [1], 0), "shapes"),
        (([[1], [2]], [0], [1, 1], 0), "shapes"),
        (([[1]], [0], [[[1]]], 0), "shapes"),
        (([[1]], [0], [[1, 2]], [0, 0, 0]), "shape"),
        (([[1]], [np.nan], [1], 0), "finite"),
    ],
)
def test_senseless_parameters_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        ShallowNetwork(*parameters, RELU)


@pytest.mark.parametrize("x", [[1, 2], [[1]], 1])
def test_points_must_be_rows(x):
    with pytest.raises(ValueError, match=r"\(N, 2\)"):
        ShallowNetwork([[1, 1]], [0], [1], 0, RELU)(x)


def test_no_array_of_all_samples_by_all_neurons_is_made():
    size = 3000
    network = ShallowNetwork(np.ones((size, 1)), np.zeros(size), np.ones(size), 0, RELU)
    tracemalloc.start()
    outputs = network(np.ones((size, 1)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (outputs == size).all()
    assert peak < size * size
