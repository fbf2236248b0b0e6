"""Time and peak memory at the usual size and at ten times that. Memory is asserted; time is only reported."""

import subprocess
import sys
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from theorems.approximation import relu_interpolant, staircase_network
from theorems.approximation.cosine_algebra import cosine_product
from theorems.approximation.universal_approximation import cosine_approximation, replace_cosines
from theorems.barron.barron_theorem import barron_network
from theorems.barron.gaussian_barron_norm import gaussian_barron_norm
from theorems.barron.measures import cosine_measure, gaussian_measure
from theorems.barron.sampling_variance import mean_squared_error, sample_neurons
from theorems.barron.sobolev_bound import sobolev_constant
from theorems.frank_wolfe.algorithm import frank_wolfe
from theorems.frank_wolfe.first_variation import first_variation
from theorems.frank_wolfe.greedy_network import greedy_network
from theorems.network import ACTIVATIONS, ShallowNetwork, forward, loss_gradient
from theorems.perceptrons.gradient_descent import fit_output_layer
from theorems.perceptrons.gradient_formulas import two_layer_gradients
from theorems.perceptrons.identity_is_affine import collapse_layers
from theorems.perceptrons.polynomial_degree import degree_along_line
from theorems.perceptrons.relu import on_unit_sphere
from theorems.regions import count_activation_regions, joints
from theorems.regions.ten_parameter_network import region_slope

BUILTIN_ADAPTER = Path(__file__).parents[2] / "examples" / "adapters" / "builtin.py"
MEGABYTE = 10**6
GIGABYTE = 10**9


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def layers(*widths):
    sizes = list(zip(widths[1:], widths, strict=False))
    return [normal(*size) for size in sizes], [normal(out) for out, _ in sizes]


def network(neurons, inputs, activation=ACTIVATIONS["sigmoid"]):
    biases, outer_weights = normal(2, neurons)
    return ShallowNetwork(normal(neurons, inputs), biases, outer_weights, 0, activation)


def regression(samples, neurons):
    return *layers(64, neurons, 1), "relu", normal(samples, 64), normal(samples, 1)


# A function, what grows, its usual size n, and the arguments for a size.
KERNELS = [
    (forward, "samples", 4096, lambda n: regression(n, 512)[:-1]),
    (loss_gradient, "samples", 4096, lambda n: regression(n, 512)),
    (loss_gradient, "neurons", 512, lambda n: regression(4096, n)),
    (ShallowNetwork.__call__, "neurons", 1000, lambda n: (network(n, 10), normal(4096, 10))),
    (
        two_layer_gradients,
        "samples",
        4096,
        lambda n: (normal(1, 512), normal(64, 512), normal(64, n), normal(1, n), "relu"),
    ),
    (fit_output_layer, "samples", 2048, lambda n: (network(128, 10), normal(n, 10), normal(n))),
    (collapse_layers, "layers", 5, lambda n: layers(*[128] * (n + 1))),
    (degree_along_line, "neurons", 16, lambda n: (*layers(4, n, 1), [0, 1, 0, 1], *normal(2, 4))),
    (on_unit_sphere, "neurons", 10**4, lambda n: (network(n, 16, ACTIVATIONS["relu"]),)),
    (joints, "units", 10**5, lambda n: normal(3, n)),
    (region_slope, "points", 10**5, lambda n: (normal(4), normal(3, 2), normal(n))),
    (count_activation_regions, "units, 1 input", 10**5, lambda n: (normal(n, 1), normal(n))),
    (count_activation_regions, "units, 2 inputs", 200, lambda n: (normal(n, 2), normal(n))),
    (count_activation_regions, "units, 3 inputs", 20, lambda n: (normal(n, 3), normal(n))),
    (relu_interpolant, "knots", 10**5, lambda n: (np.arange(n), normal(n))),
    (staircase_network, "knots", 10**5, lambda n: (np.arange(n), normal(n), 20)),
    (cosine_product, "cosines", 200, lambda n: (network(n, 10, np.cos), network(100, 10, np.cos))),
    (cosine_approximation, "degree", 1000, lambda n: (lambda x: np.abs(x[:, 0]), [-1], [1], n)),
    (replace_cosines, "1/error", 10, lambda n: (network(10, 2, np.cos), [-1, -1], [1, 1], 1 / n)),
    (gaussian_barron_norm, "dimensions", 10**5, lambda n: (np.arange(n) + 1,)),
    (sobolev_constant, "orders", 10**4, lambda n: (10, np.linspace(7, 200, n))),
    (cosine_measure, "cosines", 10**4, lambda n: (normal(n), normal(n, 10), normal(n))),
    (sample_neurons, "draws", 10**5, lambda n: (np.full(4096, 1 / 4096), n, 0)),
    (mean_squared_error, "atoms", 1024, lambda n: (np.full(n, 1 / n), normal(n, 512), 10)),
    (barron_network, "neurons", 10**4, lambda n: (gaussian_measure(100), 1, n, np.random.default_rng(0))),
    (first_variation, "atoms", 4096, lambda n: (normal(n, 512), normal(512), np.full(n, 1 / n))),
    (frank_wolfe, "atoms", 4096, lambda n: (normal(n, 256), normal(256), 1000)),
    (frank_wolfe, "steps", 1000, lambda n: (normal(4096, 256), normal(256), n)),
    (greedy_network, "neurons", 1024, lambda n: (network(n, 10), normal(512, 10), normal(512), 200)),
]


