import pickle

import mpmath
import numpy as np
import pytest

from theorems.network import ACTIVATIONS


def logistic(z):
    return 1 / (1 + mpmath.exp(-z))


REFERENCES = {
    "identity": lambda z: z,
    "square": lambda z: z**2,
    "relu": lambda z: max(z, 0),
    "leaky_relu": lambda z: max(z, z / 100),
    "elu": lambda z: z if z > 0 else mpmath.expm1(z),
    "sigmoid": logistic,
    "arctan": lambda z: mpmath.atan(z) / mpmath.pi + 0.5,
    "tanh": mpmath.tanh,
    "softplus": lambda z: mpmath.log1p(mpmath.exp(z)),
    "silu": lambda z: z * logistic(z),
    "gelu": lambda z: z * mpmath.ncdf(z),
    "gelu_tanh": lambda z: z * (1 + mpmath.tanh(mpmath.sqrt(2 / mpmath.pi) * (z + 44715 * z**3 / 10**6))) / 2,
}


def test_the_table_is_complete():
    assert list(ACTIVATIONS) == list(REFERENCES)


@pytest.mark.parametrize("name", REFERENCES)
@pytest.mark.parametrize("z", [-15, -7.35, -2, -1e-9, 1e-9, 0.3, 4, 20.01, 40, 89])
def test_values_and_slopes_keep_their_relative_accuracy_in_the_tails(name, z):
    with mpmath.workdps(200):
        value, slope = (float(mpmath.diff(REFERENCES[name], mpmath.mpf(z), order)) for order in (0, 1))
    assert ACTIVATIONS[name].value(z) == pytest.approx(value, rel=1e-13, abs=0)
    assert ACTIVATIONS[name].slope(z) == pytest.approx(slope, rel=1e-13, abs=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name in REFERENCES if name != "square"])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_the_whole_range_gives_finite_results_and_no_warning(name, dtype):
    limits = np.finfo(dtype)
    sizes = np.array([0, limits.smallest_subnormal, 1, 37, 148, 750, limits.max], dtype)
    z, activation = np.concatenate([sizes, -sizes]), ACTIVATIONS[name]
    values, slopes = z.astype(float), np.empty(z.shape)
    activation.overwrite(values, slopes)
    assert np.isfinite([values, slopes]).all()
    np.testing.assert_array_equal(values, activation(z))
    np.testing.assert_allclose(slopes, activation.slope(z), rtol=0, atol=2**-52)


@pytest.mark.parametrize("activation", ACTIVATIONS.values(), ids=ACTIVATIONS)
def test_a_result_is_a_new_array_of_the_same_shape(activation):
    z = np.arange(6.0).reshape(2, 3).T
    for result in (activation.value(z), activation.slope(z)):
        assert result.shape == z.shape
        assert not np.shares_memory(result, z)


def test_an_activation_survives_pickling():
    assert pickle.loads(pickle.dumps(ACTIVATIONS["elu"])) is ACTIVATIONS["elu"]
