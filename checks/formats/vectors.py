"""The folder that `shallowcheck test-vectors` writes: files of cases, an index of them, and their schema."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import msgspec

from checks.formats.files import write_files

NOT_EXPRESSED = (
    "Arguments that are changed, buffers that are used again, and state that is kept between calls.",
    "Arrays with unusual strides.",
    "Crashes and time limits.",
    "sample_neurons, whose answers are random.",
    'frank_wolfe where a tie allows several answers, and with step_rule = "any".',
    "The promise range, which is not a matter of values.",
    "Random cases, the fine sweeps of z, shrinking and diagnosis.",
)


@dataclass(frozen=True)
class Vector:
    id: str
    trap: str
    arguments: dict[str, Any]
    expected: Any
    allowance: Any


@dataclass(frozen=True, kw_only=True)
class VectorFile:
    format: Literal[1] = 1
    function: str
    activation: str | None
    dtype: str
    conventions: dict[str, Any]
    cases: tuple[Vector, ...]

    @property
    def name(self) -> str:
        stem = "-".join(filter(None, (self.activation, self.dtype)))
        return f"{self.function}/{stem}.json" if self.activation or self.dtype != "float64" else f"{self.function}.json"


def write_vectors(folder: Path, vector_files: Iterable[VectorFile], release: str) -> tuple[int, int]:
    """Write the corpus, and return its number of cases and of bytes. Nothing is written until all of it is made."""
    contents = {}
    listing: list[dict[str, Any]] = []
    for file in vector_files:
        contents[file.name] = _one_case_to_a_line(file)
        listing.append(
            {
                "file": file.name,
                "function": file.function,
                "activation": file.activation,
                "dtype": file.dtype,
                "cases": len(file.cases),
            }
        )
    index = {
        "format": 1,
        "shallowcheck": release,
        "schema": "schema.json",
        "not_expressed": NOT_EXPRESSED,
        "files": listing,
    }
    contents["schema.json"] = files("checks.formats").joinpath("vectors.schema.json").read_bytes()
    contents["index.json"] = msgspec.json.format(msgspec.json.encode(index), indent=1) + b"\n"
    write_files(*((folder / name, content) for name, content in contents.items()))
    return sum(entry["cases"] for entry in listing), sum(map(len, contents.values()))


def _one_case_to_a_line(file: VectorFile) -> bytes:
    opening = msgspec.json.encode(replace(file, cases=())).removesuffix(b"]}")
    return opening + b"\n" + b",\n".join(map(msgspec.json.encode, file.cases)) + b"\n]}\n"
