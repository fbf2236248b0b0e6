"""Each kernel beside its peer, on the same inputs and one thread. The answers must agree; times are only reported."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from checks.conformance.case import Case
from checks.conformance.judging.attempts import Pass, attempt
from checks.conformance.protocol.process import Process
from checks.conformance.protocol.target import choose_target
from checks.conformance.subjects.networks import LossGradient
from theorems.barron.barron_theorem import barron_network
from theorems.barron.mean_field import centred_values, empirical_neurons
from theorems.barron.measures import gaussian_measure
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.network import loss_gradient
from theorems.regions import count_activation_regions

torch = pytest.importorskip("torch")
relucent = pytest.importorskip("relucent")
threadpoolctl = pytest.importorskip("threadpoolctl")

BUILTIN_ADAPTER = Path(__file__).parents[2] / "examples" / "adapters" / "builtin.py"
HELP_SECONDS = 0.3


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        monkeypatch.setenv(variable, "1")
    torch.set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_problem(rng, widths, samples, *batch):
    """Weights, biases, x and y. The sizes in `batch` are last axes."""
    layers = list(zip(widths[1:], widths, strict=False))
    weights = [rng.normal(size=(out, into, *batch)) / np.sqrt(into) for out, into in layers]
    biases = [rng.normal(size=(out, *batch)) for out, _ in layers]
    return (
        weights,
        biases,
        rng.normal(size=(samples, widths[0], *batch)),
        rng.normal(size=(samples, widths[-1], *batch)),
    )


def torch_loss(activation, x, y, inner, outer, inner_bias, outer_bias):
    hidden = getattr(torch, activation)(torch.nn.functional.linear(x, inner, inner_bias))
    return torch.nn.functional.mse_loss(torch.nn.functional.linear(hidden, outer, outer_bias), y, reduction="sum") / 2


def leaves(arrays):
    return [torch.tensor(np.ascontiguousarray(array), requires_grad=True) for array in arrays]


def assert_same_gradients(ours, theirs):
    for our_array, their_array in zip(ours, theirs, strict=True):
        # Far above the rounding of these sums of a few thousand terms, and far below any fault.
        np.testing.assert_allclose(our_array, their_array, rtol=0, atol=1e-10 * np.abs(our_array).max())


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_loss_and_gradient(race, rng, activation):
    weights, biases, x, y = random_problem(rng, [64, 512, 1], 4096)
    parameters, data = leaves(weights + biases), (torch.tensor(x), torch.tensor(y))

    def autograd():
        loss = torch_loss(activation, *data, *parameters)
        return loss.detach(), *torch.autograd.grad(loss, parameters)

    (loss, weight_gradients, bias_gradients), theirs = race(
        f"loss and gradient, 64-512-1, N=4096, {activation}",
        lambda: loss_gradient(weights, biases, activation, x, y),
        "PyTorch",
        autograd,
        target=1.8,
    )
    assert_same_gradients([loss, *weight_gradients, *bias_gradients], theirs)


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_tiny_networks(race, rng, activation):
    weights, biases, x, y = random_problem(rng, [3, 4, 2], 8, 10_000)

    def batch_first(arrays):
        return [np.moveaxis(array, -1, 0) for array in arrays]

    inner, outer, inner_bias, outer_bias = parameters = leaves(batch_first(weights + biases))
    inputs, wanted = (tensor.detach() for tensor in leaves(batch_first([x, y])))

    def autograd():
        hidden = getattr(torch, activation)(torch.baddbmm(inner_bias[:, None], inputs, inner.mT))
        losses = (torch.baddbmm(outer_bias[:, None], hidden, outer.mT) - wanted).square().sum((1, 2)) / 2
        return losses.detach(), *torch.autograd.grad(losses.sum(), parameters)

    (losses, weight_gradients, bias_gradients), theirs = race(
        f"10,000 networks, 3-4-2, N=8, {activation}",
        lambda: loss_gradient(weights, biases, activation, x, y),
        "batched PyTorch",
        autograd,
        target=1.5,
    )
    assert_same_gradients(batch_first([losses, *weight_gradients, *bias_gradients]), theirs)


def normal_atoms(rng):
    return rng.normal(size=(4096, 2048)), rng.normal(size=2048)


def neurons(rng):
    dictionary, points = barron_network(gaussian_measure(10), 1, 4096, rng), rng.uniform(-0.3, 0.3, (2048, 10))
    atoms = centred_values(empirical_neurons(dictionary), dictionary.activation, points)
    return atoms, np.expm1(-np.sum(points**2, axis=1) / 2)


def one_pass_a_step(atoms, target, steps):
    weights, point = np.eye(1, len(atoms))[0], atoms[0]
    for k in range(steps):
        choice, tau = np.argmin(atoms @ (point - target)), 2 / (k + 2)
        weights *= 1 - tau
        weights[choice] += tau
        point = (1 - tau) * point + tau * atoms[choice]
    return weights


@pytest.mark.parametrize("dictionary", [normal_atoms, neurons])
def test_frank_wolfe(race, rng, dictionary):
    atoms, target = dictionary(rng)
    ours, theirs = race(
        f"Frank–Wolfe, 4,096 {dictionary.__name__.replace('_', ' ')}, N=2048, 1,000 steps",
        lambda: frank_wolfe(atoms, target, 1000),
        "one pass a step",
        lambda: one_pass_a_step(atoms, target, 1000),
        # Among neurons many steps choose a new atom, and even the whole Gram matrix gains only a factor of two.
        target=4 if dictionary is normal_atoms else None,
        rounds=3,
        peer_rounds=1,
    )
    # Two neurons can agree on every point, so it is the fitted values that are compared.
    np.testing.assert_allclose(ours @ atoms, theirs @ atoms, rtol=0, atol=1e-10)


@pytest.mark.parametrize(("inputs", "units"), [(2, 50), (3, 20)])
def test_exact_regions(race, inputs, units):
    torch.manual_seed(0)
    hidden = torch.nn.Linear(inputs, units)
    model = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Linear(units, 1)).double()
    weights, biases = hidden.weight.detach().numpy(), hidden.bias.detach().numpy()

    def search():
        cells = relucent.Complex(model)
        cells.bfs(nworkers=1, verify=False, verbose=0)
        return len(cells)

    ours, theirs = race(
        f"exact regions, d={inputs}, D={units}",
        lambda: count_activation_regions(weights, biases),
        "relucent",
        search,
        target=1000,
        peer_rounds=1,
    )
    assert ours == theirs


def test_judging_a_gradient(race, rng):
    weights, biases, x, y = random_problem(rng, [16, 64, 1], 64)
    arguments = {"weights": weights, "biases": biases, "activation": "sigmoid", "x": x, "y": y}
    parameters, data = leaves(weights + biases), (torch.tensor(x), torch.tensor(y))
    with Process(choose_target(BUILTIN_ADAPTER, None, None)) as adapter:
        ours, theirs = race(
            "judging a worker's gradient, 16-64-1, N=64",
            # A new case each time, since the oracle remembers the last few.
            lambda: attempt(
                LossGradient().families()["loss-gradient"], Case(subject=LossGradient(), arguments=arguments), adapter
            ),
            "gradcheck",
            lambda: torch.autograd.gradcheck(lambda *layers: torch_loss("sigmoid", *data, *layers), parameters),
            target=100,
            peer_rounds=3,
        )
    assert (ours, theirs) == (Pass.DECISIVE, True)


def test_verify_on_two_cores(race, shallowcheck):
    def verify(jobs):
        finished = shallowcheck("verify", "--steps", "--jobs", jobs)
        return finished.returncode, finished.stdout

    two, one = race("verify --jobs 2", lambda: verify(2), "--jobs 1", lambda: verify(1), target=1.6, rounds=1)
    assert two == one
    assert one[0] == 0


def test_help(benchmark, shallowcheck, tabulate):
    benchmark.group = "--help"
    finished = benchmark.pedantic(shallowcheck, ["--help"], rounds=9)
    assert "verify" in finished.stdout
    time = benchmark.stats["median"]
    target = f"{HELP_SECONDS} s: {'met' if time < HELP_SECONDS else 'MISSED'}"
    row = {"command": "--help", "time": f"{time:.3g} s", "target": target}
    tabulate("median start-up time", row)


def test_one_easy_lemma(race, shallowcheck):
    ours, _ = race(
        "check, one easy lemma",
        lambda: shallowcheck("check", "log(1 + x) <= x", "--given", "x > -1"),
        "importing SymPy, z3 and python-flint",
        lambda: subprocess.run([sys.executable, "-c", "import sympy, z3, flint"], check=True),
        target=0.5,
        rounds=9,
    )
    assert ours.returncode == 0
