import pytest

from checks.applying import barron_seminorm
from checks.errors import BadInput


@pytest.mark.parametrize(
    ("formula", "radius", "error", "neurons"),
    [
        ("cos(3*x)", 1, 0.1, 3600),
        ("1/(1 + x^2)", 1, 0.1, 400),
        ("exp(-x^2)", 2, 0.01, 203_719),
        ("5", 1, 1, 0),
        ("x^2", 1, 1, None),
    ],
)
def test_how_many_neurons_suffice(formula, radius, error, neurons):
    assert barron_seminorm(formula, radius=radius, error=error).neurons == neurons


@pytest.mark.parametrize("options", [{"radius": 1}, {"radius": 0, "error": 1}, {"radius": 1, "error": float("nan")}])
def test_senseless_options(options):
    with pytest.raises(BadInput, match=r"radius|error"):
        barron_seminorm("x", **options)


def test_a_seminorm_beyond_float64():
    assert barron_seminorm("1e300*sin(1e300*x)", radius=1, error=1e100).barron_norm == "1.00000000000000e+600"


def test_a_seminorm_with_more_digits_than_memory_promises_no_number_of_neurons():
    result = barron_seminorm("exp(1e12 - x^2)", radius=1, error=1)
    assert result.barron_norm.endswith("e+434294481903")
    assert result.neurons is None


def test_a_pole_that_sympy_cancels_is_still_refused():
    with pytest.raises(BadInput, match="undefined at x = 0"):
        barron_seminorm("x*exp(-x^2)/x")


@pytest.mark.parametrize(
    ("formula", "broken"),
    [
        ("exp(-x^2)", "seminorm.lines.discretised"),
        ("x^2", "seminorm.obstructions.limit"),
        ("1/(1 + x^2)", "functions.domains.enclosure"),
    ],
)
def test_a_bug_is_reported_with_its_cause(monkeypatch, formula, broken):
    monkeypatch.undo()
    monkeypatch.setattr(f"checks.applying.{broken}", lambda *_, **__: {}["the cause"])
    result = barron_seminorm(formula)
    assert (result.barron_norm, result.evidence, result.upper_bound) == (None, None, None)
    assert "internal error" in result.reason
    assert "KeyError: 'the cause'" in result.reason
