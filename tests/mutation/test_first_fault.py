import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("before", "after", "is_noticed"),
    [
        ("size=(256, 4096)", "size=(255, 4096)", False),
        ("argmin", "argmax", True),
        ("=IS_MINIMISER)", "=[IS_DIRAC])", True),
    ],
    ids=["a benchmark's size", "the float code", "a false variant made true"],
)
def test_it_notices_what_verify_notices(shallowcheck, tmp_path, before, after, is_noticed):
    for package in ("theorems", "checks", "shallowcheck"):
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copy(ROOT / "tests/mutation/first_fault.py", tmp_path)
    module = tmp_path / "theorems" / "frank_wolfe" / "dirac_oracle.py"
    source = module.read_text(encoding="utf-8")
    assert source.count(before) == 1
    module.write_text(source.replace(before, after), encoding="utf-8")

    quick = subprocess.run(
        [sys.executable, tmp_path / "first_fault.py", "theorems.frank_wolfe.dirac_oracle"], check=False
    )
    whole = shallowcheck("verify", "dirac-oracle", "--jobs", 1, env={**os.environ, "PYTHONPATH": str(tmp_path)})

    assert bool(quick.returncode) == bool(whole.returncode) == is_noticed
