import numpy as np
import pytest

from checks.errors import BadInput
from checks.formats import onnx_writing
from checks.formats.onnx_writing import save_onnx
from theorems.network import ACTIVATIONS, ShallowNetwork


def network(activation, outputs=()):
    rng = np.random.default_rng(0)
    weights = (rng.normal(size=shape) for shape in ((5, 3), 5, (5, *outputs), outputs))
    return ShallowNetwork(*weights, ACTIVATIONS[activation])


@pytest.mark.frameworks
@pytest.mark.parametrize("outputs", [(), (2,)])
@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_onnx_runtime_runs_the_saved_network_in_float64(tmp_path, activation, outputs):
    import onnx
    import onnxruntime

    saved, points = network(activation, outputs), np.random.default_rng(1).normal(size=(7, 3))
    save_onnx(saved, tmp_path / "net.onnx")
    onnx.checker.check_model(tmp_path / "net.onnx", full_check=True)
    [values] = onnxruntime.InferenceSession(tmp_path / "net.onnx").run(None, {"x": points})
    assert values.dtype == np.float64
    np.testing.assert_allclose(values, saved(points).reshape(7, -1), rtol=0, atol=1e-13)


def test_another_activation_is_refused(tmp_path):
    with pytest.raises(BadInput, match="relu or sigmoid"):
        save_onnx(network("tanh"), tmp_path / "net.onnx")


def test_without_onnx_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_writing, "find_spec", lambda _: None)
    with pytest.raises(BadInput, match=r"shallowcheck\[models\]"):
        save_onnx(network("relu"), tmp_path / "net.onnx")
