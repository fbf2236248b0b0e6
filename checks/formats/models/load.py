"""Telling from its content what kind of file a model is in."""

import io
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.errors import BadInput
from checks.formats.files import read_bytes
from checks.formats.models.saved import MOST_BYTES, SavedModel
from checks.formats.models.state_dicts import read_state_dict

_PICKLE_SUFFIXES = (".pt", ".pth", ".pt2", ".ckpt", ".pkl", ".pickle", ".joblib")
_PICKLED = """it is a pickle, and loading one can run any code. Export the model in your own program instead.
  From PyTorch: safetensors.torch.save_file(model.state_dict(), "model.safetensors")
            or: torch.onnx.export(model, (example_input,), "model.onnx")
  From scikit-learn: onnx.save(skl2onnx.to_onnx(model, X[:1]), "model.onnx")"""
_KERAS = 'From Keras: numpy.savez("model.npz", *model.get_weights())'
_OTHER_FILES = {
    b"\x80": _PICKLED,
    b"\x93NUMPY": "it holds a single array: save all the weights in one file, with numpy.savez",
    b"\x89HDF": f"it is an HDF5 file, not ONNX, safetensors or .npz. {_KERAS}",
    b"\x1f\x8b": "it is compressed with gzip: unpack it first",
    b"version https://git-lfs": "it is a Git LFS pointer, not the model itself: run git lfs pull",
}
_SAFETENSORS_TYPES = {
    "BF16": "V2",
    "BOOL": "?",
    **{
        f"{kind}{8 * size}": f"<{kind.lower()}{size}"
        for kind in "FIU"
        for size in (1, 2, 4, 8)
        if kind != "F" or size > 1
    },
}


def read_model(path: Path) -> SavedModel:
    """The network in an ONNX, safetensors or .npz file, whatever the file is called."""
    content = read_bytes(path, MOST_BYTES)
    try:
        return _read(path, content)
    except BadInput as error:
        raise BadInput(f"cannot use {path}: {error}") from error
    except ModuleNotFoundError as error:
        raise BadInput(f'reading {path} needs {error.name}: pip install "shallowcheck[models]"') from error


def files_of(path: Path) -> list[Path]:
    """The model's file, and those that hold its external data."""
    # What cannot be read here is reported by `read_model`, and a pipe can be read only once.
    with suppress(BadInput, ModuleNotFoundError, OSError):
        if path.is_file():
            from checks.formats.models.onnx_file import external_tensors, parse

            return [path, *(path.parent / file for _, file in external_tensors(parse(read_bytes(path, MOST_BYTES))))]
    return [path]


def _read(path: Path, content: bytes) -> SavedModel:
    if not content:
        raise BadInput("it is empty")
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_state_dict(_npz_tensors(content))
    # A safetensors file opens with the length of its header, in eight bytes, and then that header in JSON.
    if content[4:9] == b"\0\0\0\0{":
        return read_state_dict(_safetensors_tensors(content))
    for signature, complaint in _OTHER_FILES.items():
        if content.startswith(signature):
            raise BadInput(complaint)
    if path.suffix.lower() in _PICKLE_SUFFIXES and not content.startswith(b"\x08"):
        raise BadInput(_PICKLED)
    from checks.formats.models.onnx_reading import read_onnx

    return read_onnx(content, path.parent)


def _npz_tensors(content: bytes) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_members(archive.infolist())
            return {name.removesuffix(".npy"): _npy_tensor(archive, name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadInput(f"it is a damaged or incomplete zip archive ({error})") from error


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    if any(member.filename.endswith((".pkl", "archive_format")) for member in members):
        raise BadInput(_PICKLED)
    for member in members:
        if not member.filename.endswith(".npy"):
            raise BadInput(f"it is a zip archive that holds {member.filename}, not a NumPy .npz file. {_KERAS}")
    if sum(member.file_size for member in members) > MOST_BYTES:
        raise BadInput(f"it unpacks to more than the limit of {MOST_BYTES:,} bytes")


def _npy_tensor(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    try:
        with archive.open(name) as member:
            return _widened(np.lib.format.read_array(member, allow_pickle=False))
    except (ValueError, MemoryError) as error:
        raise BadInput(
            f"{name.removesuffix('.npy')} is not a plain array, and pickles are never loaded ({error}). "
            'Save each tensor under its own name: numpy.savez("model.npz", **model.state_dict())'
        ) from error


def _safetensors_tensors(content: bytes) -> dict[str, NDArray[Any]]:
    import safetensors

    try:
        entries = safetensors.deserialize(content)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise BadInput(f"it is a damaged or incomplete safetensors file ({error})") from error
    tensors = {}
    for name, entry in sorted(entries):
        if entry["dtype"] not in _SAFETENSORS_TYPES:
            raise BadInput(f"{name} has the type {entry['dtype']}: save it in float16, bfloat16, float32 or float64")
        stored = np.frombuffer(entry["data"], _SAFETENSORS_TYPES[entry["dtype"]])
        tensors[name] = _widened(stored).reshape(entry["shape"])
    return tensors


def _widened(tensor: NDArray[Any]) -> NDArray[Any]:
    """NumPy knows a bfloat16 only as two raw bytes. They are the upper half of a float32."""
    return (tensor.view("<u2").astype(np.uint32) << 16).view(np.float32) if tensor.dtype == "V2" else tensor
