import importlib.util
import json
from hashlib import sha256
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from jsonschema import Draft202012Validator

from checks.conformance.contract import every_variant, read_declarations
from checks.conformance.vectors import vector_files
from checks.formats.vectors import write_vectors
from tests.checks.conformance.zoo.faulty import ACTIVATIONS, FORMULAS, NETWORKS
from tests.checks.conformance.zoo.faulty_training import FAULTY_TRAINING
from tests.checks.conformance.zoo.faulty_training import FORMULAS as FORMULA_TEXTS
from tests.checks.conformance.zoo.variants import NAMES, TRAINING, variant

LATER_FUNCTIONS = "row_function", "backward", "output_loss", "optimise"
NOT_IN_TRAINING = "square", "leaky_relu", "arctan", "silu", "gelu", "gelu_tanh"
# Each file of the whole corpus as release b0aa051 wrote it, with its digest.
RELEASED_FILES = Path(__file__).with_name("released_files.txt")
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


def written(folder, functions=(), **stated):
    declared, _ = read_declarations(stated)
    write_vectors(folder, vector_files(declared, lambda done, total: None, functions), "test")
    return [
        json.loads((folder / entry["file"]).read_text("utf-8"))
        for entry in json.loads((folder / "index.json").read_text("utf-8"))["files"]
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="module")
def corpus(folder):
    return written(folder, **every_variant(), dtypes=["float64", "float32", "float16"])


def is_within(got, expected, allowance):
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(is_within, got, expected, allowance))
    if expected is None or np.ndim(got):
        return expected is None
    if expected == "NaN":
        return np.isnan(got)
    return got == float(expected) or abs(float(got) - float(expected)) <= allowance


def argument(name, value, file):
    if name in ("weights", "biases"):
        return [argument("", layer, file) for layer in value]
    if name == "y" and file["conventions"].get("labels") == "indices":
        return np.array(value)
    dtype = ml_dtypes.bfloat16 if file["dtype"] == "bfloat16" else file["dtype"]
    return np.array(value, float).astype(dtype) if isinstance(value, list) else value


def of_first_release(files):
    return [file for file in files if file["function"] not in LATER_FUNCTIONS]


def wrong_cases(path, files):
    """The ids of the cases that a Python adapter gets wrong, by the rule that the docs give."""
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("variant", path))
    exec(path.read_text(encoding="utf-8"), vars(module))
    for file in files:
        for case in file["cases"]:
            arguments = [argument(name, value, file) for name, value in case["arguments"].items()]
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
    assert list(wrong_cases(variant("right", "").write(tmp_path), of_first_release(corpus))) == []
    later = [
        file for file in corpus if file["function"] in LATER_FUNCTIONS and file["activation"] not in NOT_IN_TRAINING
    ]
    assert {file["function"] for file in later} == set(LATER_FUNCTIONS)
    assert list(wrong_cases(variant("right", "", base=TRAINING, loss="half_sum").write(tmp_path), later)) == []
    assert digests(folder) == RELEASED_FILES.read_text(encoding="utf-8").splitlines()
    assert [fault.name for fault in OF_VALUES if not is_caught(fault, corpus, tmp_path)] == []


def is_caught(fault, corpus, tmp_path):
    family, *parts = fault.only.split("/")
    function = "loss_gradient" if family == "loss" else family.replace("-", "_")
    activations = set(parts) & set(NAMES["activations"]) or {"relu", "tanh", None}
    dtypes = set(parts) & set(NAMES["dtypes"]) or {"float64"}
    files = [
        file
        for file in corpus
        if file["function"] == function and file["dtype"] in dtypes and file["activation"] in activations
    ]
    return any(wrong_cases(fault.write(tmp_path), files))


def test_other_conventions_and_the_permanence_of_ids_and_inputs(tmp_path):
    conventions = {"loss": "mean", "use_biases": False, "activate_output": True}
    files = written(tmp_path, activations=["sigmoid"], dtypes=["float32"], **conventions)
    assert files[0]["conventions"] == conventions
    assert list(wrong_cases(variant("right", "", **conventions).write(tmp_path), of_first_release(files))) == []
    released = Path(__file__).with_name("released_vectors.txt").read_text(encoding="utf-8").splitlines()
    assert set(released) - {fingerprint(case) for file in files for case in file["cases"]} == set()


def fingerprint(case):
    return f"{case['id']} {sha256(json.dumps([case['arguments'], case['expected']]).encode()).hexdigest()[:8]}"


def digests(folder):
    names = [line.split()[0] for line in RELEASED_FILES.read_text(encoding="utf-8").splitlines()]
    return [f"{name} {sha256((folder / name).read_bytes()).hexdigest()[:12]}" for name in names]


@pytest.mark.parametrize(
    "conventions",
    [
        {"loss": "cross_entropy", "labels": "indices", "output_activation": "softmax", "l2": 0.125},
        {"loss": "binary_cross_entropy", "reduction": "sum", "weight_layout": "in_out", "epsilon_at": "inside_root"},
        {"loss": "cross_entropy", "labels": "probabilities", "formulas": {"mish": FORMULA_TEXTS["mish"]}},
    ],
    ids=str,
)
def test_the_vectors_of_later_conventions_and_promises(tmp_path, conventions):
    activations = list(conventions.get("formulas", ["relu"]))
    chosen = {"activations": activations, "dtypes": ["float32", "bfloat16"], "promises": ["nan", "wide_sums"]}
    functions = "activation", "loss_gradient", *LATER_FUNCTIONS
    files = written(tmp_path, functions, **chosen, **conventions, optimisers=["adam"], row_functions=["layer_norm"])
    assert conventions.items() <= files[0]["conventions"].items()
    assert {case["id"].split("/")[-2] for file in files for case in file["cases"]} == {
        "ordinary",
        "extreme",
        "nan",
        "wide-sums",
    }
    validator = Draft202012Validator(json.loads((tmp_path / "schema.json").read_text("utf-8")))
    for file in {file["function"]: file for file in files}.values():
        validator.validate(file)
    assert list(wrong_cases(variant("right", "", base=TRAINING, **conventions).write(tmp_path), files)) == []


@pytest.mark.parametrize(
    "name",
    ["softmax without the shift", "diagonal of the Jacobian", "correction lacks the power", "decay of the wrong sign"],
)
def test_the_essential_vectors_catch_the_commonest_faults(tmp_path, name):
    (fault,) = (fault for fault in FAULTY_TRAINING if fault.name == name)
    files = written(
        tmp_path,
        activations=["relu", "tanh", "elu"],
        dtypes=["float32"],
        optimisers=["sgd", "adam"],
        row_functions=["softmax"],
    )
    assert any(
        wrong_cases(
            fault.write(tmp_path),
            [file for file in files if file["function"] in ("row_function", "backward", "optimise")],
        )
    )
