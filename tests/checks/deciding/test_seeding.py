from importlib import import_module

from hypothesis import strategies as st
from sympy import Symbol

from checks.deciding.steps import decide
from theorems import ForRandom

x = Symbol("x")


def drawn(seed):
    seen = []

    def measure(case):
        seen.append(case)
        return {x: 1}

    cases = st.tuples(st.integers(0, 10**9), st.floats(0, 1e9))
    assert decide(ForRandom("any", x > 0, cases=cases, measure=measure, count=150), seed).status == "verified"
    return seen


def test_the_seed_fixes_the_cases_whatever_else_is_loaded(tmp_path, monkeypatch):
    before = drawn(3)
    (tmp_path / "many_literals.py").write_text(f"SIZES = {[*range(7001, 7501), 7001.5]}")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("many_literals")
    assert drawn(3) == before
    assert drawn(4) != before
