import numpy as np
import pytest

from theorems.network import ACTIVATIONS, forward, gradient_step, loss_gradient

CHAIN = {"weights": [[[1]], [[1]]], "biases": [[0], [0]], "activation": "tanh", "x": [[1]], "y": [[0]]}


def random_case(*networks):
    rng = np.random.default_rng(0)
    shapes = [(4, 3), (4, 4), (2, 4), (4,), (4,), (2,), (5, 3), (5, 2)]
    arrays = [rng.normal(size=shape + networks) / 2 for shape in shapes]
    for array in arrays:
        array.setflags(write=False)
    return arrays[:3], arrays[3:6], *arrays[6:]


def test_the_tanh_chain():
    _, weight_gradients, bias_gradients = loss_gradient(**CHAIN)
    assert weight_gradients[0] == pytest.approx(0.3198500042, abs=1e-10)
    assert bias_gradients[1] == pytest.approx(1.5231883119 / 2, abs=1e-10)
    assert gradient_step(**CHAIN, step=0.5)[0][0] == pytest.approx(0.8400749979, abs=1e-10)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_a_step_lowers_the_loss_at_the_rate_of_the_squared_gradient(name):
    weights, biases, x, y = random_case()
    _, weight_gradients, bias_gradients = loss_gradient(weights, biases, name, x, y)
    before, after = (
        np.sum((forward(*gradient_step(weights, biases, name, x, y, step), name, x) - y) ** 2) / 2
        for step in (-1e-8, 1e-8)
    )
    rate = sum(np.sum(gradient**2) for gradient in weight_gradients + bias_gradients)
    assert (before - after) / 2e-8 == pytest.approx(rate, rel=1e-5)


def test_many_networks_at_once_are_each_network_alone():
    weights, biases, x, y = random_case(10_000)
    together = loss_gradient(weights, biases, "sigmoid", x, y)
    outputs = forward(weights, biases, "sigmoid", x)
    for network in (0, 7000, 9999):
        one = [[array[..., network] for array in arrays] for arrays in (weights, biases)]
        alone = loss_gradient(*one, "sigmoid", x[..., network], y[..., network])
        assert together.loss[network] == pytest.approx(alone.loss)
        assert together.weight_gradients[0][..., network] == pytest.approx(alone.weight_gradients[0])
        assert outputs[..., network] == pytest.approx(forward(*one, "sigmoid", x[..., network]))


@pytest.mark.parametrize("samples", [0, 1, 700])
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_a_shallow_network_has_the_gradient_of_the_general_pass(name, samples):
    """A second output with no weights and a target of zero changes nothing, but the route through the code."""
    rng = np.random.default_rng(0)
    inner, bias, outer, x, y = (rng.normal(size=shape) for shape in [(512, 3), 512, 512, (samples, 3), (samples, 1)])
    shallow = loss_gradient([inner, [outer]], [bias, [1]], name, x, y)
    general = loss_gradient([inner, [outer, 0 * outer]], [bias, [1, 0]], name, x, np.c_[y, 0 * y])
    assert shallow.loss == pytest.approx(general.loss)
    for ours, theirs in zip(shallow[1:], general[1:], strict=True):
        assert ours[0] == pytest.approx(theirs[0])
        assert ours[1] == pytest.approx(theirs[1][:1])


@pytest.mark.filterwarnings("error")
def test_dead_neurons_have_no_gradient_where_input_times_residual_overflows():
    found = loss_gradient([[[-1], [-1]], [[1, 1]]], [[0, 0], [0]], "relu", [[1e200]], [[1e150]])
    assert found.weight_gradients[0].tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"activation": "swish"}, "no activation 'swish'"),
        ({"biases": [[0]]}, "there are 2 and 1"),
        ({"weights": [], "biases": []}, "there are 0 and 0"),
        ({"biases": [[0], 0]}, r"biases\[1\] must have the shape \(1,\)"),
        ({"weights": [[[1]], [[1, 1]]]}, r"weights\[1\] must have the shape \(1, 1\)"),
        ({"x": [1]}, "a row for each sample"),
        ({"y": [0]}, r"y must have the shape \(1, 1\)"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        loss_gradient(**CHAIN | change)
