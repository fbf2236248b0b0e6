"""Models as PyTorch and scikit-learn really save them, against a count by linear programming."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from checks.applying.regions import count_regions
from checks.errors import BadInput

pytestmark = [pytest.mark.frameworks, pytest.mark.filterwarnings("ignore")]


def count_by_brute_force(weights, biases):
    """The patterns of signs that some point has with a margin."""
    rows = np.column_stack([weights, biases])[np.any(weights, axis=1)]
    count = 0
    for signs in product([-1, 1], repeat=len(rows)):
        signed = np.array(signs)[:, None] * rows
        constraints = np.column_stack([-signed[:, :-1], np.ones(len(rows))])
        widest = linprog(
            [0] * (rows.shape[1] - 1) + [-1],
            constraints,
            signed[:, -1],
            bounds=[(None, None)] * (rows.shape[1] - 1) + [(None, 1)],
        )
        count += -widest.fun > 1e-7
    return count


def torch_model(inputs, bias=True):
    """Six units, of which one repeats another, one is parallel to it and one is dead."""
    import torch
    from torch import nn

    torch.manual_seed(inputs)
    model = nn.Sequential(nn.Flatten(), nn.Linear(inputs, 6, bias), nn.ReLU(), nn.Dropout(), nn.Linear(6, 1, bias))
    with torch.no_grad():
        model[1].weight[1:4] = model[1].weight[0] * torch.tensor([[-2], [4], [0]])
        if bias:
            model[1].bias[1] = -2 * model[1].bias[0]
    return model.eval()


def torch_count(model):
    layer = model[1]
    biases = np.zeros(6) if layer.bias is None else layer.bias.detach().double().numpy()
    return count_by_brute_force(layer.weight.detach().double().numpy(), biases)


def export(model, inputs, path, **options):
    import torch

    example = torch.zeros(2, inputs, dtype=next(model.parameters()).dtype)
    torch.onnx.export(model, (example,), path, verbose=False, **options)
    return path


@pytest.mark.parametrize("dynamo", [False, True])
@pytest.mark.parametrize(
    ("inputs", "bias", "dtype"),
    [(1, True, "float64"), (2, True, "float16"), (2, True, "bfloat16"), (3, False, "float32")],
)
def test_both_exporters(tmp_path, dynamo, inputs, bias, dtype):
    import torch

    model = torch_model(inputs, bias).to(getattr(torch, dtype))
    count = count_regions(export(model, inputs, tmp_path / "model.onnx", dynamo=dynamo))
    assert count.activation_regions == torch_count(model) < count.bound


@pytest.mark.parametrize("dynamo", [False, True])
def test_a_wide_layer_with_unfolded_or_external_weights(tmp_path, dynamo):
    from torch import manual_seed, nn

    manual_seed(0)
    model = nn.Sequential(nn.Linear(1, 10_000, bias=False), nn.ReLU(), nn.Linear(10_000, 1, bias=False)).eval()
    count = count_regions(export(model, 1, tmp_path / "model.onnx", dynamo=dynamo, do_constant_folding=False))
    assert (count.hidden_units, count.joints) == (10_000, (0,))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_state_dicts(tmp_path, dtype):
    import torch
    from safetensors.torch import save_file

    model = torch_model(2).to(getattr(torch, dtype))
    save_file(model.state_dict(), tmp_path / "model.safetensors")
    np.savez(tmp_path / "model.npz", **model.double().state_dict())
    counts = {count_regions(tmp_path / name).activation_regions for name in ("model.safetensors", "model.npz")}
    assert counts == {torch_count(model)}


def test_what_torch_pickles_is_never_loaded(tmp_path):
    import torch

    for is_zip in (True, False):
        torch.save(torch_model(2).state_dict(), tmp_path / "model.bin", _use_new_zipfile_serialization=is_zip)
        with pytest.raises(BadInput, match=r"torch\.onnx\.export"):
            count_regions(tmp_path / "model.bin")


@pytest.mark.parametrize("name", ["Tanh", "GELU", "SiLU", "LeakyReLU", "ReLU6", "PReLU", "ELU"])
def test_other_activations(tmp_path, name):
    from torch import nn

    model = torch_model(2)
    model[2] = getattr(nn, name)()
    with pytest.raises(BadInput, match="ReLU only"):
        count_regions(export(model, 2, tmp_path / "model.onnx", dynamo=False))


@pytest.mark.parametrize("dynamo", [False, True])
def test_an_image_model_with_a_free_batch_and_a_squeeze(tmp_path, dynamo):
    import torch

    class OnImages(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = torch_model(4)

        def forward(self, x):
            x = (x.float() / 255 - torch.tensor([0.4, 0.5]).view(2, 1, 1)) / 0.3
            return self.layers(x.permute(0, 2, 3, 1).reshape(x.size(0), -1)).view(x.size(0), -1).squeeze(-1)

    model, path = OnImages().eval(), tmp_path / "model.onnx"
    options = {"input_names": ["x"], "dynamic_axes": {"x": {0: "N"}}, "dynamo": dynamo, "verbose": False}
    torch.onnx.export(model, (torch.zeros(5, 2, 1, 2, dtype=torch.uint8),), path, **options)
    assert count_regions(path).activation_regions == torch_count(model.layers)


def save_estimator(estimator, x, path):
    import onnx
    from skl2onnx import to_onnx

    onnx.save(to_onnx(estimator, x[:1]), path)
    return path


@pytest.mark.parametrize("classes", [None, ["no", "yes"], [0, 1, 2]])
@pytest.mark.parametrize(("inputs", "dtype"), [(2, np.float32), (3, np.float64)])
def test_scikit_learn(tmp_path, classes, inputs, dtype):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    x = np.random.default_rng(0).normal(size=(30, inputs)).astype(dtype)
    kind, y = (MLPClassifier, np.resize(classes, 30)) if classes else (MLPRegressor, x[:, :2])
    estimator = kind(hidden_layer_sizes=[5], max_iter=20, random_state=0).fit(x, y)
    estimator.coefs_[0][:, 1] = 2 * estimator.coefs_[0][:, 0]
    count = count_regions(save_estimator(estimator, x, tmp_path / "model.onnx"))
    assert (
        count.activation_regions == count_by_brute_force(estimator.coefs_[0].T, estimator.intercepts_[0]) < count.bound
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_joints_of_a_pipeline_are_in_its_own_input(tmp_path, dtype):
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    x = np.linspace(100, 200, 30, dtype=dtype)[:, None]
    scaler, estimator = StandardScaler(), MLPRegressor(hidden_layer_sizes=[5], max_iter=20, random_state=0)
    pipeline = make_pipeline(scaler, estimator).fit(x, np.sin(x[:, 0]))
    crossings = scaler.inverse_transform((-estimator.intercepts_[0] / estimator.coefs_[0]).T)
    count = count_regions(save_estimator(pipeline, x, tmp_path / "model.onnx"))
    np.testing.assert_allclose(count.joints, np.sort(crossings.ravel()), rtol=1e-5)