def lemmas(count):
    Path("lemmas.py").write_text(
        "from sympy.abc import x\n"
        "from theorems import Claim, ForAll\n"
        "claims = [\n"
        f"    Claim(f'lemma-{{n}}', 'Young', [ForAll('Young', 2 * n * x <= x**2 + n**2)]) for n in range({count})\n"
        "]\n"
    )
    return "lemmas.py"


def stored_results(count):
    run("verify", lemmas(count), "--json", "results.json")
    return "results.json"


def model(units, inputs):
    (inner, outer), (biases, offset) = layers(inputs, units, 1)
    np.savez("model.npz", **{"0.weight": inner, "0.bias": biases, "2.weight": outer, "2.bias": offset})
    return "model.npz"


def on_the_ball(method, neurons):
    return "exp(-(x1^2 + x2^2)/2)", "--radius", 1, "--neurons", neurons, "--method", method, "--out", "net.onnx"


# A command, what grows, its usual size n, and the arguments for a size.
COMMANDS = [
    ("verify", "claims", 27, lambda n: (lemmas(n), "--jobs", 1)),
    ("report", "claims", 7, lambda n: (stored_results(n), "--report", "report.html")),
    ("conform", "cases", 20, lambda n: (BUILTIN_ADAPTER, "--only", "loss-gradient/sigmoid/float64", "--cases", n)),
    ("regions", "units, 1 input", 10**5, lambda n: (model(n, 1),)),
    ("regions", "units, 2 inputs", 200, lambda n: (model(n, 2),)),
    ("barron", "terms", 3, lambda n: (" + ".join(f"cos({k + 1}*x)" for k in range(n)),)),
    ("approximate", "relu neurons", 100, lambda n: ("x^2", "--on", -1, 1, "--error", n**-2, "--out", "net.onnx")),
    ("approximate", "sampled neurons", 100, lambda n: on_the_ball("sampling", n)),
    ("approximate", "greedy neurons", 100, lambda n: on_the_ball("frank-wolfe", n)),
]


def call(function, *arguments):
    """The seconds of one call, and the most bytes that another allocates; tracing them would slow the first."""
    tracemalloc.start()
    function(*arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start, peak


def run(*arguments):
    """The seconds of a command, and the most bytes that it and its workers are seen to hold together."""
    command = [Path(sys.executable).with_name("shallowcheck"), *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - start, peak


@pytest.fixture
def compare(tabulate):
    """Measures at the usual size and at ten times that, and holds memory to 1 GB and to linear growth."""

    def at_both_sizes(title, work, usual, measure):
        (seconds, peak), (more_seconds, higher_peak) = measure(usual), measure(10 * usual)
        row = {
            "work": work,
            "n": f"{usual:,}",
            "seconds": f"{seconds:.3g}",
            "at 10n": f"{more_seconds:.3g}",
            "time ratio": f"{more_seconds / seconds:.1f}",
            "MB": f"{peak / MEGABYTE:.1f}",
            "MB at 10n": f"{higher_peak / MEGABYTE:.1f}",
            "memory ratio": f"{higher_peak / peak:.1f}",
        }
        tabulate(title, row)
        assert peak < GIGABYTE
        # Linear growth gives 10, or 20 where containers double. Below a megabyte, a kernel's block is still filling.
        assert higher_peak <= 20 * max(peak, MEGABYTE)

    return at_both_sizes


@pytest.mark.parametrize(
    ("function", "growing", "usual", "arguments"), KERNELS, ids=[f"{row[0].__qualname__}, {row[1]}" for row in KERNELS]
)
def test_kernel(compare, function, growing, usual, arguments):
    work = f"{function.__qualname__}: {growing}"
    compare("growth of the kernels", work, usual, lambda n: call(function, *arguments(n)))


@pytest.mark.parametrize(
    ("command", "growing", "usual", "arguments"), COMMANDS, ids=[f"{row[0]}, {row[1]}" for row in COMMANDS]
)
def test_command(compare, monkeypatch, tmp_path, command, growing, usual, arguments):
    monkeypatch.chdir(tmp_path)
    compare("growth of the commands", f"{command}: {growing}", usual, lambda n: run(command, *arguments(n)))
