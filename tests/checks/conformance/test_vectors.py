import importlib.util
import json
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from checks.conformance.contract import ACTIVATION_NAMES, Declarations
from checks.conformance.precision import PRECISIONS
from checks.conformance.vectors import vector_files
from checks.formats.vectors import write_vectors
from tests.checks.conformance.zoo.faulty import ACTIVATIONS, FORMULAS, NETWORKS
from tests.checks.conformance.zoo.specimens import specimen

# What only a live run can catch.
BEYOND_VECTORS = {
    "side effects": [
        "relu in place",
        "clips its argument",
        "targets overwritten",
        "weights reversed",
        "step changes x",
    ],
    "state": [
        "output buffer",
        "slope of the last z",
        "cache by identity",
        "result buffer",
        "cache ignores the targets",
        "cache ignores the biases",
    ],
    "strides": ["strides ignored", "raw memory read", "negative strides misread"],
    "sweeps": ["narrow window", "one float16 number", "exactly thirty-three inputs"],
    "ties": ["tie shared"],
    "long layers of an activation other than relu, unless it is named": ["remainder in float16"],
}
OF_VALUES = [
    fault
    for fault in ACTIVATIONS + NETWORKS + FORMULAS
    if not fault.declares and not any(fault.name in names for names in BEYOND_VECTORS.values())
]


def written(folder, declared):
    write_vectors(folder, vector_files(declared, lambda done, total: None), "test")
    return [
        json.loads((folder / entry["file"]).read_text("utf-8"))
        for entry in json.loads((folder / "index.json").read_text("utf-8"))["files"]
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="module")
def corpus(folder):
    return written(folder, Declarations(activations=ACTIVATION_NAMES, dtypes=tuple(PRECISIONS)))


def is_within(got, expected, allowance):
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(is_within, got, expected, allowance))
    return expected is None or (
        np.ndim(got) == 0 and (got == float(expected) or abs(float(got) - float(expected)) <= allowance)
    )


def wrong_cases(path, files):
    """The ids of the cases that a Python adapter gets wrong, by the rule that the docs give."""
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("specimen", path))
    exec(path.read_text(encoding="utf-8"), vars(module))
    for file in files:
        for case in file["cases"]:
            arguments = [
                [np.array(layer, file["dtype"]) for layer in value] if name in ("weights", "biases")
                else np.array(value, file["dtype"]) if isinstance(value, list) else value
                for name, value in case["arguments"].items()
            ]  # fmt: skip
            try:
                with np.errstate(all="ignore"):
                    if not is_within(
                        getattr(module, file["function"])(*arguments), case["expected"], case["allowance"]
                    ):
                        yield case["id"]
            except (ArithmeticError, TypeError, ValueError):
                yield case["id"]


def test_the_whole_corpus(folder, corpus, tmp_path):
    """One test, since each process that needs the corpus has to make it."""
    ids = [case["id"] for file in corpus for case in file["cases"]]
    assert len(set(ids)) == len(ids)
    assert sum(path.stat().st_size for path in folder.rglob("*.json")) < 5_000_000
    validator = Draft202012Validator(json.loads((folder / "schema.json").read_text("utf-8")))
    for file in {file["function"]: file for file in corpus}.values():
        validator.validate(file)
    assert list(wrong_cases(specimen("right", "").write(tmp_path), corpus)) == []
    assert [fault.name for fault in OF_VALUES if not is_caught(fault, corpus, tmp_path)] == []


def is_caught(fault, corpus, tmp_path):
    family, *parts = fault.only.split("/")
    function = "loss_gradient" if family == "loss" else family.replace("-", "_")
    activations = set(parts) & set(ACTIVATION_NAMES) or {"relu", "tanh", None}
    dtypes = set(parts) & set(PRECISIONS) or {"float64"}
    files = [
        file
        for file in corpus
        if file["function"] == function and file["dtype"] in dtypes and file["activation"] in activations
    ]
    return any(wrong_cases(fault.write(tmp_path), files))


def test_other_conventions_and_the_permanence_of_ids_and_inputs(tmp_path):
    conventions = {"loss": "mean", "use_biases": False, "activate_output": True}
    files = written(tmp_path, Declarations(activations=("sigmoid",), dtypes=("float32",), **conventions))
    assert files[0]["conventions"] == conventions
    assert list(wrong_cases(specimen("right", "", **conventions).write(tmp_path), files)) == []
    released = Path(__file__).with_name("released_vectors.txt").read_text(encoding="utf-8").splitlines()
    assert set(released) - {fingerprint(case) for file in files for case in file["cases"]} == set()


def fingerprint(case):
    return f"{case['id']} {sha256(json.dumps([case['arguments'], case['expected']]).encode()).hexdigest()[:8]}"
