"""A measure that is not the function's gives no value."""

import pytest
import sympy as sp

from checks.applying import barron_seminorm
from checks.applying.seminorm import analysis, atoms, spectrum
from checks.applying.seminorm.probes import Mismatch
from checks.applying.seminorm.waves import is_wave
from checks.formats.formulas import read_formula


def measure_instead(monkeypatch, formula):
    other = read_formula(formula).expression
    monkeypatch.setattr(analysis, "spectrum_of", lambda _, *rest: spectrum.spectrum_of(other, *rest))


@pytest.mark.parametrize(
    "formula",
    [
        "3*x1 - x2",
        "exp(cos(x))",
        "1e300*sin(1e300*x)",
        "tanh(x)",
        "exp(-1e6*(x - 1000)^2)",
        "x/(1 + abs(x))",
        "1/(1 + x1^2 + x2^2)",
        "exp(-(x1 - 50)^2 - x1*x2/100 - 9*x2^2)",
        "x1*exp(-x1^2)*sin(3*x2)",
        "exp(-x1^2 - x2^2) - exp(-2*x1^2 - 2*x2^2)",
    ],
)
def test_each_kind_of_measure_is_compared_to_fifteen_digits(monkeypatch, formula):
    measure_instead(monkeypatch, f"(1 + 1e-15)*({formula})")
    with pytest.raises(Mismatch):
        barron_seminorm(formula)


@pytest.mark.parametrize(
    ("formula", "measured"),
    [
        ("cos(x) + exp(-(x - 500)^2)", "cos(x)"),
        ("cos(x) + exp(-1e8*x^2)", "cos(x)"),
        ("cos(x) + exp(x^2/1e4 - 500)", "cos(x)"),
        ("exp(-x1^2 - 2*x2^2)", "exp(-2*x1^2 - x2^2)"),
    ],
)
def test_what_is_far_narrow_or_turned_is_not_missed(monkeypatch, formula, measured):
    measure_instead(monkeypatch, measured)
    with pytest.raises(Mismatch):
        barron_seminorm(formula)


def test_a_function_that_is_wrongly_taken_for_periodic_is_undecided(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(atoms, "is_made_of_waves", lambda part: not part.replace(is_wave, lambda *_: sp.E).free_symbols)
    result = barron_seminorm("1/(3 + exp(-x^2)*(sin(x) - cos(x)))", radius=1, error=1)
    assert (result.barron_norm, result.upper_bound, result.neurons) == (None, None, None)
    assert "internal error" in result.reason
    assert "the measure has the slope" in result.reason
