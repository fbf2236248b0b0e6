import numpy as np
import pytest

from theorems.regions import count_activation_regions, joints
from theorems.regions.ten_parameter_network import network_from_parameters, region_slope


def test_no_units_have_no_joints():
    assert joints([], [], []).shape == (0,)
    assert count_activation_regions([], []) == 1


def test_a_column_of_weights_is_read_as_a_vector():
    assert joints([[2], [-1]], [1, 3], [[1], [1]]).tolist() == [-0.5, 3]


def test_a_joint_at_zero_is_not_negative():
    assert not np.signbit(joints([1], [0], [1])).any()


def test_joints_beyond_the_floats_stay_distinct():
    found = joints([5e-324, 5e-324, 1e-323, 1], [-1, -2, -2, 0], [2, 1, -1, 1])
    assert found.tolist() == [0, np.inf]
    assert count_activation_regions([5e-324, 5e-324, 1e-323, 1], [-1, -2, -2, 0]) == 4


def test_joints_within_rounding_of_each_other_are_both_listed():
    assert joints([3, 1], [1, 1 / 3], [1, -3]).tolist() == [-1 / 3, -1 / 3]


def test_many_pairs_cancel_but_for_one():
    inner, biases, outer = np.random.default_rng(0).normal(size=(3, 20_000))
    mirrored = -outer / 4
    mirrored[7] = np.nextafter(mirrored[7], 9)
    found = joints(np.r_[inner, -4 * inner], np.r_[biases, -4 * biases], np.r_[outer, mirrored])
    assert found.tolist() == [-biases[7] / inner[7]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2]], [0], [1]), "one input"),
        (([1, 2], [0], [1]), "inner weights must have a row"),
        (([1], [0], [1, 2]), "outer weights must have a row"),
        (([1, 2], [[0, 1]], [1, 2]), "biases must have a row"),
        (([np.nan], [0], [1]), "finite"),
        (([1], [np.inf], [1]), "finite"),
    ],
)
def test_senseless_weights_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        joints(*arguments)


def test_the_slope_has_the_shape_of_the_points():
    assert region_slope([0, 2, 3], [[0, 1], [-1, 1]], [[-1, 0.5], [2, 0]]).tolist() == [[0, 2], [5, 0]]


def test_parameters_must_fit_together():
    with pytest.raises(ValueError, match="shapes"):
        network_from_parameters([0, 1], [[0, 1], [1, 1]])
