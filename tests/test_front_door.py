import subprocess
import sys
from importlib.metadata import version

import pytest

import checks.applying
import checks.asking
import checks.testing
import shallowcheck as package
import theorems


def python(*arguments, folder):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=False)


def test_it_exports_the_public_names_of_the_packages():
    homes = {name: home for home in (theorems, checks.applying, checks.asking, checks.testing) for name in home.__all__}
    assert sorted(package.__all__) == sorted(homes)
    assert all(getattr(package, name) is getattr(home, name) for name, home in homes.items())


def test_another_name_is_no_attribute():
    with pytest.raises(AttributeError, match="prove"):
        _ = package.prove


def test_importing_it_loads_no_library(tmp_path):
    done = python("-c", "import sys, shallowcheck; print({'sympy', 'numpy', 'z3'} & set(sys.modules))", folder=tmp_path)
    assert done.stdout == "set()\n"


def test_all_its_names_import_without_pytest(tmp_path):
    done = python("-c", "import sys; sys.modules['pytest'] = None; from shallowcheck import *", folder=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("file", ["checks.py", "theorems.py", "theorems/__init__.py"])
def test_a_file_that_hides_a_package_is_named(tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    assert f"{tmp_path / file} hides" in python("-c", "from shallowcheck import Claim", folder=tmp_path).stderr
    assert python("-m", "shallowcheck", "show", "relu", folder=tmp_path).returncode == 0


def test_the_version_and_the_short_help(shallowcheck):
    assert shallowcheck("--version").stdout == f"shallowcheck {version('shallowcheck')}\n"
    assert shallowcheck("verify", "-h").stdout == shallowcheck("verify", "--help").stdout != ""
