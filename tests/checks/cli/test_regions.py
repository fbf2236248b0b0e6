import json

import numpy as np
import pytest

from checks.formats.stored import read_results
from checks.reporting.html.regions import regions_page
from checks.results.regions import RegionCount

STORED_RESULT = """{"format": 1, "model": "net.npz", "inputs": 2, "hidden_units": 1, "outputs": 1, "constant_units": 0,
 "distinct_boundaries": 1, "activation_regions": 2, "bound": 2, "linear_pieces": null, "joints": null, "notes": [],
 "plots": [], "plane": {"lines": [[1.0, 0.0, 0.5]], "x_range": [-1.5, 0.5], "y_range": [-1.0, 1.0]}}"""


def read(path):
    return read_results(path, {"activation_regions": RegionCount})


def test_one_input_gives_joints_in_every_format(shallowcheck, tmp_path):
    name = "&lt;i&gt;\x1b[2J<b>"
    tensors = {f"{name}1.weight": [[1.0], [2], [1]], f"{name}1.bias": [0.0, 0, -0.1], f"{name}2.weight": [[2.0, -1, 1]]}
    np.savez(tmp_path / "net.npz", **tensors)
    run = shallowcheck("regions", "net.npz", "--json", "net.json", "--report", "net.html")
    assert run.returncode == 0
    assert "activation regions 3 bound 4 repeated boundaries 1 linear pieces 2 joints 0.1" in " ".join(
        run.stdout.split()
    )
    assert "\x1b" not in run.stdout
    expected = {"format": 1, "activation_regions": 3, "bound": 4, "linear_pieces": 2, "joints": [0.1]}
    assert expected.items() <= json.loads((tmp_path / "net.json").read_bytes()).items()
    page = (tmp_path / "net.html").read_text(encoding="utf-8")
    assert "<svg" in page
    assert "<b>" not in page
    assert regions_page(read(tmp_path / "net.json")) == page


def test_a_count_beyond_machine_integers_is_written_whole(shallowcheck, tmp_path):
    np.savez(tmp_path / "net.npz", W1=np.eye(70, 80), W2=np.ones((1, 70)))
    assert shallowcheck("regions", "net.npz", "--json", "net.json").returncode == 0
    assert read(tmp_path / "net.json").activation_regions == 2**70


def test_a_stored_result_still_opens(tmp_path):
    (tmp_path / "net.json").write_text(STORED_RESULT)
    assert "The regions in the plane" in regions_page(read(tmp_path / "net.json"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.onnx"], "cannot read missing.onnx"),
        (["net.npz"], "too large to count"),
        (["net.npz", "--max-seconds", "nan"], "above 0"),
        (["net.npz", "--report", "net.npz"], "two purposes"),
    ],
)
def test_bad_input_is_one_message_and_loses_nothing(shallowcheck, tmp_path, arguments, message):
    np.savez(tmp_path / "net.npz", W1=np.random.default_rng(0).normal(size=(200, 10)), W2=np.ones((1, 200)))
    (tmp_path / "old.json").write_text("kept")
    run = shallowcheck("regions", *arguments, "--json", "old.json")
    assert run.returncode == 2
    assert run.stderr.startswith("error: ")
    assert message in run.stderr
    assert (tmp_path / "old.json").read_text() == "kept"
