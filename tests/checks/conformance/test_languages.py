"""The same faults, planted in Python, C and JavaScript, get the same verdicts."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from checks.conformance.declarations import Declarations
from checks.conformance.vectors import vector_files
from checks.formats.vectors import write_vectors
from tests.checks.conformance.zoo.variants import failures, judge, variant

pytestmark = pytest.mark.languages

EXAMPLES = Path(__file__).parents[3] / "examples"
ACTIVATIONS = ("relu", "tanh", "softplus")
GRADIENT = "loss-gradient/tanh/ordinary"

# For each fault: the checks to run, then the edit to the Python, the C and the JavaScript.
PLANTED = {
    "slope at the output": (
        GRADIENT,
        ("SLOPES[name](z) if", "SLOPES[name](signals[-1]) if"),
        ("sums[s - 1][j]", "signals[s][j]"),
        ("[activation](z)", "[activation](signals[s][j])"),
    ),
    "softplus overflows": (
        "activation/softplus",
        ("np.logaddexp(0, z)", "np.log1p(np.exp(z))"),
        ("fmax(z, 0) + log1p(exp(-fabs(z)))", "log1p(exp(z))"),
        ("Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)))", "Math.log1p(Math.exp(z))"),
    ),
    "NaN at the kink": (
        "activation-derivative/relu",
        ("(z > 0).astype(z.dtype)", "np.maximum(z, 0) / z"),
        ("return z > 0", "return fmax(z, 0) / z"),
        ("(z > 0 ? 1 : 0)", "Math.max(z, 0) / z"),
    ),
    "bias gradient of the last sample": (
        GRADIENT,
        ("delta.sum(axis=0)", "delta[-1]"),
        ("bias_gradients[s][i] +=", "bias_gradients[s][i] ="),
        ("biasGradients[s][i] +=", "biasGradients[s][i] ="),
    ),
    "loss lacks its half": (
        "loss/relu/ordinary",
        ("**2) / 2\n", "**2)\n"),
        ("delta[i] * delta[i] / 2", "delta[i] * delta[i]"),
        ("dot(delta, delta) / 2", "dot(delta, delta)"),
    ),
    "samples past 256 dropped": (
        "loss-gradient/relu/ordinary",
        ("residual = signals[-1] - y", "residual = signals[-1] - y\n    residual[256:] = 0"),
        ("n < x.count; n++) {", "n < x.count && n < 256; n++) {"),
        ("n < x.length", "n < Math.min(x.length, 256)"),
    ),
    "float32 inside": (
        "activation/tanh/ordinary",
        ('"tanh": np.tanh', '"tanh": lambda z: np.tanh(z).astype("f4")'),
        ("return tanh(z)", "return (float)tanh(z)"),
        ("tanh: Math.tanh", "tanh: (z) => Math.fround(Math.tanh(z))"),
    ),
}


def copy_with(folder, name, edit):
    language, _ = name.split("/")
    shutil.copytree(EXAMPLES / language, folder / language)
    if edit:
        source = (folder / name).read_text(encoding="utf-8")
        assert source.count(edit[0]) == 1
        (folder / name).write_text(source.replace(*edit), encoding="utf-8")


def c_command(folder, edit=None):
    copy_with(folder, "c/network.c", edit)
    flags = "-std=c99", "-O1", "-Wall", "-Wextra", "-Werror"
    subprocess.run(["cc", *flags, "-o", "network", "network.c", "-lm"], cwd=folder / "c", check=True)
    return shlex.quote(str(folder / "c" / "network"))


def javascript_command(folder, edit=None):
    copy_with(folder, "javascript/network.mjs", edit)
    return shlex.join(["node", str(folder / "javascript" / "adapter.mjs")])


def vector_test(folder, vectors):
    return subprocess.run(["node", folder / "javascript" / "vectors.test.mjs", vectors], capture_output=True, text=True)


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    write_vectors(folder, vector_files(Declarations(activations=ACTIVATIONS), lambda done, total: None), "test")
    return folder


@pytest.mark.parametrize("build", [c_command, javascript_command])
def test_the_example_conforms(build, tmp_path):
    run = judge(command=build(tmp_path))
    assert [check.status for check in run.checks] == ["passed"] * 30


def test_the_javascript_example_passes_the_vectors(tmp_path, vectors):
    javascript_command(tmp_path)
    finished = vector_test(tmp_path, vectors)
    assert finished.returncode == 0, finished.stdout
    assert "pass 12" in finished.stdout


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_gets_one_verdict_in_every_language_and_from_the_vectors(name, tmp_path, vectors):
    only, in_python, in_c, in_javascript = PLANTED[name]
    runs = [
        variant(name, only, *in_python, activations=ACTIVATIONS).judged(),
        judge(command=c_command(tmp_path, in_c), only=(only,)),
        judge(command=javascript_command(tmp_path, in_javascript), only=(only,)),
    ]
    verdicts = [[(check.id, check.counterexample.summary, check.diagnosis) for check in failures(run)] for run in runs]
    assert verdicts[0]
    assert verdicts[1:] == [verdicts[0]] * 2
    finished = vector_test(tmp_path, vectors)
    assert finished.returncode == 1
    assert "it should be" in finished.stdout
