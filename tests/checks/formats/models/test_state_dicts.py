import gzip
import json
import pickle
import sys
import zipfile

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from checks.errors import BadInput
from checks.formats.models.load import read_model


def layers(inputs, units, outputs):
    """Weights as (out, in), in eighths, which every precision holds."""
    rng = np.random.default_rng(0)
    return [rng.integers(-40, 41, shape) / 8 for shape in ((units, inputs), units, (outputs, units), outputs)]


@pytest.fixture(params=["npz", "safetensors"])
def load(request, tmp_path):
    def save_and_read(tensors):
        path = tmp_path / f"model.{request.param}"
        if request.param == "npz":
            np.savez_compressed(path, **tensors)
        else:
            save_file({key: np.array(tensor, order="C") for key, tensor in tensors.items()}, path)
        return read_model(path)

    return save_and_read


def assert_holds(saved, inner, biases, outer, offset):
    network = saved.network
    found = network.inner_weights, network.biases, network.outer_weights.T, network.offset
    assert [array.tolist() for array in found] == [array.tolist() for array in (inner, biases, outer, offset)]


OUT_BY_IN = [
    "0.weight 0.bias 2.weight 2.bias",
    "module.fc9.weight module.fc9.bias module.fc10.weight module.fc10.bias",
    "hidden.weight hidden.bias head.weight head.bias",
    "input_to_hidden.weight input_to_hidden.bias hidden_to_output.weight hidden_to_output.bias",
    "encoder.weight encoder.bias decoder.weight decoder.bias",
]
IN_BY_OUT = [
    "coefs_0 intercepts_0 coefs_1 intercepts_1",
    "dense/kernel:0 dense/bias:0 dense_1/kernel:0 dense_1/bias:0",
    "params.Dense_0.kernel params.Dense_0.bias params.Dense_1.kernel params.Dense_1.bias",
]


@pytest.mark.parametrize("sizes", [(1, 5, 1), (2, 5, 2), (5, 2, 5), (3, 3, 3), (4, 1, 4), (1, 1, 1)])
@pytest.mark.parametrize("names", OUT_BY_IN + IN_BY_OUT)
@pytest.mark.parametrize("kept_biases", [(1, 3), (1,), (3,), ()])
def test_names_settle_what_shapes_leave_open(load, names, sizes, kept_biases):
    tensors = layers(*sizes)
    stored = {
        name: tensor.T if names in IN_BY_OUT else tensor
        for place, (name, tensor) in enumerate(zip(names.split(), tensors, strict=True))
        if place in (0, 2, *kept_biases)
    }
    expected = [tensor * (place in (0, 2, *kept_biases)) for place, tensor in enumerate(tensors)]
    assert_holds(load(dict(reversed(stored.items()))), *expected)


@pytest.mark.parametrize("sizes", [(1, 5, 1), (2, 5, 1), (3, 5, 2), (2, 2, 1)])
@pytest.mark.parametrize(
    "names",
    [
        "zebra.weight zebra.bias ant.weight ant.bias",
        "b.weight b.bias a.weight a.bias",
        "schicht_β.weight schicht_β.bias schicht_α.weight schicht_α.bias",
        "fc1.weight fc1.bias fc.weight fc.bias",
        "fc.weight fc.bias fc1.weight fc1.bias",
        "head.weight head.bias tail.weight tail.bias",
        "classifier.weight classifier.bias regressor.weight regressor.bias",
        "W1 b1 W2 b2",
        "arr_0 arr_1 arr_2 arr_3",
        "W1 b W2 c",
    ],
)
def test_shapes_settle_what_names_leave_open(load, names, sizes):
    assert_holds(load(dict(zip(names.split(), layers(*sizes), strict=True))), *layers(*sizes))


@pytest.mark.parametrize("sizes", [(1, 5, 1), (2, 5, 1), (2, 5, 2)])
def test_a_list_from_keras_is_in_by_out(load, sizes):
    assert_holds(load({f"arr_{place}": tensor.T for place, tensor in enumerate(layers(*sizes))}), *layers(*sizes))


def test_biases_may_be_columns_or_lone_numbers(load):
    inner, biases, outer, offset = layers(2, 5, 1)
    assert_holds(load({"W1": inner, "b1": biases[:, None], "W2": outer, "b2": offset[0]}), *layers(2, 5, 1))


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
def test_every_precision_is_read_exactly(load, dtype):
    tensors = [(tensor / 3).astype(dtype) for tensor in layers(2, 5, 1)]
    saved = load(dict(zip(OUT_BY_IN[0].split(), tensors, strict=True)))
    assert_holds(saved, *(tensor.astype(np.float64) for tensor in tensors))


