"""The example adapters raise the findings that are listed beside them, and no other."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.checks.conformance.zoo.variants import JAX_TRAINING, failures, judge, variant

ADAPTERS = Path(__file__).parents[3] / "examples" / "adapters"


def findings(name, *only):
    run = judge(ADAPTERS / f"{name}.py", only=only, expected_failures=ADAPTERS / f"{name}.expected.txt", timeout=300)
    assert [check.id for check in run.checks if check.status == "failed" or check.unexpected_pass] == []
    return {check.id: check for check in failures(run)}


def test_the_kernels_of_the_claims_conform():
    assert {check.status for check in judge(ADAPTERS / "builtin.py").checks} == {"passed"}


def test_the_textbook_network_conforms():
    assert [check.status for check in judge(ADAPTERS / "textbook.py").checks] == ["passed"] * 4


def test_the_classifier_conforms():
    run = judge(ADAPTERS / "classifier.py", is_strict=True)
    assert {check.status for check in run.checks} == {"passed"}
    assert {check.function for check in run.checks} == {"forward", "loss_gradient", "optimise"}


@pytest.mark.frameworks
def test_pytorchs_own_losses_and_optimisers_conform():
    assert {check.status for check in judge(ADAPTERS / "with_pytorch_training.py", is_strict=True).checks} == {"passed"}


@pytest.mark.frameworks
def test_pytorchs_mean_cross_entropy_overflows_in_float16():
    declares = {"dtypes": ["float16"], "promises": ["wide_sums"]}
    check = variant("", "output-loss", base=ADAPTERS / "with_pytorch_training.py", **declares).first_failure()
    assert (check.id, check.counterexample.discrepancy.got) == ("output-loss/float16/wide-sums", "inf")


@pytest.mark.frameworks
def test_a_classifier_in_jax_conforms():
    only = "row-function/log_softmax/float32", "backward/layer_norm/bfloat16", "output-loss/float32", "adamw/float32"
    assert {check.status for check in judge(JAX_TRAINING, only=only).checks} == {"passed"}


@pytest.mark.frameworks
def test_the_custom_function_conforms():
    script = ADAPTERS.parent / "custom_function.py"
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "Mish conforms.\n"


@pytest.mark.frameworks
def test_scikit_learn_sums_its_gradient_over_outputs():
    check = findings("with_sklearn")["loss-gradient/tanh/float64/ordinary"]
    assert check.counterexample.summary == "1-1-2 network, 1 sample"
    assert 'loss = "half_mean"' in check.diagnosis


@pytest.mark.frameworks
def test_pytorch_has_a_coarse_softplus_and_a_gelu_slope_that_overflows_and_no_other_fault():
    found = findings("with_pytorch")
    softplus = found["activation/softplus/float64/extreme"]
    assert float(softplus.counterexample.discrepancy.error) == pytest.approx(2.06e-9, rel=0.01)
    assert found["activation-derivative/gelu_tanh/float32/extreme"].counterexample.discrepancy.got == "nan"


@pytest.mark.frameworks
def test_jax_has_a_gelu_slope_that_overflows_in_float16():
    """A part of the checks, since compiling every shape for every activation and dtype takes many minutes."""
    only = (
        "activation/softplus/float64",
        "activation-derivative/gelu_tanh/float16",
        "loss-gradient/tanh/float32/extreme",
    )
    found = findings("with_jax", *only)
    assert found["activation-derivative/gelu_tanh/float16/extreme"].counterexample.summary in (
        "z = 147.875",
        "z = -147.875",
    )


@pytest.mark.frameworks
def test_jax_has_no_other_fault_in_its_activations():
    assert findings("with_jax", "activation/float64", "activation-derivative/float16", "forward/relu/float16")
