import numpy as np
import pytest

from checks.applying.regions import count_regions
from checks.applying.regions_pictures import graph_plot, plane
from checks.errors import BadInput
from checks.formats.models.saved import Rescaling, SavedModel
from checks.reporting.html.regions import regions_page
from theorems.network import ACTIVATIONS, ShallowNetwork

RELU = ACTIVATIONS["relu"]


def random_network(inputs, units, outputs=1):
    rng = np.random.default_rng(0)
    return ShallowNetwork(
        *(rng.normal(size=shape) for shape in ((units, inputs), units, (units, outputs), outputs)), RELU
    )


def test_units_that_cancel_make_regions_but_no_joints():
    count = count_regions(ShallowNetwork([[1], [-2], [0], [1], [4]], [0, 0, 5, -1, -2], [2, -1, 1, 0, 1], 0, RELU))
    assert (count.activation_regions, count.bound, count.linear_pieces, count.joints) == (4, 6, 2, (0.5,))
    assert (count.constant_units, count.distinct_boundaries) == (1, 3)


def test_constant_repeated_and_parallel_units_in_the_plane():
    inner, biases = [[1, 0], [-2, 0], [1, 0], [0, 0], [0, 0], [0, 3]], [1, -2, 0, 1, 0, 0]
    count = count_regions(ShallowNetwork(inner, biases, np.ones(6), 0, RELU))
    assert (count.activation_regions, count.bound, count.constant_units, count.distinct_boundaries) == (6, 22, 2, 3)
    assert count.joints is count.linear_pieces is None


def test_progress_runs_up_to_the_whole():
    shown = []
    count_regions(random_network(3, 20), progress=lambda done, total: shown.append(done / total))
    assert len(shown) > 10
    assert shown[-1] == 1


@pytest.mark.parametrize(("inputs", "units"), [(10, 200), (5, 500), (3, 10_000), (100, 128), (2001, 2000)])
def test_a_hopeless_count_is_refused_before_it_starts(inputs, units):
    with pytest.raises(BadInput, match="too large to count"):
        count_regions(random_network(inputs, units), progress=pytest.fail)


def test_a_large_network_of_low_rank_is_not_refused():
    network = ShallowNetwork(np.ones((3000, 10)), np.arange(3000), np.ones(3000), 0, RELU)
    assert count_regions(network, max_seconds=1).activation_regions == 3001


def test_more_inputs_than_units_give_every_pattern():
    assert count_regions(random_network(200, 100), max_seconds=1).activation_regions == 2**100


def test_another_activation_is_refused():
    with pytest.raises(BadInput, match="tanh"):
        count_regions(ShallowNetwork([[1]], [0], [1], 0, ACTIVATIONS["tanh"]))


@pytest.mark.parametrize("scale", [1, -3])
def test_the_graph_is_the_models_own(scale):
    network = random_network(1, 30, outputs=2)
    saved = SavedModel(network, Rescaling(np.array([scale]), np.array([0.5])), Rescaling(np.array([2, -1]), np.ones(1)))
    plot = graph_plot(saved, np.linspace(-2, 2, 9))
    x = np.array(plot.curves[0].x)[:, None]
    expected = network(scale * x + 0.5) * [2, -1] + 1
    np.testing.assert_allclose([curve.y for curve in plot.curves[:2]], expected.T, atol=1e-10)


def test_the_lines_are_drawn_in_the_models_own_inputs():
    network = ShallowNetwork([[1, 0], [0, 2]], [-1, 2], [1, 1], 0, RELU)
    drawn = plane(SavedModel(network, Rescaling(np.array([0.5, 1]), np.array([-4, 0]))))
    assert drawn.lines == ((1, 0, -10), (0, 1, 1))
    assert drawn.x_range[0] < 10 < drawn.x_range[1]
    assert drawn.y_range[0] < -1 < drawn.y_range[1]


@pytest.mark.parametrize(
    "inner",
    [
        np.zeros((0, 1)),
        np.zeros((0, 2)),
        [[5e-324], [1e308]],
        [[5e-324, 5e-324], [1e308, 1e308]],
        [[1, 1], [2, 2]],
        [[1e-90, 0]],
    ],
)
def test_extreme_networks_are_drawn(inner):
    count = count_regions(ShallowNetwork(inner, np.ones(len(inner)), np.full(len(inner), 1e300), 0, RELU))
    assert f"Exactly {len(inner) + 1} activation region" in regions_page(count)


def graph_with(joints):
    return count_regions(
        ShallowNetwork(np.ones((len(joints), 1)), -np.array(joints), np.ones(len(joints)), 0, RELU)
    ).plots[0]


BULK = [-1.1, -0.8, -0.3, 0.1, 0.2, 0.6, 0.9, 1.4]


@pytest.mark.parametrize(
    ("far", "expected"),
    [
        ([-262], "To the left, the slope also changes at −262."),
        ([-262, 90, 1e12], "To the right, the slope also changes at 90 and 1e+12."),
        ([100, 200, 300, 400, 500], "To the right lie 5 more, from 100 to 500."),
    ],
)
def test_far_joints_are_named_and_the_rest_fill_the_picture(far, expected):
    plot = graph_with(BULK + far)
    assert list(plot.curves[1].x) == BULK
    assert np.ptp(plot.curves[0].x) < 2 * np.ptp(BULK)
    assert expected in plot.caption


@pytest.mark.parametrize("joints", [BULK, [-262, 1], [0, 1, 100, 101], [0, 1e-9, 1]])
def test_joints_with_no_outlier_are_all_shown(joints):
    plot = graph_with(joints)
    assert list(plot.curves[1].x) == joints
    assert plot.caption == "The slope changes at the joints and nowhere else."


def test_a_far_line_is_named_and_the_other_crossings_fill_the_plane():
    count = count_regions(ShallowNetwork([[1, 0], [0, 1], [1, 1], [1, -2]], [0, 0, -1, 300], np.ones(4), 0, RELU))
    assert all(-1 < low < 0 and 1 < high < 2 for low, high in (count.plane.x_range, count.plane.y_range))
    named = "1 line misses this window. 3 pairs of lines cross outside the picture, as far out as (−300, 0)."
    assert named in regions_page(count)


def test_lines_through_one_point_do_not_shrink_the_window_to_their_rounding():
    inner = np.random.default_rng(0).normal(size=(5, 2))
    biases = -inner @ [0.3, 0.7] + [0, 0, 0, 0, 1]
    assert np.ptp(plane(SavedModel(ShallowNetwork(inner, biases, np.ones(5), 0, RELU))).x_range) > 0.5