def test_a_lone_number_is_left_out_with_a_note(load):
    saved = load({**dict(zip(OUT_BY_IN[0].split(), layers(2, 5, 1), strict=True)), "epoch": np.array(3)})
    assert_holds(saved, *layers(2, 5, 1))
    assert "epoch" in saved.notes[-1]


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ({"p.weight": (3, 3), "q.weight": (3, 3)}, "ambiguous"),
        ({"p.weight": (5, 2), "p.bias": 5, "q.weight": (2, 5), "q.bias": 2}, "ambiguous"),
        ({"W1": (3, 3), "b1": 3, "W2": (3, 3), "b2": 3}, "ambiguous"),
        ({"fc1.weight": (2, 8), "fc2.weight": (8, 1)}, "ambiguous"),
        ({"0.weight": (5, 2), "2.weight": (5, 5), "4.weight": (1, 5)}, "deeper"),
        ({"0.weight": (5, 2), "0.bias": 5}, "two weight matrices"),
        ({}, "no tensors"),
        ({"0.weight": (5, 2), "2.weight": (1, 4)}, "do not fit"),
        ({"0.weight": (5, 2), "0.bias": 1, "2.weight": (1, 5)}, "do not fit"),
        ({"0.weight": (5, 2), "1.weight": 1, "2.weight": (1, 5)}, "1.weight .* activation with parameters"),
        ({"0.weight": (5, 2), "1.running_mean": 5, "3.weight": (1, 5)}, "running_mean"),
        ({"0.weight": (5, 2), "1.alpha": 5, "3.weight": (1, 5)}, "1.alpha"),
        ({"0.weight_orig": (5, 2), "0.weight_mask": (5, 2), "2.weight": (1, 5)}, "pruning"),
        ({"0.weight": (5, 2, 3, 3), "2.weight": (1, 5)}, "convolution"),
    ],
)
def test_what_is_not_one_hidden_layer_is_named(load, shapes, message):
    with pytest.raises(BadInput, match=message):
        load({name: np.ones(shape) for name, shape in shapes.items()})


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"b1": [np.nan]}, "b1 holds NaN"),
        ({"b1": [1j]}, "complex128"),
        ({"b1": [2**53 + 1]}, "too large"),
        ({"state": {"a": 1}}, "pickles are never loaded"),
        ({"activation": "tanh"}, "tanh"),
    ],
)
def test_values_that_cannot_be_counted_are_named(tmp_path, extra, message):
    np.savez(tmp_path / "model.npz", W1=[[1.0]], W2=[[1.0]], **extra)
    with pytest.raises(BadInput, match=message):
        read_model(tmp_path / "model.npz")


def safetensors_of(dtype):
    header = json.dumps({"w": {"dtype": dtype, "shape": [1], "data_offsets": [0, 1]}}).encode()
    return len(header).to_bytes(8, "little") + header + b"\0"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", b"", "empty"),
        ("model.onnx", b"weights, in words", "not an ONNX, safetensors or .npz"),
        ("model.onnx", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("model.npz", pickle.dumps({}), "torch.onnx.export"),
        ("model.PT", b"anything", "torch.onnx.export"),
        ("model.joblib", b"x\x9c", "skl2onnx"),
        ("model.npy", b"\x93NUMPY", "single array"),
        ("model.h5", b"\x89HDF", "get_weights"),
        ("model.onnx.gz", gzip.compress(b"", mtime=0), "unpack"),
        ("model.npz", b"PK\x03\x04 cut short", "damaged"),
        ("model.safetensors", safetensors_of("F32"), "damaged"),
        ("model.safetensors", safetensors_of("F8_E4M3"), "F8_E4M3"),
    ],
)
def test_other_files_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=message):
        read_model(tmp_path / name)


@pytest.mark.parametrize(("member", "message"), [("model/data.pkl", "save_file"), ("config.json", "config.json")])
def test_other_archives_are_named(tmp_path, member, message):
    with zipfile.ZipFile(tmp_path / "model.bin", "w") as archive:
        archive.writestr(member, b"")
    with pytest.raises(BadInput, match=message):
        read_model(tmp_path / "model.bin")


@pytest.mark.parametrize(("library", "content"), [("safetensors", safetensors_of("U8")), ("onnx", b"\x08\x0a")])
def test_a_missing_library_is_named(tmp_path, monkeypatch, library, content):
    monkeypatch.setitem(sys.modules, library, None)
    for name in [name for name in sys.modules if name.startswith("checks.formats.models.onnx_")]:
        monkeypatch.delitem(sys.modules, name)
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(BadInput, match=r"shallowcheck\[models\]"):
        read_model(tmp_path / "model")
