"""Only a library that is imported while claims load gets SymPy's ordinary constructors."""

import sys
from importlib import import_module

import pytest
from sympy import Abs, Symbol

from checks.verifying.as_typed import as_typed
from checks.verifying.loading import claims_in

p = Symbol("p", positive=True)
CLAIMS = """
from sympy import Abs, Symbol
from theorems import Claim, ForAll
claim = Claim("a", "A", [ForAll("It", Abs(Symbol("p", positive=True)) > 1)])
"""


@pytest.fixture
def installed(tmp_path):
    (tmp_path / "site-packages").mkdir()
    return tmp_path / "site-packages"


def absolute_value():
    with as_typed():
        return Abs(p)


@pytest.mark.parametrize("names", [{}, {"__spec__": pytest.__spec__}], ids=["as a script", "as a module"])
def test_a_launcher_is_not_taken_for_a_library(installed, names):
    """The worker of pytest-xdist runs like this: installed, at module level, and absent from sys.modules."""
    names = {**names, "__name__": "launcher", "work": absolute_value}
    exec(compile("result = work()", installed / "launcher.py", "exec"), names)
    assert isinstance(names["result"], Abs)


def test_a_library_that_a_launcher_imports_while_loading_is_left_alone(installed, monkeypatch):
    (installed / "sizes.py").write_text("import sympy\nSIZE = sympy.Abs(sympy.Symbol('p', positive=True))")
    monkeypatch.syspath_prepend(installed)
    names = {"__name__": "launcher", "as_typed": as_typed, "import_module": import_module}
    exec(compile("with as_typed(): import_module('sizes')", installed / "launcher.py", "exec"), names)
    assert sys.modules.pop("sizes").SIZE.is_Symbol


def test_an_installed_claims_file_is_typed(installed):
    (installed / "claims.py").write_text(CLAIMS)
    assert claims_in(installed / "claims.py")[0].steps[0].statement.has(Abs)


def test_an_installed_claims_file_is_typed_when_loading_has_begun(installed):
    (installed / "claims.py").write_text(CLAIMS)
    with as_typed():
        (claim,) = claims_in(installed / "claims.py")
    assert claim.steps[0].statement.has(Abs)
