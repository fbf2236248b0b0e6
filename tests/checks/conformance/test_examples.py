"""The example adapters raise the findings that are listed beside them, and no other."""

from pathlib import Path

import pytest

from tests.checks.conformance.zoo.specimens import failures, judge

ADAPTERS = Path(__file__).parents[3] / "examples" / "adapters"


def findings(name, *only):
    run = judge(ADAPTERS / f"{name}.py", only=only, expected_failures=ADAPTERS / f"{name}.expected.txt", timeout=300)
    assert [check.id for check in run.checks if check.status == "failed" or check.unexpected_pass] == []
    return {check.id: check for check in failures(run)}


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16"])
def test_the_kernels_of_the_claims_conform(dtype):
    run = judge(
        ADAPTERS / "builtin.py",
        only=(dtype, "joints", "gaussian-*", "sobolev-*", "frank-*", "sample-*")[: None if dtype == "float64" else 1],
    )
    assert {check.status for check in run.checks} == {"passed"}


def test_the_textbook_network_conforms():
    assert [check.status for check in judge(ADAPTERS / "textbook.py").checks] == ["passed"] * 4


@pytest.mark.frameworks
def test_scikit_learn_sums_its_gradient_over_outputs():
    check = findings("with_sklearn")["loss-gradient/tanh/float64/ordinary"]
    assert check.counterexample.summary == "1-1-2 network, 1 sample"
    assert 'loss = "half_mean"' in check.diagnosis


@pytest.mark.frameworks
def test_pytorch_has_a_coarse_softplus_and_a_gelu_slope_that_overflows():
    found = findings(
        "with_pytorch",
        "activation",
        "activation-derivative",
        "relu",
        "tanh/float32",
        "softplus/float64",
        "gelu_tanh/float32",
    )
    softplus = found["activation/softplus/float64/extreme"]
    assert float(softplus.counterexample.discrepancy.error) == pytest.approx(2.06e-9, rel=0.01)
    assert found["activation-derivative/gelu_tanh/float32/extreme"].counterexample.discrepancy.got == "nan"


@pytest.mark.frameworks
def test_jax_has_a_gelu_slope_that_overflows_in_float16():
    found = findings(
        "with_jax",
        "activation/float32",
        "activation-derivative/gelu_tanh",
        "activation-derivative/softplus",
        "loss-gradient/tanh/float32",
    )
    assert found["activation-derivative/gelu_tanh/float16/extreme"].counterexample.summary in (
        "z = 147.875",
        "z = -147.875",
    )
