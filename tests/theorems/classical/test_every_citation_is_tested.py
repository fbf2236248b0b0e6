import pkgutil
from importlib import import_module
from pathlib import Path

import pytest

import theorems.classical
from theorems import Cited

TOPICS = [module.name for module in pkgutil.iter_modules(theorems.classical.__path__)]


def citations(value):
    if isinstance(value, Cited):
        return [value] if value.statement is not None else []
    return [each for part in value for each in citations(part)] if isinstance(value, list | tuple) else []


@pytest.fixture(scope="module")
def tested():
    files = sorted(Path(__file__).parent.glob("test_*.py"))
    modules = [import_module(f"tests.theorems.classical.{file.stem}") for file in files]
    return {case.citation.statement for module in modules for case in getattr(module, "CASES", ())}


@pytest.mark.parametrize("topic", TOPICS)
def test_each_citation_with_a_statement_has_a_case(topic, tested):
    stated = citations(list(vars(import_module(f"theorems.classical.{topic}")).values()))
    assert stated
    assert {citation.title for citation in stated if citation.statement not in tested} == set()
