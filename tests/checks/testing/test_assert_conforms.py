import warnings

import ml_dtypes
import numpy as np
import pytest

from shallowcheck import assert_conforms

ALL_DTYPES = ["float64", "float32", "float16", "bfloat16"]


def unshifted(z):
    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


def softmax(z):
    return unshifted(z - z.max(axis=1, keepdims=True))


def unfinished(z):
    raise NotImplementedError


def test_right_functions_pass_even_where_warnings_are_errors():
    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        assert_conforms(lambda z: 1 / (1 + np.exp(-z)), "sigmoid", dtypes=[np.float32, ml_dtypes.bfloat16])
        assert_conforms(softmax, "softmax", dtypes="float32")
        assert_conforms(
            lambda z: np.maximum(z, z / 5), "max(z, 0.2*z)", backward=lambda z, g: np.where(z > 0, g, g / 5)
        )
        assert np.geterr()["over"] == "raise"


@pytest.mark.parametrize(
    ("function", "like", "backward", "words"),
    [
        (unshifted, "softmax", None, "(?s)unshifted does not conform.*maximum is not subtracted.*z = np.array"),
        (softmax, "softmax", lambda z, g: g * softmax(z) * (1 - softmax(z)), "only the diagonal"),
        (np.tanh, "tanh", lambda z, g: 1 - np.tanh(z) ** 2, "upstream gradient is ignored"),
        (lambda z: np.maximum(z, 0, out=z), "relu", None, "changed its argument z"),
        (np.abs, "max(z, 0.2*z)", None, r"formula is read as Max\(z/5, z\)"),
        (unfinished, "relu", None, "declined"),
        (lambda z: z.nothing, "relu", None, "AttributeError"),
    ],
)
def test_a_fault_raises_the_usual_failure(function, like, backward, words):
    with pytest.raises(AssertionError, match=words):
        assert_conforms(function, like, backward=backward)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"like": "sofmax"}, "Did you mean softmax?"),
        ({"like": "max(x, 0)"}, "the variable is z"),
        ({"like": np.tanh}, "not valid for like"),
        ({"framework": "pytorch"}, "Did you mean torch?"),
        ({"dtypes": ["float"]}, "not valid for dtypes"),
        ({"function": "tanh"}, "must be callable"),
    ],
)
def test_a_slip_in_the_call_is_no_verdict(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        assert_conforms(**{"function": np.tanh, "like": "tanh"} | arguments)


@pytest.mark.parametrize(
    "tanh",
    [lambda z, calls: np.tanh(z.astype(calls[0].dtype)), lambda z, calls: np.tanh(z) + (len(calls) == 1)],
    ids=["the first dtype is kept", "the first call is wrong"],
)
def test_the_first_call_hides_no_fault(tanh):
    calls = []
    with pytest.raises(AssertionError, match="does not conform"):
        assert_conforms(lambda z: calls.append(z) or tanh(z, calls), "tanh", dtypes=["float64", "float32"])


def test_nothing_judged_is_no_pass():
    with pytest.raises(AssertionError, match="could not be judged"):
        assert_conforms(np.tanh, "tanh", dtypes=[])


@pytest.mark.frameworks
def test_pytorch_functions_pass_with_their_gradients():
    import torch

    with torch.no_grad():
        assert_conforms(torch.nn.SiLU(), "silu", framework="torch", dtypes=[torch.float64, torch.bfloat16])
    assert_conforms(lambda z: z.log_softmax(-1), "log_softmax", framework="torch", dtypes=ALL_DTYPES)
    assert_conforms(lambda z: z.logsumexp(-1), "log_sum_exp", framework="torch", dtypes=ALL_DTYPES)
    assert_conforms(torch.nn.functional.softsign, "z/(1 + abs(z))", framework="torch", dtypes=["float32"])


@pytest.mark.frameworks
def test_a_custom_backward_pass_that_ignores_upstream_is_caught():
    import torch

    class Tanh(torch.autograd.Function):
        @staticmethod
        def forward(ctx, z):
            ctx.save_for_backward(z)
            return z.tanh()

        @staticmethod
        def backward(ctx, upstream):
            return 1 - ctx.saved_tensors[0].tanh() ** 2

    with pytest.raises(AssertionError, match="upstream gradient is ignored"):
        assert_conforms(Tanh.apply, "tanh", framework="torch", dtypes=["bfloat16"])


@pytest.mark.frameworks
def test_the_readmes_fault_is_one_that_gradcheck_misses():
    import torch

    def unshifted(z):
        return z.exp() / z.exp().sum(1, keepdim=True)

    torch.manual_seed(0)
    assert torch.autograd.gradcheck(unshifted, torch.randn(3, 4, dtype=torch.float64, requires_grad=True))
    with pytest.raises(AssertionError, match="maximum is not subtracted"):
        assert_conforms(unshifted, "softmax", framework="torch")


@pytest.mark.frameworks
def test_jax_gets_float64_for_the_call_alone():
    import jax

    with jax.enable_x64(False):
        assert_conforms(jax.nn.sigmoid, "sigmoid", framework="jax", dtypes=["float64", "bfloat16"])
        assert jax.numpy.ones(1).dtype == np.float32
        with pytest.raises(AssertionError, match=r"FAILED  backward.*extreme"):
            assert_conforms(lambda z: jax.numpy.where(z > 0, z, jax.numpy.expm1(z)), "elu", framework="jax")


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_a_flat_piece_is_judged_however_far_out(dtype):
    assert_conforms(lambda z: np.clip(z, -1, 1), "max(-1, min(1, z))", dtypes=dtype)
    far = float(ml_dtypes.finfo(dtype).max) / 16
    with pytest.raises(AssertionError, match="it should be 1"):
        assert_conforms(lambda z: np.where(z > far, -1, np.clip(z, -1, 1)), "max(-1, min(1, z))", dtypes=dtype)


@pytest.mark.parametrize("like", ["max(0, 1 - abs(z - 333))", "max(0, 0.001 - abs(z - 3.3))"])
def test_a_formula_is_asked_at_its_own_kinks(like):
    with pytest.raises(AssertionError):
        assert_conforms(np.zeros_like, like)


def test_a_cause_that_fits_only_in_16_bits_is_not_named():
    """Hardshrink in place of softshrink, which in bfloat16 is within the allowance of the identity."""
    with pytest.raises(AssertionError) as failure:
        assert_conforms(lambda z: z * (abs(z) > 0.5), "max(z-0.5,0)+min(z+0.5,0)", dtypes=ALL_DTYPES)
    assert "identity" not in str(failure.value)
