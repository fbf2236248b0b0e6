import ast
import sys
from pathlib import Path

import pytest

import checks.kernel

FILES = sorted(Path(checks.kernel.__file__).parent.rglob("*.py"))
ALLOWED = (sys.stdlib_module_names - {"importlib"}) | {"flint", "z3"}


def imported(path):
    for part in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(part, ast.Import):
            yield from (alias.name for alias in part.names)
        elif isinstance(part, ast.ImportFrom):
            yield "." * part.level + (part.module or "")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_kernel_imports_only_the_standard_library_flint_and_z3(path):
    foreign = [name for name in imported(path) if name.split(".")[0] not in ALLOWED]
    assert [name for name in foreign if name.split(".")[:2] != ["checks", "kernel"]] == []
